"""Training by self-play: batches of games on all the threads, each followed by one step of the optimiser.

The method is a synchronous advantage actor-critic (A2C, after Mnih and others 2016). Some games are played against
earlier copies of the bot, as in fictitious self-play (Heinrich and others 2015).
"""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from sim.base.errors import refusal
from sim.base.hashing import hashed_number
from sim.base.waiting import awaited
from sim.bots.learning.bot import Inputs, LoadedNetwork, seat_network, trajectory_for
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
from sim.bots.learning.optimiser import BETA_2, MAX_THREADS, OPTIMISER, ROW_SIZE, Optimiser
from sim.bots.learning.self_play import MAX_EARLIER, SELF_PLAY, SQUARE_UNIT, SelfPlay
from sim.bots.learning.strategy_file import Weights
from sim.bots.scoring import link_scoring
from sim.compile.jit import jit_is_off
from sim.compile.layout import Pinned, blank, copy_of
from sim.compile.vectors import vectors
from sim.contract.machine import Machine
from sim.core.state import Outcome
from sim.frontend.python.callbacks import linked

# With no number of games, it trains until it has done this much work. A decision is as much as so many inputs.
USUAL_WORK = 44 * 10**8
_DECISION_WORK = 10
STAGES = 24  # After each, it looks for new rows, and keeps a copy to play against.
# In decisions.
_FIRST_SURVEY = 100_000
_LATER_SURVEY = 20_000
# The threads must pass the whole table between them after each batch, so a larger one gets larger batches.
_LEAST_BATCH = 4096
_LARGEST_BATCH = 16_384
_BATCH_FOR_A_ROW = 24
_MOST_AT_ONCE = 4096  # Games.
_LEAST_USUAL = 20
_FIRST_SIZES = (0.1, 0.15)  # The largest first weights: of an input, and of an output.
_LEARNING_RATE = 0.003
_WEIGHT_DECAY = 0.02
_GAE_LAMBDA = 0.85
_TEMPERATURE = 4
_FIRST_ENTROPY_COEFFICIENT = 0.12
_LAST_ENTROPY_COEFFICIENT = 0.012


@dataclass(frozen=True, eq=False)
class TrainingSetup:
    """What a bot is trained on: a packed record for each lineup, in which no seat has a bot."""

    machine: Machine
    inputs: Inputs
    tables: Sequence[Any]
    teams: Sequence[int]
    unfinished: int  # The number of that ending.
    learners: Sequence[int] = ()  # If given, each table's seat that learns to beat the bot as it was at first.


class _Worker:
    """One thread of a training, with its own games and its own sums of gradients."""

    def __init__(self, setup: TrainingSetup, network: LoadedNetwork, seed: int) -> None:
        self.pinned = Pinned(blank(SelfPlay))
        self.gradients = vectors(MAX_ROWS, 2)
        worker = self.pinned.s
        sides = len(set(setup.teams))
        self.fields = {name: np.asarray(self.pinned.states)[name] for name in worker.dtype.names}
        link_scoring(self.pinned, setup.machine, sides, setup.unfinished)
        worker.players = len(setup.teams)
        worker.teams[: len(setup.teams)] = setup.teams
        worker.fair_score = 1 / max(sides, 2)
        worker.network_at = network.address
        worker.gradients_at = self.gradients.ctypes.data
        worker.failed_game = -1
        worker.usual = _LEAST_USUAL
        worker.lone_learner[: len(setup.learners)] = [setup.teams[p] + 1 for p in setup.learners]
        self.tables = [linked(setup.machine.state, copy_of(states)) for states in setup.tables]
        worker.table_count = len(self.tables)
        worker.table_at[: len(self.tables)] = [one.ctypes.data for one in self.tables]
        for p in range(len(setup.teams)):
            trajectory = trajectory_for(network, setup.inputs, setup.machine, self.tables[0], learns=True)
            worker.seat_at[p] = self.pinned.keeps(trajectory)
            for states in self.tables:
                states["seed"] = seed
                seat_network(states, p, trajectory)

    def taken(self, name: str) -> int:
        count = int(self.fields[name][0])
        self.fields[name][0] = 0
        return count


