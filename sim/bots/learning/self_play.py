"""Playing training games, and summing the gradients of the actor and the critic.

The actor follows the policy gradient with an entropy bonus. Advantages are generalised advantage estimates (GAE,
Schulman and others 2016), with the game's result as the only reward.

The sums are whole numbers, so they do not depend on which thread played which game.
"""

from typing import Any

import numpy as np

from sim.bots.learning.network import COMMITMENTS, CRITIC, ROW_BYTES, Network, Trajectory
from sim.bots.learning.policy import judged, output_weights
from sim.bots.scoring import WIN, Scoring, score_of
from sim.compile.bits import call_back, call_kernel, mix, record_at, scale, wrapping_add
from sim.compile.jit import routine, rule
from sim.compile.layout import array, flag, number
from sim.compile.vectors import VECTOR_BYTES, Vector, load, plus_times, shifted, store, where_positive, zeros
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
PLANNED_SHARE = 4
MAX_PLANS = 128
BANS = 256
_IMITATION = 1.0  # As an advantage.


class SelfPlay(Scoring):
    """The record of one worker: its tables, its seats' trajectories, and the settings of the current batch."""

    players = number()
    teams = array(np.int64, MAX_PLAYERS)
    table_count = number()
    table_at = array(np.int64, MAX_TABLES)  # The game's records, one for each lineup.
    lone_learner = array(np.int64, MAX_TABLES)  # One more than the seat that meets the earlier self; -1 for any; or 0.
    seat_at = array(np.int64, MAX_PLAYERS)
    network_at = number()
    earlier_count = number()
    earlier_at = array(np.int64, MAX_EARLIER)
    gradients_at = number()
    varies = flag()
    bans = array(np.int64, BANS)  # The names of moves that the bot makes.

    # One game in so many has a plan, counting from the batch's first. See `plans.py`.
    first_game = number()
    plan_count = number()
    plan_rows = array(np.int64, MAX_PLANS, COMMITMENTS)
    plan_times = array(np.int64, MAX_PLANS, COMMITMENTS)
    plan_round = array(np.int64, MAX_PLANS)
    plan_is_imitated = array(np.int8, MAX_PLANS)
    # One more than it scored; or 0 if it changed no move, or another worker played it.
    plan_score = array(np.int64, MAX_PLANS)

    gae_lambda = array(np.float64)  # How far it trusts what followed, and not the critic.
    entropy_coefficient = array(np.float64)
    advantage_scale = array(np.float64)
    usual = array(np.float64)  # A player's decisions in a game.

    dice = number()
    failed_game = number()
    failed_table = number()
    decisions = number()
    inputs = number()
    rounds_played = number()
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
def _learn_from(worker: SelfPlay, t: Trajectory, result: float, is_imitated: bool) -> None:
    """Add the gradients of a trajectory, from its last decision back. `result` is the λ-return at each.

    A move that a plan forced teaches only the critic, unless the plan `is_imitated`.
    """
    weights_at = record_at(worker.network_at, Network).weights_at
    for decision in range(t.decision_count - 1, -1, -1):
        first = t.first_input[decision]
        end = t.move_from[t.first_move[decision]]
        units, outputs, lead = judged(t, weights_at, decision)
        value = worker.fair_score + lead
        advantage = result - value
        gradient = _rounded(worker, 4 * advantage)
        _add_to_row(worker.gradients_at + CRITIC, t.answer_row[decision], units, gradient)
        _add_to_inputs(worker.gradients_at + CRITIC, t, first, end, _unit_gradients(units, outputs, gradient))
        if not t.was_forced[decision]:
            _add_policy_gradient(worker, t, weights_at, decision, advantage * worker.advantage_scale)
        elif is_imitated:
            _add_policy_gradient(worker, t, weights_at, decision, _IMITATION)
        worker.squares += int(min(advantage * advantage, 1.0) * SQUARE_UNIT)
        value = min(max(value, 0.0), 1.0)
        result = (value + worker.gae_lambda * (result - value)) * (
            1 - _HASTE / worker.usual * (decision > 2 * worker.usual)
        )
    worker.decisions += t.decision_count
    worker.inputs += t.input_count + t.move_count


@rule
def _plan_of(worker: SelfPlay, game: int) -> int:
    plan, rest = divmod(game - worker.first_game, PLANNED_SHARE)
    return plan if rest == 0 and plan < worker.plan_count else -1


@rule
def _commit(worker: SelfPlay, t: Trajectory, plan: int) -> None:
    t.first_round = worker.plan_round[plan]
    t.was_diverted = False
    for k in range(COMMITMENTS):
        t.committed_to[k] = worker.plan_rows[plan, k]
        t.times_left[k] = worker.plan_times[plan, k]


@rule
def _seat(worker: SelfPlay, key: int, lone: int, plan: int) -> int:
    """Give each seat its network, and return one that learns. In a game against an earlier self, only one team does."""
    meets_earlier = worker.earlier_count > 0 and scale(word_at(key, 1), _LONE_SHARE if lone else _EARLIER_SHARE) == 0
    if plan >= 0:
        meets_earlier = worker.earlier_count > 0 and lone != 0
    earlier_at = worker.earlier_at[scale(word_at(key, 2), worker.earlier_count)]
    learner = lone - 1 if lone > 0 else scale(word_at(key, 3), worker.players)
    for p in range(worker.players):
        t = record_at(worker.seat_at[p], Trajectory)
        t.learns = not meets_earlier or worker.teams[p] == worker.teams[learner]
        t.network_at = worker.network_at if t.learns else earlier_at
        t.input_count = t.move_count = t.decision_count = 0
        for k in range(COMMITMENTS):
            t.times_left[k] = 0
    return learner


@rule
def _vary(worker: SelfPlay, table: int, word: int) -> None:
    if worker.varies:
        t = record_at(worker.seat_at[0], Trajectory)
        t.is_varying = True
        t.variation = word
        t.ban = worker.bans[scale(word_at(word, 0), BANS)]
        call_back(record_at(worker.table_at[table], BaseState), t.describe_at, worker.seat_at[0])
        t.is_varying = False


def _self_play(workers: Any, outcomes: np.ndarray, first: int) -> None:
    worker = workers[0]
    for game in range(first, first + len(outcomes)):
        s = record_at(worker.table_at[0], BaseState)
        worker.dice = word_at(s.seed, game)
        table = scale(word_at(worker.dice, 4), worker.table_count)
        plan = _plan_of(worker, game)
        learner = _seat(worker, worker.dice, worker.lone_learner[table], plan)
        planned = record_at(worker.seat_at[learner], Trajectory)
        if plan >= 0:
            _commit(worker, planned, plan)
        _vary(worker, table, word_at(worker.dice, 5) * (plan < 0))
        if call_kernel(worker.kernel_at, worker.table_at[table], worker.outcome_at, game):
            worker.failed_game = game
            worker.failed_table = table
            return
        _vary(worker, table, 0)
        if plan >= 0 and planned.was_diverted:
            worker.plan_score[plan] = 1 + score_of(worker, learner)
        for p in range(worker.players):
            result = score_of(worker, p) / WIN
            is_imitated = plan >= 0 and worker.plan_is_imitated[plan] != 0 and result > worker.fair_score
            _learn_from(worker, record_at(worker.seat_at[p], Trajectory), result, is_imitated)
        worker.rounds_played += planned.round_number


SELF_PLAY = Machine("self-play", _self_play, SelfPlay)  # type: ignore[arg-type]
