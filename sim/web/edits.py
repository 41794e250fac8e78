"""An edit whose effect the page shows: a save, or a variant that was typed on the page."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from sim.analysis.comparing.comparison import Comparison
from sim.analysis.runs.results import AnalysisData
from sim.base.errors import Problem, hint, quoted, refusal
from sim.contract.game import Match
from sim.loading.matches import varied
from sim.rendering.card_places import own_columns
from sim.sheets.cell_types import OneOf, kind_of
from sim.sheets.rows.tables import Row

MOST_VARIANTS = 12
MOST_CHANGES = 24
WHAT_IF = "What if"


@dataclass(eq=False)
class Edit:
    """A save or a variant, with what has been measured of it.

    `stages` counts those that have been measured, and `result` is of the last. A variant has its `changes`.
    """

    comparison: Comparison | None
    changes: dict[str, str] = field(default_factory=dict)
    number: int = 0
    stages: int = 0
    result: AnalysisData | None = None
    faults: tuple[Problem, ...] = ()
    time: str = field(default_factory=lambda: time.strftime("%H:%M:%S"))
    is_overtaken: bool = False  # A later save has edited the same card, or the rules.

    def overlaps(self, later: Comparison) -> bool:
        assert self.comparison
        ours, theirs = ({edit["id"] for edit in one.edits} for one in (self.comparison, later))
        return bool(ours & theirs or theirs - set(later.cards))


def open_settings(match: Match) -> dict[str, tuple[str, ...]]:
    """List the settings that the page may change, each with its choices if it has any.

    One of free text might name a file.
    """
    model = type(match.content.settings)
    settings = {}
    for name, value in match.content.settings:
        if isinstance(kind := kind_of(model, name), OneOf) or isinstance(value, int | float):
            settings[name] = tuple(map(str, kind.choices)) if isinstance(kind, OneOf) else ()
    return settings


def open_fields(row: Row) -> list[str]:
    """List the fields that the page may change. Of a line of a deck list, that is only the copies."""
    return ["copies"] if row.spec.id_from else own_columns(row)


def checked_changes(match: Match, changes: Any) -> dict[str, str]:
    if not (isinstance(changes, dict) and changes and all(isinstance(one, str | int) for one in changes.values())):
        raise refusal(WHAT_IF, "nothing is changed. Change a value first.")
    if len(changes) > MOST_CHANGES:
        raise refusal(WHAT_IF, f"a variant may change {MOST_CHANGES} values. For more, edit a copy of your file.")
    cells = (f"{row.card.id}.{name}" for row in match.content.rows for name in open_fields(row))
    known = {*cells, *open_settings(match)}
    for key in (key for key in changes if key not in known):
        raise refusal(WHAT_IF, f"{quoted(key)} cannot be changed here. {hint(key, sorted(known))}")
    return {key: str(value) for key, value in changes.items()}


def comparison_for(match: Match, changes: Mapping[str, str]) -> Comparison:
    """A variant is held to all that a saved file is, since it may be downloaded as one."""
    after = varied(match, changes, option=f"{WHAT_IF},", what_if=False)
    after.verify()
    return Comparison(match, after, [])


def ranked(variants: list[Edit]) -> list[tuple[Edit, int | None]]:
    """Each with its rank, from the one that brings its cards nearest to fair.

    One has none if it rates no card, if its figures are rougher than the others', or if it is too close to call.
    """
    rated = {one: one.result for one in variants if one.result and one.result.nearer is not None}
    skilled = any(result.skilled for result in rated.values())
    order = sorted((one for one in rated if rated[one].skilled == skilled), key=lambda one: -rated[one].nearer)
    close = {
        one
        for pair in pairwise(order)
        if rated[pair[0]].nearer - rated[pair[1]].nearer <= math.hypot(*(rated[one].doubt for one in pair))
        for one in pair
    }
    ranks = {one: rank if len(order) > 1 and one not in close else None for rank, one in enumerate(order, 1)}
    return [*((one, None) for one in reversed(variants) if one not in ranks), *ranks.items()]
