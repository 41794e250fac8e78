"""Who won, how, and after how long."""

import pandas as pd

from sim.analysis.statistics import with_rate
from sim.engine.contract import Match
from sim.engine.totals import CUT_SHORT, Totals
from sim.engine.views import WIN_RATE, Bars, Column, Intervals, Section

SECTIONS = (
    Section(
        "players",
        "Players",
        "Each player's share of all games.",
        "players",
        (Column("name", "Player"), Column("spec", "Plays as"), Column("wins", "Wins", "count"), *WIN_RATE),
        Intervals("name"),
    ),
    Section(
        "strategies",
        "Strategies",
        "The win rate of one seat that plays the strategy.",
        "strategies",
        (Column("strategy", "Strategy"), Column("seats", "Seats", "count"), Column("wins", "Wins", "count"), *WIN_RATE),
    ),
    Section(
        "endings",
        "Endings",
        "How the games ended. The last column is a game to replay.",
        "endings",
        (
            Column("ending", "Ending"),
            Column("count", "Games", "count"),
            Column("rate", "Share", "rate"),
            Column("low", "95% interval", "interval"),
            Column("first_game", "First game"),
        ),
    ),
    Section(
        "length",
        "Game length",
        "The round in which each game ended.",
        "length",
        (
            Column("rounds", "Rounds", "count"),
            Column("count", "Games", "count"),
            Column("rate", "Share", "rate"),
            Column("low", "95% interval", "interval"),
        ),
        Bars("rounds", "rate", "Rounds", "Share of games"),
        brief=0,
        folded=True,
    ),
)


def players_table(match: Match, totals: Totals) -> pd.DataFrame:
    rows = [
        (player.name, player.strategy, f"{player.who}:" * bool(player.who) + player.strategy, totals.wins[p])
        for p, player in enumerate(match.players)
    ]
    table = pd.DataFrame(rows, columns=["name", "strategy", "spec", "wins"])
    return with_rate(table.assign(games=totals.games), "wins", "games")


def common_tables(match: Match, totals: Totals, players: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {
        "strategies": _strategies(players),
        "endings": _endings(match, totals),
        "length": _shares(pd.DataFrame(sorted(totals.lengths.items()), columns=["rounds", "count"]), totals),
    }


def _strategies(players: pd.DataFrame) -> pd.DataFrame:
    """Seats of one game are not independent, so the interval is that of any of them winning, shared out."""
    table = (
        players.groupby("strategy", sort=False)
        .agg(seats=("name", "size"), games=("games", "first"), wins=("wins", "sum"))
        .reset_index()
        .pipe(with_rate, "wins", "games")
    )
    return table.assign(**{column: table[column] / table.seats for column in ("win_rate", "low", "high")})


def _endings(match: Match, totals: Totals) -> pd.DataFrame:
    codes = range(len(match.game.endings))
    table = pd.DataFrame({"ending": match.game.endings, "count": [totals.endings[code] for code in codes]})
    return _shares(table, totals).assign(first_game=pd.array([totals.first_game.get(code) for code in codes], "Int64"))


def _shares(table: pd.DataFrame, totals: Totals) -> pd.DataFrame:
    return with_rate(table.assign(games=totals.games), "count", "games", "rate").drop(columns="games")


def common_warnings(match: Match, totals: Totals) -> list[str]:
    warnings = []
    if "unfinished" in match.game.endings and totals.endings[code := match.game.endings.index("unfinished")]:
        warnings.append(
            f"{totals.endings[code]:,} of the games reached the limit on rounds and count as nobody's win. "
            f"To see one, replay game {totals.first_game[code]}."
        )
    if totals.cut_short:
        warnings.append(
            f"In {totals.cut_short:,} of the games, effects kept setting each other off and had to be stopped. "
            f"To see one, replay game {totals.first_game[CUT_SHORT]}."
        )
    return warnings
