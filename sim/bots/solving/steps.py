"""What such a game's rules are written with, and the kernel that plays or explores them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.bots.scripts import NO_LINE, line_finder, plain_conditions
from sim.compile.bits import call_back, count_bits, lowest_bit, peek, poke, rarely
from sim.compile.jit import routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, fields_of, number
from sim.compile.native import Kernel
from sim.core.decisions import decide
from sim.core.dice import MAX_STREAMS, branch, happens, is_exploring, restart
from sim.core.lines import Deciding
from sim.core.loop import kernel_of, named_play
from sim.core.state import MAX_PLAYERS

TABLE = 0
COIN = 1
NOBODY = -1
MAX_KEY = 256  # Far more than is needed, but with the JIT off every field has eight bytes.
MAX_EDGES = 512
# What the kernel is asked to do.
PLAY, EXPLORE, RETRACE, COUNT = range(4)


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Explorable(Deciding):
    """A position is the bytes of the record at `key_offsets`. All zeros is the start."""

    over = array(np.int8, lasts=Lasts.GAME, seen=Seen.BY_ALL)
    ending = array(np.int8, lasts=Lasts.GAME, seen=Seen.BY_ALL)
    winner = array(np.int8, lasts=Lasts.GAME, seen=Seen.BY_ALL)
    rounds = array(np.int16, lasts=Lasts.GAME, seen=Seen.BY_ALL)

    task = number()
    key_length = number()
    key_offsets = array(np.int64, MAX_KEY)
    origin = array(np.int8, MAX_KEY)
    goal = array(np.int8, MAX_KEY)
    fitting_streams = array(np.int64, MAX_STREAMS)  # As they were before the step that came to the goal.

    # The players whose choices are left to the solver, and the choice made for one of them.
    solved = array(np.int8, MAX_PLAYERS, lasts=Lasts.MATCH)
    chooser = number()
    choice = number(Lasts.GAME)
    _choices_slot = number(Lasts.MATCH)  # One more than the place of the callback that looks it up, if there is one.

    edge_count = number()
    edge_key = array(np.int8, MAX_EDGES, MAX_KEY)
    edge_choice = array(np.int64, MAX_EDGES)
    edge_weight = array(np.float64, MAX_EDGES)


@rule
def finish(s: Explorable, ending: int, winner: int) -> None:
    s.over = 1
    s.ending = ending
    s.winner = winner


@rule
def _solvers_choice(s: Explorable, p: int, options: int) -> int:
    """It must be the first roll or choice of its step."""
    if count_bits(options) == 1:
        return lowest_bit(options)
    if is_exploring(s):
        for _ in range(branch(s, count_bits(options))):
            options &= options - 1
        s.chooser = p
        s.choice = lowest_bit(options)
    return s.choice


def scripter(evaluate: Callable[[Any, int], float]) -> Callable[..., int]:
    """Build a game's `scripted(s, p, lines, legal, solvable, otherwise)`, where `legal` and `solvable` are sets.

    It gives the action of the first line that is legal and applies. For `optimal`, the solver picks among those that
    are also `solvable`, and on equal values takes the lowest.
    """
    first_line = line_finder(plain_conditions(evaluate), happens, COIN)

    @routine
    def scripted(s: Explorable, p: int, lines: int, legal: int, solvable: int, otherwise: int) -> int:
        if s.solved[p] and legal & solvable:
            return _solvers_choice(s, p, legal & solvable)
        line = first_line(s, p, lines, legal, 0)
        return otherwise if line == NO_LINE else s.line_action[p, lines, line]

    return scripted


def decider(scripted: Callable[..., int]) -> Callable[..., int]:
    """Build a function with the same parameters that puts the list's question to the player."""

    @rule
    def ask(s: Explorable, p: int, lines: int, legal: int, solvable: int, otherwise: int) -> int:
        return decide(s, p, lines, legal, scripted(s, p, lines, legal, solvable, otherwise))

    return ask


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
            s.edge_weight[e] += s._weight
            return
    if s.edge_count == MAX_EDGES:
        raise ValueError("a step has too many outcomes; split it in two")
    for i in range(s.key_length):
        s.edge_key[s.edge_count, i] = peek(s, s.key_offsets[i])
    s.edge_choice[s.edge_count] = s.choice
    s.edge_weight[s.edge_count] = s._weight
    s.edge_count += 1


@rule
def _next_path(s: Explorable) -> bool:
    for depth in range(s._depth - 1, -1, -1):
        s._path[depth] += 1
        if s._path[depth] < s._widths[depth]:
            return True
        s._path[depth] = 0
    return False


def explorable_kernel(
    clear: Callable[[Any], None], step: Callable[[Any], None], count: Callable[[Any], None]
) -> Kernel:
    """`clear` zeroes a game's position, `step` moves it on, and `count` tallies a finished game."""

    @rule
    def start(s: Explorable) -> None:
        s.over = 0
        s.ending = 0
        s.winner = 0
        s.rounds = 0
        clear(s)
        restart(s, TABLE, 0)
        restart(s, COIN, 0)

    @rule
    def go_on(s: Explorable) -> bool:
        if rarely(s._choices_slot):
            slot = s._choices_slot - 1
            s.choice = int(call_back(s, s._callback_address[slot], s._callback_table[slot]))
        step(s)
        return not s.over

    @rule
    def end(s: Explorable, outcome: Any) -> None:
        count(s)
        outcome.winner = s.winner
        outcome.ending = s.ending
        outcome.rounds = s.rounds

    play = kernel_of(start, go_on, end)

    def kernel(states: np.ndarray, outcomes: np.ndarray, first: int) -> None:
        s = states[0]
        if s.task == EXPLORE:
            s.edge_count = 0
            s.chooser = NOBODY
            more = True
            s.scripted = s._exploring = True
            while more:
                _go_to_origin(s)
                s._depth = 0
                s._weight = 1.0
                s.choice = 0
                step(s)
                _add_edge(s)
                more = _next_path(s)
            s.scripted = s._exploring = False
        elif s.task == RETRACE:
            # Rolling until the step ends at the goal gives each way there its right share.
            while not _is_at_goal(s):
                _go_to_origin(s)
                for stream in range(MAX_STREAMS):
                    s.fitting_streams[stream] = s.streams[stream]
                step(s)
        elif s.task == COUNT:
            _go_to_origin(s)
            count(s)
        else:
            play(states, outcomes, first)

    return named_play(kernel, clear)


def position_of(part: type) -> list[tuple[str, int]]:
    """Each number of these fields, for an `Explorer`."""
    return [(name, i) for name, field in fields_of(part).items() for i in range(math.prod(field.shape))]
