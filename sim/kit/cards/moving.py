"""Moving cards between zones, and keeping track of who has seen which."""

from typing import Any

from sim.compile.bits import rarely
from sim.compile.jit import array_rule, routine, rule
from sim.frontend.declarations.base_fields import NO_CARD, NOBODY, KitState
from sim.frontend.declarations.zones import BOUGHT, DRAWN, MAX_ON_CARD, PLACE, SET_BITS, CardState
from sim.frontend.words import is_card
from sim.kit.cards.counting import note_dealt, observe
from sim.kit.cards.finding import IN_WORD, copy_index, meet_copies, room_for_list, settle, zone_index

ALL = 1_000_000  # As a number of cards.


@rule
def set_out(s: CardState) -> None:
    s._copies_met = 0
    for owner in range(s.players + 1):
        s._passed_unseen[owner] = 0
    for z in range(s._zone_total):
        s._size[z] = s._first_size[z]
        s._watchers[z] = s._first_watchers[z]
        s._low[z] = 0
        s._high[z] = s._first_size[z] * (s._viewers[z] == 0)
    for at in range(s._pile_length):
        s._pile[at] = s._first_pile[at]
    for at in range(s._sets_length):
        s._members[at] = s._first_members[at]
    for i in range(s._card_total):
        s._zone[i] = s._first_zone[i]
        s._seen[i] = s._first_seen[i]
    for i in range(s._with_numbers):
        _wipe(s, i)


@rule
def _wipe(s: CardState, i: int) -> None:
    for k in range(MAX_ON_CARD):
        s._on_cards[i, k] = 0


@routine
def _lose_track(s: CardState, z: int, i: int, seers: int) -> None:
    """A card has left. Whoever did not see which is no longer sure of the others, but for those whose place he knows.

    Whoever did see it, and knew of a copy there, cannot tell whether it was that one.
    """
    lost = s._watchers[z] & ~seers
    unsure = seers & ~s._seen[i]
    watchers = 0
    for at in range(z * s._card_total, z * s._card_total + s._size[z]):
        other = s._pile[at]
        loose = s._seen[other] & ~(s._seen[other] >> PLACE) & s._watchers[z]
        mistaken = unsure & loose if s._row[other] == s._row[i] else 0
        unsure &= ~mistaken
        s._seen[other] &= ~((lost & loose) | mistaken)
        watchers |= s._seen[other]
    s._watchers[z] &= watchers


@rule
def _take_out(s: CardState, i: int, z: int) -> None:
    """The place that falls empty is cleared, so that like positions are the same to a solver."""
    base = z * s._card_total
    place = s._size[z] - 1
    s._size[z] = place
    carried = s._pile[base + place]
    s._pile[base + place] = 0
    while carried != i:
        place -= 1
        carried, s._pile[base + place] = s._pile[base + place], carried
    s._high[z] -= place < s._high[z]
    s._low[z] -= place < s._low[z]
    s._members[z * s._set_size + (i >> SET_BITS)] ^= 1 << (i & IN_WORD)


@rule
def _lay_on_top(s: CardState, i: int, source: int, z: int, seers: int) -> None:
    s._pile[z * s._card_total + s._size[z]] = i
    s._size[z] += 1
    s._zone[i] = z
    s._seen[i] = seers if s._viewers[z] else seers | seers << PLACE
    s._watchers[z] |= seers & ~s._viewers[z]
    if s._owner[source] != s._owner[z] and seers & s._everyone != s._everyone:
        s._passed_unseen[s._owner[source] + 1] |= 1 << (s._owner[z] + 1)
    if s._on_card_count and s._kind[source] != s._kind[z]:
        _wipe(s, i)


@rule
def _move(s: CardState, i: int, z: int) -> None:
    source = s._zone[i]
    seers = s._viewers[source] | s._viewers[z] | (s._seen[i] >> PLACE)
    _take_out(s, i, source)
    if s._watchers[source] & ~(seers & s._seen[i]):
        seers |= s._seen[i] & s._everyone if s._size[source] == 0 else 0
        _lose_track(s, source, i, seers)
    _lay_on_top(s, i, source, z, seers)
    s._members[z * s._set_size + (i >> SET_BITS)] |= 1 << (i & IN_WORD)


@rule
def _is_a_purchase(s: CardState, source: int, z: int) -> bool:
    return (s._owner[source] == NOBODY) & (s._viewers[source] != 0) & (s._owner[z] != NOBODY) & (s._dealing == 0)


@routine
def _send_to_bottom(s: Any, z: int) -> None:
    base = z * s._card_total
    for at in range(base + s._size[z] - 1, base, -1):
        s._pile[at], s._pile[at - 1] = s._pile[at - 1], s._pile[at]
    if s._high[z] > s._low[z]:
        s._low[z] = s._low[z] + 1
        s._high[z] = s._high[z] + 1


@routine
def put_at(s: Any, i: int, z: int) -> None:
    if _is_a_purchase(s, s._zone[i], z):
        observe(s, BOUGHT, s._owner[z], i)
    _move(s, i, z)


