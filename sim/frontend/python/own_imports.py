"""Finding the files beside a game that it imports. They are part of it: compiled, saved and sent along."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sim.base.errors import BadInput, Problem
from sim.frontend.python.source import Source
from sim.sheets.formats.text import read_text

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
    """The game with the files beside it that it imports."""
    found: dict[str, Source] = {}
    try:
        _gather(source, path.parent, () if source.name in _LIBRARIES else (source.name,), found)
    except BadInput:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass  # Running it names the fault.
    return replace(source, imports=tuple(found.values()))
