"""Exact odds of a game whose positions recur from round to round: an absorbing Markov chain."""

from array import array
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from sim.solving.graph import NEGLIGIBLE, Explorer, Key, TooManyPositions
from sim.solving.steps import NOBODY


def chances(explorer: Explorer, max_rounds: int, unfinished: int, most: int) -> dict[tuple[int, int, int], float]:
    """The chance of each (winner, ending, rounds). Nobody may be `solved`, and it lists at `most` so many positions.

    The rules must add 1 to `rounds` in the step that begins a round, and their own limit on rounds must be lifted.
    """
    positions, (source, target, weight, begins) = _listed(explorer, most)
    ends = {i: explorer.outcome(key)[:2] for i, key in enumerate(positions) if explorer.is_over(key)}
    found: dict[tuple[int, int, int], float] = defaultdict(float)
    mass: Any = np.zeros(len(positions))
    mass[0] = 1
    for rounds in range(max_rounds + 1):
        visited, carried = np.zeros_like(mass), np.zeros_like(mass)
        while mass.any():
            visited += mass
            flow = mass[source] * weight
            carried += np.bincount(target, flow * begins, len(mass))
            mass = np.bincount(target, flow * ~begins, len(mass))
        for i, (winner, ending) in ends.items():
            found[winner, ending, rounds] += visited[i]
        mass = carried
        if mass.sum() < NEGLIGIBLE:
            break
    else:
        found[NOBODY, unfinished, max_rounds] += mass.sum()
    return {outcome: float(chance) for outcome, chance in found.items() if chance}


def _listed(explorer: Explorer, most: int) -> tuple[list[Key], list[Any]]:
    """Every position with its round forgotten; and each edge's source, target, chance, and whether it begins one."""
    positions = [explorer.start]
    numbers: dict[object, int] = {explorer.start: 0}

    @cache
    def placed(key: Key) -> tuple[int, bool]:
        timeless = explorer.without(key, "rounds")
        same = explorer.outcome(timeless) if explorer.is_over(key) else timeless
        if same not in numbers:
            numbers[same] = len(positions)
            positions.append(timeless)
        return numbers[same], timeless != key

    sources, targets, weights, beginnings = array("q"), array("q"), array("d"), array("b")
    for source, key in enumerate(positions):
        for following, weight in () if explorer.is_over(key) else explorer.node(key).choices[0]:
            target, begins = placed(following)
            sources.append(source)
            targets.append(target)
            weights.append(weight)
            beginnings.append(begins)
        if len(positions) > most:
            raise TooManyPositions
    return positions, [*map(np.array, (sources, targets, weights)), np.array(beginnings, bool)]
