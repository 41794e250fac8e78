"""Hearts: one hand of the traditional game, with no passing. Whoever takes the fewest points wins."""

from sim.kit import *

PLAYERS = 4
ALL_POINTS = 26


class Cards:
    suit = word("clubs", "diamonds", "hearts", "spades")
    rank = column(2, 14)
    points = column(0, 13, blank=0)


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    trick = shared_zone()
    taken = player_zone()
    best = number()  # The card that is winning the trick.
    taker = number()
    is_broken = number()
    score = measure("Points", each_player=True)


def start(s):
    for p in range(4):
        draw(s, s.deck, s.hand[p], 13)
        if "two-of-clubs" in s.hand[p]:
            next_player(s, p)


def choose(s, p):
    hand = s.hand[p]
    if not s.trick and s.round_number == 1:
        return decide(s, p, cards_in(s, hand, "two-of-clubs"))
    if s.trick and count(s, hand, s.suit[s.best]):
        return decide(s, p, cards_in(s, hand, s.suit[s.best]))
    if s.round_number == 1 and any(s.points[card] == 0 for card in hand):
        return decide(s, p, [card for card in hand if s.points[card] == 0])
    if not s.trick and not s.is_broken and count(s, hand, "hearts") < len(hand):
        return decide(s, p, [card for card in hand if s.suit[card] != "hearts"])
    return decide(s, p, cards_in(s, hand))


def turn(s, p):
    card = choose(s, p)
    if not s.trick or (s.suit[card] == s.suit[s.best] and s.rank[card] > s.rank[s.best]):
        s.best = card
        s.taker = p
    if s.points[card]:
        s.is_broken = True
    play(s, p, card, s.trick)


def end_round(s):
    s.score[s.taker] += sum(s.points[card] for card in s.trick)
    put_all(s, s.trick, s.taken[s.taker])
    next_player(s, s.taker)
    if not s.hand[0]:
        end_hand(s)


def end_hand(s):
    if s.score.max() == ALL_POINTS:
        say("that shoots the moon")
        for p in range(4):
            s.score[p] = ALL_POINTS - s.score[p]
    for p in range(4):
        if s.score[p] == s.score.min():
            share_win(s, p)
