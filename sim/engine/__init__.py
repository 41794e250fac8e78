"""What a game must provide, and the machinery that plays it. Knows no particular game."""
