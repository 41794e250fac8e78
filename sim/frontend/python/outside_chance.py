"""Refusing chance that does not come from the seed, in a designer's Python."""

import ast
from collections.abc import Iterator

from sim.base.errors import Problems
from sim.frontend.python.source import Source

_UNSEEDED = {"random", "secrets"}
_COMPLAINT = (
    "this chance does not come from the seed, so games cannot be replayed. "
    "Use `roll` and `pick`; or, in a bot for a bundled game, return a line such as 'on 1 in 3: ...'."
)


def _module_names(nodes: list[ast.AST]) -> set[str]:
    """What the file calls the things that it imports, also after `maths = np`."""
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {(alias.asname or alias.name).partition(".")[0] for node in imports for alias in node.names}
    if any(ast.unparse(node) == "from numpy import *" for node in imports):
        names.add("random")
    renamings = [node for node in nodes if isinstance(node, ast.Assign) and ast.unparse(node.value) in names]
    return names | {ast.unparse(target) for node in renamings for target in node.targets}


def _reached(nodes: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """Each dotted name that leads into a module, with its line. A game's own `s.secrets` is only a field."""
    modules = _module_names(nodes)
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((node.lineno, f"{getattr(node, 'module', '')}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.Attribute) and (name := ast.unparse(node)).partition(".")[0] in modules:
            yield node.lineno, name


def check_chance(source: Source, tree: ast.AST) -> None:
    problems = Problems()
    for line in sorted({line for line, name in _reached(list(ast.walk(tree))) if _UNSEEDED & set(name.split("."))}):
        problems.add(source.place(line), _COMPLAINT)
    problems.raise_any()
