"""Exact odds and best play for a game that a kernel plays one turn at a time, with even dice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.bots.solving import turn_graph
from sim.bots.solving.graph import TooManyPositions
from sim.bots.solving.turn_graph import FOLLOW, LIST, MAX_NUMBERS, MORE, RAISED, SOLVE, TOO_LARGE
from sim.compile.cache import compiled
from sim.compile.layout import blank
from sim.compile.native import kernel_at
from sim.contract.machine import Machine
from sim.core.dice import Unsolvable
from sim.frontend.python.callbacks import linked

_MOST_PASSES = 20
_NEGLIGIBLE = 1e-15
_FIELDS = {
    "under_way": "under_way", "over": "over", "again_count": "_extra_turns", "round": "round_number",
    "winners": "_winners", "ending": "ending", "depth": "_depth", "path": "_path", "widths": "_widths",
    "choosers": "_choosers", "situations": "_situations",
}  # fmt: skip


class Choices(NamedTuple):
    """For each node at which someone chooses: what he sees, as a hash, and his best move's place."""

    situations: Any
    best: Any


class Unsound(Exception):
    """Two nodes look alike to their chooser, but call for different moves."""


class TurnGraph:
    """It needs the JIT. `numbers` has the offset and the width of each number that makes up a position."""

    def __init__(self, machine: Machine, states: Any, numbers: Sequence[tuple[int, int]]) -> None:
        if len(numbers) > MAX_NUMBERS:
            raise TooManyPositions
        self._graphs = blank(turn_graph.Graph)
        self._kernel = turn_graph.MACHINE.compiled()
        g = self._g = self._graphs[0]
        guarded = machine.compiled()
        states = linked(machine.state, states)
        outcomes = blank(machine.outcome)
        for name in ("stepping", "scripted", "_exploring"):
            states[name] = True
        address = compiled(machine.name, machine.kernel, (machine.state, machine.outcome), machine.style)
        g.kernel_at = address
        g.record_at = states.ctypes.data
        g.outcome_at = outcomes.ctypes.data
        for name, field in _FIELDS.items():
            g[f"{name}_at"] = g.record_at + states.dtype.fields[field][1]
        g.number_count = len(numbers)
        g.number_at[: len(numbers)] = [g.record_at + at for at, _ in numbers]
        g.number_width[: len(numbers)] = [width for _, width in numbers]
        while (status := self._do(LIST)) == MORE:
            pass
        if status == RAISED:
            before = states.view(np.uint8, np.ndarray).copy()
            states["_move_count"] = 0
            try:
                kernel_at(address)(states, outcomes, 0)
            except Unsolvable:
                raise
            except Exception:
                states.view(np.uint8, np.ndarray)[:] = before
                states["_move_count"] = 0
                guarded(states, outcomes, 0)  # It names the designer's fault.
                raise
        if status == TOO_LARGE:
            raise TooManyPositions
        self._ends = {
            int(node): divmod(int(key), 256) for node, key in zip(g.end_node, g.end_key[: g.end_count], strict=False)
        }

    def _do(self, task: int) -> int:
        self._g.task = task
        self._kernel(self._graphs, blank(turn_graph.MACHINE.outcome), 0)
        return int(self._g.status)

    def _groups(self, within_round: bool) -> np.ndarray:
        """Each node's strongly connected component. SciPy numbers them so that edges lead to lower numbers; the kernels
        do not depend on that, but for their speed."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        g = self._g
        size = int(self._g.node_count)
        edges = g.edges[: g.edge_count]
        starts = g.edges_from[: size + 1]
        targets = edges >> 1
        if within_round:
            targets[edges & 1 == 1] = next(iter(self._ends), 0)
        graph = csr_array((np.ones(len(edges), bool), targets, starts.copy()), (size, size))
        graph.sum_duplicates()  # With an edge that is there twice, SciPy never ends.
        return connected_components(graph, connection="strong")[1]

    def best_play(self, signs: Sequence[int]) -> Choices:
        """A win is worth 1 to those whose sign is 1 and -1 to the others. One that both sides share is worth 0."""
        g = self._g
        size = int(self._g.node_count)
        g.sign[: len(signs)] = signs
        g.group[:size] = self._groups(False)
        g.order[:size] = np.lexsort((-np.arange(size, dtype=np.int32), g.group[:size]))
        for node, (winners, _) in self._ends.items():
            g.value[node] = sum({sign for p, sign in enumerate(signs) if (winners >> p) & 1})
        for _ in range(_MOST_PASSES):
            if self._do(SOLVE) != MORE:
                return self._choices()
        raise TooManyPositions

    def _choices(self) -> Choices:
        g = self._g
        nodes = np.flatnonzero(g.chooser[: g.node_count] >= 0)
        situations, firsts, alike = np.unique(g.situation[nodes], return_index=True, return_inverse=True)
        best = g.best[nodes[firsts]]
        own, common = (g.value[g.edges[g.edges_from[nodes] + places] >> 1] for places in (g.best[nodes], best[alike]))
        if (np.abs(own - common) > 1e-6).any():
            raise Unsound
        return Choices(situations, best)

    def chances(self, max_rounds: int, unfinished: int) -> Mapping[tuple[int, int, int], float]:
        """Of each (set of winners, ending, rounds), where nobody's choice is open."""
        g = self._g
        size = int(self._g.node_count)
        found = defaultdict[tuple[int, int, int], float](float)
        g.order[:size] = np.argsort(-self._groups(True), kind="stable")
        g.group[g.order[:size]] = np.arange(size)
        g.value[0] = 1
        for rounds in range(1, max_rounds + 1):
            self._do(FOLLOW)
            for node, (winners, ending) in self._ends.items():
                found[winners, ending, rounds] += float(g.value[node])
                g.value[node] = 0
            found[0, unfinished, rounds] += float(g.stuck * (g.stuck > _NEGLIGIBLE) + g.left * (rounds == max_rounds))
            if g.left < _NEGLIGIBLE:
                break
        return {outcome: chance for outcome, chance in found.items() if chance}
