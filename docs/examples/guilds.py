"""Guilds: buy cards to make your deck richer, and then fill it with land. Whoever has the most points wins."""

from sim.kit import *

PLAYERS = seats(2, 3, 4)
CURVE = ("points", "income")
STAPLES = ("money", "castle")  # Everyone is meant to buy them, so they are never called too strong.


class Cards:
    type = word("money", "land", "action")
    cost = column(0, 20)
    worth = column(-9, 20, blank=0, header="Points")
    ability = text(header="Text")


class State:
    supply = shared_zone(cards="cards")
    deck = player_zone(seen_by="nobody", cards={"penny": 7, "cottage": 3}, refill="discard")
    hand = player_zone(seen_by="owner")
    table = player_zone()
    discard = player_zone()
    actions = number()
    buys = number()
    coins = number()
    points = array(4)
    income = array(4)
    fourth_castle = measure("Round of the fourth Castle", each_player=True, optional=True)


def start(s):
    for p in range(s.players):
        s.points[p] = 3 * s.worth["cottage"]
        draw(s, s.deck[p], s.hand[p], 5)


@phase
def act(s, p):
    s.actions, s.buys, s.coins = 1, 1, 0
    while s.actions > 0 and count(s, s.hand[p], "action"):
        card = decide(s, p, [*kinds_in(s, s.hand[p], "action"), "done"])
        if card == "done":
            break
        s.actions -= 1
        play(s, p, card, s.table[p])


@phase
def buy(s, p):
    for card in cards_in(s, s.hand[p], "money"):
        play(s, p, card, s.table[p])
    s.income[p] = s.coins
    while s.buys > 0:
        card = decide(s, p, [one for one in kinds_in(s, s.supply) if s.cost[one] <= s.coins] + ["done"])
        if card == "done":
            break
        s.buys, s.coins = s.buys - 1, s.coins - s.cost[card]
        gain(s, p, card)


@phase
def clean_up(s, p):
    put_all(s, s.table[p], s.discard[p])
    put_all(s, s.hand[p], s.discard[p])
    draw(s, s.deck[p], s.hand[p], 5)
    if count(s, s.supply, "castle") == 0 or s.round_number == 40:
        scores = [2 * s.points[q] + (q > p) for q in range(s.players)]  # A tie goes to whoever had fewer turns.
        for q in range(s.players):
            if scores[q] == max(scores):
                share_win(s, q)


def gain(s, p, card):
    put(s, card, s.discard[p])
    s.points[p] += s.worth[card]
    if card == "castle" and owned(s, p, "castle") == 4:
        s.fourth_castle[p] = s.round_number


@effect("+{coins} coin(s)", "+{actions} action(s)", "+{buys} buy(s)")
def add(s, p, coins=0, actions=0, buys=0):
    s.coins, s.actions, s.buys = s.coins + coins, s.actions + actions, s.buys + buys


@effect("draw {n}")
def draw_cards(s, p, n):
    draw(s, s.deck[p], s.hand[p], n)


@effect("gain a card that costs up to {n}")
def gain_any(s, p, n):
    if any(s.cost[card] <= n for card in kinds_in(s, s.supply)):
        gain(s, p, decide(s, p, [card for card in kinds_in(s, s.supply) if s.cost[card] <= n], "gain"))


@effect("play an action twice")
def play_twice(s, p):
    if count(s, s.hand[p], "action"):
        card = decide(s, p, kinds_in(s, s.hand[p], "action"), "twice")
        play(s, p, card, s.table[p])
        play(s, p, card)


@bot
def money(s, p, question, moves, libraries=0):
    """Buys the best of Castle, Crown and Shilling that it can, and so many Libraries."""
    if question == "buy":
        for wanted in ("castle", "crown", "library", "shilling"):
            if wanted in moves and (wanted != "library" or owned(s, p, "library") < libraries):
                return wanted
        return "done"
    return moves[0]
