"""What is the smallest fix?"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating.power import left_out, power_table, some_of
from sim.analysis.rating.rating import power_rows
from sim.analysis.rating.ways import PICKED, STAPLE, with_verdicts
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import TRAININGS
from sim.analysis.tuning.deck_search import Search, edited
from sim.analysis.tuning.fits import Fit
from sim.analysis.tuning.knobs import knobs_of
from sim.analysis.tuning.mending import excess_of, fixes_for, is_mended, with_excess
from sim.analysis.tuning.rounds import Rounds, levels
from sim.base.errors import refusal
from sim.contract.capabilities import HasDeckLists
from sim.contract.game import Match
from sim.contract.narration import counted
from sim.contract.sections import Column, Effects, Section
from sim.running.journal import Journal
from sim.running.sampler import Sampler

_MOST_MENDED = 8  # One by one, after the search over all the stats.
_FIXES = ["id", "name", "fix", "set", "effect", "low", "high", "confirmed", "chosen"]
_SECTIONS = (
    Section(
        "fixes",
        "Fixes",
        "Different ways to mend a card, each with its power on fresh games. One is confirmed if the card's "
        "whole interval is then within the tolerance, and it seems out of line in no other way.",
        "fixes",
        (
            Column("name", "Card"),
            Column("fix", "Fix"),
            Column("effect", "Effect", "points"),
            Column("low", "95% interval", "margins"),
            Column("confirmed", "Confirmed"),
        ),
    ),
    Section(
        "edits",
        "Edits",
        "Each field that was changed.",
        "edits",
        (
            Column("name", "Card"),
            Column("field", "Field"),
            Column("before", "From"),
            Column("after", "To"),
        ),
        brief=40,
        top=True,
    ),
    Section(
        "power",
        "Card power after the edits",
        "On games that the search never saw.",
        "power",
        (
            Column("name", "Card"),
            Column("before", "Before", "points"),
            Column("effect", "After", "points"),
            Column("low", "95% interval", "margins"),
            Column("verdict", "Verdict"),
        ),
        Effects(("name",), "effect", "Points of win rate. Rings are from before the edits.", earlier="before"),
        brief=10,
    ),
    replace(flagging.SECTION, title="Flags after the edits"),
)


class _Tuning:
    """A search for fixes, as far as it has come. `deck` has the edits so far."""

    def __init__(self, match: Match, rounds: Rounds, games: int, tolerance: float) -> None:
        self.match = match
        self.deck = match
        self._rounds = rounds
        self._games = games
        self.tolerance = max(tolerance, 1e-3)
        self.fits: list[Fit] = []
        self.fixes: list[tuple[Any, ...]] = []
        self.search = Search(match, self.fits, self.tolerance, self._measured)

    def _measured(self, deck: Match) -> pd.DataFrame:
        return self._rounds.ways(deck, self._games, self._rounds.next_sampler())

    def tune_stats(self, before: pd.DataFrame) -> pd.DataFrame:
        """Returns the ways after that."""
        design = self.match.game.design
        rows = {row.card.id: row for row in self.match.content.rows}
        stats = [stat for stat in design.stats if len(stat.columns) == 1]
        effects = levels(before, self.tolerance)
        # The deal says nothing of the stats of cards that are only drawn later.
        worth = self._rounds.worth(stats, max(self._games // 8, min(self._games, 1000))).fillna(0)
        self.fits += [Fit(rows[key], stats, worth, design, self.tolerance) for key in effects.id]
        self.search.run(before)
        self.deck = edited(self.match, self.fits)
        return self._measured(self.deck) if any(fit.steps.any() for fit in self.fits) else before

    def mend(self, card: str, ways: pd.DataFrame) -> None:
        row = next(row for row in self.deck.content.rows if row.card.id == card)
        fixes = fixes_for(self.deck, row, self._rounds, self._games, self.tolerance, must_mend=False, before=ways)
        found = sorted(fixes, key=lambda one: (not one.is_confirmed, one.excess))
        for number, fix in enumerate([one for one in found if not one.excess] or found[:1]):
            figures = fix.power[["effect", "low", "high"]]
            self.fixes.append((card, fix.power["name"], str(fix), fix.changes, *figures, fix.is_confirmed, not number))
        self.deck = found[0].deck if found else self.deck


def _edits(match: Match, tuned: Match) -> pd.DataFrame:
    rows = [
        (old.card.id, old.card.name, field, was, getattr(new.card, field))
        for old, new in zip(match.content.rows, tuned.content.rows, strict=True)
        for field, was in old.card
        if was != getattr(new.card, field)
    ]
    return pd.DataFrame(rows, columns=["id", "name", "field", "before", "after"])


def _steps_in(edits: pd.DataFrame) -> int:
    steps = 0
    for cells in zip(edits.before, edits.after, strict=True):
        was, now = (map(int, re.findall(r"-?\d+", str(cell))) for cell in cells)
        # A clause that is added to a text is one step.
        steps += max(sum(abs(a - b) for a, b in zip(was, now, strict=False)), 1)
    return steps


def _tables(tuning: _Tuning, before: pd.DataFrame, after: pd.DataFrame, tolerance: float) -> dict[str, pd.DataFrame]:
    power = power_table(judged := with_verdicts(after, tolerance))
    return {
        "edits": _edits(tuning.match, tuning.deck),
        "power": power.assign(before=power.id.map(power_rows(before).set_index("id").effect)),
        "flags": flagging.flags_in(judged),
        "fixes": pd.DataFrame(tuning.fixes, columns=_FIXES),
    }


def _stopped(tuning: _Tuning, before: pd.DataFrame, rounds: Rounds, tolerance: float) -> Found:
    is_searching = tuning.deck is tuning.match
    best = tuning.search.best_so_far() if is_searching else None
    tuning.deck = edited(tuning.match, tuning.fits) if is_searching else tuning.deck
    tables = _tables(tuning, before, before if best is None else best, tolerance)
    power = tables["power"]
    edits = tables["edits"]
    tables["fixes"]["confirmed"] = False  # The last games were not played.
    finding = f"Stopped after round {rounds.count - 1}. The best so far edits {edits.id.nunique()} of the cards"
    sections: tuple[Section, ...] = _SECTIONS[:2]
    if is_searching:
        finding += (
            f", and leaves {(power.effect.abs() > tolerance).sum()} of {len(power)} outside ±{100 * tolerance:g} points"
        )
        sections += (replace(_SECTIONS[2], about="On the search's own games."),)
    notes = ["It has not been checked on fresh games, and no cards are written."]
    return Found(f"{finding}.", notes, tables, sections, {"games": rounds.games})


def _to_mend(tuning: _Tuning, ways: pd.DataFrame, tolerance: float, only: Sequence[str]) -> list[str]:
    """Pick the cards to mend: those named that are outside, or else the worst of the flagged that can change."""
    if only:
        return [card for card in only if excess_of(ways, tolerance)[card] > 0]
    rows = {row.card.id: row for row in tuning.deck.content.rows}
    flagged = flagging.general(flagging.flags_in(with_verdicts(ways, tolerance))).id.unique()
    knobs = {card: knobs_of(rows[card], tuning.deck.game.design) for card in flagged}
    tuned = {fit.row.card.id for fit in tuning.fits if fit.slopes.any()}
    cards = [card for card in flagged if any(knob.is_in_text or card not in tuned for knob in knobs[card])]
    return cards[:_MOST_MENDED]


def _notes(
    tuning: _Tuning, after: pd.DataFrame, outside: Collection[str], spoilt: Collection[str], asked: pd.DataFrame
) -> Iterator[str]:
    names = names_of(tuning.match)
    rows = {row.card.id: row for row in tuning.deck.content.rows}
    worst = after.sort_values("beyond").drop_duplicates("id", keep="last").set_index("id")
    worst = worst.rename(columns={"under": "strategy"})
    figures = {
        card: flagging.figure_of(row) if row.way else f"{100 * row.effect:+.1f}" for card, row in worst.iterrows()
    }

    def named(cards: Collection[str]) -> str:
        return listed((f"{names[card]} ({figures[card]})" for card in cards), 12)

    if tuning.search.anchors:
        yield f"Other cards were moved to the level of {listed(tuning.search.anchors)}, whose numbers are locked."
    if outside:
        yield f"Still outside: {named(outside)}."
    if stuck := [names[card] for card in outside if not knobs_of(rows[card], tuning.deck.game.design)]:
        yield f"There is no open number on {listed(stuck)}. Edit the text, or unlock a field."
    if spoilt:
        note = f"These were within the tolerance before the edits, and now seem to be outside: {named(spoilt)}."
        is_sure = with_verdicts(after[after.id.isin(spoilt)], tuning.tolerance).verdict.isin(flagging.FLAGGED).any()
        yield note if is_sure else f"{note} None is clearly outside, so chance may explain it."
    if unclear := (asked.verdict == "unclear").sum():
        yield f"For {unclear} of the cards, the interval crosses the edge of the tolerance. More games would tell."
    if untested := list(asked.name[asked.verdict == "untested"]):
        yield f"These games did not test {listed(untested, 12)}, so the estimate may be far from the truth."


def _finding(asked: pd.DataFrame, outside: list[str], cards: str, made: str, within: str, is_only: bool) -> str:
    """`cards` names those that were `asked` about, and `made` the edits, if there are any."""
    if outside:
        some = listed(asked.name[asked.id.isin(outside)], 12) if is_only else f"{len(outside)} of {len(asked)}"
        done = f"after {made}, " if made else ""
        return f"The target is not met: {done}{some} {'is' if len(outside) == 1 else 'are'} not {within}."
    are = "is" if len(asked) == 1 else "are"
    if asked.verdict.isin(["unclear", "untested"]).any():
        are += " estimated to be"
    return f"With {made or 'no edits'}, {cards} {are} {within}."


def _first_ways(match: Match, rounds: Rounds, games: int, tolerance: float, only: Sequence[str]) -> pd.DataFrame:
    """Half the games are enough if they show that all the cards named are outside, since no edit rests on them."""
    if only:
        ways = some_of(rounds.ways(match, -(-games // 2), rounds.next_sampler()), match, only, "--only")
        if (excess_of(ways, tolerance).reindex(list(only)) > 0).all():
            return ways
    return some_of(rounds.ways(match, games, rounds.next_sampler()), match, only, "--only")


def tune(
    match: Match, sampler: Sampler, games: int, tolerance: float, journal: Journal, only: Sequence[str] = ()
) -> tuple[Found, Match]:
    rounds = Rounds(match, sampler, journal)
    tuning = _Tuning(match, rounds, games, tolerance)
    before = ways = _first_ways(match, rounds, games, tolerance, only)
    for card in before.id[(before.scale == STAPLE) & before.id.isin(only)]:
        raise refusal(f"--only {card}", "STAPLES lists this card, so it gets no verdict. Try edits with `compare`.")
    is_bought = (before.scale == PICKED).any()
    has_lists = isinstance(match, HasDeckLists) and match.deck_lists()
    # The stats' worth is measured in the deal, which says little of a card that is bought or built into a deck.
    tunes_stats = match.game.design.begins_with_cards and not (only or is_bought or has_lists)
    try:
        if tunes_stats:
            ways = tuning.tune_stats(before)
        for card in _to_mend(tuning, ways, tolerance, only):
            tuning.mend(card, ways)
        fresh = rounds.next_sampler()
        after = rounds.ways(tuning.deck, games * (1 if only else 2), fresh, trainings=TRAININGS)
    except KeyboardInterrupt as stop:
        journal.stop = stop
        return _stopped(tuning, before, rounds, tolerance), match
    tables = _tables(tuning, before, after, tolerance)
    excess = excess_of(after, tolerance).sort_values(ascending=False)
    edits = tables["edits"]
    power = tables["power"]
    was = excess_of(before, tolerance).reindex(excess.index)
    asked = power[power.id.isin(only)] if only else power
    outside = [card for card in excess.index[excess > 0] if card in set(asked.id)]
    steps = _steps_in(edits)
    # The last games have the last word on the fix that was chosen.
    fixes = tables["fixes"]
    for place in fixes.index[fixes.chosen.astype(bool)]:
        card = fixes.id[place]
        fixes.loc[place, ["effect", "low", "high"]] = power.set_index("id").loc[card, ["effect", "low", "high"]]
        fixes.loc[place, "confirmed"] = is_mended(after, card, tolerance)
    spoilt = list(excess.index[(excess > 0) & (was <= 0)]) if steps else []
    # A bought card, and a dead one, are not held to the tolerance.
    judged = with_excess(after, tolerance)
    is_plain = not is_bought and (judged.scale[(judged.beyond > 0) & judged.id.isin(outside)] == "").all()
    within = f"within ±{100 * tolerance:g} points" if is_plain else "in line"
    warnings = [] if only else left_out(match, power)
    made = f"{counted(steps, 'one-step edit')} to {edits.id.nunique()} of the cards" if steps else ""
    cards = listed(asked.name, 12) if only else f"all {len(asked)} {'rated cards' if warnings else 'cards'}"
    finding = _finding(asked, outside, cards, made, within, bool(only))
    facts = {
        "games": rounds.games,
        "tolerance": tolerance,
        "met": not outside,
        "steps": steps,
        "fresh_seed": fresh.seed,
        "newly_outside": spoilt,
        "asked": list(only),
    }
    notes = list(_notes(tuning, judged, outside, spoilt, asked))
    return Found(finding, notes, tables, _SECTIONS, facts, warnings), tuning.deck
