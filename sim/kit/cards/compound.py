"""Moves of several parts, each packed in one number. `rewriting/move_syntax.py` writes the calls of these helpers.

A part is a digit, the first lowest. The digit 0 ends a move.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from sim.compile.bits import rarely
from sim.compile.jit import compiled_as, python_rule, routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.compile.shapes import Shape, by_shape
from sim.frontend.declarations.base_fields import MAX_LISTS_LENGTH, KitState
from sim.frontend.declarations.zones import MAX_NUMBERED, MAX_ZONES
from sim.frontend.words import (
    FIRST_COMPOUND,
    FIRST_ZONE,
    NO_CARD,
    Named,
    as_numbers,
    id_of,
    is_card,
    is_compound,
    is_word,
    is_zone,
    name_of,
    number_of,
)
from sim.kit.cards.finding import TOO_LONG, finished_list

MAX_PARTS = 4
LEAST_PART = -500
MOST_PART = 1000
_WORD_SLOTS = 2048
_BASE = 5792  # Its fourth power is just under FIRST_COMPOUND.
# Where each kind of digit begins.
_NO_CARD = 1
_ZONES = 2
_CARDS = _ZONES + MAX_ZONES
_WORDS = _CARDS + MAX_NUMBERED
_ZERO = _WORDS + _WORD_SLOTS - LEAST_PART
_NO_PART = (
    f"Hint: a move can have {MAX_PARTS} parts, and each is a card, a word, a zone, or a whole number from "
    f"{LEAST_PART} to {MOST_PART:,}. Split it into two decisions."
)
_TOO_FEW = "Hint: this move has no such part. Test for it first, as in `len(move) == 2`. A move that is no tuple has 0."


@fields(Lasts.MATCH, Seen.BY_ALL)
class PartState:
    """Every game has these, and only one with compound moves fills them."""

    _has_compounds = number()
    _part_words = array(np.int64, _WORD_SLOTS)  # A hash table. A word's digit is its place here.


def pack_words(s: Any, words: Iterable[str]) -> None:
    """Make room for these words, or for as many as fit."""
    s._has_compounds = 1
    for word in list(dict.fromkeys(filter(None, words)))[: _WORD_SLOTS - 1]:
        s._part_words[_slot_of(s, number_of(word))] = number_of(word)


@rule
def _slot_of(s: Any, word: int) -> int:
    slot = word & (_WORD_SLOTS - 1)
    while rarely(s._part_words[slot] != word and s._part_words[slot] != 0):
        slot = (slot + 1) & (_WORD_SLOTS - 1)
    return slot


@routine
def _digit_of(s: Any, part: int) -> int:
    if LEAST_PART <= part <= MOST_PART:
        return _ZERO + part
    if is_card(part):
        return _CARDS + (part & (MAX_NUMBERED - 1))
    if is_word(part) and s._part_words[_slot_of(s, part)] == part:
        return _WORDS + _slot_of(s, part)
    if is_zone(part):
        return _ZONES + part - FIRST_ZONE
    if part != NO_CARD:
        raise ValueError(_NO_PART)
    return _NO_CARD


@rule
def _part_of(s: Any, digit: int) -> int:
    if digit >= _WORDS + _WORD_SLOTS:
        return digit - _ZERO
    if digit >= _WORDS:
        return s._part_words[digit - _WORDS]
    if digit >= _CARDS:
        return s._card_at[digit - _CARDS]
    return FIRST_ZONE + digit - _ZONES if digit >= _ZONES else NO_CARD


@python_rule
def _pack(s: KitState, parts: Any) -> int:
    if len(parts) > MAX_PARTS:
        raise ValueError(_NO_PART)
    return FIRST_COMPOUND + _digits(s, parts)


@by_shape
def _digits(s: Shape, parts: Shape) -> Any:
    """Each rule is a new function, or numba would take the rest of a tuple for recursion."""
    if parts is Shape.EMPTY_TUPLE:
        return python_rule(lambda s, parts: 0)
    return python_rule(lambda s, parts: _digit_of(s, 0 | parts[0]) + _BASE * _digits(s, parts[1:]))


@by_shape
def _packed(s: Shape, move: Shape) -> Any:
    return _pack if move in (Shape.TUPLE, Shape.EMPTY_TUPLE) else python_rule(lambda s, move: move)


@rule
def length(s: KitState, move: int) -> int:
    digits = move - FIRST_COMPOUND if is_compound(move) else 0
    return int(digits > 0) + int(digits >= _BASE) + int(digits >= _BASE**2) + int(digits >= _BASE**3)


@rule
def part_at(s: KitState, move: int, place: int) -> int:
    """Return a part that the move is known to have."""
    digits = move - FIRST_COMPOUND
    for _ in range(place):
        digits //= _BASE
    return _part_of(s, digits % _BASE)


@rule
def with_part(s: KitState, move: int, place: int, part: int) -> int:
    """Return a move with one of its parts changed."""
    return move + (_digit_of(s, part) - _digit_of(s, part_at(s, move, place))) * _BASE**place


@rule
def _part(s: KitState, move: int, place: int, wanted: int = -1) -> int:
    """`wanted` is how many parts it must have, if it is being unpacked."""
    parts = length(s, move)
    if not -parts <= place < parts or (wanted >= 0 and wanted != parts):
        raise ValueError(_TOO_FEW)
    return part_at(s, move, place + parts if place < 0 else place)


@rule
def _parts(s: KitState, move: int) -> Any:
    start = s._lists_length
    if start + MAX_PARTS > MAX_LISTS_LENGTH:
        raise ValueError(TOO_LONG)
    for place in range(length(s, move)):
        s._lists[start + place] = part_at(s, move, place)
    return finished_list(s, start, start + length(s, move))


def parts_of(s: KitState, move: int) -> list[int]:
    """List a move's parts, or else the move itself."""
    return [int(part_at(s, move, place)) for place in range(length(s, move))] if is_compound(move) else [move]


