"""The command `power`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, answer, as_list, strategies_in
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.arguments import DEFAULT_TOLERANCE, Count, PathArg


def power(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    precision: Count | None = None,
    tolerance: Count = DEFAULT_TOLERANCE,
    strategies: Sequence[PathArg] | None = None,
    card: Sequence[str] | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Each card's effect on winning, and every way in which one is beyond `tolerance` points; combos; and stats' worth.

    With no `players` the cards are rated under `expert`. They are also shown with every seat playing each of
    `strategies`, by default two of the game's own. With `card`, the games are spent on those cards alone.
    """
    from sim.analysis.rating import power as analysis
    from sim.analysis.rating.rating import ids_of
    from sim.loading.prepare import prepare
    from sim.running.progress import Goal

    count, wanted = arguments.games(games, precision, DEFAULT_GAMES["power"])
    allowed = arguments.points("--tolerance", tolerance, 0)
    match = prepare(game, cards, set, players)
    others = strategies_in(strategies)
    only = ids_of(match, [str(one) for one in as_list(card or [])], "--card")
    return answer(
        "power",
        match,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.power(match, sampler, Goal(count, wanted), allowed, others, only),
    )
