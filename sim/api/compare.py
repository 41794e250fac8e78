"""The command `compare`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.api.questions import DEFAULT_GAMES, answer
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal


def compare(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    change: Mapping[str, object] | None = None,
    against: PathArg | None = None,
    precision: Count | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """What an edit does, on paired games. Before is `cards`. After is the deck `against`, or `change`, or both."""
    from sim.analysis import compare as analysis
    from sim.loading.matches import varied
    from sim.loading.prepare import prepare

    if not change and against is None:
        raise refusal("compare", "there is nothing to compare with. Give --change KEY=VALUE or --against PATH.")
    count, wanted = arguments.games(games, precision, DEFAULT_GAMES["compare"])
    before = prepare(game, cards, set, players)
    after = varied(before if against is None else prepare(game, against, set, players), change, option="--change")
    return answer(
        "compare",
        before,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.compare(before, after, sampler, count, wanted),
    )
