"""A game's findings and tables as Markdown, JSON, CSV and a workbook."""

import json
from typing import Any

import pandas as pd

from sim.base.version import __version__
from sim.rendering import markdown
from sim.rendering.cells import cells_of, rows_of, summary_of
from sim.rendering.report_data import ReportData
from sim.sheets.editing.as_played import csv_bytes, workbook_bytes

_FORMULA_STARTS = tuple("=+-@\t\r")


def _grid(table: pd.DataFrame) -> list[list[Any]]:
    return [list(table.columns), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]


def _inert(cell: Any) -> Any:
    """A spreadsheet would run such text as a formula. It shows what follows an apostrophe as it is."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def csv_of(table: pd.DataFrame) -> bytes:
    return csv_bytes([[*map(_inert, cells)] for cells in _grid(table)])


def _markdown(data: ReportData) -> str:
    run = data.run
    text = markdown.escaped
    findings = [
        f"{n}. **{text(one.sentence)}** {text(f'{one.evidence} {one.advice} {one.detail}')}\\\n"
        f"   {markdown.code(one.command)}"
        for n, one in enumerate(data.findings, 1)
    ]
    parts = [f"# {text(run._match.game.title)}: balance report", "## Findings, worst first", "\n".join(findings)]
    parts += [f"> {text(warning)}" for warning in run.warnings]
    for _, _, result, section in data.parts():
        if not section.folded:
            cells = cells_of(rows_of(result, section), section.columns)
            parts += [
                f"## {text(section.title)}",
                text(section.about),
                markdown.table([c.label for c in section.columns], cells),
            ]
    settings = ", ".join(f"{name} = {str(value).lower()}" for name, value in run.settings.items())
    record = f"Brawlsim {__version__}, content hash {run.content_hash}. {run._match.game.credit}"
    parts += [
        "## This run",
        text(" ".join(summary_of(run))),
        markdown.code(data.command),
        text(record),
        text(f"Settings: {settings}."),
    ]
    return "\n\n".join(parts) + "\n"


def files_of(data: ReportData) -> dict[str, bytes]:
    tables = data.tables()
    return {
        "findings.md": _markdown(data).encode(errors="replace"),
        "report.json": json.dumps(data.to_dict(), allow_nan=False).encode(),
        "report.xlsx": workbook_bytes({name: _grid(table) for name, table in tables.items()}),
        **{f"csv/{name}.csv": csv_of(table) for name, table in tables.items()},
    }
