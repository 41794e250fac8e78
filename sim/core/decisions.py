"""The one way in which rules ask a player for a choice.

A player's script always works out its move first, so that its coins fall alike whoever has the last word. That move
stands, unless the player picks at random, leaves it to a search or a network, or is asked. The game then takes the
next answer that was given in this turn, or stops. Listing the legal moves takes time, so a long list is made only for a
player who `is_steered`.
"""

from collections.abc import Sequence
from typing import Any

from sim.compile.bits import call_back, lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import MAX_STREAMS, below, drawn_ahead
from sim.core.state import MAX_MOVES, MAX_TRAIL, BaseState

RANDOM = MAX_STREAMS - 1  # The stream of those who pick at random.
OFFERED = 0  # As `legal`: there are no moves but those that were given to `offer`, which always come first.
TOO_MANY = f"a decision has more than {MAX_MOVES:,} moves. Split it in two"


class Stopped(Exception):
    """Raised when the answers run out. It leaves the record just as it was at the decision."""


@rule
def is_steered(s: BaseState, p: int) -> bool:
    return rarely(s._steered) != 0 and (s._steered >> p) & 1 != 0


@rule
def only_picks(s: BaseState, p: int) -> bool:
    """Whether his move is just `random_place`. A search plays most of its games so, and a game may take a short cut."""
    return ((s._random & ~(s._delegated | s._asked)) >> p) & 1 != 0


@rule
def random_place(s: BaseState, count: int) -> int:
    return drawn_ahead(s, RANDOM, count) if s._is_rollout else below(s, RANDOM, count)


@rule
def offer(s: BaseState, move: int) -> None:
    """Add a legal move to the next decision."""
    if s._move_count == MAX_MOVES:
        raise ValueError(TOO_MANY)
    s._moves[s._move_count] = move
    s._move_count += 1


@rule
def _remember(s: BaseState, p: int, question: int, move: int) -> None:
    s._last_move[p] = move
    s._decisions_made += s._move_count > 1
    if (s._searching >> p) & 1:
        place = min(s._trail_length[p], MAX_TRAIL - 1)
        s._trail[p, place, 0] = question
        s._trail[p, place, 1] = move
        s._trail_length[p] += 1


@rule
def suggestion(s: BaseState, p: int, scripted: int) -> int:
    """Return the move of his script, or one of the offered moves if he picks at random."""
    return s._moves[random_place(s, s._move_count)] if (s._random >> p) & 1 else scripted


@rule
def has_last_word(s: BaseState, p: int) -> bool:
    """Whether a person, a search or a network decides in this seat."""
    return ((s._delegated | s._asked) >> p) & 1 != 0


@rule
def last_word(s: BaseState, p: int, question: int, move: int) -> int:
    """Return which of the offered moves he makes, when `move` is suggested."""
    s._player = p
    s._question = question
    s._suggested = move
    is_asked = (s._asked >> p) & 1 != 0
    if is_asked and s._answers_read < s._answer_count:
        move = s._answers[s._answers_read]
        s._answers_read += 1
    else:
        if (s._delegated >> p) & 1:
            move = s._moves[int(call_back(s, s._decider_at[p], p))]
            s._suggested = move
        if is_asked:
            raise Stopped
    _remember(s, p, question, move)
    return move


@routine
def _answer(s: BaseState, p: int, question: int, legal: int, scripted: int) -> int:
    while legal:
        offer(s, lowest_bit(legal))
        legal &= legal - 1
    move = suggestion(s, p, scripted)
    if has_last_word(s, p):
        move = last_word(s, p, question, move)
    s._move_count = 0
    return move


@rule
def decide(s: BaseState, p: int, question: int, legal: int, scripted: int) -> int:
    """Player `p`'s move, from the set `legal`. The game's presenter names the question and labels the moves."""
    return _answer(s, p, question, legal, scripted) if is_steered(s, p) else scripted


@rule
def decide_unless_forced(s: BaseState, p: int, question: int, legal: int, scripted: int) -> int:
    """Decide, for a detail of a move, such as its target. It is not asked when all can see that there is one answer."""
    if not is_steered(s, p):
        return scripted
    return _answer(s, p, question, legal, scripted) if legal & (legal - 1) else lowest_bit(legal)


def pack_random(s: Any, picks_at_random: Sequence[bool]) -> None:
    s._random = s._steered = sum(1 << p for p, does in enumerate(picks_at_random) if does)


def delegate(s: Any, p: int, decider_at: int = 0, workspace_at: int = 0) -> None:
    """Leave a player's decisions to the function at this address. It gives the place of his move in `_moves`."""
    s._delegated |= 1 << p
    s._steered |= 1 << p
    s._decider_at[p] = decider_at
    s._workspace_at[p] = workspace_at
