import errno
import json
import random
import re
import shutil
import signal
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import sim
from sim.bundled_games import NAMES
from sim.loading import rules_hash, run_writer, saved_run
from sim.loading.checksums import sealed
from sim.stepping.stepper import NEVER, Stepper
from tests.helpers import PIG, complaint, python, started, untimed, wait_for, write_strategy

pytestmark = pytest.mark.slow


def saved_games(path="run"):
    tallies = Path(path, "tallies.json")
    return json.loads(tallies.read_bytes())["totals"]["games"] if tallies.exists() else 0


def files_in(path):
    return {file: file.read_bytes() for file in Path(path).rglob("*") if file.is_file()}


def edit(path, old, new):
    """With a fitting checksum, so that the checks behind that one are reached."""
    text = path.read_text("utf-8").replace(old, new)
    path.write_text(json.dumps(sealed(json.loads(text))) if path.suffix == ".json" else text, "utf-8")


@pytest.fixture
def saving_often(monkeypatch):
    monkeypatch.setattr(run_writer, "_LATEST", -1)


def failing_after(monkeypatch, writes, error):
    real, left = run_writer.write_atomically, iter(range(writes))

    def write(path, content):
        if next(left, None) is None:
            raise error
        real(path, content)

    monkeypatch.setattr(run_writer, "write_atomically", write)


@pytest.mark.parametrize("game", [*NAMES, PIG], ids=lambda game: Path(game).stem)
def test_topped_up_and_loaded_it_is_the_run_that_was_never_saved(game):
    whole = sim.run(game, 300, seed=4)
    sim.run(game, 101, seed=4, out="run", records="games")
    for result in (sim.run(game, 300, seed=4, out="run", resume=True), sim.load("run")):
        assert untimed(result) == untimed(whole)
        assert result.replay(299) == whole.replay(299)
        assert result.records().collect().equals(whole.records().collect())
        for name, table in whole.tables.items():
            pd.testing.assert_frame_equal(result.tables[name], table.reset_index(drop=True))
    assert repr(sim.load("run")).splitlines()[2:] == repr(whole).splitlines()[2:]


def test_it_opens_after_the_deck_and_the_strategies_have_changed():
    sim.init(".")
    players = [write_strategy('turn = ["luck", "attack"]'), "billy-bones:hoarder", "./bot.toml"]
    ran = sim.run("brawl", 200, out="run", players=players, set={"billy-bones.vigor": 30, "mana_to_win": 9}, seed=2)
    shutil.rmtree("cards/brawl")
    Path("strategies/brawl/hoarder.toml").write_text('turn = ["attack"]')
    Path("bot.toml").unlink()
    assert untimed(sim.load("run")) == untimed(ran)
    assert sim.replay("run", game=7) == ran.replay(7)
    assert sim.run("run", 200, seed=2).players.wins.tolist() == ran.players.wins.tolist()
    report = sim.report("run", out="page")
    own = [warning for warning in report.result.warnings if not warning.startswith("In ")]  # Not the analyses'.
    assert untimed(report.result) | {"warnings": own} == untimed(ran)
    assert "brawlsim report run" in re.sub("<[^>]*>", "", report.path.read_text("utf-8"))
    assert sim.run("run", 250, resume=True).games == sim.load("run").games == 250
    assert "from 0 to 249" in complaint(sim.replay, "run", game=250)
    assert "its own games, seed" in complaint(sim.replay, "run", seed=3)


def test_a_full_disk_or_ctrl_c_at_any_write_loses_nothing(monkeypatch, saving_often):
    whole = sim.run("fudge", 150)
    for writes in range(24):
        out, error = f"run{writes}", (OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt())[writes % 2]
        with monkeypatch.context() as patch, pytest.raises((sim.BadInput, KeyboardInterrupt)) as stopped:
            failing_after(patch, writes, error)
            sim.run("fudge", 150, out=out, records="rounds", threads=3)
        assert writes % 2 or "No space left on device. What was saved before is safe" in str(stopped.value)
        resumed = sim.run("fudge", 150, out=out, records="rounds", resume=True)
        assert untimed(resumed) == untimed(whole)
        assert pl.read_parquet(f"{out}/records/games/*.parquet")["game"].to_list() == list(range(150))


def test_a_precision_is_reached_at_the_same_game_however_it_was_stopped(monkeypatch, saving_often):
    whole = sim.run("qi", precision=0.3)
    for _ in range(100):
        with monkeypatch.context() as patch:
            failing_after(patch, 9 if Path("run/manifest.json").exists() else 25, KeyboardInterrupt())
            try:
                resumed = sim.run("qi", precision=0.3, out="run", resume=True)
                break
            except KeyboardInterrupt:
                stopped = saved_games()
    assert 0 < stopped <= whole.games and untimed(resumed) == untimed(whole)


