"""Measuring what the targets are about. Each source plays its own games, and can be asked to play more."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from sim.analysis.opponents.tournament import are_near_copies, entrants_of, lead_of, seatings_of
from sim.analysis.rating.deals import Deals
from sim.analysis.rating.lineups import Lineups
from sim.analysis.rating.rating import Rating, power_rows
from sim.analysis.rating.ways import NEEDED, STAPLE, TAKEN
from sim.analysis.shared.seating import TRAININGS, as_rated, learns, most_trainings, settled, trainings_for
from sim.base.statistics import cautious_ratio, exact_interval, paired, z_for
from sim.contract.capabilities import CardsSetOrder, wins_by_order
from sim.contract.game import Match
from sim.contract.machine import Job
from sim.contract.totals import Totals
from sim.running.runner import Chunk
from sim.running.sampler import Sampler
from sim.running.watch import LEAST_FINISHED

FIRST_LOOK_SHARE = 64  # The budget, in the games that a source first plays.
_EARLY_SHARE = 7  # The looks up to an eighth of it are early.


@dataclass(frozen=True)
class Reading:
    """A figure that the gate has measured.

    `unit` is "rate", "points", "percent" or "number". One that is `untested` is of a card that gets no verdict.

    With a `scale` it is not held to the target's own band, but to `power`'s for its own `band`. `unsettled` is
    the half width that its interval would keep after endless games, since trainings differ.
    """

    label: str
    unit: str
    value: float
    low: float
    high: float
    error: float
    untested: bool = False
    scale: str = ""
    unsettled: float = 0.0
    band: tuple[float, float] = (0, 0)
    kind: str = ""  # Of a card, which is measured beside the others of that kind.


class Source(Protocol):
    kinds: tuple[str, ...]
    games: int

    def __init__(self, match: Match, sampler: Sampler) -> None: ...

    def play_to(self, games: int) -> None: ...

    def read(self, alpha: float) -> dict[str, Reading]:
        """Each interval misses at most `alpha` of the time."""


def _share(label: str, count: int, games: int, alpha: float, less: float = 0) -> Reading:
    rate = count / max(games, 1)
    low, high = exact_interval(np.array(rate), games, alpha)
    error = (max(rate * (1 - rate), 1 / max(games, 1)) / max(games, 1)) ** 0.5
    return Reading(label, "points" if less else "rate", rate - less, float(low) - less, float(high) - less, error)


def _places(wins: list[int], alpha: float) -> dict[str, Reading]:
    return {
        f"turn_order.{place}": _share(f"Place {place} in the turn order", count, sum(wins), alpha, 1 / len(wins))
        for place, count in enumerate(wins, 1)
    }


class Run:
    kinds: tuple[str, ...] = ("rounds", "unfinished", "turn_order", "metrics")

    def __init__(self, match: Match, sampler: Sampler) -> None:
        self._match = match
        self._sampler = sampler
        self._totals = Totals(sampler.seed)
        self.games = 0

    def _job(self) -> Job | None:
        """What is played, if not the match as it is."""
        return None

    def play_to(self, games: int) -> None:
        for part in self._sampler.watched(self._match, range(self.games, games), Chunk.totals, self._job()):
            self._totals.add(part)
        self.games = games

    def read(self, alpha: float) -> dict[str, Reading]:
        return dict(self._readings(alpha))

    def _readings(self, alpha: float) -> Iterator[tuple[str, Reading]]:
        match = self._match
        totals = self._totals
        z = z_for(alpha, 1)
        sums = (sum(rounds**power * count for rounds, count in totals.lengths.items()) for power in (1, 2))
        mean, low, high = paired(next(sums), next(sums), self.games, z)
        yield "rounds", Reading("Rounds in a game", "number", mean, low, high, (high - mean) / z)
        for code, ending in enumerate(match.game.endings):
            name = "unfinished" if ending == "unfinished" else f"metrics.endings.{ending}"
            yield name, _share(f"Ending: {ending}", totals.endings[code], self.games, alpha)
        for p, player in enumerate(match.players):
            yield (
                f"metrics.player_{p + 1}.win_rate",
                _share(f"Wins of {player.name}", totals.wins[p], self.games, alpha),
            )
        if not isinstance(match, CardsSetOrder):
            yield from _places(wins_by_order(match, totals), alpha).items()
        for measure in match.game.design.measures_for(len(match.players)):
            if (counts := totals.ratio_sums(measure.of, measure.per))[0]:
                (ratio, low, high) = cautious_ratio(*counts, z)
                unit = "rate" if measure.is_rate else "number"
                yield f"metrics.{measure.name}", Reading(measure.label, unit, ratio, low, high, (high - ratio) / z)


class DrawnOrder(Run):
    """Where cards set the order of turns, a place's own worth shows only in games whose order is drawn by lot."""

    kinds: tuple[str, ...] = ("turn_order",)

    def _job(self) -> Job:
        assert isinstance(self._match, CardsSetOrder)
        return self._match.drawn_order(self._sampler.seed)

    def read(self, alpha: float) -> dict[str, Reading]:
        return _places(wins_by_order(self._match, self._totals), alpha)


def _of_card(label: str, row: dict[Any, Any]) -> Reading:
    untested = row["idle"] or row["finished"] < LEAST_FINISHED
    figures = row["effect"], row["low"], row["high"], row["error"]
    band = row["least"], row["most"]
    return Reading(label, "points", *figures, untested, row["scale"], row["unsettled"], band, row["kind"])


