"""A quick trial of a bot that was trained on the spot, against the game's default script."""

from dataclasses import replace

import numpy as np

from sim.base import arguments
from sim.base.errors import Problems
from sim.contract.capabilities import teams_of
from sim.contract.game import Match
from sim.contract.totals import has_won
from sim.frontend.languages.players import Player, read_players
from sim.running.runner import Threads, chunks
from sim.sheets.formats.toml_file import TomlFile

_GAMES = 1200
_SEED = 1_000_003
_CLEAR = 3  # Standard errors.


def _wins(match: Match, players: list[Player], games: range) -> np.ndarray:
    table = match.game.match(match.game, match.content, players, Problems())
    played = chunks(table.job(_SEED), games, Threads(arguments.threads(None)))
    return np.concatenate([has_won(one.outcomes, len(players)) for one in played]).astype(int)


def stronger_scripts(match: Match, file: TomlFile) -> list[str]:
    """Return the default script's name, if it clearly wins more than the bot does in the same seats and games."""
    (script,) = read_players(match.game.catalog(), [match.game.default_strategy(match.content)], Problems())
    if script.searches or script.has_network:
        return []
    scripts = [replace(script, name=one.name, who=one.who) for one in match.players]
    teams = teams_of(match)
    games = range(_GAMES // len(set(teams)))
    usual = _wins(match, scripts, games)
    gains = []
    for side in set(teams):
        seats = [
            replace(one, file=file, is_settled=True) if team == side else one
            for one, team in zip(scripts, teams, strict=True)
        ]
        gains.append((_wins(match, seats, games) - usual)[:, teams.index(side)])
    gain = np.mean(gains, axis=0)
    return [script.strategy] if gain.mean() + _CLEAR * gain.std() / len(gain) ** 0.5 < 0 else []
