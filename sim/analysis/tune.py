"""What is the smallest fix? Each card has a linear model of its own, which every round of games sharpens."""

from collections.abc import Callable
from itertools import count, product
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.deals import Deals
from sim.analysis.lab import Found, Lab, listed
from sim.analysis.lineups import Lineups
from sim.analysis.power import ALPHA, Gauge, stat_table, with_verdicts
from sim.content.fields import kind_of
from sim.content.tables import Row
from sim.engine.contract import Match
from sim.engine.design import Design, Stat
from sim.engine.matches import varied
from sim.engine.views import Column, Effects, Section

# By round: how many of its own standard errors a prediction must keep from the edge. Early rounds try the cheapest.
_CAUTION = (0, 0, 0, 0, 0.5, 0.5, 1, 1.5, 2)
_PROBED, _KNOBS, _REACH = 7, 5, 2
_SLOPE_SPREAD = 0.4  # How far one card's slope may be from its table's, as a share of that and of the steepest.
# In steps: what it is worth to get within the tolerance, and to get a whole tolerance nearer to it.
_ARRIVING, _NEARING = 6, 4
_BEND = 1.0
_PRICES = (0, -0.3, 0.3, -0.6, 0.6, -0.9, 0.9)
_SECTIONS = (
    Section(
        "edits",
        "Edits",
        "Each field that was changed.",
        "edits",
        (
            Column("name", "Card"),
            Column("field", "Field"),
            Column("before", "From", "count"),
            Column("after", "To", "count"),
        ),
        brief=40,
        top=True,
    ),
    Section(
        "power",
        "Card power after the edits",
        "On games that the search never saw.",
        "power",
        (
            Column("name", "Card"),
            Column("before", "Before", "points"),
            Column("effect", "After", "points"),
            Column("low", "Corrected interval", "margins"),
            Column("verdict", "Verdict"),
        ),
        Effects(("name",), "effect", "Points of win rate. Rings are from before the edits.", earlier="before"),
        brief=10,
    ),
)


