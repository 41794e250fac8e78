"""Kernels that list the positions at which a game's turns begin, solve them, and work out the odds.

They know nothing of the game: they write a position into its record, call its kernel for one turn, and read the record
again. So they are compiled once. Within a turn, each roll and each open choice is a node with an edge for each way.
"""

from typing import Any

import numpy as np

from sim.compile.bits import call_kernel, load_word, mix, store_word, wrapping_add
from sim.compile.jit import routine, rule
from sim.compile.layout import array, number
from sim.contract.machine import Machine
from sim.core.dice import MAX_BRANCHES
from sim.core.state import BaseState

MAX_POSITIONS = 2_000_000
MAX_NODES = 6_000_000
MAX_EDGES = 24_000_000
MAX_BYTES = 1 << 26
MAX_NUMBERS = 8192
MAX_ENDS = 4096
_SLOTS = 1 << 22
_LONGEST_KEY = 10 * MAX_NUMBERS
# Of each number of a position that is written and read, and for each turn this many more. About five seconds' worth.
_MOST_WORK = 600_000_000
_TURN_WORK = 30
_MOST_SWEEPS = 10_000
_SETTLED = 1e-14
_NEGLIGIBLE = 1e-17
DISCOUNT = 1 - 1e-9  # So that of two sure wins the quicker is taken, and nobody goes round in circles.
# As a node's chooser.
CHANCE = -1
END = -2
LIST, SOLVE, FOLLOW = range(3)
DONE, MORE, TOO_LARGE, RAISED = range(4)
_TURNS_AT_ONCE = 200_000  # Between these, Ctrl-C is heard.


class Graph(BaseState):
    task = number()
    status = number()
    work = number()

    # The game's kernel, its record and its outcome, and the addresses of fields there.
    kernel_at = number()
    record_at = number()
    outcome_at = number()
    under_way_at = number()
    over_at = number()
    again_count_at = number()
    round_at = number()
    winners_at = number()
    ending_at = number()
    depth_at = number()
    path_at = number()
    widths_at = number()
    choosers_at = number()
    situations_at = number()
    number_count = number()
    number_at = array(np.int64, MAX_NUMBERS)
    number_width = array(np.int64, MAX_NUMBERS)

    # A position is its numbers, each in as few bytes as it needs. Position 0 is the game before it has begun.
    position_count = number()
    listed = number()
    position_node = array(np.int32, MAX_POSITIONS)
    key_from = array(np.int32, MAX_POSITIONS + 1)
    keys = array(np.int8, MAX_BYTES + _LONGEST_KEY)
    slots = array(np.int32, _SLOTS)
    origin = array(np.int64, MAX_NUMBERS)
    trail = array(np.int64, MAX_BRANCHES + 1)  # The edge that leads to each level of the turn.

    node_count = number()
    edge_count = number()
    chooser = array(np.int8, MAX_NODES)
    situation = array(np.int64, MAX_NODES)
    edges_from = array(np.int32, MAX_NODES + 1)
    edges = array(np.int32, MAX_EDGES)  # Twice the node, and 1 if a new round begins.
    end_count = number()
    end_key = array(np.int64, MAX_ENDS)  # Its winners, and in the low byte its ending.
    end_node = array(np.int64, MAX_ENDS)

    # Nodes in the order in which to visit them. For solving, each has a group of those that can reach each other;
    # for following, its own place in the order.
    order = array(np.int32, MAX_NODES)
    group = array(np.int32, MAX_NODES)
    sign = array(np.float64, 16)  # By player: 1 if he wants a high value, or else -1.
    value = array(np.float64, MAX_NODES)
    best = array(np.int16, MAX_NODES)
    later = array(np.float64, MAX_NODES)
    stuck = array(np.float64)  # The chance that this round never ends.
    left = array(np.float64)


@rule
def _load(address: int, width: int) -> int:
    return (load_word(address) << (64 - 8 * width)) >> (64 - 8 * width)


@rule
def _store(address: int, width: int, value: int) -> None:
    kept = 0 if width == 8 else -1 << (8 * width)
    store_word(address, (load_word(address) & kept) | (value & ~kept))


