"""The one measure of a card: what getting one copy by lot, in place of the median other card, does to a win rate.

A gauge plays the games for one way of getting a card. `deals`, `trials` and `lineups` each have one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.contrasts import beside_typical
from sim.analysis.shared.naming import names_of
from sim.contract.capabilities import unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.running.sampler import Sampler
from sim.running.watch import unfinished_code

_TABLE_BITS = 32
IdleIn = Callable[[Match, Totals], set[str]]


class Gauge(ABC):
    """`totals` has the games of each of the tables at which it plays."""

    def __init__(self, match: Match, sampler: Sampler, tables: int) -> None:
        self.match = match
        self.totals = [Totals(sampler.seed) for _ in range(tables)]
        self._sampler = sampler
        self._rows = match.content.rows
        self._names = names_of(match)

    @property
    def games(self) -> int:
        return sum(totals.games for totals in self.totals)

    @property
    def finished(self) -> float:
        return self._finished(self.totals)

    def _finished(self, totals: Sequence[Totals]) -> float:
        unfinished = sum(one.endings[unfinished_code(self.match)] for one in totals)
        return 1 - unfinished / max(sum(one.games for one in totals), 1)

    def _more(self, n: int, games: range) -> range:
        """Return the games that table `n` has yet to play, of its share of these. Each table has its own numbers."""
        share = -(-games.stop // len(self.totals))
        return range((n << _TABLE_BITS) + self.totals[n].games, (n << _TABLE_BITS) + share)

    def _named(self, rows: Sequence[int]) -> pd.DataFrame:
        cards = [(self._rows[i].card.id, self._rows[i].spec.kind) for i in rows]
        return pd.DataFrame([(card, kind, self._names[card]) for card, kind in cards], columns=["id", "kind", "name"])

    @abstractmethod
    def extend(self, games: range) -> None:
        """Play on until there are `games.stop` games in all."""

    @abstractmethod
    def ways(self, alpha: float) -> pd.DataFrame:
        """Return the rows of `ways.py`. Each interval misses at most `alpha` of the time."""

    @abstractmethod
    def unused(self, idle_in: IdleIn = unused_cards) -> set[str]:
        """Return the ids of the cards that the bots had, and that were idle wherever they had them."""


def beside_median(
    table: pd.DataFrame, groups: Sequence[Any], copies: Sequence[int], covariance: Any, reach: float = 0
) -> pd.DataFrame:
    """Move effects, with their intervals, from beside any one level for each group to beside its median card."""
    codes, _ = pd.factorize(pd.Series(groups))
    effect, error = beside_typical(table.effect.to_numpy(float), covariance, codes, np.array(copies), reach)
    ends = {end: effect + (table[end] - table.effect) * error / table.error for end in ("low", "high")}
    return table.assign(effect=effect, error=error, **ends)
