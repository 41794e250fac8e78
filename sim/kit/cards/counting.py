"""Counting, for every card, how often it is offered, drawn, bought and played, and how those games ended."""

from typing import Any

from sim.compile.jit import routine, rule
from sim.frontend.declarations.base_fields import MAX_DEALT, NO_CARD
from sim.frontend.declarations.zones import CardState


@rule
def observe(s: Any, event: int, p: int, i: int) -> None:
    """Whether it is the first time is a branch that cannot be predicted, so the note is written either way."""
    row = s._row[i]
    s._times[row, event] += 1
    s._firsts[s._first_count] = s.round_number << 20 | row << 8 | event << 4 | p
    s._first_count += (~s._had[row, event] >> p) & 1
    s._had[row, event] |= 1 << p


@routine
def note_dealt(s: CardState, p: int, i: int) -> None:
    if s._dealt_count[p] < MAX_DEALT:
        s.first_hands[p, s._dealt_count[p]] = s._row[i]
        s._dealt_count[p] += 1


@rule
def begin_counts(s: CardState) -> None:
    """A game that was stopped may have left notes."""
    for n in range(s._first_count):
        s._had[(s._firsts[n] >> 8) & 0xFFF, (s._firsts[n] >> 4) & 15] = 0
    s._first_count = 0
    s._dealing = 1
    for p in range(s.players):
        s._dealt_count[p] = 0


@rule
def count_cards(s: CardState, outcome: Any) -> None:
    for n in range(s._first_count):
        first = s._firsts[n]
        row = (first >> 8) & 0xFFF
        event = (first >> 4) & 15
        s._games_with[row, event] += 1
        s._wins_with[row, event] += (s._winners >> (first & 15)) & 1
        s._first_rounds[row, event] += first >> 20
    for p in range(s.players):
        outcome.opening[p, 0] = NO_CARD
        for place in range(MAX_DEALT):
            outcome.opening[p, 1 + place] = s.first_hands[p, place] if place < s._dealt_count[p] else NO_CARD
