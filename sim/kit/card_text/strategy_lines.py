"""Strategy files for a game of a designer's own: for each question, lines such as `if coins > 5: gold`."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from sim.base.errors import Problems
from sim.bots.scripts import NO_LINE, line_finder
from sim.compile.bits import bit
from sim.compile.jit import rule
from sim.core.dice import comes_up, take_refilling
from sim.core.expression_machine import NO_PROGRAM
from sim.core.lines import MAX_LISTS
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.checking.word_checks import questions_of, words_in
from sim.frontend.declarations.base_fields import COIN
from sim.frontend.declarations.zones import MAX_NUMBERED
from sim.frontend.languages.expressions import Assembler
from sim.frontend.languages.strategies import Line, ListSpec, pack_lines, read_strategy
from sim.frontend.python.source import Source
from sim.frontend.words import FIRST_ZONE, is_card, number_of
from sim.kit.card_set import CardSet
from sim.kit.card_text.grammar import ANY_CARD, ANY_MOVE, language_of
from sim.kit.card_text.vocabulary import Vocabulary, evaluator_of
from sim.kit.cards.compound import length, part_at
from sim.kit.cards.finding import ANY
from sim.kit.kernel.callbacks import OwnCallback
from sim.sheets.formats.toml_file import TomlFile

_ANY_MOVE = number_of("any move at all")
Lists = dict[int, list[Line]]  # By the question's number. A line's action is its move.


class _Moves(dict[str, int]):
    """The game's words, and any whole number."""

    def __contains__(self, move: object) -> bool:
        return super().__contains__(str(move).replace("_", "-")) or (
            str(move).removeprefix("-").isdecimal() and len(str(move)) < 16
        )

    def __missing__(self, move: str) -> int:
        return self.get(move.replace("_", "-")) or int(move)


def read_lists(source: Source, file: TomlFile, vocabulary: Vocabulary, problems: Problems) -> Lists:
    moves = _Moves(vocabulary.words | {ANY_MOVE: _ANY_MOVE, ANY_CARD: ANY})
    questions = {name: number_of(name) for name in questions_of(source)}
    if words_in(source).any_question:
        questions |= {key: moves[key] for key in file.values if key in moves}
    lists = {
        name: ListSpec(code, moves, lambda one: vocabulary.resolve(one, True), moves)
        for name, code in questions.items()
    }
    found = read_strategy(file, lists, language_of(source).parse, problems)
    found = {question: lines for question, lines in found.items() if lines}
    if len(found) > MAX_LISTS:
        problems.add(file.place("about"), f"has {len(found)} lists, and the limit is {MAX_LISTS}. Take some out.")
    return found


def pack_lists(s: Any, p: int, lists: Lists, cards: CardSet | None, assembler: Assembler) -> None:
    """A line's action in the record is its own place, so the lines that some move fits are its legal actions."""
    rows = {number_of(word): rows for word, rows in cards.having.items()} if cards else {}
    rows |= {ANY: list(cards.cards), _ANY_MOVE: list(cards.cards)} if cards else {}
    for place, (question, lines) in enumerate(lists.items()):
        s._list_question[p, place] = question
        s._line_move[p, place, : len(lines)] = [line.action for line in lines]
        pack_lines(s, p, {place: [replace(line, action=n) for n, line in enumerate(lines)]}, assembler)
        for n, line in enumerate(lines):
            if line.action in rows:
                s._lines_of_row[p, place, rows[line.action]] |= bit(n)


@rule
def _lines_for_move(s: Any, p: int, lines: int, move: int) -> int:
    found = 0
    for line in range(s.line_count[p, lines]):
        wanted = s._line_move[p, lines, line]
        found |= bit(line) if (wanted == move) | (wanted == _ANY_MOVE) else 0
    return found


@rule
def _lines_for_card_or_move(s: Any, p: int, lines: int, move: int) -> int:
    if is_card(move):
        return s._lines_of_row[p, lines, s._row[move & (MAX_NUMBERED - 1)]]
    return _lines_for_move(s, p, lines, move)


@rule
def _subject_of(s: Any, move: int) -> int:
    """A line's words are about a compound move's first card, or else its first number."""
    card = number = move
    for place in range(length(s, move) - 1 if s._has_compounds else -1, -1, -1):
        part = part_at(s, move, place)
        card = part if is_card(part) else card
        number = part if part < FIRST_ZONE else number
    return card if is_card(card) else number


@cache
def _following(source: Source) -> Any:
    evaluate = evaluator_of(source)
    lines_for_part = _lines_for_card_or_move if declared_in(source).has_cards else _lines_for_move

    @rule
    def lines_for(s: Any, p: int, lines: int, move: int) -> int:
        """A move of several parts fits the lines that any of them does."""
        found = lines_for_part(s, p, lines, move)
        for place in range(length(s, move) if s._has_compounds else 0):
            found |= lines_for_part(s, p, lines, part_at(s, move, place))
        return found

    @rule
    def holds(s: Any, p: int, lines: int, line: int) -> bool:
        """Say whether a legal move fits this line. Of those that do, it takes one with the best score, evenly."""
        condition = s.line_condition[p, lines, line]
        scoring = s.line_amount[p, lines, line]
        best = -np.inf
        tied = 0
        for n in range(s._candidate_count):
            if not s._candidates[n, 1] & bit(line):
                continue
            s._it = _subject_of(s, s._candidates[n, 0])
            if condition == NO_PROGRAM or evaluate(s, condition) != 0:
                score = 0.0 if scoring == NO_PROGRAM else evaluate(s, scoring)
                if score >= best:
                    tied = 1 + tied * (score == best)
                    best = score
                    if tied == 1 or take_refilling(s, COIN, tied) == 0:
                        s._found = s._candidates[n, 0]
        return tied > 0

    first_line = line_finder(holds, comes_up, COIN)

    @rule
    def follow(s: Any, at: int) -> float:
        """Where no line applies, it picks evenly."""
        p = s._me = at & 255
        for lines in range(MAX_LISTS):
            if s._list_question[p, lines] == at >> 8:
                legal = count = 0
                for n in range(s._move_count):
                    fitted = lines_for(s, p, lines, s._moves[n])
                    s._candidates[count, 0] = s._moves[n]
                    s._candidates[count, 1] = fitted
                    count += fitted != 0
                    legal |= fitted
                s._candidate_count = count
                if first_line(s, p, lines, legal, 0) != NO_LINE:
                    return float(s._found)
        return float(s._moves[take_refilling(s, COIN, s._move_count)])

    return follow


class LineBot(OwnCallback):
    part = "lines"

    def function(self) -> Callable[[Any, int], float]:
        return _following(self.source)
