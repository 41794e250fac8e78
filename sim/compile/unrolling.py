"""Specialising a function for one game, since numba can neither name a field by a variable nor loop over functions."""

import ast
import copy
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any, TypeVar

from sim.compile.jit import SYNTAX, F
from sim.compile.meaning import syntax_of

T = TypeVar("T")
_LITERALS = (bool, int, float, str, type(None))


def each(items: Iterable[T]) -> Iterable[T]:
    """Mark a loop or a list of an `unrolled` function as one to write out."""
    return items


class _Unroller(ast.NodeTransformer):
    """Replaces each name in `known` by its value. A value that is no literal is put in `names`, under a new name."""

    def __init__(self, known: dict[str, Any], names: dict[str, Any]) -> None:
        self._known = known
        self._names = names

    def _is_known(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Attribute):
            return self._is_known(node.value)
        return isinstance(node, ast.Name) and node.id in self._known

    def _value(self, node: Any) -> Any:
        return getattr(self._value(node.value), node.attr) if isinstance(node, ast.Attribute) else self._known[node.id]

    def visit_Name(self, node: ast.expr) -> ast.AST:
        if not self._is_known(node):
            return self.generic_visit(node)
        value = self._value(node)
        if isinstance(value, _LITERALS):
            return ast.copy_location(ast.Constant(value), node)
        name = f"_known{len(self._names)}"
        self._names[name] = value
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    visit_Attribute = visit_Name

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        match node.slice:
            case ast.Constant(str(field)):
                return ast.copy_location(ast.Attribute(node.value, field, node.ctx), node)
        return node

    def _copies(self, loop: ast.For | ast.comprehension, body: list[Any]) -> Iterator[Any]:
        targets: Any = getattr(loop.target, "elts", None)
        for item in self._value(loop.iter.args[0]):  # type: ignore[attr-defined]
            pairs: Any = zip(targets, item, strict=True) if targets else [(loop.target, item)]
            inner = _Unroller(self._known | {target.id: value for target, value in pairs}, self._names)
            yield from inner.generic_visit(ast.Module(copy.deepcopy(body), [])).body  # type: ignore[attr-defined]

    def visit_For(self, node: ast.For) -> Any:
        if not _is_each(node.iter):
            return self.generic_visit(node)
        return list(self._copies(node, node.body)) or ast.copy_location(ast.Pass(), node)

    def visit_Starred(self, node: ast.Starred) -> Any:
        match node.value:
            case ast.ListComp(item, [loop]) if _is_each(loop.iter):
                return list(self._copies(loop, [item]))
        return self.generic_visit(node)


def _is_each(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == each.__name__


def unrolled(function: F, at: Any = None) -> F:
    """Rebuild a closure with the values that it closes over as constants, as a template would be filled in.

    Loops over `each(...)` are written out, and so are arguments such as `*[... for one in each(...)]`. `s[name]`
    becomes a field, and Python drops the dead branch of an `if`. With `at`, faults are shown at that function's `def`.
    """
    assert isinstance(function, FunctionType)
    code = function.__code__
    known = {name: cell.cell_contents for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)}
    names = dict(function.__globals__)
    tree: Any = copy.deepcopy(syntax_of(function))
    tree.decorator_list = []
    tree.name = at.__name__ if at else tree.name
    tree.body = _Unroller(known, names).generic_visit(ast.Module(tree.body, [])).body  # type: ignore[attr-defined]
    if at:
        for node in ast.walk(tree):
            node.lineno = node.end_lineno = syntax_of(at).lineno  # type: ignore[attr-defined, union-attr]
            node.col_offset = node.end_col_offset = 0  # type: ignore[attr-defined]
    module = compile(ast.Module([tree], []), (at or function).__code__.co_filename, "exec")
    (body,) = (one for one in module.co_consts if isinstance(one, CodeType))
    rebuilt: Any = FunctionType(body, names, None, function.__defaults__)
    vars(rebuilt).update(vars(function), **{SYNTAX: tree})
    rebuilt.__module__ = (at or function).__module__
    return rebuilt
