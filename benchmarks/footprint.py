"""Time to the first answer, and peak memory, of whole commands. Needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import missed, report

_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


# A process starts with its parent's peak memory, so a small one stands between.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_LEAST = "import numba\n@numba.njit(cache=True)\ndef one_more(x):\n    return x + 1\none_more(1)\n"


def measure(cache: str | None, *arguments: str, program: tuple[str, ...] = ("-m", "sim")) -> tuple[float, float]:
    """Seconds and megabytes."""
    environment = os.environ | ({"BRAWLSIM_CACHE": cache} if cache else {})
    said = subprocess.check_output(
        [sys.executable, "-c", _WATCHER, sys.executable, *program, *arguments], env=environment
    )
    seconds, memory = map(float, said.split())
    return seconds, memory / _MEGABYTE


def main() -> int:
    with tempfile.TemporaryDirectory() as cache:
        small = ("run", "brawl", "-n", "1000")
        figures = {"first run, compiling": measure(cache, *small)}
        (script := Path(cache, "least.py")).write_text(_LEAST)
        measure(cache, program=(str(script),))
        warm, least = zip(
            *((measure(cache, *small), measure(cache, program=(str(script),))) for _ in range(15)), strict=True
        )
        for name, runs in (("warm run of 1,000", warm), ("numba and one cached function", least)):
            figures[name] = tuple(map(statistics.median, zip(*runs, strict=True)))
        figures["run of 1,000,000"] = measure(cache, "run", "brawl", "-n", "1M")
        figures["report of 1,000,000"] = measure(cache, "report", "brawl", "-n", "1M", "--out", f"{cache}/report")
        for game in ("fudge", "uprising"):
            figures[f"first run of {game}, compiling"] = measure(cache, "run", game, "-n", "1000")
    for name, (seconds, megabytes) in figures.items():
        print(f"{name:32} {seconds:6.1f} s {megabytes:5.0f} MB")
    ratio = statistics.median(ours[0] / theirs[0] for ours, theirs in zip(warm, least, strict=True))
    report("A warm run beside a bare numba script", ratio, 1.5, "{:.2f} x", is_most=True)
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
