"""What users stored in each format must open, whole, for good. Never regenerate a numbered folder here."""

import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.analysis.shared.edits import edits_since, fields_of
from sim.bundled_games import NAMES
from sim.loading.prepare import prepare
from tests.helpers import SIGMAS, complaint, untimed

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True, params=["1"])
def stored(request):
    shutil.copytree(Path(__file__).parent / request.param, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("game", NAMES)
def test_a_deck_and_its_strategies(game):
    checked = sim.check(game)
    rows = {path.stem: len(path.read_bytes().splitlines()) - 1 for path in Path("cards", game).glob("*.csv")}
    assert checked.cards == f"cards/{game}" and checked.warnings == []
    assert {name: len(ids) for name, ids in sim.games(game).games[0]["tables"].items()} == rows
    assert {path.stem for path in Path("strategies", game).iterdir()} <= set(checked.strategies)


@pytest.mark.parametrize("name", ["brawl", "pig"])
def test_a_saved_run(name):
    result, stored = sim.load(f"runs/{name}"), json.loads(Path(f"runs/{name}/result.json").read_bytes())
    shown = untimed(result)
    assert all(shown[key] == stored[key] for key in stored.keys() - {"version", "timing", "columns", "wins_by_order"})
    winners = result.records().collect()["winner"]
    assert [(winners == player["name"]).sum() for player in stored["players"]] == result.players.wins.tolist()
    assert "Win rate" in repr(result) and result.plot()


def test_its_rounds_and_its_report():
    result = sim.load("runs/brawl")
    assert result.records("rounds").collect().height == 2 * round(60 * result.mean_rounds)
    assert sim.report("runs/brawl").result.players.equals(result.players)


def test_a_run_that_was_stopped():
    result, totals = sim.load("runs/stopped"), json.loads(Path("runs/stopped/tallies.json").read_bytes())["totals"]
    assert result.games == 60 and result.players.wins.tolist() == [dict(totals["wins"])[p] for p in range(2)]


def test_a_setting_that_is_newer_than_a_baseline_counts_as_an_edit():
    match = prepare("brawl")
    stored = fields_of(match)
    del stored[""]["ask_again"]
    assert edits_since(stored, prepare("brawl", changes={"ask_again": False})) == []
    assert edits_since(stored, prepare("brawl", changes={"ask_again": True})) == [
        {"id": "", "field": "ask_again", "before": False, "after": True}
    ]


def test_a_baseline_and_its_history():
    verdict = sim.gate()
    assert verdict.status == "passed" and verdict.edits == []
    assert any(check["check"].startswith("drift.") for check in verdict.checks)
    assert len(Path("reports/history.jsonl").read_bytes().splitlines()) == 2


def test_a_run_whose_quantities_were_not_read_keeps_its_deck():
    shutil.copytree(Path(__file__).parent / "1-quantity/run", "run")
    stored = json.loads(Path("run/result.json").read_bytes())
    assert len(sim.games("run").games[0]["tables"]["cards"]) == 5
    assert sim.load("run").players.wins.tolist() == [player["wins"] for player in stored["players"]]


def test_a_trained_bot_and_a_run_that_it_played():
    folder = Path(__file__).parent / "1-trained"
    saved = sim.load(folder / "run")
    again = sim.run("fudge", saved.games, cards=folder / "run/cards", players=[folder / "bot.toml", "balanced"])
    rate = saved.players.win_rate[0]
    assert abs(again.players.win_rate[0] - rate) < SIGMAS * (2 * rate * (1 - rate) / saved.games) ** 0.5


def test_a_strangers_run_opens_and_is_reported_without_running_its_game(monkeypatch):
    monkeypatch.setenv("BRAWLSIM_CACHE", "another-users")
    monkeypatch.setattr("sim.loading.saved_run.own_game", lambda *given: pytest.fail("Its game was loaded."))
    assert sim.load("runs/pig").records().collect().height == sim.report("runs/pig").result.games
    assert "have not been judged" in sim.report("runs/pig").path.read_text("utf-8")
    assert "never run here" in complaint(sim.replay, "runs/pig", 3)


def test_a_run_whose_game_this_version_cannot_play_says_so(monkeypatch):
    monkeypatch.setenv("BRAWLSIM_CACHE", "another-users")
    assert "the kit has no 'choose'" in complaint(sim.check, "runs/pig/game/pig.py")
    assert "cannot be played again" in complaint(sim.replay, "runs/pig", 3)
    assert "cannot be played again" in complaint(sim.run, "runs/pig", 1000, resume=True)
