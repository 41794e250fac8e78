"""Telling a network about a position of a designer's game, by the table that `input_table.py` makes.

The position has each number that the player sees, with himself first. For each zone it has how many of each card he
knows to be there, and the sum of what those cards are like. A move that is a card has what it is like too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from sim.bots.learning.network import (
    FIRST_INPUT,
    Trajectory,
    add_move,
    add_name,
    add_number,
    add_scaled,
    ask,
    from_table,
)
from sim.compile.bits import (
    bit,
    count_bits,
    load_fraction,
    load_word,
    lowest_bit,
    record_address,
    record_at,
    store_word,
)
from sim.compile.cache import compiled
from sim.compile.jit import routine, rule
from sim.compile.unrolling import unrolled
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.declarations.base_fields import NOBODY, KitState
from sim.frontend.declarations.basics import MAX_VALUE
from sim.frontend.declarations.zones import MAX_NUMBERED, SET_BITS, CardState
from sim.frontend.words import NO_CARD, id_of, is_card, is_compound, is_word, number_of
from sim.kit.bot_support.varying import vary
from sim.kit.cards.compound import length, part_at
from sim.kit.cards.finding import known_among, set_of
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.rules.firing import MAX_GIVEN, sees_the_text

BANNED = "banned"
USUAL = ("round", "seat", "mover", "last move", "move's number", "move's seat", "move's zone", BANNED)
_FIRST_OWN = FIRST_INPUT + len(USUAL)
_ROUND, _SEAT, _MOVER, _LAST_MOVE, _NUMBER, _MOVES_SEAT, _MOVES_ZONE, _BANNED = range(FIRST_INPUT, _FIRST_OWN)
OF_TEXT = ("text's card", "effect", *(f"effect's amount {k + 1}" for k in range(MAX_GIVEN)))
_TEXT_INPUTS = len(OF_TEXT)
# The table begins with these counts. A card's inputs are its `_COLUMNS`, and then its features.
_NUMBERS, _HOLDERS, _COLUMNS, _CARD_INPUTS, _KINDS, _MOVABLE, _MAY_BAN = range(7)
# Then it says where each of its parts begins. The last is room for counting.
_OFFSETS, _COLUMN_OFFSETS, _MOVABLE_COLUMNS, _KIND_OF_ROW, _RANKS, _FEATURES_FROM, _FEATURES, _COUNTS = range(7, 15)
HEAD = _COUNTS + 1
_FRACTION = 100
_SMALL_ZONE = 4  # In a larger one, features are averaged and not summed.
_LARGEST_POOL = 30  # A zone that begins with more is a supply, whose sum says little.
_SOME_NUMBERS = number_of("a number")


@rule
def _is_plain(value: int) -> bool:
    return -1 << 32 < value < 1 << 32


@rule
def _add_value(t: Trajectory, input_: int, value: int) -> None:
    if _is_plain(value) or value == NO_CARD:
        add_number(t, input_, NOBODY if value == NO_CARD else value)
    else:
        add_name(t, input_, id_of(value) if is_card(value) else value)


@rule
def _in_part(t: Trajectory, part: int, place: int) -> int:
    return from_table(t, from_table(t, part) + place)


@rule
def _column(s: KitState, t: Trajectory, c: int, i: int) -> int:
    """The numbers that lie on a card count among its columns."""
    offset = _in_part(t, _COLUMN_OFFSETS, 2 * c)
    return load_word(record_address(s) + offset + _in_part(t, _COLUMN_OFFSETS, 2 * c + 1) * i)


@routine
def _add_card(s: CardState, t: Trajectory, first: int, i: int) -> None:
    for c in range(from_table(t, _COLUMNS)):
        _add_value(t, first + c, _column(s, t, c, i))
    for at in range(_in_part(t, _FEATURES_FROM, s._row[i]), _in_part(t, _FEATURES_FROM, s._row[i] + 1), 2):
        add_scaled(t, first + _in_part(t, _FEATURES, at), _in_part(t, _FEATURES, at + 1))


@rule
def _add_fields(s: KitState, t: Trajectory, p: int) -> int:
    """Returns the next input."""
    numbers = from_table(t, _NUMBERS)
    for k in range(numbers):
        offset = _in_part(t, _OFFSETS, p * numbers + k)
        if offset < 0:
            fraction = load_fraction(record_address(s) - offset)
            add_number(t, _FIRST_OWN + k, int(_FRACTION * fraction) if abs(fraction) <= MAX_VALUE else 0)
        else:
            _add_value(t, _FIRST_OWN + k, load_word(record_address(s) + offset))
    return _FIRST_OWN + numbers


@rule
def _add_held_cards(s: CardState, t: Trajectory, p: int, first: int) -> int:
    """The first fields may hold a card, which is then described. Returns the next input."""
    for k in range(from_table(t, _HOLDERS)):
        value = load_word(record_address(s) + _in_part(t, _OFFSETS, p * from_table(t, _NUMBERS) + k))
        if is_card(value):
            _add_card(s, t, first + k * from_table(t, _CARD_INPUTS), value & (MAX_NUMBERED - 1))
    return first + from_table(t, _HOLDERS) * from_table(t, _CARD_INPUTS)


@rule
def _rank(s: CardState, t: Trajectory, p: int, z: int) -> int:
    return _in_part(t, _RANKS, p * s._zone_total + z)


@rule
def _add_text(s: Any, t: Trajectory, p: int, first: int) -> int:
    """Describe the effect that is being carried out. Returns the next input."""
    if sees_the_text(s, p):
        add_name(t, first, id_of(s._card_at[s._acting[s._nesting]]))
        add_name(t, first + 1, s._doing[s._nesting])
        for k in range(MAX_GIVEN):
            _add_value(t, first + 2 + k, s._amounts[s._nesting, k])
    return first + _TEXT_INPUTS


@rule
def _add_to(t: Trajectory, place: int, amount: int) -> None:
    store_word(t.table_at + 8 * place, from_table(t, place) + amount)


@rule
def _count_kinds(s: CardState, t: Trajectory, w: int, cards: int, at: int) -> None:
    """Count one word of a set of cards, all the copies of a kind at once."""
    while cards:
        i = w << SET_BITS | lowest_bit(cards)
        copies = cards & s._word_cards[s._id_set[i], w]
        _add_to(t, at + _in_part(t, _KIND_OF_ROW, s._row[i]) * (s._zone_total + 1), count_bits(copies))
        cards ^= copies


@rule
def _add_counts(s: CardState, t: Trajectory, p: int, first: int) -> int:
    """The counts go by kind and zone, with one more for the cards that he cannot place. Returns the next input."""
    kinds = from_table(t, _KINDS)
    width = s._zone_total + 1
    at = from_table(t, _COUNTS)
    for k in range(kinds * width):
        store_word(t.table_at + 8 * (at + k), 0)
    for z in range(s._zone_total):
        s._places[z] = _rank(s, t, p, z)
        add_number(t, first + s._places[z], s._size[z])
    for z in range(s._zone_total):
        for w in range(s._set_size if s._size[z] else 0):
            known = cards = s._members[z, w]
            if not (s._viewers[z] >> p) & 1:
                known = known_among(s, w, cards, 1 << p)
                _count_kinds(s, t, w, cards & ~known, at + s._zone_total)
            _count_kinds(s, t, w, known, at + s._places[z])
    for k in range(kinds * width):
        add_number(t, first + s._zone_total + k, from_table(t, at + k))
    return first + s._zone_total + kinds * width


@routine
def _add_pool(s: CardState, t: Trajectory, z: int, first: int) -> None:
    """Sum what a zone's cards are like. Where copies cannot differ, they are taken all at once."""
    columns = from_table(t, _COLUMNS)
    inputs = from_table(t, _CARD_INPUTS)
    sums = from_table(t, _COUNTS) + from_table(t, _KINDS) * (s._zone_total + 1)
    for w in range(s._set_size):
        cards = s._members[z, w]
        while cards:
            i = w << SET_BITS | lowest_bit(cards)
            copies = bit(i) if s._copies_differ | s._on_card_count else cards & s._word_cards[s._id_set[i], w]
            cards ^= copies
            for c in range(columns):
                value = _column(s, t, c, i)
                _add_to(t, sums + c, value * _is_plain(value) * count_bits(copies))
            for k in range(_in_part(t, _FEATURES_FROM, s._row[i]), _in_part(t, _FEATURES_FROM, s._row[i] + 1), 2):
                _add_to(t, sums + _in_part(t, _FEATURES, k), _in_part(t, _FEATURES, k + 1) * count_bits(copies))
    share = (2 << 8) // max(s._size[z], _SMALL_ZONE)
    for k in range(inputs):
        if k < columns:
            add_number(t, first + k, from_table(t, sums + k))
        else:
            add_scaled(t, first + k, from_table(t, sums + k) * share >> 8)
        store_word(t.table_at + 8 * (sums + k), 0)


