"""A conflict as a person sees it. Nothing is hidden."""

from collections.abc import Sequence
from typing import Any

from sim.bundled_games.fudge.state import ACTION_LINES, ALLY_LINES, SPEND_LINES, TARGET_LINES
from sim.contract.presenting import Presenter

# Each question's name, and its moves by their numbers.
QUESTIONS = {
    ACTION_LINES: ("action", ("ordinary action", "pure attack", "pure defence", "rescue an ally")),
    SPEND_LINES: ("spend", ("lower an enemy's standing", "raise your own standing")),
    TARGET_LINES: ("target", ()),
    ALLY_LINES: ("ally", ()),
}


class ConflictPresenter(Presenter):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        return {
            "round": s.rounds,
            "acting": None if s.over else self._names[s.me],
            "drops_out_at": s.terrible,
            "sides": [self._side(s, i) for i in s.order[: s.side_count].tolist()],
        }

    def _side(self, s: Any, i: int) -> dict[str, Any]:
        return {
            "player": f"player {s.team[i] + 1}",
            "name": self._names[i],
            **{name: int(getattr(s, name)[i]) for name in ("level", "standing", "cap", "cover", "wound")},
            "state": "out" if not (s.fighting >> i) & 1 else "has acted" if (s.acted >> i) & 1 else "to act",
        }

    def question(self, question: int) -> str:
        return QUESTIONS[question][0]

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        if question in (TARGET_LINES, ALLY_LINES):
            return f"{self._names[move]} (standing {s.standing[move]:+})"
        return QUESTIONS[question][1][move]
