"""The text of a game's cards: reading it, packing it, and carrying it out."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from sim.base.errors import Mistake, Place, Problems
from sim.compile.bits import bit, rarely
from sim.compile.jit import python_rule, routine, rule
from sim.compile.unrolling import each, unrolled
from sim.core.expression_machine import NO_PROGRAM, Op
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.basics import MAX_VALUE
from sim.frontend.inference.changes import MOVED, changeable_fields, stale_bit
from sim.frontend.languages.card_text import MAX_CARD_ABILITIES, MAX_WORDS, Text, ability_texts, read_cell
from sim.frontend.languages.expressions import Assembler, Expression, constant
from sim.frontend.languages.grammar import words_and_signs
from sim.frontend.python.source import Source
from sim.frontend.words import is_word, name_of, number_of
from sim.kit.card_set import CardSet
from sim.kit.card_text.grammar import language_of
from sim.kit.card_text.vocabulary import OF_OTHER, Feature, Vocabulary, Way, evaluator_of, readings_of
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.rules.actions import die
from sim.kit.rules.firing import (
    ANSWERING,
    AURA,
    IN_PLAY,
    MAX_ABILITIES,
    MAX_EFFECTS,
    MAX_GIVEN,
    MAX_NESTING,
    OTHER_CARD,
    PLAYING,
    UNTIL_NEXT_TURN,
    announce,
    argument_for,
    is_too_deep,
    places_of,
    trigger_bit,
)
from sim.kit.rules.lasting import MAX_CHANGES, lasting_of


class Ability(NamedTuple):
    row: int
    written: str
    text: Text


def _is_an_aura(text: Text) -> bool:
    return text.trigger == name_of(IN_PLAY)


def _expressions_of(text: Text) -> list[Expression]:
    return [*filter(None, [text.condition]), *(one for deed in text.effects for one in deed.given.values())]


def _check_lasting(source: Source, text: Text) -> None:
    """Refuse a lasting effect that could not be undone, and an answer's words where there is nothing to answer."""
    game = declared_in(source)
    is_an_aura = game.has_play and _is_an_aura(text)
    steps = [step for one in _expressions_of(text) for step in one.steps if step.op == Op.READ]
    dice = {k for k, one in enumerate(readings_of(game).values()) if one.way is Way.DICE}
    rolls = any(step.feature == Feature.DICE or (step.feature == Feature.OWN and step.arg in dice) for step in steps)
    if is_an_aura and (text.chance or text.once or rolls or any(deed.lasts for deed in text.effects)):
        raise Mistake("an aura holds all the time, so it can have no chance, dice, `once` or `until`.")
    wants_other = any(place[0] == OTHER_CARD for deed in text.effects for place in places_of(game.effects[deed.effect]))
    if text.trigger not in game.answers and (wants_other or any(step.who == OF_OTHER for step in steps)):
        raise Mistake("there is no other card here. Begin it with a trigger that is about another card.")
    for deed in (deed for deed in text.effects if is_an_aura or deed.lasts):
        name = game.effects[deed.effect].__name__
        reach = typed(source).effects[deed.effect]
        if is_an_aura and reach.calls:
            raise Mistake(f"an aura can only change numbers, but the effect `{name}` calls `{reach.calls[0]}`.")
        if reach.unrecorded:
            fix = "To be undone, it must change one whole number at a time, as in s.life[p] += 1."
            raise Mistake(f"the effect `{name}` changes '{reach.unrecorded[0]}' in a way that cannot last. {fix}")
        if reach.assigned and not is_an_aura:
            fix = "Have it add to the number with +=, since two such effects could not both be undone."
            raise Mistake(f"the effect `{name}` sets '{reach.assigned[0]}' afresh, which cannot end in time. {fix}")
        if not reach.changed:
            raise Mistake(f"only changes to numbers can be undone, and the effect `{name}` makes none.")


def _heeded_by(source: Source, text: Text) -> int:
    """Return the set of the things after whose change an aura has to be worked out again."""
    if any(one.constant is None for one in _expressions_of(text)):
        return -1
    mentioned = {name for deed in text.effects for name in typed(source).effects[deed.effect].mentioned}
    fields = enumerate(changeable_fields(declared_in(source)))
    return reduce(or_, (stale_bit(k) for k, name in fields if name in mentioned), bit(MOVED))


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
        text = replace(text, condition=text.condition and resolved(text.condition), effects=tuple(deeds))
        _check_lasting(source, text)
        return written, text

    return [Ability(i, *one) for i, row in rows.items() for one in read_cell(row, row.spec.text_column, read, problems)]


