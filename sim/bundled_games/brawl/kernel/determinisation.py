"""The brawl's part in `search`: what a gang sees, dealing the unseen cards again, and a guess at who will win."""

import numpy as np

from sim.bots.search.workspace import Search, determinisation_callback, hashed, shuffle
from sim.bundled_games.brawl.kernel.codes import KINDS, OPEN, Event, Question
from sim.bundled_games.brawl.kernel.gangs import is_influence, take_from_hand, take_in_hand
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule

_SEEN, _IN_A_PILE, _IN_A_HAND = range(3)
# What a position is worth, in mana. These are rough guesses.
_PER_HEALTH = 0.4
_PER_CARD = 1.0
_PER_CLAIM = 10.0
_SPREAD = 6.0


@rule
def _with_gang(s: State, total: int, q: int) -> int:
    total = hashed(total, s.mana[q] << 24 | s.claim[q] << 16 | s.seat[q] << 12 | s.hand_count[q])
    total = hashed(total, s.leader[q] << 16 | s.health[s.leader[q]])
    for i in range(s.henchman_count[q]):
        total = hashed(total, s.henchmen[q, i] << 16 | s.health[s.henchmen[q, i]])
    return total


@rule
def _look(s: State, p: int) -> int:
    total = hashed(s.round_number << 4 | s.turn, s.discard_count << 16 | s.beer << 8 | s.luck)
    for kind in range(KINDS):
        total += s.rolled[kind] << (4 * kind + 16)
    for q in range(s.players):
        total = _with_gang(s, total, q)
    for i in range(s.hand_count[p]):
        total = hashed(total, s.hand[p, i])
    if s.attacking and s._question >= Question.INFLUENCE:
        total = hashed(total, s.target << 32 | s.kind << 24 | s.d20 << 16 | s.defence)
    # Which events are queued depends on who holds what, but everyone sees the influences that are played.
    for e in range(1, s.event_count):
        if s.event[e] == Event.INFLUENCE:
            total = hashed(total, s.event_card[e])
    return total


@rule
def _mark_unseen(s: State, p: int) -> None:
    """A card that has gone into a deck in this turn, from a gang or a hand, stays as it is."""
    for card in range(s.card_count):
        s.unseen[card] = _SEEN
        s.becomes[card] = card
    for i in range(s.leaders_left):
        s.unseen[s.leader_deck[i]] = _IN_A_PILE
    for i in range(s.cards_left):
        s.unseen[s.brawl_deck[i]] = _IN_A_PILE
    for i in range(s.discard_count):
        s.unseen[s.discards[i]] = _IN_A_PILE
    for q in range(s.players):
        if q == p:
            continue
        for i in range(s.hand_count[q]):
            s.unseen[s.hand[q, i]] = _IN_A_HAND


@rule
def _add_place(s: State, n: int, card: int, is_unseen: bool) -> int:
    s.places[n] = card
    s.pooled[card] = is_unseen
    return n + is_unseen


@rule
def _deal_out(s: State, w: Search, count: int, held: int) -> None:
    """Give the cards at so many `places` each other's parts. The first are `held`, and so must be influences."""
    n = influences = 0
    for card in range(s.card_count - 1, -1, -1):
        s.pool[n] = card
        influences += s.pooled[card] * is_influence(s, card)
        n = n + s.pooled[card]
        s.pooled[card] = 0
    shuffle(w, s.pool, 0, influences, held)
    shuffle(w, s.pool, held, count, count)
    for i in range(count):
        s.becomes[s.places[i]] = s.pool[i]


@routine
def _deal_again(s: State, real: State, w: Search) -> bool:
    """The dice stay as they were, so the cards that this turn has shown come up again."""
    p = w.player
    n = 0
    if s.round_number == 0:
        return False
    _mark_unseen(s, p)
    for i in range(real.leaders_left):
        n = _add_place(s, n, real.leader_deck[i], s.unseen[real.leader_deck[i]] == _IN_A_PILE)
    _deal_out(s, w, n, 0)
    n = 0
    for q in range(s.players):
        if q == p:
            continue
        for i in range(real.hand_count[q]):
            n = _add_place(s, n, real.hand[q, i], s.unseen[real.hand[q, i]] != _SEEN)
    held = n
    for i in range(real.cards_left):
        n = _add_place(s, n, real.brawl_deck[i], s.unseen[real.brawl_deck[i]] == _IN_A_PILE)
    _deal_out(s, w, n, held)
    for i in range(s.leaders_left):
        s.leader_deck[i] = s.becomes[s.leader_deck[i]]
    for i in range(s.cards_left):
        s.brawl_deck[i] = s.becomes[s.brawl_deck[i]]
    for i in range(s.discard_count):
        s.discards[i] = s.becomes[s.discards[i]]
    n = 0
    for q in range(s.players):
        s.hidden_count[q] = s.hand_count[q] * (q != p)
        for _ in range(s.hidden_count[q]):
            s.places[n] = s.becomes[s.hand[q, 0]]
            n = n + 1
            take_from_hand(s, s.hand[q, 0])
    n = 0
    for q in range(s.players):
        for _ in range(s.hidden_count[q]):
            take_in_hand(s, q, s.places[n])
            n += 1
    return True


@rule
def _prospects(s: State, p: int) -> float:
    """A guess at his chance to win."""
    if s.ending != OPEN:
        return 1.0 if s.winner == p else 0.0
    for q in range(s.players):
        worth = s.mana[q] + _PER_HEALTH * s.health[s.leader[q]] * s.stands[q] + _PER_CLAIM * (s.claim[q] != 0)
        s.gang_worth[q] = worth + _PER_CARD * (s.henchman_count[q] + s.hand_count[q])
    odds = 0.0
    for q in range(s.players):
        odds += np.exp(min((s.gang_worth[q] - s.gang_worth[p]) / _SPREAD, 50.0))
    return 1 / odds


determinisation_part = determinisation_callback(_look, _deal_again, _prospects)
