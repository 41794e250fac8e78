"""Telling a chapter from the kernel's log."""

from collections.abc import Sequence

from sim.bundled_games.uprising.kernel.codes import DOOM, DRAW, ROUT, UNFINISHED, Count, Effect, Note, Stance
from sim.bundled_games.uprising.packing import Move, Wave
from sim.bundled_games.uprising.schema import CHANGEABLE_STATS, STARTS, VIRTUES, Fighter
from sim.contract.narration import HEADING, TURN, BaseNarrator, Lines, Told, counted
from sim.contract.presenting import told_apart

_STATS = [stat.replace("_", " ") for stat in CHANGEABLE_STATS]
CONDITION_NAMES = (
    *("doomed", "petrified", "asleep", "confused", "silenced", "blind", "poisoned", "disabled", "calm", "behind"),
    *(f"{change} in {stat}" for change in ("raised", "lowered") for stat in _STATS),
)
_BREAKS = {Count.BREAKS_BY_VIRTUE: "by virtue", Count.BREAKS_BY_WOUNDS: "by wounds", Count.BREAKS_CALLED: "called"}


def _successes(number: int) -> str:
    return counted(number, "success", "successes")


class Narrator(BaseNarrator):
    notes = Note

    def __init__(
        self, party: Sequence[Fighter], waves: Sequence[Wave], moves: Sequence[Move], players: Sequence[str]
    ) -> None:
        self._party = party
        self._waves = waves
        self._moves = moves
        self._players = players
        self._names: list[str] = []

    def closing(self) -> Lines:
        if self.s.ending in (DRAW, UNFINISHED):
            end = "Neither side is left. It is a draw." if self.s.ending == DRAW else "The fight is unfinished."
        else:
            fate = "dead, fled or won over" if self.s.ending == ROUT else "dead"
            end = f"The side of {self._players[self.s.winner]} wins: its foes are all {fate}."
        return [(HEADING, "The end"), (TURN, end)]

    def _named(self, move: int) -> str:
        name = self._moves[move].name
        form = self._moves[move].form
        return f"A {form} of {name}" if "potion" in form else name

    def fight(self, number: int, *_: int) -> Told:
        wave = self._waves[number]
        heroes = len(self._party)
        self._names = told_apart([fighter.name for fighter in (*self._party, *wave.fighters)])
        listed = [f"{name} (health {health})" for name, health in zip(self._names, self.s.full_health, strict=False)]
        return [
            (HEADING, f"Fight {number + 1}: {wave.name}, starting {STARTS[self.s.fight_start[number]]}"),
            (TURN, f"For {self._players[0]}: {', '.join(listed[:heroes])}."),
            (TURN, f"For {self._players[1]}: {', '.join(listed[heroes:])}."),
        ]

    def fight_won(self, *_: int) -> Told:
        return [(HEADING, "Between fights"), (TURN, "The fight is won, and the party's health is restored.")]

    def round(self, number: int, *_: int) -> Told:
        return [(HEADING, f"Round {number}")]

    def turn(self, i: int, health: int, conditions: int, _: int) -> Told:
        facts = [f"health {health}", *(name for bit, name in enumerate(CONDITION_NAMES) if (conditions >> bit) & 1)]
        return [(TURN, f"{self._names[i]} ({', '.join(facts)})")]

    def limit_break(self, i: int, kind: int, *_: int) -> Told:
        return f"A limit break, {_BREAKS[Count(kind)]}."

    def stance(self, i: int, stance: int, n: int, _: int) -> Told:
        kind = "Offensive stance" if stance == Stance.OFFENSIVE else f"Stance of {Stance(stance).name.lower()} defence"
        return f"{kind}, by {n}."

    def move(self, i: int, move: int, roll: int, targets: int) -> Told:
        effect = self._moves[move].effect
        if effect >= Effect.DEFEND:
            return f"{self._named(move)}{f': +{roll}' if effect == Effect.DEFEND else ''}."
        whom = ", ".join(name for t, name in enumerate(self._names) if (targets >> t) & 1)
        aimed = f" on {whom}" if effect < Effect.VANISH else ""
        return f"{self._named(move)}{aimed}: {_successes(roll & 255)} on {counted(roll >> 8, 'die', 'dice')}."

    def closes(self, i: int, target: int, *_: int) -> Told:
        return f"Closes in on {self._names[target]}."

    def guards(self, i: int, ward: int, rear: int, _: int) -> Told:
        return f"Guards the {'rear' if rear else 'front'} of {self._names[ward]}."

    def covers(self, guard: int, ward: int, *_: int) -> Told:
        return f"{self._names[guard]} takes it for {self._names[ward]}."

    def defence(self, i: int, dice: int, rolled: int, _: int) -> Told:
        return f"{self._names[i]} opposes it with {_successes(rolled)} on {counted(dice, 'die', 'dice')}."

    def unaffected(self, i: int, *_: int) -> Told:
        return f"It has no effect on {self._names[i]}."

    def damage(self, i: int, damage: int, health: int, poison: int) -> Told:
        return f"{self._names[i]} takes {damage}{' from poison' if poison else ''}, and has {health} left."

    def healed(self, i: int, amount: int, health: int, revived: int) -> Told:
        return f"{self._names[i]} {'is revived with' if revived else f'regains {amount}, and has'} {health} health."

    def falls(self, i: int, *_: int) -> Told:
        return f"{self._names[i]} falls."

    def gains(self, i: int, condition: int, turns: int, _: int) -> Told:
        lasting = "to die in" if condition == DOOM else "for"
        return f"{self._names[i]} is {CONDITION_NAMES[condition]} {lasting} {counted(turns, 'turn')}."

    def loses(self, i: int, condition: int, struck: int, _: int) -> Told:
        return "Doom strikes." if struck else f"{self._names[i]} is no longer {CONDITION_NAMES[condition]}."

    def virtue(self, i: int, virtue: int, points: int, total: int) -> Told:
        gained = counted(points, "limit point")
        return f"{self._names[i]} gains {gained} by {VIRTUES[virtue]}, and has {total}." if points else None

    def stolen(self, i: int, move: int, *_: int) -> Told:
        return f"{self._named(move)} is stolen from {self._names[i]}."

    def disarmed(self, i: int, weapon: int, *_: int) -> Told:
        return f"{self._names[i]} loses a {_STATS[weapon]} weapon."

    def won_over(self, i: int, side: int, *_: int) -> Told:
        return f"{self._names[i]} goes over to {self._players[side]}."

    def leaves(self, i: int, *_: int) -> Told:
        return f"{self._names[i]} gets away."
