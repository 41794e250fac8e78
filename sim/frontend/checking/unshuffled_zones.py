"""Which zones must begin shuffled. Their cards would otherwise lie in the order of their ids, in every game."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.zones import BOX
from sim.frontend.inference.kinds import Sort, library_name, type_of
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import argument, called_name, rule_nodes, rules_of

# The functions that take cards from the top, each with the place and the name of its zone among its arguments.
_FROM_THE_TOP = {"draw": (1, "source"), "top": (1, "zone"), "peek": (2, "zone"), "find": (1, "zone")}


@dataclass
class _Uses:
    taken: set[tuple[str, str]] = field(default_factory=set)  # A zone, and the word that is sought there, if any.
    moved: set[tuple[str, str]] = field(default_factory=set)  # All of one zone's cards go to the other, unshuffled.
    shuffled_first: set[str] = field(default_factory=set)


def _first_shuffles(start: ast.FunctionDef) -> Iterator[ast.Call]:
    """Yield the shuffles that `start` makes in every game, before it does anything else with cards."""
    for line in start.body:
        for part in line.body if isinstance(line, ast.For) else [line]:
            calls = [node for node in rule_nodes(part) if isinstance(node, ast.Call)]
            if isinstance(part, ast.Expr) and library_name(part.value) == "shuffle":
                yield calls[0]
            elif any(library_name(call) not in ("put_all", "roll") for call in calls):
                return


def _lists_in_order(nodes: list[ast.AST]) -> Iterator[tuple[ast.AST, bool]]:
    """Yield what is indexed, with True, and what a loop goes through to move cards or to stop at one."""
    assigned = [node for node in nodes if isinstance(node, ast.Assign)]
    values: dict[str, ast.AST] = {getattr(node.targets[0], "id", ""): node.value for node in assigned}
    for node in nodes:
        if isinstance(node, ast.Subscript):
            yield values.get(getattr(node.value, "id", "?"), node.value), True
        elif isinstance(node, ast.For) and any(map(_takes_a_card, ast.walk(node))):
            parts = [node.iter] if type_of(node.iter).is_a_zone else ast.walk(node.iter)
            for part in (values.get(getattr(part, "id", "?"), part) for part in parts):
                if part is node.iter or library_name(part) == "cards_in" or isinstance(node.iter, ast.Name):
                    yield part, False


def _takes_a_card(node: ast.AST) -> bool:
    return isinstance(node, ast.Break | ast.Return) or called_name(node) in ("put", "play")


@cache
def _uses(source: Source) -> _Uses:
    game = declared_in(source)
    each_players = {name for name, zone in game.zones.items() if zone.each_player}
    uses = _Uses()

    def zones(node: ast.AST | None) -> set[str]:
        names = type_of(node).details(Sort.ZONE)
        return {*game.zones, BOX} if None in names else names

    for function in (function for tree in typed(source).flow.trees.values() for function in rules_of(tree)):
        nodes = list(rule_nodes(function))
        calls = [(library_name(node), node) for node in nodes if isinstance(node, ast.Call)]
        shuffled = {zone for name, call in calls if name == "shuffle" for zone in zones(argument(call, 1, "zone"))}
        if function.name == "start":
            uses.shuffled_first = {
                zone for call in _first_shuffles(function) for zone in zones(argument(call, 1, "zone"))
            }
        for name, call in calls:
            if name in _FROM_THE_TOP:
                sought = argument(call, 2, "what") if name == "find" else None
                word = str(sought.value) if isinstance(sought, ast.Constant) else ""
                uses.taken |= {(zone, word) for zone in zones(argument(call, *_FROM_THE_TOP[name]))}
            elif name == "put_all":
                targets = zones(argument(call, 2, "zone")) - shuffled
                uses.moved |= {(zone, target) for zone in zones(argument(call, 1, "source")) for target in targets}
        for listed, is_indexed in _lists_in_order(nodes):
            is_a_call = isinstance(listed, ast.Call) and library_name(listed) == "cards_in"
            found = zones(argument(listed, 1, "zone") if is_a_call else listed)  # type: ignore[arg-type]
            # A player's own cards are often gone through, but hardly ever dealt out.
            uses.taken |= {(zone, "") for zone in (found if is_indexed else found - each_players)}
    return uses


def zones_in_order(source: Source, ids: set[str]) -> set[str]:
    """The zones whose first order the rules may go by, and which they do not shuffle as the game begins."""
    uses = _uses(source)
    found = {zone for zone, word in uses.taken if word not in ids}
    while further := {zone for zone, target in uses.moved if target in found} - found:
        found |= further
    return found - uses.shuffled_first
