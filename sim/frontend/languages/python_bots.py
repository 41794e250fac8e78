"""A bot in Python for a game with a strategy language. A function named after a list stands for that list.

Its parameters name what it sees, in that language's words. So it sees no more than a strategy file can.
"""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from sim.base.errors import Place
from sim.compile.jit import python_rule, rule
from sim.compile.unrolling import each, unrolled
from sim.frontend.python.error_hints import explained
from sim.frontend.python.source import Source
from sim.frontend.python_files import ANSWERS, FIRST_ANSWER, module_of
from sim.sheets.formats.toml_file import TomlFile

MEMORY_WORD = "memory"


@dataclass(frozen=True, repr=False)
class Function:
    """A callback. Its one argument has the player in the low byte, and above it the stack's place of its first word."""

    source: Source
    name: str

    def __repr__(self) -> str:
        return self.identity

    @property
    def identity(self) -> str:
        return f"{self.name} in {self.source.digest}"

    @property
    def python(self) -> Any:
        return getattr(module_of(self.source, True), self.name)

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.python).parameters.values())

    @property
    def remembers(self) -> bool:
        return any(parameter.name == MEMORY_WORD for parameter in self.parameters)

    def answers(self) -> Iterator[tuple[int, str, int]]:
        """Each text in it, or in a function that it calls, with its number and its line."""
        nodes = _functions(self.source)
        texts = vars(module_of(self.source, True))[ANSWERS]
        found = {
            node.value: node.lineno
            for name in _reached(nodes, self.name)
            for statement in nodes[name].body
            for node in ast.walk(statement)
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in texts
        }
        return ((FIRST_ANSWER + texts.index(text), text, line) for text, line in found.items())

    def function(self) -> Callable[[Any, int], float]:
        return _wrapper(self)

    def address(self, state: type) -> int:
        from sim.compile.cache import compiled

        with explained([self.source]):
            return compiled(f"{self.source.name}.{self.name}", _wrapper(self), (state,), "plain")


@rule
def _fraction(s: Any, at: int, place: int) -> float:
    return s.stack[(at >> 8) + place]


@rule
def _whole(s: Any, at: int, place: int) -> int:
    return int(s.stack[(at >> 8) + place])


@python_rule
def _memory(s: Any, at: int, place: int) -> Any:
    return s.memory[at & 255]


@cache
def _wrapper(function: Function) -> Any:
    bot = function.python
    vet = _a_line if any(function.answers()) else float
    wanted: list[tuple[Any, int]] = []
    for parameter in function.parameters:
        getter = _whole if parameter.annotation in (int, "int") else _fraction
        words_before = sum(earlier is not _memory for earlier, _ in wanted)
        wanted.append((_memory if parameter.name == MEMORY_WORD else getter, words_before))

    @python_rule
    def ask(s: Any, at: int) -> float:
        answer = bot(*[get(s, at, place) for get, place in each(wanted)])
        return -1.0 if answer is None else vet(answer + 0.0)

    return unrolled(ask, at=bot)


@rule
def _a_line(answer: float) -> float:
    if answer < FIRST_ANSWER:
        raise ValueError("it returned a number, where this list needs a line in quotes, or None")
    return answer


def _functions(source: Source) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(source.text).body if isinstance(node, ast.FunctionDef)}


def _reached(nodes: dict[str, ast.FunctionDef], start: str) -> list[str]:
    names = [start]
    for name in names:
        used = (node.id for node in ast.walk(nodes[name]) if isinstance(node, ast.Name))
        names += [other for other in dict.fromkeys(used) if other in nodes and other not in names]
    return names


@dataclass(frozen=True)
class PythonFile(TomlFile):
    source: Source

    def place(self, key: str, item: str = "", under: str = "") -> Place:
        node = _functions(self.source).get(key)
        return self.source.place(node.lineno) if node else super().place(key, item)


def read_bot(source: Source) -> PythonFile:
    """Read a bot that is written in Python.

    Its values are as a strategy file's: its variables in small letters, and the functions that no other calls.
    """
    module = module_of(source, True)
    nodes = _functions(source)
    helpers = {other for name in nodes for other in _reached(nodes, name)[1:]}
    plain = {
        name: value for name, value in vars(module).items() if name[0].islower() and isinstance(value, str | list | int)
    }
    own = {name: Function(source, name) for name in nodes if name not in helpers and not name.startswith("_")}
    return PythonFile(source.path, source.text, {"about": inspect.cleandoc(module.__doc__ or "")} | plain | own, source)
