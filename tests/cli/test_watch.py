import json
import shutil
import signal
from pathlib import Path

import pytest

import sim
from tests.helpers import started


def until_watching(process):
    return "".join(
        iter(
            process.stderr.readline,
            "Watching the cards and strategies. Save one to run again, or press Ctrl-C to stop.\n",
        )
    )


@pytest.mark.parametrize("command", [["run"], ["compare", "--change", "places=8"]], ids=lambda words: words[0])
def test_it_runs_again_on_each_save_and_outlives_a_fault(command):
    sim.init(".")
    rules, table = Path("cards/pillar/rules.toml"), Path("cards/pillar/fighters.csv")
    with started("-m", "sim", *command, "pillar", "-n", "50", "--watch", "--json") as process:
        try:
            assert json.loads(process.stdout.readline())["settings"]["laps"] != 7
            until_watching(process)
            table.rename("aside.csv")
            assert "fighters.csv: is missing" in until_watching(process)
            rules.write_text("laps = 7")
            assert "Changed: cards/pillar/rules.toml" in until_watching(process)
            Path("aside.csv").rename(table)
            assert json.loads(process.stdout.readline())["settings"]["laps"] == 7
            process.send_signal(signal.SIGINT)
            assert (process.stdout.read(), process.wait()) == ("", 130)
        finally:
            process.kill()


def test_compare_gives_a_first_figure_at_once_and_drops_it_all_for_a_newer_save():
    sim.init(".", from_="brawl")
    shutil.copytree("cards/brawl", "mine")
    table = Path("mine/henchmen.csv")
    text = table.read_text(encoding="utf-8")
    table.write_text(text.replace("punch +1, chair +1", "punch +4, chair +1"), encoding="utf-8")
    with started("-m", "sim", "compare", "brawl", "--against", "mine", "-n", "1e9", "--watch") as process:
        try:
            lines = (line.strip() for line in process.stderr if not line.startswith("Compiling"))
            assert next(lines) == "After 1,000 games:" and next(lines).startswith("Wins with Little John: from ")
            table.write_text(text.replace("force +2", "force +5"), encoding="utf-8")
            assert next(line for line in lines if "Changed" in line).endswith("henchmen.csv")
            assert next(lines) == "After 1,000 games:" and next(lines).startswith("Wins with Banshee: from ")
        finally:
            process.kill()
