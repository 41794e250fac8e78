"""A duel as a person sees it. Nothing is hidden."""

from collections.abc import Sequence
from typing import Any

from sim.bundled_games.pillar.state import CIRCLING, DANCE, DANCE_LINES, TRAITS, Dance, Move
from sim.contract.presenting import Presenter
from sim.frontend.words import number_of


class DuelPresenter(Presenter):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        return {
            "lap": s.rounds if s.stage == DANCE else None,
            "laps": s.laps if s.stage == DANCE else None,
            "places_apart": s.gap if s.stage in (DANCE, CIRCLING) else None,
            "moves_until_standoff": s.max_moves - s.turns if s.stage == CIRCLING else None,
            "fighters": [
                {
                    "player": f"player {p + 1}",
                    "name": name,
                    "modifier": int(s.modifier[p]),
                    "traits": [trait.replace("_", " ") for trait in TRAITS if number_of(trait) in s.traits[p]],
                    "moves_first": s.first == p,
                    "missed": bool(s.missed[p]),
                }
                for p, name in enumerate(self._names)
            ],
        }

    def question(self, question: int) -> str:
        return "dance" if question == DANCE_LINES else "move"

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        return (Dance if question == DANCE_LINES else Move)(move).name.lower()
