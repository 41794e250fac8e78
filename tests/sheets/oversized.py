"""Input past the limits, for the tests of its refusals and for `benchmarks.oversized`, which times them."""

import io
import shutil
import struct
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from tests.fuzz.saving import ods_parts, xlsx_parts, zipped

CARDS = Path(__file__).parents[2] / "cards"
FULL = 20 * 2**20 - 1000
HEADER = "id,name,vigor,tags,refuses,abilities\n"
ADVENTURERS = (
    "id,name,copies,wisdom,vigor,skill,prize,punch_weak,punch_strong,chair_weak,chair_strong,force_weak,force_strong\n"
    "hero,Hero,4,1,1,1,1,1,1,1,1,1,1"
)
GRID = {"henchmen": [["id", "name", "vigor"], ["x", "X", "3"]]}
SHEET, STRINGS = "xl/worksheets/sheet0.xml", "xl/sharedStrings.xml"
TEXT_CELL = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'


@dataclass(frozen=True)
class Oversized:
    """`make` gives the content of `file`, which takes its place among the bundled cards."""

    file: str
    refusal: str
    make: Callable[[], str | bytes]
    game: str = "brawl"

    def write(self, folder):
        """Returns the players that read it, or None for the usual ones."""
        shutil.copytree(CARDS / self.game, folder)
        path, content = Path(folder, self.file), self.make()
        path.with_suffix(".csv").unlink(missing_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if self.game == "brawl" and path.stem == "henchmen":
            Path(folder, "adventurers.csv").write_text(ADVENTURERS)
            Path(folder, "influences.csv").write_text("id,name,abilities")
        return [path.as_posix()] * 2 if self.file == "bot.toml" else None


def rows(count, make):
    return HEADER + "".join(f"h{i},H,3,{make(i)}\n" for i in range(count))


def noise(seed, count, length):
    rng = Random(seed)
    return " ".join("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=length)) for _ in range(count))


def xlsx(cells="", strings="", **more):
    parts = xlsx_parts(GRID)
    parts[SHEET] = parts[SHEET].replace("</sheetData>", f"{cells}</sheetData>")
    parts[STRINGS] = parts[STRINGS].replace("</sst>", f"{strings}</sst>")
    return zipped(parts | more)


def ods(cells, height=1, sheets=1):
    parts, end = ods_parts(GRID), "</office:document-content>"
    row = f'<table:table-row table:number-rows-repeated="{height}">{cells}</table:table-row>'
    tables = "".join(f'<table:table table:name="s{i}">{row}</table:table>' for i in range(sheets))
    return zipped(parts | {"content.xml": parts["content.xml"].replace(end, tables + end)})


def lying_zip():
    """Its strings unpack to 1 GB, and claim 1,000 bytes."""
    file = io.BytesIO(zipped({name: text for name, text in xlsx_parts(GRID).items() if name != STRINGS}))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open(STRINGS, "w") as part:
        for _ in range(1024):
            part.write(bytes(2**20))
    return file.getvalue().replace(struct.pack("<I", 2**30), struct.pack("<I", 1000))


def entities():
    levels = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    return xlsx(**{STRINGS: f'<!DOCTYPE sst [<!ENTITY e0 "x">{levels}]><sst><si><t>&e10;</t></si></sst>'})


def table(refusal, make):
    return Oversized("henchmen.csv", refusal, make)


def book(refusal, make, suffix="xlsx"):
    return Oversized(f"henchmen.{suffix}", refusal, make)


def rules(refusal, make):
    return Oversized("rules.toml", refusal, make)


def bot(refusal, make):
    return Oversized("bot.toml", refusal, make)


SPAN, ELEMENTS, TEXT, DEEP = "spans more than 500,000", "500,000 XML elements", "20 MB of text", "nested more than 16"
ROWS = "more rows than the limit of 1000"
MONSTERS = "id,name,melee,physical_defence,magic_defence,vitality,skills,types\n"
OVERSIZED = {
    "a file past the limit": table("larger than the limit of 20 MB", lambda: bytes(100 * 2**20)),
    "20 MB of tiny rows": table(ROWS, lambda: HEADER + "a\n" * (FULL // 2)),
    "20 MB of empty rows": table(SPAN, lambda: HEADER + "\r" * FULL + "a"),
    "20 MB of commas": table("has no header", lambda: "," * FULL),
    "20 MB of commas in a row": table(SPAN, lambda: HEADER + "," * FULL + "a"),
    "20 MB of rows of commas": table(ROWS, lambda: HEADER + ("a" + "," * 16_000 + "\n") * 1250),
    "20 MB of cp1251": table(ROWS, lambda: (HEADER + "ёжик,\n" * (FULL // 6)).encode("cp1251")),
    "20 MB of long cells": table("characters in the game's", lambda: rows(600, lambda i: "я " * 11_000)),
    "one cell of 20 MB": table("longer than 32,767", lambda: HEADER + "a" * FULL),
    "one cell past the limit": table("row 2, column tags: 'aaa", lambda: rows(1, lambda i: "a" * 32_768)),
    "many columns": table("more than 200 columns", lambda: HEADER.strip() + "".join(f",c{i}" for i in range(400_000))),
    "many rows": table(ROWS, lambda: HEADER + "a,A,1\n" * 160_000),
    "huge copies": table("is not a whole number", lambda: "id,name,vigor,copies\na,A,1," + "9" * 5000),
    "many copies": table("1000000 cards", lambda: rows(1000, lambda i: 1000).replace("tags", "copies")),
    "many tags": table("tags and ids in all", lambda: rows(1000, lambda i: noise(i, 60, 7))),
    "many unknown names": table("and more.", lambda: rows(1000, lambda i: f"{noise(i, 3, 80)},{noise(-i - 1, 3, 79)}")),
    "many abilities": table("abilities in all", lambda: rows(1000, lambda i: ",," + "punch +1;" * 16)),
    "long abilities": table("words and signs", lambda: rows(490, lambda i: f",,punch +{i}" + "+beer" * 195)),
    "many steps": table("65536 steps", lambda: rows(200, lambda i: f",,punch +{i}" + "+beer" * 195)),
    "one long ability": table("longer than 1000", lambda: rows(1, lambda i: ",,punch " + "+1" * 16_000)),
    "a nested ability": table(
        "nests more", lambda: rows(1, lambda i: ",,punch +" + "(beer+" * 130 + "luck" + ")" * 130)
    ),
    "long lists of skills": Oversized(
        "monsters.csv", "not a list of skills", lambda: MONSTERS + f"m,M,1,1,1,1,{'a' * 32_000}\n" * 15, "uprising"
    ),
    "many types": Oversized(
        "monsters.csv",
        "types in all",
        lambda: MONSTERS + "".join(f"m{i},M,1,1,1,1,,{noise(i, 60, 7)}\n" for i in range(1000)),
        "uprising",
    ),
    "a zip bomb": book("unpacks to more than 50 MB", lambda: xlsx(padding=bytes(200 * 2**20))),
    "a zip bomb that hides its size": book("cannot be opened", lying_zip),
    "a zip of many files": book("more than 10,000 sheets", lambda: xlsx(**dict.fromkeys(map(str, range(65_000)), ""))),
    "an entity bomb": book("DOCTYPE", entities),
    "a sparse sheet": book(SPAN, lambda: xlsx('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')),
    "a sparse sheet with bare cells": book(SPAN, lambda: xlsx(f'<row r="999999">{"<c><v>1</v></c>" * 9999}</row>')),
    "millions of empty cells": book(ELEMENTS, lambda: xlsx(f"<row>{'<c/>' * 12_000_000}</row>")),
    "many filled cells": book("has 12001 rows", lambda: xlsx(f"<row>{'<c><v>1</v></c>' * 20}</row>" * 12_000)),
    "millions of shared strings": book(ELEMENTS, lambda: xlsx(strings="<si><t>a</t></si>" * 3_000_000)),
    "a shared-string bomb": book(
        TEXT, lambda: xlsx('<row><c t="s"><v>5</v></c></row>' * 99_999, f"<si><t>{'a' * 10**7}</t></si>")
    ),
    "repeated rows": book(SPAN, lambda: ods(TEXT_CELL.format("", "a"), 10**9), "ods"),
    "repeated text": book(TEXT, lambda: ods(TEXT_CELL.format("", "a" * 10**6), 99_999), "ods"),
    "repeated spaces": book(TEXT, lambda: ods(TEXT_CELL.format("", '<text:s text:c="2000000000"/>')), "ods"),
    "many large sheets": book(SPAN, lambda: ods(TEXT_CELL.format("", "a"), 400_000, 5000), "ods"),
    "20 MB of settings": rules("longer than 500,000", lambda: "".join(f"k{i} = 1\n" for i in range(1_500_000))),
    "many settings": rules("sets 40,000 names", lambda: "".join(f"k{i} = 1\n" for i in range(40_000))),
    "deep lists": rules(DEEP, lambda: "dice = " + "[" * 200_000 + "]" * 200_000),
    "lists just too deep": rules(DEEP, lambda: "dice = " + "[" * 18 + "]" * 18),
    "deep tables": rules(DEEP, lambda: "dice = " + "{a=" * 100_000 + "1" + "}" * 100_000),
    "a long dotted key": rules(DEEP, lambda: "a." * 240_000 + "a = 1"),
    "a huge number": bot("too large for TOML", lambda: "rollouts = 0x" + "f" * 400_000),
    "a strategy of many lines": bot("has 60000 lines", lambda: "turn = [" + '"luck",' * 60_000 + "]"),
    "a wordy strategy": bot("words and signs", lambda: f"attack = {[f'{i}' + '+1' * 490 for i in range(64)]}"),
    "a strategy's long line": bot("longer than 1000", lambda: f'attack = ["{"1+" * 200_000}1"]'),
    "a strategy's nested line": bot("nests more", lambda: f'attack = ["{"(beer+" * 130}luck{")" * 130}"]'),
}
