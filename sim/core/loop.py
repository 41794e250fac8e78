"""The one loop that plays every game, from three plain functions."""

from collections.abc import Callable
from typing import Any

from sim.compile.bits import rarely
from sim.compile.jit import rule
from sim.compile.native import Kernel
from sim.core.dice import key_game
from sim.core.log import MAX_PLAYERS, MEMORY, BaseState


@rule
def _wipe_memories(s: BaseState) -> None:
    for p in range(MAX_PLAYERS):
        for i in range(MEMORY):
            s.memory[p, i] = 0


def kernel_of(start: Callable[[Any], None], step: Callable[[Any], bool], count: Callable[[Any, Any], None]) -> Kernel:
    """`start(s)` readies a game, `step(s)` moves it on and says whether it goes on, and `count(s, outcome)` ends it.

    The kernel plays the games numbered from `first`, one for each outcome; or, when stepping, one step of that game.
    """

    @rule
    def play(states: Any, outcomes: Any, first: int) -> None:
        s = states[0]
        for i in range(len(outcomes)):
            if not s.under_way:
                s.under_way, s.game = True, first + i
                key_game(s, first + i)
                if rarely(s._callback_count):
                    _wipe_memories(s)
                start(s)
            while step(s):
                if s.stepping:
                    return
            count(s, outcomes[i])
            s.under_way = False

    return named_play(play, start)


def named_play(kernel: Kernel, beside: Callable[..., Any]) -> Kernel:
    """A cluster's workers find a kernel by name, so bind it to `play` in the module of this function."""
    kernel.__module__, kernel.__qualname__ = beside.__module__, "play"
    return kernel
