"""Time to the first answer, and peak memory, of whole commands. Needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


def measure(cache: str, *arguments: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    command = [sys.executable, "-m", "sim", *arguments]
    started = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | {"BRAWLSIM_CACHE": cache}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed")
    return time.perf_counter() - started, usage.ru_maxrss / _MEGABYTE


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        small = ("run", "brawl", "-n", "1000")
        figures = {"first run, compiling": measure(cache, *small)}
        warm = [measure(cache, *small) for _ in range(7)]
        figures["warm run of 1,000 (median of 7)"] = tuple(map(statistics.median, zip(*warm, strict=True)))
        figures["run of 1,000,000"] = measure(cache, "run", "brawl", "-n", "1M")
        figures["run of 10,000,000"] = measure(cache, "run", "brawl", "-n", "10M")
        figures["report of 1,000,000"] = measure(cache, "report", "brawl", "-n", "1M", "--out", cache)
        for game in ("fudge", "uprising"):
            figures[f"first run of {game}, compiling"] = measure(cache, "run", game, "-n", "1000")
    for name, (seconds, megabytes) in figures.items():
        print(f"{name:32} {seconds:6.1f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
