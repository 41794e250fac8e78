"""For `tune`: a linear model of each card's power, and the cheapest edits that those models promise."""

from itertools import product
from typing import Any, NamedTuple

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
_LEAST_SPREAD = 0.125  # Of the tolerance. A stat that does little for most cards may matter on one.
_DRIFT = 0.05  # Of the tolerance: how far a card's level moves from round to round as the others are edited.
# In steps: what it is worth to get within the tolerance in one role, and to get a whole tolerance nearer to it.
ARRIVING = 6
NEARING = 4
TOUCHING = 1  # What it costs to edit one more card at all.
_AIMS = np.linspace(0.2, 0.8, 13)  # Quantiles of the cards' levels.
_FOLLOWED = 3


class Menu(NamedTuple):
    """Edits of one card, the cheapest first. `levels`, `doubts` and `room` have a column for each role."""

    steps: np.ndarray
    sizes: np.ndarray
    levels: np.ndarray
    doubts: np.ndarray
    room: np.ndarray

    def costs(self, centres: np.ndarray, tolerance: float) -> np.ndarray:
        """Return the cost of each edit, if the median card is at these levels."""
        off = np.abs(self.levels - centres)
        beyond = off + self.doubts - self.room
        # Where no edit is safely inside, one that is probably inside still earns half.
        outside = np.mean([off > self.room, beyond > 0], axis=0)
        return self.sizes + np.nansum(ARRIVING * outside + (NEARING * beyond.clip(0) + 0.1 * off) / tolerance, axis=1)


