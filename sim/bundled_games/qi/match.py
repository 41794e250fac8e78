"""A bout or a day that is ready to play."""

from collections.abc import Sequence
from typing import Any

from sim.base.errors import Problems
from sim.contract.design import Ideas, Lineup
from sim.contract.totals import Totals
from sim.kit.bundling import SolvedMatch


class Bout(SolvedMatch):
    @property
    def is_day(self) -> bool:
        return bool(self.content.settings.scenario == "day")

    @property
    def unsolvable(self) -> str:
        return "a day has too many positions" if self.is_day else super().unsolvable

    def can_initiate(self, fighters: Sequence[Any]) -> bool:
        """Q2, Q9, Q11, Q13."""
        settings = self.content.settings
        opening = [f for f in fighters if f.form != "beast" or settings.initiator_shield_percent == 100]
        return any(fighter.qi_spent < settings.full_qi for fighter in opening)

    def can_field(self, lineup: Lineup) -> bool:
        return self.is_day or self.can_initiate(lineup[0])

    def ideas(self) -> Ideas:
        """A line for each round, lead and declaration that a fighter can face, after some broader ones."""
        faced = ["other_attacks", "other_defends", "not other_attacks and not other_defends"]
        rounds = range(1, self.content.settings.rounds + 1)
        times = [f"round = {r} and lead = {lead}" for r in rounds for lead in range(1 - r, r)]
        broad = ["lead > 0", "lead < 0", "rounds_left = 0", "attackers > 1", "other_flees", "other_shielded", *faced]
        situations = [*broad, *times, *(f"{time} and {other}" for time in times for other in faced)]
        breaks = [f"round = {r} and lead = {lead}" for r in rounds[:-1] for lead in range(-r, r + 1)]
        lines = {
            "declare": ["area", *(f"if {when}: {deed}" for when in situations for deed in ("attack", "defend"))],
            "order": ["first", *(f"if {when}: {order}" for when in breaks for order in ("first", "second"))],
            "stop": ["if lead > 0: stop"],
            "target": ["-other_defence", "other_attackers", "other_attacks and not attacked_by_other", "other_against"],
            "engage": ["if qi < 2: avoid", "if wound > 1: avoid"],
        }
        return Ideas(lines, scores=("target",))

    def check_seating(self, problems: Problems) -> None:
        super().check_seating(problems)
        if self.content.settings.rounds < self.content.settings.light_from:
            doubt = "A bout has fewer `rounds` than `light_from`, so there are no light wounds and no feeding."
            self.doubts.append(doubt)
        for row in self.content.rows:
            if row.card and row.card.kind == "hunter" and row.card.form != "human":
                problems.add(row.at("form"), "only an okami changes form. Leave it empty, or change the kind.")
        if self.sides[0].fighters and not self.is_day and not self.can_initiate(self.sides[0].fighters):
            message = "the first player opens with an attack, which takes qi and a form that is not beast."
            problems.add(self.players[0].place, f"{message} Name this side second.")

    def _as_it_plays(self, fighter: Any) -> tuple[Any, ...]:
        """Return what bears on a fighter's chances in a bout. His kind does only if a strategy asks about it."""
        kind = fighter.kind if "okami" in self.read_by_lines else None
        is_beast = fighter.form == "beast"
        return fighter.rank, fighter.attack, fighter.defence, fighter.wound, fighter.qi_spent, is_beast, kind

    def wins_by_order(self, totals: Totals) -> list[int]:
        """The first initiates. That can be told from the fighters only if they are alike, as are their bots."""
        first, second = ([self._as_it_plays(fighter) for fighter in side.fighters] for side in self.sides)
        alike = first == second and self.players[0].as_data() == self.players[1].as_data()
        return [totals.wins[0], totals.wins[1]] if alike and not self.is_day else []
