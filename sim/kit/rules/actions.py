"""What a designer's rules play with: dice, the bots, the order of turns, and the ways to end a game."""

from typing import Any

from sim.compile.bits import lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import MAX_TAKEN, branch, explored_chance, is_exploring, retraced, shake_ahead, take_refilling, weigh
from sim.frontend.declarations.base_fields import COIN, DICE, NOBODY, KitState
from sim.frontend.words import is_dice, is_word, parts_of_dice

_NO_DIE = "a die needs a whole number of sides, from 1 to 268,435,456"
_MOST_SUMMED = 8  # For more dice, the formula would lose digits.


@rule
def next_turn(s: KitState) -> None:
    """Each turn has dice of its own, so that an edit which changes one turn leaves later rolls alone."""
    s.turn_number += 1
    for stream in (DICE, COIN):
        shake_ahead(s, stream, -2 * s.turn_number - stream)


@rule
def die(s: KitState, sides: int) -> int:
    """Roll a die whose faces count from 0.

    Every roll of a designer's game comes from here, since any may be a secret.
    """
    face = take_refilling(s, DICE, sides)
    return retraced(s, face, sides) if rarely(s._retracing) else face


@routine
def _roll_dice(s: KitState, dice: int) -> int:
    if not is_dice(dice):
        raise ValueError(_NO_DIE)
    count, sides, total = parts_of_dice(dice)
    for _ in range(count):
        total += die(s, sides) + 1
    return total


@rule
def roll(s: KitState, sides: int) -> int:
    """A die, from 1 to `sides`; or the dice that a card has in a column of `dice`."""
    if sides < 1 or sides != int(sides):
        raise ValueError(_NO_DIE)
    return _roll_dice(s, int(sides)) if rarely(sides > MAX_TAKEN) else die(s, int(sides)) + 1


@routine
def _explored_sum(s: KitState, count: int, sides: int) -> int:
    """A solver tries each total. Its ways are counted by inclusion and exclusion (de Moivre)."""
    above = branch(s, count * (sides - 1) + 1)
    ways = 0.0
    overflows = 1.0
    for k in range(above // sides + 1):
        splits = overflows
        for n in range(1, count):
            splits *= (above - k * sides + n) / n
        ways += splits
        overflows *= (k - count) / (k + 1)
    for _ in range(count):
        ways /= sides
    weigh(s, ways)
    return count + above


@rule
def roll_sum(s: KitState, count: int, sides: int) -> int:
    """The sum of so many dice. `exact` goes through its totals, which are far fewer than the ways to roll them."""
    if sides < 1 or sides > MAX_TAKEN:
        raise ValueError(_NO_DIE)
    if is_exploring(s) and 1 < count <= _MOST_SUMMED:
        return _explored_sum(s, count, sides)
    total = 0
    for _ in range(count):
        total += die(s, sides) + 1
    return total


@rule
def happens(s: KitState, hits: int, out_of: int) -> bool:
    """Say whether a die of so many sides shows one of its first `hits` faces. Nothing is rolled for what is certain."""
    if hits <= 0 or hits >= out_of:
        return hits > 0
    return explored_chance(s, hits / out_of) if is_exploring(s) else roll(s, out_of) <= hits


@rule
def pick(s: KitState, count: int) -> int:
    """Draw 0 to `count` - 1 evenly, for a bot. It leaves the dice alone, so that two bots meet the same luck."""
    if count < 1 or count > MAX_TAKEN or count != int(count):
        raise ValueError("there must be a whole number of things to pick from, from 1 to 268,435,456")
    return take_refilling(s, COIN, int(count))


@rule
def _ending_for(s: KitState, p: int, ending: int) -> int:
    if p < 0 or p >= s.players:
        raise ValueError("the winner must be a player, counted from 0. If nobody wins, call tie(s)")
    if rarely(is_word(ending)):
        for place in range(s.own_endings):
            if s._ending_words[place] == ending:
                ending = place
    if ending < 0 or ending >= s.own_endings:
        raise ValueError("the ending must be a word of ENDINGS, or its place there, counted from 0")
    return ending


@rule
def _add_winners(s: KitState, p: int) -> None:
    s._winners |= s._team[p]
    s.winner = lowest_bit(s._winners)


@rule
def win(s: KitState, p: int, ending: Any = 0) -> None:
    """Player `p`, from 0, has won with his team, in this way of `ENDINGS`. Only the first `win` or `tie` counts."""
    place = _ending_for(s, p, ending)
    if not s.over:
        s.over = True
        s.ending = place
        _add_winners(s, p)
    elif s._winners and not (s._winners >> int(p)) & 1:
        s._ignored_a_win = True


@rule
def share_win(s: KitState, p: int, ending: Any = 0) -> None:
    """End the game as `win` does, but if others have won already, he has too."""
    place = _ending_for(s, p, ending)
    if not s.over:
        s.over = True
        s.ending = place
    elif not s._winners:
        return
    _add_winners(s, p)


@rule
def lose(s: KitState) -> None:
    """The game is over, and everyone has lost. Its ending is `loss`."""
    if not s.over:
        s.over = True
        s.winner = NOBODY
        s.ending = s._loss


@rule
def again(s: KitState) -> None:
    """The player whose turn it is takes another after it, in the same round."""
    s._again = True


@rule
def next_player(s: KitState, p: int) -> None:
    """The turn passes to player `p`, rather than to the next seat. In `start` it says who begins."""
    if p < 0 or p >= s.players:
        raise ValueError("the next player must be a player, counted from 0")
    s._next = p


@rule
def next_round(s: KitState) -> None:
    """In a game of steps, a new round begins when this step is done."""
    s._is_round_over = True


@rule
def void_round(s: KitState) -> None:
    """In a game of steps, the round that is under way does not count."""
    s.round_number = max(s.round_number - 1, 0)


@rule
def tie(s: KitState, ending: Any = NOBODY) -> None:
    """The game is over, and nobody has won. Its ending is this one of `ENDINGS`, or else `draw`."""
    place = s.own_endings if ending == NOBODY else _ending_for(s, 0, ending)
    if not s.over:
        s.over = True
        s.winner = NOBODY
        s.ending = place


@rule
def give_up(s: KitState) -> None:
    """End the game as unfinished."""
    if not s.over:
        s.over = True
        s.winner = NOBODY
        s.ending = s.own_endings + 1


def decide(s: KitState, p: int, moves: Any, question: Any = "turn") -> Any:
    """Ask player `p` for one of `moves`, which are numbers, words, cards or tuples of those, at this `question`."""
    raise NameError("Hint: import it by its name, as in: from sim.kit import decide.")  # Each game is given its own.


def decide_all(s: KitState, moves: Any, question: Any = "turn") -> Any:
    """Ask all the players at once, and return a list of their moves. None learns of another's until the rules tell.

    `moves` is one list for all, a zone for each such as `s.hand`, or a function of `(s, p)` that gives a player's list.
    """
    raise NameError("Hint: import it by its name, as in: from sim.kit import decide_all.")


def aim(s: KitState, p: int, moves: Any, question: Any) -> Any:
    """Let the scores of a strategy pick one of these fighters, and put him in the question's `fighter()`.

    Nobody is asked yet. A later `decide` of that question asks a person or a strong bot, and leaves a script its aim.
    """
    raise NameError("Hint: import it by its name, as in: from sim.kit import aim.")


aim.__name__ = decide.__name__
decide_all.__name__ = decide.__name__  # `rewriting/plain_syntax.py` turns it into a call for each player.
