"""The function that decides for a seat that has a network. It is compiled once, for all games."""

from sim.bots.learning.network import (
    ANSWER,
    INPUT_BITS,
    MAX_DECISIONS,
    MAX_INPUTS,
    MAX_WEIGHED,
    ROW_BYTES,
    UNIT_BITS,
    WEIGHT_BITS,
    Network,
    Weighing,
    row_for,
)
from sim.compile.bits import call_back, rarely, record_at
from sim.compile.jit import routine, rule
from sim.compile.vectors import VECTOR_BYTES, Vector, dot, load, plus_times, shifted, store, where_positive, zeros
from sim.core.decisions import RANDOM
from sim.core.dice import below
from sim.core.state import MAX_MOVES, BaseState

SCORE_UNIT = 1 / (1 << UNIT_BITS + WEIGHT_BITS)
_GRAINS = 1 << 24


@rule
def summed(total: Vector, w: Weighing, weights_at: int, first: int, end: int) -> Vector:
    for i in range(first, end):
        total = plus_times(total, load(weights_at + ROW_BYTES * w.input_row[i]), w.input_value[i])
    return total


@rule
def units_of(total: Vector) -> Vector:
    return where_positive(total, shifted(total, INPUT_BITS + WEIGHT_BITS - UNIT_BITS))


@rule
def output_weights(w: Weighing, weights_at: int, decision: int, move: int) -> Vector:
    own = load(weights_at + ROW_BYTES * w.move_row[move])
    return plus_times(load(weights_at + ROW_BYTES * w.answer_row[decision]), own, 1)


@rule
def _best_move(s: BaseState, w: Weighing, weights_at: int, decision: int) -> int:
    """In a game that goes on and on, chance has more and more of a say, so that no habit can keep it from ending."""
    first = best = w.first_move[decision]
    position, most = summed(zeros(), w, weights_at, w.first_input[decision], w.move_from[first]), -1 << 32
    w.move_from[w.move_count] = w.input_count
    for move in range(first, w.move_count):
        w.move_to[move] = w.move_from[move + 1]
        units = units_of(summed(position, w, weights_at, w.move_from[move], w.move_to[move]))
        score = dot(units, output_weights(w, weights_at, decision, move))
        if rarely(s._decisions_made > w.patience):
            score += below(s, RANDOM, (s._decisions_made - w.patience << UNIT_BITS + WEIGHT_BITS + 3) // w.patience + 1)
        best, most = move if score > most else best, max(score, most)
        if w.learns:
            w.score[move] = score * SCORE_UNIT
            store(w.units_at + VECTOR_BYTES * move, units)
    return best


@rule
def _exponential(x: float) -> float:
    """Near enough for an `x` up to 0, and the same on every processor."""
    step = max(x, -20.0) / 64
    power = 1 + step * (1 + step / 2)
    for _ in range(6):
        power *= power
    return power


@rule
def _drawn_move(s: BaseState, w: Weighing, first: int, best: int) -> int:
    total, drawn = 0.0, first
    for move in range(first, w.move_count):
        w.chance[move] = _exponential(w.score[move] - w.score[best])
        total += w.chance[move]
    left = below(s, RANDOM, _GRAINS) / _GRAINS
    for move in range(first, w.move_count):
        w.chance[move] /= total
        drawn = move if left >= 0 else drawn
        left -= w.chance[move]
    return drawn


@routine
def _count(w: Weighing, first: int, made: int) -> None:
    w.serial += 1
    for move in range(first, w.move_count):
        row = w.move_row[move]
        w.offered[row] += w.last_offered[row] != w.serial
        w.last_offered[row] = w.serial
    w.made[w.move_row[made]] += 1
    w.rounds[w.move_row[made]] += w.round_number


@rule
def _has_room(w: Weighing) -> bool:
    has_inputs, has_moves = w.input_count < MAX_INPUTS // 2, w.move_count < MAX_WEIGHED - 2 * MAX_MOVES - 1
    return has_inputs and has_moves and w.decision_count < MAX_DECISIONS - 1


@rule
def choose(s: BaseState, p: int) -> float:
    w = record_at(s._workspace_at[p], Weighing)
    if s._move_count == 1 and not w.counts_moves:
        return 0.0
    network, decision, first = record_at(w.network_at, Network), w.decision_count, w.move_count
    w.first_input[decision], w.first_move[decision] = w.input_count, first
    call_back(s, w.describe_at, s._workspace_at[p])
    w.answer_row[decision] = row_for(network, ANSWER, w.question, 0)
    move = _best_move(s, w, network.weights_at, decision)
    if w.learns:
        move = _drawn_move(s, w, first, move)
    if rarely(w.follows_script):
        for place in range(s._move_count - 1, -1, -1):
            move = first + place if s._moves[place] == s._suggested else move
    if rarely(w.counts_moves):
        _count(w, first, move)
    if w.learns and _has_room(w):
        w.chosen[decision], w.first_move[decision + 1], w.decision_count = move, w.move_count, decision + 1
    else:
        w.input_count, w.move_count = w.first_input[decision], first
    return float(move - first)
