"""The command `replay`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sim.analysis.results import Replay
from sim.api.load import saved_result
from sim.base import arguments
from sim.base.arguments import PathArg

if TYPE_CHECKING:
    pass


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
    from sim.analysis.replays import tell
    from sim.loading.prepare import prepare

    index, seed = arguments.number("--game", game, 0, arguments.MAX_GAMES - 1), arguments.seed(seed)
    if saved := saved_result(name, seed, players=players, cards=cards, set=set):
        return saved.replay(index)
    return tell(prepare(name, cards, set, players), seed, index)
