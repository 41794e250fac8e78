"""All the ways in which a table's cards are measured, under one set of players."""

from collections.abc import Collection, Sequence
from typing import Any, cast

import pandas as pd

from sim.analysis.rating.blanks import Blanks
from sim.analysis.rating.deals import Deals
from sim.analysis.rating.gauge import Gauge
from sim.analysis.rating.lineups import Known, Lineups
from sim.analysis.rating.practice import Practice
from sim.analysis.rating.trials import Trials, knows_bans, price_of, sources_at
from sim.analysis.rating.ways import MAIN, MATCH_UP, SURE, averaged, joined, with_bands
from sim.analysis.shared.seating import TRAININGS, naming, seating, solves, strategies_at, with_network
from sim.base.errors import BadInput, hint, quoted, refusal
from sim.base.statistics import z_for
from sim.contract.capabilities import DealsCards, HasCharacters, HasOpponents
from sim.contract.game import Match
from sim.frontend.languages.players import EXPERT
from sim.running.sampler import Sampler

_MOST_OPPONENTS = 12
_GAMES_FOR_A_BLANK = 6000
_FOR_PAIRS = 6  # Where the trials rate the cards, their pairs get one game for so many.
_Part = Deals | Lineups


def no_deal(match: Match) -> BadInput:
    if not match.game.source or match.game.design.fielded or (isinstance(match, HasCharacters) and match.characters()):
        fix = "Leave the card out of a --player, as in --player random."
        return refusal("--player", f"these players name their own cards, so none can be measured. {fix}")
    fix = "In `start`, draw some for the players from a zone that nobody sees; or, without zones, declare `DEALT`."
    return refusal(match.game.address, f"deals no cards, and offers none, so none can be measured. {fix}")


def ids_of(match: Match, asked: Collection[str], option: str) -> list[str]:
    """Of the cards that an option names, by their ids or their names."""
    cards = [row.card for row in match.content.rows if not row.spec.id_from]
    known = {card.name.casefold(): card for card in cards} | {card.id.casefold(): card for card in cards}
    for text in asked:
        if not (card := known.get(text.strip().casefold())):
            raise refusal(
                f"{option} {text}", f"there is no card {quoted(text)}. {hint(text, (one.id for one in cards))}"
            )
        if not card.copies:
            raise refusal(f"{option} {text}", f"it has no copies. Add one with --set {card.id}.copies=1.")
    return list(dict.fromkeys(known[text.strip().casefold()].id for text in asked))


def _over_trainings(gauges: Sequence[Gauge], alpha: float) -> pd.DataFrame:
    """Average the gauges of several trainings. Those that go on from one start count as one for the spread."""
    tables = [gauge.ways(alpha) for gauge in gauges]
    by_start = [averaged(tables[start::TRAININGS]) for start in range(min(len(tables), TRAININGS))]
    return averaged(by_start, z_for(alpha, 1))


