"""The copy that `tune` and `exploit` write. Each expected file is the original with the edit made by hand."""

import codecs
import shutil
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import sim
from sim.api.searches import write_cards
from sim.bundled_games import NAMES
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.sheets.editing.edited_copy import Originals
from sim.sheets.loading import with_copy
from tests.fuzz.saving import ods_parts, xlsx_parts, zipped
from tests.helpers import CASES, few_of

pytestmark = pytest.mark.slow

DUEL, SAVED = str(CASES / "duel.py"), Path(__file__).with_name("libreoffice")


def copied(game, cards, changes, challenger=None):
    """Into the folder `copy`, which must load as the edited cards with no new warning."""
    match = prepare(game, cards)
    content = with_copy(match.content, challenger, "challenger") if challenger else None
    edited = varied(match, changes, content=content)
    warnings = write_cards(
        Path("copy"),
        Originals(match.game.name, match.content).edited(edited.content),
        edited,
        {"edits.csv": b"id,field,before,after\n"},
    )
    again = prepare(game, "copy").content
    assert [row.card for row in again.rows] == [row.card for row in edited.content.rows]
    assert again.settings == edited.content.settings and len(again.warnings) <= len(match.content.warnings)
    return " ".join(warnings)


def deck(**files):
    Path("deck").mkdir()
    for name, content in files.items():
        Path("deck", name.replace("_", ".")).write_bytes(content if isinstance(content, bytes) else content.encode())
    return "deck"


def parts_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def cells_of(xml):
    return {cell.get("r"): ElementTree.tostring(cell) for cell in ElementTree.fromstring(xml).findall(".//{*}c")}


def grids_of(path):
    book = CalamineWorkbook.from_path(str(path))
    return {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}


def differences(old, new):
    before, after = grids_of(old), grids_of(new)
    assert list(before) == list(after)
    return [
        (was, now)
        for name in before
        for rows in zip(before[name], after[name], strict=True)
        for was, now in zip(*rows, strict=True)
        if was != now
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("first", "separator"), [("", ","), ("", ";"), ("", "\t"), ("sep=:\n", ":")])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1251")],
)
def test_a_csv_file_differs_only_in_the_edited_cells(mark, encoding, first, separator, end):
    text = (
        first + 'Наши карты,,,\n\n"id",name,notes,attack\n'
        'a,Мечник  старый,"две\nстроки, и ""кавычки""",  {}\n,,,\nb,"Лучник",5" tall,"{}"\n'
        "c,Копейщик,=1+1,3.0\nd,Щит,,0\n,,,"
    )

    def saved(*values):
        return mark + text.format(*values).replace(",", separator).replace("\n", end).encode(encoding)

    assert copied(DUEL, deck(cards_csv=saved(1, 2)), {"a.attack": 7, "b.attack": 8}) == ""
    assert Path("copy/cards.csv").read_bytes() == saved(7, 8)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("Title,attack\nRat,1\nCat,2\nRat,1\nDog,3\n", {"rat.attack": 4}, "Title,attack\nRat,4\nCat,2\nRat,4\nDog,3\n"),
        (
            "name,attack\nRat,1\nCat,2\nRat,1\nDog,3\n",
            {"rat.copies": 5},
            "name,attack,copies\nRat,1,5\nCat,2,\n,,\nDog,3,\n",
        ),
        (
            "name,attack,Qty\nRat,1,2\nCat,2,2",
            {"rat.name": "Rat, big"},
            'name,attack,Qty,id\n"Rat, big",1,2,rat\nCat,2,2,cat',
        ),
        ("id,name,attack,copies\na,A,1,4", {"a.name": "Ёж"}, "\ufeffid,name,attack,copies\na,Ёж,1,4"),
    ],
)
def test_repeated_rows_and_columns_that_are_not_there(before, changes, after):
    copied(DUEL, deck(cards_csv=before), changes)
    assert Path("copy/cards.csv").read_bytes() == after.encode()


def test_text_that_the_code_page_lacks_makes_the_file_unicode():
    text = "id;name;attack;copies\r\na;Мечник старый;1;4\r\nb;{};2;4\r\n"
    copied(DUEL, deck(cards_csv=text.format("Лучник").encode("cp1251")), {"b.name": "剣士"})
    assert Path("copy/cards.csv").read_bytes() == text.format("剣士").encode("utf-8-sig")


