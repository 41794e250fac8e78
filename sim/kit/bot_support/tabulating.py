"""A small game as a table of its rounds, which the vector kernel walks in place of playing by the rules.

Listing the positions takes time, so a run's first games are played by the rules: as many as cost four times what the
listing does. So a listing that comes to nothing slows a run by a quarter at most. Which those are depends only on the
match, so game N is the same game in a run of any length.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.bots.solving import lanes
from sim.bots.solving.graph import ROUND_CHANGE, Cell, PositionGraph, TooManyPositions
from sim.bots.solving.listing import TURN_WORK
from sim.compile.jit import jit_is_off, with_jit
from sim.compile.layout import blank, copy_of
from sim.contract.capabilities import seats_a_strong_bot
from sim.contract.machine import Job
from sim.contract.totals import OF
from sim.core.dice import Unsolvable, key_of
from sim.frontend.checking.reads_and_writes import fields_only_added_to
from sim.frontend.declarations.base_fields import CURVE_ROUNDS, MAX_CHARTED
from sim.frontend.python.callbacks import linked
from sim.kit.bot_support.optimal import Solver
from sim.kit.kernel.layouts import measures_of
from sim.running.runner import Chunk

FEWEST_GAMES = 1 << 17
_MOST_GAMES = 1 << 26
_SAMPLE = 32  # The games by which the turns of one are guessed.
_PLAIN_TURN = TURN_WORK / 24  # A quarter of what a turn costs in a run, as the solver counts work.
_MOST_TALLIED = 1 << 22
_UNFINISHED = 1e-12  # The table has no limit on rounds, so no more than this share of games may reach it.


@dataclass(frozen=True)
class _Converter:
    """Turns the lanes' chunk into the one that the rules would have given.

    For each end there is its outcome and what it adds to the `tallied` cells. For each of the measures' gains there
    are the outcome's fields that it is added to. `charted` has what each stop adds to the cells of the `curves`.
    """

    shapes: dict[str, tuple[int, ...]]
    outcomes: Any
    gains: list[tuple[str, ...]]
    tallied: list[Cell]
    by_end: Any
    curves: list[Cell]
    charted: Any
    marked: list[tuple[int, int, int, int]]  # A player, his fighter, the column of the value and that of its count.
    first_round: int

    def __call__(self, chunk: Chunk) -> Chunk:
        walks = np.asarray(chunk.outcomes)
        ends = walks["end"].astype(np.intp)
        outcomes = self.outcomes.view(f"V{self.outcomes.itemsize}").take(ends).view(self.outcomes.dtype)
        outcomes["rounds"] += walks["steps"]
        for k, names in enumerate(self.gains):
            for name in names:
                outcomes[name] += walks["gained"][:, k]
        tallies = {name: np.zeros(shape, np.int64) for name, shape in self.shapes.items()}
        counts = np.bincount(ends, minlength=len(self.outcomes)) @ self.by_end if self.tallied else ()
        for (name, place), count in zip(self.tallied, counts, strict=True):
            tallies[name].flat[place] = count
        for k, (name, place) in enumerate(self.curves):
            counts = tallies[name][place // (CURVE_ROUNDS * MAX_CHARTED)] if name == "_later_curves" else tallies[name]
            counts.reshape(len(counts), -1)[:, place % MAX_CHARTED] = chunk.tallies["curves"][: len(counts), k]
        marks = None if chunk.marks is None else self._marks(chunk.marks)
        return chunk._replace(outcomes=outcomes.view(np.recarray), tallies=tallies, marks=marks)

    def _marks(self, walked: np.ndarray) -> np.ndarray:
        game, step, _, _, stop = np.repeat(walked, len(self.marked), axis=0).T
        player, fighter, value, count = np.tile(np.reshape(self.marked, (-1, 4)).astype(int), (len(walked), 1)).T
        rounds = self.first_round + step
        marks = np.column_stack([game, rounds, player, fighter, self.charted[stop, value]])
        return marks[(rounds > 0) & (self.charted[stop, count] > 0)]


@dataclass(frozen=True)
class _Guide:
    """`dice` has, for the turn that begins each round, dice with which that round goes as it was walked.

    They were drawn until they did, and the round was drawn by its odds, so they are as fair as any. Once a person
    leaves that game, the dice just run on.
    """

    dice: dict[int, dict[Cell, int]]

    def prepare(self, s: Any, turn: int, on_course: bool) -> None:
        for (name, place), word in self.dice.get(turn, {}).items() if on_course else ():
            np.asarray(s.base)[name].flat[place] = word


class _Table:
    """`positions` has the position of each of the lanes' stops. Raises `Unsolvable`."""

    def __init__(self, match: Any, solver: Solver, graph: PositionGraph, gains: list[Cell], first: int) -> None:
        self.first = first
        self._match = match
        self._graph = graph
        starts, ways = graph.rounds(lanes.MAX_CELLS - lanes.MAX_STOPS)
        self._positions = np.concatenate([starts, graph.ends])
        if len(self._positions) > lanes.MAX_STOPS:
            raise TooManyPositions
        stops = np.zeros(self._positions.max() + 1, np.int64)
        stops[self._positions] = np.arange(len(self._positions))
        self._states = blank(lanes.Lanes)
        self._pack_rows(len(starts), ways["source"], stops[ways["target"]], ways["chance"])
        s = self._states[0]
        s.gain_count = len(gains)
        s.gains[: len(gains), : len(starts)] = graph.numbers(starts)[:, len(graph.cells) - len(gains) :].T
        self._converter = self._converter_for(solver, gains)

    def _pack_rows(self, starts: int, sources: Any, targets: Any, chances: Any) -> None:
        count = len(self._positions)
        running = np.eye(1, starts)[0]
        for _ in range(self._graph.first_round, self._match.max_rounds + 1):
            running = np.bincount(targets, running[sources] * chances, count)[:starts]
            if running.sum() < _UNFINISHED:
                break
        else:
            raise Unsolvable
        ends = np.arange(starts, count)
        widths = np.bincount(np.concatenate([sources, ends]))
        stops = np.concatenate([targets, ends])
        chances = np.concatenate([chances, np.ones(len(ends))])
        s = self._states[0]
        s.first_end = starts
        s.first_round = self._graph.first_round
        s.rows[:count] = (widths.cumsum() - widths) << 32 | widths
        s.chances_at = chances.ctypes.data
        s.stops_at = stops.ctypes.data
        lanes.MACHINE.compiled()(self._states, blank(lanes.Walk), count)
        s.stops_at = 0

    def _curve_cells(self) -> tuple[list[Cell], list[tuple[int, int, int, int]]]:
        """Return the cells of the first round, and how the first curve's marks are read from those."""
        game = self._match.declared
        if game.charts_fighters:
            seats = [(p, place) for p, team in enumerate(self._match.lineup()) for place in range(len(team))]
            cells = [(name, i) for i in range(len(seats)) for name in ("curve_sum", "_curve_fighters")]
            return cells, [(*seat, 2 * i, 2 * i + 1) for i, seat in enumerate(seats)]
        players = range(len(self._match.players))
        cells = [("curve_games", 0), *(("curve_sum", p) for p in players)] if game.curves else []
        later = (k * CURVE_ROUNDS * MAX_CHARTED + p for k in range(len(game.curves) - 1) for p in players)
        return cells + [("_later_curves", place) for place in later], [(p, 0, 1 + p, 0) for p in players if cells]

    def _converter_for(self, solver: Solver, gains: list[Cell]) -> _Converter:
        graph = self._graph
        s = self._states[0]
        curves, marked = self._curve_cells()
        tallied = [*solver.tally_cells(), ("_ignored_wins", 0)]
        if len(curves) > lanes.MAX_CHARTED or len(tallied) * len(graph.ends) > _MOST_TALLIED:
            raise TooManyPositions
        outcomes, by_end = graph.counted(graph.ends, tallied)
        changes = graph.numbers(graph.ends)[:, graph.cells.index(ROUND_CHANGE)]
        outcomes["rounds"] = graph.first_round - 1 + changes
        charted = graph.counted(self._positions, curves)[1]
        charted[s.first_end :][changes < 0] = 0
        s.charted_count = len(curves)
        s.charted[: len(curves), : len(charted)] = charted.T
        fields: dict[Cell, tuple[str, ...]] = {}
        for one in (one for one in measures_of(self._match.declared) if one.spread):
            name = one.name.rpartition(".")[2]
            fields[name, max(one.seat, 0)] = tuple({one.of, OF + one.spread, OF + name})
        record = blank(self._match.machine.state)
        shapes = {name: record[name][(0, *map(slice, some))].shape for name, some in self._match.tally_shapes().items()}
        added = [fields[cell] for cell in gains]
        return _Converter(shapes, outcomes, added, tallied, by_end, curves, charted, marked, graph.first_round)

    def job(self, seed: int) -> Job:
        states = copy_of(self._states)
        states["seed"] = seed
        return Job(lanes.MACHINE, states, {"curves": (CURVE_ROUNDS,)})

    def converter(self) -> Callable[[Chunk], Chunk]:
        return self._converter

    def guide(self, seed: int, game: int) -> _Guide:
        s = self._states[0]
        key = key_of(seed, game)
        dice: dict[int, dict[Cell, int]] = {}
        turn = stop = 0
        with with_jit():
            while stop < s.first_end:
                following = lanes.advance(s, stop, lanes.word_at(key, len(dice)))
                start, goal = self._positions[[stop, following]]
                turns, dice[turn] = self._graph.retraced(start, goal, game, key + turn)
                turn += turns
                stop = following
        return _Guide(dice)


