"""The places in the syntax where a value is taken as a number, as true or false, or as a list."""

import ast
from collections.abc import Iterator

from sim.frontend.inference.kinds import Sort, library_name, type_of
from sim.frontend.python.syntax import argument

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_OF_NUMBERS = ("abs", "round", "float", "pow", "divmod", "range", "pick")
_OF_ITEMS = ("sum", "min", "max", "sorted")
_SUMMARIES = ("sum", "min", "max", "mean", "argmin", "argmax", "cumsum", "prod", "sort")
_OF_LISTS = (*_OF_ITEMS, "list", "enumerate", "zip", "reversed")


def _is_joined(*sides: ast.expr) -> bool:
    kinds = [type_of(side) for side in sides]
    return any(one.may_be(Sort.LIST, Sort.TUPLE) for one in kinds) and not any(one.may_be(Sort.MOVE) for one in kinds)


def numbers_in(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the parts of a node that must be numbers, arrays of them, or tuples to be put in order."""
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right) if not _is_joined(left, right):
            yield from (left, right)
        case ast.UnaryOp(sign, value) if not isinstance(sign, ast.Not):
            yield value
        case ast.Compare(left, signs, others):
            for first, test, second in zip([left, *others], signs, others, strict=False):
                if isinstance(test, _ORDERINGS):
                    yield from (first, second)
        case ast.Call(_, given) if library_name(node) in _OF_NUMBERS or (given[1:] and library_name(node) in _OF_ITEMS):
            yield from (one for one in given if not isinstance(one, ast.Starred))
        case ast.Call(_, [_, _, _, count]) if library_name(node) in ("draw", "peek"):
            yield count


def lists_of_numbers_in(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the parts of a node whose items are added up or put in order."""
    match node:
        case ast.Call(_, [items], keywords) if library_name(node) in _OF_ITEMS:
            yield from [] if any(one.arg == "key" for one in keywords) else [items]
        case ast.Call(ast.Attribute(items, method), _, []) if method in _SUMMARIES:
            yield items


def tests_in(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the parts of a node of which only the truth matters."""
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Assert(test) | ast.UnaryOp(ast.Not(), test):
            yield test
        case ast.comprehension(_, _, tests):
            yield from tests
        case ast.Call(_, [test]) if library_name(node) == "bool":
            yield test
        case ast.Call(_, [ast.GeneratorExp(test)]) if library_name(node) in ("any", "all"):
            yield test


def arrays_tested_in(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the arrays in a node of whose items only the truth matters."""
    match node:
        case ast.Call(ast.Attribute(owner, "any" | "all" | "nonzero" | "flatnonzero" | "count_nonzero"), given):
            yield from (owner, *given[:1])


def lists_in(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the parts of a node that are gone through or indexed, where a zone stands for its cards."""
    match node:
        case ast.For(_, items) | ast.comprehension(_, items) | ast.Starred(items) | ast.Subscript(items):
            yield items
        case ast.Assign([ast.Tuple() | ast.List()], items) | ast.Call(ast.Attribute(items, "count" | "index")):
            yield items
        case ast.Call(_, given) if library_name(node) in _OF_LISTS:
            yield from given
        case ast.Call() if library_name(node) == "decide":
            yield from filter(None, [argument(node, 2, "moves")])
