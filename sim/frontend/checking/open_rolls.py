"""Which of a turn's rolls a player knows when he decides. A bot hears what is said of them, as a person does."""

import ast
import copy
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sim.base.errors import BadInput, Problem, quoted
from sim.compile.layout import Seen
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.flow import Flow
from sim.frontend.inference.kinds import CODES, WHOLES, Kinds, Sort, library_name, of_sort, record_of, sorts_of, type_of
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import (
    argument,
    called_name,
    end_of,
    expression,
    rule_nodes,
    rules_of,
    start_of,
    statements,
)
from sim.frontend.rewriting.typed_syntax import put_before

_UNSAID = (
    "{roll} is still to be used when a player decides at line {line}, and `expert` and `search` cannot tell whether he "
    'has seen it. If he has, tell it before that, as in say(f"rolls {{die}}"). If it is a secret, say it only `to` '
    'whoever knows it, or keep it in a field with seen_by="nobody".'
)
_SAID_AND_HIDDEN = (
    "{roll} goes into the hidden field '{name}', and is also said to everyone, so `expert` and `search` cannot tell "
    "whether they may know it. If it is a secret, say it with to=p. If it is not, also keep it in a field that all see."
)
_PURE = ("len", "sum", "min", "max", "abs", "int", "sorted")
Roll = tuple[ast.Call, ...]  # See `Sort.ROLLED`.
_Printed = tuple[ast.expr, tuple[ast.expr, ...]]  # A value, and the conditions under which it is printed.


def _rolls(kinds: Kinds) -> set[Any]:
    return {kind.detail for kind in of_sort(kinds, Sort.ROLLED)}


def _may_be_one(first: Roll, second: Roll) -> bool:
    """A roll as a function has it is the same as it is to each of that function's callers."""
    return all(one is other for one, other in zip(reversed(first), reversed(second), strict=False))


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, ast.JoinedStr) or library_name(node) == "str" or type_of(node).is_only(Sort.WORD)


def _printed(node: ast.expr, conditions: tuple[ast.expr, ...] = ()) -> Iterator[_Printed]:
    """Yield the values that are printed, as they are, when this is."""
    parts: list[ast.expr] = []
    match node:
        case ast.JoinedStr(parts) | ast.Tuple(parts) | ast.List(parts) | ast.Call(ast.Attribute(_, "format"), parts):
            pass
        case ast.FormattedValue(value) | ast.Starred(value) | ast.Call(ast.Name("str"), [value]):
            parts = [value]
        case ast.Call(ast.Attribute(_, "join"), [ast.Call(ast.Name("map"), [ast.Name("str"), items])]):
            parts = [items]
        case ast.Call(ast.Attribute(_, "join"), [ast.GeneratorExp(item, [loop]) | ast.ListComp(item, [loop])]):
            is_each_shown = not loop.ifs and ast.unparse(loop.target) in (ast.unparse(one) for one, _ in _printed(item))
            parts = [loop.iter] if is_each_shown else []
        case ast.BinOp(left, _, right) if _is_text(node):
            parts = [left, right]
        case ast.IfExp(test, first, second) if not _can_be_heard(node) and _can_be_heard(test):
            yield from _printed(first, (*conditions, test))
            yield from _printed(second, (*conditions, expression("not TEST", test, TEST=test)))
        case _:
            yield node, conditions
    for part in parts:
        yield from _printed(part, conditions)


def _can_be_heard(node: ast.expr) -> bool:
    """Whether compiled code can work it out, and gets whole numbers."""
    kind = type_of(node)
    is_whole = kind.is_only(*WHOLES, *CODES) or (sorts_of(kind.items) <= WHOLES | CODES and bool(kind.items))
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call))
    is_known = not any(type_of(one).may_be(Sort.UNKNOWN) for one in ast.walk(node))
    has_text = any(isinstance(one, ast.BinOp) and _is_text(one) for one in ast.walk(node))
    return is_whole and is_known and not has_text and all(library_name(call) in _PURE for call in calls)


def _said_of_rolls(function: ast.FunctionDef, say: ast.Call) -> Iterator[tuple[str, ast.expr, Any, set[Any]]]:
    """Yield a name, a value, its conditions and its rolls for all that a `say` tells. That it is said may tell too."""
    printed = [pair for one in say.args for pair in _printed(one) if _can_be_heard(pair[0])]
    told = set[Roll]()
    for value, conditions in printed:
        if rolls := _rolls(type_of(value).leaves):
            told |= rolls
            yield ast.unparse(value), value, conditions, rolls
    around = (node for node in ast.walk(function) if isinstance(node, ast.If) and say in ast.walk(node))
    if rolls := {roll for node in around for roll in _rolls(type_of(node.test).kinds)} - told:
        yield ", ".join(map(ast.unparse, say.args)), expression("1", say), (), rolls


@dataclass
class OpenRolls:
    """`heard` names each thing that is said of a roll. `doubts` matter only to a bot that searches or learns."""

    heard: list[str] = field(default_factory=list)
    doubts: list[Problem] = field(default_factory=list)

    def raise_doubts(self) -> None:
        if self.doubts:
            raise BadInput(self.doubts)


