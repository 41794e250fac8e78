"""The uprising's tables, from the kernel's counts."""

import numpy as np
import pandas as pd

from sim.base.statistics import with_rate
from sim.bundled_games.uprising.kernel.codes import Count, Effect
from sim.bundled_games.uprising.match import Uprising
from sim.bundled_games.uprising.schema import STATUS_NAMES
from sim.contract.capabilities import Tables
from sim.contract.totals import Totals

_MOVING_HEALTH = (Effect.MELEE, Effect.RANGED, Effect.ELEMENT, Effect.HEAL, Effect.REVIVE)


def make_tables(match: Uprising, totals: Totals) -> Tables:
    tallies = totals.tallies
    moves = _moves(match, totals)
    fights = pd.DataFrame({"fight": range(1, len(match.waves) + 1), "name": [wave.name for wave in match.waves]})
    events = pd.DataFrame({"event": [what.name.lower().replace("_", " ") for what in Count]})
    statuses = moves.groupby(["player", "status"], as_index=False)[["used", "aimed", "landed"]].sum()
    return {
        "fights": with_rate(fights.assign(games=tallies["fights_fought"], wins=tallies["fights_won"]), "wins", "games"),
        "moves": _per_game(moves.drop(columns="status"), totals.games),
        "statuses": _per_game(statuses, totals.games),
        "events": events.assign(first=tallies["counts"][0] / totals.games, second=tallies["counts"][1] / totals.games),
        **_curves(match, totals),
    }


def _per_game(table: pd.DataFrame, games: int) -> pd.DataFrame:
    return table.assign(per_game=table.used / games, land_rate=table.landed / table.aimed.where(table.aimed > 0))


def _moves(match: Uprising, totals: Totals) -> pd.DataFrame:
    """Tabulate the moves that a player has, or came by."""
    rows = []
    tallies = totals.tallies
    for p, player in enumerate(match.players):
        had = match.moves_of(p)
        for m, move in enumerate(match.packer.moves):
            if m in had or tallies["used"][p, m]:
                status = STATUS_NAMES[move.subject] if move.effect == Effect.STATUS else None
                named = {"player": player.name, "id": move.id, "name": move.name, "form": move.form}
                counts = {name: tallies[name][p, m] for name in ("used", "aimed", "landed", "health_moved")}
                rows.append(named | counts | {"status": status, "direct": move.effect in _MOVING_HEALTH})
    table = pd.DataFrame(rows)
    return table.assign(health_per_use=table.health_moved / table.used.where((table.used > 0) & table.pop("direct")))


def _curves(match: Uprising, totals: Totals) -> Tables:
    """Tabulate health and limit points at the end of each round, over the fights that reached it.

    Round 0 is the start.
    """
    seen = totals.tallies["fights_seen"]
    healths = []
    limits = []
    rounds = np.flatnonzero(seen)
    for p, player in enumerate(match.players):
        health, full, points, wounds, fighters = totals.tallies["curves"][rounds, p].T
        part = pd.DataFrame({"round": rounds, "group": player.name, "games": seen[rounds]})
        healths.append(part.assign(mean=health / full))
        limits.append(part.assign(mean=points / fighters, wounds=wounds / fighters))
    return {"health_curve": pd.concat(healths, ignore_index=True), "limit_curve": pd.concat(limits, ignore_index=True)}
