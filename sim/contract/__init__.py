"""What a game provides. Everything that serves all games knows them only by this."""
