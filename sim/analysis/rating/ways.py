"""The rows that every gauge gives, and putting together those of several trainings or opponents.

A row is one `way` in which a card was measured. The way "" is its power.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.contrasts import UNKNOWN, cost_curve
from sim.base.arguments import DEFAULT_TOLERANCE
from sim.running.watch import LEAST_FINISHED

MAIN = ""
BLANK = "blank"
TAKEN = "taken"
NEEDED = "needed"
MATCH_UP = "with-"  # How a way begins that is of one opponent or one deck list, among several.
USUAL_TOLERANCE = DEFAULT_TOLERANCE / 100
OVER_BLANK = 0.01  # What a card must be worth beyond a blank one.
SPREAD = 5  # A card that players choose may be so many times as far from the typical one as half of them are.
_NO_BOUND = 2.0
_LEAST_DOUBT = 0.01
PICKED = "picked"
STAPLE = "staple"
IN_LINE = "in line"  # Said of a figure that is not held to the tolerance, where "fair" would read as "near zero".
FIGURES = ["games", "win_rate", "effect", "low", "high", "error", "finished", "idle"]
# `scale` says what the row is held to: the tolerance if it is empty, or else one of the names above.
# Some of those go by the row's own `least` and `most`.
# `slope` is what a typical card gains for each point of its price, where that was allowed for.
# `unsettled` is the half width that the interval would keep after endless games, since trainings differ.
COLUMNS = ["id", "kind", "name", "way", "where", "scale", *FIGURES, "unsettled", "least", "most", "slope"]
_UNLESS_GIVEN = dict.fromkeys(COLUMNS[-4:], 0.0)
SURE = ("sure_low", "sure_high")  # A wider interval, corrected for all the rows, by which a row is flagged.
_PRIOR_FREEDOM = 8  # What the spread of the other cards counts for, in degrees of freedom.


def as_way(effects: pd.DataFrame, way: str, where: str, scale: str = "") -> pd.DataFrame:
    return effects.assign(way=way, where=where, scale=scale, **_UNLESS_GIVEN)[COLUMNS]


def ways_of(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame((_UNLESS_GIVEN | dict(row) for row in rows), columns=COLUMNS)


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    tables = [table for table in tables if len(table)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _spread_of(parts: Any, means: pd.DataFrame, z: float) -> tuple[Any, Any]:
    """The variance between trainings, and how much wider Student's t makes an interval that rests on so few.

    Few trainings say little of one card, so its variance is drawn towards that of like cards, as in a moderated t-test
    (Smyth 2004). The degrees of freedom are Satterthwaite's.
    """
    from scipy.special import ndtr, stdtrit

    between = parts.effect.var().fillna(0).to_numpy()
    sampling = parts.variance.mean().to_numpy()
    alike = pd.Series(between - sampling).groupby([means.index.get_level_values("way"), means.kind.to_numpy()])
    usual = np.maximum(alike.transform("mean").to_numpy(), 0)
    own = np.maximum(parts.size().to_numpy() - 1, 1)
    spread = np.maximum((_PRIOR_FREEDOM * usual + own * (between - sampling)) / (_PRIOR_FREEDOM + own), 0)
    freedom = own * alike.transform("size").to_numpy() * (1 + sampling / np.maximum(usual, 1e-12)) ** 2
    return spread, -stdtrit(np.minimum(freedom, 1e9), ndtr(-z)) / z


def averaged(tables: Sequence[pd.DataFrame], z: float = 0) -> pd.DataFrame:
    """Of tables from games of their own. With `z` they are of several trainings, whose spread widens the intervals."""
    if len(tables) == 1 or (rows := joined(tables)).empty:
        return tables[0]
    rows = rows.assign(
        below=(rows.effect - rows.low) ** 2, above=(rows.high - rows.effect) ** 2, variance=rows.error**2
    ).assign(unsettled=rows.unsettled**2)
    parts = rows.groupby(["id", "way"], sort=False)
    means = parts.agg(
        dict.fromkeys(("kind", "name", "where", "scale"), "first")
        | dict.fromkeys(("win_rate", "effect", "finished", "below", "above", "variance", *_UNLESS_GIVEN), "mean")
        | {"games": "sum", "idle": "all"}
    )
    count = parts.size()
    (spread, widening) = _spread_of(parts, means, z) if z else (0, 1)
    # How often a card is taken is only ever asked of the bots that played.
    is_habit = means.index.get_level_values("way") == TAKEN
    spread = np.where(is_habit, 0, spread)
    widening = np.where(is_habit, 1, widening)
    return means.assign(
        low=means.effect - widening * np.sqrt((means.below + z * z * spread) / count),
        high=means.effect + widening * np.sqrt((means.above + z * z * spread) / count),
        error=np.sqrt((means.variance + spread) / count),
        unsettled=widening * np.sqrt((means.unsettled + z * z * spread) / count),
    ).reset_index()[COLUMNS]


def are_measured(ways: pd.DataFrame) -> "pd.Series[bool]":
    """The others were never compared with any card, and more games would not change that."""
    return (ways.error < UNKNOWN / 2) | (ways.games > 0)


def with_bands(ways: pd.DataFrame, prices: Mapping[str, float]) -> pd.DataFrame:
    """Give their bands to the cards that players choose, which are meant to differ. `prices` goes by id."""
    ways = ways.copy()
    picked = ways[(ways.way == MAIN) & ways.scale.isin([PICKED, STAPLE]) & are_measured(ways)]
    for _, rows in picked.groupby("kind"):
        slope, least, most = cost_curve(rows.effect.to_numpy(), rows.error.to_numpy(), rows.id.map(prices).to_numpy())
        middle = (least + most) / 2
        limit = SPREAD * (rows.effect - middle).abs().median()
        for name, value in {"slope": slope, "least": least - limit, "most": most + limit}.items():
            ways.loc[rows.index, name] = value
        if slope:
            ways.loc[rows.index, "where"] += [f", of which its cost explains {100 * one:+.1f}" for one in middle]
    return ways


def band_of(scale: str, tolerance: float, least: float = 0, most: float = 0) -> tuple[float, float]:
    """The least and the most that a row's effect may be."""
    middle = (least + most) / 2
    bands = {
        "": (-tolerance, tolerance),
        PICKED: (min(least, middle - tolerance), max(most, middle + tolerance)),
        NEEDED: (-_NO_BOUND, max(most, tolerance)),
        TAKEN: (least, _NO_BOUND),
        BLANK: (OVER_BLANK, _NO_BOUND),
    }
    return bands.get(scale, (-_NO_BOUND, _NO_BOUND))


