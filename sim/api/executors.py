"""Who plays a command's games: threads here, or a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from sim.base import arguments
from sim.base.errors import refusal
from sim.base.notices import progress

if TYPE_CHECKING:
    from sim.contract.game import Match
    from sim.running.runner import Executor
    from sim.running.sampler import Sampler


@contextmanager
def executor_of(threads: object, cluster: Any) -> Iterator["Executor"]:
    """A command that calls others passes its executor on as their `cluster`."""
    from sim.compile.jit import jit_is_off
    from sim.running.runner import Threads

    size = arguments.threads(threads)
    if cluster is None:
        yield Threads(1 if jit_is_off() else size)
    elif hasattr(cluster, "at_work"):
        yield cluster
    elif jit_is_off():
        raise refusal("--cluster", "a debugger cannot follow games there. Leave out this or --no-jit.")
    elif not find_spec("distributed"):
        raise refusal("--cluster", "needs Dask. Install Brawlsim with its extra, as in `pip install '.[cluster]'`.")
    else:
        from sim.running.cluster import cluster_at

        with cluster_at(cluster, size) as executor:
            yield executor


@contextmanager
def sampler_for(
    match: "Match", seed: int, threads: object, cluster: Any, total: int | None = None, shows_progress: bool = True
) -> Iterator["Sampler"]:
    """Open a sampler with a progress bar. The kernel is compiled first, so that no clock counts that."""
    from sim.running.sampler import Sampler

    with arguments.limited_to(threads):
        match.warm_up()
        bar = progress(match.game.title, total) if shows_progress else nullcontext(lambda games: None)
        with executor_of(threads, cluster) as executor, bar as advance:
            yield Sampler(seed, executor, advance)