@rule
def _new_node(g: Graph, chooser: int, width: int) -> int:
    node = g.node_count
    g.chooser[node] = chooser
    g.edges_from[node] = g.edge_count
    g.node_count = node + 1
    g.edge_count = g.edge_count + width
    g.edges_from[node + 1] = g.edge_count
    return node


@routine
def _position(g: Graph) -> int:
    """The node of the position at which the record stands."""
    start = end = g.key_from[g.position_count]
    hashed = 0
    for k in range(g.number_count):
        value = _load(g.number_at[k], g.number_width[k])
        hashed = mix(wrapping_add(hashed, value)) + 1
        while not -64 <= value < 64:
            g.keys[end] = (value & 127) | -128
            value = value >> 7
            end = end + 1
        g.keys[end] = value & 127
        end = end + 1
    slot = hashed & (_SLOTS - 1)
    while g.slots[slot]:
        known = g.slots[slot]
        same = g.key_from[known + 1] - g.key_from[known] == end - start
        if same:
            for at in range(end - start):
                same &= g.keys[g.key_from[known] + at] == g.keys[start + at]
        if same:
            return g.position_node[known]
        slot = (slot + 1) & (_SLOTS - 1)
    g.slots[slot], g.position_node[g.position_count] = g.position_count, _new_node(g, CHANCE, 1)
    g.position_count += 1
    g.key_from[g.position_count] = end
    return g.position_node[g.position_count - 1]


@rule
def _end(g: Graph) -> int:
    key = load_word(g.winners_at) << 8 | load_word(g.ending_at)
    for e in range(g.end_count):
        if g.end_key[e] == key:
            return g.end_node[e]
    g.end_key[g.end_count], g.end_node[g.end_count] = key, _new_node(g, END, 0)
    g.end_count += 1
    return g.end_node[g.end_count - 1]


@rule
def _unpack(g: Graph, position: int) -> None:
    at = g.key_from[position]
    for k in range(g.number_count):
        value = shift = 0
        while g.keys[at] < 0:
            value = value | (g.keys[at] & 127) << shift
            shift = shift + 7
            at = at + 1
        g.origin[k] = value | ((g.keys[at] << 57) >> 57) << shift
        at = at + 1


@rule
def _stand_at_origin(g: Graph, has_begun: bool) -> None:
    store_word(g.round_at, 1)
    store_word(g.depth_at, 0)
    store_word(g.winners_at, 0)
    store_word(g.again_count_at, 0)
    _store(g.over_at, 1, 0)
    _store(g.under_way_at, 1, int(has_begun))
    if has_begun:
        for k in range(g.number_count):
            _store(g.number_at[k], g.number_width[k], g.origin[k])


@rule
def _is_full(g: Graph) -> bool:
    full = g.position_count >= MAX_POSITIONS - 1 or g.key_from[g.position_count] >= MAX_BYTES or g.work > _MOST_WORK
    return (
        full
        or g.node_count >= MAX_NODES - MAX_BRANCHES - 2
        or g.end_count == MAX_ENDS
        or g.edge_count > MAX_EDGES - (MAX_BRANCHES << 15)
    )


@rule
def _add_way(g: Graph, shared: int, began_in: int) -> int:
    """Of the turn just played, whose first so many branches are nodes already. Gives that for the next way, or 0."""
    depth = load_word(g.depth_at)
    for level in range(shared, depth):
        node = _new_node(g, load_word(g.choosers_at + 8 * level) - 1, _load(g.widths_at + 2 * level, 2))
        g.situation[node] = load_word(g.situations_at + 8 * level)
        g.edges[g.trail[level]] = 2 * node
        g.trail[level + 1] = g.edges_from[node]
    for level in range(depth):
        store_word(g.choosers_at + 8 * level, 0)
    goes_on = _load(g.under_way_at, 1) != 0
    g.edges[g.trail[depth]] = 2 * (_position(g) if goes_on else _end(g)) + (load_word(g.round_at) != began_in)
    for level in range(depth - 1, -1, -1):
        way = _load(g.path_at + 2 * level, 2) + 1
        if way < _load(g.widths_at + 2 * level, 2):
            _store(g.path_at + 2 * level, 2, way)
            g.trail[level + 1] += 1
            return level + 1
        _store(g.path_at + 2 * level, 2, 0)
    return 0


