"""The centre and the gain of each of a network's inputs, from the sums that a survey of games has left in it."""

from collections.abc import Mapping

import numpy as np

from sim.bots.learning.bot import LoadedNetwork
from sim.bots.learning.network import GAIN_BITS, ONE, WEIGHT_BITS
from sim.bots.learning.optimiser import LARGEST_WEIGHT, ROW_SIZE


def _gains(variances: np.ndarray) -> np.ndarray:
    spread = np.sqrt(np.maximum(variances, 1.0))
    return np.maximum(np.rint((ONE << GAIN_BITS) / spread), 1)


def scale_new_inputs(network: LoadedNetwork) -> None:
    s = network.s
    new = (s.gain == 0) & (s.sums[:, 0] > 0)
    count, total, squares = s.sums[new].T
    mean = total / count
    s.centre[new] = np.rint(mean)
    s.gain[new] = _gains(squares / count - mean * mean)


def widen_scales(network: LoadedNetwork, optimiser: Mapping[str, np.ndarray]) -> None:
    """Better play takes some numbers further than they went at first. Their rows grow as their gains shrink."""
    s = network.s
    count, total, squares = s.sums[: len(network.listed)].T
    centre = s.centre[: len(count)]
    gains = _gains((squares - 2 * centre * total) / np.maximum(count, 1) + centre**2.0)
    known = np.arange(len(count)) < optimiser["length"][0] // ROW_SIZE
    for row in np.flatnonzero(known & (count > 0) & (2 * gains < s.gain[: len(count)])):
        cells = slice(row * ROW_SIZE, (row + 1) * ROW_SIZE)
        for name in ("exact", "average"):
            weights = optimiser[name][0, cells]
            weights[:] = np.clip(weights * s.gain[row] / gains[row], -LARGEST_WEIGHT, LARGEST_WEIGHT)
        network.table[row] = optimiser["exact"][0, cells] * (1 << WEIGHT_BITS)
        s.gain[row] = gains[row]
