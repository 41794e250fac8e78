"""The one loop that plays every game, from three plain functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.compile.native import Kernel
from sim.core.decisions import RANDOM
from sim.core.dice import key_game, restart
from sim.core.snapshots import copy_snapshot
from sim.core.state import MAX_PLAYERS, MEMORY, BaseState


@rule
def wipe_memories(s: BaseState) -> None:
    for p in range(MAX_PLAYERS):
        for i in range(MEMORY):
            s.memory[p, i] = 0


@rule
def _clear_trails(s: BaseState) -> None:
    for p in range(MAX_PLAYERS):
        s._trail_length[p] = 0


@routine
def _ready_bots(s: BaseState) -> None:
    wipe_memories(s)
    restart(s, RANDOM, 0)
    _clear_trails(s)
    s._turns_played = 0
    s._decisions_made = s._history_length = 0
    s._has_begun = False
    for p in range(MAX_PLAYERS):
        s._last_move[p] = 0


@routine
def _keep_for_search(s: BaseState) -> None:
    s._has_begun = True
    _clear_trails(s)
    copy_snapshot(s, s._turn_start_at, True)


@rule
def _is_watched(s: BaseState) -> bool:
    return s.stepping or s._snapshot_at | s._turn_start_at | s._steps_left != 0


@rule
def _pauses(s: BaseState) -> bool:
    if s._turn_start_at:
        _keep_for_search(s)
    left = s._steps_left
    s._steps_left = max(left - 1, 0)
    return left == 1


@routine
def _end_turn(s: BaseState) -> bool:
    """Whether the kernel is to return."""
    s._turns_played += 1
    if s._snapshot_at:
        s._answer_count = s._answers_read = 0
        copy_snapshot(s, s._snapshot_at, True)
    return _pauses(s) or s.stepping


def kernel_of(start: Callable[[Any], None], step: Callable[[Any], bool], count: Callable[[Any, Any], None]) -> Kernel:
    """Build a game's kernel.

    `start(s)` readies a game, `step(s)` plays a turn and says whether it goes on, and `count(s, outcome)` ends it.

    The kernel plays the games numbered from `first`, one for each outcome; or, when stepping, one turn of that game.
    """

    @rule
    def play(states: np.ndarray, outcomes: np.ndarray, first: int) -> None:
        s = states[0]
        if s._snapshot_at:
            copy_snapshot(s, s._snapshot_at, False)
        if s._turn_start_at and s.under_way:
            _keep_for_search(s)
        watched = _is_watched(s)
        for i in range(len(outcomes)):
            if not s.under_way:
                s.under_way = True
                s.game = first + i
                key_game(s, first + i)
                if rarely(s._callback_count | s._steered):
                    _ready_bots(s)
                start(s)
                if rarely(watched) and _pauses(s):
                    return
            while step(s):
                if rarely(watched):
                    if _end_turn(s):
                        return
                    watched = _is_watched(s)
            count(s, outcomes[i])
            s.under_way = False

    return named_play(play, start)


def named_play(kernel: Kernel, beside: Callable[..., Any]) -> Kernel:
    """A cluster's workers find a kernel by name, so bind it to `play` in the module of this function."""
    kernel.__module__ = beside.__module__
    kernel.__qualname__ = "play"
    return kernel
