"""Every game's tables, as people and spreadsheets save them."""

import csv
import io
import re
import shutil
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import sim
from sim.bundled_games import NAMES
from sim.loading.matches import content_hash
from sim.loading.prepare import prepare
from sim.loading.registry import find_game
from tests.helpers import ROOT, complaint

NBSP = "\N{NO-BREAK SPACE}"


def grids_of(game):
    """The settings are put here too, since they need not be the defaults."""
    shutil.copy(ROOT / "cards" / game / "rules.toml", ".")
    paths = sorted((ROOT / "cards" / game).glob("*.csv"))
    return {path.stem: list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines())) for path in paths}


def saved(grid, separator=",", end="\n", encoding="utf-8", first=""):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(grid)
    return (first + text.getvalue()).encode(encoding)


def numbers(grid, spell):
    return [[spell(cell) if re.fullmatch(r"-?\d+", cell) else cell for cell in row] for row in grid]


def in_capitals(grid):
    """But for the cells that are kept as they were typed."""
    kept = ("id", "name", "name_ru", "abilities", "direction", "target", "subject", "teams")
    return [[cell if name in kept else cell.upper() for name, cell in zip(grid[0], row, strict=True)] for row in grid]


def in_russian(grid, spec):
    words = {name: word.replace("_", " ").capitalize() for word, name in spec.spellings.items() if word != name}
    return [[words[name] if name in spec.model.model_fields else name for name in grid[0]], *grid[1:]]


