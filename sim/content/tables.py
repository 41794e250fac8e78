"""A grid of text as the rows of a table, with columns found by name."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pydantic import ValidationError

from sim.base.errors import Mistake, Place, Problems, hint, quoted
from sim.content.csv_file import MAX_COLUMNS, MAX_ROWS, Sheet, Unreadable, column_key
from sim.content.fields import complaints, whole_number, words
from sim.content.headers import TYPE_HEADERS, Headers, check_header, doubts_about_copies, fields_in, find_header
from sim.content.table_spec import TableSpec

MAX_CHARACTERS = 500_000
_MOST_WARNINGS = 20
_SUMS = re.compile(r"(grand-|sub-?)?totals?|sum|average|итого?|всего|сумма|среднее")
_Body = list[tuple[int, list[str]]]  # Rows with their numbers.


@dataclass
class Row:
    """`cells` has the designer's own columns too. `card` stays None if a cell is faulty.

    `repeats` are the further rows of the sheet that say the same, and are counted among its copies.
    """

    spec: TableSpec
    place: Place
    cells: dict[str, str]
    card: Any = None
    set_by: dict[str, Place] = field(default_factory=dict)
    repeats: tuple[int, ...] = ()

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

    @property
    def keys(self) -> list[str]:
        """Of the columns, as the designer headed them."""
        return _keys(self.sheet, self.top) if self.sheet.rows else []


@dataclass
class TableReader:
    """Titles above a header, and rows with nothing in the game's columns, are passed over."""

    headers: Headers
    problems: Problems
    warnings: list[str]

    def table(self, spec: TableSpec, sheet: Sheet) -> CardTable | None:
        """None if there is no header to go by."""
        if (top := self._top(sheet, [spec])) is None:
            return None
        return self._read(spec, sheet, top, list(enumerate(sheet.rows[top + 1 :], top + 2)), set())

    def by_type(self, specs: Sequence[TableSpec], sheet: Sheet) -> dict[str, CardTable] | None:
        """Several tables from one sheet. None if no column says which table each row belongs to."""
        kinds = {column_key(word): spec for spec in specs for word in (spec.kind, spec.name)}
        if (top := find_header(sheet, specs, self.headers)) is None:
            return None
        keys, given = _keys(sheet, top), self.headers.type_header
        body = [
            (n, [*row, *[""] * (len(keys) - len(row))])
            for n, row in enumerate(sheet.rows[top + 1 :], top + 2)
            if any(row)
        ]
        places = [keys.index(key) for key in (TYPE_HEADERS if given is None else [column_key(given)]) if key in keys]
        x = next((x for x in places if any(column_key(row[x][:80]) in kinds for _, row in body)), None)
        if x is None:
            return None
        layouts = {spec.name: fields_in(spec, keys, self.headers) for spec in specs}
        played = {i for spec in specs for i, name in enumerate(layouts[spec.name]) if name in spec.columns} - {x}
        parts: dict[str, list[tuple[int, list[str]]]] = {spec.name: [] for spec in specs}
        for number, row in (one for one in body if any(one[1][i] for i in played)):
            if spec := kinds.get(column_key(row[x][:80])):
                parts[spec.name].append((number, row))
            else:
                fault = f"{quoted(row[x])} is no type of this game." if row[x] else "is empty."
                self.problems.add(
                    Place(sheet.shown, number, keys[x]), f"{fault} {hint(row[x], [one.kind for one in specs])}"
                )
        tables = {}
        for spec in specs:
            foreign = {i for i in played if layouts[spec.name][i] not in spec.columns}
            self._doubt_foreign(spec, sheet, parts[spec.name], {i: keys[i] for i in sorted(foreign)})
            if not parts[spec.name]:
                tables[spec.name] = CardTable(spec, sheet, [], set(), top, tuple(layouts[spec.name]))
            elif table := self._read(
                spec, sheet, top, parts[spec.name], {keys[i] for i in (*foreign, x)} - set(spec.columns)
            ):
                tables[spec.name] = table
        return tables

    def _doubt_foreign(self, spec: TableSpec, sheet: Sheet, body: _Body, columns: Mapping[int, str]) -> None:
        for i, key in columns.items():
            if number := next((number for number, row in body if row[i] not in ("", "0", "-", "–", "—")), None):
                place = Place(sheet.shown, number, key)
                self.warnings.append(f"{place}: is not read, since no {spec.kind} has this field. Clear the cell.")

    def _top(self, sheet: Sheet, specs: Sequence[TableSpec]) -> int | None:
        if (top := find_header(sheet, specs, self.headers)) is None:
            fix = f"Begin with the columns {', '.join(specs[0].required)}"
            self.problems.add(
                Place(sheet.shown, 1), f"has no header. {fix}, or name yours under [headers] in rules.toml."
            )
        return top

    def _read(self, spec: TableSpec, sheet: Sheet, top: int, body: _Body, others: set[str]) -> CardTable | None:
        """`others` are columns that serve other tables of the same sheet."""
        problems, at_top = self.problems, Place(sheet.shown, top + 1)
        if any(sheet.rows[top][MAX_COLUMNS:]):
            problems.add(at_top, f"has more than {MAX_COLUMNS} columns. Take some out.")
            return None
        keys = _keys(sheet, top)
        header = fields_in(spec, keys, self.headers)
        # A header that only another table has settles nothing here.
        given = [name for name, text in self.headers.of(spec).items() if not text or column_key(text) in keys]
        absent = check_header(spec, header, {*others, *given}, at_top, problems, self.warnings)
        played = [i for i, name in enumerate(header) if name in spec.columns and name not in spec.checkboxes]
        body = [(n, row) for n, row in body if any(row[i] for i in played if i < len(row)) or any(row[len(header) :])]
        if len(body) > MAX_ROWS:
            problems.add(Place(sheet.shown), f"has {len(body)} rows, and the limit is {MAX_ROWS}. Take some out.")
            return None
        if "copies" not in given and not self.headers.exact:
            free = [name for name in header if name not in (*spec.columns, *others)]
            self.warnings += doubts_about_copies(header, [row for _, row in body], free, at_top)
        rows = []
        for number, cells in body:
            place = Place(sheet.shown, number)
            if stray := next((cell for cell in cells[len(header) :] if cell), None):
                problems.add(
                    place, f"{quoted(stray)} lies past the last column. Put quotes round a cell that has a comma."
                )
            named = enumerate(zip(header, cells, strict=False), 1)
            rows.append(Row(spec, place, {key or f"number {i}": cell for i, (key, cell) in named if key not in others}))
        if (size := sum(len(row.text(column)) for row in rows for column in spec.columns)) > MAX_CHARACTERS:
            message = (
                f"has {size:,} characters in the game's columns, and the limit is {MAX_CHARACTERS:,}. Take some out."
            )
            problems.add(Place(sheet.shown), message)
            return None
        return CardTable(spec, sheet, _with_repeats_merged(rows), absent, top, tuple(header))


