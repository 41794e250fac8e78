"""The findings about cards and their combos."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating.ways import BLANK, NEEDED, TAKEN
from sim.analysis.reporting.finding import EACH_KIND, Finding, in_points
from sim.analysis.reporting.plain_words import how_sure, instead_of, more_or_fewer
from sim.analysis.runs.results import AnalysisData
from sim.analysis.shared.found import listed

_IF_MEANT = "If your game is meant to be built on this card, leave it as it is, and list it in `STAPLES`."


def typical_rate(card: Any, players: int) -> float:
    """Return what a player wins with a typical card in this one's place. `card` is its row of `power`."""
    usual = card["win_rate"] - card["effect"]
    return float(usual) if 0 < usual < 1 else 1 / players


def _evidence(flag: Any, usual: float) -> str:
    effect, low, high = (flag[key] for key in ("effect", "low", "high"))
    when = flag["when"].rpartition("under ")[0].rstrip(", ").partition(", of which")[0]
    if flag["way"] == TAKEN:
        rarely = f"less than once in {int(1 / max(high, 0.001)):,} times"
        return f"When it is on offer, the bot takes it {rarely}. That is far too seldom to be chance."
    if flag["way"] == NEEDED:
        return f"Forbid one player to take it, and he wins {more_or_fewer(-effect)}. {how_sure(low, high, effect)}"
    if flag["way"] == BLANK:
        return f"With it, a player wins {more_or_fewer(effect)} than with a blank card."
    if flag["way"]:
        sure = how_sure(abs(low), abs(high), effect)
        return f"{when.capitalize()}, it wins {more_or_fewer(effect)} than others do. {sure}"
    who = f"{when.capitalize()}, a player" if when else "With it, a player"
    figure = instead_of(usual + effect, usual)
    if when.startswith("for each copy"):
        deck = when.partition(" in the deck ")[2]
        who = f"With one more copy of it, {f'the deck “{deck}”' if deck else 'a deck'}"
        figure += ", counting its games against itself" if deck else ""
    return f"{who} wins {figure}. {how_sure(usual + low, usual + high, effect)}"


def _second_opinions(flag: Any, others: pd.DataFrame, tolerance: float) -> str:
    """Name the other bots that find the same and those that rule it out, if any does."""
    rows = others[others.id == flag["id"]]
    is_ruled_out = rows.high < tolerance if flag["verdict"] == "strong" else rows.low > -tolerance
    if flag["way"] or flag["verdict"] == "dead" or not is_ruled_out.any():
        return ""
    same = rows.strategy[rows.verdict == flag["verdict"]]
    though = f", though it is with {listed(same)}" if len(same) else ""
    bots = "bot" if is_ruled_out.sum() == 1 else "bots"
    return f"It depends on who plays: this is not so with the {bots} {listed(rows.strategy[is_ruled_out])}{though}."


def _of_combo(row: Any, command: str) -> Finding:
    is_good = row["effect"] > 0
    both = f"{row['first_name']} and {row['second_name']}"
    pair = f"Two copies of {row['first_name']}" if row["first"] == row["second"] else both
    apart = row["win_rate"] - row["effect"]
    return Finding(
        "question",
        abs(row["effect"]),
        f"{pair} {'are a combo' if is_good else 'get in the way of each other'}.",
        f"A player who has both wins {instead_of(row['win_rate'], apart)}, which is what they are worth apart. "
        + how_sure(apart + row["low"], apart + row["high"], row["effect"]),
        command,
        advice="If you do not mean that, change one of the two, or keep a player from having both.",
        detail=f"That is {in_points(row)}, with an interval that is corrected for the number of pairs.",
    )


def of_power(power: AnalysisData, command: str) -> Iterator[Finding]:
    cards = power.tables["power"]
    by_id = cards.set_index("id")
    own = flagging.of_rating(power)
    for flag in flagging.general(own).drop_duplicates("id").to_dict("records"):
        evidence = _evidence(flag, typical_rate(by_id.loc[flag["id"]], len(power._match.players)))
        opinions = _second_opinions(flag, power.tables["by_strategy"], power.tolerance)
        detail = f"O{flagging.figure_of(flag)[1:]}." if flag["way"] == TAKEN else f"That is {in_points(flag)}."
        sentence = f"{flagging.verdict_of(flag)}."
        evidence = f"{evidence} {opinions}".strip()
        if NEEDED in set(own.way[own.id == flag["id"]]):
            evidence += f" {_IF_MEANT}"
        size = flagging.size_of(flag)
        is_too_strong = flag["verdict"] == "strong"
        yield Finding("problem", size, sentence, evidence, command, flag["id"], detail, is_too_strong=is_too_strong)
    if len(match_ups := own[~own.id.isin(flagging.general(own).id)]):
        sentence = f"In some match-ups, these are too strong or too weak: {listed(match_ups.name.unique(), 4)}."
        evidence = "Each card's own page has its figure for every match-up."
        detail = " ".join(flagging.notes_on(match_ups)[:1])
        yield Finding("question", 0, sentence, evidence, command, detail=detail, is_in_wins=False)
    if own.empty:
        unclear = cards.name[cards.verdict == "unclear"]
        doubt = f"It takes more games to be sure of {listed(unclear, 4)}."
        evidence = doubt if len(unclear) else "Every verdict is fair."
        yield Finding("note", 1, "No card is shown to be out of line.", evidence, command, detail=power.finding)
    combos = power.tables["combos"].sort_values("effect", key=abs, ascending=False)
    yield from (_of_combo(row, command) for row in combos.head(EACH_KIND).to_dict("records"))
    if len(unused := cards[cards.unused]):
        sentence = f"The bots leave {len(unused)} of the cards unused, wholly or in part."
        evidence = f"So these are not really tested: {listed(unused.name, 12)}."
        if untested := (unused.verdict == "untested").sum():
            evidence += f" The wholly unused, {untested} of them, get no verdict."
        yield Finding("note", 0.5, sentence, evidence, command)
