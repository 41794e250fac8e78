"""Self-play: batches of games on all the threads, each followed by one step of the optimiser."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from sim.base.errors import refusal
from sim.base.hashing import hashed_number
from sim.base.waiting import awaited
from sim.bots.learning.bot import Inputs, LoadedNetwork, seat_network, weighing_for
from sim.bots.learning.network import (
    ANSWER,
    COMMON,
    GAIN_BITS,
    MAX_LISTED,
    MAX_ROWS,
    MOVE,
    ONE,
    QUESTION,
    WEIGHT_BITS,
)
from sim.bots.learning.optimiser import MAX_THREADS, OPTIMISER, ROW_SIZE, SLOW, Optimiser
from sim.bots.learning.self_play import MAX_EARLIER, PRACTICE, SQUARE_UNIT, Practice
from sim.bots.learning.strategy_file import Weights
from sim.bots.scoring import link_scoring
from sim.compile.jit import jit_is_off
from sim.compile.layout import Pinned, blank, copy_of
from sim.compile.vectors import vectors
from sim.contract.machine import Machine
from sim.core.state import Outcome
from sim.frontend.python.callbacks import linked

# With no number of games, it trains until it has done this much work. A decision is as much as so many inputs.
USUAL_WORK, _DECISION_WORK = 44 * 10**8, 10
STAGES = 24  # After each, it looks for new rows, and keeps a copy to play against.
_FIRST_SURVEY, _LATER_SURVEY = 100_000, 20_000  # In decisions.
# The threads must pass the whole table between them after each batch, so a larger one gets larger batches.
_LEAST_BATCH, _LARGEST_BATCH, _BATCH_FOR_A_ROW = 4096, 16_384, 24
_MOST_AT_ONCE = 4096  # Games.
_LEAST_USUAL = 20
_FIRST_SIZES = (0.1, 0.15)  # The largest first weights: of an input, and of an output.
_STEP, _DECAY, _LOOK_AHEAD = 0.003, 0.02, 0.85
_SOFTENING = 4
_FIRST_CURIOSITY, _LAST_CURIOSITY = 0.12, 0.012


@dataclass(frozen=True, eq=False)
class School:
    """What a game is practised on: a packed record for each lineup, in which no seat has a bot."""

    machine: Machine
    inputs: Inputs
    tables: Sequence[Any]
    teams: Sequence[int]
    unfinished: int  # The number of that ending.
    learners: Sequence[int] = ()  # If given, each table's seat that learns to beat the bot as it was at first.


class _Pupil:
    """One thread's records."""

    def __init__(self, school: School, network: LoadedNetwork, seed: int) -> None:
        self.pinned, self.slopes = Pinned(blank(Practice)), vectors(MAX_ROWS, 2)
        t, sides = self.pinned.s, len(set(school.teams))
        self.fields = {name: np.asarray(self.pinned.states)[name] for name in t.dtype.names}
        link_scoring(self.pinned, school.machine, sides, school.unfinished)
        t.players, t.teams[: len(school.teams)], t.fair_score = len(school.teams), school.teams, 1 / max(sides, 2)
        t.network_at, t.slopes_at, t.failed_game = network.address, self.slopes.ctypes.data, -1
        t.usual = _LEAST_USUAL
        t.lone_learner[: len(school.learners)] = [school.teams[p] + 1 for p in school.learners]
        self.tables = [linked(school.machine.state, copy_of(states)) for states in school.tables]
        t.table_count, t.table_at[: len(self.tables)] = len(self.tables), [one.ctypes.data for one in self.tables]
        for p in range(len(school.teams)):
            weighing = weighing_for(network, school.inputs, school.machine, self.tables[0], learns=True)
            t.seat_at[p] = self.pinned.keeps(weighing)
            for states in self.tables:
                states["seed"] = seed
                seat_network(states, p, weighing)

    def taken(self, name: str) -> int:
        count, self.fields[name][0] = int(self.fields[name][0]), 0
        return count


