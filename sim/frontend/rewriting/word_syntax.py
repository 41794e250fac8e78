"""Rewriting a game's file so that its words are numbers in the rules, and words again in what is said."""

import ast
from collections.abc import Iterator
from typing import Any

from sim.frontend.rewriting.kit_usage import called_name, kit_names
from sim.frontend.words import number_of

_TELLERS = ("say", "print")
LABELLER = "move_label"


def is_telling(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise | ast.JoinedStr) or called_name(node) in _TELLERS


def _names(node: ast.AST) -> Iterator[str]:
    """Those that rules use, rather than what they say."""
    if isinstance(node, ast.Name):
        yield node.id
    if not (is_telling(node)):
        for child in ast.iter_child_nodes(node):
            yield from _names(child)


def _reached(functions: dict[str, ast.FunctionDef], start: list[str]) -> set[str]:
    names = list(start)
    for name in names:
        if name in functions:
            names += set(_names(functions[name])) - set(names)
    return set(names)


class _Numbering(ast.NodeTransformer):
    """For the rules. What they `say` is left to `telling`."""

    def __init__(self, deciders: set[str], telling: ast.NodeTransformer) -> None:
        self._deciders = deciders
        self._telling = telling

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.copy_location(ast.Constant(number_of(node.value)), node) if isinstance(node.value, str) else node

    def visit_Raise(self, node: ast.AST) -> ast.AST:
        return node

    visit_JoinedStr = visit_Raise

    def visit_Expr(self, node: ast.Expr) -> Any:
        if called_name(node.value) in _TELLERS:
            return self._telling.visit(node)
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.visit(node.test)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        moves = node.args[2] if called_name(node) in self._deciders and len(node.args) > 2 else None
        if isinstance(moves, ast.List) and moves.elts and not any(isinstance(one, ast.Starred) for one in moves.elts):
            # A tuple costs no allocation. Its items must be of one type.
            items = [through("__move__", one) for one in moves.elts]
            node.args[2] = ast.copy_location(ast.Tuple(items, ast.Load()), moves)
        return node


class _Telling(ast.NodeTransformer):
    """For code that is never compiled. What it reads comes as words, and what it hands to a rule goes as numbers."""

    def __init__(self, rules: set[str]) -> None:
        self._rules = rules

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return through("__words__", node) if isinstance(node.ctx, ast.Load) else node

    visit_Attribute = visit_Name

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """Of a field, only the place that is read need become a word."""
        if not (isinstance(node.value, ast.Attribute) and isinstance(node.ctx, ast.Load)):
            return self.generic_visit(node)
        node.slice = self.visit(node.slice)
        return through("__words__", node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func if isinstance(node.func, ast.Name) else None
        self.generic_visit(node)
        node.func = name or node.func
        if not name or name.id not in self._rules:
            return node
        node.args = [one if isinstance(one, ast.Starred) else through("__numbers__", one) for one in node.args]
        for keyword in node.keywords:
            keyword.value = through("__numbers__", keyword.value)
        return through("__words__", node)

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.guard = node.guard and self.visit(node.guard)
        node.body = [self.visit(line) for line in node.body]
        return node


def through(helper: str, *given: ast.expr, at: ast.expr | None = None) -> ast.expr:
    at = at or given[-1]
    return ast.copy_location(ast.Call(ast.copy_location(ast.Name(helper, ast.Load()), at), [*given], []), at)


def with_numbers(tree: ast.Module, hooks: tuple[str, ...], compiled: bool) -> ast.Module:
    """The rules are the hooks, the bots and all that they reach. Their words, and the file's constants, get numbers."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {LABELLER}
    # A function that nothing here uses may be a helper for a bot's own file.
    roots = [name for name, node in functions.items() if name in hooks or node.decorator_list or name not in used]
    rules = _reached(functions, roots)
    telling = _Telling(rules & functions.keys())
    numbering = _Numbering({alias for alias, name in kit_names(tree).items() if name == "decide"}, telling)
    body = list[ast.stmt]()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            rewriter = numbering if compiled or node.name in rules else telling
            node.body = [rewriter.visit(line) for line in node.body]
            node.args.defaults = [rewriter.visit(one) for one in node.args.defaults]
            body.append(node)
        elif isinstance(node, ast.Expr) or getattr(node, "module", "") == "__future__":
            body.append(telling.visit(node))
        else:
            body += [telling.visit(node), *ast.parse(f"__number_all__(globals(), {sorted(rules)})").body]
    return ast.Module(body, [])
