"""The command `power`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.api.questions import answer, as_list, default_games, strategies_in
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.arguments import DEFAULT_TOLERANCE, Count, PathArg

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.running.sampler import Sampler


def power(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    precision: Count | None = None,
    tolerance: Count = DEFAULT_TOLERANCE,
    strategies: Sequence[PathArg] | None = None,
    card: Sequence[str] | None = None,
    vary: Mapping[str, object] | None = None,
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
    With `vary`, as in {"players": "2..5"}, they are also rated at each value of one setting.
    """
    from sim.analysis.rating import power as analysis
    from sim.analysis.rating.by_setting import tables_for, with_settings
    from sim.analysis.rating.rating import ids_of
    from sim.loading.prepare import prepare
    from sim.running.progress import Goal

    allowed = arguments.points("--tolerance", tolerance, 0)
    match = prepare(game, cards, set, players)
    count, wanted = arguments.games(games, precision, default_games("power", match))
    others = strategies_in(strategies)
    only = ids_of(match, [str(one) for one in as_list(card or [])], "--card")
    varying = tables_for(match, arguments.grid(vary)) if vary else None

    def analyse(sampler: "Sampler") -> "Found":
        found = analysis.power(match, sampler, Goal(count, wanted), allowed, others, only)
        return with_settings(found, *varying, sampler, allowed, only) if varying else found

    return answer("power", match, seed, threads, cluster, analyse)
