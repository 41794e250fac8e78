"""What any edit of one card should do, from the rough trials of some edits."""

from collections.abc import Sequence

import numpy as np

Steps = tuple[int, ...]
_BENDING = 0.5  # How far one step of a number may do more or less than its others, as a share of their worth.
_TOGETHER = 0.15  # Likewise, how far numbers that change together may do more or less than their sum.


def _one_by_one(first: np.ndarray, second: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Return the covariance of edits' effects, if each number works along a line that may bend at every step."""
    a = first[:, None, :]
    b = second[None, :, :]
    shared = np.minimum(abs(a), abs(b)) * (a * b > 0)
    return 1 + (a * b + _BENDING**2 * shared) @ scales**2


class CardModel:
    """A Gaussian process for each of the card's ways, so that every trial tells of all the numbers that it changed.

    `effects` and `errors` have a row for each trial and a column for each way. The first trial is of no edit.
    A step of any number is thought to be worth up to `least_worth`, or more if a trial of that number alone says so.
    """

    def __init__(self, tried: Sequence[Steps], effects: np.ndarray, errors: np.ndarray, least_worth: float) -> None:
        self._steps = np.array(tried, float)
        is_alone = np.count_nonzero(self._steps, axis=1) <= 1
        sizes = abs(self._steps).sum(axis=1).clip(1)
        self._ways = []
        self.fitted = effects.copy()  # For each trial, with as much of its luck taken out as the others show.
        for way, (effect, error) in enumerate(zip(effects.T, errors.T, strict=True)):
            worth = abs(effect - effect[0]) / sizes * is_alone
            scales = (worth[:, None] * (self._steps != 0)).max(axis=0).clip(least_worth)
            together = (_TOGETHER * (abs(self._steps) @ scales) * ~is_alone) ** 2
            spread = _one_by_one(self._steps, self._steps, scales) + np.diag(together + error**2 + 1e-10)
            weights = np.linalg.solve(spread, effect)
            self._ways.append((scales, weights))
            self.fitted[:, way] -= error**2 * weights

    def expected(self, edits: Sequence[Steps]) -> np.ndarray:
        """Return a row for each edit, and a column for each way."""
        steps = np.array(edits, float).reshape(-1, self._steps.shape[1])
        return np.transpose([_one_by_one(steps, self._steps, scales) @ weights for scales, weights in self._ways])
