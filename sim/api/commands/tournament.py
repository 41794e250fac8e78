"""The command `tournament`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, answer, as_list
from sim.api.results.classes import Analysis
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
    the "strategies", the "fighters" or the "decks". Those two are played by `expert`, or by a single one of `players`.

    With a `field`, each entrant plays alone against that strategy in all the other seats. The entrants are then by
    default a ladder of skill, from `random` to `expert`.
    """
    from sim.analysis.opponents import ladder
    from sim.analysis.opponents import tournament as analysis
    from sim.frontend.languages.players import split_spec
    from sim.loading.prepare import prepare

    arguments.choice("--among", among, ("strategies", "fighters", "decks"))
    count = arguments.games(games, None, DEFAULT_GAMES["tournament"])[0]
    match = prepare(game, cards, set, None)
    specs = [str(spec) for spec in as_list(players or [])]
    if field is not None:
        if among != "strategies":
            raise refusal("--among", "with --field, the entrants are strategies. Leave out one of the two options.")
        specs = specs or ladder.rungs_of(match)
        rival = str(field)
        return answer(
            "tournament", match, seed, threads, cluster, lambda s: ladder.against_field(match, s, count, specs, rival)
        )
    names_a_bot = among != "strategies" and len(specs) == 1 and not split_spec(specs[0])[0]
    if names_a_bot or not specs:
        specs = analysis.entrants_of(match, among, *specs)
    elif among != "strategies" and not all(split_spec(spec)[0] for spec in specs):
        fix = "Give one --player for the bot that plays them all, or write each entrant as NAME:STRATEGY."
        raise refusal("--player", f"among {among}, the entrants are not strategies. {fix}")
    result = answer(
        "tournament", match, seed, threads, cluster, lambda sampler: analysis.tournament(match, sampler, count, specs)
    )
    result.facts["among"] = among
    return result
