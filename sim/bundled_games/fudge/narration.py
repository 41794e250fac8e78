"""Telling a conflict from the kernel's log."""

from collections.abc import Sequence

from sim.bundled_games.fudge.ladder import named
from sim.bundled_games.fudge.state import DRAW, UNFINISHED, Note
from sim.contract.narration import HEADING, TURN, BaseNarrator, Lines, Told, counted

_ACTIONS = ("an ordinary action", "a pure attack", "a pure defence", "a rescue")


class Narrator(BaseNarrator):
    notes = Note

    def __init__(self, names: Sequence[str], players: Sequence[str]) -> None:
        self._names = names
        self._players = players
        self._levels = [0] * len(names)

    def opening(self) -> Lines:
        return [(HEADING, "The sides")]

    def closing(self) -> Lines:
        endings = {DRAW: "Nobody stands. It is a draw.", UNFINISHED: "The conflict is unfinished."}
        end = endings.get(self.s.ending) or f"The team of {self._players[self.s.winner]} wins."
        wounds = zip(self._names, self.s.wound, strict=False)
        return [(HEADING, "The end"), (TURN, end), *((TURN, f"{name} has a wound of {n}.") for name, n in wounds if n)]

    def start(self, i: int, level: int, standing: int, cover: int) -> Told:
        self._levels[i] = level
        facts = f"level {named(level)}, standing {named(standing)}" + (f", with {cover} from cover" if cover else "")
        return [(TURN, f"{self._names[i]}, for {self._players[self.s.team[i]]}: {facts}.")]

    def unfit(self, i: int, *_: int) -> Told:
        return [(TURN, f"{self._names[i]} cannot fight at all.")]

    def round(self, number: int, *_: int) -> Told:
        return [(HEADING, f"Round {number}")]

    def fronts(self, i: int, fronts: int, level: int, standing: int) -> Told:
        self._levels[i] = level
        return [(TURN, f"{self._names[i]} has {counted(fronts, 'front')}: level {level:+}, standing {standing:+}.")]

    def roll(self, i: int, action: int, rating: int, dice: int) -> Told:
        parts = f"level {self._levels[i]:+}, " + (f"rating {rating:+}, " if rating else "") + f"dice {dice:+}"
        return [(TURN, f"{self._names[i]}, {_ACTIONS[action]}: {parts}. {named(self._levels[i] + rating + dice)}.")]

    def standing(self, i: int, change: int, standing: int, _: int) -> Told:
        return f"{self._names[i]} {'rises' if change > 0 else 'falls'} to {standing:+}." if change else None

    def cover(self, i: int, standing: int, *_: int) -> Told:
        return f"{self._names[i]} leaves cover for good, and falls to {standing:+}."

    def blow(self, i: int, *_: int) -> Told:
        return f"A blow lands on {self._names[i]}."

    def improves(self, i: int, cap: int, *_: int) -> Told:
        return f"The cap of {self._names[i]} rises to {cap:+}."

    def capped(self, i: int, cap: int, *_: int) -> Told:
        return [(TURN, f"{self._names[i]} falls back to the cap, {cap:+}.")]

    def will(self, i: int, wound: int, dice: int, goes_on: int) -> Told:
        roll = f"will {self.s.will[i]:+}, wound {wound}, dice {dice:+}"
        return [(TURN, f"{self._names[i]} rolls to go on ({roll}), and {'does' if goes_on else 'fails'}.")]

    def drops(self, i: int, standing: int, wound: int, _: int) -> Told:
        return [(TURN, f"{self._names[i]} drops out at {standing:+}, with a wound of {wound}.")]
