"""The grammar of card text in every game: clauses, and then effects, as in `on entry: if mana > 2: draw 1, gain 2`.

A game adds its `effect` and `value` rules, and names its triggers.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeVar

from lark import Token, v_args

from sim.base.errors import Mistake, Problems, closest, quoted
from sim.core.expression_machine import Op
from sim.frontend.languages.expressions import Expression, binary
from sim.frontend.languages.grammar import Arithmetic, Chance, Language
from sim.sheets.rows.tables import Row

MAX_CARD_ABILITIES = 16
MAX_WORDS = 80_000  # In a whole deck.
OPENERS = ("on", "when", "after")
_ONCE = "once"
_RULES = r"""
ability: clauses effect ("," effect)*
clauses: ((trigger | trigger condition | condition | chance | once) ":")*
trigger: TRIGGER
once: "once"
TRIGGER: /({openers})(\s+(?!if\b)[^\W\d]+(['-][^\W\d]+)*)+/
"""
T = TypeVar("T")


@dataclass(frozen=True)
class Text:
    """One ability as it was written. `trigger` is its phrase, or empty."""

    trigger: str
    condition: Expression | None
    chance: Chance | None
    once: bool
    effects: tuple[Any, ...]


@v_args(inline=True)
class TextBuilder(Arithmetic):
    def clauses(self, *clauses: Any) -> tuple[Any, ...]:
        return clauses

    def trigger(self, token: Token) -> Token:
        return token

    def once(self) -> str:
        return _ONCE

    def ability(self, clauses: tuple[Any, ...], *effects: Any) -> Text:
        triggers = [clause for clause in clauses if isinstance(clause, Token)]
        chances = [clause for clause in clauses if isinstance(clause, Chance)]
        conditions = [clause for clause in clauses if isinstance(clause, Expression)]
        if len(triggers) > 1 or len(chances) > 1:
            raise Mistake("there is more than one trigger or chance. Write two abilities, with ';' between them.")
        condition = reduce(lambda a, b: binary(Op.AND, a, b), conditions) if conditions else None
        return Text("".join(triggers), condition, next(iter(chances), None), _ONCE in clauses, effects)


def text_language(
    rules: str,
    starts: Iterable[str],
    builder: TextBuilder,
    triggers: Collection[str],
    respelled: Callable[[str], str] = str,
    words: Mapping[str, str] | None = None,
) -> Language:
    """Build a game's language of card text. It parses an "ability", and the game's own `starts`.

    `words` say how messages write the game's own terminals.
    """

    def known_trigger(token: Token) -> Token:
        phrase = respelled(" ".join(token.split()))
        if phrase in triggers:
            return token.update(value=phrase)
        if start := max((known for known in triggers if phrase.startswith(known + " ")), key=len, default=None):
            guess = closest(phrase, triggers, 0.85) or f"{start}:{phrase.removeprefix(start)}"
        else:
            guess = closest(phrase, triggers, 0) or ""
        fix = f"Did you mean '{guess}'?" if guess else "This game has none. Declare it with @trigger."
        raise Mistake(f"{quoted(phrase)} is not a trigger. {fix}")

    openers = openers_of(triggers)
    shared = _RULES.replace("{openers}", "|".join(openers))
    checks = {"TRIGGER": known_trigger}
    shown = {"TRIGGER": openers, "WORD": ("a word",)} | {name: (text,) for name, text in (words or {}).items()}
    return Language(shared + rules, ["ability", *starts], builder, checks, shown)


def openers_of(triggers: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*OPENERS, *(phrase.split()[0] for phrase in triggers)]))


def ability_texts(row: Row, column: str) -> list[str]:
    return [text.strip() for text in re.split("[;\n]", row.text(column)) if text.strip()]


def read_cell(row: Row, column: str, read: Callable[[str], T], problems: Problems) -> list[T]:
    """The abilities that are right. Each of the others is reported."""
    texts = ability_texts(row, column)
    abilities = []
    if len(texts) > MAX_CARD_ABILITIES:
        problems.add(row.at(column), f"has {len(texts)} abilities. The limit is {MAX_CARD_ABILITIES} a card.")
        return []
    for text in texts:
        try:
            abilities.append(read(text))
        except Mistake as mistake:
            problems.add(row.at(column), f"in {quoted(text)}, {mistake}")
    return abilities
