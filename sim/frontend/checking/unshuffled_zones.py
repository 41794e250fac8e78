"""Which zones must begin shuffled. Their cards would otherwise lie in the order of their ids, in every game."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from sim.frontend.checking.game_file import declared_in
from sim.frontend.checking.reads_and_writes import argument, rule_nodes, tree_of
from sim.frontend.declarations.zones import BOX
from sim.frontend.python.source import Source
from sim.frontend.rewriting.kit_usage import called_name, kit_names

# The functions that take cards from the top, each with the place and the name of its zone among its arguments.
_FROM_THE_TOP = {"draw": (1, "source"), "top": (1, "zone"), "peek": (2, "zone"), "find": (1, "zone")}


@dataclass
class _Uses:
    taken: set[tuple[str, str]] = field(default_factory=set)  # A zone, and the word that is sought there, if any.
    moved: set[tuple[str, str]] = field(default_factory=set)  # All of one zone's cards go to the other, unshuffled.
    shuffled_first: set[str] = field(default_factory=set)


def _zones_in(node: ast.AST | None, zones: set[str]) -> Iterator[ast.Attribute]:
    """Yield the zones that an expression may stand for."""
    match node:
        case ast.Attribute(_, name) if name in zones:
            yield node
        case ast.Subscript(value):
            yield from _zones_in(value, zones)
        case ast.IfExp(_, first, second):
            yield from (*_zones_in(first, zones), *_zones_in(second, zones))


def _first_shuffles(source: Source) -> Iterator[ast.Call]:
    """Yield the shuffles that `start` makes in every game, before it does anything else with cards."""
    kit = kit_names(tree_of(source))
    starts = [node for node in tree_of(source).body if isinstance(node, ast.FunctionDef) and node.name == "start"]
    if starts:
        for line in starts[-1].body:
            for part in line.body if isinstance(line, ast.For) else [line]:
                called = {called_name(node) for node in rule_nodes(part)} - {""}
                if (
                    isinstance(part, ast.Expr)
                    and isinstance(part.value, ast.Call)
                    and kit.get(called_name(part.value)) == "shuffle"
                ):
                    yield part.value
                elif any(kit.get(name) not in ("put_all", "roll") for name in called):
                    return


def _lists_in_order(source: Source) -> tuple[set[ast.AST], set[ast.AST]]:
    """The expressions that are indexed, and those that a loop goes through to move cards or to stop at one."""
    indexed: set[ast.AST] = set()
    dealt_from: set[ast.AST] = set()
    for function in (node for file in source.files for node in tree_of(file).body):
        nodes = list(rule_nodes(function))
        assigned = [node for node in nodes if isinstance(node, ast.Assign)]
        values: dict[str, ast.AST] = {getattr(node.targets[0], "id", ""): node.value for node in assigned}
        for node in nodes:
            if isinstance(node, ast.Subscript):
                indexed.add(values.get(getattr(node.value, "id", "?"), node.value))
            elif isinstance(node, ast.For) and any(map(_takes_a_card, ast.walk(node))):
                dealt_from |= {values.get(getattr(part, "id", "?"), part) for part in ast.walk(node.iter)}
    return indexed, dealt_from


def _takes_a_card(node: ast.AST) -> bool:
    return isinstance(node, ast.Break | ast.Return) or called_name(node) in ("put", "play")


@cache
def _uses(source: Source) -> _Uses:
    zones = {*declared_in(source).zones, BOX}
    calls: list[tuple[str, str, ast.Call]] = []
    mentions: set[ast.Attribute] = set()
    for file in source.files:
        kit = kit_names(tree_of(file))
        for function in tree_of(file).body:
            for node in rule_nodes(function):
                if isinstance(node, ast.Attribute) and node.attr in zones:
                    mentions.add(node)
                elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in kit:
                    calls.append((getattr(function, "name", ""), kit[getattr(node.func, "id", "")], node))
    given = [one for _, _, call in calls for one in (*call.args, *(keyword.value for keyword in call.keywords))]
    # A zone that is kept in a variable, or is passed to a function of the designer's, may turn up anywhere.
    passed_on = {node.attr for node in mentions - {zone for one in given for zone in _zones_in(one, zones)}}

    def named(call: ast.Call, place: int, name: str) -> set[str]:
        return {zone.attr for zone in _zones_in(argument(call, place, name), zones)}

    shuffled = {(within, zone) for within, name, call in calls if name == "shuffle" for zone in named(call, 1, "zone")}
    uses = _Uses(shuffled_first={zone for call in _first_shuffles(source) for zone in named(call, 1, "zone")})
    each_players = {name for name, zone in declared_in(source).zones.items() if zone.each_player}
    indexed, dealt_from = _lists_in_order(source)
    for within, name, call in calls:
        if name in _FROM_THE_TOP:
            sought = argument(call, 2, "what") if name == "find" else None
            word = str(sought.value) if isinstance(sought, ast.Constant) else ""
            uses.taken |= {(zone, word) for zone in named(call, *_FROM_THE_TOP[name]) or passed_on}
        elif name == "cards_in" and call in (*indexed, *dealt_from):
            # A player's own cards are often gone through, but hardly ever dealt out.
            listed = (named(call, 1, "zone") or passed_on) - (set() if call in indexed else each_players)
            uses.taken |= {(zone, "") for zone in listed}
        elif name == "put_all":
            targets = [zone for zone in named(call, 2, "zone") or passed_on if (within, zone) not in shuffled]
            uses.moved |= {(zone, target) for zone in named(call, 1, "source") or passed_on for target in targets}
    return uses


def zones_in_order(source: Source, ids: set[str]) -> set[str]:
    """The zones whose first order the rules may go by, and which they do not shuffle as the game begins."""
    uses = _uses(source)
    found = {zone for zone, word in uses.taken if word not in ids}
    while further := {zone for zone, target in uses.moved if target in found} - found:
        found |= further
    return found - uses.shuffled_first
