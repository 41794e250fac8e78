"""The tables of a bout or a day, and the studies made beside it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sim.base.errors import Problems
from sim.base.statistics import percentiles, shares, with_rate
from sim.bundled_games.qi.match import Bout
from sim.contract.capabilities import Sampling, Tables
from sim.contract.game import Solution
from sim.contract.totals import Totals
from sim.frontend.languages.players import Player
from sim.kit.bot_support.optimal import is_optimal
from sim.kit.bundling import solved_with_lessons
from sim.sheets.formats.toml_file import TomlFile

STUDY_GAMES = 10_000
_WOUNDS = ("minimal", "significant", "light")
_PLANS = {"attacks": ["attack"], "defends": ["defend"], "area, else defends": ["area", "defend"]}


def make_tables(match: Bout, totals: Totals) -> Tables:
    return _tables(match, totals.tallies, totals.games)


def solve(match: Bout) -> Solution:
    return solved_with_lessons(match, _tables, _lessons)


def _tables(match: Bout, tallies: Mapping[str, Any], games: int | None = None) -> Tables:
    """Without `games`, the tallies are exact."""
    tables = {"scores": _scores(match, tallies["scores"], games), "damage": _damage(match, tallies["damage"], games)}
    return tables | (_days(match, tallies, games) if games and match.is_day else _worth(match))


def _table(match: Bout, players: Sequence[Player], scenario: str) -> Bout:
    content = replace(match.content, settings=match.content.settings.model_copy(update={"scenario": scenario}))
    return Bout(match.game, content, players, Problems())


def _following(player: Player, plan: Sequence[str]) -> Player:
    return replace(player, file=TomlFile("", "", {"declare": list(plan)}))


def studies(match: Bout, sampler: Sampling, games: int) -> Tables:
    studied = range(min(games, STUDY_GAMES))
    tables = {"juniors": _juniors(match, sampler, studied)}
    if not match.is_day:
        settled = (replace(one, is_settled=True) for one in match.as_played())
        day = _table(match, [_following(one, ["attack"]) if is_optimal(one) else one for one in settled], "day")
        days = Totals(sampler.seed)
        for part in sampler.totals(day.job(sampler.seed), studied):
            days.add(part)
        tables |= _days(match, days.tallies, len(studied))
    return tables


def _days(match: Bout, tallies: Mapping[str, Any], days: int) -> Tables:
    meetings = pd.DataFrame(
        {"outcome": match.declared.tallies["meetings"].names, "per_day": tallies["meetings"] / days}
    )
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
    names = [("unharmed", "none"), *((wound, harm) for harm in ("bodily", "unseen") for wound in _WOUNDS)]
    counts = np.hstack([damage[:, :1, 0], damage[:, 1:, 1], damage[:, 1:, 0]])  # The tally is by level and harm.
    return _by_player(match, pd.DataFrame(names, columns=["level", "harm"]), counts, games)


def _worth(match: Bout) -> Tables:
    """Exact. Initiating is set against the same bout with the other initiating."""
    if not (base := match.solution()):
        return {}
    can_swap = match.can_initiate(match.sides[1].fighters)
    swapped = _table(match, match.players[::-1], "bout").solution() if can_swap else None
    rows = []
    for p, fighter in match.seated:
        edits = {"+1 attack": {"attack": fighter.attack + 1}, "+1 defence": {"defence": fighter.defence + 1}}
        if fighter.rank == "junior":
            edits |= {"a second die": {"rank": "senior"}}
        changes = {}
        for name, edit in edits.items():
            lineup = tuple((one.model_copy(update=edit) if q == p else one,) for q, one in match.seated)
            if solution := match.fielding(lineup).solution():
                changes[name] = base.wins, solution.wins
        if swapped:
            changes["initiating"] = (base.wins, swapped.wins[::-1]) if p else (swapped.wins[::-1], base.wins)
        for name, (before, after) in changes.items():
            gain = after[p] - before[p]
            net_gain = gain - after[1 - p] + before[1 - p]
            rows.append((match.players[p].name, name, before[p], after[p], gain, net_gain))
    return {"worth": pd.DataFrame(rows, columns=["player", "change", "before", "after", "gain", "net_gain"])}


def _juniors(match: Bout, sampler: Sampling, games: range) -> pd.DataFrame:
    """Plain juniors, who initiate and always attack, against a plain senior."""
    plain = {"id": "plain", "name": "Plain", "kind": "hunter", "attack": 0, "defence": 0}
    passport = match.game.schema.tables[0].model
    junior = passport.model_validate(plain | {"rank": "junior"})
    senior = passport.model_validate(plain | {"rank": "senior"})
    rows = []
    for name, plan in _PLANS.items():
        table = _table(match, [_following(match.players[0], ["attack"]), _following(match.players[1], plan)], "bout")
        for count in range(1, match.largest_team + 1):
            states = table.fielding(((junior,) * count, (senior,))).pack()
            winners = sampler.outcomes_of(match.machine, states, games)["winner"]
            rows.append((name, count, len(games), (winners == 1).sum(), (winners == 0).mean()))
    found = pd.DataFrame(rows, columns=["senior", "juniors", "games", "wins", "loss_rate"])
    return with_rate(found, "wins", "games")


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


def _lessons(match: Bout, choices: Iterable[tuple[Any, Any]]) -> pd.DataFrame:
    rows = []
    settings = match.content.settings
    for at, figures in choices:
        p = figures["p"]
        number = at["bout_round"]
        choice = figures["choice"]
        facts = [f"at {at['score', p]}:{at['against', p]}"]
        if at["stage"] == "ordering":
            when = f"round {number + 1}, order"
            choice = f"declare {choice}"
        else:
            when = f"round {number}"
            facts.append(f"the other {at['action', 1 - p]}s" if at["declared"] else "declaring first")
            if at["shielded", 1 - p]:
                facts.append("with a shield")
            if number < settings.rounds and settings.after_a_hit == "winner_chooses":
                facts.append("with the choice" if at["holder"] == p else "without the choice")
        rows.append((match.players[p].name, when, ", ".join(facts), choice, figures["value"], figures["margin"]))
    table = pd.DataFrame(rows, columns=["player", "when", "situation", "choice", "value", "margin"])
    situations = ["player", "when", "situation"]
    return table.drop_duplicates(situations).sort_values(situations, ignore_index=True)
