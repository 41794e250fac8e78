"""What a network is told of a designer's game. It is made from the declarations, with the player himself first.

The position has each number that he sees, and how many of each card he knows to be in each zone. A move that is a
card has its columns, what lies on it, and where he knows its copies to be.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from sim.bots.learning.bot import Inputs
from sim.bots.learning.network import FIRST_INPUT, Trajectory, add_move, add_name, add_number, ask, from_table
from sim.compile.bits import load_fraction, load_word, record_address, record_at, store_word
from sim.compile.cache import compiled
from sim.compile.jit import routine, rule
from sim.compile.layout import Seen
from sim.compile.unrolling import unrolled
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.base_fields import HEARD, NOBODY, KitState
from sim.frontend.declarations.basics import MAX_VALUE, Held
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import MAX_NUMBERED, CardState
from sim.frontend.python.source import Source
from sim.frontend.words import NO_CARD, id_of, is_card, is_compound, is_word, number_of
from sim.kit.card_set import Pile
from sim.kit.cards.compound import MAX_PARTS, length, part_at
from sim.kit.cards.finding import set_of
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.rules.firing import MAX_GIVEN, sees_the_text

_USUAL = ("round", "seat", "mover", "last move", "move's number", "move's seat", "move's zone")
_ROUND, _SEAT, _MOVER, _LAST_MOVE, _NUMBER, _MOVES_SEAT, _MOVES_ZONE, _FIRST_OWN = range(FIRST_INPUT, FIRST_INPUT + 8)
_OF_TEXT = ("text's card", "effect", *(f"effect's amount {k + 1}" for k in range(MAX_GIVEN)))
_TEXT_INPUTS = len(_OF_TEXT)
# The table begins with these. The first five are counts, and the others say where each part of it begins.
_NUMBERS, _HOLDERS, _COLUMNS, _KINDS, _PART_INPUTS, _OFFSETS, _COLUMN_OFFSETS, _KIND_OF_ROW, _RANKS, _COUNTS = range(10)
_FRACTION = 100
_SOME_NUMBERS = number_of("a number")


@rule
def _add_value(t: Trajectory, input_: int, value: int) -> None:
    if -1 << 32 < value < 1 << 32 or value == NO_CARD:
        add_number(t, input_, NOBODY if value == NO_CARD else value)
    else:
        add_name(t, input_, id_of(value) if is_card(value) else value)


@routine
def _add_columns(s: KitState, t: Trajectory, first: int, i: int) -> None:
    for c in range(from_table(t, _COLUMNS)):
        offset = from_table(t, from_table(t, _COLUMN_OFFSETS) + 2 * c)
        stride = from_table(t, from_table(t, _COLUMN_OFFSETS) + 2 * c + 1)
        _add_value(t, first + c, load_word(record_address(s) + offset + stride * i))


@rule
def _add_fields(s: KitState, t: Trajectory, p: int) -> int:
    """The first fields may hold a card, which then brings its columns. Returns the next input."""
    numbers = from_table(t, _NUMBERS)
    holders = from_table(t, _HOLDERS)
    columns = from_table(t, _COLUMNS)
    for k in range(numbers):
        offset = from_table(t, from_table(t, _OFFSETS) + p * numbers + k)
        if offset < 0:
            fraction = load_fraction(record_address(s) - offset)
            add_number(t, _FIRST_OWN + k, int(_FRACTION * fraction) if abs(fraction) <= MAX_VALUE else 0)
            continue
        value = load_word(record_address(s) + offset)
        _add_value(t, _FIRST_OWN + k, value)
        if k < holders and is_card(value):
            _add_columns(s, t, _FIRST_OWN + numbers + k * columns, value & (MAX_NUMBERED - 1))
    return _FIRST_OWN + numbers + holders * columns


@rule
def _rank(s: CardState, t: Trajectory, p: int, z: int) -> int:
    return from_table(t, from_table(t, _RANKS) + p * s._zone_total + z)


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
def _add_zones(s: CardState, t: Trajectory, p: int, first: int) -> int:
    """The counts go by kind and zone, with one more for the cards that he cannot place."""
    kinds = from_table(t, _KINDS)
    width = s._zone_total + 1
    at = from_table(t, _COUNTS)
    kind_of_row = from_table(t, _KIND_OF_ROW)
    for k in range(kinds * width):
        store_word(t.table_at + 8 * (at + k), 0)
    for z in range(s._zone_total):
        s._places[z] = _rank(s, t, p, z)
        add_number(t, first + s._places[z], s._size[z])
    for i in range(s._card_total):
        rank = s._places[s._zone[i]] if (s._seen[i] >> p) & 1 else s._zone_total
        k = at + from_table(t, kind_of_row + s._row[i]) * width + rank
        store_word(t.table_at + 8 * k, from_table(t, k) + 1)
    for k in range(kinds * width):
        add_number(t, first + s._zone_total + k, from_table(t, at + k))
    return first + s._zone_total + kinds * width


@rule
def _add_card_move(s: CardState, t: Trajectory, p: int, move: int, first: int, k: int) -> None:
    i = move & (MAX_NUMBERED - 1) if is_card(move) else s._printed[set_of(s, move)] if is_word(move) else NOBODY
    if i == NOBODY:
        return
    width = s._zone_total + 1
    columns = from_table(t, _COLUMNS)
    _add_columns(s, t, first, i)
    at = from_table(t, _COUNTS) + from_table(t, from_table(t, _KIND_OF_ROW) + s._row[i]) * width
    for rank in range(width):
        add_number(t, first + columns + rank, from_table(t, at + rank))
    if i < s._card_total:
        add_name(t, _MOVES_ZONE, t.question + k, _rank(s, t, p, s._zone[i]))
        for slot in range(s._on_card_count):
            add_number(t, first + columns + width + slot, s._on_cards[i, slot])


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
        if -1 << 32 < part < 1 << 32:
            if k == 0:
                add_number(t, _NUMBER, part)
            if 0 <= part < s.players:
                add_name(t, _MOVES_SEAT, s._question + k, (part - p) % s.players)

    add_part = unrolled(add_part)

    @rule
    def describe(s: Any, address: int) -> float:
        t = record_at(address, Trajectory)
        p = s._player
        ask(t, s._question, s.round_number)
        add_number(t, _ROUND, s.round_number)
        add_name(t, _SEAT, p)
        if s.seat != p:
            add_name(t, _MOVER, (s.seat - p) % s.players)
        add_name(t, _LAST_MOVE, _name_of(s, s._last_move[p]), s._question)
        first = _add_fields(s, t, p)
        if has_cards:
            first = _add_zones(s, t, p, _add_text(s, t, p, first))
        for place in range(s._move_count):
            move = s._moves[place]
            add_move(t, _name_of(s, move))
            if not (s._has_compounds and is_compound(move)):
                add_part(s, t, p, move, first, 0)
            for k in range(length(s, move) if s._has_compounds else 0):
                part = part_at(s, move, k)
                own = first + (k + 1) * from_table(t, _PART_INPUTS)
                add_name(t, own - 1, s._question, id_of(part) if is_card(part) else part)
                _add_value(t, own - 2, part)
                add_part(s, t, p, part, own, k + 1)
        return 0.0

    return unrolled(describe)


class _Describing(OwnCallback):
    part = "inputs"

    def function(self) -> Callable[[Any, int], float]:
        return _describing(declared_in(self.source).has_cards)

    def address(self, state: type) -> int:
        return compiled(f"{self.source.name}.{self.part}", self.function(), (state,), "scalar")


Cell = tuple[str, tuple[int, ...]]  # A field, and a place in it.


def _cells(source: Source, players: int, p: int) -> Iterator[tuple[str, Cell, bool]]:
    """Each number that player `p` sees: its input's name, where it is, and whether it may be a card."""
    game = declared_in(source)
    fields = game.state | dict.fromkeys(sorted(game.changed & game.settings.keys()), Held(int))
    for name, held in fields.items():
        sizes = [1 if held.seen is Seen.BY_OWNER else players, *held.shape[1:]] if held.each_player else held.shape
        for place in product(*map(range, sizes)) if held.seen is not Seen.BY_NOBODY else ():
            where = ((place[0] + p) % players, *place[1:]) if held.each_player else place
            holds = game.has_cards and len(held.shape) <= bool(held.each_player)
            yield f"s.{name}{list(place) or ''}", (name, where), holds
    for (k, said), age in product(enumerate(typed(source).rolls.heard), range(HEARD)):
        yield f"{said}, as heard {age + 1}", ("_heard", (p, k, age)), False


