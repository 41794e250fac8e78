"""Market: a game whose cards are read, and never played."""

from sim.kit import *


class Cards:
    type = word("creature", "spell")
    attack = column(0, 9)
    health = column(0, 9, blank=0)
    keywords = words()
    cost = resources("wood", "stone", "gold", generic=True)


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")


def turn(s, p):
    tie(s)
