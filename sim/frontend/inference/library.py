"""What the functions and methods of Python and of the kit give."""

import ast
from collections.abc import Sequence

from sim.frontend.inference.kinds import (
    CARD,
    COLLECTIONS,
    FRACTION,
    NONE,
    PLAYER,
    TRUTH,
    UNKNOWN,
    WHOLE,
    Kind,
    Kinds,
    Sort,
    of_sort,
    sorts_of,
)
from sim.frontend.inference.slots import Slots

LISTERS = ("cards_in", "kinds_in", "peek")
# The kit's functions whose second argument is a player.
OF_A_PLAYER = ("decide", "win", "share_win", "next_player", "owned", "unseen", "peek", "play")
_RESULTS = {
    **dict.fromkeys(("draw", "find", "top", "make"), CARD),
    **dict.fromkeys(("count", "owned", "unseen", "pick", "len"), WHOLE),
    **dict.fromkeys(("any", "all", "bool", "isinstance", "can_pay"), TRUTH),
    "owner_of": PLAYER,
    "zone_of": Kind(Sort.ZONE),
    "float": FRACTION,
}
_CHANGING_ONLY = ("sort", "reverse", "remove", "clear")


def computed(kinds: Kinds) -> Kinds:
    """Return what arithmetic makes of these."""
    inexact = {FRACTION} if of_sort(kinds, Sort.FRACTION, Sort.UNKNOWN) else set()
    return {WHOLE} | inexact | of_sort(kinds, Sort.ROLLED, Sort.UNKNOWN)


def of_function(slots: Slots, name: str, call: ast.Call, given: Sequence[Kinds]) -> Kinds:
    """Return what a function gives for these arguments. The call is the place where any list is made."""
    everything = set().union(*given)
    rolled = of_sort(slots.leaves_of(everything), Sort.ROLLED)
    items = slots.items_of(given[0]) if given else set()
    match name:
        case _ if name in _RESULTS:
            return {_RESULTS[name]} | (rolled if _RESULTS[name] in (TRUTH, FRACTION) else set())
        case _ if name in LISTERS:
            return slots.list_of(call, {CARD})
        case "roll" | "roll_sum" | "happens":
            return {TRUTH if name == "happens" else WHOLE, Kind(Sort.ROLLED, (call,))}
        case "range" if not all(given):
            return set()  # Whether it counts players is not known yet.
        case "range":
            of_players = bool(given) and sorts_of(given[min(len(given) - 1, 1)]) == {Sort.PLAYERS}
            slots.add(call, {PLAYER if of_players else WHOLE} | rolled)
            return {Kind(Sort.TUPLE, call)}
        case "list" | "sorted" | "reversed":
            return slots.list_of(call, items)
        case "enumerate" | "zip":
            parts = [{WHOLE}, items] if name == "enumerate" else [slots.items_of(one) for one in given]
            slots.add(call, slots.tuple_of((call, "pair"), parts))
            return {Kind(Sort.TUPLE, call)}
        case "min" | "max":
            return items if len(call.args) == 1 else everything
        case "int":
            return (everything - of_sort(everything, Sort.FRACTION, Sort.TRUTH, Sort.MEMBER, Sort.UNKNOWN)) | {WHOLE}
        case "sum" | "abs" | "round" | "pow":
            return computed(slots.leaves_of(everything))
    return of_anything(slots, call, everything)


def of_method(slots: Slots, name: str, call: ast.Call, owner: Kinds, given: Sequence[Kinds]) -> Kinds:
    everything = set().union(*given)
    within = slots.leaves_of(owner)
    is_whole_array = bool(of_sort(owner, Sort.ARRAY)) and not given
    match name:
        case "append" | "insert" | "extend" | "fill" if given:
            for kind in of_sort(owner, *COLLECTIONS):
                slots.add(kind.detail, slots.items_of(given[-1]) if name == "extend" else given[-1])
            return {NONE}
        case _ if name in _CHANGING_ONLY:
            return {NONE}
        case "pop":
            return slots.items_of(owner)
        case "copy":
            slots.add(call, set().union(*(slots.held[kind.detail] for kind in of_sort(owner, *COLLECTIONS))))
            return {kind._replace(detail=call) if kind.sort in COLLECTIONS else kind for kind in owner}
        case "count" | "index":
            return {WHOLE} | of_sort(within, Sort.ROLLED)
        case "any" | "all" if is_whole_array:
            return {TRUTH}
        case "sum" | "min" | "max" if is_whole_array:
            return computed(within)
        case "argmin" | "argmax" if is_whole_array:
            return {Kind(Sort.PLACE, kind.detail) for kind in of_sort(owner, Sort.ARRAY)}
    return of_anything(slots, call, owner | everything)


def of_anything(slots: Slots, site: ast.AST, given: Kinds) -> Kinds:
    """Return what a function that we know nothing of may give: whatever it was given, or a view of any array."""
    leaves = slots.leaves_of(given) - of_sort(given, Sort.RECORD, Sort.FUNCTION) | {UNKNOWN}
    slots.add(site, leaves)
    views = {kind._replace(size=0) for kind in of_sort(given, Sort.ARRAY)}
    return leaves | views | {Kind(Sort.ARRAY, site)}
