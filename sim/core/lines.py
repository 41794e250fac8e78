"""Where the lines of strategy files lie in a record, and how a bot follows its scores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.compile.bits import lowest_bit
from sim.compile.jit import routine, rule
from sim.compile.layout import array, number
from sim.core.dice import pick_bit
from sim.core.expression_machine import Programs
from sim.core.log import MAX_PLAYERS, BaseState

MAX_LISTS = 6
MAX_LINES = 64


class Lines:
    """By player, list and line. A chance is (hits, out of), or (0, 0) for none."""

    line_count = array(np.int8, MAX_PLAYERS, MAX_LISTS)
    line_action = array(np.int8, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_condition = array(np.int32, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_amount = array(np.int32, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_chance = array(np.int16, MAX_PLAYERS, MAX_LISTS, MAX_LINES, 2)


class Deciding(BaseState, Programs, Lines):
    """The words of a line are about `me`, the fighter who decides, and the `other` whom he has in mind."""

    me = number()
    other = number()
    first_score = array(np.float64, 64)


def chooser(evaluate: Callable[[Any, int], float], coin: int) -> Callable[..., int]:
    """Build a game's `choose(s, p, lines, candidates, again=False)`, which gives one of a non-empty set of fighters.

    The highest score wins, later lines break ties, and what is still tied is picked evenly on the stream `coin`.
    `again` says that these were among the last call's candidates, and that nothing has changed since.
    """

    @routine
    def among_many(s: Deciding, p: int, lines: int, candidates: int, again: bool) -> int:
        for line in range(s.line_count[p, lines]):
            best, kept, left = -np.inf, 0, candidates
            while left:
                s.other = lowest_bit(left)
                known = again and line == 0
                score = s.first_score[s.other] if known else np.rint(1e9 * evaluate(s, s.line_amount[p, lines, line]))
                s.first_score[s.other] = s.first_score[s.other] if line else score
                kept = kept * (score <= best) | int(score >= best) << s.other
                best, left = max(best, score), left & left - 1
            candidates = kept if kept else candidates
            if not candidates & candidates - 1:
                return lowest_bit(candidates)
        return pick_bit(s, coin, candidates)

    @rule
    def choose(s: Deciding, p: int, lines: int, candidates: int, again: bool = False) -> int:
        return among_many(s, p, lines, candidates, again) if candidates & candidates - 1 else lowest_bit(candidates)

    return choose
