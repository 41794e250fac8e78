"""Rewriting the lists that rules build most often as loops, since allocating one costs more than a small game's turn.

Each becomes a function of its own just above its statement, which the compiler inlines. Only the code that is compiled
is rewritten, so a debugger shows the designer's own.
"""

import ast
from collections.abc import Collection
from typing import Any

from sim.frontend.rewriting.kit_usage import called_name

# What to begin with, what to do with each ITEM, and what to end with.
_FOLDS = {
    "sum": ("_total = 0", "_total += ITEM", "return _total"),
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
}


LISTERS = ("cards_in", "kinds_in", "peek")  # Compiled, these give an array.


class _Filling(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._values.get(node.id, node)


def _line(text: str, at: ast.AST, **values: ast.expr) -> Any:
    (line,) = ast.parse(text).body
    for part in ast.walk(line):
        ast.copy_location(part, at)
    return _Filling(values).visit(line)


def _loops(comprehension: ast.ListComp | ast.GeneratorExp, body: ast.stmt) -> ast.stmt:
    for loop in reversed(comprehension.generators):
        for test in reversed(loop.ifs):
            body = ast.copy_location(ast.If(test, [body], []), test)
        body = ast.copy_location(ast.For(loop.target, loop.iter, [body], []), comprehension)
    return body


def _is_built(node: ast.expr) -> bool:
    """Rather than an array, to which `+` would mean something else."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Add) and (_is_built(node.left) or _is_built(node.right))
    return isinstance(node, ast.List | ast.ListComp)


def _offers(moves: ast.expr, record: str) -> list[ast.stmt]:
    def offer(move: ast.expr) -> Any:
        return _line(f"__offer__({record}, MOVE)", move, MOVE=move)

    match moves:
        case ast.BinOp(left, _, right) if _is_built(moves):
            return _offers(left, record) + _offers(right, record)
        case ast.List(items) | ast.Tuple(items):
            parts = (_offers(one.value, record) if isinstance(one, ast.Starred) else [offer(one)] for one in items)
            return [line for part in parts for line in part]
        case ast.ListComp():
            return [_loops(moves, offer(moves.elt))]
    return [_line(f"for _move in MOVES: __offer__({record}, _move)", moves, MOVES=moves)]


def _is_fixed(moves: ast.expr) -> bool:
    return isinstance(moves, ast.List | ast.Tuple) and not any(isinstance(one, ast.Starred) for one in moves.elts)


class ListCopier(ast.NodeTransformer):
    """Makes a real list of what the kit lists, wherever an array would not behave as one."""

    def __init__(self, listers: Collection[str], deciders: Collection[str]) -> None:
        self._listers = listers
        self._deciders = deciders
        self._only_read = set[ast.AST]()

    def _read_as_moves(self, moves: ast.expr) -> None:
        self._only_read.add(moves)
        if isinstance(moves, ast.BinOp) and _is_built(moves):
            self._read_as_moves(moves.left)
            self._read_as_moves(moves.right)
        elif isinstance(moves, ast.List | ast.Tuple):
            self._only_read |= {one.value for one in moves.elts if isinstance(one, ast.Starred)}

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.For(iter=value) | ast.comprehension(iter=value) | ast.Expr(value):
                self._only_read.add(value)
            case ast.Call(ast.Name("len" | "__among__"), [*_, value]):
                self._only_read.add(value)
            case ast.Call(ast.Name(name), [ast.Name(), _, moves, *_]) if name in self._deciders:
                self._read_as_moves(moves)
        self.generic_visit(node)
        is_kept = isinstance(node, ast.Call) and getattr(node.func, "id", "") in self._listers
        return _line("list(CARDS)", node, CARDS=node).value if is_kept and node not in self._only_read else node  # type: ignore[arg-type]


class ListRewriter(ast.NodeTransformer):
    """`deciders` are the file's names for `decide`. The helpers that it calls are the game's `asking_helpers`."""

    def __init__(self, deciders: Collection[str]) -> None:
        self._deciders = deciders
        self._count = 0
        self._above: list[ast.stmt] | None = None  # None outside a function.

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.stmt) and (self._above is not None or isinstance(node, ast.FunctionDef)):
            outer = self._above
            self._above = []
            self.generic_visit(node)
            above = self._above
            self._above = outer
            return [*above, node]
        # What lies within these has names of its own, which a function above the statement could not see.
        return node if isinstance(node, ast.ListComp | ast.GeneratorExp | ast.Lambda) else super().visit(node)

    def _called(self, body: list[ast.stmt], at: ast.expr) -> Any:
        assert self._above is not None
        self._count += 1
        function = _line(f"def _list{self._count}(): pass", at)
        function.body = [line for one in body for line in self.visit(one)]
        self._above.append(function)
        return _line(f"_list{self._count}()", at).value

    def visit_Call(self, node: ast.Call) -> Any:
        name = called_name(node)
        match node.args if self._above is not None and isinstance(node.func, ast.Name) else None:
            case [ast.GeneratorExp() as items] if name in _FOLDS:
                first, each, last = (_line(text, node, ITEM=items.elt) for text in _FOLDS[name])
                return self._called([first, _loops(items, each), last], node)
            case [ast.GeneratorExp(item, loops) as items] if name in ("min", "max", "sorted", "list"):
                node.args[0] = ast.copy_location(ast.ListComp(item, loops), items)
            case [ast.Name(record), _, moves, *_] if name in self._deciders and not _is_fixed(moves):
                if _is_built(moves) or isinstance(moves, ast.Tuple):
                    begin, end = (_line(text, node) for text in (f"__begin__({record})", "return 0"))
                    node.func = _line("__offered__", node).value
                    node.args[2] = self._called([begin, *_offers(moves, record), end], node)
        return self.generic_visit(node)
