"""Rewriting Python's richer forms as plainer ones of the same meaning, so that later steps have fewer to know."""

import ast
import copy
from inspect import isfunction
from typing import Any

from sim.compile.jit import BODIES
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.python.syntax import argument, called_name, expression, filled_in, kit_names, statements, stored_names

_EQUALITIES = (ast.Eq, ast.NotEq, ast.In, ast.NotIn, ast.Is, ast.IsNot)


def _all_of(tests: list[ast.expr], at: ast.AST, joined_by: type[ast.boolop] = ast.And) -> ast.expr:
    if len(tests) > 1:
        return ast.copy_location(ast.BoolOp(joined_by(), tests), at)
    return tests[0] if tests else ast.copy_location(ast.Constant(True), at)


def _matching(pattern: ast.pattern, subject: ast.expr) -> tuple[ast.expr, dict[str, ast.expr]]:
    """Return the test that a pattern makes, and what its names stand for if that holds."""
    subject = copy.deepcopy(subject)
    match pattern:
        case ast.MatchValue(value):
            return expression("SUBJECT == VALUE", pattern, SUBJECT=subject, VALUE=value), {}
        case ast.MatchSingleton(value):
            return expression(f"SUBJECT is {value}", pattern, SUBJECT=subject), {}
        case ast.MatchOr(choices):
            found = [_matching(one, subject) for one in choices]
            captures = found[-1][1]
            for test, own in reversed(found[:-1]):
                for name, value in own.items():
                    parts = {"FIRST": value, "TEST": copy.deepcopy(test), "LATER": captures[name]}
                    captures[name] = expression("FIRST if TEST else LATER", pattern, **parts)
            return _all_of([test for test, _ in found], pattern, ast.Or), captures
        case ast.MatchSequence():
            return _matching_items(pattern, subject)
    assert isinstance(pattern, ast.MatchAs | ast.MatchStar)
    inner = getattr(pattern, "pattern", None)
    test, captures = _matching(inner, subject) if inner else (_all_of([], pattern), {})
    return test, captures | ({pattern.name: subject} if pattern.name else {})


def _matching_items(pattern: ast.MatchSequence, subject: ast.expr) -> tuple[ast.expr, dict[str, ast.expr]]:
    size = len(pattern.patterns)
    star = next((place for place, part in enumerate(pattern.patterns) if isinstance(part, ast.MatchStar)), size)
    tests = [expression(f"len(ALL) == {size}" if star == size else f"len(ALL) >= {size - 1}", pattern, ALL=subject)]
    captures: dict[str, ast.expr] = {}
    for place, part in enumerate(pattern.patterns):
        rest = f"list(ALL[{place}:{place + 1 - size or ''}])"
        item = rest if place == star else f"ALL[{place if place < star else place - size}]"
        test, more = _matching(part, expression(item, part, ALL=subject))
        tests.append(test)
        captures |= more
    return _all_of(tests, pattern), captures


def _by_key(call: ast.Call, name: str, items: ast.expr, options: dict[Any, ast.expr]) -> Any:
    """Compare tuples that begin with the key, since numba can call no key that reads `s`. Equals keep their order."""
    key = options["key"]
    parts: dict[str, Any] = {"ITEM": "_item", "SCORE": expression("KEY(_item)", key, KEY=key), "ITEMS": items}
    if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
        parts |= {"ITEM": key.args.args[0].arg, "SCORE": key.body}
    parts["DOWN"] = options.get("reverse", name == "max")
    scored = "[(SCORE, _place * (1 - 2 * DOWN), ITEM) for _place, ITEM in enumerate(ITEMS)]"
    whole = f"[_one[2] for _one in sorted({scored}, reverse=DOWN)]" if name == "sorted" else f"{name}({scored})[2]"
    return expression(whole, call, **parts)


def _without_walrus(test: Any) -> tuple[list[ast.stmt], ast.expr]:
    """Take out a `:=` that a test begins with, which numba cannot always compile. Returns its line, and the test."""
    lines: list[ast.stmt] = []
    match test:
        case ast.NamedExpr(target, value):
            return statements("NAME = VALUE", test, NAME=target.id, VALUE=value), expression(target.id, test)
        case ast.UnaryOp(_, operand):
            lines, test.operand = _without_walrus(operand)
        case ast.Compare(left):
            lines, test.left = _without_walrus(left)
        case ast.BoolOp(_, values):
            lines, values[0] = _without_walrus(values[0])
    return lines, test


