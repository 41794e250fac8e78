"""The vector kernel: many games walk a chain side by side, with one table look-up a step and no branch."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sim.bots.solving.graph import MAX_POSITIONS, Chain, Key, TooManyPositions
from sim.compile.bits import one_at_a_time
from sim.compile.jit import routine, rule
from sim.compile.layout import array, blank, number
from sim.contract.machine import Machine
from sim.core.dice import key_of, word_at
from sim.core.log import mark
from sim.core.state import BaseState

LANES = 64
# When only this many games are left, finishing them one by one is quicker than another step of all the lanes.
_STRAGGLERS = 2
_TABLE = 1 << 19
_LONGEST = 1 << 14
_SCALE = 1 << 31


class Lanes(BaseState):
    """Positions are numbered from 0, the start, and those from `first_end` on are ends, which lead to themselves.

    Each has 2**`column_bits` cells of Walker's alias method: a threshold, the position below it, the one above it.
    """

    first_end = number()
    column_bits = number()
    cells = array(np.int64, _TABLE)
    end_outcome = array(np.int64, MAX_POSITIONS)  # Rounds, winner and ending, in one load.
    ends = array(np.int64, MAX_POSITIONS)
    standing = array(np.int16, MAX_POSITIONS, 3)  # Rounds begun, and what is marked of each player.
    keys = array(np.int64, LANES)
    at = array(np.int64, LANES)
    words = array(np.int64, LANES)
    trail = array(np.int32, _LONGEST)  # Of the last game that walked alone, as a replay does.


@rule
def draw_for(key: int, step: int) -> int:
    """31 random bits. A word lasts two steps."""
    return (word_at(key, step >> 1) >> (32 * (step & 1))) & (_SCALE - 1)


@rule
def _cell_for(s: Lanes, at: int, draw: int) -> int:
    return at << s.column_bits | (draw >> (31 - s.column_bits))


@rule
def _side_of(cell: int, draw: int) -> int:
    return (cell >> 16 if draw < cell >> 32 else cell) & 0xFFFF


@rule
def advance(s: Lanes, at: int, draw: int) -> int:
    """The draw picks a column, and a side of its threshold."""
    return _side_of(s.cells[_cell_for(s, at, draw)], draw)


@rule
def _walk(s: Lanes, key: int, at: int, step: int) -> int:
    """One game alone, to its end, from the step that it has come to."""
    while at < s.first_end:
        s.trail[step + 1] = at = advance(s, at, draw_for(key, step))
        step += 1
    return at


@rule
def _advance_all(s: Lanes, step: int) -> int:
    """`advance` for every lane, as three loops. Returns how many are still running."""
    if step & 1:
        for lane in range(LANES):
            s.words[lane] = word = s.words[lane] >> 32
            s.at[lane] = _cell_for(s, s.at[lane], word & (_SCALE - 1))
    else:
        for lane in range(LANES):
            s.words[lane] = word = word_at(s.keys[lane], step >> 1)
            s.at[lane] = _cell_for(s, s.at[lane], word & (_SCALE - 1))
    # Plain loads: on many processors the vector gather is several times slower.
    for lane in range(0, LANES, 8):
        for i in range(lane, lane + 8):
            s.at[i] = s.cells[one_at_a_time(s.at[i])]
    running = 0
    for lane in range(LANES):
        s.at[lane] = at = _side_of(s.at[lane], s.words[lane] & (_SCALE - 1))
        running += at < s.first_end
    return running


@rule
def count_end(s: Lanes, at: int, outcome: Any) -> None:
    end = at - s.first_end
    s.ends[end] += 1
    packed = s.end_outcome[end]
    outcome.rounds = packed & 0xFFFFFFFF
    outcome.ending = (packed >> 32) & 0xFF
    outcome.winner = packed >> 40


@routine
def _mark_rounds(s: Lanes, game: int) -> None:
    """Where a player stood at a round's end is seen in the first position of a later round, or in the last of all."""
    s.game = game
    step = 0
    marked = 0
    at = 0
    while at < s.first_end:
        at = advance(s, at, draw_for(key_of(s.seed, game), step))
        step = step + 1
        while marked < s.standing[at, 0] - (at < s.first_end):
            marked += 1
            for p in range(2):
                mark(s, marked, p, 0, s.standing[at, 1 + p])


