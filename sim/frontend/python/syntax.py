"""Reading and building the syntax of a designer's files."""

import ast
import copy
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from sim.frontend.python.source import Source

HOOKS = ("start", "turn", "end_round")  # The functions of a game that the kit calls.
LABELLER = "move_label"
TELLERS = ("say", "print")
_MAY_BE_NO_RULE = {ast.Expr, ast.Raise, ast.JoinedStr, ast.Call, ast.FunctionDef}
_LEAVES = {ast.Name, ast.Constant, ast.Load, ast.Store}


@cache
def tree_of(file: Source) -> ast.Module:
    return ast.parse(file.text, file.path)


def called_name(node: ast.AST) -> str:
    return str(getattr(node.func, "id", getattr(node.func, "attr", ""))) if isinstance(node, ast.Call) else ""


@lru_cache(32)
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


def is_telling(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise | ast.JoinedStr) or called_name(node) in TELLERS


def _is_only_shown(node: ast.AST) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    return node.name == LABELLER or any(getattr(mark, "id", "") == "shows" for mark in node.decorator_list)


def _is_no_rule(node: ast.AST) -> bool:
    is_remark = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_remark or is_telling(node) or _is_only_shown(node)


def rule_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield all within a node, but for what is only said or shown."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if not (type(node) in _MAY_BE_NO_RULE and _is_no_rule(node)):
            yield node
            if type(node) not in _LEAVES:
                waiting += reversed([*ast.iter_child_nodes(node)])


def names_in_rules(tree: ast.Module) -> set[str]:
    """Return the names of a file's rules, and all that those use. The rest of it is only ever run as plain Python.

    The rules are the hooks, the marked functions, and those that nothing uses, which a bot's own file may.
    """
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    names = [name for name, node in functions.items() if name in HOOKS or node.decorator_list or name not in used]
    names = [name for name in names if not _is_only_shown(functions[name])]
    for name in names:
        if name in functions:
            names += {node.id for node in rule_nodes(functions[name]) if isinstance(node, ast.Name)} - set(names)
    return set(names)


def rules_of(tree: ast.Module) -> list[ast.FunctionDef]:
    names = names_in_rules(tree)
    return [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name in names]


def stored_names(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}


def argument(call: ast.Call, place: int, name: str) -> ast.expr | None:
    """The one that is given at this place, or by this name."""
    if len(call.args) > place:
        return call.args[place]
    return next((one.value for one in call.keywords if one.arg == name), None)


def start_of(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def end_of(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        part = self._parts.get(node.id, node)
        if isinstance(part, str):
            return ast.copy_location(ast.Name(part, node.ctx), node)
        if isinstance(part, int):
            return ast.copy_location(ast.Constant(part), node)
        if hasattr(part, "ctx") and type(part.ctx) is not type(node.ctx):
            part = copy.copy(part)
            part.ctx = node.ctx
        return part

    def visit_Expr(self, node: ast.Expr) -> Any:
        lines = self._parts.get(getattr(node.value, "id", ""))
        return lines if isinstance(lines, list) else self.generic_visit(node)


def filled_in(node: ast.AST, parts: dict[str, Any]) -> Any:
    """Put these parts in place of the names that they are for: nodes, other names, numbers, or lists of lines."""
    return _Filler(parts).visit(node)


def statements(template: str, at: ast.AST, **parts: Any) -> list[ast.stmt]:
    """Build statements at a node's place. Names in the template stand for `parts`, as in `filled_in`."""
    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return list(filled_in(tree, parts).body)


def expression(template: str, at: ast.AST, **parts: Any) -> Any:
    (line,) = statements(template, at, **parts)
    return line.value  # type: ignore[attr-defined]


def through(helper: str, *given: ast.expr, at: ast.AST | None = None) -> ast.expr:
    at = at or given[-1]
    return ast.copy_location(ast.Call(ast.copy_location(ast.Name(helper, ast.Load()), at), [*given], []), at)
