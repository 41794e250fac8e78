"""The bot `optimal` within a kernel. It hashes all that its player sees, and looks his best move up by that."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from sim.base.hashing import digest
from sim.compile.bits import load_word, mix, wrapping_add
from sim.compile.jit import python_rule, rule
from sim.compile.unrolling import each, unrolled
from sim.core.dice import Unsolvable, branch
from sim.frontend.checking.reads_and_writes import fields_read
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.base_fields import HEARD, KitState
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import PLACE, CardState
from sim.frontend.python.source import Source
from sim.frontend.words import COPY_BITS, is_card
from sim.kit.cards.piles import bottom_of
from sim.kit.kernel.callbacks import OwnCallback

_SALT = 0x5851F42D4C957F2D  # Or else a hash of zeros would be 0.
MOVE_BITS = 12  # An entry of the table is a hash, with the move's place in these low bits.


class Hidden(Unsolvable):
    """Someone chooses while a card lies where not all know of it."""


def fields_of_position(source: Source) -> list[str]:
    """A measure that no rule reads decides nothing."""
    game = declared_in(source)
    read = fields_read(source.files)
    state = [name for name, held in game.state.items() if not held.label or name in read]
    return [
        *state,
        *sorted(game.changed),
        *(["turn_number"] if "turn_number" in read else []),
    ]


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
    cells = [(name, factors[name]) for name in arrays]
    hears = bool(typed(source).rolls.heard)

    @python_rule
    def with_fields(s: Any, hashed: int, p: int) -> int:
        for name, factor in each(numbers):
            hashed = _with(hashed, int(s[name] * factor))
        for name, factor in each(cells):
            for cell in s[name].flat:
                hashed = _with(hashed, int(cell * factor))
        for name in each(columns):
            for value in s[name][: s._numbered].flat:
                hashed = _with(hashed, value)
        if hears:
            for place in range(s._heard.shape[1]):
                for age in range(HEARD):
                    hashed = _with(hashed, s._heard[p, place, age])
        return hashed

    return unrolled(with_fields)


@cache
def _choosing(source: Source, is_timed: bool) -> Any:
    game = declared_in(source)
    with_fields = _with_fields(source, game)
    with_cards = _with_zones if game.has_cards else _with_no_cards
    bots = len(game.bots)
    reorders = "next_player" in game.called

    @rule
    def choose(s: CardState, at: int) -> float:
        if s._move_count == 1:
            return float(s._moves[0])
        hashed = _with(_with(_with(at, s.seat), s._passes), s.round_number * is_timed)
        hashed = with_cards(s, with_fields(s, _with(hashed, s._next * reorders), at & 255))
        for n in range(s._move_count):
            hashed = _with(hashed, s._moves[n])
        hashed >>= MOVE_BITS
        if s._solving:
            place = branch(s, s._move_count)
            s._choosers[s._depth - 1] = 1 + (at & 255)
            s._situations[s._depth - 1] = hashed
            return float(s._moves[place])
        table = s._callback_table[s.bot_of[at & 255] - bots]
        low = 1
        high = load_word(table)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if load_word(table + 8 * middle) >> MOVE_BITS < hashed else (low, middle)
        if load_word(table + 8 * low) >> MOVE_BITS != hashed:
            raise ValueError("Hint: `optimal` has not solved this position. Keep all that a game depends on in State.")
        return float(s._moves[load_word(table + 8 * low) & ((1 << MOVE_BITS) - 1)])

    return choose


@dataclass(frozen=True, eq=False)
class Optimal(OwnCallback):
    """The bot `optimal`, as a callback.

    `table` has the place of its last entry, and then its entries in order. It is empty while the game is solved.
    """

    is_timed: bool  # The rules read the round's number.
    table: Any
    part = "optimal"

    @cached_property
    def identity(self) -> str:
        return f"optimal {self.source.digest} {self.is_timed} {digest(self.table.tobytes())}"

    def function(self) -> Callable[[Any, int], float]:
        return _choosing(self.source, self.is_timed)


def table_of(situations: np.ndarray, best: np.ndarray) -> np.ndarray:
    return np.concatenate([[len(best)], situations << MOVE_BITS | best, [0]]).astype(np.int64)
