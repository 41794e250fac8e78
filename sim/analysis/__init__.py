"""Statistics, and the tables that every game has. Knows no particular game."""
