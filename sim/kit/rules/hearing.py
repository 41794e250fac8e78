"""What bots have heard of this turn's rolls. `checking/open_rolls.py` finds the lines that tell of them."""

from typing import Any

from sim.compile.bits import rarely
from sim.compile.jit import python_rule, routine, rule
from sim.compile.shapes import Shape, by_shape
from sim.frontend.declarations.base_fields import HEARD, NOBODY, KitState


@rule
def is_listening(s: KitState) -> bool:
    return rarely(s._delegated | s._lists_moves) != 0


@routine
def _hear_one(s: Any, to: int, place: int, value: int) -> None:
    """The latest value comes first."""
    s._has_heard = True
    for p in range(s.players):
        if to == NOBODY or to == p:
            for age in range(HEARD - 1, 0, -1):
                s._heard[p, place, age] = s._heard[p, place, age - 1]
            s._heard[p, place, 0] = value


@python_rule
def _hear_each(s: KitState, to: int, place: int, values: Any) -> None:
    for value in values:
        _hear_one(s, to, place, value)


@by_shape
def hear(s: Shape, to: Shape, place: Shape, value: Shape) -> Any:
    return _hear_each if value in (Shape.LIST, Shape.TUPLE, Shape.ARRAY) else _hear_one


@routine
def forget(s: Any) -> None:
    s._has_heard = False
    for p in range(s.players):
        for place in range(s._heard.shape[1]):
            for age in range(HEARD):
                s._heard[p, place, age] = 0
