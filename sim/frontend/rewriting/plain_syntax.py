"""Rewriting Python's richer forms as plainer ones of the same meaning, so that later steps have fewer to know."""

import ast
import copy
from typing import Any

from sim.frontend.python.syntax import called_name, expression, statements, stored_names

_EQUALITIES = (ast.Eq, ast.NotEq, ast.In, ast.NotIn, ast.Is, ast.IsNot)
_SIMPLE_PATTERNS = (ast.MatchValue, ast.MatchSingleton, ast.MatchAs, ast.MatchOr, ast.MatchSequence)


def _all_of(tests: list[ast.expr], at: ast.AST, joined_by: type[ast.boolop] = ast.And) -> ast.expr:
    if len(tests) > 1:
        return ast.copy_location(ast.BoolOp(joined_by(), tests), at)
    return tests[0] if tests else ast.copy_location(ast.Constant(True), at)


def _test_for(pattern: ast.pattern, subject: ast.expr, captures: list[ast.stmt]) -> ast.expr:
    """Return the test that a pattern makes. What it captures is assigned beforehand, by `captures`."""
    subject = copy.deepcopy(subject)
    match pattern:
        case ast.MatchValue(value):
            return expression("SUBJECT == VALUE", pattern, SUBJECT=subject, VALUE=value)
        case ast.MatchSingleton(value):
            return expression(f"SUBJECT is {value}", pattern, SUBJECT=subject)
        case ast.MatchOr(choices):
            return _all_of([_test_for(one, subject, captures) for one in choices], pattern, ast.Or)
        case ast.MatchSequence(parts):
            tests = [expression("len(SUBJECT) == SIZE", pattern, SUBJECT=subject, SIZE=len(parts))]
            for place, part in enumerate(parts):
                inner: list[ast.stmt] = []
                tests.append(_test_for(part, expression("SUBJECT[AT]", part, SUBJECT=subject, AT=place), inner))
                # A tuple's length is known, and a list may be too short to capture from.
                for line in inner:
                    line.value = expression("ITEM if FITS else 0", part, ITEM=line.value, FITS=copy.deepcopy(tests[0]))  # type: ignore[attr-defined]
                captures += inner
            return _all_of(tests, pattern)
    assert isinstance(pattern, ast.MatchAs)
    if pattern.name:
        captures += statements("NAME = SUBJECT", pattern, NAME=pattern.name, SUBJECT=subject)
    return _all_of([_test_for(pattern.pattern, subject, captures)] if pattern.pattern else [], pattern)


def _used_twice(value: ast.expr) -> tuple[ast.expr, ast.expr]:
    """Return an expression for a value's first use and one for its second, so that any call in it is made once."""
    if not any(isinstance(node, ast.Call) for node in ast.walk(value)):
        return value, copy.deepcopy(value)
    name = f"_once{value.col_offset}"
    return expression("(NAME := VALUE)", value, NAME=name, VALUE=value), expression(name, value)


class _Simplifier(ast.NodeTransformer):
    def __init__(self, own_names: set[str]) -> None:
        self._own_names = own_names

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        patterns = (one for case in node.cases for one in ast.walk(case.pattern) if isinstance(one, ast.pattern))
        if not all(isinstance(one, _SIMPLE_PATTERNS) for one in patterns):
            return node
        name = f"_subject{node.col_offset}"
        lines: list[ast.stmt] = []
        for case in reversed(node.cases):
            captures: list[ast.stmt] = []
            test = _test_for(case.pattern, expression(name, case.pattern), captures)
            test = _all_of([test, *filter(None, [case.guard])], case.pattern)
            lines = [*captures, ast.copy_location(ast.If(test, case.body, lines), case.pattern)]
        return [*statements("NAME = SUBJECT", node.subject, NAME=name, SUBJECT=node.subject), *lines]

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) == 1 or not any(isinstance(sign, _EQUALITIES) for sign in node.ops):
            return node
        tests: list[ast.expr] = []
        left = node.left
        for sign, right in zip(node.ops, node.comparators, strict=True):
            first, again = (right, right) if right is node.comparators[-1] else _used_twice(right)
            tests.append(ast.copy_location(ast.Compare(left, [sign], [first]), node))
            left = again
        return _all_of(tests, node)

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = called_name(node) if isinstance(node.func, ast.Name) else ""
        match node.args, node.keywords:
            case _ if name in self._own_names:
                return node
            case [items], [] if name in ("any", "all") and not isinstance(items, ast.GeneratorExp):
                return expression(f"{name}(_item for _item in ITEMS)", node, ITEMS=items)
            case [_], [ast.keyword("key", ast.Name() as key) as given, *_] if name == "sorted":
                given.value = expression("lambda _item: KEY(_item)", key, KEY=key)
            case [items], [ast.keyword("key", key)] if name in ("min", "max"):
                item, score = "_item", expression("KEY(_item)", key, KEY=key)
                if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
                    item, score = key.args.args[0].arg, key.body
                # Of equals, Python takes the first.
                scored = f"[(SCORE, {'-' * (name == 'max')}_place, ITEM) for _place, ITEM in enumerate(ITEMS)]"
                return expression(f"{name}({scored})[2]", node, SCORE=score, ITEM=item, ITEMS=items)
        return node


def simplified(tree: ast.Module) -> ast.Module:
    own_names = stored_names(tree) | {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    for node in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        _Simplifier(own_names).visit(node)
    return tree
