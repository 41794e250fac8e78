import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.gating.targets import read_targets
from tests.helpers import EVEN, ROOT, complaint, python, write_deck

pytestmark = pytest.mark.slow

HEROES = {f"hero-{i}": EVEN for i in range(8)}
BRAWL = """
[brawl]
budget = "300k"
card_power = 3
turn_order = 15
rounds = [8, 16]
unfinished = 1
drift = 3
rounds_drift = 5
"""


def write_targets(text):
    Path("reports").mkdir(exist_ok=True)
    Path("reports/balance.toml").write_text(text, encoding="utf-8")


def checks_of(verdict):
    return {check["check"]: check for check in verdict.checks}


@pytest.fixture
def accepted():
    write_deck(HEROES, {"thug": {"copies": 6}, "lout": {"copies": 6}}, folder="cards/brawl")
    write_targets(BRAWL)
    assert sim.gate(None, 100_000, accept=True).status == "accepted"


def test_accepting_says_which_cards_it_read_and_what_is_new_in_them(accepted):
    write_deck(HEROES, {"thug": {"copies": 5}, "lout": {"copies": 6}}, folder="cards/brawl")
    verdict = sim.gate(None, 1000, accept=True)
    assert verdict.finding.endswith("Cards: cards/brawl. These differ from the last baseline: thug.")
    assert verdict.edits == [{"game": "brawl", "id": "thug", "field": "copies", "before": 6, "after": 5}]


def test_unchanged_content_passes_and_a_card_past_its_band_fails_by_name(accepted):
    assert {sim.gate(seed=seed).status for seed in range(8)} == {"passed"}
    heroes = HEROES | {
        "hero-3": EVEN | {"punch_strong": 7, "vigor": 16, "name_ru": "Hero", "name": "<b>a|b</b>\x1b"},
        "hero-5": EVEN | {"name_ru": "Hero"},
    }
    write_deck(heroes, {"thug": {"copies": 6}, "lout": {"copies": 6}}, folder="cards/brawl")
    for seed in range(3):
        verdict = sim.gate(seed=seed)
        check = checks_of(verdict)["card_power.hero-3"]
        assert (verdict.status, check["status"], len(check["causes"])) == ("failed", "failed", 1)
        assert "hero-3.punch_strong from 4 to 7" in check["causes"][0] and len(verdict.edits) == 5
    summary = Path("reports/gate/summary.md").read_text(encoding="utf-8")
    assert summary.startswith("# The gate failed") and r"Power of &lt;b&gt;a\|b&lt;/b&gt;" in summary
    suite = ElementTree.parse("reports/gate/junit.xml").find("testsuite")
    assert (
        int(suite.get("failures"))
        == len(suite.findall("*/failure"))
        == sum(c["status"] == "failed" for c in verdict.checks)
    )
    assert len(Path("reports/history.jsonl").read_text().splitlines()) == 11


def test_it_blames_the_edit_that_matters_though_it_is_on_another_card():
    write_targets("[fudge]\nbudget = 200000\ndrift = 2\n")
    sim.gate(accept=True)
    verdict = sim.gate(set={"knight.standing": 0, "dragon.will": 0, "max_rounds": 199})
    assert checks_of(verdict)["drift.player_1.win_rate"]["causes"] == ["knight.standing from 2 to 0"]
    assert not Path("reports/history.jsonl").exists()


@pytest.mark.long
def test_a_figure_on_its_edge_seldom_fails():
    """The duellist wins 79.41%, which is as near to failing as passing can be."""
    write_targets("false_alarms = 5\n[fudge]\nbudget = 20000\nmetrics.player_1.win_rate = [0, 79.415]\n")
    statuses = [sim.gate(seed=seed).status for seed in range(60)]
    assert statuses.count("failed") <= 3 and statuses.count("unclear") > 50


@pytest.mark.parametrize(("band", "status"), [("[3, 4]", 0), ("[4, 5]", 1), ("[3.777, 4]", 3), ("[4]", 2)])
def test_the_exit_status(band, status):
    write_targets(f"[fudge]\nbudget = 5000\nrounds = {band}\n")
    done = python("-m", "sim", "gate", "--json")
    assert done.returncode == status and (status == 2 or json.loads(done.stdout)["checks"][0]["check"] == "rounds")


def test_exceptions_dominance_and_notes():
    exceptions = 'dominance.all-out = "Meant."\nrounds = "Old."\nrunds = "Misspelt."'
    write_targets(
        f"[fudge]\nrounds = [3, 4]\ndominance = 55\ndrift = 2\nturn_order = 2\n[fudge.exceptions]\n{exceptions}"
    )
    verdict = sim.gate()
    assert (verdict.status, checks_of(verdict)["dominance.all-out"]["status"]) == ("unclear", "excepted")
    assert verdict.warnings == [
        "fudge: the exception 'runds' is no check's name. Did you mean 'rounds'?",
        "fudge: the exception 'rounds' is no longer needed.",
        "fudge: drift is not checked, since there is no baseline. `brawlsim gate --accept` makes one.",
        "fudge: this game has nothing to measure for the target 'turn_order'.",
    ]
    assert json.loads(Path("reports/history.jsonl").read_text())["status"] == "unclear"