def test_killed_and_resumed_it_gives_the_same_json_and_nobody_else_may_write_meanwhile():
    command = ["-m", "sim", "run", "brawl", "-n", "150k", "--threads", "1", "--out", "run", "--resume", "--json"]
    whole, rng = sim.run("brawl", "150k"), random.Random(0)
    for stop in (signal.SIGKILL, signal.SIGINT):
        before = saved_games()
        with started(*command) as process:
            wait_for(lambda: saved_games() > before)  # noqa: B023
            process.send_signal(signal.SIGSTOP)
            assert "another process is writing" in complaint(sim.run, "brawl", "150k", out="run", resume=True)
            process.send_signal(stop)
            process.send_signal(signal.SIGCONT)
            assert process.communicate() == ("", "") and process.returncode in (-signal.SIGKILL, 130)
    stopped = sim.load("run")
    assert "was stopped after" in stopped.warnings[-1]
    assert stopped.replay(number := rng.randrange(stopped.games)) == whole.replay(number)
    assert untimed(sim.run("brawl", out="run", resume=True)) == untimed(whole)


def test_what_it_refuses_it_leaves_alone(monkeypatch):
    sim.run("pillar", 50, out="run", seed=1)
    Path("mine").mkdir()
    Path("mine/manifest.json").write_text('{"name": "my app"}')
    before = files_in(".")
    again = {"out": "run", "resume": True, "seed": 1}
    assert "Add --resume" in complaint(sim.run, "pillar", out="run")
    assert "is not a saved run" in complaint(sim.run, "pillar", out="mine")
    assert "manifest.json: is damaged" in complaint(sim.run, "pillar", out="mine", resume=True)
    assert "is a run of pillar" in complaint(sim.run, "qi", **again)
    assert "other cards, settings, strategies" in complaint(sim.run, "pillar", set={"laps": 2}, **again)
    assert "other cards, settings, strategies" in complaint(sim.run, "pillar", players=["wary"] * 2, **again)
    assert "Add --seed 1" in complaint(sim.run, "pillar", out="run", resume=True)
    assert "has 50 games already" in complaint(sim.run, "pillar", 49, **again)
    assert "Leave out --records" in complaint(sim.run, "pillar", records="games", **again)
    assert "keeps no count from round to round" in complaint(sim.run, "pillar", out="new", records="rounds")
    assert "Name its folder with --out" in complaint(sim.run, "pillar", resume=True)
    monkeypatch.setattr(rules_hash, "_engine", lambda match: "another")
    assert "another version of the rules" in complaint(sim.run, "pillar", **again)
    assert files_in(".") == before


def test_under_other_rules_code_it_opens_but_replays_only_games_that_still_end_alike(monkeypatch):
    ran = sim.run("pillar", 80, out="run")
    monkeypatch.setattr(rules_hash, "_engine", lambda match: "another")
    assert untimed(sim.load("run")) == untimed(ran)
    assert "another version of the rules" in sim.replay("run", game=3).lines[0]
    monkeypatch.setattr(saved_run, "witness_of", lambda match, seed: "other games")
    assert "would end differently now" in complaint(sim.replay, "run", game=3)
    assert "none of its games can be shown" in sim.report("run").path.read_text("utf-8")
    Path("run/result.json").unlink()
    assert sim.load("run").players.equals(ran.players)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("manifest.json", '"format": 1', '"format": 2', "has format 2, and this Brawlsim reads up to 1"),
        ("manifest.json", '"cards/fighters.csv"', '"../fighters.csv"', "manifest.json: is damaged"),
        ("manifest.json", '"game": "pillar"', '"game": "evil.py"', "there is no game 'evil.py'"),
        ("tallies.json", '"games":20', '"games":21', "do not add up"),
        ("result.json", '"tables"', '"tab"', "result.json: is damaged"),
        ("cards/fighters.csv", "Winnetou", "Win", "it is not what was played"),
    ],
)
def test_a_damaged_run(name, old, new, said):
    sim.run("pillar", 20, out="run")
    edit(Path("run", name), old, new)
    assert said in complaint(sim.load, "run")


def test_python_in_a_strangers_run_is_not_run(monkeypatch):
    sim.run(PIG, 10, out="run")
    monkeypatch.setenv("BRAWLSIM_CACHE", "another-users")
    assert sim.load("run").games == 10
    assert "is Python that you have never run here" in complaint(sim.replay, "run")
    sim.check("run/game/pig.py")
    assert sim.replay("run").lines


