"""A bout or a day as a person sees it. Declarations are made aloud, so nothing is hidden."""

from collections.abc import Sequence
from typing import Any

from sim.bundled_games.qi.fighters import has_declared
from sim.bundled_games.qi.narration import clock
from sim.bundled_games.qi.schema import WOUNDS
from sim.bundled_games.qi.state import (
    ABSENT,
    CONCEDED,
    DECLARE_LINES,
    DECLARING,
    ENGAGE_LINES,
    FLED,
    ORDER_LINES,
    STOP_LINES,
    TARGET_LINES,
    Declare,
)
from sim.contract.presenting import Presenter

# Each question's name, and its moves by their numbers.
_QUESTIONS = {
    DECLARE_LINES: ("declare", ("defend", "attack", "area attack", "concede", "flee")),
    TARGET_LINES: ("target", ()),
    ORDER_LINES: ("order", ("declare second", "declare first")),
    STOP_LINES: ("stop", ("fight on", "agree to stop")),
    ENGAGE_LINES: ("engage", ("start a bout", "avoid a bout")),
}


class BoutPresenter(Presenter):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        return {
            "time": clock(s.minute) if s.is_day else None,
            "fights_won": ":".join(map(str, s.bouts_won)) if s.is_day else None,
            "round": s.round_number or None,
            "rounds": s.bout_rounds,
            "declaring": self._names[s.me] if s.phase == DECLARING and not s.over else None,
            "fighters": [self._fighter(s, i) for i in range(s.fighter_count) if s.out[i] != ABSENT],
        }

    def _fighter(self, s: Any, i: int) -> dict[str, Any]:
        declared = next((deed.name.lower() for deed in Declare if has_declared(s, i, deed)), None)
        facts = {"fled": s.out[i] == FLED, "conceded": s.out[i] == CONCEDED, "shield": s.shield[i], "beast": s.beast[i]}
        wound = [f"{WOUNDS[s.wound[i]]} wound"] if s.wound[i] else []
        return {
            "player": f"player {s.side[i] + 1}",
            "name": self._names[i],
            "dice": int(s.dice[i]),
            "attack": int(s.attack[i]),
            "defence": int(s.defence[i]),
            "qi": max(0, int(s.qi[i] - s.spent[i])),
            "score": f"{s.score[i]}:{s.against[i]}",
            "declared": f"attack on {self._names[s.target[i]]}" if declared == "attack" else declared,
            "notes": [fact for fact, holds in facts.items() if holds] + wound,
        }

    def question(self, question: int) -> str:
        return _QUESTIONS[question][0]

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        return self._names[move] if question == TARGET_LINES else _QUESTIONS[question][1][move]
