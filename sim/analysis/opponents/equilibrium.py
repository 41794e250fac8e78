"""How often to pick each entrant of a tournament, so that no pick does better than even against you."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, minimize
from scipy.special import entr

Floats = NDArray[np.float64]
_SLACK = 1e-7  # The equilibria are often a single point, round which the optimiser needs some room.
_LEAST_SHARE = 1e-9


def equilibrium(scores: Floats) -> Floats:
    """The Nash equilibrium of greatest entropy, which treats equal entrants alike (Balduzzi and others, 2018).

    `scores` has each entrant's score against each other.
    """
    size = len(scores)
    leads = scores - 0.5
    beats_all = (leads > 0).sum(axis=1) == size - 1
    if beats_all.any():
        return beats_all.astype(float)
    leads = leads / (np.abs(leads).max() or 1)
    corner: Floats = np.maximum(linprog(np.zeros(size), leads, np.zeros(size), np.ones((1, size)), [1]).x, 0)
    # An entrant that loses to one equilibrium has no share in any.
    kept = leads @ corner > -_SLACK
    if np.linalg.matrix_rank(leads[np.ix_(kept, kept)]) == kept.sum() - 1 and corner[kept].min() > _SLACK:
        return corner  # It is the only one.
    against = leads[:, kept]
    solved = minimize(
        lambda mix: -entr(mix).sum(),
        0.5 * corner[kept] + 0.5 / kept.sum(),
        jac=lambda mix: np.log(mix) + 1,
        method="SLSQP",
        bounds=[(_LEAST_SHARE, 1)] * kept.sum(),
        constraints=[
            {"type": "ineq", "fun": lambda mix: _SLACK - against @ mix, "jac": lambda mix: -against},
            {"type": "eq", "fun": lambda mix: mix.sum() - 1, "jac": np.ones_like},
        ],
        options={"ftol": 1e-10, "maxiter": 200},
    )
    if not solved.success:
        return corner
    mix = np.zeros(size)
    mix[kept] = solved.x
    return mix


def mean_equilibrium(resampled: Floats) -> Floats:
    """Averaged over scores that were drawn within their errors, so that a lead which chance explains is not all."""
    mix: Floats = np.mean([equilibrium(scores) for scores in resampled], axis=0)
    return mix
