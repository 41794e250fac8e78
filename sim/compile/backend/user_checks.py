"""Refusing what numba would compile in silence to something other than a designer meant."""

from types import FunctionType

from numba import TypingError, types
from numba.core import analysis, ir
from numba.core.compiler import CompileResult, run_frontend

from sim.compile.jit import UNSET_AT_FIRST


def _refuse(hint: str, place: ir.Loc) -> None:
    raise TypingError(f"Hint: {hint}", loc=place)


def check_names(function: FunctionType) -> None:
    """A name that only some paths give a value would hold that value on all of them."""
    blocks = run_frontend(function).blocks
    uses = analysis.compute_use_defs(blocks)
    flow = analysis.compute_cfg_from_blocks(blocks)
    for name in (name for name in function.__code__.co_varnames if name != UNSET_AT_FIRST):
        unset = [min(blocks)]  # The blocks that can be entered while it has no value.
        for label in unset:
            if name in uses.usemap[label]:
                place = next(line.loc for line in blocks[label].body if name in (var.name for var in line.list_vars()))
                _refuse(f"'{name}' may have no value yet. Give it one above, outside any `if` or loop.", place)
            if name not in uses.defmap[label]:
                unset += [later for later, _ in flow.successors(label) if later not in unset]


def check_fractions(result: CompileResult) -> None:
    """A field of whole numbers would drop them."""
    kinds = result.type_annotation.typemap
    for line in (line for block in result.type_annotation.blocks.values() for line in block.body):
        if isinstance(line, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            target = kinds[line.target.name]
            value = kinds[line.value.name]
            if isinstance(target, types.Record) and isinstance(line, ir.SetAttr):
                target = target.typeof(line.attr)
            target, value = (getattr(kind, "dtype", kind) for kind in (target, value))
            if isinstance(target, types.Integer) and isinstance(value, types.Float):
                _refuse("a fraction would be lost here. Use // or int(...), or declare it with of=float.", line.loc)
