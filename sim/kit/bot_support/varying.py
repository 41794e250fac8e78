"""Changing the cards a little for one training game, so that one training can answer many questions."""

from typing import Any

from sim.bots.learning.network import MOST_MOVED, MOST_STEP, Trajectory, from_table
from sim.compile.bits import load_word, record_address, scale, store_word
from sim.compile.jit import routine, rule
from sim.core.dice import word_at
from sim.frontend.words import id_of, is_word
from sim.kit.cards.finding import set_of

# One game in so many.
_BANNING_SHARE = 2
_MOVING_SHARE = 3
ENTRY = 4  # Of a column that may move: its offset, its stride, and its least and its most.


@rule
def _move(s: Any, t: Trajectory, entry: int, row: int, by: int) -> None:
    for i in range(s._numbered):
        if s._row[i] == row:
            at = record_address(s) + from_table(t, entry) + from_table(t, entry + 1) * i
            store_word(at, load_word(at) + by)


@routine
def vary(s: Any, t: Trajectory, columns_at: int, columns: int, may_ban: int) -> None:
    """Undo the last game's changes, and make those of the word `t.variation`. `columns_at` is a place in the table."""
    for p in range(s.players):
        s._denied[p] = 0
    for k in range(MOST_MOVED):
        if t.moved[k, 2]:
            _move(s, t, t.moved[k, 0], t.moved[k, 1], -t.moved[k, 2])
        t.moved[k, 2] = 0
    key = t.variation
    kinds = s._numbered - s._card_total
    if key and may_ban and scale(word_at(key, 1), _BANNING_SHARE) == 0:
        banned = abs(t.ban)  # A compound move's name is negated.
        if not (is_word(banned) and s._printed[set_of(s, banned)] >= 0):
            banned = id_of(s._card_at[s._card_total + scale(word_at(key, 2), kinds)])
        s._denied[scale(word_at(key, 3), s.players)] = banned
        s._denied_own = scale(word_at(key, 4), 2)
    for k in range(MOST_MOVED if key and columns and scale(word_at(key, 5), _MOVING_SHARE) == 0 else 0):
        entry = columns_at + ENTRY * scale(word_at(key, 10 + k), columns)
        i = s._card_total + scale(word_at(key, 20 + k), kinds)
        by = scale(word_at(key, 30 + k), 2 * MOST_STEP + 1) - MOST_STEP
        value = load_word(record_address(s) + from_table(t, entry) + from_table(t, entry + 1) * i)
        if value != 0 and from_table(t, entry + 2) <= value + by <= from_table(t, entry + 3):
            t.moved[k, 0] = entry
            t.moved[k, 1] = s._row[i]
            t.moved[k, 2] = by
            _move(s, t, entry, s._row[i], by)
