"""Looking over a workbook's XML before calamine reads it.

calamine takes a cell with an error for an empty one, and makes room for sheets and texts of any size.
"""

import posixpath
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from xml.parsers.expat import ParserCreate

from sim.base.errors import refusal
from sim.sheets.formats.csv_file import FORMULA_ERROR, MAX_CELLS, Unreadable, column_key, too_wide
from sim.sheets.formats.text import MAX_FILE_BYTES
from sim.sheets.formats.workbook_parts import local

MAX_ELEMENTS = 500_000  # A filled cell takes two or three.
_NO_VALUE = "is a formula with no stored value. Open the workbook in a spreadsheet, and save it again"
_NEVER_CALCULATED = (
    "is a formula that was never calculated. Open the workbook in a spreadsheet, recalculate it "
    "(Ctrl+Shift+F9 in LibreOffice), and save it again"
)
_CELL = re.compile(r"([A-Z]{1,3})([0-9]{1,9})")
_ODS_CELLS = ("table-cell", "covered-table-cell")
Attributes = dict[str, str]


@dataclass
class Outline:
    """The size and the odd cells of one sheet. Rows and columns count from 0."""

    shown: str
    height: int = 0
    width: int = 0
    broken: dict[tuple[int, int], Unreadable] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)


def _plain(attributes: Attributes) -> Attributes:
    return {local(name): value for name, value in attributes.items()}


def _position(reference: str) -> tuple[int, int]:
    if not (found := _CELL.fullmatch(reference)):
        raise ValueError(f"'{reference[:20]}' is no cell")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - 64
    return _count(found[2]) - 1, column - 1


def _count(text: str) -> int:
    if (number := int(text[:20])) < 1:
        raise ValueError(f"{number} is no row or count")
    return number


