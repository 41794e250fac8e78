"""Two tables on the same games, under one set of players."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.metrics import Pairing, size_of
from sim.analysis.rating.deals import can_order
from sim.analysis.shared.seating import covers, learns, parent_of, retrained, strategies_at, with_expert
from sim.base.statistics import Z95
from sim.contract.capabilities import never_used_cards, unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.running.progress import Goal
from sim.running.sampler import Sampler, play_until

SLIGHT = 0.001  # A change can be real, and yet no news.


def _sides(before: Match, after: Match, trainings: int) -> list[tuple[Match, Match]]:
    """More training alone would change a bot's play. So if either side needs any, both train on alike."""
    if not (learns(before) and learns(after)):
        return [(before, after)]
    parent = parent_of(before)
    if covers(parent, before, after):
        return [(with_expert(before, parent), with_expert(after, parent))]
    return [(retrained(before, parent, seed), retrained(after, parent, seed)) for seed in range(trainings)]


class Contrast:
    """Two tables that play the same games. `cards` are the ids of those that were edited."""

    def __init__(
        self, before: Match, after: Match, sampler: Sampler, cards: Collection[str], trainings: int, alpha: float
    ) -> None:
        self.under = strategies_at(after)
        self.sides = _sides(before, after, trainings)
        self._alpha = alpha
        self.pairings = [Pairing(sampler.part(k), *sides) for k, sides in enumerate(self.sides)]
        self.suspects = {f"{card}.win_rate" for card in cards}
        both = [card for card in cards if all(_copies(match, card) == 1 for match in (before, after))]
        can_deal = not self.identical and can_order(before, both) and can_order(after, both)
        self._dealt = both if can_deal else []
        self.games = 0
        self.dealt_games = 0

    @property
    def identical(self) -> bool:
        return all(pairing.identical for pairing in self.pairings)

    def _shares(self, games: range) -> Any:
        count = len(self.pairings)
        return ((one, range(-(-games.start // count), -(-games.stop // count))) for one in self.pairings)

    def _extend(self, games: range) -> None:
        for pairing, share in self._shares(games):
            pairing.extend(share)
        self.games = games.stop

    def _extend_dealt(self, games: range) -> None:
        for pairing, share in self._shares(games):
            for card in self._dealt:
                pairing.extend_dealt(card, share)
        self.dealt_games = games.stop

    def _widest(self, of_dealt: bool) -> float:
        rows = self.changes().query("main and metric.str.endswith('.win_rate')")
        rows = rows[rows.metric.isin([f"{card}.win_rate" for card in self._dealt]) == of_dealt]
        # A card that has not been dealt in so many games never will be.
        return float((rows.high - rows.low).fillna(2 * (self.games < 10_000)).max() / 2)

    def play(self, games: int, precision: float | None) -> bool:
        """Returns whether it reached the precision."""
        precise = play_until(self._extend, lambda: self._widest(False), Goal(games, precision))
        if self._dealt:
            most = games if precision else -(-games // (2 * max(len(self._dealt), 2)))
            precise &= play_until(self._extend_dealt, lambda: self._widest(True), Goal(most, precision))
        return precise

    def play_half_of(self, other: "Contrast") -> None:
        self._extend(range(-(-other.games // 2)))
        self._extend_dealt(range(-(-other.dealt_games // 2)))

    def _over_trainings(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        """The spread between trainings is taken from each side's own, and Student's t allows for how few they are."""
        from scipy.special import ndtr, stdtrit

        count = len(tables)
        first = tables[0]
        values = np.array([[table.before, table.after] for table in tables])
        sampling = np.mean([pairing.side_variances() for pairing in self.pairings], axis=0)
        spread = np.maximum((values.var(axis=0, ddof=1) - sampling).sum(axis=0), 0) / count
        spread *= np.any([table.difference.fillna(0) != 0 for table in tables], axis=0)
        before, after = values.mean(axis=0)

        def margin(own: list[Any], z: Any) -> Any:
            return np.sqrt(np.sum(np.square(own), axis=0) / count**2 + stdtrit(2 * count - 2, ndtr(z)) ** 2 * spread)

        width = margin([t.high - t.difference for t in tables], Z95)
        bar = margin([t.bar for t in tables], first.z)
        difference = after - before
        bounds = {"low": difference - width, "high": difference + width, "bar": bar, "moved": np.abs(difference) > bar}
        return first.assign(before=before, after=after, difference=difference, **bounds)

    def changes(self) -> pd.DataFrame:
        """Return each metric's change. Those that moved come first, by their size."""
        tables = [pairing.changes_with_bars(self._alpha, self.suspects) for pairing in self.pairings]
        table = tables[0] if len(tables) == 1 else self._over_trainings(tables)
        table = table.drop(columns="z").assign(size=size_of(table), charted=table.is_rate & (table.main | table.moved))
        return table.sort_values(["moved", "size"], ascending=False, kind="stable", ignore_index=True)

    def idle(self) -> tuple[set[str], set[str]]:
        """Return the ids of cards that were never used after the edit, and of those with some part that never was."""
        totals = Totals(0)
        match = self.sides[0][1]
        for pairing in self.pairings:
            totals.add(pairing.totals)
        if not totals.games:
            return set(), set()
        wholly, partly = (
            {card.casefold() for card in idle(match, totals)} for idle in (never_used_cards, unused_cards)
        )
        return wholly, partly - wholly


def _copies(match: Match, card: str) -> int:
    return next((row.card.copies for row in match.content.rows if row.card.id.casefold() == card), 0)
