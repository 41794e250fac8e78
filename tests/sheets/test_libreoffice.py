"""Workbooks that LibreOffice saved, each beside the CSV files that it was made from.

Each sheet has a merged title, and every cell of its first card is a formula that LibreOffice worked out.
"""

from pathlib import Path

import pytest

import sim
from sim.bundled_games import NAMES
from sim.sheets.formats.workbooks import read_workbook
from tests.helpers import complaint, untimed

SAVED = Path(__file__).with_name("libreoffice")
pytestmark = [pytest.mark.parametrize("suffix", ["xlsx", "ods"]), pytest.mark.slow]


@pytest.mark.parametrize("game", NAMES)
def test_a_workbook_gives_the_same_json_as_its_csv(game, suffix):
    book, tables = (untimed(sim.run(game, 200, cards=SAVED / name)) for name in (f"{game}.{suffix}", game))
    assert book.pop("cards") != tables.pop("cards")
    assert book == tables


def test_a_merged_title_gains_no_text_that_a_copy_would_keep(suffix):
    title = read_workbook(SAVED / f"pillar.{suffix}", "", ["fighters"])["fighters"].rows[0]
    assert "".join(title) == "Our cards"


def test_what_a_spreadsheet_hides_is_refused(suffix):
    lines = complaint(sim.check, "fudge", cards=SAVED / f"faults.{suffix}").splitlines()
    assert [line.partition(", sheet sides, ")[2].partition(". ")[0] for line in lines] == [
        "row 3, column level: '2026-01-05' has become a date",
        "row 5, column will: '#DIV/0!' is a formula's error",
        "row 7, column will: is merged with another cell",
        "row 8, column level: '2.5' is not a whole number",
    ]
