"""Playing games in chunks, on threads here or on whatever other executor is given."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

import numpy as np

from sim.base.waiting import awaited
from sim.compile.jit import jit_is_off
from sim.compile.layout import blank, copy_of
from sim.contract.machine import Job
from sim.contract.totals import Totals
from sim.core.log import MARK
from sim.frontend.python.callbacks import linked

_GROWTH = 8
_LARGEST_CHUNK = 1 << 18
_LARGEST_MARKED = 1 << 14


class Chunk(NamedTuple):
    """Some consecutive games, as they were played. `marks` has a row for each `mark`, if the job asked for them."""

    seed: int
    first: int
    outcomes: Any
    tallies: dict[str, Any]
    marks: Any = None

    def totals(self) -> Totals:
        return Totals.of(self.seed, self.first, self.outcomes, self.tallies)


# It may run on another machine, so it must be a function that can be imported, or a partial of one.
Digest = Callable[[Chunk], Any]
# Sets games going, by their first and their count. What it returns waits for their digest and their seconds.
Submit = Callable[[int, int], Callable[[], tuple[Any, float]]]


def whole(chunk: Chunk) -> Chunk:
    return chunk


def counted(keep: bool, chunk: Chunk) -> tuple[Totals, Chunk | None]:
    return chunk.totals(), chunk._replace(tallies={}) if keep else None


class ChunkPlayer:
    """Plays chunks of one job in this process, on as many threads as call it."""

    def __init__(self, job: Job, digest: Digest) -> None:
        self._job = job
        self._digest = digest
        self._kernel = job.machine.compiled()
        self._states = linked(job.machine.state, job.states)
        self._extents: dict[str, Any] = {name: (0, *map(slice, shape)) for name, shape in job.tallies.items()}
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._marks_a_game = 8

    def play(self, first: int, count: int) -> tuple[Any, float]:
        try:
            states = self._idle.get_nowait()
        except Empty:
            states = linked(self._job.machine.state, copy_of(self._states))
        fields = np.asarray(states)
        outcomes = blank(self._job.machine.outcome, count)
        marks = np.empty((self._marks_a_game * count, len(MARK)), np.int64) if self._job.marked else None
        if marks is not None:
            fields["marks_at"] = marks.ctypes.data
            fields["marks_room"] = len(marks)
            fields["mark_count"] = 0
        started = time.perf_counter()
        self._kernel(states, outcomes, first)
        seconds = time.perf_counter() - started
        tallies = {name: fields[name][extent].copy() for name, extent in self._extents.items()}
        for name, extent in self._extents.items():
            fields[name][extent] = 0
        seed = int(fields["seed"][0])
        made = int(fields["mark_count"][0])
        self._idle.put(states)
        if marks is not None and made > len(marks):
            self._marks_a_game = max(self._marks_a_game, made * 5 // (4 * count) + 1)
            return self.play(first, count)
        return self._digest(Chunk(seed, first, outcomes, tallies, None if marks is None else marks[:made])), seconds


class Executor(Protocol):
    @property
    def size(self) -> int:
        """How many chunks it plays at once."""

    @property
    def chunk_seconds(self) -> float: ...

    @property
    def first_chunk(self) -> int: ...

    def at_work(self, job: Job, digest: Digest) -> AbstractContextManager[Submit]: ...


@dataclass(frozen=True)
class Threads:
    size: int
    chunk_seconds: float = 0.1
    first_chunk: int = 16

    @contextmanager
    def at_work(self, job: Job, digest: Digest) -> Iterator[Submit]:
        chunk_player = ChunkPlayer(job, digest)
        if jit_is_off():
            yield lambda first, count: partial(chunk_player.play, first, count)
            return
        pool = ThreadPoolExecutor(self.size)
        try:
            yield lambda first, count: partial(awaited, pool.submit(chunk_player.play, first, count))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # A running kernel cannot be interrupted.


def chunks(
    job: Job, games: range, executor: Executor, size: int | None = None, digest: Digest = whole
) -> Iterator[Any]:
    """The games in order, with only a few chunks in flight, so that memory does not grow with their number.

    `digest` turns a chunk into what is yielded, where it was played.
    """
    flying: deque[tuple[Callable[[], tuple[Any, float]], int]] = deque()
    start = games.start
    count = size or executor.first_chunk
    largest = _LARGEST_MARKED if job.marked else _LARGEST_CHUNK
    fitting = largest
    with executor.at_work(job, digest) as submit:
        while start < games.stop or flying:
            while start < games.stop and len(flying) < 2 * executor.size:
                # Towards the end the chunks shrink, so that the threads all finish together.
                left = games.stop - start
                taken = min(left, size or min(count, max(left // (2 * executor.size), fitting // 8, 1)))
                flying.append((submit(start, taken), taken))
                start += taken
            wait, played = flying.popleft()
            digested, seconds = wait()
            fitting = int(executor.chunk_seconds * played / max(seconds, 1e-9))
            count = size or max(1, min(fitting, _GROWTH * count, largest))
            yield digested


def play(job: Job, games: range, executor: Executor, size: int | None = None) -> Totals:
    totals = Totals(int(job.states[0].seed))
    for part in chunks(job, games, executor, size, Chunk.totals):
        totals.add(part)
    return totals
