"""The grammar of abilities and of strategies' lines. It checks spelling and form; meaning is checked afterwards."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from typing import Any

from lark import Token, v_args

from sim.base.errors import Mistake
from sim.bundled_games.brawl.kernel.codes import ANY_KIND, FORCE_DEFENCE, LUCK_DEFENCE, NO_DEFENCE, Effect, Feature, Who
from sim.bundled_games.brawl.schema import KIND_NAMES
from sim.bundled_games.brawl.vocabulary import DOINGS, FACTS, MANY, ONE, STATS, STATUSES, TRIGGERS, needs_of
from sim.content.card_text import TextBuilder, text_language
from sim.content.expressions import Expression, Step, binary, constant, denial, negative
from sim.content.grammar import Language
from sim.core.expression_machine import Op


def _either(words: Iterable[str]) -> str:
    return " | ".join(f'"{word}"' for word in words)


_RULES = rf"""
effect: kind change                                 -> bonus
      | kind "=" sum ["to" sum]                     -> set_values
      | "skill" change                              -> skill
      | [kind] "unblockable"                        -> unblockable
      | "reroll"                                    -> reroll
      | "block" ["with" defence]                    -> block
      | "cancel"                                    -> cancel
      | "spill" "the" "bank"                        -> spill
      | "hurt" whom sum                             -> hurt
      | "hurt" whom sum "for" "mana"                -> hurt_for_mana
      | "heal" whom sum                             -> heal
      | "heal" number                               -> heal_self
      | [whom] ("desert" | "deserts")               -> desert
      | [whom] ("gain" | "gains") sum "mana"        -> gain
      | [whom] ("lose" | "loses") sum "mana"        -> lose
      | [whom] ("draw" | "draws") sum _CARDS?       -> draw
      | [whom] ("discard" | "discards") sum _CARDS? -> discard
      | "steal" sum "mana" "from" whom              -> steal_mana
      | "steal" "influence" "from" whom             -> steal_influence
      | "steal" "henchman" "from" whom              -> steal_henchman
      | "swap" "seats" "with" whom                  -> swap_seats
_CARDS: /cards?\b/
!kind: {_either([*KIND_NAMES, "attack"])}
!?change: ("+" | "-") product -> signed | change ("+" | "-") product -> infix
!defence: ("force" | "luck") ("defence" | "defense")
!whom: anyone | anyone ("'s" | "'") "henchmen" | "henchmen"
!anyone: {_either([*ONE, *MANY])}

line: ((condition | chance) ":")* action
!action: "luck" | "drink" ("all" | sum) | "attack" | "anything" | "play" | "hold" | "force"
score: expression

value: fact
     | [who "'s"?] stat                             -> stat_of
     | who                                          -> champion
     | "sole" "champion"                            -> sole_champion
     | who "is" [negation] status                   -> status_of
     | "with" LABEL                                 -> companion
     | "count" LABEL                                -> companions
     | "holding" LABEL                              -> holding
     | "card" "is" [negation] LABEL                 -> card_is
     | "card" doing                                 -> card_does
