import datetime
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.loading.prepare import prepare
from tests.helpers import complaint, write_deck

HEADER = "id,name,name_ru,vigor,abilities"
ROWS = ["NA,NA,Ёжик,3,punch +1", '007,007,Шпион,12,"punch +1, chair +1"']
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
READ = [("NA", "NA", "Ёжик", 3, "punch +1"), ("007", "007", "Шпион", 12, "punch +1, chair +1")]


def with_henchmen(content):
    write_deck({"a": {"copies": 4}})
    Path("deck/henchmen.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return "deck"


def henchmen_of(cards):
    rows = prepare("brawl", cards).content.tables["henchmen"].rows
    return [(row.card.id, row.card.name, row.card.name_ru, row.card.vigor, row.card.abilities) for row in rows]


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"{separator} ", ", ")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1251")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", ",,\n", "\n\n", "\n,,,,\n")),
        separated(";"),
        separated("\t"),
        "sep=;\n" + separated(";"),
        "My henchmen,,,,\n\n" + CLEAN,
        CLEAN.replace(HEADER, " ID ,Name,Name RU,\xa0VIGOR,Abilities"),
        *(
            CLEAN.replace(",3,", f",{three},")
            for three in ("3.0", '"3,0"', "+3", "3E+00", "３", "\x1b[1m3\x1b[0m", " 3\xa0")
        ),
        'notes,abilities,vigor,name_ru,name,id\nx,punch +1,3,Ёжик,NA,NA\n,"punch +1, chair +1",12,Шпион,007,007',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert henchmen_of(with_henchmen(content)) == READ


def test_western_accents_are_not_taken_for_russian():
    assert henchmen_of(with_henchmen("id,name,vigor\nx,Née Müller,3".encode("cp1252")))[0][1] == "Née Müller"


def test_skill_may_have_its_plus_and_a_value_a_typographic_minus():
    card = prepare("brawl", write_deck({"a": {"copies": 4, "skill": "12+", "punch_weak": "−1"}})).content.rows[0].card
    assert (card.skill, card.punch_weak) == (12, -1)


def test_a_tag_that_looks_misspelt_is_refused():
    deck = write_deck({"a": {"tags": "evil odd", "copies": 3}, "b": {"tags": "evl"}}, {"x": {"refuses": "Evil"}})
    warning = "deck/adventurers.csv, row 3, column tags: nothing refers to the tag 'evl'. Did you mean 'evil'?"
    assert complaint(prepare, "brawl", deck).startswith(warning)


@pytest.mark.parametrize(
    "table", ["id,name,vigor,effect\nx,X,3,chair +1", "id,name,vigor,abilities,notes\nx,X,3,punch +1, chair +1"]
)
def test_card_text_in_another_column_is_refused(table):
    assert "'chair +1' reads as an ability" in complaint(prepare, "brawl", with_henchmen(table))


def test_unknown_columns_are_kept():
    row = prepare("brawl", write_deck({"a": {"copies": 4, "art": "a.png", "name_de": "Ah"}})).content.rows[0]
    assert (row.cells["art"], row.cells["name_de"]) == ("a.png", "Ah")