class Fit:
    """One card's power, as its own level plus a slope for each step of its open fields."""

    def __init__(self, row: Row, stats: list[Stat], worth: pd.DataFrame, design: Design) -> None:
        stats = [stat for stat in stats if stat.table == row.spec.name and stat.columns[0] not in row.card.locked]
        self._keeps_sum = row.spec.name in design.budgeted
        moving = [stat for stat in stats if worth.low[stat.name] > 0 or worth.high[stat.name] < 0]
        stats = sorted(stats if self._keeps_sum else moving or stats, key=lambda stat: -abs(worth.gain[stat.name]))[
            :_PROBED
        ]
        self.row, self.fields, self._ordered = row, [stat.columns[0] for stat in stats], design.ordered
        self._values = np.array([getattr(row.card, name) for name in self.fields], int)
        kinds = [kind_of(row.spec.model, name) for name in self.fields]
        least = [kind.low if stat.least is None else stat.least for stat, kind in zip(stats, kinds, strict=True)]
        self._least, self._most = np.minimum(least, self._values), np.array([kind.high for kind in kinds])
        known = worth.loc[[stat.name for stat in stats]]
        self.slopes = known.gain.to_numpy(float)
        spread = _SLOPE_SPREAD * (np.abs(self.slopes) + np.abs(self.slopes).max(initial=0)) / 2
        self._spread = np.hypot(spread, (known.high - known.low).to_numpy(float) / 4) + 1e-6
        self.steps = np.zeros(len(stats), int)
        self.seen: list[tuple[Any, float, float]] = []  # Steps, level and standard error.

    def _posterior(self, drift: float) -> tuple[Any, Any]:
        """A round counts for less as it ages, since other cards change; and from afar, since win rates bend."""
        precision = np.diag([1e-2, *self._spread**-2])
        pull = precision @ [0, *self.slopes]
        for age, (steps, level, error) in enumerate(reversed(self.seen)):
            bend = _BEND * (level - self.seen[-1][1]) ** 2
            x, weight = np.array([1, *steps]), 1 / (error**2 + age * drift**2 + bend**2)
            precision, pull = precision + weight * np.outer(x, x), pull + weight * level * x
        covariance = np.linalg.inv(precision)
        return covariance @ pull, covariance

    def _options(self, slopes: Any) -> Any:
        """Near the card as it was, and as it is now, in its steepest fields. A budget takes from the flattest."""
        order = np.argsort(-np.abs(slopes))
        knobs = [*order[: _KNOBS - 1], *order[_KNOBS - 1 :][-1:]] if self._keeps_sum else order[:_KNOBS]
        near = np.zeros(((2 * _REACH + 1) ** len(knobs), len(slopes)), int)
        near[:, knobs] = list(product(range(-_REACH, _REACH + 1), repeat=len(knobs)))
        return self._allowed(np.concatenate([near, near + self.steps]))

    def _allowed(self, steps: Any) -> Any:
        values = self._values + steps
        allowed = ((values >= self._least) & (values <= self._most)).all(axis=1)
        edited = dict(zip(self.fields, values.T, strict=True))
        for names in (names for names in self._ordered if edited.keys() & names):
            old = [getattr(self.row.card, name) for name in names]
            allowed &= np.subtract(*(edited.get(name, was) for name, was in zip(names, old, strict=True))) <= max(
                old[0] - old[1], 0
            )
        return steps[allowed & ((steps.sum(axis=1) == 0) | (not self._keeps_sum))]

    def probe(self, field: int, tolerance: float) -> None:
        """If it is out, try two steps of one field towards fair, to learn this card's own slope."""
        level, steps = self.seen[0][1], np.zeros((3, len(self.fields)), int)
        if field < len(self.fields) and abs(level) > tolerance:
            steps[:, field] = -np.sign(level * self.slopes[field]) * np.array([2, 1, 0])
        self.steps = self._allowed(steps)[0]

    def weigh(self, tolerance: float, caution: float) -> None:
        """List what is worth considering in this round: for each level that the card could have, the cheapest way."""
        mean, covariance = self._posterior(tolerance / 20)
        steps = self._options(mean[1:])
        x, error = np.column_stack([np.ones(len(steps)), steps]), self.seen[-1][2]
        if abs(mean[0]) < 2 * error and error > tolerance / 4:
            steps, x = 0 * steps[:1], x[:1] * np.eye(x.shape[1])[0]  # So few games cannot tell that anything is wrong.
        level, doubt = x @ mean, caution * np.sqrt(((x @ covariance) * x).sum(axis=1))
        cost = np.abs(steps).sum(axis=1) + 0.02 * (steps**2).sum(axis=1) + 0.2 * (steps != self.steps).any(axis=1)
        order = np.argsort(cost, kind="stable")
        kept = order[np.unique(np.rint((level + 1j * doubt)[order] * 20 / tolerance), return_index=True)[1]]
        self._menu = steps[kept], level[kept], doubt[kept] - max(tolerance - 1.5 * error, tolerance / 2), cost[kept]

    def choose(self, centre: float, price: float, tolerance: float) -> float:
        """Take the cheapest, at a `price` for moving the average card. Returns its cost without that."""
        steps, level, slack, cost = self._menu
        over = np.maximum(np.abs(level - centre) + slack, 0) / tolerance
        cost = cost + _ARRIVING * (over > 0) + _NEARING * over + 0.1 * np.abs(level - centre) / tolerance
        best = np.argmin(cost + price * (steps @ self.slopes) / tolerance)
        self.steps = steps[best]
        return float(cost[best])

    def edits(self) -> list[dict[str, Any]]:
        card = self.row.card
        return [
            {"id": card.id, "name": card.name, "field": name, "before": int(value), "after": int(value + step)}
            for name, value, step in zip(self.fields, self._values, self.steps, strict=True)
            if step
        ]


def _centres(fits: list[Fit], sizes: dict[str, int]) -> dict[str, float]:
    """How far the edits move the average card of each kind, against which power is measured."""
    moved = dict.fromkeys(sizes, 0.0)
    for fit in fits:
        moved[fit.row.spec.kind] += float(fit.slopes @ fit.steps) / sizes[fit.row.spec.kind]
    return moved


def _plan(fits: list[Fit], sizes: dict[str, int], tolerance: float) -> None:
    """Each edit also moves the average, and so every other card. Try some prices for that, and keep the best."""
    for kind in sizes:
        alike, plans = [fit for fit in fits if fit.row.spec.kind == kind], []
        for price in _PRICES:
            for _ in range(5):
                centre = _centres(alike, sizes)[kind]
                cost = sum(fit.choose(centre, price, tolerance) for fit in alike)
            moved = abs(_centres(alike, sizes)[kind] - centre) / tolerance
            plans.append((cost + _ARRIVING * len(alike) * moved, [fit.steps for fit in alike]))
        for fit, steps in zip(alike, min(plans, key=lambda plan: plan[0])[1], strict=True):
            fit.steps = steps


def _edited(match: Match, fits: list[Fit]) -> Match:
    edits = [edit for fit in fits for edit in fit.edits()]
    return varied(match, {f"{edit['id']}.{edit['field']}": edit["after"] for edit in edits}, what_if=False)


