"""A workbook's sheets as grids of text. A formula gives the value that was stored with it."""

import zipfile
import zlib
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from xml.parsers.expat import ExpatError

from sim.base.errors import BadInput, refusal
from sim.sheets.formats.archives import repack, unpack
from sim.sheets.formats.csv_file import MAX_CELLS, Sheet, Unreadable, column_key, value_text
from sim.sheets.formats.text import read_bytes
from sim.sheets.formats.workbook_scan import Outline, Survey

_MERGED = Unreadable.because("", "is merged with another cell. Unmerge them, and fill in each")
_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, LookupError, ValueError, RuntimeError, EOFError, OverflowError)


def _marked(rows: list[list[str]], outline: Outline) -> list[list[str]]:
    """Return the rows with the cells that only seem to be empty marked."""
    for (y, x), fault in outline.broken.items():
        rows += [[] for _ in range(y + 1 - len(rows))]
        rows[y] += [""] * (x + 1 - len(rows[y]))
        rows[y][x] = fault
    filled = [any(row) for row in rows]
    merged = (
        (y, x, down[0], along[0])
        for down, along in outline.merged
        if along and outline.width
        for y in down[: outline.height]
        for x in along[: outline.width]
    )
    for y, x, top, left in islice(merged, MAX_CELLS):
        if y < len(rows) and x < len(rows[y]) and filled[y] and rows[top][left : left + 1] != [""]:
            rows[y][x] = rows[y][x] or _MERGED
    return rows


def _sheets(path: Path, shown: str, wanted: Collection[str]) -> dict[str, Sheet]:
    from python_calamine import CalamineWorkbook

    parts = unpack(read_bytes(path, shown), shown)
    outlines = Survey(parts, shown).outlines(wanted)
    book = CalamineWorkbook.from_filelike(repack(parts))
    sheets = dict[str, Sheet]()
    for name, outline in outlines.items():
        rows: list[list[str]] = []
        if outline:
            if column_key(name) in sheets:
                raise refusal(shown, f"has two sheets that read as '{column_key(name)}'. Rename or remove one.")
            grid = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            rows = _marked([[value_text(cell) if cell != "" else "" for cell in row] for row in grid], outline)
        sheets[column_key(name)] = Sheet(f"{shown}, sheet {name}", rows, path, name)
    return sheets


def read_workbook(path: Path, shown: str, wanted: Collection[str]) -> dict[str, Sheet]:
    """Read a workbook's sheets, by name. Only those that are `wanted`, or the only one, have their rows read."""
    from python_calamine import CalamineError

    try:
        return _sheets(path, shown, wanted)
    except BadInput:
        raise
    except BaseException as error:
        # A panic in calamine comes as a BaseException, of a class that cannot be imported.
        if not isinstance(error, (CalamineError, *_DAMAGE)) and type(error).__name__ != "PanicException":
            raise
        message = f"cannot be opened as a workbook ({str(error)[:100]}). Save it again as xlsx, with no password."
        raise refusal(shown, message) from None
