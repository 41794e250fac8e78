"""The binomial tables from which the kernel draws its successes, and by which bots weigh their moves."""

from functools import cache
from typing import Any

import numpy as np

from sim.bundled_games.uprising.kernel.codes import DOUBLED, HALVED, MAX_DICE, MAX_WEIGHED, NORMAL
from sim.bundled_games.uprising.kernel.state import DRAW_BITS, GUIDE_BITS


@cache
def tables(die_sides: int, success_from: int, base_damage: int, status_margin: int, doom_margin: int) -> dict[str, Any]:
    """The record's `Odds` fields."""
    p = (die_sides - success_from + 1) / die_sides
    exactly = np.zeros((MAX_DICE + 1, MAX_DICE + 1))
    exactly[0, 0] = 1
    for dice in range(MAX_DICE):
        exactly[dice + 1] = (1 - p) * exactly[dice] + p * np.roll(exactly[dice], 1)
    at_most = np.minimum(exactly.cumsum(axis=1) * 2**DRAW_BITS, 2**DRAW_BITS).astype(np.int64)
    at_most[np.triu_indices(MAX_DICE + 1)] = 2**DRAW_BITS
    starts = np.arange(1 << GUIDE_BITS) << (DRAW_BITS - GUIDE_BITS)
    few = exactly[: MAX_WEIGHED + 1, : MAX_WEIGHED + 1]
    rolled, defence = np.indices(few.shape)
    margin = rolled - defence
    hit = (rolled > 0) & (margin >= 0)
    damages = [hit * ((base_damage + margin) * factor // NORMAL) for factor in (HALVED, NORMAL, DOUBLED)]
    return {
        "at_most": at_most,
        "guide": np.array([np.searchsorted(row, starts, side="right") for row in at_most]),
        "damage_table": np.stack([few @ damage @ few.T for damage in damages], axis=-1),
        "chance_table": np.stack(
            [few @ lands @ few.T for lands in (hit, margin > 0, margin >= status_margin, margin >= doom_margin)],
            axis=-1,
        ),
    }
