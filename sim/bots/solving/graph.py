"""A game's graph of positions: listing it, and getting its exact odds and its best play from it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.bots.solving.following import Way, follow, list_rounds, sort_nodes
from sim.bots.solving.layout import BARRED, DONE, END, MAX_NUMBERS, MORE, RAISED, TOO_DEEP, TOO_LARGE, Graph
from sim.bots.solving.listing import count_positions, list_positions, read_positions, retrace_round
from sim.bots.solving.valuing import solve
from sim.compile.layout import Packing, blank
from sim.compile.native import kernel_at
from sim.contract.machine import Machine
from sim.core.decisions import RANDOM
from sim.core.dice import Unsolvable, word_at
from sim.frontend.declarations.base_fields import COIN, DICE
from sim.frontend.python.callbacks import linked

MOST_WORK = 600_000_000  # About five seconds' worth.
DISCOUNT = 1 - 1e-9  # So that of two sure wins the quicker is taken, and nobody goes round in circles.
_MOST_PASSES = 20
_NEGLIGIBLE = 1e-15
_FIRST_LEVELS = 48
_SMALL = 100_000  # Nodes. In a larger graph it pays to find the best order to visit them in.
_LIST, _SORT, _SORT_ROUND, _SOLVE, _FOLLOW, _READ, _COUNT, _ROUNDS, _RETRACE = range(9)
_FIELDS = {
    "under_way": "under_way",
    "extra_turns": "_extra_turns",
    "turn": "turn_number",
    "round": "round_number",
    "depth": "_depth",
    "path": "_path",
    "widths": "_widths",
    "chances": "_chances",
    "choosers": "_choosers",
    "situations": "_situations",
    "moves": "_moves_taken",
}
Cell = tuple[str, int]  # A field of the game's record, and a place in it when it is flattened.
ROUND_CHANGE: Cell = ("round_change", 0)  # Of an end, how many rounds its last turn added.
_OF_EVERY_GAME = (("over", 0), ROUND_CHANGE, ("_winners", 0), ("winner", 0), ("ending", 0))
_DICE = (("seed", 0), ("game_key", 0), ("next_cups", DICE), ("next_cups", COIN), ("streams", RANDOM))


def work_on(graphs: Any, outcomes: np.ndarray, first: int) -> None:
    g = graphs[0]
    if g.task == _LIST:
        g.status = list_positions(g)
    elif g.task <= _SORT_ROUND:
        g.status = sort_nodes(g, g.task == _SORT_ROUND)
    elif g.task == _SOLVE:
        g.status = solve(g)
    elif g.task == _FOLLOW:
        g.status = follow(g)
    else:
        g.status = read_positions(g)


def work_on_table(graphs: Any, outcomes: np.ndarray, first: int) -> None:
    g = graphs[0]
    if g.task == _COUNT:
        g.status = count_positions(g)
    elif g.task == _ROUNDS:
        g.status = list_rounds(g)
    else:
        g.status = retrace_round(g)


_SOLVER = Machine("solver", work_on, Graph)
_TABULATOR = Machine("tabulator", work_on_table, Graph)


class TooManyPositions(Unsolvable):
    pass


class Unsound(Unsolvable):
    """Two nodes look alike to their chooser, but call for different moves."""


class Choices(NamedTuple):
    """The moves that best play makes: a hash of what the chooser sees, the move's place, and its chance."""

    situations: Any
    places: Any
    chances: Any


class Decision(NamedTuple):
    """The first choice of a turn. `values` has what each move is worth to the player, and `visits` is for a game."""

    position: Mapping[Cell, int]
    player: int
    best: int
    values: dict[int, float]
    visits: float


