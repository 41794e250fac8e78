"""For each card that a report calls a problem, the fix or the reason that there is none."""

from dataclasses import replace

import pandas as pd

from sim.analysis.rating.rating import power_rows
from sim.analysis.reporting.finding import Finding, in_points
from sim.analysis.reporting.plain_words import more_or_fewer
from sim.analysis.runs.results import AnalysisData
from sim.analysis.shared.found import listed
from sim.analysis.tuning.knobs import knobs_of
from sim.analysis.tuning.mending import Fix, confirming_ways, excess_of, fixes_for, is_mended
from sim.analysis.tuning.rounds import Rounds
from sim.base.notices import doing
from sim.contract.capabilities import all_meet_all
from sim.contract.game import Match
from sim.loading.matches import command_for
from sim.running.journal import Journal
from sim.running.sampler import Sampler
from sim.sheets.rows.tables import Row

FEWEST_GAMES = 15_000  # With fewer, chance alone would confirm a fix.
MOST_MENDED = 12
_FOR_LINEUPS = 4
_ROUGH_GAMES = 100_000  # With fewer, a trial's error is as large as the tolerance.
_NEXT_TO_NOTHING = 0.005


def _unlocked(row: Row) -> Row:
    return replace(row, card=row.card.model_copy(update={"locked": ()}))


def _holds(row: Row, field: str, value: int | str) -> bool:
    """A sheet may give a number as a word, such as Good."""
    return value == (row.text(field) if isinstance(value, str) else getattr(row.card, field))


def _worth_after(fix: Fix, others: str = "") -> str:
    effect = fix.power.effect
    wins = f"{more_or_fewer(effect)} than" if abs(effect) >= _NEXT_TO_NOTHING else "about as often as"
    return f"On fresh games{others} it then wins {wins} a typical card"


class _Mending:
    """The fixes of one report. Each is looked for with those before it made, since a card is measured by the others.

    Unless `expert` `adapts` to each fix, only `confirm` says whether they hold. An edit that merely brings its card
    nearer is then kept too, since the later fixes move the typical card.
    """

    def __init__(self, rated: AnalysisData, sampler: Sampler, games: int, adapts: bool) -> None:
        self._match = match = rated._match
        self._ways = rated.tables["ways"].rename(columns={"fair_low": "least", "fair_high": "most"})
        self._adapts = adapts
        self._rounds = Rounds(match, sampler.fresh(), Journal())
        self._games = games * (_FOR_LINEUPS if all_meet_all(match) else 1)
        self._tolerance = rated.tolerance
        self._rows = {row.card.id: row for row in match.content.rows}
        self._deck = match
        self.fixes: dict[str, Fix] = {}

    def _is_held(self, row: Row) -> bool:
        design = self._match.game.design
        return knobs_of(row, design) != knobs_of(_unlocked(row), design)

    def _best(self, row: Row, adapts: bool) -> Fix | None:
        doing(f"Looking for a fix for {row.card.name}")
        must_mend = adapts or self._is_held(row)  # To unlock a number may do better than to come near without it.
        tried: list[Fix] = []
        # Rough trials that promised a fix and gave none were unlucky, so there is a second search with more games.
        sizes = [self._games, 2 * self._games] if self._games < _ROUGH_GAMES else [self._games]
        for games in sizes:
            for fix in fixes_for(self._deck, row, self._rounds, games, self._tolerance, must_mend, adapts, self._ways):
                if fix.is_confirmed:
                    return fix
                tried.append(fix)
            if not tried or not all(fix.excess for fix in tried):
                break
        kept = [fix for fix in tried if not (must_mend and fix.excess)]
        return min(kept, key=lambda fix: (fix.excess, abs(fix.power.effect)), default=None)

    def mend(self, card: str) -> None:
        if fix := self._best(next(row for row in self._deck.content.rows if row.card.id == card), self._adapts):
            self._deck = fix.deck
            row = self._rows[card]
            cells = (self.fixes[card].cells if card in self.fixes else {}) | fix.cells
            cells = {field: value for field, value in cells.items() if not _holds(row, field, value)}
            self.fixes[card] = fix._replace(row=row, cells=cells)

    def confirm(self) -> list[str]:
        """Measure the mended cards with all the fixes made, and return those that this leaves outside."""
        if len(self.fixes) > 1 or (self.fixes and not self._adapts):
            doing("Trying the fixes together")
            ways = confirming_ways(self._rounds, self._deck, self._games, list(self.fixes), self._tolerance)
            self._ways = pd.concat([ways, self._ways[~self._ways.id.isin(ways.id)]])
            if not self._adapts:
                self._rounds.adapt_to(self._deck)
            excess = excess_of(ways, self._tolerance).clip(lower=0)
            for _, power in power_rows(ways).iterrows():
                is_confirmed = is_mended(ways, power.id, self._tolerance)
                fix = self.fixes[power.id]
                self.fixes[power.id] = fix._replace(excess=excess[power.id], power=power, is_confirmed=is_confirmed)
        return [card for card, fix in self.fixes.items() if fix.excess]

    def advised(self, finding: Finding, card: str) -> Finding:
        command = command_for(self._match, "tune", "--only", card, "--out", "tuned")
        if fix := self.fixes.get(card):
            worth = _worth_after(fix, " with the other fixes made," if len(self.fixes) > 1 else "")
            if not fix.cells:
                return replace(finding, advice=f"Leave it as it is, and mend the other cards first. {worth}.")
            finding = replace(finding, detail=f"{finding.detail} After the edit it is {in_points(fix.power)}.")
            if not fix.is_confirmed:
                advice = f"The nearest is to change {fix.in_words()}. {worth}, which is not shown to be fair."
                return replace(finding, advice=f"{advice} To search for longer, run `{command}`.")
            figures = {key: float(fix.power[key]) for key in ("effect", "low", "high")}
            advice = f"Change {fix.in_words()}. {worth}, which is fair."
            return replace(finding, advice=advice, fix={"set": fix.changes, **figures})
        row = self._rows[card]
        design = self._match.game.design
        if (
            self._is_held(row)
            and (fix := self._best(_unlocked(row), adapts=True))
            and (locks := [k for k in fix.cells if k in row.card.locked])
        ):
            advice = f"The sheet locks its {listed(locks)}. If you can unlock that, change {fix.in_words()}."
            return replace(finding, advice=f"{advice} {_worth_after(fix)}.")
        if not knobs_of(row, design):
            locks = list(dict.fromkeys(knob.field for knob in knobs_of(_unlocked(row), design)))
            return replace(finding, advice=f"A fix needs its locked {listed(locks)}, and more than a small edit.")
        advice = f"Make it much {'weaker' if finding.is_too_strong else 'stronger'}, or take it out."
        return replace(finding, advice=f"{advice} No small edit was found. To search for longer, run `{command}`.")


