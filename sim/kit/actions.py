"""What a designer's rules play with: dice, a deck, the bots, and the ways to end a game."""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np

from sim.compile.bits import mix, rarely, scale, wrapping_add, wrapping_multiply
from sim.compile.jit import rule
from sim.compile.layout import array, flag, number
from sim.core.dice import below, word_at
from sim.core.log import MAX_PLAYERS, BaseState

DICE, COIN, DECK = range(3)
_FRESH = 1 << 28  # A word makes dice until their sides multiply to this, so that any bias is below one in 2**36.
NOBODY = NO_CARD = -1
MAX_CARDS, MAX_DEALT, CURVE_ROUNDS = 1000, 12, 200


class KitState(BaseState):
    """The fields that every such game has. Those before `seat` are the designer's to read."""

    players = number()
    round_number = number()
    max_rounds = number()
    over = flag()
    card_count = number()  # Rows of the table.
    cards_left = number()

    seat = number()
    winner = number()
    ending = number()
    own_endings = number()
    # For the dice and for the bots' coin: what is left of a word, how much was used, and the next turn's word.
    turn_number = number()
    cups = array(np.int64, 2)
    used = array(np.int64, 2)
    next_cups = array(np.int64, 2)
    bot_of = array(np.int64, MAX_PLAYERS)
    fresh_count = number()
    fresh_cards = array(np.int64, MAX_CARDS)
    draw_pile = array(np.int64, MAX_CARDS)
    discard_count = number()
    discard_pile = array(np.int64, MAX_CARDS)
    first_hands = array(np.int64, MAX_PLAYERS, MAX_DEALT)

    dealt_count = array(np.int64, MAX_CARDS)
    dealt_wins = array(np.int64, MAX_CARDS)
    curve_games = array(np.int64, CURVE_ROUNDS)
    curve_sum = array(np.int64, CURVE_ROUNDS, MAX_PLAYERS)


class Story(NamedTuple):
    lines: list[str]
    card_names: Sequence[str]


story: ContextVar[Story | None] = ContextVar("story", default=None)


@rule
def next_turn(s: KitState) -> None:
    """Each turn has dice of its own, so that an edit which changes one turn leaves later rolls alone.

    They are drawn a turn ahead. A choice by chance is a branch that cannot be predicted, so it should not wait too.
    """
    s.turn_number += 1
    for stream in (DICE, COIN):
        s.cups[stream], s.used[stream] = s.next_cups[stream], 1
        s.next_cups[stream] = word_at(s.game_key, -2 * s.turn_number - stream)


@rule
def _take(s: KitState, stream: int, n: int) -> int:
    s.used[stream] *= n
    if rarely(s.used[stream] > _FRESH):
        s.cups[stream], s.used[stream] = mix(wrapping_add(s.cups[stream], s.next_cups[stream])), n
    value, s.cups[stream] = scale(s.cups[stream], n), wrapping_multiply(s.cups[stream], n)
    return value


@rule
def roll(s: Any, sides: int) -> int:
    """A die, from 1 to `sides`."""
    if sides < 1 or sides > _FRESH or sides != int(sides):
        raise ValueError("a die needs a whole number of sides, from 1 to 268,435,456")
    return _take(s, DICE, int(sides)) + 1


@rule
def pick(s: Any, count: int) -> int:
    """For a bot: 0 to `count` - 1, evenly. It leaves the dice alone, so that two bots meet the same luck."""
    if count < 1 or count > _FRESH or count != int(count):
        raise ValueError("there must be a whole number of things to pick from, from 1 to 268,435,456")
    return _take(s, COIN, int(count))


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


@rule
def tie(s: Any) -> None:
    """The game is over, and nobody has won."""
    if not s.over:
        s.over, s.winner, s.ending = True, NOBODY, s.own_endings


def choose(s: Any, p: int, question: int = 0) -> int:
    """Ask player `p`'s bot. A game with several kinds of choice numbers them as `question`."""
    raise NameError("import it by its name, as in: from sim.kit import choose")  # Each game is given its own.


def say(*words: object) -> None:
    """A line of a replay. It costs nothing in a run, where it is skipped whole, so it must roll and change nothing."""
    if told := story.get():
        told.lines.append(" ".join(map(str, words)))


def card_name(card: int) -> str:
    """For `say`."""
    return told.card_names[card] if (told := story.get()) and card >= 0 else "no card"
