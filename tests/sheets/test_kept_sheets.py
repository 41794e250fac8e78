"""Sheets as designers keep them. Each is read rightly, or stops the command and says what to write."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim import kit
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.sheets.editing.as_played import write_folder
from sim.sheets.editing.edited_copy import Originals
from tests.helpers import CASES, ROOT, complaint

SHEETS = CASES / "sheets"
HARBOUR = str(ROOT / "docs/examples/harbour.py")
POWER = str(SHEETS / "section-headings/g.py")  # It has a column `power`, which may be blank.
COST = str(SHEETS / "tsv-json/g.py")  # It has a column `cost`, which may not.
BY_PLAYERS = str(SHEETS / "copies-by-players/g.py")
TYPES = str(SHEETS / "words-joined/g.py")  # It counts the cards whose `types` have "raid".
FRAME = pd.DataFrame({"name": ["Imp", "Ogre"], "cost": [1, 2], "qty": [2, 1]})


def got(game, **options):
    """What the measure of a case's game shows."""
    with kit.no_jit():
        return sim.run(game, 2, **options).tables["feel"].value[0]


def sheet(text, rules="", name="cards.csv"):
    shutil.rmtree("deck", ignore_errors=True)
    Path("deck").mkdir()
    Path("deck", name).write_text(text.replace(" / ", "\n"), encoding="utf-8")
    Path("deck/rules.toml").write_text(rules, encoding="utf-8")
    return "deck"


def copies(game, cards, **changes):
    return {row.card.id: row.card.copies for row in prepare(game, cards, changes).content.rows}


@pytest.mark.parametrize(
    ("case", "cards", "changes", "right"),
    [
        ("section-headings", None, {}, 9),
        ("sideboard", None, {}, 6),
        ("sideboard", "main-side", {}, 6),
        ("copies-by-players", None, {}, 5),
        ("copies-by-players", None, {"players": 5}, 9),
        ("words-repeats", None, {}, 3),
        ("words-joined", None, {}, 4),
        ("words-padding", None, {}, 100),
        ("word-as-number", None, {}, 1),
        ("deck-forms", "grid", {}, 6),
        ("deck-forms", "lines", {}, 6),
        ("deck-forms", "per-file", {}, 6),
        ("deck-forms", "row-a-deck", {}, 3),
        ("nameless", None, {}, 3),
        ("tsv-json", None, {}, 1),
        ("tsv-json", "json", {}, 1),
    ],
)
def test_each_case_is_read_and_is_saved_as_it_was_played(case, cards, changes, right):
    game = str(SHEETS / case / "g.py")
    assert got(game, cards=cards and SHEETS / case / cards, set=changes, out="run") == right
    assert got("run") == right
    assert got(game, cards=shutil.copytree("run/cards", "copy")) == right


def test_a_renamed_column_stops_the_command_until_it_is_settled():
    deck = shutil.copytree(SHEETS / "renamed-column", Path("deck"))
    said = complaint(prepare, HARBOUR, deck)
    assert "column health: is missing" in said and 'health = "hp"' in said and 'health = ""' in said
    for header, healths in (("HP", [1, 1, 2]), ("", [None] * 3)):
        (deck / "rules.toml").write_text(f'[headers]\nhealth = "{header}"')
        assert [row.card.health for row in prepare(HARBOUR, deck).content.rows[:3]] == healths


@pytest.mark.parametrize("column", ["Type", "Attack", "Keywords", "Text"])
def test_so_does_a_lacking_column_of_any_kind(column):
    frame = pd.read_csv(ROOT / "docs/examples/cards/harbour/cards.csv", dtype=str).drop(columns=column)
    assert f"column {column}: is missing".casefold() in complaint(prepare, HARBOUR, {"cards": frame}).casefold()


@pytest.mark.parametrize(
    ("game", "table", "old", "new"),
    [
        ("brawl", "henchmen", "abilities", "Text"),
        ("uprising", "builds", "initiative", "Speed"),
        ("qi", "fighters", "path", "School"),
    ],
)
def test_and_a_bundled_games_optional_column_under_another_header(game, table, old, new):
    path = shutil.copytree(ROOT / "cards" / game, Path("deck")) / f"{table}.csv"
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    assert f'{old} = "{new.lower()}"' in complaint(prepare, game, "deck")


