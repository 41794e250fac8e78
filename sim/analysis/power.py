"""Which cards, and which pairs, are too strong or dead?"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.deals import Deals
from sim.analysis.found import NO_VERDICT, Found, listed
from sim.analysis.lineups import Lineups
from sim.analysis.mishaps import no_verdict
from sim.base.errors import BadInput, refusal
from sim.contract.capabilities import DealsCards
from sim.contract.design import Stat
from sim.contract.game import Match
from sim.contract.sections import Column, Effects, Section
from sim.loading.matches import playing, varied
from sim.running.progress import Goal
from sim.running.sampler import Sampler, play_until
from sim.running.watch import LEAST_FINISHED

# The cards and the pairs share the one chance in twenty of a false finding.
ALPHA = 0.025
Gauge = Deals | Lineups
_EFFECT = (Column("effect", "Effect", "points"), Column("low", "Corrected interval", "margins"))


def _no_deal(match: Match) -> BadInput:
    fix = "In `start`, draw some for the players from a zone that nobody sees; or, without zones, declare `DEALT`."
    return refusal(match.game.address, f"deals no cards, so none can be measured. {fix}")


def gauge_of(match: Match, sampler: Sampler, pairs: bool = True, only: Sequence[str] = ()) -> Gauge:
    if not match.game.has_power:
        raise _no_deal(match)
    return Deals(match, sampler, pairs) if match.game.design.dealt else Lineups(match, sampler, pairs, only)


def some_of(effects: pd.DataFrame, match: Match) -> pd.DataFrame:
    if effects.empty and match.game.source:
        raise _no_deal(match)
    if effects.empty:
        raise refusal("--player", "no card is left to chance at this table, so none can be measured. Name fewer.")
    return effects


def with_verdicts(effects: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """A verdict needs the whole interval on one side of the tolerance, a card that was used, and games that ended."""
    # Unfinished games are nobody's win, which shrinks every effect. That must not make a card look fair.
    low, high, fair = effects.low, effects.high, tolerance * effects.finished
    untested = effects.idle | (effects.finished < LEAST_FINISHED)
    tests = [untested, low > tolerance, high < -tolerance, (low >= -fair) & (high <= fair)]
    verdicts = np.select(tests, ["untested", "strong", "weak", "fair"], "unclear")
    table = effects.drop(columns=["finished", "idle"]).assign(verdict=verdicts)
    return table.sort_values("effect", ascending=False, kind="stable", ignore_index=True)


def stat_table(gauge: Gauge, stats: Sequence[Stat], games: int, warnings: list[str] | None = None) -> pd.DataFrame:
    """The first is the unit, so it gets more games. With `warnings`, one that the game refuses is left out."""
    rows = []
    for i, stat in enumerate(stats):
        try:
            rows.append((stat.name, *gauge.stat_worth(stat, games * (1 if i else 4))))
        except BadInput as error:
            ours = f"To see what a point of {stat.name} is worth, Brawlsim raised and lowered it by 1 on the cards."
            fix = f"If it must keep its values, write {stat.columns[0]} in a column `locked` of those cards."
            if warnings is None:
                raise refusal(stat.table, f"{ours} The game does not play that way. {fix} It said: {error}") from None
            warnings.append(f"{ours} The game does not play that way, so it is left out. {fix} It said: {error}")
    return pd.DataFrame(rows, columns=["stat", "gain", "low", "high"])


def left_out(match: Match, rated: pd.DataFrame) -> list[str]:
    """What the ratings of a designer's cards say nothing about."""
    warnings, ids = [], set(rated.id)
    cards = (row.card for row in match.content.rows if row.card.copies and not row.spec.id_from)
    if match.game.source and (unrated := [card.name for card in cards if card.id not in ids]):
        warnings.append(f"These cards are not rated, since they were never dealt at the start: {listed(unrated, 12)}.")
    if isinstance(match, DealsCards) and len(decks := set(match.decks_by_seat())) > 1:
        warnings.append(
            f"Each card is rated against the rest of its own deck list, so this does not say whether "
            f"{listed(sorted(decks))} are level. For that, run `tournament --among decks`."
        )
    return warnings


