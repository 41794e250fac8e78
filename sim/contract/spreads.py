"""How one of a game's own numbers is spread over the games, and where it was most extreme."""

from collections import Counter
from dataclasses import dataclass, field
from operator import index
from typing import Any

import numpy as np

_DIGITS = 3


@dataclass
class Spread:
    """A histogram of one number over the games.

    `counts` keep three digits of a value. Each extreme is an exact value, with the first game that had it.
    """

    games: int = 0
    counts: Counter[int] = field(default_factory=Counter)
    least: tuple[int, int] | None = None
    most: tuple[int, int] | None = None

    @classmethod
    def of(cls, first: int, values: Any, happened: Any) -> "Spread":
        spread = cls(len(values))
        games = np.flatnonzero(happened)
        if len(games):
            values = values[games].astype(np.int64)
            spread.least, spread.most = (
                (int(values[at]), first + int(games[at])) for at in (values.argmin(), values.argmax())
            )
            counts = np.bincount(values - spread.least[0])
            for value in np.flatnonzero(counts).tolist():
                spread.counts[_rounded(value + spread.least[0])] += int(counts[value])
        return spread

    def add(self, later: "Spread") -> None:
        self.games += later.games
        self.counts.update(later.counts)
        self.least = min(filter(None, (self.least, later.least)), default=None)
        self.most = max(filter(None, (self.most, later.most)), key=lambda end: end[0], default=None)

    def percentile(self, percent: int) -> int:
        values = sorted(self.counts)
        running = np.cumsum([self.counts[value] for value in values])
        return values[int(np.argmax(100 * running >= percent * running[-1]))]

    def to_json(self) -> list[Any]:
        return [self.games, sorted(self.counts.items()), self.least, self.most]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Spread":
        games, counts, *ends = stored
        least, most = (end and (index(end[0]), index(end[1])) for end in ends)
        return cls(index(games), Counter({index(value): index(count) for value, count in counts}), least, most)


def _rounded(value: int) -> int:
    return round(value, _DIGITS - len(str(abs(value))))
