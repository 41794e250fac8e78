"""Which cards, and which pairs, are too strong or dead?"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating import mana, wording
from sim.analysis.rating.rating import Rating, no_deal, power_rows
from sim.analysis.rating.sections import sections
from sim.analysis.rating.stats import stat_table
from sim.analysis.rating.trials import price_of
from sim.analysis.rating.ways import (
    NEEDED,
    PICKED,
    STAPLE,
    TAKEN,
    are_measured,
    beside_cost,
    is_one_sided,
    joined,
    with_fair_ends,
    with_verdicts,
)
from sim.analysis.shared.found import NO_VERDICT, Found, listed
from sim.analysis.shared.mishaps import no_verdict
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import as_rated, learns, most_trainings, settled, strategies_at, trainings_for, under
from sim.base.errors import BadInput, refusal
from sim.contract.capabilities import DealsCards
from sim.contract.game import Match
from sim.frontend.languages.players import EXPERT
from sim.running.progress import Goal
from sim.running.sampler import Sampler, play_until
from sim.running.watch import LEAST_FINISHED

# The flags and the pairs share the one chance in twenty of a false finding. Other strategies get a part of the flags'.
ALPHA = 0.025
_FOR_OTHERS = 0.005
_MOST_OF_IT = 0.85  # If the trainings take up this share of the precision, more games would hardly reach it.
_GAMES_FOR_A_POINT = 300_000  # About so many measure every card to ±1.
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


def _expected_games(goal: Goal) -> int:
    """Guess how many games will be played. The trainings are chosen before any is."""
    if not goal.precision:
        return goal.most
    needed = _GAMES_FOR_A_POINT / (100 * goal.precision) ** 2
    return min(goal.most, int(max(needed, _GAMES_FOR_A_POINT / 2)))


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
    can_tell = is_wanted and not rating.sources.chosen and match.game.design.begins_with_cards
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
    trainings = trainings_for(_expected_games(goal), most_trainings(main))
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
    bands = with_fair_ends(power_rows(own), tolerance).set_index("id")
    cards = cards.assign(
        fair_low=cards.id.map(bands.fair_low),
        fair_high=cards.id.map(bands.fair_high),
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
    finding = wording.finding_of(cards, own_flags, tolerance, unit, rating)
    if only:
        named = f"The card {cards.name[0]} is" if len(cards) == 1 else f"The cards {listed(cards.name, 12)} are"
        finding = finding.replace("Every card is within", f"{named} within").replace("No card is", "No named card is")
    elif unrated:
        finding = finding.replace("Every card is within", "Every card that is rated is within")
    notes = [
        *flagging.notes_on(own_flags),
        *wording.on_unclear(match, own, cards, games, tolerance),
        *wording.on_cards(cards, combos),
    ]
    if fair_costs := _fair_costs(match, own):
        cards["fair_cost"] = cards.id.map(fair_costs).astype(float)
        costs = (f"{names_of(match)[card]} {cost}" for card, cost in fair_costs.items())
        notes.append(f"To match the other cards, these would cost: {listed(costs, 8)}.")
    if (own_flags.way == NEEDED).any():
        notes.append("If your game is meant to be built on a card, list it in STAPLES.")
    if stood_in := rating.under != strategies_at(main):
        notes.append(f"`optimal` can only play the cards as they are, so {EXPERT} played in every seat.")
    notes += wording.on_strategies(cards, by_strategy, flags.iloc[len(own_flags) :], rating.under, tolerance)
    if stalled:
        finding = no_verdict(rating.finished)
        notes = []
    elif is_one_sided(own) and own_flags.empty:
        rate = power_rows(own).win_rate.mean()
        finding = f"{NO_VERDICT} under {rating.under} the players win {rate:.0%} of games, whichever cards they get."
        notes = [f"Make the game {'harder' if rate > 0.5 else 'easier'}, or name other bots with --player."]
    tables = {"power": cards, "flags": flags, "combos": combos, "stats": stats, "by_strategy": by_strategy}
    ways = with_fair_ends(joined([own, *asides]), tolerance)
    tables["ways"] = ways.assign(strategy=ways.under)[[*flagging.COLUMNS, "fair_low", "fair_high"]]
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