def _placed(amount: Expression, assembler: Assembler) -> int:
    """Most amounts are plain numbers. Such a one is kept as its complement, in place of a program."""
    number = amount.constant
    return ~int(number) if number is not None and 0 <= number <= MAX_VALUE else assembler.place(amount)


def pack_abilities(s: Any, source: Source, abilities: list[Ability], assembler: Assembler) -> None:
    game = declared_in(source)
    functions = game.effects
    rows = np.array([ability.row for ability in abilities], int)
    s._abilities_from[:] = np.searchsorted(rows, range(len(s._abilities_from)))
    listens = np.zeros(len(s._abilities_from), np.int64)
    f = 0
    for a, (row, _, text) in enumerate(abilities):
        s._trigger[a] = number_of(text.trigger) if text.trigger else PLAYING
        listens[row] |= trigger_bit(s._trigger[a]) | (trigger_bit(ANSWERING) if text.trigger in game.answers else 0)
        is_an_aura = game.has_play and _is_an_aura(text)
        if is_an_aura:
            s._aura_heeds[np.flatnonzero(s._row[: s._numbered] == row)] |= _heeded_by(source, text)
        s._condition[a] = assembler.place(text.condition)
        s._once[a] = text.once << (a - int(s._abilities_from[row]))
        s._chance[a] = (text.chance.hits, text.chance.out_of) if text.chance else 0
        for deed in text.effects:
            given = [deed.given.get(name, constant(default)) for name, default in functions[deed.effect].given.items()]
            s._effect[f] = deed.effect
            s._lasts[f] = AURA if is_an_aura else deed.lasts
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
    if s._lasts.any():
        s._change_room = min(MAX_CHANGES, 4 * s._numbered + 64)
    s._may_be_spent = s._numbered if s._once.any() else 0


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
                function(s, p, *[argument_for(s, source, card, s._amounts[depth, k]) for source, k in each(places)])
                return

    return unrolled(apply)


@cache
def _reading(source: Source) -> Any:
    evaluate = evaluator_of(source)
    apply = _applying(source)
    game = declared_in(source)
    has_play = game.has_play
    present = lasting_of(game).present if has_play else rule(lambda s: None)

    @routine
    def value_of(s: Any, p: int, i: int, program: int) -> float:
        present(s)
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
        """Auras are read again and again, so they are neither told nor counted here. They outlast the game's end."""
        p = at & 255
        i = at >> 8
        trigger = s._firing
        is_an_aura = has_play and trigger == IN_PLAY
        if s._nesting > MAX_NESTING if is_an_aura else is_too_deep(s):
            s._cut_short = True
            return 0.0
        s._nesting += 1
        s._acting[s._nesting] = i
        lists_length = s._lists_length
        lasting = s._lasting
        for a in range(s._abilities_from[s._row[i]], s._abilities_from[s._row[i] + 1]):
            has_clauses = s._once[a] | s._condition[a] | s._chance[a, 1]
            if s._trigger[a] != trigger or (s.over and not is_an_aura) or (has_clauses and not comes_off(s, p, i, a)):
                continue
            if not is_an_aura:
                s._fired[a] += 1
                s._chain += 1
                announce(s, i, a)
            for f in range(s._effects_from[a], s._effects_from[a + 1]):
                if is_an_aura or not s.over:
                    for k in range(MAX_GIVEN):
                        program = s._given[f, k]
                        s._amounts[s._nesting, k] = amount(s, p, i, program) if rarely(program >= 0) else ~program
                    if has_play:
                        s._lasting = s._lasts[f] + (p if s._lasts[f] == UNTIL_NEXT_TURN else 0)
                    apply(s, p, s._card_at[i], s._effect[f])
                    s._lists_length = lists_length
        s._lasting = lasting
        s._nesting -= 1
        return 0.0

    return unrolled(read)


class TextReader(OwnCallback):
    part = "text"

    def function(self) -> Callable[[Any, int], float]:
        return _reading(self.source)
