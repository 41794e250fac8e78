"""The numbers on a card that may be changed: its stats, and those within its text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from sim.contract.design import Design
from sim.sheets.cell_types import kind_of
from sim.sheets.rows.tables import Row

_NUMBER = re.compile(r"(?<![\w.])(?<!\w-)\d{1,6}(?![\w-]|\.\d)")  # Not a part of an id, a die or a fraction.
_MOST_IN_TEXT = 8
_SIXTHS = 6
_CHANCE = "chance"
_ONCE = "once"


@dataclass(frozen=True)
class Knob:
    """A number in the text has its `span` there, and an amount in a cost of several resources is that `part` of it.

    Text with no number has knobs for a `clause` that could be added: a chance in sixths, and `once` at 0.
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
        far = max(4, min(abs(self.value), 10))
        return range(max(self.least - self.value, -far), min(self.most - self.value, far) + 1)


def knobs_of(row: Row, design: Design) -> list[Knob]:
    knobs = []
    column = row.spec.text_column
    for stat in (stat for stat in design.stats if stat.table == row.spec.name and len(stat.columns) == 1):
        name = stat.columns[0]
        kind = kind_of(row.spec.model, stat.columns[0])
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
        knobs += [] if _ONCE in text.casefold() else [Knob(column, 1, 0, 1, clause=_ONCE)]
    return knobs + [Knob(column, int(n[0]), min(int(n[0]), 1), 10**6, n.span()) for n in numbers[:_MOST_IN_TEXT]]


def _with_clause(text: str, knob: Knob, step: int) -> str:
    """Put a clause before the effects of each ability."""
    chance = Fraction(knob.value + step, _SIXTHS)
    clause = _ONCE if knob.clause == _ONCE else f"on {chance.numerator} in {chance.denominator}"
    abilities = (part.rpartition(":") for part in text.split(";") if part.strip())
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


def is_allowed(row: Row, knobs: Sequence[Knob], steps: Sequence[int], design: Design) -> bool:
    """A weak value does not pass its strong one, and a build keeps its points."""
    cells = cells_after(row, knobs, steps)
    for names in (names for names in design.ordered if cells.keys() & names):
        old = [getattr(row.card, name) for name in names]
        first, second = (int(cells.get(name, was)) for name, was in zip(names, old, strict=True))
        if first - second > max(old[0] - old[1], 0):
            return False
    return row.spec.name not in design.budgeted or sum(steps) == 0
