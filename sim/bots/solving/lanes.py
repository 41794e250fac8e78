"""The vector kernel: many games walk a table side by side, with one look-up for a whole round and no branch."""

import numpy as np

from sim.compile.bits import load_fraction, load_word, one_at_a_time, rarely
from sim.compile.jit import routine, rule
from sim.compile.layout import Lasts, array, number
from sim.contract.machine import Machine
from sim.core.dice import key_of, word_at
from sim.core.log import mark
from sim.core.state import BaseState
from sim.frontend.declarations.base_fields import CURVE_ROUNDS

LANES = 64
MAX_STOPS = 1 << 16
MAX_CELLS = 1 << 20
MAX_CHARTED = 32
MAX_GAINS = 6
_STRAGGLERS = 2  # With only so many games left, finishing them one by one is quicker than a step of all the lanes.
_SCALE = 1 << 31
_LOW = (1 << 32) - 1


class Lanes(BaseState):
    """A stop is a position at which a round begins, from 0, the start; or from `first_end` on an end, which stays put.

    Each has a row of cells for Walker's alias method: a threshold, the stop below it, and the stop above it.
    """

    first_end = number()
    first_round = number()
    rows = array(np.int64, MAX_STOPS)  # Its first cell, and in the low half how many it has.
    cells = array(np.int64, MAX_CELLS)
    # What coming to a stop adds to the game's measures, and to the curves.
    gain_count = number()
    gains = array(np.int32, MAX_GAINS, MAX_STOPS)
    charted_count = number()
    charted = array(np.int32, MAX_CHARTED, MAX_STOPS)

    keys = array(np.int64, LANES)
    at = array(np.int64, LANES)
    words = array(np.int64, LANES)
    was_running = array(np.int64, LANES)
    steps = array(np.int64, LANES)
    gained = array(np.int64, MAX_GAINS, LANES)
    curves = array(np.int64, CURVE_ROUNDS, MAX_CHARTED, lasts=Lasts.TALLY)

    # For filling the cells: the address of each cell's chance and stop, and the cells that are light and heavy.
    chances_at = number()
    stops_at = number()
    loads = array(np.float64, MAX_STOPS)
    sorted_cells = array(np.int64, MAX_STOPS)


class Walk:
    """How one game went."""

    end = array(np.int32)
    steps = array(np.int32)
    gained = array(np.int32, MAX_GAINS)


@rule
def _cell_for(row: int, word: int) -> int:
    """The high half of a word picks a column."""
    return (row >> 32) + ((((word >> 32) & _LOW) * (row & _LOW)) >> 32)


@rule
def _side_of(cell: int, word: int) -> int:
    return (cell >> 16 if word & (_SCALE - 1) < cell >> 32 else cell) & (MAX_STOPS - 1)


@rule
def advance(s: Lanes, at: int, word: int) -> int:
    return _side_of(s.cells[_cell_for(s.rows[at], word)], word)


@routine
def _note_arrivals(s: Lanes, step: int, first: int, last: int) -> None:
    """Add up what these lanes have come to, where they were still running."""
    for k in range(s.gain_count):
        for lane in range(first, last):
            s.gained[k, lane] += s.gains[k, s.at[lane]] * s.was_running[lane]
    if 1 <= s.first_round + step <= CURVE_ROUNDS:
        for k in range(s.charted_count):
            total = 0
            for lane in range(first, last):
                total += s.charted[k, s.at[lane]] * s.was_running[lane]
            s.curves[s.first_round + step - 1, k] += total


@rule
def _advance_all(s: Lanes, step: int) -> int:
    """Do `advance` for every lane, as loops that can be vectors. Returns how many are still running."""
    for lane in range(LANES):
        s.words[lane] = word_at(s.keys[lane], step)
        s.was_running[lane] = s.at[lane] < s.first_end
        s.steps[lane] += s.at[lane] < s.first_end
    # Plain loads: on many processors the vector gather is several times slower.
    for lane in range(LANES):
        s.at[lane] = s.cells[one_at_a_time(_cell_for(s.rows[s.at[lane]], s.words[lane]))]
    running = 0
    for lane in range(LANES):
        s.at[lane] = at = _side_of(s.at[lane], s.words[lane])
        running += at < s.first_end
    if s.gain_count | s.charted_count:
        _note_arrivals(s, step, 0, LANES)
    return running


@rule
def _walk(s: Lanes, lane: int, game: int) -> None:
    """Play one game alone to its end. A mark has the step in place of the round, and the stop as its value."""
    s.was_running[lane] = 1
    while s.at[lane] < s.first_end:
        step = s.steps[lane]
        s.at[lane] = advance(s, s.at[lane], word_at(s.keys[lane], step))
        s.steps[lane] += 1
        _note_arrivals(s, step, lane, lane + 1)
        if rarely(s.marks_at):
            s.game = game
            mark(s, step, 0, 0, s.at[lane])


@rule
def _play_block(s: Lanes, first: int, count: int) -> None:
    for lane in range(LANES):
        s.keys[lane] = key_of(s.seed, first + lane)
        s.at[lane] = 0 if lane < count else s.first_end
        s.steps[lane] = 0
    for k in range(s.gain_count):
        for lane in range(LANES):
            s.gained[k, lane] = 0
    step = 0
    running = count
    while running > _STRAGGLERS and not s.marks_at:
        running = _advance_all(s, step)
        step += 1
    if running:
        for lane in range(count):
            _walk(s, lane, first + lane)


@routine
def _fill_row(s: Lanes, first: int, width: int) -> None:
    """Vose's method: each light cell is topped up from a heavy one. Light ones are sorted in front, heavy behind."""
    lights = 0
    for i in range(width):
        s.loads[i] = width * load_fraction(s.chances_at + 8 * (first + i))
        s.cells[first + i] = load_word(s.stops_at + 8 * (first + i))
        is_light = s.loads[i] < 1
        s.sorted_cells[lights if is_light else width - 1 - (i - lights)] = i
        lights += is_light
    for place in range(width):
        if place >= lights or lights == width:
            break
        light = s.sorted_cells[place]
        heavy = s.sorted_cells[lights]
        threshold = int(s.loads[light] * _SCALE + 0.5)
        s.cells[first + light] = threshold << 32 | s.cells[first + light] << 16 | s.cells[first + heavy]
        s.loads[heavy] -= 1 - s.loads[light]
        lights += s.loads[heavy] < 1


@rule
def _fill_cells(s: Lanes, stops: int) -> None:
    for stop in range(stops):
        _fill_row(s, s.rows[stop] >> 32, s.rows[stop] & _LOW)
    s.chances_at = 0


def play(states: np.ndarray, outcomes: np.ndarray, first: int) -> None:
    """While there are chances to fill the cells from, it does that for `first` stops, and plays nothing."""
    s = states[0]
    if s.chances_at:
        _fill_cells(s, first)
        return
    for block in range(0, len(outcomes), LANES):
        count = min(LANES, len(outcomes) - block)
        _play_block(s, first + block, count)
        for lane in range(count):
            walk = outcomes[block + lane]
            walk.end = s.at[lane] - s.first_end
            walk.steps = s.steps[lane]
            for k in range(s.gain_count):
                walk.gained[k] = s.gained[k, lane]


MACHINE = Machine("lanes", play, Lanes, Walk, "vector")  # type: ignore[arg-type]
