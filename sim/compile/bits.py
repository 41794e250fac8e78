"""Operations that Python and the processor spell differently. Words are signed 64-bit integers.

These bodies run with the JIT off. `backend/intrinsics.py` has the instructions that stand for each in a kernel.
"""

import ctypes
from collections.abc import Callable, MutableMapping
from typing import Any, TypeVar
from weakref import WeakValueDictionary

R = TypeVar("R")
MIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
BLOCK = 16
_WORD = 2**64 - 1
# With the JIT off, what stands at each address.
PLAIN_CALLBACKS: MutableMapping[int, Callable[[Any, int], float]] = WeakValueDictionary()
PLAIN_KERNELS: MutableMapping[int, Callable[[Any, Any, int], None]] = WeakValueDictionary()
PLAIN_RECORDS: MutableMapping[int, Any] = WeakValueDictionary()


def signed(value: int) -> int:
    return ((value + 2**63) & _WORD) - 2**63


def mix(word: int) -> int:
    """The splitmix64 finaliser: a one-to-one scramble of a word."""
    z = int(word) & _WORD
    for shift, factor in MIX:
        z = ((z ^ (z >> shift)) * factor) & _WORD
    return signed(z ^ (z >> 31))


def scale(word: int, n: int) -> int:
    """Map an evenly drawn word to 0..n-1. The bias is below n in 2**64."""
    return ((int(word) & _WORD) * int(n)) >> 64


def wrapping_add(a: int, b: int) -> int:
    return signed(int(a) + int(b))


def wrapping_multiply(a: int, b: int) -> int:
    return signed(int(a) * int(b))


def rarely(condition: int) -> int:
    """The condition itself. The code that it guards is laid out of the way."""
    return condition


def one_at_a_time(value: int) -> int:
    """The value itself. A loop that holds this is not vectorised."""
    return value


def lowest_bit(mask: int) -> int:
    return (int(mask) & -int(mask)).bit_length() - 1


def without_lowest_bit(mask: int) -> int:
    return signed(int(mask) & (int(mask) - 1))


def bit(place: int) -> int:
    """A word with one bit set. The place counts modulo 64, and the last is the sign."""
    return signed(1 << int(place) % 64)


def count_bits(mask: int) -> int:
    return (int(mask) & _WORD).bit_count()


def view_of(words: Any, start: int, end: int) -> list[int]:
    """A part of an array of words, as a list that is only read. In a kernel it is no copy, and has no bounds."""
    return list(words[start:end].tolist())


def peek(record: Any, offset: int) -> int:
    """Read a byte of a record, whichever field it lies in. The next two functions reach bytes likewise."""
    return int(record.base.view("i1")[offset])


def poke(record: Any, offset: int, value: int) -> None:
    record.base.view("i1")[offset] = value


def record_address(record: Any) -> int:
    return int(record.base.ctypes.data)


def copy_memory(to: int, source: int, length: int) -> None:
    ctypes.memmove(int(to), int(source), int(length))


def copy_items(to: Any, source: Any, start: int, count: int) -> None:
    """Copy a part of one array to the same places of another, which is of the same type."""
    to[start : start + count] = source[start : start + count]


def take_out(items: Any, start: int, end: int, item: int) -> int:
    """Remove an item from a part of an array of 16-bit numbers, closing the gap. Returns where it was.

    A kernel works on BLOCK items at once, so it needs that much spare room after the end, and leaves anything there.
    """
    at = start + items[start:end].tolist().index(item)
    items[at : end - 1] = items[at + 1 : end]
    return int(at)


def store_word(address: int, word: int) -> None:
    ctypes.c_int64.from_address(int(address)).value = int(word)


def load_word(address: int) -> int:
    return ctypes.c_int64.from_address(int(address)).value


def load_fraction(address: int) -> float:
    return ctypes.c_double.from_address(int(address)).value


def record_at(address: int, layout: type[R]) -> R:
    """The record at this address, which has these fields or begins with them."""
    record: R = PLAIN_RECORDS[int(address)]
    return record


def record_like(record: R, address: int) -> R:
    """Another of the same fields."""
    other: R = PLAIN_RECORDS[int(address)]
    return other


def call_kernel(address: int, record: int, outcome: int, game: int) -> int:
    """Call another kernel on the one record and outcome at these addresses. It gives 1 if that raised."""
    try:
        PLAIN_KERNELS[int(address)]([PLAIN_RECORDS[int(record)]], [PLAIN_RECORDS[int(outcome)]], game)
    except Exception:
        return 1
    return 0


def call_back(record: Any, address: int, argument: int) -> float:
    """Call a function that was compiled apart from the kernel."""
    return PLAIN_CALLBACKS[address](record, argument)
