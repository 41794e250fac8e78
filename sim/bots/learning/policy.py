"""The function that decides for a seat that has a network. It is compiled once, for all games."""

from sim.bots.learning.network import (
    ANSWER,
    COMMITMENTS,
    CRITIC,
    INPUT_BITS,
    MAX_DECISIONS,
    MAX_INPUTS,
    MAX_WEIGHED,
    ROW_BYTES,
    UNIT_BITS,
    WEIGHT_BITS,
    Network,
    Trajectory,
    row_for,
)
from sim.compile.bits import call_back, rarely, record_at, scale
from sim.compile.jit import routine, rule
from sim.compile.vectors import VECTOR_BYTES, Vector, dot, load, plus_times, shifted, store, where_positive, zeros
from sim.core.decisions import RANDOM
from sim.core.dice import below, branch, drawn_below, is_exploring, weigh, word_at
from sim.core.log import mark
from sim.core.state import MAX_MOVES, MAX_PLAYERS, BaseState

SCORE_UNIT = 1 / (1 << (UNIT_BITS + WEIGHT_BITS))
VALUE_UNIT = 1 << 16  # Of a critic's value in a mark.
_GRAINS = 1 << 24


@rule
def summed(total: Vector, t: Trajectory, weights_at: int, first: int, end: int) -> Vector:
    for i in range(first, end):
        total = plus_times(total, load(weights_at + ROW_BYTES * t.input_row[i]), t.input_value[i])
    return total


@rule
def units_of(total: Vector) -> Vector:
    return where_positive(total, shifted(total, INPUT_BITS + WEIGHT_BITS - UNIT_BITS))


@rule
def output_weights(t: Trajectory, weights_at: int, decision: int, move: int) -> Vector:
    own = load(weights_at + ROW_BYTES * t.move_row[move])
    return plus_times(load(weights_at + ROW_BYTES * t.answer_row[decision]), own, 1)


@rule
def judged(t: Trajectory, weights_at: int, decision: int) -> tuple[Vector, Vector, float]:
    """Return the critic's hidden units and output weights at a decision, and its value above a fair score."""
    end = t.move_from[t.first_move[decision]]
    units = units_of(summed(zeros(), t, weights_at + CRITIC, t.first_input[decision], end))
    outputs = load(weights_at + CRITIC + ROW_BYTES * t.answer_row[decision])
    return units, outputs, dot(units, outputs) * SCORE_UNIT / 4


@rule
def _best_move(s: BaseState, t: Trajectory, weights_at: int, decision: int) -> int:
    """In a game that goes on and on, chance has more and more of a say, so that no habit can keep it from ending."""
    first = best = t.first_move[decision]
    position = summed(zeros(), t, weights_at, t.first_input[decision], t.move_from[first])
    most = -1 << 32
    t.move_from[t.move_count] = t.input_count
    for move in range(first, t.move_count):
        t.move_to[move] = t.move_from[move + 1]
        units = units_of(summed(position, t, weights_at, t.move_from[move], t.move_to[move]))
        score = dot(units, output_weights(t, weights_at, decision, move))
        if rarely(s._decisions_made > t.patience):
            score += below(
                s, RANDOM, ((s._decisions_made - t.patience) << (UNIT_BITS + WEIGHT_BITS + 3)) // t.patience + 1
            )
        if score > most:
            best = move
        most = max(score, most)
        t.score[move] = score * SCORE_UNIT
        if t.learns:
            store(t.units_at + VECTOR_BYTES * move, units)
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
def _weigh_moves(t: Trajectory, first: int, best: int) -> None:
    """Give each move its chance. In earnest, those that are kept only for exploring get none (thresholding)."""
    total = 0.0
    for move in range(first, t.move_count):
        behind = t.score[move] - t.score[best]
        t.chance[move] = _exponential(behind) if t.learns or behind > t.least_score else 0.0
        total += t.chance[move]
    for move in range(first, t.move_count):
        t.chance[move] /= total


