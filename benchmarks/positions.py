"""What one `apply` costs, beside one turn in a batch, and whether that grows with the length of the game so far."""

import random
import statistics
import time
from itertools import starmap
from pathlib import Path
from typing import Any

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


def moves_made(game: str, changes: dict[str, int] | None = None) -> list[tuple[Any, int]]:
    """Positions, each with a random move. A game that ends begins again, unless it was meant to be long."""
    rng, made = random.Random(0), []
    first = position = sim.play(game, set=changes)
    while len(made) < _SAMPLE and not position.over:
        made.append((position, move := rng.randrange(len(position.moves))))
        position = position.apply(move)
        position = first if position.over and not changes else position
    return made


def seconds_of(position: Any, move: int) -> float:
    started = time.perf_counter()
    position.apply(move)
    return time.perf_counter() - started


def main() -> int:
    for game in GAMES:
        run = sim.run(game, 20_000, threads=1)
        a_round, an_apply = (
            run.timing["play_seconds"] / run.games / run.mean_rounds,
            statistics.mean(starmap(seconds_of, moves_made(game))),
        )
        speed = f"{1 / an_apply:8,.0f} positions/s, {1e6 * an_apply:5.0f} µs each"
        print(f"{run.game:10} {speed}; a round in a batch takes {1e6 * a_round:.2f} µs")
    grown = False
    for game, changes in LONG.items():
        made = moves_made(game, changes)
        part = len(made) // 4
        # Early and late decisions take turns, since the machine's own speed drifts.
        pairs = [(seconds_of(*early), seconds_of(*late)) for early, late in zip(made[:part], made[-part:], strict=True)]
        first, last = map(statistics.median, zip(*pairs, strict=True))
        growth = last / first
        grown |= growth > _MOST_GROWTH
        print(f"{Path(game).stem:10} the last {part} of {len(made)} decisions cost {growth:.2f} x the first")
    return int(grown)


if __name__ == "__main__":
    raise SystemExit(main())
