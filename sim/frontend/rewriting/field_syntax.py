"""Rewriting how a game's functions reach its fields: a column by a card, a zone by its number, an array by a player."""

import ast
import copy
from typing import Any

from sim.frontend.inference.kinds import CODES, WHOLES, Sort, type_of, typed_as
from sim.frontend.python.syntax import expression, statements, through
from sim.frontend.rewriting.typed_syntax import OperationRewriter, is_none
from sim.frontend.words import number_of


class TypedRewriter(OperationRewriter):
    """Rewrites the fields and the operations in one pass, since an assignment such as `s.cost[card] += 1` is both."""

    def _rows_by_player(self, node: ast.AST) -> bool:
        """Whether this is a field with a row for each player, and with room for more than may be playing."""
        game = self._game
        if not (isinstance(node, ast.Attribute) and type_of(node.value).may_be(Sort.RECORD)):
            return False
        declared = game.state.get(node.attr) or game.zones.get(node.attr)
        rows = getattr(declared, "shape", ())[:1] or (game.most_players,)
        return bool(declared and declared.each_player) and rows != game.seats.counts

    def _zone(self, field: ast.AST, seat: ast.expr | None) -> Any:
        """Work a zone's number out, rather than read and check it. Returns None for any other field."""
        zones = self._game.zones
        if not (isinstance(field, ast.Attribute) and type_of(field.value).may_be(Sort.RECORD) and field.attr in zones):
            return None
        if zones[field.attr].each_player == (seat is None):
            return None
        before = [zone.each_player for zone in zones.values()][: list(zones).index(field.attr)]
        parts = {"SHARED": before.count(False), "OWN": before.count(True), "GAME": field.value}
        number = expression("__zone__(GAME, SHARED, OWN)", field, **parts)
        if seat is not None:
            number.args.append(through("__seat__", copy.deepcopy(field.value), self.visit(seat)))
        return number

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if zone := self._zone(node, None):
            return zone
        if node.attr == "value" and type_of(node.value).may_be(Sort.MEMBER):
            return through("__move__", self.visit(node.value))
        is_cut = self._rows_by_player(node) and isinstance(node.ctx, ast.Load) and node not in self._kept_whole
        self.generic_visit(node)
        return expression("FIELD[: GAME.players]", node, FIELD=node, GAME=copy.deepcopy(node.value)) if is_cut else node

    def _index_by_name(self, node: ast.Subscript) -> None:
        """Where a word is an index, it stands for its place. A copy of an array may have any array's words."""
        last = node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice
        owner = type_of(node.value)
        declared = self._game.named_places
        if declared and type_of(last).may_be(Sort.WORD) and owner.is_only(Sort.ARRAY, Sort.LIST, Sort.TUPLE):
            fields = {getattr(detail, "name", "") for detail in owner.details(Sort.ARRAY)}
            choices = sorted({declared[name] for name in fields & declared.keys() or declared})
            pairs = {(number_of(word), place) for words in choices for place, word in enumerate(words)}
            words = [word for word, _ in pairs]
            places = expression(repr(tuple(sorted(pair for pair in pairs if words.count(pair[0]) == 1))), last)
            self._roles[last] = lambda word: through("__place_of__", word, places)

    def visit_Subscript(self, node: Any) -> Any:
        field = node.value
        self._index_by_name(node)
        first = node.slice.elts[0] if isinstance(node.slice, ast.Tuple) else node.slice
        is_one = not (isinstance(node.slice, ast.Slice) or type_of(node.slice).may_be(Sort.LIST, Sort.TUPLE))
        if is_one and (zone := self._zone(field, node.slice)):
            return zone
        if self._rows_by_player(field) and type_of(first).is_only(*WHOLES, *CODES):
            self._kept_whole.add(field)
            self._roles[first] = lambda seat: through("__seat__", copy.deepcopy(field.value), seat)
        if not (type_of(field).is_only(Sort.COLUMN) and isinstance(field, ast.Attribute)):
            if isinstance(node.ctx, ast.Store) and isinstance(field, ast.Subscript):
                self._kept_whole.add(field)
            return self.generic_visit(node)
        may_be_id = type_of(node.slice).may_be(Sort.WORD, Sort.UNKNOWN) or not type_of(node.slice).may_be(Sort.CARD)
        node.slice = through(
            "__card_or_id__" if may_be_id else "__card__", copy.deepcopy(field.value), self.visit(node.slice)
        )
        if field.attr in self._game.on_cards:
            place = self._game.on_cards.index(field.attr)
            node.value = expression("GAME._on_cards", field, GAME=field.value)
            node.slice = expression("CARD, PLACE", field, CARD=node.slice, PLACE=place)
        is_listed = type_of(node).may_be(Sort.LIST) and isinstance(node.ctx, ast.Load) and node not in self._kept_whole
        return through("__words_of__", node) if is_listed else node

    def _is_by_id(self, node: ast.AST) -> bool:
        is_a_cell = isinstance(node, ast.Subscript) and type_of(node.value).is_only(Sort.COLUMN)
        return is_a_cell and type_of(node.slice).may_be(Sort.WORD)  # type: ignore[attr-defined]

    def _store(self, cell: Any, sign: ast.operator | None, value: ast.expr) -> list[ast.stmt]:
        """Assign to a place whose index is worked out once. An id stands for each of its copies."""
        lines: list[ast.stmt] = []
        is_by_id = self._is_by_id(cell)
        if isinstance(cell, ast.Subscript) and not isinstance(cell.slice, ast.Slice | ast.Tuple):
            lines = statements("_key = KEY", cell, KEY=self.visit(cell.slice))
            key = "__nth_copy__(GAME, _key, _copy)" if is_by_id else "_key"
            cell.slice = typed_as(expression(key, cell, GAME=getattr(cell.value, "value", "")), cell.slice)
        lines += statements("_value = VALUE", cell, VALUE=value)
        new = expression("_value", cell)
        if sign:
            before = copy.deepcopy(cell)
            before.ctx = ast.Load()
            new = ast.copy_location(ast.BinOp(self._as_number(self.visit(before)), sign, new), cell)
        self._roles.pop(cell, None)
        store = statements("CELL = NEW", cell, CELL=self.visit(cell), NEW=new)
        if is_by_id:
            store = statements(
                "for _copy in range(__copies__(GAME, _key)): STORE", cell, GAME=self._record, STORE=store
            )
        return lines + store

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if self._is_by_id(node.target) or (node.target in self._roles and type_of(node.target).may_be(*CODES)):
            return self._store(node.target, node.op, self.visit(node.value))
        self._roles.pop(node.target, None)
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        if is_none(node.value) and any(type_of(target).may_be(Sort.CARD) for target in node.targets):
            node.value = expression("__NO_CARD__", node.value)
        later: list[ast.stmt] = []
        for targets in (node.targets, *(one.elts for one in node.targets if isinstance(one, ast.Tuple))):
            for place, target in enumerate(targets):
                if self._is_by_id(target):
                    targets[place] = ast.copy_location(ast.Name(f"_stored{target.col_offset}", ast.Store()), target)
                    later += self._store(target, None, expression(f"_stored{target.col_offset}", target))
        return [self.generic_visit(node), *later]