def _softened(weights: Weights) -> Weights:
    """It prefers the same moves, but less surely. Or it would never try a card again that it has given up."""
    outputs, divisors = (COMMON[ANSWER], COMMON[MOVE]), np.repeat([_SOFTENING, 1], ROW_SIZE // 2)
    met = {key: np.rint(row / divisors) if key[0] in outputs else row for key, row in weights.met.items()}
    return Weights(weights.listed, met)


class Training:
    """It goes on from `weights`, for so many `games` or else for so much `work`. Any threads give the same result."""

    def __init__(
        self,
        school: School,
        weights: Weights | None,
        seed: int,
        threads: int,
        games: int | None,
        work: int = USUAL_WORK,
    ) -> None:
        if jit_is_off():
            raise refusal("NUMBA_DISABLE_JIT", "a bot cannot be trained in plain Python. Unset it.")
        if len(school.inputs.listed) > MAX_LISTED:
            raise refusal(school.machine.name, f"a player sees over {MAX_LISTED:,} numbers, too many to learn from.")
        self._school, self._seed, self._most_games, self._most_work = school, seed, games, work
        self._is_new = weights is None
        self._practise, self._improve = PRACTICE.compiled(), OPTIMISER.compiled()
        self._network = LoadedNetwork(school.inputs.listed, _softened(weights or Weights({}, {})))
        # A run with this seed must not meet the games that it learned from.
        own_seed = hashed_number(b"training %d" % seed)
        self._pupils = [_Pupil(school, self._network, own_seed) for _ in range(min(threads, MAX_THREADS))]
        self._optimiser, self._counter = blank(Optimiser), blank(Outcome, _MOST_AT_ONCE)
        self._fields = {name: np.asarray(self._optimiser)[name] for name in self._optimiser.dtype.names}
        o = self._optimiser[0]
        o.weights_at, o.thread_count = self._network.table.ctypes.data, len(self._pupils)
        o.slopes_at[: len(self._pupils)] = [pupil.slopes.ctypes.data for pupil in self._pupils]
        self._earlier: list[Pinned] = []
        self.games = self.work = self._steps = self._next_game = 0
        self.decisions_a_game, self._square, self._slow_power = 1.0, 0.04, 1.0

    @property
    def progress(self) -> float:
        return min(self.games / self._most_games if self._most_games else self.work / self._most_work, 1.0)

    @property
    def weights(self) -> Weights:
        """Their running mean, which plays better than the latest do."""
        return self._network.saved(self._averaged())

    def _averaged(self) -> Any:
        rows = self._fields["average"][0, : self._fields["length"][0]].reshape(-1, ROW_SIZE)
        return np.rint(rows * (1 << WEIGHT_BITS)).astype(np.int32)

    def _fail(self, pupil: _Pupil) -> NoReturn:
        """Playing that game by the guarded kernel gives the designer's line."""
        t, machine = pupil.pinned.s, self._school.machine
        states = pupil.tables[t.failed_table]
        states["under_way"] = states["_move_count"] = 0
        machine.compiled()(states, blank(machine.outcome), int(t.failed_game))
        raise refusal(machine.name, "its rules failed in a practice game. Look for the cause with `check`.")

    def _play(self, pool: ThreadPoolExecutor | None, count: int) -> int:
        """Returns the decisions that were learned from. With no pool, the first thread plays alone."""
        pupils = self._pupils if pool else self._pupils[:1]
        cuts = [self._next_game + count * i // len(pupils) for i in range(len(pupils) + 1)]
        jobs = [
            (pupil.pinned.states, self._counter[: end - first], first)
            for pupil, first, end in zip(pupils, cuts, cuts[1:], strict=False)
        ]
        others = [pool.submit(self._practise, *job) for job in jobs[1:]] if pool else []
        try:
            self._practise(*jobs[0])
        finally:
            for other in others:
                awaited(other)
        self._next_game += count
        if failed := next((pupil for pupil in pupils if pupil.fields["failed_game"][0] >= 0), None):
            self._fail(failed)
        return sum(pupil.taken("decisions") for pupil in pupils)

    def _survey(self, decisions: int) -> None:
        """Add the rows that some games come upon, and scale the inputs that are new. Nothing is learned."""
        s, made, games = self._network.s, 0, 0
        s.surveying, s.sums, self._pupils[0].fields["earlier_count"][0] = True, 0, 0
        while made < decisions and games < decisions // 10:
            made, games = made + self._play(None, 16), games + 16
        s.surveying, self.decisions_a_game = False, max(made / games, 1.0)
        self._pupils[0].slopes[: s.row_count] = 0
        for name in ("inputs", "squares"):
            self._pupils[0].taken(name)
        new = (s.gain == 0) & (s.sums[:, 0] > 0)
        count, total, squares = s.sums[new].T
        s.centre[new] = np.rint(total / count)
        spread = np.sqrt(np.maximum(squares / count - (total / count) * (total / count), 1.0))
        s.gain[new] = np.maximum(np.rint((ONE << GAIN_BITS) / spread), 1)

    def _take_up_rows(self) -> None:
        """Only those rows that must differ from unit to unit begin at random."""
        network, fields = self._network, self._fields
        first, end = int(fields["length"][0]) // ROW_SIZE, int(network.s.row_count)
        rows = network.table[first:end] / (1 << WEIGHT_BITS)
        for row in range(max(first, 1), end):
            input_ = row if row < len(network.listed) else network.s.meaning[row, 0]
            is_listed = row < len(network.listed)
            if (self._is_new if is_listed else input_ in (QUESTION, ANSWER)) and not network.table[row].any():
                name = network.listed[row] if is_listed else network.meaning(row)
                drawn = np.frombuffer(hashlib.shake_256(repr((self._seed, name)).encode()).digest(ROW_SIZE), np.int8)
                rows[row - first] = drawn / 128 * _FIRST_SIZES[int(input_ == ANSWER)]
        network.table[first:end] = rows * (1 << WEIGHT_BITS)
        fields["length"][0] = end * ROW_SIZE
        for name in ("exact", "average"):
            fields[name][0, first * ROW_SIZE : end * ROW_SIZE] = rows.ravel()

    def _learn_a_batch(self, pool: ThreadPoolExecutor) -> None:
        left, fields = 1 - self.progress, self._fields
        curiosity = _LAST_CURIOSITY + (_FIRST_CURIOSITY - _LAST_CURIOSITY) * left * left
        batch = min(max(_BATCH_FOR_A_ROW * int(fields["length"][0]) // ROW_SIZE, _LEAST_BATCH), _LARGEST_BATCH)
        count = min(max(round(batch / self.decisions_a_game), 8), _MOST_AT_ONCE)
        count = min(count, self._most_games - self.games) if self._most_games else count
        for pupil in self._pupils:
            pupil.fields["look_ahead"][0], pupil.fields["curiosity"][0] = _LOOK_AHEAD, curiosity
            pupil.fields["advantage_scale"][0] = 1 / np.sqrt(self._square + 1e-4)
            pupil.fields["usual"][0] = max(self.decisions_a_game / len(self._school.teams), _LEAST_USUAL)
            pupil.fields["earlier_count"][0] = len(self._earlier)
        decisions = self._play(pool, count)
        inputs, squares = (sum(pupil.taken(name) for pupil in self._pupils) for name in ("inputs", "squares"))
        self.games, self._steps = self.games + count, self._steps + 1
        self.work += inputs + (_DECISION_WORK + len(self._network.listed) // 4) * max(decisions, count)
        self.decisions_a_game += (max(decisions / count, 1.0) - self.decisions_a_game) / 8
        self._square += (squares / SQUARE_UNIT / max(decisions, 1) - self._square) / 8
        self._slow_power *= SLOW
        # It fades over the second half.
        step = _STEP * np.sqrt(batch / _LEAST_BATCH) * min(self._steps / 20, 1.0, 0.05 + 2 * left)
        fields["step"][0], fields["shrinking"][0] = step * np.sqrt(1 - self._slow_power), 1 - step * _DECAY
        fields["averaging"][0], fields["least_spread"][0] = min(20 / self._steps, 1.0), 2000
        self._improve(self._optimiser, self._counter, 0)

    def stages(self) -> Iterator[int]:
        """Train. It yields the number of the stages that are done, from 0, after each batch."""
        self._survey(_FIRST_SURVEY if self._is_new else _LATER_SURVEY)
        with ThreadPoolExecutor(max(len(self._pupils) - 1, 1)) as pool:
            for stage in range(STAGES):
                if stage == 0 or (self._steps > 10 * stage and (self._is_new or stage % 4 == 0)):
                    self._survey(_LATER_SURVEY)
                    self._take_up_rows()
                if stage == 0 and self._school.learners:
                    self._keep_a_copy()
                while self.progress < (stage + 1) / STAGES:
                    self._learn_a_batch(pool)
                    yield stage
                if not self._school.learners:
                    self._keep_a_copy()
                yield stage + 1

    def _keep_a_copy(self) -> None:
        if len(set(self._school.teams)) > 1 and len(self._earlier) < MAX_EARLIER:
            self._earlier.append(self._network.frozen(self._averaged()))
            for pupil in self._pupils:
                pupil.fields["earlier_at"][0, len(self._earlier) - 1] = self._earlier[-1].address
