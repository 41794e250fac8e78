"""Counting the moves that a bot is offered and makes, under the names that a network knows them by."""

from typing import NamedTuple

import numpy as np

from sim.bots.learning.bot import Inputs, LoadedNetwork, seat_network, trajectory_for
from sim.bots.learning.strategy_file import Value, Weights
from sim.compile.layout import blank
from sim.contract.machine import Machine
from sim.frontend.python.callbacks import linked


class Habit(NamedTuple):
    offered: int
    made: int
    rounds: int  # The sum of those in which it was made.


def habits_of(
    machine: Machine, inputs: Inputs, states: np.ndarray, players: int, weights: Weights | None, games: int
) -> dict[tuple[Value, Value], Habit]:
    """By question and move, over all seats: of these weights, or else of the scripts that the record has."""
    network = LoadedNetwork(inputs.listed, weights or Weights({}, {}))
    trajectory = trajectory_for(network, inputs, machine, linked(machine.state, states))
    w = trajectory.s
    network.s.surveying = True
    w.counts_moves = True
    w.follows_script = weights is None
    for p in range(players):
        seat_network(states, p, trajectory)
    machine.compiled()(states, blank(machine.outcome, games), 0)
    return {
        network.meaning(row)[1:]: Habit(int(w.offered[row]), int(w.made[row]), int(w.rounds[row]))
        for row in (np.flatnonzero(w.offered[1:]) + 1).tolist()
    }