def _columns(game: Declared) -> Iterator[tuple[str, Cell]]:
    for name, column in game.columns.items():
        if column.resources:
            yield from ((f"{name} in {part}", (name, (0, k))) for k, part in enumerate(column.resources.parts))
        elif column.kind != "words":
            yield name, (name, (0,))


def _ranks(piles: Sequence[Pile], players: int, p: int) -> list[int]:
    return [z if pile.owner == NOBODY else z - pile.owner + (pile.owner - p) % players for z, pile in enumerate(piles)]


@dataclass(frozen=True)
class _Layout:
    """Where a network's inputs lie in a game's record.

    It makes the table for a record, whose offsets depend on whether the JIT is on.
    """

    cells: tuple[tuple[Cell, ...], ...]  # For each player.
    holders: int
    columns: tuple[Cell, ...]  # Each with the place of the first card's number.
    kinds: int
    part_inputs: int
    kind_of_row: tuple[int, ...]
    ranks: tuple[int, ...]

    def __call__(self, states: Any) -> list[int]:
        def offset(name: str, place: tuple[int, ...]) -> int:
            kind, start = states.dtype.fields[name][:2]
            at = start + 8 * int(np.ravel_multi_index(place, kind.shape) if place else 0)
            return int(-at if kind.base.kind == "f" else at)

        offsets = [offset(*cell) for cells in self.cells for cell in cells]
        columns = [one for name, place in self.columns for one in (offset(name, place), states[name].strides[1])]
        parts = [offsets, columns, self.kind_of_row, self.ranks]
        starts = np.cumsum([_COUNTS + 1, *map(len, parts)]).tolist()
        counts = [0] * self.kinds * (len(self.ranks) // len(self.cells) + 1)
        sizes = [len(self.cells[0]), self.holders, len(self.columns), self.kinds, self.part_inputs]
        return [*sizes, *starts, *(word for part in parts for word in part), *counts]


def inputs_of(source: Source, players: int, ids: Sequence[str | None], piles: Sequence[Pile]) -> Inputs:
    """List what a network is told of a game. `ids` has each row's, or None for a row of a deck list."""
    game = declared_in(source)
    typed(source).rolls.raise_doubts()
    seen = [sorted(_cells(source, players, p), key=lambda cell: not cell[2]) for p in range(players)]
    holders = [name for name, _, holds in seen[0] if holds]
    kinds = sorted(filter(None, ids))
    columns = dict(_columns(game))
    zones = [pile.name + ("" if pile.owner == NOBODY else f"[{pile.owner}]") for pile in piles]
    places = [*zones, "unseen"] if game.has_cards else []
    names = [*_USUAL, *(name for name, _, _ in seen[0]), *(f"{name}'s {one}" for name in holders for one in columns)]
    names += _OF_TEXT if game.has_cards else ()
    names += [*(f"size of {zone}" for zone in zones), *(f"{kind} in {place}" for kind in kinds for place in places)]

    def of_move(move: str) -> list[str]:
        copies = (f"{move}'s copies in {place}" for place in places)
        return [
            *(f"{move}'s {name}" for name in columns),
            *copies,
            *(f"{name} on the {move}" for name in game.on_cards),
        ]

    names += of_move("move")
    for k in range(1, MAX_PARTS + 1) if typed(source).flow.compound_moves else ():
        names += [f"part {k}", f"part {k} at the question", *of_move(f"part {k}")]
    place_of = {kind: k for k, kind in enumerate(kinds)}
    layout = _Layout(
        tuple(tuple(cell for _, cell, _ in cells) for cells in seen),
        len(holders),
        tuple(columns.values()),
        len(kinds),
        len(of_move("move")) + 2,
        tuple(place_of.get(one or "", 0) for one in ids),
        tuple(rank for p in range(players) for rank in _ranks(piles, players, p)),
    )
    return Inputs(tuple(names), _Describing(source), layout, _OF_TEXT)
