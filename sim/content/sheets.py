"""A CSV file or a workbook's sheet as a grid of text. No type is guessed, so `NA` and `007` stay as they are."""

import csv
import datetime
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from sim.content.problems import BadInput, Place, Problem, refusal
from sim.content.text import read_bytes, read_text, tidy

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
HEADER_WITHIN = 30


class Date(str):
    """A cell that the spreadsheet holds as a date or a time."""


@dataclass(frozen=True)
class Sheet:
    shown: str
    rows: list[list[str]]
    in_workbook: bool = False


def column_key(header: str) -> str:
    return re.sub(r"[\s-]+", "_", tidy(header).casefold())


def read_csv(path: Path, shown: str, columns: Collection[str]) -> Sheet:
    """The separator is the one under which some early line names the most of `columns`."""
    text = read_text(path, shown)
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t]*\n', text, re.IGNORECASE):
        text, separator = text[declared.end() :], declared[1]
    else:
        lines = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]

        def columns_named(separator: str) -> int:
            return max(sum(column_key(c.strip('" ')) in columns for c in line.split(separator)) for line in lines)

        separator = max(",;\t|", key=columns_named)
    rows: list[list[str]] = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True):
            rows.append([tidy(cell) for cell in row])
    except csv.Error as error:
        message = f"cannot be read as CSV ({error}). Look for a quotation mark that is not closed or not doubled."
        raise BadInput([Problem(Place(shown, len(rows) + 1), message)]) from None
    return Sheet(shown, rows)


def read_workbook(path: Path, shown: str) -> dict[str, Sheet]:
    """Its sheets, by name. A formula gives the value that was stored with it."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path, shown)))
        grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise refusal(shown, f"cannot be opened as a workbook ({error}). Save it again as xlsx.") from None
    return {
        column_key(name): Sheet(f"{shown}, sheet {name}", [[_cell_text(cell) for cell in row] for row in grid], True)
        for name, grid in grids.items()
    }


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Date(cell)
    return f"{cell:.15g}" if isinstance(cell, float) else tidy(str(cell))
