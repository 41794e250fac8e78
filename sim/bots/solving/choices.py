"""Optimal play for the rules kernel, which must look it up when the other player is a search or a network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from sim.base.hashing import digest
from sim.compile.bits import load_word, mix, peek, wrapping_add
from sim.compile.jit import rule
from sim.core.state import BaseState
from sim.frontend.python.callbacks import Part

_CHOICE_BITS = 4  # An entry of the table is a position's hash, with the choice in these low bits.


@rule
def _hashed(so_far: int, byte: int) -> int:
    return mix(wrapping_add(so_far, 1 + (byte & 0xFF)))


@rule
def _look_up(s: BaseState, table: int) -> float:
    """Where nobody has a choice it gives any."""
    length = load_word(table)
    wanted = 0
    for i in range(length):
        wanted = _hashed(wanted, peek(s, load_word(table + 16 + 8 * i)))
    entries = table + 16 + 8 * length
    low = 0
    high = load_word(table + 8)
    while low < high:
        middle = (low + high) >> 1
        is_before = load_word(entries + 8 * middle) >> _CHOICE_BITS < wanted >> _CHOICE_BITS
        low, high = (middle + 1, high) if is_before else (low, middle)
    return float(load_word(entries + 8 * low) & ((1 << _CHOICE_BITS) - 1))


def table_of(offsets: Sequence[int], choices: Mapping[bytes, int]) -> np.ndarray:
    entries = sorted((reduce(_hashed, key, 0) >> _CHOICE_BITS) << _CHOICE_BITS | one for key, one in choices.items())
    return np.array([len(offsets), len(entries), *offsets, *entries, 0], np.int64)


@dataclass(frozen=True, eq=False)
class Choices:
    table: Any
    source = None

    @cached_property
    def identity(self) -> str:
        return digest(self.table.tobytes())

    def function(self) -> Callable[[Any, int], float]:
        return _look_up

    def address(self, state: type) -> int:
        return Part("choices", _look_up, BaseState).address(state)