class Rating:
    """`bots` is the table under each training of its experts, from `settled`, and `only` has the ids that matter.

    One that is `aside` is shown beside another, and leaves out the blanks and the bans. One that `is_rough`
    is a step of a search, for which no bot trains.
    """

    def __init__(
        self,
        bots: Sequence[Match],
        sampler: Sampler,
        only: Collection[str] = (),
        pairs: bool = False,
        aside: bool = False,
        known: Known | None = None,
        is_rough: bool = False,
    ) -> None:
        self.match = match = bots[0]
        if not match.game.has_power:
            raise no_deal(match)
        self._sampler = sampler
        self._only = only
        self.under = strategies_at(match)
        self._known = known
        self.doubts = match.doubts
        self.sources = sources_at(match, sampler)
        self._tried = {match.content.rows[i].card.id for i in self.sources.rows}
        self._practice: Practice | None = None
        self._trials = self._trials_under(bots, aside, is_rough)
        tokens = match.only_tokens() if isinstance(match, DealsCards) else ()
        rated = only or [row.card.id for row in match.content.rows if row.card.copies and not row.spec.id_from]
        undealt = [match.content.rows[i].card.id for i in self.sources.undealt if self._trials]
        needs_more = not set(rated) <= {*self._tried, *tokens, *undealt}
        opponents = match.opponents()[:_MOST_OPPONENTS] if isinstance(match, HasOpponents) else []
        opponents = opponents if len(opponents) > 1 else [""]
        is_split = len(opponents) * len(bots) > 1 and not match.game.design.dealt
        self._parts: dict[str, list[_Part]] = {
            who: [self._part(bot, who, n * len(bots) + k, pairs and not is_split) for k, bot in enumerate(bots)]
            for n, who in enumerate(opponents)
            if needs_more and match.game.design.begins_with_cards
        }
        self.under = self._tried_under if self._trials and not self._parts else self.under
        self._pairs: Deals | Lineups | None = None
        if pairs and is_split and self._parts:
            self._pairs = Lineups(match, sampler, (2,), only)
        elif pairs and match.game.design.dealt and not (self._parts or self.sources.chosen):
            self._pairs = Deals(match, sampler)
        default = match.game.default_strategy(match.content)
        self._blanks = (
            None if aside else Blanks(bots[:TRAININGS], sampler.part(-1), only, self.under in (EXPERT, default))
        )

    def _trials_under(self, bots: Sequence[Match], aside: bool, is_rough: bool) -> list[Trials]:
        """`optimal` has solved only the cards as they are, so a network plays for it."""
        self._tried_under = self.under
        if solves(self.match) and (self.sources.chosen or self.sources.listed):
            bots = [] if aside else [with_network(self.match)]
            self._tried_under = EXPERT
            self.doubts = bots[0].doubts if bots else self.doubts
        if not bots or not self._tried.intersection(self._only or self._tried):
            return []
        bans = knows_bans(bots[0]) and not aside
        self._practice = Practice(bots[0], self._sampler, self.sources) if bans and not is_rough else None
        return [Trials(bot, self._sampler.part(k), self.sources, self._only, bans) for k, bot in enumerate(bots)]

    def _part(self, match: Match, opponent: str, number: int, pairs: bool) -> _Part:
        sampler = self._sampler.part(number)
        if match.game.design.dealt:
            return Deals(match, sampler, pairs, self._only, self._tried)
        if opponent:
            match = seating(match, [match.players[0], naming(match.players[1], opponent)])
        return Lineups(match, sampler, (1, 2) if pairs else (1,), self._only, self._known)

    @property
    def _all_parts(self) -> list[_Part]:
        return [part for parts in self._parts.values() for part in parts]

    @property
    def games(self) -> int:
        """Those that the cards' power rests on."""
        return sum(part.games for part in self._trials or self._all_parts)

    @property
    def finished(self) -> float:
        gauges = [gauge for gauge in (*self._all_parts, *self._trials) if gauge.games]
        return sum(gauge.finished * gauge.games for gauge in gauges) / sum(g.games for g in gauges) if gauges else 1

    def extend(self, games: range) -> None:
        total = games.stop
        for parts in (self._all_parts, self._trials):
            for i, part in enumerate(parts):
                part.extend(range(max(total * (i + 1) // len(parts) - total * i // len(parts), 1)))
        if self._pairs:
            self._pairs.extend(range(-(-total // (_FOR_PAIRS if self._trials else 2))))
        if self._blanks:
            self._blanks.extend(range(max(total // 2, min(2 * total, _GAMES_FOR_A_BLANK * self._blanks.cards))))

    def _of_parts(self, alpha: float) -> list[pd.DataFrame]:
        tables = {who: _over_trainings(parts, alpha) for who, parts in self._parts.items()}
        if len(tables) < 2:
            return list(tables.values())
        each = [table.assign(way=MATCH_UP + who, where=f"against {who}") for who, table in tables.items()]
        return [averaged(list(tables.values())).assign(where="over all the opponents"), *each]

    def ways(self, alpha: float) -> pd.DataFrame:
        """Each interval misses at most `alpha` of the time. `when` says in words how the row was measured."""
        tables = [table.assign(under=self.under) for table in self._of_parts(alpha)]
        if self._blanks:
            tables += [self._blanks.ways(alpha).assign(under=self.under)]
        if self._trials:
            tried = _over_trainings(self._trials, alpha)
            tried = self._practice.revised(tried, z_for(alpha, 1)) if self._practice else tried
            prices = {row.card.id: price_of(row) for row in self.match.content.rows}
            tables += [with_bands(tried, prices).assign(under=self._tried_under)]
        rows = joined(tables)
        if self._only:
            rows = rows[rows.id.isin(self._only)].reset_index(drop=True)
        if rows.empty:
            return rows.assign(under="", when="")
        return rows.assign(when=(rows["where"] + ", under " + rows.under).str.removeprefix(", "))

    def together(self, alpha: float) -> pd.DataFrame:
        """Return the ways with 95% intervals, and with `SURE` ones of which any misses at most `alpha` of the time."""
        ways = self.ways(0.05)
        sure = self.ways(alpha / max(len(ways), 1))
        return ways.assign(**dict(zip(SURE, (sure.low, sure.high), strict=True)))

    def combos(self, alpha: float) -> pd.DataFrame | None:
        """Call it last, since it pools the parts' games."""
        first: Any = self._pairs or next(iter(self._all_parts), None)
        if first is None or not first.games or self.sources.chosen:
            return None
        if isinstance(first, Deals):
            for other in self._all_parts[1:]:
                first.take_in(cast(Deals, other))
        return first.combos(alpha)

    def unused(self) -> set[str]:
        parts = self._all_parts or self._trials
        return set.intersection(*(part.unused() for part in parts)) if parts else set()


def power_rows(ways: pd.DataFrame) -> pd.DataFrame:
    return ways[ways.way == MAIN]
