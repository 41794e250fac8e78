"""The places that hold values, such as variables, fields and the items of lists, each with the kinds that reach it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from enum import IntEnum
from numbers import Integral
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from sim.compile.jit import BODIES
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import BOX
from sim.frontend.inference.kinds import (
    CARD,
    COLLECTIONS,
    FRACTION,
    NONE,
    PLAYER,
    TRUTH,
    UNKNOWN,
    WHOLE,
    WORD,
    Kind,
    Kinds,
    Sort,
    Type,
    of_sort,
)
from sim.frontend.words import NO_CARD, as_words

MOVES = "moves"  # The slot for the moves of all decisions.
_LONGEST_TUPLE = 8  # The places of a longer constant are not told apart.
_OF_THE_ENGINE = {"players": Kind(Sort.PLAYERS), "seat": PLAYER, "winner": PLAYER, "over": TRUTH, "phase": WORD}
_GIVEN = {"": Kind(Sort.UNSET), "word": WORD, "words": WORD, "name": WORD, "dice": Kind(Sort.DICE)}


class Field(NamedTuple):
    """The slot for the numbers of a field of the record."""

    name: str


def key_of(function: Any) -> tuple[str, int, str]:
    """What tells a function of the designer's from the others, by its code or by its syntax."""
    code = getattr(function, "__wrapped__", function).__code__
    return code.co_filename, code.co_firstlineno, code.co_name


class Slots:
    """Kinds are only ever added, so going through the rules again and again comes to an end."""

    def __init__(self, game: Declared) -> None:
        self.held = defaultdict[Hashable, Kinds](set)
        self.has_grown = False
        self.fields = {name: {kind} for name, kind in _OF_THE_ENGINE.items() if name != "phase" or game.phases}
        self._declare(game)

    def _declare(self, game: Declared) -> None:
        def field(name: str, kinds: Kinds, sort: Sort | None = None, axes: int = 0) -> None:
            self.add(Field(name), kinds)
            self.fields[name] = {Kind(sort, Field(name), axes)} if sort else self.held[Field(name)]

        for name, held in (game.state | game.tallies).items():
            first = FRACTION if held.kind is float else _GIVEN.get(held.given, WHOLE)
            field(name, {first}, Sort.ARRAY if held.shape else None, len(held.shape))
        for name, setting in game.settings.items():
            field(name, {WORD if setting.choices else TRUTH if isinstance(setting.default, bool) else WHOLE})
        for name, zone in game.zones.items():
            field(name, {Kind(Sort.ZONE, name)}, Sort.ARRAY if zone.each_player else None, 1)
        for name in game.on_cards:
            field(name, {Kind(Sort.UNSET)}, Sort.COLUMN)
        for name, column in (pair for table in game.tables.values() for pair in table.items()):
            if column.resources:
                field(name, {WHOLE})
                self.add(("costs", name), {Kind(Sort.ARRAY, Field(name), 1)})
                self.fields[name] = {Kind(Sort.COLUMN, ("costs", name))}
                continue
            plain = {WHOLE, Kind(Sort.LETTER)} if column.words else {WHOLE}
            listed = self.list_of(("words", name), {WORD})
            field(
                name, {"word": {WORD}, "words": listed, "dice": {Kind(Sort.DICE)}}.get(column.kind, plain), Sort.COLUMN
            )
        if game.has_cards:
            field(BOX, {Kind(Sort.ZONE, BOX)})
            field("id", {WORD}, Sort.COLUMN)
            field("copies", {WHOLE}, Sort.COLUMN)

    def add(self, slot: Hashable, kinds: Kinds) -> None:
        if isinstance(slot, Field):
            kinds = kinds - of_sort(kinds, Sort.ROLLED)  # Who sees a field is declared.
        if not kinds <= self.held[slot]:
            self.held[slot] |= kinds
            self.has_grown = True

    def list_of(self, site: Hashable, items: Kinds) -> Kinds:
        self.add(site, items)
        return {Kind(Sort.LIST, site)}

    def tuple_of(self, site: Hashable, parts: Sequence[Kinds]) -> Kinds:
        for place, part in enumerate(parts):
            self.add(site, part)
            self.add((site, place), part)
        return {Kind(Sort.TUPLE, site, len(parts))}

    def items_of(self, kinds: Kinds, place: int | None = None) -> Kinds:
        """Return what one index, or a loop, takes out of these. `place` is the index, if it is written out."""
        items = of_sort(kinds, Sort.UNKNOWN, Sort.ROLLED)
        for kind in of_sort(kinds, *COLLECTIONS):
            if kind.sort is Sort.ARRAY and kind.size != 1:
                items.add(kind._replace(size=max(kind.size - 1, 0)))
            if kind.sort is Sort.TUPLE and kind.size and place is not None:
                items |= self.held[kind.detail, place % kind.size]
            elif kind.sort is not Sort.ARRAY or kind.size <= 1:
                items |= self.held[kind.detail]
        return items | {CARD} if of_sort(kinds, Sort.ZONE) else items

    def leaves_of(self, kinds: Kinds) -> Kinds:
        """Return all that is no collection, among these and at any depth within them."""
        found = list(kinds)
        for kind in found:
            if kind.sort in COLLECTIONS:
                found += self.held[kind.detail] - set(found)
        return {kind for kind in found if kind.sort not in COLLECTIONS}

    def type_for(self, kinds: Kinds, moves: Kinds) -> Type:
        """`moves` are the tuples that are packed as moves."""

        def packed(some: Kinds) -> Kinds:
            return {kind._replace(sort=Sort.MOVE) if kind in moves else kind for kind in some}

        return Type(packed(kinds), packed(self.items_of(kinds)), self.leaves_of(kinds))

    def of_constant(self, value: Any) -> Kinds:
        """Return the kinds of a literal, or of something that a file defines outside its functions."""
        if isinstance(value, bool | np.bool_):
            return {TRUTH}
        if isinstance(value, IntEnum):
            return {Kind(Sort.MEMBER, type(value))}
        if isinstance(value, str | Integral):
            word = as_words(value)
            return {Kind(Sort.WORD, word) if isinstance(word, str) else CARD if value == NO_CARD else WHOLE}
        if isinstance(value, tuple | list | np.ndarray):
            return self._of_collection(value)
        if isinstance(value, FunctionType) and BODIES in getattr(value, "__wrapped__", value).__globals__:
            return {Kind(Sort.FUNCTION, key_of(value))}
        if callable(value) and str(getattr(value, "__module__", "")).startswith(("sim.kit", "builtins")):
            return {Kind(Sort.LIBRARY, value.__name__)}
        return {NONE if value is None else FRACTION if isinstance(value, float) else UNKNOWN}

    def _of_collection(self, value: Any) -> Kinds:
        site = ("constant", id(value))
        if isinstance(value, tuple) and len(value) <= _LONGEST_TUPLE:
            return self.tuple_of(site, [self.of_constant(item) for item in value])
        is_array = isinstance(value, np.ndarray)
        if site not in self.held:
            for item in set(value.ravel().tolist()) if is_array else value:
                self.add(site, self.of_constant(item))
        return {Kind(Sort.ARRAY, site, value.ndim) if is_array else Kind(Sort.TUPLE, site)}
