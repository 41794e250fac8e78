"""The pillar duel: the rules in `rules/pillar.py`, with the tables and the checks that the bundled game adds."""

from collections.abc import Sequence
from dataclasses import replace

from sim.base.errors import Problems
from sim.bundled_games import on_demand
from sim.contract.capabilities import Tables, Warns
from sim.contract.design import Design, Ideas, Stat
from sim.contract.sections import SHARE, Bars, Column, Matrix, Section
from sim.contract.totals import Totals
from sim.kit.bundling import SolvedMatch, bundled_game

_RUSSIAN = {"modifier": "модификатор", "traits": "черты, особенности"}
_SECTIONS = (
    Section(
        "first_move",
        "Moving first",
        "Who wins, by who won the opening roll. The first mover throws first in each lap.",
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


def _lines(deeds: Sequence[str], conditions: Sequence[str]) -> list[str]:
    return [*deeds, *(f"if {condition}: {deed}" for condition in conditions for deed in deeds)]


class Duel(SolvedMatch, Warns):
    def check_seating(self, problems: Problems) -> None:
        super().check_seating(problems)
        if self.content.settings.places % 2:
            problems.add(self.content.setting_places["places"], "the fighters start opposite. Write an even number.")

    def ideas(self) -> Ideas:
        times = ["moves_first", "not moves_first", "other_missed", "missed"]
        laps = [f"lap = {lap}" for lap in range(1, min(self.content.settings.laps, 5) + 1)]
        dance = _lines(("throw", "hold"), times + laps)
        return Ideas({"dance": dance, "move": _lines(("attack", "approach", "retreat"), times)})

    def wins_by_order(self, totals: Totals) -> list[int]:
        return [int(wins) for wins in totals.tallies["first_move"][:2]]

    def warnings(self, tables: Tables) -> list[str]:
        places = self.content.settings.places
        mover = "first" if places % 4 else "second"
        return [
            f"A flaw in rule P6: with {places} places only the {mover} mover can ever attack, "
            "so he alone decides whether there is a clash."
        ]


_GAME = bundled_game(
    __file__,
    "pillar",
    _RUSSIAN,
    credit="The game and its three fighters are Sergei Marchenko's. The rulings and the strategies are ours.",
    match=Duel,
    sections=_SECTIONS,
    tables=on_demand("pillar.tables:make_tables"),
    solve=on_demand("pillar.tables:solve"),
    design=Design(stats=(Stat("modifier", "fighters"),), styles=("thrower", "closer", "optimal"), fielded=True),
)
GAME = replace(_GAME, endings=_GAME.endings[:-2])  # A duel is never drawn, and never unfinished.
