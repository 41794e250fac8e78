"""The network's table, and the functions with which a game says what a player sees.

Each input adds a row of the table, times its value, to 32 hidden units. A move's own inputs are added to those of the
position, and its score is the units that are above 0, times the rows of its question and of its name. A row has the
actor's weights, which choose, and then the critic's, which guess who will win and serve only for learning.

A game lists its inputs, and each has a row. Rows for words, cards and small numbers are added as they are met.
"""

import numpy as np

from sim.compile.bits import load_word, rarely, record_at, wrapping_add, wrapping_multiply
from sim.compile.jit import routine, rule
from sim.compile.layout import array, flag, number
from sim.compile.vectors import VECTOR_BYTES

MAX_ROWS = 1 << 15
MAX_LISTED = 1 << 14
# In one game, for one player.
MAX_INPUTS = 1 << 19
MAX_WEIGHED = 1 << 16
MAX_DECISIONS = 1 << 12
COMMITMENTS = 2
# A varied game has so many of its cards' numbers moved, each by up to so much.
MOST_MOVED = 4
MOST_STEP = 2
ROW_BYTES = 2 * VECTOR_BYTES
CRITIC = VECTOR_BYTES
# What stands for 1, as a power of two: in an input, a weight, and a hidden unit.
INPUT_BITS = 6
WEIGHT_BITS = 12
UNIT_BITS = 8
ONE = 1 << INPUT_BITS
GAIN_BITS = 16
# The inputs that every game has. The row of the first is always 0, and stands for whatever was never met.
COMMON = ("unknown", "question", "answer to", "move")
UNKNOWN, QUESTION, ANSWER, MOVE = range(FIRST_INPUT := len(COMMON))
_SLOT_BITS = 16
_LARGEST = 8 * ONE
_SMALL = 12
_SLOT_MASK = (1 << _SLOT_BITS) - 1
_FACTORS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F)


class Network:
    weights_at = number()
    row_count = number()
    # A number counts by how far it is from its input's centre, times the gain.
    centre = array(np.int64, MAX_LISTED)
    gain = array(np.int64, MAX_LISTED)
    slots = array(np.int64, 1 << _SLOT_BITS, 2)  # The key and the row of each that was added.
    meaning = array(np.int64, MAX_ROWS, 3)  # Its input and its two values.

    surveying = flag()  # Rows are added, and the numbers of each input are summed.
    sums = array(np.float64, MAX_LISTED, 3)


class Trajectory:
    """One seat's decisions in a game, with their inputs and moves. Unless it learns, only the current one is kept."""

    network_at = number()
    describe_at = number()
    table_at = number()  # Whatever else the game needs in order to describe a position.
    patience = number()  # The decisions of a game after which it may be going round in a circle.
    learns = flag()
    mixes = flag()  # It plays its chances, and not always its best move.
    least_score = array(np.float64)  # Beside the best move's, of one that it then still makes.
    wants_value = flag()
    value = array(np.float64)  # The critic's, above a fair score.
    whim = number()
    follows_script = flag()
    counts_moves = flag()

    round_number = number()
    question = number()
    input_count = number()
    move_count = number()
    decision_count = number()
    input_row = array(np.int32, MAX_INPUTS)
    input_value = array(np.int32, MAX_INPUTS)

    # A move's first input. Those before a decision's first move are of the position.
    move_from = array(np.int32, MAX_WEIGHED)
    move_to = array(np.int32, MAX_WEIGHED)
    move_row = array(np.int32, MAX_WEIGHED)
    score = array(np.float64, MAX_WEIGHED)
    chance = array(np.float64, MAX_WEIGHED)
    units_at = number()  # A vector for each move.

    first_input = array(np.int32, MAX_DECISIONS)
    first_move = array(np.int32, MAX_DECISIONS + 1)
    answer_row = array(np.int32, MAX_DECISIONS)
    chosen = array(np.int32, MAX_DECISIONS)
    was_forced = array(np.int8, MAX_DECISIONS)

    # It may be committed to some moves, by their rows: to make each so many times, from some round on.
    committed_to = array(np.int64, COMMITMENTS)
    times_left = array(np.int64, COMMITMENTS)
    first_round = number()
    times_each_game = array(np.int64, COMMITMENTS)  # For one that is committed outside training.
    last_game = number()
    was_diverted = flag()  # It has had to make a move that it had not chosen.

    # A game that can be varied is asked to, in place of being described. A word of 0 only undoes the last variation.
    is_varying = flag()
    variation = number()
    ban = number()  # The name of a move that is worth banning, if it is a card's.
    moved = array(np.int64, MOST_MOVED, 3)

    # By a move's row: the decisions that had it, how often it was made, and the sum of those rounds.
    offered = array(np.int64, MAX_ROWS)
    made = array(np.int64, MAX_ROWS)
    rounds = array(np.int64, MAX_ROWS)
    last_offered = array(np.int64, MAX_ROWS)
    serial = number()
    is_of_move = array(np.int8, MAX_ROWS)  # By row: whether it has described a move that was counted.


