"""The type of `bits.view_of`: a list of whole numbers that is only read, and that lies in some array of a record.

It is a pointer and a length, so it costs no allocation and no reference count.
"""

import operator
from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import models
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import Signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model
from numba.np.arrayobj import make_array

from sim.compile import bits

_POINTER = types.CPointer(types.int64)
_BLOCK = ir.VectorType(ir.IntType(16), bits.BLOCK)


class ViewIterator(types.SimpleIteratorType):
    pass


class View(types.SimpleIterableType):
    pass


VIEW = View("view", ViewIterator("view_iterator", types.int64))
register_model(View)(lambda owner, kind: models.StructModel(owner, kind, [("data", _POINTER), ("size", types.int64)]))
register_model(ViewIterator)(
    lambda owner, kind: models.StructModel(
        owner, kind, [("view", VIEW), ("place", types.EphemeralPointer(types.int64))]
    )
)


def _typed(function: Any, wanted: tuple[type, ...], result: types.Type) -> Any:
    """Declare a function's types, in which any integer is widened. Returns the decorator for its instructions."""

    @infer_global(function)
    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: tuple[types.Type, ...], kws: dict[str, types.Type]) -> Signature | None:
            given = [types.int64 if isinstance(arg, types.Integer | types.Boolean) else arg for arg in args]
            return result(*given) if len(args) == len(wanted) and all(map(isinstance, given, wanted)) else None

    return lower_builtin(function, *wanted)


@_typed(bits.view_of, (types.Array, types.Integer, types.Integer), VIEW)
def _view_of(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    array, start, end = args
    view = context.make_helper(builder, VIEW)
    view.data = builder.gep(make_array(signature.args[0])(context, builder, array).data, [start], inbounds=True)
    view.size = builder.sub(end, start)
    return view._getvalue()


@_typed(len, (View,), types.int64)
def _length(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    return context.make_helper(builder, VIEW, args[0]).size


@_typed(bits.copy_items, (types.Array, types.Array, types.Integer, types.Integer), types.none)
def _copy(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    arrays = [make_array(signature.args[place])(context, builder, args[place]) for place in range(2)]
    cgutils.raw_memcpy(builder, *(builder.gep(array.data, [args[2]]) for array in arrays), args[3], arrays[0].itemsize)
    return context.get_dummy_value()


@_typed(bits.take_out, (types.Array, types.Integer, types.Integer, types.Integer), types.int64)
def _take_out(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    """Most piles fit in one block, and then there is no branch to guess."""
    data = make_array(signature.args[0])(context, builder, args[0]).data
    _, start, end, item = args
    word = start.type

    def block_at(at: ir.Value) -> ir.Value:
        return builder.bitcast(builder.gep(data, [at]), _BLOCK.as_pointer())

    def in_every_lane(value: ir.Value) -> ir.Value:
        first = builder.insert_element(_BLOCK(None), builder.trunc(value, _BLOCK.element), word(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), bits.BLOCK)(None))

    found = cgutils.alloca_once_value(builder, end)
    with cgutils.for_range_slice(builder, start, end, word(bits.BLOCK)) as (at, _):
        here = builder.load(block_at(at), align=2)
        next_ones = builder.load(block_at(builder.add(at, word(1))), align=2)
        matches = builder.bitcast(builder.icmp_signed("==", here, in_every_lane(item)), _BLOCK.element)
        place = builder.add(at, builder.cttz(builder.zext(matches, word), cgutils.false_bit))
        is_first = builder.and_(cgutils.is_true(builder, matches), builder.icmp_signed("<", place, builder.load(found)))
        builder.store(builder.select(is_first, place, builder.load(found)), found)
        lanes = _BLOCK(list(range(bits.BLOCK)))
        is_moved = builder.icmp_signed(">=", lanes, in_every_lane(builder.sub(builder.load(found), at)))
        builder.store(builder.select(is_moved, next_ones, here), block_at(at), align=2)
    return builder.load(found)


@_typed(operator.getitem, (View, types.Integer), types.int64)
def _item(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    view = context.make_helper(builder, VIEW, args[0])
    place = builder.select(cgutils.is_neg_int(builder, args[1]), builder.add(args[1], view.size), args[1])
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, view.size)):
        context.call_conv.return_user_exc(builder, IndexError, ("list index out of range",))
    return builder.load(builder.gep(view.data, [place], inbounds=True))


@lower_builtin("getiter", View)
def _iterator(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.view = args[0]
    iterator.place = cgutils.alloca_once_value(builder, cgutils.intp_t(0))
    return iterator._getvalue()


@lower_builtin("iternext", ViewIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value], result: Any
) -> None:
    iterator = context.make_helper(builder, signature.args[0], args[0])
    view = context.make_helper(builder, VIEW, iterator.view)
    place = builder.load(iterator.place)
    has_more = builder.icmp_signed("<", place, view.size)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(builder.load(builder.gep(view.data, [place], inbounds=True)))
        builder.store(cgutils.increment_index(builder, place), iterator.place)
