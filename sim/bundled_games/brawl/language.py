"""The grammar of abilities and of strategies' lines. It checks spelling and form; meaning is checked afterwards."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, reduce
from typing import Any

from lark import Token, v_args

from sim.base.errors import Mistake
from sim.bundled_games.brawl.kernel.codes import (
    ANY_KIND,
    FORCE_DEFENCE,
    LUCK_DEFENCE,
    MAX_AMOUNT,
    NO_DEFENCE,
    Effect,
    Feature,
    Who,
)
from sim.bundled_games.brawl.near_misses import with_wording
from sim.bundled_games.brawl.schema import KIND_NAMES
from sim.bundled_games.brawl.vocabulary import CHOICES, DOINGS, FACTS, MANY, ONE, STATS, STATUSES, TRIGGERS, needs_of
from sim.core.expression_machine import Op
from sim.frontend.languages.card_text import TextBuilder, text_language
from sim.frontend.languages.expressions import Expression, Step, binary, constant, denial, negative
from sim.frontend.languages.grammar import Language


def _either(words: Iterable[str]) -> str:
    return " | ".join(" ".join(f'"{word}"' for word in phrase.split()) for phrase in words)


_RULES = rf"""
effect: deed (earning | lasting)*
deed:   kind change                                 -> bonus
      | anyone ("'s" | "'") kind change             -> bonus_of
      | anyone ("'s" | "'") "skill" change          -> skill_of
      | kind "=" sum ["to" sum]                     -> set_values
      | "skill" change                              -> skill
      | [kind] "unblockable"                        -> unblockable
      | "reroll"                                    -> reroll
      | "block" ["with" defence]                    -> block
      | "cancel"                                    -> cancel
      | "spill" "the" "bank"                        -> spill
      | "hurt" whom sum                             -> hurt
      | "poison" whom [sum]                         -> poison
      | "heal" whom sum                             -> heal
      | "heal" number                               -> heal_self
      | [whom] ("desert" | "deserts")               -> desert
      | [whom] _gain sum "mana"                     -> gain
      | [whom] _lose sum "mana"                     -> lose
      | [whom] ("draw" | "draws") sum _CARDS?       -> draw
      | [whom] ("discard" | "discards") sum _CARDS? -> discard
      | "steal" sum "mana" "from" whom              -> steal_mana
      | "steal" "influence" "from" whom             -> steal_influence
      | "steal" "henchman" "from" whom              -> steal_henchman
      | "swap" "seats" "with" whom                  -> swap_seats
      | [whom] _gain some _counters                 -> gain_counters
      | [whom] _lose (some | all) _counters         -> lose_counters
      | ("put" | "add") some _counters [_onto whom] -> put_counters
      | "remove" (some | all) _counters ["from" whom] -> remove_counters
      | [whom] (_skip | _lose) _next? [some] _turns -> skip
_CARDS: /cards?\b/
_gain: "gain" | "gains" | "get" | "gets"
_lose: "lose" | "loses"
_skip: "skip" | "skips" | "miss" | "misses"
_onto: "on" | "to"
_counters: "counter" | "counters"
_turns: "turn" | "turns"
_next: "next" | ("the" | "his" | "her" | "its" | "their" | "your") "next"?
?some: sum | one
one: "a"
all: "all"
earning: "for" "mana"
lasting: (("a" | "each" | "every" | "per") "turn")? "for" _next? [number | one] (_turns | "round" | "rounds")
!kind: {_either([*KIND_NAMES, "attack"])}
!?change: ("+" | "-") product -> signed | change ("+" | "-") product -> infix
!defence: ("force" | "luck") ("defence" | "defense")
!whom: anyone | anyone ("'s" | "'") "henchmen" | "henchmen"
?anyone: named | "a"? "chosen" choice | ("a" | "an") choice "of" "your" "choice"
!named: {_either([*ONE, *MANY])}
!choice: {_either(CHOICES)}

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
    """The target of an effect. `among` says who may be chosen."""

    who: Who = Who.SELF
    henchmen: bool = False
    among: int = 0


