"""Cells such as `Deed-Raid` or `Guard Swift`, which may be one word or two. The rest of the game says which."""

import re
from collections.abc import Sequence

from sim.base.errors import Problems, quoted
from sim.sheets.formats.csv_file import Unreadable
from sim.sheets.rows.tables import Row

_BETWEEN = re.compile(r"[,;/|\n•·—–]|\s[-+&]\s")


def listed_in(cell: str) -> list[str]:
    """The items of a cell that has commas, or other signs that can only part them."""
    return [item.strip() for item in _BETWEEN.split(cell) if item.strip()]


def parts_of(item: str) -> list[str]:
    return re.findall(r"[^\s+&-]+", item)


def part_joined_words(rows: Sequence[Row], problems: Problems, only_edited: bool) -> None:
    """Put commas into each cell whose parts are all words of the game. Refuse one in which only some are."""
    for column in dict.fromkeys(name for row in rows for name in (*row.spec.any_words, *row.spec.any_word)):
        own = [row for row in rows if row.text(column) and not isinstance(row.text(column), Unreadable)]
        named = {word for spec in {row.spec.name: row.spec for row in own}.values() for word in spec.named_words}
        texts = " ".join(row.text(row.spec.text_column) for row in rows).casefold()
        known = named | {item.casefold() for row in own for item in listed_in(row.text(column))}
        for row in own:
            if only_edited and column not in row.set_by:
                continue
            if column in row.spec.any_words:
                _part(row, column, known, named, texts, problems)
            elif column in row.spec.any_word:
                _check_single(row, column, named, problems)


def _part(row: Row, column: str, known: set[str], named: set[str], texts: str, problems: Problems) -> None:
    items = listed_in(row.text(column))
    parted = []
    for item in items:
        parts = parts_of(item)
        are_known = [part.casefold() in known for part in parts]
        if len(parts) < 2 or not any(are_known) or item.casefold() in named or item.casefold() in texts:
            parted.append(item)
        elif all(are_known):
            parted += parts
        else:
            choices = f'{column} = words("{item.casefold()}", ...)'
            fix = f"If it is several, put commas between them. If it is one, list the column's words, as in {choices}."
            problems.add(row.at(column), f"{quoted(item)} may be one word or several. {fix}")
    if len(parted) > len(items):
        row.cells[column] = ", ".join(parted)


def _check_single(row: Row, column: str, named: set[str], problems: Problems) -> None:
    cell = row.text(column)
    items = listed_in(cell)
    if len(items) > 1 and cell.casefold() not in named and any(item.casefold() in named for item in items):
        fix = f"To let a card have several, declare it as {column} = words()."
        problems.add(row.at(column), f"{quoted(cell)} is several words, and this column holds one. {fix}")