class Tabulating:
    """Lists an `OwnMatch` a little further whenever a run has come far enough to be worth that."""

    def __init__(self, match: Any) -> None:
        self._match = match
        self._solver = Solver(match)
        self._table: _Table | None = None
        self._is_hopeless = bool(match.cards or match.unsolvable or seats_a_strong_bot(match))
        self._is_hopeless |= any(player.is_human for player in match.players)

    @cached_property
    def _gains(self) -> list[str]:
        """The measures that the rules only add to. Any other is a part of the position."""
        game = self._match.declared
        added = fields_only_added_to(self._match.game.rules.files) - self._solver.read_by_bots() - set(game.curves)
        return [name for name, held in game.measures.items() if name in added and not held.optional]

    @cached_property
    def _graph(self) -> PositionGraph:
        game = self._match.declared
        more = {*game.measures, *game.curves, *self._solver.read_at_end(), "absent", "_ignored_a_win"}
        return self._solver.graph_as_played(more - set(self._gains), self._gains)

    @cached_property
    def _work_of_a_game(self) -> float:
        machine = self._match.machine
        states = linked(machine.state, self._match.seeded(0))
        states["stepping"] = True
        kernel = machine.compiled()
        outcome = blank(machine.outcome)
        turns = games = 0
        while games < _SAMPLE:
            kernel(states, outcome, games)
            turns += 1
            games += not states[0].under_way
        return _PLAIN_TURN * turns / games

    def _tabulated(self, games: int) -> _Table | None:
        """Return the table, unless listing it is more work than so many games are worth."""
        power_of_two = 1 << ((games - 1).bit_length() - 1)
        affordable = min(power_of_two, _MOST_GAMES) * self._work_of_a_game
        graph = self._graph
        if not graph.list(affordable) or graph.work > affordable:
            return None
        gains = [cell for cell in graph.cells if cell[0] in self._gains]
        if len(gains) > lanes.MAX_GAINS or graph.has_added_to(self._match.declared.tallies):
            raise Unsolvable
        first = FEWEST_GAMES
        while first * self._work_of_a_game < graph.work:
            first *= 2
        return _Table(self._match, self._solver, graph, gains, first)

    def table_for(self, games: int) -> _Table | None:
        if games <= FEWEST_GAMES or self._is_hopeless:
            return None
        with with_jit():
            if jit_is_off():
                return None
            try:
                self._table = self._table or self._tabulated(games)
            except Unsolvable:
                self._is_hopeless = True
                vars(self).pop("_graph", None)
        return self._table if self._table and self._table.first < games else None
