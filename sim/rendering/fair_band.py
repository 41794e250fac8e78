"""The report's first picture: every card beside the band in which it would be fair."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.ticker import MaxNLocator

from sim.analysis.rating.flags import general, of_rating
from sim.analysis.rating.ways import BLANK, NEEDED, TAKEN
from sim.rendering.report_data import ReportData

_MOST_NAMED = 12
_COLUMNS = 50  # Dots that share one are set above each other.
_MARGIN = 0.06
_NOTES = {TAKEN: "hardly ever taken", BLANK: "no better than a blank", NEEDED: "needed to win"}


class Dot(NamedTuple):
    id: str
    name: str
    effect: float
    low: float
    high: float
    fair: tuple[float, float] | None
    is_flagged: bool
    note: str  # Why it is out of line, or has no band, where its place does not show that.


@dataclass(frozen=True)
class Band:
    """Cards that are `named` have a line each. The `others` share one, each with its height there in percent."""

    named: list[Dot]
    others: list[tuple[Dot, float]]
    fair: tuple[float, float]
    ends: tuple[float, float]
    height: float
    bots: str
    is_wide: bool  # Players choose some of the cards, whose band is then not the tolerance.

    def at(self, effect: float) -> float:
        """Return how far along the picture this lies, in percent."""
        low, high = self.ends
        return round(100 * min(max((effect - low) / (high - low), 0), 1), 1)

    @property
    def ticks(self) -> list[float]:
        values = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*self.ends)
        return [round(float(tick), 6) for tick in values if 3 < self.at(tick) < 97]


def _dot(card: Any, flag: Any) -> Dot:
    """A card that is out of line only in a second role is drawn as it is in that role."""
    note = "a basic card" if card["verdict"] == "staple" else ""
    figures = card
    if flag and flag["way"]:
        note = _NOTES.get(flag["way"]) or flag["when"].rpartition(", under")[0]
        figures = card if flag["way"] in _NOTES else flag
    fair = (
        None if pd.isna(card["fair_low"]) or (flag and flag["way"] in _NOTES) else (card["fair_low"], card["fair_high"])
    )
    return Dot(card["id"], card["name"], figures["effect"], figures["low"], figures["high"], fair, bool(flag), note)


def band_of_cards(data: ReportData) -> Band | None:
    if not (power := data.analyses.get("power")):
        return None
    flags = {flag["id"]: flag for flag in general(of_rating(power)).drop_duplicates("id").to_dict("records")}
    cards = power.tables["power"].dropna(subset="effect").query("verdict != 'untested'")
    if not (dots := [_dot(card, flags.get(card["id"])) for card in cards.to_dict("records")]):
        return None
    dots.sort(key=lambda dot: (not dot.is_flagged, not dot.note, -abs(dot.effect)))
    notable = sum(dot.is_flagged or bool(dot.note) for dot in dots)
    count = len(dots) if len(dots) <= _MOST_NAMED + 2 else min(max(notable, 3), _MOST_NAMED)
    bands = cards[["fair_low", "fair_high"]].median()
    fair = (-power.tolerance, power.tolerance) if bands.isna().any() else (bands.fair_low, bands.fair_high)
    reach = [*(dot.effect for dot in dots), 1.5 * fair[0], 1.5 * fair[1], -0.01, 0.01]
    margin = _MARGIN * (max(reach) - min(reach))
    ends = min(reach) - margin, max(reach) + margin
    columns = Counter[int]()
    levels = []
    for dot in dots[count:]:
        columns[column := int(_COLUMNS * (dot.effect - ends[0]) / (ends[1] - ends[0]))] += 1
        levels.append(columns[column] // 2 * (-1) ** columns[column])
    rows = max(columns.values(), default=0) + 2
    others = [(dot, round(50 + 100 * level / rows, 1)) for dot, level in zip(dots[count:], levels, strict=True)]
    named = sorted(dots[:count], key=lambda dot: -dot.effect)
    return Band(named, others, fair, ends, min(0.7 * rows, 12), power.rated_under, TAKEN in cards)
