"""The instructions that stand for the functions of `vectors.py`. LLVM fits them to the processor's own width."""

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.compile import vectors
from sim.compile.backend.intrinsics import VECTOR, VECTOR_IR, emits

_LANE = VECTOR_IR.element
_ZEROS = VECTOR_IR(None)


def _in_every_lane(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    first = builder.insert_element(_ZEROS, builder.trunc(word, _LANE), _LANE(0))
    return builder.shuffle_vector(first, first, _ZEROS)


def _pointer(builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
    return builder.inttoptr(address, VECTOR_IR.as_pointer())


emits(vectors.zeros, VECTOR)(lambda builder: _ZEROS)
emits(vectors.load, VECTOR)(lambda builder, address: builder.load(_pointer(builder, address), align=4))
emits(vectors.store, types.none)(lambda builder, at, vector: builder.store(vector, _pointer(builder, at), align=4))


@emits(vectors.plus_times, VECTOR)
def _plus_times(builder: ir.IRBuilder, total: ir.Value, vector: ir.Value, factor: ir.Value) -> ir.Value:
    return builder.add(total, builder.mul(vector, _in_every_lane(builder, factor)))


@emits(vectors.shifted, VECTOR)
def _shifted(builder: ir.IRBuilder, vector: ir.Value, bits: ir.Value) -> ir.Value:
    half = builder.lshr(builder.shl(bits.type(1), bits), bits.type(1))
    return builder.ashr(builder.add(vector, _in_every_lane(builder, half)), _in_every_lane(builder, bits))


@emits(vectors.where_positive, VECTOR)
def _where_positive(builder: ir.IRBuilder, test: ir.Value, vector: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_signed(">", test, _ZEROS), vector, _ZEROS)


@emits(vectors.dot)
def _dot(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    kind = ir.FunctionType(_LANE, [VECTOR_IR])
    name = f"llvm.vector.reduce.add.v{vectors.LANES}i32"
    total = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [builder.mul(first, second)])
    return builder.sext(total, ir.IntType(64))
