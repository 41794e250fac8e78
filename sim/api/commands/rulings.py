"""The command `rulings`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, answer
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg


def rulings(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Flip every switch in turn, for `games` each, and rank them by how much they change the game."""
    from sim.analysis.comparing import rulings as analysis
    from sim.loading.prepare import prepare

    count = arguments.games(games, None, DEFAULT_GAMES["rulings"])[0]
    match = prepare(game, cards, set, players)
    return answer("rulings", match, seed, threads, cluster, lambda sampler: analysis.rulings(match, sampler, count))
