"""The command `exact`."""

from collections.abc import Mapping, Sequence

from sim.analysis.runs.results import described
from sim.api.results.classes import Odds
from sim.base.arguments import PathArg


def exact(
    game: PathArg,
    /,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
) -> Odds:
    """The exact odds, and the optimal play, with no sampling. Raises `BadInput` where there is no exact answer."""
    from sim.analysis.opponents.best_play import best_play
    from sim.analysis.runs import outcomes
    from sim.analysis.shared.naming import with_ids
    from sim.compile.jit import with_jit
    from sim.contract.capabilities import warnings_of
    from sim.contract.game import no_exact_answer
    from sim.loading.prepare import prepare

    match = prepare(game, cards, set, players)
    if match.game.solve is None:
        raise no_exact_answer(match.game.name, "it has too many positions")
    if player := next((one for one in match.players if one.searches or one.has_network), None):
        raise no_exact_answer(
            match.game.address or match.game.name, f"the choices of {player.strategy} cannot be listed"
        )
    with with_jit():
        solution = match.game.solve(match)
        best = best_play(match, solution) if match.game.solve_best else None
    seats, tables = outcomes.exact_tables(match, solution)
    sections = (*outcomes.SECTIONS, *match.game.sections)
    if best:
        tables = tables | best.tables
        sections = (*sections, best.sections[0])
    return Odds(
        **described(match),
        players=seats,
        endings=dict(zip(tables["endings"].ending, tables["endings"].rate.tolist(), strict=True)),
        mean_rounds=float(tables["length"].rounds @ tables["length"].rate),
        warnings=[*match.doubts, *warnings_of(match, tables), *solution.warnings],
        tables=with_ids(match, tables),
        _sections=(*sections, outcomes.OPTIMAL),
    )
