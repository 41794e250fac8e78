"""A workbook's XML as trees to edit. A part that is not put back keeps its bytes, pictures and macros included."""

import io
import re
import zipfile
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers.expat import ParserCreate

_FORMULA = re.compile(rb"<(\w+:)?f[ >]| table:formula=")


@lru_cache(256)
def local(name: str) -> str:
    return name.rpartition(":")[2]


def named(parent: Element, *names: str) -> list[Element]:
    """Find the elements with these names, at any depth, whatever their prefix."""
    return [element for element in parent.iter() if local(element.tag) in names]


def is_number(text: str) -> bool:
    """One that a spreadsheet would show just so. `007` is text."""
    return bool(re.fullmatch("0|-?[1-9][0-9]{0,14}", text))


class Parts:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._new: dict[str, bytes | None] = {}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def _read(self, name: str) -> bytes:
        return self._new.get(name) or self._archive.read(name)

    def tree(self, name: str) -> Element:
        """Prefixes stay part of the names. ElementTree's own parser would rename them, though values refer to them."""
        builder = TreeBuilder()
        parser = ParserCreate()
        parser.StartElementHandler = builder.start
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.Parse(self._read(self._names[name.lower()]), True)
        return builder.close()

    def has_formulas(self) -> bool:
        sheets = (name for key, name in self._names.items() if key.startswith(("xl/worksheets/", "content.xml")))
        return any(_FORMULA.search(self._read(name)) for name in sheets)

    def put(self, name: str, tree: Element) -> None:
        xml = tostring(tree, "unicode").replace("\r", "&#13;")
        self._new[self._names[name.lower()]] = f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}'.encode()

    def remove(self, name: str) -> None:
        self._new[self._names.pop(name.lower())] = None

    def packed(self) -> bytes:
        """Zip the parts in their old order and compression, since an ods file begins with a plain `mimetype`."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for part in self._archive.infolist():
                content = self._new[part.filename] if part.filename in self._new else self._archive.read(part)
                if content is not None:
                    archive.writestr(zipfile.ZipInfo(part.filename, part.date_time), content, part.compress_type)
        return file.getvalue()
