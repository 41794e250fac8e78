"""Playing games in chunks on a pool of threads, or one game step by step."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from sim.engine.contract import Job
from sim.engine.record import blank
from sim.engine.totals import Totals

# A running kernel cannot be interrupted, so a chunk is sized to take about this long.
_CHUNK_SECONDS = 0.1
_FIRST_CHUNK, _LARGEST_CHUNK = 16, 1 << 18


class Chunk(NamedTuple):
    first: int
    outcomes: Any
    tallies: dict[str, Any]


def chunks(
    job: Job, games: range, threads: int, size: int | None = None, digest: Callable[[Chunk], Any] = lambda chunk: chunk
) -> Iterator[Any]:
    """The games in order, with only a few chunks in flight, so that memory does not grow with their number.

    `digest` turns a chunk into what is yielded, on the thread that played it.
    """
    kernel = job.machine.compiled()
    extents = {name: (0, *map(slice, shape)) for name, shape in job.tallies.items()}
    idle: SimpleQueue[Any] = SimpleQueue()

    def play_chunk(first: int, count: int) -> tuple[Any, float]:
        try:
            states = idle.get_nowait()
        except Empty:
            states = job.states.copy()
        outcomes = blank(job.machine.outcome, count)
        started = time.perf_counter()
        kernel(states, outcomes, first)
        seconds = time.perf_counter() - started
        tallies = {name: states[name][extent].copy() for name, extent in extents.items()}
        for name, extent in extents.items():
            states[name][extent] = 0
        idle.put(states)
        return digest(Chunk(first, outcomes, tallies)), seconds / count

    pool = ThreadPoolExecutor(threads)
    flying: deque[Future[tuple[Any, float]]] = deque()
    start, count = games.start, size or _FIRST_CHUNK
    try:
        while start < games.stop or flying:
            while start < games.stop and len(flying) < 2 * threads:
                flying.append(pool.submit(play_chunk, start, min(count, games.stop - start)))
                start += count
            digested, seconds_a_game = flying.popleft().result()
            fitting = int(_CHUNK_SECONDS / max(seconds_a_game, 1e-9))
            count = size or max(1, min(fitting, 4 * count, _LARGEST_CHUNK))
            yield digested
    finally:
        pool.shutdown(cancel_futures=True)


def play(
    job: Job,
    games: range,
    threads: int,
    size: int | None = None,
    advance: Callable[[int], None] = lambda games: None,
) -> Totals:
    totals = Totals(int(job.states[0].seed))
    for part in chunks(job, games, threads, size, lambda chunk: Totals.of(totals.seed, *chunk)):
        totals.add(part)
        advance(part.games)
    return totals