def _softened(weights: Weights) -> Weights:
    """Raise the policy's temperature. Otherwise it would never try a card again that it has given up."""
    outputs = (COMMON[ANSWER], COMMON[MOVE])
    divisors = np.repeat([_TEMPERATURE, 1], ROW_SIZE // 2)
    met = {key: np.rint(row / divisors) if key[0] in outputs else row for key, row in weights.met.items()}
    return Weights(weights.listed, met)


class Training:
    """Trains on from `weights`, for so many `games` or else so much `work`. Any threads give the same result."""

    def __init__(
        self,
        setup: TrainingSetup,
        weights: Weights | None,
        seed: int,
        threads: int,
        games: int | None,
        work: int = USUAL_WORK,
    ) -> None:
        if jit_is_off():
            raise refusal("NUMBA_DISABLE_JIT", "a bot cannot be trained in plain Python. Unset it.")
        if len(setup.inputs.listed) > MAX_LISTED:
            raise refusal(setup.machine.name, f"a player sees over {MAX_LISTED:,} numbers, too many to learn from.")
        self._setup = setup
        self._seed = seed
        self._most_games = games
        self._most_work = work
        self._is_new = weights is None
        self._self_play = SELF_PLAY.compiled()
        self._adam_step = OPTIMISER.compiled()
        self._network = LoadedNetwork(setup.inputs.listed, _softened(weights or Weights({}, {})))
        # A run with this seed must not meet the games that it learned from.
        own_seed = hashed_number(b"training %d" % seed)
        self._workers = [_Worker(setup, self._network, own_seed) for _ in range(min(threads, MAX_THREADS))]
        self._optimiser = blank(Optimiser)
        self._counter = blank(Outcome, _MOST_AT_ONCE)
        self._fields = {name: np.asarray(self._optimiser)[name] for name in self._optimiser.dtype.names}
        o = self._optimiser[0]
        o.weights_at = self._network.table.ctypes.data
        o.thread_count = len(self._workers)
        o.gradients_at[: len(self._workers)] = [worker.gradients.ctypes.data for worker in self._workers]
        self._earlier: list[Pinned] = []
        self.games = self.work = self._steps = self._next_game = 0
        self.decisions_a_game = 1.0
        self._square = 0.04
        self._beta_2_power = 1.0

    @property
    def progress(self) -> float:
        return min(self.games / self._most_games if self._most_games else self.work / self._most_work, 1.0)

    @property
    def weights(self) -> Weights:
        """Return the running mean of the weights (Polyak averaging), which plays better than the latest do."""
        return self._network.saved(self._averaged())

    def _averaged(self) -> np.ndarray:
        rows = self._fields["average"][0, : self._fields["length"][0]].reshape(-1, ROW_SIZE)
        return np.rint(rows * (1 << WEIGHT_BITS)).astype(np.int32)

    def _fail(self, worker: _Worker) -> NoReturn:
        """Raise the worker's fault. Playing its game again by the guarded kernel gives the designer's line."""
        record = worker.pinned.s
        machine = self._setup.machine
        states = worker.tables[record.failed_table]
        states["under_way"] = states["_move_count"] = 0
        machine.compiled()(states, blank(machine.outcome), int(record.failed_game))
        raise refusal(machine.name, "its rules failed in a training game. Look for the cause with `check`.")

    def _play(self, pool: ThreadPoolExecutor | None, count: int) -> int:
        """Play so many games, and return how many decisions were learned from. With no pool, one thread plays."""
        workers = self._workers if pool else self._workers[:1]
        cuts = [self._next_game + count * i // len(workers) for i in range(len(workers) + 1)]
        jobs = [
            (worker.pinned.states, self._counter[: end - first], first)
            for worker, first, end in zip(workers, cuts, cuts[1:], strict=False)
        ]
        others = [pool.submit(self._self_play, *job) for job in jobs[1:]] if pool else []
        try:
            self._self_play(*jobs[0])
        finally:
            for other in others:
                awaited(other)
        self._next_game += count
        if failed := next((worker for worker in workers if worker.fields["failed_game"][0] >= 0), None):
            self._fail(failed)
        return sum(worker.taken("decisions") for worker in workers)

    def _survey(self, decisions: int) -> None:
        """Add the rows that some games come upon, and scale the inputs that are new. Nothing is learned."""
        s = self._network.s
        made = 0
        games = 0
        s.surveying = True
        s.sums = 0
        self._workers[0].fields["earlier_count"][0] = 0
        while made < decisions and games < decisions // 10:
            made = made + self._play(None, 16)
            games = games + 16
        s.surveying = False
        self.decisions_a_game = max(made / games, 1.0)
        self._workers[0].gradients[: s.row_count] = 0
        for name in ("inputs", "squares"):
            self._workers[0].taken(name)
        new = (s.gain == 0) & (s.sums[:, 0] > 0)
        count, total, squares = s.sums[new].T
        s.centre[new] = np.rint(total / count)
        spread = np.sqrt(np.maximum(squares / count - (total / count) * (total / count), 1.0))
        s.gain[new] = np.maximum(np.rint((ONE << GAIN_BITS) / spread), 1)

    def _take_up_rows(self) -> None:
        """Give new rows their first weights. Only those that must differ from unit to unit begin at random."""
        network = self._network
        fields = self._fields
        first = int(fields["length"][0]) // ROW_SIZE
        end = int(network.s.row_count)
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
        left = 1 - self.progress
        fields = self._fields
        entropy_coefficient = (
            _LAST_ENTROPY_COEFFICIENT + (_FIRST_ENTROPY_COEFFICIENT - _LAST_ENTROPY_COEFFICIENT) * left * left
        )
        batch = min(max(_BATCH_FOR_A_ROW * int(fields["length"][0]) // ROW_SIZE, _LEAST_BATCH), _LARGEST_BATCH)
        count = min(max(round(batch / self.decisions_a_game), 8), _MOST_AT_ONCE)
        if self._most_games:
            count = min(count, self._most_games - self.games)
        for worker in self._workers:
            worker.fields["gae_lambda"][0] = _GAE_LAMBDA
            worker.fields["entropy_coefficient"][0] = entropy_coefficient
            worker.fields["advantage_scale"][0] = 1 / np.sqrt(self._square + 1e-4)
            worker.fields["usual"][0] = max(self.decisions_a_game / len(self._setup.teams), _LEAST_USUAL)
            worker.fields["earlier_count"][0] = len(self._earlier)
        decisions = self._play(pool, count)
        inputs, squares = (sum(worker.taken(name) for worker in self._workers) for name in ("inputs", "squares"))
        self.games = self.games + count
        self._steps = self._steps + 1
        self.work += inputs + (_DECISION_WORK + len(self._network.listed) // 4) * max(decisions, count)
        self.decisions_a_game += (max(decisions / count, 1.0) - self.decisions_a_game) / 8
        self._square += (squares / SQUARE_UNIT / max(decisions, 1) - self._square) / 8
        self._beta_2_power *= BETA_2
        # It fades over the second half.
        step = _LEARNING_RATE * np.sqrt(batch / _LEAST_BATCH) * min(self._steps / 20, 1.0, 0.05 + 2 * left)
        fields["step"][0] = step * np.sqrt(1 - self._beta_2_power)
        fields["shrinking"][0] = 1 - step * _WEIGHT_DECAY
        fields["averaging"][0] = min(20 / self._steps, 1.0)
        fields["epsilon"][0] = 2000
        self._adam_step(self._optimiser, self._counter, 0)

    def stages(self) -> Iterator[int]:
        """Train. It yields the number of the stages that are done, from 0, after each batch."""
        self._survey(_FIRST_SURVEY if self._is_new else _LATER_SURVEY)
        with ThreadPoolExecutor(max(len(self._workers) - 1, 1)) as pool:
            for stage in range(STAGES):
                if stage == 0 or (self._steps > 10 * stage and (self._is_new or stage % 4 == 0)):
                    self._survey(_LATER_SURVEY)
                    self._take_up_rows()
                if stage == 0 and self._setup.learners:
                    self._keep_a_copy()
                while self.progress < (stage + 1) / STAGES:
                    self._learn_a_batch(pool)
                    yield stage
                if not self._setup.learners:
                    self._keep_a_copy()
                yield stage + 1

    def _keep_a_copy(self) -> None:
        if len(set(self._setup.teams)) > 1 and len(self._earlier) < MAX_EARLIER:
            self._earlier.append(self._network.frozen(self._averaged()))
            for worker in self._workers:
                worker.fields["earlier_at"][0, len(self._earlier) - 1] = self._earlier[-1].address
