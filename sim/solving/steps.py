"""What such a game's rules are written with, and the kernel that plays or explores them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.compile.bits import count_bits, lowest_bit, peek, poke, rarely
from sim.compile.jit import routine, rule
from sim.compile.layout import array, flag, number
from sim.compile.native import Kernel
from sim.core.dice import below, restart
from sim.core.expression_machine import NO_PROGRAM
from sim.core.lines import Deciding
from sim.core.log import MAX_PLAYERS
from sim.core.loop import kernel_of, named_play

TABLE, COIN = 0, 1
NOBODY = -1
MAX_KEY = 256  # Far more than is needed, but with the JIT off every field has eight bytes.
MAX_EDGES = 512
_MAX_BRANCHES = 160
# What the kernel is asked to do.
PLAY, EXPLORE, RETRACE, COUNT = range(4)


class Explorable(Deciding):
    """A position is the bytes of the record at `key_offsets`. All zeros is the start."""

    over = array(np.int8)
    ending = array(np.int8)
    winner = array(np.int8)
    rounds = array(np.int16)

    task = number()
    key_length = number()
    key_offsets = array(np.int64, MAX_KEY)
    origin = array(np.int8, MAX_KEY)
    goal = array(np.int8, MAX_KEY)

    # The players whose choices are left to the solver, and the choice made for one of them.
    solved = array(np.int8, MAX_PLAYERS)
    chooser = number()
    choice = number()

    # One way through a step's rolls and choices, counted like an odometer.
    exploring = flag()
    depth = number()
    path = array(np.int16, _MAX_BRANCHES)
    widths = array(np.int16, _MAX_BRANCHES)
    weight = array(np.float64)

    edge_count = number()
    edge_key = array(np.int8, MAX_EDGES, MAX_KEY)
    edge_choice = array(np.int64, MAX_EDGES)
    edge_weight = array(np.float64, MAX_EDGES)


@rule
def _branch(s: Explorable, width: int) -> int:
    s.widths[s.depth] = width
    s.depth += 1
    return s.path[s.depth - 1]


@rule
def die(s: Explorable, sides: int) -> int:
    if rarely(s.exploring):
        s.weight /= sides
        return _branch(s, sides) + 1
    return below(s, TABLE, sides) + 1


@rule
def happens(s: Explorable, stream: int, hits: int, out_of: int) -> bool:
    """Nothing is rolled for what is certain either way."""
    if hits <= 0 or hits >= out_of:
        return hits > 0
    if rarely(s.exploring):
        yes = _branch(s, 2) == 0
        s.weight *= (hits if yes else out_of - hits) / out_of
        return yes
    return below(s, stream, out_of) < hits


@rule
def finish(s: Explorable, ending: int, winner: int) -> None:
    s.over, s.ending, s.winner = 1, ending, winner


@rule
def _solvers_choice(s: Explorable, p: int, options: int) -> int:
    """It must be the first roll or choice of its step."""
    if count_bits(options) == 1:
        return lowest_bit(options)
    if s.exploring:
        for _ in range(_branch(s, count_bits(options))):
            options &= options - 1
        s.chooser, s.choice = p, lowest_bit(options)
    return s.choice


def decider(evaluate: Callable[[Any, int], float]) -> Callable[..., int]:
    """Build a game's `decide(s, p, lines, legal, solvable, otherwise)`, where `legal` and `solvable` are sets.

    It gives the action of the first line that is legal and applies. For `optimal`, the solver picks among those that
    are also `solvable`, and on equal values takes the lowest.
    """

    @routine
    def decide(s: Explorable, p: int, lines: int, legal: int, solvable: int, otherwise: int) -> int:
        if s.solved[p] and legal & solvable:
            return _solvers_choice(s, p, legal & solvable)
        for i in range(s.line_count[p, lines]):
            action, condition = s.line_action[p, lines, i], s.line_condition[p, lines, i]
            if legal >> action & 1 and (condition == NO_PROGRAM or evaluate(s, condition) != 0):
                out_of = s.line_chance[p, lines, i, 1]
                if out_of == 0 or happens(s, COIN, s.line_chance[p, lines, i, 0], out_of):
                    return action
        return otherwise

    return decide


@rule
def _go_to_origin(s: Explorable) -> None:
    for i in range(s.key_length):
        poke(s, s.key_offsets[i], s.origin[i])


@rule
def _is_at_goal(s: Explorable) -> bool:
    same = True
    for i in range(s.key_length):
        same &= peek(s, s.key_offsets[i]) == s.goal[i]
    return same


@rule
def _add_edge(s: Explorable) -> None:
    for e in range(s.edge_count):
        same = s.edge_choice[e] == s.choice
        for i in range(s.key_length):
            same &= peek(s, s.key_offsets[i]) == s.edge_key[e, i]
        if same:
            s.edge_weight[e] += s.weight
            return
    if s.edge_count == MAX_EDGES:
        raise ValueError("a step has too many outcomes; split it in two")
    for i in range(s.key_length):
        s.edge_key[s.edge_count, i] = peek(s, s.key_offsets[i])
    s.edge_choice[s.edge_count], s.edge_weight[s.edge_count] = s.choice, s.weight
    s.edge_count += 1


@rule
def _next_path(s: Explorable) -> bool:
    for depth in range(s.depth - 1, -1, -1):
        s.path[depth] += 1
        if s.path[depth] < s.widths[depth]:
            return True
        s.path[depth] = 0
    return False


def explorable_kernel(
    clear: Callable[[Any], None], step: Callable[[Any], None], count: Callable[[Any], None]
) -> Kernel:
    """`clear` zeroes a game's position, `step` moves it on, and `count` tallies a finished game."""

    @rule
    def start(s: Explorable) -> None:
        s.over, s.ending, s.winner, s.rounds = 0, 0, 0, 0
        clear(s)
        restart(s, TABLE, 0)
        restart(s, COIN, 0)

    @rule
    def go_on(s: Explorable) -> bool:
        step(s)
        return not s.over

    @rule
    def end(s: Explorable, outcome: Any) -> None:
        count(s)
        outcome.winner, outcome.ending, outcome.rounds = s.winner, s.ending, s.rounds

    play = kernel_of(start, go_on, end)

    def kernel(states: Any, outcomes: Any, first: int) -> None:
        s = states[0]
        s.exploring = s.task == EXPLORE
        if s.task == EXPLORE:
            s.edge_count, s.chooser, more = 0, NOBODY, True
            while more:
                _go_to_origin(s)
                s.depth, s.weight, s.choice = 0, 1.0, 0
                step(s)
                _add_edge(s)
                more = _next_path(s)
        elif s.task == RETRACE:
            # Rolling until the step ends at the goal gives each way there its right share.
            while not _is_at_goal(s):
                _go_to_origin(s)
                s.log_count = 0
                step(s)
        elif s.task == COUNT:
            _go_to_origin(s)
            count(s)
        else:
            play(states, outcomes, first)

    return named_play(kernel, clear)
