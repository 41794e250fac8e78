"""What `power` says of its figures, in sentences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating.deals import MOST_ORDERED
from sim.analysis.rating.rating import Rating, power_rows
from sim.analysis.rating.ways import (
    are_measured,
    bands_of,
)
from sim.analysis.shared.found import NO_VERDICT, listed
from sim.contract.game import Match
from sim.frontend.languages.players import EXPERT
from sim.loading.matches import command_for

_TO_SETTLE = 4  # Times the games.


def finding_of(cards: pd.DataFrame, flags: pd.DataFrame, tolerance: float, unit: Any, rating: Rating) -> str:
    within = f"±{100 * tolerance:g} points"
    counts = cards.verdict.value_counts()
    players = rating.under
    if len(flags):
        worst = flags.iloc[0]
        worth = (
            f", which is worth {abs(worst.effect) / unit['gain']:.1f} points of {unit['stat']}"
            if unit and not worst.way
            else ""
        )
        return f"{flagging.verdict_of(worst)}: {flagging.figure_of(worst)}{worth}."
    if counts.get("untested", 0) == len(cards):
        return f"{NO_VERDICT} none of the cards was tested."
    if rating.sources.chosen:
        return f"No card is shown to be out of line, under {players}."
    if counts.keys().isin(["fair", "staple", "untested"]).all():
        tested = " that was tested" if "untested" in counts else ""
        return f"Every card{tested} is within {within} of fair, under {players}."
    return f"No card is shown to be more than {within} from fair, under {players}."


def on_unclear(match: Match, ways: pd.DataFrame, cards: pd.DataFrame, games: int, tolerance: float) -> Iterator[str]:
    """A card that is well measured and yet unclear lies on the edge. For the others, give the command that tells."""
    rows = power_rows(ways[ways.id.isin(cards.id[cards.verdict == "unclear"]) & are_measured(ways)])
    least, most = bands_of(rows, tolerance)
    rows = rows.assign(
        gap=np.minimum(abs(rows.effect - least), abs(rows.effect - most)), reach=(rows.high - rows.low) / 2
    )
    on_edge = (rows.reach <= (most - least) / 4) & (rows.gap <= np.maximum(rows.unsettled, (most - least) / 8))
    if on_edge.any():
        told = (f"{row['name']} (about {100 * row['effect']:+.1f})" for row in rows[on_edge].to_dict("records"))
        yield f"On the edge of the limit, in points: {listed(told, 8)}."
    if len(rest := rows[~on_edge].sort_values("effect", key=abs, ascending=False).head(MOST_ORDERED)):
        named = [word for card in rest.id for word in ("--card", card)]
        command = command_for(match, "power", *named, "-n", int(float(f"{_TO_SETTLE * games:.1g}")))
        count = (~on_edge).sum()
        yield f"For {count} of {len(cards)} cards, the games so far do not show on which side of the limit they lie."
        yield f"To settle {'those' if count == len(rest) else 'the furthest of those'}, run: {command}"


def on_cards(cards: pd.DataFrame, combos: pd.DataFrame) -> Iterator[str]:
    if len(staples := cards[cards.verdict == "staple"].name):
        yield f"The game is built on these staples, so they get no verdict: {listed(staples, 8)}."
    for pair in combos.head(1).query("effect > 0").to_dict("records"):
        both = f"{pair['first_name']} with {pair['second_name']}"
        yield f"The top pair is {both}, which adds {100 * pair['effect']:.1f} points beyond its two cards."
    reasons = {True: "the bots never used {} in these games", False: "most games with {} did not finish"}
    for is_unused, reason in reasons.items():
        if len(names := cards[(cards.verdict == "untested") & (cards.unused == is_unused)].name):
            yield f"Without a verdict: {reason.format(listed(names))}."
    if len(partly := cards[cards.unused & (cards.verdict != "untested")].name):
        yield f"In these games the bots never used some ability of {listed(partly)}."


def _on_skill(cards: pd.DataFrame, others: pd.DataFrame, tolerance: float) -> Iterator[str]:
    script = others.strategy.iloc[0]
    both = cards.merge(others[others.strategy == script], on="id", suffixes=("", "_script"))
    doubt = np.hypot(both.high - both.low, both.high_script - both.low_script) / 2
    both = both.assign(gap=both.effect - both.effect_script)
    both = both[both.gap.abs() > np.maximum(doubt, tolerance)].sort_values("gap", key=abs, ascending=False)
    if len(names := both[both.gap > 0].name):
        yield f"These reward skill, as they do clearly better under {EXPERT} than under {script}: {listed(names)}."
    if len(names := both[both.gap < 0].name):
        yield f"These may trap beginners, as they look better under {script} than under {EXPERT}: {listed(names)}."


def on_strategies(
    cards: pd.DataFrame, others: pd.DataFrame, flags: pd.DataFrame, players: str, tolerance: float
) -> Iterator[str]:
    if players == EXPERT and len(others):
        yield from _on_skill(cards, others, tolerance)
    elif len(fickle := cards[cards.verdict.isin(["strong", "weak"]) & (cards.holds == "no")].name):
        bots = listed(others.strategy.unique())
        yield f"It may be the bot and not the card: {bots} play differently with {listed(fickle)}."
    flags = flagging.general(flags).drop_duplicates("id")
    if len(names := flags[~flags.id.isin(cards.id[cards.flagged])].name):
        yield f"Out of line only under other strategies: {listed(names)}."
