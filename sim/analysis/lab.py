"""Where the analyses get their games, and the form in which they hand back what they found."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.arguments import MAX_SEED
from sim.engine import runner
from sim.engine.contract import Job, Match
from sim.engine.views import Section

if TYPE_CHECKING:
    from pandas import DataFrame

BLOCK = 100_000  # No more outcomes than this are held at once.
_FIRST_LOOK = 1000


@dataclass(frozen=True)
class Lab:
    """Game N is the same game for every match that is played here, which is what pairs them."""

    seed: int
    threads: int
    advance: Callable[[int], None]

    def fresh(self, step: int = 1) -> "Lab":
        """On a seed that a search has not seen."""
        return replace(self, seed=(self.seed + 1_000_003 * step) % MAX_SEED)

    def digests(self, job: Job, games: range, digest: Callable[[runner.Chunk], Any]) -> Iterator[Any]:
        for count, digested in runner.chunks(job, games, self.threads, digest=lambda c: (len(c.outcomes), digest(c))):
            self.advance(count)
            yield digested

    def outcomes(self, match: Match, games: range) -> Any:
        job = replace(match.job(self.seed), tallies={})
        return np.concatenate(list(self.digests(job, games, lambda chunk: np.asarray(chunk.outcomes))))


def blocks(games: range) -> Iterator[range]:
    return (games[start : start + BLOCK] for start in range(0, len(games), BLOCK))


def play_until(
    extend: Callable[[range], None], widest: Callable[[], float], precision: float | None, most: int
) -> bool:
    """Play `most` games, or stop once the widest half of an interval is within `precision`. Returns whether it is.

    It looks only at numbers of games that earlier widths have set, never at an estimate's size or at the clock.
    """
    played, wanted = 0, min(most, _FIRST_LOOK if precision else most)
    while True:
        extend(range(played, wanted))
        if precision is None or (width := widest()) <= precision:
            return True
        if wanted == most:
            return False
        played, wanted = wanted, min(most, math.ceil(wanted * min(1.05 * (width / precision) ** 2, 16)))


@dataclass(frozen=True)
class Found:
    """`finding` is one plain sentence, and `notes` follow it. `facts` become fields of the result."""

    finding: str
    notes: list[str]
    tables: dict[str, "DataFrame"]
    sections: tuple[Section, ...]
    facts: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def listed(names: Any, most: int = 5) -> str:
    names = list(names)
    shown = names[:most] + [f"{len(names) - most} more"] * (len(names) > most)
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)
