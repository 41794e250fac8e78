"""A network in memory, and seating it at a game's record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from sim.base.hashing import digest
from sim.bots.learning.network import COMMON, MAX_ROWS, MAX_WEIGHED, MOVE, Network, Trajectory, row_for
from sim.bots.learning.optimiser import ROW_SIZE
from sim.bots.learning.policy import choose
from sim.bots.learning.strategy_file import FoundPlan, Scaled, Value, Weights, header_of, weights_of
from sim.compile.jit import jit_is_off
from sim.compile.layout import Pinned, as_plain_record, blank, copy_of
from sim.compile.vectors import vectors
from sim.contract.machine import Machine
from sim.core.decisions import delegate
from sim.core.state import BaseState
from sim.frontend.python.callbacks import Callback, Part, address_for
from sim.frontend.words import as_words, number_of
from sim.sheets.formats.toml_file import TomlFile

_POLICY = Part("network", choose, BaseState)
_ENDLESS = 100_000
_PATIENCE = 3
_LEAST_PATIENCE = 200
# A move that is a twelfth as likely as the best is still made. In a long game such moves are mostly what training has
# not ruled out yet, and their cost adds up, so there it must be a third as likely.
_LEAST_SCORES = (-2.5, -1.1)
_LONG_GAME = 20  # Decisions.


@dataclass(frozen=True, eq=False)
class Inputs:
    """What a network is told of a game. `describe(s, address)` fills the `Trajectory` there, by `network.py`'s rules.

    The `names` are those of its inputs from FIRST_INPUT on. `table` is what it can look up with `from_table`.
    """

    names: Sequence[str]
    describe: Callback
    table: Callable[[Any], Sequence[int]] | Sequence[int] = ()
    newer: Sequence[str] = ()  # The names that a bot which was stored with no checksum cannot have.
    can_vary: bool = False  # `describe` heeds `Trajectory.is_varying`.
    meets_all_numbers: bool = False  # So many cards differ in their numbers that one more value is nothing new.

    @property
    def listed(self) -> tuple[str, ...]:
        return (*COMMON, *self.names)


class LoadedNetwork(Pinned):
    """Rows that the file lacks, such as those of a new card, are 0. Those of inputs that the game lacks are dropped."""

    def __init__(self, listed: Sequence[str], weights: Weights) -> None:
        super().__init__(blank(Network))
        self.listed = listed
        self.table = vectors(MAX_ROWS, 2).reshape(MAX_ROWS, ROW_SIZE)
        s = self.plain or as_plain_record(self.states)
        places = {name: i for i, name in enumerate(listed)}
        s.weights_at = self.table.ctypes.data
        s.row_count = len(listed)
        s.surveying = True
        for name, row in weights.listed.items():
            if i := places.get(name):
                s.centre[i], s.gain[i], self.table[i] = row
        for (name, *values), met in weights.met.items():
            if name in places and (i := row_for(s, places[name], *map(_as_number, values))):
                self.table[i] = met
        s.surveying = False

    def frozen(self, table: np.ndarray) -> Pinned:
        """A copy with these weights."""
        other = Pinned(copy_of(self.states))
        own = vectors(len(table), 2).reshape(table.shape)
        own[:] = table
        other.s.weights_at = other.keeps(own)
        return other

    def row_of(self, input_: int, first: Value, second: Value) -> int:
        return row_for(self.plain or as_plain_record(self.states), input_, _as_number(first), _as_number(second))

    def meaning(self, row: int) -> tuple[str, Value, Value]:
        input_, first, second = self.s.meaning[row].tolist()
        return self.listed[input_], as_words(first), as_words(second)

    def saved(self, table: np.ndarray) -> Weights:
        """With these weights."""
        s = self.s
        count = len(self.listed)
        scaled = (Scaled(int(s.centre[i]), int(s.gain[i]), table[i]) for i in range(count))
        listed = {name: row for name, row in zip(self.listed, scaled, strict=True) if row.gain or row.weights.any()}
        return Weights(listed, {self.meaning(row): table[row] for row in range(count, s.row_count)})


def _as_number(value: Value) -> int:
    return number_of(value) if isinstance(value, str) else value


def trajectory_for(
    network: Pinned, inputs: Inputs, machine: Machine, states: np.ndarray, learns: bool = False
) -> Pinned:
    pinned = Pinned(blank(Trajectory))
    t = pinned.s
    table = inputs.table(states) if callable(inputs.table) else inputs.table
    t.network_at = pinned.keeps(network)
    t.describe_at = address_for(inputs.describe, machine.state)
    t.table_at = pinned.keeps(np.array(table, np.int64))
    t.learns = learns
    t.patience = _ENDLESS
    t.least_score = _LEAST_SCORES[0]
    t.units_at = pinned.keeps(vectors(MAX_WEIGHED)) if learns else 0
    return pinned


def seat_network(states: np.ndarray, p: int, trajectory: Pinned) -> None:
    delegate(states[0], p, address_for(_POLICY, BaseState), trajectory.address)


def _commit(t: Any, network: LoadedNetwork, plan: FoundPlan) -> None:
    t.last_game = -1
    t.first_round = plan.first_round
    for k, (question, move, times) in enumerate(plan.moves):
        t.committed_to[k] = network.row_of(MOVE, question, move)
        t.times_each_game[k] = times


@lru_cache(8)
def _shared_network(listed: tuple[str, ...], weights: Weights, _is_plain: bool) -> LoadedNetwork:
    return LoadedNetwork(listed, weights)


@lru_cache(8)
def _digest(text: str) -> str:
    """An analysis seats the same few bots at hundreds of tables."""
    return digest(text)


@dataclass(frozen=True, eq=False)
class LearnedBot:
    machine: Machine
    inputs: Inputs
    file: TomlFile
    seats: tuple[int, ...]
    plan: int | None = None  # The place of the one of its file's plans that it is committed to.
    whim: int = 0
    source = None

    @cached_property
    def identity(self) -> str:
        about = self.inputs.describe.identity, self.inputs.names, self.inputs.table, self.seats, _digest(self.file.text)
        return digest(repr((about, self.plan, self.whim)))

    def function(self) -> Callable[[Any, int], float]:
        return choose

    def address(self, state: type) -> int:
        return _POLICY.address(state)

    def trajectory(self, states: np.ndarray) -> Pinned:
        network = _shared_network(self.inputs.listed, weights_of(self.file), jit_is_off())
        trajectory = trajectory_for(network, self.inputs, self.machine, states)
        header = header_of(self.file)
        trajectory.s.patience = max(_PATIENCE * header.decisions_a_game, _LEAST_PATIENCE)
        trajectory.s.mixes = header.mixes or bool(self.whim)
        trajectory.s.whim = self.whim
        trajectory.s.least_score = _LEAST_SCORES[header.decisions_a_game >= _LONG_GAME]
        if self.plan is not None:
            _commit(trajectory.s, network, header.plans[self.plan])
        return trajectory

    def link(self, states: np.ndarray) -> Pinned:
        trajectory = self.trajectory(states)
        for p in self.seats:
            seat_network(states, p, trajectory)
        return trajectory
