"""Fudge beside plain Python, and an uprising action beside a brawl turn. Contenders take turns; ratios are medians."""

import random
import statistics
import time
from collections import Counter

from benchmarks.harness import PLAIN_DECK, report_ratios
from sim.loading.prepare import prepare
from sim.running import runner

TURNS = 25
FACES, TERRIBLE, SUPERB = (-1, 0, 1), -3, 3
# What is measured, what it is compared with, and the least ratio that we accept.
RATIOS = (
    ("fudge", "plain Python", 50),
    ("fudge, two threads", "fudge", 1.6),
    ("uprising actions", "brawl turns", 1 / 3),
    ("uprising actions", "plain-deck turns", None),
    ("uprising actions, two threads", "uprising actions", 1.6),
)


def plain_python(games: int, seed: int) -> Counter:
    """The bundled duel, with both sides `balanced`. It counts wins, lengths, wounds and standings, as a run does."""
    rng, levels, caps = random.Random(seed), (1, 0), (1, 2)
    wins, lengths, wounds, standings = Counter(), Counter(), Counter(), Counter()
    for _ in range(games):
        standing, wound, rounds = list(caps), [0, 0], 0
        while min(standing) > TERRIBLE and rounds < 200:
            rounds += 1
            for me, other in ((1, 0), (0, 1)):
                result = levels[me] + sum(rng.choices(FACES, k=4))
                standing[me] += result
                standing[other] -= result
                wound[other] += result >= SUPERB
            for side in (0, 1):
                standing[side] = min(standing[side], caps[side])
                standings[rounds, side] += standing[side]
        for side in (0, 1):
            if standing[side] <= TERRIBLE:
                wound[side] += 1 + TERRIBLE - standing[side]
            elif standing[1 - side] <= TERRIBLE:
                wins[side] += 1
            wounds[side, wound[side]] += 1
        lengths[rounds] += 1
    return wins


def measure(seed: int) -> dict[str, float]:
    """Games, actions or turns a second."""

    def timed(game: str, games: int, threads: int = 1, **options: object) -> tuple[object, float]:
        job = prepare(game, **options).job(seed)
        job.machine.compiled()
        started = time.perf_counter()
        totals = runner.play(job, range(games * threads), runner.Threads(threads))
        return totals, time.perf_counter() - started

    def turns(**options: object) -> float:
        """Every round is counted in full, which makes a turn look a little cheaper than it is."""
        totals, seconds = timed("brawl", 20_000, players=["hit-hardest"] * 4, **options)
        return 4 * sum(rounds * count for rounds, count in totals.lengths.items()) / seconds

    started = time.perf_counter()
    wins = plain_python(40_000, seed)
    speeds = {"plain Python": 40_000 / (time.perf_counter() - started)}
    if abs(wins[0] / 40_000 - 0.7941) > 0.01:
        raise SystemExit("the Python version plays another game")
    for threads, suffix in ((1, ""), (2, ", two threads")):
        totals, seconds = timed("fudge", 2_000_000, threads)
        speeds[f"fudge{suffix}"] = totals.games / seconds
        totals, seconds = timed("uprising", 20_000, threads)
        speeds[f"uprising actions{suffix}"] = totals.tallies["used"].sum() / seconds
    return speeds | {"brawl turns": turns(), "plain-deck turns": turns(cards=PLAIN_DECK)}


def main() -> int:
    turns = [measure(seed) for seed in range(TURNS)]
    for name in ("plain Python", "brawl turns", "plain-deck turns"):
        print(f"{name}: {statistics.median(turn[name] for turn in turns):,.0f} a second")
    return report_ratios(turns, RATIOS)


if __name__ == "__main__":
    raise SystemExit(main())
