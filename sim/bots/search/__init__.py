"""The strategy `search`, compiled once for all games. It plays on a copy of the record, by the game's own kernel."""
