"""Which strategy or fighter beats which?"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.opponents.equilibrium import mean_equilibrium
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.seating import has_expert
from sim.base.errors import BadInput, Problems, quoted, refusal
from sim.base.statistics import logistic_fit, paired, z_for
from sim.contract.capabilities import HasCharacters, HasDeckLists, teams_of
from sim.contract.game import Match
from sim.contract.sections import Column, Effects, Matrix, Section
from sim.contract.totals import winners_of
from sim.frontend.languages.players import EXPERT, split_spec
from sim.loading.matches import playing, varied
from sim.running.sampler import Sampler, blocks

MAX_ENTRANTS = 24
_ELO = 400 / np.log(10)
_RESAMPLES = 400
# For near copies: the most points from even, the least likeness of their words, and the most games that differ.
_LEVEL = 0.02
_ALIKE = 0.85
_SELDOM = 0.02
_MOST_WORDS = 2000
_SECTIONS = (
    Section(
        "ratings",
        "Ratings",
        "A score is a win, or half of one when nobody wins. Ratings are on the Elo scale, with an average of 0. "
        "The mix is how often to pick each so that no pick does better than even against you.",
        "ratings",
        (
            Column("name", "Entrant"),
            Column("score", "Mean score", "rate", about="Its score, averaged over all the other entrants."),
            Column(
                "rating",
                "Rating",
                "count",
                about="Its strength on the scale of chess ratings. A lead of 70 wins about 60% of games.",
            ),
            Column("rating_low", "From", "count", about="The low end of the rating's 95% interval."),
            Column("rating_high", "To", "count", about="The high end of that interval."),
            Column(
                "mix", "Mix", "rate", about="How often to pick it, so that no pick does better than even against you."
            ),
        ),
        Effects(("name",), "edge", "Mean score, in points above 50%", interval=("edge_low", "edge_high")),
    ),
    Section(
        "matrix",
        "Head to head",
        "Each entrant's score against each other, from both seats. More than two players take alternate seats.",
        "matrix",
        (
            Column("first", "Entrant"),
            Column("second", "Against"),
            Column("score", "Score", "rate"),
            Column("low", "95% interval", "interval"),
        ),
        Matrix("first", "second", "Entrant", "Against", {"score": "Score"}),
        grid=("first", "second", "score"),
        folded=True,
    ),
    Section(
        "cycles",
        "Cycles",
        "Each clearly beats the next, and the last beats the first.",
        "cycles",
        tuple(Column(key, key.capitalize(), about="An entrant.") for key in ("first", "second", "third")),
        brief=10,
        top=True,
    ),
)


def entrants_of(match: Match, among: str, strategy: str = "") -> list[str]:
    """The decks or fighters, played by `strategy`; or the strategies that can play, but for copies and slow ones."""
    if among != "strategies":
        strategy = strategy or (EXPERT if has_expert(match) else split_spec(match.players[0].spec)[1])
        if among == "fighters" and isinstance(match, HasCharacters) and match.characters():
            return [f"{character}:{strategy}" for character in match.characters()]
        if isinstance(match, HasDeckLists) and match.deck_lists():
            return [f"{deck}:{strategy}" for deck in match.deck_lists()]
        if among == "decks" or (match.game.source and not match.game.design.fielded):
            raise refusal("--among", f"this game's players choose no {among}. Leave it out.")
        rows = next(iter(match.content.tables.values())).rows
        return [f"{row.card.id}:{strategy}" for row in rows if row.card.copies]
    names = []
    seen = []
    for name in match.game.catalog().strategies:
        players = playing(match, [name] * len(match.players))
        problems = Problems()
        match.game.match(match.game, match.content, players, problems)
        problems.raise_any()  # A file with a fault must not just drop out.
        with suppress(BadInput):
            varied(match, players=players).verify()
            if not players[0].searches and (lines := players[0].as_data()) not in seen:
                names.append(name)
                seen.append(lines)
    return names


def seatings_of(match: Match, first: str, second: str) -> Iterator[tuple[Match, Any]]:
    """Each way round that the rules allow, with 1 for the first's seats and -1 for the second's."""
    named = any(player.who and player.spec == spec for spec in (first, second) for player in playing(match, [spec]))
    teams = [0, 1] if named and (match.game.design.fielded or not match.game.source) else teams_of(match)
    errors = []
    content = replace(match.content, changes={k: v for k, v in match.content.changes.items() if k != "players"})
    for turn in range(2):
        signs = [1 - 2 * ((team + turn) % 2) for team in teams]
        try:
            players = playing(match, [first if sign > 0 else second for sign in signs])
            yield varied(match, players=players, content=content), np.array(signs)
        except BadInput as error:
            errors.append(error)
    if len(errors) == 2:
        raise errors[0]


def _lead(winners: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """A win that both share is level."""
    first, second = (winners & int((1 << np.flatnonzero(signs == sign)).sum()) != 0 for sign in (1, -1))
    return first.astype(np.int64) - second


def lead_of(seatings: list[tuple[Match, Any]], sampler: Sampler, games: range) -> tuple[int, int]:
    """The sum over games of the first's wins less the second's in all seatings, and of its square."""
    total = squares = 0
    for block in blocks(games):
        lead: Any = sum(_lead(winners_of(sampler.outcomes(match, block)), signs) for match, signs in seatings)
        total = total + int(np.sum(lead))
        squares = squares + int(np.sum(lead**2))
    return total, squares


def are_near_copies(match: Match, first: str, second: str, total: int, squares: int, games: int) -> bool | None:
    """Say whether two entrants are much the same, or None if that is not clear yet.

    They are level, by the sums of `lead_of`; and they are written nearly alike, or they nearly always end alike.

    None if there are too few games to say whether they are level.
    """
    _, low, high = paired(total, squares, games)
    if low > 4 * _LEVEL or high < -4 * _LEVEL:
        return False
    players = [playing(match, [spec])[0] for spec in (first, second)]
    words = [
        re.findall(r"\w+|\S", json.dumps(one.as_data(), sort_keys=True, default=str))[:_MOST_WORDS] for one in players
    ]
    has_lines = all(one.file.text and not one.has_network and "code" not in one.file.values for one in players)
    is_alike = has_lines and SequenceMatcher(None, words[0], words[1], autojunk=False).ratio() >= _ALIKE
    if players[0].who != players[1].who or not (is_alike or squares < 4 * _SELDOM * games):
        return False
    return True if max(-low, high) <= 4 * _LEVEL else None


def _ratings(scores: np.ndarray, met: np.ndarray, weight: float) -> np.ndarray:
    """Fit Bradley and Terry's model to a matrix of scores, or to a stack of them, and give it on Elo's scale."""
    first, second = np.nonzero(np.triu(met))
    entrants = np.eye(len(met))
    # A drawn game is added to keep the odds finite.
    smoothed = (scores[..., first, second] * weight + 0.5) / (weight + 1)
    strengths, _ = logistic_fit(entrants[first] - entrants[second], smoothed)
    ratings: np.ndarray = _ELO * (strengths - strengths.mean(axis=-1, keepdims=True))
    return ratings


def _who_played(match: Match, specs: Sequence[str], bots: list[str]) -> list[str]:
    """What the entrants' own names do not say."""
    if len(bots) == 1:
        return [f"Every entrant was played by {bots[0]}. To see it under another bot, name that with one --player."]
    seated = [player.who for player in playing(match, [specs[0]] * len(match.players)) if player.who]
    if seated and not any(split_spec(spec)[0] for spec in specs):
        return [f"The strategies took turns at playing {listed(dict.fromkeys(seated), 12)}."]
    return []


