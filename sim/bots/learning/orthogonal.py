"""Making the columns of a step orthogonal, as Muon does (Jordan and others 2024).

Left alone, a step moves all the hidden units in the same few ways, and they learn much the same thing.

A matrix is given by its address. It has LANES columns of floats, and its rows are as far apart as the network's.
Each sum is taken in a fixed order, so any processor gets the same result.
"""

import numpy as np

from sim.bots.learning.network import MAX_ROWS, ROW_BYTES
from sim.compile.bits import record_at
from sim.compile.jit import routine, rule
from sim.compile.layout import array
from sim.compile.vectors import LANES, load, plus_floats_times, store, zeros

SCRATCH_ROWS = 3 * LANES
_ITERATIONS = 10  # With so few, a way that has under a 3,000th of the step is not raised in full. It is mostly noise.
_FLOAT_BYTES = 4
_SQUARE_BYTES = LANES * ROW_BYTES
_TINY = 1e-20


class Matrix:
    cells = array(np.float32, MAX_ROWS, ROW_BYTES // _FLOAT_BYTES)


@rule
def _sum_rows(sum_at: int, matrix_at: int, rows: int, factors_at: int, stride: int) -> None:
    total = zeros()
    for k in range(rows):
        total = plus_floats_times(total, load(matrix_at + k * ROW_BYTES), factors_at + k * stride)
    store(sum_at, total)


@routine
def _multiply(left_at: int, right_at: int, rows: int, product_at: int) -> None:
    """The product may take the place of the left matrix."""
    for i in range(rows):
        _sum_rows(product_at + i * ROW_BYTES, right_at, LANES, left_at + i * ROW_BYTES, _FLOAT_BYTES)


@routine
def _rescale(square_at: int, factor: float, on_diagonal: float) -> None:
    """Multiply a square matrix by a number, and add to its diagonal."""
    square = record_at(square_at, Matrix)
    for i in range(LANES):
        for j in range(LANES):
            square.cells[i, j] *= np.float32(factor)
        square.cells[i, i] += np.float32(on_diagonal)


@rule
def _trace(square_at: int) -> float:
    total = _TINY
    for i in range(LANES):
        total += record_at(square_at, Matrix).cells[i, i]
    return total


@routine
def orthogonalise(matrix_at: int, rows: int, scratch_at: int) -> None:
    """Turn M into M (MᵀM)^-½, of the same size as before, by the coupled Newton-Schulz iteration."""
    root = scratch_at
    inverse_root = root + _SQUARE_BYTES
    factor = inverse_root + _SQUARE_BYTES
    for j in range(LANES):
        _sum_rows(root + j * ROW_BYTES, matrix_at, rows, matrix_at + j * _FLOAT_BYTES, ROW_BYTES)
    _rescale(root, 1 / _trace(root), 0.0)
    _rescale(inverse_root, 0.0, 1.0)
    for _ in range(_ITERATIONS):
        _multiply(inverse_root, root, LANES, factor)
        _rescale(factor, -0.5, 1.5)
        _multiply(root, factor, LANES, root)
        _multiply(factor, inverse_root, LANES, factor)
        inverse_root, factor = factor, inverse_root
    _multiply(inverse_root, root, LANES, factor)
    _rescale(inverse_root, 1 / np.sqrt(_trace(factor)), 0.0)
    _multiply(matrix_at, inverse_root, rows, matrix_at)
