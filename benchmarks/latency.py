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
from urllib.request import ProxyHandler, build_opener

import sim
from benchmarks.footprint import measure
from benchmarks.harness import HERE, RELEASED, missed, report, seconds, tenfold_deck, y_seconds
from sim.base.statistics import Z95
from sim.bots.learning.policy import choose
from sim.compile.backend.pipeline import compile_entry
from sim.core.state import BaseState

EDIT, NEXT_EDIT = ("--change", "billy-bones.vigor=9"), ("--change", "billy-bones.vigor=10")
MOST_MEGABYTES = 600
OWN_BOT = "from sim.kit import bot\n@bot\ndef first(s, p, question, moves):\n    return moves[{}]\n"


def forget_experts() -> None:
    for path in Path(os.environ["BRAWLSIM_CACHE"]).glob("*.trained"):
        path.unlink()


def command(what: str, most_y: float | None, *words: str) -> None:
    y, (taken, megabytes) = y_seconds(), measure(None, *words)
    if most_y:
        report(what, taken / y, most_y, "{:.2f} Y", is_most=True)
    else:
        print(f"{what:64} {taken / y:6.2f} Y", flush=True)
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
    forget_experts()
    command("with the adapted expert, a deck's first edit", None, "compare", "brawl", *EDIT, "--precision", "0.5")
    command("and its next, for which one side is kept", 2, "compare", "brawl", *NEXT_EDIT, "--precision", "0.5")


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


def live_page() -> None:
    table = Path(shutil.copytree(HERE.parent / "cards" / "brawl", "live"), "adventurers.csv")
    text, waits, y = table.read_text(encoding="utf-8"), [], y_seconds()
    with sim.serve("brawl", cards="live", no_browser=True) as page:
        for vigor in range(9, 16):
            time.sleep(3)
            table.write_text(text.replace("Бонс,4,8,", f"Бонс,4,{vigor},"), encoding="utf-8")
            started, saves = time.perf_counter(), ""
            while "Power before" not in saves.partition(f"<ins>{vigor}</ins>")[2].partition("<h2>")[0]:
                time.sleep(0.1)
                with build_opener(ProxyHandler({})).open(f"{page.url}parts/saves") as response:
                    saves = response.read().decode()
            waits.append(time.perf_counter() - started)
    print(f"{'serve: from a save to its first power':64} {statistics.median(waits) / y:6.2f} Y", flush=True)


def whole_deck() -> None:
    forget_experts()
    command("power brawl to ±1 point, training its experts", None, "power", "brawl", "--precision", "1")
    command("power brawl --precision 1", 2, "power", "brawl", "--precision", "1")
    command("report brawl -n 1M", 8, "report", "brawl", "-n", "1M", "--out", "report")


def compiling() -> None:
    sim.init("builder", from_="guilds")
    rules = Path("builder/guilds.py")
    measure(None, "run", str(rules), "-n", "1")
    rules.write_text(
        rules.read_text().replace("s.round_number == 40", f"s.round_number == {41 + time.time_ns() % 999}")
    )
    command("a replay of the deck-builder, after an edit of its rules", 0.4, "replay", str(rules))
    command("its first question to a person", 0.4, "play", str(rules))
    command("a run of it, which compiles", 1.2, "run", str(rules), "-n", "1")
    rules.write_text(rules.read_text().replace('"castle", "crown", "library"', '"castle", "library", "crown"'))
    command("a run after an edit of the bot in that file", 1.2, "run", str(rules), "-n", "1")
    for move in ("0", "len(moves) - 1"):
        Path("first.py").write_text(OWN_BOT.format(move))
        y, (taken, _) = y_seconds(), measure(None, "run", str(rules), "-n", "1", *("--player", "first.py") * 2)
    report("a run after an edit of a bot in a file of its own", taken / y, 0.6, "{:.2f} Y", is_most=True)
    rules.write_text(rules.read_text().replace("s.income[p] = s.coins", "s.income[p + 9] = s.coins"))
    words = [sys.executable, "-m", "sim", "check", str(rules)]
    y, started = y_seconds(), time.perf_counter()
    assert "guilds.py" in subprocess.run(words, capture_output=True, encoding="utf-8", check=False).stderr
    report("the first fault from check", (time.perf_counter() - started) / y, 0.4, "{:.2f} Y", is_most=True)


def scaling() -> None:
    """The work of playing grows with the games alone. A larger deck takes longer to read, and has more to learn."""
    large = str(tenfold_deck(Path("large")))
    script = ("--strategy", "none", *("--player", "influence-asap") * 4)
    # Outcomes are held a block at a time, so memory is flat only once a run fills its blocks.
    jobs = {"power": ("200k", "2M", *script), "compare": ("200k", "2M", *EDIT, *script), "train": ("30k", "300k")}
    for name, (few, many, *words) in jobs.items():
        sizes = ("-n", "100"), ("-n", few), ("-n", many), ("-n", few, "--cards", large)
        _compiling, usual, more_games, more_cards = (
            measure(None, name, "brawl", *words, *size, *(("--out", f"bot{i}.toml") if name == "train" else ()))
            for i, size in enumerate(sizes)
        )
        report(f"{name} with ten times the games", more_games[0] / usual[0], 10, "{:.1f} x", is_most=True)
        report("  its memory", more_games[1] / usual[1], 1.25, "{:.2f} x", is_most=True)
        report(f"{name} with ten times the cards", more_cards[0] / usual[0], 10, "{:.1f} x", is_most=True)
        report("  its peak memory", more_cards[1], MOST_MEGABYTES, "{:.0f} MB", is_most=True)


def network() -> None:
    assembly = compile_entry(choose, (BaseState,), "scalar").library.get_asm_str()
    found = re.findall(r"^\s+(\w+)\s.*(?:%[yz]mm|\bv\d+\.4s)", assembly, re.MULTILINE)
    report("vector multiplications in the network's assembly", sum("mul" in name for name in found), 1, "{:.0f}")

    def play(bot: str) -> float:
        return sim.run("brawl", 20_000, players=[bot] * 4, threads=1).timing["play_seconds"]

    def train(threads: int) -> float:
        return seconds(lambda: sim.run("brawl", 1, players=["expert"] * 4, set=next(edits), threads=threads))

    edits = ({"max_rounds": rounds} for rounds in range(100, 200))  # Each is new to it, so it trains on.
    cost = statistics.median(play("expert") / play("influence-asap") for _ in range(9))
    report("The cost of expert beside influence-asap", cost, 2, "{:.2f} x", is_most=True)
    gain = statistics.median(train(1) / train(2) for _ in range(3))
    report("Adapting on two threads beside one", gain, 1.8, "{:.2f} x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (edit, watching, live_page, whole_deck, compiling, scaling, network)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["BRAWLSIM_CACHE"] = str(Path(folder, "cache"))
        measure(None, "compare", "brawl", *EDIT, "-n", "10")
        for name in sys.argv[1:] or parts:
            parts[name]()
        os.chdir(HERE)
    raise SystemExit(bool(missed))