def test_money_and_not_applicable():
    rows = prepare(POWER, sheet('Name,Power / A,$2 / B,N/A / C,"3,00 €" / D,$4.00 / E,n/a')).content.rows
    assert [row.card.power for row in rows] == [2, None, 3, 4, None]
    assert "blank=0" in complaint(prepare, COST, sheet("Name,Cost / A,N/A"))
    refused = complaint(prepare, str(SHEETS / "costs/g.py")).splitlines()
    assert [line.split(", ")[1] for line in refused] == ["row 4", "row 5", "row 6"]  # Costs in several resources.


@pytest.mark.parametrize(
    "rows",
    [
        "Attacks,, / Jab,1,4 / Hook,3,2 / Tricks,, / Feint,0,3",
        "Jab,1,4 / Hook,3,2 / --- Tricks ---,, / Feint,0,3",
        "Attacks:,, / Jab,1,4 / Hook,3,2 / Feint,0,3",
        "Attacks,,6 / Jab,1,4 / Hook,3,2 / Tricks,,3 / Feint,0,3",
        "Jab,1,4 / Hook,3,2 / Subtotal,,6 / Feint,0,3 / TOTAL:,4,9",
        "Jab,1,4 / Hook,3,2 / Attacks total,,6 / Feint,0,3 / ,, / Total cards,,9",
        "Jab,1,4 / Hook,3,2 / Feint,0,3 / ,,9",
        "Jab,1,4 / Hook,3,2 / Total attacks,4,6 / Feint,0,3 / Total tricks,,3 / Average power,1,3",
        "Jab,1,4 / Hook,3,2 / Feint,0,3 / Average,1.33,3 / Итого,,9",
        "Jab,1,4 / Hook,3,2 / ,, / Name,Power,Qty / Feint,0,3",
    ],
)
def test_headings_and_sums_are_no_cards(rows):
    assert copies(POWER, sheet(f"Name,Power,Qty / {rows}")) == {"jab": 4, "hook": 2, "feint": 3}


@pytest.mark.parametrize(
    "rows",
    [
        "Jab,1,4 / Tricks,, / Feint,0,3",
        "Attacks,, / Jab,1,4 / Hook,3,2",
        "Jab,1,4 / Hook,3,2 / Feint,0,3 / All of them,,9",
        "Jab,1,4 / Hook,3,2 / Total,,6 / Target,,40",
        "Attacks,, / Jab,1,4 / Pass,, / Tricks,, / Feint,0,3",
        "Attacks,,6 / Jab,1,4 / Hook,3,2 / Tricks,,4 / Feint,0,3",
    ],
)
def test_a_row_that_may_be_either_stops_the_command(rows):
    assert " If it is a card, " in complaint(prepare, POWER, sheet(f"Name,Power,Qty / {rows}"))


def test_cards_that_only_look_like_those_are_kept():
    assert list(copies(POWER, sheet("Name,Power,Qty / Jab,1,1 / Hook,3,1 / Total War,2,2"))) == [
        "jab",
        "hook",
        "total-war",
    ]
    assert list(copies(POWER, sheet("Name,Power / Jab,1 / Dud, / Hook,3 / Blank,"))) == ["jab", "dud", "hook", "blank"]
    assert list(copies(POWER, sheet("id,Name,Power / a,Jab,1 / b,Total,1"))) == ["a", "b"]
    assert list(copies(POWER, sheet("id,Name,Power / a,Jab,1 / b,Hook,3 / c,Total,4"))) == ["a", "b"]
    assert list(copies(POWER, sheet("Name,Power,Qty / Jab,1,4 / Sum,2,2 / Hook,3,1"))) == ["jab", "sum", "hook"]
    assert "may be a section's heading" in complaint(
        prepare, POWER, sheet("Name,Power / Skip, / Jab,1 / Turn, / Hook,3")
    )
    assert "row 3, column cost: is empty" in complaint(prepare, COST, sheet("Name,Cost / Imp,1 / Ogre, / Ward,3"))


