"""Keeping only the deals that fit what the rivals have done, such as failing to follow suit.

The game so far is played again with the unseen cards changed round. A deal fits if every move is still legal there, and
if the searcher comes to see what he really sees. This is rejection sampling, with no model of how the rivals choose.
"""

from sim.bots.search.determinisation import ask_game, is_the_decision, place_of
from sim.bots.search.workspace import (
    AS_DEALT,
    CHECKING,
    FITTING,
    IS_EXCHANGEABLE,
    MAX_DEALS,
    RELABEL,
    TRANSLATE,
    Search,
    hashed,
)
from sim.compile.bits import call_kernel, record_at
from sim.compile.jit import routine, rule
from sim.core.decisions import Stopped
from sim.core.state import BaseState

_TRIAL = 16  # If so many deals in a row fit, the history says nothing.
_FEWEST_DEALS = 4
_FEWEST_TRIES = 400


@rule
def relabel(s: BaseState, w: Search) -> None:
    w.dice = w.deal
    ask_game(s, w, RELABEL, int(w.deal != AS_DEALT))


@routine
def recall(s: BaseState, w: Search, p: int) -> int:
    """Return the place of the move that was made at this decision. The game stops once it fits, or cannot."""
    real = record_at(w.real_at, BaseState)
    if w.deal == AS_DEALT and not ask_game(s, w, IS_EXCHANGEABLE, w.player):
        raise Stopped
    if w.retraced == real._history_length:
        w.stage = FITTING if p == w.player and is_the_decision(s, real, w) else CHECKING
        raise Stopped
    place = place_of(s, ask_game(s, w, TRANSLATE, real._history[w.retraced]))
    if place < 0:
        raise Stopped
    w.retraced += 1
    return place


@rule
def _fits(real: BaseState, w: Search, deal: int) -> bool:
    s = record_at(w.sandbox_at, BaseState)
    w.deal = deal
    w.stage = CHECKING
    w.retraced = 0
    s._delegated = s._steered = (1 << w.players) - 1
    s._move_count = s._steps_left = 0
    s.under_way = s._retracing = False
    call_kernel(w.kernel_at, w.sandbox_at, w.outcome_at, real.game)
    return w.stage == FITTING


@routine
def gather_deals(real: BaseState, w: Search) -> bool:
    """List some deals that fit, or none if any will do. Returns False if too few were found.

    Once he has seen a card and lost it again, which deals fit would tell him where it is. Then none is ruled out.
    """
    w.deal_count = found = 0
    if not 0 < real._history_length < real._history_room or not _fits(real, w, AS_DEALT):
        return True
    for tried in range(1, max(2 * w.rollouts, _FEWEST_TRIES)):
        w.deals[found] = hashed(w.key, -1 - tried) | 1
        found += _fits(real, w, w.deals[found])
        if found == tried == _TRIAL:
            return True
        if found == MAX_DEALS:
            break
    w.deal_count = found if found >= _FEWEST_DEALS else 0
    return found >= _FEWEST_DEALS
