"""Finding, from its syntax, where a bot changes the game, rolls its dice, or reads what its player may not see."""

import ast
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from sim.base.errors import Place, Problem, quoted
from sim.compile.jit import BODIES
from sim.compile.layout import Seen, fields_of
from sim.compile.meaning import syntax_of
from sim.frontend.declarations.base_fields import KitState
from sim.frontend.declarations.basics import Held
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.python.syntax import rule_nodes

_DICE = "rolls the game's dice, and so changes everyone's luck. A bot tosses its own coin with `pick`."
_CHANGE = "changes the game. Work on a copy, as in s.board.copy(), or keep notes in a parameter named `memory`."
_PEEK = "reads what its player may not see."
_OWN_ROW = f"{_PEEK} It can read only his own row, with the `p` that it was given."
_CHANGING = "draw win tie decide share_win lose again next_player put put_all shuffle peek reveal play"
_CHANGING += " make pass_on pay aim next_round void_round"
_CALLS = {**dict.fromkeys(("roll", "roll_sum", "happens"), _DICE), **dict.fromkeys(_CHANGING.split(), _CHANGE)}
_ENGINE = {name: field.seen for name, field in fields_of(KitState).items()}
_IN_PLACE = ("sort", "fill", "put", "partition", "itemset")
_SAME_MEMORY = ("ravel", "reshape", "view", "transpose")


def faults_of_bot(name: str, bot: Any, game: Declared, what: str = "bot") -> list[Problem]:
    """Find what a bot must not do, in the bot itself, and in the functions that it hands the game to."""
    s, p = (frozenset([one]) for one in (*bot.__code__.co_varnames[: bot.__code__.co_argcount], "")[:2])
    found = dict.fromkeys(_faults(bot, s, p, game, set()))
    return [Problem(place, f"in {quoted(code)}, the {what} {quoted(name)} {fault}") for place, code, fault in found]


def _axes(node: ast.AST, state: Mapping[str, Held]) -> int:
    """How many indexes a part of the game still takes. A number takes none, and so a name holds only a copy of it."""
    match node:
        case ast.Attribute(_, field):
            return len(state[field].shape) if field in state else 0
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


def _seen(field: str, game: Declared) -> Seen | None:
    if field in game.state:
        return game.state[field].seen
    return Seen.BY_NOBODY if field.startswith("_") else _ENGINE.get(field)


def _peeking(
    syntax: ast.AST, records: frozenset[str], own: frozenset[str], game: Declared
) -> Iterator[tuple[ast.AST, str]]:
    """Yield the places where a bot reads a secret. `own` are the names that hold the bot's seat."""
    own_rows = set()
    for node in (node for node in ast.walk(syntax) if isinstance(node, ast.Subscript)):
        row = node.slice.elts[0] if isinstance(node.slice, ast.Tuple) else node.slice
        if getattr(row, "id", "") in own:
            own_rows.add(node.value)
    for part in rule_nodes(syntax):
        match part:
            case ast.Attribute(ast.Name(name), field) if name in records:
                if (seen := _seen(field, game)) is Seen.BY_NOBODY or (seen is Seen.BY_OWNER and part not in own_rows):
                    yield part, _OWN_ROW if seen is Seen.BY_OWNER else _PEEK
            case ast.Subscript(ast.Name(name), ast.Constant(str())) | ast.Call(
                ast.Name("getattr"), [ast.Name(name), *_]
            ):
                if name in records:
                    yield part, "reads a field by its name in quotes. Write it as in s.score."


def _callee(function: FunctionType, called: ast.expr) -> Any:
    if isinstance(called, ast.Attribute):
        return getattr(_callee(function, called.value), called.attr, None)
    return function.__globals__.get(getattr(called, "id", ""))


def _faults(
    function: FunctionType, parts: frozenset[str], own: frozenset[str], game: Declared, seen: set[Any]
) -> Iterator[tuple[Place, str, str]]:
    if (function, parts, own) in seen or (syntax := syntax_of(function)) is None:
        return
    seen.add((function, parts, own))
    parts = _with_aliases(syntax, parts)
    own -= {node.id for node in ast.walk(syntax) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    arrays = {name for name, value in _bindings(syntax) if name in parts and _axes(value, game.state) > 0}
    faults = list(_peeking(syntax, parts, own, game))
    for node in ast.walk(syntax):
        match node:
            case ast.Attribute(value, _, ast.Store()) | ast.Subscript(value, _, ast.Store()) if _is_part(value, parts):
                faults.append((node, _CHANGE))
            case ast.AugAssign(ast.Name(name)) if name in arrays:
                faults.append((node, _CHANGE))
            case ast.Call(ast.Attribute(value, method)) if method in _IN_PLACE and _is_part(value, parts):
                faults.append((node, _CHANGE))
            case ast.Call(called, given) if isinstance(callee := _callee(function, called), FunctionType):
                if BODIES in callee.__globals__:
                    handed = dict(zip(callee.__code__.co_varnames, given, strict=False))
                    handed |= {one.arg: one.value for one in node.keywords if one.arg}
                    its_parts = frozenset(key for key, one in handed.items() if _is_part(one, parts))
                    its_own = frozenset(key for key, one in handed.items() if getattr(one, "id", "") in own)
                    yield from _faults(callee, its_parts, its_own, game, seen)
                elif given and _is_part(given[0], parts) and (callee.__name__ in _CALLS or hasattr(callee, "trigger")):
                    faults.append((node, _CALLS.get(callee.__name__, _CHANGE)))
    for node, fault in faults:
        yield Place(function.__code__.co_filename, node.lineno, None, "line"), ast.unparse(node), fault  # type: ignore[attr-defined]
