"""Hashes of what code does, from its syntax. Comments, paths, layout and the version of Python do not change them."""

import ast
import linecache
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from types import FunctionType
from typing import Any

from sim.compile.jit import SOURCE, SYNTAX
from sim.compile.reach import hash_of_reach

_NOT_MEANING = ("ctx", "kind", "type_comment")
_DECLARATIONS = ("annotation", "returns", "decorator_list")


def meaning_of(functions: Sequence[Any], follows: Callable[[FunctionType], bool] = lambda function: True) -> str:
    """Hash these functions and all that they reach, but for the insides of those that it does not follow."""
    return hash_of_reach(functions, lambda function: _read(function) if follows(function) else None)


def outline_of(text: str, with_functions: bool = False) -> str:
    """A file's syntax but for its functions, which otherwise count only where something reaches them."""
    nodes = [node for node in ast.parse(text).body if with_functions or not isinstance(node, ast.FunctionDef)]
    return repr(_outline(nodes, _NOT_MEANING))


def syntax_of(function: FunctionType) -> ast.AST | None:
    """Return a function's syntax tree, or None if it was made without a file, which a designer may import."""
    code = function.__code__
    tree: ast.AST | None = getattr(function, SYNTAX, None)
    if tree:
        return tree
    text = function.__globals__.get(SOURCE) or "".join(linecache.getlines(code.co_filename, function.__globals__))
    return _functions(text).get((code.co_name, code.co_firstlineno))


def _read(function: FunctionType) -> tuple[Any, tuple[str, ...]]:
    if (node := syntax_of(function)) is None:
        return function.__code__, function.__code__.co_names
    return _read_syntax(node)


@lru_cache(4096)
def _read_syntax(node: ast.AST) -> tuple[str, tuple[str, ...]]:
    """Cached, since a cluster hashes the rules again for every job."""
    outline = _outline(node, _NOT_MEANING + _DECLARATIONS)
    return repr(outline), tuple(dict.fromkeys(_names(outline)))


@cache
def _functions(text: str) -> dict[tuple[str, int], ast.AST]:
    """Index a file's functions by name and first line, as their code objects have them."""
    found: dict[tuple[str, int], ast.AST] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef):
            found[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno] = node
        elif isinstance(node, ast.Lambda):
            found["<lambda>", node.lineno] = node
    return found


def _is_remark(node: Any) -> bool:
    """A docstring, or a line of a replay."""
    if not isinstance(node, ast.Expr):
        return False
    called = node.value.func if isinstance(node.value, ast.Call) else None
    return isinstance(node.value, ast.Constant) or getattr(called, "id", None) == "say"


def _outline(node: Any, skipped: tuple[str, ...]) -> Any:
    """Empty parts are left out, since each version of Python adds some."""
    if isinstance(node, list):
        return [_outline(item, skipped) for item in node if not _is_remark(item)]
    if not isinstance(node, ast.AST):
        return node
    parts = () if isinstance(node, ast.Raise) else sorted(ast.iter_fields(node))
    kept = {name: _outline(value, skipped) for name, value in parts if name not in skipped and value not in (None, [])}
    return {"node": type(node).__name__, **kept}


def _names(outline: Any) -> Iterator[str]:
    if isinstance(outline, dict):
        yield from (outline[key] for key in ("id", "attr") if key in outline)
        outline = list(outline.values())
    if isinstance(outline, list):
        for part in outline:
            yield from _names(part)
