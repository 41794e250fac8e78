"""The words of a game's conditions and amounts, which come from its declarations, and how a kernel reads them."""

from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from fractions import Fraction
from functools import cache
from typing import Any

from sim.base.errors import Mistake, hint, quoted
from sim.compile.jit import python_rule, routine, rule
from sim.compile.layout import Seen
from sim.compile.unrolling import each, unrolled
from sim.core.expression_machine import Op, evaluator
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.checking.word_checks import own_words
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import ALL_CARDS, BOX, MAX_NUMBERED, CardState
from sim.frontend.languages.expressions import Expression, Step
from sim.frontend.python.source import Source
from sim.frontend.words import NO_CARD, is_card, is_word, number_of, parts_of_dice
from sim.kit.card_set import CardSet
from sim.kit.cards.finding import count_in, has, is_known, owned_of, set_of, unseen_of
from sim.kit.kernel.facts import check_asking_of_another
from sim.kit.kernel.machine import machine_of
from sim.kit.rules.actions import die, roll

RIVAL = "rival_"  # Of the next player.
OTHER = "other"  # The card whose event is being answered.
OF_OTHER = -1  # As `who`: a word is about that card.
ITS_OWN = -1  # As a set of cards: those with the id of the card in question.


class Feature(IntEnum):
    OWN = 0  # One of the game's `readings`.
    WORD = 1
    DICE = 2
    IS = 3
    OWNED = 4
    UNSEEN = 5
    IN_ZONE = 6  # And one more for each further kind of zone.


class Way(Enum):
    """How a kernel reads one word of the vocabulary."""

    NUMBER = auto()
    OWN_NUMBER = auto()
    FACT = auto()
    FACT_OF_MOVE = auto()
    COLUMN = auto()
    WORD = auto()
    DICE = auto()
    ON_CARD = auto()
    TOTAL = auto()
    PLACE = auto()
    OWN_PLACE = auto()


_OF_COLUMNS = {"dice": Way.DICE, "column": Way.COLUMN, "resources": Way.TOTAL}


@dataclass(frozen=True)
class Reading:
    way: Way
    source: Any  # A field's name, that with a place in it, a function, or the place of a number on a card.
    seen: Seen = Seen.BY_ALL

    @property
    def each_player(self) -> bool:
        return self.way in (Way.OWN_NUMBER, Way.OWN_PLACE, Way.FACT, Way.FACT_OF_MOVE)


@cache
def readings_of(game: Declared) -> dict[str, Reading]:
    fields = {"round": "round_number", "players": "players", "move": "_it"}
    fields |= {name: name for name in (*game.settings, *(["phase"] if game.phases else []))}
    found = {word: Reading(Way.NUMBER, name) for word, name in fields.items()}
    for name, held in game.state.items():
        if held.names and len(held.shape) == 1 + bool(held.each_player):
            way = Way.OWN_PLACE if held.each_player else Way.PLACE
            found |= {f"{name}_{_spelt(word)}": Reading(way, (name, k), held.seen) for k, word in enumerate(held.names)}
        elif not (held.optional or held.names) and held.shape in ((), (game.most_players,)):
            found[name] = Reading(Way.OWN_NUMBER if held.shape else Way.NUMBER, name, held.seen)
    for name, column in game.columns.items():
        if column.kind != "words":
            found[name] = Reading(_OF_COLUMNS.get(column.kind, Way.WORD), name)
    found |= {name: Reading(Way.ON_CARD, place) for place, name in enumerate(game.on_cards)}
    for name, function in game.facts.items():
        found[name] = Reading(Way.FACT_OF_MOVE if function.__code__.co_argcount == 3 else Way.FACT, function)
    # A place's name is enough by itself for a player's first array that has it, or else for a shared one.
    for way in (Way.OWN_PLACE, Way.PLACE):
        for one in [one for one in found.values() if one.way is way]:
            word = _spelt(game.state[one.source[0]].names[one.source[1]])
            found |= {} if word in found or word in game.zones else {word: one}
    return found


def _spelt(word: str) -> str:
    return "_".join(word.casefold().split())


@rule
def _as_amount(value: int) -> int:
    """A word in a column of numbers, such as X, counts as 0."""
    return 0 if is_word(value) else value


@routine
def _rolled(s: CardState, dice: int) -> float:
    """Roll a card's dice. A bot reads their mean instead."""
    count, sides, bonus = parts_of_dice(dice)
    mean = count * (sides + 1) / 2 + bonus
    return mean if s._viewer else float(roll(s, dice))


@rule
def _other_card(s: Any) -> int:
    """Return the card whose event is being answered. To a bot whose player has not seen it, there is none."""
    i = s._other & (MAX_NUMBERED - 1)
    return s._other if i >= s._card_total or is_known(s, i) else NO_CARD


