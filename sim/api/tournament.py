"""The command `tournament`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, answer, as_list
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg


def tournament(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    among: str = "strategies",
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Every pair of entrants, with `games` shared among them. The entrants are `players`, or else all those `among`
    the "strategies", the "fighters" or the "decks"."""
    from sim.analysis import tournament as analysis
    from sim.loading.prepare import prepare

    arguments.choice("--among", among, ("strategies", "fighters", "decks"))
    count, match = arguments.games(games, None, DEFAULT_GAMES["tournament"])[0], prepare(game, cards, set, None)
    specs = [str(spec) for spec in as_list(players)] if players else analysis.entrants_of(match, among)
    return answer(
        "tournament", match, seed, threads, cluster, lambda sampler: analysis.tournament(match, sampler, count, specs)
    )
