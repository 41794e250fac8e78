"""The text of a game's cards: reading it, packing it, and carrying it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sim.base.errors import Mistake, Place, Problems
from sim.compile.jit import compiled_as, rule
from sim.core.expression_machine import NO_PROGRAM
from sim.frontend.checking.game_file import declared_in
from sim.frontend.declarations.base_fields import KitState
from sim.frontend.declarations.basics import MAX_VALUE
from sim.frontend.declarations.zones import CardState
from sim.frontend.languages.card_text import MAX_CARD_ABILITIES, MAX_WORDS, Text, ability_texts, read_cell
from sim.frontend.languages.expressions import Assembler, Expression, constant
from sim.frontend.languages.grammar import words_and_signs
from sim.frontend.python.source import Source
from sim.frontend.words import is_word, number_of
from sim.kit.card_set import CardSet
from sim.kit.card_text.grammar import language_of
from sim.kit.card_text.vocabulary import Vocabulary, evaluator_of
from sim.kit.codegen import as_a_designers
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.rules.actions import die
from sim.kit.rules.firing import MAX_ABILITIES, MAX_EFFECTS, PLAYING, seers_of, trigger_bit
from sim.kit.rules.saying import story, tell

MAX_NESTING = 30
MAX_CHAIN = 10_000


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
            s._given[f, : len(given)] = [_placed(one, assembler) for one in given]
            f += 1
        s._effects_from[a + 1] = f
    s._listens[: s._numbered] = listens[s._row[: s._numbered]]
    s._may_be_spent = s._numbered if s._once.any() else 0


@rule
def _in_silence(s: KitState, i: int, a: int) -> None:
    pass


@compiled_as(_in_silence)
def _announce(s: CardState, i: int, a: int) -> None:
    if told := story.get():
        tell(f"  {s._card_at[i]}: “{told.names.abilities[a]}”", seers_of(s, s._card_at[i]))


def _applying(source: Source, amount: Any) -> Any:
    effects = declared_in(source).effects
    lines = ["def apply(s, p, card, f):", "effect = s._effect[f]"]
    for k, function in enumerate(effects):
        values = {name: f"amount(s, s._given[f, {n}])" for n, name in enumerate(function.given)} | {"card": "card"}
        names = function.__code__.co_varnames[2 : function.__code__.co_argcount]
        lines.append(f"if effect == {k}: effect{k}({', '.join(['s', 'p', *(values[name] for name in names)])})")
    return as_a_designers("\n    ".join(lines), amount=amount, **{f"effect{k}": one for k, one in enumerate(effects)})


@cache
def _reading(source: Source) -> Any:
    evaluate = evaluator_of(source)

    @rule
    def amount(s: KitState, program: int) -> int:
        """Fractions are dropped."""
        if program < 0:
            return ~program
        value = evaluate(s, program)
        return (
            int(value)
            if abs(value) <= MAX_VALUE or is_word(int(min(abs(value), 1e18)))
            else MAX_VALUE
            if value > 0
            else -MAX_VALUE
        )

    apply = _applying(source, amount)

    @rule
    def comes_off(s: Any, i: int, a: int) -> bool:
        if s._spent[i] & s._once[a] or (s._condition[a] != NO_PROGRAM and evaluate(s, s._condition[a]) == 0):
            return False
        return s._chance[a, 1] == 0 or die(s, s._chance[a, 1]) < s._chance[a, 0]

    @rule
    def read(s: Any, at: int) -> float:
        p = at & 255
        i = at >> 8
        trigger = s._firing
        if s._nesting == MAX_NESTING or s._chain >= MAX_CHAIN:
            s._cut_short = True
            return 0.0
        s._nesting += 1
        for a in range(s._abilities_from[s._row[i]], s._abilities_from[s._row[i] + 1]):
            s._me = p
            s._it = s._card_at[i]
            if s._trigger[a] == trigger and not s.over and comes_off(s, i, a):
                s._spent[i] |= s._once[a]
                s._fired[a] += 1
                s._chain += 1
                _announce(s, i, a)
                for f in range(s._effects_from[a], s._effects_from[a + 1]):
                    s._me = p
                    s._it = s._card_at[i]
                    if not s.over:
                        apply(s, p, s._card_at[i], f)
        s._nesting -= 1
        return 0.0

    return read


class TextReader(OwnCallback):
    part = "text"

    def function(self) -> Callable[[Any, int], float]:
        return _reading(self.source)
