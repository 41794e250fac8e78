"""Several edits in one ranked table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.comparing.comparison import REMOVED, Comparison, went
from sim.analysis.rating.flags import general, in_a_word
from sim.analysis.rating.rating import power_rows
from sim.analysis.rating.ways import USUAL_TOLERANCE, beside_cost
from sim.contract.sections import Column, Effects, Section

_FIGURES = ["metric", "label", "is_rate", "before", "after", "difference", "low", "high", "moved"]


class _Fairness(NamedTuple):
    """The rating of the card that a variant leaves furthest from fair."""

    is_flagged: bool
    distance: float
    power: float
    verdict: str
    low: float = np.nan
    high: float = np.nan


def _fairness(one: Comparison) -> _Fairness | None:
    if one.ways is not None:
        cards, flags = one.rated()
        cards = cards[cards.change != REMOVED]
        flags = general(flags[flags.id.isin(cards.id)])
        # A card that is bought is meant to be worth what its cost explains.
        cards = cards.assign(distance=cards.id.map(beside_cost(power_rows(one.ways).set_index("id")).abs()))
        for worst in cards.sort_values("distance").tail(1).to_dict("records"):
            verdict = flags.verdict.iloc[0] if len(flags) else worst["verdict"]
            is_flagged = bool(len(flags)) or verdict == "untested"
            return _Fairness(is_flagged, worst["distance"], worst["effect"], verdict, worst["low"], worst["high"])
    rows = one.changes.dropna(subset="after")
    fair = rows[rows.metric.str.fullmatch(r"player_\d+\.win_rate")].after.mean()
    effects = rows[rows.metric.isin(one.main.suspects)].after - fair
    return _Fairness(False, effects.abs().max(), effects.iloc[effects.abs().argmax()], "") if len(effects) else None


def _lead(one: Comparison) -> pd.Series:
    """The metric that stands for a variant: its card's own win rate, or else the one that changed most."""
    rows = one.changes[one.changes.main].dropna(subset="difference")
    own = rows[rows.metric.isin(one.main.suspects)]
    return (own if len(own) else rows).iloc[0]


def _extent(one: Comparison) -> tuple[bool, float]:
    return not _lead(one).moved, -_lead(one)["size"]


def ranked(variants: Sequence[Comparison]) -> tuple[list[Comparison], str, pd.DataFrame, Section]:
    """Variants of the same cards go by how near to fair they leave them, and others by how much they change.

    Also returns the finding, the table and its section.
    """
    fairness = {one: _fairness(one) for one in variants}
    by_fairness = all(fairness.values()) and len({frozenset(one.cards) for one in variants}) == 1
    order = sorted(variants, key=lambda one: fairness[one][:2] if by_fairness else _extent(one))  # type: ignore[index]
    tables = []
    for rank, one in enumerate(order, 1):
        rows = one.changes[one.changes.main][_FIGURES]
        own = fairness[one] or _Fairness(False, np.nan, np.nan, "")
        checked = next(iter(one.checked.values()), rows[:0]).set_index("metric").difference
        more = {"lead": rows.metric == _lead(one).metric, "checked": rows.metric.map(checked).astype(float)}
        more |= {"power_low": own.low, "power_high": own.high}
        tables.append(rows.assign(variant=one.label, rank=rank, power=own.power, verdict=own.verdict, **more))
    table = pd.concat(tables, ignore_index=True)
    table = table[["variant", *(name for name in table if name != "variant")]]
    best = order[0]
    judge = order[0].judge.under
    if by_fairness and (top := fairness[best]):
        still = f", though it is still {in_a_word(top.verdict)}" if top.is_flagged else ""
        finding = f"Nearest to fair is “{best.label}”, at {100 * top.power:+.1f} points under {judge}{still}."
    elif _lead(best).moved:
        finding = f"The largest change is from {best.label}. {went(_lead(best))}."
    else:
        finding = f"No variant clearly changes the figure shown for it, under {best.main.under}."
    return order, finding, table, _section(table, by_fairness, best.main.under, judge)


def _section(table: pd.DataFrame, by_fairness: bool, players: str, judge: str) -> Section:
    order = "from the one that leaves its card nearest to fair" if by_fairness else "from the one that changes most"
    columns = [Column("variant", "Variant"), Column("label", "Metric"), Column("difference", "Change", "change")]
    columns += [Column("low", "95% interval", "changes")]
    if table.checked.notna().any():
        columns += [Column("checked", f"Under {judge}", "change")]
    if table.power.notna().any():
        columns += [Column("power", "Power", "points"), Column("verdict", "Verdict")]
    about = f"Ranked {order}. The change is under {players}. Power is the card's after the edit, under {judge}."
    chart = None
    if by_fairness and table.power_low.notna().all():
        caption = f"The card's power with each variant, in points. The shaded band is ±{100 * USUAL_TOLERANCE:g}."
        chart = Effects(("variant",), "power", caption, ("power_low", "power_high"), USUAL_TOLERANCE)
    elif table[table.lead].is_rate.all():
        chart = Effects(("variant",), "difference", "Change in points, with its 95% interval")
    return Section("variants", "Variants", about, "variants", tuple(columns), chart, only=("lead", "True"))
