"""Integer counts over games. They add exactly, so threads and chunk sizes cannot change a result."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product
from operator import index
from typing import Any

import numpy as np

CUT_SHORT = -1
_COUNTERS, _FIRSTS = ("wins", "endings", "lengths"), ("first_game", "first_of_length")
_COMMON = ("rounds", "winner", "ending", "cut_short")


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
    first_of_length: dict[int, int] = field(default_factory=dict)
    # The sum of the product of each two of the outcomes' own numbers, with "" standing for 1.
    moments: Counter[tuple[str, str]] = field(default_factory=Counter)

    @classmethod
    def of(cls, seed: int, first: int, outcomes: Any, tallies: dict[str, Any]) -> "Totals":
        """Of the games numbered from `first`."""
        wins, endings, lengths = (_counted(outcomes[name]) for name in ("winner", "ending", "rounds"))
        totals = cls(
            seed, len(outcomes), wins, endings, lengths, int(np.count_nonzero(outcomes.cut_short)), {}, tallies
        )
        totals.first_game = {ending: first + int(np.argmax(outcomes.ending == ending)) for ending in endings}
        if totals.cut_short:
            totals.first_game[CUT_SHORT] = first + int(np.argmax(outcomes.cut_short))
        firsts = np.full(max(lengths) + 1, len(outcomes))
        np.minimum.at(firsts, outcomes.rounds, np.arange(len(outcomes)))
        totals.first_of_length = {rounds: first + int(firsts[rounds]) for rounds in lengths}
        if own := [name for name in outcomes.dtype.names if name not in _COMMON and outcomes[name].ndim == 1]:
            names, columns = ["", *own], np.array([np.ones(len(outcomes), np.int64), *(outcomes[name] for name in own)])
            sums = (columns @ columns.T).ravel().tolist()
            totals.moments = Counter(dict(zip(product(names, names), sums, strict=True)))
        return totals

    def add(self, later: "Totals") -> None:
        self.games += later.games
        self.cut_short += later.cut_short
        self.wins.update(later.wins)
        self.endings.update(later.endings)
        self.lengths.update(later.lengths)
        self.first_game = later.first_game | self.first_game
        self.first_of_length = later.first_of_length | self.first_of_length
        self.moments.update(later.moments)
        for name, counts in later.tallies.items():
            self.tallies[name] = self.tallies.get(name, 0) + counts

    def to_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "cut_short": self.cut_short,
            **{name: sorted(getattr(self, name).items()) for name in (*_COUNTERS, *_FIRSTS)},
            "moments": [[*names, total] for names, total in self.moments.items()],
            "tallies": {name: {"shape": a.shape, "counts": a.ravel().tolist()} for name, a in self.tallies.items()},
        }

    @classmethod
    def from_json(cls, seed: int, stored: dict[str, Any]) -> "Totals":
        def pairs(name: str) -> dict[int, int]:
            return {index(key): index(count) for key, count in stored[name]}

        totals = cls(seed, index(stored["games"]), cut_short=index(stored["cut_short"]))
        vars(totals).update(
            {name: Counter(pairs(name)) for name in _COUNTERS} | {name: pairs(name) for name in _FIRSTS}
        )
        totals.moments = Counter({(a, b): index(total) for a, b, total in stored["moments"]})
        totals.tallies = {k: np.array(a["counts"], np.int64).reshape(a["shape"]) for k, a in stored["tallies"].items()}
        if any(getattr(totals, name).total() != totals.games for name in _COUNTERS):
            raise ValueError("the counts do not add up to the games")
        return totals


def _counted(values: Any) -> Counter[int]:
    counts = np.bincount(values + 1)
    return Counter({int(value) - 1: int(counts[value]) for value in np.flatnonzero(counts)})
