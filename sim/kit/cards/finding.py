"""Finding and counting cards. To a bot, only the cards that its player knows to be in a zone are there.

`i` is a card's index and `z` a zone's. The rules know both by larger numbers, so that a mix-up is caught.
"""

from typing import Any

from sim.compile.bits import bit, count_bits, lowest_bit, rarely, view_of, without_lowest_bit, wrapping_add
from sim.compile.jit import routine, rule
from sim.frontend.declarations.base_fields import MAX_LISTS_LENGTH, NOBODY, KitState
from sim.frontend.declarations.zones import ALL_CARDS, MAX_NUMBERED, NO_CARDS, PLACE, SET_BITS, WORD_TABLE, CardState
from sim.frontend.words import BLANK, FIRST_ZONE, NO_CARD, id_of, is_card, is_word, number_of
from sim.kit.cards.piles import bottom_of, meet_copies, settle

ANY = number_of("any card")
_NO_CARD_HERE = "Hint: there is no card here, as when an empty zone is drawn from. Test for NO_CARD first."
TOO_LONG = "Hint: the rules have listed too many things at once. Use `count` or `find`, or shorter lists."


@rule
def zone_index(s: Any, zone: int) -> int:
    z = zone - FIRST_ZONE
    if not 0 <= z < s._zone_total:
        raise ValueError("Hint: this is no zone. Give one such as s.deck, or s.hand[p] for a player at the table.")
    return z


@routine
def _search(s: CardState, word: int) -> int:
    if not is_word(word) and word != BLANK and word != NO_CARD:
        raise ValueError('Hint: say which cards by an id or a word that they have, as in count(s, s.deck, "gold").')
    at = word & (WORD_TABLE - 1)
    while s._word_key[at] != word and s._word_key[at] != 0:
        at = (at + 1) & (WORD_TABLE - 1)
    return s._word_set[at] if s._word_key[at] else NO_CARDS


@rule
def _look_up(s: Any, word: int) -> int:
    """A word is nearly always at its first place."""
    at = word & (WORD_TABLE - 1)
    return _search(s, word) if rarely(s._word_key[at] != word or word == BLANK) else s._word_set[at]


@rule
def set_of(s: Any, what: int) -> int:
    """The number of the set of cards that have this word, or this card's id."""
    if is_card(what):
        return s._id_set[what & (MAX_NUMBERED - 1)]
    return ALL_CARDS if what == ANY else _look_up(s, what)


@routine
def _printed(s: Any, what: int) -> int:
    if what == NO_CARD or what == 0:
        raise ValueError(_NO_CARD_HERE)
    if not is_word(what) or s._printed[_look_up(s, what)] < 0:
        raise ValueError("Hint: this is no card, nor a card's id. Get one from a zone, as with draw or cards_in.")
    return s._printed[_look_up(s, what)]


@rule
def index_of(s: KitState, card: int) -> int:
    """Of a card; or of an id, the printed card's."""
    return (_printed(s, card) if rarely(not is_card(card)) else card) & (MAX_NUMBERED - 1)


@rule
def index_of_card(s: KitState, card: int) -> int:
    """Do as `index_of`, where it is known that this is no id."""
    if not is_card(card):
        raise ValueError(_NO_CARD_HERE)
    return card & (MAX_NUMBERED - 1)


@rule
def copy_index(s: Any, card: int) -> int:
    i = card & (MAX_NUMBERED - 1)
    if rarely(not is_card(card) or i >= s._card_total):
        _printed(s, id_of(card) if is_card(card) else card)
        raise ValueError("Hint: an id is not a card that lies somewhere. Get one with find(s, zone, id).")
    return i


@rule
def is_known(s: CardState, i: int) -> bool:
    return s._seen[i] & s._viewer == s._viewer


@rule
def is_blind(s: CardState, z: int) -> bool:
    return rarely(s._viewer & ~s._viewers[z]) != 0


@rule
def has(s: CardState, cards: int, i: int) -> bool:
    return s._word_cards[cards, i >> SET_BITS] & bit(i) != 0


@rule
def _members(s: CardState, z: int, cards: int, w: int) -> int:
    """One word of the set of a zone's cards that are among these."""
    return s._members[z, w] & s._word_cards[cards, w]


@rule
def known_among(s: CardState, w: int, members: int, viewer: int) -> int:
    """Those of one word of a set whose zone this player knows."""
    known = 0
    while members:
        i = w << SET_BITS | lowest_bit(members)
        known |= bit(i) if s._seen[i] & viewer else 0
        members = without_lowest_bit(members)
    return known


@routine
def _count_known(s: Any, z: int, cards: int) -> int:
    found = 0
    if s._watchers[z] & s._viewer:
        for w in range(s._set_size):
            found += count_bits(known_among(s, w, _members(s, z, cards, w), s._viewer))
    return found


