"""How one bot does against another, from every seat."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.base.statistics import Z95
from sim.bots.scoring import draw_score
from sim.contract.capabilities import teams_of
from sim.contract.game import Match
from sim.contract.totals import has_won
from sim.frontend.languages.players import Player
from sim.loading.matches import varied
from sim.running.sampler import Sampler


class Strength(NamedTuple):
    """A `score` is a win, or a fair share of one that is shared or that nobody has. The rival's own is `fair`."""

    games: int
    score: float
    fair: float
    error: float  # Of their difference.

    def row(self) -> dict[str, Any]:
        low, high = (min(max(self.score + sign * Z95 * self.error, 0), 1) for sign in (-1, 1))
        return {"games": self.games, "score": self.score, "low": low, "high": high, "fair": self.fair}


def _scores(match: Match, bot: Player, rival: Player, team: int | None, sampler: Sampler, games: range) -> np.ndarray:
    """Return the scores of the team that the bot plays; or with None, of rivals who all play together."""
    teams = np.array(teams_of(match))
    seats = [
        replace(bot if own == team else rival, name=seat.name, who=seat.who)
        for seat, own in zip(match.players, teams, strict=True)
    ]
    won = has_won(sampler.outcomes(varied(match, players=seats, what_if=False), games), len(seats))
    by_team = np.column_stack([won[:, teams == one].any(axis=1) for one in np.unique(teams)])
    winners = by_team.sum(axis=1)
    return np.where(winners > 0, by_team[:, team or 0] / np.maximum(winners, 1), draw_score(by_team.shape[1]))


def strength_of(match: Match, bot: Player, rival: Player, sampler: Sampler, games: int) -> Strength:
    """The bot takes each side in turn, in games of its own. If all play together, each bot has the whole table."""
    sides = len(set(teams_of(match)))
    each = max(-(-games // sides), 2)
    parts = [_scores(match, bot, rival, team, sampler, range(team * each, (team + 1) * each)) for team in range(sides)]
    score = float(np.mean(parts))
    fair = 1 / sides
    if sides == 1:
        own = _scores(match, bot, rival, None, sampler, range(each))
        parts = [parts[0] - own]
        fair = float(own.mean())
    # As in Wilson's interval, a little is added, so that a few games that all end alike do not look certain.
    variance = sum(part.var() / each for part in parts) / sides**2 + (Z95 / (2 * each * sides)) ** 2
    return Strength(each * sides, score, fair, float(variance**0.5))
