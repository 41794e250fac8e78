"""Who has seen which card: showing cards, and losing track of them."""

from typing import Any

from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.frontend.declarations.base_fields import NO_INDEX, NOBODY
from sim.frontend.declarations.zones import PLACE, CardState
from sim.frontend.words import NO_CARD, is_card
from sim.kit.cards.finding import copy_index, finished_list, room_for_list, zone_index
from sim.kit.cards.piles import bottom_of, settle

ALL = 1_000_000  # As a number of cards.


@routine
def lose_track(s: CardState, z: int, i: int, seers: int) -> None:
    """A card has left. Whoever did not see which is no longer sure of the others, but for those whose place he knows.

    Whoever did see it, and knew of a copy there, cannot tell whether it was that one.
    """
    lost = s._watchers[z] & ~seers
    unsure = s._watchers[z] & seers & ~s._seen[i]
    watchers = 0
    base = bottom_of(s, z)
    for at in range(base, base + s._size[z]):
        other = s._pile[at]
        loose = s._seen[other] & ~(s._seen[other] >> PLACE)
        if rarely(unsure) and s._row[other] == s._row[i]:
            s._seen[other] &= ~(unsure & loose)
            unsure &= ~loose
        s._seen[other] &= ~(lost & loose)
        watchers |= s._seen[other]
    s._watchers[z] &= watchers


@rule
def sight_of(s: CardState, i: int, source: int, z: int) -> int:
    """Return who sees a card go to this zone. It has left its pile, so others may lose track of what is there."""
    seers = s._viewers[source] | s._viewers[z] | (s._seen[i] >> PLACE)
    if rarely(s._watchers[source] & ~(seers & s._seen[i])):
        seers |= s._seen[i] & s._everyone if s._size[source] == 0 else 0
        lose_track(s, source, i, seers)
    return seers


@rule
def _show(s: CardState, z: int, place: int, seers: int) -> None:
    is_placed = s._viewers[z] == 0 and not s._low[z] <= place < s._high[z]
    s._seen[s._pile[z * s._pile_room + place]] |= seers | (seers << PLACE if is_placed else 0)
    s._watchers[z] |= seers & ~s._viewers[z]


@rule
def audience(s: CardState, p: int) -> int:
    if p < NOBODY or p >= s.players:
        raise ValueError("Hint: only a player can be shown cards, counted from 0.")
    return s._everyone if p == NOBODY else 1 << p


@routine
def list_peeked(s: CardState, out: Any, n: int, p: int, z: int, count: int) -> int:
    base = settle(s, z, count)
    for place in range(s._size[z] - 1, max(s._size[z] - count, 0) - 1, -1):
        _show(s, z, place, audience(s, p))
        out[n] = s._card_at[s._pile[base + place]]
        n += 1
    return n


@rule
def peek(s: CardState, p: int, zone: int, count: int = ALL) -> Any:
    z = zone_index(s, zone)
    start = room_for_list(s, z)
    return finished_list(s, start, list_peeked(s, s._lists, start, p, z, count))


@routine
def reveal(s: CardState, what: int, to: int = NOBODY) -> None:
    i = copy_index(s, what) if is_card(what) or what == NO_CARD else NO_INDEX
    z = zone_index(s, what) if i == NO_INDEX else s._zone[i]
    base = bottom_of(s, z)
    for place in range(s._size[z]):
        if i == NO_INDEX or s._pile[base + place] == i:
            _show(s, z, place, audience(s, to))