class _Simplifier(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, game: Declared) -> None:
        self._variables = stored_names(tree)
        self._own_names = self._variables | {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        self._of_kit = kit_names(tree)
        self._game = game

    def _one_by_one(self, call: ast.Call, record: ast.expr, moves: ast.expr) -> Any:
        """Write `decide_all` as a list of decisions. Its name then stands for `decide`."""
        seat = "_player"
        once = None
        if isinstance(moves, ast.Lambda) and len(moves.args.args) == 1:
            seat = moves.args.args[0].arg
            moves = moves.body
        elif isinstance(moves, ast.Name) and moves.id in self._functions:
            moves = expression("MOVES(GAME, _player)", moves, MOVES=moves, GAME=copy.deepcopy(record))
        elif isinstance(moves, ast.Attribute) and getattr(self._game.zones.get(moves.attr), "each_player", False):
            moves = expression("ZONE[_player]", moves, ZONE=moves)
        elif any(isinstance(one, ast.Call) for one in ast.walk(moves)):
            once = moves
            moves = expression("_moves_of_all", moves)
        asking = [record, expression(seat, call), moves, *filter(None, [argument(call, 2, "question")])]
        one = ast.copy_location(ast.Call(call.func, asking, []), call)
        template = f"[ONE {'for _moves_of_all in (ONCE,)' if once else ''} for SEAT in range(GAME.players)]"
        return expression(template, call, ONE=one, ONCE=once, SEAT=seat, GAME=copy.deepcopy(record))

    @property
    def _functions(self) -> set[str]:
        named = (pair for module in self._game.modules for pair in vars(module).items())
        return {name for name, value in named if isfunction(value) and BODIES in value.__globals__} - self._variables

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        lines, node.test = _without_walrus(node.test)
        return [*lines, node]

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        lines, test = ([], node.test) if node.orelse else _without_walrus(node.test)
        if lines:
            node.body[:0] = [*lines, *statements("if not TEST: break", test, TEST=test)]
            node.test = expression("True", test)
        return node

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        patterns = (one for case in node.cases for one in ast.walk(case.pattern) if isinstance(one, ast.pattern))
        if any(isinstance(one, ast.MatchClass | ast.MatchMapping) for one in patterns):
            return node
        name = f"_subject{node.col_offset}"
        lines: list[ast.stmt] = []
        for case in reversed(node.cases):
            test, captures = _matching(case.pattern, expression(name, case.pattern))
            guards = [filled_in(case.guard, copy.deepcopy(captures))] if case.guard else []
            bindings = (statements("NAME = IT", value, NAME=one, IT=value) for one, value in captures.items())
            body = [*(line for (line,) in bindings), *case.body]
            lines = [ast.copy_location(ast.If(_all_of([test, *guards], case.pattern), body, lines), case.pattern)]
        return [*statements("NAME = SUBJECT", node.subject, NAME=name, SUBJECT=node.subject), *lines]

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        has_calls = any(isinstance(part, ast.Call) for middle in node.comparators[:-1] for part in ast.walk(middle))
        if has_calls or not any(isinstance(sign, _EQUALITIES) for sign in node.ops):
            return node
        lefts = [node.left, *map(copy.deepcopy, node.comparators[:-1])]
        links = zip(lefts, node.ops, node.comparators, strict=True)
        return _all_of(
            [ast.copy_location(ast.Compare(left, [sign], [right]), node) for left, sign, right in links], node
        )

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = called_name(node) if isinstance(node.func, ast.Name) else ""
        if self._of_kit.get(name) == "decide_all" and (moves := argument(node, 1, "moves")):
            return self._one_by_one(node, node.args[0], moves)
        match node.args, node.keywords:
            case _ if name in self._own_names:
                return node
            case [items], [] if name in ("any", "all") and not isinstance(items, ast.GeneratorExp):
                return expression(f"{name}(_item for _item in ITEMS)", node, ITEMS=items)
            case [ast.Constant(None), items], [] if name == "filter":
                return expression("[_item for _item in ITEMS if _item]", node, ITEMS=items)
            case [items], keywords if name in ("min", "max", "sorted"):
                options = {one.arg: one.value for one in keywords}
                if "key" in options and options.keys() <= {"key", "reverse"}:
                    return _by_key(node, name, items, options)
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(name), "sort"), [], keywords) if any(
                one.arg == "key" for one in keywords
            ):
                (line,) = statements("ITEMS[:] = sorted(ITEMS)", node, ITEMS=name)
                line.value.keywords = keywords  # type: ignore[attr-defined]
                return self.generic_visit(line)
        return self.generic_visit(node)


def simplified(tree: ast.Module, game: Declared) -> ast.Module:
    simplifier = _Simplifier(tree, game)
    for node in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        simplifier.visit(node)
    return tree
