"""What level, standing, initiative, numbers and a second front are worth: the same conflict with one changed."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sim.bundled_games.fudge.match import Conflict
from sim.contract.capabilities import Sampling
from sim.running.studies import gain_of, rate_of

STUDY_GAMES = 20_000
_MOST_POSITIONS = 3000  # For each of some forty exact answers.
_GRID = range(-2, 3)
_FAR = 100  # More than any two initiatives differ by.
# What is added to the fields of a player's sides, without the advantage and with it.
_CHANGES: dict[str, tuple[dict[str, int], dict[str, int]]] = {
    "+1 level": ({}, {"first_level": 1}),
    "+1 standing": ({}, {"first_standing": 1}),
    "a step in numbers": ({}, {"first_level": 1, "first_standing": 1}),
    "acting last, not first": ({"initiative": -_FAR}, {"initiative": _FAR}),
    "a second front to face": ({}, {"added_fronts": 1}),
}


def sampled(match: Conflict, sampler: Sampling, games: int) -> dict[str, pd.DataFrame]:
    studied = range(min(games, STUDY_GAMES))
    return _tables(
        match, lambda states, p: sampler.outcomes_of(match.machine, states, studied)["winner"] == p, rate_of, gain_of
    )


def exact(match: Conflict) -> dict[str, pd.DataFrame]:
    def won(states: np.ndarray, p: int) -> float:
        return sum(chance for (winner, *_), chance in match.chances(states, _MOST_POSITIONS).items() if winner == p)

    def gain(before: float, after: float) -> dict[str, float]:
        return {"before": before, "after": after, "gain": after - before}

    return _tables(match, won, lambda rate: {"win_rate": rate}, gain)


def _tables(
    match: Conflict, won: Callable[[Any, int], Any], rate: Callable[..., Any], gain: Callable[..., Any]
) -> dict[str, pd.DataFrame]:
    @cache
    def changed(p: int, **additions: int) -> Any:
        states = match.pack()
        s = states[0]
        for name, addition in additions.items():
            s[name][: s.side_count] += addition * (s.team[: s.side_count] == p)
        s.has_flanks |= s.added_fronts.any()
        return won(states, p)

    s = match.pack()[0]
    grid = [
        {"level": s.first_level[0] + level, "standing": s.first_standing[0] + standing}
        | rate(changed(0, first_level=level, first_standing=standing))
        for level, standing in product(_GRID, repeat=2)
    ]
    worth = [
        {"player": match.players[p].name, "change": name} | gain(changed(p, **without), changed(p, **having))
        for p in range(2)
        for name, (without, having) in _CHANGES.items()
        if "numbers" not in name or all(party.count > 1 for party in match.sides[p].fighters)
    ]
    return {"odds": pd.DataFrame(grid), "worth": pd.DataFrame(worth)}
