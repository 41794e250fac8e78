"""The command `tournament`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, answer, as_list
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal


def tournament(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    among: str = "strategies",
    field: PathArg | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Every pair of entrants, with `games` shared among them. The entrants are `players`, or else all those `among`
    the "strategies", the "fighters" or the "decks".

    With a `field`, each entrant plays alone against that strategy in all the other seats. The entrants are then by
    default a ladder of skill, from `random` to `expert`.
    """
    from sim.analysis import ladder
    from sim.analysis import tournament as analysis
    from sim.loading.prepare import prepare

    arguments.choice("--among", among, ("strategies", "fighters", "decks"))
    count, match = arguments.games(games, None, DEFAULT_GAMES["tournament"])[0], prepare(game, cards, set, None)
    specs = [str(spec) for spec in as_list(players or [])]
    if field is not None:
        if among != "strategies":
            raise refusal("--among", "with --field, the entrants are strategies. Leave out one of the two options.")
        specs, rival = specs or ladder.rungs_of(match), str(field)
        return answer(
            "tournament", match, seed, threads, cluster, lambda s: ladder.against_field(match, s, count, specs, rival)
        )
    specs = specs or analysis.entrants_of(match, among)
    return answer(
        "tournament", match, seed, threads, cluster, lambda sampler: analysis.tournament(match, sampler, count, specs)
    )
