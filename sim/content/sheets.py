"""A CSV file as a grid of text. No type is guessed, so `NA` and `007` stay as they are."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from sim.content.problems import BadInput, Place, Problem
from sim.content.text import read_text, tidy

WORKBOOKS = (".xlsx", ".xlsm", ".ods")
HEADER_WITHIN = 30


class Unreadable(str):
    """A cell that holds something other than it seems to, such as a date or an error."""

    reason = ""

    @classmethod
    def because(cls, text: str, reason: str) -> "Unreadable":
        cell = cls(text or "?")
        cell.reason = reason
        return cell


@dataclass(frozen=True)
class Sheet:
    shown: str
    rows: list[list[str]]
    in_workbook: bool = False


def column_key(header: str) -> str:
    return re.sub(r"[\s-]+", "_", tidy(header).casefold().replace("ё", "е"))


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
