"""Rewriting a tuple that is a move as one number, so that a list of moves can have tuples of any length beside words.

It is packed where it is made, and taken apart where it is used. The helpers are in `kit/cards/compound.py`.
"""

import ast
import copy
from collections.abc import Mapping
from typing import Any

from sim.frontend.inference.kinds import WHOLES, Kind, Sort, Type, library_name, record_of, sorts_of, type_of, typed_as
from sim.frontend.inference.operands import lists_in
from sim.frontend.python.syntax import (
    expression,
    is_telling,
    rules_of,
    statements,
    stored_names,
    through,
)

_EQUALITIES = (ast.Eq, ast.NotEq)
_MEMBERSHIPS = (ast.In, ast.NotIn)


def _is_a_move(node: ast.AST) -> bool:
    return type_of(node).may_be(Sort.MOVE)


def _holds_moves(node: ast.AST) -> bool:
    return Sort.MOVE in sorts_of(type_of(node).items)


def _as_list(node: Any, model: ast.AST) -> Any:
    """Give a new node the type of a list with the items of this one."""
    node.inferred = type_of(model)._replace(kinds={Kind(Sort.LIST)})
    return node


def _root(node: ast.AST) -> ast.AST:
    return _root(node.value) if isinstance(node, ast.Subscript | ast.Attribute) else node


