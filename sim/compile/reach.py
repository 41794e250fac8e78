"""Everything that a function reaches by name: other functions, constants, and what it closes over."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.compile.jit import BODIES, TWIN
from sim.compile.layout import fields_of

# Gives a description of a function's own code and the names that it uses, or None to pass the function over.
Reader = Callable[[FunctionType], tuple[Any, tuple[str, ...]] | None]
_LIBRARIES = frozenset({"numba", "numpy"}) | sys.stdlib_module_names


def hash_of_reach(functions: Sequence[Any], read: Reader) -> str:
    digest = hashlib.sha256()
    for part in _Walk(read).describe(tuple(functions), ()):
        digest.update(repr(part).encode())
    return digest.hexdigest()


class _Walk:
    def __init__(self, read: Reader) -> None:
        self._read = read
        self._seen = set[Any]()

    def describe(self, value: Any, names: tuple[str, ...]) -> Iterator[Any]:
        """Yield what stands for a value in a hash.

        `names` are those that the calling code uses: the attributes of a module that it could be reading.
        """
        value = getattr(value, TWIN, getattr(value, "py_func", value))
        if isinstance(value, FunctionType):
            yield value.__qualname__
            yield from self._function(value)
        elif isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] in _LIBRARIES:
                yield value.__name__
            elif (value, names) not in self._seen:
                self._seen.add((value, names))
                yield from self._named(vars(value), names)
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_argcount
            yield from self.describe(value.co_consts, names)
        elif isinstance(value, tuple):
            yield len(value), getattr(value, "_fields", None)
            for item in value:
                yield from self.describe(item, names)
        elif isinstance(value, EnumType):
            yield list(value.__members__.items())
        elif isinstance(value, type):
            yield value.__qualname__
            yield from [fields_of(value)] if fields_of(value) else []
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, value.tobytes()
        else:
            yield type(value).__qualname__ if " at 0x" in repr(value) else value  # An address differs in each process.

    def _function(self, function: FunctionType) -> Iterator[Any]:
        is_library = BODIES not in function.__globals__ and str(function.__module__).partition(".")[0] in _LIBRARIES
        if is_library or function in self._seen:
            return
        self._seen.add(function)
        if found := self._read(function):
            code, names = found
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
            yield from self.describe((code, function.__defaults__, cells), names)
            yield from self._named(function.__globals__, names)

    def _named(self, namespace: dict[str, Any], names: tuple[str, ...]) -> Iterator[Any]:
        for name in names:
            if name in namespace:
                yield from self.describe(namespace[name], names)
