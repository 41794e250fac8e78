"""The power of cards that are chosen: each is put into the same lineups as the others of its kind.

A score is a win, or half of one when nobody wins, so that equals score 50% however many games are drawn.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from sim.base.statistics import paired, z_for
from sim.contract.capabilities import (
    FieldsTeams,
    unused_cards,
)
from sim.contract.design import Stat
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.running.runner import Chunk
from sim.running.sampler import Sampler, blocks

_AT_ONCE = 10_000


def _half_points(winners: Any, p: int) -> Any:
    return 2 * (winners == p).astype(np.int16) + (winners < 0)


def _digest(chunk: Chunk) -> tuple[Totals, Any]:
    return chunk.totals(), np.array(chunk.outcomes.winner)


class Lineups:
    def __init__(self, match: Match, sampler: Sampler, pairs: bool = True, only: Collection[str] = ()) -> None:
        assert isinstance(match, FieldsTeams)
        self._match, self._sampler = match, sampler
        wanted = (trial for trial in match.trials() if trial.plays and (pairs or len(trial.cards) == 1))
        self._trials = [trial for trial in wanted if not only or trial.cards[0].id in only]
        lineups = dict.fromkeys(lineup for trial in self._trials for lineup, _ in trial.plays)
        self._totals = {lineup: Totals(sampler.seed) for lineup in lineups}
        self._scale = np.array([1 / (2 * len(trial.plays)) for trial in self._trials])
        self._sums, self._products = np.zeros(len(self._trials)), np.zeros((len(self._trials),) * 2)
        self._each = 0

    @property
    def games(self) -> int:
        return self._each * len(self._totals)

    def _winners(self, lineup: Any, games: range) -> Any:
        parts = []
        for totals, winners in self._sampler.digests(
            self._match.fielding(lineup).job(self._sampler.seed), games, _digest
        ):
            self._totals[lineup].add(totals)
            parts.append(winners)
        return np.concatenate(parts)

    def extend(self, games: range) -> None:
        """They are shared among the lineups."""
        for block in blocks(range(self._each, -(-games.stop // max(len(self._totals), 1)))):
            winners = {lineup: self._winners(lineup, block) for lineup in self._totals}
            for part in (slice(start, start + _AT_ONCE) for start in range(0, len(block), _AT_ONCE)):
                points = [sum(_half_points(winners[one][part], p) for one, p in trial.plays) for trial in self._trials]
                columns = np.array(points, float).reshape(len(points), -1)
                self._sums += columns.sum(axis=1)
                self._products += columns @ columns.T
            self._each = block.stop

    def _contrasts(self, weights: Any, alpha: float) -> dict[str, Any]:
        """For each row of weights on the trials' scores."""
        weights, n, z = weights * self._scale, self._each, z_for(alpha, max(len(weights), 1))
        effect = weights @ self._sums / n
        variance = np.maximum(
            np.einsum("ri,ij,rj->r", weights, self._products, weights, optimize=True) / n - effect**2, 0
        )
        margin = z * np.sqrt(variance / n + (z / n) ** 2)
        return {"effect": effect, "low": effect - margin, "high": effect + margin, "error": margin / z}

    def _scores(self, chosen: list[int]) -> dict[str, Any]:
        games = [self._each * len(self._trials[i].plays) for i in chosen]
        return {"games": games, "win_rate": (self._sums * self._scale / self._each)[chosen]}

    def effects(self, alpha: float, together: bool = True) -> pd.DataFrame:
        kinds = np.array([trial.kind if len(trial.cards) == 1 else "" for trial in self._trials])
        singles = np.flatnonzero(kinds != "").tolist()
        alike = kinds[singles, None] == kinds
        weights = np.eye(len(kinds))[singles] - alike / alike.sum(axis=1, keepdims=True)
        named = [
            (trial.cards[0].id, trial.kind, trial.cards[0].name) for trial in self._trials if len(trial.cards) == 1
        ]
        table = pd.DataFrame(named, columns=["id", "kind", "name"])
        return table.assign(
            **self._scores(singles), **self._contrasts(weights, alpha * (1 if together else len(singles)))
        )

    def combos(self, alpha: float) -> pd.DataFrame:
        """In the square of all pairs: a pair's score, less its row's and its column's means, plus the whole's."""
        pairs = {trial.cards: i for i, trial in enumerate(self._trials) if len(trial.cards) == 2}
        cards = list(dict.fromkeys(card for pair in pairs for card in pair))
        square = np.zeros((len(cards), len(cards), len(self._trials)))
        for (a, b), i in pairs.items():
            square[cards.index(a), cards.index(b), i] = square[cards.index(b), cards.index(a), i] = 1
        for axis in (0, 1) if pairs else ():
            square = square - square.mean(axis=axis, keepdims=True)
        # A pair that cannot be fielded leaves a hole, and the means mean nothing then.
        pairs = pairs if len(pairs) == len(cards) * (len(cards) + 1) // 2 else {}
        weights = np.array([square[cards.index(a), cards.index(b)] for a, b in pairs]).reshape(-1, len(self._trials))
        named = [(a.id, b.id, a.name, b.name) for a, b in pairs]
        table = pd.DataFrame(named, columns=["first", "second", "first_name", "second_name"])
        return table.assign(**self._scores(list(pairs.values())), **self._contrasts(weights, alpha))

    def unused(self) -> set[str]:
        def idle(trial: Any) -> bool:
            key = trial.cards[0].id.casefold()
            return all(key in unused_cards(self._match.fielding(one), self._totals[one]) for one, _ in trial.plays)

        return {trial.cards[0].id for trial in self._trials if len(trial.cards) == 1 and idle(trial)}

    def stat_worth(self, stat: Stat, games: int) -> tuple[float, float, float]:
        """Half the way from a point less to a point more, for all of player 1's fighters, and shared among them."""
        team, *others = self._match.lineup()
        least = [0 if stat.table in self._match.game.design.budgeted else -np.inf] * len(team)

        def shifted(step: int) -> Any:
            updates = [
                {name: max(getattr(card, name) + step, low) for name in stat.columns}
                for card, low in zip(team, least, strict=True)
            ]
            return tuple(card.model_copy(update=update) for card, update in zip(team, updates, strict=True))

        down, up = shifted(-1), shifted(1)
        points = sum(getattr(a, stat.columns[0]) - getattr(b, stat.columns[0]) for a, b in zip(up, down, strict=True))
        matches, total, squares = [self._match.fielding((one, *others)) for one in (down, up)], 0, 0
        for block in blocks(range(games)):
            worse, better = (_half_points(self._sampler.outcomes(match, block)["winner"], 0) for match in matches)
            total, squares = total + int((better - worse).sum()), squares + int(((better - worse) ** 2).sum())
        worth, low, high = (value / (2 * points) for value in paired(total, squares, games))
        return worth, low, high