class _MoveRewriter(ast.NodeTransformer):
    """Rewrites one function. `constants` are the names outside it."""

    def __init__(self, function: ast.FunctionDef, constants: Mapping[str, Any], is_a_rule: bool) -> None:
        self._record = record_of(function)
        own = stored_names(function) | {one.arg for one in ast.walk(function) if isinstance(one, ast.arg)}
        self._constants = {name: value for name, value in constants.items() if name not in own}
        self._is_telling = not is_a_rule
        self._taken_apart: set[ast.AST] = set()

    def _helper(self, name: str, *given: ast.expr) -> Any:
        return through(name, expression(self._record, given[0]), *given)

    def _packed(self, node: ast.expr) -> Any:
        return typed_as(self._helper("__packed__", node), node)

    def _each_packed(self, node: ast.expr) -> Any:
        """numba cannot loop over a constant whose tuples differ in length, so that one is written out."""
        constant = self._constants.get(getattr(node, "id", ""), ())
        if len({len(item) if isinstance(item, tuple) else -1 for item in constant}) > 1:
            items = [expression(f"ALL[{place}]", node, ALL=copy.copy(node)) for place in range(len(constant))]
            return _as_list(ast.copy_location(ast.List([*map(self._packed, items)], ast.Load()), node), node)
        one = self._packed(expression("_move", node))
        return _as_list(expression("[ONE for _move in ALL]", node, ONE=one, ALL=node), node)

    def _is_constant(self, node: ast.AST) -> bool:
        return getattr(_root(node), "id", "") in self._constants

    def visit(self, node: Any) -> Any:
        if preface := vars(node).get("preface"):
            node.preface = self.generic_visit(ast.Module(preface, [])).body  # type: ignore[attr-defined]
        if self._is_constant(node) and not (_is_a_move(node) or _holds_moves(node)):
            return self._within_indexes(node)
        was_telling = self._is_telling
        self._is_telling |= is_telling(node)
        parts = [*lists_in(node), *(node.args if library_name(node) == "len" else ())]
        self._taken_apart |= {part for part in parts if _is_a_move(part)}
        new = self._within_indexes(node) if self._is_constant(node) else super().visit(node)
        self._is_telling = was_telling
        is_read = isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        return self._as_used(self._as_made(new, node), node) if is_read and not isinstance(node, ast.Starred) else new

    def _within_indexes(self, node: Any) -> Any:
        """A constant keeps its own tuples."""
        if isinstance(node, ast.Subscript):
            node.slice = self.visit(node.slice)
            self._within_indexes(node.value)
        return node

    def _as_made(self, new: Any, node: ast.expr) -> Any:
        is_foreign = self._is_constant(node) or library_name(node) in ("zip", "enumerate")
        is_returned = isinstance(node, ast.Call) and type_of(node.func).may_be(Sort.FUNCTION)
        if _is_a_move(node) and (is_foreign or is_returned or isinstance(node, ast.Tuple | ast.BinOp)):
            return self._packed(new)
        return self._each_packed(new) if _holds_moves(node) and is_foreign else new

    def _as_used(self, new: Any, node: ast.expr) -> Any:
        if node in self._taken_apart:
            return _as_list(self._helper("__parts__", new), node)
        if self._is_telling and (_is_a_move(node) or _holds_moves(node)):
            return typed_as(self._helper("__spelt__", new), node)
        return new

    def _whole(self, move: ast.expr) -> Any:
        self._taken_apart.discard(move)
        return self.visit(move)

    def _part(self, move: ast.expr, place: int, target: ast.Tuple | ast.List) -> Any:
        """Return the value of one of the names that a move is unpacked to."""
        numbers = (expression(str(number), move) for number in (place, len(target.elts)))
        part = self._helper("__part__", copy.deepcopy(move), *numbers)
        part.inferred = Type(type_of(move).items, set(), type_of(move).items)
        return part

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if _is_a_move(node.value) and type_of(node.slice).is_only(*WHOLES) and isinstance(node.ctx, ast.Load):
            return typed_as(self._helper("__part__", self._whole(node.value), self.visit(node.slice)), node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        match library_name(node), node.args:
            case "len", [move] if _is_a_move(move):
                return typed_as(self._helper("__length__", self._whole(move)), node)
            case "isinstance", [move, ast.Name("tuple")] if _is_a_move(move):
                return typed_as(through("__is_compound__", self._whole(move)), node)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        left = node.left
        sign = node.ops[0]
        right = node.comparators[0]
        if isinstance(sign, _EQUALITIES) and (_is_a_move(left) or _is_a_move(right)):
            test = self._helper("__same_move__", self._packed(self.visit(left)), self._packed(self.visit(right)))
        elif isinstance(sign, _MEMBERSHIPS) and _is_a_move(right):
            self._taken_apart.add(right)
            return self.generic_visit(node)
        elif isinstance(sign, _MEMBERSHIPS) and (_is_a_move(left) or _holds_moves(right)):
            if type_of(right).is_a_zone:
                return self.generic_visit(node)
            test = self._helper("__among_moves__", self._packed(self.visit(left)), self._listed(right))
        else:
            return self.generic_visit(node)
        return typed_as(
            expression("not TEST", node, TEST=test) if isinstance(sign, ast.NotEq | ast.NotIn) else test, node
        )

    def _listed(self, node: ast.expr) -> Any:
        """Return some moves to compare with, whose tuples need never have been offered."""
        if isinstance(node, ast.Tuple | ast.List) and not any(isinstance(one, ast.Starred) for one in node.elts):
            return ast.copy_location(ast.Tuple([self._packed(self.visit(one)) for one in node.elts], ast.Load()), node)
        return self.visit(node) if _holds_moves(node) or not self._is_constant(node) else self._each_packed(node)

    def _unpacked(self, target: Any, name: str) -> list[ast.stmt]:
        move = expression(name, target)
        parts = ((one, self._part(move, place, target)) for place, one in enumerate(target.elts))
        return [line for one, part in parts for line in statements("NAME = PART", target, NAME=one, PART=part)]

    def visit_Assign(self, node: ast.Assign) -> Any:
        (target, *more) = node.targets
        if more or not (_is_plain_tuple(target) and _is_a_move(node.value)):
            return self.generic_visit(node)
        lines = [*statements("_whole = MOVE", node, MOVE=self._whole(node.value)), *self._unpacked(target, "_whole")]
        vars(lines[0])["preface"] = vars(node).get("preface", [])
        return lines

    def visit_For(self, node: ast.For) -> Any:
        unpacks = _is_plain_tuple(node.target) and _holds_moves(node.iter)
        self.generic_visit(node)
        if unpacks:
            node.body[:0] = self._unpacked(node.target, "_whole")
            node.target = ast.copy_location(ast.Name("_whole", ast.Store()), node.target)
        return node

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        unpacking = [loop for loop in node.generators if _is_plain_tuple(loop.target) and _holds_moves(loop.iter)]
        self.generic_visit(node)
        for loop in unpacking:
            target: Any = loop.target
            name = f"_whole{target.lineno}_{target.col_offset}"
            loop.target = ast.copy_location(ast.Name(name, ast.Store()), target)
            later = node.generators[node.generators.index(loop) + 1 :]
            parts = {one.id: self._part(expression(name, one), place, target) for place, one in enumerate(target.elts)}
            filling = _Substitution(parts)
            node.elt = filling.visit(node.elt)
            loop.ifs = [filling.visit(test) for test in loop.ifs]
            for other in later:
                filling.visit(other)
        return node

    visit_GeneratorExp = visit_ListComp


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> Any:
        is_replaced = node.id in self._values and isinstance(node.ctx, ast.Load)
        return typed_as(copy.deepcopy(self._values[node.id]), node) if is_replaced else node


def _is_plain_tuple(target: ast.AST) -> bool:
    return isinstance(target, ast.Tuple | ast.List) and not any(isinstance(one, ast.Starred) for one in target.elts)


def with_packed_moves(tree: ast.Module, constants: Mapping[str, Any]) -> ast.Module:
    """Return a copy of a file's tree, with its compound moves packed."""
    tree = copy.deepcopy(tree)
    rules = rules_of(tree)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        if record_of(function) and any(_is_a_move(node) or _holds_moves(node) for node in ast.walk(function)):
            rewriter = _MoveRewriter(function, constants, function in rules)
            function.body = rewriter.generic_visit(ast.Module(function.body, [])).body  # type: ignore[attr-defined]
    return tree
