import pickle
import shutil
from pathlib import Path

import pytest

import sim
from sim.bundled_games import NAMES
from tests.helpers import PIG, ROOT, SKIRMISH, python

pytestmark = pytest.mark.slow


def shown(result):
    """All that a result can tell."""
    told = [repr(result.to_dict()), repr(result)]
    if isinstance(result, sim.Result):
        told += [result.replay(3).lines, result.records().collect().rows(), result._repr_html_()]
    if isinstance(result, sim.Result | sim.Analysis) and any(section.chart for section in result._sections):
        told.append([label.get_text() for label in result.plot().axes[0].get_yticklabels()])
    if getattr(result, "moves", None):
        told.append(result.apply(0).to_dict())
    return told


def assert_travel(results):
    """To a fresh process, where none of the designer's files is left, and back."""
    expected, packed = [shown(result) for result in results], pickle.dumps(results)
    shutil.rmtree("desk", ignore_errors=True)
    Path("there").write_bytes(packed)
    script = "import pickle, pathlib; from tests.api.test_pickling import shown\n"
    script += "results = pickle.loads(pathlib.Path('there').read_bytes())\n"
    script += "pathlib.Path('back').write_bytes(pickle.dumps(([shown(one) for one in results], results)))"
    done = python("-c", script)
    assert done.returncode == 0, done.stderr
    told, again = pickle.loads(Path("back").read_bytes())
    assert told == expected
    assert [repr(one) for one in again] == [one[1] for one in expected]


def test_the_runs_and_positions_of_every_game():
    shutil.copytree(ROOT / "docs" / "examples", "desk")
    shutil.copy(ROOT / "tests/stored/0.1.0/bots/patient.py", "desk")
    games = [*NAMES, f"desk/{Path(PIG).name}", "desk/skirmish.py"]
    results = [sim.run(game, 20, seed=4) for game in games] + [sim.play(game, moves="1") for game in games]
    results.append(sim.run("brawl", 20, players=["loki:desk/patient.py", "random"], set={"loki.vigor": 3}))
    results.append(sim.run("pillar", 20, players=["random", "optimal"], set={"laps": 1}))
    results.append(sim.run("desk/pig.py", 20, players=["random", "hold-at-20"], set={"goal": 30}))
    assert_travel(results)


def test_the_results_of_every_command():
    sim.run(SKIRMISH, 20, out="saved", records="games")
    Path("targets.toml").write_text("[pillar]\nrounds = [1, 99]\nbudget = 500")
    results = {
        "games": sim.games("pillar"),
        "init": sim.init("desk"),
        "check": sim.check("pillar"),
        "run": sim.run("pillar", 20, cards="desk/cards/pillar", out="duel"),
        "load": sim.load("saved"),
        "exact": sim.exact("pillar"),
        "replay": sim.replay("pillar"),
        "play": sim.play("pillar"),
        "power": sim.power(SKIRMISH, 300),
        "compare": sim.compare("pillar", 100, change={"laps": 1}),
        "sweep": sim.sweep(PIG, 100, vary={"goal": [10, 20]}),
        "rulings": sim.rulings("pillar", 100),
        "tournament": sim.tournament("pillar", 100),
        "exploit": sim.exploit("fudge", 500),
        "tune": sim.tune(SKIRMISH, 500),
        "train": sim.train(PIG, 50, out="bot.toml"),
        "report": sim.report(PIG, 50),
        "gate": sim.gate(targets="targets.toml"),
    }
    commands = {name for name in sim.__all__ if name.isalpha() and name.islower()}
    assert set(results) == commands - {"serve"}  # That gives a running server, and no result.
    assert_travel(list(results.values()))
