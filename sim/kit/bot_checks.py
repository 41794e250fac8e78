"""Finding, from its syntax, where a bot changes the game or rolls its dice."""

import ast
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from sim.base.errors import Place, Problem, quoted
from sim.compile.jit import BODIES
from sim.compile.meaning import syntax_of
from sim.kit.declaring import Held

_DICE = "rolls the game's dice, and so changes everyone's luck. A bot tosses its own coin with `pick`."
_CHANGE = "changes the game. Work on a copy, as in s.board.copy(), or keep notes in a parameter named `memory`."
_CALLS = {"roll": _DICE, **dict.fromkeys(("draw", "discard", "win", "tie", "decide"), _CHANGE)}
_IN_PLACE = ("sort", "fill", "put", "partition", "itemset")
_SAME_MEMORY = ("ravel", "reshape", "view", "transpose")


def meddling(name: str, bot: Any, state: Mapping[str, Held]) -> list[Problem]:
    """In the bot itself, and in the functions that it hands the game to."""
    found = dict.fromkeys(_faults(bot, frozenset(bot.__code__.co_varnames[:1]), state, set()))
    return [Problem(place, f"in {quoted(code)}, the bot {quoted(name)} {fault}") for place, code, fault in found]


def indexes(bot: Any, name: str) -> bool:
    nodes = ast.walk(syntax_of(bot) or ast.Pass())
    return any(isinstance(node, ast.Subscript) and getattr(node.value, "id", "") == name for node in nodes)


def _axes(node: ast.AST, state: Mapping[str, Held]) -> int:
    """How many indexes a part of the game still takes. A number takes none, and so a name holds only a copy of it."""
    match node:
        case ast.Attribute(_, field):
            return len(state[field].shape) if field in state else 2 * (field == "hand")
        case ast.Subscript(value, index):
            indexes = index.elts if isinstance(index, ast.Tuple) else [index]
            return _axes(value, state) - sum(not isinstance(one, ast.Slice) for one in indexes)
    return 0


def _is_part(node: ast.AST, parts: frozenset[str]) -> bool:
    """Whether it is the game's record, or lies within it. `parts` are the names that do."""
    match node:
        case ast.Name(name):
            return name in parts
        case ast.Subscript(_, ast.Compare() | ast.List() | ast.Name("moves")):
            return False  # Such an index makes a copy.
        case ast.Attribute(value) | ast.Subscript(value):
            return _is_part(value, parts)
        case ast.Call(ast.Attribute(value, method)):
            return method in _SAME_MEMORY and _is_part(value, parts)
    return False


def _bindings(function: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    for node in ast.walk(function):
        pairs: list[tuple[ast.AST, ast.AST]] = []
        if isinstance(node, ast.Assign):
            pairs += [(target, node.value) for target in node.targets]
        elif isinstance(node, ast.For | ast.comprehension):
            pairs.append((node.target, node.iter))
        for target, value in pairs:
            if isinstance(target, ast.Name):
                yield target.id, value
            elif isinstance(target, ast.Tuple):
                values = value.elts if isinstance(value, ast.Tuple) else [value] * len(target.elts)
                pairs += zip(target.elts, values, strict=False)


def _with_aliases(function: ast.AST, parts: frozenset[str]) -> frozenset[str]:
    """A name that is ever given anything else, such as a copy, is not counted."""
    values: dict[str, list[ast.AST]] = {}
    for name, value in _bindings(function):
        values.setdefault(name, []).append(value)
    parts = frozenset(name for name in parts if all(_is_part(value, parts) for value in values.get(name, ())))
    while more := {name for name in values.keys() - parts if all(_is_part(value, parts) for value in values[name])}:
        parts |= more
    return parts


def _faults(
    function: FunctionType, parts: frozenset[str], state: Mapping[str, Held], seen: set[Any]
) -> Iterator[tuple[Place, str, str]]:
    if (function, parts) in seen or (syntax := syntax_of(function)) is None:
        return
    seen.add((function, parts))
    parts = _with_aliases(syntax, parts)
    arrays = {name for name, value in _bindings(syntax) if name in parts and _axes(value, state) > 0}
    for node in ast.walk(syntax):
        fault = None
        match node:
            case ast.Attribute(value, _, ast.Store()) | ast.Subscript(value, _, ast.Store()) if _is_part(value, parts):
                fault = _CHANGE
            case ast.AugAssign(ast.Name(name)) if name in arrays:
                fault = _CHANGE
            case ast.Call(ast.Attribute(value, method)) if method in _IN_PLACE and _is_part(value, parts):
                fault = _CHANGE
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("kit"), name), given):
                callee = function.__globals__.get(name)
                if (
                    isinstance(callee, FunctionType)
                    and BODIES in callee.__globals__
                    and "__file__" in callee.__globals__
                ):
                    handed = zip(callee.__code__.co_varnames, given, strict=False)
                    yield from _faults(
                        callee, frozenset(key for key, one in handed if _is_part(one, parts)), state, seen
                    )
                elif given and _is_part(given[0], parts):
                    fault = _CALLS.get(getattr(callee, "__name__", name))
        if fault:
            yield Place(function.__code__.co_filename, node.lineno, None, "line"), ast.unparse(node), fault  # type: ignore[attr-defined]
