"""Writing a game's content, as it was played, into a new folder. The designer's own rows and columns are kept."""

import csv
import io
import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sim.base.errors import refusal, unwritable
from sim.sheets.formats.workbook_parts import is_number
from sim.sheets.loading import Content
from sim.sheets.rows.headers import SECTION
from sim.sheets.rows.quantities import AS_PLAYED
from sim.sheets.rows.table_spec import LABELS
from sim.sheets.rows.tables import CardTable


def check_new(path: Path) -> None:
    """Refuse before any game is played, rather than after a long search."""
    try:
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise refusal(path, "is there already, and is left alone. Choose a new name with --out.")
        with tempfile.TemporaryFile(dir=next(parent for parent in path.absolute().parents if parent.exists())):
            pass
    except OSError as error:
        raise unwritable(path, error) from None


def csv_bytes(grid: Sequence[Sequence[object]]) -> bytes:
    """Excel needs a byte-order mark for anything but ASCII."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(grid)
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def workbook_bytes(grids: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """Text is formatted as text, so that a spreadsheet makes no date or formula of it, or of an edit."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        text, heading = (book.add_format({"num_format": "@", "bold": is_bold}) for is_bold in (False, True))
        for name, grid in grids.items():
            sheet = book.add_worksheet(name[:31])
            for y, cells in enumerate(grid):
                for x, cell in enumerate(cells):
                    if not isinstance(cell, str):
                        sheet.write(y, x, cell)
                    elif cell:
                        sheet.write_string(y, x, cell, text if y else heading)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, max(len(grid) - 1, 0), max(map(len, grid), default=1) - 1)
            sheet.autofit()
    return file.getvalue()


def with_numbers(grid: Sequence[Sequence[str]]) -> list[list[object]]:
    """Text that a spreadsheet would show as the same whole number becomes that number."""
    return [[int(cell) if is_number(cell) else cell for cell in cells] for cells in grid]


def _grid_of(table: CardTable) -> list[list[str]]:
    """Lay a table out as it was understood: under the fields' own names, with its ids, and a row for each card."""
    keys = (key for row in table.rows for key in row.cells)
    declared = [name for name in table.spec.columns if table.spec.is_declared and name not in (*LABELS, "copies")]
    header = list(dict.fromkeys([*table.spec.required, *keys, *declared, *table.settled]))
    counts = sorted({count for row in table.rows for count in row.by_players})
    grid = [header + [f"{AS_PLAYED}{count}" for count in counts]]
    for row in table.rows:
        by_players = [str(row.by_players.get(count, row.card.copies)) for count in counts]
        grid.append([row.cells.get(key, "") for key in header] + by_players)
    return grid


def files_of(content: Content) -> dict[str, bytes]:
    """A table from a workbook goes into a workbook, where no text can turn into a date or a formula."""
    files = {}
    for name, table in content.tables.items():
        if table.sheet.in_workbook:
            files[f"{name}.xlsx"] = workbook_bytes({name: with_numbers(_grid_of(table))})
        elif table.sheet.rows or table.rows:
            files[f"{name}.csv"] = csv_bytes(_grid_of(table))
    # A saved run that lacks one of these is read as having had its old value.
    unsaid = [
        name
        for name, old in content.settings.if_unstored.items()
        if name not in content.setting_places and getattr(content.settings, name) != old
    ]
    if unsaid or any("." not in key for key in content.changes) or SECTION in content.rules_text:
        names = [*content.setting_places, *unsaid]
        lines = (f"{name} = {json.dumps(getattr(content.settings, name))}\n" for name in names)
        # What `[headers]` had settled stays settled, now that each field is under its own name.
        settled = [
            f'{SECTION}.{name}.{json.dumps(key, ensure_ascii=False)} = "{key}"\n'
            for name, table in content.tables.items()
            for key in table.settled
            if key in ("copies", table.spec.text_column)
        ]
        files["rules.toml"] = "".join([*lines, *settled]).encode()
    elif content.rules_text:
        files["rules.toml"] = content.rules_text.encode()
    return files


def write_file(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise unwritable(path, error) from None


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write a new folder, which appears whole or not at all."""
    check_new(folder)
    try:
        folder.absolute().parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.absolute().parent, prefix=".") as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            for name, content in files.items():
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(content)
            for source in list(draft.iterdir()) if folder.exists() else [draft]:
                shutil.move(source, folder)
    except OSError as error:
        raise unwritable(folder, error) from None
