"""Finding a game, preparing a match, and saved runs."""