def _other_tables(match: Match, strategies: Sequence[str] | None) -> Iterator[tuple[str, Match]]:
    """Those that the user names must be playable. The game's own are passed over where they are not."""
    present = {player.strategy for player in match.players}
    usual = [name for name in match.game.design.styles if {name} != present][:2]
    for name in usual if strategies is None else strategies:
        try:
            players = playing(match, [name] * len(match.players))
            other = varied(match, players=players)
            other.verify()
            yield name, other
        except BadInput:
            if strategies is not None:
                raise


def _holds(power: pd.DataFrame, others: pd.DataFrame, tolerance: float) -> list[str | None]:
    """`yes` if each other strategy gives the verdict too, and `no` if one rules it out."""
    bounds = {"strong": (tolerance, np.inf), "weak": (-np.inf, -tolerance), "fair": (-tolerance, tolerance)}
    by_card, answers = dict(iter(others.groupby("id"))), list[str | None]()
    for card, verdict in zip(power.id, power.verdict, strict=True):
        if verdict not in bounds or card not in by_card:
            answers.append(None)
            continue
        rows, (least, most) = by_card[card], bounds[verdict]
        ruled_out = ((rows.high < least) | (rows.low > most)).any()
        answers.append("no" if ruled_out else "yes" if (rows.verdict == verdict).all() else "unclear")
    return answers