def test_all_of_a_files_faults_come_at_once_with_the_spreadsheets_row_numbers():
    lines = [
        "Title",
        "id,name,vigor,refuses,abilities,locked",
        "x,X,2.5,,pnuch +1,",
        "",
        "X,,0,xx,,vigour",
        "a b,Y,01.мар",
    ]
    assert complaint(sim.check, "brawl", cards=with_henchmen("\n".join(lines))).splitlines() == [
        f"deck/henchmen.csv, {line}"
        for line in (
            "row 3, column vigor: '2.5' is not a whole number. Write one from 1 to 999.",
            "row 3, column abilities: in 'pnuch +1', 'pnuch' is not understood. Did you mean 'punch'?",
            "row 5, column name: is empty. Fill it in.",
            "row 5, column vigor: 0 is out of range. Write a number from 1 to 999.",
            "row 5, column locked: there is no field 'vigour'. Did you mean 'vigor'?",
            "row 5, column id: 'X' is also the id at deck/henchmen.csv, row 3. Change one.",
            "row 5, column refuses: no character has the tag or id 'xx'. Did you mean 'x'?",
            "row 6, column id: 'a b' must be up to 80 letters, digits and inner hyphens, such as 'a-b'.",
            "row 6, column vigor: '01.мар' has become a date. "
            "Format the column as text or numbers, and type the value again.",
        )
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            CLEAN.replace("abilities", "abilites"),
            "row 1, column abilites: is not a known column. Did you mean 'abilities'?",
        ),
        (CLEAN.replace("abilities", "Abilities (text)"), "Did you mean 'abilities'?"),
        (CLEAN.replace("vigor", "life"), "row 1, column vigor: is missing from the header"),
        (CLEAN.replace("name_ru", "vigor"), "column vigor: is in the header twice"),
        (CLEAN.replace('"', ""), "row 3: 'chair +1' lies past the last column"),
        (CLEAN.replace('+1"', "+1"), "row 3: cannot be read as CSV"),
        (CLEAN.replace(",3,", ",1.000,"), "'1.000' is not a whole number"),
        (CLEAN.replace("Ёжик", "#ССЫЛКА!"), "row 2, column name_ru: '#ССЫЛКА!' is a formula's error"),
        (CLEAN.replace(",3,", ",2026-01-05,"), "has become a date"),
        ("", "row 1: has no header"),
        (b"\x89PNG\0\0", "cannot be read as text"),
        (b" " * (20 * 2**20 + 1), "larger than the limit of 20 MB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_what_could_be_misread_is_refused(content, message):
    (line,) = complaint(sim.check, "brawl", cards=with_henchmen(content)).splitlines()[:1]
    assert line.startswith("deck/henchmen.csv")
    assert message in line


@settings(max_examples=150)
@given(
    st.integers(0, len(CLEAN)), st.integers(0, 12), st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b";"])
)
def test_a_mangled_table_is_read_or_refused(at, cut, insert):
    content = CLEAN.encode()
    try:
        assert sim.check(
            "brawl", cards=with_henchmen(content[:at] + insert + content[at + cut :]), players=["random"] * 2
        )
    except sim.BadInput as error:
        assert all(problem.place.source == "deck/henchmen.csv" for problem in error.problems)


def write_workbook(vigor):
    write_deck({"a": {"copies": 4}})
    with xlsxwriter.Workbook("deck.xlsx") as book:
        for name in ("adventurers", "influences"):
            sheet = book.add_worksheet(name)
            for number, line in enumerate(Path(f"deck/{name}.csv").read_text().splitlines()):
                sheet.write_row(number, 0, line.split(","))
        sheet = book.add_worksheet("Henchmen")
        sheet.write_row(2, 1, HEADER.split(","))
        sheet.write_row(3, 1, READ[0])
        sheet.write_row(5, 1, READ[1])
        if isinstance(vigor, datetime.date):
            sheet.write_datetime(5, 4, vigor, book.add_format({"num_format": "d-mmm"}))
        else:
            sheet.write_formula(5, 4, "=E4*4", None, vigor)
    return "deck.xlsx"


def test_a_workbook_reads_as_its_csv_does():
    assert henchmen_of(write_workbook(12)) == READ


def test_a_workbook_cell_that_became_a_date_is_refused():
    message = complaint(sim.check, "brawl", cards=write_workbook(datetime.date(2026, 1, 5)))
    assert message.startswith("deck.xlsx, sheet Henchmen, row 6, column vigor: '2026-01-05' has become a date.")


def test_a_broken_workbook_is_refused():
    Path("deck.xlsx").write_text("not a workbook")
    assert "cannot be opened as a workbook" in complaint(sim.check, "brawl", cards="deck.xlsx")
