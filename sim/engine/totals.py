"""Integer counts over games. They add exactly, so threads and chunk sizes cannot change a result."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

CUT_SHORT = -1


@dataclass
class Totals:
    seed: int
    games: int = 0
    wins: Counter[int] = field(default_factory=Counter)
    endings: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    cut_short: int = 0
    # The first game with each ending, and under CUT_SHORT the first that was.
    first_game: dict[int, int] = field(default_factory=dict)
    tallies: dict[str, Any] = field(default_factory=dict)

    def add(self, first: int, outcomes: Any, tallies: dict[str, Any]) -> None:
        """Count a chunk in. Chunks must come in order."""
        self.games += len(outcomes)
        self.wins.update(_counted(outcomes.winner))
        self.lengths.update(_counted(outcomes.rounds))
        for ending, count in _counted(outcomes.ending).items():
            self.endings[ending] += count
            self.first_game.setdefault(ending, first + int(np.argmax(outcomes.ending == ending)))
        if outcomes.cut_short.any():
            self.cut_short += int(outcomes.cut_short.sum())
            self.first_game.setdefault(CUT_SHORT, first + int(np.argmax(outcomes.cut_short)))
        for name, counts in tallies.items():
            self.tallies[name] = self.tallies.get(name, 0) + counts


def _counted(values: Any) -> dict[int, int]:
    counts = np.bincount(values + 1)
    return {int(value) - 1: int(counts[value]) for value in np.flatnonzero(counts)}
