"""Rewriting a game's file so that its words are numbers in the rules, and words again in what is said."""

import ast
from typing import Any

from sim.frontend.python.syntax import TELLERS, called_name, kit_names, through
from sim.frontend.words import number_of

_GIVING_NUMBERS = ("__cards_in__", "__words_of__", "__zone__", "__part__", "__parts__")


class _Numbering(ast.NodeTransformer):
    """For the rules. What they `say` is left to `telling`."""

    def __init__(self, telling: ast.NodeTransformer) -> None:
        self._telling = telling

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.copy_location(ast.Constant(number_of(node.value)), node) if isinstance(node.value, str) else node

    def visit_Raise(self, node: ast.AST) -> ast.AST:
        return node

    visit_JoinedStr = visit_Raise

    def visit_Expr(self, node: ast.Expr) -> Any:
        if called_name(node.value) in TELLERS:
            return self._telling.visit(node)
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.visit(node.test)
        return node


class _Telling(ast.NodeTransformer):
    """For code that is never compiled. What it reads comes as words, and what it hands to a rule goes as numbers."""

    def __init__(self, rules: set[str], of_kit: set[str]) -> None:
        self._rules = rules
        self._of_kit = of_kit

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return through("__words__", node) if isinstance(node.ctx, ast.Load) else node

    visit_Attribute = visit_Name

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """Of a field, only the place that is read need become a word."""
        if not (isinstance(node.value, ast.Attribute) and isinstance(node.ctx, ast.Load)):
            return self.generic_visit(node)
        node.slice = self.visit(node.slice)
        return through("__words__", node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func if isinstance(node.func, ast.Name) else None
        self.generic_visit(node)
        node.func = name or node.func
        if not name or name.id not in self._rules:
            return through("__words__", node) if name and name.id in self._of_kit else node
        node.args = [one if isinstance(one, ast.Starred) else through("__numbers__", one) for one in node.args]
        for keyword in node.keywords:
            keyword.value = through("__numbers__", keyword.value)
        return through("__words__", node)

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.guard = node.guard and self.visit(node.guard)
        node.body = [self.visit(line) for line in node.body]
        return node


def with_numbers(tree: ast.Module, rules: set[str]) -> ast.Module:
    """Give numbers to the words in a file's constants and `rules`, which are as `names_in_rules` gives them."""
    functions = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    telling = _Telling(rules & functions, {*kit_names(tree), *_GIVING_NUMBERS} - {*TELLERS})
    numbering = _Numbering(telling)
    body = list[ast.stmt]()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            rewriter = numbering if node.name in rules else telling
            node.body = [rewriter.visit(line) for line in node.body]
            node.args.defaults = [rewriter.visit(one) for one in node.args.defaults]
            body.append(node)
        elif isinstance(node, ast.Expr) or getattr(node, "module", "") == "__future__":
            body.append(telling.visit(node))
        else:
            body += [telling.visit(node), *ast.parse(f"__number_all__(globals(), {sorted(rules)})").body]
    return ast.Module(body, [])
