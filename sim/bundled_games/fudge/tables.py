"""A conflict's tables, from the kernel's counts."""

import numpy as np
import pandas as pd

from sim.base.statistics import shares, with_rate
from sim.bundled_games.fudge.match import Conflict
from sim.contract.capabilities import Tables
from sim.contract.totals import Totals

_CURVE_ROUNDS = 60


def make_tables(match: Conflict, totals: Totals) -> Tables:
    return {"sides": _sides(match, totals), "wounds": _wounds(match, totals), "standing_curve": _curve(match, totals)}


def _counts(match: Conflict, totals: Totals, tally: str) -> pd.DataFrame:
    return pd.DataFrame(totals.tallies[tally][: len(match.seated)], columns=match.declared.tallies[tally].names)


def _sides(match: Conflict, totals: Totals) -> pd.DataFrame:
    sums = _counts(match, totals, "totals")
    levels, standings = zip(*match.first_steps(), strict=True)
    table = pd.DataFrame(
        {
            "id": [side.id for _, side in match.seated],
            "name": match.fighter_names,
            "player": [match.players[p].name for p, _ in match.seated],
            "level": levels,
            "standing": standings,
            "unfit": sums.unfit > 0,
            "games": totals.games,
            "dropped": sums.dropped,
            "mean_wound": sums.wound / totals.games,
        }
    )
    return with_rate(table, "dropped", "games", "drop_rate").join(_counts(match, totals, "actions") / totals.games)


def _wounds(match: Conflict, totals: Totals) -> pd.DataFrame:
    parts = [
        shares(pd.DataFrame({"side": name, "wound": range(len(counts))}), counts, totals.games)
        for name, counts in zip(match.fighter_names, totals.tallies["wounds"], strict=False)
    ]
    return pd.concat(parts).query("count > 0").reset_index(drop=True)


def _curve(match: Conflict, totals: Totals) -> pd.DataFrame:
    """At each round's end, over the conflicts in which the side fought that round."""
    first = _counts(match, totals, "totals")["first standing"]
    sums = np.vstack([first, totals.tallies["curve_sum"][:_CURVE_ROUNDS, : len(first)]])
    seen = np.vstack([[totals.games] * len(first), totals.tallies["_curve_fighters"][:_CURVE_ROUNDS, : len(first)]])
    running = np.array([sum(n for length, n in totals.lengths.items() if length >= r) for r in range(len(seen))])
    sides, rounds = np.nonzero(seen.T)
    return pd.DataFrame(
        {
            "round": rounds,
            "group": np.array(match.fighter_names)[sides],
            "games": running[rounds],
            "observed": seen[rounds, sides],
            "mean": sums[rounds, sides] / seen[rounds, sides],
        }
    )
