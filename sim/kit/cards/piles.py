"""The order of a zone's cards: drawing which of them lie at the shuffled places of its pile.

`i` is a card's index and `z` a zone's. `at` is a place in `_pile`, which has one pile after another.
"""

from sim.compile.bits import bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import below, drawn_below
from sim.frontend.declarations.base_fields import DECK
from sim.frontend.declarations.zones import SET_BITS, CardState


@rule
def swap(s: CardState, first: int, second: int) -> None:
    i = s._pile[first]
    s._pile[first] = s._pile[second]
    s._pile[second] = i


@rule
def flip_member(s: CardState, z: int, i: int) -> None:
    s._members[z, i >> SET_BITS] ^= bit(i)


@rule
def bottom_of(s: CardState, z: int) -> int:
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
