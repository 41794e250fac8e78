"""Games that are written with the kit, on one thread, beside C, OpenSpiel and the release e41d5ce.

It needs the extra `bench`, and the project's git history.
"""

import json
import os
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pyspiel

import sim
from benchmarks.harness import EXAMPLES, HERE, report_ratios, seconds, yardstick_program

TURNS = 15
MOST_ERRORS = 4
RELEASE = "e41d5ce"
STORED = HERE.parent / "tests" / "stored" / f"1-{RELEASE}"
# It plays the game on each line of its input, and prints its speed.
SERVER = """
import sim, sys
for line in sys.stdin:
    game, games, seed = line.split()
    print(int(games) / sim.run(game, games, seed=seed, threads=1).timing["play_seconds"], flush=True)
"""


def ours(game: str, games: int, seed: int, players: list[str] | None = None) -> tuple[float, sim.Result]:
    result = sim.run(game, games, seed=seed, threads=1, players=players)
    return games / result.timing["play_seconds"], result


def agree(what: str, first: list[float], second: list[float]) -> bool:
    """Print the means of two sets of samples, and say whether they are within their errors of each other."""
    error = sum(statistics.variance(samples) / len(samples) for samples in (first, second)) ** 0.5
    means = statistics.mean(first), statistics.mean(second)
    errors = (means[0] - means[1]) / error
    print(f"{'':30} {what}: {means[0]:.4f} and {means[1]:.4f}, {errors:+.1f} errors apart")
    return abs(errors) <= MOST_ERRORS


def guilds() -> bool:
    turns, our_rates, their_rates = [], [], []
    for seed in range(TURNS):
        games = 50_000 + 1000 * seed  # The yardstick has one seed.
        speed, result = ours(str(EXAMPLES / "guilds.py"), games, seed, ["landlord"] * 2)
        theirs = json.loads(subprocess.check_output([yardstick_program("guilds"), str(games)]))
        turns.append({"guilds": speed, "C": games / theirs["seconds"]})
        our_rates.append(result.players.win_rate[0])
    exact = json.loads(subprocess.check_output([yardstick_program("guilds"), "5000000"]))
    their_rates = [exact["wins"][0] / exact["games"]] * 2
    return report_ratios(turns, [("guilds", "C", 0.3)]) or not agree("player 1 wins", our_rates, their_rates)


def dealt(hearts: pyspiel.Game, rng: random.Random) -> pyspiel.State:
    state = hearts.new_initial_state()
    state.apply_action(0)  # No passing.
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    return state


def hearts() -> bool:
    """OpenSpiel's rollouts cannot begin before the deal, so they do less than we do: they only play the cards."""
    game, rng = pyspiel.load_game("hearts", {"pass_cards": False}), random.Random(0)
    bots = [pyspiel.make_uniform_random_bot(p, p) for p in range(4)]
    turns, our_odds, their_odds = [], [], []
    for seed in range(TURNS):
        speed, result = ours(str(EXAMPLES / "hearts.py"), 200_000, seed)
        deals = [dealt(game, rng) for _ in range(50)]
        search = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1000, seed), 2.0, 1, 1000, False, seed, False)
        taken = sum(seconds(search.mcts_search, state) for state in deals)
        turns.append({"Hearts": speed, "OpenSpiel": 50_000 / taken})
        our_odds.append((result.players.win_rate.mean(), result.tables["feel"].value[0]))
        # It gives each player 26 less his points.
        hands = [pyspiel.evaluate_bots(dealt(game, rng), bots, seed) for _ in range(6000)]
        wins = statistics.fmean(hand.count(max(hand)) / 4 for hand in hands)
        their_odds.append((wins, 26 - statistics.fmean(map(statistics.fmean, hands))))
    short = report_ratios(turns, [("Hearts", "OpenSpiel", 4)])
    names = ("a player wins", "his points")
    agreed = [
        agree(name, *([odds[k] for odds in side] for side in (our_odds, their_odds))) for k, name in enumerate(names)
    ]
    return short or not all(agreed)


@contextmanager
def released() -> Iterator[subprocess.Popen[str]]:
    folder = HERE.parent / "build" / RELEASE
    folder.mkdir(parents=True, exist_ok=True)
    files = subprocess.check_output(["git", "archive", RELEASE], cwd=HERE.parent)
    subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
    environment = os.environ | {"BRAWLSIM_CACHE": str(folder / "cache")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVER], cwd=folder, env=environment, **pipes) as server:
        yield server


def beside_the_release() -> bool:
    short = False
    with released() as server:
        for name in ("fete", "barrow"):
            turns, path = [], STORED / f"{name}.py"
            for seed in range(TURNS):
                print(path, 20_000, seed, file=server.stdin, flush=True)
                theirs = float(server.stdout.readline())
                turns.append({name: ours(str(path), 20_000, seed)[0], RELEASE: theirs})
            short |= report_ratios(turns, [(name, RELEASE, 3)])
    return short


if __name__ == "__main__":
    raise SystemExit(bool(guilds() | hearts() | beside_the_release()))
