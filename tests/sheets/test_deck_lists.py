"""Deck lists in each shape that designers keep them in."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim import kit
from sim.api.watched_files import stamps_of
from sim.loading.prepare import prepare
from sim.rendering.terminal import show
from sim.sheets.editing.as_played import workbook_bytes, write_folder
from sim.sheets.editing.edited_copy import Originals
from sim.sheets.rows.ids import id_for
from tests.helpers import CASES, ROOT, complaint

GAME = str(CASES / "sheets/deck-forms/g.py")
HARBOUR = str(ROOT / "docs/examples/harbour.py")
CARDS = 'Name,Cost\nImp,1\nOgre,2\nWard,3\n"Bo, the King’s Fool",4\n7 Dwarves,5'
RED = {"imp": 4, "ogre": 2}
BLUE = {"imp": 1, "ward": 3}


def folder(files):
    shutil.rmtree("deck", ignore_errors=True)
    for name, text in {"cards.csv": CARDS, **files}.items():
        Path("deck", name).parent.mkdir(parents=True, exist_ok=True)
        Path("deck", name).write_text(text.replace(" / ", "\n"), encoding="utf-8")
    return "deck"


def decks(cards, changes=None):
    found = prepare(GAME, cards, changes).cards
    return {name: {found.cards[i].card.id: n for i, n in (+rows).items()} for name, rows in found.decks.items()}


SHAPES = [
    "Deck,Card,Qty / Red,Imp,4 / Red,Ogre,2 / Blue,Imp,1 / Blue,Ward,3",
    "My decks / Deck name,Count,Name / Red,4x,Imp / ,2,Ogre / ,6,Total / ,, / Blue,1,Imp / ,3,Ward",
    "Deck,Card,Qty / Red,, / ,Imp,4 / ,Ogre,2 / Blue,, / ,Imp,1 / ,Ward,3",
    "Deck,Card / Red,4 Imp / Red,Ogre / Red,Ogre / Blue,Imp / Blue,3x Ward",
    "Deck,Card,Qty / Red,Imp,4 / Red,Ogre,2 / ,Sideboard, / Red,Ward,1 / Blue,Imp,1 / Blue,Ward,3",
    "Deck,Card,Qty / Red,Imp,4 / Red,Ogre,2 / Red sideboard,Ward,1 / Blue,Imp,1 / Blue,Ward,3 / Blue SB,Imp,1",
    "Deck,Card,Qty,Board / Red,Imp,4,Main / Red,Imp,1,Side / Red,Ogre,2,Main / Blue,Imp,1,Main / Blue,Ward,3,Main",
    "Deck,Card,Qty,Sideboard / Red,Imp,4,FALSE / Red,Ward,1,TRUE / Red,Ogre,2, / Blue,Imp,1, / Blue,Ward,3,no",
    "Deck,Card,Qty,Sideboard / Red,Imp,4, / Red,Ward,,2 / Red,Ogre,2,1 / Blue,Imp,1, / Blue,Ward,3,",
    "Card,Red,Blue / Imp,4,1 / Ogre,2, / Ward,-,3",
    "Name,Cost,Red,Red sideboard,Blue,Total,Notes / Small:,,,,,, / Imp,1,4,,x,5,good / Ogre,2,2,1,0,2, / Ward,3,,,3,3,"
    " / Total,,6,1,4,10,",
    "Deck,Creature,Qty,Notes / Red,Imp,4, / Red,Ogre,2,maybe / Blue,Imp,1, / Blue,Ward,3, / Blue Total,,4,",
    "Deck,Card,Total / Red,Imp,4 / Red,Ogre,2 / Blue,Imp,1 / Blue,Ward,3",
    "Deck,Card,Main Qty,Side Qty / Red,Imp,4, / Red,Ward,,2 / Red,Ogre,2, / Blue,Imp,1, / Blue,Ward,3,",
    "Deck,Card,Qty,Main? / Red,Imp,4,yes / Red,Ward,2,no / Red,Ogre,2,yes / Blue,Imp,1,yes / Blue,Ward,3,yes",
    "#,Card,Owned,Red,Blue / 1,Imp,9,4,1 / 2,Ogre,9,2, / 3,Ward,9,,3 / ,Sideboard (2),,, / 4,Ward,,2,",
    "# Red / 4 Imp / 2 Ogre / # Blue / 1 Imp / 3 Ward",
    ",Red,Blue / Imp,4,1 / Ogre,2, / Ward,,3",
    "Red,Blue / 4 Imp,Imp / 2 Ogre,Ward / ,Ward x2",
    "Red,Qty,,Blue,Qty / Imp,4,,Imp,1 / Ogre,2,,Ward,3",
    "Red,,,Blue, / Qty,Card,,Qty,Card / 4,Imp,,1,Imp / 2,Ogre,,3,Ward",
    "Deck,1,2,3,4,Notes / Red,Imp,3 Imp,Ogre,Ogre,fast / Blue,Imp,3x Ward,,,",
    "Red,4 Imp,2 Ogre / Blue,Imp,Ward,Ward,Ward",
    'Name,Cards,Sideboard / Red,"4 Imp, 2 Ogre",Ward / Blue,Imp; 3 Ward,',
    "Deck,Imp,Ogre,Ward,Total / Red,4,2,,6 / Blue,1,,3,4",
    "Ward,Ogre,Imp,Deck / ,2,4,Red / 3,,1,Blue",
    "#,Deck,Imp,Ogre,Ward / 1,Red,4,2, / 2,Blue,1,,3",
    "Card 1,Deck,Card 2 / 4 Imp,Red,2 Ogre / Imp,Blue,3 Ward",
    "Red / 4 Imp / 2 Ogre / Sideboard / 1 Ward /  / Blue (4) / 1 Imp / 3 Ward",
    "Red / 4 Imp / 2 Ogre /  / Sideboard / 1 Ward / Blue / 1 Imp / 3 Ward",
    "Qty,Card / ,Red / 4,Imp / 2,Ogre / Blue, / 1,Imp / 3,Ward",
]


@pytest.mark.parametrize("text", SHAPES)
def test_each_shape_in_csv_and_in_a_workbook(text):
    right = {"red": RED, "blue": BLUE}
    assert decks(folder({"decks.csv": text})) == right
    tables = prepare(GAME, "deck").content.tables
    Path("deck/decks.csv").unlink()
    Path("deck/cards.csv").unlink()
    Path("deck/cards.xlsx").write_bytes(workbook_bytes({name.title(): one.sheet.rows for name, one in tables.items()}))
    assert decks("deck") == decks("deck/cards.xlsx") == right


@pytest.mark.parametrize(
    "document",
    [
        {"Red": RED, "Blue": BLUE},
        {"Red": ["4 Imp", "Ogre", "Ogre"], "Blue": ["Imp", "3 Ward"]},
        [{"name": "Red", "main": RED, "sideboard": ["Ward"]}, {"name": "Blue", "main": BLUE}],
    ],
)
def test_in_json(document):
    assert decks(folder({"decks.json": json.dumps(document)})) == {"red": RED, "blue": BLUE}


def test_in_a_dataframe():
    frame = pd.DataFrame({"Red": RED, "Blue": BLUE}).rename_axis("Card")
    assert decks({"decks": frame, "cards": pd.read_csv(f"{folder({})}/cards.csv")}) == {"red": RED, "blue": BLUE}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Red.txt", "4 Imp / 2x Ogre"),
        ("red.txt", "// My best / Deck / Creatures (6) / 4 Imp (M21) 12 / 2 x ogre /  / Sideboard: / 3 Ward"),
        ("red.txt", "Imp x4 / # the big ones / Ogre / Ogre / SB: 1 Ward / Total: 6"),
        ("red.csv", "Card,Number / Imp,4 / Ogre,2"),
        ("red.txt", "4 Imp / 2 Ogre /  / Sideboard - against Blue: / 1 Ward"),
        ("red.csv", "4,Imp / 2,Ogre"),
        ("red.csv", "Imp;4 / Ogre;2"),
        ("red.csv", "Count,Name,Number,Board / 4,Imp,17,main / 2,Ogre,3,main / 1,Ward,5,maybeboard"),
    ],
)
def test_a_file_for_each_deck(name, text):
    files = {f"decks/{name}": text, "decks/blue.txt": "1 Imp / 3 Ward", "decks/README.txt": "Mine."}
    assert decks(folder(files)) == {"red": RED, "blue": BLUE}
    assert Path("deck/decks", name) in stamps_of(GAME, {"cards": "deck"})


@pytest.mark.parametrize("name", ["decks/a.txt", "decks/a.csv"])
def test_names_with_commas_apostrophes_and_numbers(name):
    found = decks(folder({name: "2 Bo, the King's Fool / 7 Dwarves / 2 7 Dwarves"}))
    assert found == {"a": {"bo-the-kings-fool": 2, "7-dwarves": 3}}


def test_a_name_that_its_comma_has_cut_makes_no_second_list():
    found = decks(folder({"decks.csv": "Red: / Imp x4 / Bo, the King's Fool x2"}))
    assert found == {"red": {"imp": 4, "bo-the-kings-fool": 2}}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"decks/a.txt": "4 Imp / 2 Ogr"}, "a.txt, line 2, card: 'Ogr' is not the name of exactly one card"),
        ({"decks/a.txt": "Ogr / 4 Imp"}, "'Ogr' is not the name"),
        ({"decks/a.txt": "4 Imp / Wyvern / 2 Ogre"}, "'Wyvern' is not the name"),
        ({"decks/a.txt": "40 Imp /  / 3 Ward"}, "line 2, card: what follows this empty line may be a sideboard"),
        ({"decks/a.txt": "4 Imp", "decks/b.dec": "4 Imp"}, "b.dec: is not read"),
        ({"decks/a.csv": "Card,Stack / Imp,4"}, "column Stack: may be the number of copies"),
        ({"decks.csv": "Player,Card,Qty / Red,Imp,4 / Blue,Ward,3"}, 'write deck = "Player"'),
        ({"decks.csv": "Red: / Monsters: / 4 Imp"}, "'Red:' would be a deck with no cards"),
        ({"decks.csv": "Card,Red,Red / Imp,4,1"}, "is in the header twice"),
        ({"decks.csv": "Card,Red,Blue / Imp,4,● / Ogre,1,●"}, "'●' is not a whole number"),
        ({"decks.csv": "Deck,Card,Qty / Fire,Imp,4 / Fire+,Ogre,4"}, "only by a sign"),
        ({"decks.csv": "Deck,Card,Qty / Dark,Imp,4 / Dark Side,Ogre,4"}, "may be a deck, or another's sideboard"),
        ({"decks.csv": "Deck,Card,Qty / Deck 1,Imp,4 / Deck1,Ogre,4"}, "makes a deck of its own"),
        ({"decks.csv": "Deck,Card,Qty / Red,Imp,4 / Red,Imp+,2"}, "'Imp+' is not the name"),
        ({"decks.csv": "Deck,Card,Qty,Section / Red,Imp,4,Side / Red,Ogre,2,"}, "row 3, column Section: is empty"),
        ({"decks.csv": "Deck,Imp,Ogre / ,4,2 / ,1,3"}, "row 2, column Imp: this card is in no deck"),
        ({"decks.csv": "Wyvern,Imp,Deck / 1,4,Red"}, "'Wyvern' is not the name"),
        ({"decks/a.txt": ""}, "has no card"),
        ({"decks/a.txt": "Imp (4) / Wyvern (2) / Ogre (2)"}, "'Wyvern (2)' is not the name"),
        ({"decks/a.txt": "Ogr (2) / 4 Imp"}, "'Ogr (2)' is not the name"),
        ({"decks/a.txt": "4 Imp / Wyvern (2)"}, "'Wyvern (2)' is not the name"),
        ({"decks/a.txt": "Wyvern: 2 / Imp: 4"}, "'Wyvern: 2' is not the name"),
        ({"decks/a.txt": "Wyvern x2 / Imp x4"}, "'Wyvern' is not the name"),
        ({"decks/a.csv": "Wyvern,2 / Imp,4"}, "'Wyvern' is not the name"),
        ({"decks.csv": "Red,Green,Blue / 4 Imp,2 Wyvern,3 Ward"}, "'Wyvern' is not the name"),
        ({"decks.csv": ",Red,Blue / Wyvern,1,0 / Imp,4,1"}, "'Wyvern' is not the name"),
        ({"decks.csv": "Red,Blue / 2 Wyvern,1 Drake / 4 Imp,3 Ward"}, "'Wyvern' is not the name"),
        ({"decks.csv": "Red /  / 4 Imp / Sideboard / 1 Ward / Blue / 3 Ward"}, "'Blue' is not the name"),
        ({"decks.csv": "Green,2 Wyvern / Red,4 Imp"}, "'Wyvern' is not the name"),
        ({"decks.csv": "Red,4 Imp / Green,Wyvern"}, "'Wyvern' is not the name"),
        ({"decks/a.txt": "4 Imp", "decks/A.csv": "4 Imp"}, "has both"),
        ({"decks/a.txt": "4 Imp", "decks.csv": "4 Imp"}, "Keep only those that you edit"),
        ({"decks.csv": "Creatures / 4 Imp / Spells / 2 Ward"}, "may name a deck, or a part of one"),
        ({"decks.csv": "4 Imp /  / Blue / 2 Ward"}, "this card is in no deck"),
        ({"decks.csv": "Card,Red,Blue / Imp,4,3 / Ogre,two,1"}, "row 3, column Red: 'two' is not a whole number"),
        ({"decks.csv": "Card,Qty,Red / Imp,4,3"}, "column Red: may be a deck of its own"),
        ({"decks.csv": "Deck,1,2 / Red,Imp,Wyvern"}, "row 2, column 2: 'Wyvern' is not the name"),
        ({"decks.csv": "Deck,Imp,Ogr / Red,4,2"}, "'Ogr' is not the name"),
        ({"decks.csv": "Deck,Card,Qty,Side / Red,Imp,4,0 / Red,Ward,2,1"}, "may count cards, or mark whole rows"),
        (
            {"decks.csv": "Deck,Card,Qty / Red,Imp,4 / Red,Ogre,4 / ,Ward,1 / Blue,Imp,4"},
            "row 4, column deck: is empty",
        ),
    ],
)
def test_what_is_unclear_stops_the_command(files, said):
    assert said in complaint(prepare, GAME, folder(files))


@pytest.mark.parametrize("deck", ["Mana Ramp", "Low Cost", "Cost"])
def test_a_deck_that_is_named_like_a_figure_is_not_lost_in_silence(deck):
    text = "Card,Red,{} / Imp,4,2 / Ogre,2,"
    (warning,) = prepare(GAME, folder({"decks.csv": text.format(deck)})).content.warnings
    assert f"column {deck}: is not read as a deck" in warning and f"'Deck: {deck}'" in warning
    assert decks(folder({"decks.csv": text.format(f"Deck: {deck}")})) == {"red": RED, id_for(deck): {"imp": 2}}


def test_plain_figures_beside_the_decks_get_no_warning():
    text = "Card,Cost,Mana value,In stock,Red / Imp,1,1,9,4 / Ogre,2,2,9,2"
    assert not prepare(GAME, folder({"decks.csv": text})).content.warnings and decks("deck") == {"red": RED}


@pytest.mark.parametrize(
    ("text", "merged"),
    [
        ("Card,Red,Blue / Imp,4, / Ogre,2,1", "B2:C2"),
        ("Card,Qty / Imp,4 / Ogre,", "B2:B3"),
        ("Deck,Imp,Ogre / Red,4, / Blue,1,2", "B2:C2"),
        ("Red,Qty,Blue,Qty / Imp,4,Imp,1 / Ogre,,Ward,3", "B2:B3"),
        ("Deck,Card,Qty / Red,Imp,4 / Red,Imp,", "C2:C3"),
    ],
)
def test_copies_that_are_merged_over_several_cells_are_refused(text, merged):
    with xlsxwriter.Workbook(f"{folder({})}/decks.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range(merged, "")
        for y, row in enumerate(text.split(" / ")):
            sheet.write_row(y, 0, row.split(","))
    assert "is merged with another cell" in complaint(prepare, GAME, "deck")


def test_the_headings_that_were_passed_over_are_listed():
    table = prepare(GAME, folder({"decks/a.txt": "Wyvern / 4 Imp"})).content.tables["decks"]
    assert table.passed_over == ("deck/decks/a.txt, line 1, card: 'Wyvern'",)


def test_a_slip_in_a_decks_name_is_named_by_its_cell():
    said = complaint(prepare, HARBOUR, CASES / "sheets/deck-name-typo")
    assert "row 8, column deck: 'Agro' makes a deck of its own" in said and "Did you mean 'Aggro'?" in said


@pytest.mark.parametrize(("meant", "typed"), [("Red", "Rde"), ("Control", "Controll"), ("Big Men", "BigMen")])
@pytest.mark.parametrize("rows", [1, 2])
def test_other_slips(meant, typed, rows):
    names = [meant] * (4 - rows) + [typed] * rows
    lines = [f"{deck},{card},3" for deck, card in zip(names, ["Imp", "Ogre", "Ward", "7 Dwarves"], strict=True)]
    text = "\n".join(["Deck,Card,Qty", *lines, "Other,Imp,12"])
    assert "makes a deck of its own" in complaint(prepare, GAME, folder({"decks.csv": text}))


@pytest.mark.parametrize(
    "names",
    [
        ("Cats", "Bats"),
        ("Deck 1", "Deck 2"),
        ("Aggro", "Aggro v2"),
        ("Light Side", "Dark Side"),
        ("Starter I", "Starter II"),
        ("Mono-RW", "Mono-RWU"),
    ],
)
def test_whole_decks_may_have_like_names(names):
    lines = [f"{deck},{card},3" for deck in names for card in ("Imp", "Ogre")]
    assert len(decks(folder({"decks.csv": "\n".join(["Deck,Card,Qty", *lines])}))) == 2


def test_saying_that_the_cards_have_no_copies_leaves_the_decks_alone():
    assert decks(folder({"decks.csv": SHAPES[0], "rules.toml": '[headers]\ncopies = ""'})) == {"red": RED, "blue": BLUE}


def test_check_lists_each_deck_with_its_size():
    with kit.no_jit():
        checked = sim.check(GAME, cards=folder({"decks.csv": SHAPES[0]}))
    assert checked.decks == {"blue": 4, "red": 6} and checked.tables["decks"] == 2
    show(checked, said := io.StringIO())
    assert "Decks: blue (4), red (6)." in said.getvalue()


@pytest.mark.parametrize("changes", [{"imp.cost": 7}, {"red-imp.copies": 7}])
@pytest.mark.parametrize(
    "files", [{"decks.csv": SHAPES[1]}, {"decks.csv": "Card,Red / Imp,4"}, {"decks/red.txt": "4 Imp"}]
)
def test_an_edited_copy_reads_as_what_was_played(files, changes):
    match = prepare(GAME, folder(files), changes)
    write_folder(Path("copy"), Originals("g", match.content).edited(match.content).files)
    assert [row.card for row in prepare(GAME, "copy").content.rows] == [row.card for row in match.content.rows]
    if "imp.cost" in changes:
        assert all(Path("copy", name).read_bytes() == Path("deck", name).read_bytes() for name in files)


LIST = st.dictionaries(st.sampled_from(["imp", "ogre", "ward"]), st.integers(1, 4), min_size=1)


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(["red", "blue", "green"]), LIST, min_size=1))
def test_any_decks_read_the_same_in_every_form(right):
    long = ["Deck,Card,Qty", *(f"{deck},{card},{n}" for deck, own in right.items() for card, n in own.items())]
    grid = pd.DataFrame(right, dtype="Int64").rename_axis("Card")
    rows = [",".join([deck, *(card for card, n in own.items() for _ in range(n))]) for deck, own in right.items()]
    lines = {f"decks/{deck}.txt": "\n".join(f"{n} {card}" for card, n in own.items()) for deck, own in right.items()}
    tables = ["\n".join(long), grid.to_csv(), grid.T.rename_axis("Deck").to_csv(), "\n".join(rows)]
    for files in (*({"decks.csv": text} for text in tables), lines):
        assert decks(folder(files)) == right
