"""Long runs: stopping and resuming them, spreading them over workers, and making them larger. Needs Linux or macOS."""

import json
import random
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import sim
from benchmarks.footprint import measure
from benchmarks.harness import HERE, PLAIN_DECK, seconds, tenfold_deck

BRAWLSIM = (sys.executable, "-m", "sim")
KILLS = 20
GAMES = "4M"  # On two cores, the run must outlast all the kills.
_HEED = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)


def verdict(text: str, met: bool) -> bool:
    print(f"{text}: {'met' if met else 'MISSED'}", flush=True)
    return met


def untimed(document: dict[str, object]) -> dict[str, object]:
    return document | {"timing": None}


@contextmanager
def running(*command: object, **options: object) -> Iterator[subprocess.Popen[bytes]]:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "preexec_fn": _HEED}
    with subprocess.Popen([str(word) for word in command], **quiet | options) as process:
        try:
            yield process
        finally:
            process.kill()


def kills(folder: Path) -> bool:
    """Half the moments are so early that the folder is still being made."""
    alone, rng = sim.run("brawl", GAMES), random.Random(0)
    command = [*BRAWLSIM, "run", "brawl", "-n", GAMES, "--records", "rounds", "--out", str(folder / "run"), "--resume"]
    killed = 0
    for kill in range(KILLS):
        with running(*command) as process:
            time.sleep(rng.uniform(0.6, 1.4) if kill < KILLS // 2 else rng.uniform(1.4, 3))
            killed += process.poll() is None
    resumed = json.loads(subprocess.check_output([*command, "--json"]))
    games, rounds = (sim.load(folder / "run").records(kind) for kind in ("games", "rounds"))
    numbers = games.select("game").collect()["game"]
    whole = numbers.to_list() == list(range(alone.games))
    whole &= rounds.select("game").count().collect().item() == 4 * round(alone.mean_rounds * alone.games)
    same = untimed(resumed) == untimed(alone.to_dict())
    return verdict(
        f"Killed {killed} times of {KILLS}, with the same JSON and whole records", same and whole and killed == KILLS
    )


def interrupts(folder: Path) -> bool:
    saved = ("--records", "rounds", "--out", folder / "long", "--resume")
    cases = {
        "a run": ("run", "brawl", "-n", "1e9"),
        "a saved run with records": ("run", "fudge", "-n", "1e9", *saved),
        "lookahead bots": ("run", "brawl", *["--player", "lookahead"] * 4),
        "power": ("power", "brawl", "-n", "1e9"),
        "a local cluster": ("run", "brawl", "-n", "1e9", "--cluster", "local"),
    }
    met = True
    for name, words in cases.items():
        waits = []
        for delay in (6.0, 6.3, 6.7):
            with running(*BRAWLSIM, *words) as process:
                time.sleep(delay)
                process.send_signal(signal.SIGINT)
                waits.append(seconds(process.wait))
                met &= process.returncode == 130
        met &= verdict(f"Ctrl-C ends {name} in at most {max(waits):.2f} s, target 1", max(waits) < 1)
    return met


def workers(folder: Path) -> bool:
    with socket.socket() as unheeded:
        unheeded.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unheeded.getsockname()[1]}"
        with running(*BRAWLSIM, "run", "brawl", "--cluster", address) as process:
            waited = seconds(process.wait)
    met = verdict(f"No scheduler is an error after {waited:.1f} s, target 15", waited < 15 and process.returncode == 2)
    dask, file = (sys.executable, "-m", "dask"), folder / "scheduler.json"
    private = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--scheduler-file", file)
    with ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", "--port", 0, *private))
        for _ in range(2):
            stack.enter_context(running(*dask, "worker", "--nthreads", 1, "--no-nanny", *private, cwd=folder))
        time.sleep(8)
        address = json.loads(file.read_text())["address"]
        games = round(60 * 200_000 / sim.run("brawl", 200_000, threads=2).timing["play_seconds"], -5)
        here, there = sim.run("brawl", games, threads=2), sim.run("brawl", games, cluster=address)
    ratio, same = (
        here.timing["play_seconds"] / there.timing["play_seconds"],
        untimed(here.to_dict()) == untimed(there.to_dict()),
    )
    text = f"Two workers reach {ratio:.2f} x two threads on {here.timing['play_seconds']:.0f} s of games, target 0.8"
    return met & verdict(text, ratio >= 0.8 and same and there.timing["threads"] == 2)


def more_games(folder: Path) -> bool:
    met = True
    for name, *options in (("plain",), ("games", "--records", "games"), ("rounds", "--records", "rounds")):
        figures = []
        for games in ("400k", "4M"):
            out = folder / f"{name}{games}"
            memory = measure(
                None, "run", "brawl", "-n", games, "--cards", str(PLAIN_DECK), "--out", str(out), *options
            )[1]
            figures.append((sim.load(out).timing["play_seconds"], memory))
            shutil.rmtree(out)
        (short, small), (long, large) = figures
        text = f"Ten times the games, {' '.join(options) or 'no records'}: {long / short:.1f} x the time"
        met &= verdict(f"{text}, {small:.0f} MB and {large:.0f} MB", long < 12 * short and large < 1.15 * small)
    return met


def more_cards(folder: Path) -> bool:
    usual, large = HERE.parent / "cards" / "brawl", tenfold_deck(folder / "large")

    def timed(cards: Path) -> float:
        return sim.run("brawl", 50_000, cards=cards, threads=1).timing["play_seconds"]

    ratio = statistics.median(timed(large) / timed(usual) for _ in range(5))
    return verdict(f"Ten times the deck takes {ratio:.2f} x the time a game, target 2", ratio <= 2)


def main() -> int:
    parts = {part.__name__: part for part in (kills, interrupts, workers, more_games, more_cards)}
    sim.run("fudge", 1), sim.run("brawl", 1)
    with tempfile.TemporaryDirectory() as folder:
        met = [parts[name](Path(folder)) for name in sys.argv[1:] or parts]
    return int(not all(met))


if __name__ == "__main__":
    raise SystemExit(main())