def play(states: np.ndarray, outcomes: np.ndarray, first: int) -> None:
    s = states[0]
    for block in range(0, len(outcomes), LANES):
        for lane in range(LANES):
            s.keys[lane] = key_of(s.seed, first + block + lane)
            s.at[lane] = 0
        step = 0
        running = LANES
        while running > _STRAGGLERS and not s.stepping:
            step, running = step + 1, _advance_all(s, step)
        if running:
            for lane in range(LANES):
                s.at[lane] = _walk(s, s.keys[lane], s.at[lane], step)
                if s.stepping:
                    break
        for lane in range(min(LANES, len(outcomes) - block)):
            count_end(s, s.at[lane], outcomes[block + lane])
    if s.marks_at:
        for i in range(len(outcomes)):
            _mark_rounds(s, first + i)


MACHINE = Machine("lanes", play, Lanes, style="vector")


class Track:
    """A chain laid out for the lanes. A position with one way on takes no step, unless `curve` changes on that way."""

    def __init__(self, chain: Chain, curve: str) -> None:
        self._chain = chain
        self._curve = curve
        start = chain.explorer.start
        self._forks = [start, *(key for key in chain.moves if key != start and self._takes_a_step(key))]
        self._numbers = {key: i for i, key in enumerate([*self._forks, *chain.ends])}
        for key, (_, edges) in reversed(chain.moves.items()):
            self._numbers.setdefault(key, self._numbers[edges[0][0]])
        self._bits = (max(len(edges) for _, edges in chain.moves.values()) - 1).bit_length()
        if (len(self._forks) + len(chain.ends)) << self._bits > _TABLE:
            raise TooManyPositions

    def _marked(self, key: Key) -> list[int]:
        return [self._chain.explorer.read(key, self._curve, p) for p in range(2)] if self._curve else []

    def _takes_a_step(self, key: Key) -> bool:
        edges = self._chain.moves[key][1]
        return len(edges) > 1 or self._marked(key) != self._marked(edges[0][0])

    def pack(self) -> np.ndarray:
        states = blank(Lanes)
        chain = self._chain
        s = states[0]
        count = len(self._forks) + len(chain.ends)
        s.first_end = len(self._forks)
        s.column_bits = bits = self._bits
        cells = [_cells([(self._numbers[to], w) for to, w in chain.moves[key][1]], 1 << bits) for key in self._forks]
        s.cells[: len(cells) << bits] = np.ravel(cells)
        s.cells[len(cells) << bits : count << bits] = np.repeat(np.arange(len(cells), count), 1 << bits)
        outcomes = map(chain.explorer.outcome, chain.ends)
        s.end_outcome[: len(chain.ends)] = [winner << 40 | ending << 32 | rounds for winner, ending, rounds in outcomes]
        if self._curve:
            s.standing[:count] = [
                [chain.explorer.read(k, "rounds"), *self._marked(k)] for k in (*self._forks, *chain.ends)
            ]
        return states

    def path(self, trail: Sequence[int], rng: random.Random) -> Iterator[tuple[Key, int, Key]]:
        """The whole way that a lane went. Where several edges lead to its next number, one is drawn by their odds."""
        key = self._chain.explorer.start
        step = 0
        while key in self._chain.moves:
            choice, edges = self._chain.moves[key]
            if step == 0 or self._takes_a_step(key):
                step += 1
                edges = [edge for edge in edges if self._numbers[edge[0]] == trail[step]]
            following = rng.choices([to for to, _ in edges], [weight for _, weight in edges])[0]
            yield key, choice, following
            key = following


def _cells(edges: list[tuple[int, float]], columns: int) -> list[int]:
    """Fill each column from the lightest edge, and top it up from the heaviest. Odds are kept to one part in 2**31."""
    loads = [(weight * columns, to) for to, weight in edges] + [(0.0, edges[0][0])] * (columns - len(edges))
    cells: list[int] = []
    while len(loads) > 1:
        (light, below), *loads, (heavy, above) = sorted(loads)
        threshold = round((len(cells) + min(light, 1)) * _SCALE / columns)
        cells.append(threshold << 32 | below << 16 | (above if light < 1 else below))
        loads.append((heavy - (1 - light), above))
    return [*cells, loads[0][1]]
