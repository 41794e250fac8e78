"""How the rules of a designer's game hold words, cards, zones and dice: each as a whole number of its own range.

One field or one list of moves may hold several of these, so the range says which it is. A word's number is the same in
every file. `inference/` works out where a number of these ranges can turn up, so that no arithmetic is done on it.
"""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any

import numpy as np

from sim.base.hashing import hashed_number
from sim.compile.jit import rule

# The numbers lie below 2**53, so that they pass unharmed through a callback's float.
_FIRST = 9_000_000_000_000_000
_SPREAD = 10**12
FIRST_FIGHTER = _FIRST + _SPREAD  # From here on, each is the name of the fighter in one place at a table.
# Below them lie the cards of a game with zones. Such a number has the card's id, and in its low bits its index.
_FIRST_CARD = 1 << 52
COPY_BITS = 11
NO_CARD = 1 << 51
FIRST_COMPOUND = 1 << 50  # A move of several parts. `kit/cards/compound.py` packs it.
# Dice are this, with 21 bits for what is added, 10 for the sides, and then how many there are.
_FIRST_DICE = 1 << 44
_NO_BONUS = 1 << 20
FIRST_ZONE = 1 << 42
BLANK = 0  # The word of an empty cell.


class _Words(dict[int, str]):
    """The words met so far. They must not count in the fingerprint of a kernel that can reach them by name."""

    __repr__ = object.__repr__


_words = _Words()
# While a story is told or a table is shown: the names of the zones, and of the cards by the numbers of their ids.
names_shown: ContextVar[Mapping[int, str] | None] = ContextVar("names_shown", default=None)


def number_of(word: str) -> int:
    if not word:
        return BLANK
    number = _FIRST + hashed_number(word, 8) % _SPREAD
    _words[number] = word
    return number


def number_of_card(card_id: str, index: int) -> int:
    return _FIRST_CARD + ((number_of(card_id) - _FIRST) << COPY_BITS) + index


def number_of_dice(count: int, sides: int, bonus: int) -> int:
    return _FIRST_DICE | count << 31 | sides << 21 | (_NO_BONUS + bonus)


@rule
def is_card(number: int) -> bool:
    return number >> 51 == _FIRST_CARD >> 51


@rule
def is_word(number: int) -> bool:
    return _FIRST <= number < _FIRST + _SPREAD


@rule
def is_compound(number: int) -> bool:
    return number >> 50 == FIRST_COMPOUND >> 50


@rule
def is_zone(number: int) -> bool:
    return number >> 8 == FIRST_ZONE >> 8


@rule
def is_dice(number: int) -> bool:
    return number >> 38 == _FIRST_DICE >> 38


@rule
def parts_of_dice(dice: int) -> tuple[int, int, int]:
    """How many, of how many sides, and what is added."""
    return (dice >> 31) & 127, (dice >> 21) & 1023, (dice & (2 * _NO_BONUS - 1)) - _NO_BONUS


@rule
def id_of(card: int) -> int:
    """Return a card's id, as a word. For any other number that a game is likely to have, the result is no word."""
    return (card >> COPY_BITS) + (_FIRST - (_FIRST_CARD >> COPY_BITS))


def dice_text(count: int, sides: int, bonus: int) -> str:
    return f"{count}d{sides}{f'{bonus:+}' if bonus else ''}" if count else str(bonus)


class Named(int):
    """A number that is printed as its name."""

    name: str

    def __new__(cls, number: int, name: str) -> "Named":
        named = super().__new__(cls, number)
        named.name = name
        return named

    @property
    def value(self) -> int:
        return int(self)

    def __repr__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else self.name, spec)


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    """The very same object if there is nothing to convert in it."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iUO":
        if value.dtype.kind == "i" and value.max(initial=0) < FIRST_ZONE:
            return value
        items = value.tolist()
        if (converted := _converted(items, convert)) is items:
            return value
        return np.array(converted, object if value.dtype.kind == "i" else None)
    if type(value) in (tuple, list):
        items = [_converted(item, convert) for item in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)
    return convert(value)


def as_words(value: Any) -> Any:
    return _converted(value, lambda one: _words.get(int(one), one) if isinstance(one, int | np.integer) else one)


def as_numbers(value: Any) -> Any:
    return _converted(value, lambda one: number_of(one) if type(one) is str else one)


def name_of(number: int) -> str:
    """Return what a word, a card, a zone or some dice are called. Any other number is written out."""
    number = int(number)
    if is_dice(number):
        return dice_text(*parts_of_dice(number))
    names = (names_shown.get() or {}) if is_card(number) or is_zone(number) or number >= FIRST_FIGHTER else {}
    key = id_of(number) if is_card(number) else number
    return "no card" if number == NO_CARD else names.get(key) or _words.get(key, str(number))


def _as_fighter(one: Any) -> Any:
    is_one = isinstance(one, int | np.integer) and one >= FIRST_FIGHTER
    return (names_shown.get() or {}).get(int(one), one) if is_one else one


def _as_told(value: Any) -> Any:
    """Words become text, and cards, zones and dice are printed by name."""

    def told(one: Any) -> Any:
        one = int(one) if isinstance(one, np.integer) else one
        is_coded = isinstance(one, int) and one >= FIRST_ZONE and not is_compound(one)
        return Named(one, name_of(one)) if is_coded and names_shown.get() is not None else one

    return _converted(_converted(value, _as_fighter), lambda one: told(as_words(one)))


def _number_all(names: dict[str, Any], in_rules: list[str]) -> None:
    """Rules cannot read a list from outside them, so a list of words that they read becomes a tuple."""
    for name, value in names.items():
        if name.startswith("__") or (isinstance(value, list | np.ndarray) and name not in in_rules):
            continue
        if (numbers := as_numbers(value)) is not value:
            names[name] = tuple(numbers) if isinstance(numbers, list) else numbers


HELPERS = {"__words__": _as_told, "__numbers__": as_numbers, "__number_all__": _number_all}
