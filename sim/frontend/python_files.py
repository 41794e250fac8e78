"""Running a designer's Python file."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from sim.compile.jit import BODIES, SOURCE, compiled_as, rule
from sim.frontend.python.error_hints import explained
from sim.frontend.python.outside_chance import check_chance
from sim.frontend.python.source import Source
from sim.frontend.rewriting.card_syntax import CardRewriter
from sim.frontend.rewriting.kit_usage import Usage, called_name, kit_names, usage_of
from sim.frontend.rewriting.list_syntax import LISTERS, ListCopier, ListRewriter
from sim.frontend.rewriting.word_syntax import through, with_numbers
from sim.frontend.words import HELPERS, as_numbers

MAX_LOOPS = 1_000_000
HOOKS = ("start", "turn", "end_round")  # The functions of a game that the kit calls.
ANSWERS = "__answers__"
FIRST_ANSWER = 1 << 40
_GUARD = f"""
{{0}} += 1
if {{0}} > {MAX_LOOPS}:
    raise RuntimeError("this loop went round {MAX_LOOPS:,} times. See that something in it can end it{{1}}")
"""


@rule
def _move_compiled(move: Any) -> int:
    return 0 | move


@compiled_as(_move_compiled)
def as_move(move: Any) -> int:
    if not isinstance(move := as_numbers(move), int | np.integer | np.bool_):
        raise TypeError("Hint: a move must be a whole number or a word. Number the moves, as in 3 * row + column.")
    return int(move)


def _truth(value: Any) -> Any:
    """numpy's truths do not add up, as Python's and the compiler's do."""
    return bool(value) if isinstance(value, np.bool_) else value


@rule
def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int) and exponent < 0:
        raise ValueError("a whole number to a negative power would be 0. Write it as 2.0 rather than 2")
    return base**exponent


class _Rewriter(ast.NodeTransformer):
    """Readies a file's functions for compiling.

    Within functions, it bounds each `while`, since a kernel cannot be interrupted.

    With `answers`, each text becomes a number, by its place in that list. The code to be compiled is `silent`: it has
    no `say`.
    """

    def __init__(self, digest: str, answers: list[str] | None, silent: bool) -> None:
        self._digest = digest
        self._answers = answers
        self._silent = silent
        self._depth = 0

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._depth += 1
        node.body = self.generic_visit(ast.Module(node.body, [])).body  # type: ignore[attr-defined]
        self._depth -= 1
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        called = called_name(node.value)
        if self._silent and called == "print":  # It would need the interpreter. The hint is breakpoint's.
            return ast.copy_location(ast.Expr(ast.copy_location(ast.Name("breakpoint", ast.Load()), node)), node)
        if called == "say":
            return ast.copy_location(ast.Pass(), node) if self._silent else node
        return node if called == "print" or isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.stmt) -> ast.AST:
        return node

    visit_Assert = visit_Raise

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if self._depth and self._answers is not None and isinstance(node.value, str):
            if node.value not in self._answers:
                self._answers.append(node.value)
            return ast.copy_location(ast.Constant(FIRST_ANSWER + self._answers.index(node.value)), node)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        return through("__truth__", node) if self._depth and not self._silent else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        checked = self._depth and isinstance(node.op, ast.Pow) and not isinstance(node.right, ast.Constant)
        return through("__power__", node.left, node.right, at=node) if checked else node

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        if not self._depth:
            return node
        counter = f"_loops{self._depth}_{node.col_offset}"
        mark = f" [{self._digest}:{node.lineno}]"
        start, *guard = ast.parse(f"{counter} = 0{_GUARD.format(counter, mark)}").body
        for part in (part for statement in (start, *guard) for part in ast.walk(statement)):
            ast.copy_location(part, node.test)
        node.body[:0] = guard
        return [start, node]


def _bodies(code: CodeType) -> Iterator[tuple[tuple[str, int], CodeType]]:
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        if inner.co_name.isidentifier():
            yield (inner.co_name, inner.co_firstlineno), inner
        yield from _bodies(inner)


def beside(function: Callable[..., Any], line: str, **more: Any) -> Any:
    """The function that this one line defines, in which `function` is `bot`. Its faults are shown at the bot."""
    code = function.__code__  # A function that is marked begins at its decorator.
    text = "\n" * (code.co_firstlineno - 1 + bool(vars(function))) + line
    names = {**more, "bot": function, BODIES: {}, SOURCE: text}
    exec(compile(text, code.co_filename, "exec"), names)
    return next(reversed(names.values()))


def _syntax(file: Source, usage: Usage, compiled: bool) -> ast.Module:
    """A file of the kit, rewritten to be compiled, or to be told."""
    tree = ast.parse(file.text)
    if usage.has_cards:
        tree = CardRewriter(usage).visit(tree)
    names = kit_names(tree)
    deciders, listers = ([alias for alias in names if names[alias] in own] for own in (["decide"], LISTERS))
    tree = with_numbers(tree, HOOKS, compiled)
    return ListRewriter(deciders).visit(ListCopier(listers, deciders).visit(tree)) if compiled else tree


def _run(file: Source, usage: Usage, numbered: bool, lent: dict[str, ModuleType]) -> ModuleType:
    """Run one file as a module. `lent` are modules that it may import."""
    linecache.cache[file.path] = len(file.text), None, file.text.splitlines(True), file.path
    module = ModuleType(f"{file.name}_{file.digest}")
    answers = list[str]() if numbered else None
    lent = {module.__name__: module} | lent
    earlier = {name: sys.modules[name] for name in lent if name in sys.modules}
    check_chance(file, ast.parse(file.text, file.path))
    trees = (
        _Rewriter(file.digest, answers, silent).visit(
            ast.parse(file.text) if numbered else _syntax(file, usage, silent)
        )
        for silent in (False, True)
    )
    told, silent = (compile(tree, file.path, "exec", dont_inherit=True) for tree in trees)
    vars(module).update(HELPERS, __truth__=_truth, __power__=_power, __move__=as_move)
    vars(module).update({"__file__": file.path, SOURCE: file.text, BODIES: dict(_bodies(silent)), ANSWERS: answers})
    sys.modules.update(lent)
    try:
        exec(told, vars(module))
    finally:
        for name in lent:
            del sys.modules[name]
        sys.modules.update(earlier)
    return module


@cache
def modules_of(source: Source, numbered: bool = False) -> dict[str, ModuleType]:
    """Run each of its files, itself last. If its texts are `numbered`, they are under `ANSWERS`. Raises `BadInput`."""
    lent = modules_of(source.game) if source.game else {}
    modules = dict[str, ModuleType]()
    with explained([source]):
        usage = usage_of(source.game or source)
        for file in source.files:
            modules[file.name] = _run(file, usage, numbered, lent | modules)
    return modules


def module_of(source: Source, numbered: bool = False) -> ModuleType:
    return (modules_of(source, True) if numbered else modules_of(source))[source.name]
