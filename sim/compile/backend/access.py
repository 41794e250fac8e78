"""How compiled code reads and writes a record's fields.

numba's own way tests each index for being negative, and assumes that a write to one array may change any other
field. Here an index is never negative, and LLVM is told that fields do not overlap.
"""

import operator
from collections.abc import Sequence
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import models
from numba.core.typing import Context, Signature
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, register_model
from numba.np.arrayobj import record_setattr

from sim.base.hashing import digest
from sim.compile.layout import Lasts, bounds_of, dtype_of, fields_of, fixed_fields_of


class Fields(types.Record):
    bounds: dict[str, tuple[int, int]]
    fixed: frozenset[str]

    def can_convert_to(self, typingctx: Context, other: types.Type) -> None:
        """numba would let a longer record pass for a shorter one, and use the code that was compiled for that."""

    def __repr__(self) -> str:
        """numba's own lists every field, and it is asked for in every pass over every function."""
        return str(self.name)


class FieldArray(types.NestedArray):
    def __init__(self, field: str, plain: types.Array, is_fixed: bool) -> None:
        self.field = field
        self.is_fixed = is_fixed
        super().__init__(plain.dtype, plain.shape)

    @property
    def key(self) -> tuple[Any, ...]:
        return self.field, self.is_fixed, self.dtype, self.shape

    @property
    def mangling_args(self) -> tuple[Any, ...]:
        return f"field_{self.field}_{self.is_fixed:d}", (self.dtype, *self.shape)


register_model(Fields)(models.RecordModel)
register_model(FieldArray)(models.NestedArrayModel)


def record_type(layout: type, for_users: bool = False) -> types.Type:
    """Build a layout's type.

    Where a user's code sees the record, its own arrays are read as Python would. Ours begin with `_`, and the plain
    columns of cards are indexed by us. Such a kernel writes no field that lasts a match, so it loads each only once.
    """
    fixed = frozenset(fixed_fields_of(layout) if for_users else ()) - {"seed"}

    def typed(name: str, kind: types.Type) -> types.Type:
        if not isinstance(kind, types.NestedArray):
            return kind
        is_private = name.startswith("_") or fields_of(layout)[name].lasts is Lasts.TALLY
        is_ours = is_private or not for_users or (name in fixed and kind.ndim != 2)
        return FieldArray(name, kind, name in fixed) if is_ours else kind

    plain = numba.from_dtype(dtype_of(layout))
    fields = [
        (name, {"type": typed(name, kind), "offset": offset}) for name, (kind, offset, *_) in plain.fields.items()
    ]
    record = Fields(fields, plain.size, plain.aligned)
    record.bounds = bounds_of(layout)
    record.fixed = fixed
    # The full name lists every field, and would bury any message from the compiler.
    record.name = f"Record({digest(f'{record.name}{for_users}{record.bounds}{sorted(fixed)}', 16)})"
    return record


def _tagged(builder: ir.IRBuilder, instruction: ir.Value, field: str) -> ir.Value:
    module = builder.module
    zero = cgutils.intp_t(0)
    kind = module.add_metadata([field, module.add_metadata(["record fields"]), zero])
    instruction.set_metadata("tbaa", module.add_metadata([kind, kind, zero]))
    return instruction


def _load(
    context: BaseContext,
    builder: ir.IRBuilder,
    pointer: ir.Value,
    kind: types.Type,
    field: str,
    is_fixed: bool,
    bounds: tuple[int, int] | None = None,
) -> ir.Value:
    value = _tagged(builder, builder.load(pointer), field)
    if is_fixed:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    if bounds:
        value.set_metadata("range", builder.module.add_metadata([value.type(bounds[0]), value.type(bounds[1] + 1)]))
    return context.data_model_manager[kind].from_data(builder, value)


def _store(
    context: BaseContext,
    builder: ir.IRBuilder,
    pointer: ir.Value,
    kind: types.Type,
    field: str,
    value: ir.Value,
    given: types.Type,
) -> None:
    data = context.data_model_manager[kind].as_data(builder, context.cast(builder, value, given, kind))
    _tagged(builder, builder.store(data, pointer), field)


def _member(context: BaseContext, builder: ir.IRBuilder, record: types.Record, value: ir.Value, field: str) -> ir.Value:
    return cgutils.get_record_member(builder, value, record.offset(field), context.get_data_type(record.typeof(field)))


def _array_at(context: BaseContext, builder: ir.IRBuilder, kind: types.NestedArray, member: ir.Value) -> ir.Value:
    """Return a field as an array. numba would fill in its shape at run time, in dozens of instructions to compile."""
    model = context.data_model_manager[kind]
    known = {"nitems": kind.nitems, "itemsize": kind.size, "shape": kind.shape, "strides": kind.strides}
    empty = ir.Constant(model.get_value_type(), [known.get(name) for name in model._fields])
    return model.set(builder, empty, builder.bitcast(member, context.get_data_type(kind.dtype).as_pointer()), "data")


@lower_getattr_generic(Fields)
def _get_field(
    context: BaseContext, builder: ir.IRBuilder, record: types.Record, value: ir.Value, field: str
) -> ir.Value:
    if isinstance(record.typeof(field), types.NestedArray):
        return _array_at(context, builder, record.typeof(field), _member(context, builder, record, value, field))
    bounds = record.bounds.get(field)
    if bounds and bounds[0] == bounds[1]:
        return context.get_constant(record.typeof(field), bounds[0])
    pointer = _member(context, builder, record, value, field)
    return _load(context, builder, pointer, record.typeof(field), field, field in record.fixed, bounds)


@lower_setattr_generic(Fields)
def _set_field(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value], field: str
) -> None:
    record, given = signature.args
    if isinstance(record.typeof(field), types.NestedArray):
        record_setattr(context, builder, signature, args, field)
    else:
        pointer = _member(context, builder, record, args[0], field)
        _store(context, builder, pointer, record.typeof(field), field, args[1], given)


def _item(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    array, index = signature.args[:2]
    many = isinstance(index, types.BaseTuple)
    indices = list(zip(cgutils.unpack_tuple(builder, args[1]), index, strict=True)) if many else [(args[1], index)]
    if len(indices) != array.ndim or not all(isinstance(kind, types.Integer) for _, kind in indices):
        raise numba.TypingError(f"give the field '{array.field}' {array.ndim} whole-number indices")
    offset = cgutils.intp_t(0)
    for (value, kind), extent in zip(indices, map(cgutils.intp_t, array.shape), strict=True):
        position = context.cast(builder, value, kind, types.intp)
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", position, extent)):
                context.call_conv.return_user_exc(builder, IndexError, (f"index out of bounds for '{array.field}'",))
        offset = builder.add(builder.mul(offset, extent, flags=["nsw"]), position, flags=["nsw"])
    return builder.gep(context.data_model_manager[array].get(builder, args[0], "data"), [offset], inbounds=True)


@lower_builtin(operator.getitem, FieldArray, types.Integer)
@lower_builtin(operator.getitem, FieldArray, types.BaseTuple)
def _get_item(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> ir.Value:
    array = signature.args[0]
    return _load(context, builder, _item(context, builder, signature, args), array.dtype, array.field, array.is_fixed)


@lower_builtin(operator.setitem, FieldArray, types.Integer, types.Any)
@lower_builtin(operator.setitem, FieldArray, types.BaseTuple, types.Any)
def _set_item(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]) -> None:
    array, _, given = signature.args
    _store(context, builder, _item(context, builder, signature, args), array.dtype, array.field, args[2], given)
