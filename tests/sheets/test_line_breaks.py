"""Why python-calamine has its lower bound: earlier ones fail these."""

import zipfile
from pathlib import Path

import xlsxwriter

from sim.sheets.formats.workbooks import read_workbook
from tests.helpers import ROOT


def words_in(name):
    return [cell.split() for row in read_workbook(Path(name), name, ["fighters"])["fighters"].rows for cell in row]


def test_a_windows_line_break_in_an_xlsx_cell():
    with xlsxwriter.Workbook("deck.xlsx") as book:
        book.add_worksheet("fighters").write(0, 0, "first\r\nsecond")
    assert words_in("deck.xlsx") == [["first", "second"]]


def test_a_line_break_and_a_tab_in_an_ods_cell():
    broken = b"<text:p>first<text:line-break/>second<text:tab/>third</text:p>"
    with zipfile.ZipFile(ROOT / "tests/sheets/libreoffice/pillar.ods") as old, zipfile.ZipFile("deck.ods", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<text:p>name</text:p>", broken))
    assert ["first", "second", "third"] in words_in("deck.ods")
