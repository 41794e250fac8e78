"""Guilds with plain arrays: the example's rules and its bot, where a card is its kind's number."""

from sim.kit import array, bot, choose, measure, number, roll, setting, share_win

PLAYERS = range(2, 5)
CURVE = "points"
PENNY, SHILLING, CROWN, COTTAGE, MANOR, CASTLE, HAMLET, CARPENTER, LIBRARY, HERALD, FAIR, OBSERVATORY = range(12)
COPIES = (20, 30, 20, 8, 8, 8, 10, 10, 10, 10, 10, 10)
COST = (0, 3, 6, 2, 5, 8, 3, 3, 4, 4, 5, 5)
WORTH = (0, 0, 0, 1, 3, 6, 0, 0, 0, 0, 0, 0)
DONE, ACT, BUY, GAIN = -1, 0, 1, 2


class Settings:
    libraries = setting(0, "That the bot buys")


class State:
    supply = array(12)
    deck = array(4, 200)
    deck_size = array(4)
    discards = array(4, 200)
    discards_size = array(4)
    hand = array(4, 12)
    table = array(12)
    owned = array(4, 12)
    actions = number()
    buys = number()
    coins = number()
    points = array(4)
    fourth_castle = measure("Round of player 1's fourth Castle")


def discard(s, p, card):
    s.discards[p, s.discards_size[p]] = card
    s.discards_size[p] += 1


def draw(s, p, count):
    for _ in range(count):
        if s.deck_size[p] == 0:
            for i in range(s.discards_size[p]):
                s.deck[p, i] = s.discards[p, i]
            s.deck_size[p], s.discards_size[p] = s.discards_size[p], 0
        if s.deck_size[p]:
            place = roll(s, s.deck_size[p]) - 1
            s.deck_size[p] -= 1
            s.hand[p, s.deck[p, place]] += 1
            s.deck[p, place] = s.deck[p, s.deck_size[p]]


def gain(s, p, card):
    discard(s, p, card)
    s.supply[card] -= 1
    s.owned[p, card] += 1
    s.points[p] += WORTH[card]
    if p == 0 and card == CASTLE and s.owned[p, card] == 4:
        s.fourth_castle = s.round_number


def start(s):
    for card in range(12):
        s.supply[card] = COPIES[card]
    for p in range(s.players):
        for i in range(10):
            discard(s, p, PENNY if i < 7 else COTTAGE)
        s.points[p] = 3
        draw(s, p, 5)


def has_action(s, p):
    found = 0
    for card in range(HAMLET, 12):
        found += s.hand[p, card]
    return found > 0


def lay_down(s, p, card):
    s.hand[p, card] -= 1
    s.table[card] += 1


def act(s, p, card):
    """A Herald adds one more action to be chosen and played twice."""
    heralds = int(card == HERALD)
    times = 1
    while card != DONE:
        for _ in range(times * (card != HERALD)):
            if card == CARPENTER:
                gain(s, p, choose(s, p, GAIN))
            draw(s, p, 3 if card == LIBRARY else 2 if card == OBSERVATORY else int(card != CARPENTER))
            s.actions += 2 if card == HAMLET else int(card >= FAIR)
            s.buys, s.coins = s.buys + (card == FAIR), s.coins + (card == FAIR)
        card, times = DONE, 2
        if heralds and has_action(s, p):
            card = choose(s, p, ACT)
            heralds += 1 if card == HERALD else -1
            lay_down(s, p, card)


def turn(s, p):
    s.actions, s.buys, s.coins = 1, 1, 0
    while s.actions > 0 and has_action(s, p):
        card = choose(s, p, ACT)
        if card == DONE:
            break
        s.actions -= 1
        lay_down(s, p, card)
        act(s, p, card)
    s.coins += s.hand[p, PENNY] + 2 * s.hand[p, SHILLING] + 3 * s.hand[p, CROWN]
    while s.buys > 0:
        card = choose(s, p, BUY)
        if card == DONE:
            break
        s.buys, s.coins = s.buys - 1, s.coins - COST[card]
        gain(s, p, card)
    for card in range(12):
        for _ in range(s.hand[p, card] + s.table[card]):
            discard(s, p, card)
        s.hand[p, card] = s.table[card] = 0
    draw(s, p, 5)
    if s.supply[CASTLE] == 0 or s.round_number == 40:
        scores = [2 * s.points[q] + (q > p) for q in range(s.players)]
        for q in range(s.players):
            if scores[q] == max(scores):
                share_win(s, q)


@bot
def money(s, p, question):
    if question == ACT:
        for card in range(HAMLET, 12):
            if s.hand[p, card]:
                return card
    for card in (CASTLE, CROWN, LIBRARY, SHILLING):
        if s.supply[card] and COST[card] <= s.coins and (card != LIBRARY or s.owned[p, card] < s.libraries):
            return card
    return DONE
