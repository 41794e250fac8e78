"""What can be measured of a match, and how two matches differ in it on the same games.

Every metric is a sum over games divided by another, so one formula gives all the intervals.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.deals import holder_won
from sim.analysis.shared.naming import names_of
from sim.base.statistics import Z95, ratio_interval, z_for
from sim.contract.game import Match
from sim.contract.totals import Totals, winners_of
from sim.running.sampler import Sampler, blocks


@dataclass(frozen=True)
class Metric:
    """A figure that can be measured of a match.

    `parts` gives each game's (denominator, numerator). A dealt card's win rate has its `row` instead.
    """

    name: str
    label: str
    is_rate: bool = True
    parts: Callable[[Any], tuple[Any, Any]] | None = None
    row: int = -1


def metrics_of(match: Match) -> dict[str, Metric]:
    def share(field: str, value: int) -> Callable[[Any], tuple[Any, Any]]:
        return lambda outcomes: (1, outcomes[field] == value)

    def wins(p: int) -> Callable[[Any], tuple[Any, Any]]:
        return lambda outcomes: (1, (winners_of(outcomes) >> p) & 1)

    def ratio(of: str, per: str | None) -> Callable[[Any], tuple[Any, Any]]:
        return lambda outcomes: (outcomes[per] if per else 1, outcomes[of])

    metrics = [Metric("mean_rounds", "Rounds in a game", False, ratio("rounds", None))]
    for p, player in enumerate(match.players):
        metrics.append(Metric(f"player_{p + 1}.win_rate", f"Wins of {player.name}", True, wins(p)))
    for code, ending in enumerate(match.game.endings):
        metrics.append(Metric(f"endings.{ending}", f"Ending: {ending}", True, share("ending", code)))
    measures = match.game.design.measures_for(len(match.players))
    metrics += [Metric(m.name, m.label, m.is_rate, ratio(m.of, m.per)) for m in measures]
    names = names_of(match)
    if match.game.design.dealt:
        for row, card in enumerate(row.card for row in match.content.rows):
            if card.copies and not match.content.rows[row].spec.id_from:
                metrics.append(Metric(f"{card.id.casefold()}.win_rate", f"Wins with {names[card.id]}", row=row))
    return {metric.name: metric for metric in metrics}


def _deal_counts(match: Match, outcomes: np.ndarray, rows: list[int]) -> list[Any]:
    """Count, by game and card: the players that were dealt it, and those of them that won."""
    from scipy.sparse import csc_array

    opening = np.sort(outcomes["opening"][:, : len(match.players)], axis=2)
    counted = (opening >= 0) & (np.diff(opening, axis=2, append=-1) != 0)
    game, seat, _ = np.nonzero(counted)
    shape = (len(outcomes), len(match.content.rows))
    won = (winners_of(outcomes)[game] >> seat) & 1
    counts = (np.ones(len(game), np.int64), won.astype(np.int64))
    return [csc_array((count, (game, opening[counted])), shape)[:, rows] for count in counts]


class Pairing:
    """Two matches on the same games. With only one, `after` is `before`."""

    def __init__(self, sampler: Sampler, before: Match, after: Match | None = None, only: Collection[str] = ()) -> None:
        self._sampler = sampler
        self._matches = (before, after or before)
        old, new = map(metrics_of, self._matches)
        self._pairs = [(old[name], new[name]) for name in old if name in new and (not only or name in only)]
        self._sums = np.zeros((len(self._pairs), 4))
        self._products = np.zeros((len(self._pairs), 4, 4))
        self.identical = after is None or (
            before.game.source == after.game.source and before.pack().tobytes() == after.pack().tobytes()
        )
        self.winners_changed = 0
        self.first_changed: int | None = None
        self.totals = Totals(sampler.seed)  # Of `after`, unless the two are identical.

    def extend(self, games: range) -> None:
        for block in blocks(games):
            old = self._sampler.outcomes(self._matches[0], block)
            self.add(
                block, old, old if self.identical else self._sampler.outcomes(self._matches[1], block, self.totals)
            )

    def extend_dealt(self, card: str, games: range) -> None:
        """Further games in which this card is dealt. They count only towards its own win rate."""
        i = [metric.name for metric, _ in self._pairs].index(f"{card}.win_rate")
        sampler = self._sampler.part(-1)
        matches: list[Any] = [match.dealing(card) for match in self._matches]  # type: ignore[attr-defined]
        for block in blocks(games):
            old, new = (holder_won(sampler.outcomes(one, block), block.start, len(one.players)) for one in matches)
            columns = np.array(np.broadcast_arrays(1, old, 1, new), float)
            self._sums[i] += columns.sum(axis=1)
            self._products[i] += columns @ columns.T

    def side_variances(self) -> np.ndarray:
        """Return the variances of each metric before, and after."""
        sums = np.where(self._sums[:, [0, 0, 2, 2]] > 0, self._sums, np.nan)
        sides = [
            (sums[:, [k + 1, k]] * [1, -1] / sums[:, [k]] ** 2, self._products[:, k : k + 2, k : k + 2]) for k in (0, 2)
        ]
        return np.array([np.einsum("mi,mij,mj->m", weights, products, weights) for weights, products in sides])

    def add(self, block: range, old: np.ndarray, new: np.ndarray) -> None:
        changed = np.flatnonzero(winners_of(old) != winners_of(new))
        if self.first_changed is None and len(changed):
            self.first_changed = block[changed[0]]
        self.winners_changed += len(changed)
        cards = [i for i, (metric, _) in enumerate(self._pairs) if not metric.parts]
        for i, (was, is_) in enumerate(self._pairs):
            if was.parts and is_.parts:
                # Whole numbers, so the sums are exact in whatever order they are taken.
                columns = np.array(np.broadcast_arrays(*was.parts(old), *is_.parts(new)), float)
                self._sums[i] += columns.sum(axis=1)
                self._products[i] += columns @ columns.T
        if cards:
            rows = ([self._pairs[i][side].row for i in cards] for side in range(2))
            counts = [one for args in zip(self._matches, (old, new), rows, strict=True) for one in _deal_counts(*args)]
            self._sums[cards] += np.transpose([one.sum(axis=0) for one in counts])
            self._products[cards] += np.transpose([[(a * b).sum(axis=0) for a in counts] for b in counts])

    def values(self) -> pd.DataFrame:
        """Return the metrics of the first match alone."""
        rows = [
            (metric.name, *ratio_interval(sums[0], sums[1], products[:2, :2], metric.is_rate))
            for (metric, _), sums, products in zip(self._pairs, self._sums, self._products, strict=True)
        ]
        return pd.DataFrame(rows, columns=["metric", "value", "low", "high"]).set_index("metric")

    def changes(self, alpha: float = 0.05) -> pd.DataFrame:
        return self.changes_with_bars(alpha, ()).drop(columns=["z", "bar"])

    def changes_with_bars(self, alpha: float, suspects: Collection[str]) -> pd.DataFrame:
        """Return each metric's change.

        `low` and `high` are each metric's own 95% interval. One has moved if it passes its `bar`, of `z` errors.

        Chance alone marks any as `moved` at most `alpha` of the time. Half of that goes to the metrics of the whole
        game and of the `suspects`, and half to the other cards.
        """
        sums = np.where(self._sums[:, [0, 0, 2, 2]] > 0, self._sums, np.nan)
        before = sums[:, 1] / sums[:, 0]
        after = sums[:, 3] / sums[:, 2]
        weights = np.transpose([before, -np.ones_like(before), -after, np.ones_like(after)]) / sums[:, [0, 0, 2, 2]]
        variance = np.maximum(np.einsum("mi,mij,mj->m", weights, self._products, weights), 0)

        def margin(z: Any) -> Any:
            return z * np.sqrt(variance + (z / sums[:, [0, 2]].min(axis=1)) ** 2) * (not self.identical)

        metrics = [metric for metric, _ in self._pairs]
        difference = after - before
        main = np.array([bool(metric.parts) or metric.name in suspects for metric in metrics])
        z = np.where(main, *(z_for(alpha / (1 + (~main).any()), max(1, part.sum())) for part in (main, ~main)))
        return pd.DataFrame(
            {
                "metric": [metric.name for metric in metrics],
                "label": [metric.label for metric in metrics],
                "is_rate": [metric.is_rate for metric in metrics],
                "main": main,
                "before": before,
                "after": after,
                "difference": difference,
                "low": difference - margin(Z95),
                "high": difference + margin(Z95),
                "moved": np.abs(difference) > margin(z),
                "z": z,
                "bar": margin(z),
            }
        )


def size_of(changes: pd.DataFrame) -> "pd.Series[float]":
    """Return sizes by which unlike metrics can be ranked: a rate's change, or another number's as a share of itself."""
    return changes.difference.abs() / changes[["before", "after"]].abs().max(axis=1).where(~changes.is_rate, 1)


def shown(value: float, is_rate: bool) -> str:
    return f"{value:.2%}" if is_rate else f"{value:.2f}"
