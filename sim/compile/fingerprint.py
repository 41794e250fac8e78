"""A hash of everything that ends up in a compiled kernel.

numba freezes globals and inlines callees, yet checks only the entry function's own file for changes.
"""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import llvmlite

from sim.base.hashing import digest
from sim.compile.jit import INLINE, body_of
from sim.compile.native import processor
from sim.compile.reach import hash_of_reach

_SETTINGS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX")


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
    return digest(_toolchain() + repr((signature, hash_of_reach([function], _bytecode))).encode(), 24)


def _bytecode(function: FunctionType) -> tuple[Any, tuple[str, ...]]:
    body = body_of(function)
    return (body, getattr(function, INLINE, None)), tuple(_names(body))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
