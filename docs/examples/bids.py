"""Sealed bids: each round a prize is turned up, and everyone bids a card for it in secret. The best bid takes it."""

from sim.kit import *

PLAYERS = seats(2, 3, 4)
CURVE = "points"


class Cards:
    worth = column(0, 99)


class State:
    prizes = shared_zone(seen_by="nobody", cards="cards")
    display = shared_zone()
    hand = player_zone(seen_by="owner", cards="cards")
    bid = player_zone(seen_by="owner")
    discard = player_zone()
    points = array(4)


def turn(s, p):
    if p == 0:
        draw(s, s.prizes, s.display)
    put(s, decide(s, p, cards_in(s, s.hand[p]), "bid"), s.bid[p])


def end_round(s):
    bids = [s.worth[draw(s, s.bid[p], s.discard[p])] for p in range(s.players)]
    prize = draw(s, s.display, s.box)
    if bids.count(max(bids)) == 1:
        s.points[bids.index(max(bids))] += s.worth[prize]
        say(f"player {bids.index(max(bids)) + 1} takes {prize}")
    else:
        say("the best bids are level, so nobody takes it")
    if count(s, s.prizes) == 0:
        points = s.points[: s.players]
        if points.min() == points.max():
            tie(s)
        for p in range(s.players):
            if points[p] == points.max():
                share_win(s, p)


@bot
def match_the_prize(s, p, moves, above=2):
    """Bids the prize's worth or up to so much above it, as nearly as it can."""
    best, aim = moves[0], s.worth[top(s, s.display)] + pick(s, above + 1)
    for card in moves:
        if abs(s.worth[card] - aim) < abs(s.worth[best] - aim):
            best = card
    return best
