"""What a designer declares his game's card text with: effects, triggers, and facts for conditions."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from inspect import isfunction
from typing import Any

from sim.compile.jit import F, python_rule
from sim.compile.unrolling import unrolled
from sim.frontend.words import as_words, number_of
from sim.kit.rules.firing import MAX_GIVEN, answer, fire

_PART = re.compile(r"\{(\w+)(:word)?\}|([^\W\d]\w*(?:-\w+)*)(\(\w+\))?|([-+'/])|(\d+)|(\S)")


@dataclass(frozen=True)
class Phrase:
    """Each of its `parts` is a word's spellings, or a `Blank`."""

    text: str
    parts: tuple["tuple[str, ...] | Blank", ...]

    @property
    def blanks(self) -> list["Blank"]:
        return [part for part in self.parts if isinstance(part, Blank)]


@dataclass(frozen=True)
class Blank:
    name: str
    is_word: bool


def _phrase(text: str) -> Phrase:
    parts: list[tuple[str, ...] | Blank] = []
    for name, is_word, word, ending, sign, digits, other in _PART.findall(text.replace("’", "'")):
        if other or digits:
            fix = "Write a number as {n}." if digits else "Use words, {n} for an amount and {kind:word} for a word."
            raise ValueError(f"a phrase cannot have '{other or digits}'. {fix}")
        spellings = (word, word + ending.strip("()")) if ending else (word or sign,)
        parts.append(Blank(name, bool(is_word)) if name else tuple(map(str.casefold, spellings)))
    if not any(isinstance(part, tuple) and part[0][0].isalpha() for part in parts):
        raise ValueError('a phrase needs a word, as in "draw {n}"')
    return Phrase(text, tuple(parts))


def _arguments(function: Any) -> tuple[str, ...]:
    code = function.__code__
    return tuple(code.co_varnames[2 : code.co_argcount])


def effect(*phrases: str) -> Callable[[F], F]:
    """Marks `function(s, p, ...)` as what these phrases do, when they are in the text of a card of player `p`.

    `{n}` in a phrase is an amount, and `{kind:word}` an id or a word that cards have. The function takes them by those
    names. It may also take the `card`, and the `other` card whose event it answers. `card(s)` reads as "card" and as
    "cards".
    """
    if not phrases or not all(isinstance(as_words(text), str) for text in phrases):
        raise TypeError('give its phrase, as in @effect("draw {n}")')
    read = tuple(_phrase(as_words(text)) for text in phrases)

    def mark(function: F) -> F:
        if not isfunction(function) or function.__code__.co_argcount < 2:
            raise TypeError("an effect is a function of (s, p), and then of its phrase's amounts")
        names = _arguments(function)
        defaults = dict(zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False))
        blanks = {blank.name for phrase in read for blank in phrase.blanks}
        cards = {"card"} | ({"other"} - blanks - defaults.keys())
        for phrase in read:
            given = [blank.name for blank in phrase.blanks]
            if len(set(given)) < len(given) or "card" in given or len(set(names) - cards) > MAX_GIVEN:
                raise TypeError(f"a phrase can have {MAX_GIVEN} blanks, each with a name of its own that is not `card`")
            if not set(names) - {*cards, *defaults} <= set(given) <= set(names):
                raise TypeError(
                    f"for '{phrase.text}' it must begin `def {function.__name__}({', '.join(['s', 'p', *given])}):`"
                )
        if not all(isinstance(value, int) for value in defaults.values()):
            raise TypeError("an effect's defaults must be whole numbers or words")
        vars(function).update(phrases=read, given={name: defaults.get(name, 0) for name in names if name not in cards})
        return function

    return mark


def _trigger_words(phrase: str) -> str:
    words = " ".join(str(as_words(phrase)).casefold().replace("’", "'").split())
    if not isinstance(as_words(phrase), str) or not re.fullmatch(
        r"(?!(if|once)\b)[^\W\d]+( (?!if\b)[^\W\d]+(['-][^\W\d]+)*)+", words
    ):
        raise TypeError('give its phrase, of two or more plain words, as in @trigger("on entry")')
    return words


def trigger(phrase: str, *, others: str = "", yours: str = "", rivals: str = "") -> Callable[[F], F]:
    """Marks `function(s, p, card)` as what the rules call when this happens to a card of player `p`.

    After the function's own lines, the card's abilities that begin with the phrase are carried out. Then the other
    cards in play answer it, by the phrases for all `others`, for when the card is `yours`, and for that of `rivals`.
    """
    words = _trigger_words(phrase)
    answers = [_trigger_words(one) if one else "" for one in (others, yours, rivals)]
    if len({words, *filter(None, answers)}) <= sum(map(bool, answers)):
        raise TypeError("give each of its phrases different words")

    def mark(function: F) -> F:
        if not isfunction(function) or function.__code__.co_argcount != 3:
            raise TypeError("a trigger is a function of (s, p, card)")
        when = number_of(words)
        is_answered = any(answers)
        of_others, of_yours, of_rivals = map(number_of, answers)

        @python_rule
        def with_its_text(s: Any, p: int, card: int) -> None:
            lasting = s._lasting if s._play_zone_count else 0
            if s._play_zone_count:
                s._lasting = 0
            function(s, p, card)
            fire(s, p, card, when)
            if is_answered:
                answer(s, p, card, of_others, of_yours, of_rivals)
            if s._play_zone_count:
                s._lasting = lasting

        whole: Any = unrolled(with_its_text, at=function)
        vars(whole).update(trigger=words, answers=tuple(filter(None, answers)), __wrapped__=function)
        return whole

    return mark


def fact(function: F) -> F:
    """Marks `function(s, p)`, or `function(s, p, card)`, as a number that card text and strategies may name.

    In a game of fighters it is `function(s, i)`, of any fighter, or else `function(s)`.
    """
    if not isfunction(function) or function.__code__.co_argcount not in (1, 2, 3):
        raise TypeError("a fact is a function of (s, p), or of (s, p, card)")
    vars(function)["is_fact"] = True
    return function