def _search(
    match: Match, fits: list[Fit], effects: pd.DataFrame, tolerance: float, measure: Callable[[Match, int], Gauge]
) -> None:
    sizes = {str(kind): int(size) for kind, size in effects.kind.value_counts().items()}
    rounds = count(1)

    tried: list[tuple[float, list[Any]]] = []

    def learn(effects: pd.DataFrame) -> None:
        over, steps = (effects.effect.abs() / tolerance - 1).clip(lower=0), [fit.steps for fit in fits]
        tried.append(
            (_ARRIVING * (over > 0).sum() + _NEARING * over.sum() + sum(abs(one).sum() for one in steps), steps)
        )
        centres, rows = _centres(fits, sizes), effects.set_index("id")
        for fit in (fit for fit in fits if fit.row.card.id in rows.index):
            key = fit.row.card.id
            fit.seen.append((fit.steps, rows.effect[key] + centres[fit.row.spec.kind], rows.error[key]))

    learn(effects)
    for field in range(_PROBED):
        for fit in fits:
            fit.probe(field, tolerance)
        if any(fit.steps.any() for fit in fits):
            learn(measure(_edited(match, fits), next(rounds)).effects(ALPHA))
    for caution in _CAUTION:
        last = [fit.steps for fit in fits]
        for fit in fits:
            fit.weigh(tolerance, caution)
        _plan(fits, sizes, tolerance)
        settled = all((fit.steps == steps).all() for fit, steps in zip(fits, last, strict=True))
        if settled and (caution >= 1 or not any(steps.any() for steps in last)):
            break
        learn(measure(_edited(match, fits), next(rounds)).effects(ALPHA))
    # Where the model does not fit, the last plan can be clearly worse than an earlier one, or than none.
    least, best = min(tried, key=lambda plan: plan[0])
    for fit, steps in zip(fits, best, strict=True) if tried[-1][0] > 1.1 * least + _ARRIVING else ():
        fit.steps = steps


def tune(match: Match, lab: Lab, games: int, tolerance: float) -> tuple[Found, Match]:
    design = match.game.design
    stats = [stat for stat in design.stats if len(stat.columns) == 1]
    rows = {row.card.id: row for row in match.content.rows}
    tunable = [key for key, row in rows.items() if row.spec.name in {stat.table for stat in stats}]
    played = 0

    def measure(deck: Match, step: int, size: int = games) -> Gauge:
        nonlocal played
        where = lab.fresh(step)
        gauge = Deals(deck, where, pairs=False) if design.dealt else Lineups(deck, where, pairs=False, only=tunable)
        gauge.extend(range(size))
        played += gauge.games
        return gauge

    gauge = measure(match, 0)
    before, worth = gauge.effects(ALPHA), stat_table(gauge, stats, max(games // 8, min(games, 1000))).set_index("stat")
    fits = [fit for key in before.id if (fit := Fit(rows[key], stats, worth, design)).fields]
    _search(match, fits, before, max(tolerance, 1e-3), measure)
    tuned, last = _edited(match, fits), _PROBED + len(_CAUTION) + 1
    after = with_verdicts(measure(tuned, last, 2 * games).effects(ALPHA), tolerance).drop(columns="error")
    after["before"] = after.id.map(before.set_index("id").effect)
    edits = pd.DataFrame([e for fit in fits for e in fit.edits()], columns=["id", "name", "field", "before", "after"])
    steps, outside = int((edits.after - edits.before).abs().sum()), after[after.effect.abs() > tolerance]
    within, made = (
        f"within ±{100 * tolerance:g} points",
        f"{steps} one-step edit{'s' * (steps != 1)} to {edits.id.nunique()} of the cards",
    )
    finding = (
        f"With {made}, all {len(after)} are {within}." if steps else f"All {len(after)} cards are {within} as they are."
    )
    notes = []
    if len(outside):
        worst = outside.sort_values("effect", key=abs, ascending=False)
        finding = (
            f"The target is not met: {f'after {made}, ' * bool(steps)}{len(outside)} of {len(after)} are not {within}."
        )
        named = (f"{name} ({100 * effect:+.1f})" for name, effect in zip(worst.name, worst.effect, strict=True))
        notes.append(f"Still outside: {listed(named)}.")
        if len(stuck := worst[~worst.id.isin([fit.row.card.id for fit in fits])].name):
            notes.append(f"There is no open number on {listed(stuck)}. Edit the text, or unlock a field.")
    if unclear := int((after.verdict == "unclear").sum()):
        notes.append(f"For {unclear} the interval crosses the edge of the tolerance. More games would settle those.")
    facts = {
        "games": played,
        "tolerance": tolerance,
        "met": outside.empty,
        "steps": steps,
        "fresh_seed": lab.fresh(last).seed,
    }
    return Found(finding, notes, {"edits": edits, "power": after}, _SECTIONS, facts), tuned
