import json
import shutil
import signal
from pathlib import Path

import pytest

import sim
from sim.running import runner
from tests.helpers import CASES, complaint, python, started, untimed, wait_for

pytestmark = pytest.mark.slow

DUEL = str(CASES / "duel.py")
SEARCHES = {
    "sweep": (sim.sweep, "brawl", {"games": 300, "vary": {"thor.vigor": "8..13"}}),
    "tune": (sim.tune, DUEL, {"games": 5000, "cards": CASES / "locked", "tolerance": 5}),
    "tune lineups": (sim.tune, "pillar", {"games": 2000, "set": {"winnetou.locked": ""}}),
    "exploit": (sim.exploit, "uprising", {"games": 6000, "players": ["slicer:plain", "gunslinger:plain"]}),
}


class Batches:
    """Counts the batches of games, and presses Ctrl-C as one of them begins."""

    def __init__(self, monkeypatch):
        self.count, self.stop_at, self._chunks = 0, None, runner.chunks
        monkeypatch.setattr(runner, "chunks", self)

    def __call__(self, *args, **options):
        self.count += 1
        if self.count == self.stop_at:
            raise KeyboardInterrupt
        return self._chunks(*args, **options)

    def stop(self, at, function, game, **options):
        self.count, self.stop_at = 0, at
        with pytest.raises(KeyboardInterrupt):
            function(game, **options)
        self.count, self.stop_at = 0, None


@pytest.fixture
def batches(monkeypatch):
    return Batches(monkeypatch)


def written():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", SEARCHES)
def test_a_search_that_is_stopped_twice_goes_on_to_the_same_answer(name, batches, capsys):
    function, game, options = SEARCHES[name]
    whole, files, needed = untimed(function(game, out="to/out", **options)), written(), batches.count
    shutil.rmtree("to")
    batches.stop(needed // 2, function, game, out="to/out", **options)
    shown = capsys.readouterr()
    assert "Stopped after" in shown.err and "the same command with --resume" in shown.err and not shown.out
    assert [path.suffix for path in written()] == [".unfinished"]
    batches.stop(2, function, game, out="to/out", resume=True, **options)
    resumed = untimed(function(game, out="to/out", resume=True, threads=1, **options))
    assert resumed["warnings"] == whole["warnings"] and resumed == whole
    assert written() == files and batches.count < needed


def test_a_stopped_sweep_shows_its_finished_values(batches, capsys):
    options = {"games": 500, "vary": {"a.attack": "0..9"}, "cards": CASES / "locked"}
    values = sim.sweep(DUEL, **options).tables["sweep"].value
    batches.stop(4, sim.sweep, DUEL, **options)
    shown = capsys.readouterr().err
    assert "Stopped after 3 of 10 values" in shown and "Nothing was saved" in shown and not written()
    assert [f"{value:.2%}" in shown for value in values[:4]] == [True, True, True, False]


def test_a_stopped_tune_shows_its_best_edits(batches, capsys):
    function, game, options = SEARCHES["tune"]
    function(game, **options)
    batches.stop(batches.count, function, game, **options)
    lines = [line.split() for line in capsys.readouterr().err.splitlines()]
    assert ["B", "attack", "2", "9"] in lines


def test_an_exact_search_goes_on_too(monkeypatch, capsys):
    from sim.analysis.opponents import exploit

    whole, chance, calls = untimed(sim.exploit("pillar", out="bot.toml")), exploit.win_chance, []
    Path("bot.toml").unlink()

    def impatient(match):
        calls.append(match)
        if len(calls) == 12:
            raise KeyboardInterrupt
        return chance(match)

    monkeypatch.setattr(exploit, "win_chance", impatient)
    with pytest.raises(KeyboardInterrupt):
        sim.exploit("pillar", out="bot.toml")
    assert "The best so far wins" in capsys.readouterr().err
    assert untimed(sim.exploit("pillar", out="bot.toml", resume=True)) == whole


SWEEP = {"games": 100, "vary": {"a.attack": "1..4"}, "cards": CASES / "locked", "out": "out"}


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"seed": 1}, "was begun with --seed 0."),
        ({"games": 200}, "was begun with --games 100."),
        ({"vary": {"a.attack": "1..5"}}, "was begun with --vary a.attack=1,2,3,4."),
        ({"target": "40%"}, "was begun without --target."),
        ({"set": {"b.attack": 1}}, "was begun with other cards, settings, strategies or players."),
        ({"resume": False}, "holds a search that was stopped. Add --resume"),
        ({"out": None}, "--resume: goes on with a search that was begun with --out."),
    ],
)
def test_another_search_is_refused_with_the_reason(other, reason, batches):
    batches.stop(3, sim.sweep, DUEL, **SWEEP)
    kept = written()
    assert reason in complaint(sim.sweep, DUEL, **SWEEP | {"resume": True} | other)
    assert written() == kept


def test_another_command_or_edited_rules_are_refused(batches):
    shutil.copy(DUEL, "duel.py")
    batches.stop(3, sim.sweep, "duel.py", **SWEEP)
    assert "is from `sweep` of duel" in complaint(sim.tune, "duel.py", cards=CASES / "locked", out="out", resume=True)
    Path("duel.py").write_text(Path(DUEL).read_text().replace("roll(s, 12)", "roll(s, 10)"))
    assert "before an edit of your own game" in complaint(sim.sweep, "duel.py", resume=True, **SWEEP)


def test_damaged_lines_are_played_again(batches):
    whole = sim.sweep(DUEL, **SWEEP | {"out": None}).tables["sweep"]
    batches.stop(4, sim.sweep, DUEL, **SWEEP)
    journal = Path("out.unfinished")
    saved = journal.read_bytes()
    journal.write_bytes(saved[20:])
    assert "is damaged" in complaint(sim.sweep, DUEL, resume=True, **SWEEP)
    journal.write_bytes(saved.replace(b'"value": 0.', b'"value": 1.', 1)[:-9])
    assert sim.sweep(DUEL, resume=True, **SWEEP).tables["sweep"].equals(whole)
    assert batches.count == 4  # The first and third values, the fourth, and the check on fresh games.
    assert Path("out/sweep.csv").read_text().splitlines()[1].startswith(f"1,{whole.value[0]},")


def test_ctrl_c_at_the_command_line():
    words = ["-m", "sim", "sweep", DUEL, "--cards", str(CASES / "locked"), "--vary", "a.attack=0..9", "-n", "500k"]
    words += ["--out", "out", "--json"]
    with started(*words) as process:
        wait_for(lambda: Path("out.unfinished").exists() and Path("out.unfinished").read_bytes().count(b"\n") > 2)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out) == (130, "") and "of 10 values" in err
    resumed = json.loads(python(*words, "--resume").stdout)
    alone = sim.sweep(DUEL, 500_000, cards=CASES / "locked", vary={"a.attack": "0..9"})
    assert resumed["tables"] == alone.to_dict()["tables"] and not Path("out.unfinished").exists()
