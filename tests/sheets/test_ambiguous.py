"""What could be misread is refused with its sheet, its row and the cause, in every table of every game."""

import csv
import datetime
from pathlib import Path

import pytest
import xlsxwriter

import sim
from sim.bundled_games import NAMES
from tests.fuzz.saving import csv_text, ods_parts, xlsx_parts, zipped
from tests.helpers import ROOT, complaint

TABLES = [(game, path.stem) for game in NAMES for path in sorted((ROOT / "cards" / game).glob("*.csv"))]
# Under a title and an empty row, the header is row 3. A further empty row makes the second card row 6.
FAULTS = {
    "a date": ((5, -1), "2026-01-05", "row 6, column copies: '2026-01-05' has become a date."),
    "a fraction": ((5, -1), "2.5", "row 6, column copies: '2.5' is not a whole number."),
    "a formula's error": ((5, 1), "#REF!", "row 6, column name: '#REF!' is a formula's error."),
    "one id twice": ((5, 0), "{id}", "row 6, column id: '{id}' is also the id at {shown}, row 4."),
    "a misspelt column": ((2, -1), "Copeis", "row 3, column copeis: is not a known column. Did you mean 'copies'?"),
}


def spaced_grids(game):
    grids = {}
    for path in (ROOT / "cards" / game).glob("*.csv"):
        header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        first, *rest = ([*row, "1"] for row in rows)
        grids[path.stem] = [["Our cards"], [], [*header, "copies"], first, [], *rest]
    return grids


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "ods"])
@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("game", NAMES)
def test_it_is_refused_with_its_place(game, fault, suffix):
    (y, x), cell, message = FAULTS[fault]
    for table in (table for owner, table in TABLES if owner == game):
        grids = spaced_grids(game)
        first = grids[table][3][0].upper()
        grids[table][y][x] = cell.format(id=first)
        if suffix == "csv":
            cards, shown = ".", f"./{table}.csv"
            for name, grid in grids.items():
                Path(f"{name}.csv").write_bytes(csv_text(grid, ";").encode())
        else:
            cards, shown = f"book.{suffix}", f"book.{suffix}, sheet {table}"
            Path(cards).write_bytes(zipped({"xlsx": xlsx_parts, "ods": ods_parts}[suffix](grids)))
        assert f"{shown}, {message.format(id=first, shown=shown)}" in complaint(sim.check, game, cards=cards)


@pytest.mark.parametrize(("game", "table"), TABLES)
def test_a_name_that_a_workbook_made_a_date_of_is_refused(game, table):
    with xlsxwriter.Workbook("book.xlsx") as book:
        for name, grid in spaced_grids(game).items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(grid):
                sheet.write_row(y, 0, row)
        day = book.add_format({"num_format": "d-mmm"})
        book.get_worksheet_by_name(table).write_datetime(5, 1, datetime.date(2026, 5, 1), day)
    expected = f"book.xlsx, sheet {table}, row 6, column name: '2026-05-01' has become a date."
    assert complaint(sim.check, game, cards="book.xlsx").startswith(expected)


def test_two_sheets_for_one_table_are_refused():
    grid = spaced_grids("pillar")["fighters"]
    Path("book.xlsx").write_bytes(zipped(xlsx_parts({"Fighters": grid, "fighters ": grid})))
    assert "has two sheets that read as 'fighters'" in complaint(sim.check, "pillar", cards="book.xlsx")


def test_an_ods_formula_with_no_stored_value_is_not_an_empty_cell():
    parts = ods_parts({"fighters": [["id", "name", "modifier", "traits"], ["a", "A", "1", ""]]})
    parts["content.xml"] = parts["content.xml"].replace('"1"/>', '"1" table:formula="of:=[.A1]"/>')
    Path("book.ods").write_bytes(zipped(parts))
    assert "row 2, column traits: '=[.A1]' is a formula with no" in complaint(sim.check, "pillar", cards="book.ods")


def test_a_wrong_count_of_shared_strings_makes_no_room():
    parts = xlsx_parts(spaced_grids("pillar"))
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace('Count="', 'Count="99999999999999')
    Path("book.xlsx").write_bytes(zipped(parts))
    assert sim.check("pillar", cards="book.xlsx").tables == {"fighters": 3}
