"""The designer's questions, and their results as plain data. Knows no particular game."""
