"""A duel that is ready to play."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.base.errors import Problems
from sim.bots.learning.bot import Inputs
from sim.bots.solving.match import ChainMatch
from sim.bundled_games.pillar.narration import Narrator
from sim.bundled_games.pillar.presenter import DuelPresenter
from sim.bundled_games.pillar.rules import INPUTS, play
from sim.bundled_games.pillar.state import (
    DANCE_LINES,
    MOVE_LINES,
    POSITION,
    Dance,
    Feature,
    Fighters,
    Move,
    Settings,
    State,
)
from sim.contract.capabilities import HasIdeas, HasTurnOrder, Tables, Warns
from sim.contract.design import Ideas
from sim.contract.machine import Machine
from sim.contract.teams import Side
from sim.contract.totals import Totals
from sim.frontend.declarations.models import declarations, pack_columns, pack_settings
from sim.frontend.languages.strategy_grammar import word_list, words_of

_WORDS = words_of(Feature, Feature.LAP, "other")
_LISTS = {"dance": word_list(DANCE_LINES, Dance, _WORDS), "move": word_list(MOVE_LINES, Move, _WORDS)}


class Duel(ChainMatch, Warns, HasTurnOrder, HasIdeas):
    rules = Machine("pillar", play, State)
    position = POSITION
    lists = _LISTS

    def check_seating(self, problems: Problems) -> None:
        super().check_seating(problems)
        if self.content.settings.places % 2:
            problems.add(self.content.setting_places["places"], "the fighters start opposite. Write an even number.")

    def inputs(self) -> Inputs:
        return INPUTS

    def ideas(self) -> Ideas:
        times = ["moves_first", "not moves_first", "other_missed", "missed"]
        laps = [f"lap = {lap}" for lap in range(1, min(self.content.settings.laps, 5) + 1)]
        lists = {"dance": (Dance, times + laps), "move": (Move, times)}
        return Ideas(
            {
                name: [f"{when}{deed.name.lower()}" for when in ("", *(f"if {t}: " for t in whens)) for deed in deeds]
                for name, (deeds, whens) in lists.items()
            }
        )

    def fill(self, s: Any, sides: Sequence[Side]) -> None:
        pack_settings(s, self.content.settings, vars(Settings))
        pack_columns(s, declarations(Fighters), [side.fighters[0] for side in sides])

    def rules_tallies(self) -> Mapping[str, tuple[int, ...]]:
        return {"mover_wins": (3,)}

    def wins_by_order(self, totals: Totals) -> list[int]:
        return [int(wins) for wins in self.tallies_of(totals)["mover_wins"][:2]]

    def warnings(self, tables: Tables) -> list[str]:
        places = self.content.settings.places
        mover = "first" if places % 4 else "second"
        return [
            f"A flaw in rule P6: with {places} places only the {mover} mover can ever attack, "
            "so he alone decides whether there is a clash."
        ]

    @property
    def names(self) -> list[str]:
        names = [side.fighters[0].name for side in self.sides]
        if names[0] == names[1]:
            return [f"{name} ({player.name})" for name, player in zip(names, self.players, strict=True)]
        return names

    def narrator(self) -> Narrator:
        return Narrator(self.names)

    def presenter(self) -> DuelPresenter:
        return DuelPresenter(self.names)
