"""The power of fighters that players name: each is put into the same lineups as the others of its kind.

A score is a win, or half of one when nobody wins, so that equals score 50% however many games are drawn.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.gauge import Gauge, IdleIn, beside_median
from sim.analysis.rating.ways import MAIN, as_way, joined
from sim.base.statistics import logistic, logistic_fit, z_for
from sim.contract.capabilities import FieldsTeams, unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.running.runner import Chunk
from sim.running.sampler import Sampler, blocks

_AT_ONCE = 10_000
_SHORT = 2000  # Games of one lineup.
# The games of lineups, kept while only fighters are edited: one that an edit does not touch need not play again.
Known = dict[Any, list[tuple[Totals, Any]]]


def half_points(winners: np.ndarray, p: int) -> np.ndarray:
    return 2 * (winners == p).astype(np.int16) + (winners < 0)


def _digest(chunk: Chunk) -> tuple[Totals, Any]:
    return chunk.totals(), np.array(chunk.outcomes.winner)


class Lineups(Gauge):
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
        self._known = known
        wanted = [trial for trial in match.trials() if trial.plays and len(trial.cards) in sizes]
        kinds = {trial.kind for trial in wanted if not only or trial.cards[0].id in only}
        self._trials = [trial for trial in wanted if trial.kind in kinds]
        lineups = dict.fromkeys(lineup for trial in self._trials for lineup, _ in trial.plays)
        super().__init__(match, sampler, len(lineups))
        self._fielding = match.fielding
        self._totals = dict(zip(lineups, self.totals, strict=True))
        self._scale = np.array([1 / (2 * len(trial.plays)) for trial in self._trials])
        self._sums = np.zeros(len(self._trials))
        self._products = np.zeros((len(self._trials),) * 2)
        self._each = 0

    def _winners(self, lineup: Any, games: range) -> Any:
        known = {} if self._known is None else self._known
        key = (lineup, self._sampler.seed, games)
        if key not in known:
            is_short = len(games) <= _SHORT and not any(one.searches for one in self.match.players)
            sampler = self._sampler.in_one_go(len(games)) if is_short else self._sampler
            known[key] = list(sampler.watched(self._fielding(lineup), games, _digest))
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

    def _covariance(self, z: float) -> Any:
        """Return that of the trials' scores. As in Wilson's interval, few games that never differ do not look sure."""
        n = self._each
        means = self._sums / n
        spread = (self._products / n - np.outer(means, means)) * np.outer(self._scale, self._scale)
        return spread / n + np.eye(len(means)) * (z / n) ** 2

    def _scores(self, chosen: list[int]) -> dict[str, Any]:
        games = [self._each * len(self._trials[i].plays) for i in chosen]
        return {"games": games, "win_rate": (self._sums * self._scale / self._each)[chosen]}

    def ways(self, alpha: float) -> pd.DataFrame:
        if not self._trials:
            return joined([])
        z = z_for(alpha, 1)
        singles = [i for i, trial in enumerate(self._trials) if len(trial.cards) == 1]
        trials = [self._trials[i] for i in singles]
        named = [(trial.cards[0].id, trial.kind, self._names[trial.cards[0].id]) for trial in trials]
        table = pd.DataFrame(named, columns=["id", "kind", "name"]).assign(**self._scores(singles))
        table = table.assign(
            effect=table.win_rate,
            low=table.win_rate - z,
            high=table.win_rate + z,
            error=1.0,
            finished=[self._finished([self._totals[lineup] for lineup, _ in trial.plays]) for trial in trials],
            idle=table.id.isin(self.unused()),
        )
        covariance = self._covariance(z)[np.ix_(singles, singles)]
        return as_way(beside_median(table, list(table.kind), [1] * len(table), covariance), MAIN, "")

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
        z = z_for(alpha, max(len(weights), 1))
        effect = smoothed - expected
        margin = z * np.sqrt(((weights @ self._covariance(z)) * weights).sum(axis=1))
        named = [(a.id, b.id, self._names[a.id], self._names[b.id]) for a, b in pairs]
        table = pd.DataFrame(named, columns=["first", "second", "first_name", "second_name"])
        return table.assign(**scores, effect=effect, low=effect - margin, high=effect + margin)

    def unused(self, idle_in: IdleIn = unused_cards) -> set[str]:
        def idle(trial: Any) -> bool:
            key = trial.cards[0].id.casefold()
            return all(key in idle_in(self._fielding(one), self._totals[one]) for one, _ in trial.plays)

        return {trial.cards[0].id for trial in self._trials if len(trial.cards) == 1 and idle(trial)}