class Power:
    """The gauge of cards' power under the table's own players, in the opening deal or the one match-up."""

    kinds: tuple[str, ...] = ("card_power",)

    def __init__(self, match: Match, sampler: Sampler, gauge: Deals | None = None) -> None:
        self.gauge = gauge or Lineups(match, sampler)
        self.games = 0

    def play_to(self, games: int) -> None:
        self.gauge.extend(range(games))
        self.games = games

    def read(self, alpha: float) -> dict[str, Reading]:
        rows = power_rows(self.gauge.ways(alpha)).to_dict("records")
        return {f"card_power.{row['id'].casefold()}": _of_card(f"Power of {row['name']}", row) for row in rows}


class Flags:
    """Every way in which `power` measures a card."""

    kinds: tuple[str, ...] = ("flags",)

    def __init__(self, match: Match, sampler: Sampler) -> None:
        self._match = match
        self._sampler = sampler
        self.games = 0
        self._budget = 0
        self._trainings = 0
        self._rating: Rating | None = None

    def play_to(self, games: int) -> None:
        self._budget = self._budget or FIRST_LOOK_SHARE * games
        # A few trainings settle most decks. For the others it begins again, with as many as the budget allows.
        table = as_rated(self._match)
        most = most_trainings(table) if games > self._budget // _EARLY_SHARE else TRAININGS
        trainings = trainings_for(self._budget, most)
        if not self._rating or (learns(table) and trainings > self._trainings):
            self._rating = Rating(settled(table, trainings), self._sampler)
            self._trainings = trainings
        self._rating.extend(range(games))
        self.games = games

    def read(self, alpha: float) -> dict[str, Reading]:
        assert self._rating
        ways = self._rating.ways(alpha)
        # As in `power`, a card that is seldom taken is not dead if a player must be able to take it.
        needed = ways.id[(ways.scale == NEEDED) & (ways.low > ways.most)]
        ways = ways[(ways.scale != STAPLE) & ~((ways.scale == TAKEN) & ways.id.isin(needed))]
        return {
            f"flags.{row['id']}.{row['way']}".casefold().rstrip("."): _of_card(f"{row['name']}, {row['when']},", row)
            for row in ways.to_dict("records")
        }


class Dealt(Run):
    """Where cards are dealt, the same games show their power."""

    kinds: tuple[str, ...] = (*Run.kinds, *Power.kinds)

    def __init__(self, match: Match, sampler: Sampler) -> None:
        super().__init__(match, sampler)
        deals = Deals(match, sampler, pairs=False)
        self._power = Power(match, sampler, deals)
        (self._totals,) = deals.totals

    def play_to(self, games: int) -> None:
        self._power.play_to(games)
        self.games = games

    def read(self, alpha: float) -> dict[str, Reading]:
        return super().read(alpha) | self._power.read(alpha)


class Dominance:
    """Each strategy's score against the one that does best against it. It dominates if even that is high.

    A near copy of it does not count, unless there is no other strategy.
    """

    kinds: tuple[str, ...] = ("dominance",)

    def __init__(self, match: Match, sampler: Sampler) -> None:
        self._match = match
        self._sampler = sampler
        self._names = entrants_of(match, "strategies")
        self.games = 0
        pairs = [(a, b) for i, a in enumerate(self._names) for b in self._names[:i]]
        self._sums = {pair: np.zeros(2, np.int64) for pair in pairs}
        self._each = 0

    def play_to(self, games: int) -> None:
        more = range(self._each, -(-games // max(2 * len(self._sums), 1)))
        for (a, b), sums in self._sums.items():
            sums += lead_of(list(seatings_of(self._match, a, b)), self._sampler, more)
        self.games = games
        self._each = more.stop

    def read(self, alpha: float) -> dict[str, Reading]:
        z = z_for(alpha, max(len(self._names) - 1, 1))
        readings = {}
        scores: dict[str, list[tuple[bool | None, list[float]]]] = defaultdict(list)
        for (a, b), (total, squares) in self._sums.items():
            is_copy = are_near_copies(self._match, a, b, int(total), int(squares), self._each)
            for name, sign in ((a, 1), (b, -1)):
                leads = paired(sign * int(total), int(squares), self._each, z)
                scores[name].append((is_copy, [0.5 + lead / 4 for lead in leads]))
        for name in (name for name in self._names if scores[name]):
            # One that may yet prove a copy can neither pass the check nor let it fail.
            possible = [score for is_copy, score in scores[name] if not is_copy] or [one for _, one in scores[name]]
            certain = [score for is_copy, score in scores[name] if is_copy is False] or possible
            (mean, low, _) = np.min(possible, axis=0).tolist()
            high = min(score[2] for score in certain)
            error = (high - low) / (2 * z)
            readings[f"dominance.{name.casefold()}"] = Reading(f"Worst score of {name}", "rate", mean, low, high, error)
        return readings


def sources_of(match: Match) -> tuple[type[Source], ...]:
    if not match.game.has_power:
        return Run, Dominance
    order = (DrawnOrder,) if isinstance(match, CardsSetOrder) else ()
    usual = (Dealt,) if match.game.design.dealt else (Run, Power) if match.game.design.fielded else (Run,)
    return (*usual, *order, Flags, Dominance)
