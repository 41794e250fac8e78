"""The record that holds a game's graph. Within a turn, each roll and each open choice is a node with an edge a way."""

import numpy as np

from sim.compile.layout import array, number
from sim.core.dice import MAX_BRANCHES
from sim.core.state import BaseState

MAX_POSITIONS = 2_000_000
MAX_NODES = 6_000_000
MAX_EDGES = 24_000_000
MAX_BYTES = 1 << 26
MAX_NUMBERS = 8192
MAX_MIXED = 64  # The moves of each player in a choice that is made at once.
DICE_WORDS = 5
# As a node's chooser. A position that has not been listed yet counts as an end.
CHANCE = -1
END = -2
BARRED = -1.0  # The weight of a move that best play is not to weigh.
DONE, MORE, TOO_LARGE, RAISED, TOO_DEEP = range(5)


class Graph(BaseState):
    task = number()
    status = number()
    work = number()  # About one for each number of a position that is written and read.
    most_work = number()

    # The game's kernel, its record and its outcome, and the addresses of fields there.
    kernel_at = number()
    record_at = number()
    outcome_at = number()
    under_way_at = number()
    extra_turns_at = number()
    turn_at = number()
    round_at = number()
    depth_at = number()
    path_at = number()
    widths_at = number()
    chances_at = number()
    choosers_at = number()
    situations_at = number()
    moves_at = number()
    dice_at = array(np.int64, DICE_WORDS)
    first_round = number()
    last_round = number()  # Later rounds count as this one, since nothing tells them from it.

    # The numbers that make up a position. The first is whether the game is over, and the second is `round_change`.
    # Those from `first_gain` on only add up, so they are counted from the start of the round.
    number_count = number()
    first_gain = number()
    number_at = array(np.int64, MAX_NUMBERS)
    number_width = array(np.int64, MAX_NUMBERS)
    round_change = number()

    # A position's key is its numbers, each in as few bytes as it needs. Position 0 is the game before it has begun.
    position_count = number()
    listed = number()
    level = number()  # Positions are listed breadth first. This many turns lead to those before `level_end`.
    level_end = number()
    most_levels = number()
    position_node = array(np.int32, MAX_POSITIONS)
    key_from = array(np.int32, MAX_POSITIONS + 1)
    keys = array(np.int8, MAX_BYTES + 10 * MAX_NUMBERS)
    hashes = array(np.int32, MAX_POSITIONS)
    slot_mask = number()
    slots = array(np.int32, 1 << 23)
    origin = array(np.int64, MAX_NUMBERS)
    trail = array(np.int64, MAX_BRANCHES + 1)  # The edge that leads to each level of the turn.

    node_count = number()
    edge_count = number()
    owner = array(np.int32, MAX_NODES)  # The position whose turn a node is in.
    chooser = array(np.int8, MAX_NODES)
    situation = array(np.int64, MAX_NODES)  # A hash of what the chooser sees.
    edges_from = array(np.int32, MAX_NODES + 1)
    edges = array(np.int32, MAX_EDGES)  # Twice the node, and 1 if a new round begins.
    weight = array(np.float64, MAX_EDGES)  # A way's chance. That of a move is set by solving.
    move = array(np.int64, MAX_EDGES)

    # Nodes in the order in which to visit them. For solving, each has a group of those that can reach each other;
    # for following, its own place in the order.
    order = array(np.int32, MAX_NODES)
    group = array(np.int32, MAX_NODES)
    sign = array(np.float64, 16)  # By player: 1 if he wants a high value, or else -1.
    discount = array(np.float64)
    mixes = number()  # Players may choose at once.
    is_mixed = array(np.int8, MAX_NODES)
    tableau = array(np.float64, MAX_MIXED + 1, MAX_MIXED + 1)
    labels = array(np.int64, 2, MAX_MIXED)
    value = array(np.float64, MAX_NODES)
    later = array(np.float64, MAX_NODES)
    visits = array(np.float64, MAX_NODES)
    stuck = array(np.float64)  # The chance that this round never ends.
    left = array(np.float64)

    # For a task that is done to some positions: their addresses, and where its results go.
    wanted_at = number()
    wanted_count = number()
    cells_at = number()
    cell_count = number()
    results_at = number()
    result_count = number()
    result_room = number()
