"""Masquerade with plain arrays: the example's rules and its bot, where a card is its rank."""

from sim.kit import array, bot, choose, number, roll, share_win

PLAYERS = range(2, 5)
ENDINGS = ("last_guest", "highest_rank")
GOSSIP, SPY, RIVAL, VEIL, BUTLER, JUGGLER, CHAPERONE, HOST = range(1, 9)
COPIES = (0, 5, 2, 2, 2, 2, 1, 1, 1)
GUEST, TARGET, GUESS = range(3)


class State:
    deck = array(16)
    left = number()
    aside = number()
    hand = array(4)
    drawn = number()
    playing = number()
    veiled = array(4)
    shown = array(9)
    knows = array(4, 4)  # The rank that one player knows another to hold.


def draw(s):
    place = roll(s, s.left) - 1
    s.left -= 1
    card, s.deck[place] = s.deck[place], s.deck[s.left]
    return card


def start(s):
    for rank in range(1, 9):
        for _ in range(COPIES[rank]):
            s.deck[s.left] = rank
            s.left += 1
    s.aside = draw(s)
    for p in range(s.players):
        s.hand[p] = draw(s)


def put_down(s, q):
    s.shown[s.hand[q]] += 1
    s.hand[q] = 0
    for p in range(s.players):
        s.knows[p, q] = 0


def can_aim(s, p, q):
    return s.hand[q] > 0 and not s.veiled[q] and (q != p or s.playing == BUTLER)


def turn(s, p):
    if s.hand[p] == 0:
        return
    s.veiled[p], s.drawn = 0, draw(s)
    low, high = min(s.hand[p], s.drawn), max(s.hand[p], s.drawn)
    card = s.playing = CHAPERONE if high == CHAPERONE and low >= BUTLER else choose(s, p, GUEST)
    s.hand[p] = low + high - card
    s.shown[card] += 1
    targets = 0
    for q in range(s.players):
        s.knows[q, p] *= s.knows[q, p] != card
        targets += can_aim(s, p, q)
    if card == HOST:
        put_down(s, p)
    elif card == VEIL:
        s.veiled[p] = 1
    elif card != CHAPERONE and targets:
        aim(s, p, card, choose(s, p, TARGET))
    left = best = 0
    for q in range(s.players):
        left, best = left + (s.hand[q] > 0), max(best, s.hand[q])
    if left == 1 or s.left == 0:
        for q in range(s.players):
            if s.hand[q] == best:
                share_win(s, q, int(left > 1))


def aim(s, p, card, q):
    mine, his = s.hand[p], s.hand[q]
    if card == GOSSIP:
        if choose(s, p, GUESS) == his:
            put_down(s, q)
    elif card == SPY:
        s.knows[p, q] = his
    elif card == RIVAL:
        s.knows[p, q], s.knows[q, p] = his, mine
        if mine != his:
            put_down(s, p if mine < his else q)
    elif card == BUTLER:
        put_down(s, q)
        if his != HOST:
            s.hand[q] = draw(s) if s.left else s.aside
    else:
        s.hand[p], s.hand[q] = his, mine
        for other in range(s.players):
            s.knows[other, p] = s.knows[other, q] = 0
        s.knows[p, q], s.knows[q, p] = mine, his


@bot
def counter(s, p, question):
    if question == GUEST:
        return min(s.hand[p], s.drawn)
    best, most = 0, -1
    for move in range(s.players) if question == TARGET else range(SPY, HOST + 1):
        if question == TARGET:
            score = (move != p) + (move == p or s.knows[p, move] > 0) if can_aim(s, p, move) else -1
        else:
            score = COPIES[move] - s.shown[move] - (s.hand[p] == move)
            for q in range(s.players):
                score += 8 * (s.knows[p, q] == move)
        if score > most:
            best, most = move, score
    return best
