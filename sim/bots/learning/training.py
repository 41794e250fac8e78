"""Training by self-play: batches of games on all the threads, each followed by one step of the optimiser.

The method is a synchronous advantage actor-critic (A2C, after Mnih and others 2016). Some games are played against
earlier copies of the bot, as in fictitious self-play (Heinrich and others 2015), or it would forget how to beat
simple play.
"""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn

import numpy as np

from sim.base.errors import refusal
from sim.base.hashing import hashed_number
from sim.base.waiting import awaited
from sim.bots.learning.bot import LoadedNetwork
from sim.bots.learning.network import (
    ANSWER,
    COMMITMENTS,
    COMMON,
    MAX_LISTED,
    MOVE,
    QUESTION,
    WEIGHT_BITS,
)
from sim.bots.learning.optimiser import BETA_2, MAX_THREADS, OPTIMISER, ROW_SIZE, Optimiser
from sim.bots.learning.plans import Planner
from sim.bots.learning.scaling import scale_new_inputs, widen_scales
from sim.bots.learning.self_play import BANS, MAX_EARLIER, MAX_PLANS, PLANNED_SHARE, SELF_PLAY, SQUARE_UNIT
from sim.bots.learning.strategy_file import FoundPlan, Weights
from sim.bots.learning.workers import LEAST_USUAL, TrainingSetup, Worker
from sim.bots.scoring import WIN
from sim.compile.jit import jit_is_off
from sim.compile.layout import Pinned, blank, views_of
from sim.core.state import Outcome

# With no number of games, it trains for an amount of work that follows the size of its table, within these bounds.
# A decision is as much work as so many inputs.
_USUAL_WORK = 44 * 10**8
_USUAL_ROWS = 1800
_SMALL = 0.7
_LARGE = 1.8
_DECISION_WORK = 10
STAGES = 24  # After each, it looks for new rows, and keeps a copy to play against.
# In decisions.
_FIRST_SURVEY = 100_000
_LATER_SURVEY = 20_000
# The threads must pass the whole table between them after each batch, so a larger one gets larger batches.
_LEAST_BATCH = 2048
_LARGEST_BATCH = 8192
_ROWS_FOR_A_DECISION = 2
_MOST_AT_ONCE = 4096  # Games.
_SHORT_GAME = 4  # Decisions of a player.
_MOST_PLANS = 6
_OFTEN = 4  # Times in a game.
_UNPLANNED_SHARE = 0.1  # Of a new training. Until then, any plan at all would win.
_LAST_PLANS = 0.6  # If none has won by then, it goes on without, or it would learn to count on rivals' follies.
_FIRST_SIZES = (0.1, 0.15)  # The largest first weights: of an input, and of an output.
_LEARNING_RATE = 0.003
_PACE_OF_MOVES = 3
_WEIGHT_DECAY = 0.02
_GAE_LAMBDA = 0.85
_TEMPERATURE = 4
_FIRST_ENTROPY_COEFFICIENT = 0.12
_LAST_ENTROPY_COEFFICIENT = 0.012
_STEADY_GAME = 20  # Decisions.


