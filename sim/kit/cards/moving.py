"""Moving cards between zones."""

from typing import Any

from sim.compile.bits import copy_items, rarely, take_out
from sim.compile.jit import python_rule, routine, rule
from sim.core.dice import drawn_below
from sim.core.state import MAX_PLAYERS
from sim.frontend.declarations.base_fields import DECK, NO_INDEX, NOBODY, KitState
from sim.frontend.declarations.zones import BOUGHT, DRAWN, PLACE, ROW_BITS, UNCOUNTED, CardState
from sim.frontend.words import NO_CARD
from sim.kit.cards.counting import note_dealt, observe
from sim.kit.cards.finding import copy_index, zone_index
from sim.kit.cards.piles import bottom_of, flip_member, meet_copies, settle, swap
from sim.kit.cards.sight import lose_track, sight_of
from sim.kit.cards.trials import AT_DRAW, call_trial, is_on_trial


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
        for w in range(s._set_size):
            s._members[z, w] = s._first_members[z, w]
        if s._first_size[z]:
            copy_items(s._pile, s._first_pile, z * s._pile_room, s._first_size[z])
    copy_items(s._zone, s._first_zone, 0, s._card_total)
    copy_items(s._seen, s._first_seen, 0, s._card_total)
    for i in range(s._with_numbers):
        _wipe(s, i)
    for i in range(s._may_be_altered):
        s._altered[i] = 0


@rule
def _wipe(s: CardState, i: int) -> None:
    for k in range(s._on_card_count):
        s._on_cards[i, k] = 0


@rule
def _arrive(s: CardState, i: int, source: int, z: int, at: int, seers: int) -> None:
    """Do all that is done for each card that comes to a zone. `_count_in` does the rest, for all of them."""
    s._pile[at] = i
    s._zone[i] = z
    s._seen[i] = seers if s._viewers[z] else seers | seers << PLACE
    flip_member(s, source, i)
    flip_member(s, z, i)
    if s._on_card_count and s._kind[source] != s._kind[z]:
        _wipe(s, i)


@rule
def _count_in(s: CardState, source: int, z: int, count: int, seen_by_some: int, seen_by_all: int) -> None:
    """Add the cards that have come to a zone. The sets are of those who saw any of them go, and who saw each."""
    s._size[z] += count
    if s._viewers[z] != s._everyone:
        s._watchers[z] |= seen_by_some & s._everyone & ~s._viewers[z]
        if s._owner[source] != s._owner[z] and seen_by_all & s._everyone != s._everyone:
            s._passed_unseen[s._owner[source] + 1] |= 1 << (s._owner[z] + 1)


@rule
def _end_of(s: CardState, z: int) -> int:
    return bottom_of(s, z) + s._size[z]


@rule
def _is_a_purchase(s: CardState, source: int, z: int) -> bool:
    return s._owner[source] == NOBODY and s._viewers[source] != 0 and s._owner[z] != NOBODY and s._dealing == 0


@routine
def _send_to_bottom(s: Any, z: int) -> None:
    base = bottom_of(s, z)
    for at in range(base + s._size[z] - 1, base, -1):
        swap(s, at, at - 1)
    if s._high[z] > s._low[z]:
        s._low[z] += 1
        s._high[z] += 1


@rule
def _leave(s: CardState, i: int, source: int) -> int:
    """Take a card out of its pile, and return its place there."""
    base = bottom_of(s, source)
    s._size[source] -= 1
    return take_out(s._pile, base, base + s._size[source] + 1, i) - base


@routine
def _put_in_secret(s: Any, i: int, source: int, z: int) -> None:
    place = _leave(s, i, source)
    if place < s._high[source]:
        s._low[source] -= place < s._low[source]
        s._high[source] -= 1
    seers = sight_of(s, i, source, z)
    _arrive(s, i, source, z, _end_of(s, z), seers)
    _count_in(s, source, z, 1, seers, seers)