@rule
def _add_pools(s: CardState, t: Trajectory, p: int, first: int) -> int:
    """Only the zones whose cards he can look at are summed. Returns the next input."""
    for z in range(s._zone_total - 1):
        if (s._viewers[z] >> p) & 1 and s._first_size[z] <= _LARGEST_POOL:
            _add_pool(s, t, z, first + s._places[z] * from_table(t, _CARD_INPUTS))
    return first + (s._zone_total - 1) * from_table(t, _CARD_INPUTS)


@rule
def _add_card_move(s: CardState, t: Trajectory, p: int, move: int, first: int, k: int) -> None:
    i = move & (MAX_NUMBERED - 1) if is_card(move) else s._printed[set_of(s, move)] if is_word(move) else NOBODY
    if i == NOBODY:
        return
    width = s._zone_total + 1
    _add_card(s, t, first, i)
    at = from_table(t, _COUNTS) + _in_part(t, _KIND_OF_ROW, s._row[i]) * width
    for rank in range(width):
        add_number(t, first + from_table(t, _CARD_INPUTS) + rank, from_table(t, at + rank))
    if i < s._card_total:
        add_name(t, _MOVES_ZONE, t.question + k, _rank(s, t, p, s._zone[i]))


@rule
def _name_of(s: Any, move: int) -> int:
    """Return what a move is known by in any game. For a compound one it is its first word or card, negated."""
    name = id_of(move) if is_card(move) else move
    if s._has_compounds and is_compound(move):
        name = -_SOME_NUMBERS
        for k in range(length(s, move) - 1, -1, -1):
            part = part_at(s, move, k)
            name = -id_of(part) if is_card(part) else -part if is_word(part) else name
    return name


