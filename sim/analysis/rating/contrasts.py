"""From trials to effects: a regression of winning on what was got by lot, and the typical card to compare with."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim.contract.design import WHOLE

_SAMPLES = 1000
_HUBER_STEPS = 3
_FEWEST_PRICED = 6
_CLEAR = 4  # Standard errors of a slope.
UNKNOWN = 1.0  # The standard error of a card that was compared with no other.


@dataclass
class Moments:
    """Sums over games, in whole numbers. `x` has a column for each card of each experiment, and `y` is a win.

    `links` joins the cards of each trial. `xx` would also join two piles from which one player draws.
    The last four have a row for each seat of each table, since seats differ in what they win.
    """

    xx: Any = 0
    xx_won: Any = 0
    links: Any = 0
    x: dict[Any, Any] = field(default_factory=dict)
    xy: dict[Any, Any] = field(default_factory=dict)
    y: dict[Any, Any] = field(default_factory=dict)
    games: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, table: int, x: Any, links: Any, won: np.ndarray) -> "Moments":
        """`x` is a sparse matrix with a row for each seat of each game."""
        games, players = won.shape
        winners = x[won.ravel()]
        sums = cls(x.T @ x, winners.T @ winners, links)
        for p in range(players):
            own = x[p::players].T
            sums.x[table, p] = own @ np.ones(games, np.int64)
            sums.xy[table, p] = own @ won[:, p].astype(np.int64)
            sums.y[table, p] = int(won[:, p].sum())
            sums.games[table, p] = games
        return sums

    def add(self, other: "Moments") -> None:
        self.xx = self.xx + other.xx
        self.xx_won = self.xx_won + other.xx_won
        self.links = self.links + other.links
        for name in ("x", "xy", "y", "games"):
            own = getattr(self, name)
            own |= {seat: own.get(seat, 0) + value for seat, value in getattr(other, name).items()}

    def rate(self, seats: Any) -> float:
        return float(sum(self.y[seat] for seat in seats) / sum(self.games[seat] for seat in seats))

    def fit(self, columns: np.ndarray, seats: Any) -> tuple[Any, Any, Any]:
        """Return the slopes by least squares, their sandwich covariance (White 1980), and which were tried together.

        A weak prior keeps a card with few trials from looking certain.
        """
        xx, xx_won = (sums[columns][:, columns].toarray() / WHOLE**2 for sums in (self.xx, self.xx_won))
        means = np.array([self.x[seat][columns] / WHOLE / self.games[seat] ** 0.5 for seat in seats])
        pull = sum((self.xy[seat] - self.x[seat] * self.rate([seat]))[columns] / WHOLE for seat in seats)
        prior = np.eye(len(columns))
        inverse = np.linalg.inv(xx - means.T @ means + prior)
        rate = self.rate(seats)
        covariance = inverse @ ((1 - 2 * rate) * xx_won + rate**2 * xx + prior) @ inverse
        return inverse @ pull, covariance, self.links[columns][:, columns]


def _noise(count: int) -> Any:
    return np.random.default_rng(0).standard_normal((_SAMPLES, count))


def beside_typical(worths: Any, covariance: Any, groups: Any, copies: Any, reach: float = 0) -> tuple[Any, Any]:
    """Return each card's effect beside the median of its group, and its error by a parametric bootstrap.

    One with no `copies` does not count for the median. Of only two that do, the commoner is the typical one.
    With a `reach`, worths within so many errors of the median are averaged, as in Huber's estimate. That is far
    steadier where they are rough, and comes to the median as they sharpen.
    """
    effects = np.zeros(len(worths))
    errors = np.full(len(worths), UNKNOWN)
    for own in (np.flatnonzero(groups == group) for group in np.unique(groups)):
        if len(own) == 1 or not copies[own].any():
            continue
        is_typical = copies[own] >= (1 if np.count_nonzero(copies[own]) > 2 else copies[own].max())
        noise = _noise(len(own)) @ np.linalg.cholesky(covariance[np.ix_(own, own)] + 1e-12 * np.eye(len(own))).T
        noise -= noise.mean(axis=1, keepdims=True)
        samples = worths[own] + np.vstack([0 * noise[0], noise])
        samples -= np.median(samples[:, is_typical], axis=1, keepdims=True)
        bounds = reach * noise.std(axis=0)[is_typical]
        for _ in range(_HUBER_STEPS if reach else 0):
            samples -= samples[:, is_typical].clip(-bounds, bounds).mean(axis=1, keepdims=True)
        effects[own] = samples[0]
        # The median card's own effect is 0 in every sample, but which card that is was found by these same games.
        errors[own] = np.maximum(samples[1:].std(axis=0), noise.std(axis=0) * 0.75)
    return effects, errors


def cost_curve(effects: Any, errors: Any, prices: Any) -> tuple[float, Any, Any]:
    """Return what a point of price is worth, and the least and most that each card's price explains; or else zeros.

    It is Tukey's resistant line, from the median of the cheapest third to that of the dearest, if its slope is clear.
    Beyond those two it may go on or level off.
    """
    if len(prices) < _FEWEST_PRICED or np.isnan(prices).any():
        return 0, 0, 0
    low, high = np.quantile(prices, [1 / 3, 2 / 3])
    ends = np.median(prices[prices <= low]), np.median(prices[prices >= high])
    samples = effects + np.vstack([0 * errors, _noise(len(errors)) * errors])
    gains = np.median(samples[:, prices >= high], axis=1) - np.median(samples[:, prices <= low], axis=1)
    if abs(gains[0]) <= _CLEAR * gains.std() or ends[0] == ends[1]:
        return 0, 0, 0
    slope = gains[0] / (ends[1] - ends[0])
    lines = np.median(effects - slope * prices) + slope * np.array([prices, prices.clip(*ends)])
    return slope, lines.min(axis=0), lines.max(axis=0)
