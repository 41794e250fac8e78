"""Games small enough to list every position.

A game's rules are written once, as steps on a record. Trying every roll of each step turns them into a table of
positions, which the exact odds, the optimal strategy, the vector kernel and the replay all share.
"""