def bands_of(ways: pd.DataFrame, tolerance: float) -> np.ndarray:
    bands = [band_of(scale, tolerance, *own) for scale, *own in zip(ways.scale, ways.least, ways.most, strict=True)]
    return np.array(bands).reshape(-1, 2).T


def with_fair_ends(ways: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """Add `fair_low` and `fair_high`, which are missing where there is no bound."""
    bands = bands_of(ways, tolerance)
    least, most = np.where(np.abs(bands) == _NO_BOUND, np.nan, bands)
    return ways.assign(fair_low=least, fair_high=most)


def beside_cost(ways: pd.DataFrame) -> "pd.Series[float]":
    """Return the effects, less what a card's cost explains."""
    return ways.effect - (ways.least + ways.most).where(ways.scale == PICKED, 0) / 2


def is_one_sided(ways: pd.DataFrame) -> bool:
    """Whether the players who were measured win, or lose, nearly every game. No card can then show its worth."""
    rates = ways.win_rate[ways.way == MAIN]
    return len(rates) > 0 and bool((rates > 1 - _LEAST_DOUBT).all() or (rates < _LEAST_DOUBT).all())


def with_verdicts(ways: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """A verdict needs the whole interval on one side of the band, a card that was used, and games that ended."""
    (least, most) = bands_of(ways, tolerance)
    low = ways.low.to_numpy()
    high = ways.high.to_numpy()
    sure_low, sure_high = (ways.get(name, own) for name, own in zip(SURE, (ways.low, ways.high), strict=True))
    # Unfinished games are nobody's win, which shrinks every effect. That must not make a card look fair.
    finished = np.maximum(ways.finished.to_numpy(float), LEAST_FINISHED)
    tests = {
        "untested": ways.idle.to_numpy(bool) | (ways.finished < LEAST_FINISHED),
        "staple": ways.scale == STAPLE,
        "strong": sure_low > most,
        "dead": (sure_high < least * finished) & ways.scale.isin([BLANK, TAKEN]),
        "weak": sure_high < least,
        "fair": (low >= least * finished) & (high <= most * finished),
    }
    verdicts = np.select([np.asarray(test, bool) for test in tests.values()], list(tests), "unclear")
    verdicts[(verdicts == "fair") & is_one_sided(ways)] = "untested"
    # After very few games an interval can be wider than any difference of two chances.
    # A card that is never taken is not dead if a player must be able to take it.
    is_needed = ways.id.isin(ways.id[(ways.scale == NEEDED) & (verdicts == "strong")])
    verdicts[np.asarray(is_needed) & np.isin(verdicts, ["dead", "weak"])] = "fair"
    return ways.assign(verdict=verdicts, low=ways.low.clip(lower=-1), high=ways.high.clip(upper=1))
