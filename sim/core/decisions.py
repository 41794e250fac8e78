"""The one way in which rules ask a player for a choice.

A player's script always works out its move first, so that its coins fall alike whoever has the last word. That move
stands, unless the player picks at random or is asked. The game then takes the next answer that was given in this turn,
or stops. Listing the legal moves takes time, so a long list is made only for a player who `is_steered`.
"""

from collections.abc import Sequence
from typing import Any

from sim.compile.bits import lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import MAX_STREAMS, pick
from sim.core.state import MAX_MOVES, BaseState

RANDOM = MAX_STREAMS - 1  # The stream of those who pick at random.
OFFERED = 0  # As `legal`: there are no moves but those that were given to `offer`, which always come first.
_TOO_MANY = f"a decision has more than {MAX_MOVES:,} moves. Split it in two"


class Stopped(Exception):
    """It leaves the record just as it was at the decision."""


@rule
def is_steered(s: BaseState, p: int) -> bool:
    return rarely(s._steered) != 0 and s._steered >> p & 1 != 0


@rule
def offer(s: BaseState, move: int) -> None:
    """Add a legal move to the next decision."""
    if s._move_count == MAX_MOVES:
        raise ValueError(_TOO_MANY)
    s._moves[s._move_count] = move
    s._move_count += 1


@routine
def _answer(s: BaseState, p: int, question: int, legal: int, scripted: int) -> int:
    while legal:
        offer(s, lowest_bit(legal))
        legal &= legal - 1
    count, s._move_count = s._move_count, 0
    move = s._moves[pick(s, RANDOM, count)] if s._random >> p & 1 else scripted
    if not s._asked >> p & 1:
        return move
    if s._answers_read == s._answer_count:
        s._player, s._question, s._suggested, s._move_count = p, question, move, count
        raise Stopped
    s._answers_read += 1
    return s._answers[s._answers_read - 1]


@rule
def decide(s: BaseState, p: int, question: int, legal: int, scripted: int) -> int:
    """Player `p`'s move, from the set `legal`. The game's presenter names the question and labels the moves."""
    return _answer(s, p, question, legal, scripted) if is_steered(s, p) else scripted


@rule
def decide_unless_forced(s: BaseState, p: int, question: int, legal: int, scripted: int) -> int:
    """For a detail of a move, such as its target. It is not asked when all can see that there is one answer."""
    if not is_steered(s, p):
        return scripted
    return _answer(s, p, question, legal, scripted) if legal & legal - 1 else lowest_bit(legal)


def pack_random(s: Any, picks_at_random: Sequence[bool]) -> None:
    s._random = s._steered = sum(1 << p for p, does in enumerate(picks_at_random) if does)
