"""What a run has counted so far, and how far it is to go. A saved run's writer is one of these."""

import time
from dataclasses import dataclass

from sim.contract.totals import Totals
from sim.running.runner import Chunk


@dataclass
class Goal:
    """How far a run is to go.

    With a `precision`, `most` is only a cap, and `look` is the number of games at which it is next checked.
    """

    most: int
    precision: float | None
    look: int = 0


class Progress:
    records: tuple[str, ...] = ()

    def __init__(self, totals: Totals, goal: Goal, play_seconds: float = 0) -> None:
        self.totals = totals
        self.goal = goal
        self.play_seconds = play_seconds
        self.start_clock()

    def start_clock(self) -> None:
        self._since = time.perf_counter() - self.play_seconds

    def add(self, totals: Totals, chunk: Chunk | None) -> None:
        """The chunk comes too if records are kept."""
        self.totals.add(totals)
        self.play_seconds = time.perf_counter() - self._since

    def save(self) -> None:
        pass
