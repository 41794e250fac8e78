"""What release e41d5ce stored must open, whole, for good. Never regenerate its folder."""

import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.bundled_games import NAMES
from tests.helpers import complaint, untimed

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def stored():
    shutil.copytree(Path(__file__).parent / "1-e41d5ce", ".", dirs_exist_ok=True)


@pytest.mark.parametrize("name", [*NAMES, "guilds"])
def test_a_saved_run_with_its_records(name):
    result = sim.load(f"runs/{name}")
    stored = json.loads(Path(f"runs/{name}/result.json").read_bytes())
    shown = untimed(result)
    assert all(shown[key] == stored[key] for key in shown.keys() & stored.keys() - {"version"})
    assert shown["tables"].keys() == stored["tables"].keys()
    games = result.records().collect()
    assert games.height == 100 and games["rounds"].mean() == pytest.approx(stored["mean_rounds"])
    if name != "pillar":
        assert result.records("rounds").collect()["game"].n_unique() == 100


def test_the_baseline():
    verdict = sim.gate()
    assert verdict.status != "failed" and verdict.edits == []
    assert {check["game"] for check in verdict.checks if check["check"].startswith("drift.")} == {"brawl", "guilds"}


@pytest.mark.parametrize(
    ("game", "rivals"),
    [
        ("brawl", ["influence-asap"] * 3),
        ("guilds.py", ["money"]),
        ("harbour.py", ["aggro:on-curve"]),
        ("fete.py", ["gardener"]),
        ("barrow.py", ["random"]),
    ],
)
def test_a_trained_bot_plays_as_it_is_and_beats_a_rival_that_it_beat(game, rivals):
    path = f"strategies/{game.removesuffix('.py')}/trained/expert.toml"
    result = sim.run(game, 2000, players=[path, *rivals], seed=1)
    assert result.players.low[0] > 1 / (1 + len(rivals))
    assert not any("trained on other" in warning for warning in result.warnings)


def test_a_run_whose_games_would_now_end_otherwise_is_neither_replayed_nor_resumed():
    assert "its games would end differently now" in complaint(sim.replay, "runs/brawl", 3)
    assert "another version of the rules" in complaint(sim.run, "runs/brawl", 200, resume=True)