@rule
def put_index(s: Any, i: int, z: int) -> None:
    source = s._zone[i]
    if _is_a_purchase(s, source, z):
        observe(s, BOUGHT, s._owner[z], i)
    if s._viewers[z] != s._everyone or s._high[source] | s._watchers[source] & ~s._seen[i]:
        _put_in_secret(s, i, source, z)
    else:
        _leave(s, i, source)
        _arrive(s, i, source, z, _end_of(s, z), s._everyone)
        s._size[z] += 1


@rule
def put(s: KitState, card: int, zone: int, bottom: bool = False) -> None:
    put_index(s, copy_index(s, card), zone_index(s, zone))
    if bottom:
        _send_to_bottom(s, zone_index(s, zone))


@routine
def _put_all(s: Any, source: int, z: int) -> None:
    if source == z or s._size[source] == 0:
        return
    if rarely(s._high[source] > s._low[source]):
        settle(s, source, s._size[source])
    base = bottom_of(s, source)
    end = _end_of(s, z)
    # Who knew only that a card was among them does not know where it lies in a face-down pile.
    shown = s._viewers[z] if s._viewers[z] else s._viewers[source] << PLACE
    shown |= s._viewers[source]
    seen_by_some = seen_by_all = shown
    if shown & s._everyone == s._everyone:
        for n in range(s._size[source]):
            i = s._pile[end + n] = s._pile[base + n]
            s._seen[i] = shown
            s._zone[i] = z
    else:
        seen_by_all = s._everyone
        for n in range(s._size[source]):
            i = s._pile[end + n] = s._pile[base + n]
            seers = s._seen[i] = s._seen[i] & s._everyone | shown
            seen_by_some |= seers
            seen_by_all &= seers
            s._zone[i] = z
    if s._on_card_count and s._kind[source] != s._kind[z]:
        for at in range(end, end + s._size[source]):
            _wipe(s, s._pile[at])
    _count_in(s, source, z, s._size[source], seen_by_some, seen_by_all)
    for w in range(s._set_size):
        s._members[z, w] |= s._members[source, w]
        s._members[source, w] = 0
    s._size[source] = s._watchers[source] = s._low[source] = s._high[source] = 0


@rule
def put_all(s: KitState, source: int, zone: int) -> None:
    _put_all(s, zone_index(s, source), zone_index(s, zone))


@routine
def _pass_on(s: Any, first: int, by: int) -> None:
    """Each player's cards wait in `_places` until the zone that they go to is empty."""
    end = 0
    for z in range(first, first + s.players):
        base = settle(s, z, s._size[z])
        for at in range(base, base + s._size[z]):
            s._places[end] = s._pile[at]
            end += 1
        s._pool[z - first] = s._size[z]
        s._size[z] = s._watchers[z] = s._low[z] = s._high[z] = 0
    start = 0
    for p in range(s.players):
        source = first + p
        z = first + (p + by) % s.players
        seen_by_some = 0
        seen_by_all = s._everyone
        for n in range(s._pool[p]):
            i = s._places[start + n]
            seers = s._seen[i] | s._viewers[source] | s._viewers[z]
            _arrive(s, i, source, z, bottom_of(s, z) + n, 0)
            s._seen[i] = seers
            seen_by_some |= seers
            seen_by_all &= seers
        _count_in(s, source, z, s._pool[p], seen_by_some, seen_by_all)
        start += s._pool[p]


@python_rule
def pass_on(s: Any, zones: Any, by: int = 1) -> None:
    first = zone_index(s, zones[0])
    for p in range(s.players):
        if p >= len(zones) or zones[p] != zones[0] + p or s._owner[first + p] != p:
            raise ValueError("Hint: `pass_on` takes one zone of all the players, as in pass_on(s, s.hand).")
    _pass_on(s, first, by)