def test_a_merged_heading_in_a_workbook_and_what_check_says_of_it():
    with xlsxwriter.Workbook("book.xlsx") as book:
        cards = book.add_worksheet("Cards")
        cards.write_row(0, 0, ["Name", "Power", "Qty"])
        cards.write_row(1, 0, ["Jab", 1, 4])
        cards.merge_range(2, 0, 2, 2, "Tricks")
        cards.write_row(3, 0, ["Feint", 0, 3])
        cards.write_row(4, 0, ["Total", "", 7])
    with kit.no_jit():
        checked = sim.check(POWER, cards="book.xlsx")
    assert checked.tables == {"cards": 7}
    assert [row.partition("Cards, ")[2] for row in checked.passed_over] == ["row 3: 'Tricks'", "row 5: 'Total'"]


def test_headings_in_one_sheet_of_several_tables():
    lines = (CASES / "one-sheet/cards.csv").read_text("utf-8").splitlines()
    name = lines[0].casefold().split(",").index("name")
    with_headings = "\n".join([lines[0], "," * name + "Heroes:", *lines[1:], "," * name + "Total"])
    assert copies("brawl", sheet(with_headings)) == copies("brawl", CASES / "one-sheet")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Power,3 players,4 Players,5+ / Mill,1,2,3,4 / Quarry,2,,1,1",
        "Name,Power,3+,4+,5+ / Mill,1,2,3,4 / Quarry,2,0,1,1",
        "Name,Power,Qty (2-3P),Qty (4P),Qty (5P) / Mill,1,2,3,4 / Quarry,2,-,1,1 / Total,,2,4,5",
        "Name,Power,Qty,3P,4P,5P / Mill,1,4,2,3,4 / Quarry,2,1,0,1,1",
        "Name,Power,Qty,3P,4P,5P / Mill,1,2,x,x,x / Mill,1,1,,x,x / Mill,1,1,,,x / Quarry,2,1,,x,x",
        "Name,Power,Qty,Players / Mill,1,2, / Mill,1,1,4+ / Mill,1,1,5P / Quarry,2,1,4-5",
        "Name,Power,2/3P,Four players,5 player game / Mill,1,2,3,4 / Quarry,2,,1,1",
        "Name,Power,Qty,Min players,Max players / Mill,1,2,,3 / Mill,1,3,4,4 / Mill,1,4,5, / Quarry,2,1,4,",
        "Name,Power,Min players / Mill,1,3 / Mill,1,3 / Mill,1,4 / Mill,1,5 / Quarry,2,4",
    ],
)
def test_copies_by_the_number_of_players(text):
    found = [list(copies(BY_PLAYERS, sheet(text), players=count).values()) for count in (3, 4, 5)]
    assert found == [[2, 0], [3, 1], [4, 1]]


def test_they_follow_the_seats_an_edit_and_a_saved_run():
    assert got(BY_PLAYERS, players=["random"] * 4, out="run") == 7
    assert got("run", players=["random"] * 5) == 9
    edited = prepare(BY_PLAYERS, None, {"mill.copies": 9})
    assert [row.card.copies for row in varied(edited, {"players": 5}).content.rows] == [9, 2, 3]
    write_folder(Path("copy"), Originals("g", edited.content).edited(edited.content).files)
    assert list(copies(BY_PLAYERS, "copy", players=4).values()) == [9, 1, 3]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Name,Power,4P,5P / Mill,1,2,3", "has no copies for 3 players"),
        ("Name,Power,3+,4+ / Mill,1,2,1", "overlaps the column 3+"),
        ("Name,Power,Qty,5+ / Mill,1,3,1", "another column gives the copies too"),
        ("Name,Power,3P,4P / Mill,1,2,many / Quarry,1,1,1", "row 2, column 4p: 'many' is not a whole number"),
        ("Name,Power,Players / Mill,1,3 / Quarry,1,4", "'3' does not say with how many players"),
        ("Name,Power,Qty,5+ / Mill,1,2, / Quarry,1,3,x", "has no tick"),
        ("Name,Power,3,4,5 / Mill,1,2,3,4", "head it 3P"),
        ("Name,Power,Qauntity / Mill,1,2", "may be the number of copies"),
        ("Name,Power,Qty,Quantity / Mill,1,3,1", "gives the copies, and so does another column"),
    ],
)
def test_unclear_copies_stop_the_command(text, said):
    assert said in complaint(prepare, BY_PLAYERS, sheet(text))


def test_a_line_under_headers_settles_them_for_good():
    deck = sheet("Name,Power,Qty,5+ / Mill,1,3,1", '[headers]\ncopies = "Qty"')
    assert got(BY_PLAYERS, cards=deck, set={"players": 5}, out="run") == 3
    assert got(BY_PLAYERS, cards=shutil.copytree("run/cards", "copy")) == 3


