"""Speed beside the C yardstick. The contenders take turns, and each ratio is the median over those turns.

The bundled deck is the released one, so that levelling its cards moves no figure here.
"""

import argparse
import statistics
from concurrent.futures import ThreadPoolExecutor

import sim
from benchmarks.harness import PLAIN_DECK, RELEASED, report_ratios, yardstick, yardstick_program

HIT_HARDEST = ["hit-hardest"] * 4
# What is measured, what it is compared with, and the least ratio that we accept.
RATIOS = (
    ("plain deck", "C", 1.1),
    ("bundled deck", "C", 0.55),
    ("bundled deck, default table", "C", None),
    ("two copies of C", "C", None),
)


def measure(games: int, seed: int) -> dict[str, float]:
    """Games a second."""

    def c(_: object = None) -> float:
        return games / yardstick(games, seed, HIT_HARDEST, {})["seconds"]

    def ours(threads: int = 1, **options: object) -> float:
        return (
            games
            * threads
            / sim.run("brawl", games * threads, seed=seed, threads=threads, **options).timing["play_seconds"]
        )

    with ThreadPoolExecutor(2) as pool:
        return {
            "bundled deck": ours(players=HIT_HARDEST, cards=RELEASED / "brawl"),
            "bundled deck, default table": ours(cards=RELEASED / "brawl"),
            "C": c(),
            "plain deck": ours(players=HIT_HARDEST, cards=PLAIN_DECK),
            "plain deck, two threads": ours(2, players=HIT_HARDEST, cards=PLAIN_DECK),
            "two copies of C": sum(pool.map(c, range(2))),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--turns", type=int, default=15)
    options = parser.parse_args()
    yardstick_program()
    turns = [measure(options.games, seed) for seed in range(options.turns)]
    print(f"C yardstick, one thread: {statistics.median(turn['C'] for turn in turns):,.0f} games a second")
    shared = statistics.median(turn["two copies of C"] / turn["C"] for turn in turns)
    return report_ratios(turns, [*RATIOS, ("plain deck, two threads", "plain deck", min(1.8, 0.95 * shared))])


if __name__ == "__main__":
    raise SystemExit(main())
