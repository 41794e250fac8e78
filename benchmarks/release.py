"""Speed beside release 0.1.0, on one thread. Each has a process of its own, and they take turns on the same games."""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from benchmarks.harness import HERE, PLAIN_DECK, report_ratios

COMMIT = "e7fce27"
LEAST = 0.95
_ROOT = HERE.parent
_STORED = _ROOT / "tests" / "stored"
_HARDEST = ["hit-hardest"] * 4
# Each table, with games that take about a third of a second. They play the release's own cards and strategies.
TABLES = {
    "brawl, plain deck": ("brawl", 60_000, {"players": _HARDEST, "cards": str(PLAIN_DECK)}),
    "brawl, bundled deck": ("brawl", 30_000, {"players": _HARDEST}),
    "brawl, default table": ("brawl", 20_000, {}),
    "brawl, claim-stopper": ("brawl", 10_000, {"players": ["claim-stopper"] * 4}),
    "brawl, lookahead": ("brawl", 300, {"players": ["lookahead", *_HARDEST[1:]]}),
    "pillar": ("pillar", 10_000_000, {}),
    "qi": ("qi", 10_000_000, {}),
    "qi, a group": ("qi", 200_000, {"players": ["pack-mother:pack", "hothead+warden+hothead:pack"]}),
    "fudge": ("fudge", 500_000, {}),
    "fudge, an ambush": ("fudge", 100_000, {"players": ["rescuer", "opportunist"], "set": {"scenario": "ambush"}}),
    "uprising": ("uprising", 20_000, {}),
    "pig": (str(_STORED / "0.1.0" / "pig.py"), 400_000, {}),
}
_PIG_WITH_DECIDE = str(_ROOT / "docs" / "examples" / "pig.py")
_WORKER = """
import json, sys, sim
for line in sys.stdin:
    game, games, options = json.loads(line)
    print(games / sim.run(game, games, threads=1, **options).timing["play_seconds"], flush=True)
"""


def unpacked_release() -> Path:
    folder = _ROOT / "build" / "release"
    if not folder.exists():
        archive = subprocess.run(["git", "-C", _ROOT, "archive", COMMIT], check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


def worker(package: Path) -> subprocess.Popen[str]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": str(package), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen([sys.executable, "-c", _WORKER], cwd=_STORED / "1", env=environment, **pipes)


def speed(process: subprocess.Popen[str], table: tuple[object, ...]) -> float:
    print(json.dumps(table), file=process.stdin, flush=True)
    return float(process.stdout.readline())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--only", default="", help="The start of some tables' names.")
    options = parser.parse_args()
    pairs = {name: (table, table) for name, table in TABLES.items()}
    # This is another program, which also checks that each move is legal, so it has no target.
    pairs["pig, with decide"] = TABLES["pig"], (_PIG_WITH_DECIDE, *TABLES["pig"][1:])
    short = 0
    with worker(unpacked_release()) as old, worker(_ROOT) as new:
        for name, (before, after) in pairs.items():
            if name.startswith(options.only):
                turns = [{"the release": speed(old, before), name: speed(new, after)} for _ in range(options.turns)]
                short |= report_ratios(turns, [(name, "the release", LEAST if before == after else None)])
    return short


if __name__ == "__main__":
    raise SystemExit(main())
