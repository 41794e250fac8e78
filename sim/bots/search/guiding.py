"""A search with a trained network, which says what moves are worth a try, plays on, and judges where that has led."""

from sim.bots.learning.network import Trajectory
from sim.bots.scoring import WIN
from sim.bots.search.workspace import Search
from sim.compile.bits import call_back, record_at
from sim.compile.jit import routine, rule
from sim.core.decisions import RANDOM, Stopped
from sim.core.state import BaseState

_EXCHANGES = 1  # A rollout is judged when the searcher has got the move back so often.
_MOST_CANDIDATES = 4
_LEAST_SCORE = -5.0  # Beside the best move's.


@rule
def networks_move(s: BaseState, w: Search) -> int:
    return int(call_back(s, w.policy_at, w.trajectory_at))


@routine
def shortlist(real: BaseState, w: Search) -> int:
    """Return the place of the network's move, and rule out those that it thinks little of, unless this is a hint."""
    stream = real.streams[RANDOM]  # A replay does not search again, so the real game's dice must be left alone.
    real.streams[RANDOM] = w.key
    usual = networks_move(real, w)
    real.streams[RANDOM] = stream
    t = record_at(w.trajectory_at, Trajectory)
    for place in range(real._move_count * (not w.is_hinting)):
        better = 0
        for other in range(real._move_count):
            better += t.score[other] > t.score[place]
            w.ruled_out[place] |= t.score[place] - t.score[other] < _LEAST_SCORE
        w.ruled_out[place] |= better >= _MOST_CANDIDATES
    return usual


@routine
def play_on(s: BaseState, w: Search, p: int) -> int:
    """Return the place of the next move of a rollout, or stop it with the critic's value. A hint plays to the end."""
    t = record_at(w.trajectory_at, Trajectory)
    if s._move_count > 1:
        w.exchanges += p == w.player and (w.last_mover != p or w.players == 1)
        w.last_mover = p
    t.wants_value = w.exchanges >= _EXCHANGES and not w.is_hinting
    place = networks_move(s, w)
    if t.wants_value:
        t.wants_value = False
        w.value = int(WIN * min(max(w.fair_score + t.value, 0.0), 1.0))
        raise Stopped
    return place
