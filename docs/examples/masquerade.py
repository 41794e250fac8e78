"""Masquerade: hold one guest, draw another, and play one of the two. Unmask your rivals, or keep the highest rank."""

from sim.kit import *

PLAYERS = seats(2, 3, 4)
ENDINGS = ("last_guest", "highest_rank")


class Cards:
    rank = column(0, 9)


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    aside = shared_zone(seen_by="nobody")
    hand = player_zone(seen_by="owner")
    discard = player_zone()
    veiled = array(4)


def start(s):
    draw(s, s.deck, s.aside)
    for p in range(s.players):
        draw(s, s.deck, s.hand[p])


@fact
def out(s, p):
    return count(s, s.hand[p]) == 0


def turn(s, p):
    if out(s, p):
        return
    s.veiled[p] = 0
    draw(s, s.deck, s.hand[p])
    forced = count(s, s.hand[p], "chaperone") and count(s, s.hand[p], "juggler") + count(s, s.hand[p], "butler")
    card = decide(s, p, [one for one in cards_in(s, s.hand[p]) if one == "chaperone" or not forced], "guest")
    play(s, p, card, s.discard[p])
    if card == "host":
        put_all(s, s.hand[p], s.discard[p])
    elif card == "veil":
        s.veiled[p] = 1
    elif card != "chaperone" and any(can_aim(s, p, card, q) for q in range(s.players)):
        aim(s, p, card, decide(s, p, [q for q in range(s.players) if can_aim(s, p, card, q)], "target"))
    end_if_over(s)


def can_aim(s, p, card, q):
    return count(s, s.hand[q]) > 0 and not s.veiled[q] and (q != p or card == "butler")


def aim(s, p, card, q):
    mine, his = top(s, s.hand[p]), top(s, s.hand[q])
    if card == "gossip":
        guess = decide(s, p, ["spy", "rival", "veil", "butler", "juggler", "chaperone", "host"], "guess")
        say(f"guesses that player {q + 1} has the {guess}")
        if his == guess:
            put(s, his, s.discard[q])
    elif card == "spy":
        peek(s, p, s.hand[q])
    elif card == "rival":
        reveal(s, mine, to=q)
        reveal(s, his, to=p)
        if s.rank[mine] != s.rank[his]:
            loser = p if s.rank[mine] < s.rank[his] else q
            put_all(s, s.hand[loser], s.discard[loser])
    elif card == "butler":
        put(s, his, s.discard[q])
        if his != "host":
            draw(s, s.deck if count(s, s.deck) else s.aside, s.hand[q])
    elif card == "juggler":
        put(s, mine, s.hand[q])
        put(s, his, s.hand[p])


def end_if_over(s):
    left = sum(count(s, s.hand[q]) for q in range(s.players))
    if left == 1 or count(s, s.deck) == 0:
        ranks = [s.rank[top(s, s.hand[q])] if count(s, s.hand[q]) else -1 for q in range(s.players)]
        for q in range(s.players):
            if ranks[q] == max(ranks):
                share_win(s, q, "last_guest" if left == 1 else "highest_rank")


def move_label(s, p, move, question):
    return f"player {move + 1}" if question == "target" else None


@bot
def counter(s, p, question, moves):
    """Plays its lower guest, aims at a rival, and guesses a guest that it has seen, or else the likeliest."""
    best, most = moves[0], -99
    for move in moves:
        if question == "guest":
            score = -s.rank[move]
        elif question == "target":
            score = 2 * (move != p) + (find(s, s.hand[move], "cards") != NO_CARD)
        else:
            score = unseen(s, p, move) + sum(9 * count(s, s.hand[q], move) for q in range(s.players) if q != p)
        if score > most:
            best, most = move, score
    return best