def _keys(sheet: Sheet, top: int) -> list[str]:
    return [column_key(cell[:200]) for cell in sheet.rows[top][:MAX_COLUMNS]]


def _with_repeats_merged(rows: list[Row]) -> list[Row]:
    """Rows that are the same in all the game's columns are copies of one card."""
    firsts: dict[object, Row] = {}
    for row in rows:
        first = firsts.setdefault(tuple(row.text(column) for column in row.spec.columns), row)
        if first is not row:
            first.repeats += (row.place.row or 0,)
    for row in (row for row in firsts.values() if row.repeats):
        with suppress(Mistake):  # It is reported when the row is checked.
            row.cells["copies"] = str(whole_number(row.text("copies") or 1, 0, MAX_ROWS) * (1 + len(row.repeats)))
    return list(firsts.values())


def id_for(name: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", name.casefold())))[:70].rstrip("-") or "card"


def make_ids(tables: Collection[CardTable], warnings: list[str]) -> None:
    """In tables that have no `id`, from the names."""
    taken = {row.text("id").casefold(): row for table in tables for row in table.rows}
    nameless = [table for table in tables if "id" in table.absent and "name" not in table.absent]
    for table in nameless:
        for row in table.rows:
            plain = id_for(" ".join(map(row.text, table.spec.id_from or ["name"])))
            made = next(key for n in count(1) if (key := f"{plain}-{n}" if n > 1 else plain) not in taken)
            if made != plain and row.text("name") and len(warnings) < _MOST_WARNINGS:
                other = f"row {taken[plain].place.row} has the id '{plain}', so this card's is '{made}'"
                warnings.append(f"{row.place}: {other}. Sorting would swap them, so add a column `id`, or rename one.")
            # Where there are ids, a row of sums lacks either its id or its name, and is refused.
            if _SUMS.fullmatch(plain) and len(warnings) < _MOST_WARNINGS:
                doubt = f"{quoted(row.text('name'))} looks like a row of sums, but is read as a card."
                warnings.append(
                    f"{row.place}: {doubt} Move it to another sheet, or if it is a card, add a column `id`."
                )
            row.cells["id"], taken[made] = made, row
        table.absent.discard("id")
