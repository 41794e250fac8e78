"""Which unclear rules actually matter?"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.analysis.metrics import Pairing, shown
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.seating import settled
from sim.base.errors import BadInput
from sim.contract.game import Match
from sim.contract.sections import Column, Effects, Section
from sim.loading.matches import varied
from sim.running.sampler import Sampler, blocks
from sim.sheets.cell_types import OneOf, kind_of

SECTION = Section(
    "rulings",
    "Rulings, by how much they change the game",
    "Each switch flipped in turn, with the metric that it moves most. A rate's change is in points, and any other is "
    "in percent of the old value. It is 0 where chance explains every change.",
    "rulings",
    (
        Column("flip", "Flip", about="The setting, and the other value that was tried."),
        Column("change", "Change", "relative", about="How far it moves that figure."),
        Column("label", "Moves most", about="The figure that it changes most."),
        Column("before", "Before", "metric"),
        Column("after", "After", "metric"),
        Column(
            "low",
            "95% interval of the difference",
            "changes",
            about="The range in which After less Before very likely lies.",
        ),
        Column("meaning", "Meaning", wide=True, about="What the setting decides, after the number of its rule."),
    ),
    Effects(("flip",), "change", "Change, in points or percent", interval=("change_low", "change_high")),
)


def _flips(match: Match) -> Iterator[tuple[str, str, str]]:
    """Each setting with its present value, and another."""
    settings = match.content.settings
    for name in type(settings).model_fields:
        kind = kind_of(type(settings), name)
        now = str(getattr(settings, name)).lower()
        values = match.game.design.rulings.get(name, kind.choices if isinstance(kind, OneOf) else ())
        yield from ((name, now, str(value)) for value in values if str(value) != now)


def _units(changes: pd.DataFrame) -> "pd.Series[float]":
    """What a change is a share of: 1 for a rate, and else the old value, or the new if the old was 0."""
    return changes.before.where(changes.before != 0, changes.after).abs().where(~changes.is_rate, 1)


def _largest(changes: pd.DataFrame) -> dict[Any, Any]:
    """Return the metric that clearly moved most, with that `change` in its units, and its size as the `impact`."""
    units = _units(changes)
    shares = (changes.difference / units).where(changes.moved, 0)
    most = int(shares.abs().argmax())
    top = changes.iloc[most]
    change = shares.iloc[most]
    reach = (top.high - top.low) / 2 / units.iloc[most] if change else 0
    figures: dict[Any, Any] = {}
    for key, size in (("impact", abs(change)), ("change", change)):
        figures |= {key: size, f"{key}_low": size - reach, f"{key}_high": size + reach}
    return figures | top.drop(["main", "moved"]).to_dict() | {"moved": int(changes.moved.sum())}


def rulings(match: Match, sampler: Sampler, games: int) -> Found:
    (match,) = settled(match)  # Training for each flip would change `expert`'s play, and the flip would get the blame.
    others = {}
    warnings = []
    for name, now, value in _flips(match):
        try:
            others[name, now, value] = varied(match, {name: value})
        except BadInput as error:
            warnings.append(f"{name}={value} cannot be played here. {error}")
    pairings = {flip: Pairing(sampler, match, other) for flip, other in others.items()}
    for block in blocks(range(games)):
        usual = sampler.outcomes(match, block)
        for flip, pairing in pairings.items():
            pairing.add(block, usual, sampler.outcomes(others[flip], block))
    rows = []
    for (name, now, value), pairing in pairings.items():
        meaning = type(match.content.settings).model_fields[name].description or ""
        named = {"setting": name, "present": now, "value": value, "flip": f"{name}={value}", "meaning": meaning}
        largest = _largest(pairing.changes(0.05 / len(pairings)))
        rows.append(named | largest | {"winners_changed": pairing.winners_changed / games})
    if not rows:
        return Found("This game has no switches to flip.", [], {}, (), {"games": games}, warnings)
    table = pd.DataFrame(rows).sort_values("impact", ascending=False, kind="stable", ignore_index=True)
    top = table.iloc[0]
    idle = table.groupby("setting", sort=False).impact.max().loc[lambda impact: impact == 0].index
    finding = f"No switch changes these players' games by more than chance explains in {games:,} of them."
    if top.impact:
        change = f"from {shown(top.before, top.is_rate)} to {shown(top.after, top.is_rate)}"
        finding = f"Settle {top.setting} first: with {top.value} instead of {top.present}, '{top.label}' goes {change}."
    notes = []
    if top.impact and len(idle):
        notes.append(f"Nothing measurable hangs on {listed(idle, 8)}, at least for these players.")
    return Found(finding, notes, {"rulings": table}, (SECTION,), {"games": games}, warnings)