class Survey:
    """The limits are on the whole workbook, since many sheets cost as much as one large one."""

    def __init__(self, parts: dict[str, bytes], shown: str) -> None:
        self._parts = parts
        self._shown = shown
        self._elements = self._characters = self._cells = 0
        self._uncalculated = False

    def outlines(self, wanted: Collection[str]) -> dict[str, Outline | None]:
        """Outline the sheets, by name. Only sheets that are `wanted`, or the only one, have an outline."""
        is_ods = "content.xml" in self._parts
        # calamine reads every sheet of an ods file as it opens it.
        found = self._ods_sheets() if is_ods else {}
        paths = {} if is_ods else self._xlsx_paths()
        names = list(found or paths)
        read = {name for name in names if column_key(name) in wanted or len(names) == 1}
        lengths = [] if is_ods else self._string_lengths()
        found |= {name: self._xlsx_sheet(name, path, lengths) for name, path in paths.items() if name in read}
        return {name: found[name] if name in read else None for name in names}

    def _walk(self, part: str, start: Callable[[str, Attributes], None], end: Callable[[str, str], None]) -> None:
        """Parse a part, with a call for each tag. `end` is given the text since the last tag."""
        xml = self._parts[part]
        pieces = list[str]()
        self._elements += max(xml.count(b"<") - xml.count(b"</"), xml.count(b"=") // 4)
        if self._elements > MAX_ELEMENTS:
            message = f"has more than {MAX_ELEMENTS:,} XML elements, or about 200,000 filled or formatted cells."
            raise refusal(self._shown, f"{message} Move other data to another file.")

        def ended(name: str) -> None:
            end(local(name), "".join(pieces))
            pieces.clear()

        def refuse_entities(*_: object) -> None:
            raise ValueError("no spreadsheet writes a DOCTYPE")

        parser = ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = refuse_entities
        parser.StartElementHandler = lambda name, attributes: start(local(name), attributes)
        parser.EndElementHandler = ended
        parser.CharacterDataHandler = pieces.append
        parser.Parse(xml, True)

    def _all(self, part: str, tag: str) -> list[Attributes]:
        found: list[Attributes] = []
        self._walk(part, lambda name, given: found.append(_plain(given)) if name == tag else None, lambda *_: None)
        return found

    def _fill(self, sheet: Outline, height: int, width: int, characters: int) -> None:
        """Count a cell that is not empty, and that reaches this far."""
        if height > sheet.height or width > sheet.width:
            self._cells -= sheet.height * sheet.width
            sheet.height = max(sheet.height, height)
            sheet.width = max(sheet.width, width)
            self._cells += sheet.height * sheet.width
            if self._cells > MAX_CELLS:
                raise too_wide(sheet.shown, height)
        self._characters += characters
        if self._characters > MAX_FILE_BYTES:
            message = f"its cells hold more than {MAX_FILE_BYTES // 2**20} MB of text, by row {height}."
            raise refusal(sheet.shown, f"{message} Take out long notes.")

    def _xlsx_paths(self) -> dict[str, str]:
        links = {link["Id"]: link["Target"] for link in self._all("xl/_rels/workbook.xml.rels", "Relationship")}
        sheets = self._all("xl/workbook.xml", "sheet")
        # A program that writes formulas stores 0 for each, and asks the spreadsheet to work them out.
        options = self._all("xl/workbook.xml", "calcPr")
        self._uncalculated = any(option.get("fullCalcOnLoad") in ("1", "true") for option in options)
        paths = {s["name"]: posixpath.normpath(posixpath.join("/xl", links[s["id"]]))[1:].lower() for s in sheets}
        if len(paths) < len(sheets):
            raise ValueError("two sheets have one name")
        return paths

    def _string_lengths(self) -> list[int]:
        """A shared string is stored once, and copied for each cell that has it."""
        lengths = [0]

        def end(name: str, text: str) -> None:
            lengths[-1] += len(text)
            if name == "si":
                lengths.append(0)

        if "xl/sharedstrings.xml" in self._parts:
            self._walk("xl/sharedstrings.xml", lambda *_: None, end)
        return lengths[:-1]

    def _xlsx_sheet(self, title: str, path: str, lengths: list[int]) -> Outline:
        sheet = Outline(f"{self._shown}, sheet {title}")
        inside = dict[str, str]()
        row = -1
        y = 0
        x = -1
        kind = ""

        def start(name: str, attributes: Attributes) -> None:
            nonlocal row, y, x, kind
            if name == "c":
                y, x = _position(attributes["r"]) if "r" in attributes else (row, x + 1)
                kind = attributes.get("t", "")
                inside.clear()
            elif name == "row":
                row = _count(attributes["r"]) - 1 if "r" in attributes else row + 1
                x = -1
            elif name == "mergeCell":
                corners = attributes["ref"].split(":")
                (top, left) = _position(corners[0])
                (bottom, right) = _position(corners[-1])
                sheet.merged.append((range(top, bottom + 1), range(left, right + 1)))

        def end(name: str, text: str) -> None:
            if name != "c":
                inside[name] = text.strip()
            elif inside or kind == "e":
                value = inside.get("v", "")
                self._fill(sheet, y + 1, x + 1, lengths[int(value)] if kind == "s" and value else 0)
                if kind == "e":
                    sheet.broken[y, x] = Unreadable.because(value or "#", FORMULA_ERROR)
                elif "f" in inside and not value and kind not in ("str", "inlineStr"):
                    sheet.broken[y, x] = Unreadable.because(f"={inside['f']}", _NO_VALUE)
                elif "f" in inside:
                    results.add(value)
                    formulas[y, x] = inside["f"]

        results = set[str]()
        formulas = dict[tuple[int, int], str]()
        self._walk(path, start, end)
        if self._uncalculated and results == {"0"}:
            sheet.broken |= {at: Unreadable.because(f"={text}", _NEVER_CALCULATED) for at, text in formulas.items()}
        return sheet

    def _ods_sheets(self) -> dict[str, Outline]:
        sheets: dict[str, Outline] = {}
        sheet = Outline(self._shown)
        cell = Attributes()
        texts = list[str]()
        y = 0
        x = 0
        height = 1
        spaces = 0

        def start(name: str, attributes: Attributes) -> None:
            nonlocal sheet, cell, y, x, height, spaces
            if name in _ODS_CELLS:
                cell = attributes
                spaces = 0
                texts.clear()
            elif name == "s":
                spaces += (more := _count(attributes.get("text:c", "1")))
                self._fill(sheet, 0, 0, more)
            elif name == "table-row":
                x = 0
                height = _count(attributes.get("table:number-rows-repeated", "1"))
            elif name == "table" and (title := attributes.get("table:name")) is not None:
                if title in sheets:
                    raise ValueError("two sheets have one name")
                sheet = sheets.setdefault(title, Outline(f"{self._shown}, sheet {title}"))
                y = 0

        def end(name: str, text: str) -> None:
            nonlocal y, x
            if name == "table-row":
                y += height
            elif name not in _ODS_CELLS:
                texts.append(text)
            else:
                width = _count(cell.get("table:number-columns-repeated", "1"))
                if texts or any("value" in key or "formula" in key for key in cell):
                    size = spaces + len(text) + sum(map(len, (*texts, *cell.values())))
                    self._fill(sheet, y + height, x + width, size * height * width)
                    _note_ods_cell(sheet, cell, texts, range(y, y + height), range(x, x + width))
                x += width

        self._walk("content.xml", start, end)
        return sheets


def _note_ods_cell(sheet: Outline, cell: Attributes, texts: list[str], rows: range, columns: range) -> None:
    fault = None
    if cell.get("calcext:value-type") == "error":
        fault = Unreadable.because("".join(texts) or "#", FORMULA_ERROR)
    elif "table:formula" in cell and "office:value-type" not in cell and not texts:
        fault = Unreadable.because(cell["table:formula"].removeprefix("of:"), _NO_VALUE)
    if fault:
        sheet.broken |= {(y, x): fault for y in rows for x in columns}
    if "table:number-rows-spanned" in cell or "table:number-columns-spanned" in cell:
        down, along = (_count(cell.get(f"table:number-{way}-spanned", "1")) for way in ("rows", "columns"))
        sheet.merged.append((range(rows[0], rows[0] + down), range(columns[0], columns[0] + along)))
