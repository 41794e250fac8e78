"""The order of a zone's cards: closing the gaps in its pile, and drawing which cards lie at its shuffled places.

`i` is a card's index and `z` a zone's. `at` is a place in `_pile`, which has one pile after another.
"""

from typing import Any

from sim.compile.bits import bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import below, drawn_below
from sim.frontend.declarations.base_fields import DECK
from sim.frontend.declarations.zones import GAP, SET_BITS, CardState


@rule
def lay(s: CardState, i: int, at: int) -> None:
    s._pile[at] = i
    s._place[i] = at


@rule
def swap(s: CardState, first: int, second: int) -> None:
    i = s._pile[first]
    lay(s, s._pile[second], first)
    lay(s, i, second)


@rule
def flip_member(s: CardState, z: int, i: int) -> None:
    s._members[z, i >> SET_BITS] ^= bit(i)


@routine
def _close_gaps(s: Any, z: int) -> None:
    base = z * s._pile_room
    if rarely(s._high[z]):
        low = s._low[z]
        for place in range(s._high[z]):
            is_gap = s._pile[base + place] == GAP
            s._low[z] -= is_gap & (place < low)
            s._high[z] -= is_gap
    end = base
    for at in range(base, base + s._size[z] + s._gaps[z]):
        i = s._pile[at]
        lay(s, i, end)
        end += i != GAP
    s._gaps[z] = 0


@rule
def bottom_of(s: CardState, z: int) -> int:
    """Return where a pile begins. Its cards then follow with no gap."""
    if s._gaps[z]:
        _close_gaps(s, z)
    return z * s._pile_room


@routine
def tidy(s: CardState) -> None:
    """Make like positions the same to a solver, byte for byte."""
    for z in range(s._zone_total):
        base = bottom_of(s, z)
        for at in range(base + s._size[z], base + s._pile_room):
            s._pile[at] = 0


@routine
def _settle_as_supplied(s: CardState, low: int, high: int, last: int) -> None:
    """For a solver: the first of like copies is taken, and the others keep their order, so there are few positions."""
    for top in range(high - 1, last - 1, -1):
        at = low + below(s, DECK, top + 1 - low)
        while not (s._copies_met | s._copies_differ) and at > low and s._row[s._pile[at - 1]] == s._row[s._pile[at]]:
            at -= 1
        for place in range(at, top):
            swap(s, place, place + 1)


@rule
def meet_copies(s: CardState, z: int) -> None:
    """Until the rules have had a card that lies at a shuffled place, they cannot tell it from its copies there."""
    if s._viewer == 0 and rarely(s._exploring):
        bottom_of(s, z)
        s._copies_met |= s._high[z] > s._low[z]


@rule
def settle(s: CardState, z: int, depth: int) -> int:
    """Draw which cards lie at the shuffled places among the top so many. Returns where the pile begins."""
    base = bottom_of(s, z)
    low = base + s._low[z]
    high = base + s._high[z]
    last = max(low, base + s._size[z] - depth)
    if high > last and rarely(s.scripted):
        _settle_as_supplied(s, low, high, last)
        high = last
    while high > last:
        swap(s, low + drawn_below(s, DECK, high - low), high - 1)
        high -= 1
    s._high[z] = high - base
    return base