def _why_not_tried(row: Row, match: Match, games: int) -> str:
    if not knobs_of(_unlocked(row), match.game.design):
        return "It has no number that a fix could change. Give it another effect, or change the rule behind it."
    if games >= FEWEST_GAMES:
        return (
            f"Mending the {MOST_MENDED} cards above it will move the typical card that it is measured against, so no "
            f"fix would hold yet. `{command_for(match, 'tune', '--out', 'tuned')}` mends them all together."
        )
    if not knobs_of(row, match.game.design):
        return "All its numbers are locked. To allow a fix, take a field out of its `locked` cell."
    command = command_for(match, "tune", "--only", row.card.id, "--out", "tuned")
    return f"To find the edit that mends it, run `{command}`. A report of so few games does not look."


def with_fixes(findings: list[Finding], rated: AnalysisData, sampler: Sampler, games: int) -> list[Finding]:
    """A card that the later fixes have moved out again is mended further, once.

    A training on every lineup of fighters takes seconds, so `expert` adapts to their fixes only all together.
    """
    match = rated._match
    rows = {row.card.id: row for row in match.content.rows}
    cards = [one.card for one in findings if one.card and knobs_of(_unlocked(rows[one.card]), match.game.design)]
    cards = cards[:MOST_MENDED] if games >= FEWEST_GAMES else []
    if cards:
        mending = _Mending(rated, sampler, games, adapts=len(cards) == 1 or not match.game.design.fielded)
        for card in cards:
            mending.mend(card)
        if outside := mending.confirm():
            for card in outside:
                mending.mend(card)
            mending.confirm()

    def advised(finding: Finding, card: str) -> Finding:
        if card in cards:
            return mending.advised(finding, card)
        return replace(finding, advice=_why_not_tried(rows[card], match, games))

    return [advised(one, one.card) if one.card else one for one in findings]
