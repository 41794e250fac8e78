"""Playing games for practice, and summing how each weight should change: an actor and a critic, with λ-returns.

The sums are whole numbers, so they do not depend on which thread played which game.
"""

from typing import Any

import numpy as np

from sim.bots.learning.network import CRITIC, ROW_BYTES, Network, Weighing
from sim.bots.learning.policy import SCORE_UNIT, output_weights, summed, units_of
from sim.bots.scoring import WIN, Scoring, score_of
from sim.compile.bits import call_kernel, mix, record_at, scale, wrapping_add
from sim.compile.jit import routine, rule
from sim.compile.layout import array, number
from sim.compile.vectors import VECTOR_BYTES, Vector, dot, load, plus_times, shifted, store, where_positive, zeros
from sim.contract.machine import Machine
from sim.core.dice import word_at
from sim.core.state import MAX_PLAYERS, BaseState

MAX_TABLES, MAX_EARLIER = 64, 32
SQUARE_UNIT = 1 << 24
_SLOPE_BITS, _UNIT_SLOPE_BITS, _STEEPEST = 8, 10, 8.0
_GRAINS = 1 << 20
_HASTE = 0.2  # Once a game has lasted twice as long as usual, a win loses this share for each usual length more.
_LEAST_CHANCE = 0.001  # Entropy alone would never bring back a move that has been given up.
_EARLIER_SHARE = 3  # One game in so many is against an earlier self, or else it forgets how to beat simple play.
# The same for a lone learner. He tries poor moves too, and may never beat a bot that tries none, which teaches nothing.
_LONE_SHARE = 2


class Practice(Scoring):
    """One thread's."""

    players = number()
    teams = array(np.int64, MAX_PLAYERS)
    table_count = number()
    table_at = array(np.int64, MAX_TABLES)  # The game's records, one for each lineup.
    lone_learner = array(np.int64, MAX_TABLES)  # One more than the team that meets the earlier self; or 0.
    seat_at = array(np.int64, MAX_PLAYERS)
    network_at = number()
    earlier_count = number()
    earlier_at = array(np.int64, MAX_EARLIER)
    slopes_at = number()

    look_ahead = array(np.float64)  # λ: how far it trusts what followed, and not the critic.
    curiosity = array(np.float64)  # The weight of entropy.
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
def _rounded(t: Practice, slope: float) -> int:
    """Up or down by chance, so that small slopes still add up."""
    t.dice = mix(wrapping_add(t.dice, 1))
    bounded = min(max(slope, -_STEEPEST), _STEEPEST) + _STEEPEST
    return int(bounded * (1 << _SLOPE_BITS) + (t.dice & _GRAINS - 1) / _GRAINS) - (int(_STEEPEST) << _SLOPE_BITS)


@rule
def _add_to_row(slopes_at: int, row: int, vector: Vector, factor: int) -> None:
    store(slopes_at + ROW_BYTES * row, plus_times(load(slopes_at + ROW_BYTES * row), vector, factor))


@rule
def _add_to_inputs(slopes_at: int, w: Weighing, first: int, end: int, slope: Vector) -> None:
    for i in range(first, end):
        _add_to_row(slopes_at, w.input_row[i], slope, w.input_value[i])


@rule
def _unit_slopes(units: Vector, outputs: Vector, slope: int) -> Vector:
    return where_positive(units, shifted(plus_times(zeros(), outputs, slope), _UNIT_SLOPE_BITS))


@rule
def _raise_score(t: Practice, w: Weighing, weights_at: int, decision: int, move: int, slope: int) -> Vector:
    """Returns the slopes of the move's units."""
    units = load(w.units_at + VECTOR_BYTES * move)
    _add_to_row(t.slopes_at, w.answer_row[decision], units, slope)
    _add_to_row(t.slopes_at, w.move_row[move], units, slope)
    of_units = _unit_slopes(units, output_weights(w, weights_at, decision, move), slope)
    _add_to_inputs(t.slopes_at, w, w.move_from[move], w.move_to[move], of_units)
    return of_units


