"""The command `replay`."""

from collections.abc import Mapping, Sequence

from sim.analysis.runs.results import Replay
from sim.api.commands.load import saved_result
from sim.api.commands.play import play
from sim.base import arguments
from sim.base.arguments import PathArg
from sim.base.errors import refusal
from sim.base.notices import warn


def replay(
    name: PathArg,
    /,
    game: int | str = 0,
    *,
    moves: str | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
) -> Replay:
    """Tell game number `game`, counting from 0, of a saved run, or of the run that has these arguments.

    For a game that people played, `moves` are theirs, as `play` printed them.
    """
    from sim.analysis.runs.replays import tell
    from sim.contract.capabilities import leaks_in_use
    from sim.loading.prepare import prepare
    from sim.stepping.positions import Playthrough

    index = arguments.number("--game", game, 0, arguments.MAX_GAMES - 1)
    seed = arguments.seed(seed)
    if moves is not None:
        end = play(name, index, moves=moves, players=players, cards=cards, set=set, seed=seed)
        if not end.over:
            raise refusal("--moves", "the game is not over after these. Give them to `brawlsim play` to go on with it.")
        return tell(end)
    if saved := saved_result(name, seed, players=players, cards=cards, set=set):
        return saved.replay(index)
    match = prepare(name, cards, set, players)
    warn([*match.content.warnings, *leaks_in_use(match)])
    return tell(Playthrough(match, seed, index).first_position())