class _Reader:
    def __init__(self, game: Declared, flow: Flow) -> None:
        self.found = OpenRolls()
        self._game = game
        self._flow = flow
        self._deciding: set[Hashable] = set()
        self._text_decides = False
        functions = [(file, function) for file, tree in flow.trees.items() for function in rules_of(tree)]
        for _ in flow.definitions:
            known = len(self._deciding)
            self._find_deciding()
            if len(self._deciding) == known:
                break
        self._stored = [
            (roll, target, names)
            for target, (names, stored) in flow.stores.items()
            for roll in _rolls(flow.slots.leaves_of(stored))
        ]
        self._told = [(roll, target) for roll, target, _ in self._stored]  # The places where each is stored or said.
        for file, function in functions:
            for line in (node for node in ast.walk(function) if isinstance(node, ast.Expr)):
                if library_name(line.value) == "say":
                    self._listen(file, function, line)
        for file, function in functions:
            self._find_unsaid(file, function)

    def _find_deciding(self) -> None:
        for key, definition in self._flow.definitions.items():
            if any(map(self._decides, rule_nodes(definition))):
                self._deciding.add(key)
        effects = {function.__name__ for function in self._game.effects}
        self._text_decides = any(key[2] in effects for key in self._deciding)  # type: ignore[index]

    def _decides(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        is_trigger = any(hasattr(vars(one).get(called_name(node)), "trigger") for one in self._game.modules)
        sets_text_off = self._text_decides and (is_trigger or library_name(node) == "play")
        is_own = bool(type_of(node.func).details(Sort.FUNCTION) & self._deciding)
        return library_name(node) == "decide" or is_own or sets_text_off

    def _decides_after(self, function: ast.FunctionDef, line: ast.stmt) -> bool:
        loops = (node for node in ast.walk(function) if isinstance(node, ast.For | ast.While))
        since = min([end_of(line), *(start_of(loop) for loop in loops if line in ast.walk(loop))])
        return any(self._decides(node) and start_of(node) >= since for node in rule_nodes(function))

    def _hidden_field(self, roll: Roll) -> str:
        """Return a field that some player does not see, if the roll goes into that and into none that all see."""
        names = sorted(
            {name for one, _, some in self._stored if _may_be_one(one, roll) for name in some & self._game.state.keys()}
        )
        is_open = any(self._game.state[name].seen is Seen.BY_ALL for name in names)
        return names[0] if names and not is_open else ""

    def _listen(self, file: Source, function: ast.FunctionDef, line: ast.Expr) -> None:
        """Put the lines that let bots hear a `say` before it."""
        call = line.value
        assert isinstance(call, ast.Call)
        hearer = argument(call, len(call.args), "to")
        if isinstance(hearer, ast.Constant) and hearer.value is None:
            hearer = None
        is_asked_next = self._decides_after(function, line)
        ends_the_turn = function.name == "turn" and not any(key[2] == "end_round" for key in self._deciding)  # type: ignore[index]
        if not record_of(function) or (hearer and not _can_be_heard(hearer)):
            return
        for name, value, conditions, rolls in _said_of_rolls(function, call):
            self._told += [(roll, line) for roll in rolls]
            if secrets := [(roll, field) for roll in rolls if not hearer and (field := self._hidden_field(roll))]:
                if is_asked_next and not isinstance(value, ast.Constant):
                    roll, field = min(secrets, key=lambda pair: start_of(pair[0][0]))
                    fault = _SAID_AND_HIDDEN.format(roll=quoted(ast.unparse(roll[0])), name=field)
                    self.found.doubts.append(Problem(file.place(line.lineno), fault))
            elif self._deciding and (is_asked_next or not ends_the_turn):
                name += f" in {function.name}" + (f" to {ast.unparse(hearer)}" if hearer else "")
                self.found.heard += [name] if name not in self.found.heard else []
                parts = {"GAME": record_of(function), "TO": hearer or -1, "PLACE": self.found.heard.index(name)}
                lines = statements("__hear__(GAME, TO, PLACE, VALUE)", line, VALUE=value, **parts)
                for test in (*reversed(conditions), expression("__is_listening__(GAME)", line, **parts)):
                    lines = statements("if TEST: LINES", line, TEST=test, LINES=lines)
                put_before(line, copy.deepcopy(lines))

    def _find_unsaid(self, file: Source, function: ast.FunctionDef) -> None:
        nodes = list(rule_nodes(function))
        within = set(ast.walk(function))
        doubted = set[Hashable]()
        for call in filter(self._decides, nodes):
            stored = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
            assigned = {node.id for node in stored if node.lineno < call.lineno}  # type: ignore[attr-defined]
            assigned |= {one.arg for one in function.args.args}
            later = (node for node in nodes if isinstance(node, ast.Name) and start_of(node) >= end_of(call))
            for roll in {roll for node in later if node.id in assigned for roll in _rolls(type_of(node).leaves)}:
                is_rolled_later = roll[0] in within and start_of(roll[0]) > start_of(call)
                places = (node for one, node in self._told if _may_be_one(one, roll))
                is_told = any(node not in within or start_of(node) < end_of(call) for node in places)
                if not (is_rolled_later or is_told or roll in doubted):
                    doubted.add(roll)
                    fault = _UNSAID.format(roll=quoted(ast.unparse(roll[0])), line=start_of(call)[0])
                    place = file.place(start_of(roll[0] if roll[0] in within else call)[0])
                    self.found.doubts.append(Problem(place, fault))


def open_rolls(game: Declared, flow: Flow) -> OpenRolls:
    """Find what bots are to hear. It marks those lines of the flow's trees, for `TypedRewriter`."""
    return _Reader(game, flow).found