@dataclass(frozen=True)
class Deed:
    """One effect. `detail` is a set of kinds of attack, or a defence. `turns` is 0 for one that does not last."""

    effect: Effect
    whom: Whom = Whom()
    amounts: tuple[Expression, ...] = (constant(1),)
    detail: int = ANY_KIND
    turns: int = 0


class _Poison(Deed):
    """A wound that has yet to be told how long it lasts."""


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
    hurt = _on(Effect.HURT)
    heal = _on(Effect.HEAL)
    gain_counters = _on(Effect.GAIN_COUNTERS)
    lose_counters = _on(Effect.LOSE_COUNTERS)
    gain = _on(Effect.GAIN)
    lose = _on(Effect.LOSE)
    draw = _on(Effect.DRAW)
    discard = _on(Effect.DISCARD)
    steal_influence = _on(Effect.STEAL_INFLUENCE)
    steal_henchman = _on(Effect.STEAL_HENCHMAN)
    desert = _on(Effect.DESERT)
    swap_seats = _on(Effect.SWAP_SEATS)
    reroll = _plain(Effect.REROLL)
    cancel = _plain(Effect.CANCEL)
    spill = _plain(Effect.SPILL)

    def _as_given(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def _first(self, part: Any) -> Any:
        return part

    line = action = status = _as_given
    score = value = stat = doing = negation = _first

    def effect(self, deed: Deed, *endings: int | Effect) -> Deed:
        turns = [ending for ending in endings if ending is not Effect.HURT_FOR_MANA]
        earns = len(endings) - len(turns)
        if len(turns) > 1 or earns > 1:
            raise Mistake("'for' says the same thing twice. Take one out.")
        if earns and deed.effect != Effect.HURT:
            raise Mistake("only damage can be 'for mana'. Take that out, or add an effect such as 'gain 1 mana'.")
        if isinstance(deed, _Poison) and not turns:
            raise Mistake("poison must say how long it lasts, as in 'poison target 1 for 3 turns'.")
        return Deed(Effect.HURT_FOR_MANA if earns else deed.effect, deed.whom, deed.amounts, deed.detail, sum(turns))

    def earning(self) -> Effect:
        return Effect.HURT_FOR_MANA

    def lasting(self, count: Expression | None) -> int:
        turns = (count.constant or 0) if count else 1
        if turns != int(turns) or not 1 <= turns <= MAX_AMOUNT:
            raise Mistake(f"nothing can last {float(turns):g} turns. Write a whole number from 1 to {MAX_AMOUNT}.")
        return int(turns)

    def one(self) -> Expression:
        return constant(1)

    def all(self) -> Expression:
        return constant(MAX_AMOUNT)

    def poison(self, whom: Whom, amount: Expression | None) -> Deed:
        return _Poison(Effect.HURT, whom, (amount or constant(1),))

    def put_counters(self, amount: Expression, whom: Whom | None) -> Deed:
        return Deed(Effect.GAIN_COUNTERS, whom or Whom(), (amount,))

    def remove_counters(self, amount: Expression, whom: Whom | None) -> Deed:
        return Deed(Effect.LOSE_COUNTERS, whom or Whom(), (amount,))

    def skip(self, whom: Whom | None, turns: Expression | None) -> Deed:
        return Deed(Effect.SKIP, whom or Whom(), (turns or constant(1),))

    def bonus_of(self, whom: Whom, kinds: int, amount: Expression) -> Deed:
        # SELF is left to mean that the card does not say whose.
        return Deed(Effect.BONUS, Whom(Who.LEADER) if whom == Whom() else whom, (amount,), kinds)

    def skill_of(self, whom: Whom, amount: Expression) -> Deed:
        return replace(self.bonus_of(whom, ANY_KIND, amount), effect=Effect.SKILL)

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

    def named(self, word: Token) -> Whom:
        return Whom(self.who(word))

    def choice(self, *words: Token) -> Whom:
        return Whom(Who.CHOSEN, among=CHOICES[" ".join(words)])

    def whom(self, first: Whom | Token, *rest: Token) -> Whom:
        return replace(first, henchmen=bool(rest)) if isinstance(first, Whom) else Whom(Who.SELF, True)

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
    try:
        return _language().parse(text, start)
    except Mistake as mistake:
        raise (with_wording(mistake, text) if start == "ability" else mistake) from None
