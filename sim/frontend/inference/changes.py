"""What each effect of card text may come to do, which says whether it can be an aura, or last for a turn."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sim.base.errors import Problem, quoted
from sim.compile.bits import bit
from sim.compile.jit import rule
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.kinds import CODES, COLLECTIONS, Sort, library_name, record_of, type_of
from sim.frontend.inference.slots import Field, key_of
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import rule_nodes, rules_of, stored_names

MOVED = 63  # Among the things that can go stale: where the cards lie. The others are fields.
_LOOKING = {"count", "owned", "unseen", "cards_in", "kinds_in", "find", "top", "zone_of", "owner_of", "can_pay"}
_IN_PLACE = ("sort", "fill")


class Cell(NamedTuple):
    """One whole number of a field, in code whose fields have been rewritten."""

    field: str
    indexes: list[ast.expr]


class Reach(NamedTuple):
    """What an effect does, with all the functions that it calls."""

    mentioned: set[str]  # Fields.
    changed: set[str]
    calls: list[str]  # The triggers, and the kit's functions that do more than look.
    unrecorded: list[str]  # The fields that it changes otherwise than by one whole number at a time.
    assigned: list[str]  # Those to which it gives a value that owes nothing to the old one.


@rule
def stale_bit(field: int) -> int:
    """Return a field as a set, by its place among the changeable ones. Several may share a bit."""
    return bit(field % MOVED)


def changeable_fields(game: Declared) -> list[str]:
    return [*game.state, *sorted(game.changed), *game.on_cards]


def cell_of(node: ast.AST, record: str, game: Declared) -> Cell | None:
    indexes: list[ast.expr] = []
    if type_of(node).may_be(*COLLECTIONS):
        return None
    while isinstance(node, ast.Subscript):
        indexes[:0] = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        node = node.value
    if not (isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == record):
        return None
    if node.attr == "_on_cards":
        return Cell(game.on_cards[indexes[1].value], indexes) if indexes else None  # type: ignore[attr-defined]
    held = game.state.get(node.attr)
    is_whole = (not held or held.kind is int) and not any(isinstance(one, ast.Slice) for one in indexes)
    return Cell(node.attr, indexes) if is_whole and node.attr in changeable_fields(game) else None


def arrays_in(node: ast.AST) -> set[str]:
    """Return the fields of which a value may be a part."""
    return {detail.name for detail in type_of(node).details(Sort.ARRAY) if isinstance(detail, Field)}


def targets_of(line: ast.Assign) -> list[ast.expr]:
    return [one for target in line.targets for one in getattr(target, "elts", [target])]


def fields_in(value: ast.AST, record: str, game: Declared) -> set[str]:
    """Return the fields that an expression reads by itself."""
    parts = list(ast.walk(value))
    cells = {cell.field for one in parts if (cell := cell_of(one, record, game))}
    return cells.union(*map(arrays_in, parts), (one.attr for one in parts if isinstance(one, ast.Attribute)))


class Origins:
    """The fields from which each variable, and each function's result, may have been worked out."""

    def __init__(self, game: Declared, trees: Iterable[ast.Module]) -> None:
        self._game = game
        self._functions = {node.name: node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)}
        self._found = defaultdict[tuple[str, str], set[str]](set)
        flows = [(function, *flow) for function in self._functions.values() for flow in self._flows(function)]
        size = -1
        while size < (size := sum(map(len, self._found.values()))):
            for function, slot, value in flows:
                self._found[slot] |= self.of(value, function)

    def _flows(self, function: ast.FunctionDef) -> Iterator[tuple[tuple[str, str], ast.expr]]:
        for node in ast.walk(function):
            match node:
                case ast.Return(value) if value:
                    yield (function.name, ""), value
                case ast.Call(ast.Name(name), given) if name in self._functions:
                    own = ((name, one.arg) for one in self._functions[name].args.args)
                    yield from zip(own, given, strict=False)
                case ast.Assign(targets, value):
                    yield from (((function.name, name), value) for one in targets for name in stored_names(one))
                case ast.AugAssign(target, _, value) | ast.NamedExpr(target, value):
                    yield from (((function.name, name), value) for name in stored_names(target))

    def of(self, value: ast.AST, function: ast.FunctionDef) -> set[str]:
        """What only picks a card, a player or a place is no origin of a number."""
        if type_of(value).is_only(*CODES, Sort.PLAYER, Sort.RECORD):
            return set()
        names = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
        slots = (slot for name in names for slot in ((function.name, name), (name, "")))
        return fields_in(value, record_of(function), self._game).union(*(self._found.get(slot, ()) for slot in slots))


