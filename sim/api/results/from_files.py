"""A result in a saved run."""

from dataclasses import fields, replace
from typing import Any

import pandas as pd

from sim.analysis.runs.outcomes import SECTIONS
from sim.api.results.classes import Result
from sim.loading.saved_run import RESULT, SavedRun


def as_saved(result: Result, saved: SavedRun) -> Result:
    """Tie a result to its saved run.

    It names the cards and the players as the run was begun, however they were named to go on with it.
    """
    return replace(result, cards=saved.manifest.cards, changes=saved.manifest.changes, _saved=saved)


def document_of(result: Result) -> dict[str, Any]:
    """The JSON, and what it takes to make the same tables of it again, whatever a later release would count."""
    tables = {"players": result.players} | result.tables
    columns = {name: {key: str(kind) for key, kind in table.dtypes.items()} for name, table in tables.items()}
    return result.to_dict() | {"columns": columns, "wins_by_order": [int(wins) for wins in result._wins_by_order]}


def stored_result(saved: SavedRun) -> Result | None:
    if not (saved.path / RESULT).exists():
        return None
    document = saved.document(RESULT)
    match = saved.stored_match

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
