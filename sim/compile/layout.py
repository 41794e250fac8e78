"""Declaring the one flat record in which a kernel keeps its cards, its state and its counts.

Fields are signed: numba turns a mix of signed and unsigned 64-bit integers into a float.
"""

import mmap
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import Any, TypeVar

import numpy as np

from sim.compile.bits import PLAIN_RECORDS
from sim.compile.jit import jit_is_off

T = TypeVar("T", bound=type)

_PAGE = 4096
_STAGGER = 5 * 64
_LARGE = 1 << 20


class Lasts(Enum):
    """How long a field's value matters, which says whether a snapshot must hold it."""

    MATCH = auto()  # It is packed before play, and games leave it as it is.
    GAME = auto()  # One turn leaves it to the next.
    TURN = auto()  # It is set before it is read, within a turn or by whoever calls the kernel.
    TALLY = auto()  # It serves the counts over games, and no rule reads it.


class Seen(Enum):
    BY_ALL = auto()
    BY_OWNER = auto()  # Each player sees the row of his own number.
    BY_NOBODY = auto()
    AS_TRACKED = auto()  # It is read only by functions that know who has seen which card.


@dataclass(frozen=True)
class Field:
    """One declared field of a record.

    `used` names, for each of the first axes, a packed field that says how much of that axis a match can use.
    """

    dtype: Any
    shape: tuple[int, ...]
    lasts: Lasts | None = None
    seen: Seen | None = None
    used: tuple[str, ...] = ()


def array(dtype: Any, *shape: int, lasts: Lasts | None = None, seen: Seen | None = None, used: str = "") -> Any:
    """numba cannot nest an array of booleans in a record, so use int8 for one."""
    return Field(dtype, shape, lasts, seen, tuple(used.split()))


def number(lasts: Lasts | None = None, seen: Seen | None = None) -> int:
    return array(np.int64, lasts=lasts, seen=seen)


def flag(lasts: Lasts | None = None, seen: Seen | None = None) -> bool:
    return array(np.bool_, lasts=lasts, seen=seen)


def fields(lasts: Lasts, seen: Seen) -> Callable[[T], T]:
    """Says this of each field of a class that does not say otherwise."""

    def declare(part: T) -> T:
        for name, field in list(vars(part).items()):
            if isinstance(field, Field):
                setattr(part, name, replace(field, lasts=field.lasts or lasts, seen=field.seen or seen))
        return part

    return declare


def leading(part: T) -> T:
    """Make a class's fields lie first in any record that has them, so that code compiled for it works on them all."""
    part._leading = frozenset(fields_of(part))  # type: ignore[attr-defined]
    return part


def bounds_of(layout: type) -> dict[str, tuple[int, int]]:
    """Return the least and the most that some fields hold in any record of this layout. The compiler relies on them."""
    return dict(getattr(layout, "_bounds", {}))


def fixed_fields_of(layout: type) -> list[str]:
    """Return the fields that no game changes."""
    return [name for name, field in fields_of(layout).items() if field.lasts is Lasts.MATCH]


def fields_of(layout: type) -> dict[str, Field]:
    """Return a layout's fields, with its bases' fields.

    One that says nothing is taken to last a game and to be secret, which is safe.
    """
    return _fields_of(layout)


@cache
def _fields_of(layout: type) -> dict[str, Field]:
    declared = [(name, f) for part in layout.__mro__ for name, f in vars(part).items() if isinstance(f, Field)]
    found = {name: replace(f, lasts=f.lasts or Lasts.GAME, seen=f.seen or Seen.BY_NOBODY) for name, f in declared}
    if len(found) < len(declared):
        raise TypeError(f"two fields of {layout.__name__} have one name")
    return found


def dtype_of(layout: type) -> np.dtype[np.void]:
    """The aligned numpy record for a class of fields, its bases' fields included."""
    return _dtype_of(layout, jit_is_off())