@routine
def _shuffle(s: Any, z: int) -> None:
    base = bottom_of(s, z)
    for at in range(base, base + s._size[z]):
        s._seen[s._pile[at]] &= s._everyone
        while rarely(s._exploring) and at > base and s._pile[at] < s._pile[at - 1]:
            swap(s, at, at - 1)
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
def _draw_some(s: CardState, source: int, z: int, count: int) -> int:
    """Draw no more cards than there are, and return the last one's index."""
    base = bottom_of(s, source)
    low = base + s._low[source]
    high = base + s._high[source]
    settle(s, source, count)
    owner = s._owner[z]
    event = DRAWN if s._viewers[source] == 0 else BOUGHT
    is_counted = owner != NOBODY and (event == DRAWN or _is_a_purchase(s, source, z))
    top = base + s._size[source] - 1
    end = _end_of(s, z)
    seen_by_some = 0
    seen_by_all = -1
    i = NO_INDEX
    for n in range(count):
        i = s._pile[top - n]
        s._size[source] -= 1
        if is_counted:
            observe(s, event, owner, i)
            if rarely(s._dealing) and low <= top - n < high and s._counted_at[i] >> ROW_BITS != UNCOUNTED:
                note_dealt(s, owner, i)
            if is_on_trial(s):
                call_trial(s, AT_DRAW, ((top - n) << 1 | (low < top - n < high)) * MAX_PLAYERS + owner)
        seers = sight_of(s, i, source, z)
        _arrive(s, i, source, z, end + n - (source == z), seers)
        seen_by_some |= seers
        seen_by_all &= seers
    s._high[source] = min(s._high[source], s._size[source])
    s._low[source] = min(s._low[source], s._size[source])
    _count_in(s, source, z, count, seen_by_some, seen_by_all)
    return i


@rule
def _deal(s: CardState, source: int, z: int, count: int) -> int:
    """Do as `_draw_some` in the usual case: from the shuffled top of a pile to a player who sees the cards."""
    low = bottom_of(s, source) + s._low[source]
    owner = s._owner[z]
    seers = s._viewers[z]
    end = _end_of(s, z)
    left = s._size[source] - s._low[source]
    i = NO_INDEX
    for n in range(count):
        at = low + drawn_below(s, DECK, left - n)
        i = s._pile[at]
        s._pile[at] = s._pile[low + left - n - 1]
        observe(s, DRAWN, owner, i)
        if rarely(s._watchers[source] & ~(seers & s._seen[i])):
            s._size[source] = s._low[source] + left - n - 1
            lose_track(s, source, i, seers)
        _arrive(s, i, source, z, end + n, seers)
    s._size[source] = s._high[source] = s._low[source] + left - count
    _count_in(s, source, z, count, seers, seers)
    return i


@routine
def _draw(s: Any, source: int, z: int, count: int) -> int:
    card = NO_CARD
    while count > 0:
        if s._size[source] == 0:
            if not must_refill(s, source):
                return NO_CARD
            _put_all(s, s._refill[source], source)
            _shuffle(s, source)
        some = 1 if source == z else min(count, s._size[source])
        is_usual = s._high[source] == s._size[source] > s._low[source] + some and not (s.scripted | s._dealing)
        if is_usual and not is_on_trial(s) and s._viewers[source] == 0 and s._viewers[z] != 0 and s._owner[z] != NOBODY:
            card = s._card_at[_deal(s, source, z, some)]
        else:
            card = s._card_at[_draw_some(s, source, z, some)]
        count -= some
    return card


@rule
def draw(s: KitState, source: int, zone: int, count: int = 1) -> int:
    return _draw(s, zone_index(s, source), zone_index(s, zone), count)


@routine
def deal_characters(s: Any, kind: int, count: int) -> None:
    """Deal so many to each player who has named none. They are no part of his first hand."""
    s._dealing = 0
    for p in range(s.players):
        z = s._first_of_kind[kind] + p
        if s._size[z] == 0:
            _draw(s, 0, z, count)
        s._dealt_character[p] = s._row[s._pile[bottom_of(s, z)]] + 1
    s._dealing = 1
