"""The optimiser: AdamW (Loshchilov and Hutter 2019), which also keeps a running mean of the weights.

It is the only part of the learner that works in fractions, and it takes one number at a time.
"""

from typing import Any

import numpy as np

from sim.bots.learning.network import MAX_ROWS, WEIGHT_BITS
from sim.compile.bits import record_at
from sim.compile.jit import rule
from sim.compile.layout import array, number
from sim.compile.vectors import LANES
from sim.contract.machine import Machine

MAX_THREADS = 64
ROW_SIZE = 2 * LANES
LARGEST_WEIGHT = (2**15 - 1) / (1 << WEIGHT_BITS)
# What is kept of the means of the gradients and of their squares.
BETA_1 = 0.9
BETA_2 = 0.995
_SIZE = MAX_ROWS * ROW_SIZE


class Table:
    """A table of weights or of their gradients, as the vectors hold it."""

    numbers = array(np.int32, _SIZE)


class Optimiser:
    length = number()
    weights_at = number()
    thread_count = number()
    gradients_at = array(np.int64, MAX_THREADS)
    step = array(np.float32)
    shrinking = array(np.float32)
    averaging = array(np.float32)
    epsilon = array(np.float32)
    exact = array(np.float32, _SIZE)
    average = array(np.float32, _SIZE)
    gradient = array(np.float32, _SIZE)
    pace = array(np.float32, _SIZE)  # Each weight's share of the step.
    square = array(np.float32, _SIZE)


@rule
def _gather(total: Table, other: Table, size: int) -> None:
    for i in range(size):
        total.numbers[i] += other.numbers[i]
    for i in range(size):
        other.numbers[i] = 0


def _adam_step(optimisers: Any, outcomes: np.ndarray, first: int) -> None:
    o = optimisers[0]
    gradients = record_at(o.gradients_at[0], Table)
    weights = record_at(o.weights_at, Table)
    for thread in range(1, o.thread_count):
        _gather(gradients, record_at(o.gradients_at[thread], Table), o.length)
    largest = np.float32(LARGEST_WEIGHT)
    tiny = np.float32(1e-12)
    for i in range(ROW_SIZE, o.length):
        # Without the tiny amounts, those of an idle row would dwindle to numbers that a processor is slow with.
        gradient = np.float32(gradients.numbers[i])
        o.gradient[i] = np.float32(BETA_1) * o.gradient[i] + np.float32(1 - BETA_1) * gradient + tiny
        o.square[i] = np.float32(BETA_2) * o.square[i] + np.float32(1 - BETA_2) * gradient * gradient + tiny
        moved = o.shrinking * o.exact[i] + o.step * o.pace[i] * o.gradient[i] / (np.sqrt(o.square[i]) + o.epsilon)
        o.exact[i] = min(max(moved, -largest), largest)
        o.average[i] += o.averaging * (o.exact[i] - o.average[i])
    for i in range(o.length):
        gradients.numbers[i] = 0
    for i in range(o.length):
        weights.numbers[i] = np.int32(o.exact[i] * np.float32(1 << WEIGHT_BITS))


OPTIMISER = Machine("optimiser", _adam_step, Optimiser, style="vector")  # type: ignore[arg-type]
