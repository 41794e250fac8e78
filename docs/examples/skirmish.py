"""Skirmish: each player sends three cards into the field, one a round, and the less wounded wins."""

from sim.kit import *


class Cards:
    attack = column(0, 9)
    armour = column(0, 9)
    ability = text(header="Text")


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    field = player_zone()
    wounds = array(2)


def start(s):
    for p in range(2):
        draw(s, s.deck, s.hand[p], 3)


def turn(s, p):
    card = decide(s, p, cards_in(s, s.hand[p]))
    play(s, p, card, s.field[p])


def end_round(s):
    for p in range(2):
        mine, his = top(s, s.field[p]), top(s, s.field[1 - p])
        blow = max(roll(s, 20) + s.attack[his] - s.armour[mine], 0)
        s.wounds[p] += blow
        say(f"{mine} takes {blow} from {his}")
    if s.round_number == 3 and s.wounds[0] == s.wounds[1]:
        tie(s)
    elif s.round_number == 3:
        win(s, s.wounds.argmin())


@effect("heal {n}")
def heal(s, p, n):
    s.wounds[p] = max(s.wounds[p] - n, 0)


@effect("deal {n}")
def deal(s, p, n):
    s.wounds[1 - p] += n
