"""A copy of the designer's own files, in which only the cells and settings that were edited differ."""

from dataclasses import dataclass
from pathlib import Path

import tomlkit
from xlsxwriter.utility import xl_rowcol_to_cell

from sim.sheets.editing.as_played import files_of
from sim.sheets.editing.csv_edits import edited_csv
from sim.sheets.editing.ods_edits import CONTENT, edit_ods
from sim.sheets.editing.xlsx_edits import edit_xlsx
from sim.sheets.formats.csv_file import TEXT_TABLES, Sheet, column_key
from sim.sheets.formats.text import read_bytes
from sim.sheets.formats.workbook_parts import Parts
from sim.sheets.loading import Content
from sim.sheets.rows.tables import CardTable, Row


@dataclass(frozen=True)
class Copy:
    """An edited copy of a designer's files.

    `overwritten` names the cells whose formulas gave way to values. Other formulas may be `stale`.
    """

    files: dict[str, bytes]
    overwritten: list[str]
    stale: bool


def _cell(sheet: Sheet, y: int, x: int) -> str:
    return sheet.rows[y][x] if y < len(sheet.rows) and x < len(sheet.rows[y]) else ""


def _is_new(table: CardTable, row: Row) -> bool:
    return (row.place.row or 0) > len(table.sheet.rows)


def _is_editable(table: CardTable) -> bool:
    """Whether each edit of it has one cell of its file to go to."""
    edited = {name for row in table.rows for name in row.set_by}
    if table.sheet.path is None:
        return not (table.sheet.rows or edited)  # DataFrames have no file to copy.
    has_cells = bool(table.header) and table.sheet.path.suffix.casefold() != ".json"
    return not edited or (has_cells and not (table.goes_by_players and "copies" in edited))


def _edits_of(tables: list[CardTable]) -> dict[tuple[int, int], str]:
    """Find the cells to change, for tables that share a sheet. A field with no column gets one after all the others."""
    sheet = tables[0].sheet
    edits = dict[tuple[int, int], str]()
    added = dict[str, int]()
    rows = [(table, row) for table in tables for row in table.rows]
    width = max(map(len, sheet.rows))
    # Ids that were made from the names must be written out once the two differ.
    renamed = any(row.set_by.keys() & {"id", "name"} and not _is_new(table, row) for table, row in rows)
    for table, row in rows:
        y = (row.place.row or 0) - 1
        fields = [name for name in row.set_by if name != "id" or "id" in table.header]
        for name in fields + (["id"] if renamed and "id" not in table.header else []):
            if name not in table.header:
                edits[table.top, added.setdefault(name, width + len(added))] = name
            x = table.header.index(name) if name in table.header else added[name]
            edits |= {(number - 1, x): row.cells[name] for number in (y + 1, *row.repeats)}
        if "copies" in row.set_by:
            # Each repeated row would count that many again.
            played = [x for x, name in enumerate(table.header) if name in table.spec.columns] + list(added.values())
            edits |= {(number - 1, x): "" for number in row.repeats for x in played}
        if _is_new(table, row):
            edits |= {(y, x): text for x, text in _type_cells(table)}
    return {at: text for at, text in edits.items() if text != _cell(sheet, *at)}


def _type_cells(table: CardTable) -> list[tuple[int, str]]:
    """What says that a row belongs to this table, in a sheet that serves several."""
    first = table.sheet.rows[(table.rows[0].place.row or 0) - 1]
    spec = table.spec
    own = (
        (x, text) for x, (name, text) in enumerate(zip(table.header, first, strict=False)) if name not in spec.columns
    )
    return [(x, text) for x, text in own if column_key(text) in (column_key(spec.kind), spec.name)]


def _findable(path: Path, game: str, tables: list[CardTable]) -> str:
    """A name under which the only file of a folder is read, so that `--cards` can be given the folder."""
    names = [table.spec.name for table in tables]
    stem = path.stem.casefold()
    if names == [stem] or stem == game.casefold():
        return path.name
    if path.suffix.casefold() not in TEXT_TABLES:
        return game + path.suffix
    return f"{names[0] if len(names) == 1 else 'cards'}.csv"


class Originals:
    """The files are read before a search, so that the designer may go on editing them meanwhile."""

    def __init__(self, game: str, content: Content) -> None:
        paths = [*(table.sheet.path for table in content.tables.values()), content.rules_path]
        paths += [path for table in content.tables.values() for path in table.files.values()]
        self._game = game
        self._bytes = {path: read_bytes(path, str(path)) for path in dict.fromkeys(paths) if path}

    def _rules(self, content: Content) -> dict[str, bytes]:
        path = content.rules_path
        names = [column_key(key) for key in content.changes if "." not in key]
        if not names:
            return {path.name: self._bytes[path]} if path else {}
        document = tomlkit.parse(content.rules_text)
        keys = {column_key(key): key for key in document}
        for name in names:
            document[keys.get(name, name)] = getattr(content.settings, name)
        end = "\r\n" if path and b"\r\n" in self._bytes[path] else "\n"
        return {path.name if path else "rules.toml": document.as_string().replace("\n", end).encode()}

    def _file(self, path: Path, name: str, tables: list[CardTable]) -> Copy:
        content = self._bytes[path]
        sheet = tables[0].sheet
        titles = dict.fromkeys(table.sheet.title for table in tables)
        edits = {title: _edits_of([table for table in tables if table.sheet.title == title]) for title in titles}
        if not any(edits.values()):
            return Copy({name: content}, [], False)
        if not sheet.in_workbook:
            return Copy({name: edited_csv(content, sheet, edits[sheet.title])}, [], False)
        parts = Parts(content)
        edit = edit_ods if CONTENT in parts else edit_xlsx
        lost = [
            f"{title}!{xl_rowcol_to_cell(*at)}"
            for title, cells in edits.items()
            if cells
            for at in edit(parts, title, cells)
        ]
        return Copy({name: parts.packed()}, lost, parts.has_formulas())

    def edited(self, content: Content) -> Copy:
        """Copy the files with the cells that differ in `content`.

        `content` was made from these files, by `changed` and `with_copy`.
        """
        if not all(map(_is_editable, content.tables.values())):
            return Copy(files_of(content), [], False)
        by_file: dict[Path, list[CardTable]] = {}
        for table in content.tables.values():
            if table.sheet.path:
                by_file.setdefault(table.sheet.path, []).append(table)
        copies = [
            self._file(path, path.name if len(by_file) > 1 else _findable(path, self._game, tables), tables)
            for path, tables in by_file.items()
        ]
        files = {name: data for copy in copies for name, data in copy.files.items()}
        files |= {name: self._bytes[path] for table in content.tables.values() for name, path in table.files.items()}
        return Copy(
            files | self._rules(content),
            [cell for copy in copies for cell in copy.overwritten],
            any(copy.stale for copy in copies),
        )