def tournament(match: Match, sampler: Sampler, games: int, specs: Sequence[str]) -> Found:
    if not 2 <= len(specs := list(dict.fromkeys(specs))) <= MAX_ENTRANTS:
        fix = "Name some with --player, or use `power` for a whole deck."
        raise refusal("tournament", f"it takes 2 to {MAX_ENTRANTS} different entrants, not {len(specs)}. {fix}")
    bots = list(dict.fromkeys(split_spec(spec)[1] for spec in specs))
    one_bot = len(bots) == 1
    names = [split_spec(spec)[0] or spec if one_bot else spec for spec in specs]
    pairs = dict.fromkeys(combinations(range(len(specs)), 2), 0)
    each = -(-games // (2 * len(pairs)))
    z = z_for(0.05, len(pairs))
    scores = np.full((len(specs),) * 2, 0.5)
    margins = np.zeros((len(specs),) * 2)
    beats = set()
    met = np.zeros(scores.shape)
    refusals = {}
    copies = set()
    for a, b in pairs:
        try:
            seatings = list(seatings_of(match, specs[a], specs[b]))
        except BadInput as error:
            refusals[a, b] = error
        else:
            pairs[a, b] = len(seatings)
            met[a, b] = 1
            met[b, a] = 1
            sums = lead_of(seatings, sampler, range(each))
            (lead, _, high) = paired(*sums, each)
            (_, least, most) = paired(*sums, each, z)
            scores[a, b], scores[b, a] = (0.5 + sign * lead / (2 * len(seatings)) for sign in (1, -1))
            margins[a, b] = margins[b, a] = (high - lead) / (2 * len(seatings))
            if are_near_copies(match, specs[a], specs[b], *sums, each):
                copies |= {(a, b), (b, a)}
            beats |= {(a, b)} if least > 0 else {(b, a)} if most < 0 else set()
    for pair, reason in refusals.items():
        if not met[list(pair)].any(axis=1).all():
            raise reason
    noise = np.random.default_rng(sampler.seed).normal(size=(_RESAMPLES // 2, *scores.shape))
    noise = np.triu(np.concatenate([noise, -noise]) * margins / z_for(0.05, 1))
    resampled = np.clip(scores + noise - noise.swapaxes(1, 2), 0, 1)
    low, high = np.percentile(_ratings(resampled, met, 2 * each), [2.5, 97.5], axis=0)
    mean = (scores * met).sum(axis=1) / met.sum(axis=1)
    ratings = pd.DataFrame(
        {"name": names, "spec": specs, "score": mean, "edge": mean - 0.5, "rating": _ratings(scores, met, 2 * each)}
    )
    ratings = ratings.assign(rating_low=low, rating_high=high, mix=mean_equilibrium(resampled)).sort_values(
        "rating", ascending=False, kind="stable"
    )
    # The mean of the margins is never less than the margin of the mean.
    reach = pd.Series(margins.sum(axis=1) / met.sum(axis=1))
    ratings = ratings.assign(edge_low=ratings.edge - reach, edge_high=ratings.edge + reach)
    order = ratings.index.tolist()
    rows = [
        (
            names[a],
            names[b],
            scores[a, b],
            max(scores[a, b] - margins[a, b], 0),
            min(scores[a, b] + margins[a, b], 1),
            (a, b) in beats,
        )
        for a in order
        for b in order
        if met[a, b] or a == b
    ]
    rings = [
        ring
        for ring in permutations(order, 3)
        if ring[0] == min(ring) and set(zip(ring, ring[1:] + ring[:1], strict=True)) <= beats
    ]
    tables = {
        "ratings": ratings.reset_index(drop=True),
        "matrix": pd.DataFrame(rows, columns=["first", "second", "score", "low", "high", "beats"]),
        "cycles": pd.DataFrame([[names[i] for i in ring] for ring in rings], columns=["first", "second", "third"]),
    }
    best = order[0]
    unbeaten = [names[other] for other in order[1:] if (best, other) not in beats]
    rivals, twins = (
        [other for other in order[1:] if ((best, other) in copies) == is_copy] for is_copy in (False, True)
    )
    dominates = bool(rivals) and all((best, other) in beats for other in rivals)
    finding = f"{names[best]} beats every other entrant, with a mean score of {mean[best]:.1%}."
    if unbeaten and dominates:
        alike = f"its near cop{'ies' if twins[1:] else 'y'} {listed(names[other] for other in twins)}"
        finding = (
            f"{names[best]} beats every other entrant but {alike}, scoring at least {scores[best, rivals].min():.1%}."
        )
    elif unbeaten:
        finding = f"{names[best]} rates highest, scoring {mean[best]:.1%}, but does not beat {listed(unbeaten)}."
    notes = [f"{names[a]} beats {names[b]}, who beats {names[c]}, who beats {names[a]}." for a, b, c in rings[:1]]
    notes += _who_played(match, specs, bots)
    unmet = [f"{quoted(names[a])} and {quoted(names[b])}" for (a, b), seatings in pairs.items() if not seatings]
    warning = (
        f"Under the rules, these cannot meet: {'; '.join(unmet)}. Their scores and ratings leave that game out, and "
        "the mix counts it as even."
    )
    facts = {
        "games": each * sum(pairs.values()),
        "played_by": bots,
        "dominant": names[best] if dominates or not unbeaten else None,
        "near_copies": [[names[a], names[b]] for a, b in sorted(copies) if a < b],
    }
    return Found(finding, notes, tables, _SECTIONS, facts, [warning] if unmet else [])