def test_rules_keep_their_comments_and_headers():
    shutil.copytree(SAVED / "pillar", "deck")
    table = Path("deck/fighters.csv")
    table.write_bytes(table.read_bytes().replace(b"modifier", b"Bonus", 1))
    rules = '# House rules\r\nLaps = {}  # was 3\r\n{}\r\n[headers]\r\nmodifier = "Bonus"  # ours\r\n'
    Path("deck/rules.toml").write_bytes(rules.format(2, "").encode())
    copied("pillar", "deck", {"laps": 4, "places": 6, "winnetou.modifier": 1})
    assert Path("copy/rules.toml").read_bytes() == rules.format(4, "places = 6\r\n").encode()


def test_a_field_that_the_rules_leave_unread_is_warned_of():
    cards = deck(cards_csv="name,attack\nA,1\nB,2\nC,3\nD,4\n", rules_toml='[headers]\ncopies = ""\n')
    result = sim.tune(DUEL, 200, cards=cards, set={"a.copies": 3}, out="tuned")
    assert any("tuned does not read as the cards that were played" in warning for warning in result.warnings)


def test_a_new_card_in_a_sheet_of_several_tables_gets_its_type():
    match = prepare("brawl", CASES / "one-sheet")
    henchman = match.content.rows_of("henchmen")[0].card.id
    copied("brawl", CASES / "one-sheet", {f"{henchman}.vigor": 7}, challenger=henchman)
    old, new = (Path(folder, "cards.csv").read_bytes().splitlines() for folder in (CASES / "one-sheet", "copy"))
    assert len(new) == len(old) + 1 and sum(a != b for a, b in zip(old, new, strict=False)) == 1


def test_data_frames_are_written_as_tables():
    copied(DUEL, pd.DataFrame({"name": list("ABCD"), "attack": [1, 2, 3, 4]}), {"a.attack": 9})


def test_tune_changes_only_the_edited_cells_of_a_workbook():
    Path("rules.toml").write_text('[headers]\ncopies = ""')  # Its column `number` is one of the designer's own.
    result = sim.tune("brawl", 2500, cards=shutil.copy(CASES / "workbook.xlsx", "."), tolerance=5, out="tuned")
    edits = result.tables["edits"]
    assert sorted(path.name for path in Path("tuned").iterdir()) == ["brawl.xlsx", "edits.csv", "rules.toml"] and len(
        edits
    )
    assert Counter(differences(CASES / "workbook.xlsx", "tuned/brawl.xlsx")) == Counter(
        zip(edits.before, edits.after, strict=True)
    )
    old, new = parts_of(CASES / "workbook.xlsx"), parts_of("tuned/brawl.xlsx")
    sheets = [name for name in old if old[name] != new[name]]
    assert list(old) == list(new) and all(name.startswith("xl/worksheets/sheet") for name in sheets)
    assert sum(len(cells_of(old[name]).items() - cells_of(new[name]).items()) for name in sheets) == len(edits)
    assert sim.check("brawl", cards="tuned").tables == sim.check("brawl", cards="workbook.xlsx").tables


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
@pytest.mark.parametrize("game", NAMES)
def test_a_workbook_from_libreoffice_keeps_its_formulas_values(game, suffix):
    """Every cell of each first card is a formula."""
    book = SAVED / f"{game}.{suffix}"
    first, *_, last = next(iter(prepare(game, book).content.tables.values())).rows
    warnings = copied(game, book, {f"{first.card.id}.name": "=1+1 & <b>", f"{last.card.id}.name": "007"})
    assert differences(book, f"copy/{book.name}") == [(first.card.name, "=1+1 & <b>"), (last.card.name, "007")]
    assert warnings.count("!") == 1 and "old values" in warnings
    sign = b"table:formula=" if suffix == "ods" else b"</f>"
    old, new = (b"".join(parts_of(path).values()).count(sign) for path in (book, f"copy/{book.name}"))
    assert new == old - 1 > 0


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_takes_a_new_row_and_a_new_column(suffix):
    book = SAVED / f"pillar.{suffix}"
    copied("pillar", book, {"winnetou.copies": 2, "challenger.modifier": 0}, challenger="winnetou")
    (old,), (new,) = grids_of(book).values(), grids_of(f"copy/{book.name}").values()
    assert [row[:-1] for row in new[:-1]] == old


