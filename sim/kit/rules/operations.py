"""Python's operations on cards, words, zones and lists of them. `rewriting/typed_syntax.py` writes their calls."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from sim.compile.bits import lowest_bit, rarely, view_of
from sim.compile.jit import compiled_as, python_rule, routine, rule
from sim.compile.shapes import Shape, by_shape
from sim.frontend.declarations.base_fields import MAX_LISTS_LENGTH, NOBODY, KitState
from sim.frontend.declarations.columns import MAX_LISTED
from sim.frontend.declarations.zones import SET_BITS, CardState
from sim.frontend.words import (
    BLANK,
    COPY_BITS,
    FIRST_ZONE,
    NO_CARD,
    Named,
    as_numbers,
    id_of,
    is_card,
    is_compound,
    is_dice,
    is_word,
    is_zone,
)
from sim.kit.cards import finding
from sim.kit.cards.compound import same_part
from sim.kit.cards.finding import TOO_LONG, count_in, index_of, set_of
from sim.kit.rules import zone_actions

_ID_OF_0 = id_of(0)
_WHOLES = (Shape.WHOLE, Shape.WHOLE_OR_NONE)
_NO_SEAT = (
    "Hint: there is no such player at this table, and this has a place for each player only. "
    "Go through range(s.players); or if it is an array of something else, declare it with each_player=False."
)


@python_rule
def _as_it_is(value: Any, _: Any = None) -> Any:
    return value


@python_rule
def _has_items(items: Any) -> bool:
    return len(items) > 0


@by_shape
def _is_true(value: Shape) -> Any:
    return _has_items if value is Shape.LIST else python_rule(lambda value: bool(value))


@python_rule
def _is_nothing(value: Any) -> bool:
    return value is None or value == NO_CARD


@python_rule
def _card_or_zero(value: Any) -> int:
    return 0 if value is None or value == NO_CARD else value + 0


@by_shape
def _card_if_any(value: Shape) -> Any:
    if value is Shape.ARRAY:
        return python_rule(lambda cards: cards * (cards != NO_CARD))
    return _card_or_zero if value in _WHOLES else _as_it_is


@python_rule
def _zone_or_zero(s: CardState, value: Any) -> int:
    """`zone_of` gives NOBODY for a card that a bot cannot place."""
    zone = _card_or_zero(value)
    return 0 if zone == NOBODY or (is_zone(zone) and finding.count(s, zone) == 0) else zone


@by_shape
def _zone_if_any(s: Shape, value: Shape) -> Any:
    return _zone_or_zero if value in _WHOLES else python_rule(lambda s, value: value)


@routine
def _large_number(value: int, letters: tuple[int, ...]) -> int:
    for letter in letters:
        if value == letter:
            return 0
    if is_card(value) or value == NO_CARD:
        raise ValueError("Hint: a card is used as a number here. Read a column, or test it as in `if card:`.")
    if is_word(value):
        raise ValueError("Hint: a word is used as a number here. Test for that word first.")
    if is_zone(value):
        raise ValueError("Hint: a zone is used as a number here. For the number of its cards, write len(zone).")
    if is_compound(value):
        raise ValueError("Hint: a move of several parts is used as a number here. Take it apart first.")
    if is_dice(value):
        raise ValueError("Hint: dice are used as a number here. Roll them, as in roll(s, s.damage[card]).")
    return value


@python_rule
def _checked_number(value: Any, letters: tuple[int, ...]) -> int:
    """`letters` are the words that a column of numbers may hold, such as X. They count as 0."""
    return _large_number(value + 0, letters) if rarely(value >= FIRST_ZONE) else value + 0


@python_rule
def _unless_a_letter(value: int, letters: tuple[int, ...]) -> int:
    return 0 if value in letters else value


@by_shape
def _in_order(value: Shape, letters: Shape) -> Any:
    """Ready a part of a tuple for being put in order. A card may be there, to be taken out of the winner afterwards."""
    if value is Shape.TUPLE:
        return python_rule(lambda parts, letters: (_in_order(parts[0], letters),) + _in_order(parts[1:], letters))  # noqa: RUF005
    if value is Shape.LIST:
        return python_rule(lambda items, letters: [_in_order(item, letters) for item in items])
    return _unless_a_letter if value is Shape.WHOLE else _as_it_is


@by_shape
def _number(value: Shape, letters: Shape) -> Any:
    return _checked_number if value in _WHOLES else python_rule(lambda value, letters: _in_order(value, letters))


@python_rule
def _checked_list(values: Any, letters: tuple[int, ...]) -> Any:
    return [_number(value, letters) for value in values]


@python_rule
def _checked_array(values: Any, letters: tuple[int, ...]) -> Any:
    checked = values.copy()
    for place in range(checked.size):
        checked.flat[place] = _number(checked.flat[place], letters)
    return checked


@by_shape
def _numbers_in(values: Shape, letters: Shape) -> Any:
    return {Shape.LIST: _checked_list, Shape.TUPLE: _checked_list, Shape.ARRAY: _checked_array}.get(values, _as_it_is)


@python_rule
def _same_places(a: Any, b: Any) -> Any:
    return (a == b) | ((a >> COPY_BITS) + _ID_OF_0 == b) | ((b >> COPY_BITS) + _ID_OF_0 == a)


@python_rule
def _same_or_none(a: Any, b: Any) -> bool:
    if a is None or b is None:
        return a is None and b is None
    return same_part(a + 0, b + 0)


@by_shape
def _same(a: Shape, b: Shape) -> Any:
    """Each rule for collections is a new function, or numba would take one collection within another for recursion."""

    def same_lists(a: Any, b: Any) -> bool:
        is_same = len(a) == len(b)
        for place in range(min(len(a), len(b))):
            is_same &= _same(a[place], b[place])
        return is_same

    if a is b is Shape.WHOLE:
        return same_part
    if a in _WHOLES and b in _WHOLES:
        return _same_or_none
    if Shape.ARRAY in (a, b) and {a, b} <= {Shape.ARRAY, Shape.WHOLE}:
        return _same_places
    if a is b is Shape.TUPLE:
        return python_rule(lambda a, b: _same(a[0], b[0]) and _same(a[1:], b[1:]))
    if (a is Shape.EMPTY_TUPLE) != (b is Shape.EMPTY_TUPLE):
        return python_rule(lambda a, b: False)
    return python_rule(same_lists if a is b is Shape.LIST else lambda a, b: a == b)


@python_rule
def _count_item(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found += _same(item, wanted)
    return found


@python_rule
def _among(wanted: Any, items: Any) -> bool:
    return _count_item(items, wanted) > 0


@python_rule
def _index_item(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if _same(item, wanted):
            return place
    raise ValueError("Hint: this is not in the list. Test for that first, with `in`.")


@python_rule
def _remove_item(items: Any, wanted: Any) -> None:
    items.pop(_index_item(items, wanted))


@rule
def _lies_in(s: CardState, what: int, zone: int) -> bool:
    """Whether a zone has this very copy, or some card with this id or word."""
    if is_card(what) and index_of(s, what) < s._card_total:
        return finding.zone_of(s, what) == zone
    return finding.count(s, zone, what) > 0


@rule
def _is_no_id(s: CardState, word: int) -> bool:
    return s._printed[set_of(s, word)] < 0


@rule
def _seat(s: KitState, p: int) -> int:
    """As an index does in Python, -1 stands for the last player."""
    if rarely(not 0 <= p < s.players):
        p += s.players if p < 0 else 0
        if not 0 <= p < s.players:
            raise IndexError(_NO_SEAT)
    return p


@rule
def _zone(s: KitState, shared_before: int, own_before: int, p: int = 0) -> int:
    """Zones are numbered in the order in which they are declared, with one for each player where they are his own."""
    return FIRST_ZONE + shared_before + own_before * s.players + p


@python_rule
def _place_of(index: Any, places: Any) -> int:
    """`places` has the number and the place of each word that names one."""
    place = 0 | index
    for word, named in places:
        place = named if index == word else place
    if place >= FIRST_ZONE:
        raise IndexError("Hint: this array has no place of that name. Use one of the words that it was declared with.")
    return place


@python_rule
def _words_of(row: Any) -> Any:
    end = 0
    while end < MAX_LISTED and row[end] != BLANK:
        end += 1
    return view_of(row, 0, end)


@rule
def _copies(s: Any, key: int) -> int:
    """Count the places of a column that a card or an id stands for. The first of an id's is the card as printed."""
    found = 1
    if rarely(not is_card(key)):
        for z in range(s._zone_total):
            found += count_in(s, z, set_of(s, key))
    return found


