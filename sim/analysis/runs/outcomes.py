"""Who won, how, and after how long."""

from math import perm

import pandas as pd

from sim.base.statistics import ratio_interval, shares, with_rate
from sim.contract.game import Match, Solution
from sim.contract.sections import WIN_RATE, Bars, Column, Intervals, Section
from sim.contract.totals import CUT_SHORT, Totals

SECTIONS = (
    Section(
        "players",
        "Players",
        "Each player's share of all games.",
        "players",
        (
            Column("name", "Player"),
            Column("spec", "Plays as", about="His strategy, after any cards that he names."),
            Column("wins", "Wins", "count"),
            *WIN_RATE,
        ),
        Intervals("name"),
    ),
    Section(
        "strategies",
        "Strategies",
        "How often a player with this strategy wins, on average over the seats that have it.",
        "strategies",
        (
            Column("strategy", "Strategy"),
            Column("seats", "Seats", "count", about="How many of the players play it."),
            Column("wins", "Wins", "count"),
            *WIN_RATE,
        ),
        fewest_rows=2,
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
            Column("first_game", "First game", about="The number of the first game that ended so, to give to replay."),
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
    Section(
        "landmarks",
        "Games to replay",
        "The first game of the shortest, the median and the longest length.",
        "landmarks",
        (
            Column("length", "Length", about="Which of the games it is, by length."),
            Column("rounds", "Rounds", "count"),
            Column("game", "Game"),
        ),
    ),
    Section(
        "feel",
        "The feel of the game",
        "Each figure counts all the games in which it could happen.",
        "feel",
        (Column("label", "What"), Column("value", "Value", "metric"), Column("low", "95% interval", "metrics")),
    ),
    Section(
        "spread",
        "The spread of each measure",
        "This counts the games in which it happened. Eight in ten of them lie between Low and High.",
        "spread",
        (
            Column("label", "What"),
            Column("happened", "Happened in", "rate", about="The share of the games in which it happened at all."),
            Column("least", "Least", "count", about="The lowest value in any game."),
            Column("least_game", "In game no.", about="The number of a game with that value."),
            Column("p10", "Low", "count", about="One game in ten has a lower value."),
            Column("p50", "Median", "count"),
            Column("p90", "High", "count", about="One game in ten has a higher value."),
            Column("most", "Most", "count", about="The highest value in any game."),
            Column("most_game", "In game no.", about="The number of a game with that value."),
        ),
    ),
)


OPTIMAL = Section(
    "optimal",
    "Optimal play",
    "The best choice in each situation against best play. Its value is the chooser's chance to win less his chance to "
    "lose, and the margin is what the other choice would cost.",
    "optimal",
    (
        Column("player", "Player"),
        Column("when", "When", about="The point in the game at which he chooses."),
        Column("situation", "Situation", about="How the game stands."),
        Column("choice", "Choice", about="What best play does there."),
        Column("often", "Times a game", "number", about="How often a game of best play comes to this situation."),
        Column("value", "Value", "points", about="His chance to win less his chance to lose from there, in points."),
        Column("margin", "Margin", "points", about="How many points of value the next best choice would lose."),
    ),
)


def _seats(match: Match) -> pd.DataFrame:
    rows = [(p.name, p.strategy, (f"{p.who}:" if p.who else "") + p.strategy) for p in match.players]
    return pd.DataFrame(rows, columns=["name", "strategy", "spec"])


def players_table(match: Match, totals: Totals) -> pd.DataFrame:
    wins = [totals.wins[p] for p in range(len(match.players))]
    return with_rate(_seats(match).assign(wins=wins, games=totals.games), "wins", "games")


def widest_margin(match: Match, totals: Totals) -> float:
    seats = players_table(match, totals)
    return float(max((seats.high - seats.win_rate).max(), (seats.win_rate - seats.low).max()))


def common_tables(match: Match, totals: Totals, players: pd.DataFrame) -> dict[str, pd.DataFrame]:
    rounds, counts = zip(*sorted(totals.lengths.items()), strict=True)
    return {
        "strategies": _strategies(players, totals),
        "endings": _endings(match, totals),
        "length": shares(pd.DataFrame({"rounds": rounds}), counts, totals.games),
        "landmarks": _landmarks(totals),
        **({"feel": _feel(match, totals)} if match.game.design.measures else {}),
        **({"spread": spread} if len(spread := _spread(match, totals)) else {}),
    }


def _landmarks(totals: Totals) -> pd.DataFrame:
    running = pd.Series(totals.lengths).sort_index().cumsum()
    rounds = [running.index[0], running.index[2 * running >= totals.games][0], running.index[-1]]
    games = [totals.first_of_length[length] for length in rounds]
    return pd.DataFrame({"length": ["shortest", "median", "longest"], "rounds": rounds, "game": games})


def _feel(match: Match, totals: Totals) -> pd.DataFrame:
    rows = []
    for measure in match.game.design.measures_for(len(match.players)):
        x, y, products = totals.ratio_sums(measure.of, measure.per)
        rows.append((measure.name, measure.label, measure.is_rate, *ratio_interval(x, y, products, measure.is_rate)))
    return pd.DataFrame(rows, columns=["metric", "label", "is_rate", "value", "low", "high"])


def _spread(match: Match, totals: Totals) -> pd.DataFrame:
    """Tabulate how each measure is spread. It leaves out one that an old saved run counted in only some games."""
    rows = []
    for measure in match.game.design.measures_for(len(match.players)):
        if (spread := totals.spreads.get(measure.spread)) and spread.games == totals.games:
            row = {"metric": measure.name, "label": measure.label, "happened": spread.counts.total() / totals.games}
            if spread.least and spread.most:
                row |= {"least": spread.least[0], "least_game": spread.least[1]}
                row |= {f"p{percent}": spread.percentile(percent) for percent in (10, 50, 90)}
                row |= {"most": spread.most[0], "most_game": spread.most[1]}
            rows.append(row)
    whole = ["least", "least_game", "p10", "p50", "p90", "most", "most_game"]
    return pd.DataFrame(rows, columns=["metric", "label", "happened", *whole]).astype(dict.fromkeys(whole, "Int64"))


def _strategies(players: pd.DataFrame, totals: Totals) -> pd.DataFrame:
    """Seats of one game are not independent, so the interval is that of any of them winning, shared out.

    Where seats share wins, it is that of the share of them who win a game.
    """
    groups = players.groupby("strategy", sort=False)
    table = groups.agg(seats=("name", "size"), games=("games", "first"), wins=("wins", "sum")).reset_index()
    if not totals.shared:
        table = with_rate(table, "wins", "games")
        return table.assign(**{column: table[column] / table.seats for column in ("win_rate", "low", "high")})
    rates = []
    for strategy, seats, wins in zip(table.strategy, table.seats, table.wins, strict=True):
        own = sum(1 << int(p) for p in groups.indices[strategy])
        squares = wins + sum(count * perm((members & own).bit_count(), 2) for members, count in totals.shared.items())
        products = [[totals.games * seats**2, seats * wins], [seats * wins, squares]]
        rates.append(ratio_interval(totals.games * seats, wins, products, True))
    return table.join(pd.DataFrame(rates, columns=["win_rate", "low", "high"]))


def _endings(match: Match, totals: Totals) -> pd.DataFrame:
    codes = range(len(match.game.endings))
    table = shares(pd.DataFrame({"ending": match.game.endings}), [totals.endings[code] for code in codes], totals.games)
    return table.assign(first_game=pd.array([totals.first_game.get(code) for code in codes], "Int64"))


def exact_tables(match: Match, solution: Solution) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """The players' table, and the others."""
    chances = pd.Series(solution.chances).rename_axis(["winner", "ending", "rounds"])
    wins, endings, length = (chances.groupby(level).sum() for level in ("winner", "ending", "rounds"))
    players = _seats(match).assign(win_rate=solution.wins or [wins.get(p, 0.0) for p in range(len(match.players))])
    rates = [endings.get(code, 0.0) for code in range(len(match.game.endings))]
    common = {
        "endings": pd.DataFrame({"ending": match.game.endings, "rate": rates}),
        "length": length.rename("rate").reset_index(),
    }
    return players, common | solution.tables


def common_warnings(match: Match, totals: Totals) -> list[str]:
    warnings = []
    if "unfinished" in match.game.endings and totals.endings[code := match.game.endings.index("unfinished")]:
        warnings.append(
            f"{totals.endings[code]:,} of the games reached the limit on rounds and count as nobody's win. "
            f"To see one, replay game {totals.first_game[code]}."
        )
    searched, fell_back, unfitted = totals.tallies.get("_searches", (0, 0, 0))
    if fell_back:
        warnings.append(
            f"At {fell_back:,} of its {searched:,} decisions, `search` could not imagine how the game had come there, "
            "and made its script's move."
        )
    if unfitted:
        warnings.append(
            f"At {unfitted:,} of its {searched:,} decisions, `search` found too few deals that fit what its rivals had "
            "done, and imagined others too."
        )
    if totals.cut_short:
        warnings.append(
            f"In {totals.cut_short:,} of the games, effects kept setting each other off and had to be stopped. "
            f"To see one, replay game {totals.first_game[CUT_SHORT]}."
        )
    return warnings
