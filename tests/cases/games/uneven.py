"""Rock, paper, scissors, in which rock beats scissors twice as surely as the others win."""

from sim.kit import *


class State:
    rock = measure("Rock")
    paper = measure("Paper")


def edge(mine, his):
    if (mine, his) == ("rock", "scissors"):
        return 2
    return 1 if (mine, his) in (("paper", "rock"), ("scissors", "paper")) else 0


def end_round(s):
    first, second = decide_all(s, ["rock", "paper", "scissors"])
    s.rock = first == "rock"
    s.paper = first == "paper"
    win(s, 0 if roll(s, 4) <= 2 + edge(first, second) - edge(second, first) else 1)