@rule
def _list(g: Graph) -> int:
    if g.position_count == 0:
        g.position_count, g.position_node[0] = 1, _new_node(g, CHANCE, 1)
    turns = 0
    while g.listed < g.position_count:
        if turns > _TURNS_AT_ONCE:
            return MORE
        if g.listed:
            _unpack(g, g.listed)
        g.trail[0] = g.edges_from[g.position_node[g.listed]]
        shared = 0
        while True:
            if _is_full(g):
                return TOO_LARGE
            _stand_at_origin(g, g.listed != 0)
            began_in = load_word(g.round_at)
            if call_kernel(g.kernel_at, g.record_at, g.outcome_at, 0):
                _stand_at_origin(g, g.listed != 0)
                return RAISED
            g.work = g.work + g.number_count + _TURN_WORK + 4 * load_word(g.depth_at)
            turns = turns + 1
            shared = _add_way(g, shared, began_in)
            if shared == 0:
                break
        g.listed += 1
    return DONE


@rule
def _revalue(g: Graph, node: int) -> float:
    """Gives how much its value moved. Of choices that are as good, the first stands."""
    first = g.edges_from[node]
    last = g.edges_from[node + 1]
    chooser = g.chooser[node]
    if chooser == END:
        return 0.0
    worth = 0.0 if chooser == CHANCE else -2.0
    for e in range(first, last):
        value = g.value[g.edges[e] >> 1]
        if chooser == CHANCE:
            worth += value
        elif value * g.sign[chooser] > worth + 1e-12:
            worth = value * g.sign[chooser]
            g.best[node] = e - first
    worth = worth / (last - first) if chooser == CHANCE else worth * g.sign[chooser] * DISCOUNT
    moved = abs(worth - g.value[node])
    g.value[node] = worth
    return moved


@rule
def _solve(g: Graph) -> int:
    """Value iteration, a group at a time. It is done when a whole pass changes nothing."""
    start = 0
    status = DONE
    while start < g.node_count:
        end = start + 1
        while end < g.node_count and g.group[g.order[end]] == g.group[g.order[start]]:
            end += 1
        for _ in range(_MOST_SWEEPS):
            moved = 0.0
            for at in range(start, end):
                moved = max(moved, _revalue(g, g.order[at]))
            if moved > 1e3 * _SETTLED:
                status = MORE
            if moved <= _SETTLED or end == start + 1:
                break
        start = end
    return status


@rule
def _follow(g: Graph) -> int:
    """Carry the chances in `value` through one round. The ends keep theirs, and the next round's go to `value`."""
    waiting = 0.0
    for _ in range(_MOST_SWEEPS):
        waiting = 0.0
        for at in range(g.node_count):
            node = g.order[at]
            if g.value[node] != 0 and g.chooser[node] != END:
                share = g.value[node] / (g.edges_from[node + 1] - g.edges_from[node])
                g.value[node] = 0.0
                for e in range(g.edges_from[node], g.edges_from[node + 1]):
                    to = g.edges[e] >> 1
                    if g.edges[e] & 1:
                        g.later[to] += share
                    else:
                        g.value[to] += share
                        waiting += share if g.group[to] <= at and g.chooser[to] != END else 0.0
        if waiting < _NEGLIGIBLE:
            break
    g.stuck = g.left = 0.0
    for node in range(g.node_count):
        if g.chooser[node] != END:
            g.stuck = g.stuck + g.value[node]
            g.left = g.left + g.later[node]
            g.value[node] = g.later[node]
            g.later[node] = 0.0
    return DONE


def work_on(graphs: Any, outcomes: np.ndarray, first: int) -> None:
    g = graphs[0]
    g.status = _list(g) if g.task == LIST else _solve(g) if g.task == SOLVE else _follow(g)


MACHINE = Machine("solver", work_on, Graph)
