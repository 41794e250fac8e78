"""The solver, for games that are small enough to list every position.

Its kernels know nothing of a game. They write a position into the game's record, call the game's kernel for one turn,
and read the record again, so they are compiled once for all games. The exact odds, best play and the vector kernel's
table all come from the one graph that this gives.
"""
