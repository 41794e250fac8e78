"""Counting, for every card, how often it is offered, drawn, bought and played, and how those games ended."""

from typing import Any

from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.frontend.declarations.base_fields import MAX_DEALT, NO_INDEX
from sim.frontend.declarations.zones import ROW_BITS, CardState

_ROUND_SHIFT = 16


@rule
def observe(s: Any, event: int, p: int, i: int) -> None:
    at = s._counted_at[i] + 4 * p + event
    s._times_now[at] += 1
    if rarely(s._times_now[at] == 1):
        s._firsts[s._first_count] = s.round_number << _ROUND_SHIFT | at
        s._first_count += 1


@routine
def note_dealt(s: CardState, p: int, i: int) -> None:
    if s._dealt_count[p] < MAX_DEALT:
        s.first_hands[p, s._dealt_count[p]] = s._row[i]
        s._dealt_count[p] += 1


@rule
def begin_counts(s: CardState) -> None:
    """A game that was stopped may have left notes."""
    for n in range(s._first_count):
        s._times_now[s._firsts[n] & ((1 << _ROUND_SHIFT) - 1)] = 0
    s._first_count = 0
    s._dealing = 1
    for p in range(s.players):
        s._dealt_count[p] = 0


@rule
def count_cards(s: CardState, outcome: Any) -> None:
    for n in range(s._first_count):
        at = s._firsts[n] & ((1 << _ROUND_SHIFT) - 1)
        row = at >> ROW_BITS
        event = at & 3
        s._times[row, event] += s._times_now[at]
        s._times_now[at] = 0
        s._games_with[row, event] += 1
        s._wins_with[row, event] += (s._winners >> (at >> 2 & 15)) & 1
        s._first_rounds[row, event] += s._firsts[n] >> _ROUND_SHIFT
    s._first_count = 0
    for p in range(s.players):
        outcome.opening[p, 0] = s._dealt_character[p] - 1
        for place in range(MAX_DEALT):
            outcome.opening[p, 1 + place] = s.first_hands[p, place] if place < s._dealt_count[p] else NO_INDEX
