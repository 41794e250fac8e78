"""The commands `exact` and `replay`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.api.results import Odds, Replay
from sim.base import arguments
from sim.base.arguments import PathArg
from sim.base.errors import refusal

if TYPE_CHECKING:
    from sim.api.results import Result
    from sim.contract.game import Match


def exact(
    game: PathArg,
    /,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
) -> Odds:
    """The exact odds, and the optimal play, with no sampling. Raises `BadInput` where there is no exact answer."""
    from sim.analysis import outcomes
    from sim.loading.matches import prepare

    match = prepare(game, cards, set, players)
    solution = match.solve()
    seats, tables = outcomes.exact_tables(match, solution)
    return Odds(
        **described(match),
        players=seats,
        endings=dict(zip(tables["endings"].ending, tables["endings"].rate.tolist(), strict=True)),
        mean_rounds=float(tables["length"].rounds @ tables["length"].rate),
        warnings=[*match.doubts, *match.warnings(tables), *solution.warnings],
        tables=tables,
        _sections=(*outcomes.SECTIONS, *match.game.sections, outcomes.OPTIMAL),
    )


def described(match: "Match") -> dict[str, Any]:
    from sim.loading.matches import content_hash

    return {
        "game": match.game.name,
        "cards": match.content.source,
        "content_hash": content_hash(match),
        "settings": match.settings(),
        "changes": match.content.changes,
        "_match": match,
    }


def replay(
    name: PathArg,
    /,
    game: int | str = 0,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
) -> Replay:
    """Tell game number `game`, counting from 0, of a saved run, or of the run that has these arguments."""
    from sim.loading.matches import prepare

    index, seed = arguments.number("--game", game, 0, arguments.MAX_GAMES - 1), arguments.seed(seed)
    if saved := saved_result(name, seed, players=players, cards=cards, set=set):
        return saved.replay(index)
    return tell(prepare(name, cards, set, players), seed, index)


def saved_result(game: PathArg, seed: int, **options: object) -> "Result | None":
    """If GAME is a saved run. It has its own seed and options."""
    from sim.api.run import load
    from sim.loading.matches import is_saved_run

    if not is_saved_run(game):
        return None
    result = load(game)
    if any(options.values()) or seed not in (0, result.seed):
        raise refusal(game, "is a saved run, with its own games, seed, cards and players. Leave those options out.")
    return result


def tell(match: "Match", seed: int, index: int) -> Replay:
    from sim.compile.layout import blank

    outcomes = blank(match.machine.outcome)
    told = match.narrate(match.steps(match.seeded(seed), index, outcomes))
    lines = ["  " * depth + text for depth, text in told]
    outcome = outcomes[0]
    winner = match.players[outcome.winner].name if outcome.winner >= 0 else None
    ending = match.game.endings[outcome.ending]
    return Replay(match.game.name, index, seed, match.content.source, winner, ending, int(outcome.rounds), lines)
