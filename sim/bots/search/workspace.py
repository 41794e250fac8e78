"""The record in which one seat's search works, and what a game may add to it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.bots.scoring import WIN, Scoring
from sim.bots.search.comparison import Comparison
from sim.compile.bits import mix, record_at, record_like, scale, wrapping_add
from sim.compile.jit import rule
from sim.compile.layout import array, flag, number
from sim.core.state import MAX_MOVES, MAX_PLAYERS

MAX_ROLLOUTS = 100_000
MAX_DEPTH = 256
MAX_EDGES = 1 << 20
NODES = 1 << 18
MAX_DONORS = 256
# How far a simulation has come. It plays the turn again up to the decision, and may then go down the tree.
# The first two are of a deal that is being checked against the game so far.
CHECKING, FITTING, RETRACING, REJECTED, IN_TREE, PLAYING_OUT = range(6)
LOOK, DEAL, GUESS, RELABEL, TRANSLATE, IS_EXCHANGEABLE = range(6)
MAX_DEALS = 256
AS_DEALT = 0
NO_VALUE = NO_MOVE = -1
BY_TREE = -1
SET_OUT = -1  # In place of a player: the cards of a determinisation lie ready, and none has been dealt.
_STEP = 0x2545F4914F6CDD1D


class Setup(Scoring):
    rollouts = number()
    follows_script = flag()
    is_hinting = flag()  # Every move is to get an estimate.
    player = number()
    players = number()
    sandbox_at = number()
    part_at = number()  # The game's `determinisation_callback`, if it has any.
    horizon = number()  # The turns after which its guess is taken, or 0.
    can_look = flag()
    coin_stream = number()
    # Each is a table of (offset, mask, factor) for words of the game's record: for each player, those that he sees;
    # those that are hidden from the searcher; and bots' notes.
    seen_at = array(np.int64, MAX_PLAYERS)
    seen_count = array(np.int64, MAX_PLAYERS)
    secret_at = number()
    secret_count = number()
    notes_at = number()
    notes_count = number()
    donors_at = number()
    # The network's function and its record, if it has one.
    policy_at = number()
    trajectory_at = number()


class Simulation:
    real_at = number()
    key = number()  # Of this decision.
    wanted = number()  # A hash of what the searcher sees at it.
    tries_left = number()
    secret_dice = number()
    probe = number()
    donor_from = number()
    donor_to = number()
    deal = number()
    deal_count = number()
    deals = array(np.int64, MAX_DEALS)  # The dice of those that fit the game so far.

    dice = number()
    determinisation = number()
    stage = number()
    retraced = number()
    first_move = number()  # Its place among the legal ones, or BY_TREE.
    last_mover = number()
    exchanges = number()
    value = number()  # The critic's, if it has stopped the simulation.

    task = number()
    subject = number()


class Tree:
    """A node is a decision as its player sees it. Its edges lie together, in the order of its moves."""

    node_mask = number()
    node_key = array(np.int64, NODES)
    node_edges = array(np.int32, NODES)
    node_visits = array(np.int32, NODES)
    edge_count = number()
    edge_visits = array(np.int32, MAX_EDGES)
    edge_mean = array(np.float64, MAX_EDGES)
    edge_bonus = array(np.float64, MAX_EDGES)

    # The two factors of UCB1's bonus, by the number of visits: 1 / √n for an edge, and c √(ln N) for its node.
    most_visits = number()
    ucb_bonus = array(np.float64, MAX_ROLLOUTS + 1)
    ucb_constant = array(np.float64, MAX_ROLLOUTS + 1)

    depth = number()
    path_edge = array(np.int64, MAX_DEPTH)
    path_player = array(np.int64, MAX_DEPTH)
    turn = number()
    context = array(np.int64, MAX_PLAYERS)  # A hash of what each has answered in that turn.


class Search(Setup, Simulation, Comparison, Tree):
    move_of = array(np.int64, MAX_MOVES)  # By choice, its place among the legal moves.
    scores = array(np.int64, MAX_MOVES)
    ruled_out = array(np.int8, MAX_MOVES)
    # By that place: how often each was tried, and what it scored in all.
    tries = array(np.int64, MAX_MOVES)
    totals = array(np.float64, MAX_MOVES)


@rule
def next_word(w: Search) -> int:
    w.dice = wrapping_add(w.dice, _STEP)
    return mix(w.dice)


@rule
def next_below(w: Search, n: int) -> int:
    return scale(next_word(w), n)


@rule
def shuffle(w: Search, items: Any, first: int, end: int, wanted: int) -> None:
    """Shuffle the items from `first` to `end`, but only as far as the place `wanted`."""
    for i in range(first, min(wanted, end - 1)):
        j = i + next_below(w, end - i)
        items[i], items[j] = items[j], items[i]


@rule
def hashed(so_far: int, value: int) -> int:
    return mix(wrapping_add(wrapping_add(so_far, _STEP), mix(value)))


@rule
def nothing(s: Any, p: int) -> int:
    return 0


@rule
def as_it_is(s: Any, real: Any, w: Search) -> bool:
    return True


def determinisation_callback(
    look: Callable[..., int] = nothing,
    deal_again: Callable[..., bool] = as_it_is,
    guess: Callable[..., float] = nothing,
    recall: Callable[..., int] = as_it_is,
) -> Callable[[Any, int], float]:
    """A game's part in a search, as one function.

    `look(s, p)` hashes what he sees. `deal_again(s, real, w)` gives other places, at the start of the turn, to the
    cards that `w.player` has not seen by the `real` decision; or says that it cannot. `guess(s, p)` is his chance.
    `recall(s, real, w)` does the further tasks of a game that keeps a history.
    """

    @rule
    def part(s: Any, address: int) -> float:
        w = record_at(address, Search)
        if w.task == LOOK:
            return float(look(s, w.subject) >> 11)
        if w.task == DEAL:
            return 1.0 if deal_again(s, record_like(s, w.real_at), w) else 0.0
        if w.task != GUESS:
            return float(int(recall(s, record_like(s, w.real_at), w)))
        chance = guess(s, w.subject)
        return float(int(WIN * min(chance, 1.0))) if chance > 0 else 0.0

    return part
