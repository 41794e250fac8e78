"""A workbook's sheets as grids of text. A formula gives the value that was stored with it.

calamine reads the values, but takes a cell with an error for an empty one, and makes room for a sheet of any size.
So each sheet's XML is looked over first.
"""

import datetime
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse, parse

from sim.content.fields import BECAME_DATE
from sim.content.problems import BadInput, refusal
from sim.content.sheets import Sheet, Unreadable, column_key
from sim.content.text import read_bytes, tidy

MAX_UNPACKED = 50 * 2**20
MAX_CELLS = 500_000
_ERROR = "is a formula's error. Mend the formula, or type the value"
_NO_VALUE = "is a formula with no stored value. Open the workbook in a spreadsheet, and save it again"
# Each cell that is not empty: its row and column from 0, and what is wrong with it, if anything.
Cells = Iterator[tuple[int, int, Unreadable | None]]


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _xlsx_cells(file: IO[bytes]) -> Cells:
    y, x = 0, -1
    for _, element in iterparse(file):
        if _local(element.tag) == "row":
            y, x = int(element.get("r", y + 1)), -1
            element.clear()
        elif _local(element.tag) == "c":
            x += 1
            if place := re.fullmatch(r"([A-Z]{1,3})([0-9]+)", element.get("r", "")):
                y, x = int(place[2]) - 1, sum(26**i * (ord(c) - 64) for i, c in enumerate(place[1][::-1])) - 1
            parts = {_local(part.tag): part.text or "" for part in element}
            if element.get("t") == "e":
                yield y, x, Unreadable.because(parts.get("v", "#"), _ERROR)
            elif "f" in parts and not parts.get("v") and element.get("t") not in ("str", "inlineStr"):
                yield y, x, Unreadable.because(f"={parts['f']}", _NO_VALUE)
            elif parts:
                yield y, x, None


def _ods_cells(file: IO[bytes], sheet: str) -> Cells:
    inside, y = False, 0
    for event, element in iterparse(file, ("start", "end")):
        if event == "start" and _local(element.tag) == "table":
            inside = _attributes(element).get("name") == sheet
        elif event == "end" and _local(element.tag) == "table-row":
            x, height = 0, int(_attributes(element).get("number-rows-repeated", 1)) * inside
            for cell in element if inside else ():
                width = int(_attributes(cell).get("number-columns-repeated", 1))
                if len(cell) or "value-type" in _attributes(cell):
                    broken = (
                        Unreadable.because("".join(cell.itertext()), _ERROR)
                        if "error" in cell.attrib.values()
                        else None
                    )
                    yield from ((y + down, x + along, broken) for down in range(height) for along in range(width))
                x += width
            y += height
            element.clear()


def _cells_of(archive: zipfile.ZipFile, sheet: str) -> Cells:
    if "content.xml" in archive.namelist():
        return _ods_cells(archive.open("content.xml"), sheet)
    listed = (_attributes(element) for element in parse(archive.open("xl/workbook.xml")).iter())
    link = next(entry["id"] for entry in listed if entry.get("name") == sheet and "id" in entry)
    target = next(
        e.attrib["Target"] for e in parse(archive.open("xl/_rels/workbook.xml.rels")).iter() if e.get("Id") == link
    )
    return _xlsx_cells(archive.open(posixpath.normpath(posixpath.join("/xl", target))[1:]))


def _broken_cells(cells: Cells, shown: str) -> dict[tuple[int, int], Unreadable]:
    broken, height, width = {}, 0, 0
    for count, (y, x, fault) in enumerate(cells):
        height, width = max(height, y + 1), max(width, x + 1)
        if max(height * width, count) > MAX_CELLS:
            raise refusal(
                shown, f"spans more than {MAX_CELLS:,} cells, at row {y + 1}. Clear what lies far from the table."
            )
        if fault is not None:
            broken[y, x] = fault
    return broken


def _cell_text(cell: object) -> str:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable.because(str(cell), BECAME_DATE)
    return f"{cell:.15g}" if isinstance(cell, float) else tidy(str(cell))


def read_workbook(path: Path, shown: str, wanted: Collection[str]) -> dict[str, Sheet]:
    """By name. Only those that are `wanted`, or the only one, have their rows read."""
    from python_calamine import CalamineError, CalamineWorkbook

    content, sheets = read_bytes(path, shown), {}
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise refusal(shown, f"unpacks to more than {MAX_UNPACKED // 2**20} MB. Move other data to another file.")
        names = _names(archive)
        read = [name for name in names if column_key(name) in wanted or len(names) == 1]
        # calamine reads every sheet of an ods file as it opens it.
        looked = names if "content.xml" in archive.namelist() else read
        faults = {name: _broken_cells(_cells_of(archive, name), f"{shown}, sheet {name}") for name in looked}
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in names:
            grid = book.get_sheet_by_name(name).to_python(skip_empty_area=False) if name in read else []
            rows = [[_cell_text(cell) for cell in row] for row in grid]
            for (y, x), fault in faults[name].items() if name in read else ():
                rows += [[] for _ in range(y + 1 - len(rows))]
                rows[y] += [""] * (x + 1 - len(rows[y]))
                rows[y][x] = fault
            sheets[column_key(name)] = Sheet(f"{shown}, sheet {name}", rows, in_workbook=True)
    except BadInput:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        KeyError,
        StopIteration,
        ValueError,
        RuntimeError,
    ) as error:
        raise refusal(shown, f"cannot be opened as a workbook ({error}). Save it again as xlsx.") from None
    return sheets


def _names(archive: zipfile.ZipFile) -> list[str]:
    part, tag = ("content.xml", "table") if "content.xml" in archive.namelist() else ("xl/workbook.xml", "sheet")
    names = []
    for _, element in iterparse(archive.open(part)):
        names += [_attributes(element)["name"]] if _local(element.tag) == tag else []
        element.clear()
    return names
