"""Vectors of 32 whole numbers, which wrap round at 32 bits. Any processor gets the same results from them.

These bodies run with the JIT off. `backend/vector_intrinsics.py` has the instructions that stand for each.
"""

import ctypes
from typing import Any

import numpy as np

from sim.compile.layout import zeroed

LANES = 32
VECTOR_BYTES = 4 * LANES
_CACHE_LINE = 64
Vector = Any


def vectors(*shape: int) -> Any:
    """An array of zeroed vectors, none of which straddles a line of the cache."""
    size = int(np.prod(shape)) * VECTOR_BYTES
    room = zeroed(size + _CACHE_LINE)
    return room[-room.ctypes.data % _CACHE_LINE :][:size].view(np.int32).reshape(*shape, LANES)


def _at(address: int) -> Vector:
    return np.ctypeslib.as_array((ctypes.c_int32 * LANES).from_address(int(address)))


def zeros() -> Vector:
    return np.zeros(LANES, np.int32)


def load(address: int) -> Vector:
    return _at(address).copy()


def store(address: int, vector: Vector) -> None:
    _at(address)[:] = vector


def plus_times(total: Vector, vector: Vector, factor: int) -> Vector:
    return total + vector * np.int32(factor)


def shifted(vector: Vector, bits: int) -> Vector:
    """Divided by a power of two, to the nearest."""
    return (vector + np.int32((1 << bits) >> 1)) >> np.int32(bits)


def where_positive(test: Vector, vector: Vector) -> Vector:
    """Keep the lanes in which `test` is above 0, and put 0 in the others."""
    return vector * (test > 0)


def dot(first: Vector, second: Vector) -> int:
    return int((first * second).sum(dtype=np.int32))
