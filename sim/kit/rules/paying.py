"""Paying a cost in several resources out of an array that has a place for each."""

from typing import Any

from sim.compile.jit import python_rule
from sim.compile.shapes import Shape, by_shape

_UNLIKE = (
    "Hint: the purse needs a place for each resource of the cost, in the same order. "
    "If its last place is for jokers, say jokers=True."
)


@by_shape
def _off_one(less: Shape, place: Shape) -> Any:
    if less is Shape.WHOLE:
        return python_rule(lambda less, place: 0)
    return python_rule(lambda less, place: less[place] if place < len(less) else 0)


@by_shape
def _off_any(less: Shape) -> Any:
    return python_rule(lambda less: less) if less is Shape.WHOLE else python_rule(lambda less: 0)


@python_rule
def _due(cost: Any, less: Any, place: int) -> int:
    return max(cost[place] - _off_one(less, place), 0)


@python_rule
def _owing(purse: Any, cost: Any, less: Any, kinds: int) -> tuple[int, int, int]:
    """Return what he lacks of the named resources, what any resource can pay, and what he has left for that."""
    if not kinds <= len(cost) <= kinds + 1:
        raise ValueError(_UNLIKE)
    lacking = 0
    spare = 0
    for place in range(kinds):
        lacking += max(_due(cost, less, place) - purse[place], 0)
        spare += max(purse[place] - _due(cost, less, place), 0)
    if len(cost) > kinds:
        return lacking, max(cost[kinds] - _off_one(less, kinds) - _off_any(less), 0), spare
    # Here a discount on anything goes first to what he lacks. A tax is owed as a generic part would be.
    left = _off_any(less)
    return max(lacking - max(left, 0), 0), -left + min(lacking, max(left, 0)), spare


@python_rule
def can_pay(purse: Any, cost: Any, less: Any = 0, jokers: bool = False) -> bool:
    """Whether a purse has enough for a cost, as in `can_pay(s.goods[p], s.cost[card])`.

    `less` has a discount on each resource. If it is one number, it comes off the generic part, or off any resource
    where costs have no such part. With `jokers`, the purse's last place has things that stand for any resource.
    """
    kinds = len(purse) - int(jokers)
    lacking, generic, spare = _owing(purse, cost, less, kinds)
    return lacking + max(generic - spare, 0) <= (purse[kinds] if jokers else 0)


@python_rule
def _hand_over(purse: Any, place: int, count: int, to: Any) -> None:
    purse[place] -= count
    if to is not None:
        to[place] += count


@python_rule
def pay(purse: Any, cost: Any, less: Any = 0, jokers: bool = False, to: Any = None) -> None:
    """Take a cost out of a purse, as `can_pay` reckons it, and add it `to` another array if that is given.

    A generic part is paid from whatever he has most of, and jokers are spent last.
    """
    if not can_pay(purse, cost, less, jokers):
        raise ValueError("Hint: he cannot pay this. Test for that first, with `can_pay`.")
    kinds = len(purse) - int(jokers)
    lacking, generic, _ = _owing(purse, cost, less, kinds)
    spared = max(-generic, 0)  # What is left of a discount on anything.
    for place in range(kinds):
        due = min(_due(cost, less, place), purse[place])
        _hand_over(purse, place, due - min(due, spared), to)
        spared -= min(due, spared)
    for _ in range(generic):
        most = 0
        for place in range(kinds):
            most = place if purse[place] > purse[most] else most
        lacking += purse[most] <= 0
        _hand_over(purse, most, int(purse[most] > 0), to)
    if lacking:
        _hand_over(purse, kinds, lacking, to)
