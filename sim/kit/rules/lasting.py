"""Lasting effects: a journal of the changes that they have made to a game's numbers, so that each can be undone.

Auras are undone and carried out again whenever a number is read after something that they heed has changed.
`rewriting/lasting_syntax.py` writes the calls that tell of reads and changes.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sim.compile.bits import mix, rarely, wrapping_add, wrapping_multiply
from sim.compile.jit import compiled_as, python_rule, routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.compile.unrolling import each, unrolled
from sim.frontend.declarations.base_fields import MAX_LISTS_LENGTH, NOBODY
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.changes import changeable_fields, stale_bit
from sim.kit.cards.finding import TOO_LONG
from sim.kit.rules import paying
from sim.kit.rules.firing import AURA, IN_PLAY, fire, list_in_play
from sim.kit.rules.saying import story

MAX_CHANGES = 2048
FIELD, PLACE, ENDS, CARD, KIND = range(5)  # Of an entry. KIND is that of the zone in which its card lay.
_AURAS_LISTS = MAX_LISTS_LENGTH * 7 // 8  # A list may be half built when auras are worked out, so theirs lie above it.
_MARK = 1 << 56  # It is added to a number for a moment, to see whether an assignment to a row reaches it.
_TOO_MANY = "Hint: lasting effects have changed too many numbers at once. Let them change fewer cards."


@fields(Lasts.GAME, Seen.BY_NOBODY)
class Journal:
    _change_room = number(Lasts.MATCH)
    _first_on_cards = number(Lasts.MATCH)  # Among the fields, the numbers on cards come last.
    _change_count = number()
    _changes = array(np.int32, MAX_CHANGES, 5, used="_change_room")
    _changed_by = array(np.int64, MAX_CHANGES, used="_change_room")
    _held = array(np.int64, MAX_CHANGES, lasts=Lasts.TURN)  # What each entry's number was, before a change to a row.
    # As sets: what has changed since the auras were worked out, and what those that are in play go by.
    _stale = number()
    _heeded = number()


@rule
def _touched(s: Any, field: int) -> None:
    s._stale |= stale_bit(field)


@rule
def _altered(s: Any, field: int, place: int, card: int, by: int) -> None:
    """Two copies that have been changed alike get the same sum."""
    s._altered[card] = wrapping_add(s._altered[card], wrapping_multiply(by, mix(field << 8 | place)))


@rule
def strike_out(s: Any, entry: int) -> None:
    """The last entry takes its place. What is left behind is 0, so that like positions are the same to a solver."""
    s._change_count -= 1
    last = s._change_count
    s._changed_by[entry] = s._changed_by[last]
    s._changed_by[last] = 0
    for part in range(KIND + 1):
        s._changes[entry, part] = s._changes[last, part]
        s._changes[last, part] = 0


@rule
def _is_of(s: Any, entry: int, field: int, place: int, card: int) -> bool:
    return s._changes[entry, PLACE] == place and s._changes[entry, FIELD] == field and s._changes[entry, CARD] == card


@routine
def _spend(s: Any, field: int, place: int, card: int, amount: int) -> None:
    """What was gained for a time is spent first, so its end takes away only what is left. Columns are not spent."""
    if card == NOBODY or field >= s._first_on_cards:
        for entry in range(s._change_count):
            if _is_of(s, entry, field, place, card) and s._changes[entry, ENDS] != AURA:
                spent = max(min(amount, s._changed_by[entry]), 0)
                s._changed_by[entry] -= spent
                amount -= spent


@routine
def _note(s: Any, field: int, place: int, card: int, by: int, is_afresh: bool) -> None:
    """If the rules themselves have set the number afresh, there is nothing left to undo."""
    if s._lasting == 0 and not is_afresh:
        _spend(s, field, place, card, -by)
        return
    for entry in range(s._change_count - 1, -1, -1):
        if _is_of(s, entry, field, place, card):
            if s._lasting == 0:
                strike_out(s, entry)
            elif s._changes[entry, ENDS] == s._lasting:
                s._changed_by[entry] += by
                return
    if s._lasting and by:
        entry = s._change_count
        if entry == s._change_room:
            raise ValueError(_TOO_MANY)
        s._change_count += 1
        s._changed_by[entry] = by
        s._changes[entry, FIELD] = field
        s._changes[entry, PLACE] = place
        s._changes[entry, ENDS] = s._lasting
        s._changes[entry, CARD] = card
        s._changes[entry, KIND] = s._kind[s._zone[card]] if 0 <= card < s._card_total else NOBODY


@rule
def _noted(s: Any, field: int, place: int, card: int, by: int, is_afresh: bool) -> None:
    if rarely(s._lasting | (s._change_count if is_afresh or by < 0 else 0)):
        _note(s, field, place, card, by, is_afresh)


@compiled_as(fire)
def _in_silence(s: Any, p: int, card: int, trigger: int) -> None:
    """An aura is told when its card enters play, and not each time that it is worked out."""
    token = story.set(None)
    try:
        fire(s, p, card, trigger)
    finally:
        story.reset(token)


class Lasting(NamedTuple):
    """A game's own functions for its journal."""

    undo: Any  # Of (s, ends): all the changes that end at that time.
    present: Any  # Of (s): it brings the auras up to date, and gives `s`.
    helpers: dict[str, Any]  # Under the names by which the rewritten rules call them.


