"""Rewriting the rules of a game with cards in play, so that its auras are up to date whenever a number is read.

Each change to a field is noted, which also lets a lasting effect be undone. `kit/rules/lasting.py` has the helpers.
"""

import ast
import copy
from collections.abc import Collection, Sequence
from typing import Any

from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.changes import (
    Cell,
    Origins,
    Reach,
    arrays_in,
    cell_of,
    changeable_fields,
    fields_in,
    stale_bit,
    targets_of,
    unrecorded_in,
)
from sim.frontend.inference.kinds import Sort, library_name, record_of, type_of, typed_as
from sim.frontend.python.syntax import expression, rule_nodes, statements, through


class _ChangeRewriter(ast.NodeTransformer):
    """Rewrites one function. Auras may change the fields that are `aural`, and any effect those that are `noted`."""

    def __init__(
        self, function: ast.FunctionDef, game: Declared, aural: set[str], noted: set[str], origins: Origins
    ) -> None:
        self._function = function
        self._origins = origins
        self._record = record_of(function)
        self._game = game
        self._aural = aural
        self._noted = noted

    def _cell(self, node: ast.AST) -> Cell | None:
        return cell_of(node, self._record, self._game)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr in self._aural and getattr(node.value, "id", "") == self._record:
            node.value = through("__present__", node.value)
            return node
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        """A variable may stand for a row of a field."""
        if isinstance(node.ctx, ast.Load) and arrays_in(node) & self._aural:
            return typed_as(through("__up_to_date__", expression(self._record, node), node), node)
        return node

    def visit_Subscript(self, node: Any) -> Any:
        is_aural = getattr(node.value, "attr", "") == "_on_cards" and self._cell(node).field in self._aural  # type: ignore[union-attr]
        self.generic_visit(node)
        if is_aural:
            node.value.value = through("__present__", node.value.value)
        return node

    def _sizes(self, field: str) -> tuple[int, ...]:
        """Of each index of a field, or 0 for one that picks a card. A place is counted within the card's own row."""
        game = self._game
        if field in game.state:
            return game.state[field].shape
        if field in game.on_cards:
            return 0, 0
        return (0, game.columns[field].width) if field in game.columns else ()

    def _watched(self, lines: list[Any], fields: set[str], is_afresh: bool) -> list[ast.stmt]:
        """Wrap lines that change a part of an array, and call nothing."""
        numbers = (changeable_fields(self._game).index(name) for name in fields if is_afresh)
        template = "__hold__(GAME, AFRESH)\nLINES\n__release__(GAME, AFRESH)"
        return statements(template, lines[0], GAME=self._record, AFRESH=sum(set(map(stale_bit, numbers))), LINES=lines)

    def _kept(self, name: str, value: ast.expr) -> list[ast.stmt]:
        return statements("NAME = VALUE", value, NAME=name, VALUE=self.visit(value))

    def _changed_by(self, node: ast.AST) -> set[str]:
        cell = self._cell(node)
        return {cell.field} if cell else unrecorded_in(node, self._record, self._game)

    def _store(self, target: ast.expr, sign: ast.operator | None, value: str, is_afresh: bool) -> list[ast.stmt]:
        """Assign the variable `value`. A number that is set `afresh` owes nothing to what it was."""
        if not (cell := self._cell(target)):
            fields = unrecorded_in(target, self._record, self._game)
            lines = statements("TARGET = VALUE", target, TARGET=self.visit(target), VALUE=value)
            return self._watched(lines, fields, is_afresh) if fields else lines
        lines = []
        place = "0"
        for axis, (index, size) in enumerate(zip(cell.indexes, self._sizes(cell.field), strict=False)):
            lines += statements(f"_index{axis} = INDEX", target, INDEX=self.visit(index))
            place = f"({place}) * {size} + _index{axis} % {size}" if size else place
        indexes = ", ".join(f"_index{axis}" for axis in range(len(cell.indexes)))
        is_on_a_card = cell.field in self._game.on_cards
        stored = f"GAME.{'_on_cards' if is_on_a_card else cell.field}" + (f"[{indexes}]" if indexes else "")
        new = expression(value, target)
        new = ast.copy_location(ast.BinOp(expression("_was", target), sign, new), target) if sign else new
        number = changeable_fields(self._game).index(cell.field)
        card = "_index0" if is_on_a_card or cell.field in self._game.columns else "-1"
        template = (
            ["__present__(GAME)"] if cell.field in self._aural and not isinstance(sign, ast.Add | ast.Sub) else []
        )
        template += [f"_was = {stored}", f"{stored} = NEW", f"__touched__(GAME, {number})"]
        if cell.field in self._game.columns:
            template.append(f"__altered__(GAME, {number}, {place}, {card}, {stored} - _was)")
        if cell.field in self._noted:
            template.append(f"__noted__(GAME, {number}, {place}, {card}, {stored} - _was, {is_afresh})")
        return lines + statements("\n".join(template), target, GAME=self._record, NEW=new)

    def _after_lending(self, node: ast.stmt) -> list[Any]:
        """Return the line that follows one which gives an array to a function, since that may change it."""
        calls = (
            one for one in rule_nodes(node) if isinstance(one, ast.Call) and type_of(one.func).may_be(Sort.FUNCTION)
        )
        lends = any(arrays_in(given) for call in calls for given in call.args)
        return statements("GAME._stale = -1", node, GAME=self._record) if lends else []

    def visit_Call(self, node: ast.Call) -> Any:
        if library_name(node) == "pay":
            node.func = expression("__pay__", node)
            node.args.insert(0, expression(self._record, node))
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        after = self._after_lending(node)
        match node.value:
            case ast.Call(ast.Attribute(array, "fill"), [value]) if arrays_in(array):
                (line,) = statements("ARRAY[:] = VALUE", node, ARRAY=array, VALUE=value)
                return self.visit(line)
            case ast.Call(_, given) if after and self._record not in (getattr(one, "id", "") for one in given):
                lines = [line for k, one in enumerate(given) for line in self._kept(f"_given{k}", one)]
                given[:] = [expression(f"_given{k}", node) for k in range(len(given))]
                return [*lines, *self._watched([node], set(), False)]
            case ast.Call(ast.Attribute(array, "sort")) if arrays_in(array):
                after = statements("GAME._stale = -1", node, GAME=self._record)
        return [self.generic_visit(node), *after]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        after = self._after_lending(node)
        fields = self._changed_by(node.target) | self._changed_by(node)
        if not fields:
            return [self.generic_visit(node), *after]
        lines = self._kept("_change", node.value)
        if self._cell(node.target):
            return [*lines, *self._store(node.target, node.op, "_change", False), *after]
        node.value = expression("_change", node)
        return [*lines, *self._watched([self.generic_visit(node)], fields, False), *after]

    def visit_Assign(self, node: ast.Assign) -> Any:
        after = self._after_lending(node)
        targets = targets_of(node)
        if not any(map(self._changed_by, targets)):
            return [self.generic_visit(node), *after]
        stores = []
        for place, target in enumerate(targets):
            indexes = (one.slice for one in ast.walk(target) if isinstance(one, ast.Subscript))
            read = self._origins.of(node.value, self._function) | fields_in(node.value, self._record, self._game)
            read = read.union(*(fields_in(one, self._record, self._game) for one in indexes if not self._cell(target)))
            stores += self._store(copy.deepcopy(target), None, f"_change{place}", not self._changed_by(target) & read)
        names = (ast.copy_location(ast.Name(f"_change{place}", ast.Store()), node) for place in range(len(targets)))
        for place, whole in enumerate(node.targets):
            if isinstance(whole, ast.Tuple | ast.List):
                whole.elts = [next(names) for _ in whole.elts]
            else:
                node.targets[place] = next(names)
        node.value = self.visit(node.value)
        return [node, *stores, *after]


def note_changes(trees: Collection[ast.Module], game: Declared, effects: Sequence[Reach]) -> None:
    aural = {field for effect in effects if not (effect.calls or effect.unrecorded) for field in effect.changed}
    noted = {field for effect in effects for field in effect.changed}
    origins = Origins(game, trees)
    for function in (node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)):
        if record_of(function):
            rewriter = _ChangeRewriter(function, game, aural, noted, origins)
            function.body = rewriter.generic_visit(ast.Module(function.body, [])).body  # type: ignore[attr-defined]
