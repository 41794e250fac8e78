"""A section's rows, and their cells as text. The terminal and the page show the same figures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from sim.analysis.runs.results import AnalysisData, Findings, OddsData, Outcomes, RunData
from sim.base.notices import isolated
from sim.contract.sections import Column, Section

_BY_ROW = {
    "metric": ("rate", "number"),
    "change": ("points", "signed"),
    "metrics": ("interval", "numbers"),
    "changes": ("margins", "signs"),
}


def sections_of(result: Findings) -> list[Section]:
    """List the sections that have rows enough, each with the columns that its table has."""
    shown = []
    for section in (one for one in result._sections if one.table == "players" or one.table in result.tables):
        if len(rows := rows_of(result, section)) >= section.fewest_rows:
            shown.append(replace(section, columns=tuple(c for c in section.columns if c.key in rows.columns)))
    return shown


def rows_of(result: Findings, section: Section) -> pd.DataFrame:
    table = vars(result)["players"] if section.table == "players" else result.tables[section.table]
    if section.only:
        table = table[table[section.only[0]].astype(str).str.fullmatch(section.only[1])]
    return table.sort_values(section.best_first, ascending=False, kind="stable") if section.best_first else table


def equal_share(result: Findings) -> float:
    return float(result.players.win_rate.mean()) if isinstance(result, Outcomes) else 1 / len(result._match.players)


def cells_of(rows: pd.DataFrame, columns: Sequence[Column]) -> list[list[str]]:
    return [[_cell(row, column) for column in columns] for row in rows.to_dict("records")]


def points(fraction: float) -> str:
    return f"{round(100 * fraction, 2) + 0:+.2f}"


def _cell(row: dict[Any, Any], column: Column) -> str:
    value = row[column.key]
    if pd.isna(value):
        return "–"
    style: str = column.style
    if style in _BY_ROW:
        style = _BY_ROW[style][not row["is_rate"]]
    match style:
        case "signed":
            return f"{round(value, 2) + 0:+.2f}"
        case "numbers":
            return f"{row['low']:.2f}{' to ' if row['low'] < 0 else '–'}{row['high']:.2f}"
        case "signs":
            return f"{row['low']:+.2f} to {row['high']:+.2f}"
        case "count":
            return f"{int(value):,}"
        case "number":
            return f"{value:.2f}"
        case "rate":
            return f"{value:.2%}"
        case "points":
            return points(value)
        case "relative":
            return points(value) + (" points" if row["is_rate"] else "%") if value else "0"
        case "margins":
            return f"{points(row['low'])} to {points(row['high'])}"
        case "interval":
            return f"{100 * row['low']:.2f}–{row['high']:.2%}"
    return ("yes" if value else "no") if isinstance(value, bool) else isolated(str(value))


def summary_of(result: Findings) -> list[str]:
    changes = ", ".join(f"{key}={value}" for key, value in result.changes.items())
    cards = f"Cards: {result.cards}{f', with {changes}' if changes else ''}."
    if isinstance(result, OddsData):
        return ["Exact odds, with no sampling.", cards, f"A game lasts {result.mean_rounds:.2f} rounds on average."]
    assert isinstance(result, RunData | AnalysisData)
    seconds = result.timing["play_seconds"]
    threads = result.timing["threads"]
    timing = f"{seconds:.2f} s on {threads} thread{'s' if threads != 1 else ''}."
    games = f"{result.games:,} game{'s' if result.games != 1 else ''} with seed {result.seed}"
    if isinstance(result, AnalysisData):
        # An indented note is a command, which must paste as it is.
        told = [line if line.startswith(" ") else isolated(line) for line in (result.finding, *result.notes)]
        return [*told, f"{games if result.games else 'No games'}; {timing} {cards}"]
    interval = f" (95% interval {result.mean_rounds_low:.2f}–{result.mean_rounds_high:.2f})" if result.games > 1 else ""
    return [
        f"{games}, played in {timing}",
        cards,
        f"A game lasts {result.mean_rounds:.2f} rounds on average{interval}.",
    ]
