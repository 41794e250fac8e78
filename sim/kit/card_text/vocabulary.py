"""The words of a game's conditions and amounts, which come from its declarations, and how a kernel reads them."""

from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from functools import cache
from typing import Any

from sim.base.errors import Mistake, hint, quoted
from sim.compile.jit import rule
from sim.compile.layout import Seen
from sim.core.expression_machine import Op, evaluator
from sim.frontend.checking.game_file import declared_in
from sim.frontend.checking.word_checks import own_words
from sim.frontend.declarations.columns import NO_BONUS
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import ALL_CARDS, BOX, MAX_NUMBERED, CardState
from sim.frontend.languages.expressions import Expression, Step
from sim.frontend.python.source import Source
from sim.frontend.words import is_card, is_word, number_of
from sim.kit.card_set import CardSet
from sim.kit.cards.finding import count_in, has, owned_of, set_of, unseen_of
from sim.kit.codegen import as_a_designers
from sim.kit.kernel.machine import machine_of
from sim.kit.rules.actions import die, roll

RIVAL = "rival_"  # Of the next player.
ITS_OWN = -1  # As a set of cards: those with the id of the card in question.


class Feature(IntEnum):
    OWN = 0  # One of the game's `readings`.
    WORD = 1
    DICE = 2
    IS = 3
    OWNED = 4
    UNSEEN = 5
    IN_ZONE = 6  # And one more for each further kind of zone.


@dataclass(frozen=True)
class Reading:
    """How a kernel reads one word of the vocabulary. `code` is in terms of `s`, the player `p`, and the card `i`."""

    code: str
    seen: Seen = Seen.BY_ALL
    each_player: bool = False
    of_card: bool = False


@cache
def readings_of(game: Declared) -> dict[str, Reading]:
    found = {"round": Reading("s.round_number"), "players": Reading("s.players"), "move": Reading("s._it")}
    found |= {name: Reading(f"s.{name}") for name in (*game.settings, *(["phase"] if game.phases else []))}
    for name, held in game.state.items():
        if not held.label and (not held.shape or (len(held.shape) == 1 and held.shape[0] == game.most_players)):
            found[name] = Reading(f"s.{name}{'[p]' if held.shape else ''}", held.seen, bool(held.shape))
    if game.has_cards:
        for name, column in game.columns.items():
            codes = {"dice": f"rolled(s, s.{name}[i])", "column": f"as_amount(s.{name}[i])"}
            found |= (
                {} if column.kind == "words" else {name: Reading(codes.get(column.kind, f"s.{name}[i]"), of_card=True)}
            )
    found |= {name: Reading(f"s._on_cards[i, {k}]", of_card=True) for k, name in enumerate(game.usage.on_cards)}
    for name, function in game.facts.items():
        of_card = function.__code__.co_argcount == 3
        card = ", s._it" if of_card else ""
        found[name] = Reading(f"fact_{name}(s, p{card})", each_player=True, of_card=of_card and game.has_cards)
    return found


@rule
def _as_amount(value: int) -> int:
    """A word in a column of numbers, such as X, counts as 0."""
    return 0 if is_word(value) else value


@rule
def _rolled(s: CardState, dice: int) -> float:
    """Roll a card's dice. A bot reads their mean instead."""
    count = (dice >> 31) & 127
    sides = (dice >> 21) & 1023
    bonus = (dice & (2 * NO_BONUS - 1)) - NO_BONUS
    mean = count * (sides + 1) / 2 + bonus
    return mean if s._viewer else float(roll(s, dice))


@rule
def _of_zones(s: Any, feature: int, p: int, who: int, cards: int) -> int:
    if feature == Feature.DICE:
        total = 0
        for _ in range(who):
            total += die(s, cards) + 1
        return total
    if (cards == ITS_OWN or feature == Feature.IS) and not is_card(s._it):
        return 0
    if feature == Feature.IS:
        i = s._it & (MAX_NUMBERED - 1)
        return has(s, cards, i) if i < s._card_total else 0
    if cards == ITS_OWN:
        cards = set_of(s, s._it)
    if feature == Feature.OWNED:
        return owned_of(s, p, cards)
    if feature == Feature.UNSEEN:
        return unseen_of(s, p, cards)
    z = s._first_of_kind[feature - Feature.IN_ZONE]
    return count_in(s, z if s._owner[z] < 0 else z + p, cards)


