"""Finding the files beside a game that it imports. They are part of it: compiled, saved and sent along."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from sim.base.errors import BadInput, Problem
from sim.content.kit_usage import usage_of
from sim.content.source import Source
from sim.content.text import read_text

_LIBRARIES = {"sim", "numpy", "numba", *sys.stdlib_module_names}


def _imported(text: str) -> Iterator[tuple[str, int]]:
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import):
            yield from ((one.name, node.lineno) for one in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module, node.lineno


def _gather(file: Source, folder: Path, within: tuple[str, ...], found: dict[str, Source]) -> None:
    for name, line in _imported(file.text):
        if name in within:
            fault = f"{name}.py imports this file too. Move what both need into a third."
            raise BadInput([Problem(file.place(line), fault)])
        if name not in found and name not in _LIBRARIES and (path := folder / f"{name}.py").is_file():
            shown = str(Path(file.path).with_name(path.name))
            other = Source(shown, read_text(path, shown))
            try:
                _gather(other, folder, (*within, name), found)
            finally:
                found[name] = other


def with_imports(source: Source, path: Path) -> Source:
    """A game that release 0.1.0 could have played goes on importing in Python's way whatever Python can find."""
    found: dict[str, Source] = {}
    try:
        _gather(source, path.parent, () if source.name in _LIBRARIES else (source.name,), found)
        whole = replace(source, imports=tuple(found.values()))
        if not found or usage_of(whole).has_words:
            return whole
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if isinstance(error, BadInput):
            raise
        return replace(source, imports=tuple(found.values()))  # Running it names the fault.
    return replace(source, imports=tuple(one for one in whole.imports if find_spec(one.name) is None))
