"""The command `power`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, DEFAULT_TOLERANCE, answer, as_list
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg


def power(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    precision: Count | None = None,
    tolerance: Count = DEFAULT_TOLERANCE,
    strategies: Sequence[PathArg] | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Each card's effect on winning, with a verdict against `tolerance` points; combos; and the worth of each stat.

    Each verdict is checked with every seat playing each of `strategies`. The default is two of the game's own.
    """
    from sim.analysis import power as analysis
    from sim.loading.prepare import prepare

    count, wanted = arguments.games(games, precision, DEFAULT_GAMES["power"])
    allowed, match = arguments.points("--tolerance", tolerance, 0), prepare(game, cards, set, players)
    others = None if strategies is None else [str(one) for one in as_list(strategies) if str(one) != "none"]
    return answer(
        "power",
        match,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.power(match, sampler, count, wanted, allowed, others),
    )
