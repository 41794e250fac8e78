"""The tables of results that a designer's game has, and how they are shown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sim.contract.capabilities import Tables
from sim.contract.sections import WIN_RATE, Bands, Column, Intervals, Section
from sim.contract.totals import Totals
from sim.frontend.declarations.declared_game import curve_names
from sim.frontend.declarations.zones import EVENTS
from sim.frontend.words import FIRST_FIGHTER
from sim.kit.match import OwnMatch

if TYPE_CHECKING:
    from pandas import DataFrame

_MEANINGS = {
    "offered": "was among a player's moves",
    "drawn": "was drawn from a face-down zone into a player's",
    "bought": "went from an open shared zone to a player's",
    "played": "was played",
}
_TALLIES = Section(
    "tallies",
    "Tallies",
    "What the rules have counted, over all the games.",
    "tallies",
    (
        Column("tally", "Tally", about="Its name in State."),
        Column("place", "Place", about="Its indexes."),
        Column("per_game", "A game", "number", about="How much a game adds to it, on average."),
    ),
    brief=0,
    folded=True,
)


def _curves(match: OwnMatch, totals: Totals) -> Tables:
    import pandas as pd

    tables = {}
    tallies = totals.tallies
    if match.declared.charts_fighters:
        fighters, rounds = np.nonzero(tallies["_curve_fighters"].T)
        seen = tallies["_curve_fighters"][rounds, fighters]
        groups = [match.names.shown[FIRST_FIGHTER + i] for i in fighters.tolist()]
        means = tallies["curve_sum"][rounds, fighters] / seen
        return {"curve": pd.DataFrame({"round": rounds + 1, "games": seen, "group": groups, "mean": means})}
    games = tallies["curve_games"][tallies["curve_games"] > 0]
    running = pd.DataFrame({"round": np.arange(1, len(games) + 1), "games": games})
    for k, (name, table) in enumerate(curve_names(match.declared.curves).items()):
        means = (tallies["_later_curves"][k - 1] if k else tallies["curve_sum"])[: len(games)] / games[:, None]
        groups = [player.name for player in match.players] if match.declared.state[name].shape else ["all"]
        parts = [running.assign(group=group, mean=means[:, p]) for p, group in enumerate(groups)]
        tables[table] = pd.concat(parts, ignore_index=True)
    return tables


def _named(match: OwnMatch, rows: list[int]) -> "DataFrame":
    import pandas as pd

    cards = (match.content.rows[row] for row in rows)
    return pd.DataFrame([(row.card.id, row.spec.kind, row.card.name) for row in cards], columns=["id", "kind", "name"])


def _observed(match: OwnMatch, totals: Totals) -> "DataFrame":
    """A row for each card and each thing that happened to it. It counts players, so a game may count several times."""
    from sim.base.statistics import with_rate

    assert match.cards
    tallies = totals.tallies
    seats = totals.games * len(match.players)
    pairs = [(row, event) for event in range(len(EVENTS)) for row in match.cards.cards if tallies["_times"][row, event]]
    at = tuple(np.array(pairs, int).reshape(-1, 2).T)
    players = tallies["_games_with"][at]
    table = _named(match, [row for row, _ in pairs]).assign(
        event=[EVENTS[event] for _, event in pairs],
        per_game=tallies["_times"][at] / totals.games,
        players=players,
        share=players / seats,
        first_round=tallies["_first_rounds"][at] / players,
        wins=tallies["_wins_with"][at],
    )
    return with_rate(table, "wins", "players")


def _tallies(match: OwnMatch, totals: Totals) -> "DataFrame":
    """Give a row to each place of each tally that was added to."""
    import pandas as pd

    rows = []
    for name, held in match.declared.tallies.items():
        for *first, last in np.argwhere(counts := totals.tallies[name]).tolist():
            place = ", ".join(map(str, [*first, held.names[last] if held.names else last]))
            rows.append((name, place, counts[(*first, last)], counts[(*first, last)] / totals.games))
    return pd.DataFrame(rows, columns=["tally", "place", "count", "per_game"])


def make_tables(match: OwnMatch, totals: Totals) -> Tables:
    tables = _curves(match, totals)
    if match.declared.tallies:
        tables["tallies"] = _tallies(match, totals)
    if match.cards:
        tables["observed"] = _observed(match, totals)
    return tables


def _curve_section(curve: str, table: str) -> Section:
    label = curve.replace("_", " ").capitalize()
    counts = Column("round", "Round", "count"), Column("group", "Player"), Column("games", "Games running", "count")
    return Section(
        table,
        f"{label} by round",
        "At the end of each round, among the games that reached that round.",
        table,
        (*counts, Column("mean", "Mean", "number")),
        Bands("round", (), label, spread=False),
        brief=0,
        folded=True,
    )


def _event_section(event: str) -> Section:
    return Section(
        event,
        f"Cards {event} (observed, not causal)",
        f"How often a card {_MEANINGS[event]}: in a game, to what share of the players, and in which round it first "
        "was, on average. The win rate is theirs. It need not be the card's doing, since winners and long games see "
        "more cards.",
        "observed",
        (
            Column("name", "Card"),
            Column("per_game", "A game", "number", about="How often this happens to the card in a game."),
            Column("share", "Players", "rate", about="The share of the players to whom it happens."),
            Column("first_round", "First in round", "number", about="The round in which it first does, on average."),
            *WIN_RATE,
        ),
        Intervals("name"),
        only=("event", event),
        best_first="win_rate",
        brief=12 if event in ("bought", "played") else 0,
        folded=event not in ("bought", "played"),
    )


def sections_for(curves: Sequence[str]) -> tuple[Section, ...]:
    """Describe the result tables for a game that charts the fields with these names."""
    charts = [_curve_section(curve, table) for curve, table in curve_names(curves).items()]
    return (*charts, _TALLIES, *map(_event_section, reversed(EVENTS)))