@rule
def _of_zones(s: Any, feature: int, p: int, it: int, who: int, cards: int) -> int:
    if feature == Feature.DICE:
        total = 0
        for _ in range(who):
            total += die(s, cards) + 1
        return total
    if (cards == ITS_OWN or feature == Feature.IS) and not is_card(it):
        return 0
    if feature == Feature.IS:
        i = it & (MAX_NUMBERED - 1)
        return int(has(s, cards, i)) if i < s._card_total else 0
    if cards == ITS_OWN:
        cards = set_of(s, it)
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
    has_cards = game.has_cards
    has_play = game.has_play
    readings = list(enumerate(readings_of(game).values()))
    by_way = ([(k, reading.source) for k, reading in readings if reading.way is way] for way in Way)
    numbers, own_numbers, facts, facts_of_moves, columns, words, dice, on_cards, totals, *named = by_way
    places, own_places = ([(k, *source) for k, source in some] for some in named)

    @python_rule
    def read(s: Any, feature: int, who: int, arg: int) -> float:
        p = s._me + who if s._me + who < s.players else 0
        it = s._it
        if has_play:  # noqa: SIM102
            if who == OF_OTHER:
                it = _other_card(s)
        if has_cards:  # noqa: SIM102
            if feature != Feature.OWN:
                return float(_of_zones(s, feature, p, it, who, arg))
        for k, name in each(numbers):
            if arg == k:
                return float(s[name])
        for k, name in each(own_numbers):
            if arg == k:
                return float(s[name][p])
        for k, name, place in each(places):
            if arg == k:
                return float(s[name][place])
        for k, name, place in each(own_places):
            if arg == k:
                return float(s[name][p, place])
        for k, fact in each(facts):
            if arg == k:
                return 0.0 + fact(s, p)
        if has_cards and not is_card(it):
            return 0.0
        for k, fact in each(facts_of_moves):
            if arg == k:
                return 0.0 + fact(s, p, it)
        i = it & (MAX_NUMBERED - 1)
        for k, name in each(columns):
            if arg == k:
                return float(_as_amount(s[name][i]))
        for k, name in each(words):
            if arg == k:
                return float(s[name][i])
        for k, name in each(dice):
            if arg == k:
                return _rolled(s, s[name][i])
        for k, place in each(on_cards):
            if arg == k:
                return float(s._on_cards[i, place])
        for k, name in each(totals):
            if arg == k:
                return float(s[name][i].sum())
        return 0.0

    return unrolled(read)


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
        """It may be in the plural."""
        for word in (_plain(text), _plain(text).removesuffix("s"), _plain(text).removesuffix("es")):
            if word in self.words:
                return self.words[word]
        raise Mistake(f"this game has no card or word {quoted(text)}. {hint(text, self.words)}")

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
        if self._game.has_play and step.word not in self._readings and step.word.partition("_")[0] == OTHER:
            return self._of_other(step)
        known = {*self._readings, *self._zones, *(("owned", "unseen", "card") if self._zones else ())}
        who = int(step.word not in known and step.word.startswith(RIVAL))
        name = step.word.removeprefix(RIVAL) if who else step.word
        if name not in known:
            spaced = step.word.replace("-", " - ")
            fix = (
                f"Did you mean '{spaced}'?"
                if step.word.partition("-")[0] in known
                else hint(step.word, sorted(one for one in known if one[0] != "_"))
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

    def _of_other(self, step: Step) -> Step:
        if step.feature == Feature.IS:
            return replace(step, who=OF_OTHER, arg=self._set(step.label))
        name = step.word.removeprefix(f"{OTHER}_")
        numbers = [*self._game.columns.keys() & self._readings.keys(), *self._game.on_cards]
        if name not in numbers:
            fix = hint(step.word, sorted(f"{OTHER}_{one}" for one in numbers))
            raise Mistake(f"{quoted(step.word)} is no number of the other card. {fix}")
        return replace(self._of_field(step, name, 0, False), who=OF_OTHER)

    def _of_field(self, step: Step, name: str, who: int, for_bot: bool) -> Step:
        reading = self._readings[name]
        if who and not reading.each_player:
            raise Mistake(f"{quoted(name)} is no player's own. Write just '{name}'.")
        if for_bot and (reading.seen is Seen.BY_NOBODY or (who and reading.seen is Seen.BY_OWNER)):
            raise Mistake(f"a player cannot see {quoted(step.word)}, so his strategy cannot either.")
        if for_bot and who:
            check_asking_of_another(self._game, name)
        self.read.add(name)
        return replace(step, who=who, arg=list(self._readings).index(name))
