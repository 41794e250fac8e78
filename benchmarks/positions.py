"""What one `apply` costs, beside one turn in a batch, and whether that grows with the length of the game so far."""

import random
import statistics
import time
from pathlib import Path

import sim
from benchmarks.harness import HERE

_EXAMPLES = HERE.parent / "docs" / "examples"
GAMES = ["brawl", "pillar", "qi", "fudge", "uprising", *(str(_EXAMPLES / f"{n}.py") for n in ("pig", "take_away"))]
# Tables whose games go on for long enough to compare late decisions with early ones.
LONG = {
    "brawl": {"mana_to_win": 1_000_000, "max_rounds": 10_000, "miss_up_to": 19},
    str(_EXAMPLES / "pig.py"): {"goal": 1_000_000, "max_rounds": 100_000},
}
_SAMPLE, _MOST_GROWTH = 2000, 1.5


def applies(game: str, count: int, changes: dict[str, int] | None = None) -> list[float]:
    """The seconds of each of so many random moves. A game that ends begins again."""
    rng, seconds = random.Random(0), []
    first = position = sim.play(game, set=changes)
    while len(seconds) < count:
        move, started = rng.randrange(len(position.moves)), time.perf_counter()
        position = position.apply(move)
        seconds.append(time.perf_counter() - started)
        if position.over and changes:
            break
        position = first if position.over else position
    return seconds


def main() -> int:
    for game in GAMES:
        run = sim.run(game, 20_000, threads=1)
        a_round, an_apply = (
            run.timing["play_seconds"] / run.games / run.mean_rounds,
            statistics.mean(applies(game, _SAMPLE)),
        )
        speed = f"{1 / an_apply:8,.0f} positions/s, {1e6 * an_apply:5.0f} µs each"
        print(f"{run.game:10} {speed}; a round in a batch takes {1e6 * a_round:.2f} µs")
    grown = False
    for game, changes in LONG.items():
        seconds = applies(game, _SAMPLE, changes)
        part = len(seconds) // 4
        growth = statistics.median(seconds[-part:]) / statistics.median(seconds[:part])
        grown |= growth > _MOST_GROWTH
        print(f"{Path(game).stem:10} the last {part} of {len(seconds)} decisions cost {growth:.2f} x the first")
    return int(grown)


if __name__ == "__main__":
    raise SystemExit(main())