@cache
def reader_of(source: Source) -> Any:
    """The game's `read(s, feature, who, arg)`. What is of a card reads as 0 for any other move."""
    machine_of(source)
    game = declared_in(source)
    lines = ["def read(s, feature, who, arg):", "p = (s._me + who) % s.players", f"i = s._it & {MAX_NUMBERED - 1}"]
    if game.has_cards:
        lines += [f"if feature != {Feature.OWN}: return float(of_zones(s, feature, p, who, arg))"]
    for k, reading in enumerate(readings_of(game).values()):
        value = f"0.0 + {reading.code}" + (" if is_card(s._it) else 0.0" if reading.of_card else "")
        lines.append(f"if arg == {k}: return {value}")
    used = {"of_zones": _of_zones, "is_card": is_card, "rolled": _rolled, "as_amount": _as_amount}
    return as_a_designers(
        "\n    ".join([*lines, "return 0.0"]), **used, **{f"fact_{n}": f for n, f in game.facts.items()}
    )


@cache
def evaluator_of(source: Source) -> Any:
    return evaluator(reader_of(source))


def _plain(word: str) -> str:
    return "-".join(word.casefold().replace("_", " ").split())


class Vocabulary:
    """A `Step` comes from the parser with its `word`, and perhaps a `label` that says which cards."""

    def __init__(self, source: Source, cards: CardSet | None) -> None:
        self._game = declared_in(source)
        self._readings = readings_of(declared_in(source))
        self._sets = {_plain(word): number for word, number in cards.set_numbers.items()} if cards else {}
        self._zones = [*self._game.zones, BOX] if cards else []
        self.words = {_plain(word): number_of(word) for word in (*own_words(source), *(cards.having if cards else ()))}
        self.read: set[str] = set()

    def word(self, text: str) -> int:
        if _plain(text) not in self.words:
            raise Mistake(f"this game has no card or word {quoted(text)}. {hint(text, self.words)}")
        return self.words[_plain(text)]

    def _set(self, label: str) -> int:
        if _plain(label) not in self._sets:
            raise Mistake(f"no card has the id or the word {quoted(label)}. {hint(label, self._sets)}")
        return self._sets[_plain(label)]

    def resolve(self, expression: Expression, for_bot: bool) -> Expression:
        return expression.with_reads(lambda step: self._resolved(step, for_bot))

    def _resolved(self, step: Step, for_bot: bool) -> Step:
        if step.feature == Feature.WORD:
            return replace(step, op=Op.NUMBER, number=Fraction(self.word(step.label)), feature=0)
        if step.feature == Feature.DICE and for_bot:
            raise Mistake("a strategy rolls no dice. For a chance, begin the line as in 'on 1 in 3:'.")
        if step.feature == Feature.DICE:
            return step
        known = {*self._readings, *self._zones, *(("owned", "unseen", "card") if self._zones else ())}
        who = int(step.word not in known and step.word.startswith(RIVAL))
        name = step.word.removeprefix(RIVAL) if who else step.word
        if name not in known:
            spaced = step.word.replace("-", " - ")
            fix = (
                f"Did you mean '{spaced}'?" if step.word.partition("-")[0] in known else hint(step.word, sorted(known))
            )
            raise Mistake(f"{quoted(step.word)} is not a number of this game. {fix}")
        if name in self._readings and step.feature == Feature.OWN:
            return self._of_field(step, name, who, for_bot)
        if name in self._zones:
            if who and not (name != BOX and self._game.zones[name].each_player):
                raise Mistake(f"all share the {name}. Write just '{name}'.")
            cards = ITS_OWN if step.label == "card" else self._set(step.label) if step.label else ALL_CARDS
            return replace(step, feature=Feature.IN_ZONE + self._zones.index(name), who=who, arg=cards)
        if step.feature == Feature.IN_ZONE or (name == "card") != (step.feature == Feature.IS):
            raise Mistake(
                f"{quoted(name)} is no zone. {hint(name, self._zones)}"
                if step.label
                else "'card' needs more, as in 'card is gold'."
            )
        feature = Feature.IS if name == "card" else Feature[name.upper()]
        return replace(step, feature=feature, who=who, arg=self._set(step.label) if step.label else ITS_OWN)

    def _of_field(self, step: Step, name: str, who: int, for_bot: bool) -> Step:
        reading = self._readings[name]
        if who and not reading.each_player:
            raise Mistake(f"{quoted(name)} is no player's own. Write just '{name}'.")
        if for_bot and (reading.seen is Seen.BY_NOBODY or (who and reading.seen is Seen.BY_OWNER)):
            raise Mistake(f"a player cannot see {quoted(step.word)}, so his strategy cannot either.")
        self.read.add(name)
        return replace(step, who=who, arg=list(self._readings).index(name))
