"""Changing some cells of a CSV file, and leaving every other byte as it was."""

import codecs
import re
from collections.abc import Mapping

from sim.sheets.formats.csv_file import Sheet

Edits = Mapping[tuple[int, int], str]  # By row and column, which count from 0.
# These codecs leave a byte-order mark in the text, so it is written back just as it came.
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_MARK = "\ufeff"


def _records(text: str, separator: str) -> tuple[list[list[str]], list[str]]:
    """Each row's cells with their quotes and spaces, which the csv module would drop, and each row's line end."""
    padding = "" if separator == " " else " *"
    between = re.escape(separator)
    cell = re.compile(rf'({padding}"(?:[^"]++|"")*+"|[^{between}\r\n]*)({between}|\r\n|\r|\n|\Z)')
    rows = [list[str]()]
    ends = list[str]()
    for found in cell.finditer(text):
        rows[-1].append(found[1])
        if found[2] != separator:
            ends.append(found[2])
            if found.end() == len(text):
                break
            rows.append([])
    return rows, ends


def _written(text: str, old: str, separator: str) -> str:
    """Write a cell with the old cell's quotes, and the spaces that lined it up."""
    bare = old.strip(" ")
    before, _, after = old.partition(bare) if bare else (old, "", "")
    if bare.startswith('"') or any(sign in text for sign in (separator, '"', "\n")):
        return before + '"' + text.replace('"', '""') + '"'
    return before + text + after


def edited_csv(content: bytes, sheet: Sheet, edits: Edits) -> bytes:
    unmarked = codecs.lookup(sheet.encoding).name.removesuffix("-sig")
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), unmarked)
    text = content.decode(encoding)
    mark = _MARK if text.startswith(_MARK) else ""
    rows, ends = _records(text.removeprefix(mark), sheet.separator)
    top = sheet.skipped_lines
    width = max(x for _, x in edits) + 1
    while len(rows) <= top + max(y for y, _ in edits):
        ends.insert(-1, ends[0] or "\n")
        rows.append([""] * max(map(len, rows[top:])))
    if width > max(map(len, rows[top:])):
        # Other programs want a new column in every row.
        rows[top:] = [cells + [""] * (width - len(cells)) if len(cells) > 1 else cells for cells in rows[top:]]
    for (y, x), new in edits.items():
        cells = rows[top + y]
        cells += [""] * (x + 1 - len(cells))
        cells[x] = _written(new, cells[x], sheet.separator)
    text = "".join(sheet.separator.join(cells) + end for cells, end in zip(rows, ends, strict=True))
    written = (mark + text).encode(encoding, "replace")
    # New letters may not fit the file's code page, and Excel takes UTF-8 with no mark for a code page.
    if written.decode(encoding) != mark + text or (content.isascii() and not written.isascii() and not mark):
        return text.encode("utf-8-sig")
    return written
