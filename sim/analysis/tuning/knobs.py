"""The numbers on a card that may be changed: its stats, and those within its text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sim.contract.design import Design
from sim.sheets.cell_types import kind_of
from sim.sheets.rows.tables import Row

_NUMBER = re.compile(r"(?<![\w.])(?<!\w-)\d{1,6}(?![\w-]|\.\d)")  # Not a part of an id, a die or a fraction.
_MOST_IN_TEXT = 8
_SIXTHS = 6
_CHANCE = "chance"
_ONCE = "once"
_FROM_ROUND = "round"  # Every game's text knows this word, and a later round can only make an ability rarer.
_LATEST_ROUND = 10


@dataclass(frozen=True)
class Knob:
    """A number in the text has its `span` there, and an amount in a cost of several resources is that `part` of it.

    Text with no number has knobs for a `clause` that could be added: a chance in sixths, `once` at 0, and the first
    round in which it works.
    """

    field: str
    value: int
    least: int
    most: int
    span: tuple[int, int] | None = None
    part: int | None = None
    clause: str = ""

    @property
    def is_in_text(self) -> bool:
        return bool(self.span or self.clause)

    @property
    def reach(self) -> range:
        """The steps that are still a small change."""
        far = _LATEST_ROUND if self.clause == _FROM_ROUND else max(4, min(abs(self.value), 10))
        return range(max(self.least - self.value, -far), min(self.most - self.value, far) + 1)

    @property
    def probes(self) -> list[int]:
        """The steps to try first. A number in the text may work either way, and the first rounds may hardly matter."""
        steps = (3, 6) if self.clause == _FROM_ROUND else (2, -2, 1, -1)
        return [step for step in steps if step in self.reach][: 2 if self.is_in_text else 1]


def knobs_of(row: Row, design: Design) -> list[Knob]:
    knobs = []
    column = row.spec.text_column
    for stat in (stat for stat in design.stats if stat.table == row.spec.name and len(stat.columns) == 1):
        name = stat.columns[0]
        kind = kind_of(row.spec.model, name)
        if name not in row.card.locked and isinstance(value := getattr(row.card, name), int) and row.text(name):
            knobs.append(Knob(name, value, min(kind.low if stat.least is None else stat.least, value), kind.high))
    for name in (name for name in row.spec.model.model_fields if name not in row.card.locked and row.text(name)):
        if resources := getattr(kind_of(row.spec.model, name), "resources", None):
            amounts = resources.amounts(row.text(name))
            parts = [part for part, amount in enumerate(amounts) if amount] or [len(amounts) - 1]
            knobs += [Knob(name, amounts[part], 0, resources.most, part=part) for part in parts]
    text = row.text(column) if column and column not in row.card.locked else ""
    numbers = list(_NUMBER.finditer(text))
    if text and not numbers:
        knobs.append(Knob(column, _SIXTHS, 1, _SIXTHS, clause=_CHANCE))
        if _ONCE not in re.findall(r"[\w-]+", text.casefold()):
            knobs.append(Knob(column, 1, 0, 1, clause=_ONCE))
        knobs.append(Knob(column, 1, 1, _LATEST_ROUND, clause=_FROM_ROUND))
    return knobs + [Knob(column, int(n[0]), min(int(n[0]), 1), 10**6, n.span()) for n in numbers[:_MOST_IN_TEXT]]


def _with_clause(text: str, knob: Knob, step: int) -> str:
    """Put a clause before the effects of each ability."""
    value = knob.value + step
    chance = Fraction(value, _SIXTHS)
    clause = {
        _CHANCE: f"on {chance.numerator} in {chance.denominator}",
        _ONCE: _ONCE,
        _FROM_ROUND: f"if round >= {value}",
    }[knob.clause]
    abilities = (part.rpartition(":") for part in re.split("[;\n]", text) if part.strip())
    return "; ".join(f"{clauses}{colon} {clause}: {effects.strip()}".strip() for clauses, colon, effects in abilities)


def cells_after(row: Row, knobs: Sequence[Knob], steps: Sequence[int]) -> dict[str, int | str]:
    """Return the cells that change."""
    cells: dict[str, int | str] = {}
    for knob, step in reversed(list(zip(knobs, steps, strict=True))):  # From the text's end, so that spans hold.
        if step and knob.clause:
            cells[knob.field] = _with_clause(str(cells.get(knob.field, row.text(knob.field))), knob, step)
        elif step and knob.span:
            text = str(cells.get(knob.field, row.text(knob.field)))
            cells[knob.field] = f"{text[: knob.span[0]]}{knob.value + step}{text[knob.span[1] :]}"
        elif step and knob.part is not None:
            resources = kind_of(row.spec.model, knob.field).resources
            amounts = resources.amounts(str(cells.get(knob.field, row.text(knob.field))))
            amounts[knob.part] += step
            cells[knob.field] = resources.rewritten(row.text(knob.field), amounts)
        elif step:
            cells[knob.field] = int(knob.value + step)
    return dict(reversed(cells.items()))


def keeps_order(row: Row, values: Mapping[str, Any], design: Design) -> Any:
    """Whether no weak value passes its strong one, or passes it further than it did. `values` may be arrays."""
    keeps: Any = True
    for weak, strong in design.ordered:
        if weak in values or strong in values:
            old_weak = getattr(row.card, weak)
            old_strong = getattr(row.card, strong)
            keeps &= values.get(weak, old_weak) - values.get(strong, old_strong) <= max(old_weak - old_strong, 0)
    return keeps


def is_allowed(row: Row, knobs: Sequence[Knob], steps: Sequence[int], design: Design) -> bool:
    """Whether an edit keeps the order of the card's values, and a build's points."""
    keeps_points = row.spec.name not in design.budgeted or sum(steps) == 0
    return keeps_points and bool(keeps_order(row, cells_after(row, knobs, steps), design))
