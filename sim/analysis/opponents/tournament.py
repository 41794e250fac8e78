"""Which strategy or fighter beats which?"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations, permutations, product
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.opponents.equilibrium import mean_equilibrium
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.seating import has_expert
from sim.base.errors import BadInput, Problems, quoted, refusal
from sim.base.statistics import Z95, logistic_fit, paired, z_for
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
_SAMPLED = 4000  # So many games of each pair show how its error goes with those of the others.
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


def _leads(seatings: list[tuple[Match, Any]], sampler: Sampler, games: range) -> Any:
    """Return, for each game, the first's wins less the second's in all seatings."""
    return sum(_lead(winners_of(sampler.outcomes(match, games)), signs) for match, signs in seatings)


def lead_of(seatings: list[tuple[Match, Any]], sampler: Sampler, games: range) -> tuple[int, int]:
    """The sum over games of the first's wins less the second's in all seatings, and of its square."""
    total = squares = 0
    for block in blocks(games):
        leads = _leads(seatings, sampler, block)
        total += int(leads.sum())
        squares += int(leads @ leads)
    return total, squares


def are_near_copies(match: Match, first: str, second: str, total: int, squares: int, games: int) -> bool | None:
    """Say whether two entrants are much the same, or None if that is not clear yet.

    They are level, by the sums of `lead_of`; and they are written nearly alike, or they nearly always end alike.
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


