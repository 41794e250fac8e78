import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import sim
from sim.gating import baseline, judging
from tests.helpers import CASES, complaint, held_open


def accept(game):
    Path("two-games.toml").write_bytes((CASES / "two-games.toml").read_bytes())
    return sim.gate(game, 500, targets="two-games.toml", accept=True)


def test_a_game_accepted_while_another_is_played_is_kept(monkeypatch):
    real = judging.baseline_of

    def meanwhile(*given):
        monkeypatch.setattr(judging, "baseline_of", real)
        assert accept("qi").status == "accepted"
        return real(*given)

    monkeypatch.setattr(judging, "baseline_of", meanwhile)
    assert accept("pillar").status == "accepted"
    assert json.loads(Path("baseline.json").read_bytes())["games"].keys() == {"pillar", "qi"}


def test_writers_at_the_same_moment_all_land(monkeypatch):
    real, games, together = baseline.save, list("abcd"), threading.Barrier(4)

    def slowly(path, text):
        time.sleep(0.02)  # Without turns, all would have read the file by now.
        real(path, text)

    def write(game):
        together.wait()
        baseline.add_baselines(Path("baseline.json"), {game: {"readings": {}, "fields": {}}})
        together.wait()
        baseline.add_history(Path("history.jsonl"), [{"game": game}])

    monkeypatch.setattr(baseline, "save", slowly)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, games))
    assert sorted(json.loads(Path("baseline.json").read_bytes())["games"]) == games
    assert sorted(json.loads(line)["game"] for line in Path("history.jsonl").read_bytes().splitlines()) == games


def test_a_baseline_that_is_open_elsewhere_is_waited_for_and_then_named(monkeypatch):
    accept("qi")
    before = Path("baseline.json").read_bytes()
    with monkeypatch.context() as patch:
        held_open(patch, "baseline.json")
        assert "baseline.json: cannot be written: Access is denied. Close any program" in complaint(accept, "pillar")
    assert Path("baseline.json").read_bytes() == before
    refused = held_open(monkeypatch, "baseline.json", times=2)
    assert accept("pillar").status == "accepted" and len(refused) == 2
