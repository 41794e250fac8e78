"""Rewriting a game's functions by their types, so that operations on cards, words and zones mean what they read.

The helpers that the new code calls are in `kit/rules/operations.py`. An operation on plain numbers is left as it is.
"""

import ast
import copy
from collections.abc import Callable, Sequence
from typing import Any

from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.kinds import (
    CODES,
    COLLECTIONS,
    Sort,
    library_name,
    naming_of,
    record_of,
    sorts_of,
    type_of,
    typed_as,
)
from sim.frontend.inference.operands import arrays_tested_in, lists_in, lists_of_numbers_in, numbers_in, tests_in
from sim.frontend.python.syntax import argument, called_name, expression, is_telling, rules_of, through
from sim.frontend.words import number_of


def put_before(line: ast.AST, lines: list[ast.stmt]) -> None:
    """Have the rewriter put these lines before this one."""
    vars(line).setdefault("preface", []).extend(lines)


def is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


class OperationRewriter(ast.NodeTransformer):
    """`namings` are the classes whose members the game shows by name."""

    def __init__(self, game: Declared, namings: Sequence[Any]) -> None:
        self._game = game
        self._namings = namings
        self._record = ""
        self._parameters: set[str] = set()
        self._is_telling = False
        self._roles: dict[ast.AST, Callable[[ast.expr], ast.expr]] = {}
        self._tests: set[ast.AST] = set()
        self._kept_whole: set[ast.AST] = set()
        words = (one.words for table in game.tables.values() for one in table.values() if one.kind == "column")
        self._letters = (0, *sorted({number_of(word) for some in words for word in some}))

    def rewritten(self, tree: ast.Module) -> ast.Module:
        tree = copy.deepcopy(tree)
        rules = rules_of(tree)
        for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
            self._record = record_of(function)
            self._parameters = {one.arg for one in function.args.args} - {"question"}
            self._is_telling = function not in rules
            function.body = self.generic_visit(ast.Module(function.body, [])).body  # type: ignore[attr-defined]
        return tree

    def visit(self, node: Any) -> Any:
        if preface := vars(node).pop("preface", None):
            lines = [self.visit(line) for line in (*preface, node)]
            return [one for line in lines for one in (line if isinstance(line, list) else [line])]
        was_telling = self._is_telling
        self._is_telling |= is_telling(node)
        self._give_roles(node)
        new = super().visit(node)
        self._is_telling = was_telling
        if not isinstance(node, ast.expr):
            return new
        new = typed_as(self._named(typed_as(new, node)), node)
        return self._roles.pop(node)(new) if node in self._roles else new

    def _give_roles(self, node: ast.AST) -> None:
        """Note what is to be done to some of a node's parts, once they have been rewritten themselves."""
        for part in numbers_in(node):
            is_text = any(type_of(one).may_be(Sort.WORD) for one in numbers_in(node))
            if not (self._is_telling and (is_text or not type_of(part).may_be(Sort.LETTER))):
                self._roles[part] = self._as_number
        for part in lists_of_numbers_in(node):
            may_have_cards = Sort.TUPLE in sorts_of(type_of(part).items) or self._is_telling
            if may_have_cards and not type_of(part).may_hold(Sort.LETTER):
                continue
            if isinstance(part, ast.ListComp | ast.GeneratorExp):
                self._roles[part.elt] = self._as_number
            elif called_name(node) != "sort":
                self._roles[part] = self._as_numbers
        for part in arrays_tested_in(node):
            if type_of(part).may_be(Sort.ARRAY) and type_of(part).may_hold(Sort.CARD):
                self._roles[part] = lambda cards: through("__card_if_any__", cards)
        for part in tests_in(node):
            self._as_test(part)
        for part in (part for part in lists_in(node) if type_of(part).is_a_zone and self._record):
            self._roles[part] = self._as_cards

    def _as_test(self, node: ast.expr) -> None:
        if isinstance(node, ast.BoolOp):
            self._tests.add(node)
            for value in node.values:
                self._as_test(value)
        else:
            self._roles[node] = self._as_truth

    def _helper(self, name: str, *given: ast.expr) -> Any:
        """Call a helper that takes the game."""
        return through(name, expression(self._record, given[-1]), *given)

    def _as_itself_or_zero(self, node: ast.expr) -> ast.expr:
        if type_of(node).may_be(Sort.ZONE) and self._record:
            return self._helper("__zone_if_any__", node)
        return through("__card_if_any__", node) if type_of(node).may_be(Sort.CARD) else node

    def _as_truth(self, node: ast.expr) -> ast.expr:
        plain = self._as_itself_or_zero(node)
        return through("__is_true__", plain) if type_of(node).may_be(Sort.LIST) else plain

    def _as_number(self, node: ast.expr) -> ast.expr:
        is_ordered = type_of(node).may_be(Sort.LIST, Sort.TUPLE) and type_of(node).may_hold(Sort.LETTER)
        if is_ordered or type_of(node).may_be(*CODES):
            return self._checked("__number__", node)
        return self._as_numbers(node) if type_of(node).may_be(Sort.ARRAY) else node

    def _as_numbers(self, node: ast.expr) -> ast.expr:
        return self._checked("__numbers_in__", node) if type_of(node).may_hold(*CODES) else node

    def _checked(self, helper: str, node: ast.expr) -> Any:
        return typed_as(through(helper, node, expression(repr(self._letters), node)), node)

    def _as_cards(self, node: ast.expr) -> Any:
        listed = self._helper("__cards_in__", node)
        kinds = type_of(node)
        listed.inferred = kinds._replace(kinds={kind._replace(sort=Sort.LIST) for kind in kinds.kinds})
        return listed

    def _named(self, node: Any) -> ast.expr:
        """In what is said, a number that stands for True or for a member of an IntEnum is shown as that."""
        is_read = isinstance(node, ast.Call) or isinstance(getattr(node, "ctx", None), ast.Load)
        naming = naming_of(type_of(node).leaves)
        if not (self._is_telling and is_read and naming in self._namings and not is_telling(node)):
            return node
        return expression("__named__(VALUE, PLACE)", node, VALUE=node, PLACE=self._namings.index(naming))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        """Where its value matters, as in `s.deck or s.aside`, whatever is false is made 0."""
        for value in node.values[:-1] if node not in self._tests else ():
            self._roles[value] = self._as_itself_or_zero
        return self.generic_visit(node)

    def _may_name(self, card: ast.expr, word: ast.expr) -> bool:
        """Whether these may be a card and its id. A bot's file may pass a card where the game passes a word."""
        is_given = getattr(card, "id", "") in self._parameters and type_of(card).may_be(Sort.WORD)
        return (
            self._game.has_cards
            and type_of(word).may_hold(Sort.WORD)
            and (is_given or type_of(card).may_hold(Sort.CARD))
        )

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        if node.ops[1:]:
            return node
        left = node.left
        (sign,) = node.ops
        (right,) = node.comparators
        may_name = self._may_name(left, right) or self._may_name(right, left)
        are_scalars = not any(type_of(side).may_be(*COLLECTIONS, Sort.UNKNOWN, Sort.NONE) for side in (left, right))
        match sign:
            case ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() if is_none(right) and type_of(left).may_be(Sort.CARD):
                test = through("__is_nothing__", left, at=node)
            case ast.Is() | ast.IsNot() if are_scalars:
                test = expression("LEFT == RIGHT", node, LEFT=left, RIGHT=right)
            case ast.Eq() | ast.NotEq() if may_name:
                test = through("__same__", left, right, at=node)
            case ast.In() | ast.NotIn() if type_of(right).is_a_zone and self._record:
                test = self._helper("__lies_in__", left, right)
            case ast.In() | ast.NotIn() if may_name or type_of(right).is_only(Sort.LIST):
                test = through("__among__", left, right, at=node)
            case _:
                return node
        is_denied = isinstance(sign, ast.IsNot | ast.NotEq | ast.NotIn)
        denial = "TEST == 0" if type_of(node).may_be(Sort.ARRAY) else "not TEST"
        return expression(denial, node, TEST=test) if is_denied else test

    def visit_Call(self, node: ast.Call) -> Any:
        name = library_name(node)
        self.generic_visit(node)
        match node:
            case ast.Call(_, [zone]) if name == "len" and type_of(zone).is_a_zone and self._record:
                return self._helper("__count__", zone)
            case ast.Call(ast.Attribute(items, "count" | "index" | "remove" as method), [item], []):
                if type_of(items).is_only(Sort.LIST, Sort.TUPLE, Sort.ARRAY):
                    return through(f"__{method}_item__", items, item, at=node)
            case ast.Call() if name == "decide":
                moves = type_of(argument(node, 2, "moves"))
                naming = naming_of(moves.leaves if Sort.MOVE in sorts_of(moves.items) else moves.items)
                if naming in self._namings:
                    place = ast.copy_location(ast.Constant(1 + self._namings.index(naming)), node)
                    node.keywords.append(ast.copy_location(ast.keyword("naming", place), node))
        return node
