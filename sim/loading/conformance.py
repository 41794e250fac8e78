"""What `check` tries on a designer's Python: the tests that every bundled game passes."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import product

import numpy as np

from sim.base.errors import BadInput, refusal
from sim.compile.jit import jit_is_off, no_jit
from sim.contract.capabilities import MayLeak
from sim.contract.game import Match
from sim.frontend.languages.players import Player
from sim.loading.matches import playing, varied
from sim.running import runner
from sim.stepping.positions import Playthrough
from sim.stepping.stepper import is_quicker_in_python

_GAMES = 1000
_UNCOMPILED = 10
_REPLAYS = 200
_REPLAYED_ROUNDS = 2000
_REPLAYED_WITH_ZONES = 150
_SECONDS_BEFORE_COMPILING = 0.5


def _ends(match: Match, seed: int, games: range, threads: int = 1, size: int | None = None) -> np.ndarray:
    return np.concatenate(
        [one.outcomes for one in runner.chunks(match.job(seed), games, runner.Threads(threads), size)]
    )


def _try_in_python(tables: Collection[Match]) -> None:
    """Most faults show in the first games, and can be told without waiting for the compiler."""
    tables = list(filter(is_quicker_in_python, tables))
    end = time.monotonic() + _SECONDS_BEFORE_COMPILING
    with no_jit():
        for game, match in product(range(_UNCOMPILED), tables):
            if time.monotonic() < end:
                _ends(match, 0, range(game, game + 1))


def _tried(match: Match, table: str) -> list[str]:
    games = range(_UNCOMPILED if jit_is_off() else _GAMES)
    name = match.game.address or match.game.name
    ends = _ends(match, 0, games, size=len(games))
    if not match.game.source:
        return []
    if (ends != _ends(match, 0, games, 3, 1)).any():
        fix = "Change only your own fields of `s`."
        raise refusal(name, f"with {table}, a game ends differently when it is played alone and after others. {fix}")
    finished = np.flatnonzero(ends["ending"] != match.game.endings.index("unfinished"))
    affordable = finished[
        np.cumsum(ends["rounds"][finished])
        <= (_REPLAYED_WITH_ZONES if "_zone" in match.machine.fields else _REPLAYED_ROUNDS)
    ]
    for number in affordable[:_REPLAYS] if len(affordable) else [0]:
        Playthrough(match, 0, int(number)).first_position()._story_for(None)
    warnings = []
    if stuck := len(games) - len(finished):
        warnings.append(f"With {table}, {stuck} of {len(games)} games reach max_rounds with no `win` or `tie`.")
    if len(finished) and (np.concatenate([ends, _ends(match, 1, games)]) == ends[0]).all():
        warnings.append(f"With {table}, every game ends alike, whatever the seed.")
    return warnings


def conformance(match: Match, others: Sequence[Player]) -> list[str]:
    """Plays the match, and each of the `others` in every seat, wherever Python is involved. Returns warnings."""

    def is_python(players: Sequence[Player]) -> bool:
        return bool(match.game.source) or any(player.file_name.endswith(".py") for player in players)

    tables = {}
    for other in (other for other in others if is_python([other])):
        with suppress(BadInput):  # Its faults are known by now, so it only cannot sit at this table.
            tables[other.strategy] = varied(match, players=playing(match, [other.spec] * len(match.players)))
    if is_python(match.players) and not tables:
        tables["these players"] = match
    _try_in_python(tables.values())
    warnings = [warning for name, table in tables.items() for warning in _tried(table, name)]
    if isinstance(match, MayLeak) and not jit_is_off():
        warnings += match.leaks()
    return warnings