@routine
def _explored_move(s: BaseState, t: Trajectory, first: int) -> int:
    """A solver goes through all the moves, each with its chance."""
    move = first + branch(s, t.move_count - first)
    weigh(s, t.chance[move])
    return move


@rule
def _drawn_move(s: BaseState, t: Trajectory, first: int, best: int) -> int:
    _weigh_moves(t, first, best)
    if t.chance[best] < 1 and is_exploring(s):
        return _explored_move(s, t, first)
    grain = drawn_below(s, RANDOM, _GRAINS)
    left = (scale(word_at(grain, t.whim), _GRAINS) if rarely(t.whim) else grain) / _GRAINS
    drawn = best
    for move in range(first, t.move_count):
        if left >= 0 and t.chance[move] > 0:
            drawn = move
        left -= t.chance[move]
    return drawn


@routine
def _committed_move(t: Trajectory, first: int) -> int:
    """Return a move that it is bound to make, or -1. Of two, it takes the one that it has more often still to make."""
    found = kept = -1
    if t.round_number >= t.first_round:
        for k in range(COMMITMENTS):
            for move in range(first, t.move_count):
                if t.move_row[move] == t.committed_to[k] and t.times_left[k] > (t.times_left[kept] if kept >= 0 else 0):
                    found = move
                    kept = k
    if kept >= 0:
        t.times_left[kept] -= 1
    return found


@routine
def _count(t: Trajectory, first: int, made: int) -> None:
    t.serial += 1
    for move in range(first, t.move_count):
        row = t.move_row[move]
        t.offered[row] += t.last_offered[row] != t.serial
        t.last_offered[row] = t.serial
    for i in range(t.move_from[first], t.input_count):
        t.is_of_move[t.input_row[i]] = True
    t.made[t.move_row[made]] += 1
    t.rounds[t.move_row[made]] += t.round_number


@rule
def _has_room(t: Trajectory) -> bool:
    has_inputs = t.input_count < MAX_INPUTS // 2
    has_moves = t.move_count < MAX_WEIGHED - 2 * MAX_MOVES - 1
    return has_inputs and has_moves and t.decision_count < MAX_DECISIONS - 1


@rule
def choose(s: BaseState, who: int) -> float:
    """Return the place of the move. `who` is the seat, or for a search the address of its own trajectory."""
    address = s._workspace_at[who] if who < MAX_PLAYERS else who
    t = record_at(address, Trajectory)
    if s._move_count == 1 and (t.learns or not t.counts_moves):
        return 0.0
    network = record_at(t.network_at, Network)
    decision = t.decision_count
    first = t.move_count
    t.first_input[decision] = t.input_count
    t.first_move[decision] = first
    call_back(s, t.describe_at, address)
    t.answer_row[decision] = row_for(network, ANSWER, t.question, 0)
    move = _best_move(s, t, network.weights_at, decision)
    if rarely(t.wants_value):
        t.value = judged(t, network.weights_at, decision)[2]
    if rarely(t.whim):
        mark(s, -1, s._player, 0, int(VALUE_UNIT * judged(t, network.weights_at, decision)[2]))
    if t.learns or t.mixes:
        move = _drawn_move(s, t, first, move)
    if rarely(t.times_each_game[0]) and t.last_game != s.game:
        t.last_game = s.game
        for k in range(COMMITMENTS):
            t.times_left[k] = t.times_each_game[k]
    forced = _committed_move(t, first) if rarely(t.times_left[0] | t.times_left[1]) else -1
    if forced >= 0:
        t.was_diverted |= t.move_row[forced] != t.move_row[move]
        move = forced if t.move_row[forced] != t.move_row[move] else move
    if rarely(t.follows_script):
        for place in range(s._move_count - 1, -1, -1):
            if s._moves[place] == s._suggested:
                move = first + place
    if rarely(t.counts_moves):
        _count(t, first, move)
    if t.learns and _has_room(t):
        t.chosen[decision] = move
        t.was_forced[decision] = forced >= 0
        t.first_move[decision + 1] = t.move_count
        t.decision_count = decision + 1
    else:
        t.input_count = t.first_input[decision]
        t.move_count = first
    return float(move - first)
