"""Random streams. A game has a splitmix64 sequence, keyed by a hash of the seed and its number, cut up by purpose.

So any game can be played alone, and a change in how one stream is used leaves the others as they were.
"""

import numpy as np

from sim.compile.bits import count_bits, lowest_bit, mix, rarely, scale, wrapping_add, wrapping_multiply
from sim.compile.jit import routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, flag, number

MAX_STREAMS = 8
MAX_SCRIPT = 256
MAX_RETRACED = 62  # The later dice of a turn go together with the last of these.
MAX_BRANCHES = 160
_WIDEST_BRANCH = 2**15 - 1
# A word makes dice until their sides multiply to this, so that any bias is below one in 2**36.
MAX_TAKEN = 1 << 28
_STEP = 0x9E3779B97F4A7C15 - 2**64
# Each stream at each point of a game has its own stretch of the game's sequence, this many words long.
# The number is odd and irregular, so that the stretches' first states differ in all their bits.
_STRETCH = 0x5851F42D


class Unsolvable(Exception):
    """A kernel that is being explored has come upon a reason why it cannot be solved."""


class TooManyWays(Unsolvable):
    """A step has more rolls and choices than a solver can count through."""


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Dice:
    """The part of a game's record that rolls dice.

    While it is `scripted`, they come from elsewhere: from a test's script until that is used up, or from a solver,
    which counts through every way that a step's rolls can fall, like an odometer.
    """

    seed = number(Lasts.MATCH)
    game_key = number(Lasts.GAME)
    streams = array(np.int64, MAX_STREAMS, lasts=Lasts.GAME)
    # For each stream: what is left of a word that makes several dice, how much was taken, and the word to come.
    cups = array(np.int64, MAX_STREAMS, lasts=Lasts.GAME)
    _taken = array(np.int64, MAX_STREAMS, lasts=Lasts.GAME)
    next_cups = array(np.int64, MAX_STREAMS, lasts=Lasts.GAME)

    scripted = flag()
    script = array(np.int16, MAX_STREAMS, MAX_SCRIPT)
    script_length = array(np.int64, MAX_STREAMS)
    script_read = array(np.int64, MAX_STREAMS)

    _exploring = flag()
    _depth = number()
    _path = array(np.int16, MAX_BRANCHES)
    _widths = array(np.int16, MAX_BRANCHES)
    _chances = array(np.float64, MAX_BRANCHES)  # Of the way that is taken at each branch.

    # For a search that plays a turn again: the dice of it that are rolled anew, and those that then fell otherwise.
    _retracing = flag()
    _dice_retraced = number()
    _secret_dice = number()
    _changed_dice = number()
    _retrace_key = number()


@rule
def key_of(seed: int, game: int) -> int:
    return mix(wrapping_add(mix(wrapping_add(seed, _STEP)), mix(game)))


@rule
def word_at(key: int, place: int) -> int:
    """A word of a game's sequence, for kernels that keep no stream."""
    return mix(wrapping_add(key, wrapping_multiply(place, _STEP)))


@rule
def key_game(s: Dice, game: int) -> None:
    s.game_key = key_of(s.seed, game)


@rule
def _stretch(s: Dice, stream: int, point: int) -> int:
    return wrapping_add(s.game_key, wrapping_multiply(point * MAX_STREAMS + stream, wrapping_multiply(_STRETCH, _STEP)))


@rule
def game_hash(s: Dice, stream: int, point: int) -> int:
    """A random word that is the same whenever this game asks for it."""
    return mix(_stretch(s, stream, point))


@rule
def restart(s: Dice, stream: int, point: int) -> None:
    """Start a stream afresh at a numbered point of the game, such as a turn.

    Two versions of a game then roll alike at that point, however many dice each has used before it.
    """
    s.streams[stream] = _stretch(s, stream, point)


@rule
def in_script(s: Dice, stream: int) -> bool:
    return rarely(s.scripted) != 0 and s.script_read[stream] < s.script_length[stream]


@routine
def read_script(s: Dice, stream: int) -> int:
    s.script_read[stream] += 1
    return s.script[stream, s.script_read[stream] - 1]


@rule
def drawn_below(s: Dice, stream: int, n: int) -> int:
    state = wrapping_add(s.streams[stream], _STEP if n > 1 else 0)
    s.streams[stream] = state
    return scale(mix(state), n)


@rule
def is_exploring(s: Dice) -> bool:
    return rarely(s._exploring) != 0


@rule
def branch(s: Dice, width: int) -> int:
    """Tell a solver which of so many ways this step is now taking."""
    if s._depth == MAX_BRANCHES or width > _WIDEST_BRANCH:
        raise TooManyWays
    s._widths[s._depth] = width
    s._chances[s._depth] = 1 / width
    s._depth += 1
    return s._path[s._depth - 1]


@rule
def weigh(s: Dice, chance: float) -> None:
    """Tell a solver that the way it took at the last branch has this chance."""
    s._chances[s._depth - 1] = chance


