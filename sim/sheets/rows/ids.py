"""Ids and names for the rows of a table that has none."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import count

from sim.base.errors import Mistake
from sim.base.hashing import digest
from sim.sheets.cell_types import UNTICKED, is_blank, whole_number
from sim.sheets.rows.table_spec import LABELS
from sim.sheets.rows.tables import CardTable, Row

_MOST_WARNINGS = 20
_LONGEST_MADE_NAME = 60


def id_for(name: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", name.casefold())))[:70].rstrip("-") or "card"


def _name_from_values(row: Row) -> str:
    """Such as "Tier 1, points 0". It stays the same when the sheet is sorted, as the row's number would not."""
    parts = []
    for column in row.spec.columns:
        cell = row.text(column)
        if column in (*LABELS, "copies") or is_blank(cell):
            continue
        if column in row.spec.checkboxes:
            parts += [] if cell.casefold() in UNTICKED else [column]
            continue
        with suppress(Mistake):
            cell = str(whole_number(cell, -(10**9), 10**9)).replace("-", "minus ")
        parts.append(f"{column} {cell}")
    name = ", ".join(parts).replace("_", " ").capitalize() or f"Plain {row.spec.kind}"
    if len(name) <= _LONGEST_MADE_NAME:
        return name
    return f"{name[: _LONGEST_MADE_NAME - 10].rstrip()}… {digest(name, 6)}"


def make_ids(tables: Collection[CardTable], warnings: list[str]) -> None:
    """Make the ids that a table lacks from its names, and the names that it lacks from its ids or its values."""
    for table in tables:
        if table.spec.is_declared and "name" in table.absent:
            for row in table.rows:
                row.cells["name"] = row.text("id") or _name_from_values(row)
            table.absent.discard("name")
    taken = {row.text("id").casefold(): row for table in tables for row in table.rows}
    for table in tables:
        if "id" not in table.absent or "name" in table.absent:
            continue
        for row in table.rows:
            plain = id_for(" ".join(map(row.text, table.spec.id_from or ["name"])))
            made = next(key for n in count(1) if (key := f"{plain}-{n}" if n > 1 else plain) not in taken)
            if made != plain and row.text("name") and not table.spec.id_from and len(warnings) < _MOST_WARNINGS:
                other = f"row {taken[plain].place.row} has the id '{plain}', so this card's is '{made}'"
                warnings.append(f"{row.place}: {other}. Sorting would swap them, so add a column `id`, or rename one.")
            row.cells["id"] = made
            taken[made] = row
        table.absent.discard("id")
