"""Comparing choices that have all met the same deals and dice. Choice 0 is the script's own."""

import numpy as np

from sim.compile.jit import rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.core.state import MAX_MOVES


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Comparison:
    choices = number()
    gains = array(np.float64, MAX_MOVES, 2)  # Over choice 0: their sum, and that of their squares.
    dropped = array(np.int8, MAX_MOVES)


@rule
def add_gain(s: Comparison, choice: int, gain: float, is_first: bool) -> None:
    s.gains[choice, 0] = s.gains[choice, 0] * (not is_first) + gain
    s.gains[choice, 1] = s.gains[choice, 1] * (not is_first) + gain * gain


@rule
def best_choice(s: Comparison, count: int) -> int:
    """Return the best choice after so many tries of each.

    The script's choice stands unless another beats it by its standard error.
    """
    best = 0
    most = 0.0
    for choice in range(1, s.choices):
        total = s.gains[choice, 0]
        assured = total - max(s.gains[choice, 1] - total * total / count, 0.0) ** 0.5
        if assured > most and not s.dropped[choice]:
            best = choice
            most = assured
    return best
