import csv
import shlex
from functools import cache
from itertools import product
from pathlib import Path

import pytest
import xlsxwriter

import sim
from sim.loading.prepare import prepare
from tests.helpers import EVEN, RELEASED, assert_rate, complaint, python, write_deck

pytestmark = pytest.mark.slow

HEROES = {f"hero-{i}": EVEN | {"notes": f"=1+{i}, and so on"} for i in range(8)}


def snapshot(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def rows_of(path):
    return {row["id"]: row for row in csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines())}


def test_tune_mends_a_card_and_leaves_all_else_alone():
    cards = write_deck(
        HEROES | {"giant": EVEN | {"punch_weak": 3, "punch_strong": 6, "locked": "prize wisdom", "notes": "Великан"}},
        {"thug": {}},
    )
    Path("deck/rules.toml").write_text("mana_to_win = 15  # shorter\n")
    before = snapshot(cards)
    result = sim.tune("brawl", 50_000, cards=cards, out="tuned")
    old, new, edits = rows_of("deck/adventurers.csv"), rows_of("tuned/adventurers.csv"), result.tables["edits"]
    differing = {
        (who, key, int(old[who][key]), int(new[who][key]))
        for who in old
        for key in old[who]
        if old[who][key] != new[who][key]
    }
    assert differing == set(edits.drop(columns="name").itertuples(index=False, name=None))
    assert result.met and set(edits.id) == {"giant"} and not {"prize", "wisdom"} & set(edits.field)
    assert (
        0 < result.steps <= 5 and snapshot(cards) == before and snapshot("tuned")["rules.toml"] == before["rules.toml"]
    )
    assert len(Path("tuned/edits.csv").read_text().splitlines()) == 1 + len(edits)
    giant = sim.run("brawl", 60_000, cards="tuned", seed=99).tables["cards"].set_index("id").loc["giant"]
    assert giant.low < 0.27 and giant.high > 0.23
    assert "tuned: is there already" in complaint(sim.tune, "brawl", cards=cards, out="tuned")


def test_tune_says_when_it_cannot():
    result = sim.tune("pillar", 100_000, tolerance=1, players=["thrower"] * 2)
    assert (result.met, result.steps) == (False, 0)
    assert result.finding.startswith("The target is not met") and "no open number on Striking Blade" in result.notes[1]


def test_tune_keeps_builds_legal():
    out = dict.fromkeys((f"{who}.copies" for who in ("smuggler", "slicer", "beastmaster", "chimera", "void-witch")), 0)
    options = {"cards": RELEASED / "uprising", "players": ["tactician", "checkpoint:tactician"]}
    assert sim.tune("uprising", 8000, set=out, tolerance=5, out="tuned", **options).steps > 0
    assert sim.check("uprising", cards="tuned").warnings == []


def test_tune_writes_a_workbook_back_as_one():
    with xlsxwriter.Workbook("book.xlsx") as book:
        sheet = book.add_worksheet("sides")
        for y, cells in enumerate(
            [
                ["Our sides"],
                ["id", "name", "level", "standing", "notes"],
                ["007", "=1+1", 2, 1, "1-5"],
                ["b", "B", 0, 1],
            ]
        ):
            for x, cell in enumerate(cells):
                sheet.write_string(y, x, cell) if isinstance(cell, str) else sheet.write(y, x, cell)
    assert sim.tune("fudge", 20_000, cards="book.xlsx", set={"spend": "either"}, out="tuned").met
    content = prepare("fudge", "tuned").content
    first, second = content.rows
    assert (first.card.id, first.card.name, first.cells["notes"], content.settings.spend) == (
        "007",
        "=1+1",
        "1-5",
        "either",
    )
    assert first.card.level == second.card.level


def best_reply_to_attacks():
    """By hand, for two plain juniors. Both attack, or he defends and a tie is his; he must open with an attack."""

    @cache
    def chance(round_, lead):
        if round_ == 4:
            return float(lead > 0)
        rolls = [a - b for a, b in product(range(6), repeat=2)]
        attack = sum(chance(round_ + 1, lead + (roll > 0) - (roll < 0)) for roll in rolls) / 36
        defend = sum(chance(round_ + 1, lead + (1 if roll >= 0 else -1)) for roll in rolls) / 36
        return attack if round_ == 1 else max(attack, defend)

    return chance(1, 0)


@pytest.mark.long
@pytest.mark.parametrize("bot", ["always-attack", "reader", "protect-lead", "optimal"])
def test_in_qi_exploit_comes_within_a_point_of_the_best_reply(bot):
    result = sim.exploit("qi", players=["always-attack", bot], out="found.toml")
    assert result.win_rate == pytest.approx(sim.exact("qi", players=["found.toml", bot]).players.win_rate[0])
    assert result.best_reply - 0.01 <= result.win_rate <= result.best_reply + 1e-9
    if bot == "always-attack":
        assert result.best_reply == pytest.approx(best_reply_to_attacks())
    assert "found.toml: is there already" in complaint(sim.exploit, "qi", out="found.toml")


@pytest.mark.long
def test_exploit_beats_three_hit_hardest_on_fresh_seeds():
    result = sim.exploit("brawl", 100_000, players=["hit-hardest"], out="found")
    wins = sim.run("brawl", 20_000, players=[result.path, *["hit-hardest"] * 3], seed=77).players.iloc[0]
    assert wins.low > 0.3
    assert_rate(result.win_rate * 5000, 5000, wins.win_rate)


def test_exploit_writes_a_legal_build_and_a_command_that_plays_it():
    result = sim.exploit("uprising", 100_000, players=["slicer:plain", "gunslinger:plain"], out="found.toml")
    assert result.gain_low > 0 and sim.check("uprising", cards="found-cards").warnings == []
    assert rows_of("found-cards/builds.csv")["challenger"].items() >= result.build.items()
    assert "challenger:found" in python("-m", "sim", *shlex.split(result.notes[-1])[1:], "-n", "10").stdout