@cache
def _describing(has_cards: bool) -> Any:
    @rule
    def add_part(s: Any, t: Trajectory, p: int, part: int, first: int, k: int) -> None:
        """Describe a move, or for `k` from 1 on a part of it."""
        if has_cards:
            _add_card_move(s, t, p, part, first, k)
        if _is_plain(part):
            if k == 0:
                add_number(t, _NUMBER, part)
            if 0 <= part < s.players:
                add_name(t, _MOVES_SEAT, s._question + k, (part - p) % s.players)

    add_part = unrolled(add_part)

    @rule
    def describe(s: Any, address: int) -> float:
        t = record_at(address, Trajectory)
        if has_cards:  # noqa: SIM102
            if t.is_varying:
                vary(s, t, from_table(t, _MOVABLE_COLUMNS), from_table(t, _MOVABLE), from_table(t, _MAY_BAN))
                return 0.0
        p = s._player
        ask(t, s._question, s.round_number)
        add_number(t, _ROUND, s.round_number)
        add_name(t, _SEAT, p)
        if s.seat != p:
            add_name(t, _MOVER, (s.seat - p) % s.players)
        add_name(t, _LAST_MOVE, _name_of(s, s._last_move[p]), s._question)
        first = _add_fields(s, t, p)
        part_inputs = 2
        if has_cards:
            if s._denied[p]:
                add_name(t, _BANNED, s._denied[p])
            first = _add_text(s, t, p, _add_held_cards(s, t, p, first))
            first = _add_pools(s, t, p, _add_counts(s, t, p, first))
            part_inputs += from_table(t, _CARD_INPUTS) + s._zone_total + 1
        for place in range(s._move_count):
            move = s._moves[place]
            add_move(t, _name_of(s, move))
            if not (s._has_compounds and is_compound(move)):
                add_part(s, t, p, move, first, 0)
            for k in range(length(s, move) if s._has_compounds else 0):
                part = part_at(s, move, k)
                own = first + (k + 1) * part_inputs
                add_name(t, own - 1, s._question, id_of(part) if is_card(part) else part)
                _add_value(t, own - 2, part)
                add_part(s, t, p, part, own, k + 1)
        return 0.0

    return unrolled(describe)


class Describing(OwnCallback):
    part = "inputs"

    def function(self) -> Callable[[Any, int], float]:
        return _describing(declared_in(self.source).has_cards)

    def address(self, state: type) -> int:
        return compiled(f"{self.source.name}.{self.part}", self.function(), (state,), "scalar")
