"""Marking plain functions as parts of a kernel. They stay plain Python, which is how they run with the JIT off."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from types import CodeType, FunctionType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

INLINE = "_inline"
TWIN = "_twin"
AS_PYTHON = "_as_python"
SYNTAX = "_syntax"  # The tree of a function that was built from one.
# In the globals of a user's file, whose functions need no mark: the code to compile for each, by name and line.
BODIES = "__compiled_bodies__"
# In the globals of functions that Python cannot read from a file: the text that defines them.
SOURCE = "__source__"
UNSET_AT_FIRST = "_best"  # A variable that we write into a user's code, and know to be set before it is read.
_off = ContextVar("off", default=False)


def rule(function: F) -> F:
    """A small piece of a kernel, inlined wherever it is called."""
    setattr(function, INLINE, True)
    return function


def python_rule(function: F) -> F:
    """A `rule` that is compiled as a designer's code is, so that it can take his lists and arrays."""
    setattr(function, AS_PYTHON, True)
    return rule(function)


def routine(function: F) -> F:
    """Mark a function as `rule` does, if it is large or has many callers: the compiler may keep one copy of it."""
    setattr(function, INLINE, False)
    return function


def compiled_as(twin: Callable[..., Any]) -> Callable[[F], F]:
    """A kernel calls `twin` in place of this function, which may then use all of Python to check or explain more."""

    def mark(function: F) -> F:
        setattr(function, TWIN, twin)
        return function

    return mark


def body_of(function: FunctionType) -> CodeType:
    code = function.__code__
    body: CodeType = function.__globals__.get(BODIES, {}).get((code.co_name, code.co_firstlineno), code)
    return body


def jit_is_off() -> bool:
    return _off.get() or os.environ.get("NUMBA_DISABLE_JIT", "") not in ("", "0")


@contextmanager
def _switched(off: bool) -> Iterator[None]:
    token = _off.set(off)
    try:
        yield
    finally:
        _off.reset(token)


@contextmanager
def no_jit() -> Iterator[None]:
    """Play games as plain Python on the calling thread, where a debugger can stop them."""
    with _switched(True):
        yield


def with_jit() -> AbstractContextManager[None]:
    """Turn the compiler back on, for work that plain Python would never finish."""
    return _switched(False)
