"""Rewriting a game that has cards, so that a card indexes its columns and equals its id."""

import ast
from typing import Any

from sim.frontend.rewriting.kit_usage import Usage
from sim.frontend.rewriting.word_syntax import through

USUAL_COLUMNS = ("id", "copies")


def _is_number(node: ast.expr) -> bool:
    is_constant = isinstance(node, ast.Constant) and not isinstance(node.value, str)
    return is_constant or isinstance(node, ast.BinOp | ast.UnaryOp)


class CardRewriter(ast.NodeTransformer):
    """The helpers that it calls are the kit's `CARD_HELPERS`."""

    def __init__(self, usage: Usage) -> None:
        self._columns = {*usage.columns, *USUAL_COLUMNS}
        self._on_cards = usage.on_cards

    def visit_Module(self, node: ast.Module) -> ast.Module:
        for function in (line for line in node.body if isinstance(line, ast.FunctionDef)):
            function.body = [self.visit(line) for line in function.body]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        match node.value:
            case ast.Attribute(ast.Name(record) as s, name) if name in self._columns or name in self._on_cards:
                node.slice = through("__card__", ast.copy_location(ast.Name(record, ast.Load()), s), node.slice)
                if name in self._on_cards:
                    number = ast.copy_location(ast.Constant(self._on_cards.index(name)), s)
                    node.value = ast.copy_location(ast.Attribute(s, "_on_cards", ast.Load()), s)
                    node.slice = ast.copy_location(ast.Tuple([node.slice, number], ast.Load()), s)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        left = node.left
        right = node.comparators[0]
        sign = node.ops[0]
        if len(node.ops) > 1 or _is_number(left):
            return node
        if isinstance(sign, ast.Eq | ast.NotEq) and not _is_number(right):
            return through("__same__" if isinstance(sign, ast.Eq) else "__differ__", left, right, at=node)
        if isinstance(sign, ast.In | ast.NotIn):
            found = through("__among__", left, right, at=node)
            return found if isinstance(sign, ast.In) else ast.copy_location(ast.UnaryOp(ast.Not(), found), node)
        return node
