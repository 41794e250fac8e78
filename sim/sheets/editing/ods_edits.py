"""Changing some cells of an ods workbook, in which one element may stand for many equal rows or cells."""

from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

from sim.sheets.editing.csv_edits import Edits
from sim.sheets.formats.workbook_parts import Parts, is_number, local, named

CONTENT = "content.xml"
_ROWS = "table:number-rows-repeated"
_COLUMNS = "table:number-columns-repeated"
_SPANS = ("table:number-matrix-rows-spanned", "table:number-matrix-columns-spanned")
_Held = list[tuple[Element, Element]]  # Each with its parent.


def _rows_in(parent: Element) -> _Held:
    """Rows may lie in groups, or among those that are printed on every page."""
    rows = []
    for child in parent:
        if local(child.tag) == "table-row":
            rows.append((parent, child))
        elif local(child.tag) in ("table-row-group", "table-header-rows", "table-rows"):
            rows += _rows_in(child)
    return rows


def _cells_in(row: Element) -> _Held:
    return [(row, cell) for cell in row if local(cell.tag) in ("table-cell", "covered-table-cell")]


def _repeated(element: Element, repeats: str, count: int) -> Element:
    copy = deepcopy(element)
    copy.attrib.pop(repeats, None)
    if count > 1:
        copy.set(repeats, str(count))
    return copy


def _single(held: _Held, repeats: str, index: int, blank: Element) -> Element:
    """The row or cell at this place, split off from its equals. Blank ones are added to reach it."""
    for parent, element in held:
        count = int(element.get(repeats, 1))
        if index < count:
            before, own, after = (_repeated(element, repeats, size) for size in (index, 1, count - index - 1))
            at = list(parent).index(element)
            parent[at : at + 1] = [*([before] if index else []), own, *([after] if index < count - 1 else [])]
            return own
        index -= count
    parent, last = held[-1]
    parent.insert(list(parent).index(last) + 1, added := _repeated(blank, repeats, index + 1))
    return _single([(parent, added)], repeats, index, blank)


def _cell_at(table: Element, y: int, x: int) -> Element:
    row = _single(_rows_in(table), _ROWS, y, Element("table:table-row"))
    if not _cells_in(row):
        SubElement(row, "table:table-cell")
    return _single(_cells_in(row), _COLUMNS, x, Element("table:table-cell"))


def _drop_formulas(table: Element, edits: Edits) -> list[tuple[int, int]]:
    """Remove the formulas that fill an edited cell. The other cells of an array formula keep their values."""
    dropped = []
    y = 0
    for _, row in _rows_in(table):
        x = 0
        for _, cell in _cells_in(row):
            down, along = (int(cell.get(span, 1)) for span in _SPANS)
            if "table:formula" in cell.attrib and any(y <= a < y + down and x <= b < x + along for a, b in edits):
                cell.attrib = {k: v for k, v in cell.attrib.items() if k not in ("table:formula", *_SPANS)}
                dropped += [(y + a, x + b) for a in range(down) for b in range(along)]
            x += int(cell.get(_COLUMNS, 1))
        y += int(row.get(_ROWS, 1))
    return dropped


def _write(cell: Element, text: str) -> None:
    """Put text into a cell. Its style, its validation and its comment stay."""
    kind = "float" if is_number(text) else "string"
    cell.attrib = {key: value for key, value in cell.attrib.items() if not key.startswith(("office:", "calcext:"))}
    cell[:] = [child for child in cell if local(child.tag) != "p"]
    if text:
        cell.attrib |= {"office:value-type": kind} | ({"office:value": text} if kind == "float" else {})
        for line in text.split("\n"):
            SubElement(cell, "text:p").text = line


def edit_ods(parts: Parts, title: str, edits: Edits) -> list[tuple[int, int]]:
    """Returns the cells that lost a formula."""
    root = parts.tree(CONTENT)
    table = next(table for table in named(root, "table") if table.get("table:name") == title)
    for (y, x), text in edits.items():
        _write(_cell_at(table, y, x), text)
    dropped = _drop_formulas(table, edits)
    parts.put(CONTENT, root)
    return dropped
