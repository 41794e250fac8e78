"""Playing training games, and summing the gradients of the actor and the critic.

The actor follows the policy gradient with an entropy bonus. Advantages are generalised advantage estimates (GAE,
Schulman and others 2016), with the game's result as the only reward.

The sums are whole numbers, so they do not depend on which thread played which game.
"""

from typing import Any

import numpy as np

from sim.bots.learning.network import CRITIC, ROW_BYTES, Network, Trajectory
from sim.bots.learning.policy import SCORE_UNIT, output_weights, summed, units_of
from sim.bots.scoring import WIN, Scoring, score_of
from sim.compile.bits import call_kernel, mix, record_at, scale, wrapping_add
from sim.compile.jit import routine, rule
from sim.compile.layout import array, number
from sim.compile.vectors import VECTOR_BYTES, Vector, dot, load, plus_times, shifted, store, where_positive, zeros
from sim.contract.machine import Machine
from sim.core.dice import word_at
from sim.core.state import MAX_PLAYERS, BaseState

MAX_TABLES = 64
MAX_EARLIER = 32
SQUARE_UNIT = 1 << 24
_GRADIENT_BITS = 8
_UNIT_GRADIENT_BITS = 10
_GRADIENT_CLIP = 8.0
_GRAINS = 1 << 20
_HASTE = 0.2  # Once a game has lasted twice as long as usual, a win loses this share for each usual length more.
_LEAST_CHANCE = 0.001  # Entropy alone would never bring back a move that has been given up.
_EARLIER_SHARE = 3  # One game in so many is against an earlier self, or else it forgets how to beat simple play.
# The same for a lone learner. He tries poor moves too, and may never beat a bot that tries none, which teaches nothing.
_LONE_SHARE = 2


class SelfPlay(Scoring):
    """The record of one worker: its tables, its seats' trajectories, and the settings of the current batch."""

    players = number()
    teams = array(np.int64, MAX_PLAYERS)
    table_count = number()
    table_at = array(np.int64, MAX_TABLES)  # The game's records, one for each lineup.
    lone_learner = array(np.int64, MAX_TABLES)  # One more than the team that meets the earlier self; or 0.
    seat_at = array(np.int64, MAX_PLAYERS)
    network_at = number()
    earlier_count = number()
    earlier_at = array(np.int64, MAX_EARLIER)
    gradients_at = number()

    gae_lambda = array(np.float64)  # How far it trusts what followed, and not the critic.
    entropy_coefficient = array(np.float64)
    advantage_scale = array(np.float64)
    fair_score = array(np.float64)
    usual = array(np.float64)  # A player's decisions in a game.

    dice = number()
    failed_game = number()
    failed_table = number()
    decisions = number()
    inputs = number()
    squares = number()  # Of the advantages.


@rule
def _rounded(worker: SelfPlay, gradient: float) -> int:
    """Clip a gradient and round it to a whole number, up or down by chance, so that small ones still add up."""
    worker.dice = mix(wrapping_add(worker.dice, 1))
    bounded = min(max(gradient, -_GRADIENT_CLIP), _GRADIENT_CLIP) + _GRADIENT_CLIP
    noise = (worker.dice & (_GRAINS - 1)) / _GRAINS
    offset = int(_GRADIENT_CLIP) << _GRADIENT_BITS
    return int(bounded * (1 << _GRADIENT_BITS) + noise) - offset


@rule
def _add_to_row(gradients_at: int, row: int, vector: Vector, factor: int) -> None:
    store(gradients_at + ROW_BYTES * row, plus_times(load(gradients_at + ROW_BYTES * row), vector, factor))


@rule
def _add_to_inputs(gradients_at: int, t: Trajectory, first: int, end: int, gradient: Vector) -> None:
    for i in range(first, end):
        _add_to_row(gradients_at, t.input_row[i], gradient, t.input_value[i])


@rule
def _unit_gradients(units: Vector, outputs: Vector, gradient: int) -> Vector:
    return where_positive(units, shifted(plus_times(zeros(), outputs, gradient), _UNIT_GRADIENT_BITS))


@rule
def _add_score_gradient(
    worker: SelfPlay, t: Trajectory, weights_at: int, decision: int, move: int, gradient: int
) -> Vector:
    """Add the gradients of one move's score to its rows, and return those of its hidden units."""
    units = load(t.units_at + VECTOR_BYTES * move)
    _add_to_row(worker.gradients_at, t.answer_row[decision], units, gradient)
    _add_to_row(worker.gradients_at, t.move_row[move], units, gradient)
    of_units = _unit_gradients(units, output_weights(t, weights_at, decision, move), gradient)
    _add_to_inputs(worker.gradients_at, t, t.move_from[move], t.move_to[move], of_units)
    return of_units