def unrecorded_in(node: ast.AST, record: str, game: Declared) -> set[str]:
    """Return the fields that this very node changes, otherwise than as a `Cell`."""
    match node:
        case ast.Subscript(value, _, ast.Store()) if not cell_of(node, record, game):
            return arrays_in(value) | {getattr(value, "attr", "")} & {*changeable_fields(game)}
        case ast.Attribute(_, field, ast.Store()) if not cell_of(node, record, game):
            return {field} & {*changeable_fields(game)}
        case ast.AugAssign(ast.Name() as target):
            return arrays_in(target)
        case ast.Call(ast.Attribute(owner, method)) if method in _IN_PLACE:
            return arrays_in(owner)
        case ast.Call(_, [purse, *_], keywords) if library_name(node) == "pay":
            return arrays_in(purse).union(*(arrays_in(one.value) for one in keywords if one.arg == "to"))
    return set()


def _functions_from(key: Any, definitions: Mapping[Any, ast.FunctionDef]) -> list[ast.FunctionDef]:
    keys = [key]
    for one in keys:
        called = (key for node in rule_nodes(definitions[one]) for key in type_of(node).details(Sort.FUNCTION))
        keys += [key for key in dict.fromkeys(called) if key in definitions and key not in keys]
    return [definitions[one] for one in keys]


def _reach(functions: list[ast.FunctionDef], game: Declared) -> Reach:
    reach = Reach(set(), set(), [], [], [])
    marked = {name: value for module in game.modules for name, value in vars(module).items()}
    for function in functions:
        record = record_of(function)
        if hasattr(marked.get(function.name), "trigger"):
            reach.calls.append(function.name)
        for node in (node for line in function.body for node in rule_nodes(line)):
            reach.unrecorded.extend(sorted(unrecorded_in(node, record, game)))
            reach.mentioned.update([node.attr] if isinstance(node, ast.Attribute) else [])
            if cell := cell_of(node, record, game):
                reach.mentioned.add(cell.field)
                reach.changed.update([cell.field] if isinstance(node.ctx, ast.Store) else [])  # type: ignore[attr-defined]
            if isinstance(node, ast.Assign):
                cells = filter(None, (cell_of(target, record, game) for target in targets_of(node)))
                reach.assigned.extend(sorted({cell.field for cell in cells} - fields_in(node.value, record, game)))
            if (name := library_name(node)) and name not in _LOOKING and name not in vars(builtins):
                reach.calls.append(name)
    return reach


def reach_of_effects(game: Declared, trees: Mapping[Source, ast.Module]) -> list[Reach]:
    """Go through the game's effects, in their order."""
    definitions = {
        (file.path, min([node.lineno, *(one.lineno for one in node.decorator_list)]), node.name): node
        for file, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    return [_reach(_functions_from(key_of(effect), definitions), game) for effect in game.effects]


def unrecorded_columns(game: Declared, trees: Mapping[Source, ast.Module]) -> Iterator[Problem]:
    """A game with cards in play has to know of each change to a card."""
    for file, tree in trees.items():
        for function in rules_of(tree):
            for node in rule_nodes(function):
                for name in sorted(unrecorded_in(node, record_of(function), game) & game.columns.keys()):
                    fix = f"Change one number at a time, as in s.{name}[card][0] -= 1."
                    yield Problem(file.place(node.lineno), f"{quoted(name)} cannot be changed so. {fix}")  # type: ignore[attr-defined]