FORMS = {
    "russian excel": lambda grid, spec: saved(in_russian(numbers(grid, "{},0".format), spec), ";", "\r\n", "cp1251"),
    "unicode text": lambda grid, spec: saved(grid, "\t", "\r\n", "utf-16"),
    "a sep line": lambda grid, spec: saved(numbers(grid, "{}.0".format), ";", "\r", "utf-8-sig", "sep=;\r"),
    "bare utf-8": lambda grid, spec: saved(grid, "\t"),
    "big-endian utf-16": lambda grid, spec: saved(grid, ";", "\r", "utf-16-be", "\ufeff"),
    "bars and a quoted sep line": lambda grid, spec: saved(grid, "|", first='"sep=|"\n'),
    "mixed line ends": lambda grid, spec: saved(grid[:2], end="\r") + saved(grid[2:3], end="\r\n") + saved(grid[3:]),
    "values in capitals": lambda grid, spec: saved(in_capitals(grid)),
    "a whole sheet's empty cells": lambda grid, spec: saved([[*row, *[""] * 2000] for row in grid]) + b",,\n" * 10**6,
    "titles and gaps": lambda grid, spec: saved(
        [["Our cards"], [], *(r for row in grid for r in ([*row, "", ""], []))]
    ),
    "spaces and signs": lambda grid, spec: saved(
        [
            [f" {cell.upper()}{NBSP}" for cell in grid[0]],
            *numbers(grid[1:], lambda n: f"{NBSP}{int(n):+} ".replace("-", "−")),
        ]
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("game", NAMES)
def test_a_form_reads_as_the_clean_table_does(game, form):
    grids = grids_of(game)
    for spec in find_game(game).schema.tables:
        Path(f"{spec.name}.csv").write_bytes(FORMS[form](grids[spec.name], spec))
    assert content_hash(prepare(game, ".")) == content_hash(prepare(game))


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Née Müller’s €"), ("cp1251", "Кощей Бессмертный")])
@pytest.mark.parametrize("game", NAMES)
def test_a_code_page_is_told_by_its_letters_and_named(game, encoding, name, capsys):
    for table, (header, *rows) in grids_of(game).items():
        plain = [[row[0], name, "", *(cell if cell.isascii() else "" for cell in row[3:])] for row in rows]
        Path(f"{table}.csv").write_bytes(saved([header, *plain], ";", "\r\n", encoding))
    assert {row.card.name for row in prepare(game, ".").content.rows} == {name}
    assert f"was read as {encoding}" in capsys.readouterr().err


@pytest.mark.parametrize("game", NAMES)
def test_ids_and_abilities_in_capitals_play_the_same_games(game):
    for table, grid in grids_of(game).items():
        Path(f"{table}.csv").write_bytes(saved([[cell.upper() for cell in row] for row in grid]))
    loud, plain = sim.run(game, 300, cards="."), sim.run(game, 300)
    assert (loud.players.wins.tolist(), loud.mean_rounds) == (plain.players.wins.tolist(), plain.mean_rounds)


def test_every_skill_may_have_its_plus():
    grids = grids_of("brawl")
    header, *rows = grids["adventurers"]
    for row in rows:
        row[header.index("skill")] += "+"
    for table, grid in grids.items():
        Path(f"{table}.csv").write_bytes(saved(grid))
    assert content_hash(prepare("brawl", ".")) == content_hash(prepare("brawl"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("game", NAMES)
def test_settings_and_strategies_as_windows_saves_them(game, encoding):
    setting = {"pillar": "laps", "qi": "rounds"}.get(game, "max_rounds")
    sim.init(".")
    Path("cards", game, "rules.toml").unlink()
    expected = content_hash(prepare(game, changes={setting: 4}))
    Path("cards", game, "rules.toml").write_text(f"# Моё\n{setting} = 4\n", encoding="utf-8")
    for path in (*Path("strategies", game).iterdir(), Path("cards", game, "rules.toml")):
        text = re.sub(r"(?m)^(\w+) = ", rf"\1{NBSP}={NBSP}", path.read_text(encoding="utf-8"))
        path.write_text(text, encoding=encoding, newline="\r\n")
    assert content_hash(prepare(game)) == expected


@pytest.mark.parametrize("game", NAMES)
def test_a_workbook_of_formulas_reads_as_its_stored_values(game):
    with xlsxwriter.Workbook("book.xlsx") as book:
        book.add_worksheet("Notes").write(1_000_000, 16_000, "far away, on a sheet that is not read")
        for name, grid in grids_of(game).items():
            sheet = book.add_worksheet(name.capitalize())
            for y, row in enumerate(numbers(grid, int), 2):
                for x, cell in enumerate(row, 1):
                    sheet.write_formula(y, x, f"=0+{cell}", None, cell) if isinstance(
                        cell, int
                    ) else sheet.write_string(y, x, cell)
    assert content_hash(prepare(game, "book.xlsx")) == content_hash(prepare(game))


def test_init_gives_workbooks_that_are_found_and_never_rivalled():
    bundled = [content_hash(prepare(game)) for game in NAMES]
    assert "cards/qi/qi.xlsx" in sim.init(".", format="xlsx").written
    assert [content_hash(prepare(game)) for game in NAMES] == bundled
    assert sim.check("qi").cards == "cards/qi/qi.xlsx with cards/qi/rules.toml"
    assert sim.init(".").written == []
    Path("cards/qi/fighters.csv").touch()
    assert "has both qi.xlsx and fighters.csv" in complaint(sim.check, "qi")


def write_sides(change):
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet("sides")
        for y, row in enumerate(
            [["id", "name", "level", "standing", "will", "notes"], ["a", "A", 0, 0], ["b", "B", 0, 0]]
        ):
            sheet.write_row(y, 0, row)
        change(sheet)
    return "book.xlsx"


@pytest.mark.parametrize(
    ("stored", "message"),
    [("#DIV/0!", "'#DIV/0!' is a formula's error"), ("", "'=1/0' is a formula with no stored value")],
)
def test_a_broken_formula_is_not_an_empty_cell(stored, message):
    book = write_sides(lambda sheet: sheet.write_formula(2, 4, "=1/0", None, stored))
    assert complaint(sim.check, "fudge", cards=book).startswith(
        f"book.xlsx, sheet sides, row 3, column will: {message}"
    )
    assert (
        sim.check("fudge", cards=write_sides(lambda sheet: sheet.write_formula(2, 5, "=1/0", None, stored))).warnings
        == []
    )


def write_ods(last_cell, repeats=1):
    def cells(texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return "".join(map(cell.format, texts))

    rows = [(1, cells(["id", "name", "level", "standing", "will"])), (2, "<table:table-cell/>"), (1, cells("aA00"))]
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    body = "".join(row.format(*parts) for parts in (*rows, (repeats, cells("bB00") + last_cell)))
    body = f'<table:table table:name="sides">{body}</table:table>'
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}>{body}</office:document-content>",
        )
    return "book.ods"


def test_an_ods_workbook_and_an_error_in_one():
    assert sim.check("fudge", cards=write_ods("")).tables["sides"] == 2
    kinds = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
    error = f"<table:table-cell {kinds}><text:p>#REF!</text:p></table:table-cell>"
    assert "row 5, column will: '#REF!' is a formula's error" in complaint(sim.check, "fudge", cards=write_ods(error))


def test_workbooks_that_would_fill_the_memory_are_refused():
    far = write_sides(lambda sheet: sheet.write(1_000_000, 16_000, "x"))
    assert "spans more than 500,000 cells, at row 1000001" in complaint(sim.check, "fudge", cards=far)
    assert "spans more than" in complaint(sim.check, "fudge", cards=write_ods("", 10**9))
    with zipfile.ZipFile(write_sides(lambda sheet: None), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(51 * 2**20))
    assert "unpacks to more than 50 MB" in complaint(sim.check, "fudge", cards="book.xlsx")


def test_russian_headers_beside_english_ones():
    Path("sides.csv").write_text("id,name,Имя,level,Положение\na,A,Аня,0,1\nb,B,,0,0", encoding="utf-8")
    assert (prepare("fudge", ".").content.rows[0].card.name_ru, sim.check("fudge", cards=".").warnings) == ("Аня", [])
    Path("sides.csv").write_text("id,name,level,Уровень,Положене\na,A,0,1,1", encoding="utf-8")
    assert complaint(sim.check, "fudge", cards=".").splitlines()[:2] == [
        "./sides.csv, row 1, column level: is in the header twice. Rename or remove one.",
        "./sides.csv, row 1, column положене: is not a known column. Did you mean 'standing'? If so, write "
        'standing = "положене" under [headers.sides] in rules.toml. If not, rename it, or write standing = "" there.',
    ]
