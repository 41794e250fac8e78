"""The records of a run, saved or played again."""

from typing import TYPE_CHECKING

from sim.analysis.runs.results import RunData
from sim.api.executors import sampler_for
from sim.base import arguments
from sim.base.errors import refusal
from sim.running.game_rows import check_kinds, frame_of
from sim.running.runner import whole
from sim.running.sampler import blocks

if TYPE_CHECKING:
    from polars import LazyFrame


def records_of(result: RunData, kind: str) -> "LazyFrame":
    import polars as pl

    arguments.choice("records", kind, arguments.RECORDS)
    saved = result._saved
    # The last games are not on disk if another program held the tallies open as the run ended.
    if saved and kind in saved.manifest.records and saved.progress()[1].games >= result.games:
        return pl.scan_parquet(saved.parts(kind, result.games), glob=False, hive_partitioning=False)
    match = saved.match if saved else result._match
    if saved and not saved.has_our_code:
        raise refusal(saved.path, f"kept no records of {kind}, and the rules have changed since. Run it anew.")
    check_kinds(match, [kind])
    with sampler_for(match, result.seed, None, None, result.games) as sampler:
        is_marked = kind == "rounds"
        played = (sampler.digests_of_run(match, block, whole, is_marked) for block in blocks(range(result.games)))
        parts = [frame_of(match, kind, list(chunks)) for chunks in played]
    return pl.concat(parts).lazy()
