"""Sheets and files under the names that designers give them. Nothing that was given is passed over in silence."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import sim
from sim.api.watched_files import stamps_of
from sim.loading.matches import content_hash
from sim.loading.prepare import prepare
from tests.helpers import CASES, ROOT, complaint, few_of

DUEL = str(CASES / "duel.py")


def sheet(text, rules="", name="cards.csv", encoding="utf-8"):
    Path("deck").mkdir(exist_ok=True)
    Path("deck", name).write_text(text, encoding=encoding)
    if rules:
        Path("deck/rules.toml").write_text(rules, encoding="utf-8")
    return "deck"


def copies(cards, game=DUEL):
    return {row.card.id: row.card.copies for row in prepare(game, cards).content.rows}


def warnings(cards, game=DUEL):
    return " ".join(sim.check(game, cards=cards).warnings)


def pillar_deck():
    return shutil.copytree(ROOT / "cards/pillar", Path("deck"))


@pytest.mark.parametrize(("case", "count"), [("qty", 26), ("no-id", 10), ("repeated-rows", 5), ("own-columns", 10)])
def test_a_sheet_in_a_designers_shape_runs_with_no_edit(case, count):
    assert sum(copies(CASES / case).values()) == count and warnings(CASES / case) == ""
    assert sim.run(DUEL, 10, cards=CASES / case).games == 10


def test_one_sheet_with_a_type_column_holds_the_brawls_three_tables():
    tables = prepare("brawl", CASES / "one-sheet").content.tables
    assert {name: len(table.rows) for name, table in tables.items()} == {
        "adventurers": 8,
        "henchmen": 8,
        "influences": 1,
    }


def test_a_row_of_no_known_type_is_refused():
    text = (CASES / "one-sheet/cards.csv").read_text(encoding="utf-8").replace("Adventurer,hero-2", "Adventure,hero-2")
    assert "row 3, column type: 'Adventure' is no type" in complaint(sim.check, "brawl", cards=sheet(text))


@pytest.mark.parametrize(
    "header", ["Qty", "QTY.", "Quantity", "Count", "Number in deck", "Тираж", "Количество", "Кол-во"]
)
def test_other_words_for_copies(header):
    assert copies(sheet(f"id,name,attack,{header}\na,A,1,4\nb,B,2,0\nc,C,3,")) == {"a": 4, "b": 0, "c": 1}


@pytest.mark.parametrize("header", ["Duplication", "Amount", "Number", "#"])
def test_a_header_that_may_mean_copies_stops_the_command_until_it_is_settled(header):
    text = f"id,name,attack,{header}\na,A,1,3\nb,B,2,2\nc,C,3,2\nd,D,3,2"
    assert "may be the number of copies" in complaint(prepare, DUEL, sheet(text))
    assert warnings(sheet(text, '[headers]\ncopies = ""')) == "" and set(copies("deck").values()) == {1}
    assert warnings(sheet(text, f'[headers]\ncopies = "{header}"')) == "" and sum(copies("deck").values()) == 9


def doubts(cards, game=DUEL):
    return " ".join(prepare(game, cards).content.warnings)


@pytest.mark.parametrize("header", ["Qty:", "@qty", "CardCount", "Num. cards", "Frequency", "В колоде"])
def test_so_is_one_with_signs_or_in_other_words_even_if_a_cell_is_odd(header):
    assert "may be the number" in complaint(prepare, DUEL, sheet(f"name,attack,{header}\nA,1,×3\nB,2,2?\nC,3,2\nD,3,-"))


@pytest.mark.parametrize("header", ["Discount", "Counter", "Encounter", "Card number", "Total"])
def test_other_numbers_are_not(header):
    assert doubts(sheet(f"name,attack,{header}\nA,1,3\nB,2,2\nC,3,2\nD,3,5")) == ""


def test_commands_with_no_warnings_of_their_own_name_what_is_not_read(capsys):
    shutil.copytree(ROOT / "cards/pillar", "cards/pillar")
    shutil.copy("cards/pillar/rules.toml", "cards/pillar/rules (1).toml")
    for command in (sim.replay, sim.play, sim.games):
        command("pillar")
        assert capsys.readouterr().err.count("rules (1).toml is not read") == 1
    Path("targets.toml").write_text("[pillar]\ndrift = 50")
    assert "rules (1).toml is not read" in sim.gate("pillar", 100, targets="targets.toml", accept=True).warnings[0]


@pytest.mark.parametrize("there", ["mine.toml.txt", "mine (1).toml", "Copy of mine.toml"])
def test_a_missing_file_of_any_kind_is_told_with_the_one_that_is_there(there):
    Path("examine.toml").touch()
    Path(there).touch()
    assert f"'{there}'" in complaint(sim.gate, targets="mine.toml")
    assert f"'{there}'" in complaint(sim.check, "pillar", players=["mine.toml", "wary"])
    assert "nearest" not in complaint(sim.gate, targets="other.toml")


@pytest.mark.parametrize("column", few_of(["qty", "count"], "qty"))
def test_a_column_that_the_game_declares_keeps_its_meaning(column):
    Path("game.py").write_text(Path(DUEL).read_text().replace("attack", column))
    cards = sheet(f"id,name,{column}\na,A,3\nb,B,0\nc,C,5\nd,D,5")
    assert set(copies(cards, "game.py").values()) == {1} and warnings(cards, "game.py") == ""


def test_a_saved_run_keeps_the_deck_that_it_played():
    sim.run(DUEL, 50, cards=CASES / "qty", out="run")
    assert sim.replay("run", game=7).lines == sim.replay(DUEL, cards=CASES / "qty", game=7).lines


def test_ids_come_from_the_names_and_namesakes_are_warned_of():
    cards = sheet("Card,attack\nTown Guard,1\nPerun's Bolt,2\nКощей,3\nTown Guard,4")
    assert list(copies(cards)) == ["town-guard", "peruns-bolt", "кощей", "town-guard-2"]
    assert "add a column `id`" in warnings(cards)


def test_rows_with_one_id_are_copies_only_if_they_are_identical():
    assert copies(sheet("id,name,attack,copies\na,A,1,2\nb,B,1,1\na,A,1,2")) == {"a": 4, "b": 1}
    assert "is also the id" in complaint(sim.check, DUEL, cards=sheet("id,name,attack,copies\na,A,1,4\na,A,2,4"))


def test_the_rules_file_says_which_header_is_which_field():
    text = "Key,Label,Power,attack,How many\na,A,7,fierce,4"
    rules = '[headers]\nid = "Key"\nname = "Label"\ncopies = "how many"\n[headers.cards]\nattack = "Power"'
    card = prepare(DUEL, sheet(text, rules)).content.rows[0].card
    assert (card.id, card.name, card.attack, card.copies) == ("a", "A", 7, 4)


@pytest.mark.parametrize(
    ("line", "said"),
    [('copies = "Stock"', "has a column"), ('copys = "attack"', "mean 'copies'"), ("copies = 3", "in quotes")],
)
def test_a_mistake_under_headers_is_named_with_its_line(line, said):
    message = complaint(sim.check, DUEL, cards=sheet("id,name,attack,copies\na,A,1,4", f"[headers]\n{line}"))
    assert said in message and "rules.toml, line 2" in message


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('copies = "P"\nattack = "P"', "is also the header of copies"),
        ('copies = "P"\nCopies = "attack"', "is given twice"),
        ('copies = "Q"', "two columns are headed 'Q'"),
        ('copies = "Giant"', "has a column 'Giant'"),
    ],
)
def test_no_line_under_headers_is_lost(lines, said):
    assert said in complaint(prepare, DUEL, sheet("name,attack,P,Q,Q\nGiant,1,4,5,6", f"[headers]\n{lines}"))


def test_a_header_of_one_table_does_not_answer_for_another():
    deck = shutil.copytree(CASES / "clones", Path("deck"))
    sheet("name,vigor,Count\nThug,3,9", name="henchmen.csv")
    sheet("name,abilities,Amount\nAle,on turn start: heal 1,9", '[headers]\ncopies = "Count"', "influences.csv")
    assert "column amount: may be the number of copies" in complaint(prepare, "brawl", deck)
    (deck / "rules.toml").write_text('[headers.influences]\ncopies = "Count"')
    assert "the table influences has no column 'Count'" in complaint(prepare, "brawl", deck)


def test_a_settings_file_is_found_in_any_case():
    assert prepare("brawl", CASES / "rules-case").settings()["mana_to_win"] == 5


@pytest.mark.parametrize("name", ["rules.toml.txt", "rules (1).toml", "rules.txt", "settings.toml"])
def test_a_settings_file_under_a_near_name_stops_the_command(name):
    (pillar_deck() / "rules.toml").rename(f"deck/{name}")
    assert f"deck/{name} is not read" in complaint(prepare, "pillar", "deck").replace(":", "")


def test_so_does_one_that_is_not_written_as_toml_but_not_a_rulebook():
    (pillar_deck() / "rules.toml").unlink()
    Path("deck/rules.txt").write_text("A hit = a roll of 5 or more.")
    assert doubts("deck", "pillar") == ""
    Path("deck/rules.toml.txt").write_text("laps: 5")
    assert "rules.toml.txt: is not read" in complaint(prepare, "pillar", "deck")


def test_so_do_cards_that_lie_beside_their_games_folder():
    Path("cards").mkdir()
    shutil.copy(ROOT / "cards/pillar/fighters.csv", "cards/pillar.csv")
    assert "cards/pillar.csv: is not read" in complaint(prepare, "pillar")


def test_watch_follows_files_in_any_case():
    Path("cards/Pillar").mkdir(parents=True)
    files = {Path("cards/Pillar/fighters.csv"), Path("book.xlsx"), Path("Rules.toml")}
    for path in files:
        path.touch()
    assert set(stamps_of("pillar", {"cards": "book.xlsx"})) == files


@pytest.mark.parametrize("option", ["players", "strategies"])
def test_watch_follows_a_strategy_that_is_named_by_its_file(option):
    Path("bot.toml").touch()
    assert set(stamps_of("pillar", {option: ["bot.toml"]})) == {Path("bot.toml")}


NEAR = ["fighters (1).csv", "My deck - fighters.csv", "fighters.csv.txt", "fighters.numbers", "fighters.xls"]


@pytest.mark.parametrize("name", NEAR)
def test_a_table_under_a_near_name_is_named_whether_or_not_the_right_one_is_there(name):
    shutil.copy(pillar_deck() / "fighters.csv", f"deck/{name}")
    assert f"deck/{name} is not read" in warnings("deck", "pillar")
    Path("deck/fighters.csv").unlink()
    assert f"If it is '{name}'" in complaint(sim.check, "pillar", cards="deck")


def test_a_formula_that_was_never_calculated_is_refused():
    with xlsxwriter.Workbook("book.xlsx") as book:
        cards = book.add_worksheet("Cards")
        cards.write_row(0, 0, ["name", "copies", "attack"])
        cards.write_row(1, 0, ["A", 4, "=2+3"])
    assert "row 2, column attack: '=2+3' is a formula that was never" in complaint(sim.check, DUEL, cards="book.xlsx")


@pytest.mark.parametrize("error", ["#SPILL!", "#BEZUG!", "Err:502", "#ЗНАЧ!", "#N/A", "#NAME?"])
def test_a_formulas_error_is_no_name(error):
    assert "row 2, column name" in complaint(sim.check, DUEL, cards=sheet(f"id,name,attack,copies\na,{error},1,4"))


@pytest.mark.parametrize("nothing", [None, np.nan, pd.NA, []])
def test_nothing_in_python_is_an_empty_cell(nothing):
    rows = prepare("brawl", None, {"billy-bones.tags": nothing}).content.rows
    assert next(row.card.tags for row in rows if row.card.id == "billy-bones") == ()


def test_a_file_that_is_not_unicode_is_named_with_the_encoding_taken(capsys):
    sim.check(DUEL, cards=sheet("name,attack,copies\nŁowca żmij,1,4", encoding="cp1250"))
    assert "was read as cp125" in (said := capsys.readouterr().err) and "save it as UTF-8" in said


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
def test_dataframes_serve_as_tables(read):
    frames = {path.stem: read(path) for path in (ROOT / "cards/brawl").glob("*.csv")}
    assert content_hash(prepare("brawl", frames)) == content_hash(prepare("brawl"))
    assert sum(copies(read(CASES / "qty/cards.csv")).values()) == 26
    assert "no table 'heroes'" in complaint(sim.check, "brawl", cards={"heroes": frames["henchmen"]})
