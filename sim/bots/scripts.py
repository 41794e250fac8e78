"""How a bot follows its strategy file: the one loop over a list of rules, and the one over a list of scores."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sim.compile.bits import count_bits, lowest_bit
from sim.compile.jit import routine, rule
from sim.core.dice import pick_bit
from sim.core.expression_machine import NO_PROGRAM
from sim.core.lines import Deciding

NO_LINE = -1
ANY_ACTION = -1

Evaluate = Callable[[Any, int], float]
Holds = Callable[[Any, int, int, int], bool]


def plain_conditions(evaluate: Evaluate) -> Holds:
    """Build a `holds` for `line_finder`, where a condition is simply true or false."""

    @rule
    def holds(s: Any, p: int, lines: int, line: int) -> bool:
        condition = s.line_condition[p, lines, line]
        return condition == NO_PROGRAM or evaluate(s, condition) != 0

    return holds


def line_finder(holds: Holds, toss: Callable[[Any, int, int, int], bool], coin: int) -> Callable[..., int]:
    """Build a game's `first_line(s, p, lines, legal, start)` round its `holds(s, p, lines, line)`.

    That gives the first line from `start` on whose action is in the set `legal`, whose condition holds, and whose
    chance comes up when `toss` rolls it on the stream `coin`; or NO_LINE.
    """

    @rule
    def first_line(s: Any, p: int, lines: int, legal: int, start: int) -> int:
        for line in range(start, s.line_count[p, lines]):
            if (legal >> s.line_action[p, lines, line]) & 1 and holds(s, p, lines, line):
                out_of = s.line_chance[p, lines, line, 1]
                if out_of == 0 or toss(s, coin, s.line_chance[p, lines, line, 0], out_of):
                    return line
                s.coin_said_no = True
        return NO_LINE

    return first_line


class Options(NamedTuple):
    """A way to hold some options in one whole number, in which 0 is none."""

    size: Callable[[int], int]
    first: Callable[[Any, int, int], int]  # Of those that are left of all.
    rest: Callable[[int], int]
    add: Callable[[Any, int, int, bool], int]  # An option, if it is wanted, while the earlier ones are being read.


@rule
def _add_to_list(s: Any, count: int, option: int, wanted: bool) -> int:
    s.options[count] = option
    return count + wanted


# The bits of a set, and the length of the list `s.options`.
AS_SET = Options(
    rule(lambda members: count_bits(members)),
    rule(lambda s, members, left: lowest_bit(left)),
    rule(lambda left: left & (left - 1)),
    rule(lambda s, members, option, wanted: members | int(wanted) << option),
)
AS_LIST = Options(
    rule(lambda count: count),
    rule(lambda s, count, left: s.options[count - left]),
    rule(lambda left: left - 1),
    _add_to_list,
)


def ranker(score_of: Callable[[Any, int, int, int, int], float], held: Options) -> Callable[..., int]:
    """Build a game's `keep_best(s, p, lines, options, enough)` round its `score_of(s, p, lines, line, option)`.

    That gives the options with the highest score. Later lines only break ties, and none is read once the options are
    down to `enough`.
    """
    size, first, rest, add = held

    @rule
    def keep_best(s: Any, p: int, lines: int, options: int, enough: int) -> int:
        for line in range(s.line_count[p, lines]):
            if size(options) <= enough:
                break
            best = -np.inf
            kept = 0
            left = options
            while left:
                option = first(s, options, left)
                # Rounded, so that scores which are equal on paper tie here too.
                score = np.rint(1e9 * score_of(s, p, lines, line, option))
                score = score if score == score else 0.0
                kept = add(s, kept * (score <= best), option, score >= best)
                best = max(best, score)
                left = rest(left)
            options = kept
        return options

    return keep_best


def chooser(evaluate: Evaluate, coin: int) -> Callable[..., int]:
    """Build a game's `choose(s, p, lines, candidates, again=False)`, which gives one of a non-empty set of fighters.

    What is still tied after the scores is picked evenly on the stream `coin`.
    `again` says that these were among the last call's candidates, and that nothing has changed since.
    """

    @rule
    def score_of(s: Deciding, p: int, lines: int, line: int, fighter: int) -> float:
        if line == 0 and s.scored_before:
            return s.first_score[fighter]
        s.other = fighter
        score = evaluate(s, s.line_amount[p, lines, line])
        if line == 0:
            s.first_score[fighter] = score
        return score

    keep_best = ranker(score_of, AS_SET)

    @routine
    def among_many(s: Deciding, p: int, lines: int, candidates: int, again: bool) -> int:
        s.scored_before = again
        best = keep_best(s, p, lines, candidates, 1)
        return pick_bit(s, coin, best) if best & (best - 1) else lowest_bit(best)

    @rule
    def choose(s: Deciding, p: int, lines: int, candidates: int, again: bool = False) -> int:
        return among_many(s, p, lines, candidates, again) if candidates & (candidates - 1) else lowest_bit(candidates)

    return choose