def power(
    match: Match,
    sampler: Sampler,
    games: int,
    precision: float | None,
    tolerance: float,
    strategies: Sequence[str] | None,
) -> Found:
    others, gauge = dict(_other_tables(match, strategies)), gauge_of(match, sampler)

    def widest() -> float:
        effects = some_of(gauge.effects(ALPHA), match)
        return float(np.maximum(effects.high - effects.effect, effects.effect - effects.low).max())

    precise = play_until(gauge.extend, widest, Goal(games, precision))
    cards, parts = with_verdicts(some_of(gauge.effects(ALPHA), match), tolerance), []
    for name, other in others.items():
        second = gauge_of(other, sampler, pairs=False)
        second.extend(range(-(-gauge.games // 2)))
        parts.append(with_verdicts(second.effects(ALPHA), tolerance).assign(strategy=name))
    columns = ["id", "name", "strategy", "effect", "low", "high", "verdict"]
    by_strategy = pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)
    stalled = gauge.finished < LEAST_FINISHED
    warnings, edited_games = list[str](), max(gauge.games // 20, min(gauge.games, 1000))
    stats = stat_table(gauge, () if stalled else match.game.design.stats, edited_games, warnings)
    if match.game.source:  # One that changed no game, as where both decks have the same cards, was not measured.
        stats = stats[stats.high > stats.low].reset_index(drop=True)
    # A stat that is not clearly worth anything is no unit.
    unit = next((row for row in stats.head(1).to_dict("records") if row["low"] > 0), None)
    cards = cards.drop(columns="error").assign(
        worth=cards.effect / unit["gain"] if unit else np.nan,
        holds=pd.Series(_holds(cards, by_strategy, tolerance)),
        unused=cards.id.isin(gauge.unused()),
    )
    combos = gauge.combos(ALPHA)
    tested, real = len(combos), (combos.low > tolerance) | (combos.high < -tolerance)
    untested = cards.id[cards.verdict == "untested"]
    real &= ~combos["first"].isin(untested) & ~combos.second.isin(untested)
    combos = combos[real].sort_values("effect", ascending=False, kind="stable", ignore_index=True)
    unit_name = unit["stat"] if unit else None
    finding, notes = _told(cards, combos, tolerance, unit_name, list(others))
    if left_out(match, cards):
        finding = finding.replace("Every card is within", "Every card that is rated is within")
    if stalled:
        finding, notes = no_verdict(gauge.finished), []
    tables = {"power": cards, "combos": combos, "stats": stats, "by_strategy": by_strategy}
    facts = {
        "games": gauge.games,
        "tolerance": tolerance,
        "unit": unit_name,
        "pairs_tested": tested,
        "precise": precise,
    }
    return Found(finding, notes, tables, sections(unit_name, tolerance), facts, warnings + left_out(match, cards))


def _told(
    cards: pd.DataFrame, combos: pd.DataFrame, tolerance: float, unit: str | None, others: list[str]
) -> tuple[str, list[str]]:
    def named(verdict: str) -> Any:
        return cards[cards.verdict == verdict].sort_values("effect", key=abs, ascending=False).name

    within, off = f"±{100 * tolerance:g} points", cards[cards.verdict.isin(["strong", "weak"])]
    finding = f"No card is shown to be more than {within} from fair."
    if len(off):
        worst = off.iloc[int(off.effect.abs().argmax())]
        worth = f", which is worth {abs(worst.worth):.1f} points of {unit}" if unit else ""
        finding = f"{worst['name']} is too {worst.verdict}, at {100 * worst.effect:+.1f} points of win rate{worth}."
    elif len(cards) and (cards.verdict == "fair").all():
        finding = f"Every card is within {within} of fair."
    elif len(untested := named("untested")) == len(cards):
        finding = f"{NO_VERDICT} none of the cards was tested."
    elif len(untested) + len(named("fair")) == len(cards):
        finding = f"Every card that was tested is within {within} of fair."
    notes = [f"Too {verdict}: {listed(named(verdict))}." for verdict in ("strong", "weak") if len(named(verdict))]
    if len(named("unclear")):
        notes.append(f"{len(named('unclear'))} of {len(cards)} cannot be told yet: their intervals cross {within}.")
    for pair in combos.sort_values("effect", ascending=False).head(1).query("effect > 0").to_dict("records"):
        both = f"{pair['first_name']} with {pair['second_name']}"
        notes.append(f"The top pair is {both}, which adds {100 * pair['effect']:.1f} points beyond its two cards.")
    if len(fickle := off[off.holds == "no"].name):
        notes.append(f"It may be the bot and not the card: {listed(others)} play differently with {listed(fickle)}.")
    reasons = {True: "the bots never used {} in these games", False: "most games with {} did not finish"}
    for is_unused, reason in reasons.items():
        if len(names := cards[(cards.verdict == "untested") & (cards.unused == is_unused)].name):
            notes.append(f"Without a verdict: {reason.format(listed(names))}.")
    if len(partly := cards[cards.unused & (cards.verdict != "untested")].name):
        notes.append(f"In these games the bots never used some ability of {listed(partly)}.")
    return finding, notes


def sections(unit: str | None, tolerance: float) -> tuple[Section, ...]:
    worth = (Column("worth", f"In {unit}", "signed"),) if unit else ()
    verdict = (Column("verdict", "Verdict"), Column("holds", "Under other bots"))
    return (
        Section(
            "power",
            "Card power",
            "What having the card does to the chance of winning, in points, against an average card of its deck. "
            "The intervals are corrected so that all hold together.",
            "power",
            (Column("name", "Card"), Column("kind", "Kind"), *_EFFECT, *worth, *verdict),
            Effects(("name",), "effect", "Points of win rate. The shaded band is the tolerance.", band=tolerance),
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
                Column("second_name", "With"),
                Column("win_rate", "Win rate", "rate"),
                *_EFFECT,
            ),
            Effects(("first_name", "second_name"), "effect", "Points of win rate beyond the two cards'"),
            brief=12,
        ),
        Section(
            "stats",
            "What one more point of each stat is worth",
            "To the chance of whoever has the card, on average.",
            "stats",
            (Column("stat", "Stat"), Column("gain", "Points", "points"), Column("low", "95% interval", "margins")),
            Effects(("stat",), "gain", "Points of win rate, with the 95% interval"),
            best_first="gain",
        ),
    )
