"""The time from a question to its answer. Each is in Y: what the C yardstick takes for a million plain brawls.

The yardstick is timed just before each job. Name some of the parts to run only those.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sim
from benchmarks.footprint import measure
from benchmarks.harness import HERE, RELEASED, missed, report, seconds, y_seconds
from sim.base.statistics import Z95
from sim.compile.backend.pipeline import compile_entry
from sim.compile.layout import dtype_of
from sim.core.state import BaseState
from sim.players.learning.policy import choose

EDIT = ("--change", "billy-bones.vigor=9")
MOST_MEGABYTES = 600


def command(what: str, most_y: float, *words: str) -> None:
    """The kernels are compiled, but no `expert` that has adapted is left in the cache."""
    for path in Path(os.environ["BRAWLSIM_CACHE"]).glob("*.trained"):
        path.unlink()
    y, (taken, megabytes) = y_seconds(), measure(None, *words)
    report(what, taken / y, most_y, "{:.2f} Y", is_most=True)
    report("  its peak memory", megabytes, MOST_MEGABYTES, "{:.0f} MB", is_most=True)


def edit() -> None:
    ratios, options = [], {"change": {"billy-bones.vigor": 9}, "strategies": [], "precision": 0.5, "threads": 1}
    for seed in range(5):
        y, result = y_seconds(), sim.compare("brawl", cards=RELEASED / "brawl", seed=seed, **options)
        row = result.tables["changes"].set_index("metric").loc["billy-bones.win_rate"]
        # In a plain run he is dealt in 4 games of 50, and the errors of two runs add as squares.
        variance, error = row.before * (1 - row.before) + row.after * (1 - row.after), (row.high - row.low) / (2 * Z95)
        ratios.append(2 * variance / error**2 / (4 / 50) / 1e6 * y / result.timing["play_seconds"])
    report("+1 vigor, beside two runs of the yardstick to the same error", statistics.median(ratios), 10, "{:.1f} x")
    command("compare to ±0.5 points", 0.4, "compare", "brawl", *EDIT, "--precision", "0.5", "--strategy", "none")
    command("the same, with the adapted expert", 2, "compare", "brawl", *EDIT, "--precision", "0.5")


def watching() -> None:
    table = Path(shutil.copytree(HERE.parent / "cards" / "brawl", "mine"), "adventurers.csv")
    text, waits = table.read_text(encoding="utf-8"), []
    words = [sys.executable, "-m", "sim", "compare", "brawl", "--against", "mine", "--watch"]
    y = y_seconds()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if line.startswith("Watching"))
        for vigor in range(9, 16):
            table.write_text(text.replace("Бонс,4,8,", f"Бонс,4,{vigor},"), encoding="utf-8")
            started = time.perf_counter()
            next(line for line in process.stderr if "Changed" in line)
            next(line for line in process.stderr if "Billy Bones" in line)
            waits.append(time.perf_counter() - started)
            time.sleep(0.5)
        process.kill()
    report("--watch: from a save to the first figure", statistics.median(waits) / y, 0.15, "{:.2f} Y", is_most=True)


def whole_deck() -> None:
    command("power brawl to ±1 point", 2, "power", "brawl", "--precision", "1")
    command("report brawl -n 1M", 8, "report", "brawl", "-n", "1M", "--out", "report")


def compiling() -> None:
    sim.init("builder", from_="guilds")
    rules = Path("builder/guilds.py")
    measure(None, "run", str(rules), "-n", "1")
    rules.write_text(
        rules.read_text().replace("s.round_number == 40", f"s.round_number == {41 + time.time_ns() % 999}")
    )
    command("a replay of the deck-builder, after an edit of its rules", 0.4, "replay", str(rules))
    command("a run of it, which compiles", 1.2, "run", str(rules), "-n", "1")


def network() -> None:
    assembly = compile_entry(choose, (dtype_of(BaseState),), "scalar").library.get_asm_str()
    found = re.findall(r"^\s+(\w+)\s.*(?:%[yz]mm|\bv\d+\.4s)", assembly, re.MULTILINE)
    report("vector multiplications in the network's assembly", sum("mul" in name for name in found), 1, "{:.0f}")

    def play(bot: str) -> float:
        return sim.run("brawl", 20_000, players=[bot] * 4, threads=1).timing["play_seconds"]

    def train(threads: int) -> float:
        return seconds(lambda: sim.run("brawl", 1, players=["expert"] * 4, set=next(edits), threads=threads))

    edits = ({"max_rounds": rounds} for rounds in range(100, 200))  # Each is new to it, so it trains on.
    cost = statistics.median(play("expert") / play("influence-asap") for _ in range(9))
    report("the cost of expert, beside influence-asap", cost, 2, "{:.2f} x", is_most=True)
    report(
        "training on two threads, beside one", statistics.median(train(1) / train(2) for _ in range(3)), 1.8, "{:.2f} x"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (edit, watching, whole_deck, compiling, network)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BRAWLSIM_CACHE"] = str(Path(folder, "cache"))
        measure(None, "compare", "brawl", *EDIT, "-n", "10")
        for name in sys.argv[1:] or parts:
            parts[name]()
        os.chdir(HERE)
    raise SystemExit(bool(missed))