@rule
def _teach_actor(t: Practice, w: Weighing, weights_at: int, decision: int, advantage: float) -> None:
    """The chosen move gains just what the others lose. Otherwise all the scores would drift together, without end."""
    first, end, chosen = w.first_move[decision], w.first_move[decision + 1], w.chosen[decision]
    mean_score, total, of_position = 0.0, 0, zeros()
    for move in range(first, end):
        mean_score += w.chance[move] * w.score[move]
    for move in range(first, end):
        evening = t.curiosity * (w.chance[move] + _LEAST_CHANCE) * (mean_score - w.score[move])
        slope = _rounded(t, evening - advantage * w.chance[move]) * (move != chosen)
        if slope:
            of_position = plus_times(of_position, _raise_score(t, w, weights_at, decision, move, slope), 1)
            total += slope
    if total:
        of_position = plus_times(of_position, _raise_score(t, w, weights_at, decision, chosen, -total), 1)
        _add_to_inputs(t.slopes_at, w, w.first_input[decision], w.move_from[first], of_position)


@routine
def _learn_from(t: Practice, w: Weighing, result: float) -> None:
    """From his last decision back to his first, with `result` as what followed each."""
    weights_at = record_at(t.network_at, Network).weights_at
    for decision in range(w.decision_count - 1, -1, -1):
        first, end = w.first_input[decision], w.move_from[w.first_move[decision]]
        units = units_of(summed(zeros(), w, weights_at + CRITIC, first, end))
        outputs = load(weights_at + CRITIC + ROW_BYTES * w.answer_row[decision])
        guess = t.fair_score + dot(units, outputs) * SCORE_UNIT / 4
        advantage = result - guess
        slope = _rounded(t, 4 * advantage)
        _add_to_row(t.slopes_at + CRITIC, w.answer_row[decision], units, slope)
        _add_to_inputs(t.slopes_at + CRITIC, w, first, end, _unit_slopes(units, outputs, slope))
        _teach_actor(t, w, weights_at, decision, advantage * t.advantage_scale)
        t.squares += int(min(advantage * advantage, 1.0) * SQUARE_UNIT)
        guess = min(max(guess, 0.0), 1.0)
        result = (guess + t.look_ahead * (result - guess)) * (1 - _HASTE / t.usual * (decision > 2 * t.usual))
    t.decisions += w.decision_count
    t.inputs += w.input_count + w.move_count


@rule
def _seat(t: Practice, key: int, lone: int) -> None:
    """In a game against an earlier self, one team learns."""
    meets_earlier = t.earlier_count > 0 and scale(word_at(key, 1), _LONE_SHARE if lone else _EARLIER_SHARE) == 0
    earlier_at = t.earlier_at[scale(word_at(key, 2), t.earlier_count)]
    learning = lone - 1 if lone else t.teams[scale(word_at(key, 3), t.players)]
    for p in range(t.players):
        w = record_at(t.seat_at[p], Weighing)
        w.learns = not meets_earlier or t.teams[p] == learning
        w.network_at = t.network_at if w.learns else earlier_at
        w.input_count = w.move_count = w.decision_count = 0


def _practise(practices: Any, outcomes: Any, first: int) -> None:
    t = practices[0]
    for game in range(first, first + len(outcomes)):
        table = game % t.table_count
        s = record_at(t.table_at[table], BaseState)
        t.dice = word_at(s.seed, game)
        _seat(t, t.dice, t.lone_learner[table])
        if call_kernel(t.kernel_at, t.table_at[table], t.outcome_at, game):
            t.failed_game, t.failed_table = game, table
            return
        for p in range(t.players):
            _learn_from(t, record_at(t.seat_at[p], Weighing), score_of(t, p) / WIN)


PRACTICE = Machine("practice", _practise, Practice)  # type: ignore[arg-type]
