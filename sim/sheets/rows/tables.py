"""A grid of text as the rows of a table, with columns found by name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.base.errors import Mistake, Place, Problems, hint, quoted
from sim.sheets.cell_types import complaints, copies_in, words
from sim.sheets.formats.csv_file import MAX_COLUMNS, MAX_ROWS, Body, Sheet, Unreadable, column_key
from sim.sheets.rows import quantities
from sim.sheets.rows.headers import TYPE_HEADERS, Headers, check_header, fields_in, find_header
from sim.sheets.rows.section_rows import Columns, Sifter
from sim.sheets.rows.table_spec import TableSpec

MAX_CHARACTERS = 500_000


@dataclass
class Row:
    """One card's row. `cells` has the designer's own columns too. `card` stays None if a cell is faulty.

    `repeats` are the further rows of the sheet that say the same, and are counted among its copies. If those go
    `by_players`, its cell of copies is filled in once the players are seated.
    """

    spec: TableSpec
    place: Place
    cells: dict[str, str]
    card: Any = None
    set_by: dict[str, Place] = field(default_factory=dict)
    repeats: tuple[int, ...] = ()
    by_players: quantities.ByPlayers = field(default_factory=dict)

    def text(self, column: str) -> str:
        return self.cells.get(column, "") if column in self.spec.columns else ""

    def at(self, column: str) -> Place:
        """An entry of a deck list may have come from one cell, which its place then names."""
        return self.set_by.get(column) or (self.place if self.place.column else self.place.at(column))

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
                problems.add(self.at(column), cell.fault)
        for name in words(self.text("locked")):
            if name.casefold() not in columns:
                problems.add(self.at("locked"), f"there is no field {quoted(name)}. {hint(name, columns)}")


@dataclass(frozen=True)
class CardTable:
    """A table of cards.

    `top` is the header's place among the sheet's rows. With no `header`, its rows are not those of the sheet.
    """

    spec: TableSpec
    sheet: Sheet
    rows: list[Row]
    absent: set[str]
    top: int = 0
    header: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # Of the columns, as the designer headed them.
    settled: tuple[str, ...] = ()  # The fields of which `[headers]` speaks.
    passed_over: tuple[str, ...] = ()  # Its headings and sums, each with its place.
    goes_by_players: bool = False
    files: Mapping[str, Path] = field(default_factory=dict)  # If it is a folder: each of its files, by its path there.

    @property
    def shown(self) -> str:
        return self.sheet.shown


@dataclass
class TableReader:
    """Titles above a header, and rows with nothing in the game's columns, are passed over."""

    headers: Headers
    problems: Problems
    warnings: list[str]

    def table(self, spec: TableSpec, sheet: Sheet) -> CardTable | None:
        """Read a sheet as a table. Returns None if there is no header to go by."""
        if (top := self._top(sheet, [spec])) is None:
            return None
        return self.read(spec, sheet, top, list(enumerate(sheet.rows[top + 1 :], top + 2)), set())

    def by_type(self, specs: Sequence[TableSpec], sheet: Sheet) -> dict[str, CardTable] | None:
        """Several tables from one sheet. None if no column says which table each row belongs to."""
        kinds = {column_key(word): spec for spec in specs for word in (spec.kind, spec.name)}
        if (top := find_header(sheet, specs, self.headers)) is None:
            return None
        keys = keys_of(sheet, top)
        given = self.headers.type_header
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
        parts: dict[str, Body] = {spec.name: [] for spec in specs}
        columns = replace(_columns_of(specs[0], layouts[specs[0].name]), played=sorted({*played, x}), required=[x])
        sifter = Sifter(sheet.rows[top], columns, sheet.shown, self.problems)
        for number, row in sifter.cards_in([one for one in body if any(one[1][i] for i in played)]):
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
                tables[spec.name] = CardTable(spec, sheet, [], set(), top, tuple(layouts[spec.name]), tuple(keys))
            elif table := self.read(
                spec, sheet, top, parts[spec.name], {keys[i] for i in (*foreign, x)} - set(spec.columns)
            ):
                tables[spec.name] = replace(table, passed_over=(*_told(sheet, sifter), *table.passed_over))
        return tables

    def _doubt_foreign(self, spec: TableSpec, sheet: Sheet, body: Body, columns: Mapping[int, str]) -> None:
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

    def read(self, spec: TableSpec, sheet: Sheet, top: int, body: Body, others: set[str]) -> CardTable | None:
        """The table that these rows make. `others` are columns that serve other tables of the same sheet."""
        problems = self.problems
        at_top = Place(sheet.shown, top + 1)
        if any(sheet.rows[top][MAX_COLUMNS:]):
            problems.add(at_top, f"has more than {MAX_COLUMNS} columns. Take some out.")
            return None
        keys = keys_of(sheet, top)
        header = fields_in(spec, keys, self.headers)
        # A header that only another table has settles nothing here.
        given = [name for name, text in self.headers.of(spec).items() if not text or column_key(text) in keys]
        if "name" not in (*header, *given) and spec.is_declared and _begins_with_names(spec, header, body):
            header[0] = "name"
        places = _columns_of(spec, header)
        body = [
            (n, row) for n, row in body if any(row[x] for x in places.played if x < len(row)) or any(row[len(header) :])
        ]
        if len(body) > MAX_ROWS:
            problems.add(Place(sheet.shown), f"has {len(body)} rows, and the limit is {MAX_ROWS}. Take some out.")
            return None
        sifter = Sifter(sheet.rows[top], places, sheet.shown, problems)
        if not self.headers.as_played:
            body = sifter.cards_in(body)
        rows = [self._row(spec, Place(sheet.shown, number), header, cells, others) for number, cells in body]
        if (size := sum(len(row.text(column)) for row in rows for column in spec.columns)) > MAX_CHARACTERS:
            message = (
                f"has {size:,} characters in the game's columns, and the limit is {MAX_CHARACTERS:,}. Take some out."
            )
            problems.add(Place(sheet.shown), message)
            return None
        columns = {name: [row.cells[name] for row in rows] for name in header if name and name not in others}
        by_players = self._read_copies(spec, rows, columns, "copies" in given, at_top, way_out(spec, header, keys))
        settled = {*others, *given, *by_players, *((*spec.columns, *keys) if self.headers.as_played else ())}
        absent = check_header(spec, header, columns, settled, at_top, problems)
        return CardTable(
            spec,
            sheet,
            with_repeats_merged(rows),
            absent,
            top,
            tuple(header),
            tuple(keys),
            tuple(given),
            _told(sheet, sifter),
            bool(by_players),
        )

    def _row(self, spec: TableSpec, place: Place, header: list[str], cells: list[str], others: set[str]) -> Row:
        if stray := next((cell for cell in cells[len(header) :] if cell), None):
            fault = f"{quoted(stray)} lies past the last column. Put quotes round a cell that has a comma."
            self.problems.add(place, fault)
        named = {}
        for x, key in enumerate(header):
            cell = cells[x] if x < len(cells) else ""
            if key not in others:
                named[key or f"number {x + 1}"] = cell if self.headers.as_played else spec.plain(key, cell)
        return Row(spec, replace(place, card=named.get("name", "")[:80]), named)

    def _read_copies(
        self,
        spec: TableSpec,
        rows: list[Row],
        columns: Mapping[str, list[str]],
        is_settled: bool,
        top: Place,
        advice: str,
    ) -> list[str]:
        """Fill in the copies that go by the number of players. Returns the headers of the columns that gave them."""
        free = [name for name in columns if name not in spec.columns]
        names = [name for name in free if name.startswith(quantities.AS_PLAYED) and quantities.players_in(name)]
        may_guess = not (names or is_settled or self.headers.as_played)
        if may_guess:
            names = [name for name in free if quantities.players_in(name)]
            if not quantities.looks_like_counts([cell for name in names for cell in columns[name]]):
                names = []
            quantities.check_unread(spec.name, columns, [] if names else free, top, self.problems)
        cells = [(row.place, row.cells) for row in rows]
        if names and rows:
            found = quantities.by_columns(names, cells, top, advice, self.problems)
        elif may_guess and (names := [name for name in free if quantities.says_for_whom(name, columns[name])]):
            found = quantities.by_cells(names, cells, advice, self.problems)
        else:
            return []
        for row, by_players in zip(rows, found, strict=True):
            row.by_players = by_players
            row.cells = {name: cell for name, cell in row.cells.items() if name not in names}
        return names


