"""Random streams. A game has a splitmix64 sequence, keyed by a hash of the seed and its number, cut up by purpose.

So any game can be played alone, and a change in how one stream is used leaves the others as they were.
"""

import numpy as np

from sim.compile.bits import count_bits, lowest_bit, mix, rarely, scale, wrapping_add, wrapping_multiply
from sim.compile.jit import routine, rule
from sim.compile.layout import array, flag, number

MAX_STREAMS = 8
MAX_SCRIPT = 256
_STEP = 0x9E3779B97F4A7C15 - 2**64
# Each stream at each point of a game has its own stretch of the game's sequence, this many words long.
# The number is odd and irregular, so that the stretches' first states differ in all their bits.
_STRETCH = 0x5851F42D


class Dice:
    """The part of a game's record that rolls dice. A script, which tests set, is used up before the stream."""

    seed = number()
    game_key = number()
    streams = array(np.int64, MAX_STREAMS)
    cup = number()
    scripted = flag()
    script = array(np.int16, MAX_STREAMS, MAX_SCRIPT)
    script_length = array(np.int64, MAX_STREAMS)
    script_read = array(np.int64, MAX_STREAMS)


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
def _drawn_below(s: Dice, stream: int, n: int) -> int:
    state = wrapping_add(s.streams[stream], _STEP)
    s.streams[stream] = state
    return scale(mix(state), n)


@rule
def pass_over(s: Dice, stream: int) -> None:
    """Use up a draw, as a choice among one thing does."""
    s.streams[stream] = wrapping_add(s.streams[stream], _STEP)


@rule
def below(s: Dice, stream: int, n: int) -> int:
    """0 to n-1, evenly. A script gives die faces, which count from 1."""
    if in_script(s, stream):
        return read_script(s, stream) - 1
    return _drawn_below(s, stream, n)


@rule
def roll(s: Dice, stream: int, sides: int) -> int:
    return below(s, stream, sides) + 1


@rule
def pick(s: Dice, stream: int, n: int) -> int:
    """Like `below`, but with only one choice no line of a script is used."""
    if in_script(s, stream) and n > 1:
        return read_script(s, stream) - 1
    return _drawn_below(s, stream, n)


@rule
def pick_bit(s: Dice, stream: int, mask: int) -> int:
    """One member of a non-empty set, evenly."""
    skipped = pick(s, stream, count_bits(mask))
    mask &= mask - (skipped > 0)  # Most sets have one member or two, and then there is no branch to guess.
    for _ in range(1, skipped):
        mask &= mask - 1
    return lowest_bit(mask)


@rule
def shake(s: Dice, stream: int) -> None:
    """Draw one word for `take` to make several dice of. Keep the product of their sides below 2**30."""
    s.streams[stream] = wrapping_add(s.streams[stream], _STEP)
    s.cup = mix(s.streams[stream])


@rule
def take_unscripted(s: Dice, n: int) -> int:
    value, s.cup = scale(s.cup, n), wrapping_multiply(s.cup, n)
    return value


@rule
def take(s: Dice, stream: int, n: int) -> int:
    """As `pick`, from what is left of the word in the cup."""
    if in_script(s, stream) and n > 1:
        return read_script(s, stream) - 1
    return take_unscripted(s, n)


@rule
def three_dice(s: Dice, stream: int, used: int) -> int:
    """Three d6 from the cup, as the base-6 digits of one number, lowest first. A script supplies only those `used`."""
    if not in_script(s, stream):
        return take_unscripted(s, 216)
    faces, place = 0, 1
    for _ in range(used):
        faces += place * take(s, stream, 6)
        place *= 6
    return faces
