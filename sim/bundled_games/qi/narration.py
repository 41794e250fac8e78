"""Telling a bout or a day from the kernel's log."""

from collections.abc import Sequence

from sim.bundled_games.qi.schema import WOUNDS
from sim.bundled_games.qi.state import CONCEDED, FLED, NO_BOUT, SPARRED, Declare, Note, Order
from sim.contract.narration import HEADING, TURN, BaseNarrator, Lines, Told, counted

_HOW = ("on rounds", "as the other side has fled", "by concession", "as both agree to stop", "by surprise")
_MEETINGS = ("a fight", "sparring", "neither side starts a bout", "someone is out of bouts", "nobody is about")


def clock(minute: int) -> str:
    return f"{minute // 60}:{minute % 60:02}"


class Narrator(BaseNarrator):
    notes = Note

    def __init__(self, names: Sequence[str], players: Sequence[str]) -> None:
        self._names = names
        self._players = [player.capitalize() for player in players]
        self._faces: list[int] = []

    def closing(self) -> Lines:
        if not self.s.is_day:
            return []
        result = f"{self._players[self.s.winner]} wins the day" if self.s.winner >= 0 else "The day is drawn"
        score = f"{self.s.bouts_won[0]}:{self.s.bouts_won[1]}"
        return [(HEADING, "The end of the day"), (TURN, f"{result}, with fights won {score}.")]

    def shield(self, i: int, *_: int) -> Told:
        return [(TURN, f"{self._names[i]} has a shield raised.")]

    def surprise(self, i: int, t: int, answered: int, _: int) -> Told:
        reply = "answers in time" if answered else "is too slow to answer"
        return [(TURN, f"{self._names[i]} attacks by surprise, and {self._names[t]} {reply}.")]

    def round(self, number: int, *_: int) -> Told:
        return [(TURN if self.s.is_day else HEADING, f"Round {number}")]

    def declares(self, i: int, action: int, t: int, _: int) -> Told:
        deeds = ("defends", f"attacks {self._names[t]}", "makes an area attack", "concedes", "flees")
        return f"{self._names[i]} {deeds[Declare(action)]}."

    def die(self, face: int, *_: int) -> Told:
        self._faces.append(face)
        return None

    def roll(self, i: int, modifier: int, penalty: int, total: int) -> Told:
        faces = " and ".join(map(str, self._faces))
        self._faces = []
        changes = (f", {modifier:+}" if modifier else "") + (f", -{penalty} for a wound" if penalty else "")
        return f"{self._names[i]} rolls {faces}{changes}: {total}."

    def hit(self, i: int, t: int, *_: int) -> Told:
        return f"{self._names[i]} hits {self._names[t]}."

    def holds(self, t: int, i: int, *_: int) -> Told:
        return f"{self._names[t]} holds off {self._names[i]}."

    def chase(self, t: int, i: int, caught: int, _: int) -> Told:
        return f"{self._names[i]} {'catches' if caught else 'fails to catch'} {self._names[t]}."

    def scores(self, i: int, score: int, against: int, out: int) -> Told:
        gone = {FLED: ", having fled", CONCEDED: ", having conceded"}.get(out, "")
        return f"{self._names[i]} stands at {score}:{against}{gone}."

    def interrupted(self, *_: int) -> Told:
        return "The bout is interrupted, and is scored as it stands."

    def toss(self, side: int, *_: int) -> Told:
        return f"{self._players[side]} wins the roll for the choice of order."

    def order(self, side: int, choice: int, *_: int) -> Told:
        return f"{self._players[side]} chooses to declare {Order(choice).name.lower()}."

    def bout_ends(self, ending: int, winner: int, *_: int) -> Told:
        if ending == NO_BOUT:
            result = "Nobody attacks, so there is no bout."
        else:
            result = f"{self._players[winner]} wins {_HOW[ending]}." if winner >= 0 else "The bout is drawn."
        return ([(HEADING, "The end")] if not self.s.is_day else []) + [(TURN, result)]

    def damage(self, i: int, level: int, bodily: int, hits: int) -> Told:
        if not hits:
            return f"{self._names[i]} is unharmed."
        return (
            f"{self._names[i]} took {counted(hits, 'hit')}: {WOUNDS[level]} damage{', unseen' if not bodily else ''}."
        )

    def meeting(self, minute: int, outcome: int, initiator: int, _: int) -> Told:
        begun = f", begun by {self._players[initiator].lower()}" if outcome <= SPARRED else ""
        return [(HEADING, f"At {clock(minute)} the sides cross paths: {_MEETINGS[outcome]}{begun}")]

    def feeds(self, i: int, t: int, *_: int) -> Told:
        return f"{self._names[i]} feeds on {self._names[t]}, and has full qi again."

    def canteen(self, i: int, until: int, *_: int) -> Told:
        return f"{self._names[i]} is empty, and is away in the canteen until {clock(until)}."

    def condition(self, i: int, qi: int, wound: int, bouts: int) -> Told:
        hurt = f"a {WOUNDS[wound]} wound" if wound else "no wound"
        return f"{self._names[i]} has {qi}/{self.s.full_qi} qi and {hurt}, after {counted(bouts, 'bout')}."
