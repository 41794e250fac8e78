"""Telling a duel from the kernel's log."""

from collections.abc import Sequence

from sim.bundled_games.pillar.state import FACE_NAMES, PEACE, STANDOFF, TOMAHAWK, Move, Note
from sim.contract.narration import DETAIL, HEADING, TURN, BaseNarrator, Lines, Told

_WEAPONS = (*FACE_NAMES, "an iron fist", "a master's knives")
_WINS = ("with a throw in the dance", "with a throw in the clash", "with the better weapon", "without bloodshed")


class Narrator(BaseNarrator):
    notes = Note

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def closing(self) -> Lines:
        if self.s.ending == PEACE:
            end = "The pipe is smoked, and the duel ends in peace."
        elif self.s.ending == STANDOFF:
            end = "Neither can end it. It is a standoff."
        else:
            end = f"{self._names[self.s.winner]} wins {_WINS[self.s.ending]}."
        return [(HEADING, "The end"), (TURN, end)]

    def first(self, p: int, *_: int) -> Told:
        return [(HEADING, "The dance"), (TURN, f"{self._names[p]} rolls higher and moves first.")]

    def lap(self, lap: int, *_: int) -> Told:
        return [(TURN, f"Lap {lap}")]

    def declares(self, p: int, face: int, *_: int) -> Told:
        return (
            f"{self._names[p]} declares a throw and rolls {FACE_NAMES[face]}{': no throw' if face != TOMAHAWK else ''}."
        )

    def throw(self, p: int, his: int, others: int, kills: int) -> Told:
        mine = self.s.modifier[p]
        theirs = self.s.modifier[1 - p]
        return f"{self._names[p]} throws: {his}{mine:+} against {others}{theirs:+}. {'A kill' if kills else 'A miss'}."

    def move(self, p: int, move: int, gap: int, earlier: int) -> Told:
        closer = "steps next to the other" if gap == 1 else "steps closer"
        deed = {Move.ATTACK: "attacks", Move.APPROACH: closer, Move.RETREAT: "steps away"}[Move(move)]
        return ([(HEADING, "After the dance")] if earlier == 0 else []) + [(TURN, f"{self._names[p]} {deed}.")]

    def exchange(self, p: int, mine: int, his: int, number: int) -> Told:
        lines = ([(HEADING, "The clash")] if number == 1 else []) + [(TURN, f"Exchange {number}")]
        for who, (face, weapon) in ((p, divmod(mine, 8)), (1 - p, divmod(his, 8))):
            counts = f", which counts as {_WEAPONS[weapon]}" if weapon != face else ""
            lines.append((DETAIL, f"{self._names[who]} rolls {FACE_NAMES[face]}{counts}."))
        return lines
