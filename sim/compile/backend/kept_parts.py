"""The compiled parts of a designer's game, kept between edits. Only an edited function and its callers are new."""

from typing import Any, NamedTuple

from llvmlite import binding as llvm
from numba import types
from numba.core.compiler import CompileResult

from sim.compile.backend.views import View
from sim.compile.fingerprint import fingerprint

_MARK = "kept."


class KeptPart(NamedTuple):
    """The bitcode has all that the function calls."""

    result: Any
    bitcode: bytes


def _is_told_by_its_name(kind: types.Type) -> bool:
    if isinstance(kind, types.UniTuple):
        return isinstance(kind.dtype, types.Number)
    plain = types.Number | types.Boolean | types.NoneType | types.Omitted
    return isinstance(kind, plain | types.Record | types.Array | View)


def name_for(function: Any, arguments: tuple[types.Type, ...]) -> str | None:
    """Two parts with one name have the same code. None if it takes what a name cannot tell, such as a function."""
    if not all(map(_is_told_by_its_name, arguments)):
        return None
    kinds = [(kind.name, getattr(kind, "field", ""), getattr(kind, "is_fixed", False)) for kind in arguments]
    return f"{_MARK}{function.__name__.encode('ascii', 'ignore').decode()}.{fingerprint(function, kinds)}"


def can_be_kept(result: CompileResult, module: llvm.ModuleRef) -> bool:
    if any(part.name.startswith("numba.dynamic.globals") for part in module.global_variables):
        return False  # It holds addresses of this process.
    return _is_told_by_its_name(result) and not isinstance(result, types.Record | types.NestedArray)


def kept_part(result: CompileResult, module: llvm.ModuleRef) -> KeptPart:
    """numba numbers its functions anew in each process, so another process must not find them by those names."""
    for function in module.functions:
        if not function.is_declaration and function.name.startswith("_Z"):
            function.linkage = "internal"
    return KeptPart(result, module.as_bitcode())
