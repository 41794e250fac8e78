"""Intervals, quantiles and the logistic fit, from counts."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

Z95 = NormalDist().inv_cdf(0.975)
_NORMAL_FROM = 1000  # With so many values, the normal interval is within 0.2% of Student's.
_MOST_NEWTON_STEPS = 60


def wilson(successes: Any, trials: Any) -> tuple[Any, Any]:
    """The 95% Wilson score interval, which stays honest for rare events. With no trials it is 0 to 1."""
    k = np.asarray(successes, float)
    n = np.asarray(trials, float)
    spread = Z95 * np.sqrt(k * (n - k) / np.maximum(n, 1) + Z95**2 / 4)
    low, high = ((k + Z95**2 / 2 + sign * spread) / (n + Z95**2) for sign in (-1, 1))
    return np.where(k == 0, 0.0, low), np.where(k == n, 1.0, high)


def with_rate(table: pd.DataFrame, successes: str, trials: str, name: str = "win_rate") -> pd.DataFrame:
    """Adds the rate, which is missing where there were no trials, and its `low` and `high`."""
    low, high = wilson(table[successes], table[trials])
    return table.assign(**{name: table[successes] / table[trials].where(table[trials] > 0)}, low=low, high=high)


def shares(table: pd.DataFrame, counts: Any, trials: int | None, independent: int | None = None) -> pd.DataFrame:
    """Adds `count`, `rate`, `low` and `high`. With no `trials` the counts are exact chances, and become `rate`.

    Where the trials come in groups that hang together, the interval trusts only that many `independent` ones.
    """
    if trials is None:
        return table.assign(rate=counts)
    rate = np.asarray(counts) / trials if trials else np.nan
    trusted = min(trials, independent or trials)
    low, high = wilson(np.nan_to_num(rate) * trusted, trusted)
    return table.assign(count=counts, rate=rate, low=low, high=high)


def mean_interval(counts: Mapping[int, int]) -> tuple[float, float, float]:
    """The mean of counted values with Student's 95% interval, which is missing for a single value."""
    n = sum(counts.values())
    total, squares = (sum(value**power * count for value, count in counts.items()) for power in (1, 2))
    quantile = Z95
    if 1 < n < _NORMAL_FROM:
        from scipy.special import stdtrit  # It is slow to import.

        quantile = float(stdtrit(n - 1, 0.975))
    margin = quantile * ((n * squares - total**2) / (n * n * (n - 1))) ** 0.5 if n > 1 else float("nan")
    return total / n, total / n - margin, total / n + margin


def paired(total: float, squares: float, pairs: int, z: float = Z95) -> tuple[float, float, float]:
    """The mean difference with its interval, from the sums of whole-number differences and of their squares.

    As in Wilson's interval, z² is added to the squares, so that a few pairs which never differ do not look certain.
    """
    margin = z * (max(squares - total**2 / pairs, 0) + z**2) ** 0.5 / pairs
    return total / pairs, total / pairs - margin, total / pairs + margin


def z_for(alpha: float, tests: int) -> float:
    """Bonferroni's: the standard errors that chance passes, in any of so many tests, at most `alpha` of the time."""
    return NormalDist().inv_cdf(1 - alpha / (2 * tests))


def exact_interval(rate: Any, trials: Any, alpha: float) -> tuple[Any, Any]:
    """Clopper and Pearson's. Far out in the tails, where corrected intervals are, the normal one is too narrow."""
    from scipy.special import betaincinv

    wins = rate * trials
    losses = (1 - rate) * trials
    low = betaincinv(np.maximum(wins, 1e-9), losses + 1, alpha / 2)
    high = betaincinv(wins + 1, np.maximum(losses, 1e-9), 1 - alpha / 2)
    return np.where(wins > 0, low, 0.0), np.where(losses > 0, high, 1.0)


def _squares_about_ratio(x: float, y: float, products: Any) -> float:
    return float(max(np.array([y / x, -1]) @ np.asarray(products, float) @ [y / x, -1], 0))


def cautious_ratio(x: float, y: float, products: Any, z: float) -> tuple[float, float, float]:
    """Return y / x as `ratio_interval`, but for any z, and with z² added to the squares as in `paired`."""
    margin = z * (_squares_about_ratio(x, y, products) + z**2) ** 0.5 / x
    return y / x, y / x - margin, y / x + margin


def ratio_interval(x: float, y: float, products: Any, is_rate: bool) -> tuple[float, float, float]:
    """y / x with its 95% interval, from their sums over games and the 2 by 2 sums of their products."""
    if not x:
        return np.nan, np.nan, np.nan
    ratio = y / x
    variance = _squares_about_ratio(x, y, products) / x**2
    if not is_rate:
        return ratio, ratio - Z95 * variance**0.5, ratio + Z95 * variance**0.5
    # Wilson's, on as many independent trials as would vary that much.
    trials = ratio * (1 - ratio) / variance if variance > 1e-30 and 0 < ratio < 1 else x * x / products[0][0]
    low, high = wilson(ratio * trials, trials)
    return ratio, float(low), float(high)


def percentiles(counts: np.ndarray) -> dict[str, Any]:
    """The columns that a chart of bands needs, for each row of a histogram."""
    return {f"p{percent}": histogram_quantile(counts, percent) for percent in (10, 25, 50, 75, 90)}


def histogram_quantile(counts: np.ndarray, percent: int) -> np.ndarray:
    """Return, for each row of a histogram, the lowest bin at or below which `percent` of it lies."""
    running = counts.cumsum(axis=-1)
    return (100 * running < percent * running[..., -1:]).sum(axis=-1)


def logistic_fit(design: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit `scores` as the logistic function of `design @ strengths`, by Newton's method.

    Returns the strengths, and the matrix by which they follow a small change of the scores. `scores` lie strictly
    between 0 and 1, and may be a stack of rows. Where many strengths fit alike, it gives the smallest.
    """
    strengths = np.zeros((*scores.shape[:-1], design.shape[1]))
    ridge = 1e-9 * np.eye(design.shape[1])
    for _ in range(_MOST_NEWTON_STEPS):
        expected = logistic(strengths @ design.T)
        variances = expected * (1 - expected)
        inverse = np.linalg.inv((design.T * variances[..., None, :]) @ design + ridge)
        gradient = (scores - expected) @ design
        step = (inverse @ gradient[..., None])[..., 0]
        strengths += np.clip(step, -0.5, 0.5)
        if np.abs(step).max(initial=0) < 1e-6:
            break
    return strengths, inverse @ design.T


def logistic(log_odds: np.ndarray) -> np.ndarray:
    chances: np.ndarray = 1 / (1 + np.exp(-log_odds))
    return chances
