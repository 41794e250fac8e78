"""A hash of everything that ends up in a compiled kernel, found by following its functions' names.

numba freezes globals and inlines callees, yet checks only the entry function's own file for changes.
"""

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from enum import EnumType
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numpy as np

from sim.compile.jit import BODIES, INLINE, body_of
from sim.compile.native import processor

_SETTINGS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")
_LIBRARIES = frozenset({"numba", "numpy"}) | sys.stdlib_module_names


@cache
def _toolchain() -> bytes:
    """The compiler's own files build machine code in ways that no walk over names can see."""
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS]
    tools = [path.read_bytes() for path in sorted(Path(__file__).with_name("backend").glob("*.py"))]
    return b"".join(
        [repr((sys.version, version("numba"), llvmlite.__version__, processor(), settings)).encode(), *tools]
    )


def fingerprint(function: Any, signature: Any) -> str:
    """Changes with any rule or constant that the function reaches, but not with comments, paths or file times."""
    return hashlib.sha256(_toolchain() + repr((signature, meaning_of([function]))).encode()).hexdigest()[:24]


def meaning_of(functions: Sequence[Any]) -> str:
    """The same on any machine that has the same Python."""
    digest = hashlib.sha256()
    for part in _describe(tuple(functions), (), set()):
        digest.update(repr(part).encode())
    return digest.hexdigest()


def _describe(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[Any]:
    """`names` are those that the calling code uses: the attributes of a module that it could be reading."""
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        yield value.__qualname__, getattr(value, INLINE, None)
        if value not in seen and (BODIES in value.__globals__ or str(value.__module__).split(".")[0] not in _LIBRARIES):
            seen.add(value)
            yield from _describe_function(value, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if (value, names) not in seen and value.__name__.partition(".")[0] not in _LIBRARIES:
            seen.add((value, names))
            yield from _describe_named(vars(value), names, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_argcount
        yield from _describe(value.co_consts, names, seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _describe(item, names, seen)
    elif isinstance(value, EnumType):
        yield list(value.__members__.items())
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    else:
        yield value


def _describe_function(function: FunctionType, seen: set[Any]) -> Iterator[Any]:
    cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
    names = tuple(_names(body := body_of(function)))
    yield from _describe((body, function.__defaults__, cells), names, seen)
    yield from _describe_named(function.__globals__, names, seen)


def _describe_named(namespace: dict[str, Any], names: tuple[str, ...], seen: set[Any]) -> Iterator[Any]:
    for name in names:
        if name in namespace:
            yield from _describe(namespace[name], names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
