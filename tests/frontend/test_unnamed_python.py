"""Python that runs although the designer did not name its file is announced first."""

import shutil
from contextlib import suppress
from pathlib import Path

import pytest

import sim
from tests.helpers import PIG

NOTICE = "Running the Python in strategies/pillar/{}.py, since it is in the folder of strategies.\n"


def plant(name):
    Path("strategies/pillar").mkdir(parents=True)
    # Its folder makes the text new, since a text is run once in a process.
    Path(f"strategies/pillar/{name}.py").write_text(f"import sys\nprint('ran', file=sys.stderr)\n# {Path.cwd()}\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "options"),
    [
        (sim.check, {}),
        (sim.tournament, {"games": 50}),
        (sim.exploit, {"games": 200}),
        (sim.report, {"games": 20}),
        (sim.run, {"games": 5, "players": ["stranger", "stranger"]}),
    ],
)
def test_a_file_among_the_strategies_is_announced_once_before_it_runs(command, options, capsys):
    plant("stranger")
    with suppress(sim.BadInput):
        command("pillar", **options)
    said = capsys.readouterr().err
    assert NOTICE.format("stranger") + "ran\n" in said and said.count("Running the Python") == 1


def test_so_is_one_that_takes_the_default_bots_place(capsys):
    plant(default := sim.games("pillar").games[0]["default_players"][0])
    with suppress(sim.BadInput):
        sim.run("pillar", 5)
    assert NOTICE.format(default) + "ran\n" in capsys.readouterr().err


def test_commands_that_do_not_need_it_leave_it_alone(capsys):
    plant("stranger")
    sim.games("pillar"), sim.run("pillar", 5, out="saved"), sim.check("pillar", players=["closer", "closer"])
    assert "ran\n" not in (said := capsys.readouterr().err) and "Running" not in said


def test_the_gate_announces_a_game_that_its_targets_name(capsys):
    shutil.copy(PIG, "pig.py")
    Path("targets.toml").write_text('["pig.py"]\nrounds = [1, 99]\nbudget = 500')
    sim.gate(targets="targets.toml")
    assert "Running the Python in pig.py, since targets.toml names it.\n" in capsys.readouterr().err