@rule
def _nth_copy(s: Any, key: int, n: int) -> int:
    if n == 0:
        return key
    w = 0
    while s._word_cards[set_of(s, key), w] == 0:
        w += 1
    return s._card_at[(w << SET_BITS) + lowest_bit(s._word_cards[set_of(s, key), w]) + n - 1]


@rule
def _push(s: KitState, end: int, item: int, is_wanted: bool) -> int:
    if end >= MAX_LISTS_LENGTH:
        raise ValueError(TOO_LONG)
    s._lists[end] = 0 | item
    return end + is_wanted


def _also_for_text(operation: Callable[..., Any]) -> Callable[..., Any]:
    """In what is said, words are text, and any Python may be used."""

    @compiled_as(operation)
    def plain(*given: Any) -> Any:
        if operation is _among and isinstance(given[1], str):
            return given[0] in given[1]
        result = operation(*map(as_numbers, given))
        return result.item() if isinstance(result, np.generic) else result

    return plain


def named(value: Any, naming: Any) -> Any:
    """Show numbers as True and False, or as the members of an IntEnum, if `naming` is such a class."""
    if isinstance(value, list | tuple | np.ndarray):
        items = [named(item, naming) for item in value]
        return np.array(items, object) if isinstance(value, np.ndarray) else type(value)(items)
    if naming and isinstance(value, int | np.integer):
        with suppress(ValueError, KeyError):
            return {0: False, 1: True}[int(value)] if naming is bool else Named(int(value), naming(value).name)
    return value


_OPERATIONS = (
    *(_is_true, _is_nothing, _card_if_any, _zone_if_any, _number, _numbers_in, _same, _among, _lies_in, _is_no_id),
    *(_count_item, _index_item, _remove_item, _seat, _zone, _place_of, _words_of, _copies, _nth_copy),
)


def operations_for(namings: Sequence[Any]) -> dict[str, Any]:
    """Return the helpers under the names by which rewritten rules call them."""
    return {f"_{operation.__name__}__": _also_for_text(operation) for operation in _OPERATIONS} | {
        "__card_or_id__": _also_for_text(index_of),
        "__card__": compiled_as(finding.index_of_card)(lambda s, card: index_of(s, as_numbers(card))),
        "__count__": zone_actions.count,
        "__cards_in__": zone_actions.cards_in,
        "__push__": _push,
        "__finished__": finding.finished_list,
        "__named__": compiled_as(_as_it_is)(lambda value, place: named(value, namings[place])),
        "__NO_CARD__": NO_CARD,
    }