@rule
def put(s: KitState, card: int, zone: int, bottom: bool = False) -> None:
    put_at(s, copy_index(s, card), zone_index(s, zone))
    if bottom:
        _send_to_bottom(s, zone_index(s, zone))


@routine
def _put_all(s: Any, source: int, z: int) -> None:
    if source == z:
        return
    settle(s, source, s._size[source])
    for at in range(source * s._card_total, source * s._card_total + s._size[source]):
        i = s._pile[at]
        s._pile[at] = 0
        _lay_on_top(s, i, source, z, (s._seen[i] & s._everyone) | s._viewers[z])
        if s._viewers[z] == 0:  # Who knew only that it was among them does not know where it lies now.
            s._seen[i] &= s._everyone | s._viewers[source] << PLACE
    for w in range(s._set_size):
        s._members[z * s._set_size + w] |= s._members[source * s._set_size + w]
        s._members[source * s._set_size + w] = 0
    s._size[source] = s._watchers[source] = s._low[source] = s._high[source] = 0


@rule
def put_all(s: KitState, source: int, zone: int) -> None:
    _put_all(s, zone_index(s, source), zone_index(s, zone))


@routine
def _shuffle(s: Any, z: int) -> None:
    base = z * s._card_total
    for at in range(base, base + s._size[z]):
        s._seen[s._pile[at]] &= s._everyone
        while rarely(s._exploring) and at > base and s._pile[at] < s._pile[at - 1]:
            s._pile[at], s._pile[at - 1] = s._pile[at - 1], s._pile[at]
            at -= 1
    s._low[z] = 0
    s._high[z] = s._size[z]
    meet_copies(s, z)
    if s._viewers[z]:
        settle(s, z, s._size[z])


@rule
def shuffle_open_decks(s: CardState) -> None:
    if rarely(s._shuffled_kinds):
        for z in range(s._zone_total):
            if (s._shuffled_kinds >> s._kind[z]) & 1:
                _shuffle(s, z)


@rule
def shuffle(s: KitState, zone: int) -> None:
    _shuffle(s, zone_index(s, zone))


@rule
def must_refill(s: CardState, z: int) -> bool:
    return s._size[z] == 0 and s._refill[z] != NOBODY and s._size[s._refill[z]] != 0


@rule
def _refill(s: CardState, z: int) -> None:
    if must_refill(s, z):
        _put_all(s, s._refill[z], z)
        _shuffle(s, z)


@routine
def _draw(s: Any, source: int, z: int, count: int) -> int:
    card = NO_CARD
    for _ in range(count):
        _refill(s, source)
        if s._size[source] == 0:
            return NO_CARD
        by_chance = s._high[source] == s._size[source] > s._low[source]
        settle(s, source, 1)
        i = s._pile[source * s._card_total + s._size[source] - 1]
        if _is_a_purchase(s, source, z):
            observe(s, BOUGHT, s._owner[z], i)
        elif s._owner[z] != NOBODY and s._viewers[source] == 0:
            observe(s, DRAWN, s._owner[z], i)
            if rarely(s._dealing) and by_chance:
                note_dealt(s, s._owner[z], i)
        _move(s, i, z)
        card = s._card_at[i]
    return card


@rule
def draw(s: KitState, source: int, zone: int, count: int = 1) -> int:
    return _draw(s, zone_index(s, source), zone_index(s, zone), count)


@rule
def _show(s: CardState, z: int, place: int, seers: int) -> None:
    is_placed = s._viewers[z] == 0 and not s._low[z] <= place < s._high[z]
    s._seen[s._pile[z * s._card_total + place]] |= seers | (seers << PLACE if is_placed else 0)
    s._watchers[z] |= seers & ~s._viewers[z]


@rule
def audience(s: CardState, p: int) -> int:
    if p < NOBODY or p >= s.players:
        raise ValueError("Hint: only a player can be shown cards, counted from 0.")
    return s._everyone if p == NOBODY else 1 << p


@routine
def list_peeked(s: CardState, out: Any, n: int, p: int, z: int, count: int) -> int:
    settle(s, z, count)
    for place in range(s._size[z] - 1, max(s._size[z] - count, 0) - 1, -1):
        _show(s, z, place, audience(s, p))
        out[n] = s._card_at[s._pile[z * s._card_total + place]]
        n += 1
    return n


@array_rule
def peek(s: CardState, p: int, zone: int, count: int = ALL) -> Any:
    start = room_for_list(s, zone_index(s, zone))
    s._lists_length = list_peeked(s, s._lists, start, p, zone_index(s, zone), count)
    return s._lists[start : s._lists_length]


@routine
def reveal(s: CardState, what: int, to: int = NOBODY) -> None:
    i = copy_index(s, what) if is_card(what) or what == NO_CARD else NO_CARD
    z = zone_index(s, what) if i == NO_CARD else s._zone[i]
    for place in range(s._size[z]):
        if i == NO_CARD or s._pile[z * s._card_total + place] == i:
            _show(s, z, place, audience(s, to))
