"""Strategy files for a game of a designer's own: for each question, lines such as `if coins > 5: gold`."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from sim.base.errors import Problems
from sim.bots.scripts import ANY_ACTION, NO_LINE, line_finder
from sim.compile.jit import routine, rule
from sim.core.dice import take_refilling
from sim.core.expression_machine import NO_PROGRAM
from sim.core.lines import MAX_LISTS
from sim.frontend.checking.game_file import declared_in
from sim.frontend.checking.word_checks import questions_of, words_in
from sim.frontend.declarations.base_fields import COIN, KitState
from sim.frontend.declarations.zones import MAX_NUMBERED, CardState
from sim.frontend.languages.expressions import Assembler
from sim.frontend.languages.strategies import Line, ListSpec, pack_lines, read_strategy
from sim.frontend.python.source import Source
from sim.frontend.words import id_of, is_card, is_word, number_of
from sim.kit.card_text.grammar import ANY_CARD, ANY_MOVE, language_of
from sim.kit.card_text.vocabulary import Vocabulary, evaluator_of
from sim.kit.cards.finding import ANY, has, set_of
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


def pack_lists(s: Any, p: int, lists: Lists, assembler: Assembler) -> None:
    for place, (question, lines) in enumerate(lists.items()):
        s._list_question[p, place] = question
        s._line_move[p, place, : len(lines)] = [line.action for line in lines]
        pack_lines(s, p, {place: [replace(line, action=0) for line in lines]}, assembler)


@rule
def _is_the_move(s: KitState, move: int, wanted: int) -> bool:
    return move == wanted or wanted == _ANY_MOVE


@rule
def _is_such_a_card(s: CardState, move: int, wanted: int) -> bool:
    if not (is_card(move) and is_word(wanted)) or wanted == _ANY_MOVE:
        return _is_the_move(s, move, wanted)
    i = move & (MAX_NUMBERED - 1)
    return id_of(move) == wanted or (i < s._card_total and has(s, set_of(s, wanted), i) != 0)


@rule
def _toss(s: KitState, coin: int, hits: int, out_of: int) -> bool:
    return take_refilling(s, coin, out_of) < hits


@cache
def _following(source: Source) -> Any:
    evaluate = evaluator_of(source)
    fits = _is_such_a_card if declared_in(source).has_cards else _is_the_move

    @routine
    def holds(s: Any, p: int, lines: int, line: int) -> bool:
        """Say whether a legal move fits this line. Of those that do, it takes one with the best score, evenly."""
        condition = s.line_condition[p, lines, line]
        scoring = s.line_amount[p, lines, line]
        best = -np.inf
        tied = 0
        for n in range(s._move_count):
            s._it = s._moves[n]
            if fits(s, s._it, s._line_move[p, lines, line]) and (
                condition == NO_PROGRAM or evaluate(s, condition) != 0
            ):
                score = 0.0 if scoring == NO_PROGRAM else evaluate(s, scoring)
                if score >= best:
                    best, tied = score, 1 + tied * (score == best)
                    if tied == 1 or take_refilling(s, COIN, tied) == 0:
                        s._found = s._it
        return tied > 0

    first_line = line_finder(holds, _toss, COIN)

    @rule
    def follow(s: Any, at: int) -> float:
        """Where no line applies, it picks evenly."""
        p = s._me = at & 255
        for lines in range(MAX_LISTS):
            if s._list_question[p, lines] == at >> 8 and first_line(s, p, lines, ANY_ACTION, 0) != NO_LINE:
                return float(s._found)
        return float(s._moves[take_refilling(s, COIN, s._move_count)])

    return follow


class LineBot(OwnCallback):
    part = "lines"

    def function(self) -> Callable[[Any, int], float]:
        return _following(self.source)
