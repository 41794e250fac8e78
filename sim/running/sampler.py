"""Where the analyses get their games."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from sim.base.arguments import MAX_SEED
from sim.contract.capabilities import WarnsOfPlay, table_for
from sim.contract.game import Match
from sim.contract.machine import Job, Machine
from sim.contract.totals import Totals
from sim.running import runner
from sim.running.progress import Goal
from sim.running.watch import Example, Watch, mishaps_in, unfinished_code

BLOCK = 100_000  # No more outcomes than this are held at once.
_FIRST_LOOK = 1000


@dataclass(frozen=True)
class Sampler:
    """Game N is the same game for every match that is played here, which is what pairs them."""

    seed: int
    executor: runner.Executor
    advance: Callable[[int], None] = lambda games: None
    watch: Watch = field(default_factory=Watch, compare=False)  # Its copies share it.
    chunk: int | None = None  # Games in each chunk. Without it, they start small and grow with the pace.

    def fresh(self, step: int = 1) -> "Sampler":
        """Return a sampler on a seed that a search has not seen."""
        return replace(self, seed=(self.seed + 1_000_003 * step) % MAX_SEED)

    def part(self, number: int) -> "Sampler":
        """Return a sampler for one of several measurements that must have games of their own.

        The first has this seed's.
        """
        return replace(self, seed=(self.seed + 1_000_000_000_039 * number) % MAX_SEED)

    def in_one_go(self, games: int) -> "Sampler":
        """Return a sampler for one of very many short jobs, which would be over before their pace was known."""
        return replace(self, chunk=-(-games // self.executor.size))

    def digests(self, job: Job, games: range, digest: runner.Digest) -> Iterator[Any]:
        for count, digested in runner.chunks(job, games, self.executor, self.chunk, partial(_counted, digest)):
            self.advance(count)
            yield digested

    def digests_of_run(self, match: Match, games: range, digest: runner.Digest, is_marked: bool) -> Iterator[Any]:
        """Play the games as `run` and `replay` do: the later ones of a small game come from its table."""
        table = table_for(match, games.stop)
        first = max(table.first, games.start) if table else games.stop
        if first > games.start:
            yield from self.digests(replace(match.job(self.seed), marked=is_marked), range(games.start, first), digest)
        if table:
            job = replace(table.job(self.seed), marked=is_marked)
            yield from self.digests(job, range(first, games.stop), partial(_converted, table.converter(), digest))

    def totals(self, job: Job, games: range) -> Iterator[Totals]:
        return self.digests(job, games, runner.Chunk.totals)

    def watched(self, match: Match, games: range, digest: runner.Digest, job: Job | None = None) -> Iterator[Any]:
        """The digests of a match's games, or of a `job` made from it. What goes wrong in them is noted in `watch`."""
        watch = self.watch
        counts = Totals(self.seed)
        watch.look_for_leaks(match)
        kept = match.sign_tallies if isinstance(match, WarnsOfPlay) else ()
        inspect = partial(_inspected, digest, unfinished_code(match), kept)
        for seen, mishaps, digested in self.digests(job or match.job(self.seed), games, inspect):
            counts.add(seen)
            watch.games += seen.games
            for name, (count, first) in mishaps.items():
                watch.mishaps[name] += count
                if job is None:
                    watch.examples.setdefault(name, Example(match, self.seed, first))
            yield digested
        if counts.games and isinstance(match, WarnsOfPlay):
            watch.signs.update(match.signs(counts))

    def outcomes(self, match: Match, games: range, totals: Totals | None = None) -> Any:
        """The games are also added to `totals`."""
        if totals is None:
            return np.concatenate(list(self.watched(match, games, _outcomes)))
        parts = list(self.watched(match, games, _with_totals))
        for _, counted in parts:
            totals.add(counted)
        return np.concatenate([outcomes for outcomes, _ in parts])

    def outcomes_of(self, machine: Machine, states: np.ndarray, games: range) -> np.ndarray:
        """Play this record, for a study, which changes the packed record itself."""
        states["seed"] = self.seed
        return np.concatenate(list(self.digests(Job(machine, states, {}), games, _outcomes)))


def _counted(digest: runner.Digest, chunk: runner.Chunk) -> tuple[int, Any]:
    return len(chunk.outcomes), digest(chunk)


def _converted(convert: Callable[[runner.Chunk], runner.Chunk], digest: runner.Digest, chunk: runner.Chunk) -> Any:
    return digest(convert(chunk))


def _inspected(digest: runner.Digest, unfinished: int, kept: tuple[str, ...], chunk: runner.Chunk) -> tuple[Any, ...]:
    seen = Totals(chunk.seed, len(chunk.outcomes), tallies={name: chunk.tallies[name] for name in kept})
    return seen, mishaps_in(chunk, unfinished), digest(chunk)


def _outcomes(chunk: runner.Chunk) -> np.ndarray:
    return np.asarray(chunk.outcomes)


def _with_totals(chunk: runner.Chunk) -> tuple[Any, Totals]:
    return _outcomes(chunk), chunk.totals()


def blocks(games: range) -> Iterator[range]:
    return (games[start : start + BLOCK] for start in range(0, len(games), BLOCK))


def play_until(extend: Callable[[range], None], widest: Callable[[], float], goal: Goal, played: int = 0) -> bool:
    """Play the goal's games, or stop once the widest half of an interval is within its precision. Returns if it is.

    It looks only at numbers of games that earlier widths have set, never at an estimate's size or at the clock.
    """
    goal.look = goal.most if goal.precision is None else goal.look or _FIRST_LOOK
    while True:
        extend(range(played, played := min(goal.look, goal.most)))
        if goal.precision is None or (width := widest()) <= goal.precision:
            return True
        if played == goal.most:
            return False
        goal.look = math.ceil(played * min(1.05 * (width / goal.precision) ** 2, 16))
