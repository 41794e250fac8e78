"""How a game feels in skilled hands: its luck, and how its lead moves, as the critic of `expert` judges that."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.shared.found import Found
from sim.analysis.shared.seating import as_rated, seating, settled, solves, strategies_at, with_network
from sim.base.notices import told_to
from sim.base.statistics import Z95, wilson
from sim.bots.learning.policy import VALUE_UNIT
from sim.contract.capabilities import teams_of
from sim.contract.game import Match
from sim.contract.sections import Column, Section
from sim.contract.totals import has_won
from sim.frontend.languages.players import EXPERT
from sim.running.runner import Chunk
from sim.running.sampler import Sampler

_CLEAR_LEAD = 0.1  # In the chance of winning. Anything less may be only the critic's doubt.
_FEWEST_GAMES = 50
_WORTH_A_TRAINING = 4000
_LABELS = {
    "luck": "Luck: how far the deal and the dice fix the winner",
    "halfway_leader_wins": f"The player whom {EXPERT} favours at halfway wins, if anyone does",
    "lead_changes": f"Changes of lead in a game, as {EXPERT} judges it",
    "decisions": "Decisions in a game, of all players",
}
_SECTION = Section(
    "skilled",
    "In skilled hands",
    f"Each game is played twice by {EXPERT}, with the same deal and dice but with other choices where it thinks them "
    "close. Luck is 100% if the same player always wins both, and 0% if that is no likelier than in two different "
    "games. It is understated where one choice changes all the later draws. The lead is the bot's own judgment of who "
    f"will win, and it changes by going from {100 * _CLEAR_LEAD:g} points ahead to as far behind. So it can "
    "differ from any lead that the game itself counts, which goes by the score and is from the run's own players. "
    "Even in a game that is small enough to solve, a trained bot plays these games.",
    "skilled",
    (Column("label", "What"), Column("value", "Value", "metric"), Column("low", "95% interval", "metrics")),
)


def by_game(teams: list[int], chunk: Chunk) -> pd.DataFrame:
    """Return each game's figures, and whether each seat won. A team stands where its last mover judged it to."""
    won = has_won(chunk.outcomes, len(teams))
    game, _, p, _, value = chunk.marks[chunk.marks[:, 1] < 0].T
    game = game - chunk.first
    values = np.full((len(game), max(teams) + 1), np.nan)
    values[np.arange(len(game)), np.take(teams, p)] = value / VALUE_UNIT
    values = pd.DataFrame(values).groupby(game).ffill().fillna(0).to_numpy()
    leader = values.argmax(axis=1)
    is_clear = np.diff(np.sort(values)[:, -2:]).sum(axis=1) > _CLEAR_LEAD
    is_change = (np.diff(leader[is_clear]) != 0) & (np.diff(game[is_clear]) == 0)
    counts = np.bincount(game, minlength=len(won))
    decided = np.flatnonzero(counts)
    halfway = leader[(counts.cumsum() - (counts + 1) // 2)[decided]]
    first_seats = [teams.index(team) for team in range(max(teams) + 1)]
    leader_won = pd.Series(won[decided, np.take(first_seats, halfway)], decided, float)
    return pd.DataFrame(won).assign(
        halfway_leader_wins=leader_won.where(np.asarray(won[decided].any(axis=1))),
        lead_changes=np.bincount(game[is_clear][1:][is_change], minlength=len(won)),
        decisions=counts,
    )


def _played(match: Match, sampler: Sampler, games: int, whim: int) -> pd.DataFrame:
    table = seating(match, [replace(one, whim=whim) for one in match.players])
    job = replace(table.job(sampler.seed), marked=True)
    return pd.concat(sampler.digests(job, range(games), partial(by_game, teams_of(match))), ignore_index=True)


def _mean(values: Any, most: float) -> dict[str, float]:
    mean = float(values.mean())
    margin = Z95 * float(values.std()) / len(values) ** 0.5
    return {key: min(max(mean + sign * margin, 0), most) for key, sign in (("value", 0), ("low", -1), ("high", 1))}


def _rate(happened: Any) -> dict[str, float]:
    low, high = wilson(happened.sum(), len(happened))
    return {"value": float(happened.mean()), "low": float(low), "high": float(high)}


def feel(match: Match, sampler: Sampler, games: int) -> Found | None:
    """Returns None where scripts were named. `optimal` has no critic, so a network plays in its place."""
    table = as_rated(match)
    if games >= _FEWEST_GAMES and all(one.adapts for one in table.players):
        (table,) = settled(table)
    elif games >= _WORTH_A_TRAINING and solves(table) and strategies_at(table) in (EXPERT, "optimal"):
        with told_to(lambda text: None):  # What is said of its training is not true of `expert` elsewhere.
            table = with_network(table)
    else:
        return None
    first, second = (_played(table, sampler, games, whim) for whim in (1, 2))
    seats = list(range(len(table.players)))
    wins = np.array([first[seats], second[seats]], float)
    wins -= wins.mean(axis=(0, 1))
    # The correlation of the two plays' wins.
    facts = {"luck": _mean((wins[0] * wins[1]).mean(axis=1) / max((wins**2).mean(), 1e-9), 1)}
    if len(set(teams_of(table))) > 1 and first.decisions.any():
        if first.halfway_leader_wins.count():
            facts["halfway_leader_wins"] = _rate(first.halfway_leader_wins.dropna())
        facts["lead_changes"] = _mean(first.lead_changes, np.inf)
    facts["decisions"] = _mean(first.decisions, np.inf)
    rates = ("luck", "halfway_leader_wins")
    rows = pd.DataFrame({"label": _LABELS[key], **figures, "is_rate": key in rates} for key, figures in facts.items())
    doubts = [doubt for doubt in table.doubts if doubt not in match.doubts]
    return Found("", [], {"skilled": rows}, (_SECTION,), {"games": games, **facts}, doubts)
