"""The rows that every gauge gives, and putting together those of several trainings or opponents.

A row is one `way` in which a card was measured. The way "" is its power.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.base.arguments import DEFAULT_TOLERANCE
from sim.running.watch import LEAST_FINISHED

MAIN = ""
BLANK = "blank"
TAKEN = "taken"
MATCH_UP = "with-"  # How a way begins that is of one opponent or one deck list, among several.
USUAL_TOLERANCE = DEFAULT_TOLERANCE / 100
OVER_BLANK = 0.01  # What a card must be worth beyond a blank one.
FEWEST_TAKERS = 0.1
MUST_HAVE = 0.15  # What a player must lose without a card, beyond the tolerance, for it to be too strong.
_NO_BOUND = 2.0
BOUGHT = "bought"
STAPLE = "staple"
FIGURES = ["games", "win_rate", "effect", "low", "high", "error", "finished", "idle"]
# `scale` says what the row is held to: the tolerance if it is empty, or else one of the names above.
# `unsettled` is the half width that the interval would keep after endless games, since trainings differ.
COLUMNS = ["id", "kind", "name", "way", "where", "scale", *FIGURES, "unsettled"]
_BEYOND_CHANCE = 3  # Times a card's own sampling variance. With three trainings, chance passes that one time in twenty.


def as_way(effects: pd.DataFrame, way: str, where: str, scale: str = "") -> pd.DataFrame:
    return effects.assign(way=way, where=where, scale=scale, unsettled=0.0)[COLUMNS]


def ways_of(rows: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
    """Of one training, from rows that end with the `FIGURES`."""
    return pd.DataFrame(((*row, 0.0) for row in rows), columns=COLUMNS)


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    tables = [table for table in tables if len(table)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _spread_of(parts: Any, means: pd.DataFrame, z: float) -> tuple[Any, Any]:
    """The variance between trainings, and how much wider Student's t makes an interval that rests on so few.

    Few trainings say little of one card, so like cards are taken together. The degrees of freedom are Satterthwaite's.
    """
    from scipy.special import ndtr, stdtrit

    between = parts.effect.var().fillna(0).to_numpy()
    sampling = parts.variance.mean().to_numpy()
    alike = pd.Series(between - sampling).groupby([means.index.get_level_values("way"), means.kind.to_numpy()])
    usual = np.maximum(alike.transform("mean").to_numpy(), 0)
    freedom = np.maximum(parts.size().to_numpy() - 1, 1) * alike.transform("size").to_numpy()
    freedom = freedom * (1 + sampling / np.maximum(usual, 1e-12)) ** 2
    return np.maximum(usual, between - _BEYOND_CHANCE * sampling), -stdtrit(np.minimum(freedom, 1e9), ndtr(-z)) / z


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
        | dict.fromkeys(("win_rate", "effect", "finished", "below", "above", "variance", "unsettled"), "mean")
        | {"games": "sum", "idle": "all"}
    )
    count = parts.size()
    (spread, widening) = _spread_of(parts, means, z) if z else (0, 1)
    return means.assign(
        low=means.effect - widening * np.sqrt((means.below + z * z * spread) / count),
        high=means.effect + widening * np.sqrt((means.above + z * z * spread) / count),
        error=np.sqrt((means.variance + spread) / count),
        unsettled=widening * np.sqrt((means.unsettled + z * z * spread) / count),
    ).reset_index()[COLUMNS]


def band_of(scale: str, tolerance: float) -> tuple[float, float]:
    """The least and the most that a row's effect may be."""
    least = {"": -tolerance, BLANK: OVER_BLANK, TAKEN: FEWEST_TAKERS}
    most = {"": tolerance, BOUGHT: tolerance + MUST_HAVE}
    return least.get(scale, -_NO_BOUND), most.get(scale, _NO_BOUND)


def bands_of(ways: pd.DataFrame, tolerance: float) -> np.ndarray:
    return np.array([band_of(scale, tolerance) for scale in ways.scale]).reshape(-1, 2).T


def with_verdicts(ways: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """A verdict needs the whole interval on one side of the band, a card that was used, and games that ended."""
    (least, most) = bands_of(ways, tolerance)
    low = ways.low.to_numpy()
    high = ways.high.to_numpy()
    # Unfinished games are nobody's win, which shrinks every effect. That must not make a card look fair.
    finished = np.maximum(ways.finished.to_numpy(float), LEAST_FINISHED)
    tests = {
        "untested": ways.idle.to_numpy(bool) | (ways.finished < LEAST_FINISHED),
        "staple": ways.scale == STAPLE,
        "strong": low > most,
        "dead": (high < least * finished) & (least > 0),
        "weak": (high < least) & (least <= 0),
        "fair": (low >= least * finished) & (high <= most * finished),
    }
    verdicts = np.select([np.asarray(test, bool) for test in tests.values()], list(tests), "unclear")
    # After very few games an interval can be wider than any difference of two chances.
    return ways.assign(verdict=verdicts, low=ways.low.clip(lower=-1), high=ways.high.clip(upper=1))
