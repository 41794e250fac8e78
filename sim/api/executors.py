"""Who plays a command's games: threads here, or a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from sim.base import arguments
from sim.base.errors import refusal
from sim.base.notices import progress

if TYPE_CHECKING:
    from sim.contract.game import Match
    from sim.running.runner import Crew
    from sim.running.sampler import Lab


@contextmanager
def crew_of(threads: object, cluster: Any) -> Iterator["Crew"]:
    """A command that calls others passes its crew on as their `cluster`."""
    from sim.compile.jit import jit_is_off
    from sim.running.runner import Threads

    size = arguments.threads(threads)
    if cluster is None:
        yield Threads(size)
    elif hasattr(cluster, "at_work"):
        yield cluster
    elif jit_is_off():
        raise refusal("--cluster", "a debugger cannot follow games there. Leave out this or --no-jit.")
    elif not find_spec("distributed"):
        raise refusal("--cluster", "needs Dask. Install Brawlsim with its extra, as in `pip install '.[cluster]'`.")
    else:
        from sim.running.cluster import cluster_at

        with cluster_at(cluster, size) as crew:
            yield crew


@contextmanager
def lab_for(match: "Match", seed: int, threads: object, cluster: Any, total: int | None = None) -> Iterator["Lab"]:
    """With a progress bar. The kernel is compiled first, so that no clock counts that."""
    from sim.running.sampler import Lab

    arguments.threads(threads)
    match.warm_up()
    with crew_of(threads, cluster) as crew, progress(match.game.title, total) as advance:
        yield Lab(seed, crew, advance)