@rule
def same_part(a: int, b: int) -> bool:
    """A card is the same as its id."""
    return (a == b) | (id_of(a) == b) | (is_card(b) & (id_of(b) == a))


@routine
def same_move(s: KitState, a: int, b: int) -> bool:
    if not (is_compound(a) and is_compound(b)):
        return same_part(a, b)
    is_same = length(s, a) == length(s, b)
    for place in range(length(s, a) * is_same):
        is_same &= same_part(part_at(s, a, place), part_at(s, b, place))
    return is_same


@python_rule
def _among_moves(s: KitState, wanted: int, moves: Any) -> bool:
    found = False
    for move in moves:
        found |= same_move(s, wanted, 0 | move)
    return found


@compiled_as(python_rule(lambda s, moves: moves))
def spelt(s: KitState, moves: Any) -> Any:
    """Give a move, or each of some moves, the names of its parts."""
    if isinstance(moves, list | tuple | np.ndarray):
        return [spelt(s, move) for move in moves]
    if isinstance(moves, int | np.integer) and is_compound(int(moves)):
        return Named(int(moves), ", ".join(map(name_of, parts_of(s, int(moves)))))
    return moves


def _for_text(helper: Any) -> Any:
    """In what is said, words are text. A list that is only read takes no room in the record there."""
    return compiled_as(helper)(lambda s, *given: helper(s, *map(as_numbers, given)))


HELPERS = {
    "__packed__": _for_text(_packed),
    "__length__": _for_text(length),
    "__part__": _for_text(_part),
    "__parts__": compiled_as(_parts)(lambda s, move: parts_of(s, move) if is_compound(as_numbers(move)) else []),
    "__same_move__": _for_text(same_move),
    "__among_moves__": _for_text(_among_moves),
    "__is_compound__": compiled_as(is_compound)(lambda move: bool(is_compound(as_numbers(move)))),
    "__spelt__": spelt,
}
