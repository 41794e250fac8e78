"""Naming what a network is told of a designer's game, and making the table by which `network_inputs.py` finds it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import Any

import numpy as np

from sim.bots.learning.bot import Inputs
from sim.compile.layout import Seen
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.base_fields import HEARD, NOBODY
from sim.frontend.declarations.basics import Held
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.python.source import Source
from sim.kit.bot_support.card_features import Features
from sim.kit.bot_support.network_inputs import BANNED, HEAD, OF_TEXT, USUAL, Describing
from sim.kit.card_set import Pile
from sim.kit.cards.compound import MAX_PARTS
from sim.kit.kernel.layouts import printed_name

Cell = tuple[str, tuple[int, ...]]  # A field, and a place in it.


def _cells(source: Source, players: int, p: int) -> Iterator[tuple[str, Cell, bool]]:
    """Yield each number that player `p` sees: its input's name, where it is, and whether it may be a card."""
    game = declared_in(source)
    fields = game.state | dict.fromkeys(sorted(game.changed & game.settings.keys()), Held(int))
    for name, held in fields.items():
        sizes = [1 if held.seen is Seen.BY_OWNER else players, *held.shape[1:]] if held.each_player else held.shape
        for place in product(*map(range, sizes)) if held.seen is not Seen.BY_NOBODY else ():
            where = ((place[0] + p) % players, *place[1:]) if held.each_player else place
            holds = game.has_cards and held.kind is int and len(held.shape) <= bool(held.each_player)
            yield f"s.{name}{list(place) or ''}", (name, where), holds
    for (k, said), age in product(enumerate(typed(source).rolls.heard), range(HEARD)):
        yield f"{said}, as heard {age + 1}", ("_heard", (p, k, age)), False


def _columns(game: Declared) -> Iterator[tuple[str, Cell]]:
    """Yield the numbers that each card has, with the place of the first card's."""
    for name, column in game.columns.items():
        if column.resources:
            yield from ((f"{name} in {part}", (name, (0, k))) for k, part in enumerate(column.resources.parts))
        elif column.kind != "words":
            yield name, (name, (0,))
    yield from ((name, ("_on_cards", (0, k))) for k, name in enumerate(game.on_cards))


def _movable(game: Declared) -> Iterator[tuple[Cell, int, int]]:
    """Yield the printed numbers that training may move."""
    for name, column in game.columns.items():
        if column.resources:
            yield from (((printed_name(game, name), (0, k)), 0, column.resources.most) for k in range(column.width))
        elif column.kind == "column":
            yield (printed_name(game, name), (0,)), column.low, column.high


def _ranks(piles: Sequence[Pile], players: int, p: int) -> list[int]:
    return [z if pile.owner == NOBODY else z - pile.owner + (pile.owner - p) % players for z, pile in enumerate(piles)]


@dataclass(frozen=True)
class _Table:
    """It makes the table for a record, whose offsets depend on whether the JIT is on."""

    counts: tuple[int, ...]
    cells: tuple[Cell, ...]  # Each player's in turn.
    columns: tuple[Cell, ...]
    movable: tuple[tuple[Cell, int, int], ...]  # Each with its bounds.
    parts: tuple[tuple[int, ...], ...]  # Those that are the same for any record.

    def __call__(self, states: Any) -> list[int]:
        def offset(name: str, place: tuple[int, ...]) -> int:
            kind, start = states.dtype.fields[name][:2]
            at = start + 8 * int(np.ravel_multi_index(place, kind.shape) if place else 0)
            return int(-at if kind.base.kind == "f" else at)

        def by_card(name: str, place: tuple[int, ...]) -> tuple[int, int]:
            return offset(name, place), states[name].strides[1]

        columns = [word for cell in self.columns for word in by_card(*cell)]
        movable = [word for cell, *bounds in self.movable for word in (*by_card(*cell), *bounds)]
        parts = [[offset(*cell) for cell in self.cells], columns, movable, *self.parts]
        starts = accumulate(map(len, parts[:-1]), initial=HEAD)
        return [*self.counts, *starts, *(word for part in parts for word in part)]


def inputs_of(
    source: Source, players: int, ids: Sequence[str | None], piles: Sequence[Pile], features: Features
) -> Inputs:
    """List what a network is told of a game. `ids` has each row's, or None for a row of a deck list."""
    game = declared_in(source)
    typed(source).rolls.raise_doubts()
    seen = [sorted(_cells(source, players, p), key=lambda cell: not cell[2]) for p in range(players)]
    holders = [name for name, _, holds in seen[0] if holds]
    kinds = sorted(filter(None, ids))
    columns = dict(_columns(game))
    of_card = [*columns, *sorted({name for own in features.values() for name in own})]
    zones = [pile.name + ("" if pile.owner == NOBODY else f"[{pile.owner}]") for pile in piles]
    places = [*zones, "unseen"] if game.has_cards else []

    def of_move(move: str) -> list[str]:
        own = [f"{name} on the {move}" if name in game.on_cards else f"{move}'s {name}" for name in of_card]
        return own + [f"{move}'s copies in {place}" for place in places]

    held = [f"{name}'s {one}" for name in holders for one in of_card]
    pooled = [f"all {one} in {zone}" for zone in zones[:-1] for one in of_card]
    names = [*USUAL, *(name for name, _, _ in seen[0]), *held, *(OF_TEXT if game.has_cards else ())]
    names += [*(f"size of {zone}" for zone in zones), *(f"{kind} in {place}" for kind in kinds for place in places)]
    names += [*pooled, *of_move("move")]
    for k in range(1, MAX_PARTS + 1) if typed(source).flow.compound_moves else ():
        names += [f"part {k}", f"part {k} at the question", *of_move(f"part {k}")]

    place_of = {name: k for k, name in enumerate(of_card)}
    kind_of = {kind: k for k, kind in enumerate(kinds)}
    rows = [features.get(row, {}).items() for row in range(len(ids))]
    parts = (
        [kind_of.get(one or "", 0) for one in ids],
        [rank for p in range(players) for rank in _ranks(piles, players, p)],
        accumulate((2 * len(row) for row in rows), initial=0),
        [word for row in rows for name, value in row for word in (place_of[name], value)],
        [0] * (len(kinds) * len(places) + len(of_card)),
    )
    movable = tuple(_movable(game))
    may_ban = None not in ids  # A card of a deck list is not taken, so there is nothing to forbid.
    counts = len(seen[0]), len(holders), len(columns), len(of_card), len(kinds), len(movable), int(may_ban)
    cells = tuple(cell for own in seen for _, cell, _ in own)
    table = _Table(counts, cells, tuple(columns.values()), movable, tuple(map(tuple, parts)))
    added = of_card[len(columns) - len(game.on_cards) :]
    newer = [BANNED, *OF_TEXT, *pooled, *(f"{whose}'s {one}" for whose in (*holders, "move") for one in added)]
    return Inputs(tuple(names), Describing(source), table, newer, game.has_cards)
