"""The pillar duel, as the engine knows it."""

from sim.bundled_games.pillar.match import Duel
from sim.bundled_games.pillar.state import Fighters, Settings
from sim.contract.capabilities import Tables
from sim.contract.design import Design, Stat
from sim.contract.game import Game, Solution
from sim.contract.sections import SHARE, Bars, Column, Matrix, Section
from sim.contract.totals import Totals
from sim.frontend.declarations.models import declarations, settings_model, table_spec
from sim.sheets.loading import Schema

_RUSSIAN = {"modifier": "модификатор", "traits": "черты, особенности"}
_SECTIONS = (
    Section(
        "first_move",
        "Moving first",
        "Who wins, by who won the opening roll. The first mover throws first in each lap, and the second attacks.",
        "first_move",
        (Column("winner", "Winner", about="Who won, by the opening roll."), *SHARE),
        Bars("winner", "rate", "Winner", "Share of games"),
    ),
    Section(
        "matchups",
        "Matchups (exact)",
        "Each fighter with player 1's strategy against each with player 2's, for up to eight fighters. "
        "Peace is nobody's win.",
        "matchups",
        (
            Column("first_name", "Player 1", about="Player 1's fighter."),
            Column("second_name", "Player 2", about="Player 2's fighter."),
            Column("first_wins", "1 wins", "rate", about="Player 1's chance to win."),
            Column("second_wins", "2 wins", "rate", about="Player 2's chance to win."),
            Column("peace", "Peace", "rate", about="The chance that they smoke the pipe."),
            Column("standoff", "Standoff", "rate", about="The chance that it reaches a limit with no winner."),
        ),
        Matrix("first_name", "second_name", "Player 1", "Player 2", {"first_wins": "Player 1 wins", "peace": "Peace"}),
    ),
)


# These import pandas, which only some commands need.
def _tables(match: Duel, totals: Totals) -> Tables:
    from sim.bundled_games.pillar.tables import TABLES

    return TABLES.of_run(match, totals)


def _solve(match: Duel) -> Solution:
    from sim.bundled_games.pillar.tables import TABLES

    return TABLES.solve(match)


GAME = Game(
    name="pillar",
    title="Pillar duel",
    summary="Two fighters circle a pillar with tomahawks, then clash with fists, knives or the pipe of peace.",
    credit="The game and its three fighters are Sergei Marchenko's. The rulings and the strategies are ours.",
    schema=Schema((table_spec("fighters", declarations(Fighters), russian=_RUSSIAN),), settings_model(Settings)),
    default_players=lambda content: ["thrower"] * 2,
    endings=("dance_throw", "clash_throw", "weapon", "bloodless", "peace", "standoff"),
    match=Duel,
    sections=_SECTIONS,
    tables=_tables,
    solve=_solve,
    design=Design(stats=(Stat("modifier", "fighters"),), styles=("thrower", "closer", "optimal")),
)
