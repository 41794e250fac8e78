"""The text of a game's cards: reading it, packing it, and carrying it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sim.base.errors import Mistake, Place, Problems
from sim.compile.bits import rarely
from sim.compile.jit import compiled_as, python_rule, routine, rule
from sim.compile.unrolling import each, unrolled
from sim.core.expression_machine import NO_PROGRAM
from sim.frontend.checking.game_file import declared_in
from sim.frontend.declarations.base_fields import KitState
from sim.frontend.declarations.basics import MAX_VALUE
from sim.frontend.declarations.zones import CardState
from sim.frontend.languages.card_text import MAX_CARD_ABILITIES, MAX_WORDS, Text, ability_texts, read_cell
from sim.frontend.languages.expressions import Assembler, Expression, constant
from sim.frontend.languages.grammar import words_and_signs
from sim.frontend.python.source import Source
from sim.frontend.words import is_word, name_of, number_of
from sim.kit.card_set import CardSet
from sim.kit.card_text.grammar import language_of
from sim.kit.card_text.vocabulary import Vocabulary, evaluator_of
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.rules.actions import die
from sim.kit.rules.firing import (
    MAX_ABILITIES,
    MAX_EFFECTS,
    MAX_GIVEN,
    PLAYING,
    is_too_deep,
    places_of,
    seers_of,
    trigger_bit,
)
from sim.kit.rules.saying import story, tell


class Ability(NamedTuple):
    row: int
    written: str
    text: Text


def read_abilities(source: Source, cards: CardSet, vocabulary: Vocabulary, problems: Problems) -> list[Ability]:
    """Parse the cards' text, in the order of the rows."""
    rows = {i: row for i, row in sorted(cards.cards.items()) if row.spec.text_column}
    texts = [text for row in rows.values() for text in ability_texts(row, row.spec.text_column)[:MAX_CARD_ABILITIES]]
    # Parsing is slow, so sizes are checked before it.
    if (
        len(texts) > MAX_ABILITIES
        or sum(text.count(",") + 1 for text in texts) > MAX_EFFECTS
        or words_and_signs(texts) > MAX_WORDS
    ):
        limits = f"{MAX_ABILITIES:,} abilities, {MAX_EFFECTS:,} effects and {MAX_WORDS:,} words and signs"
        problems.add(Place(cards.content.source), f"has too much card text. The limits are {limits}. Take some out.")
        return []

    def resolved(amount: Expression) -> Expression:
        if amount.constant is not None and amount.constant.denominator != 1:
            raise Mistake(f"{float(amount.constant):g} is not possible. Write a whole number.")
        return vocabulary.resolve(amount, False)

    def read(written: str) -> tuple[str, Text]:
        text: Text = language_of(source).parse(written, "ability")
        deeds = [
            deed._replace(given={name: resolved(one) for name, one in deed.given.items()}) for deed in text.effects
        ]
        return written, replace(text, condition=text.condition and resolved(text.condition), effects=tuple(deeds))

    return [Ability(i, *one) for i, row in rows.items() for one in read_cell(row, row.spec.text_column, read, problems)]


def _placed(amount: Expression, assembler: Assembler) -> int:
    """Most amounts are plain numbers. Such a one is kept as its complement, in place of a program."""
    number = amount.constant
    return ~int(number) if number is not None and 0 <= number <= MAX_VALUE else assembler.place(amount)


