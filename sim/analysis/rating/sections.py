"""The tables that `power` shows, with their columns and charts."""

import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating import mana
from sim.analysis.rating.rating import Rating
from sim.analysis.rating.ways import (
    NEEDED,
    SPREAD,
    TAKEN,
)
from sim.contract.sections import Column, Effects, Section

RULE_OF_CHOICE = (
    f"A card that players choose is out of line if it is {SPREAD} times as far from the typical card of its cost as "
    "half of the cards are, if a player who may not take it loses over half of his wins, or if it is hardly ever taken."
)
EFFECT_COLUMNS = (Column("effect", "Effect", "points"), Column("low", "95% interval", "margins"))


def choice_columns(cards: pd.DataFrame) -> list[Column]:
    columns = (
        Column(TAKEN, "Taken", "rate", about="The share of its offers that are accepted."),
        Column(NEEDED, "Needed", "points", about="What a player loses if he alone may not take it."),
    )
    return [column for column in columns if column.key in cards and cards[column.key].notna().any()]


def beside_column(script: str) -> Column:
    return Column("beside", f"Under {script}", "points", about=f"Its effect when every seat plays {script}.")


def sections(
    unit: str | None, tolerance: float, script: str | None, cards: pd.DataFrame, rating: Rating
) -> tuple[Section, ...]:
    worth = (
        (Column("worth", f"In {unit}", "signed", about=f"Its effect, counted in points of {unit}."),) if unit else ()
    )
    verdict = (Column("verdict", "Verdict"), *([beside_column(script)] if script else []))
    about = " For a card of a deck list, that is for each copy." if rating.sources.listed else ""
    about += f" {RULE_OF_CHOICE}" if rating.sources.chosen else ""
    band = 0 if rating.sources.chosen else tolerance
    shading = " The shaded band is the tolerance." if band else ""
    return (
        flagging.SECTION,
        Section(
            "power",
            "Card power",
            "What having the card does to the chance of winning, in points, in place of a typical other card. "
            f"A card is flagged only if that is beyond chance among so many.{about}",
            "power",
            (Column("name", "Card"), Column("kind", "Kind"), *EFFECT_COLUMNS, *worth, *choice_columns(cards), *verdict),
            Effects(("name",), "effect", f"Points of win rate.{shading}", band=band),
            brief=16,
        ),
        Section(
            "combos",
            "Combos and anti-combos",
            "What a pair wins beyond what its two cards' odds lead one to expect, "
            "where the whole interval is beyond the tolerance.",
            "combos",
            (
                Column("first_name", "Card"),
                Column("second_name", "With", about="The other card of the pair."),
                Column("win_rate", "Win rate", "rate"),
                EFFECT_COLUMNS[0],
                Column("low", "Corrected interval", "margins"),
            ),
            Effects(("first_name", "second_name"), "effect", "Points of win rate beyond the two cards'"),
            brief=12,
        ),
        Section(
            "stats",
            "What one more point of each stat is worth",
            "What it adds to the chance of winning for whoever has the card, on average over all the cards.",
            "stats",
            (
                Column("stat", "Stat"),
                Column("gain", "Points", "points", about="What one more point adds to the chance of winning."),
                Column("low", "95% interval", "margins"),
            ),
            Effects(("stat",), "gain", "Points of win rate, with the 95% interval"),
            best_first="gain",
        ),
        mana.SECTION,
    )