!status: LABEL | "sole" "champion" | "with" LABEL
!negation: "not"
!who: {_either(ONE)}
!stat: {_either(STATS)}
!fact: {_either(FACTS)}
!doing: {_either(DOINGS)}
"""


@dataclass(frozen=True)
class Whom:
    who: Who = Who.SELF
    henchmen: bool = False


@dataclass(frozen=True)
class Deed:
    """One effect. `detail` is a set of kinds of attack, or a defence."""

    effect: Effect
    whom: Whom = Whom()
    amounts: tuple[Expression, ...] = (constant(1),)
    detail: int = ANY_KIND


def _read(feature: Feature, word: str, truth: bool, who: Who = Who.SELF, need: str = "", **rest: Any) -> Expression:
    needs = needs_of(who) | ({need} if need else set())
    step = Step(Op.READ, feature=feature, who=who, word=word, needs=needs, **rest)
    return Expression((step,), truth, requires=frozenset({(feature, True)} if truth else ()))


def _on(effect: Effect) -> Any:
    return lambda self, whom, amount=constant(1): Deed(effect, whom or Whom(), (amount,))  # noqa: B008


def _plain(effect: Effect) -> Any:
    return lambda self: Deed(effect)


@v_args(inline=True)
class _Builder(TextBuilder):
    hurt, hurt_for_mana, heal = _on(Effect.HURT), _on(Effect.HURT_FOR_MANA), _on(Effect.HEAL)
    gain, lose, draw, discard = _on(Effect.GAIN), _on(Effect.LOSE), _on(Effect.DRAW), _on(Effect.DISCARD)
    steal_influence, steal_henchman = _on(Effect.STEAL_INFLUENCE), _on(Effect.STEAL_HENCHMAN)
    desert, swap_seats = _on(Effect.DESERT), _on(Effect.SWAP_SEATS)
    reroll, cancel, spill = _plain(Effect.REROLL), _plain(Effect.CANCEL), _plain(Effect.SPILL)

    def _as_given(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def _first(self, part: Any) -> Any:
        return part

    line = action = status = _as_given
    score = value = stat = doing = negation = _first

    def kind(self, word: Token) -> int:
        return 1 << KIND_NAMES.index(word) if word in KIND_NAMES else ANY_KIND

    def signed(self, sign: Token, amount: Expression) -> Expression:
        return amount if sign == "+" else negative(amount)

    def bonus(self, kinds: int, amount: Expression) -> Deed:
        return Deed(Effect.BONUS, amounts=(amount,), detail=kinds)

    def set_values(self, kinds: int, weak: Expression, strong: Expression | None) -> Deed:
        return Deed(Effect.SET_VALUES, amounts=(weak, strong or weak), detail=kinds)

    def skill(self, amount: Expression) -> Deed:
        return Deed(Effect.SKILL, amounts=(amount,))

    def unblockable(self, kinds: int | None) -> Deed:
        return Deed(Effect.UNBLOCKABLE, detail=kinds or ANY_KIND)

    def defence(self, word: Token, _defence: Token) -> int:
        return FORCE_DEFENCE if word == "force" else LUCK_DEFENCE

    def block(self, defence: int | None) -> Deed:
        return Deed(Effect.BLOCK, detail=defence or NO_DEFENCE)

    def heal_self(self, amount: Expression) -> Deed:
        return Deed(Effect.HEAL, amounts=(amount,))

    def steal_mana(self, amount: Expression, whom: Whom) -> Deed:
        return Deed(Effect.STEAL_MANA, whom, (amount,))

    def who(self, word: Token) -> Who:
        return Who[word.upper()]

    anyone = who

    def whom(self, first: Who | Token, *rest: Token) -> Whom:
        return Whom(first, bool(rest)) if isinstance(first, Who) else Whom(Who.SELF, True)

    def fact(self, word: Token) -> Expression:
        feature, need, truth = FACTS[word]
        return _read(feature, str(word), truth, need=need, arg=KIND_NAMES.index(word) if word in KIND_NAMES else 0)

    def stat_of(self, who: Who | None, stat: Token) -> Expression:
        return _read(STATS[stat], (who or Who.SELF).name.lower(), False, who or Who.SELF)

    def champion(self, who: Who) -> Expression:
        if who != Who.CHAMPION:
            name = who.name.lower()
            raise Mistake(f"'{name}' needs more, as in \"{name}'s health\" or '{name} is leader'.")
        return _read(Feature.IS_CHAMPION, "champion", True)

    def sole_champion(self) -> Expression:
        return _read(Feature.IS_SOLE_CHAMPION, "sole champion", True)

    def status_of(self, who: Who, negation: Token | None, words: tuple[Token, ...]) -> Expression:
        if (status := " ".join(words)) in STATUSES:
            value = _read(STATUSES[status], who.name.lower(), True, who)
        else:
            feature = Feature.WITH if len(words) > 1 else Feature.IS
            value = _read(feature, who.name.lower(), True, who, label=str(words[-1]))
        return denial(value) if negation else value

    def companion(self, label: Token) -> Expression:
        return _read(Feature.WITH, "with", True, label=str(label))

    def companions(self, label: Token) -> Expression:
        return _read(Feature.COUNT, "count", False, label=str(label))

    def holding(self, label: Token) -> Expression:
        return _read(Feature.HOLDING, "holding", True, need="bot", label=str(label))

    def card_is(self, negation: Token | None, label: Token) -> Expression:
        value = _read(Feature.CARD_IS, "card", True, need="card", label=str(label))
        return denial(value) if negation else value

    def card_does(self, doing: Token) -> Expression:
        reads = (_read(Feature.CARD_DOES, "card", True, need="card", arg=effect) for effect in DOINGS[doing])
        return reduce(lambda a, b: binary(Op.OR, a, b), reads)


def _respelled(phrase: str) -> str:
    return phrase.replace("defense", "defence").replace("knock-out", "knockout").replace("knocked-out", "knocked out")


@cache
def _language() -> Language:
    return text_language(_RULES, ["line", "score"], _Builder(), TRIGGERS, _respelled)


@lru_cache(maxsize=4096)
def parse(text: str, start: str) -> Any:
    return _language().parse(text, start)