@pytest.mark.parametrize("holding", [list, tuple, set, np.array])
def test_lists_in_a_dataframe_and_as_pandas_writes_them(holding):
    lists = [["Raid"], ["Deed"], ["Deed", "Raid"], ["First strike", "Raid"]]
    frame = pd.DataFrame({"name": list("ABCD"), "types": list(map(holding, lists))})
    Path("deck").mkdir()
    frame.to_csv("deck/cards.csv")
    assert got(TYPES, cards=frame) == got(TYPES, cards="deck") == 3


def test_joined_words_are_parted_only_if_the_game_has_each():
    assert got(TYPES, cards=sheet("Name,Types / A,Deed / B,Deed Raid / C,Two-handed / D,Deed — Raid / E,N/A")) == 2
    assert got(TYPES, set={"scout.types": "Raid-Deed"}) == 5
    said = complaint(prepare, TYPES, sheet("Name,Types / A,Raid / B,Air-raid"))
    assert "row 3, column types: 'Air-raid' may be one word or several" in said


def test_cards_with_no_names_keep_their_ids_when_the_sheet_is_sorted():
    game = str(SHEETS / "nameless/g.py")
    right = {"tier-1-points-0": 3, "tier-2-points-1": 1}
    assert copies(game, sheet("Tier,Points,Qty / 1,0,1 / 2,1,1 / 1,0,2")) == right
    assert copies(game, sheet("Points,Tier,Qty / 1.0,2,1 / 0,1,3 / Total,,4")) == right
    assert copies(game, sheet("Mine,Tier,Points / Deep,1,0 / Old,2,1")) == {"deep": 1, "old": 1}
    assert copies(game, sheet("id,Tier,Points / a,1,0")) == {"a": 1}


@pytest.mark.parametrize(
    "document",
    [
        [{"name": "Imp", "cost": 1, "qty": 2}, {"name": "Ogre", "cost": 2.0, "qty": None, "art": {"by": "me"}}],
        {"version": 3, "cards": [{"Name": "Imp", "Cost": "1", "Count": 2}, {"Name": "Ogre", "Cost": 2}]},
        {"Imp": {"cost": 1, "qty": 2}, "Ogre": {"cost": 2}},
        *(json.loads(FRAME.to_json(orient=orient)) for orient in ("columns", "index", "split", "table")),
        json.loads(FRAME.set_index("name").to_json()),
    ],
)
def test_json_in_its_usual_shapes(document):
    deck = sheet(json.dumps(document), name="cards.json")
    assert copies(COST, deck) == copies(COST, "deck/cards.json") == {"imp": 2, "ogre": 1}
    edited = prepare(COST, deck, {"imp.cost": 5})
    write_folder(Path("copy"), Originals("g", edited.content).edited(edited.content).files)
    assert prepare(COST, "copy").content.rows[0].card.cost == 5


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[{"name": "Imp",\n"cost": 1,}]', "cards.json, line 2: is not valid JSON"),
        ('[{"name": "Imp", "cost": 1, "cost": 2}]', "the key 'cost' twice"),
        ("[1, 2]", "is not a table"),
        ("[" * 100_000, "nested too deep"),
        ('[{"name": "Imp", "cost": %s}]' % ("9" * 5000), "is not a whole number"),
    ],
    ids=range(5),
)
def test_faulty_json_is_refused(text, said):
    assert said in complaint(prepare, COST, sheet(text, name="cards.json"))


@settings(max_examples=60)
@given(
    sections=st.lists(
        st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9)), min_size=1, max_size=4), min_size=2, max_size=4
    ),
    has_gaps=st.booleans(),
    has_sums=st.booleans(),
)
def test_a_sheet_in_sections_reads_as_one_without(sections, has_gaps, has_sums):
    lines = ["Name,Power,Qty"]
    right = {}
    for letter, section in zip("abcd", sections, strict=False):
        lines.append(f"Part {letter},,")
        for n, (power, count) in enumerate(section):
            lines.append(f"{letter}{n},{power},{count}")
            right[f"{letter}{n}"] = count
        lines += [f"Total,,{sum(count for _, count in section)}"] * has_sums + [",,"] * has_gaps
    assert copies(POWER, sheet("\n".join(lines))) == right
