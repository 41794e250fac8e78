"""The command `play`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sim.base import arguments
from sim.base.arguments import PathArg
from sim.base.errors import refusal
from sim.base.notices import warn

if TYPE_CHECKING:
    from sim.stepping.positions import Position


def play(
    name: PathArg,
    /,
    game: int | str = 0,
    *,
    moves: str | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
) -> "Position":
    """Begin game number `game` of this seed, and play to the first decision of a player who is "human".

    With no `players`, the first seat is. `moves` are made first: they are numbers of the terminal's menus, as it
    prints them when you stop, such as "2,1,3". Raises `BadInput`.
    """
    from sim.contract.capabilities import leaks_in_use
    from sim.frontend.languages.players import HUMAN, split_spec
    from sim.loading.prepare import prepare
    from sim.stepping.positions import Playthrough

    index = arguments.number("--game", game, 0, arguments.MAX_GAMES - 1)
    seed = arguments.seed(seed)
    if not players:
        first, *others = (player.spec for player in prepare(name, cards, set).players)
        players = [f"{split_spec(first)[0]}:{HUMAN}".lstrip(":"), *others]
    if not isinstance(moves, str | None):
        raise refusal("--moves", 'takes the text that the terminal printed, such as "2,1,3". In Python, use `apply`.')
    match = prepare(name, cards, set, players, people=True)
    warn([*match.content.warnings, *leaks_in_use(match)])
    position = Playthrough(match, seed, index).first_position()
    for place, typed in enumerate((moves or "").replace(",", " ").split(), 1):
        if position.over:
            raise refusal("--moves", f"the game is over before move {place}. Check the seed, the game and the cards.")
        position = position.apply(arguments.number(f"--moves, move {place}", typed, 1, len(position.moves)) - 1)
    return position