class Fit:
    """One card's power, as its own level plus a slope for each step of its open fields.

    Each of its roles has a model of its own, since an edit may be worth more in one role than in another.
    A card with no open field has one too, as it still counts for the median.
    """

    def __init__(self, row: Row, stats: list[Stat], worth: pd.DataFrame, design: Design, tolerance: float) -> None:
        own = [stat for stat in stats if stat.table == row.spec.name]
        own = [stat for stat in own if isinstance(getattr(row.card, stat.columns[0]), int)]  # Not blank, nor a word.
        stats = [stat for stat in own if stat.columns[0] not in row.card.locked]
        self.is_held = len(stats) < len(own) or not own
        self._keeps_sum = row.spec.name in design.budgeted
        moving = [stat for stat in stats if worth.low[stat.name] > 0 or worth.high[stat.name] < 0]
        if moving and not self._keeps_sum:
            stats = moving
        stats = sorted(stats, key=lambda stat: -abs(worth.gain[stat.name]))[:PROBED]
        self.row = row
        self.fields = [stat.columns[0] for stat in stats]
        self._design = design
        self._tolerance = tolerance
        self._values = np.array([getattr(row.card, name) for name in self.fields], int)
        kinds = [kind_of(row.spec.model, name) for name in self.fields]
        least = [kind.low if stat.least is None else stat.least for stat, kind in zip(stats, kinds, strict=True)]
        self._least = np.minimum(least, self._values)
        self._most = np.array([kind.high for kind in kinds])
        known = worth.loc[[stat.name for stat in stats]]
        self.slopes = known.gain.to_numpy(float)
        spread = _SLOPE_SPREAD * (np.abs(self.slopes) + np.abs(self.slopes).max(initial=0)) / 2
        self._spread = np.hypot(spread, (known.high - known.low).to_numpy(float) / 4).clip(_LEAST_SPREAD * tolerance)
        self.steps = np.zeros(len(stats), int)
        self.seen: dict[str, list[tuple[Any, float, float]]] = {}  # By role: steps, level and standard error.

    @property
    def first_level(self) -> float:
        """Return the card's power before any edit, in the role where it is furthest from fair."""
        return max((seen[0][1] for seen in self.seen.values()), key=abs)

    def _posterior(self, role: str) -> tuple[Any, Any]:
        """A round counts for less as it ages, since other cards change; and from afar, since win rates bend."""
        precision = np.diag([1e-2, *self._spread**-2])
        pull = precision @ [0, *self.slopes]
        for age, (steps, level, error) in enumerate(reversed(self.seen[role])):
            bend = (level - self.seen[role][-1][1]) ** 2
            x = np.array([1, *steps])
            weight = 1 / (error**2 + age * (_DRIFT * self._tolerance) ** 2 + bend**2)
            precision = precision + weight * np.outer(x, x)
            pull = pull + weight * level * x
        covariance = np.linalg.inv(precision)
        return covariance @ pull, covariance

    def expected(self, steps: np.ndarray, role: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the level that each row of steps should give it, and the variance of that; or NaN in a new role."""
        if role not in self.seen:
            return np.full(len(steps), np.nan), np.full(len(steps), np.nan)
        mean, covariance = self._posterior(role)
        x = np.column_stack([np.ones(len(steps)), steps])
        return x @ mean, ((x @ covariance) * x).sum(axis=1)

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

    def probe(self, field: int) -> None:
        """Plan a trial of two steps of one field towards fair, if the card is out, to learn its own slope."""
        level = self.first_level
        steps = np.zeros((3, len(self.fields)), int)
        if field < len(self.fields) and abs(level) > self._tolerance:
            steps[:, field] = -np.sign(level * self.slopes[field]) * np.array([2, 1, 0])
        self.steps = self.allowed(steps)[0]

    def menu(self, roles: list[str], caution: float) -> Menu:
        """List what is worth considering in this round: for each level that the card could have, the cheapest way."""
        tolerance = self._tolerance
        steps = self._options(self._posterior(MAIN)[0][1:])
        errors = {role: seen[-1][2] for role, seen in self.seen.items()}
        is_noise = all(abs(self._posterior(role)[0][0]) < 2 * error for role, error in errors.items())
        if is_noise and errors[MAIN] > tolerance / 4:
            steps = 0 * steps[:1]  # So few games cannot tell that anything is wrong.
        cost = np.abs(steps).sum(axis=1) + 0.02 * (steps**2).sum(axis=1) + 0.2 * (steps != self.steps).any(axis=1)
        cost += TOUCHING * steps.any(axis=1)
        order = np.argsort(cost, kind="stable")
        levels, variances = np.transpose([self.expected(steps[order], role) for role in roles], (1, 2, 0))
        doubts = caution * np.sqrt(variances)
        is_new = ~pd.DataFrame(np.rint(np.hstack([levels, doubts]) * 20 / tolerance)).duplicated().to_numpy()
        # A further role is out of line only by more than chance explains.
        chance = np.array([2 * errors.get(role, 0) * (role != MAIN) for role in roles])
        room = max(tolerance - 1.5 * errors[MAIN], tolerance / 2) + chance
        return Menu(steps[order][is_new], cost[order][is_new], levels[is_new], doubts[is_new], room)

    def move(self, gap: float) -> None:
        """Take the fewest steps that add about `gap` to its power as it is now, or else come nearest to that."""
        slopes = self._posterior(MAIN)[0][1:]
        steps = self._options(slopes)
        miss = np.maximum(np.abs((steps - self.steps) @ slopes - gap) / self._tolerance - 0.5, 0)
        self.steps = steps[np.argmin(np.abs(steps).sum(axis=1) + ARRIVING * NEARING * miss)]

    def changes(self) -> dict[str, int]:
        return {
            f"{self.row.card.id}.{name}": int(value + step)
            for name, value, step in zip(self.fields, self._values, self.steps, strict=True)
            if step
        }


def plan(fits: list[Fit], tolerance: float, caution: float) -> None:
    """Choose the cheapest edits for the cards of one kind.

    The edits move the median card, beside which all are measured. So several places for it are tried, and each is
    followed to where the edits that it calls for would put it.
    """
    roles = list(dict.fromkeys(role for fit in fits for role in fit.seen))
    menus = [fit.menu(roles, caution) for fit in fits]
    plans = []
    for centres in np.nanquantile([menu.levels[0] for menu in menus], _AIMS, axis=0):
        for _ in range(_FOLLOWED):
            picks = [int(np.argmin(menu.costs(centres, tolerance))) for menu in menus]
            chosen = list(zip(menus, picks, strict=True))
            centres = np.nanmedian([menu.levels[pick] for menu, pick in chosen], axis=0)
            plans.append((sum(menu.costs(centres, tolerance)[pick] for menu, pick in chosen), picks))
    for fit, menu, pick in zip(fits, menus, min(plans)[1], strict=True):
        fit.steps = menu.steps[pick]
