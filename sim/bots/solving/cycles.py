"""Exact odds and best play of a game whose positions recur from round to round: an absorbing Markov chain."""

from array import array
from collections import defaultdict
from functools import cache
from typing import Any

import numpy as np

from sim.bots.solving.graph import NEGLIGIBLE, Decision, Explorer, Key, TooManyPositions
from sim.bots.solving.steps import NOBODY
from sim.bots.solving.turn_graph import DISCOUNT

_MOST_SWEEPS = 20_000
_SETTLED = 1e-14


class CyclicGraph:
    """Every position, with its round forgotten. It lists at `most` so many.

    The rules must add 1 to `rounds` in the step that begins a round, and their own limit on rounds must be lifted.
    """

    def __init__(self, explorer: Explorer, most: int) -> None:
        self.explorer = explorer
        self.positions = [explorer.start]
        numbers: dict[object, int] = {explorer.start: 0}

        @cache
        def placed(key: Key) -> tuple[int, bool]:
            timeless = explorer.without(key, "rounds")
            same = explorer.outcome(timeless) if explorer.is_over(key) else timeless
            if same not in numbers:
                numbers[same] = len(self.positions)
                self.positions.append(timeless)
            return numbers[same], timeless != key

        # An option is a position with one of its choices. Each edge leads from an option to a position.
        self._options: list[tuple[int, int, int]] = []  # The position, its chooser, and the choice.
        edges: tuple[array[Any], ...] = array("q"), array("q"), array("b"), array("d")
        for source, key in enumerate(self.positions):
            if not (explorer.is_over(key)):
                for choice, ways in (node := explorer.node(key)).choices.items():
                    for following, weight in ways:
                        for column, value in zip(edges, (len(self._options), *placed(following), weight), strict=True):
                            column.append(value)
                    self._options.append((source, node.chooser, choice))
            if len(self.positions) > most:
                raise TooManyPositions
        self._option, self._target, self._begins, self._weight = map(np.array, edges)
        self._sources = np.array([source for source, _, _ in self._options], int)
        self._ends = {i: explorer.outcome(key)[:2] for i, key in enumerate(self.positions) if explorer.is_over(key)}
        self.visits = np.zeros(len(self.positions))  # How often a game comes to each, once `chances` has been asked.

    def settle_choices(self) -> dict[int, Decision]:
        """From now on both players choose best, as value iteration finds it. Returns the decisions by position."""
        values = np.zeros(len(self.positions))
        for i, (winner, _) in self._ends.items():
            values[i] = (0, 1, -1)[winner + 1]
        signs = np.array([-1 if chooser == 1 else 1 for _, chooser, _ in self._options])
        open_, firsts = np.unique(self._sources, return_index=True)
        for _ in range(_MOST_SWEEPS):
            worth = signs * DISCOUNT * np.bincount(self._option, self._weight * values[self._target])
            earlier = values[open_]
            values[open_] = signs[firsts] * np.maximum.reduceat(worth, firsts)
            if np.abs(values[open_] - earlier).max() < _SETTLED:
                break
        else:
            raise TooManyPositions
        decisions: dict[int, Decision] = {}
        for (source, chooser, choice), value in zip(self._options, worth.tolist(), strict=True):
            if chooser != NOBODY:
                decisions.setdefault(source, Decision(chooser, {})).values[choice] = value
        is_taken = [i not in decisions or decisions[i].best == choice for i, _, choice in self._options]
        self._weight = self._weight * np.array(is_taken)[self._option]
        return decisions

    def chances(self, max_rounds: int, unfinished: int) -> dict[tuple[int, int, int], float]:
        """The chance of each (winner, ending, rounds), where no choice is open."""
        found: dict[tuple[int, int, int], float] = defaultdict(float)
        source = self._sources[self._option]
        begins = self._begins.astype(bool)
        mass: Any = np.zeros(len(self.positions))
        mass[0] = 1
        self.visits[:] = 0
        for rounds in range(max_rounds + 1):
            visited = np.zeros_like(mass)
            carried = np.zeros_like(mass)
            while mass.any():
                visited += mass
                flow = mass[source] * self._weight
                carried += np.bincount(self._target, flow * begins, len(mass))
                mass = np.bincount(self._target, flow * ~begins, len(mass))
            for i, (winner, ending) in self._ends.items():
                found[winner, ending, rounds] += visited[i]
            mass = carried
            self.visits = self.visits + visited
            if mass.sum() < NEGLIGIBLE:
                break
        else:
            found[NOBODY, unfinished, max_rounds] += mass.sum()
        return {outcome: float(chance) for outcome, chance in found.items() if chance}
