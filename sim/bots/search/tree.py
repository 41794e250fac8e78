"""Search with no script: information-set MCTS (Cowling, Powley and Whitehouse 2012), which selects moves by UCB1.

Each player's nodes are told apart only by what he sees.
"""

from typing import Any

import numpy as np

from sim.bots.scoring import WIN
from sim.bots.search.determinisation import score_for, simulate, view_hash
from sim.bots.search.workspace import BY_TREE, MAX_DEPTH, MAX_EDGES, NO_MOVE, PLAYING_OUT, Search, hashed, next_below
from sim.compile.bits import wrapping_add, wrapping_multiply
from sim.compile.jit import routine, rule
from sim.core.state import BaseState
from sim.frontend.words import id_of, is_card

_UCT_C = 0.7
_LOG_OF_TWO = 0.6931471805599453
_FACTOR = 0x2545F4914F6CDD1D


def fill_tables(w: Any, visits: int) -> None:
    """Tabulate UCB1's factors. The logarithm is rough, but unlike the library's it is the same on every processor."""
    counts = np.maximum(np.arange(visits + 1), 1)
    fraction, power = np.frexp(counts)
    w.most_visits = visits
    w.ucb_bonus[: visits + 1] = 1 / np.sqrt(counts)
    w.ucb_constant[: visits + 1] = _UCT_C * np.sqrt(_LOG_OF_TWO * (power + 2 * fraction - 2))


@rule
def _face(move: int) -> int:
    return id_of(move) if is_card(move) else move


@rule
def _key_of(s: BaseState, w: Search, p: int) -> int:
    if w.depth == 0:
        return 1
    key = wrapping_add(view_hash(s, w, p), w.context[p])
    for place in range(s._move_count):
        key = wrapping_add(wrapping_multiply(key, _FACTOR), _face(s._moves[place]))
    return hashed(key, s._question << 4 | p) | 2


@rule
def _best_edge(w: Search, node: int, count: int) -> int:
    """Return the place of the move with the highest bound. Untried moves come first, in no fixed order."""
    first = w.node_edges[node]
    visits = w.node_visits[node]
    place = next_below(w, count) if visits < count else 0
    if visits < count:
        for _ in range(count):
            if w.edge_visits[first + place] == 0:
                return place
            place = place + 1 if place + 1 < count else 0
    ucb_constant = w.ucb_constant[min(visits, w.most_visits)]
    most = -1.0
    for other in range(count):
        bound = w.edge_mean[first + other] + ucb_constant * w.edge_bonus[first + other]
        if bound > most:
            place = other
        most = max(bound, most)
    return place


@rule
def _add_context(s: BaseState, w: Search, p: int, move: int) -> None:
    """Add a move to what tells nodes apart.

    In a game that has no view to go by, nothing is hidden, and all the moves so far stand for it.
    """
    for q in range(w.players):
        if q == p or not w.can_look:
            w.context[q] = hashed(w.context[q], _face(move))


@rule
def select_and_expand(s: BaseState, w: Search, p: int) -> int:
    """Return the place of the move to make at this decision. A node that is new is the simulation's last."""
    count = s._move_count
    if w.depth == 0 or (w.can_look and w.turn != s._turns_played):
        w.turn = s._turns_played
        for q in range(w.players):
            w.context[q] = 0
    key = _key_of(s, w, p)
    node = (key >> 2) & w.node_mask
    while w.node_key[node] != key and w.node_key[node] != 0:
        node = (node + 1) & w.node_mask
    is_new = w.node_key[node] == 0
    if is_new or w.depth == MAX_DEPTH - 1:
        w.stage = PLAYING_OUT
        s._delegated = 0
        s._steps_left = s._steps_left if w.horizon else 0
    if is_new:
        if w.edge_count + count > MAX_EDGES:
            return next_below(w, count)
        w.node_key[node] = key
        w.node_edges[node] = w.edge_count
        w.node_visits[node] = 0
        for edge in range(w.edge_count, w.edge_count + count):
            w.edge_visits[edge] = 0
            w.edge_mean[edge] = 0.0
            w.edge_bonus[edge] = 1.0
        w.edge_count += count
    place = _best_edge(w, node, count)
    w.node_visits[node] += 1
    w.path_edge[w.depth] = w.node_edges[node] + place
    w.path_player[w.depth] = p
    w.depth += 1
    _add_context(s, w, p, s._moves[place])
    return place


@rule
def _backpropagate(w: Search) -> None:
    for depth in range(w.depth):
        edge = w.path_edge[depth]
        w.edge_visits[edge] += 1
        w.edge_bonus[edge] = ucb_bonus = w.ucb_bonus[min(w.edge_visits[edge], w.most_visits)]
        w.edge_mean[edge] += (score_for(w, w.path_player[depth]) / WIN - w.edge_mean[edge]) * (ucb_bonus * ucb_bonus)


@routine
def tree_search(real: BaseState, w: Search, usual: int) -> int:
    for node in range(w.node_mask + 1):
        w.node_key[node] = 0
    w.edge_count = 0
    left = max(w.rollouts, real._move_count)
    determinisation = 0
    while left > 0 and w.tries_left > 0:
        determinisation += 1
        if simulate(real, w, determinisation, BY_TREE):
            _backpropagate(w)
        w.tries_left -= w.depth == 0
        left -= w.depth != 0  # Even one that failed may have taken a node, and there is room for only so many.
    best = usual
    if w.edge_count:
        for place in range(real._move_count):
            w.tries[place] = w.edge_visits[place]
            w.totals[place] = WIN * w.edge_mean[place] * w.edge_visits[place]
    for place in range(real._move_count):
        if (w.tries[place], w.totals[place]) > (w.tries[best], w.totals[best]):
            best = place
    return best if w.tries[best] else NO_MOVE