class PositionGraph:
    """It needs the JIT. `cells` are the numbers that make up a position, and `gains` are measures that only add up.

    Of `rounds`, the last stands for all later ones.
    """

    def __init__(
        self, machine: Machine, states: Any, cells: Sequence[Cell], rounds: range, gains: Sequence[Cell] = ()
    ) -> None:
        self.cells = [*_OF_EVERY_GAME, *cells, *gains]
        if len(self.cells) > MAX_NUMBERS:
            raise TooManyPositions
        self.first_round = rounds.start
        self._machine = machine
        self._states = linked(machine.state, states)
        self._fields = np.asarray(states)
        self._outcomes = blank(machine.outcome)
        self._graphs = blank(Graph)
        self._no_outcome = blank(_SOLVER.outcome)
        self._kernel = _SOLVER.compiled()
        g = self._g = Packing(self._graphs)
        for name in ("stepping", "scripted", "_exploring"):
            self._fields[name] = True
        g.kernel_at = machine.address()
        g.record_at = states.ctypes.data
        g.outcome_at = self._outcomes.ctypes.data
        for name, field in _FIELDS.items():
            g[f"{name}_at"] = self._place((field, 0))[0]
        g.dice_at = [self._place(cell)[0] for cell in _DICE]
        g.first_round = rounds.start
        g.last_round = rounds.stop - 1
        g.number_count = len(self.cells)
        g.first_gain = len(self.cells) - len(gains)
        g.number_at[: len(self.cells)], g.number_width[: len(self.cells)] = np.transpose(
            [*map(self._place, self.cells)]
        )
        g.most_work = MOST_WORK
        g.most_levels = _FIRST_LEVELS

    def _place(self, cell: Cell) -> tuple[int, int]:
        """Return a number's address and its width."""
        name, index = cell
        record = self._graphs if cell == ROUND_CHANGE else self._states
        kind, offset = record.dtype.fields[name][:2]
        return record.ctypes.data + offset + index * kind.base.itemsize, kind.base.itemsize

    def _do(self, task: int) -> int:
        self._g.task = task
        kernel = self._kernel if task <= _READ else _TABULATOR.compiled()
        kernel(self._graphs, self._no_outcome, 0)
        if self._g.status == RAISED:
            self._raise_again()
        if self._g.status == TOO_LARGE:
            raise TooManyPositions
        return int(self._g.status)

    def _do_to(self, task: int, positions: Any, results: np.ndarray) -> int:
        wanted = np.ascontiguousarray(positions, np.int64)
        self._g.wanted_at = wanted.ctypes.data
        self._g.wanted_count = len(wanted)
        self._g.results_at = results.ctypes.data
        return self._do(task)

    def _raise_again(self) -> None:
        """The record stands at the start of the turn in which the game's kernel raised something."""
        record = self._states.view(np.uint8, np.ndarray)
        self._fields["_move_count"] = 0
        before = record.copy()
        try:
            kernel_at(self._machine.address())(self._states, self._outcomes, 0)
        except Unsolvable:
            raise
        except Exception:
            record[:] = before
            self._machine.compiled()(self._states, self._outcomes, 0)  # It names the designer's fault.
            raise
        raise TooManyPositions

    @property
    def work(self) -> int:
        return int(self._g.work)

    @property
    def _size(self) -> int:
        return int(self._g.node_count)

    def list(self, most_work: float = math.inf) -> bool:
        """List on, until that is done or has taken about so much work. Returns whether it is done.

        In a small game that goes deep, the positions beyond some depth are left out if no play is likely to get there.
        """
        g = self._g
        while (status := self._do(_LIST)) != DONE:
            if status == TOO_DEEP:
                if self._size < _SMALL and self._chance_of_unlisted() < _NEGLIGIBLE:
                    break
                g.most_levels *= 2
            if self.work > most_work:
                return False
        return True

    def _chance_of_unlisted(self) -> float:
        g = self._g
        nodes = g.position_node[g.listed : g.position_count]
        self._iterate(nodes, 1, [1] * len(g.sign), 1, 1)
        return float(g.value[0])

    def numbers(self, positions: Any) -> np.ndarray:
        """Return a row for each of these positions, with a column for each of `cells`."""
        found = np.zeros((len(positions), len(self.cells)), np.int64)
        self._do_to(_READ, positions, found)
        return found

    @cached_property
    def ends(self) -> np.ndarray:
        """The positions that lead nowhere, which are those of finished games and any that were left out."""
        g = self._g
        return np.flatnonzero(g.chooser[g.position_node[: g.position_count]] == END)

    @cached_property
    def _end_numbers(self) -> dict[Cell, Any]:
        return dict(zip(_OF_EVERY_GAME, self.numbers(self.ends).T, strict=False))

    def _set_order(self, within_round: bool) -> bool:
        """Put later nodes first, in groups that can reach each other. Returns whether there is a cycle."""
        if self._do(_SORT_ROUND if within_round else _SORT) == DONE:
            return False
        g = self._g
        size = self._size
        backwards = -np.arange(size, dtype=np.int32)
        if size < _SMALL:
            g.group[:size] = 0
            g.order[:size] = np.lexsort((backwards, -g.owner[:size]))
            return True
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        edges = g.edges[: g.edge_count]
        targets = edges >> 1
        nowhere = g.position_node[self.ends[0]] if len(self.ends) else 0
        targets[g.edges_from[g.position_node[self.ends]]] = nowhere
        if within_round:
            targets[edges & 1 == 1] = nowhere
        graph = csr_array((np.ones(len(edges), bool), targets, g.edges_from[: size + 1].copy()), (size, size))
        graph.sum_duplicates()  # With an edge that is there twice, SciPy never ends.
        g.group[:size] = connected_components(graph, connection="strong")[1]
        g.order[:size] = np.lexsort((backwards, g.group[:size]))
        return True

    def _iterate(self, nodes: Any, values: Any, signs: Sequence[int], discount: float, in_cycles: float) -> None:
        g = self._g
        g.discount = in_cycles if self._set_order(False) else discount
        g.sign[: len(signs)] = signs
        g.value[: self._size] = 0
        g.value[nodes] = values
        for _ in range(_MOST_PASSES):
            if self._do(_SOLVE) != MORE:
                return
        raise TooManyPositions

    def solve(self, signs: Sequence[int], hurries: bool, mixes: bool = False, loss: float = -1) -> None:
        """Settle every open choice. A win is worth 1 to those whose sign is 1, and the other side's is worth `loss`.

        If best play `hurries`, it takes the quicker of two equal wins. It always does where positions can recur.
        """
        winners = self._end_numbers["_winners", 0]
        sides = (sum(1 << p for p, own in enumerate(signs) if own == sign) for sign in (1, -1))
        values = (winners & next(sides) != 0) + loss * (winners & next(sides) != 0)
        self._g.mixes = mixes
        self._iterate(self._g.position_node[self.ends], values, signs, DISCOUNT if hurries else 1, DISCOUNT)
        self._values = self._g.value[: self._size].copy()

    def choices(self) -> Choices:
        """Call it after `solve`. Raises `Unsound`."""
        g = self._g
        nodes = np.flatnonzero(g.chooser[: self._size] >= 0)
        situations, firsts, alike = np.unique(g.situation[nodes], return_index=True, return_inverse=True)
        starts = g.edges_from[nodes]
        widths = (g.edges_from[nodes + 1] - starts)[firsts]
        owners = np.repeat(np.arange(len(firsts)), widths)
        places = np.arange(len(owners)) - (widths.cumsum() - widths)[owners]
        chances = g.weight[starts[firsts][owners] + places]
        made = np.flatnonzero(chances > 1e-9)
        best = np.zeros(len(firsts), np.int64)
        best[owners[made]] = places[made]
        is_mixed = g.is_mixed[nodes] | g.is_mixed[g.edges[starts] >> 1]
        losses = np.abs(self._values[g.edges[starts + best[alike]] >> 1] - self._values[nodes])
        if (losses[is_mixed == 0] > 1e-6).any():
            raise Unsound
        return Choices(situations[owners[made]], places[made], chances[made])

    def decisions(self) -> Iterator[Decision]:
        """Call it after `solve` and `chances`."""
        g = self._g
        nodes = np.flatnonzero(g.chooser[: self._size] >= 0)
        nodes = nodes[g.edges[g.edges_from[g.position_node[g.owner[nodes]]]] >> 1 == nodes]
        for node, numbers in zip(nodes.tolist(), self.numbers(g.owner[nodes]).tolist(), strict=True):
            edges = slice(g.edges_from[node], g.edges_from[node + 1])
            player = int(g.chooser[node])
            weighed = g.weight[edges] != BARRED
            worths = self._values[g.edges[edges][weighed] >> 1] * g.sign[player]
            values = dict(zip(g.move[edges][weighed].tolist(), worths.tolist(), strict=True))
            best = int(g.move[edges][g.weight[edges].argmax()])
            yield Decision(dict(zip(self.cells, numbers, strict=True)), player, best, values, float(g.visits[node]))

    def chances(self, max_rounds: int, unfinished: int) -> dict[tuple[int, int, int], float]:
        """Return that of each (set of winners, ending, rounds). It leaves each end's own chance in `end_chances`."""
        g = self._g
        size = self._size
        self._set_order(True)
        g.order[:size] = g.order[:size][::-1].copy()
        g.group[g.order[:size]] = np.arange(size)
        g.value[:size] = g.visits[:size] = 0
        g.value[0] = 1
        ends = self._end_numbers
        endings = np.where(ends["over", 0], ends["ending", 0], unfinished)
        kinds, alike = np.unique([ends["_winners", 0], endings, ends[ROUND_CHANGE]], axis=1, return_inverse=True)
        nodes = g.position_node[self.ends]
        self.end_chances = np.zeros(len(nodes))
        found = Counter[tuple[int, int, int]]()
        for rounds in range(self.first_round, max_rounds + 1):
            self._do(_FOLLOW)
            self.end_chances += g.value[nodes] * ends["over", 0]
            for (winners, ending, change), chance in zip(
                kinds.T.tolist(), np.bincount(alike, g.value[nodes]), strict=True
            ):
                found[winners, ending, rounds + change] += chance
            g.value[nodes] = 0
            found[0, unfinished, rounds] += g.stuck * (g.stuck > _NEGLIGIBLE) + g.left * (rounds == max_rounds)
            if g.left < _NEGLIGIBLE:
                break
        return {key: float(chance) for key, chance in found.items() if chance > _NEGLIGIBLE * (key[1] == unfinished)}

    def has_added_to(self, tallies: Iterable[str]) -> bool:
        """Say whether any turn that was listed has added to one of these."""
        return any(self._fields[name].any() for name in tallies)

    def counted(self, positions: Any, cells: Sequence[Cell]) -> tuple[Any, np.ndarray]:
        """Return the outcome of a game that ends in round 1 at each of these positions, and what it adds to tallies."""
        g = self._g
        outcomes = np.zeros(len(positions), self._outcomes.dtype)
        addresses = np.array([self._place(cell)[0] for cell in cells], np.int64)
        found = np.zeros((len(positions), len(cells)), np.int64)
        g.outcome_at = outcomes.ctypes.data
        g.result_room = outcomes.itemsize
        g.cells_at = addresses.ctypes.data
        g.cell_count = len(cells)
        self._fields["_exploring"] = self._fields["scripted"] = False
        self._do_to(_COUNT, positions, found)
        g.outcome_at = self._outcomes.ctypes.data
        return outcomes, found

    def rounds(self, most_ways: int) -> tuple[np.ndarray, Any]:
        """Return the positions at which rounds begin, and each `Way` in which a round can go from each of them."""
        g = self._g
        edges = g.edges[: g.edge_count]
        starts = np.setdiff1d(np.union1d([0], g.owner[edges[edges & 1 == 1] >> 1]), self.ends)
        ways = blank(Way, most_ways)
        g.value[: self._size] = 0
        g.result_room = most_ways
        self._do_to(_ROUNDS, starts, ways)
        return starts, np.asarray(ways[: g.result_count])

    def retraced(self, start: int, goal: int, game: int, key: int) -> tuple[int, dict[Cell, int]]:
        """Find dice with which a round goes from one position to another. Returns its turns, and those dice."""
        self._g.game = game
        self._g.game_key = key
        while self._do_to(_RETRACE, [start, goal], self._no_outcome) == MORE:
            pass
        dice = {cell: word_at(int(self._g.game_key), k) for k, cell in enumerate(_DICE)}
        return int(self._g.result_count), dice | ({} if ("turn_number", 0) in self.cells else {("turn_number", 0): 0})
