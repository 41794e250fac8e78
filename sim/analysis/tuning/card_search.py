"""Mending one card. Each of its numbers is tried alone, and then the small edits that those trials promise most of."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.ways import bands_of, beside_cost
from sim.analysis.tuning.card_model import CardModel, Steps
from sim.analysis.tuning.knobs import Knob, cells_after, is_allowed, knobs_of
from sim.contract.design import Design
from sim.sheets.rows.tables import Row

MOST_FIXES = 3
_TRIES = 12
_COMBINED = 5
_LEAST_WORTH = 0.5  # Of the tolerance.
_HOPELESS = 3  # Tolerances outside its band.
_NEAR = range(-3, 4)
_INSIDE = 0.35  # Of the tolerance: how far inside its band an estimate should be, so that fresh games agree.
# The card's ways after these edits of its cells; or None if the game refuses them.
Measure = Callable[[dict[str, int | str]], pd.DataFrame | None]


def _size(steps: Steps) -> int:
    return sum(abs(step) + 1 for step in steps if step)


class CardSearch:
    def __init__(self, row: Row, design: Design, tolerance: float, measure: Measure) -> None:
        self._row = row
        self._design = design
        self._tolerance = tolerance
        self._measure = measure
        self._knobs: list[Knob] = knobs_of(row, design)
        self._none = (0,) * len(self._knobs)
        self._seen: dict[Steps, Any] = {}  # The effect and its error in each of the card's ways.

    def _begin(self) -> None:
        ways = self._measure({})
        assert ways is not None
        least, most = bands_of(ways, self._tolerance) - (ways.effect - beside_cost(ways)).to_numpy(float)
        margin = _INSIDE * self._tolerance
        self._ways = list(ways.way)
        self._band = (least + margin, most - margin)
        self._note(self._none, ways)

    def _note(self, steps: Steps, ways: pd.DataFrame | None) -> None:
        figures = pd.DataFrame() if ways is None else ways.assign(effect=beside_cost(ways)).set_index("way")
        self._seen[steps] = figures.reindex(index=self._ways, columns=["effect", "error"]).to_numpy(float)

    def _miss(self, effects: np.ndarray) -> float:
        """How far its ways are from well within their bands."""
        return float(np.nan_to_num(np.maximum(self._band[0] - effects, effects - self._band[1]), nan=9).clip(0).sum())

    def _try(self, steps: Steps) -> None:
        self._note(steps, self._measure(cells_after(self._row, self._knobs, steps)))

    def _steps(self, moves: dict[int, int]) -> Steps:
        return tuple(moves.get(k, 0) for k in range(len(self._knobs)))

    def _gains(self, k: int, model: CardModel, tried: Collection[Steps]) -> dict[int, Any]:
        """What each step of one number should do, if any could be tried."""
        if not any(steps[k] for steps in tried):
            return {}
        reach = self._knobs[k].reach
        effects = model.expected([self._steps({k: step}) for step in reach])
        return dict(zip(reach, effects - effects[reach.index(0)], strict=True))

    def _model(self) -> tuple[CardModel, list[Steps]]:
        """Return the model of the trials that gave figures, and those trials."""
        known = {steps: figures for steps, figures in self._seen.items() if np.isfinite(figures[:, 0]).all()}
        effects, errors = np.transpose(list(known.values()), (2, 0, 1))
        return CardModel(list(known), effects, np.fmin(errors, 1), _LEAST_WORTH * self._tolerance), list(known)

    def _options(self) -> Iterator[tuple[Steps, float]]:
        """Edits of one number, of two or three of the strongest, or of many alike, with their expected misses."""
        model, known = self._model()
        fitted = dict.fromkeys(self._seen, np.array(np.nan)) | dict(zip(known, model.fitted, strict=True))
        gains = [self._gains(k, model, known) for k in range(len(self._knobs))]
        now = fitted[self._none]
        best = [min((self._miss(now + gain) for gain in own.values()), default=9) for own in gains]
        strongest = sorted(range(len(gains)), key=lambda k: best[k])
        strongest = strongest if self._row.spec.name in self._design.budgeted else strongest[:_COMBINED]
        groups = [*((k,) for k in range(len(gains))), *combinations(strongest, 2), *combinations(strongest[:4], 3)]
        edits = []
        for group in groups:
            ranges = [[step for step in gains[k] if step and (len(group) == 1 or step in _NEAR)] for k in group]
            edits += [dict(zip(group, own, strict=True)) for own in product(*ranges)]
        for moves in (*edits, *self._broad_edits(now, gains, best)):
            if is_allowed(self._row, self._knobs, steps := self._steps(moves), self._design):
                yield steps, self._miss(fitted.get(steps, now + sum(gains[k][step] for k, step in moves.items())))

    def _broad_edits(self, now: Any, gains: list[dict[int, Any]], best: list[float]) -> Iterator[dict[int, int]]:
        """For a card that is too good all round: four or more of its numbers, all moved alike towards fair."""
        helping = sorted((k for k in range(len(gains)) if best[k] < self._miss(now)), key=lambda k: best[k])
        ways = {k: np.sign(min(gains[k], key=lambda step: self._miss(now + gains[k][step]))) for k in helping}
        for count, far in product(range(4, len(helping) + 1), range(1, _NEAR.stop + 1)):
            yield {k: int(np.clip(far * ways[k], min(gains[k]), max(gains[k]))) for k in helping[:count]}

    def _cost(self, steps: Steps, miss: float) -> float:
        return _size(steps) + 40 * miss / self._tolerance

    def _shortlist(self, options: dict[Steps, float]) -> list[Steps]:
        """The cheapest, each of which turns some number that those before it leave alone."""
        chosen: list[Steps] = []
        for steps in sorted(options, key=lambda steps: self._cost(steps, options[steps])):
            turned = set(np.flatnonzero(steps))
            if all(not (turned >= set(np.flatnonzero(one)) or turned <= set(np.flatnonzero(one))) for one in chosen):
                chosen.append(steps)
            if len(chosen) == MOST_FIXES:
                break
        return chosen

    def _is_hopeful(self, effects: np.ndarray) -> bool:
        return self._miss(effects) < _HOPELESS * self._tolerance * len(self._ways)

    def _onwards(self, steps: Steps) -> list[dict[str, int | str]]:
        """Return this edit, and then the same with its largest change a step further, a step back and two further.

        A step that would carry the card far across its band is not worth the training that its games need.
        """
        k = int(np.argmax(np.abs(steps)))
        near = ((*steps[:k], steps[k] + way * int(np.sign(steps[k])), *steps[k + 1 :]) for way in (1, -1, 2))
        row = self._row
        knobs = self._knobs
        allowed = [one for one in near if one[k] in knobs[k].reach and is_allowed(row, knobs, one, self._design)]
        effects = self._model()[0].expected(allowed)
        hopeful = [one for one, own in zip(allowed, effects, strict=True) if any(one) and self._is_hopeful(own)]
        return [cells_after(row, knobs, one) for one in (steps, *hopeful)]

    def fixes(self, must_mend: bool) -> list[list[dict[str, int | str]]]:
        """Up to three different edits of its cells, the best first. Each at least brings it nearer.

        With `must_mend`, those that clearly leave it outside are not offered. Each comes with its neighbours to fall
        back on, since the trials are rough, and a bot that has adapted may get more out of the card.
        """
        self._begin()
        if np.isnan(self._seen[self._none][:, 0]).any():
            return []
        for k, knob in enumerate(self._knobs):
            for step in knob.probes:
                self._try(self._steps({k: step}))
        for _ in range(_TRIES):
            if not (untried := [steps for steps in self._shortlist(dict(self._options())) if steps not in self._seen]):
                break
            self._try(untried[0])
        effects, errors = self._seen[self._none].T
        # In a rough trial, chance alone can put the right edit further out than the tolerance.
        luck = max(2 * errors.sum() - self._tolerance, 0) * must_mend
        most = min(0.8 * self._miss(effects), self._tolerance + luck if must_mend else np.inf)
        tried = {steps: miss for steps, miss in self._options() if steps in self._seen and miss < most}
        beyond_luck = {steps: max(miss - luck, 0) for steps, miss in tried.items()}
        return [self._onwards(steps) for steps in self._shortlist(beyond_luck)]
