"""`python -m tests.fuzz [COUNT] [--first NUMBER] [--only NAME]` runs many cases, and counts their outcomes."""

import argparse
import os
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
# Before numba is imported.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("BRAWLSIM_CACHE", str(BUILD / "kernels"))


def main():
    from sim.base.notices import told_to
    from tests.fuzz.cases import named, run_case

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=100_000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--only", help="Run only the cases of this game, such as own, or of this kind.")
    options = parser.parse_args()
    (BUILD / "fuzz").mkdir(parents=True, exist_ok=True)
    os.chdir(BUILD / "fuzz")
    counts, faults, slowest, started = Counter(), Counter(), (0, 0), time.perf_counter()
    for number in range(options.first, options.first + options.count):
        if options.only and options.only not in named(number):
            continue
        began = time.perf_counter()
        try:
            with told_to(lambda text: None):  # Thousands of notices would bury the failures.
                outcome = run_case(number)
        except Exception as error:
            outcome, where = "FAILED", traceback.extract_tb(error.__traceback__)[-1]
            faults[where.filename, where.lineno] += 1
            if faults[where.filename, where.lineno] <= 2:
                print(*named(number), *traceback.format_exception(error, limit=-2), flush=True)
        counts[named(number)[1], outcome] += 1
        slowest = max(slowest, (time.perf_counter() - began, number))
        if counts.total() % 10_000 == 0:
            print(f"{counts.total():,} cases, {faults.total()} failed", flush=True)
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind:15}{outcome:10}{count:8,}")
    seconds = time.perf_counter() - started
    print(f"{counts.total():,} cases in {seconds:.0f} s. The slowest, number {slowest[1]}, took {slowest[0]:.1f} s.")
    print(f"The last one's files are in {BUILD / 'fuzz' / 'deck'}.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
