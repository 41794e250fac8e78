"""A CSV file as a grid of text. No type is guessed, so `NA` and `007` stay as they are."""

import csv
import datetime
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count
from pathlib import Path

from sim.base.errors import BadInput, Place, Problem, quoted, refusal
from sim.sheets.cell_types import BECAME_DATE
from sim.sheets.formats.text import read_encoded, tidy

Body = list[tuple[int, list[str]]]  # Rows, each with its number.
TEXT_TABLES = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm", ".ods")
HEADER_WITHIN = 30
MAX_ROWS = 1000
MAX_COLUMNS = 200
MAX_CELLS = 500_000
MAX_CELL_LENGTH = 32_767  # As in Excel.
FORMULA_ERROR = "is a formula's error. Mend the formula, or type the value"
_TOO_LONG = f"is longer than {MAX_CELL_LENGTH:,} characters. Shorten it"
# As a spreadsheet writes them in any language: #REF!, #BEZUG!, #¡VALOR!, #N/A, #NV, Err:502, and #### for too narrow.
_ERROR = re.compile(
    r"#[¡¿]?[^\W\da-zа-яё]{2}[^\sa-zа-яё]{0,20}[!?]|#[NН][/.]?[ABDVД]|"
    r"#GETTING_DATA|#{3,}|(Err|Ошибка|Fehler) ?: ?[57]\d\d"
)
_CHECKBOXES = frozenset(("", "TRUE", "FALSE", "ИСТИНА", "ЛОЖЬ", "WAHR", "FALSCH", "VRAI", "FAUX"))


class Unreadable(str):
    """A cell that holds something other than it seems to, such as a date or an error."""

    reason = ""

    @classmethod
    def because(cls, text: str, reason: str) -> "Unreadable":
        cell = cls(text)
        cell.reason = reason
        return cell

    @property
    def fault(self) -> str:
        return f"{quoted(self)} {self.reason}." if self else f"{self.reason}."


@dataclass(frozen=True)
class Sheet:
    """A grid of text.

    `path` is its file, unless it came from Python. One in a workbook has a `title`; the rest describe a CSV file.
    """

    shown: str
    rows: list[list[str]]
    path: Path | None = None
    title: str = ""
    encoding: str = "utf_8"
    separator: str = ","
    skipped_lines: int = 0  # A `sep=` line is no row.

    @property
    def in_workbook(self) -> bool:
        return bool(self.title)


@lru_cache(1024)
def column_key(header: str) -> str:
    return re.sub(r"[\s-]+", "_", tidy(header).casefold().replace("ё", "е"))


def cell_text(cell: str) -> str:
    if len(cell) > MAX_CELL_LENGTH:
        return Unreadable.because(cell, _TOO_LONG)
    return Unreadable.because(cell, FORMULA_ERROR) if _ERROR.fullmatch(cell.strip()) else tidy(cell)


def value_text(value: object) -> str:
    """A workbook's or a DataFrame's cell."""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable.because(str(value), BECAME_DATE)
    return f"{value:.15g}" if isinstance(value, float) else cell_text(str(value))


def too_wide(shown: str, row: int) -> BadInput:
    return refusal(shown, f"spans more than {MAX_CELLS:,} cells, at row {row}. Clear what lies far from the table.")


def _separator(text: str, columns: Collection[str]) -> str:
    """The one under which some early line names the most of `columns`; and of those, the one in the most lines."""
    lines = [line[:MAX_CELL_LENGTH] for line in text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]]

    def columns_named(separator: str) -> int:
        rows = (line.split(separator, MAX_COLUMNS)[:MAX_COLUMNS] for line in lines)
        return max(sum(column_key(cell.strip('" ')) in columns for cell in row if 0 < len(cell) < 80) for row in rows)

    return max(",;\t|", key=lambda one: (columns_named(one), sum(one in line for line in lines)))


def read_csv(path: Path, shown: str, columns: Collection[str]) -> Sheet:
    text, encoding = read_encoded(path, shown)
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t]*\n', text, re.IGNORECASE):
        text = text[declared.end() :]
        separator = declared[1]
    else:
        separator = _separator(text, columns)
    # A spreadsheet may write out a million empty rows, or thousands of empty columns.
    lines = io.StringIO(text.rstrip(f"{separator}\n"))
    cells = 0
    filled = 0
    rows: list[list[str]] = []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True):
            used = len(row) if len(rows) < HEADER_WITHIN or not row else max(compress(count(1), row), default=0)
            if (cells := cells + (used or 1)) > MAX_CELLS:
                raise too_wide(shown, len(rows) + 1)
            rows.append([cell and cell_text(cell) for cell in row[:used]] if used else [])
            if (filled := filled + (not _CHECKBOXES.issuperset(rows[-1]))) > MAX_ROWS + HEADER_WITHIN:
                raise refusal(shown, f"has more rows than the limit of {MAX_ROWS}. Take some out.")
    except csv.Error as error:
        message = f"cannot be read as CSV ({error}). Look for a quotation mark that is not closed or not doubled."
        if "field limit" in str(error):
            message = f"a cell {_TOO_LONG}, or close its quotation mark."
        raise BadInput([Problem(Place(shown, len(rows) + 1), message)]) from None
    return Sheet(shown, rows, path, "", encoding, separator, 1 if declared else 0)


def read_lines(path: Path, shown: str) -> Sheet:
    """A text file as a sheet of one column."""
    lines = read_encoded(path, shown)[0].rstrip().split("\n", MAX_ROWS)
    if len(lines) > MAX_ROWS:
        raise refusal(shown, f"has more lines than the limit of {MAX_ROWS}. Take some out.")
    return Sheet(shown, [[cell_text(line)] for line in lines], path)
