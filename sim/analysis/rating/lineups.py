"""The power of cards that are chosen: each is put into the same lineups as the others of its kind.

A score is a win, or half of one when nobody wins, so that equals score 50% however many games are drawn.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.ways import MAIN, as_way, joined
from sim.analysis.shared.naming import names_of
from sim.base.statistics import logistic, logistic_fit, z_for
from sim.contract.capabilities import FieldsTeams, unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.running.runner import Chunk
from sim.running.sampler import Sampler, blocks
from sim.running.watch import unfinished_code

_AT_ONCE = 10_000
# The games of lineups, kept while only fighters are edited: one that an edit does not touch need not play again.
Known = dict[Any, list[tuple[Totals, Any]]]


def half_points(winners: np.ndarray, p: int) -> np.ndarray:
    return 2 * (winners == p).astype(np.int16) + (winners < 0)


def _digest(chunk: Chunk) -> tuple[Totals, Any]:
    return chunk.totals(), np.array(chunk.outcomes.winner)


class Lineups:
    def __init__(
        self,
        match: Match,
        sampler: Sampler,
        sizes: Collection[int] = (1,),
        only: Collection[str] = (),
        known: Known | None = None,
    ) -> None:
        """`sizes` says whether it tries cards, pairs or both. With `only`, it tries the cards of those cards' kinds."""
        assert isinstance(match, FieldsTeams)
        self._match = match
        self._sampler = sampler
        self._names = names_of(match)
        self._known = known
        wanted = [trial for trial in match.trials() if trial.plays and len(trial.cards) in sizes]
        kinds = {trial.kind for trial in wanted if not only or trial.cards[0].id in only}
        self._trials = [trial for trial in wanted if trial.kind in kinds]
        lineups = dict.fromkeys(lineup for trial in self._trials for lineup, _ in trial.plays)
        self._totals = {lineup: Totals(sampler.seed) for lineup in lineups}
        self._scale = np.array([1 / (2 * len(trial.plays)) for trial in self._trials])
        self._sums = np.zeros(len(self._trials))
        self._products = np.zeros((len(self._trials),) * 2)
        self._each = 0

    @property
    def games(self) -> int:
        return self._each * len(self._totals)

    @property
    def finished(self) -> float:
        return self._finished(self._totals)

    def _finished(self, lineups: Collection[Any]) -> float:
        code = unfinished_code(self._match)
        return 1 - sum(self._totals[one].endings[code] for one in lineups) / max(self._each * len(lineups), 1)

    def _winners(self, lineup: Any, games: range) -> Any:
        known = {} if self._known is None else self._known
        key = (lineup, self._sampler.seed, games)
        if key not in known:
            known[key] = list(self._sampler.watched(self._match.fielding(lineup), games, _digest))
        for totals, _ in known[key]:
            self._totals[lineup].add(totals)
        return np.concatenate([winners for _, winners in known[key]])

    def extend(self, games: range) -> None:
        """They are shared among the lineups."""
        for block in blocks(range(self._each, -(-games.stop // len(self._totals)) if self._totals else 0)):
            winners = {lineup: self._winners(lineup, block) for lineup in self._totals}
            for part in (slice(start, start + _AT_ONCE) for start in range(0, len(block), _AT_ONCE)):
                points = [sum(half_points(winners[one][part], p) for one, p in trial.plays) for trial in self._trials]
                columns = np.array(points, float).reshape(len(points), -1)
                self._sums += columns.sum(axis=1)
                self._products += columns @ columns.T
            self._each = block.stop

    def _contrasts(self, weights: np.ndarray, alpha: float) -> dict[str, Any]:
        """For each row of weights on the trials' scores."""
        weights = weights * self._scale
        n = self._each
        z = z_for(alpha, 1)
        effect = weights @ self._sums / n
        variance = np.maximum(
            np.einsum("ri,ij,rj->r", weights, self._products, weights, optimize=True) / n - effect**2, 0
        )
        margin = z * np.sqrt(variance / n + (z / n) ** 2)
        return {"effect": effect, "low": effect - margin, "high": effect + margin, "error": margin / z}

    def _scores(self, chosen: list[int]) -> dict[str, Any]:
        games = [self._each * len(self._trials[i].plays) for i in chosen]
        return {"games": games, "win_rate": (self._sums * self._scale / self._each)[chosen]}

    def ways(self, alpha: float) -> pd.DataFrame:
        if not self._trials:
            return joined([])
        kinds = np.array([trial.kind if len(trial.cards) == 1 else "" for trial in self._trials])
        singles = np.flatnonzero(kinds != "").tolist()
        alike = kinds[singles, None] == kinds
        weights = np.eye(len(kinds))[singles] - alike / alike.sum(axis=1, keepdims=True)
        trials = [self._trials[i] for i in singles]
        named = [(trial.cards[0].id, trial.kind, self._names[trial.cards[0].id]) for trial in trials]
        table = pd.DataFrame(named, columns=["id", "kind", "name"])
        table = table.assign(
            **self._scores(singles),
            **self._contrasts(weights, alpha),
            finished=[self._finished([lineup for lineup, _ in trial.plays]) for trial in trials],
            idle=table.id.isin(self.unused()),
        )
        return as_way(table, MAIN, "")

    def combos(self, alpha: float) -> pd.DataFrame:
        """A pair's score, less what it would be if each card multiplied the odds alike in all its pairs."""
        pairs = {trial.cards: i for i, trial in enumerate(self._trials) if len(trial.cards) == 2}
        chosen = list(pairs.values())
        cards = list(dict.fromkeys(card for pair in pairs for card in pair))
        members = np.array([[pair.count(card) for card in cards] for pair in pairs]).reshape(len(pairs), len(cards))
        scores = self._scores(chosen)
        # A drawn game is added to keep the odds finite.
        smoothed = (scores["win_rate"] * self._each + 0.5) / (self._each + 1)
        # The scores if each card only multiplied the odds, and how each of those moves with each real score.
        strengths, response = logistic_fit(members, smoothed)
        expected = logistic(members @ strengths)
        following = (members * (expected * (1 - expected))[:, None]) @ response
        weights = (np.eye(len(pairs)) - following) @ np.eye(len(self._trials))[chosen]
        linear = self._contrasts(weights, alpha / max(len(weights), 1))
        effect = smoothed - expected
        margin = linear["high"] - linear["effect"]
        named = [(a.id, b.id, self._names[a.id], self._names[b.id]) for a, b in pairs]
        table = pd.DataFrame(named, columns=["first", "second", "first_name", "second_name"])
        return table.assign(**scores, effect=effect, low=effect - margin, high=effect + margin)

    def unused(self) -> set[str]:
        def idle(trial: Any) -> bool:
            key = trial.cards[0].id.casefold()
            return all(key in unused_cards(self._match.fielding(one), self._totals[one]) for one, _ in trial.plays)

        return {trial.cards[0].id for trial in self._trials if len(trial.cards) == 1 and idle(trial)}
