"""The bot `optimal` within a kernel. It hashes all that its player sees, and looks his best move up by that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from sim.base.hashing import digest
from sim.bots.solving.layout import BARRED
from sim.compile.bits import load_word, mix, wrapping_add
from sim.compile.jit import python_rule, rule
from sim.compile.unrolling import each, unrolled
from sim.core.dice import MAX_TAKEN, Unsolvable, branch, comes_up, weigh
from sim.frontend.checking.reads_and_writes import fields_read, fields_read_by
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.base_fields import COIN, HEARD, KitState
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import PLACE, CardState
from sim.frontend.python.source import Source
from sim.frontend.words import COPY_BITS, is_card
from sim.kit.cards.piles import bottom_of
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.kernel.machine import machine_of

_SALT = 0x5851F42D4C957F2D  # Or else a hash of zeros would be 0.
MOVE_BITS = 12  # An entry of the table is a hash, with the move's place in these low bits.


class Hidden(Unsolvable):
    """Someone chooses while a card lies where not all know of it."""


def fields_of_position(source: Source) -> list[str]:
    """A measure that no rule reads decides nothing. Nor, in a game of steps, does any other field."""
    game = declared_in(source)
    deciding = (*game.hooks.values(), *game.bots.values(), *game.effects, *game.parts.values())
    names = (function.__name__ for function in deciding if vars(function).get("part") not in ("at_end", "shows"))
    read = fields_read_by(source.files, names) if game.has_steps else fields_read(source.files)
    changing = {name: held for name, held in game.state.items() if not held.given and held.role is None}
    state = [name for name, held in changing.items() if name in read or not (held.label or game.has_steps)]
    return [*state, *sorted(game.changed), *(["turn_number"] if "turn_number" in read else [])]


@rule
def _with(hashed: int, value: int) -> int:
    """Copies of a card are alike."""
    return mix(wrapping_add(mix(hashed), value >> COPY_BITS if is_card(value) else value) ^ _SALT)


@rule
def _with_card(s: Any, hashed: int, i: int) -> int:
    hashed = _with(_with(hashed, i if s._copies_differ else s._row[i]), s._spent[i])
    for k in range(s._on_card_count):
        hashed = _with(hashed, s._on_cards[i, k])
    return hashed


@rule
def _with_zones(s: CardState, hashed: int) -> int:
    """Shuffled places have no order. If all else is known, so is what lies in one unknown shuffled pile."""
    unknown_in = -1
    for z in range(s._zone_total):
        base = bottom_of(s, z)
        hashed = _with(_with(hashed, s._size[z]), s._high[z] - s._low[z])
        shuffled = 0
        for place in range(s._size[z]):
            i = s._pile[base + place]
            is_shuffled = s._low[z] <= place < s._high[z]
            knowers = (s._seen[i] >> (0 if is_shuffled or s._viewers[z] else PLACE)) & s._everyone
            if s._solving and knowers != s._everyone:
                if not is_shuffled or (unknown_in != -1 and unknown_in != z):
                    raise Hidden
                unknown_in = z
            if is_shuffled:
                shuffled = wrapping_add(shuffled, _with_card(s, 1, i))
            hashed = _with(hashed, -1) if is_shuffled else _with_card(s, hashed, i)
        hashed = _with(hashed, shuffled)
    return hashed


@rule
def _with_no_cards(s: KitState, hashed: int) -> int:
    return hashed


def _with_fields(source: Source, game: Declared) -> Any:
    """Return `with_fields(s, hashed, p)`, which adds the fields of a position and what the player has heard."""
    names = fields_of_position(source)
    factors = {name: 1e9 if held.kind is float else 1 for name, held in game.state.items()}
    arrays = [name for name in names if name in game.state and game.state[name].shape]
    columns = [name for name in names if name in game.columns]
    numbers = [(name, factors.get(name, 1)) for name in names if name not in (*arrays, *columns)]
    own = [name for name in arrays if game.state[name].per_fighter and len(game.state[name].shape) == 1]
    cells = [(name, factors[name]) for name in arrays if name not in own]
    hears = bool(typed(source).rolls.heard)

    @python_rule
    def with_fields(s: Any, hashed: int, p: int) -> int:
        for name, factor in each(numbers):
            hashed = _with(hashed, int(s[name] * factor))
        for name, factor in each(cells):
            for cell in s[name].flat:
                hashed = _with(hashed, int(cell * factor))
        for name in each(own):
            for i in range(s.fighters):
                hashed = _with(hashed, s[name][i])
        for name in each(columns):
            for value in s[name][: s._numbered].flat:
                hashed = _with(hashed, value)
        if hears:
            for place in range(s._heard.shape[1]):
                for age in range(HEARD):
                    hashed = _with(hashed, s._heard[p, place, age])
        return hashed

    return unrolled(with_fields)


def _weighing(game: Declared) -> Any:
    """Return `weighed(s, p)`, which puts the sensible moves first, and says how many they are."""
    tests = [game.parts["sensible"]] if "sensible" in game.parts else []

    @rule
    def weighed(s: KitState, p: int) -> int:
        count = 0
        for is_sensible in each(tests):
            for n in range(s._move_count):
                move = s._moves[n]
                if is_sensible(s, p, move):
                    s._moves[n] = s._moves[count]
                    s._moves[count] = move
                    count += 1
        return count or s._move_count

    return unrolled(weighed)


@rule
def _branched(s: KitState, p: int, situation: int, width: int, weighed: int) -> int:
    place = branch(s, width)
    weigh(s, 0.0 if place < weighed else BARRED)
    s._choosers[s._depth - 1] = 1 + p
    s._situations[s._depth - 1] = situation
    s._moves_taken[s._depth - 1] = s._moves[place]
    return place


@rule
def _looked_up(s: KitState, table: int, situation: int) -> int:
    count = load_word(table)
    low = 1
    high = count
    while low < high:
        middle = (low + high) >> 1
        if load_word(table + 8 * middle) >> MOVE_BITS < situation:
            low = middle + 1
        else:
            high = middle
    if load_word(table + 8 * low) >> MOVE_BITS != situation:
        raise ValueError("Hint: `optimal` has not solved this position. Keep all that a game depends on in State.")
    while not comes_up(s, COIN, load_word(table + 8 * (count + low)), MAX_TAKEN):
        low += 1
    return load_word(table + 8 * low) & ((1 << MOVE_BITS) - 1)


@cache
def _choosing(source: Source, is_timed: bool) -> Any:
    machine_of(source)
    game = declared_in(source)
    with_fields = _with_fields(source, game)
    with_cards = _with_zones if game.has_cards else _with_no_cards
    weighed_of = _weighing(game)
    bots = len(game.bots)
    reorders = "next_player" in game.called

    @rule
    def choose(s: CardState, at: int) -> float:
        p = at & 255
        is_open = (s._solving >> p) & 1
        weighed = weighed_of(s, p)
        width = s._move_count if is_open and s._lists_all_moves else weighed
        if width == 1:
            return float(s._moves[0])
        hashed = _with(_with(_with(at, s.seat), s._passes), s.round_number * is_timed)
        hashed = with_cards(s, with_fields(s, _with(hashed, s._next * reorders), p))
        for n in range(s._move_count):
            hashed = _with(hashed, s._moves[n])
        hashed >>= MOVE_BITS
        if is_open:
            return float(s._moves[_branched(s, p, hashed, width, weighed)])
        return float(s._moves[_looked_up(s, s._callback_table[s.bot_of[p] - bots], hashed)])

    return choose


@dataclass(frozen=True, eq=False)
class Optimal(OwnCallback):
    """The bot `optimal`, as a callback.

    `table` has the number of its entries, those in order, and then the chance of each if those before it are not taken.
    """

    is_timed: bool  # The rules read the round's number.
    table: Any
    part = "optimal"

    @cached_property
    def identity(self) -> str:
        return f"optimal {self.source.digest} {self.is_timed} {digest(self.table.tobytes())}"

    def function(self) -> Callable[[Any, int], float]:
        return _choosing(self.source, self.is_timed)


def table_of(situations: np.ndarray, places: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The moves of one situation come together, in the order of the situations."""
    left = chances.copy()
    for n in np.flatnonzero(situations[:-1] == situations[1:])[::-1]:
        left[n] += left[n + 1]
    hits = np.rint(MAX_TAKEN * chances / left).astype(np.int64)
    return np.concatenate([[len(places)], situations << MOVE_BITS | places, hits, [0]]).astype(np.int64)
