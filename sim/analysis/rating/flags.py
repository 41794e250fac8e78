"""The ways in which cards are clearly out of line, as a table and in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.analysis.rating.ways import MATCH_UP, OVER_BLANK, TAKEN
from sim.analysis.shared.found import listed
from sim.contract.sections import Column, Section
from sim.frontend.languages.players import EXPERT

FLAGGED = ("strong", "weak", "dead")
COLUMNS = ["id", "name", "verdict", "when", "effect", "low", "high", "way", "strategy"]
_NAMED = 8
SECTION = Section(
    "flags",
    "Flags",
    "Each way in which a card is clearly out of line. A strong or weak card is beyond the tolerance, and a dead one is "
    f"worth under {100 * OVER_BLANK:g} point more than a blank, or is seldom taken.",
    "flags",
    (
        Column("name", "Card"),
        Column("verdict", "Verdict"),
        Column("effect", "Effect", "points"),
        Column("low", "95% interval", "margins"),
        Column("when", "When", about="The role, the opponent and the strategy with which it was measured."),
    ),
    brief=20,
    top=True,
)


def flags_in(judged: pd.DataFrame) -> pd.DataFrame:
    """From ways with their verdicts. The worst come first, but those of a single match-up last."""
    rows = judged[judged.verdict.isin(FLAGGED)].rename(columns={"under": "strategy"})
    order = sorted(range(len(rows)), key=lambda i: (rows.way.iloc[i].startswith(MATCH_UP), -size_of(rows.iloc[i])))
    return rows.iloc[order][COLUMNS].reset_index(drop=True)


def of_rating(power: Any) -> pd.DataFrame:
    """Without the second opinions of other strategies. Bought cards are rated under `expert` whoever else plays."""
    cards = power.tables["power"]
    flags = power.tables["flags"]
    return flags[flags.id.isin(cards.id[cards.flagged]) & flags.strategy.isin([power.rated_under, EXPERT])]


def general(flags: pd.DataFrame) -> pd.DataFrame:
    """Without those of a single match-up."""
    return flags[[not way.startswith(MATCH_UP) for way in flags.way]] if len(flags) else flags


def size_of(flag: Any) -> float:
    """A dead card ranks as one that is just beyond the usual tolerance."""
    return 2 * OVER_BLANK if flag["verdict"] == "dead" else abs(flag["effect"])


def verdict_of(flag: Any) -> str:
    """A name may be a plural, so it is never the subject."""
    return f"The card {flag['name']} is {in_a_word(flag['verdict'])}"


def in_a_word(verdict: str) -> str:
    return f"too {verdict}" if verdict in ("strong", "weak") else verdict


def figure_of(flag: Any) -> str:
    if flag["way"] == TAKEN:
        return f"only {flag['effect']:.1%} of its offers are taken, under {flag['strategy']}"
    return f"{100 * flag['effect']:+z.1f} points of win rate {flag['when']}"


def _reversals(flags: pd.DataFrame) -> Iterator[str]:
    """Of cards that are too strong in one match-up and too weak in another, the widest first."""
    ends = [rows.sort_values("effect").iloc[[0, -1]] for _, rows in flags.groupby("id")]
    for worst, best in sorted(
        (two.to_dict("records") for two in ends), key=lambda two: two[0]["effect"] - two[1]["effect"]
    ):
        if (worst["verdict"], best["verdict"]) == ("weak", "strong"):
            weak, strong = (
                f"{100 * one['effect']:+.1f} {one['when'].rpartition(', under')[0]}" for one in (worst, best)
            )
            yield f"{worst['name']} ({weak}, but {strong})"


def notes_on(flags: pd.DataFrame) -> list[str]:
    """For the flags of one set of players."""
    overall = general(flags)
    notes = []
    for verdict, opening in zip(FLAGGED, ("Too strong", "Too weak", "Dead"), strict=True):
        names = overall[overall.verdict == verdict].drop_duplicates("id").name
        if len(names):
            notes += [f"{opening}: {listed(names, _NAMED)}."]
    if len(match_ups := flags.drop(overall.index)):
        if reversals := list(_reversals(match_ups)):
            notes.append(f"It depends on the match-up for {listed(reversals, 3)}.")
        if len(names := match_ups[~match_ups.id.isin(overall.id)].drop_duplicates("id").name):
            notes.append(f"Out of line only in some match-ups: {listed(names, _NAMED)}.")
    return notes
