"""What a bot is trained on, and the records with which each thread of a training plays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.bots.learning.bot import Inputs, LoadedNetwork, seat_network, trajectory_for
from sim.bots.learning.network import MAX_ROWS
from sim.bots.learning.self_play import SelfPlay
from sim.bots.scoring import link_scoring
from sim.compile.layout import Pinned, blank, copy_of, views_of
from sim.compile.vectors import vectors
from sim.contract.machine import Machine
from sim.frontend.python.callbacks import linked

ANY_SEAT = -1
LEAST_USUAL = 20


@dataclass(frozen=True, eq=False)
class TrainingSetup:
    """What a bot is trained on: a packed record for each lineup, in which no seat has a bot."""

    machine: Machine
    inputs: Inputs
    tables: Sequence[Any]
    teams: Sequence[int]
    unfinished: int  # The number of that ending.
    learners: Sequence[int] = ()  # If given, each table's seat that learns to beat the bot as it was at first.
    mixes: bool = False  # Something is hidden, so the bot must not be predictable.

    @property
    def varies(self) -> bool:
        """Whether some games have a card banned or its numbers moved. A lone learner is spared that."""
        return self.inputs.can_vary and not self.learners


class Worker:
    """One thread of a training, with its own games and its own sums of gradients."""

    def __init__(self, setup: TrainingSetup, network: LoadedNetwork, seed: int) -> None:
        self.pinned = Pinned(blank(SelfPlay))
        self.gradients = vectors(MAX_ROWS, 2)
        worker = self.pinned.s
        self.fields = views_of(self.pinned.states)
        link_scoring(self.pinned, setup.machine, setup.teams, setup.unfinished)
        worker.players = len(setup.teams)
        worker.teams[: len(setup.teams)] = setup.teams
        worker.network_at = network.address
        worker.gradients_at = self.gradients.ctypes.data
        worker.failed_game = -1
        worker.varies = setup.varies
        worker.usual = LEAST_USUAL
        worker.lone_learner[: len(setup.learners)] = [ANY_SEAT if p == ANY_SEAT else p + 1 for p in setup.learners]
        self.tables = [linked(setup.machine.state, copy_of(states)) for states in setup.tables]
        worker.table_count = len(self.tables)
        worker.table_at[: len(self.tables)] = [one.ctypes.data for one in self.tables]
        self.trajectories: list[Pinned] = []
        for p in range(len(setup.teams)):
            trajectory = trajectory_for(network, setup.inputs, setup.machine, self.tables[0], learns=True)
            self.trajectories.append(trajectory)
            trajectory.s.mixes = setup.mixes
            worker.seat_at[p] = self.pinned.keeps(trajectory)
            for states in self.tables:
                states["seed"] = seed
                seat_network(states, p, trajectory)

    def taken(self, name: str) -> int:
        count = int(self.fields[name][0])
        self.fields[name][0] = 0
        return count
