"""Declaring the one flat record in which a kernel keeps its cards, its state and its counts.

Fields are signed: numba turns a mix of signed and unsigned 64-bit integers into a float.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sim.compile.jit import jit_is_off

_PAGE, _STAGGER = 4096, 5 * 64


@dataclass(frozen=True)
class _Field:
    dtype: Any
    shape: tuple[int, ...]


def number() -> int:
    return array(np.int64)


def flag() -> bool:
    return array(np.bool_)


def array(dtype: Any, *shape: int) -> Any:
    """numba cannot nest an array of booleans in a record, so use int8 for one."""
    return _Field(dtype, shape)


def dtype_of(layout: type) -> np.dtype[np.void]:
    """The aligned numpy record for a class of fields, its bases' fields included."""
    return _dtype_of(layout, jit_is_off())


@cache
def _dtype_of(layout: type, widened: bool) -> np.dtype[np.void]:
    """Compiled code widens small integers before it adds them, and numpy does not."""
    fields = [(name, f) for part in layout.__mro__ for name, f in vars(part).items() if isinstance(f, _Field)]
    if widened:
        fields = [(name, _Field(np.int64, f.shape) if np.issubdtype(f.dtype, np.integer) else f) for name, f in fields]
    if taken := [name for name, _ in fields if hasattr(np.record, name)]:
        raise TypeError(f"numpy records have attributes named {taken}; give these fields other names")
    # Small fields go first, so that those used on every turn share a few cache lines.
    fields.sort(key=lambda pair: np.prod(pair[1].shape))
    formats, offsets, end = [np.dtype((f.dtype, f.shape)) for _, f in fields], [], 0
    for i, kind in enumerate(formats):
        # Only the heads of big arrays are hot. At equal places in a page they would fight over one set of the cache.
        end += (i * _STAGGER - end) % _PAGE if kind.itemsize >= _PAGE else -end % kind.alignment
        offsets.append(end)
        end += kind.itemsize
    names = [name for name, _ in fields]
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": end + -end % 8}, align=True)


def blank(layout: type, count: int = 1) -> Any:
    """Zeroed records, whose fields read as attributes in Python as they do in a kernel."""
    return np.zeros(count, dtype_of(layout)).view(np.recarray)


def field_names(layout: type) -> list[str]:
    return list(dtype_of(layout).names or ())
