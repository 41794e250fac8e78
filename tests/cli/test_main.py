import json
import os
import pty
import select
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import sim
from sim.cli.main import main
from tests.helpers import ROOT, python, untimed


@pytest.fixture
def brawlsim(monkeypatch, capsys):
    def call(line):
        monkeypatch.setattr(sys, "argv", ["brawlsim", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return call


def test_the_command_line_prints_what_the_function_returns(brawlsim):
    status, out, _ = brawlsim(
        "run brawl -n 2k --seed 3 --player random --player loki:finisher --set thor.vigor=9 --json"
    )
    document = json.loads(out)
    del document["timing"]
    expected = sim.run("brawl", games=2000, seed=3, players=["random", "loki:finisher"], set={"thor.vigor": 9})
    assert (status, document) == (0, untimed(expected))


@pytest.mark.parametrize(
    ("line", "text", "key"),
    [
        ("games", "claim-stopper", "games"),
        ("init mine", "files in mine", "written"),
        ("check brawl", "50 adventurers, 20 henchmen, 14 influences", "tables"),
        ("run brawl -n 10", "Cards: bundled.", "players"),
        ("exact pillar", "Optimal play", "endings"),
        ("run qi -n 10 --set scenario=day", "Encounters in a day", "players"),
        ("replay brawl --game 4711 -n 1M", "Round 1", "lines"),
        ("report pillar -n 10 --out page", "The report is in page/index.html", "path"),
    ],
)
def test_each_command_answers_in_words_or_in_json(brawlsim, line, text, key):
    status, out, _ = brawlsim(line)
    assert status == 0
    assert text in out
    assert key in json.loads(brawlsim(f"{line} --json")[1])


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("run brwal --json", "Did you mean 'brawl'?"),
        ("run brawl --set vigor", "is not KEY=VALUE"),
        ("run brawl --sed 1", "--seed"),
        ("replay brawl --game x", "--game: 'x' is not possible"),
    ],
)
def test_bad_input_exits_2_with_nothing_on_standard_output(brawlsim, line, text):
    status, out, err = brawlsim(line)
    assert (status, out) == (2, "")
    assert text in err


def test_init_gives_files_that_run_and_never_overwrites(monkeypatch):
    assert "cards/brawl/adventurers.csv" in sim.init("mine").written
    Path("mine/cards/brawl/rules.toml").write_text("mana_to_win = 5")
    Path("mine/strategies/brawl/random.toml").unlink()
    assert sim.init("mine").written == ["strategies/brawl/random.toml"]
    monkeypatch.chdir("mine")
    result = sim.run("brawl", 10)
    assert (result.cards, result.settings["mana_to_win"]) == ("cards/brawl", 5)
    assert Path("cards/brawl/adventurers.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_replay_tells_every_die():
    text = repr(sim.replay("brawl", 0))
    assert all(
        words in text for words in ("Rolls ", "The d20 shows", "to block", "Seats, from left to right", "The end")
    )


def test_importing_sim_loads_nothing_heavy_and_commands_keep_their_names():
    script = "import sim, sys; print({'numba', 'pandas', 'matplotlib'} & set(sys.modules));"
    script += (
        "import sim.rendering.charts, sim.bundled_games.brawl.game; print(callable(sim.report), callable(sim.games))"
    )
    assert python("-c", script).stdout.split() == ["set()", "True", "True"]


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_exits_130():
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "sim", "run", "brawl", "-n", "1e9"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm", "COLUMNS": "120"}
    # A job that a shell put in the background ignores Ctrl-C, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment, preexec_fn=heed) as process:
        os.close(theirs)
        try:
            shown = b""
            while b"/1000000000" not in shown:
                assert select.select([ours], [], [], 120)[0], shown
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=60)[0], process.returncode) == (b"", 130)
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize("players", ["", "--player optimal --player wary", "--player optimal --player loud.py"])
def test_a_solved_game_can_be_played_in_plain_python(brawlsim, players):
    Path("loud.py").write_text('def dance(lap):\n    print("asked", end=" ")\n    return "throw"\n')
    status, out, _ = brawlsim(f"run pillar -n 20 --no-jit --json {players}")
    assert status == 0
    if "loud" in players:
        return
    plain = json.loads(out)
    compiled = json.loads(brawlsim(f"run pillar -n 20 --json {players}")[1])
    assert plain | {"timing": None} == compiled | {"timing": None}
