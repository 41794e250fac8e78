"""A network's inputs for a game whose strategies have words for all that matters: it is told what those are worth."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

from sim.bots.learning.bot import Inputs
from sim.bots.learning.network import FIRST_INPUT, Trajectory, add_move, add_number, ask
from sim.compile.bits import record_at
from sim.compile.jit import rule
from sim.core.lines import Deciding
from sim.frontend.python.callbacks import Part
from sim.frontend.words import number_of

_MOST_MOVES = 8
_A_FIGHTER = number_of("a fighter")


def word_inputs(
    game: str,
    read: Callable[[Any, int, int, int], float],
    features: type[IntEnum],
    personal: int,
    questions: Mapping[str, type[IntEnum] | None],
) -> Inputs:
    """`read(s, feature, of_other, 0)` is the strategies' own. The features before `personal` are of one fighter.

    `questions` has each with its moves, in the order of their numbers. With None, a move is a fighter.
    """
    words = [feature.name.lower() for feature in features]
    total = len(features)
    own = int(personal)
    asked = tuple(map(number_of, questions))
    named = [[number_of(move.name.lower()) for move in moves or ()] for moves in questions.values()]
    moves = tuple(word for some in named for word in (*some, *[_A_FIGHTER] * (_MOST_MOVES - len(some))))

    @rule
    def describe(s: Deciding, address: int) -> float:
        t = record_at(address, Trajectory)
        other = s.other
        ask(t, asked[s._question], s.rounds)  # type: ignore[attr-defined]
        for i in range(total + own):
            add_number(t, FIRST_INPUT + i, int(read(s, i if i < total else i - total, int(i >= total), 0)))
        for place in range(s._move_count):
            is_a_fighter = moves[_MOST_MOVES * s._question] == _A_FIGHTER
            s.other = s._moves[place]
            add_move(t, _A_FIGHTER if is_a_fighter else moves[_MOST_MOVES * s._question + s._moves[place]])
            for feature in range(own * is_a_fighter):
                add_number(t, FIRST_INPUT + total + own + feature, int(read(s, feature, 1, 0)))
        s.other = other
        return 0.0

    # A cluster's workers find it by name, so bind it to `describe` beside `read`.
    describe.__module__ = read.__module__
    describe.__qualname__ = "describe"
    names = (*words, *(f"{whose} {word}" for whose in ("other's", "target's") for word in words[:own]))
    return Inputs(names, Part(f"{game}.inputs", describe))
