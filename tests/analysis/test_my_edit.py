"""`compare`: its second opinion, new and removed cards, variants, `--each`, `--since` and its page."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import sim
from sim.api.commands import compare_since as earlier
from tests.helpers import CASES, EVEN, complaint, write_deck

pytestmark = pytest.mark.slow

HEROES = {f"hero-{i}": EVEN for i in range(10)}
THUGS = {"thug": {"name": "Thug", "copies": 8}}
ALONE = {"strategies": []}


def git(*words):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *words], check=True)


def edits_of(result):
    return {(edit["id"], edit["field"], edit["before"], edit["after"]) for edit in result.edits}


def test_two_values_of_one_key_are_both_compared():
    result = sim.compare("pillar", 20_000, change=[{"laps": 4}, {"laps": 5}], **ALONE)
    rows = result.tables["variants"].query("metric == 'mean_rounds'").set_index("variant")
    before = sim.exact("pillar").mean_rounds
    for laps in (4, 5):
        row = rows.loc[f"laps={laps}"]
        assert abs(sim.exact("pillar", set={"laps": laps}).mean_rounds - before - row.difference) < row.high - row.low


def test_it_says_when_the_bots_never_played_the_card():
    change = {"sword-kladenets.abilities": "on attack: attack +9"}
    result = sim.compare("brawl", 1000, players=["hit-hardest"] * 2, change=change, **ALONE)
    assert "these bots never played Sword Kladenets" in result.finding


def test_it_says_when_best_play_disagrees():
    result = sim.compare("pillar", 40_000, change={"places": 6})
    assert result.finding.startswith("Nothing clearly moved") and result.finding.endswith("but expert disagrees.")
    assert "expert (best play) disagrees about" in result.notes[1]
    row = result.tables["by_strategy"].set_index("metric").loc["endings.standoff"]
    assert (row.before, row.after) == pytest.approx((0.29, 0.57), abs=0.02) and result.disagreeing == ["expert"]


def test_new_and_removed_cards_are_called_that_and_rated():
    old = write_deck(HEROES | {"dwarf": EVEN | {"name": "Dwarf", "abilities": "attack -2"}}, THUGS, folder="old")
    new = write_deck(HEROES | {"giant": EVEN | {"name": "Giant", "vigor": 20}}, THUGS, folder="new")
    result = sim.compare("brawl", 8000, cards=old, against=new, **ALONE)
    cards = result.tables["cards"].set_index("id")
    assert cards[["change", "verdict"]].to_dict("index") == {
        "giant": {"change": "new", "verdict": "strong"},
        "dwarf": {"change": "removed", "verdict": "weak"},
    }
    assert {"New: Giant.", "Removed: Dwarf."} <= set(result.notes)


def test_wordings_of_one_card_are_ranked_by_how_near_to_fair_they_leave_it():
    cards = write_deck(HEROES | {"brute": EVEN | {"abilities": "attack +3"}}, THUGS)
    texts = ["attack +2", "attack -2", "chair +0"]
    result = sim.compare("brawl", 6000, cards=cards, change={"brute.abilities": texts}, out="page.html", **ALONE)
    rows = result.tables["variants"].query("lead")
    assert rows.variant.iloc[0] == "brute.abilities=chair +0" == result.variant and len(rows) == 3
    assert (rows.metric == "brute.win_rate").all() and (rows.high < 0).all()
    page = Path("page.html").read_text(encoding="utf-8")
    assert all(text in page for text in texts) and "://" not in page


def test_each_takes_the_edits_one_at_a_time():
    cards, change = write_deck(HEROES, THUGS), {"hero-0.vigor": 20, "hero-1.vigor": 11}
    table = sim.compare("brawl", 4000, cards=cards, change=change, each=True, **ALONE).tables["variants"]
    assert table.variant.unique().tolist() == ["hero-0.vigor=20", "hero-1.vigor=11"]
    alone = sim.compare("brawl", 4000, cards=cards, change={"hero-1.vigor": 11}, **ALONE).tables["changes"]
    own = table[table.variant == "hero-1.vigor=11"].set_index("metric").difference
    assert own["hero-1.win_rate"] == alone.set_index("metric").difference["hero-1.win_rate"]


def test_no_edited_card_is_hidden_in_the_terminal():
    heroes = {f"hero-{i}": EVEN | {"name": f"Hero {i}."} for i in range(30)}
    change = {f"{card}.vigor": 11 for card in heroes}
    shown = repr(sim.compare("brawl", 300, cards=write_deck(heroes, THUGS), change=change, **ALONE))
    assert all(f"Wins with {card['name']}" in shown for card in heroes.values())


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_since_a_commit():
    write_deck(HEROES, THUGS, folder="cards/brawl")
    assert "not a git repository" in complaint(sim.compare, "brawl", since="HEAD")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Cards"]):
        git(*words)
    assert sim.compare("brawl", 50, since="HEAD").finding.startswith("Nothing changes")
    write_deck(HEROES | {"hero-3": HEROES["hero-3"] | {"vigor": 15}}, THUGS, folder="cards/brawl")
    Path("cards/brawl/rules.toml").write_text("mana_to_win = 19")
    result = sim.compare("brawl", 500, since="HEAD", **ALONE)
    assert edits_of(result) == {("hero-3", "vigor", 10, 15), ("", "mana_to_win", 20, 19)}
    assert "git knows no commit '--all'" in complaint(sim.compare, "brawl", since="--all")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_since_reads_filtered_files_keeps_only_tables_and_passes_on_gits_words(monkeypatch):
    monkeypatch.setattr(earlier, "cache_folder", lambda: Path("cache").absolute())
    monkeypatch.setattr(earlier, "_KEPT", 2)
    shutil.copytree(CASES / "sheets/deck-forms/per-file", "cards/g")
    Path("cards/g/imp.png").write_bytes(b"A picture")
    Path(".gitattributes").write_text("*.csv filter=shift")
    git("init", "-q")
    for way in ("clean", "smudge"):
        git("config", f"filter.shift.{way}", "tr A-Za-z N-ZA-Mn-za-m")
    game = str(CASES / "sheets/deck-forms/g.py")
    for cost in range(3):
        Path("cards/g/cards.csv").write_text(f"Name,Cost\nImp,{cost}\nOgre,2\nWard,3")
        git("add", "cards", ".gitattributes")
        git("commit", "-qm", "Cards")
        Path("cards/g/cards.csv").write_text("Name,Cost\nImp,9\nOgre,2\nWard,3")
        assert edits_of(sim.compare(game, 10, since="HEAD", **ALONE)) == {("imp", "cost", cost, 9)}
    kept = sorted(path.name for path in Path("cache").rglob("*.*"))
    assert kept == sorted(["blue.csv", "cards.csv", "red.csv", "rules.toml"] * 2)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "dubious ownership" in complaint(sim.compare, game, since="HEAD")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_since_a_commit_whose_header_was_settled_later():
    Path("cards/g").mkdir(parents=True)
    Path("cards/g/cards.csv").write_text("Name,Cost,Amount\nImp,1,4")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Cards"]):
        git(*words)
    Path("cards/g/cards.csv").write_text("Name,Cost,Amount\nImp,1,5")
    Path("cards/g/rules.toml").write_text('[headers.cards]\ncopies = "Amount"')
    result = sim.compare(CASES / "sheets/tsv-json/g.py", 10, since="HEAD", **ALONE)
    assert edits_of(result) == {("imp", "copies", 4, 5)}


def test_since_the_baseline():
    write_deck(HEROES, THUGS, {"trick": "on attack: attack +2"}, "cards/brawl")
    Path("reports").mkdir()
    Path("reports/balance.toml").write_text("[brawl]\ndrift = 2")
    assert "has none for brawl" in complaint(sim.compare, "brawl", since="baseline")
    sim.gate(None, 100, accept=True)
    assert sim.compare("brawl", 50, since="baseline").finding.startswith("Nothing changes")
    write_deck(HEROES, {"thug": THUGS["thug"] | {"vigor": 5}}, folder="cards/brawl")
    result = sim.compare("brawl", 500, since="baseline", **ALONE)
    assert edits_of(result) == {("thug", "vigor", 3, 5), ("trick", "copies", 1, 0)}


def test_the_page_replaces_only_an_earlier_page_and_keeps_text_as_text():
    cards = write_deck(HEROES | {"hero-0": EVEN | {"name": "<b>Bold</b>"}}, THUGS)
    options = {"cards": cards, "change": {"hero-0.vigor": 20}, **ALONE}
    for _ in range(2):
        page = Path(sim.compare("brawl", 500, out="team", **options).path).read_text(encoding="utf-8")
    assert "&lt;b&gt;Bold" in page and "<b>Bold" not in page
    Path("mine.html").write_text("Mine")
    assert "is there already" in complaint(sim.compare, "brawl", out="mine.html", **options)


def test_too_many_variants_are_refused():
    assert "over 24 variants" in complaint(sim.compare, "brawl", change={"mana_to_win": list(range(5, 35))})


def test_todays_value_is_ranked_among_the_variants():
    cards, change = write_deck(HEROES, THUGS), {"hero-0.vigor": [25, 10, 16]}
    table = sim.compare("brawl", 6000, cards=cards, change=change, **ALONE).tables["variants"]
    assert table.variant.unique().tolist() == [f"hero-0.vigor={vigor}" for vigor in (10, 16, 25)]


def test_a_fighter_who_is_not_at_the_table_is_rated_all_the_same():
    result = sim.compare("uprising", 600, change={"slicer.vitality": 30}, strategies=["tactician"])
    assert result.tables["cards"].id.tolist() == ["slicer"] and "Nothing changes" in result.finding
    assert sim.compare("uprising", 50, change={"imp.vitality": 9}, strategies=["tactician"]).tables["cards"].empty


def test_each_brings_a_new_card_along_with_its_line_of_a_deck_list():
    sim.init(".", from_="harbour")
    shutil.copytree("cards/harbour", "new")
    for name, line in (("cards", "Kraken,Creature,2,9,9,,"), ("decks", "Aggro,Kraken,3")):
        Path(f"new/{name}.csv").write_text(Path(f"new/{name}.csv").read_text() + f"{line}\n")
    result = sim.compare("harbour.py", 20_000, against="new", each=True, out="page.html", **ALONE)
    assert "Kraken is too strong" in result.notes[0] and result.tables["variants"].moved.any()
    assert "Creature" in Path("page.html").read_text(encoding="utf-8")