def test_the_brawls_rounds_add_up_to_its_mana_curve():
    result = sim.run("brawl", 400, out="run", records="rounds", players=["lookahead", "random"], set={"mana_to_win": 6})
    rounds, curve = result.records("rounds").collect(), result.tables["mana_curve"].query("group == 'all'")
    assert rounds.columns == ["game", "round", "player", "fighter", "mana"]
    by_round = rounds.group_by("round").agg(pl.col("mana").mean(), pl.len()).sort("round")
    assert by_round["mana"].to_list() == pytest.approx(curve["mean"].tolist())
    assert by_round["len"].to_list() == curve.gangs.tolist()


@pytest.mark.parametrize(
    ("game", "players"),
    [
        ("qi", ["reader", "survivor"]),
        ("qi", ["always-attack", "if round = 2: concede"]),
        ("qi", ["pack-mother:pack", "hothead+warden:pack"]),
    ],
)
def test_a_bouts_rounds_are_the_scores_that_its_replay_shows(game, players):
    players = [write_strategy(f'declare = ["{spec}", "attack"]') if " " in spec else spec for spec in players]
    result = sim.run(game, 60, players=players)
    rounds, match = result.records("rounds").collect(), result._match
    for number in range(60):
        shown = {}
        stepper = Stepper(match, 0, number)
        for halt in stepper.turns(stepper.start, (), NEVER):
            s = stepper.s
            shown[int(s.round_number)] = s.score[: s.fighters].tolist()
            if halt:
                break
        expected = [(r, score) for r, scores in shown.items() if 0 < r <= s.round_number for score in scores]
        assert rounds.filter(game=number)["round", "score"].rows() == expected


@pytest.mark.parametrize("game", ["fudge", "uprising"])
def test_every_round_of_every_game_has_its_rows(game):
    result = sim.run(game, 200)
    rounds = result.records("rounds").group_by("game").agg(pl.col("round").n_unique()).sort("game").collect()
    assert rounds["round"].to_list() == result.records().collect()["rounds"].to_list()


def test_a_run_that_has_lost_its_manifest_or_a_part_is_not_written_over():
    sim.run("qi", 50, out="run", records="games")
    (part,) = Path("run/records/games").iterdir()
    part.write_bytes(part.read_bytes()[:-9])
    assert "it is cut short" in complaint(sim.load("run").records) == complaint(sim.run, "run", 99, resume=True)
    Path("run/manifest.json").unlink()
    before = files_in("run")
    assert "is not a saved run" in complaint(sim.run, "pillar", out="run") and files_in("run") == before


def test_an_edited_seed_is_not_mixed_in():
    sim.run("qi", 50, out="run", seed=5)
    edit(Path("run/manifest.json"), '"seed": 5', '"seed": 6')
    assert "do not end as they did" in complaint(sim.run, "run", 99, resume=True)


def test_what_a_resume_does_not_say_again_stays():
    fresh = sim.run("qi", precision=1)
    sim.run("qi", 2000, precision=1, out="run")
    assert sim.run("run", precision=0.9, resume=True).games == 2000
    sim.run("qi", 2000, precision=1, out="other")
    assert untimed(sim.run("other", "500k", resume=True)) == untimed(fresh)
    assert sim.run("other", "20k", resume=True).games == 20_000


def test_its_players_keep_their_names_and_it_reads_no_strategy_of_today():
    sim.init(".")
    Path("mine").mkdir()
    players = [shutil.copy("strategies/qi/gentle.toml", "mine"), "gentle"]
    whole = sim.run("qi", 99, players=players)
    sim.run("qi", 50, players=players, out="run")
    Path("strategies/qi/reader.toml").write_text("broken")
    assert untimed(sim.run("run", 99, resume=True)) == untimed(whole)
    assert "reader" in sim.check("run").strategies and sim.games("run").games[0]["name"] == "qi"
    assert sim.compare("run", 99, against="cards/qi").edits == []


def test_a_number_that_a_game_reads_from_elsewhere_is_part_of_its_rules():
    Path("pig.py").write_text(
        Path(PIG).read_text().replace(">= limit", ">= LIMIT") + "import os\nLIMIT = int(os.environ['LIMIT'])"
    )
    command = ("-m", "sim", "run", "pig.py", "--out", "run", "--resume", "--no-jit", "-n")
    assert python(*command, "2", LIMIT="20").returncode == python(*command, "3", LIMIT="20").returncode == 0
    assert "or of a number that it reads" in python(*command, "4", LIMIT="19").stderr
