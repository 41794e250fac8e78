"""A grid of text as the rows of a table, with columns found by name."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from pydantic import ValidationError

from sim.base.errors import Place, Problems, closest, hint, quoted
from sim.content.csv_file import HEADER_WITHIN, MAX_COLUMNS, MAX_ROWS, Sheet, Unreadable, column_key
from sim.content.fields import Id, Ids, Model, Name, complaints, whole, words

MAX_CHARACTERS = 500_000
_RUSSIAN = {
    "id": "ид, код, идентификатор",
    "name": "имя, название",
    "name_ru": "русское имя, русское название",
    "copies": "копии, копий",
    "locked": "закреплено",
}


class Card(Model):
    """The columns that every table has. `locked` names the fields whose values are not ours to change."""

    id: Id
    name: Name
    name_ru: Name = ""
    copies: Annotated[int, whole(0, MAX_ROWS)] = 1
    locked: Ids = ()


@dataclass(frozen=True)
class TableSpec:
    name: str
    kind: str
    model: type[Card]
    optional: bool = False
    russian: Mapping[str, str] = field(default_factory=dict)  # For a column, its Russian names, with commas between.
    text_column: str = ""  # The one that a report shows as a card's text.

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each way to head a column, with the column."""
        columns, russian = self.model.model_fields, {**_RUSSIAN, **self.russian}
        translated = {
            column_key(word): name for name in columns if name in russian for word in russian[name].split(",")
        }
        return translated | {name: name for name in columns}

    @cached_property
    def columns(self) -> dict[str, Any]:
        """pydantic is slow to give these."""
        return self.model.model_fields

    @property
    def required(self) -> list[str]:
        return [name for name, column in self.model.model_fields.items() if column.is_required()]


@dataclass
class Row:
    """`cells` has the designer's own columns too. `card` stays None if a cell is faulty."""

    spec: TableSpec
    place: Place
    cells: dict[str, str]
    card: Any = None
    set_by: dict[str, Place] = field(default_factory=dict)

    def text(self, column: str) -> str:
        return self.cells.get(column, "") if column in self.spec.columns else ""

    def at(self, column: str) -> Place:
        return self.set_by.get(column) or self.place.at(column)

    def validate(self, problems: Problems, absent: set[str]) -> None:
        """Columns that are `absent` from the header have been reported once already."""
        columns = self.spec.columns
        try:
            self.card = self.spec.model.model_validate({key: self.text(key) for key in columns if self.text(key)})
        except ValidationError as error:
            for column, message in complaints(error):
                if column not in absent and not isinstance(self.text(column), Unreadable):
                    problems.add(self.at(column), message)
        for column in columns:
            if isinstance(cell := self.text(column), Unreadable):
                problems.add(self.at(column), f"{quoted(cell)} {cell.reason}." if cell else f"{cell.reason}.")
        for name in words(self.text("locked")):
            if name.casefold() not in columns:
                problems.add(self.at("locked"), f"there is no field {quoted(name)}. {hint(name, columns)}")


@dataclass(frozen=True)
class CardTable:
    """`top` is the header's place among the sheet's rows."""

    spec: TableSpec
    sheet: Sheet
    rows: list[Row]
    absent: set[str]
    top: int = 0
    header: tuple[str, ...] = ()

    @property
    def shown(self) -> str:
        return self.sheet.shown


def read_table(spec: TableSpec, sheet: Sheet, problems: Problems) -> CardTable | None:
    """None if there is no header to go by. Titles above the header and empty rows are passed over."""
    early = [[cell for cell in row[:MAX_COLUMNS] if 0 < len(cell) < 80] for row in sheet.rows[:HEADER_WITHIN]]
    scores = [sum(column_key(cell) in spec.spellings for cell in row) for row in early]
    if max(scores, default=0) < 2:
        problems.add(Place(sheet.shown, 1), f"has no header. Begin with the columns {', '.join(spec.required)}.")
        return None
    top = scores.index(max(scores))
    if any(sheet.rows[top][MAX_COLUMNS:]):
        problems.add(Place(sheet.shown, top + 1), f"has more than {MAX_COLUMNS} columns. Take some out.")
        return None
    header = _columns_in(spec, [column_key(cell[:200]) for cell in sheet.rows[top][:MAX_COLUMNS]])
    absent = _check_header(spec, header, Place(sheet.shown, top + 1), problems)
    filled = [(number, row) for number, row in enumerate(sheet.rows[top + 1 :], top + 2) if any(row)]
    if len(filled) > MAX_ROWS:
        problems.add(Place(sheet.shown), f"has {len(filled)} rows, and the limit is {MAX_ROWS}. Take some out.")
        return None
    rows = []
    for number, cells in filled:
        place = Place(sheet.shown, number)
        if stray := next((cell for cell in cells[len(header) :] if cell), None):
            problems.add(place, f"{quoted(stray)} lies past the last column. Put quotes round a cell that has a comma.")
        rows.append(
            Row(
                spec,
                place,
                {key or f"number {i}": cell for i, (key, cell) in enumerate(zip(header, cells, strict=False), 1)},
            )
        )
    if (size := sum(len(row.text(column)) for row in rows for column in spec.columns)) > MAX_CHARACTERS:
        message = f"has {size:,} characters in the game's columns, and the limit is {MAX_CHARACTERS:,}. Take some out."
        problems.add(Place(sheet.shown), message)
        return None
    return CardTable(spec, sheet, rows, absent, top, tuple(header))


def _columns_in(spec: TableSpec, keys: list[str]) -> list[str]:
    """Beside `name`, a Russian word for it heads the Russian names."""
    columns = [spec.spellings.get(key, key) for key in keys]
    in_russian = "name" if "name" not in keys else "name_ru" if "name_ru" not in columns else None
    return [in_russian or key if column == "name" != key else column for key, column in zip(keys, columns, strict=True)]


def _check_header(spec: TableSpec, header: list[str], place: Place, problems: Problems) -> set[str]:
    known = spec.model.model_fields
    for name, count in Counter(header).items():
        if count > 1 and name in known:
            problems.add(place.at(name), "is in the header twice. Rename or remove one.")
    absent = set(known) - set(header)
    misspelt = {
        name: closest(
            re.sub(r"_?\(.*", "", name), sorted(key for key, column in spec.spellings.items() if column in absent), 0.75
        )
        for name in header
        if name and name not in known
    }
    for name, meant in misspelt.items():
        if meant and not name.startswith("name_"):
            problems.add(place.at(name), f"is not a known column. Did you mean '{meant}'? If not, name it otherwise.")
        elif meant:
            misspelt[name] = None
    for name in spec.required:
        if name in absent and name not in map(spec.spellings.get, filter(None, misspelt.values())):
            problems.add(place.at(name), "is missing from the header. Add it.")
    return absent
