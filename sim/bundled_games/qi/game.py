"""Qi bouts, as the engine knows them."""

from sim.bundled_games.qi.match import Bout
from sim.bundled_games.qi.schema import SCHEMA
from sim.contract.capabilities import Sampling, Tables
from sim.contract.design import Design, Stat
from sim.contract.game import Game, Solution
from sim.contract.sections import SHARE, Bands, Column, Matrix, Section
from sim.contract.totals import Totals

_SECTIONS = (
    Section(
        "scores",
        "Scores",
        "The rounds for and against each of player 1's fighters at the end of a bout.",
        "scores",
        (Column("score", "For", "count"), Column("against", "Against", "count"), *SHARE),
        Matrix("score", "against", "Rounds for", "Rounds against", {"rate": "Player 1"}),
        only=("player", "player 1"),
    ),
    Section(
        "damage",
        "Damage",
        "What a fighter takes away from a bout. Unseen damage leaves no wound.",
        "damage",
        (Column("player", "Player"), Column("level", "Damage"), Column("harm", "Harm"), *SHARE),
    ),
    Section(
        "worth",
        "What each advantage is worth (exact)",
        "A player's chance to win without and with each, and the gain in points. The net gain also counts the losses "
        "that it saves.",
        "worth",
        (
            Column("player", "Player"),
            Column("change", "Advantage"),
            Column("before", "Without", "rate"),
            Column("after", "With", "rate"),
            Column("gain", "Gain", "points"),
            Column("net_gain", "Net gain", "points"),
        ),
    ),
    Section(
        "juniors",
        "Juniors against a senior",
        "A study beside this run, on its settings. Plain juniors initiate and always attack a plain senior, who "
        "follows each plan. They match him where he loses as often as he wins.",
        "juniors",
        (
            Column("senior", "The senior"),
            Column("juniors", "Juniors", "count"),
            Column("win_rate", "He wins", "rate"),
            Column("low", "95% interval", "interval"),
            Column("loss_rate", "He loses", "rate"),
        ),
        Matrix("senior", "juniors", "The senior", "Juniors", {"win_rate": "He wins", "loss_rate": "He loses"}),
        brief=0,
        folded=True,
    ),
    Section(
        "qi_curve",
        "Qi over a day",
        "A fighter's share of full qi on each hour. Unless the scenario is a day, this is a study of the same sides "
        "beside the run, in which optimal play is replaced by always attacking.",
        "qi_curve",
        (
            Column("hour", "Hour", "count"),
            Column("group", "Side"),
            Column("mean", "Mean qi", "rate"),
            Column("empty", "Empty", "rate"),
        ),
        Bands("hour", ("player 1", "player 2"), "Share of full qi", spread=False),
        brief=0,
        folded=True,
    ),
    Section(
        "meetings",
        "Encounters in a day",
        "What comes of it when the two sides cross paths, in the same days.",
        "meetings",
        (Column("outcome", "Outcome"), Column("per_day", "Mean a day", "number")),
    ),
)


# These import pandas, which only some commands need.
def _tables(match: Bout, totals: Totals) -> Tables:
    from sim.bundled_games.qi.tables import TABLES

    return TABLES.of_run(match, totals)


def _solve(match: Bout) -> Solution:
    from sim.bundled_games.qi.tables import TABLES

    return TABLES.solve(match)


def _studies(match: Bout, sampler: Sampling, games: int) -> Tables:
    from sim.bundled_games.qi.tables import studies

    return studies(match, sampler, games)


GAME = Game(
    name="qi",
    title="Qi bouts",
    summary="Hunters and okami attack or defend for three rounds, alone or in groups, and ration their qi over a day.",
    credit="The rules are the game's authors'. The rulings, the passports, the chances and recovery times are ours.",
    schema=SCHEMA,
    default_players=lambda content: ["reader"] * 2,
    endings=("decision", "flight", "concession", "agreement", "surprise", "day", "no_bout", "draw"),
    match=Bout,
    sections=_SECTIONS,
    tables=_tables,
    solve=_solve,
    studies=_studies,
    design=Design(
        curve="score",
        stats=(Stat("attack", "fighters"), Stat("defence", "fighters")),
        styles=("reader", "always-attack", "protect-lead"),
        rulings={"scenario": ()},
    ),
)
