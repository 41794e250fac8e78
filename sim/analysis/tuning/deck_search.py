"""Tuning all the cards' stats together. Each card has a linear model, which every round of games sharpens."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.tuning.fits import ARRIVING, NEARING, PROBED, TOUCHING, Fit, plan
from sim.analysis.tuning.mending import with_excess
from sim.analysis.tuning.rounds import levels, roles
from sim.contract.game import Match
from sim.loading.matches import varied

# By round: how many of its own standard errors a prediction must keep from the edge. Early rounds try the cheapest.
_CAUTION = (0, 0, 0, 0, 0.5, 0.5, 1, 1.5, 2)
_NUDGES = 30
_LEVELLINGS = 8
_Tried = tuple[float, list[Any], pd.DataFrame]  # A plan's cost, its steps, and each card's effect by id.


def edited(match: Match, fits: list[Fit]) -> Match:
    return varied(match, {name: value for fit in fits for name, value in fit.changes().items()}, what_if=False)


class Search:
    """A plan is each card's steps. Its cost is their number, and more for each role that it leaves outside."""

    def __init__(
        self, match: Match, fits: list[Fit], tolerance: float, measure: Callable[[Match], pd.DataFrame]
    ) -> None:
        self._match = match
        self._fits = fits
        self._tolerance = tolerance
        self._measure = measure
        self._tried: list[_Tried] = []
        self.anchors: list[str] = []  # The locked cards that the others were moved towards.

    def _take(self, steps: list[Any]) -> None:
        for fit, own in zip(self._fits, steps, strict=True):
            fit.steps = own

    def _learn(self, rows: pd.DataFrame) -> None:
        """Show each card's model its effects, with what the edits did to the median card added back.

        That is how far the cards fall short of their models, above all those whose models are surest.
        """
        fits = {fit.row.card.id: fit for fit in self._fits}
        for _, own in rows[rows.id.isin(fits)].groupby(["kind", "way"], sort=False):
            role = own.way.iloc[0]
            expected, variances = np.hstack([fits[card].expected(fits[card].steps[None], role) for card in own.id])
            weights = np.nan_to_num(1 / (variances + own.error.to_numpy() ** 2))
            centre = np.nansum(weights * (expected - own.effect)) / weights.sum() if weights.any() else 0
            for card, effect, error in zip(own.id, own.effect, own.error, strict=True):
                fits[card].seen.setdefault(role, []).append((fits[card].steps, effect + centre, error))

    def _try(self, ways: pd.DataFrame | None = None) -> None:
        if ways is None:
            ways = self._measure(edited(self._match, self._fits))
        rows = roles(ways)
        over = with_excess(rows, self._tolerance).beyond.clip(lower=0) / self._tolerance
        steps = [fit.steps for fit in self._fits]
        size = sum(abs(own).sum() + TOUCHING * own.any() for own in steps)
        cost = size + ARRIVING * (over > 0).sum() + NEARING * over.sum()
        self._tried.append((cost, steps, levels(ways, self._tolerance).set_index("id")))
        self._learn(rows)

    def _follow_models(self) -> None:
        for field in range(PROBED):
            for fit in self._fits:
                fit.probe(field)
            if any(fit.steps.any() for fit in self._fits):
                self._try()
        for caution in _CAUTION:
            last = self._tried[-1][1]
            for kind in dict.fromkeys(fit.row.spec.kind for fit in self._fits):
                plan([fit for fit in self._fits if fit.row.spec.kind == kind], self._tolerance, caution)
            settled = all((fit.steps == steps).all() for fit, steps in zip(self._fits, last, strict=True))
            if settled and (caution >= 1 or not any(steps.any() for steps in last)):
                return
            self._try()

    def _nudges(self, steps: list[Any], rows: pd.DataFrame) -> Iterator[list[Any]]:
        """One step towards fair for one card that is outside, the worst first."""
        effects = [rows.effect.get(fit.row.card.id, 0) for fit in self._fits]
        for i in sorted(range(len(effects)), key=lambda i: -abs(effects[i])):
            towards = -np.diag(np.sign(effects[i] * self._fits[i].slopes)).astype(int)[:2]
            if abs(effects[i]) > self._tolerance:
                for own in self._fits[i].allowed(steps[i] + towards):
                    yield [*steps[:i], own, *steps[i + 1 :]]

    def _nudge(self, start: _Tried) -> None:
        """Where a step is worth tens of points, no linear model holds. So keep whatever single step helps."""
        waiting = self._nudges(*start[1:])
        for _ in range(_NUDGES):
            if (steps := next(waiting, None)) is None:
                return
            self._take(steps)
            self._try()
            if self._tried[-1][0] < start[0]:
                start = self._tried[-1]
                waiting = self._nudges(*start[1:])

    def _outside(self, tried: _Tried) -> int:
        return int((tried[2].effect.abs() > self._tolerance).sum())

    def _anchors(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Locked cards that are clearly outside, in the kinds where one median could suit them all."""
        free = [fit.row.card.id for fit in self._fits if not fit.is_held]
        held = rows[~rows.index.isin(free) & (rows.effect.abs() > self._tolerance + 2 * rows.error)]
        return held.groupby("kind").filter(lambda kind: np.ptp(kind.effect) < 2 * self._tolerance)

    def _level(self, start: _Tried) -> _Tried:
        """Move the other cards towards those that cannot come to them. No one edit pays for that, so `plan` never does.

        It takes many edits, so it is kept only if it leaves fewer cards outside.
        """
        anchors = self._anchors(start[2])
        now = start
        best = start
        movers = [f for f in self._fits if f.row.spec.kind in set(anchors.kind) and f.row.card.id not in anchors.index]
        self._take(start[1])
        for _ in range(_LEVELLINGS):
            rows = now[2]
            aims = rows[rows.index.isin(anchors.index)].groupby("kind").effect.agg(["min", "max"]).mean(axis=1)
            for fit in (fit for fit in movers if fit.row.card.id in rows.index and fit.row.spec.kind in aims):
                fit.move(aims[fit.row.spec.kind] - rows.effect[fit.row.card.id])
            if all((fit.steps == steps).all() for fit, steps in zip(self._fits, now[1], strict=True)):
                break
            self._try()
            now = self._tried[-1]
            if self._outside(now) < self._outside(best):
                best = now
                self.anchors = list(anchors.name)
            if not self._outside(now):
                break
        return best

    def best_so_far(self) -> pd.DataFrame | None:
        """Take the plan that left the fewest cards outside, and give its effects."""
        best = min(self._tried, key=lambda tried: (self._outside(tried), tried[0]), default=None)
        if best is None:
            return None
        self._take(best[1])
        return best[2].reset_index()

    def run(self, ways: pd.DataFrame) -> None:
        self._try(ways)
        self._follow_models()
        last = self._tried[-1]
        if not self._match.game.design.dealt and (last[2].effect.abs() > self._tolerance).any():
            self._nudge(min(self._tried, key=itemgetter(0)))
            self._nudge(self._tried[0])
        # An earlier plan that is only a little cheaper may owe that to luck.
        best = min(self._tried, key=itemgetter(0))
        self._take(self._level(best if last[0] > 1.1 * best[0] + ARRIVING else last)[1])
