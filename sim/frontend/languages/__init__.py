"""The small languages: card text, strategy files, and the `WHO:STRATEGY` that names a player."""
