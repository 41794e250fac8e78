"""The tables of a match whose positions can be listed, from a run or from its exact odds."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pandas import DataFrame

from sim.bots.solving.graph import TOO_MANY, Decision, Explorer, Key, TooManyPositions
from sim.bots.solving.match import ChainMatch
from sim.contract.capabilities import Tables
from sim.contract.game import Solution, no_exact_answer
from sim.contract.totals import Totals

_TOO_LARGE = "With every choice left open this game has too many positions, so optimal play is not shown."


@dataclass(frozen=True)
class ChainTables:
    """Each function takes the match first. Those that solve other games are left out where these are too large."""

    tabulate: Callable[[Any, Mapping[str, Any], Totals | None], Tables]  # Without totals, from exact means for a game.
    variations: Callable[[Any], Tables]  # Exact, with other fighters.
    lessons: Callable[[Any, Explorer, Mapping[Key, Decision]], DataFrame]  # Optimal play, as a player could learn it.

    def of_run(self, match: ChainMatch, totals: Totals) -> Tables:
        tables = self.tabulate(match, match.tallies_of(totals), totals)
        if match.track:
            with suppress(TooManyPositions):
                tables |= self.variations(match)
        return tables

    def solve(self, match: ChainMatch) -> Solution:
        if not match.track:
            raise no_exact_answer(match.game.name, match.unsolvable or TOO_MANY)
        tables = self.tabulate(match, match.weighted(list(match.chain.ends.values())), None)
        with suppress(TooManyPositions):
            tables |= self.variations(match)
        try:
            best = match.best_play(match.sides)
            tables["optimal"] = _merged(self.lessons(match, best.explorer, best))
        except TooManyPositions:
            return Solution(match.chain.chances(), tables, (_TOO_LARGE,))
        return Solution(match.chain.chances(), tables)


def _merged(lessons: DataFrame) -> DataFrame:
    """One line for both players where theirs agree."""
    rounded = lessons.round(9)
    same = [column for column in lessons.columns if column != "player"]
    merged = lessons.assign(player=lessons.player.mask(rounded.duplicated(same, keep=False), "either"))
    return merged[~rounded.duplicated(same)].sort_values("player", kind="stable", ignore_index=True)
