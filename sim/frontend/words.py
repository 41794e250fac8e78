"""Words in the rules of a designer's game, such as the moves in `decide(s, p, ["roll", "hold"])`.

Compiled code is slow with text, so each word stands for a number of its own, the same in every file. Where people read
it, the number becomes the word again.
"""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from sim.base.hashing import hashed_number
from sim.compile.jit import rule

# The numbers lie below 2**53, so that they pass unharmed through a callback's float.
_FIRST = 9_000_000_000_000_000
_SPREAD = 10**12
# Below them lie the cards of a game with zones. Such a number has the card's id, and in its low bits its index.
_FIRST_CARD = 1 << 52
COPY_BITS = 11
_NUMBER = re.compile(r"(?<![\d.])[4-69]\d{15}(?!\d)")
_words: dict[int, str] = {}


def number_of(word: str) -> int:
    number = _FIRST + hashed_number(word, 8) % _SPREAD
    _words[number] = word
    return number


def number_of_card(card_id: str, index: int) -> int:
    return _FIRST_CARD + ((number_of(card_id) - _FIRST) << COPY_BITS) + index


@rule
def is_card(number: int) -> bool:
    return number >> 51 == _FIRST_CARD >> 51


@rule
def is_word(number: int) -> bool:
    return _FIRST <= number < _FIRST + _SPREAD


@rule
def id_of(card: int) -> int:
    """Return a card's id, as a word. For any other number that a game is likely to have, the result is no word."""
    return (card >> COPY_BITS) + (_FIRST - (_FIRST_CARD >> COPY_BITS))


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    """The very same object if there is nothing to convert in it."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "iUO":
        if value.dtype.kind == "i" and value.max(initial=0) < _FIRST:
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


def _number_all(names: dict[str, Any], in_rules: list[str]) -> None:
    """Rules cannot read a list from outside them, so a list of words that they read becomes a tuple."""
    for name, value in names.items():
        if name.startswith("__") or (isinstance(value, list | np.ndarray) and name not in in_rules):
            continue
        if (numbers := as_numbers(value)) is not value:
            names[name] = tuple(numbers) if isinstance(numbers, list) else numbers


HELPERS = {"__words__": as_words, "__numbers__": as_numbers, "__number_all__": _number_all}


def in_words(text: object, card_names: Mapping[int, str] = MappingProxyType({})) -> str:
    """Cards are named by `card_names`, which goes by their ids' numbers, or else by their ids."""

    def worded(found: re.Match[str]) -> str:
        number = id_of(int(found[0])) if is_card(int(found[0])) else int(found[0])
        return card_names.get(number) or _words.get(number, found[0])

    return _NUMBER.sub(worded, str(text))