def _softened(weights: Weights, softening: float) -> Weights:
    """Raise the policy's temperature. Otherwise it would never try a card again that it has given up."""
    outputs = (COMMON[ANSWER], COMMON[MOVE])
    divisors = np.repeat([_TEMPERATURE**softening, 1], ROW_SIZE // 2)
    met = {key: np.rint(row / divisors) if key[0] in outputs else row for key, row in weights.met.items()}
    return Weights(weights.listed, met)


class Training:
    """Trains on from `weights`, for so many `games` or else this `share` of the usual work.

    `leisure` makes its batches larger and its steps smaller, which leaves fewer quirks but finds less that is new.
    `softening`, from 0 to 1, is how far it first loosens its habits. Any threads give the same result.
    """

    def __init__(
        self,
        setup: TrainingSetup,
        weights: Weights | None,
        seed: int,
        threads: int,
        games: int | None,
        share: float = 1.0,
        leisure: float = 1.0,
        softening: float = 1.0,
    ) -> None:
        if jit_is_off():
            raise refusal("NUMBA_DISABLE_JIT", "a bot cannot be trained in plain Python. Unset it.")
        if len(setup.inputs.listed) > MAX_LISTED:
            fault = f"a player sees {len(setup.inputs.listed):,} numbers, and a bot can learn from {MAX_LISTED:,}"
            fix = 'Give seen_by="nobody" to large arrays that no choice goes by, or have fewer zones or kinds of card.'
            raise refusal(setup.machine.name, f"{fault}. {fix}")
        self.setup = setup
        self._seed = seed
        self._most_games = games
        self._share = share
        self.usual_work = _USUAL_WORK
        self._is_new = weights is None
        self._self_play = SELF_PLAY.compiled()
        self._adam_step = OPTIMISER.compiled()
        self._parent = weights or Weights({}, {})
        self._network = LoadedNetwork(setup.inputs.listed, _softened(self._parent, softening))
        # A run with this seed must not meet the games that it learned from.
        own_seed = hashed_number(b"training %d" % seed)
        self._workers = [Worker(setup, self._network, own_seed) for _ in range(min(threads, MAX_THREADS))]
        self._optimiser = blank(Optimiser)
        self._counter = blank(Outcome, _MOST_AT_ONCE)
        self._fields = views_of(self._optimiser)
        o = self._optimiser[0]
        o.weights_at = self._network.table.ctypes.data
        o.thread_count = len(self._workers)
        o.gradients_at[: len(self._workers)] = [worker.gradients.ctypes.data for worker in self._workers]
        self._planner = Planner(own_seed, float(self._workers[0].pinned.s.fair_score))
        self._earlier: list[Pinned] = []
        self.games = self.work = self._steps = self._next_game = 0
        self.decisions_a_game = 1.0
        self._leisure = leisure
        self._square = 0.04
        self._beta_2_power = 1.0

    @property
    def progress(self) -> float:
        return min(
            self.games / self._most_games if self._most_games else self.work / self._share / self.usual_work, 1.0
        )

    @property
    def weights(self) -> Weights:
        """Return the running mean of the weights (Polyak averaging), which plays better than the latest do."""
        return self._network.saved(self._averaged())

    def _averaged(self) -> np.ndarray:
        rows = self._fields["average"][0, : self._fields["length"][0]].reshape(-1, ROW_SIZE)
        return np.rint(rows * (1 << WEIGHT_BITS)).astype(np.int32)

    def _fail(self, worker: Worker) -> NoReturn:
        """Raise the worker's fault. Playing its game again by the guarded kernel gives the designer's line."""
        record = worker.pinned.s
        machine = self.setup.machine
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
        self._workers[0].taken("rounds_played")
        self._workers[0].fields["plan_count"][0] = 0
        for one in self._workers[0].trajectories:
            one.s.counts_moves = True
        while made < decisions and games < decisions // 10:
            made = made + self._play(None, 16)
            games = games + 16
        s.surveying = False
        self.decisions_a_game = max(made / games, 1.0)
        self._workers[0].gradients[: s.row_count] = 0
        for name in ("inputs", "squares"):
            self._workers[0].taken(name)
        scale_new_inputs(self._network)
        widen_scales(self._network, self._fields)
        self._list_bans(games)
        self._planner.survey(self._untried_moves(games), self._workers[0].taken("rounds_played") // games)

    def _list_bans(self, games: int) -> None:
        """A ban teaches something only if the bot would make that move."""
        made = np.mean([one.s.made for one in self._workers[0].trajectories], axis=0) / games
        shares = np.cumsum(np.minimum(made, 1))
        rows = np.searchsorted(shares, (np.arange(BANS) + 0.5) / BANS * shares[-1])
        for worker in self._workers:
            worker.fields["bans"][0] = self._network.s.meaning[rows, 2]

    def _untried_moves(self, games: int) -> dict[int, float]:
        """Weigh each move by how often it was passed over in a survey's games. A short game needs no plans."""
        seats = self._workers[0].trajectories
        passed = np.mean([one.s.offered - 3 * one.s.made for one in seats], axis=0) / games
        for one in seats:
            one.s.offered = one.s.made = 0
            one.s.counts_moves = False
        rows = np.flatnonzero(passed[1:] > 0) + 1 if self.decisions_a_game > _SHORT_GAME * len(seats) else ()
        return {int(row): min(float(passed[row]), _OFTEN) for row in rows}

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
        # A position has many more inputs than a move, and they would otherwise drown what tells moves apart.
        is_of_move = np.any([one.s.is_of_move[:end] for one in self._workers[0].trajectories], axis=0)
        is_of_move |= np.isin(network.s.meaning[:end, 0], (QUESTION, ANSWER, MOVE))
        paces = fields["pace"][0, : end * ROW_SIZE].reshape(end, 2, -1)
        paces[:] = 1
        paces[is_of_move, 0] = _PACE_OF_MOVES
        network.table[first:end] = rows * (1 << WEIGHT_BITS)
        fields["length"][0] = end * ROW_SIZE
        for name in ("exact", "average"):
            fields[name][0, first * ROW_SIZE : end * ROW_SIZE] = rows.ravel()

    def _play_with_plans(self, pool: ThreadPoolExecutor, count: int) -> int:
        is_ready = self.progress > _UNPLANNED_SHARE or not self._is_new
        is_ready &= self.progress < _LAST_PLANS or not self._is_new or bool(self._planner.found)
        trials = self._planner.trials(min(-(-count // PLANNED_SHARE), MAX_PLANS) if is_ready else 0)
        plans = [trial.plan for trial in trials]
        packed = {
            "plan_rows": [(*plan.rows, 0)[:COMMITMENTS] for plan in plans],
            "plan_times": [(*plan.times, 0)[:COMMITMENTS] for plan in plans],
            "plan_round": [plan.first_round for plan in plans],
            "plan_is_imitated": [self._planner.is_imitated(trial) for trial in trials],
        }
        for worker in self._workers:
            worker.fields["first_game"][0] = self._next_game
            worker.fields["plan_count"][0] = len(plans)
            worker.fields["plan_score"][0] = 0
            for name, values in packed.items() if plans else ():
                worker.fields[name][0, : len(plans)] = values
        decisions = self._play(pool, count)
        scores = np.sum([worker.fields["plan_score"][0, : len(plans)] for worker in self._workers], axis=0).tolist()
        self._planner.record(trials, [(score - 1) / WIN if score else None for score in scores])
        return decisions

    def plans(self) -> list[FoundPlan]:
        """Return the plans that beat the bot while it learned: the strongest first, and one for each set of moves."""
        found: dict[tuple[int, ...], FoundPlan] = {}
        for trial in sorted(self._planner.found, key=lambda trial: -trial.first_score):
            rows, times, first_round = trial.plan
            moves = tuple((*self._network.meaning(row)[1:], count) for row, count in zip(rows, times, strict=True))
            found.setdefault(rows, FoundPlan(moves, first_round, round(trial.first_score, 3)))
        return list(found.values())[:_MOST_PLANS]

    def _learn_a_batch(self, pool: ThreadPoolExecutor) -> None:
        left = 1 - self.progress
        fields = self._fields
        # Where players must mix, their policies circle the equilibrium. A short game has too little noise to damp that.
        calm = min(self.decisions_a_game / _STEADY_GAME, 1.0) if self.setup.mixes else 1.0
        last = _LAST_ENTROPY_COEFFICIENT / np.sqrt(calm)
        entropy_coefficient = last + (_FIRST_ENTROPY_COEFFICIENT - last) * left * left
        batch = min(max(int(fields["length"][0]) // ROW_SIZE // _ROWS_FOR_A_DECISION, _LEAST_BATCH), _LARGEST_BATCH)
        count = min(max(round(batch * self._leisure / self.decisions_a_game), 8), _MOST_AT_ONCE)
        if self._most_games:
            count = min(count, self._most_games - self.games)
        for worker in self._workers:
            worker.fields["gae_lambda"][0] = _GAE_LAMBDA
            worker.fields["entropy_coefficient"][0] = entropy_coefficient
            worker.fields["advantage_scale"][0] = 1 / np.sqrt(self._square + 1e-4)
            worker.fields["usual"][0] = max(self.decisions_a_game / len(self.setup.teams), LEAST_USUAL)
            worker.fields["earlier_count"][0] = len(self._earlier)
        decisions = self._play_with_plans(pool, count)
        inputs, squares = (sum(worker.taken(name) for worker in self._workers) for name in ("inputs", "squares"))
        self.games = self.games + count
        self._steps = self._steps + 1
        self.work += inputs + (_DECISION_WORK + len(self._network.listed) // 4) * max(decisions, count)
        self.decisions_a_game += (max(decisions / count, 1.0) - self.decisions_a_game) / 8
        self._square += (squares / SQUARE_UNIT / max(decisions, 1) - self._square) / 8
        self._beta_2_power *= BETA_2
        # It fades over the second half.
        rate = calm * _LEARNING_RATE * np.sqrt(batch / _LEAST_BATCH / self._leisure)
        step = rate * min(self._steps / 20, 1.0, 0.05 + 2 * left)
        fields["step"][0] = step * np.sqrt(1 - self._beta_2_power)
        fields["shrinking"][0] = 1 - step * _WEIGHT_DECAY
        fields["averaging"][0] = min(20 / self._steps, 1.0)
        fields["epsilon"][0] = 2000
        self._adam_step(self._optimiser, self._counter, 0)

    def stages(self) -> Iterator[int]:
        """Train. It yields the number of the stages that are done, from 0, after each batch."""
        self._survey(_FIRST_SURVEY if self._is_new else _LATER_SURVEY)
        self.usual_work = int(_USUAL_WORK * min(max(self._network.s.row_count / _USUAL_ROWS, _SMALL), _LARGE))
        with ThreadPoolExecutor(max(len(self._workers) - 1, 1)) as pool:
            for stage in range(STAGES):
                if stage == 0 or (self._steps > 10 * stage and (self._is_new or stage % 4 == 0)):
                    self._survey(_LATER_SURVEY)
                    self._take_up_rows()
                if stage == 0 and self.setup.learners:
                    self._keep(LoadedNetwork(self.setup.inputs.listed, self._parent))
                while self.progress < (stage + 1) / STAGES:
                    self._learn_a_batch(pool)
                    yield stage
                if not self.setup.learners:
                    self._keep_a_copy()
                yield stage + 1

    def meet(self, rival: Weights) -> None:
        """Count another bot among its earlier selves, several times over."""
        network = LoadedNetwork(self.setup.inputs.listed, rival)
        for _ in range(MAX_EARLIER - STAGES):
            self._keep(network)

    def _keep_a_copy(self) -> None:
        self._keep(self._network.frozen(self._averaged()))

    def _keep(self, network: Pinned) -> None:
        if len(set(self.setup.teams)) > 1 and len(self._earlier) < MAX_EARLIER:
            self._earlier.append(network)
            for worker in self._workers:
                worker.fields["earlier_at"][0, len(self._earlier) - 1] = self._earlier[-1].address
