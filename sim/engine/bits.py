"""Integer operations that Python and the processor spell differently. Words are signed 64-bit integers."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.engine.jit import F

_WORD = 2**64 - 1
_MIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


def _compiled_as(emit: Callable[..., Any]) -> Callable[[F], F]:
    """In a kernel, `emit` builds the instructions. The function's own body runs only with the JIT off."""

    def decorate(function: F) -> F:
        def typed(count: int) -> Any:
            return types.int64(*[types.int64] * count), lambda _c, builder, _s, args: emit(builder, *args)

        if config.DISABLE_JIT:
            return function
        if function.__code__.co_argcount == 1:
            return cast(F, intrinsic(lambda _context, a: typed(1)))
        return cast(F, intrinsic(lambda _context, a, b: typed(2)))

    return decorate


def _signed(value: int) -> int:
    return (value + 2**63 & _WORD) - 2**63


def _emit_mix(builder: Any, z: Any) -> Any:
    for shift, factor in _MIX:
        z = builder.mul(builder.xor(z, builder.lshr(z, z.type(shift))), z.type(_signed(factor)))
    return builder.xor(z, builder.lshr(z, z.type(31)))


def _emit_scale(builder: Any, word: Any, n: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(word, wide), builder.zext(n, wide))
    return builder.trunc(builder.lshr(product, wide(64)), word.type)


@_compiled_as(_emit_mix)
def mix(word: int) -> int:
    """The splitmix64 finaliser: a one-to-one scramble of a word."""
    z = int(word) & _WORD
    for shift, factor in _MIX:
        z = (z ^ z >> shift) * factor & _WORD
    return _signed(z ^ z >> 31)


@_compiled_as(_emit_scale)
def scale(word: int, n: int) -> int:
    """Map an evenly drawn word to 0..n-1. The bias is below n in 2**64."""
    return (int(word) & _WORD) * int(n) >> 64


@_compiled_as(lambda builder, a, b: builder.add(a, b))
def wrapping_add(a: int, b: int) -> int:
    return _signed(int(a) + int(b))


@_compiled_as(lambda builder, a, b: builder.mul(a, b))
def wrapping_multiply(a: int, b: int) -> int:
    return _signed(int(a) * int(b))


def _emit_rarely(builder: Any, value: Any) -> Any:
    expect = builder.module.declare_intrinsic(
        "llvm.expect", [value.type], ir.FunctionType(value.type, [value.type] * 2)
    )
    return builder.call(expect, [value, value.type(0)])


@_compiled_as(_emit_rarely)
def rarely(condition: int) -> int:
    """The condition itself. The code that it guards is laid out of the way."""
    return condition


@_compiled_as(lambda builder, x: builder.asm(ir.FunctionType(x.type, [x.type]), "", "=r,0", [x], side_effect=False))
def one_at_a_time(value: int) -> int:
    """The value itself. A loop that holds this is not vectorised."""
    return value


@_compiled_as(lambda builder, mask: builder.cttz(mask, ir.IntType(1)(0)))
def lowest_bit(mask: int) -> int:
    return int(mask & -mask).bit_length() - 1


@_compiled_as(lambda builder, mask: builder.ctpop(mask))
def count_bits(mask: int) -> int:
    return int(mask).bit_count()


def _byte(builder: Any, record: Any, offset: Any) -> Any:
    return builder.gep(builder.bitcast(record, ir.IntType(8).as_pointer()), [offset])


@intrinsic
def _peek(_context: Any, record: Any, offset: Any) -> Any:
    return types.int8(record, types.int64), lambda _c, builder, _s, args: builder.load(_byte(builder, *args))


@intrinsic
def _poke(_context: Any, record: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        builder.store(args[2], _byte(builder, *args[:2]))
        return context.get_dummy_value()

    return types.none(record, types.int64, types.int8), emit


@intrinsic
def _copy_bytes(_context: Any, record: Any, to: Any, source: Any, length: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, _byte(builder, *args[:2]), _byte(builder, args[0], args[2]), args[3], 1)
        return context.get_dummy_value()

    return types.none(record, types.int64, types.int64, types.int64), emit


def _copy_bytes_in_python(record: Any, to: int, source: int, length: int) -> None:
    record.base.view("i1")[to : to + length] = record.base.view("i1")[source : source + length]


def _peek_in_python(record: Any, offset: int) -> int:
    return int(record.base.view("i1")[offset])


def _poke_in_python(record: Any, offset: int, value: int) -> None:
    record.base.view("i1")[offset] = value


# Read, write and copy the bytes of a record, whichever fields they lie in.
peek, poke = (_peek_in_python, _poke_in_python) if config.DISABLE_JIT else (_peek, _poke)
copy_bytes = _copy_bytes_in_python if config.DISABLE_JIT else _copy_bytes
