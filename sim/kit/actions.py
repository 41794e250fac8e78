"""What a designer's rules play with: dice, a deck, the bots, and the ways to end a game."""

import sys
from collections.abc import Sequence
from contextvars import ContextVar
from traceback import walk_stack
from typing import Any, NamedTuple

from sim.compile.jit import BODIES, rule
from sim.content.python_files import HOOKS
from sim.content.words import in_words
from sim.contract.narration import DETAIL, EVERYONE, Line
from sim.core.dice import MAX_TAKEN, below, shake_ahead, take_refilling
from sim.kit.state import COIN, DECK, DICE, NO_CARD, NOBODY, KitState


class Story(NamedTuple):
    lines: dict[str, list[Line]]  # By the hook in which they were said.
    card_names: Sequence[str]


story: ContextVar[Story | None] = ContextVar("story", default=None)


@rule
def next_turn(s: KitState) -> None:
    """Each turn has dice of its own, so that an edit which changes one turn leaves later rolls alone."""
    s.turn_number += 1
    for stream in (DICE, COIN):
        shake_ahead(s, stream, -2 * s.turn_number - stream)


@rule
def roll(s: Any, sides: int) -> int:
    """A die, from 1 to `sides`."""
    if sides < 1 or sides > MAX_TAKEN or sides != int(sides):
        raise ValueError("a die needs a whole number of sides, from 1 to 268,435,456")
    return take_refilling(s, DICE, int(sides)) + 1


@rule
def pick(s: Any, count: int) -> int:
    """For a bot: 0 to `count` - 1, evenly. It leaves the dice alone, so that two bots meet the same luck."""
    if count < 1 or count > MAX_TAKEN or count != int(count):
        raise ValueError("there must be a whole number of things to pick from, from 1 to 268,435,456")
    return take_refilling(s, COIN, int(count))


@rule
def draw(s: Any) -> int:
    """The next card, as its row of the table from 0. The discards refill an empty deck; with none it is `NO_CARD`."""
    if s.fresh_count == 0:
        raise ValueError("there is no deck to draw from. Declare `Cards`")
    if s.cards_left == 0:
        for i in range(s.discard_count):
            s.draw_pile[i] = s.discard_pile[i]
        s.cards_left, s.discard_count = s.discard_count, 0
    if s.cards_left == 0:
        return NO_CARD
    place = below(s, DECK, s.cards_left)
    s.cards_left -= 1
    card, s.draw_pile[place] = s.draw_pile[place], s.draw_pile[s.cards_left]
    return card


@rule
def discard(s: Any, card: int) -> None:
    if card < 0 or card >= s.card_count or s.cards_left + s.discard_count >= s.fresh_count:
        raise ValueError("only a card that was drawn or dealt can be discarded, and only once")
    s.discard_pile[s.discard_count] = card
    s.discard_count += 1


@rule
def win(s: Any, p: int, ending: int = 0) -> None:
    """Player `p`, from 0, has won, in the way at this place of `ENDINGS`. Only a game's first `win` or `tie` counts."""
    if p < 0 or p >= s.players:
        raise ValueError("the winner must be a player, counted from 0. If nobody wins, call tie(s)")
    if ending < 0 or ending >= s.own_endings:
        raise ValueError("the ending must be a place in ENDINGS, counted from 0")
    if not s.over:
        s.over, s.winner, s.ending = True, p, ending
    elif s.winner != p and s.winner != NOBODY:
        s._ignored_wins[0] += 1


@rule
def tie(s: Any) -> None:
    """The game is over, and nobody has won."""
    if not s.over:
        s.over, s.winner, s.ending = True, NOBODY, s.own_endings


def choose(s: Any, p: int, question: int = 0) -> int:
    """Ask player `p`'s bot. A game with several kinds of choice numbers them as `question`."""
    raise NameError("import it by its name, as in: from sim.kit import choose")  # Each game is given its own.


def decide(s: Any, p: int, moves: Any, question: Any = "turn") -> Any:
    """Ask player `p` for one of `moves`, which are whole numbers or words. A game may name its `question`."""
    raise NameError("Hint: import it by its name, as in: from sim.kit import decide.")  # Each game is given its own.


def say(*words: object, to: int | None = None) -> None:
    """A line of the story, for everyone or only `to` one player.

    It costs nothing in a run, where it is skipped whole, so it must roll and change nothing.
    """
    if told := story.get():
        callers = [frame.f_code.co_name for frame, _ in walk_stack(sys._getframe()) if BODIES in frame.f_globals]
        hook = next((name for name in reversed(callers) if name in HOOKS), "turn")
        line = Line(DETAIL, in_words(" ".join(map(str, words))), EVERYONE if to is None else 1 << int(to))
        told.lines.setdefault(hook, []).append(line)


def card_name(card: int) -> str:
    """For `say`."""
    return told.card_names[card] if (told := story.get()) and card >= 0 else "no card"
