"""Operations that Python and the processor spell differently. Words are signed 64-bit integers.

These bodies run with the JIT off. `compiler/intrinsics.py` has the instructions that stand for each in a kernel.
"""

import ctypes
from collections.abc import Callable, MutableMapping
from numbers import Integral
from typing import Any
from weakref import WeakValueDictionary

MIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_WORD = 2**64 - 1
# With the JIT off, what stands at each address that `call_back` is given.
PLAIN_CALLBACKS: MutableMapping[int, Callable[[Any, int], float]] = WeakValueDictionary()


def signed(value: int) -> int:
    return (value + 2**63 & _WORD) - 2**63


def mix(word: int) -> int:
    """The splitmix64 finaliser: a one-to-one scramble of a word."""
    z = int(word) & _WORD
    for shift, factor in MIX:
        z = (z ^ z >> shift) * factor & _WORD
    return signed(z ^ z >> 31)


def scale(word: int, n: int) -> int:
    """Map an evenly drawn word to 0..n-1. The bias is below n in 2**64."""
    return (int(word) & _WORD) * int(n) >> 64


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
    return int(mask & -mask).bit_length() - 1


def count_bits(mask: int) -> int:
    return int(mask).bit_count()


def peek(record: Any, offset: int) -> int:
    """This and the next two reach a record's bytes, whichever fields they lie in."""
    return int(record.base.view("i1")[offset])


def poke(record: Any, offset: int, value: int) -> None:
    record.base.view("i1")[offset] = value


def record_address(record: Any) -> int:
    return int(record.base.ctypes.data)


def copy_memory(to: int, source: int, length: int) -> None:
    ctypes.memmove(int(to), int(source), int(length))


def store_word(address: int, word: int) -> None:
    ctypes.c_int64.from_address(int(address)).value = int(word)


def load_word(address: int) -> int:
    return ctypes.c_int64.from_address(int(address)).value


def whole_or_zero(value: Any) -> int:
    """Lets one function take numbers, arrays and tuples alike."""
    return int(value) if isinstance(value, Integral) else 0


def call_kernel(address: int, record: int, outcome: int) -> int:
    """Call another kernel on the one record and outcome at these addresses. It gives 1 if that raised."""
    raise RuntimeError("only compiled code can call a kernel by its address")


def call_back(record: Any, address: int, argument: int) -> float:
    """Call a function that was compiled apart from the kernel."""
    return PLAIN_CALLBACKS[address](record, argument)
