"""Running a designer's Python file."""

import ast
import copy
import linecache
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.compile.jit import BODIES, SOURCE, compiled_as, rule
from sim.frontend.python.error_hints import explained
from sim.frontend.python.outside_chance import check_chance
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import called_name, names_in_rules, statements, through, tree_of
from sim.frontend.rewriting.list_syntax import without_lists
from sim.frontend.rewriting.word_syntax import with_numbers
from sim.frontend.words import HELPERS, as_numbers

MAX_LOOPS = 1_000_000
ANSWERS = "__answers__"
FIRST_ANSWER = 1 << 40
_ENDLESS = f"this loop went round {MAX_LOOPS:,} times. See that something in it can end it"


@rule
def _move_compiled(move: Any) -> int:
    return 0 | move


@compiled_as(_move_compiled)
def as_move(move: Any) -> int:
    if not isinstance(move := as_numbers(move), int | np.integer | np.bool_):
        raise TypeError("Hint: a move must be a whole number, a word, a card, or a tuple of those.")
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
        fault = ast.copy_location(ast.Constant(f"{_ENDLESS} [{self._digest}:{node.lineno}]"), node.test)
        template = "COUNT = 0\nCOUNT += 1\nif COUNT > MOST: raise RuntimeError(FAULT)"
        start, *guard = statements(template, node.test, COUNT=counter, MOST=MAX_LOOPS, FAULT=fault)
        node.body[:0] = guard
        return [start, node]


def _bodies(code: CodeType) -> Iterator[tuple[tuple[str, int], CodeType]]:
    for inner in (constant for constant in code.co_consts if isinstance(constant, CodeType)):
        if inner.co_name.isidentifier():
            yield (inner.co_name, inner.co_firstlineno), inner
        yield from _bodies(inner)


def _compiled(file: Source, tree: ast.Module) -> CodeType:
    return compile(tree, file.path, "exec", dont_inherit=True)


def _functions_in(values: Iterable[Any], found: set[FunctionType]) -> set[FunctionType]:
    """Find the functions among these values, and those that they wrap or close over."""
    for value in values:
        if isinstance(value, FunctionType) and value not in found:
            found.add(value)
            cells = (cell.cell_contents for cell in value.__closure__ or ())
            _functions_in([getattr(value, "__wrapped__", None), *cells], found)
    return found


def install(file: Source, module: ModuleType, typed: ast.Module) -> None:
    """Give a module's functions the bodies that they have in this tree: one to be told, and one to be compiled."""
    names = vars(module)
    rules = names_in_rules(tree_of(file))
    told = _Rewriter(file.digest, None, False).visit(with_numbers(copy.deepcopy(typed), rules))
    bodies = dict(_bodies(_compiled(file, told)))
    for function in _functions_in(names.values(), set()):
        code = function.__code__
        body = bodies.get((code.co_name, code.co_firstlineno), code)
        if function.__globals__ is names and body.co_freevars == code.co_freevars:
            function.__code__ = body
    rules |= {node.name for node in typed.body if isinstance(node, ast.FunctionDef)}
    silent, lifted = without_lists(_Rewriter(file.digest, None, True).visit(with_numbers(copy.deepcopy(typed), rules)))
    names[BODIES] = dict(_bodies(_compiled(file, silent)))
    names |= {name: FunctionType(body, names) for (name, _), body in names[BODIES].items() if name in lifted}


def _run(file: Source, numbered: bool, lent: dict[str, ModuleType]) -> ModuleType:
    """Run one file as a module. `lent` are modules that it may import."""
    linecache.cache[file.path] = len(file.text), None, file.text.splitlines(True), file.path
    module = ModuleType(f"{file.name}_{file.digest}")
    answers = list[str]() if numbered else None
    lent = {module.__name__: module} | lent
    earlier = {name: sys.modules[name] for name in lent if name in sys.modules}
    check_chance(file, tree_of(file))
    tree = ast.parse(file.text)
    tree = tree if numbered else with_numbers(tree, names_in_rules(tree))
    told = _compiled(file, _Rewriter(file.digest, answers, False).visit(tree))
    silent = _compiled(file, _Rewriter(file.digest, answers, True).visit(ast.parse(file.text))) if numbered else told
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
        for file in source.files:
            modules[file.name] = _run(file, numbered, lent | modules)
    return modules


def module_of(source: Source, numbered: bool = False) -> ModuleType:
    return (modules_of(source, True) if numbered else modules_of(source))[source.name]