def way_out(spec: TableSpec, header: Sequence[str], keys: Sequence[str]) -> str:
    """What to write if the copies are not meant to go by the number of players."""
    key = keys[header.index("copies")] if "copies" in header else ""
    return f'If the copies do not go by the players, write copies = "{key}" {quantities.settled_in(spec.name)}.'


def keys_of(sheet: Sheet, top: int) -> list[str]:
    return [column_key(cell[:200]) for cell in sheet.rows[top][:MAX_COLUMNS]]


def _columns_of(spec: TableSpec, header: list[str]) -> Columns:
    places = {name: x for x, name in reversed(list(enumerate(header))) if name in spec.columns}
    return Columns(
        played=[x for x, name in enumerate(header) if name in places and name not in spec.checkboxes]
        or list(places.values()),
        required=[places[name] for name in spec.required if name in places],
        id=places.get("id"),
        name=places.get("name"),
        copies=places.get("copies"),
        text=places.get(spec.text_column),
    )


def _begins_with_names(spec: TableSpec, header: list[str], body: Body) -> bool:
    """Whether the first column is not the game's, and has other text in each row, as one headed `Creature` has."""
    cells = [row[0] for _, row in body if any(row)]
    is_text = all(cell and not quantities.is_a_count(cell) for cell in cells)
    return header[0] not in spec.columns and "id" not in header and is_text and len(set(cells)) == len(cells)


def _told(sheet: Sheet, sifter: Sifter) -> tuple[str, ...]:
    return tuple(f"{Place(sheet.shown, n)}: {quoted(label)}" for n, label in sorted(sifter.passed_over.items()))


def with_repeats_merged(rows: list[Row]) -> list[Row]:
    """Rows that are the same in all the game's columns, but perhaps for their copies, are one card."""
    firsts: dict[tuple[str, ...], Row] = {}
    for row in rows:
        first = firsts.setdefault(tuple(row.text(name) for name in row.spec.columns if name != "copies"), row)
        if first is row:
            continue
        first.repeats += (row.place.row or 0,)
        by_players = Counter(first.by_players)
        by_players.update(row.by_players)
        first.by_players = dict(by_players)
        first.cells["copies"] = _added(first.text("copies"), row.text("copies"))
    return list(firsts.values())


def _added(*cells: str) -> str:
    """The sum of these copies; or a faulty one, which is reported when its row is checked."""
    total = 0
    for cell in cells:
        if isinstance(cell, Unreadable):
            return cell
        try:
            total += copies_in(cell or 1, MAX_ROWS)
        except Mistake:
            return cell
    return str(total)
