"""For `tune`: a linear model of each card's power, and the cheapest edits that those models promise."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.ways import MAIN
from sim.analysis.tuning.knobs import keeps_order
from sim.contract.design import Design, Stat
from sim.sheets.cell_types import kind_of
from sim.sheets.rows.tables import Row

PROBED = 7
_KNOBS = 5
_REACH = 2
_SLOPE_SPREAD = 0.4  # How far one card's slope may be from its table's, as a share of that and of the steepest.
# In steps: what it is worth to get within the tolerance, and to get a whole tolerance nearer to it.
ARRIVING = 6
NEARING = 4
TOUCHING = 1  # What it costs to edit one more card at all.
_AIMS = np.linspace(0.2, 0.8, 13)  # Quantiles of the cards' levels.
_FOLLOWED = 3


class Fit:
    """One card's power, as its own level plus a slope for each step of its open fields.

    Each of its roles has a model of its own, since an edit may be worth more in one role than in another.
    """

    def __init__(self, row: Row, stats: list[Stat], worth: pd.DataFrame, design: Design) -> None:
        own = [stat for stat in stats if stat.table == row.spec.name]
        own = [stat for stat in own if isinstance(getattr(row.card, stat.columns[0]), int)]  # Not blank, nor a word.
        stats = [stat for stat in own if stat.columns[0] not in row.card.locked]
        self.is_held = len(stats) < len(own)
        self._keeps_sum = row.spec.name in design.budgeted
        moving = [stat for stat in stats if worth.low[stat.name] > 0 or worth.high[stat.name] < 0]
        if moving and not self._keeps_sum:
            stats = moving
        stats = sorted(stats, key=lambda stat: -abs(worth.gain[stat.name]))[:PROBED]
        self.row = row
        self.fields = [stat.columns[0] for stat in stats]
        self._design = design
        self._values = np.array([getattr(row.card, name) for name in self.fields], int)
        kinds = [kind_of(row.spec.model, name) for name in self.fields]
        least = [kind.low if stat.least is None else stat.least for stat, kind in zip(stats, kinds, strict=True)]
        self._least = np.minimum(least, self._values)
        self._most = np.array([kind.high for kind in kinds])
        known = worth.loc[[stat.name for stat in stats]]
        self.slopes = known.gain.to_numpy(float)
        spread = _SLOPE_SPREAD * (np.abs(self.slopes) + np.abs(self.slopes).max(initial=0)) / 2
        self._spread = np.hypot(spread, (known.high - known.low).to_numpy(float) / 4) + 1e-6
        self.steps = np.zeros(len(stats), int)
        self.seen: dict[str, list[tuple[Any, float, float]]] = {}  # By role: steps, level and standard error.

    @property
    def first_level(self) -> float:
        """Return the card's power before any edit, in the role where it is furthest from fair."""
        return max((seen[0][1] for seen in self.seen.values()), key=abs)

    def _posterior(self, drift: float, role: str = MAIN) -> tuple[Any, Any]:
        """A round counts for less as it ages, since other cards change; and from afar, since win rates bend."""
        precision = np.diag([1e-2, *self._spread**-2])
        pull = precision @ [0, *self.slopes]
        for age, (steps, level, error) in enumerate(reversed(self.seen[role])):
            bend = (level - self.seen[role][-1][1]) ** 2
            x = np.array([1, *steps])
            weight = 1 / (error**2 + age * drift**2 + bend**2)
            precision = precision + weight * np.outer(x, x)
            pull = pull + weight * level * x
        covariance = np.linalg.inv(precision)
        return covariance @ pull, covariance

    def _options(self, slopes: np.ndarray) -> np.ndarray:
        """Near the card as it was, and as it is now, in its steepest fields. A budget takes from the flattest."""
        order = np.argsort(-np.abs(slopes))
        knobs = [*order[: _KNOBS - 1], *order[_KNOBS - 1 :][-1:]] if self._keeps_sum else order[:_KNOBS]
        near = np.zeros(((2 * _REACH + 1) ** len(knobs), len(slopes)), int)
        near[:, knobs] = list(product(range(-_REACH, _REACH + 1), repeat=len(knobs)))
        return self.allowed(np.concatenate([near, near + self.steps]))

    def allowed(self, steps: np.ndarray) -> np.ndarray:
        values = self._values + steps
        legal = ((values >= self._least) & (values <= self._most)).all(axis=1)
        legal &= keeps_order(self.row, dict(zip(self.fields, values.T, strict=True)), self._design)
        return steps[legal & ((steps.sum(axis=1) == 0) | (not self._keeps_sum))]

    def probe(self, field: int, tolerance: float) -> None:
        """Plan a trial of two steps of one field towards fair, if the card is out, to learn its own slope."""
        level = self.first_level
        steps = np.zeros((3, len(self.fields)), int)
        if field < len(self.fields) and abs(level) > tolerance:
            steps[:, field] = -np.sign(level * self.slopes[field]) * np.array([2, 1, 0])
        self.steps = self.allowed(steps)[0]

    def weigh(self, tolerance: float, caution: float) -> None:
        """List what is worth considering in this round: for each level that the card could have, the cheapest way."""
        models = {role: self._posterior(tolerance / 20, role) for role in self.seen}
        errors = {role: seen[-1][2] for role, seen in self.seen.items()}
        steps = self._options(models[MAIN][0][1:])
        error = errors[MAIN]
        if error > tolerance / 4 and all(abs(mean[0]) < 2 * errors[role] for role, (mean, _) in models.items()):
            steps = 0 * steps[:1]  # So few games cannot tell that anything is wrong.
        x = np.column_stack([np.ones(len(steps)), steps])
        likely = np.array([x @ mean for mean, _ in models.values()])
        doubt = caution * np.array([np.sqrt(((x @ spread) * x).sum(axis=1)) for _, spread in models.values()])
        # A further role is out of line only by more than chance explains.
        chance = np.array([[2 * errors[role] * (role != MAIN)] for role in models])
        top = (likely - chance).max(axis=0)
        bottom = (likely + chance).min(axis=0)
        level = (top + bottom) / 2
        reach = (top - bottom) / 2
        wary_reach = (np.abs(likely - level) + doubt - chance).max(axis=0)
        cost = np.abs(steps).sum(axis=1) + 0.02 * (steps**2).sum(axis=1) + 0.2 * (steps != self.steps).any(axis=1)
        cost += TOUCHING * steps.any(axis=1)
        order = np.argsort(cost, kind="stable")
        firsts = np.unique(np.rint((level + 1j * wary_reach)[order] * 20 / tolerance), return_index=True)[1]
        kept = order[np.sort(firsts)]
        room = max(tolerance - 1.5 * error, tolerance / 2)
        self._menu = steps[kept], level[kept], room - reach[kept], room - wary_reach[kept], cost[kept]

    def move(self, gap: float, tolerance: float) -> None:
        """Take the fewest steps that add about `gap` to its power as it is now, or else come nearest to that."""
        slopes = self._posterior(tolerance / 20)[0][1:]
        steps = self._options(slopes)
        miss = np.maximum(np.abs((steps - self.steps) @ slopes - gap) / tolerance - 0.5, 0)
        self.steps = steps[np.argmin(np.abs(steps).sum(axis=1) + ARRIVING * NEARING * miss)]

    def costs(self, centre: Any, tolerance: float) -> np.ndarray:
        """Return the cost of each thing on its menu, if the median card is at `centre`."""
        _, level, room, safe_room, cost = self._menu
        off = np.abs(level - centre)
        # Where no edit is safely inside, one that is probably inside still earns half.
        outside = np.mean([off > room, off > safe_room], axis=0)
        return cost + ARRIVING * outside + (NEARING * np.maximum(off - safe_room, 0) + 0.1 * off) / tolerance

    @property
    def options(self) -> np.ndarray:
        return self._menu[0]

    @property
    def levels(self) -> np.ndarray:
        """Return where each of its options would put it. The first is the cheapest."""
        return self._menu[1]

    def changes(self) -> dict[str, int]:
        return {
            f"{self.row.card.id}.{name}": int(value + step)
            for name, value, step in zip(self.fields, self._values, self.steps, strict=True)
            if step
        }


def _picks_for(fits: list[Fit], centre: float, tolerance: float) -> list[int]:
    return [int(np.argmin(fit.costs(centre, tolerance))) for fit in fits]


def plan(fits: list[Fit], fixed: list[float], tolerance: float) -> None:
    """Choose the cheapest edits for the cards of one kind. `fixed` has the levels of those that cannot be edited.

    The edits move the median card, beside which all are measured. So several places for it are tried, and each is
    followed to where the edits that it calls for would put it.
    """
    plans = []
    for centre in np.quantile([*fixed, *(fit.levels[0] for fit in fits)], _AIMS):
        for _ in range(_FOLLOWED):
            picks = _picks_for(fits, centre, tolerance)
            centre = np.median([*fixed, *(fit.levels[pick] for fit, pick in zip(fits, picks, strict=True))])
            cost = sum(fit.costs(centre, tolerance)[pick] for fit, pick in zip(fits, picks, strict=True))
            plans.append((cost + ARRIVING * sum(abs(level - centre) > tolerance for level in fixed), picks))
    for fit, pick in zip(fits, min(plans)[1], strict=True):
        fit.steps = fit.options[pick]