def test_what_must_not_turn_the_gate_green():
    sim.init(".")
    write_targets("[fudge]\nbudget = 100000\ndominance = 55\n")
    bot = Path("strategies/fudge/all-out.toml")
    shutil.copy(bot, bot.with_stem("twin"))
    assert sim.gate().status == "failed"
    bot.write_text('action = ["atack"]')
    assert "Did you mean 'attack'?" in complaint(sim.gate)
    write_targets("[pillar]\n")
    assert "has no target" in complaint(sim.gate)
    write_targets("[pillar]\ndrift = 2\n")
    assert "their drift is not checked: new." in sim.gate(set={"blade.id": "new"}).warnings[0]
    assert "too few games" in sim.gate(None, 10, accept=True).warnings[0]
    Path("reports/baseline.json").unlink()
    assert sim.gate().status == "unclear"


def test_a_name_is_not_blamed_for_what_a_strategy_did():
    sim.init(".")
    shutil.copy("strategies/pillar/evader.toml", "strategies/pillar/thrower.toml")
    causes = checks_of(sim.gate("pillar", set={"blade.name": "B"}))["drift.card_power.blade"]["causes"]
    assert causes and all(".strategy from thrower" in cause for cause in causes)


def test_a_users_files_and_the_baseline_are_safe():
    write_targets("[pillar]\nrounds = [1, 9]\n[qi]\nrounds = [1, 9]\nset.rouds = 4\n")
    Path("summary.md").write_text("mine")
    assert "summary.md: is not the gate's" in complaint(sim.gate, "pillar", out=".")
    assert "are for one run" in complaint(sim.gate, "pillar", accept=True, set={"laps": 4})
    assert complaint(sim.gate, "qi").startswith("reports/balance.toml, line 5, set: there is no setting 'rouds'")


def test_a_fault_is_at_its_own_line_under_a_games_file_or_in_an_inner_table():
    write_targets('[qi]\ndrift = 2\n["pig.py"]\ndrift = -1\n["pig.py".metrics]\nbusts = 3\n')
    faults = complaint(read_targets, Path("reports/balance.toml")).splitlines()
    assert [fault.partition(":")[0].partition(", ")[2] for fault in faults] == ["line 4, drift", "line 5, metrics"]


def test_faults_in_the_targets_and_the_baseline():
    assert "`brawlsim init .` writes one" in complaint(sim.gate)
    write_targets('[qi]\nrounds = [1, 9]\n[brawl]\ncard_powr = 3\nrounds = [14, 10]\ndrift = "2"\n[brwal]\n')
    assert complaint(sim.gate).splitlines() == [
        "reports/balance.toml, line 4, card_powr: there is no target 'card_powr'. Did you mean 'card_power'?",
        "reports/balance.toml, line 5, rounds: '[14, 10]' is not a band. Write the least and the most, as in [10, 14].",
        "reports/balance.toml, line 6, drift: '2' is not possible. Write a number from 0 to 100, with no quotes.",
        "reports/balance.toml, line 7, brwal: targets go under a game's name, such as [brawl], "
        "or its file in quotes, such as [\"pig.py\"]. Did you mean 'brawl'?",
    ]
    write_targets("[pillar.metrics]\nendings.peice = [1, 2]")
    assert "Did you mean 'endings.peace'?" in complaint(sim.gate)
    for text, message in (('{"format": 2}', "Upgrade Brawlsim"), ("<<<<<<< HEAD", "is not a whole baseline")):
        Path("reports/baseline.json").write_text(text)
        assert message in complaint(sim.gate)


_WORDS = [
    "[brawl]",
    "[brawl.metrics]",
    "[qi.exceptions]",
    "budget",
    "rounds",
    "set",
    "players",
    "drift",
    "metrics",
    "a.b",
]
_VALUES = ["1", "-1", "nan", "true", '"x"', "[1, 2]", '["a"]', "{a = 1}", "[]", "1979-05-27"]


@given(st.lists(st.tuples(st.sampled_from(_WORDS), st.sampled_from(_VALUES)), max_size=5))
def test_any_targets_are_read_or_refused(lines):
    write_targets("\n".join(word if word[0] == "[" else f"{word} = {value}" for word, value in lines))
    try:
        assert read_targets(Path("reports/balance.toml")).games
    except sim.BadInput as error:
        assert str(error).startswith("reports/balance.toml")


def test_what_init_writes_passes():
    assert ".github/workflows/nightly.yml" in sim.init(".").written
    assert [sim.gate(game).status for game in ("pillar", "fudge")] == ["passed"] * 2


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint():
    subprocess.run(
        ["actionlint", *ROOT.glob(".github/workflows/*.yml"), ROOT / "templates" / "nightly.yml"], check=True
    )
