"""Which cards, and which pairs, are too strong or dead?"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating import mana
from sim.analysis.rating.ordered import MOST_ORDERED
from sim.analysis.rating.rating import Rating, no_deal, power_rows
from sim.analysis.rating.stats import stat_table
from sim.analysis.rating.trials import price_of
from sim.analysis.rating.ways import (
    NEEDED,
    PICKED,
    SPREAD,
    STAPLE,
    TAKEN,
    are_measured,
    bands_of,
    beside_cost,
    is_one_sided,
    joined,
    with_verdicts,
)
from sim.analysis.shared.found import NO_VERDICT, Found, listed
from sim.analysis.shared.mishaps import no_verdict
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import as_rated, learns, most_trainings, settled, strategies_at, trainings_for, under
from sim.base.errors import BadInput, refusal
from sim.contract.capabilities import DealsCards
from sim.contract.game import Match
from sim.contract.sections import Column, Effects, Section
from sim.frontend.languages.players import EXPERT
from sim.loading.matches import command_for
from sim.running.progress import Goal
from sim.running.sampler import Sampler, play_until
from sim.running.watch import LEAST_FINISHED

# The flags and the pairs share the one chance in twenty of a false finding. Other strategies get a part of the flags'.
ALPHA = 0.025
_FOR_OTHERS = 0.005
_MOST_OF_IT = 0.85  # If the trainings take up this share of the precision, more games would hardly reach it.
_GAMES_FOR_A_POINT = 300_000  # About so many measure every card to ±1.
_TO_SETTLE = 4  # Times the games.
RULE_OF_CHOICE = (
    f"A card that players choose is out of line if it is {SPREAD} times as far from the typical card of its cost as "
    "half of the cards are, if a player who may not take it loses over half of his wins, or if it is hardly ever taken."
)
EFFECT_COLUMNS = (Column("effect", "Effect", "points"), Column("low", "95% interval", "margins"))
_POWER = ["id", "kind", "name", "games", "win_rate", "effect", "low", "high", "verdict"]
_COMBOS = ["first", "second", "first_name", "second_name", "games", "win_rate", "effect", "low", "high"]


def power_table(judged: pd.DataFrame) -> pd.DataFrame:
    """From ways with their verdicts. A card is `flagged` if it is out of line in any of them."""
    flags = flagging.flags_in(judged)
    table = power_rows(judged)[_POWER]
    of_choice = flags[(flags.verdict == "dead") | (flags.way == NEEDED)].drop_duplicates("id").set_index("id").verdict
    is_overruled = table.id.isin(of_choice.index) & table.verdict.isin(["fair", "unclear"])
    may_be_needed = table.id.isin(judged.id[(judged.way == NEEDED) & (judged.verdict == "unclear")])
    verdicts = table.verdict.mask(may_be_needed & (table.verdict == "fair"), "unclear")
    verdicts = verdicts.mask(is_overruled, table.id.map(of_choice))
    table = table.assign(verdict=verdicts, flagged=table.id.isin(flags.id))
    if judged.scale.isin([PICKED, STAPLE]).any():
        for way in (TAKEN, NEEDED):
            table[way] = table.id.map(judged[judged.way == way].set_index("id").effect).astype(float)
    return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)


def _fair_costs(match: Match, judged: pd.DataFrame) -> dict[str, int]:
    """For each card that is off a rising curve of effect by cost, the cost at which typical cards do as well."""
    rows = power_rows(judged)
    off = rows[rows.verdict.isin(["strong", "weak"]) & (rows.slope > 0)]
    prices = {row.card.id: price_of(row) for row in match.content.rows}
    costs = (off.id.map(prices) + beside_cost(off) / off.slope).round()
    return {card: int(cost) for card, cost in zip(off.id, costs, strict=True) if 0 <= cost != prices[card]}


def some_of(ways: pd.DataFrame, match: Match, only: Collection[str], option: str) -> pd.DataFrame:
    if missing := [card for card in only if card not in set(ways.id)]:
        fix = "`power` with no card named shows those that can be."
        raise refusal(
            f"{option} {missing[0]}", f"this card is neither dealt nor chosen here, so it cannot be rated. {fix}"
        )
    if ways.empty:
        raise no_deal(match)
    return ways


def left_out(match: Match, rated: pd.DataFrame) -> list[str]:
    """What the ratings of a designer's cards say nothing about."""
    warnings = []
    ids = set(rated.id) | (match.only_tokens() if isinstance(match, DealsCards) else set())
    cards = (row.card for row in match.content.rows if row.card.copies and not row.spec.id_from)
    has_lists = isinstance(match, DealsCards) and bool(decks := set(match.decks_by_seat()))
    if match.game.source and (unrated := [card.name for card in cards if card.id not in ids]):
        warnings.append(f"These cards are not rated, since no player drew or chose them: {listed(unrated, 12)}.")
    if isinstance(match, DealsCards) and any(match.fixed_characters()):
        warnings.append("A character who keeps his seat is not rated. For that, run `tournament --among fighters`.")
    if has_lists and len(decks) > 1:
        warnings.append(
            f"Each card is rated against the rest of its own deck list, so this does not say whether "
            f"{listed(sorted(decks))} are level. For that, run `tournament --among decks`."
        )
    return warnings


