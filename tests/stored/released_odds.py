"""The exact odds that the release e41d5ce gave for the duel, qi and Fudge, and how far ours are from them."""

import csv
from pathlib import Path

import numpy as np

from sim.kit.bot_support.optimal import Solver
from sim.loading.prepare import prepare

with Path(__file__).with_name("1-e41d5ce").joinpath("odds.csv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file))


def gap_in(case):
    """Return the widest gap among the wins, the mean rounds and the endings."""
    changes = dict(change.split("=") for change in case["set"].split())
    match = prepare(case["game"], None, changes, [case["first"], case["second"]])
    solution = Solver(match).solve()
    (_, endings, rounds), chances = np.transpose(list(solution.chances)), list(solution.chances.values())
    ours = [*solution.wins, rounds @ chances, *np.bincount(endings, chances, len(match.game.endings))]
    theirs = [case["first_wins"], case["second_wins"], case["mean_rounds"], *case["endings"].split()]
    return np.abs(np.subtract(ours, np.array(theirs, float))).max()
