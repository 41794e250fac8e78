"""A result in a saved run, and the records of any result."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.analysis.outcomes import SECTIONS
from sim.api.executors import sampler_for
from sim.api.results import Result
from sim.base import arguments
from sim.base.errors import refusal
from sim.loading.saved_run import RESULT, SavedRun
from sim.running.game_rows import check_kinds, frame_of
from sim.running.runner import whole
from sim.running.sampler import blocks

if TYPE_CHECKING:
    from polars import LazyFrame


def as_saved(result: Result, saved: SavedRun) -> Result:
    """It names the cards and the players as the run was begun, however they were named to go on with it."""
    return replace(result, cards=saved.manifest.cards, changes=saved.manifest.changes, _saved=saved)


def document_of(result: Result) -> dict[str, Any]:
    """The JSON, and what it takes to make the same tables of it again, whatever a later release would count."""
    tables = {"players": result.players} | result.tables
    columns = {name: {key: str(kind) for key, kind in table.dtypes.items()} for name, table in tables.items()}
    return result.to_dict() | {"columns": columns, "wins_by_order": [int(wins) for wins in result._wins_by_order]}


def stored_result(saved: SavedRun) -> Result | None:
    if not (saved.path / RESULT).exists():
        return None
    document, match = saved.document(RESULT), saved.match

    def table(name: str, rows: list[Any]) -> pd.DataFrame:
        kinds = document["columns"][name]
        return pd.DataFrame({key: pd.Series([row[key] for row in rows], dtype=kind) for key, kind in kinds.items()})

    try:
        plain = {f.name: document[f.name] for f in fields(Result) if not f.name.startswith("_")}
        plain |= {key: float("nan") for key, value in plain.items() if value is None}
        plain["players"] = table("players", document["players"])
        plain["tables"] = {name: table(name, rows) for name, rows in document["tables"].items()}
        order = list(document["wins_by_order"])
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise saved.damaged(RESULT, repr(error)) from None
    return Result(**plain, _wins_by_order=order, _match=match, _sections=SECTIONS + match.game.sections)


def records_of(result: Result, kind: str) -> "LazyFrame":
    import polars as pl

    arguments.choice("records", kind, arguments.RECORDS)
    if (saved := result._saved) and kind in saved.manifest.records:
        return pl.scan_parquet(saved.parts(kind, result.games), glob=False, hive_partitioning=False)
    if saved and not saved.has_our_code:
        raise refusal(saved.path, f"kept no records of {kind}, and other rules code played it. Run it anew.")
    check_kinds(result._match, [kind])
    job = replace(result._match.job(result.seed), tallies={}, marked=kind == "rounds")
    with sampler_for(result._match, result.seed, None, None, result.games) as sampler:
        parts = [
            frame_of(result._match, kind, list(sampler.digests(job, block, whole)))
            for block in blocks(range(result.games))
        ]
    return pl.concat(parts).lazy()