@cache
def _dtype_of(layout: type, widened: bool) -> np.dtype[np.void]:
    """Compiled code widens small integers before it adds them, and numpy does not."""
    fields = list(fields_of(layout).items())
    if widened:
        fields = [(name, Field(np.int64, f.shape) if np.issubdtype(f.dtype, np.integer) else f) for name, f in fields]
    if taken := [name for name, _ in fields if hasattr(np.record, name)]:
        raise TypeError(f"numpy records have attributes named {taken}; give these fields other names")
    # Small fields go first, so that those used on every turn share a few cache lines.
    fields.sort(key=lambda pair: (pair[0] not in getattr(layout, "_leading", ()), np.prod(pair[1].shape)))
    formats = [np.dtype((f.dtype, f.shape)) for _, f in fields]
    offsets = []
    end = 0
    for i, kind in enumerate(formats):
        # Only the heads of big arrays are hot. At equal places in a page they would fight over one set of the cache.
        end += (i * _STAGGER - end) % _PAGE if kind.itemsize >= _PAGE else -end % kind.alignment
        offsets.append(end)
        end += kind.itemsize
    names = [name for name, _ in fields]
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": end + -end % 8}, align=True)


def zeroed(size: int) -> np.ndarray:
    """Bytes that take memory only where they are written. A record has room for the largest game, and most use little.

    numpy's own large arrays take it in huge pages, or from the heap, which seldom gives it back.
    """
    if size < _LARGE:
        return np.zeros(size, np.uint8)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)


def blank(layout: type, count: int = 1) -> Any:
    """Zeroed records, whose fields read as attributes in Python as they do in a kernel."""
    kind = dtype_of(layout)
    return (zeroed(kind.itemsize).view(kind) if count == 1 else np.zeros(count, kind)).view(np.recarray)


def field_names(layout: type) -> list[str]:
    return list(dtype_of(layout).names or ())


def views_of(states: Any) -> dict[str, Any]:
    """Return each field of the records as an array. A record's attributes are ten times slower."""
    plain = np.asarray(states)
    return {name: plain[name] for name in states.dtype.names}


def as_plain_record(states: Any) -> Any:
    """Return `states[0]` for rules that run as plain Python.

    numpy's own record takes ten times as long to find a field.
    """

    def attribute(view: Any) -> property:
        def put(_: Any, value: Any) -> None:
            view[0] = value

        return property(lambda _: view[0], put)

    members: dict[str, Any] = {name: attribute(view) for name, view in views_of(states).items()}
    members |= {"__slots__": ("__weakref__",), "base": states[0].base, "__getitem__": lambda s, name: getattr(s, name)}
    PLAIN_RECORDS[states.ctypes.data] = record = type("record", (), members)()
    return record


class Packing:
    """A view of `states[0]` for filling it in.

    Unlike `as_plain_record` it is cheap to make, and is quick only for arrays.
    """

    def __init__(self, states: np.ndarray) -> None:
        vars(self).update(base=np.asarray(states), dtype=states.dtype)

    def __getattr__(self, name: str) -> Any:
        if isinstance(value := self.base[name][0], np.ndarray):
            vars(self)[name] = value
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        self.base[name][0] = value

    def __getitem__(self, name: str) -> np.ndarray:
        return getattr(self, name)

    __setitem__ = __setattr__


def copy_of(states: np.ndarray) -> Any:
    """numpy would copy field by field."""
    return states.view(np.uint8, np.ndarray).copy().view(states.dtype, np.recarray)


class Pinned:
    """One record that kernels reach by its `address`. It must outlive them, and so does whatever it `keeps`."""

    def __init__(self, states: np.ndarray) -> None:
        self.states = states
        self.s = states[0]
        self.address = int(states.ctypes.data)
        self.plain = as_plain_record(states) if jit_is_off() else None
        self._kept: list[Any] = []

    def keeps(self, other: Any) -> int:
        """The address of an array, or of another such record."""
        self._kept.append(other)
        return other.address if isinstance(other, Pinned) else int(other.ctypes.data)