@rule
def count_in(s: Any, z: int, cards: int) -> int:
    if cards == ALL_CARDS:
        return s._size[z]
    if is_blind(s, z):
        return _count_known(s, z, cards)
    found = 0
    for w in range(s._set_size):
        found += count_bits(_members(s, z, cards, w))
    return found


@rule
def count(s: Any, zone: int, what: int = ANY) -> int:
    z = zone_index(s, zone)
    return s._size[z] if what == ANY else count_in(s, z, set_of(s, what))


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
        found += count_bits(members) - count_bits(known_among(s, w, members, 1 << p))
    return found


@rule
def unseen(s: KitState, p: int, what: int = ANY) -> int:
    return unseen_of(s, p, set_of(s, what))


@rule
def _list_by_id(s: CardState, out: Any, n: int, z: int, cards: int, one_of_each: bool) -> int:
    first = n
    for w in range(s._set_size):
        found = _members(s, z, cards, w)
        if is_blind(s, z):
            found = known_among(s, w, found, s._viewer)
        if one_of_each:
            # Taking 1 from the foot of each run of copies clears its lowest member, and nothing borrows past its head.
            found &= ~wrapping_add(found | s._last_copies[w], s._first_copies[w])
            if found and n > first and id_of(out[n - 1]) == id_of(s._card_at[w << SET_BITS | lowest_bit(found)]):
                found = without_lowest_bit(found)  # These copies began in the last word.
        while found:
            out[n] = s._card_at[w << SET_BITS | lowest_bit(found)]
            found = without_lowest_bit(found)
            n += 1
    return n


@routine
def list_kinds(s: CardState, out: Any, n: int, z: int, cards: int) -> int:
    """These two write to `out` from place `n` on, and give the place after the last."""
    meet_copies(s, z)
    return _list_by_id(s, out, n, z, cards, True)


@routine
def _settle_all(s: CardState, z: int) -> None:
    settle(s, z, s._size[z])


@routine
def _list_known(s: CardState, out: Any, n: int, z: int, cards: int) -> int:
    """To one who cannot see the zone they come by id, so that their order tells nothing."""
    return _list_by_id(s, out, n, z, cards, False)


@rule
def list_cards(s: CardState, out: Any, n: int, z: int, cards: int) -> int:
    if is_blind(s, z):
        return _list_known(s, out, n, z, cards)
    if rarely(s._high[z] > s._low[z]):
        _settle_all(s, z)
    base = bottom_of(s, z)
    for at in range(base, base + s._size[z]):
        out[n] = s._card_at[s._pile[at]]
        n += cards == ALL_CARDS or has(s, cards, s._pile[at])
    return n


@rule
def room_for_list(s: CardState, z: int) -> int:
    if s._lists_length + s._size[z] >= MAX_LISTS_LENGTH:
        raise ValueError(TOO_LONG)
    return s._lists_length


@rule
def finished_list(s: KitState, start: int, end: int) -> Any:
    s._lists_length = end
    return view_of(s._lists, start, end)


@rule
def cards_in(s: CardState, zone: int, what: int = ANY) -> Any:
    z = zone_index(s, zone)
    start = room_for_list(s, z)
    return finished_list(s, start, list_cards(s, s._lists, start, z, set_of(s, what)))


@rule
def kinds_in(s: CardState, zone: int, what: int = ANY) -> Any:
    z = zone_index(s, zone)
    start = room_for_list(s, z)
    return finished_list(s, start, list_kinds(s, s._lists, start, z, set_of(s, what)))


@routine
def _find(s: Any, z: int, cards: int) -> int:
    if s._printed[cards] >= 0 or is_blind(s, z):
        meet_copies(s, z)
        for w in range(s._set_size):
            found = _members(s, z, cards, w)
            if is_blind(s, z):
                found = known_among(s, w, found, s._viewer)
            if found:
                return s._card_at[w << SET_BITS | lowest_bit(found)]
        return NO_CARD
    for depth in range(1, s._size[z] + 1):
        base = settle(s, z, depth)
        i = s._pile[base + s._size[z] - depth]
        if has(s, cards, i):
            return s._card_at[i]
    return NO_CARD


@rule
def find(s: KitState, zone: int, what: int) -> int:
    return _find(s, zone_index(s, zone), set_of(s, what))


@routine
def top(s: Any, zone: int) -> int:
    z = zone_index(s, zone)
    if s._size[z] == 0:
        return NO_CARD
    base = settle(s, z, 0 if is_blind(s, z) else 1)
    i = s._pile[base + s._size[z] - 1]
    return NO_CARD if is_blind(s, z) and not (s._seen[i] >> PLACE) & s._viewer else s._card_at[i]


@rule
def zone_of(s: Any, card: int) -> int:
    i = copy_index(s, card)
    return FIRST_ZONE + s._zone[i] if is_known(s, i) else NOBODY


@rule
def owner_of(s: Any, card: int) -> int:
    i = copy_index(s, card)
    return s._owner[s._zone[i]] if is_known(s, i) else NOBODY
