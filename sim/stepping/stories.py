"""The story of a game so far. It is told only when it is asked for, by playing the same turns again with the log on."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from sim.base.errors import BadInput, refusal
from sim.compile.jit import no_jit
from sim.contract.game import Match
from sim.contract.narration import BaseNarrator, Line
from sim.stepping.stepper import Asked, Ended, Stepper

_CAUSES = "a `say` that rolls or changes something, a number past 2⁶³, or an array outside State that changes"


class _Told(NamedTuple):
    """The lines since the turn before, and the narrator and his snapshot as they then stood."""

    lines: list[Line]
    narrator: BaseNarrator
    snapshot: bytes


@dataclass(eq=False, repr=False)
class Turn:
    """The start of a game, or of a turn in which it stops or ends. `answers` are all those given in `earlier`."""

    number: int
    snapshot: bytes
    earlier: "Turn | None" = None
    answers: tuple[int, ...] = ()
    told: _Told | None = None


class Teller:
    def __init__(self, match: Match, seed: int, game: int, stepper: Stepper) -> None:
        self._match = match
        self._game = game
        self._narrator = match.narrator()
        with no_jit() if self._narrator.in_python else nullcontext():
            self.stepper = Stepper(match, seed, game) if self._narrator.in_python else stepper

    def story(self, turn: Turn, answers: tuple[int, ...], strayed: int, halt: Asked | Ended) -> list[Line]:
        """Up to `halt`, which these answers in this turn lead to."""
        turns = [turn]
        while earlier := turns[-1].earlier:
            turns.append(earlier)
        told = _Told([Line(*line) for line in self._narrator.opening()], self._narrator, self.stepper.start)
        lines = list(told.lines)
        for one in reversed(turns):
            if one.earlier:
                if one.told is None:
                    one.told = self._tell(told, one.answers, strayed, one.number - one.earlier.number, None)
                told = one.told
                lines += told.lines
        return lines + self._tell(told, answers, strayed, 1, halt).lines

    def _tell(self, before: _Told, answers: tuple[int, ...], strayed: int, turns: int, halt: object) -> _Told:
        narrator = before.narrator.fork()
        lines = list[Line]()
        playing = self.stepper.turns(before.snapshot, answers, strayed)
        for left in reversed(range(turns)):
            with narrator.listening():
                if next(playing) != (None if left else halt):
                    raise self._differs()
            lines += (Line(*line) for line in narrator.told(self.stepper.s))
        if isinstance(halt, Ended):
            lines += (Line(*line) for line in narrator.closing())
        return _Told(lines, narrator, self.stepper.snapshot())

    def _differs(self) -> BadInput:
        game = self._match.game
        how = f"in plain Python than compiled. Look for {_CAUSES}." if game.source else "in a replay than in a run."
        return refusal(game.source.path if game.source else game.name, f"game {self._game} ends differently {how}")


def as_known_to(seat: int | None, lines: list[Line]) -> list[str]:
    """Return the story as a seat may read it, or with None as someone who sees everything."""
    known = []
    for line in lines:
        if seat is None or (line.seen_by >> seat) & 1:
            known.append("  " * line.depth + line.text)
        elif line.otherwise:
            known.append("  " * line.depth + line.otherwise)
    return known
