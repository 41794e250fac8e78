"""One edit: what it does under the table's players, whether other strategies agree, and how its cards now rate."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.comparing.contrast import SLIGHT, Contrast
from sim.analysis.metrics import shown
from sim.analysis.rating import flags as flagging
from sim.analysis.rating.power import ALPHA, power_table
from sim.analysis.rating.rating import Rating
from sim.analysis.rating.ways import USUAL_TOLERANCE, with_verdicts
from sim.analysis.shared.edits import edits_between, fields_of
from sim.analysis.shared.found import listed
from sim.analysis.shared.naming import names_with_decks
from sim.analysis.shared.seating import has_expert, trainings_for, under
from sim.contract.game import Match
from sim.frontend.languages.players import EXPERT
from sim.running.sampler import Sampler
from sim.sheets.rows.table_spec import LABELS

EDITED = "edited"
NEW = "new"
REMOVED = "removed"
# The least by which two strategies must differ to disagree; and the least part of the larger change that that must be.
_MATTERS = 0.01
_MUCH = 0.5
_ENOUGH = 3000  # So many paired games can tell two trainings apart, and would put that down to the edit.
_RATED = ["id", "name", "change", "strategy", "effect", "low", "high", "verdict"]


def went(row: Any) -> str:
    before, after = (shown(row[key], row["is_rate"]) for key in ("before", "after"))
    return f"{row['label']}: from {before} to {after}, which is {_change(row)}"


def _change(row: Any) -> str:
    scale, unit = (100, " points") if row["is_rate"] else (1, "")
    return f"{scale * row['difference']:+z.2f}{unit} ({scale * row['low']:+z.2f} to {scale * row['high']:+z.2f})"


def _in_sentence(row: Any) -> str:
    return went(row)[0].lower() + went(row)[1:]


def clearly_moved(changes: pd.DataFrame) -> pd.DataFrame:
    return changes[changes.moved & (changes["size"] >= SLIGHT)]


class Comparison:
    """One edit, measured before and after.

    With None for `strategies` it is checked under `expert`, if the game has one.
    """

    def __init__(self, before: Match, after: Match, strategies: Sequence[str] | None, label: str = "") -> None:
        self.before = before
        self.after = after
        self.label = label
        self.edits = edits_between(fields_of(before), fields_of(after))
        self._rows = {row.card.id.casefold(): row for match in (before, after) for row in match.content.rows}
        self.names = {
            key.casefold(): name for match in (before, after) for key, name in names_with_decks(match).items()
        }
        self.cards = {edit["id"]: EDITED for edit in self.edits if self._is_card(edit) and edit["field"] not in LABELS}
        for edit in (edit for edit in self.edits if self._is_card(edit) and edit["field"] == "copies"):
            self.cards[edit["id"]] = EDITED if edit["before"] and edit["after"] else NEW if edit["after"] else REMOVED
        self._tables: dict[str, tuple[Match, Match]] = {}
        # Another strategy in every seat would undo an edit of a player.
        same_players = not any(
            edit["field"] in ("strategy", "who") and edit["id"] not in self._rows
            for edit in self.edits
            if edit["before"] != 0
        )
        for name in ([EXPERT] if has_expert(before) and same_players else []) if strategies is None else strategies:
            if {player.strategy for player in before.players} != {name}:
                self._tables[name] = under(before, name), under(after, name)
        self._is_checked = strategies is None or bool(strategies)

    def _is_card(self, edit: dict[str, Any]) -> bool:
        return edit["id"] in self._rows and not self._rows[edit["id"]].spec.id_from

    def play(self, sampler: Sampler, games: int, precision: float | None, alpha: float) -> None:
        trainings = trainings_for(games, enough=_ENOUGH)
        cards = dict.fromkeys([*(edit["id"] for edit in self.edits), *self.cards])
        alpha /= 1 + bool(self._tables)  # The other strategies get half of the chance of a false finding.
        self.main = Contrast(self.before, self.after, sampler, cards, trainings, alpha)
        self.precise = self.main.play(games, precision)
        # A fighter who is not at this table changes nothing there, but can still be rated.
        tables = self._tables if self.cards or not self.main.identical else {}
        others = {name: Contrast(*two, sampler, cards, trainings, alpha / len(tables)) for name, two in tables.items()}
        self.judge = next(iter(others.values()), self.main)  # Whose word counts most.
        self.checks = {} if self.main.identical else others
        for check in self.checks.values():
            check.play_half_of(self.main)
        self.changes = self.main.changes()
        self.checked = {name: check.changes().query("main") for name, check in self.checks.items()}
        self._rate(sampler)

    def _rate(self, sampler: Sampler) -> None:
        """A card that is gone is rated as it was. With no check, an edited one is shown only by its win rate."""
        judged = []
        games = max(self.main.games // 2, self.main.dealt_games, 1)
        kinds = ((REMOVED,), (NEW, EDITED) if self._is_checked else (NEW,))
        if self.after.game.has_power:
            for side, wanted in enumerate(kinds):
                bots = [sides[side] for sides in self.judge.sides]
                there = {row.card.id.casefold(): row.card.id for row in bots[0].content.rows if row.card.copies}
                if only := [there[card] for card, change in self.cards.items() if change in wanted and card in there]:
                    (rating := Rating(bots, sampler.part(-2), only)).extend(range(games))
                    if len(ways := rating.together(ALPHA)):
                        judged += [with_verdicts(ways, USUAL_TOLERANCE)]
        self.ways = pd.concat(judged, ignore_index=True) if judged else None

    def rated(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the edited cards' power, and their flags."""
        if self.ways is None:
            return pd.DataFrame(columns=_RATED), pd.DataFrame(columns=flagging.COLUMNS)
        table = power_table(self.ways)
        strategies = self.ways.groupby("id").under.first()
        table = table.assign(change=table.id.str.casefold().map(self.cards), strategy=table.id.map(strategies))
        return table[_RATED], flagging.flags_in(self.ways)

    def disagreements(self) -> Iterator[tuple[str, Any]]:
        """Yield, for each other strategy, the metric in which it differs most, if clearly."""
        own = self.changes.set_index("metric")
        for name, rows in self.checked.items():
            usual = own.reindex(rows.metric)
            gap = np.abs(rows.difference.to_numpy() - usual.difference.to_numpy())
            size = gap / rows.before.abs().where(~rows.is_rate, 1)
            differs = (gap > np.hypot(rows.bar.to_numpy(), usual.bar.to_numpy())) & (size >= _MATTERS)
            differs &= gap >= _MUCH * np.maximum(rows.difference.abs(), usual.difference.abs().to_numpy())
            differs |= rows.moved & (rows["size"] >= _MATTERS) & clearly_moved(self.changes).empty
            # A rate says more to a designer than a count that differs by as much.
            ranked = rows.assign(gap=size / np.where(rows.is_rate, 1, 4))
            ranked = ranked[differs].sort_values("gap", ascending=False)
            yield from ((name, row) for row in ranked.to_dict("records")[:1])

    def _what_moved(self) -> str:
        if self.main.identical:
            return "Nothing changes: for these players the two are the same game."
        moved = clearly_moved(self.changes)
        text = f"Nothing clearly moved in {self.main.games:,} paired games"
        if len(moved):
            text = f"The largest change is in {_in_sentence(moved.iloc[0])}"
        if never := [self.names[card] for card in self.cards if card in self.main.idle()[0]]:
            text += f", and these bots never played {listed(never, 3)}"
        for name, _ in list(self.disagreements())[:1]:
            text += f"; but {name} disagrees"
        return f"{text}."

    def finding(self) -> str:
        """A card that is out of line is the whole headline, and what moved then leads the notes."""
        return next(iter(self._out_of_line()), self._what_moved())

    def _out_of_line(self) -> list[str]:
        """A sentence for each card that is flagged after the edit, the worst first."""
        flags = self.rated()[1]
        kept = flagging.general(flags[~flags.id.str.casefold().map(self.cards).eq(REMOVED)]).drop_duplicates("id")
        return [
            f"After the edit, t{flagging.verdict_of(flag)[1:]}: {flagging.figure_of(flag)}."
            for flag in kept.to_dict("records")
        ]

    def _differently(self, name: str, row: Any) -> str:
        strategy = f"{name} (best play)" if self._is_optimal(name) else name
        usual = self.changes[self.changes.metric == row["metric"]].dropna(subset="difference")
        beside = f", where {self.main.under} finds {_change(usual.iloc[0])}" if len(usual) else ""
        return f"{strategy} disagrees about {_in_sentence(row)}{beside}"

    def _is_optimal(self, name: str) -> bool:
        return all("optimal" in player.file.values for match in self._tables[name] for player in match.players)

    def _on_edits(self) -> Iterator[str]:
        whole = {change: [card for card in self.cards if self.cards[card] == change] for change in (NEW, REMOVED)}
        edits = (edit for edit in self.edits if edit["id"] not in (*whole[NEW], *whole[REMOVED]))
        if keys := [f"{edit['id']}.{edit['field']}".lstrip(".") for edit in edits]:
            yield f"Edited: {listed(keys, 200)}."
        for change, cards in ((change, cards) for change, cards in whole.items() if cards):
            yield f"{change.capitalize()}: {listed((self.names[card] for card in cards), 200)}."

    def listing(self) -> Iterator[tuple[str, str, Any, Any]]:
        """Each card or setting, its field, and that before and after. A new card has all its filled cells."""
        earlier = {row.card.id.casefold() for row in self.before.content.rows}
        for edit in self.edits:
            name = self.names.get(edit["id"], edit["id"])
            card = edit["id"]
            if card == "the rules" or (card not in self._rows and edit["field"] == "strategy"):
                # What tells these apart is a hash, which means nothing to a reader.
                was, is_ = (re.sub(r" ?\(?[0-9a-f]{6}\)?$", "", str(edit[side])) for side in ("before", "after"))
                yield name.capitalize(), edit["field"], *((was, is_) if was != is_ else ("as it was", "edited"))
                continue
            yield name or edit["field"], edit["field"] if name else "", edit["before"], edit["after"]
            if self.cards.get(card) == NEW and edit["field"] == "copies" and card not in earlier:
                row = self._rows[card]
                fields = (field for field in row.spec.columns if field not in (*LABELS, "copies"))
                yield from ((name, field, "", row.text(field)) for field in fields if row.text(field))

    def _on_use(self, contrast: Contrast) -> Iterator[str]:
        wholly, partly = ([self.names[card] for card in self.cards if card in idle] for idle in contrast.idle())
        if wholly:
            yield f"Under {contrast.under} the bots never played {listed(wholly, 50)}, so its text was not tested."
        if partly:
            yield f"Under {contrast.under} some ability of {listed(partly, 50)} never fired."

    def notes(self) -> Iterator[str]:
        yield from [self._what_moved()] if self._out_of_line() else []
        yield from self._on_edits()
        differing = dict(self.disagreements())
        cards, flags = self.rated()
        for name, rows in self.checked.items():
            if name in differing:
                yield f"The strategy {self._differently(name, differing[name])}."
            else:
                top = clearly_moved(rows)
                moves = f"its largest change is in {_in_sentence(top.iloc[0])}" if len(top) else "nothing clearly moved"
                yield f"Under {name} the answer is not clearly different: {moves}."
        for contrast in (self.main, *self.checks.values()):
            yield from self._on_use(contrast)
        yield from self._out_of_line()[1:]
        if len(fair := cards[(cards.verdict == "fair") & (cards.change != REMOVED) & ~cards.id.isin(flags.id)].name):
            yield f"After the edit, these are fair: {listed(fair, 50)}."

    def doubts(self) -> list[str]:
        tables = (self.after, *(match for pair in self._tables.values() for match in pair))
        return list(
            dict.fromkeys(doubt for match in tables for doubt in match.doubts if doubt not in self.before.doubts)
        )
