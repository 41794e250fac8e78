import json
import shlex
import sys
from pathlib import Path

import pytest

import sim
from sim.cli.main import main
from sim.frontend.python import trust as known_python
from sim.loading.checksums import sealed
from tests.helpers import CASES, complaint

BOT = 'open("ran", "w").close()\n\n\ndef turn(beer):\n    return "attack"\n'


@pytest.fixture
def folders(monkeypatch, tmp_path):
    """Call it with the cache and the state folder. Nobody can write under `read-only`, not even root."""
    Path("read-only").touch()

    def use(cache, state):
        monkeypatch.setattr(known_python, "cache_folder", lambda: tmp_path / cache)
        monkeypatch.setattr(known_python, "user_state_path", lambda *given, **named: tmp_path / state)
        monkeypatch.setattr(known_python, "_unwritten", set())  # As in a new process.

    return use


def save():
    Path("bot.py").write_text(f"# {Path.cwd().name}\n{BOT}")  # A process runs each text only once.
    sim.run("brawl", 10, players=["bot.py", "random"], out="run")
    Path("ran").unlink()


def test_with_a_read_only_cache_his_own_run_opens_in_a_later_command(folders):
    folders("read-only/cache", "state")
    save()
    folders("read-only/cache", "state")
    assert sim.load("run").games == 10 and sim.replay("run", game=1).lines


def test_but_a_strangers_runs_nothing_until_its_file_is_named(folders):
    folders("his-cache", "his-state")
    save()
    folders("read-only/cache", "state")
    for _ in range(2):
        assert sim.load("run").games == 10
        assert "never run here" in complaint(sim.replay, "run") and not Path("ran").exists()
    sim.check("brawl", players=["run/strategies/1/bot.py", "random"])
    folders("read-only/cache", "state")
    assert sim.replay("run").lines


@pytest.mark.slow
@pytest.mark.parametrize("is_own_game", [False, True])
def test_the_command_that_is_advised_works(folders, monkeypatch, is_own_game):
    folders("his-cache", "his-state")
    if is_own_game:
        Path("bot.py").write_text("from sim.kit import bot\n@bot\ndef first(s, p, moves):\n    return moves[0]\n")
        sim.run(CASES / "sheets/sideboard/g.py", 10, players=["bot.py", "random"], out="run")
    else:
        save()
    folders("cache", "state")
    for _ in range(1 + is_own_game):
        monkeypatch.setattr(sys, "argv", shlex.split(complaint(sim.replay, "run").partition("run: ")[2]))
        with pytest.raises(SystemExit) as stop:
            main()
        assert stop.value.code == 0
    assert sim.replay("run").lines


def test_with_nowhere_to_write_it_opens_in_the_same_process_and_later_the_cause_is_given(folders):
    folders("read-only/cache", "read-only/state")
    save()
    assert sim.replay("run").lines
    Path("ran").unlink(missing_ok=True)
    folders("read-only/cache", "read-only/state")
    assert "Set BRAWLSIM_CACHE to a writable folder" in complaint(sim.replay, "run") and not Path("ran").exists()


def test_a_file_that_only_the_runs_manifest_names_is_not_run(folders):
    folders("cache", "state")
    sim.run("brawl", 10, players=["random", "random"], out="run")
    Path("run/bot.py").write_text(BOT)
    manifest = json.loads(Path("run/manifest.json").read_bytes()) | {"players": ["run/bot.py", "random"]}
    Path("run/manifest.json").write_text(json.dumps(sealed(manifest)))
    assert "never run here" in complaint(sim.replay, "run") and not Path("ran").exists()
