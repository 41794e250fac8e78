"""A conflict's tables, from the kernel's counts."""

import numpy as np
import pandas as pd

from sim.base.statistics import shares, with_rate
from sim.bundled_games.fudge.match import Conflict
from sim.bundled_games.fudge.state import Action
from sim.contract.totals import Totals


def make_tables(match: Conflict, totals: Totals) -> dict[str, pd.DataFrame]:
    return {"sides": _sides(match, totals), "wounds": _wounds(match, totals), "standing_curve": _curve(match, totals)}


def _sides(match: Conflict, totals: Totals) -> pd.DataFrame:
    s = match.pack_scripts()[0]
    tallies = totals.tallies
    count = len(match.parties)
    table = pd.DataFrame(
        {
            "id": [party.id for _, party in match.parties],
            "name": match.names,
            "player": [match.players[p].name for p, _ in match.parties],
            "level": s.first_level[:count],
            "standing": s.first_standing[:count],
            "unfit": tallies["unfit"] > 0,
            "games": totals.games,
            "dropped": tallies["dropped"],
            "mean_wound": tallies["wound_sum"] / totals.games,
        }
    )
    actions = {action.name.lower(): tallies["actions"][:, action] / totals.games for action in Action}
    return with_rate(table, "dropped", "games", "drop_rate").assign(**actions)


def _wounds(match: Conflict, totals: Totals) -> pd.DataFrame:
    parts = [
        shares(pd.DataFrame({"side": name, "wound": range(len(counts))}), counts, totals.games)
        for name, counts in zip(match.names, totals.tallies["wounds"], strict=True)
    ]
    return pd.concat(parts).query("count > 0").reset_index(drop=True)


def _curve(match: Conflict, totals: Totals) -> pd.DataFrame:
    """At each round's end, over the conflicts in which the side fought that round."""
    sums = totals.tallies["standing_sum"]
    seen = totals.tallies["standing_seen"]
    running = np.array([sum(n for length, n in totals.lengths.items() if length >= r) for r in range(len(seen))])
    sides, rounds = np.nonzero(seen.T)
    return pd.DataFrame(
        {
            "round": rounds,
            "group": np.array(match.names)[sides],
            "games": running[rounds],
            "observed": seen[rounds, sides],
            "mean": sums[rounds, sides] / seen[rounds, sides],
        }
    )
