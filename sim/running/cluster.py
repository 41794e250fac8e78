"""A Dask cluster as an executor."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from types import ModuleType
from typing import Any

from distributed import Client, KilledWorker, LocalCluster

from sim.base.errors import BadInput, refusal
from sim.base.notices import notice
from sim.contract.machine import Job
from sim.running import workers
from sim.running.code_hash import code_hash
from sim.running.remote_job import OTHER_BRAWLSIM, SAME_CODE, OtherCode, play_remote_job, remote_job_of
from sim.running.runner import Digest, Submit

CONNECT_SECONDS = 8
SILENT_SECONDS = 30
UNMANNED_SECONDS = 60
_LOOK_SECONDS = 2
_DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"  # A terminal sends Ctrl-C to our workers too.


class _Chunk:
    def __init__(self, send: Callable[..., Any], allowed: list[str] | None) -> None:
        self._send = send
        self._allowed = allowed
        self.future = send(workers=allowed)

    def keep_to(self, allowed: list[str] | None) -> None:
        """Send the chunk again, to these workers only.

        Even a chunk that is done is sent again, since its answer may lie on the worker that froze.
        """
        if allowed != self._allowed:
            self.future.release()
            self._allowed, self.future = allowed, self._send(workers=allowed)


class Cluster:
    # Longer than a thread's, since each chunk costs some milliseconds of messages.
    chunk_seconds = 0.5
    first_chunk = 512

    def __init__(self, client: Client, shown: str) -> None:
        self._client = client
        self._shown = shown
        self._workers = workers.Workers()
        self.size = 1
        self._looked_at = 0.0
        self._manned_at = time.monotonic()
        with self._explained():
            if not self._look():
                notice(f"Waiting for a worker to join {shown}.")
                while not self._look():
                    time.sleep(0.2)
            self._check_code()

    def _look(self) -> int:
        """Workers come and go. Returns the threads of those that are awake."""
        asked_at = time.monotonic()
        told = self._client.sync(self._client.scheduler.identity, n_workers=-1, callback_timeout=SILENT_SECONDS)
        self._workers.update(told["workers"], asked_at)
        threads = self._workers.threads
        self._looked_at = time.monotonic()
        if threads:
            self.size = threads
            self._manned_at = self._looked_at
        elif self._looked_at > self._manned_at + UNMANNED_SECONDS:
            if names := ", ".join(f"'{name}'" for name in self._workers.frozen.values()):
                fix = "Restart them, with a larger --memory-limit if they paused, and --resume a saved run."
                raise self._refusal(f"every worker is frozen: {names}. {fix}")
            raise self._refusal(f"it has had no worker for {UNMANNED_SECONDS} s. Start one with `dask worker ADDRESS`.")
        return threads

    def _check_code(self) -> None:
        def identify(dask_worker: Any) -> tuple[str, str | None]:
            # Nested, so that it is sent as code, and runs even where Brawlsim is missing.
            try:
                from sim.running.code_hash import code_hash as theirs
            except ImportError:
                return dask_worker.name, None
            return dask_worker.name, theirs()

        ask = partial(self._client.run, identify, on_error="ignore", callback_timeout=workers.FROZEN_SECONDS)
        answers = {}
        for _ in range(2):  # If they are still slow, nothing is lost: each chunk checks the code too.
            try:
                answers = ask(workers=self._workers.allowed)
                break
            except TimeoutError:
                self._look()  # This tells a frozen worker from a silent scheduler.
        for name, code in answers.values():
            if code != code_hash():
                raise self._other_code(name, OTHER_BRAWLSIM if code else f"no Brawlsim. {SAME_CODE}")

    def _refusal(self, message: str) -> BadInput:
        return refusal(f"--cluster {self._shown}", message)

    def _other_code(self, worker: object, has: str) -> BadInput:
        return self._refusal(f"the worker '{worker}' has {has}.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OtherCode as error:
            raise self._other_code(*error.args) from None
        except KilledWorker as error:
            name = error.last_worker.name
            raise self._refusal(f"workers keep dying at one chunk, the last being '{name}'. See its log.") from None
        except (CancelledError, OSError):
            raise self._refusal(
                "the scheduler has gone, or is silent. Start it again; a saved run goes on with --resume."
            ) from None
        except RuntimeError as error:
            if "deserializ" not in str(error):
                raise
            raise self._refusal(f"the scheduler cannot read our tasks. {SAME_CODE}.") from None

    def _wait(self, chunk: _Chunk, flying: list[_Chunk]) -> tuple[Any, float]:
        while True:
            with self._explained():
                if self._client.status != "running":
                    raise CancelledError
                if time.monotonic() > self._looked_at + _LOOK_SECONDS:
                    self._look()
                for one in flying:
                    one.keep_to(self._workers.allowed)
                with suppress(TimeoutError):
                    played: tuple[Any, float] = chunk.future.result(timeout=_LOOK_SECONDS)
                    flying.remove(chunk)
                    return played

    @contextmanager
    def at_work(self, job: Job, digest: Digest) -> Iterator[Submit]:
        remote_job = remote_job_of(job, digest)
        flying = list[_Chunk]()

        def submit(first: int, count: int) -> Callable[[], tuple[Any, float]]:
            with self._explained():
                if self._client.status != "running":
                    raise CancelledError
                send = partial(self._client.submit, play_remote_job, code_hash(), remote_job, first, count, pure=False)
                flying.append(chunk := _Chunk(send, self._workers.allowed))
            return partial(self._wait, chunk, flying)

        self._manned_at = time.monotonic()
        try:
            yield submit
        finally:
            for chunk in flying:
                chunk.future.release()


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Hide `__main__`. Otherwise each new process would run the user's script again, unless that has a guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _close(client: Client) -> None:
    with suppress(TimeoutError):
        client.close(timeout=1)


@contextmanager
def cluster_at(where: Any, processes: int) -> Iterator[Cluster]:
    """Connect to a cluster.

    `where` is a user's client, which is left open; an address; or "local", for so many processes on loopback.
    """
    if isinstance(where, Client):
        if where.status != "running" or where.asynchronous:
            raise refusal("--cluster", "this client is closed, or asynchronous. Make a plain new one.")
        yield Cluster(where, where.scheduler.address if where.scheduler else "client")
        return
    if not isinstance(where, str) or not where.strip():
        raise refusal("--cluster", "takes a scheduler's address such as tcp://HOST:8786, local, or a Dask client.")
    with ExitStack() as stack:
        target: Any = where.strip()
        if target.casefold() == "local":
            stack.enter_context(_main_hidden())  # All along, since a worker that dies is started again.
            local = LocalCluster(
                n_workers=processes,
                threads_per_worker=1,
                memory_limit=0,  # An equal share of the machine's memory may be less than compiling takes.
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
                preload=[_DEAF],
            )
            target = stack.enter_context(local)
        try:
            client = Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError, AssertionError, OverflowError):
            fix = "Check the address, such as tcp://HOST:8786, and that `dask scheduler` runs there."
            raise refusal(f"--cluster {where}", f"no scheduler answers. {fix}") from None
        stack.callback(_close, client)
        yield Cluster(client, where)
