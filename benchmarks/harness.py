"""Running the C yardstick, and judging figures by their targets."""

import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "docs" / "examples"
RELEASED = HERE.parent / "tests" / "stored" / "1" / "cards"
PLAIN_DECK = HERE / "yardstick" / "plain-deck"
missed: list[str] = []  # What `report` has found to fall short.
SPEED_PAGE = HERE.parent / "docs" / "internals" / "speed.md"
_SLACK = 1.3  # Timings vary by a fifth from minute to minute.
_RATE = "{:.1%}"
_RATE_SLACK = 1.02  # Two trainings differ by up to a point.


@cache
def yardstick_program(name: str = "brawl") -> Path:
    program = HERE.parent / "build" / name
    program.parent.mkdir(exist_ok=True)
    source = HERE / "yardstick" / f"{name}.c"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", "-o", program, source], check=True)
    return program


def yardstick(
    games: int, seed: int, players: Sequence[str], switches: Mapping[str, str], deck: Path = PLAIN_DECK
) -> dict[str, Any]:
    options = [f"{key}={value}" for key, value in switches.items()]
    command = [yardstick_program(), deck, str(games), str(seed), ",".join(players), *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def y_seconds() -> float:
    """What the yardstick takes for a million plain brawls, now."""
    return min(yardstick(200_000, seed, ["hit-hardest"] * 4, {})["seconds"] for seed in range(3)) * 5


def listed_misses() -> dict[str, float]:
    """Return the figures in the manual's table of targets that we miss, by the names that the benchmarks print."""
    section = SPEED_PAGE.read_text("utf-8").partition("## Targets that we miss")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (.+?) \| [\d.]+[^|]*\| ([\d.]+)(%?)", section, re.MULTILINE)
    return {what.replace("`", ""): float(figure) / (100 if percent else 1) for what, figure, percent in rows}


def judge(what: str, value: float, target: float, is_most: bool = False, slack: float = _SLACK) -> str:
    """A miss that the manual lists fails only if it has grown, so that it does not hide a new one."""
    if value <= target if is_most else value >= target:
        return "met"
    listed = listed_misses().get(what)
    if listed and (value <= listed * slack if is_most else value >= listed / slack):
        return "missed, as the manual lists"
    missed.append(what)
    return "MISSED"


def report(what: str, value: float, target: float, shown: str = _RATE, is_most: bool = False) -> None:
    verdict = judge(what, value, target, is_most, _RATE_SLACK if shown == _RATE else _SLACK)
    print(f"{what:64} {shown.format(value):>8}  target {shown.format(target)}: {verdict}", flush=True)


def tenfold_deck(folder: Path) -> Path:
    """The brawl's, with each card nine more times under other ids, so that the games are much the same."""
    for path in shutil.copytree(HERE.parent / "cards" / "brawl", folder).glob("*.csv"):
        rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(row | {"id": row["id"] + "-x" * copy} for copy in range(10) for row in rows)
    return folder


def identical_deck(folder: str, adventurers: int, henchmen: int, influences: int = 0) -> str:
    """Even their names are the same, since the alphabet can set the order of turns."""
    tables = {
        "adventurers": (adventurers, "Hero,10,10,11,5,2,4,2,4,2,4,,,,"),
        "henchmen": (henchmen, "Thug,3,,,punch +1"),
        "influences": (influences, "Trick,on attack: if not miss: attack +3"),
    }
    Path(folder).mkdir(exist_ok=True)
    for name, (count, cells) in tables.items():
        header = (PLAIN_DECK / f"{name}.csv").read_text().splitlines()[0]
        Path(folder, f"{name}.csv").write_text("\n".join([header, *(f"{name}-{i},{cells}" for i in range(count))]))
    return folder


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def report_ratios(turns: Sequence[Mapping[str, float]], wanted: Sequence[tuple[str, str, float | None]]) -> int:
    """Print each (name, base, least ratio) from the speeds of some turns. Returns 1 if any falls short."""
    before = len(missed)
    for name, base, target in wanted:
        ratios = sorted(turn[name] / turn[base] for turn in turns)
        ratio, speed = statistics.median(ratios), statistics.median(turn[name] for turn in turns)
        verdict = "" if target is None else f"target {target:.3g}: {judge(f'{name} beside {base}', ratio, target)}"
        print(f"{name:30} {speed:10,.0f}/s  {ratio:.2f} x {base:16} ({ratios[0]:.2f} to {ratios[-1]:.2f})  {verdict}")
    return int(len(missed) > before)