class _League:
    """Every pair of entrants on the same games. The matrices go by the entrants' places in `specs`."""

    def __init__(self, match: Match, sampler: Sampler, games: int, specs: Sequence[str]) -> None:
        self._match = match
        self._sampler = sampler
        self._specs = specs
        pairs = list(combinations(range(len(specs)), 2))
        self._each = -(-games // (2 * len(pairs)))
        self._z = z_for(0.05, len(pairs))
        self._samples: dict[tuple[int, int], np.ndarray] = {}  # Each pair's leads in its first games.
        self.games = 0
        self.scores = np.full((len(specs), len(specs)), 0.5)
        self.margins = np.zeros(self.scores.shape)
        self.met = np.zeros(self.scores.shape, bool)
        self.beats: set[tuple[int, int]] = set()
        self.copies: set[tuple[int, int]] = set()
        self.unmet: dict[tuple[int, int], BadInput] = {}
        for a, b in pairs:
            try:
                seatings = list(seatings_of(match, specs[a], specs[b]))
            except BadInput as error:
                self.unmet[a, b] = error
            else:
                self._play(a, b, seatings)
        for (a, b), reason in self.unmet.items():
            if not (self.met[a].any() and self.met[b].any()):
                raise reason

    def _play(self, a: int, b: int, seatings: list[tuple[Match, Any]]) -> None:
        each = self._each
        sample = self._samples[a, b] = _leads(seatings, self._sampler, range(min(each, _SAMPLED)))
        total, squares = lead_of(seatings, self._sampler, range(len(sample), each))
        sums = total + int(sample.sum()), squares + int(sample @ sample)
        lead, _, high = paired(*sums, each)
        _, least, most = paired(*sums, each, self._z)
        self.games += each * len(seatings)
        self.met[a, b] = self.met[b, a] = True
        self.scores[a, b] = 0.5 + lead / (2 * len(seatings))
        self.scores[b, a] = 0.5 - lead / (2 * len(seatings))
        self.margins[a, b] = self.margins[b, a] = (high - lead) / (2 * len(seatings))
        if are_near_copies(self._match, self._specs[a], self._specs[b], *sums, each):
            self.copies |= {(a, b), (b, a)}
        if least > 0:
            self.beats.add((a, b))
        elif most < 0:
            self.beats.add((b, a))

    def _resampled(self) -> np.ndarray:
        """Draw a stack of scores within their errors, by a multiplier bootstrap.

        An entrant's luck against one rival is its luck against any like rival, since the games are the same. So
        each game has one weight in all the pairs.
        """
        rng = np.random.default_rng(self._sampler.seed)
        first, second = np.transpose(list(self._samples))
        leads = np.array(list(self._samples.values()), float)
        leads -= leads.mean(axis=1, keepdims=True)
        # The z² that `paired` adds to the squares is each pair's own.
        own = Z95 * (leads.shape[1] / self._each) ** 0.5
        draws = rng.normal(size=(_RESAMPLES // 2, leads.shape[1])) @ leads.T
        draws += own * rng.normal(size=draws.shape)
        draws *= self.margins[first, second] / Z95 / np.hypot(np.linalg.norm(leads, axis=1), own)
        noise = np.zeros((_RESAMPLES, *self.scores.shape))
        noise[:, first, second] = np.concatenate([draws, -draws])
        return np.clip(self.scores + noise - noise.swapaxes(1, 2), 0, 1)

    def ratings(self) -> pd.DataFrame:
        """Return a row for each entrant, indexed by its place, from the highest rating down."""
        resampled = self._resampled()
        low, high = np.percentile(_ratings(resampled, self.met, 2 * self._each), [2.5, 97.5], axis=0)
        mean = self.scores.mean(axis=1, where=self.met)
        reach = self.margins.mean(axis=1, where=self.met)  # It is never less than the margin of the mean.
        columns = {
            "spec": self._specs,
            "score": mean,
            "edge": mean - 0.5,
            "rating": _ratings(self.scores, self.met, 2 * self._each),
            "rating_low": low,
            "rating_high": high,
            "mix": mean_equilibrium(resampled),
            "edge_low": mean - 0.5 - reach,
            "edge_high": mean - 0.5 + reach,
        }
        return pd.DataFrame(columns).sort_values("rating", ascending=False, kind="stable")

    def matrix(self, order: list[int], names: list[str]) -> pd.DataFrame:
        low = np.maximum(self.scores - self.margins, 0)
        high = np.minimum(self.scores + self.margins, 1)
        rows = [
            (names[a], names[b], self.scores[a, b], low[a, b], high[a, b], (a, b) in self.beats)
            for a, b in product(order, order)
            if self.met[a, b] or a == b
        ]
        return pd.DataFrame(rows, columns=["first", "second", "score", "low", "high", "beats"])

    def cycles(self, order: list[int]) -> list[tuple[int, int, int]]:
        return [
            (a, b, c) for a, b, c in permutations(order, 3) if a < min(b, c) and {(a, b), (b, c), (c, a)} <= self.beats
        ]


def _about_best(league: _League, ratings: pd.DataFrame, names: list[str]) -> tuple[str, bool]:
    """Return the finding, and whether the entrant that rates highest dominates."""
    best, *others = ratings.index
    mean = ratings.score[best]
    unbeaten = [names[other] for other in others if (best, other) not in league.beats]
    twins = [names[other] for other in others if (best, other) in league.copies]
    rivals = [other for other in others if (best, other) not in league.copies]
    if not unbeaten:
        return f"{names[best]} beats every other entrant, with a mean score of {mean:.1%}.", True
    if rivals and all((best, other) in league.beats for other in rivals):
        alike = f"its near cop{'ies' if twins[1:] else 'y'} {listed(twins)}"
        least = league.scores[best, rivals].min()
        return f"{names[best]} beats every other entrant but {alike}, scoring at least {least:.1%}.", True
    return f"{names[best]} rates highest, scoring {mean:.1%}, but does not beat {listed(unbeaten)}.", False


def tournament(match: Match, sampler: Sampler, games: int, specs: Sequence[str]) -> Found:
    if not 2 <= len(specs := list(dict.fromkeys(specs))) <= MAX_ENTRANTS:
        fix = "Name some with --player, or use `power` for a whole deck."
        raise refusal("tournament", f"it takes 2 to {MAX_ENTRANTS} different entrants, not {len(specs)}. {fix}")
    bots = list(dict.fromkeys(split_spec(spec)[1] for spec in specs))
    names = [split_spec(spec)[0] or spec for spec in specs] if len(bots) == 1 else list(specs)
    league = _League(match, sampler, games, specs)
    ratings = league.ratings()
    order = ratings.index.tolist()
    ratings.insert(0, "name", [names[i] for i in order])
    cycles = [[names[i] for i in cycle] for cycle in league.cycles(order)]
    tables = {
        "ratings": ratings.reset_index(drop=True),
        "matrix": league.matrix(order, names),
        "cycles": pd.DataFrame(cycles, columns=["first", "second", "third"]),
    }
    finding, dominates = _about_best(league, ratings, names)
    notes = [f"{a} beats {b}, who beats {c}, who beats {a}." for a, b, c in cycles[:1]]
    notes += _who_played(match, specs, bots)
    unmet = [f"{quoted(names[a])} and {quoted(names[b])}" for a, b in league.unmet]
    warning = (
        f"Under the rules, these cannot meet: {'; '.join(unmet)}. Their scores and ratings leave that game out, and "
        "the mix counts it as even."
    )
    facts = {
        "games": league.games,
        "played_by": bots,
        "dominant": names[order[0]] if dominates else None,
        "near_copies": [[names[a], names[b]] for a, b in sorted(league.copies) if a < b],
    }
    return Found(finding, notes, tables, _SECTIONS, facts, [warning] if unmet else [])
