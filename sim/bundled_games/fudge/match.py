"""A conflict that is ready to play."""

from sim.base.errors import Problems, hint, quoted
from sim.contract.capabilities import Tables, Warns
from sim.contract.design import Ideas
from sim.kit.fighter_match import FighterMatch


class Conflict(FighterMatch, Warns):
    def check_seating(self, problems: Problems) -> None:
        rows = self.content.rows_of("sides")
        known = [row.text("id").casefold() for row in rows]
        for row in rows:
            if not (self.content.whole and row.card and row.card.target):
                continue
            who = row.card.target.casefold()
            if who not in known:
                problems.add(row.at("target"), f"there is no side {quoted(who)}. {hint(who, known)}")
            elif who == row.card.id.casefold():
                problems.add(row.at("target"), "a side cannot aim at itself. Name an enemy.")
        super().check_seating(problems)

    def first_steps(self) -> list[tuple[int, int]]:
        """Return each side's level and standing, with its circumstances and its numbers."""
        settings = self.content.settings
        numbers_bonus = self.declared.modules[-1].numbers_bonus
        steps = []
        for _, side in self.seated:
            bonus = numbers_bonus(side.count, settings.scale, settings.numbers_percent)
            level = side.level + side.level_circumstances + bonus
            standing = side.standing + side.standing_circumstances + bonus
            steps.append((level, standing))
        return steps

    def ideas(self) -> Ideas:
        margins = [f"{whose}margin {test} {n}" for whose in ("", "target_") for test in ("<=", ">=") for n in (0, 2, 4)]
        last = [f"enemies_to_act = 0 and {margin}" for margin in margins]
        times = [*margins, *last, "level < target_level", "level < 0", "standing >= cap", "not improved"]
        lines = {
            "action": [f"if {when}: {deed}" for when in times for deed in ("attack", "defend", "ordinary")],
            "spend": [f"if {when}: {whom}" for when in margins for whom in ("self", "enemy")],
            "target": ["-target_margin", "target_level", "2 * target_aims_at_me", "9 * (target_margin > 0)"],
            "ally": ["-ally_margin", "ally_level"],
        }
        lines["action"] += [f"if ally_margin <= {n} and margin > 1: rescue" for n in (0, 2)]
        return Ideas(lines, scores=("target", "ally"))

    def warnings(self, tables: Tables) -> list[str]:
        at_first = [standing <= self.content.settings.terrible for _, standing in self.first_steps()]
        cannot_fight = tables["sides"].unfit if "sides" in tables else at_first
        unfit = [name for name, cannot in zip(self.fighter_names, cannot_fight, strict=True) if cannot]
        return [f"These start at Terrible or worse, and cannot fight (F5): {', '.join(unfit)}."] if unfit else []
