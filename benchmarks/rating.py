"""How soon `power`, `tune`, `compare` and `report` answer for a designer's game, and whether the answers are right.

Name some of the parts to run only those. Times are in Y, for the whole command, once it is compiled and trained.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache

import sim
from benchmarks.harness import HERE, missed, report, y_seconds

TESTS = HERE.parent / "tests"
SETTINGS = {"fete.py": ["--set", "players=4"]}


def brawlsim(*words: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "sim", *words], check=True, capture_output=True)
    return time.perf_counter() - started


@cache
def train(game: str) -> None:
    if game.endswith(".py"):  # A bundled game comes with its bot.
        brawlsim("train", game, *SETTINGS.get(game, ()))


def timed(most: float, command: str, game: str, *words: str) -> None:
    """A smaller run of it first compiles and trains whatever it needs."""
    train(game)
    line = [command, game, *SETTINGS.get(game, ()), *words]
    out = [["--out", tempfile.mkdtemp(dir=".")] if command == "tune" else [] for _ in range(2)]
    brawlsim(*line, *out[0], "-n", "30k")
    report(" ".join(line), brawlsim(*line, *out[1]) / y_seconds(), most, "{:.1f} Y", True)


def times() -> None:
    timed(3, "power", "barrow.py")
    timed(3, "power", "fete.py")
    timed(6, "power", "engine/kiln.py")
    timed(0.7, "compare", "barrow.py", "--change", "gilded-tyrant.cost=4")


def tuning() -> None:
    timed(5, "tune", "barrow.py", "--only", "gilded-tyrant")


def reports() -> None:
    for game in ("guilds.py", "qi", "fudge", "uprising"):
        timed(12, "report", game)


def verdicts() -> None:
    for game in ("barrow.py", "fete.py", "relics.py"):
        train(game)
    cards = sim.power("barrow.py", strategies=[]).tables["power"]
    report("barrow.py: the widest half of an interval", ((cards.high - cards.low) / 2).max(), 0.01, is_most=True)
    report(
        "barrow.py: the plants are first and last", list(cards.id.iloc[[0, -1]]) == ["gilded-tyrant", "sleepy-snail"], 1
    )
    effects = sim.power("fete.py", set={"players": 4}, strategies=[]).tables["power"].set_index("id").effect
    ladders = (["wild-rose", "tea-rose", "prize-rose"], ["short-bunting", "plain-bunting", "long-bunting"])
    report("fete.py: more points or flags rank higher", all(effects[one].is_monotonic_increasing for one in ladders), 1)
    plants = {"players": 4, "prize-rose.points": 6, "wild-rose.points": 0}
    last = sim.power("fete.py", set=plants, strategies=[]).tables["power"].iloc[-1]
    report("fete.py: a worthless rose is last, and flagged", last.id == "wild-rose" and last.flagged, 1)
    report(
        "relics.py: Relic is the top finding", sim.power("relics.py", strategies=[]).tables["flags"].id[0] == "relic", 1
    )
    unclear = (sim.power("brawl", strategies=[]).tables["power"].verdict == "unclear").sum()
    report("brawl: unclear cards", unclear, 20, "{}", True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (times, verdicts, tuning, reports)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copytree(
            TESTS / "stored" / "1-e41d5ce", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("trained")
        )
        shutil.copytree(TESTS / "cases" / "games", ".", dirs_exist_ok=True)
        sim.init("engine", from_="kiln")
        print(f"Y is {y_seconds():.1f} s")
        for name in sys.argv[1:] or parts:
            parts[name]()
        os.chdir(HERE)
    raise SystemExit(bool(missed))
