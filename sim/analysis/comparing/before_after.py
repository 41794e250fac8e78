"""The power of edited cards before and after the edit, first roughly and then more sharply."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from sim.analysis.comparing.comparison import Comparison, clearly_moved
from sim.analysis.comparing.contrast import Contrast
from sim.analysis.metrics import shown
from sim.analysis.rating import flags as flagging
from sim.analysis.rating.power import ALPHA, power_table
from sim.analysis.rating.rating import Rating, power_rows
from sim.analysis.rating.ways import IN_LINE, TAKEN, USUAL_TOLERANCE, joined, with_verdicts
from sim.analysis.shared.found import Found
from sim.analysis.shared.seating import (
    as_rated,
    covers,
    expert_file,
    learns,
    parent_of,
    practised,
    settled,
    strategies_at,
    trainings_for,
    with_expert,
)
from sim.analysis.tuning.mending import excess_of
from sim.base.statistics import Z95
from sim.contract.capabilities import all_meet_all
from sim.contract.game import Match
from sim.contract.narration import counted
from sim.contract.sections import Column, Section
from sim.running.sampler import Sampler

_ROUGH_GAMES = 2000
_MIDDLE_SHARE = 6
_MOST_MOVED = 5
_MOST_TOLD = 3
_CARDS = Section(
    "cards",
    "Power before and after",
    "",
    "cards",
    (
        Column("name", "Card"),
        Column("before", "Before", "points", about="What having the card did to the chance of winning, in points."),
        Column("effect", "After", "points", about="What it does with the edit."),
        Column("verdict", "Verdict"),
        Column("low", "95% interval", "margins"),
        Column("note", "Note", about="Any other way in which it is out of line, or that it is new or removed."),
    ),
)
_MOVED = Section(
    "moved",
    "What moved",
    "",
    "moved",
    (
        Column("label", "What"),
        Column("before", "Before", "metric"),
        Column("after", "After", "metric"),
        Column("low", "95% interval of the change", "changes", about="The change of a rate is in points."),
    ),
)


class Stage(NamedTuple):
    """In one that is not `skilled`, `expert` has not yet adapted to the edit."""

    games: int
    skilled: bool


def stages_for(match: Match, games: int) -> list[Stage]:
    rough = min(games, _ROUGH_GAMES * (10 if all_meet_all(match) else 1))
    return list(
        dict.fromkeys([Stage(rough, False), Stage(max(games // _MIDDLE_SHARE, rough), True), Stage(games, True)])
    )


def _bots(match: Match, before: Match, stage: Stage) -> list[Match]:
    table = as_rated(match)
    if not learns(table) or covers(parent_of(table), table):
        return settled(table)
    earlier = as_rated(before)
    if match is before or not learns(earlier):
        return settled(table, trainings_for(stage.games) if stage.skilled else 1)
    if stage.skilled:
        return practised(earlier, table, trainings_for(stage.games))
    return [with_expert(table, expert_file(earlier))]


def _ways(edit: Comparison, match: Match, sampler: Sampler, stage: Stage) -> pd.DataFrame:
    there = [row.card.id for row in match.content.rows if row.card.copies and row.card.id.casefold() in edit.cards]
    if not (there and match.game.has_power):
        return joined([])
    rating = Rating(
        _bots(match, edit.before, stage), sampler, there, aside=not stage.skilled, is_rough=not stage.skilled
    )
    rating.extend(range(stage.games))
    if not len(ways := rating.together(ALPHA)):
        return ways
    return with_verdicts(ways, USUAL_TOLERANCE).assign(unused=ways.id.isin(rating.unused()))


def _cards(edit: Comparison, old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    before, after = (
        {row["id"].casefold(): row for row in (power_table(ways).to_dict("records") if len(ways) else ())}
        for ways in (old, new)
    )
    flags = flagging.general(flagging.flags_in(new)).to_dict("records") if len(new) else []
    rows = []
    for card in (card for card in edit.cards if card in before or card in after):
        row = {"id": card, "name": edit.names[card], "before": before.get(card, {}).get("effect")}
        row |= {key: after.get(card, {}).get(key) for key in ("effect", "low", "high", "verdict")}
        if row["verdict"] == "fair" and pd.notna(after[card].get(TAKEN)):
            row["verdict"] = IN_LINE
        notes = [] if card in before and card in after else [f"It is {edit.cards[card]}."]
        for flag in [flag for flag in flags if flag["id"].casefold() == card and flag["way"]][:1]:
            also = "also " if flag["verdict"] == row["verdict"] != "dead" else ""
            notes.append(f"It is {also}{flagging.in_a_word(flag['verdict'])}: {flagging.figure_of(flag)}.")
        if card in after and new.unused[new.id.str.casefold() == card].any():
            notes.append("An ability of it never fired in these games, so they say nothing of that.")
        rows.append(row | {"note": " ".join(notes)})
    table = pd.DataFrame(rows, columns=["id", "name", "before", "effect", "low", "high", "verdict", "note"])
    return table if any(table.note) else table.drop(columns="note")


def _nearer(old: pd.DataFrame, new: pd.DataFrame) -> tuple[float | None, float]:
    """How much nearer to fair it brings its cards, all together, and how much of that chance could explain.

    A card that is on one side only counts by how far it is beyond the tolerance there.
    """
    if old.empty and new.empty:
        return None, 0
    before, after = (
        excess_of(ways, USUAL_TOLERANCE).clip(lower=-USUAL_TOLERANCE).to_dict() if len(ways) else {}
        for ways in (old, new)
    )
    gain = sum(before[card] - after[card] for card in before.keys() & after.keys())
    gain += sum(max(before[card], 0) for card in before.keys() - after.keys())
    gain -= sum(max(after[card], 0) for card in after.keys() - before.keys())
    variance = sum((power_rows(ways).error ** 2).sum() for ways in (old, new) if len(ways))
    return float(gain), float(Z95 * variance**0.5)


def _of_card(row: Any, errors: pd.Series) -> str:
    """Say what the edit did to one card, or nothing if that is not clear."""
    verdict = flagging.in_a_word(row.verdict) if row.verdict in ("fair", IN_LINE, *flagging.FLAGGED) else ""
    if pd.isna(row.effect):
        return f"{row.name} is gone"
    if pd.isna(row.before):
        return f"{row.name} is new" + (f", and {verdict}" if verdict else "")
    change = 100 * (row.effect - row.before)
    if abs(change) <= 100 * Z95 * errors[row.id] or round(change) == 0:
        return ""
    size = f"about {counted(round(abs(change)), 'point')} {'stronger' if change > 0 else 'weaker'}"
    return f"{row.name} is {size}" + (f", and now {verdict}" if verdict else "")


def _headline(cards: pd.DataFrame, sides: list[pd.DataFrame], moved: pd.DataFrame, is_identical: bool) -> str:
    if is_identical and cards.before.equals(cards.effect):
        return "No change: the games are just the same."
    rows = pd.concat([power_rows(ways) for ways in sides if len(ways)]) if len(cards) else None
    errors = pd.Series() if rows is None else (rows.error**2).groupby(rows.id.str.casefold()).sum() ** 0.5
    if told := [text for row in cards.itertuples() if (text := _of_card(row, errors))]:
        more = f" {counted(len(told) - _MOST_TOLD, 'more card')} changed too." if told[_MOST_TOLD:] else ""
        return ". ".join(told[:_MOST_TOLD]) + f".{more}"
    for row in moved.head(1).to_dict("records"):
        before, after = (shown(row[key], row["is_rate"]) for key in ("before", "after"))
        return f"“{row['label']}” goes from {before} to {after}."
    return "No clear change."


def before_and_after(edit: Comparison, sampler: Sampler, stage: Stage) -> Found:
    """Each side is rated as `power` rates the cards that are named to it."""
    old, new = (_ways(edit, match, sampler, stage) for match in (edit.before, edit.after))
    contrast = Contrast(edit.before, edit.after, sampler, (), trainings_for(stage.games), 0.05)
    contrast.play(stage.games, None)
    cards = _cards(edit, old, new)
    changes = contrast.changes()
    is_own = changes.metric.isin([f"{card}.win_rate" for card in cards.id])
    moved = clearly_moved(changes[~is_own]).head(_MOST_MOVED)
    bots = strategies_at(edit.after)
    finding = _headline(cards, [old, new], moved, contrast.identical)
    under = next((ways.under.iloc[0] for ways in (new, old) if len(ways)), bots)
    nearer, doubt = _nearer(old, new)
    facts = {"games": stage.games, "skilled": stage.skilled, "nearer": nearer, "doubt": doubt}
    facts["is_clear"] = abs(nearer or 0) > doubt
    sections = (
        replace(_CARDS, title=f"{_CARDS.title}, under {under}"),
        replace(_MOVED, title=f"{_MOVED.title}, under {bots}"),
    )
    return Found(finding, [], {"cards": cards, "moved": moved}, sections, facts)
