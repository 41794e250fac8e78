"""The grammar of a game's card text, which comes from its phrases, and of its strategies' lines."""

import json
from functools import cache, partial
from typing import Any, NamedTuple

from lark import Token, v_args
from lark.exceptions import GrammarError

from sim.base.errors import refusal
from sim.core.expression_machine import Op
from sim.frontend.checking.game_file import declared_in
from sim.frontend.declarations.columns import dice_in
from sim.frontend.languages.card_text import TextBuilder, text_language
from sim.frontend.languages.expressions import Expression, Step, binary, denial, negative
from sim.frontend.languages.grammar import Language
from sim.frontend.python.source import Source
from sim.kit.card_text.vocabulary import Feature
from sim.kit.rules.phrases import Blank, Phrase

ANY_MOVE = "any"
ANY_CARD = "any card"
_RULES = r"""
line: ((condition | chance) ":")* action
action: move [best]
!move: WORD | "-"? NUMBER | "any" | "any" "card"
!best: "with" ("highest" | "lowest") expression
score: expression

?value: WORD                            -> named
     | WORD "in" WORD                   -> inside
     | WORD "is" [negation] WORD        -> being
     | holding [WORD]                   -> held
     | DICE                             -> dice
!holding: "owned" | "rival_owned" | "unseen"
!negation: "not"
DICE.1: /[0-9]*d[0-9]+\b/
WORD.-1: /(?!if\b)[^\W\d]\w*(-\w+)*/
"""


class Deed(NamedTuple):
    """One of the game's effects, with what its phrase gave it."""

    effect: int
    given: dict[str, Expression]


def _read(feature: Feature, word: str, label: str = "", **more: Any) -> Expression:
    return Expression((Step(Op.READ, feature=feature, word=str(word), label=str(label), **more),))


@v_args(inline=True)
class _Builder(TextBuilder):
    def _as_given(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def _first(self, part: Any) -> Any:
        return part

    line = action = _as_given
    score = holding = negation = _first

    def move(self, *words: Token) -> str:
        return "".join(words) if words[0] == "-" else " ".join(words)

    def best(self, _with: Token, which: Token, score: Expression) -> Expression:
        return score if which == "highest" else negative(score)

    def named(self, word: Token) -> Expression:
        return _read(Feature.OWN, word)

    def inside(self, label: Token, zone: Token) -> Expression:
        return _read(Feature.IN_ZONE, zone, label)

    def being(self, word: Token, negation: Token | None, label: Token) -> Expression:
        value = _read(Feature.IS, word, label)
        if word != "card":
            value = binary(Op.EQUAL, self.named(word), _read(Feature.WORD, "", label))
        return denial(value) if negation else value

    def held(self, word: Token, label: Token | None) -> Expression:
        return _read(Feature.OWNED, word, label or "")

    def dice(self, token: Token) -> Expression:
        count, sides, _ = dice_in(token)
        return _read(Feature.DICE, token, who=count, arg=sides)


def _deed(effect: int, phrase: Phrase, parts: list[Any]) -> Deed:
    given = zip(phrase.blanks, parts, strict=True)
    return Deed(effect, {blank.name: _read(Feature.WORD, "", part) if blank.is_word else part for blank, part in given})


def _rule_of(phrase: Phrase) -> str:
    def symbol(part: tuple[str, ...] | Blank) -> str:
        if isinstance(part, Blank):
            return "WORD" if part.is_word else "sum"
        return f"({' | '.join(json.dumps(word, ensure_ascii=False) for word in part)})"

    return " ".join(map(symbol, phrase.parts))


@cache
def language_of(source: Source) -> Language:
    game = declared_in(source)
    builder = _Builder()
    rules = []
    for k, function in enumerate(game.effects):
        for n, phrase in enumerate(function.phrases):
            setattr(builder, f"effect_{k}_{n}", partial(_deed, k, phrase))
            rules.append(f"{_rule_of(phrase)} -> effect_{k}_{n}")
    effects = "effect: " + "\n | ".join(rules or ['"nothing"'])
    try:
        return text_language(_RULES + effects, ["line", "score"], builder, game.triggers)
    except GrammarError:
        fix = "Make their words differ, and put a word between any two blanks."
        raise refusal(source.path, f"the phrases of two effects cannot be told apart. {fix}") from None
