"""A second look at what a player loses without a card.

It is less if he finds another plan when he practises. It is more if his rival has a plan that only that card can spoil.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.ways import NEEDED, ways_of
from sim.analysis.shared.seating import seating, with_file
from sim.bots.learning.adapting import trained_further
from sim.bots.learning.strategy_file import header_of
from sim.contract.capabilities import teams_of
from sim.contract.design import Sources
from sim.contract.totals import has_won
from sim.frontend.languages.players import Player
from sim.running.sampler import Sampler
from sim.sheets.formats.toml_file import TomlFile

_MOST_CARDS = 2
_LENGTH = 6  # Times the usual adapting.
_SURE = 4  # Standard errors.
_GAMES = 8000
_PLAN_GAMES = 2000


class Practice:
    """`match` has the same network in every seat."""

    def __init__(self, match: Any, sampler: Sampler, sources: Sources) -> None:
        self._match = match
        self._sampler = sampler
        self._sources = sources
        self._file = match.as_played()[0].file
        self._rows = {match.content.rows[i].card.id: i for i in sources.chosen}
        self._seats = range(len(match.players))
        self._rates: dict[tuple[str, int | None], float] = {}

    def _practised(self, card: str) -> TomlFile:
        match = self._match
        lineup = [player.who for player in match.players]

        def setup() -> Any:
            learners = match.learners(lineup)
            tables = [learners.denying(self._sources, self._rows[card], p).pack_scripts() for p in self._seats]
            return match.training_setup_of(tables, self._seats)

        return trained_further(match, self._file, setup, 0, repr((lineup, card)), _LENGTH)

    def _rate_without(self, card: str, plan: int | None) -> float:
        """Return what he wins when the next of his rivals follows a plan; or with None, once he has practised."""
        if (card, plan) not in self._rates:
            teams = teams_of(self._match)
            each = (_GAMES if plan is None else _PLAN_GAMES) // len(teams)
            wins = []
            for p in self._seats:
                players: list[Player] = [with_file(one, self._file) for one in self._match.players]
                if plan is None:
                    players[p] = with_file(players[p], self._practised(card))
                for q in [q for q in (*self._seats[p:], *self._seats[:p]) if teams[q] != teams[p]][:1]:
                    players[q] = replace(players[q], plan=plan)
                table: Any = seating(self._match, players)
                games = range(p * each, (p + 1) * each)
                outcomes = self._sampler.outcomes(table.denying(self._sources, self._rows[card], p), games)
                wins.append(has_won(outcomes, len(teams))[:, p].mean())
            self._rates[card, plan] = float(np.mean(wins))
        return self._rates[card, plan]

    def _revised(self, row: dict[Any, Any], is_suspect: bool, z: float) -> dict[Any, Any]:
        def winning(rate: float, games: int) -> dict[Any, Any]:
            loss = row["effect"] + row["win_rate"] - rate
            error = np.hypot(row["error"], ((rate * (1 - rate) + 0.01) / games) ** 0.5)
            return row | {
                "win_rate": rate,
                "effect": loss,
                "low": loss - z * error,
                "high": loss + z * error,
                "error": error,
            }

        for place, plan in enumerate(header_of(self._file).plans):
            for times in [times for _, move, times in plan.moves if move == row["id"].casefold()][:1]:
                against = winning(self._rate_without(row["id"], place), _PLAN_GAMES)
                if against["effect"] - _SURE * against["error"] > max(row["effect"], row["most"]):
                    rival = f"against a rival who takes up to {times} from round {max(plan.first_round, 1)} on"
                    return against | {"where": f"{row['where']}, {rival}"}
        if is_suspect:
            after = winning(self._rate_without(row["id"], None), _GAMES)
            if after["effect"] < row["effect"] - 2 * after["error"]:
                return after
        return row

    def revised(self, ways: pd.DataFrame, z: float) -> pd.DataFrame:
        """Only a card that could be flagged is worth the time, and only the most needed are worth a training."""
        seem_needed = ways[(ways.scale == NEEDED) & (ways.effect + ways.error > ways.most)]
        seem_needed = seem_needed[seem_needed.effect > _SURE * seem_needed.error]
        suspects = set(seem_needed.sort_values("effect").tail(_MOST_CARDS).id)
        rows: list[Any] = ways.to_dict("records")
        return ways_of(self._revised(row, row["id"] in suspects, z) if row["scale"] == NEEDED else row for row in rows)
