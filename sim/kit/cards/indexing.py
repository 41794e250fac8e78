"""What `frontend/rewriting/card_syntax.py` rewrites a game's columns and comparisons to."""

from typing import Any

from sim.compile.bits import whole_or_zero
from sim.compile.jit import compiled_as, rule
from sim.frontend.declarations.base_fields import KitState
from sim.frontend.words import as_numbers, id_of
from sim.kit.cards.finding import index_of
from sim.kit.codegen import as_a_designers


@rule
def names(a: int, b: int) -> bool:
    """Whether one is a card and the other its id."""
    return (id_of(a) == b) | (id_of(b) == a)


_USED = {"names": names, "whole": whole_or_zero}
_same = as_a_designers("def same(a, b): return (a == b) | names(whole(a), whole(b))", **_USED)
_differ = as_a_designers("def differ(a, b): return (a != b) ^ names(whole(a), whole(b))", **_USED)
_among = as_a_designers(
    """def among(one, many):
    found = False
    for other in many: found |= same(one, other)
    return found""",
    same=_same,
)


# In what is said, words are text.
@compiled_as(index_of)
def _card(s: KitState, card: Any) -> int:
    return index_of(s, as_numbers(card))


@compiled_as(_same)
def _is_same(a: Any, b: Any) -> Any:
    return _truth(_same(as_numbers(a), as_numbers(b)))


@compiled_as(_differ)
def _is_other(a: Any, b: Any) -> Any:
    return _truth(_differ(as_numbers(a), as_numbers(b)))


@compiled_as(_among)
def _is_among(one: Any, many: Any) -> bool:
    return one in many if isinstance(many, str) else any(_is_same(one, other) for other in many)


def _truth(value: Any) -> Any:
    return value if getattr(value, "ndim", 0) else bool(value)


CARD_HELPERS = {"__card__": _card, "__same__": _is_same, "__differ__": _is_other, "__among__": _is_among}
