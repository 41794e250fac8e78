"""Where the analyses get their games."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.base.arguments import MAX_SEED
from sim.contract.game import Match
from sim.contract.machine import Job, Machine
from sim.contract.totals import Totals
from sim.running import runner
from sim.running.progress import Goal

if TYPE_CHECKING:
    pass

BLOCK = 100_000  # No more outcomes than this are held at once.
_FIRST_LOOK = 1000


@dataclass(frozen=True)
class Sampler:
    """Game N is the same game for every match that is played here, which is what pairs them."""

    seed: int
    executor: runner.Executor
    advance: Callable[[int], None] = lambda games: None

    def fresh(self, step: int = 1) -> "Sampler":
        """On a seed that a search has not seen."""
        return replace(self, seed=(self.seed + 1_000_003 * step) % MAX_SEED)

    def digests(self, job: Job, games: range, digest: runner.Digest) -> Iterator[Any]:
        for count, digested in runner.chunks(job, games, self.executor, digest=partial(_counted, digest)):
            self.advance(count)
            yield digested

    def totals(self, job: Job, games: range) -> Iterator[Totals]:
        return self.digests(job, games, runner.Chunk.totals)

    def outcomes(self, match: Match, games: range) -> Any:
        return self.outcomes_of(match.machine, match.pack(), games)

    def outcomes_of(self, machine: Machine, states: Any, games: range) -> Any:
        """For a study, which changes the packed record itself."""
        states["seed"] = self.seed
        return np.concatenate(list(self.digests(Job(machine, states, {}), games, _outcomes)))


def _counted(digest: runner.Digest, chunk: runner.Chunk) -> tuple[int, Any]:
    return len(chunk.outcomes), digest(chunk)


def _outcomes(chunk: runner.Chunk) -> Any:
    return np.asarray(chunk.outcomes)


def blocks(games: range) -> Iterator[range]:
    return (games[start : start + BLOCK] for start in range(0, len(games), BLOCK))


def play_until(extend: Callable[[range], None], widest: Callable[[], float], goal: Goal, played: int = 0) -> bool:
    """Play the goal's games, or stop once the widest half of an interval is within its precision. Returns if it is.

    It looks only at numbers of games that earlier widths have set, never at an estimate's size or at the clock.
    """
    goal.look = goal.most if goal.precision is None else goal.look or _FIRST_LOOK
    while True:
        extend(range(played, played := min(goal.look, goal.most)))
        if goal.precision is None or (width := widest()) <= goal.precision:
            return True
        if played == goal.most:
            return False
        goal.look = math.ceil(played * min(1.05 * (width / goal.precision) ** 2, 16))
