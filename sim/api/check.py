"""The command `check`."""

from collections.abc import Mapping, Sequence

from sim.analysis.results import Checked
from sim.base.arguments import PathArg
from sim.base.errors import Problems


def check(
    game: PathArg,
    /,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
) -> Checked:
    """Read the cards, the settings and the strategies, and raise `BadInput` with every fault found.

    Without `players`, every strategy that a run here could name is checked. Python is compiled and tried, and
    a game of your own must pass the tests that every game does.
    """
    from sim.content.players import read_players, unread_strategies
    from sim.loading.conformance import conformance
    from sim.loading.prepare import build_match, is_saved_run, prepare
    from sim.loading.registry import find_game

    problems = Problems()
    match = (
        prepare(game, cards, set, players)
        if is_saved_run(game)
        else build_match(find_game(game), cards, set, players, problems)
    )
    rules, checked = match.game, match.players
    if not players:
        checked = tuple(read_players(rules.catalog(), list(rules.catalog().strategies), problems))
        rules.match(rules, match.content, checked, problems)
    problems.raise_any()
    match.verify()
    doubts = match.doubts + unread_strategies(rules.name) + conformance(match, () if players else checked)
    counts = {name: sum(row.card.copies for row in table.rows) for name, table in match.content.tables.items()}
    strategies = list(dict.fromkeys(player.strategy for player in checked))
    return Checked(rules.name, match.content.source, counts, strategies, doubts)
