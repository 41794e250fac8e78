"""The grammar of a game's card text, which comes from its phrases, and of its strategies' lines."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any, NamedTuple

from lark import Token, v_args
from lark.exceptions import GrammarError

from sim.base.errors import refusal
from sim.core.expression_machine import Op
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.declarations.columns import dice_in
from sim.frontend.languages.card_text import Text, TextBuilder, text_language
from sim.frontend.languages.expressions import Expression, Step, binary, denial, negative
from sim.frontend.languages.grammar import Language
from sim.frontend.python.source import Source
from sim.frontend.words import name_of
from sim.kit.card_text.vocabulary import OTHER, Feature
from sim.kit.rules.firing import IN_PLAY, THIS_TURN, UNTIL_NEXT_TURN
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
# For a game with cards in play.
_LASTING_RULES = r"""
%override clauses: ((trigger | trigger condition | condition | chance | once) ":" | (aura | until) (":" | ","))*
effect: deed [until]
aura: WHILE
until: THIS_TURN | NEXT_TURN
WHILE.2: /while\s+(this\s+(card\s+)?is\s+)?in\s+play\b/
THIS_TURN.2: /until\s+(the\s+)?end\s+of\s+(the\s+)?turn\b|this\s+turn\b/
NEXT_TURN.2: /until\s+your\s+next\s+turn\b/
"""
_LASTING_WORDS = {"WHILE": "while in play", "THIS_TURN": "until end of turn", "NEXT_TURN": "until your next turn"}


class Deed(NamedTuple):
    """One of the game's effects, with what its phrase gave it. `lasts` is 0 if its changes are for good."""

    effect: int
    given: dict[str, Expression]
    lasts: int = 0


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


@v_args(inline=True)
class _LastingBuilder(_Builder):
    def aura(self, token: Token) -> Token:
        return token.update(value=name_of(IN_PLAY))

    def until(self, token: Token) -> int:
        return THIS_TURN if token.type == "THIS_TURN" else UNTIL_NEXT_TURN

    def effect(self, deed: Deed, lasts: int | None) -> Deed:
        return deed._replace(lasts=lasts or 0)

    def ability(self, clauses: tuple[Any, ...], *deeds: Deed) -> Text:
        lasts = next((clause for clause in clauses if type(clause) is int), 0)
        return super().ability(clauses, *(deed._replace(lasts=deed.lasts or lasts) for deed in deeds))

    def being(self, word: Token, negation: Token | None, label: Token) -> Expression:
        if word != OTHER:
            return super().being(word, negation, label)
        value = _read(Feature.IS, word, label)
        return denial(value) if negation else value


def _deed(effect: int, phrase: Phrase, negated: set[Blank], parts: list[Any]) -> Deed:
    def value(blank: Blank, part: Any) -> Expression:
        return _read(Feature.WORD, "", part) if blank.is_word else negative(part) if blank in negated else part

    return Deed(effect, {blank.name: value(blank, part) for blank, part in zip(phrase.blanks, parts, strict=True)})


def _rules_of(phrase: Phrase) -> Iterator[tuple[str, set[Blank]]]:
    """Yield a phrase's rule. One with `+{a}/+{h}` has three more, with minus signs. Each has the blanks to negate."""
    parts = phrase.parts
    slashes = [place for place, part in enumerate(parts) if part == ("/",)]

    def symbol(place: int, minuses: Sequence[int]) -> str:
        part = parts[place]
        if isinstance(part, Blank):
            return "WORD" if part.is_word else "factor" if place + 1 in slashes else "sum"
        return (
            f"({' | '.join(json.dumps(word, ensure_ascii=False) for word in (('-',) if place in minuses else part))})"
        )

    beside = (place for slash in slashes for place in (slash - 2, slash + 1) if 0 <= place < len(parts) - 1)
    pluses = [place for place in beside if parts[place] == ("+",) and isinstance(parts[place + 1], Blank)]
    for count in range(len(pluses) + 1):
        for minuses in combinations(pluses, count):
            negated: Any = {parts[place + 1] for place in minuses}
            yield " ".join(symbol(place, minuses) for place in range(len(parts))), negated


@cache
def language_of(source: Source) -> Language:
    game = declared_in(source)
    builder = _LastingBuilder() if game.has_play else _Builder()
    phrases = [(k, phrase) for k, function in enumerate(game.effects) for phrase in function.phrases]
    found = [(rule, k, phrase, negated) for k, phrase in phrases for rule, negated in _rules_of(phrase)]
    declared = {rule for rule, *_, negated in found if not negated}
    rules = []
    for n, (rule, k, phrase, negated) in enumerate(one for one in found if not (one[-1] and one[0] in declared)):
        setattr(builder, f"effect_{n}", partial(_deed, k, phrase, negated))
        rules.append(f"{rule} -> effect_{n}")
    deeds = "\n | ".join(rules or ['"nothing"'])
    grammar = _RULES + (f"{_LASTING_RULES}deed: {deeds}" if game.has_play else f"effect: {deeds}")
    try:
        return text_language(grammar, ["line", "score"], builder, [*game.triggers, *game.answers], words=_LASTING_WORDS)
    except GrammarError:
        fix = "Make their words differ, and put a word between any two blanks."
        raise refusal(source.path, f"the phrases of two effects cannot be told apart. {fix}") from None
