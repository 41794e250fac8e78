"""Small runs beside a run: the same games with one thing changed in the packed record."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.analysis.statistics import paired, wilson
from sim.engine import runner
from sim.engine.contract import Job, Machine


@dataclass(frozen=True)
class Study:
    seed: int
    games: int
    threads: int

    def winners(self, machine: Machine, states: Any) -> Any:
        states["seed"] = self.seed
        chunks = runner.chunks(Job(machine, states, {}), range(self.games), self.threads)
        return np.concatenate([chunk.outcomes.winner for chunk in chunks])


def rate_of(won: Any) -> dict[str, float]:
    low, high = wilson(won.sum(), len(won))
    return {"games": len(won), "win_rate": won.mean(), "low": float(low), "high": float(high)}


def gain_of(before: Any, after: Any) -> dict[str, float]:
    """From whether each game was won without and with a change."""
    gain, low, high = paired(int(after.sum()) - int(before.sum()), int((after != before).sum()), len(before))
    rates = {"games": len(before), "before": before.mean(), "after": after.mean()}
    return rates | {"gain": gain, "low": low, "high": high}
