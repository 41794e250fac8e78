import numpy as np
import pytest

from sim.bots.learning.network import MAX_ROWS
from sim.bots.learning.optimiser import BETA_1, OPTIMISER, ROW_SIZE, Optimiser
from sim.bots.learning.orthogonal import SCRATCH_ROWS
from sim.compile.layout import blank, views_of
from sim.compile.vectors import LANES, vectors
from sim.core.state import Outcome

EPSILON = 1e8  # So large that Adam's first direction is only a multiple of the gradient.


def first_step(gradient):
    """Return how the weights move from 0, in units of that multiple."""
    weights, gradients, direction = (vectors(MAX_ROWS + SCRATCH_ROWS, 2) for _ in range(3))
    gradients[1 : 1 + len(gradient)] = gradient
    optimiser = blank(Optimiser)
    fields = views_of(optimiser)
    end = ROW_SIZE + gradient.size
    given = {"length": end, "thread_count": 1, "pace": 1, "epsilon": EPSILON * (1 - BETA_1), "step": 1}
    addresses = {"weights_at": weights, "gradients_at": gradients, "direction_at": direction}
    for name, value in (given | {name: table.ctypes.data for name, table in addresses.items()}).items():
        fields[name][0] = value
    OPTIMISER.compiled()(optimiser, blank(Outcome), 0)
    return fields["exact"][0, ROW_SIZE:end].reshape(gradient.shape) * EPSILON


@pytest.mark.parametrize("rows", [5, 100, 3000])
def test_a_step_has_the_gradients_singular_vectors_and_size(rows):
    rng = np.random.default_rng(rows)
    gradient = np.rint(rng.normal(size=(rows, 2, LANES)) * rng.uniform(1000, 3000, (2, LANES)))
    step = first_step(gradient)
    for half in range(2):
        left, values, right = np.linalg.svd(gradient[:, half], full_matrices=False)
        size = np.sqrt(np.mean(values**2))
        assert np.abs(step[:, half] / size - left @ right).max() < 0.001


def test_no_gradient_moves_no_weight():
    assert np.abs(first_step(np.zeros((40, 2, LANES)))).max() < 0.001