def _adding(game: Declared) -> Any:
    """Return `add(s, entry, by)`, which changes the number that an entry is about, and gives its new value."""
    numbered = list(enumerate(changeable_fields(game)))
    whole = [(k, name) for k, name in numbered if name not in game.state or game.state[name].kind is int]
    arrays = [(k, name) for k, name in whole if name in game.state and game.state[name].shape]
    columns = [(k, name, game.columns[name].width or 1) for k, name in whole if name in game.columns]
    on_cards = [(k, game.on_cards.index(name)) for k, name in whole if name in game.on_cards]
    numbers = [(k, name) for k, name in whole if k not in (one[0] for one in (*arrays, *columns, *on_cards))]

    @routine
    def add(s: Any, entry: int, by: int) -> int:
        field = s._changes[entry, FIELD]
        place = s._changes[entry, PLACE]
        card = s._changes[entry, CARD]
        for k, name in each(numbers):
            if field == k:
                s[name] += by
                return s[name]
        for k, name in each(arrays):
            if field == k:
                s[name].flat[place] += by
                return s[name].flat[place]
        for k, name, width in each(columns):
            if field == k:
                s[name].flat[card * width + place] += by
                _altered(s, field, place, card, by)
                return s[name].flat[card * width + place]
        for k, slot in each(on_cards):
            if field == k:
                s._on_cards[card, slot] += by
                return s._on_cards[card, slot]
        return 0

    return unrolled(add)


def _watching_rows(add: Any, present: Any) -> dict[str, Any]:
    """Return the helpers that stand round a change to a part of an array, and see what it did to the journal.

    `afresh` is the set of the fields that it may set afresh.
    """

    @routine
    def hold(s: Any, afresh: int) -> None:
        present(s)
        for entry in range(s._change_count):
            add(s, entry, _MARK if afresh & stale_bit(s._changes[entry, FIELD]) else 0)
        for entry in range(s._change_count):
            s._held[entry] = add(s, entry, 0)

    @routine
    def release(s: Any, afresh: int) -> None:
        for entry in range(s._change_count - 1, -1, -1):
            field = s._changes[entry, FIELD]
            place = s._changes[entry, PLACE]
            card = s._changes[entry, CARD]
            is_first = True
            for earlier in range(entry):
                is_first &= not _is_of(s, earlier, field, place, card)
            if not afresh & stale_bit(field):
                _spend(s, field, place, card, s._held[entry] - add(s, entry, 0) if is_first else 0)
            elif add(s, entry, 0) > _MARK // 2:
                add(s, entry, -_MARK)
            else:
                strike_out(s, entry)
        s._stale = -1

    @python_rule
    def pay(s: Any, purse: Any, cost: Any, less: Any = 0, jokers: bool = False, to: Any = None) -> None:
        hold(s, 0)
        paying.pay(purse, cost, less, jokers, to)
        release(s, 0)

    @python_rule
    def up_to_date(s: Any, row: Any) -> Any:
        present(s)
        return row

    return {"__up_to_date__": up_to_date, "__hold__": hold, "__release__": release, "__pay__": pay}


@cache
def lasting_of(game: Declared) -> Lasting:
    add = _adding(game)

    @routine
    def undo(s: Any, ends: int) -> None:
        for entry in range(s._change_count - 1, -1, -1):
            if s._changes[entry, ENDS] == ends:
                add(s, entry, -s._changed_by[entry])
                _touched(s, s._changes[entry, FIELD])
                strike_out(s, entry)

    @routine
    def work_out_auras(s: Any) -> None:
        """Each is carried out once, so none can set another off."""
        if s._viewer:
            return
        lists_length = s._lists_length
        if lists_length > _AURAS_LISTS * 3 // 4:
            raise ValueError(TOO_LONG)
        s._heeded = heeded = 0
        undo(s, AURA)
        s._lists_length = _AURAS_LISTS
        for at in range(_AURAS_LISTS, list_in_play(s, 0, IN_PLAY)):
            i = s._lists[at]
            owner = s._owner[s._zone[i]]
            heeded |= s._aura_heeds[i]
            _in_silence(s, s.seat % s.players if owner == NOBODY else owner, s._card_at[i], IN_PLAY)
        s._lists_length = lists_length
        s._stale = 0
        s._heeded = heeded

    @rule
    def present(s: Any) -> Any:
        if rarely(s._stale & s._heeded):
            work_out_auras(s)
        return s

    helpers = {"__present__": present, "__touched__": _touched, "__altered__": _altered, "__noted__": _noted}
    return Lasting(undo, present, helpers | _watching_rows(add, present))
