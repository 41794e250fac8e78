"""The tables of a bout or a day, and the studies made beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sim.base.statistics import percentiles, shares, with_rate
from sim.bots.solving.graph import Decision, Explorer, Key
from sim.bots.solving.tables import ChainTables
from sim.bundled_games.qi.match import Bout
from sim.bundled_games.qi.schema import WOUNDS, Fighter
from sim.bundled_games.qi.state import DECLARE_LINES, MAX_TEAM, ORDERING, Declare, Order
from sim.contract.capabilities import Sampling
from sim.contract.machine import Job
from sim.contract.teams import Side
from sim.contract.totals import Totals
from sim.frontend.languages.strategies import Line

STUDY_GAMES = 10_000
_PLANS = {
    "attacks": [Declare.ATTACK],
    "defends": [Declare.DEFEND],
    "area, else defends": [Declare.AREA, Declare.DEFEND],
}
_MEETINGS = ("fought", "sparred", "avoided", "over the limit", "nobody about", "surprise", "nobody attacks")


def make_tables(match: Bout, tallies: Mapping[str, Any], totals: Totals | None) -> dict[str, pd.DataFrame]:
    games = totals.games if totals else None
    tables = {"scores": _scores(match, tallies["scores"], games), "damage": _damage(match, tallies["damage"], games)}
    return tables | (_days(match, tallies, totals.games) if totals and match.is_day else {})


def studies(match: Bout, sampler: Sampling, games: int) -> dict[str, pd.DataFrame]:
    studied = range(min(games, STUDY_GAMES))
    tables = {"juniors": _juniors(match, sampler, studied)}
    if not match.is_day:
        sides = [_following(side.fighters, [Declare.ATTACK]) if side.optimal else side for side in match.sides]
        states = match.with_strong_bots(match.pack_rules(sides))
        states["seed"] = sampler.seed
        states["is_day"] = True
        days = Totals(sampler.seed)
        for part in sampler.totals(Job(match.rules, states, match.rules_tallies()), studied):
            days.add(part)
        tables |= _days(match, days.tallies, len(studied))
    return tables


def _days(match: Bout, tallies: Mapping[str, Any], days: int) -> dict[str, pd.DataFrame]:
    meetings = pd.DataFrame({"outcome": _MEETINGS, "per_day": tallies["meetings"] / days})
    return {"qi_curve": _qi_curve(match, tallies["qi_seen"]), "meetings": meetings}


def _by_player(match: Bout, labels: pd.DataFrame, counts: np.ndarray, games: int | None) -> pd.DataFrame:
    """Shares of each side's fighters' bouts. Those of one game hang together, so an interval counts only games."""
    parts = []
    for player, own in zip(match.players, counts, strict=True):
        part = shares(labels, own, own.sum() if games else None, games)
        parts.append(part.assign(player=player.name)[["player", *part.columns]])
    return pd.concat(parts, ignore_index=True)


def _scores(match: Bout, scores: np.ndarray, games: int | None) -> pd.DataFrame:
    labels = pd.DataFrame(product(*map(range, scores.shape[1:])), columns=["score", "against"])
    return _by_player(match, labels, scores.reshape(2, -1), games).query("rate > 0").reset_index(drop=True)


def _damage(match: Bout, damage: np.ndarray, games: int | None) -> pd.DataFrame:
    levels = range(1, len(WOUNDS))
    kinds = [(0, 0), *((level, bodily) for bodily in (1, 0) for level in levels)]
    names = [("unharmed", "none"), *((WOUNDS[level], ("unseen", "bodily")[bodily]) for level, bodily in kinds[1:])]
    counts = np.array([[side[kind] for kind in kinds] for side in damage])
    return _by_player(match, pd.DataFrame(names, columns=["level", "harm"]), counts, games)


def worth(match: Bout) -> pd.DataFrame:
    """Exact. Initiating is set against the same bout with the other initiating."""
    rows = []
    base = match.chain.win_rates()
    swapped = match.chain_of(match.sides[::-1]).win_rates()[::-1] if match.can_initiate(match.sides[1]) else None
    for p, side in enumerate(match.sides):
        (fighter,) = side.fighters
        edits = {"+1 attack": {"attack": fighter.attack + 1}, "+1 defence": {"defence": fighter.defence + 1}}
        if fighter.rank == "junior":
            edits |= {"a second die": {"rank": "senior"}}
        changes = {}
        for name, edit in edits.items():
            sides = list(match.sides)
            sides[p] = replace(side, fighters=(fighter.model_copy(update=edit),))
            changes[name] = base, match.chain_of(sides).win_rates()
        if swapped:
            changes["initiating"] = (base, swapped) if p else (swapped, base)
        for name, (before, after) in changes.items():
            gain = after[p] - before[p]
            rows.append((match.players[p].name, name, before[p], after[p], gain, gain - after[1 - p] + before[1 - p]))
    return pd.DataFrame(rows, columns=["player", "change", "before", "after", "gain", "net_gain"])


def _following(fighters: Sequence[Fighter], plan: Sequence[Declare]) -> Side:
    return Side(tuple(fighters), {DECLARE_LINES: [Line(action) for action in plan]})


def _juniors(match: Bout, sampler: Sampling, games: range) -> pd.DataFrame:
    """Plain juniors, who initiate and always attack, against a plain senior."""
    junior = Fighter(id="plain", name="Plain", kind="hunter", rank="junior", attack=0, defence=0)
    senior = junior.model_copy(update={"rank": "senior"})
    rows = []
    for (name, plan), count in product(_PLANS.items(), range(1, MAX_TEAM + 1)):
        sides = [_following([junior] * count, [Declare.ATTACK]), _following([senior], plan)]
        states = match.pack_rules(sides)
        states["is_day"] = False
        winners = sampler.outcomes_of(match.rules, states, games)["winner"]
        rows.append((name, count, len(games), (winners == 1).sum(), (winners == 0).mean()))
    table = pd.DataFrame(rows, columns=["senior", "juniors", "games", "wins", "loss_rate"])
    return with_rate(table, "wins", "games")


def _qi_curve(match: Bout, seen: np.ndarray) -> pd.DataFrame:
    """In parts of full qi, on each hour."""
    settings = match.content.settings
    parts = []
    for player, side, counts in zip(match.players, match.sides, seen[:, : settings.day_hours + 1], strict=True):
        fighters = counts.sum(axis=1)
        levels = {"mean": counts @ np.arange(counts.shape[1]) / fighters, **percentiles(counts)}
        part = {"hour": range(len(counts)), "group": player.name, "games": fighters // len(side.fighters)}
        part |= {name: level / settings.full_qi for name, level in levels.items()}
        parts.append(pd.DataFrame(part | {"empty": counts[:, 0] / fighters}))
    return pd.concat(parts, ignore_index=True)


def lessons(match: Bout, explorer: Explorer, decisions: Mapping[Key, Decision]) -> pd.DataFrame:
    rows = []
    settings = match.content.settings
    for key, decision in decisions.items():
        p = decision.chooser
        number = explorer.read(key, "round_number")
        facts = [f"at {explorer.read(key, 'score', p)}:{explorer.read(key, 'against', p)}"]
        if explorer.read(key, "phase") == ORDERING:
            when = f"round {number + 1}, order"
            choice = f"declare {Order(decision.best).name.lower()}"
        else:
            when = f"round {number}"
            choice = Declare(decision.best).name.lower()
            answered = f"the other {Declare(explorer.read(key, 'action', 1 - p)).name.lower()}s"
            facts.append(answered if explorer.read(key, "declared") else "declaring first")
            if explorer.read(key, "shield", 1 - p):
                facts.append("with a shield")
            if number < settings.rounds and settings.after_a_hit == "winner_chooses":
                facts.append("with the choice" if explorer.read(key, "holder") == p else "without the choice")
        value = decision.values[decision.best]
        rows.append((match.players[p].name, when, ", ".join(facts), choice, value, decision.margin))
    table = pd.DataFrame(rows, columns=["player", "when", "situation", "choice", "value", "margin"])
    situations = ["player", "when", "situation"]
    return table.drop_duplicates(situations).sort_values(situations, ignore_index=True)


TABLES = ChainTables(make_tables, lambda match: {"worth": worth(match)}, lessons)
