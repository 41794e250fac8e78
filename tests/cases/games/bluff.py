"""Player 1 has a good or a bad hand, and may double the stake. Each chip won adds a quarter to his chance."""

from sim.kit import *


class State:
    is_good = array(2, seen_by="owner")
    bluffs = measure("Bluffs", optional=True)
    calls = measure("Calls", optional=True)


def end_round(s):
    s.is_good[0] = roll(s, 2) - 1
    chips = 1 if s.is_good[0] else -1
    bets = decide(s, 0, ["bet", "check"]) == "bet"
    if bets:
        s.calls = decide(s, 1, ["call", "fold"]) == "call"
        chips = 2 * chips if s.calls else 1
    if not s.is_good[0]:
        s.bluffs = bets
    win(s, 0 if roll(s, 4) <= 2 + chips else 1)
