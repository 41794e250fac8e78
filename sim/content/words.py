"""Words in the rules of a game that calls `decide`, such as the moves in `decide(s, p, ["roll", "hold"])`.

Compiled code is slow with text, so each word stands for a number of its own, the same in every file. Where people read
it, the number becomes the word again.
"""

import ast
import hashlib
import re
from collections.abc import Iterator

# The numbers lie below 2**53, so that they pass unharmed through a callback's float.
_FIRST, _SPREAD = 9_000_000_000_000_000, 10**12
_NUMBER = re.compile(r"\b9000\d{12}\b")
_TELLERS = ("say", "print")
LABELLER = "move_label"
_words: dict[int, str] = {}


def number_of(word: str) -> int:
    number = _FIRST + int.from_bytes(hashlib.sha256(word.encode(errors="replace")).digest()[:8]) % _SPREAD
    _words[number] = word
    return number


def word_or_number(value: object) -> object:
    return _words.get(value, value) if isinstance(value, int) else value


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
    """Text that is only said stays text, unless it is compared with something."""

    def __init__(self, deciders: set[str], telling: bool) -> None:
        self._deciders, self._telling = deciders, telling

    def _within(self, node: ast.AST, telling: bool) -> ast.AST:
        before, self._telling = self._telling, telling
        super().generic_visit(node)
        self._telling = before
        return node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return self._within(node, (self._telling or _is_telling(node)) and not isinstance(node, ast.Compare))

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if self._telling or not isinstance(node.value, str):
            return node
        return ast.copy_location(ast.Constant(number_of(node.value)), node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.visit(node.test)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        moves = node.args[2] if _called(node) in self._deciders and len(node.args) > 2 else None
        if isinstance(moves, ast.List) and moves.elts and not any(isinstance(one, ast.Starred) for one in moves.elts):
            # A tuple costs no allocation. Its items must be of one type.
            items: list[ast.expr] = [ast.Call(ast.Name("__move__", ast.Load()), [one], []) for one in moves.elts]
            node.args[2] = ast.fix_missing_locations(ast.copy_location(ast.Tuple(items, ast.Load()), moves))
        return node


def with_numbers(tree: ast.Module, hooks: tuple[str, ...]) -> ast.Module:
    """Number the words of the hooks and bots, of all that they reach, and of the constants that those use."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {LABELLER}
    # A function that nothing here uses may be a helper for a bot's own file.
    roots = [name for name, node in functions.items() if name in hooks or node.decorator_list or name not in used]
    rules, deciders = _reached(functions, roots), names_of_decide(tree)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            node.body = [_Numbering(deciders, node.name not in rules).visit(line) for line in node.body]
            node.args.defaults = [_Numbering(deciders, node.name not in rules).visit(one) for one in node.args.defaults]
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value and _is_plain(node.value):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if any(name in rules for target in targets for name in _names(target)):
                node.value = _Numbering(deciders, False).visit(node.value)
    return tree


def _is_plain(value: ast.AST) -> bool:
    return all(isinstance(part, ast.Constant | ast.Tuple | ast.Name | ast.Load) for part in ast.walk(value))