def pack_abilities(s: Any, source: Source, abilities: list[Ability], assembler: Assembler) -> None:
    functions = declared_in(source).effects
    rows = np.array([ability.row for ability in abilities], int)
    s._abilities_from[:] = np.searchsorted(rows, range(len(s._abilities_from)))
    listens = np.zeros(len(s._abilities_from), np.int64)
    f = 0
    for a, (row, _, text) in enumerate(abilities):
        s._trigger[a] = number_of(text.trigger) if text.trigger else PLAYING
        listens[row] |= trigger_bit(s._trigger[a])
        s._condition[a] = assembler.place(text.condition)
        s._once[a] = text.once << (a - int(s._abilities_from[row]))
        s._chance[a] = (text.chance.hits, text.chance.out_of) if text.chance else 0
        for deed in text.effects:
            given = [deed.given.get(name, constant(default)) for name, default in functions[deed.effect].given.items()]
            s._effect[f] = deed.effect
            s._given[f] = [_placed(one, assembler) for one in given] + [~0] * (MAX_GIVEN - len(given))
            f += 1
        s._effects_from[a + 1] = f
    played = np.flatnonzero(s._trigger[: len(rows)] == PLAYING)
    only = np.zeros((len(listens), 2 + MAX_GIVEN), np.int64)
    for a in played[np.bincount(rows[played])[rows[played]] == 1] if len(played) else ():
        has_clauses = s._condition[a] or s._once[a] or s._chance[a, 1]
        f = s._effects_from[a]
        if len(abilities[a].text.effects) == 1 and s._given[f].max() < 0 and not has_clauses:
            only[rows[a]] = s._effect[f] + 1, a, *~s._given[f]
    s._only_effect[: s._numbered] = only[s._row[: s._numbered]]
    s._listens[: s._numbered] = listens[s._row[: s._numbered]]
    s._may_be_spent = s._numbered if s._once.any() else 0


@rule
def _in_silence(s: KitState, i: int, a: int) -> None:
    pass


@compiled_as(_in_silence)
def _announce(s: CardState, i: int, a: int) -> None:
    if told := story.get():
        tell(f"  {name_of(s._card_at[i])}: “{told.names.abilities[a]}”", seers_of(s, s._card_at[i]))


def _applying(source: Source) -> Any:
    """Return `apply(s, p, card, effect)`, which calls that effect with the amounts that are ready for it."""
    declared = enumerate(declared_in(source).effects)
    effects = [(number, number_of(function.__name__), function, places_of(function)) for number, function in declared]

    @python_rule
    def apply(s: Any, p: int, card: int, effect: int) -> None:
        depth = s._nesting
        for number, name, function, places in each(effects):
            if effect == number:
                s._doing[depth] = name
                function(s, p, *[card if is_card else s._amounts[depth, place] for is_card, place in each(places)])
                return

    return unrolled(apply)


@cache
def _reading(source: Source) -> Any:
    evaluate = evaluator_of(source)
    apply = _applying(source)

    @routine
    def value_of(s: Any, p: int, i: int, program: int) -> float:
        s._me = p
        s._it = s._card_at[i]
        return evaluate(s, program)

    @routine
    def amount(s: Any, p: int, i: int, program: int) -> int:
        """Fractions are dropped."""
        value = value_of(s, p, i, program)
        return int(value) if is_word(int(min(abs(value), 1e18))) else int(min(max(value, -MAX_VALUE), MAX_VALUE))

    @routine
    def comes_off(s: Any, p: int, i: int, a: int) -> bool:
        if s._spent[i] & s._once[a] or (s._condition[a] != NO_PROGRAM and value_of(s, p, i, s._condition[a]) == 0):
            return False
        does = s._chance[a, 1] == 0 or die(s, s._chance[a, 1]) < s._chance[a, 0]
        s._spent[i] |= s._once[a] * does
        return does

    @rule
    def read(s: Any, at: int) -> float:
        p = at & 255
        i = at >> 8
        trigger = s._firing
        if is_too_deep(s):
            s._cut_short = True
            return 0.0
        s._nesting += 1
        s._acting[s._nesting] = i
        lists_length = s._lists_length
        for a in range(s._abilities_from[s._row[i]], s._abilities_from[s._row[i] + 1]):
            has_clauses = s._once[a] | s._condition[a] | s._chance[a, 1]
            if s._trigger[a] != trigger or s.over or (has_clauses and not comes_off(s, p, i, a)):
                continue
            s._fired[a] += 1
            s._chain += 1
            _announce(s, i, a)
            for f in range(s._effects_from[a], s._effects_from[a + 1]):
                if not s.over:
                    for k in range(MAX_GIVEN):
                        program = s._given[f, k]
                        s._amounts[s._nesting, k] = amount(s, p, i, program) if rarely(program >= 0) else ~program
                    apply(s, p, s._card_at[i], s._effect[f])
                    s._lists_length = lists_length
        s._nesting -= 1
        return 0.0

    return read


class TextReader(OwnCallback):
    part = "text"

    def function(self) -> Callable[[Any, int], float]:
        return _reading(self.source)
