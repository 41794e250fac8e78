"""What the bundled games that are written with the kit share. They add tables of their own to a designer's file."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.base.errors import BadInput
from sim.bots.solving.graph import MOST_WORK, PositionGraph
from sim.compile.jit import with_jit
from sim.contract.capabilities import HasExactChances, Tables
from sim.contract.game import Game, Solution
from sim.core.dice import Unsolvable
from sim.frontend.python.own_imports import with_imports
from sim.frontend.python.source import Source
from sim.frontend.words import as_words
from sim.kit.bot_support.optimal import Solver
from sim.kit.fighter_match import FighterMatch
from sim.kit.game import game_of

if TYPE_CHECKING:
    from pandas import DataFrame

A_MOMENT = MOST_WORK // 20  # What one of many exact answers may take.
_DIGITS = 7  # Beyond these, values differ by the solver's wish for a quick win.
_TOO_LARGE = "With every choice left open this game has too many positions, so optimal play is not shown."


def bundled_game(beside: str, name: str, russian: Mapping[str, str], **differences: Any) -> Game:
    """Return the game in the folder `rules` beside a file. `russian` has its fighters' columns in that language."""
    path = Path(beside).with_name("rules") / f"{name}.py"
    game = game_of(with_imports(Source(str(path), path.read_text("utf-8")), path), name, "", path.parent)
    fighters, *others = game.schema.tables
    schema = replace(game.schema, tables=(replace(fighters, russian=russian), *others))
    return replace(replace(game, schema=schema, source=None, home=None, built_in={}), **differences)


class SolvedMatch(FighterMatch, HasExactChances):
    """A match of which many variations can be solved while one waits."""

    def solution(self) -> Solution | None:
        with suppress(BadInput):
            return None if self.has_strong_bots else Solver(self).solve(A_MOMENT)
        return None

    def win_chance(self) -> float | None:
        return solution.wins[0] if (solution := self.solution()) else None

    def best_reply(self) -> float | None:
        with suppress(BadInput, Unsolvable):
            return None if self.has_strong_bots else Solver(self).best_reply()
        return None


def lessons_in(graph: PositionGraph) -> Iterator[tuple[dict[Any, Any], dict[str, Any]]]:
    """Yield each choice of best play: its position, where a number is under its name, and its own figures."""
    for decision in graph.decisions():
        values = sorted((round(value, _DIGITS) + 0.0 for value in decision.values.values()), reverse=True)
        position: dict[Any, Any] = {cell: as_words(value) for cell, value in decision.position.items()}
        position |= {name: value for (name, place), value in position.items() if place == 0}
        figures = {"p": decision.player, "choice": as_words(decision.best), "often": decision.visits}
        yield position, figures | {"value": values[0], "margin": values[0] - values[1]}


def solved_with_lessons(
    match: SolvedMatch, tables_of: Callable[..., Tables], lessons_of: Callable[[Any, Any], "DataFrame"]
) -> Solution:
    """`tables_of` takes the match and the tallies of an average game, and `lessons_of` it and `lessons_in`'s rows."""
    solver = Solver(match)
    solution, tallies = solver.solve_with_tallies()
    tables = tables_of(match, tallies)
    try:
        with with_jit():
            lessons = lessons_of(match, lessons_in(solver.solved_graph(A_MOMENT)))
    except Unsolvable:
        return replace(solution, tables=tables, warnings=(_TOO_LARGE,))
    # There is one line for both players where theirs agree.
    rounded = lessons.round(_DIGITS - 1)
    same = [column for column in lessons.columns if column != "player"]
    merged = lessons.assign(player=lessons.player.mask(rounded.duplicated(same, keep=False), "either"))
    tables["optimal"] = merged[~rounded.duplicated(same)].sort_values("player", kind="stable", ignore_index=True)
    return replace(solution, tables=tables)
