"""Finding and counting cards. To a bot, only the cards that its player knows to be in a zone are there.

`i` is a card's index and `z` a zone's. The rules know both by larger numbers, so that a mix-up is caught.
"""

from typing import Any

from sim.compile.bits import count_bits, lowest_bit, rarely
from sim.compile.jit import array_rule, routine, rule
from sim.core.dice import below
from sim.frontend.declarations.base_fields import DECK, NO_CARD, NOBODY, KitState
from sim.frontend.declarations.zones import (
    ALL_CARDS,
    FIRST_ZONE,
    MAX_LISTS_LENGTH,
    MAX_NUMBERED,
    NO_CARDS,
    PLACE,
    SET_BITS,
    WORD_TABLE,
    CardState,
)
from sim.frontend.words import id_of, is_card, is_word, number_of

ANY = number_of("any card")
IN_WORD = (1 << SET_BITS) - 1


@rule
def zone_index(s: Any, zone: int) -> int:
    z = zone - FIRST_ZONE
    if z < 0 or z >= s._zone_total:
        raise ValueError("Hint: this is no zone. Give one such as s.deck, or s.hand[p] for a player at the table.")
    return z


@routine
def _search(s: CardState, what: int) -> int:
    key = id_of(what) if is_card(what) else what
    if not is_word(key) and key != 0 and key != NO_CARD:
        raise ValueError('Hint: say which cards by an id or a word that they have, as in count(s, s.deck, "gold").')
    at = key & (WORD_TABLE - 1)
    while s._word_key[at] != key and s._word_key[at] != 0:
        at = (at + 1) & (WORD_TABLE - 1)
    return s._word_set[at] if s._word_key[at] else NO_CARDS


@rule
def _look_up(s: Any, what: int) -> int:
    """A word is nearly always at its first place."""
    at = what & (WORD_TABLE - 1)
    return _search(s, what) if rarely(s._word_key[at] != what or what == 0) else s._word_set[at]


@rule
def set_of(s: KitState, what: int) -> int:
    """The number of the set of cards that have this word, or this card's id."""
    return ALL_CARDS if what == ANY else _look_up(s, what)


@routine
def _printed(s: Any, what: int) -> int:
    if what == NO_CARD or what == 0:
        raise ValueError("Hint: there is no card here, as when an empty zone is drawn from. Test for NO_CARD first.")
    if not is_word(what) or s._printed[_look_up(s, what)] < 0:
        raise ValueError("Hint: this is no card, nor a card's id. Get one from a zone, as with draw or cards_in.")
    return s._printed[_look_up(s, what)]


@rule
def index_of(s: KitState, card: int) -> int:
    """Of a card; or of an id, the printed card's."""
    return _printed(s, card) if rarely(not is_card(card)) else card & (MAX_NUMBERED - 1)


@rule
def copy_index(s: Any, card: int) -> int:
    i = index_of(s, card)
    if i >= s._card_total:
        raise ValueError("Hint: an id is not a card that lies somewhere. Get one with find(s, zone, id).")
    return i


@rule
def is_known(s: CardState, i: int) -> bool:
    return s._seen[i] & s._viewer == s._viewer


@rule
def is_blind(s: CardState, z: int) -> bool:
    return rarely(s._viewer & ~s._viewers[z]) != 0


@rule
def has(s: CardState, cards: int, i: int) -> int:
    return (s._word_cards[cards, i >> SET_BITS] >> (i & IN_WORD)) & 1


@rule
def first_from(s: CardState, z: int, cards: int, i: int) -> int:
    """The first known card of a set in a zone, from this index on; or NO_CARD."""
    while i < s._card_total:
        w = i >> SET_BITS
        found = (s._members[z * s._set_size + w] & s._word_cards[cards, w]) >> (i & IN_WORD)
        if found == 0:
            i = (i | IN_WORD) + 1
            continue
        i += lowest_bit(found)
        if is_known(s, i):
            return i
        i += 1
    return NO_CARD


@routine
def _take_in_order(s: CardState, at: int, low: int, high: int) -> None:
    """For a solver: the first of like copies is taken, and the others keep their order, so there are few positions."""
    while not (s._copies_met | s._copies_differ) and at > low and s._row[s._pile[at - 1]] == s._row[s._pile[at]]:
        at -= 1
    for place in range(at, high):
        s._pile[place], s._pile[place + 1] = s._pile[place + 1], s._pile[place]


@rule
def meet_copies(s: CardState, z: int) -> None:
    """Until the rules have had a card that lies at a shuffled place, they cannot tell it from its copies there."""
    if rarely(s._exploring) and s._viewer == 0 and s._high[z] > s._low[z]:
        s._copies_met = 1


@rule
def settle(s: CardState, z: int, depth: int) -> None:
    """Draw which cards lie at the shuffled places among the top so many."""
    base = z * s._card_total
    while s._high[z] > max(s._low[z], s._size[z] - depth):
        low = base + s._low[z]
        high = base + s._high[z] - 1
        at = low + below(s, DECK, high - low + 1)
        if rarely(s._exploring):
            _take_in_order(s, at, low, high)
        else:
            s._pile[at], s._pile[high] = s._pile[high], s._pile[at]
        s._high[z] -= 1


@rule
def _known_among(s: CardState, w: int, members: int, viewer: int) -> int:
    found = 0
    while members:
        found += s._seen[w << SET_BITS | lowest_bit(members)] & viewer != 0
        members &= members - 1
    return found


