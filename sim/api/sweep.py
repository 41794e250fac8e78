"""The command `sweep`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.api.questions import DEFAULT_GAMES, answer
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg

if TYPE_CHECKING:
    pass


def sweep(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    vary: Mapping[str, object],
    metric: str | None = None,
    target: Count | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Play `games` at each value of one or two numbers: {"CARD.FIELD": range(6, 13)}, or "6..12"."""
    from sim.analysis import sweep as analysis
    from sim.loading.prepare import prepare

    count, grid = arguments.games(games, None, DEFAULT_GAMES["sweep"])[0], arguments.grid(vary)
    match = prepare(game, cards, set, players)
    return answer(
        "sweep",
        match,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.sweep(match, sampler, count, grid, metric, target),
    )
