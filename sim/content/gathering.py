"""Reading each of a game's tables from wherever it is: a file of its own, a sheet, a sheet of all types, or a frame."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.base.errors import BadInput, Place, hint, quoted, refusal
from sim.content.csv_file import Sheet, column_key, read_csv
from sim.content.frames import is_frame, sheet_of
from sim.content.locating import ALL_CARDS, TABLE_FILES, Location, is_near, listing, mending, named, near_files
from sim.content.table_spec import TableSpec
from sim.content.tables import CardTable, TableReader
from sim.content.workbooks import read_workbook

_NO_TYPES = "It can hold several tables only if a column `type` says which each row belongs to."


class Gatherer:
    def __init__(self, game: str, specs: Sequence[TableSpec], reader: TableReader) -> None:
        self._specs, self._reader, self._problems = specs, reader, reader.problems
        self._for_all = (ALL_CARDS, game.casefold())  # What a file or a sheet with every table may be called.
        self._tables: dict[str, CardTable] = {}
        self._tried: set[str] = set()
        self.sheets: list[Sheet] = []

    @property
    def tables(self) -> dict[str, CardTable]:
        """In the game's order, without those that could not be read."""
        return {spec.name: self._tables[spec.name] for spec in self._specs if spec.name in self._tables}

    @property
    def lacking(self) -> list[TableSpec]:
        return [spec for spec in self._specs if spec.name not in self._tried]

    def _take(self, spec: TableSpec, sheet: Sheet) -> None:
        self._tried.add(spec.name)
        self.sheets.append(sheet)
        if table := self._reader.table(spec, sheet):
            self._tables[spec.name] = table

    def _take_all(self, sheet: Sheet, alone: bool) -> bool:
        """Whether it has the lacking tables. If it is `alone`, it may be the one table that the game needs."""
        needed = [spec for spec in self.lacking if not spec.optional]
        if len(self.lacking) > 1 and (found := self._reader.by_type(self.lacking, sheet)) is not None:
            self._tried |= {spec.name for spec in self.lacking}
            self._tables |= found
            self.sheets.append(sheet)
            return True
        if alone and len(needed) == 1 and not self._tried:
            self._take(needed[0], sheet)
            return True
        return False

    def _leave_out(self, spec: TableSpec, place: str, message: str) -> None:
        if spec.optional:
            self._tables[spec.name] = CardTable(spec, Sheet(place, []), [], set())
        else:
            self._problems.add(Place(place), message)

    def from_frames(self, cards: Any) -> None:
        if is_frame(cards):
            if not self._take_all(sheet_of(cards, "the DataFrame"), alone=True):
                example = f"cards={{'{self._specs[0].name}': frame}}" if self._specs else "no cards"
                raise refusal("cards", f"is one DataFrame. {_NO_TYPES} Or give {example}.")
            return
        specs = {spec.name: spec for spec in self._specs}
        for name, frame in cards.items():
            if name not in specs:
                raise refusal("cards", f"this game has no table {quoted(name)}. {hint(str(name), specs)}")
            self._take(specs[name], sheet_of(frame, f"the DataFrame '{name}'"))

    def from_files(self, location: Location) -> None:
        if location.path.suffix.casefold() == ".csv" and location.path.is_file():
            if not self._take_all(self._csv(location.path, location.shown), alone=True):
                raise refusal(
                    location.path, f"is one table of several. Give the folder that holds them all. {_NO_TYPES}"
                )
            self._leave_out_the_rest(location.shown)
        elif location.path.is_file():
            self._from_workbook(location.path, location.shown)
        else:
            self._from_folder(location.path, location.shown)
        if location.folder and not self._reader.headers.exact:
            self._reader.warnings += self._unread_files(location.folder)

    def _leave_out_the_rest(self, shown: str) -> None:
        for spec in self.lacking:
            self._leave_out(spec, shown, f"has no {spec.name}.")

    def _csv(self, path: Path, shown: str) -> Sheet:
        return read_csv(path, shown, self._reader.headers.known(self._specs))

    def _from_workbook(self, path: Path, shown: str) -> None:
        book = read_workbook(path, shown, [spec.name for spec in self.lacking])
        for spec in (spec for spec in self.lacking if spec.name in book):
            self._take(spec, book[spec.name])
        if any(not spec.optional for spec in self.lacking):
            if len(book) == 1 and not self._tried:
                self._take_all(next(iter(book.values())), alone=True)
            elif name := next((name for name in self._for_all if name in book), None):
                self._take_all(read_workbook(path, shown, [name])[name], alone=False)
        for spec in self.lacking:
            self._leave_out(
                spec, shown, f"has no sheet named '{spec.name}', only {', '.join(book)}. Add or rename one."
            )
        read = {column_key(sheet.title) for sheet in self.sheets}
        for key, sheet in book.items():
            if key not in read and (meant := next((one.name for one in self._specs if is_near(key, one.name)), None)):
                self._reader.warnings.append(f"{sheet.shown} is not read. Only a sheet named '{meant}' is.")

    def _file(self, path: Path, folder_shown: str, name: str) -> Sheet:
        shown = f"{folder_shown}/{path.name}"
        if path.suffix.casefold() == ".csv":
            return self._csv(path, shown)
        book = read_workbook(path, shown, [name])
        if len(book) > 1 and name not in book:
            raise refusal(shown, f"has no sheet named '{name}', only {', '.join(book)}. Add or rename one.")
        return book[name] if name in book else next(iter(book.values()))

    def _from_folder(self, folder: Path, shown: str) -> None:
        for spec in self.lacking:
            found = named(folder, [spec.name + suffix for suffix in TABLE_FILES])
            try:
                if len(found) > 1:
                    raise refusal(
                        shown, f"has both {found[0].name} and {found[1].name}. Keep only the one that you edit."
                    )
                if found:
                    self._take(spec, self._file(found[0], shown, spec.name))
            except BadInput as error:
                self._tried.add(spec.name)
                self._problems.extend(error.problems)
        if any(not spec.optional for spec in self.lacking) and (path := self._file_of_all(folder)):
            self._take_all(self._file(path, shown, path.stem.casefold()), alone=False)
        for spec in self.lacking:
            fix = self._where_it_may_be(spec, folder)
            self._leave_out(spec, f"{shown}/{spec.name}.csv", f"is missing, and the game needs this table. {fix}")

    def _file_of_all(self, folder: Path) -> Path | None:
        """One with such a name, or the only CSV file."""
        found = named(folder, [name + suffix for name in self._for_all for suffix in TABLE_FILES])
        if not found and not self._tried:
            found = [path for path in listing(folder) if path.suffix.casefold() == ".csv"]
        return found[0] if len(found) == 1 else None

    def _where_it_may_be(self, spec: TableSpec, folder: Path) -> str:
        if near := near_files(folder, [spec.name]):
            return f"If it is {quoted(near[0].name)}, {mending(near[0], spec.name)}."
        if deeper := sorted([*folder.glob(f"*/{spec.name}.csv"), *folder.glob(f"*/*/{spec.name}.csv")]):
            return f"Did you mean the folder '{deeper[0].parent}'?"
        unread = [path for path in near_files(folder, self._for_all) or _tables_in(folder) if path not in self._paths]
        if len(unread) == 1 and len(self._specs) == 1:
            return f"If it is {quoted(unread[0].name)}, {mending(unread[0], spec.name)}."
        if len(unread) == 1 and unread[0].suffix.casefold() != ".csv":
            return f"If it is in {quoted(unread[0].name)}, export that as xlsx if need be, and name it with --cards."
        beside = f" {quoted(unread[0].name)} is there. {_NO_TYPES}" if len(unread) == 1 else ""
        return f"Its header: {','.join(spec.required)}{'.' if beside else ''}{beside}"

    @property
    def _paths(self) -> set[Path | None]:
        return {sheet.path for sheet in self.sheets}

    def _unread_files(self, folder: Path) -> Iterator[str]:
        read: Mapping[str, Sheet] = {name: table.sheet for name, table in self.tables.items()}
        tables = {name: near_files(folder, [name]) for name, sheet in read.items() if sheet.path or not sheet.rows}
        said = self._paths
        for name, paths in (*tables.items(), ("", near_files(folder, self._for_all) if tables else [])):
            for path in (path for path in paths if path not in said):
                said.add(path)
                if name and not read[name].path:
                    yield f"{path.as_posix()} is not read. If it is the table {name}, {mending(path, name)}."
                else:
                    used = read[name or next(iter(tables))].path
                    instead = used and used.name
                    yield f"{path.as_posix()} is not read, and {instead} is. Keep only the one that you edit."


def _tables_in(folder: Path) -> list[Path]:
    return [path for path in listing(folder) if path.suffix.casefold() in (*TABLE_FILES, ".xls", ".numbers")]