@rule
def _add_policy_gradient(worker: SelfPlay, t: Trajectory, weights_at: int, decision: int, advantage: float) -> None:
    """Add the actor's gradients for one decision.

    The chosen move gains just what the others lose. Otherwise all the scores would drift together, without end.
    """
    first = t.first_move[decision]
    end = t.first_move[decision + 1]
    chosen = t.chosen[decision]
    mean_score = 0.0
    total = 0
    of_position = zeros()
    for move in range(first, end):
        mean_score += t.chance[move] * t.score[move]
    for move in range(first, end):
        entropy_gradient = worker.entropy_coefficient * (t.chance[move] + _LEAST_CHANCE) * (mean_score - t.score[move])
        gradient = _rounded(worker, entropy_gradient - advantage * t.chance[move]) * (move != chosen)
        if gradient:
            of_position = plus_times(
                of_position, _add_score_gradient(worker, t, weights_at, decision, move, gradient), 1
            )
            total += gradient
    if total:
        of_position = plus_times(of_position, _add_score_gradient(worker, t, weights_at, decision, chosen, -total), 1)
        _add_to_inputs(worker.gradients_at, t, t.first_input[decision], t.move_from[first], of_position)


@routine
def _learn_from(worker: SelfPlay, t: Trajectory, result: float) -> None:
    """Add the gradients of a trajectory, from its last decision back. `result` is the λ-return at each."""
    weights_at = record_at(worker.network_at, Network).weights_at
    for decision in range(t.decision_count - 1, -1, -1):
        first = t.first_input[decision]
        end = t.move_from[t.first_move[decision]]
        units = units_of(summed(zeros(), t, weights_at + CRITIC, first, end))
        outputs = load(weights_at + CRITIC + ROW_BYTES * t.answer_row[decision])
        value = worker.fair_score + dot(units, outputs) * SCORE_UNIT / 4
        advantage = result - value
        gradient = _rounded(worker, 4 * advantage)
        _add_to_row(worker.gradients_at + CRITIC, t.answer_row[decision], units, gradient)
        _add_to_inputs(worker.gradients_at + CRITIC, t, first, end, _unit_gradients(units, outputs, gradient))
        _add_policy_gradient(worker, t, weights_at, decision, advantage * worker.advantage_scale)
        worker.squares += int(min(advantage * advantage, 1.0) * SQUARE_UNIT)
        value = min(max(value, 0.0), 1.0)
        result = (value + worker.gae_lambda * (result - value)) * (
            1 - _HASTE / worker.usual * (decision > 2 * worker.usual)
        )
    worker.decisions += t.decision_count
    worker.inputs += t.input_count + t.move_count


@rule
def _seat(worker: SelfPlay, key: int, lone: int) -> None:
    """Give each seat its network. In a game against an earlier self, only one team learns."""
    meets_earlier = worker.earlier_count > 0 and scale(word_at(key, 1), _LONE_SHARE if lone else _EARLIER_SHARE) == 0
    earlier_at = worker.earlier_at[scale(word_at(key, 2), worker.earlier_count)]
    learning = lone - 1 if lone else worker.teams[scale(word_at(key, 3), worker.players)]
    for p in range(worker.players):
        t = record_at(worker.seat_at[p], Trajectory)
        t.learns = not meets_earlier or worker.teams[p] == learning
        t.network_at = worker.network_at if t.learns else earlier_at
        t.input_count = t.move_count = t.decision_count = 0


def _self_play(workers: Any, outcomes: np.ndarray, first: int) -> None:
    worker = workers[0]
    for game in range(first, first + len(outcomes)):
        table = game % worker.table_count
        s = record_at(worker.table_at[table], BaseState)
        worker.dice = word_at(s.seed, game)
        _seat(worker, worker.dice, worker.lone_learner[table])
        if call_kernel(worker.kernel_at, worker.table_at[table], worker.outcome_at, game):
            worker.failed_game = game
            worker.failed_table = table
            return
        for p in range(worker.players):
            _learn_from(worker, record_at(worker.seat_at[p], Trajectory), score_of(worker, p) / WIN)


SELF_PLAY = Machine("self-play", _self_play, SelfPlay)  # type: ignore[arg-type]
