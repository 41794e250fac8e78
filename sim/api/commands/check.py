"""The command `check`."""

from collections.abc import Mapping, Sequence

from sim.analysis.runs.results import Checked
from sim.api.questions import as_list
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

    Without `players`, every strategy that a run here could name is checked, and a single one is tried in every seat.
    Python is compiled and tried, and
    a game of your own must pass the tests that every game does.
    """
    from sim.bots.strong_bots import SeatsStrongBots
    from sim.contract.capabilities import HasDeckLists
    from sim.frontend.languages.players import read_players, unread_strategies
    from sim.loading.conformance import conformance
    from sim.loading.prepare import build_match, is_saved_run, prepare
    from sim.loading.registry import find_game

    problems = Problems()
    named = as_list(players or [])
    seated = named if len(named) > 1 else None
    match = (
        prepare(game, cards, set, seated)
        if is_saved_run(game)
        else build_match(find_game(game), cards, set, seated, problems)
    )
    rules = match.game
    checked = match.players
    if not seated:
        checked = tuple(read_players(rules.catalog(), named or list(rules.catalog().strategies), problems))
        table = rules.match(rules, match.content, checked, problems)
        if named and isinstance(table, SeatsStrongBots):
            table.check_strong_bots(problems)
    problems.extend(match.faults_in_waiting())
    problems.raise_any()
    match.verify()
    doubts = match.doubts + unread_strategies(rules.name) + conformance(match, () if seated else checked)
    tables = match.content.tables
    decks = match.deck_lists() if isinstance(match, HasDeckLists) else {}
    counts = {
        name: len(decks) if table.spec.id_from else sum(row.card.copies for row in table.rows)
        for name, table in tables.items()
    }
    strategies = list(dict.fromkeys(player.strategy for player in checked))
    passed_over = list(dict.fromkeys(row for table in tables.values() for row in table.passed_over))
    return Checked(rules.name, match.content.source, counts, strategies, doubts, decks, passed_over)
