"""Words in the rules of a game that calls `decide`, such as the moves in `decide(s, p, ["roll", "hold"])`.

Compiled code is slow with text, so each word stands for a number of its own, the same in every file. Where people read
it, the number becomes the word again.
"""

import ast
import hashlib
import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

# The numbers lie below 2**53, so that they pass unharmed through a callback's float.
_FIRST, _SPREAD = 9_000_000_000_000_000, 10**12
_NUMBER = re.compile(r"(?<![\d.])9000\d{12}(?!\d)")
_TELLERS = ("say", "print")
LABELLER = "move_label"
_words: dict[int, str] = {}


def number_of(word: str) -> int:
    number = _FIRST + int.from_bytes(hashlib.sha256(word.encode(errors="replace")).digest()[:8]) % _SPREAD
    _words[number] = word
    return number


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    """The very same object if there is nothing to convert in it."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iUO":
        items = value.tolist()
        if (converted := _converted(items, convert)) is items:
            return value
        return np.array(converted, object if value.dtype.kind == "i" else None)
    if type(value) in (tuple, list):
        items = [_converted(item, convert) for item in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)
    return convert(value)


def as_words(value: Any) -> Any:
    return _converted(value, lambda one: _words.get(int(one), one) if isinstance(one, int | np.integer) else one)


def as_numbers(value: Any) -> Any:
    return _converted(value, lambda one: number_of(one) if type(one) is str else one)


def _number_all(names: dict[str, Any], in_rules: list[str]) -> None:
    """Rules cannot read a list from outside them, so a list of words that they read becomes a tuple."""
    for name, value in names.items():
        if name.startswith("__") or (isinstance(value, list | np.ndarray) and name not in in_rules):
            continue
        if (numbers := as_numbers(value)) is not value:
            names[name] = tuple(numbers) if isinstance(numbers, list) else numbers


HELPERS = {"__words__": as_words, "__numbers__": as_numbers, "__number_all__": _number_all}


def in_words(text: object) -> str:
    return _NUMBER.sub(lambda found: _words.get(int(found[0]), found[0]), str(text))


def names_of_decide(tree: ast.Module) -> set[str]:
    """The names by which a file calls the kit's `decide`. A function of its own may have that name too."""
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "sim.kit")
    names = {one.asname or "decide" for node in imports for one in node.names if one.name in ("decide", "*")}
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    own |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return (names - own) & {_called(node) for node in ast.walk(tree)}


def _called(node: ast.AST) -> str:
    return str(getattr(node.func, "id", getattr(node.func, "attr", ""))) if isinstance(node, ast.Call) else ""


def _is_telling(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise | ast.JoinedStr) or _called(node) in _TELLERS


def _names(node: ast.AST) -> Iterator[str]:
    """Those that rules use, rather than what they say."""
    if isinstance(node, ast.Name):
        yield node.id
    for child in () if _is_telling(node) else ast.iter_child_nodes(node):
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
        self._deciders, self._telling = deciders, telling

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.copy_location(ast.Constant(number_of(node.value)), node) if isinstance(node.value, str) else node

    def visit_Raise(self, node: ast.AST) -> ast.AST:
        return node

    visit_JoinedStr = visit_Raise

    def visit_Expr(self, node: ast.Expr) -> Any:
        if _called(node.value) in _TELLERS:
            return self._telling.visit(node)
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.visit(node.test)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        moves = node.args[2] if _called(node) in self._deciders and len(node.args) > 2 else None
        if isinstance(moves, ast.List) and moves.elts and not any(isinstance(one, ast.Starred) for one in moves.elts):
            # A tuple costs no allocation. Its items must be of one type.
            items = [_through("__move__", one) for one in moves.elts]
            node.args[2] = ast.copy_location(ast.Tuple(items, ast.Load()), moves)
        return node


class _Telling(ast.NodeTransformer):
    """For code that is never compiled. What it reads comes as words, and what it hands to a rule goes as numbers."""

    def __init__(self, rules: set[str]) -> None:
        self._rules = rules

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return _through("__words__", node) if isinstance(node.ctx, ast.Load) else node

    visit_Attribute = visit_Name

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func if isinstance(node.func, ast.Name) else None
        self.generic_visit(node)
        node.func = name or node.func
        if not name or name.id not in self._rules:
            return node
        node.args = [one if isinstance(one, ast.Starred) else _through("__numbers__", one) for one in node.args]
        for keyword in node.keywords:
            keyword.value = _through("__numbers__", keyword.value)
        return _through("__words__", node)

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.guard, node.body = node.guard and self.visit(node.guard), [self.visit(line) for line in node.body]
        return node


def _through(helper: str, node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.copy_location(ast.Name(helper, ast.Load()), node), [node], []), node)


def with_numbers(tree: ast.Module, hooks: tuple[str, ...], compiled: bool) -> ast.Module:
    """The rules are the hooks, the bots and all that they reach. Their words, and the file's constants, get numbers."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {LABELLER}
    # A function that nothing here uses may be a helper for a bot's own file.
    roots = [name for name, node in functions.items() if name in hooks or node.decorator_list or name not in used]
    rules = _reached(functions, roots)
    telling = _Telling(rules & functions.keys())
    numbering, body = _Numbering(names_of_decide(tree), telling), list[ast.stmt]()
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
