"""Changing some cells of an xlsx or xlsm workbook. Libraries that rewrite one drop its formulas' stored values."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product
from xml.etree.ElementTree import Element, SubElement

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_range, xl_rowcol_to_cell

from sim.sheets.editing.csv_edits import Edits
from sim.sheets.formats.workbook_parts import Parts, is_number, local, named

_BOOK = "xl/workbook.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_CHAIN = "xl/calcChain.xml"
_COLUMN = r"\$?[A-Z]{1,3}"
_ROW = r"\$?[0-9]+"
# Text, a quoted sheet's name and a table's column come first, so that nothing in them is taken for a reference.
_REFERENCE = re.compile(
    rf""""[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.$])({_COLUMN}{_ROW}|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(!\[])"""
)
Position = tuple[int, int]


def _moved(formula: str, down: int, along: int) -> str:
    """Return a formula as it would be if it were filled down and along."""

    def step(found: re.Match[str]) -> str:
        if found[0].startswith("$"):
            return found[0]
        if found[0].isdecimal():
            return str(int(found[0]) + down)
        return str(xl_col_to_name(xl_cell_to_rowcol(f"{found[0]}1")[1] + along))

    return _REFERENCE.sub(lambda found: re.sub(f"{_COLUMN}|{_ROW}", step, found[0]) if found[1] else found[0], formula)


def _corners(reference: str) -> tuple[int, int, int, int]:
    corners = reference.split(":")
    return *xl_cell_to_rowcol(corners[0]), *xl_cell_to_rowcol(corners[-1])


class _Worksheet:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._data = named(root, "sheetData")[0]
        self._prefix = self._data.tag.removesuffix("sheetData")
        self._rows = dict[int, Element]()
        self._cells = dict[Position, Element]()
        y = -1
        for row in self._data:
            y = int(row.get("r", y + 2)) - 1
            x = -1
            self._rows[y] = row
            row.set("r", str(y + 1))  # A place may be left unsaid, but not once something is put before it.
            for cell in named(row, "c"):
                x = xl_cell_to_rowcol(cell.attrib["r"])[1] if "r" in cell.attrib else x + 1
                self._cells[y, x] = cell
                cell.set("r", xl_rowcol_to_cell(y, x))

    def _formulas(self) -> Iterator[tuple[Position, Element]]:
        return ((at, formula) for at, cell in self._cells.items() for formula in named(cell, "f"))

    def _unshare(self, origin: Position, first: Element) -> None:
        """Excel keeps a filled-down formula in its first cell alone, so the others need their own before that goes."""
        for (y, x), formula in self._formulas():
            if formula is not first and formula.get("t") == "shared" and formula.get("si") == first.get("si"):
                formula.text = _moved(first.text or "", y - origin[0], x - origin[1])
                del formula.attrib["t"], formula.attrib["si"]

    def drop_formulas(self, edits: Edits) -> list[Position]:
        """Remove the formulas that fill an edited cell. The other cells of an array formula keep their values."""
        dropped = []
        for at, formula in list(self._formulas()):
            filled = [at]
            if formula.get("t") == "array" and "ref" in formula.attrib:
                top, left, bottom, right = _corners(formula.attrib["ref"])
                filled = [(y, x) for y, x in self._cells if top <= y <= bottom and left <= x <= right]
            if any(position in edits for position in filled):
                if formula.get("t") == "shared" and formula.text:
                    self._unshare(at, formula)
                self._cells[at].remove(formula)
                self._cells[at].attrib.pop("cm", None)
                dropped += filled
        return dropped

    def _cell(self, y: int, x: int) -> Element:
        if y not in self._rows:
            self._rows[y] = Element(f"{self._prefix}row", r=str(y + 1))
            self._data.insert(sum(other < y for other in self._rows), self._rows[y])
        if (y, x) not in self._cells:
            self._cells[y, x] = Element(f"{self._prefix}c", r=xl_rowcol_to_cell(y, x))
            self._rows[y].insert(sum(at in self._cells for at in product([y], range(x))), self._cells[y, x])
            self._rows[y].attrib.pop("spans", None)
            for extent in named(self._root, "dimension"):
                top, left, bottom, right = _corners(extent.attrib["ref"])
                extent.set("ref", xl_range(min(top, y), min(left, x), max(bottom, y), max(right, x)))
        return self._cells[y, x]

    def write(self, y: int, x: int, text: str) -> None:
        cell = self._cell(y, x)
        cell.attrib = {key: value for key, value in cell.attrib.items() if key in ("r", "s")}
        del cell[:]
        if is_number(text):
            SubElement(cell, f"{self._prefix}v").text = text
        elif text:
            cell.set("t", "inlineStr")
            SubElement(SubElement(cell, f"{self._prefix}is"), f"{self._prefix}t").text = text


def _path_of(parts: Parts, title: str) -> str:
    sheet = next(sheet for sheet in named(parts.tree(_BOOK), "sheet") if sheet.get("name") == title)
    key = next(value for name, value in sheet.attrib.items() if local(name) == "id")
    target = next(link.attrib["Target"] for link in parts.tree(_LINKS) if link.get("Id") == key)
    return posixpath.normpath(posixpath.join("/xl", target))[1:]


def _drop_chain(parts: Parts) -> None:
    """Excel calls a file damaged if this list of formulas names a cell that has none. It makes the list anew."""
    parts.remove(_CHAIN)
    for name, key in ((_LINKS, "Target"), ("[Content_Types].xml", "PartName")):
        root = parts.tree(name)
        root[:] = [entry for entry in root if not entry.get(key, "").lower().endswith("calcchain.xml")]
        parts.put(name, root)


def _have_recalculated(parts: Parts) -> None:
    """Excel works out every formula of a file that an older version calculated.

    Setting `fullCalcOnLoad` would instead mark the stored values as never calculated.
    """
    book = parts.tree(_BOOK)
    for settings in named(book, "calcPr"):
        if "calcId" in settings.attrib and settings.get("fullCalcOnLoad") not in ("1", "true"):
            settings.set("calcId", "0")
            parts.put(_BOOK, book)


def edit_xlsx(parts: Parts, title: str, edits: Edits) -> list[Position]:
    """Returns the cells that lost a formula."""
    path = _path_of(parts, title)
    sheet = _Worksheet(root := parts.tree(path))
    dropped = sheet.drop_formulas(edits)
    for (y, x), text in edits.items():
        sheet.write(y, x, text)
    parts.put(path, root)
    if dropped and _CHAIN in parts:
        _drop_chain(parts)
    _have_recalculated(parts)
    return dropped