@rule
def count_in(s: Any, z: int, cards: int) -> int:
    if cards == ALL_CARDS:
        return s._size[z]
    found = 0
    blind = is_blind(s, z)
    if not (blind and not s._watchers[z] & s._viewer):
        for w in range(s._set_size):
            members = s._members[z * s._set_size + w] & s._word_cards[cards, w]
            found += _known_among(s, w, members, s._viewer) if blind else count_bits(members)
    return found


@rule
def count(s: KitState, zone: int, what: int = ANY) -> int:
    return count_in(s, zone_index(s, zone), set_of(s, what))


@routine
def owned_of(s: Any, p: int, cards: int) -> int:
    found = 0
    for z in range(s._zone_total):
        if s._owner[z] == p:
            found += count_in(s, z, cards)
    return found


@rule
def owned(s: KitState, p: int, what: int = ANY) -> int:
    return owned_of(s, p, set_of(s, what))


@routine
def unseen_of(s: Any, p: int, cards: int) -> int:
    if p < 0 or p >= s.players or s._viewer & ~(1 << p):
        raise ValueError("Hint: `unseen` takes a player, and a bot can ask only about its own.")
    found = 0
    for w in range(s._set_size):
        members = s._word_cards[cards, w]
        found += count_bits(members) - _known_among(s, w, members, 1 << p)
    return found


@rule
def unseen(s: KitState, p: int, what: int = ANY) -> int:
    return unseen_of(s, p, set_of(s, what))


@rule
def list_kinds(s: CardState, out: Any, n: int, z: int, cards: int) -> int:
    """These two write to `out` from place `n` on, and give the place after the last."""
    last_row = NO_CARD
    blind = is_blind(s, z)
    for w in range(s._set_size):
        found = s._members[z * s._set_size + w] & s._word_cards[cards, w]
        # Taking 1 from the foot of each run of copies clears its lowest member, and nothing borrows past its head.
        found &= -1 if blind else ~((found | s._last_copies[w]) - s._first_copies[w])
        while found:
            i = w << SET_BITS | lowest_bit(found)
            found = found & (found - 1)
            if s._row[i] != last_row and is_known(s, i):
                out[n] = s._card_at[i]
                n = n + 1
                last_row = s._row[i]
    return n


@rule
def list_cards(s: CardState, out: Any, n: int, z: int, cards: int) -> int:
    """To one who cannot see the zone they come by id, so that their order tells nothing."""
    if is_blind(s, z):
        i = first_from(s, z, cards, 0)
        while i != NO_CARD:
            out[n] = s._card_at[i]
            n = n + 1
            i = first_from(s, z, cards, i + 1)
        return n
    settle(s, z, s._size[z])
    for at in range(z * s._card_total, z * s._card_total + s._size[z]):
        out[n] = s._card_at[s._pile[at]]
        n += has(s, cards, s._pile[at])
    return n


@rule
def room_for_list(s: CardState, z: int) -> int:
    if s._lists_length + s._size[z] >= MAX_LISTS_LENGTH:
        raise ValueError("Hint: this turn has listed too many cards. Use `count` or `find`, or split it with `again`.")
    return s._lists_length


@routine
def _cards_in(s: CardState, z: int, cards: int, by_kind: bool) -> None:
    start = room_for_list(s, z)
    if by_kind:
        meet_copies(s, z)
        s._lists_length = list_kinds(s, s._lists, start, z, cards)
    else:
        s._lists_length = list_cards(s, s._lists, start, z, cards)


@array_rule
def cards_in(s: CardState, zone: int, what: int = ANY) -> Any:
    start = s._lists_length
    _cards_in(s, zone_index(s, zone), set_of(s, what), False)
    return s._lists[start : s._lists_length]


@array_rule
def kinds_in(s: CardState, zone: int, what: int = ANY) -> Any:
    start = s._lists_length
    _cards_in(s, zone_index(s, zone), set_of(s, what), True)
    return s._lists[start : s._lists_length]


@routine
def _find(s: Any, z: int, cards: int) -> int:
    if s._printed[cards] >= 0 or is_blind(s, z):
        meet_copies(s, z)
        i = first_from(s, z, cards, 0)
        return NO_CARD if i == NO_CARD else s._card_at[i]
    for depth in range(1, s._size[z] + 1):
        settle(s, z, depth)
        i = s._pile[z * s._card_total + s._size[z] - depth]
        if has(s, cards, i):
            return s._card_at[i]
    return NO_CARD


@rule
def find(s: KitState, zone: int, what: int) -> int:
    return _find(s, zone_index(s, zone), set_of(s, what))


@rule
def top(s: Any, zone: int) -> int:
    z = zone_index(s, zone)
    if s._size[z] == 0:
        return NO_CARD
    if not is_blind(s, z):
        settle(s, z, 1)
    i = s._pile[z * s._card_total + s._size[z] - 1]
    return NO_CARD if is_blind(s, z) and not (s._seen[i] >> PLACE) & s._viewer else s._card_at[i]


@rule
def zone_of(s: Any, card: int) -> int:
    i = copy_index(s, card)
    return FIRST_ZONE + s._zone[i] if is_known(s, i) else NOBODY


@rule
def owner_of(s: Any, card: int) -> int:
    i = copy_index(s, card)
    return s._owner[s._zone[i]] if is_known(s, i) else NOBODY
