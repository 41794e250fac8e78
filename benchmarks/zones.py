"""The example `guilds`, which is written with zones, beside the same rules and bot in C. Both play on one thread."""

import json
import subprocess

import sim
from benchmarks.harness import EXAMPLES, report_ratios, yardstick_program

TURNS = 15
GAMES = 50_000
MOST_ERRORS = 4


def main() -> bool:
    turns = []
    for seed in range(TURNS):
        ours = sim.run(EXAMPLES / "guilds.py", GAMES, seed=seed, threads=1, players=["landlord"] * 2)
        printed = subprocess.run([yardstick_program("guilds"), str(GAMES)], check=True, capture_output=True).stdout
        theirs = json.loads(printed)
        turns.append({"guilds": GAMES / ours.timing["play_seconds"], "C": GAMES / theirs["seconds"]})
    report_ratios(turns, [("guilds", "C", None)])
    our_rate = ours.players.win_rate[0]
    their_rate = theirs["wins"][0] / GAMES
    errors = (our_rate - their_rate) / (2 * our_rate * (1 - our_rate) / GAMES) ** 0.5
    print(f"{'':30} player 1 wins {our_rate:.2%} and {their_rate:.2%}, {errors:+.1f} errors apart")
    return abs(errors) > MOST_ERRORS


if __name__ == "__main__":
    raise SystemExit(bool(main()))