def _other_tables(match: Match, strategies: Sequence[str] | None) -> Iterator[tuple[str, Match]]:
    """Those that the user names must be playable. The game's own are passed over where they are not."""
    present = {player.strategy for player in match.players}
    default = match.game.default_strategy(match.content)
    styles = dict.fromkeys([*([default] if present == {EXPERT} else []), *match.game.design.styles])
    for name in [name for name in styles if {name} != present][:2] if strategies is None else strategies:
        try:
            yield name, under(match, name)
        except BadInput:
            if strategies is not None:
                raise


def _holds(power: pd.DataFrame, others: pd.DataFrame, tolerance: float) -> list[str | None]:
    """`yes` if each other strategy gives the verdict too, and `no` if one rules it out."""
    bounds = {"strong": (tolerance, np.inf), "weak": (-np.inf, -tolerance), "fair": (-tolerance, tolerance)}
    by_card = dict(iter(others.groupby("id")))
    answers = list[str | None]()
    for card, verdict in zip(power.id, power.verdict, strict=True):
        if verdict not in bounds or card not in by_card:
            answers.append(None)
            continue
        rows = by_card[card]
        (least, most) = bounds[verdict]
        ruled_out = ((rows.high < least) | (rows.low > most)).any()
        answers.append("no" if ruled_out else "yes" if (rows.verdict == verdict).all() else "unclear")
    return answers


def _play(rating: Rating, alpha: float, goal: Goal, only: Collection[str]) -> tuple[bool, list[str]]:
    """Whether there were games enough for the precision, and a warning if the trainings differ by too much for it.

    More games cannot narrow that part of an interval. So it stops once the part that is chance has half the width that
    was asked for; or all of it, if the trainings alone take up the precision for most cards of some kind.
    """
    wanted = goal.precision or 0
    widest = 0.0

    def width_to_narrow() -> float:
        nonlocal widest
        rows = power_rows(some_of(rating.together(alpha), rating.match, only, "--card"))
        rows = rows[are_measured(rows)] if are_measured(rows).any() else rows
        widths = np.maximum(rows.high - rows.effect, rows.effect - rows.low)
        widest = widths.max()
        by_chance = np.sqrt(np.maximum(widths**2 - rows.unsettled**2, 0)).max()
        is_hopeless = rows.groupby("kind").unsettled.median().max() > _MOST_OF_IT * wanted
        return float(by_chance if is_hopeless else min(widest, 2 * by_chance))

    had_enough = play_until(rating.extend, width_to_narrow, goal)
    warning = (
        f"The widest interval is ±{100 * widest:.1f} points, and not ±{100 * wanted:g}. Trainings of {EXPERT} differ "
        "by too much for that, and more games would do little. To rate the cards under one bot, name it with --player."
    )
    return had_enough, [warning] if had_enough and widest > wanted else []


