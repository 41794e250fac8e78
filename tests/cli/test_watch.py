import json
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