@routine
def _supplied_below(s: Dice, stream: int, n: int) -> int:
    if s._exploring:
        return branch(s, n)
    return read_script(s, stream) - 1 if in_script(s, stream) else drawn_below(s, stream, n)


@rule
def below(s: Dice, stream: int, n: int) -> int:
    """0 to n-1, evenly. A choice of one thing uses up no die. A script gives die faces, which count from 1."""
    return _supplied_below(s, stream, n) if rarely(s.scripted) and n > 1 else drawn_below(s, stream, n)


@rule
def roll(s: Dice, stream: int, sides: int) -> int:
    return below(s, stream, sides) + 1


@rule
def happens(s: Dice, stream: int, hits: int, out_of: int) -> bool:
    """Whether a die of so many sides shows one of its first `hits` faces. Nothing is rolled for what is certain."""
    if hits <= 0 or hits >= out_of:
        return hits > 0
    return below(s, stream, out_of) < hits


@rule
def pick_bit(s: Dice, stream: int, mask: int) -> int:
    """One member of a non-empty set, evenly."""
    skipped = below(s, stream, count_bits(mask))
    mask &= mask - (skipped > 0)  # Most sets have one member or two, and then there is no branch to guess.
    for _ in range(1, skipped):
        mask &= mask - 1
    return lowest_bit(mask)


@rule
def shake(s: Dice, stream: int) -> None:
    """Draw one word for `take` to make several dice of. Keep the product of their sides below 2**30."""
    s.streams[stream] = wrapping_add(s.streams[stream], _STEP)
    s.cups[stream] = mix(s.streams[stream])


@rule
def take_unscripted(s: Dice, stream: int, n: int) -> int:
    value = scale(s.cups[stream], n)
    s.cups[stream] = wrapping_multiply(s.cups[stream], n)
    return value


@rule
def take(s: Dice, stream: int, n: int) -> int:
    """Draw as `below`, from what is left of the word in the cup."""
    if in_script(s, stream) and n > 1:
        return read_script(s, stream) - 1
    return take_unscripted(s, stream, n)


@rule
def three_dice(s: Dice, stream: int, used: int) -> int:
    """Three d6 from the cup, as the base-6 digits of one number, lowest first. A script supplies only those `used`."""
    if not in_script(s, stream):
        return take_unscripted(s, stream, 216)
    faces = 0
    place = 1
    for _ in range(used):
        faces += place * take(s, stream, 6)
        place *= 6
    return faces


@rule
def shake_ahead(s: Dice, stream: int, place: int) -> None:
    """Put the word that was drawn last time in the cup, and draw the one at this place of the game's sequence.

    A choice by chance is a branch that cannot be predicted, so it should not have to wait for its word too.
    """
    # A solver's cup is always empty, so that a die need not ask whether there is one.
    s.cups[stream] = s.next_cups[stream]
    s._taken[stream] = 1 + s._exploring * MAX_TAKEN
    s.next_cups[stream] = word_at(s.game_key, place)


@rule
def drawn_ahead(s: Dice, stream: int, n: int) -> int:
    """Draw as `below`, by the word that was drawn last time, for the same reason."""
    value = scale(s.next_cups[stream], n)
    s.streams[stream] = wrapping_add(s.streams[stream], _STEP)
    s.next_cups[stream] = mix(s.streams[stream])
    return value


@rule
def take_refilling(s: Dice, stream: int, n: int) -> int:
    """Draw one of any number of dice after a `shake_ahead`, each of up to MAX_TAKEN sides."""
    s._taken[stream] *= n
    if rarely(s._taken[stream] > MAX_TAKEN):
        if s._exploring:
            s._taken[stream] = MAX_TAKEN + 1
            return branch(s, n) if n > 1 else 0
        s.cups[stream] = mix(wrapping_add(s.cups[stream], s.next_cups[stream]))
        s._taken[stream] = n
    return take_unscripted(s, stream, n)


@routine
def explored_chance(s: Dice, chance: float) -> bool:
    """Let a solver take just two ways, however many sides the die has."""
    comes = branch(s, 2) == 0
    weigh(s, chance if comes else 1 - chance)
    return comes


@rule
def comes_up(s: Dice, stream: int, hits: int, out_of: int) -> bool:
    """Say what `happens` does, with a die from `take_refilling`."""
    if hits <= 0 or hits >= out_of:
        return hits > 0
    return explored_chance(s, hits / out_of) if is_exploring(s) else take_refilling(s, stream, out_of) < hits


@routine
def retraced(s: Dice, face: int, n: int) -> int:
    """A die that the searcher may not have seen, from 0. `face` is how it really fell."""
    die = 1 << min(s._dice_retraced, MAX_RETRACED - 1)
    s._dice_retraced += 1
    anew = scale(word_at(s._retrace_key, s._dice_retraced), n) if s._secret_dice & die else face
    s._changed_dice |= die * (anew != face)
    return anew
