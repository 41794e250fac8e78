"""Reading each of a game's tables from wherever it is: a file of its own, a sheet, a sheet of all types, or a frame."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.base.errors import BadInput, Place, hint, quoted, refusal
from sim.sheets.decks.deck_lists import DeckReader
from sim.sheets.decks.sideboards import without_sideboards
from sim.sheets.formats.csv_file import MAX_ROWS, TEXT_TABLES, Sheet, column_key, read_csv, read_lines
from sim.sheets.formats.frames import is_frame, sheet_of
from sim.sheets.formats.json_file import read_json
from sim.sheets.formats.workbooks import read_workbook
from sim.sheets.locating import (
    ALL_CARDS,
    DECK_FILES,
    TABLE_FILES,
    Location,
    is_near,
    listing,
    mending,
    named,
    near_files,
)
from sim.sheets.rows.ids import id_for, make_ids
from sim.sheets.rows.table_spec import TableSpec
from sim.sheets.rows.tables import CardTable, TableReader

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".db", ".ini")  # With what Windows adds.
_NO_TYPES = "It can hold several tables only if a column `type` says which each row belongs to."


class Gatherer:
    def __init__(self, game: str, specs: Sequence[TableSpec], reader: TableReader) -> None:
        self._specs = specs
        self._reader = reader
        self._problems = reader.problems
        self._for_all = (ALL_CARDS, game.casefold())  # What a file or a sheet with every table may be called.
        self._tables: dict[str, CardTable] = {}
        self._tried: set[str] = set()
        self.sheets: list[Sheet] = []
        # Deck lists wait for the cards. They are one sheet, or a folder with one for each deck.
        self._decks: Sheet | tuple[str, dict[str, Sheet]] | None = None

    @property
    def tables(self) -> dict[str, CardTable]:
        """Return the tables in the game's order, without those that could not be read."""
        return {spec.name: self._tables[spec.name] for spec in self._specs if spec.name in self._tables}

    @property
    def lacking(self) -> list[TableSpec]:
        return [spec for spec in self._specs if spec.name not in self._tried]

    def _take(self, spec: TableSpec, sheet: Sheet) -> None:
        self._tried.add(spec.name)
        self.sheets.append(sheet)
        if spec.id_from:
            self._decks = sheet
        elif table := self._reader.table(spec, sheet):
            self._tables[spec.name] = table

    def finish(self) -> None:
        """Give every row its id, and read the deck lists."""
        make_ids(self.tables.values(), self._reader.warnings)
        if self._decks is None or len(self._tables) < len(self._specs) - 1:
            return
        spec = next(spec for spec in self._specs if spec.id_from)
        reader = DeckReader(spec, self._reader, self.tables.values())
        table = reader.table(self._decks) if isinstance(self._decks, Sheet) else reader.table_of_files(*self._decks)
        if table:
            self._tables[spec.name] = (
                table if self._reader.headers.as_played else without_sideboards(table, self._problems)
            )
            make_ids(self.tables.values(), self._reader.warnings)

    def _take_deck_files(self, spec: TableSpec, folder: Path, shown: str) -> None:
        """A folder with the table's name, if there is one, has a file for each deck."""
        for place in named(folder, [spec.name]):
            paths = [path for path in listing(place) if path.is_file() and not is_near(path.stem, "readme")]
            lists = [path for path in paths if path.suffix.casefold() in DECK_FILES]
            within = f"{shown}/{place.name}"
            if not lists:
                continue
            if spec.name in self._tried:
                raise refusal(within, "has deck lists, and so has a table beside it. Keep only those that you edit.")
            for path in (path for path in paths if path not in lists and path.suffix.casefold() not in _PICTURES):
                fix = f"If it is a deck, save it as {path.stem}.txt. If not, take it out of this folder."
                raise refusal(f"{within}/{path.name}", f"is not read. {fix}")
            if len(lists) > MAX_ROWS:
                raise refusal(within, f"has more decks than the limit of {MAX_ROWS}. Take some out.")
            firsts: dict[str, Path] = {}
            for path in lists:
                if (first := firsts.setdefault(id_for(path.stem), path)) != path:
                    raise refusal(within, f"has both {first.name} and {path.name}. Keep only the one that you edit.")
            self._tried.add(spec.name)
            self._decks = within, {path.stem: self._file(path, within, column_key(path.stem)) for path in lists}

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
        if location.path.suffix.casefold() in TEXT_TABLES and location.path.is_file():
            if not self._take_all(self._csv(location.path, location.shown), alone=True):
                raise refusal(
                    location.path, f"is one table of several. Give the folder that holds them all. {_NO_TYPES}"
                )
            for spec in self.lacking:
                self._leave_out(spec, location.shown, f"has no {spec.name}.")
        elif location.path.is_file():
            book = self._from_book(location.path, location.shown)
            for spec in self.lacking:
                if spec.id_from:
                    self._take_deck_files(spec, location.path.parent, str(Path(location.shown).parent.as_posix()))
            for spec in self.lacking:
                fault = f"has no sheet named '{spec.name}', only {', '.join(book)}. Add or rename one."
                self._leave_out(spec, location.shown, fault)
        else:
            self._from_folder(location.path, location.shown)
        if location.folder and not self._reader.headers.as_played:
            self._check_unread_files(location.folder)

    def _csv(self, path: Path, shown: str) -> Sheet:
        return read_csv(path, shown, self._reader.headers.known(self._specs))

    def _book(self, path: Path, shown: str, wanted: Sequence[str]) -> dict[str, Sheet]:
        """The sheets of a workbook, or the tables of a JSON file."""
        if path.suffix.casefold() == ".json":
            return read_json(path, shown, wanted, self._reader.headers.known(self._specs))
        return read_workbook(path, shown, wanted)

    def _from_book(self, path: Path, shown: str) -> list[str]:
        """Take the lacking tables that it has. Returns the names of its sheets."""
        book = self._book(path, shown, [spec.name for spec in self.lacking])
        for spec in (spec for spec in self.lacking if spec.name in book):
            self._take(spec, book[spec.name])
        if any(not spec.optional for spec in self.lacking):
            if len(book) == 1 and not self._tried:
                self._take_all(next(iter(book.values())), alone=True)
            elif name := next((name for name in self._for_all if name in book and name not in self._tried), None):
                self._take_all(self._book(path, shown, [name])[name], alone=False)
        read = {column_key(sheet.title) for sheet in self.sheets}
        for key, sheet in book.items():
            meant = next((one for one in self._specs if is_near(key, one.name)), None)
            if meant is None or key in read or not sheet.in_workbook:
                continue
            if meant.name in self._tried:
                self._reader.warnings.append(f"{sheet.shown} is not read. Only a sheet named '{meant.name}' is.")
            elif meant.optional:
                self._problems.add(Place(sheet.shown), f"is not read. Name it '{meant.name}', or less like that.")
        return list(book)

    def _file(self, path: Path, folder_shown: str, name: str) -> Sheet:
        shown = f"{folder_shown}/{path.name}"
        if path.suffix.casefold() in TEXT_TABLES:
            return self._csv(path, shown)
        if path.suffix.casefold() == ".txt":
            return read_lines(path, shown)
        book = self._book(path, shown, [name])
        if len(book) > 1 and name not in book:
            raise refusal(shown, f"has no sheet named '{name}', only {', '.join(book)}. Add or rename one.")
        return book[name] if name in book else next(iter(book.values()))

    def _from_folder(self, folder: Path, shown: str) -> None:
        for spec in self.lacking:
            found = named(folder, [spec.name + suffix for suffix in (DECK_FILES if spec.id_from else TABLE_FILES)])
            try:
                if len(found) > 1:
                    raise refusal(
                        shown, f"has both {found[0].name} and {found[1].name}. Keep only the one that you edit."
                    )
                if found:
                    self._take(spec, self._file(found[0], shown, spec.name))
                if spec.id_from:
                    self._take_deck_files(spec, folder, shown)
            except BadInput as error:
                self._tried.add(spec.name)
                self._problems.extend(error.problems)
        if any(not spec.optional for spec in self.lacking) and (path := self._file_of_all(folder)):
            if path.suffix.casefold() in TEXT_TABLES:
                self._take_all(self._csv(path, f"{shown}/{path.name}"), alone=False)
            else:
                self._from_book(path, f"{shown}/{path.name}")
        for spec in self.lacking:
            fix = self._where_it_may_be(spec, folder)
            self._leave_out(spec, f"{shown}/{spec.name}.csv", f"is missing, and the game needs this table. {fix}")

    def _file_of_all(self, folder: Path) -> Path | None:
        """One with such a name, or the only CSV file."""
        found = named(folder, [name + suffix for name in self._for_all for suffix in TABLE_FILES])
        if not found and not self._tried:
            found = [path for path in listing(folder) if path.suffix.casefold() in TEXT_TABLES]
        return found[0] if len(found) == 1 else None

    def _where_it_may_be(self, spec: TableSpec, folder: Path) -> str:
        if near := near_files(folder, [spec.name]):
            return f"If it is {quoted(near[0].name)}, {mending(near[0], spec.name)}."
        if deeper := sorted([*folder.glob(f"*/{spec.name}.csv"), *folder.glob(f"*/*/{spec.name}.csv")]):
            return f"Did you mean the folder '{deeper[0].parent}'?"
        unread = [path for path in near_files(folder, self._for_all) or _tables_in(folder) if path not in self._paths]
        if len(unread) == 1 and len(self._specs) == 1:
            return f"If it is {quoted(unread[0].name)}, {mending(unread[0], spec.name)}."
        if len(unread) == 1 and unread[0].suffix.casefold() not in TEXT_TABLES:
            return f"If it is in {quoted(unread[0].name)}, export that as xlsx if need be, and name it with --cards."
        beside = f" {quoted(unread[0].name)} is there. {_NO_TYPES}" if len(unread) == 1 else ""
        header = "Deck,Card,Qty" if spec.id_from else ",".join(spec.required)
        return f"Its header: {header}{'.' if beside else ''}{beside}"

    @property
    def _paths(self) -> set[Path | None]:
        return {sheet.path for sheet in self.sheets}

    def _check_unread_files(self, folder: Path) -> None:
        """One that may be a table which the game otherwise lacks is refused. A second version of one is named."""
        said = self._paths
        for name, table in self._tables.items():
            if table.sheet.path:
                continue
            if not (table.rows):
                for path in near_files(folder, [name]):
                    fix = f"If it is the table {name}, {mending(path, name)}. If not, name it less like that."
                    self._problems.add(Place(path.as_posix()), f"is not read. {fix}")
        used = {name: table.sheet.path for name, table in self.tables.items() if table.sheet.path}
        if isinstance(self._decks, Sheet) and self._decks.path:
            used[next(spec.name for spec in self._specs if spec.id_from)] = self._decks.path
        for name, read in [*used.items(), *((name, one) for name in self._for_all for one in list(used.values())[:1])]:
            for path in sorted(set(near_files(folder, [name])) - said):
                said.add(path)
                fix = "Keep only the one that you edit."
                self._reader.warnings.append(f"{path.as_posix()} is not read, and {read.name} is. {fix}")


def _tables_in(folder: Path) -> list[Path]:
    return [path for path in listing(folder) if path.suffix.casefold() in (*TABLE_FILES, ".xls", ".numbers")]
