"""What a game's files use of the kit. It is read from their syntax, since it settles how they are to be run."""

import ast
from dataclasses import dataclass
from functools import cache

from sim.frontend.python.source import Source

_COLUMNS = {"column", "word", "words", "checkbox", "dice", "text"}
_OF_CARDS = {*_COLUMNS, "shared_zone", "player_zone", "on_card", "table"}


@dataclass(frozen=True)
class Usage:
    called: frozenset[str]  # By the kit's own names.
    columns: tuple[str, ...]
    on_cards: tuple[str, ...]

    @property
    def has_cards(self) -> bool:
        return bool(self.called & _OF_CARDS)


def called_name(node: ast.AST) -> str:
    return str(getattr(node.func, "id", getattr(node.func, "attr", ""))) if isinstance(node, ast.Call) else ""


def kit_names(tree: ast.Module) -> dict[str, str]:
    """The names by which a file calls the kit, with the kit's own. A function of its own may have such a name too."""
    imports = [one for node in tree.body if getattr(node, "module", "") == "sim.kit" for one in node.names]  # type: ignore[attr-defined]
    nodes = list(ast.walk(tree))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    used = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
    used |= {one.id for node in functions for one in node.decorator_list if isinstance(one, ast.Name)}
    names = {one.asname or one.name: one.name for one in imports}
    if "*" in names:
        outside = (node for line in tree.body if line not in functions for node in ast.walk(line))
        own = {node.id for node in outside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        own |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
        names = {name: name for name in used - own} | names
    return {alias: name for alias, name in names.items() if alias in used - {node.name for node in functions}}


@cache
def usage_of(source: Source) -> Usage:
    called: set[str] = set()
    declared: list[tuple[str, str]] = []
    for tree in (ast.parse(file.text, file.path) for file in source.files):
        names = kit_names(tree)
        called |= set(names.values())
        for line in (line for node in tree.body if isinstance(node, ast.ClassDef) for line in node.body):
            if isinstance(line, ast.Assign | ast.AnnAssign) and isinstance(line.value, ast.Call):
                kind, targets = names.get(called_name(line.value), ""), getattr(line, "targets", None) or [line.target]  # type: ignore[union-attr]
                declared += [(target.id, kind) for target in targets if isinstance(target, ast.Name)]
    columns = dict.fromkeys(name for name, kind in declared if kind in _COLUMNS)
    on_cards = dict.fromkeys(name for name, kind in declared if kind == "on_card")
    return Usage(frozenset(called), tuple(columns), tuple(on_cards))
