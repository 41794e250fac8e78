"""Looking for plans whose first steps are bad, which self-play alone would never try to their end.

In some training games one seat is committed to one or two moves. A commitment is tried again for as long as it wins
(a sequential probability ratio test, Wald 1945). The bot imitates one that is proven, until it gains no more by that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

_MOST_TIMES = 12
# A plan is worth having if it scores this much over a fair share. It is proven when it has gained so much beyond that.
_LEAD = 0.15
_PROOF = 6
_MOST_KEPT = 6
_MEMORY = 60  # The games over which a proven plan's score is averaged.
_VARIED_SHARE = 0.15


class Plan(NamedTuple):
    """Make each of these moves, by their rows, whenever it is offered from this round on, so many times."""

    rows: tuple[int, ...]
    times: tuple[int, ...]
    first_round: int


@dataclass(eq=False)
class Trial:
    plan: Plan
    gain: float = 0.0
    games: int = 0
    score: float = 0.0
    first_score: float = 0.0  # Over the first games after it was proven, before the bot had learned to answer it.
    is_proven: bool = False


class Planner:
    """`fair` is an even score. Call `survey` before `trials`."""

    def __init__(self, seed: int, fair: float) -> None:
        self._rng = Random(seed)
        self._fair = fair
        self._weights: dict[int, float] = {}
        self._rounds = 1
        self._hopeful: list[Trial] = []
        self._kept: list[Trial] = []
        self.found: list[Trial] = []

    def survey(self, weights: dict[int, float], rounds: int) -> None:
        """Take note of how much each move is worth trying, and of how long a game usually is."""
        self._weights = weights
        self._rounds = rounds

    def is_imitated(self, trial: Trial) -> bool:
        return trial.is_proven and trial.score > self._fair + _LEAD / 2

    def _new_plan(self) -> Plan:
        rng = self._rng
        if self._kept and rng.random() < _VARIED_SHARE:
            rows, times, first_round = rng.choice(self._kept).plan
            times = tuple(max(one + rng.randint(-2, 2), 1) for one in times)
            return Plan(rows, times, max(first_round + rng.randint(-3, 3), 0))
        rows = tuple(sorted(set(rng.choices(list(self._weights), list(self._weights.values()), k=rng.randint(1, 2)))))
        most = _MOST_TIMES if len(rows) == 1 else _MOST_TIMES * 2 // 3
        each = max(rng.randint(1, most), rng.randint(1, most))
        return Plan(rows, (each,) * len(rows), rng.randint(0, self._rounds * 2 // 3))

    def trials(self, count: int) -> list[Trial]:
        """Choose one for each of so many games. A plan that is kept goes on being played, so that its answer is too."""
        if not self._weights:
            return []
        known = [one for one in self._kept for _ in range(max(count // (6 if self.is_imitated(one) else 16), 1))]
        again = [one for one in self._hopeful for _ in range(1 + int(one.gain))]
        chosen = self._rng.sample(known, min(len(known), count // 2)) + again
        return chosen[:count] + [Trial(self._new_plan()) for _ in range(count - len(chosen))]

    def record(self, trials: Sequence[Trial], scores: Sequence[float | None]) -> None:
        """A score is None if the plan changed no move."""
        for trial, score in zip(trials, scores, strict=True):
            score = self._fair if score is None else score
            trial.gain += score - self._fair - _LEAD
            trial.games += 1
            trial.score += (score - trial.score) / min(trial.games, _MEMORY)
            if trial.is_proven and trial.games <= _MEMORY:
                trial.first_score = trial.score
        tried = {id(one): one for one in (*self._hopeful, *trials) if not one.is_proven}.values()
        self._hopeful = [one for one in tried if 0 < one.gain < _PROOF]
        for trial in (one for one in tried if one.gain >= _PROOF):
            self._keep(trial)

    def _keep(self, trial: Trial) -> None:
        """It takes the place of a plan of the same moves that does no better, or else of the one that was weakest."""
        alike = [one for one in self._kept if one.plan.rows == trial.plan.rows]
        if any(one.score >= trial.score for one in alike):
            return
        others = sorted((one for one in self._kept if one not in alike), key=lambda one: -one.first_score)
        trial.is_proven = True
        trial.first_score = trial.score
        trial.games = 1
        self._kept = [*others[: _MOST_KEPT - 1], trial]
        self.found.append(trial)
