"""Integer counts over games. They add exactly, so threads and chunk sizes cannot change a result."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from operator import index
from typing import Any

import numpy as np

from sim.contract.spreads import Spread

CUT_SHORT = -1
_EARLY = 4096
_COUNTERS = ("wins", "endings", "lengths")
_FIRSTS = ("first_game", "first_of_length")
_COMMON = ("rounds", "winner", "ending", "cut_short")
# Outcomes may have a set of winners beside `winner`, who is the first of them; and pairs of a value and its weight.
WINNERS = "_winners"
OF = "_of_"
PER = "_per_"


def winners_of(outcomes: Any) -> Any:
    """Each game's, as a set of seats."""
    outcomes = np.asarray(outcomes)
    if WINNERS in outcomes.dtype.names:
        return outcomes[WINNERS].astype(np.int64)
    return (1 << (outcomes["winner"].astype(np.int64) + 1)) >> 1


def has_won(outcomes: np.ndarray, players: int) -> np.ndarray:
    """Say who won, by game and seat."""
    return ((winners_of(outcomes)[:, None] >> np.arange(players)) & 1).astype(bool)


def seats_in(members: int) -> list[int]:
    return [p for p in range(members.bit_length()) if (members >> p) & 1]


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
    shared: Counter[int] = field(default_factory=Counter)  # Games that several won, by the set of them.
    spreads: dict[str, Spread] = field(default_factory=dict)

    @classmethod
    def of(cls, seed: int, first: int, outcomes: Any, tallies: dict[str, Any]) -> "Totals":
        """Count the outcomes of the games numbered from `first`."""
        outcomes = np.asarray(outcomes)
        totals = cls(seed, len(outcomes), cut_short=int(np.count_nonzero(outcomes["cut_short"])), tallies=tallies)
        totals.wins = Counter({winner - 1: count for winner, count in _counted(outcomes["winner"] + 1).items()})
        totals.endings, totals.first_game = _with_firsts(outcomes["ending"], first)
        totals.lengths, totals.first_of_length = _with_firsts(outcomes["rounds"], first)
        if totals.cut_short:
            totals.first_game[CUT_SHORT] = first + int(np.argmax(outcomes["cut_short"]))
        names = outcomes.dtype.names
        if WINNERS in names:
            winners = outcomes[WINNERS]
            totals.shared = _counted(winners[winners & (winners - 1) != 0])
            for members, count in totals.shared.items():
                totals.wins.update(dict.fromkeys(seats_in(members)[1:], count))
        totals._multiply(outcomes, [n for n in names if n not in _COMMON and n[0] != "_" and outcomes[n].ndim == 1])
        for key in (name.removeprefix(OF) for name in names if name.startswith(OF)):
            totals._multiply(outcomes, [OF + key, PER + key])
            totals.spreads[key] = Spread.of(first, outcomes[OF + key], outcomes[PER + key])
        return totals

    def _multiply(self, outcomes: np.ndarray, names: list[str]) -> None:
        if names:
            columns = {"": np.ones(len(outcomes), np.int64)} | {name: outcomes[name].astype(np.int64) for name in names}
            for a, b in combinations_with_replacement(columns, 2):
                self.moments[a, b] = self.moments[b, a] = int(columns[a] @ columns[b])

    def add(self, later: "Totals") -> None:
        self.games += later.games
        self.cut_short += later.cut_short
        self.wins.update(later.wins)
        self.endings.update(later.endings)
        self.lengths.update(later.lengths)
        self.first_game = later.first_game | self.first_game
        self.first_of_length = later.first_of_length | self.first_of_length
        self.moments.update(later.moments)
        self.shared.update(later.shared)
        for key, spread in later.spreads.items():
            self.spreads.setdefault(key, Spread()).add(spread)
        for name, counts in later.tallies.items():
            self.tallies[name] = self.tallies.get(name, 0) + counts

    def to_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "cut_short": self.cut_short,
            **{name: sorted(getattr(self, name).items()) for name in (*_COUNTERS, *_FIRSTS)},
            "moments": [[*names, total] for names, total in self.moments.items()],
            "tallies": {name: {"shape": a.shape, "counts": a.ravel().tolist()} for name, a in self.tallies.items()},
            "shared": sorted(self.shared.items()),
            "spreads": {key: spread.to_json() for key, spread in self.spreads.items()},
        }

    def ratio_sums(self, of: str, per: str | None) -> tuple[int, int, list[list[int]]]:
        """Return the sums of one field of the outcomes and of another (or the games), and those of their products."""
        names = (per or "", of)
        return self.moments["", names[0]], self.moments["", of], [[self.moments[a, b] for a in names] for b in names]

    @classmethod
    def from_json(cls, seed: int, stored: dict[str, Any]) -> "Totals":
        def pairs(name: str) -> dict[int, int]:
            return {index(key): index(count) for key, count in stored.get(name, ())}

        totals = cls(seed, index(stored["games"]), cut_short=index(stored["cut_short"]))
        vars(totals).update(
            {name: Counter(pairs(name)) for name in _COUNTERS} | {name: pairs(name) for name in _FIRSTS}
        )
        totals.moments = Counter({(a, b): index(total) for a, b, total in stored["moments"]})
        totals.tallies = {k: np.array(a["counts"], np.int64).reshape(a["shape"]) for k, a in stored["tallies"].items()}
        totals.shared = Counter(pairs("shared"))
        totals.spreads = {key: Spread.from_json(spread) for key, spread in stored.get("spreads", {}).items()}
        further_wins = sum(count * (members.bit_count() - 1) for members, count in totals.shared.items())
        if {totals.wins.total() - further_wins, totals.endings.total(), totals.lengths.total()} != {totals.games}:
            raise ValueError("the counts do not add up to the games")
        return totals


def _counted(values: np.ndarray) -> Counter[int]:
    counts = np.bincount(values)
    return Counter({int(value): int(counts[value]) for value in np.flatnonzero(counts)})


def _with_firsts(values: Any, first: int) -> tuple[Counter[int], dict[int, int]]:
    """How often each value occurs, and in which game it first does. Only a rare one takes a long search."""
    values = np.ascontiguousarray(values)
    counts = _counted(values)
    early, places = np.unique(values[:_EARLY], return_index=True)
    firsts = dict(zip(early.tolist(), (first + places).tolist(), strict=True))
    return counts, firsts | {value: first + int(np.argmax(values == value)) for value in counts.keys() - firsts.keys()}