def _real_combos(combos: pd.DataFrame, cards: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    real = (combos.low > tolerance) | (combos.high < -tolerance)
    untested = cards.id[cards.verdict == "untested"]
    real &= ~combos["first"].isin(untested) & ~combos.second.isin(untested)
    return combos[real].sort_values("effect", ascending=False, kind="stable", ignore_index=True)


def _stats(rating: Rating, sampler: Sampler, is_wanted: bool, warnings: list[str]) -> pd.DataFrame:
    match = rating.match
    games = max(rating.games // (40 if rating.sources.listed else 20), min(rating.games, 1000))
    can_tell = is_wanted and not rating.sources.chosen and (match.game.design.dealt or not match.game.source)
    stats = stat_table(match, sampler, match.game.design.stats if can_tell else (), games, warnings)
    # One that changed no game, as where both decks have the same cards, was not measured.
    return stats[stats.high > stats.low].reset_index(drop=True) if match.game.source else stats


def power(
    match: Match,
    sampler: Sampler,
    goal: Goal,
    tolerance: float,
    strategies: Sequence[str] | None,
    only: Collection[str] = (),
) -> Found:
    main = as_rated(match)
    others = dict(_other_tables(main, strategies))
    alpha = ALPHA - _FOR_OTHERS * bool(others)
    expected = min(goal.most, int(_GAMES_FOR_A_POINT / (100 * goal.precision) ** 2)) if goal.precision else goal.most
    trainings = trainings_for(max(expected, min(goal.most, _GAMES_FOR_A_POINT // 2)), most_trainings(main))
    rating = Rating(settled(main, trainings), sampler, only, pairs=not only)
    precise, too_wide = _play(rating, alpha, goal, only)
    own = with_verdicts(some_of(rating.together(alpha), match, only, "--card"), tolerance)
    asides = []
    for name, other in others.items():
        aside = Rating(settled(other, trainings), sampler, only, aside=True)
        aside.extend(range(-(-rating.games // 2)))
        asides.append(with_verdicts(aside.together(_FOR_OTHERS / len(others)), tolerance).assign(strategy=name))
    columns = ["id", "name", "strategy", "effect", "low", "high", "verdict"]
    by_strategy = joined([power_rows(one) for one in asides]).reindex(columns=columns)
    own_flags = flagging.flags_in(own)
    all_flags = [own_flags, *(flagging.flags_in(one.drop(columns="strategy")) for one in asides)]
    flags = pd.concat([one for one in all_flags if len(one)] or [own_flags], ignore_index=True)
    stalled = rating.finished < LEAST_FINISHED
    warnings = [doubt for doubt in dict.fromkeys([*main.doubts, *rating.doubts]) if doubt not in match.doubts]
    stats = _stats(rating, sampler, not (stalled or only), warnings)
    # A stat that is not clearly worth anything is no unit.
    # Nor is one that was measured for each card dealt, where effects are for each copy in a list.
    units = stats.head(0 if rating.sources.listed else 1).to_dict("records")
    unit = next((row for row in units if row["low"] > 0), None)
    cards = power_table(own)
    script = next(iter(by_strategy.strategy), None)
    cards = cards.assign(
        worth=cards.effect / unit["gain"] if unit else np.nan,
        holds=pd.Series(_holds(cards, by_strategy, tolerance)),
        unused=cards.id.isin(rating.unused()),
        beside=cards.id.map(by_strategy[by_strategy.strategy == script].set_index("id").effect).astype(float),
    )
    games = rating.games
    pairs = None if only else rating.combos(ALPHA)
    if pairs is None:
        pairs = pd.DataFrame(columns=_COMBOS)
    combos = _real_combos(pairs, cards, tolerance)
    unit_name = unit["stat"] if unit else None
    unrated = [] if only else left_out(match, cards)
    finding = _finding(cards, own_flags, tolerance, unit, rating)
    if only:
        named = f"The card {cards.name[0]} is" if len(cards) == 1 else f"The cards {listed(cards.name, 12)} are"
        finding = finding.replace("Every card is within", f"{named} within").replace("No card is", "No named card is")
    elif unrated:
        finding = finding.replace("Every card is within", "Every card that is rated is within")
    notes = [*flagging.notes_on(own_flags), *_on_unclear(match, own, cards, games, tolerance), *_notes(cards, combos)]
    if fair_costs := _fair_costs(match, own):
        cards["fair_cost"] = cards.id.map(fair_costs).astype(float)
        costs = (f"{names_of(match)[card]} {cost}" for card, cost in fair_costs.items())
        notes.append(f"To match the other cards, these would cost: {listed(costs, 8)}.")
    if (own_flags.way == NEEDED).any():
        notes.append("If your game is meant to be built on a card, list it in STAPLES.")
    if stood_in := rating.under != strategies_at(main):
        notes.append(f"`optimal` can only play the cards as they are, so {EXPERT} played in every seat.")
    notes += _on_strategies(cards, by_strategy, flags.iloc[len(own_flags) :], rating.under, tolerance)
    if stalled:
        finding = no_verdict(rating.finished)
        notes = []
    elif is_one_sided(own) and own_flags.empty:
        rate = power_rows(own).win_rate.mean()
        finding = f"{NO_VERDICT} under {rating.under} the players win {rate:.0%} of games, whichever cards they get."
        notes = [f"Make the game {'harder' if rate > 0.5 else 'easier'}, or name other bots with --player."]
    tables = {"power": cards, "flags": flags, "combos": combos, "stats": stats, "by_strategy": by_strategy}
    tables["ways"] = joined([own, *asides]).assign(strategy=lambda rows: rows.under)[flagging.COLUMNS]
    if rating.sources.listed and not only and (curves := mana.mana_curves(rating.match, sampler)) is not None:
        tables["mana"] = curves
    facts = {
        "games": games,
        "tolerance": tolerance,
        "unit": unit_name,
        "pairs_tested": len(pairs),
        "precise": precise,
        "rated_under": rating.under,
        "trainings": trainings if learns(main) and not stood_in else int(stood_in),
    }
    shown = sections(unit_name, tolerance, script, cards, rating)
    if only:
        shown = tuple(replace(one, brief=None) for one in shown)
    return Found(finding, notes, tables, shown, facts, too_wide + warnings + unrated)


def _finding(cards: pd.DataFrame, flags: pd.DataFrame, tolerance: float, unit: Any, rating: Rating) -> str:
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


def _on_unclear(match: Match, ways: pd.DataFrame, cards: pd.DataFrame, games: int, tolerance: float) -> Iterator[str]:
    """A card that is well measured and yet unclear lies on the edge. For the others, give the command that tells."""
    rows = power_rows(ways[ways.id.isin(cards.id[cards.verdict == "unclear"]) & are_measured(ways)])
    least, most = bands_of(rows, tolerance)
    rows = rows.assign(
        gap=np.minimum(abs(rows.effect - least), abs(rows.effect - most)), reach=(rows.high - rows.low) / 2
    )
    on_edge = (rows.reach <= (most - least) / 4) & (rows.gap <= np.maximum(rows.unsettled, (most - least) / 8))
    if on_edge.any():
        told = (f"{row['name']} (about {100 * row['effect']:+.0f})" for row in rows[on_edge].to_dict("records"))
        yield f"On the edge of the limit, in points: {listed(told, 8)}."
    if len(rest := rows[~on_edge].sort_values("effect", key=abs, ascending=False).head(MOST_ORDERED)):
        named = [word for card in rest.id for word in ("--card", card)]
        command = command_for(match, "power", *named, "-n", int(float(f"{_TO_SETTLE * games:.1g}")))
        count = (~on_edge).sum()
        yield f"For {count} of {len(cards)} cards, the games so far do not show on which side of the limit they lie."
        yield f"To settle {'those' if count == len(rest) else 'the furthest of those'}, run: {command}"


def _notes(cards: pd.DataFrame, combos: pd.DataFrame) -> Iterator[str]:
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


def _on_strategies(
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
