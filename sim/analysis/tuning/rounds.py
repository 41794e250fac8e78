"""The games of `tune`. Each measurement is kept in the journal, so that a search that was stopped can go on."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd

from sim.analysis.rating.flags import general
from sim.analysis.rating.lineups import Known
from sim.analysis.rating.power import ALPHA
from sim.analysis.rating.rating import Rating, power_rows
from sim.analysis.rating.stats import stat_table
from sim.analysis.rating.ways import COLUMNS, SURE
from sim.analysis.shared.seating import as_rated, learns, practised, seating, settled, trainings_for
from sim.contract.design import Stat
from sim.contract.game import Match
from sim.running.journal import Journal
from sim.running.sampler import Sampler


class Rounds:
    """The measurements of one `tune`.

    `expert` searches as it plays the cards as they were, until `adapt_to`. It adapts for what is reported.
    """

    def __init__(self, match: Match, sampler: Sampler, journal: Journal) -> None:
        self._sampler = sampler
        self._journal = journal
        self._table = as_rated(match)
        (self._searcher,) = settled(self._table)
        self.count = self.games = 0

    def next_sampler(self) -> Sampler:
        """Return a sampler on a seed of its own."""
        self.count += 1
        return self._sampler.fresh(self.count - 1)

    def adapt_to(self, deck: Match) -> None:
        """From now on, the search is played by a bot that has adapted to these cards."""
        (self._searcher,) = self._bots_for(deck, 1)

    def _bots_for(self, deck: Match, trainings: int) -> list[Match]:
        if not (trainings and learns(self._table)):
            return [seating(deck, self._searcher.players) if self._searcher.chosen else deck]
        table = as_rated(deck)
        # An edit may leave a game so small that `optimal` plays for `expert`.
        return practised(self._table, table, trainings) if learns(table) else [table]

    def ways(
        self,
        deck: Match,
        games: int,
        sampler: Sampler,
        only: Collection[str] = (),
        trainings: int = 0,
        known: Known | None = None,
    ) -> pd.DataFrame:
        """Measure the deck's cards in each way. With `trainings`, under so many that have adapted to these cards."""

        def play() -> tuple[int, Any]:
            bots = self._bots_for(deck, trainings and trainings_for(games, trainings))
            (rating := Rating(bots, sampler, only, known=known, is_rough=not trainings)).extend(range(games))
            return rating.games, rating.together(ALPHA).to_dict("list")

        played, ways = self._journal.kept([sampler.seed, games, deck.content.changes, only, trainings], play)
        self.games += played
        return pd.DataFrame(ways).reindex(columns=[*COLUMNS, *SURE, "under", "when"])

    def worth(self, stats: Sequence[Stat], games: int) -> pd.DataFrame:
        table = self._journal.kept(
            "stats", lambda: stat_table(self._searcher, self._sampler, stats, games).to_dict("list")
        )
        return pd.DataFrame(table).set_index("stat")


def roles(ways: pd.DataFrame) -> pd.DataFrame:
    """The ways that the tolerance applies to: each card's power, and its effect in any other role."""
    return general(ways[ways.scale == ""])


def levels(ways: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """One row for each card: its power; or its effect in a second role, where that is further out of line."""
    rows = roles(ways)
    is_out = rows.effect.abs() > tolerance + rows.error
    worst = (
        rows[is_out].sort_values("effect", key=abs, kind="stable").drop_duplicates("id", keep="last").set_index("id")
    )
    table = power_rows(rows).set_index("id")
    table.update(worst[["effect", "error"]])
    return table.reset_index()