@routine
def add_row(network: Network, slot: int, key: int, input_: int, first: int, second: int) -> int:
    row = network.row_count
    if row == MAX_ROWS:
        return UNKNOWN
    network.slots[slot, 0] = key
    network.slots[slot, 1] = row
    network.row_count = row + 1
    network.meaning[row, 0] = input_
    network.meaning[row, 1] = first
    network.meaning[row, 2] = second
    return row


@rule
def row_for(network: Network, input_: int, first: int, second: int) -> int:
    key = wrapping_add(wrapping_multiply(input_, _FACTORS[0]), wrapping_multiply(first, _FACTORS[1]))
    key = wrapping_add(key, wrapping_multiply(second, _FACTORS[2]))
    slot = (key >> (64 - _SLOT_BITS)) & _SLOT_MASK
    while rarely(network.slots[slot, 0] != key):
        if network.slots[slot, 0] == 0:
            return add_row(network, slot, key, input_, first, second) if network.surveying else UNKNOWN
        slot = (slot + 1) & _SLOT_MASK
    return network.slots[slot, 1]


@rule
def add_scaled(t: Trajectory, input_: int, value: int) -> None:
    """For a game that scales its numbers itself, so that they are about ONE in size."""
    at = t.input_count
    t.input_row[at] = input_
    t.input_value[at] = value
    t.input_count = (at + (value != 0)) & (MAX_INPUTS - 1)


@rule
def add_flag(t: Trajectory, input_: int, holds: int) -> None:
    add_scaled(t, input_, ONE * (holds != 0))


@rule
def add_name(t: Trajectory, input_: int, name: int, detail: int = 0) -> None:
    """A word, a card's id as a word, or a number that only tells things apart."""
    add_scaled(t, row_for(record_at(t.network_at, Network), input_, name, detail), ONE)


@routine
def _add_unusual(t: Trajectory, network: Network, input_: int, value: int) -> None:
    if rarely(network.surveying):
        network.sums[input_, 0] += 1
        network.sums[input_, 1] += value
        network.sums[input_, 2] += float(value) * value
    away = min(max(value - network.centre[input_], -1 << 31), 1 << 31)
    add_scaled(t, input_, min(max((away * network.gain[input_]) >> GAIN_BITS, -_LARGEST), _LARGEST))
    if away != 0 and -1 <= value < _SMALL:
        add_name(t, input_, value)


@rule
def add_number(t: Trajectory, input_: int, value: int) -> None:
    """Of any size. Small ones also count as names, since 0 or 1 of something is often a matter of its own."""
    network = record_at(t.network_at, Network)
    if (value != network.centre[input_]) | network.surveying:
        _add_unusual(t, network, input_, value)


@rule
def ask(t: Trajectory, question: int, round_number: int) -> None:
    """Call it first, with the question as a word. The position's inputs come next, and then each legal move in turn."""
    t.question = question
    t.round_number = round_number
    add_name(t, QUESTION, question)


@rule
def add_move(t: Trajectory, name: int) -> None:
    """The inputs that follow are this move's. Several moves may have one name."""
    t.move_from[t.move_count] = t.input_count
    t.move_row[t.move_count] = row_for(record_at(t.network_at, Network), MOVE, t.question, name)
    t.move_count += 1


@rule
def from_table(t: Trajectory, place: int) -> int:
    return load_word(t.table_at + 8 * place)
