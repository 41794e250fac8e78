"""Carrying chances through the graph, a round at a time, once nobody's choice is open."""

import numpy as np

from sim.bots.solving.layout import DONE, END, MAX_NODES, MORE, TOO_LARGE, Graph
from sim.compile.bits import load_word, record_at
from sim.compile.jit import rule
from sim.compile.layout import array

_MOST_SWEEPS = 10_000
_NEGLIGIBLE = 1e-17
_WAY_BYTES = 24
_MOST_VISITS = 1_000_000  # In one round from one position. More means that it may never end.


class Way:
    """One way in which a round can go."""

    source = array(np.int64)
    target = array(np.int64)
    chance = array(np.float64)


@rule
def sort_nodes(g: Graph, within_round: bool) -> int:
    """Put later nodes first, each in a group of its own, by Kahn's method. It gives MORE if there is a cycle."""
    for node in range(g.node_count):
        g.group[node] = 0
    for node in range(g.node_count):
        for e in range(g.edges_from[node], g.edges_from[node + (g.chooser[node] != END)]):
            g.group[g.edges[e] >> 1] += not (within_round and g.edges[e] & 1)
    free = g.node_count
    for node in range(g.node_count):
        if g.group[node] == 0:
            free -= 1
            g.order[free] = node
    for at in range(g.node_count - 1, -1, -1):
        if at < free:
            return MORE
        node = g.order[at]
        g.group[node] = at
        for e in range(g.edges_from[node], g.edges_from[node + (g.chooser[node] != END)]):
            if not (within_round and g.edges[e] & 1):
                g.group[g.edges[e] >> 1] -= 1
                if g.group[g.edges[e] >> 1] == 0:
                    free -= 1
                    g.order[free] = g.edges[e] >> 1
    return DONE


@rule
def follow(g: Graph) -> int:
    """Carry the chances in `value` through one round. The ends keep theirs, and the next round's go to `value`."""
    for _ in range(_MOST_SWEEPS):
        waiting = 0.0
        for at in range(g.node_count):
            node = g.order[at]
            mass = g.value[node]
            if mass != 0 and g.chooser[node] != END:
                g.value[node] = 0.0
                g.visits[node] += mass
                for e in range(g.edges_from[node], g.edges_from[node + 1]):
                    to = g.edges[e] >> 1
                    share = mass * max(g.weight[e], 0.0)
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
            g.stuck += g.value[node]
            g.value[node] = 0.0
        g.left += g.later[node]
        g.value[node] += g.later[node]
        g.later[node] = 0.0
    return DONE


@rule
def _spread(g: Graph, start: int) -> int:
    """Carry a chance of 1 from a node to the end of its round. Returns how many nodes it comes to, or -1.

    They are left in `group`, with their chances in `later`. `order` is the queue.
    """
    g.value[start] = 1
    g.order[0] = start
    queued = 1
    reached = 0
    for head in range(_MOST_VISITS):
        if head == queued:
            return reached
        node = g.order[head]
        mass = g.value[node]
        g.value[node] = 0
        for e in range(g.edges_from[node], g.edges_from[node + 1]):
            to = g.edges[e] >> 1
            share = mass * g.weight[e]
            if share < _NEGLIGIBLE or queued == MAX_NODES:
                continue
            if g.edges[e] & 1 or g.chooser[to] == END:
                g.group[reached] = to
                reached += g.later[to] == 0
                g.later[to] += share
            else:
                g.order[queued] = to
                queued += g.value[to] == 0
                g.value[to] += share
    return -1


@rule
def list_rounds(g: Graph) -> int:
    """Write out each `Way` in which a whole round can go, from each position that is wanted."""
    g.result_count = 0
    for n in range(g.wanted_count):
        reached = _spread(g, g.position_node[load_word(g.wanted_at + 8 * n)])
        if reached < 0 or g.result_count + reached > g.result_room:
            return TOO_LARGE
        for k in range(reached):
            node = g.group[k]
            way = record_at(g.results_at + _WAY_BYTES * g.result_count, Way)
            way.source = n
            way.target = g.owner[node]
            way.chance = g.later[node]
            g.later[node] = 0
            g.result_count += 1
    return DONE
