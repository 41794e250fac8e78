"""The instructions that stand for the functions of `bits.py`."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import models
from numba.core.imputils import lower_constant
from numba.core.typing import Signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.core.typing.typeof import typeof_impl
from numba.extending import lower_builtin, register_model

from sim.compile import bits
from sim.compile.backend.access import record_type
from sim.compile.layout import fields_of
from sim.compile.native import RETURNED
from sim.compile.vectors import LANES

Emit = Callable[..., Any]
_BYTE, _STATUS, _WORD, _WIDE = (ir.IntType(width) for width in (8, 32, 64, 128))


class VectorType(types.Type):
    pass


class _LayoutType(types.Dummy):
    def __init__(self, layout: type) -> None:
        self.record = record_type(layout)
        super().__init__(f"layout of {self.record.name}")


VECTOR = VectorType("vector")
VECTOR_IR = ir.VectorType(_STATUS, LANES)
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR_IR))
register_model(_LayoutType)(models.OpaqueModel)
lower_constant(_LayoutType)(lambda context, *_: context.get_dummy_value())
_typeof_class = typeof_impl.dispatch(type)
typeof_impl.register(type, lambda kind, context: _LayoutType(kind) if fields_of(kind) else _typeof_class(kind, context))


def _define(function: Any, result: types.Type, lower: Emit) -> None:
    """Tell numba how to type and lower a function.

    It takes records and vectors as they are, and any other argument as a word.
    """

    @infer_global(function)
    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Signature | None:
            return result(*(arg if isinstance(arg, types.Record | VectorType) else types.int64 for arg in args))

    lower_builtin(function, *[types.Any] * function.__code__.co_argcount)(lower)


def emits(function: Any, result: types.Type = types.int64) -> Callable[[Emit], None]:
    def define(emit: Emit) -> None:
        def lower(
            context: BaseContext, builder: ir.IRBuilder, _signature: Signature, args: Sequence[ir.Value]
        ) -> ir.Value:
            value = emit(builder, *args)
            return context.get_dummy_value() if result == types.none else value

        _define(function, result, lower)

    return define


emits(bits.wrapping_add)(lambda builder, a, b: builder.add(a, b))
emits(bits.wrapping_multiply)(lambda builder, a, b: builder.mul(a, b))
emits(bits.lowest_bit)(lambda builder, mask: builder.cttz(mask, ir.IntType(1)(0)))
emits(bits.without_lowest_bit)(lambda builder, mask: builder.and_(mask, builder.sub(mask, _WORD(1))))
emits(bits.bit)(lambda builder, place: builder.shl(_WORD(1), builder.and_(place, _WORD(63))))
emits(bits.count_bits)(lambda builder, mask: builder.ctpop(mask))


@emits(bits.mix)
def _mix(builder: ir.IRBuilder, z: ir.Value) -> ir.Value:
    for shift, factor in bits.MIX:
        z = builder.mul(builder.xor(z, builder.lshr(z, _WORD(shift))), _WORD(bits.signed(factor)))
    return builder.xor(z, builder.lshr(z, _WORD(31)))


@emits(bits.scale)
def _scale(builder: ir.IRBuilder, word: ir.Value, n: ir.Value) -> ir.Value:
    product = builder.mul(builder.zext(word, _WIDE), builder.zext(n, _WIDE))
    return builder.trunc(builder.lshr(product, _WIDE(64)), _WORD)


@emits(bits.rarely)
def _rarely(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    expect = builder.module.declare_intrinsic("llvm.expect", [_WORD], ir.FunctionType(_WORD, [_WORD] * 2))
    return builder.call(expect, [value, _WORD(0)])


@emits(bits.one_at_a_time)
def _one_at_a_time(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return builder.asm(ir.FunctionType(_WORD, [_WORD]), "", "=r,0", [value], side_effect=False)


def _byte(builder: ir.IRBuilder, record: ir.Value, offset: ir.Value) -> ir.Value:
    return builder.gep(builder.bitcast(record, _BYTE.as_pointer()), [offset])


@emits(bits.peek, types.int8)
def _peek(builder: ir.IRBuilder, record: ir.Value, offset: ir.Value) -> ir.Value:
    return builder.load(_byte(builder, record, offset))


@emits(bits.poke, types.none)
def _poke(builder: ir.IRBuilder, record: ir.Value, offset: ir.Value, value: ir.Value) -> None:
    builder.store(builder.trunc(value, _BYTE), _byte(builder, record, offset))


emits(bits.record_address)(lambda builder, record: builder.ptrtoint(record, _WORD))


@emits(bits.copy_memory, types.none)
def _copy_memory(builder: ir.IRBuilder, to: ir.Value, source: ir.Value, length: ir.Value) -> None:
    cgutils.raw_memcpy(builder, *(builder.inttoptr(at, _BYTE.as_pointer()) for at in (to, source)), length, 1)


@emits(bits.store_word, types.none)
def _store_word(builder: ir.IRBuilder, address: ir.Value, word: ir.Value) -> None:
    builder.store(word, builder.inttoptr(address, _WORD.as_pointer()), align=1)


emits(bits.load_word)(lambda builder, address: builder.load(builder.inttoptr(address, _WORD.as_pointer()), align=1))


@emits(bits.load_fraction, types.float64)
def _load_fraction(builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
    return builder.load(builder.inttoptr(address, ir.DoubleType().as_pointer()), align=1)


@infer_global(bits.record_at)
class _RecordAt(AbstractTemplate):
    key = bits.record_at

    def generic(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Signature | None:
        return args[1].record(types.int64, args[1])


@infer_global(bits.record_like)
class _RecordLike(AbstractTemplate):
    key = bits.record_like

    def generic(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Signature | None:
        return args[0](args[0], types.int64)


@lower_builtin(bits.record_at, types.Any, types.Any)
@lower_builtin(bits.record_like, types.Any, types.Any)
def _record_at(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    return builder.inttoptr(args[signature.args.index(types.int64)], context.get_value_type(signature.return_type))


@emits(bits.call_kernel)
def _call_kernel(
    builder: ir.IRBuilder, address: ir.Value, record: ir.Value, outcome: ir.Value, game: ir.Value
) -> ir.Value:
    """Call a kernel as `native.kernel_at` does it.

    Of an array, a kernel of one game reads only its place and its length.
    """
    result, raised = (builder.ptrtoint(cgutils.alloca_once(builder, _WORD), _WORD) for _ in range(2))
    arrays = [part for at in (record, outcome) for part in (*map(_WORD, (0, 0, 1, 0)), at, _WORD(1), _WORD(0))]
    given = [result, raised, *arrays, game]
    status = builder.call(builder.inttoptr(address, ir.FunctionType(_STATUS, [_WORD] * len(given)).as_pointer()), given)
    returned = builder.or_(*(builder.icmp_signed("==", status, _STATUS(code)) for code in RETURNED))
    return builder.zext(builder.not_(returned), _WORD)


def _call_back(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    kinds = (signature.args[0], types.int64)
    convention = context.call_conv
    kind = convention.get_function_type(types.float64, kinds)
    function = builder.inttoptr(args[1], kind.as_pointer())
    function.args = [ir.Argument(builder.function, part) for part in kind.args]  # numba reads the result's type here.
    status, answer = convention.call_function(builder, function, types.float64, kinds, (args[0], args[2]))
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return answer


_define(bits.call_back, types.float64, _call_back)
