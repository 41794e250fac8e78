"""The tutorial's Pig beside OpenSpiel, and `exact` beside icepool. Needs the extra `bench`."""

import json
import statistics
import subprocess
from fractions import Fraction

import icepool
import pyspiel

import sim
from benchmarks.harness import HERE, report_ratios, seconds, yardstick_program
from sim.loading.prepare import prepare

PIG = HERE.parent / "docs" / "examples" / "pig.py"
RANDOM = ["random"] * 2
TURNS, GAMES, ROLLOUTS = 25, 400_000, 40_000
BOUT = ["pack-mother:always-attack", "trickster:protect-lead"]


def open_spiel(seed: int) -> float:
    """The first player's share of wins. One simulation evaluates only the first position, wholly in C++."""
    game = pyspiel.load_game("pig")
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(ROLLOUTS, seed), 2.0, 1, 1000, False, seed, False)
    return (1 + bot.mcts_search(game.new_initial_state()).total_reward) / 2


def pig() -> int:
    turns, theirs, ours = [], [], []
    for seed in range(TURNS):
        result = sim.run(PIG, GAMES, players=RANDOM, seed=seed, threads=1)
        ours.append(result.players.win_rate[0])
        bare = json.loads(subprocess.check_output([yardstick_program("pig"), str(GAMES)]))
        turns.append(
            {
                "Pig": GAMES / result.timing["play_seconds"],
                "OpenSpiel": ROLLOUTS / seconds(lambda: theirs.append(open_spiel(seed))),  # noqa: B023
                "the barest Pig in C": GAMES / bare["seconds"],
            }
        )
    rate, other = statistics.mean(ours), statistics.mean(theirs)
    gap = (rate - other) / (0.25 / (TURNS * GAMES) + 0.25 / (TURNS * ROLLOUTS)) ** 0.5
    print(f"Random play: the first player wins {rate:.3%} here and {other:.3%} in OpenSpiel, {gap:+.2f} errors apart")
    held = sim.run(PIG, "20M").players.iloc[0]
    print(f"hold-at-20: he wins {held.win_rate:.3%} ({held.low:.3%} to {held.high:.3%}), where 53.47% is known")
    wrong = abs(gap) > 3.3 or abs(held.win_rate - 0.5347) > 3.3 * (0.25 / held.games) ** 0.5 + 0.00005
    whole = [
        {
            "20,000,000 games of hold-at-20, listing included": 20e6 / seconds(sim.run, PIG, "20M"),
            "OpenSpiel": turn["OpenSpiel"],
        }
        for turn in turns[:5]
    ]
    wrong |= report_ratios(whole, [(*whole[0], 30)])
    return report_ratios(turns, [("Pig", "OpenSpiel", 12), ("the barest Pig in C", "OpenSpiel", None)]) | wrong


def icepool_bout() -> list[Fraction]:
    """Q1, Q3, Q4 and Q7. She has two dice and +2; he has one and +1 either way, and defends only when ahead."""

    def next_round(lead: int, hers: int, his: int) -> int:
        return lead + (1 if hers > his else -1 if hers < his or lead < 0 else 0)

    lead = icepool.Die([0])
    for _ in range(3):
        lead = icepool.map(next_round, lead, 2 @ icepool.d6 + 2, icepool.d6 + 1)
    return [lead.probability(">", 0), lead.probability("<", 0)]


def qi() -> int:
    ours, theirs = sim.exact("qi", players=BOUT).players.win_rate.tolist(), icepool_bout()
    apart = max(abs(a - b) for a, b in zip(ours, theirs, strict=True))
    print(f"{' against '.join(BOUT)}: {ours[0]:.12f} and {ours[1]:.12f}, within {apart:.0e} of icepool's")
    ways = {
        "icepool": icepool_bout,
        "reading the files and solving": lambda: prepare("qi", players=BOUT).win_chance(),
        "`exact`, with optimal play and each modifier's worth": lambda: sim.exact("qi", players=BOUT),
    }
    turns = [{name: seconds(way) for name, way in ways.items()} for _ in range(TURNS)]
    for name in ways:
        print(f"  {1000 * statistics.median(turn[name] for turn in turns):7.1f} ms  {name}")
    return apart > 1e-12


if __name__ == "__main__":
    raise SystemExit(bool(pig() | qi()))