def test_equal_cells_and_rows_of_an_ods_file_are_parted():
    parts = ods_parts({"cards": [["name", "copies", "attack", "rank"], ["Rat", "2"], ["Cat", "1", "5"]]})
    once, cell = 'repeated="1"', ' office:value-type="float" office:value="2"><text:p>2</text:p>'
    comment = "<office:annotation><text:p>Why?</text:p></office:annotation>"
    start, header, rest = parts["content.xml"].partition("</table:table-row>")
    rest = rest.replace(once, 'repeated="2"', 1).replace(once + cell, 'repeated="3" table:style-name="red"' + cell)
    parts["content.xml"] = start + header + rest.replace("<text:p>5", comment + "<text:p>5")
    Path("My deck.ods").write_bytes(zipped(parts))
    copied(DUEL, "My deck.ods", {"rat.attack": 9, "cat.attack": 6})
    assert grids_of("copy/duel.ods")["cards"][1:] == [["Rat", 2, 9, 2], ["Rat", 2, 9, 2], ["Cat", 1, 6, ""]]
    xml = parts_of("copy/duel.ods")["content.xml"].decode()
    assert xml.count('"red"') == 6 and comment in xml


def test_a_formula_that_excel_filled_down_outlives_its_first_cell():
    parts = xlsx_parts({"cards": [["name", "attack", "copies"], ["A", "5", "2"], ["B", "6", "2"], ["C", "7", "2"]]})
    sheet, formula = parts["xl/worksheets/sheet0.xml"], "LOG10(D{0})+$D$2+D$2+SUM({0}:{0},E:E)+LEN(\"A1\")+'Q1 x'!$A{0}"
    sheet = sheet.replace('"n"><v>5</v>', f'"n"><f t="shared" ref="B2:B4" si="0">{formula.format(2)}</f><v>5</v>')
    for value in (6, 7):
        sheet = sheet.replace(f'"n"><v>{value}</v>', f'"n"><f t="shared" si="0"/><v>{value}</v>')
    parts |= {
        "xl/worksheets/sheet0.xml": sheet,
        "xl/calcChain.xml": '<calcChain><c r="B2" i="1"/></calcChain>',
        "xl/vbaProject.bin": "macros",
        "[Content_Types].xml": '<Types><Override PartName="/xl/calcChain.xml"/></Types>',
        "xl/workbook.xml": parts["xl/workbook.xml"].replace("</sheets>", '</sheets><calcPr calcId="191029"/>'),
    }
    assert "formulas in cards!B2." in copied(DUEL, deck(cards_xlsm=zipped(parts)), {"a.attack": 1})
    new = parts_of("copy/cards.xlsm")
    formulas = ElementTree.fromstring(new["xl/worksheets/sheet0.xml"]).findall(".//f")
    assert [(one.text, one.attrib) for one in formulas] == [(formula.format(3), {}), (formula.format(4), {})]
    assert "xl/calcChain.xml" not in new and b"calcChain" not in new["[Content_Types].xml"]
    assert new["xl/vbaProject.bin"] == b"macros" and b'calcId="0"' in new["xl/workbook.xml"]


def test_an_array_formula_over_an_edited_cell_gives_way_to_its_values():
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet("cards")
        sheet.write_array_formula("B2:B3", "{=C2:C3}", None, 4)
        for y, row in enumerate([["name", "attack", "copies"], ["A", None, 4], ["B", 3, 3]]):
            for x, value in enumerate(row):
                if value:
                    sheet.write(y, x, value)
    assert "cards!B2 and cards!B3" in copied(DUEL, "book.xlsx", {"b.attack": 9})
    assert b"<f" not in parts_of("copy/duel.xlsx")["xl/worksheets/sheet1.xml"]


def test_the_copy_is_of_the_file_as_it_was_played():
    match = prepare(DUEL, deck(cards_csv="name,attack,copies\nA,1,2\nB,2,2\n"))
    originals = Originals("duel", match.content)
    Path("deck/cards.csv").write_text("name,attack,copies\nB,2,2\nA,1,2\n")
    files = originals.edited(varied(match, {"a.attack": 5}).content).files
    assert files == {"cards.csv": b"name,attack,copies\nA,5,2\nB,2,2\n"}


@pytest.mark.parametrize("suffix", few_of(["xlsx", "ods"], "xlsx"))
def test_exploit_adds_its_build_to_a_copy_of_the_workbook(suffix):
    book = SAVED / f"uprising.{suffix}"
    result = sim.exploit(
        "uprising", 100_000, cards=book, players=["slicer:plain", "gunslinger:plain"], out="found.toml"
    )
    old, new = grids_of(book), grids_of(f"found-cards/{book.name}")
    assert new["Builds"].pop()[0] == "challenger" and new == old and result.build
    assert sim.check("uprising", cards="found-cards").warnings == []
