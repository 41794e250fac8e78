"""What went wrong in the games that one command played, over all the matches that it tried."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sim.contract.game import Match
from sim.running.runner import Chunk

LEAST_FINISHED = 0.5  # With a smaller share of games finished, there is no verdict.
UNFINISHED, CUT = "unfinished", "cut short"


class Example(NamedTuple):
    match: Match
    seed: int
    game: int


@dataclass
class Watch:
    """`mishaps` counts games that were `UNFINISHED` or `CUT`, and `signs` adds up those of `WarnsOfPlay`."""

    games: int = 0
    mishaps: Counter[str] = field(default_factory=Counter)
    examples: dict[str, Example] = field(default_factory=dict)
    signs: Counter[Any] = field(default_factory=Counter)

    @property
    def finished(self) -> int:
        return self.games - self.mishaps[UNFINISHED]

    def copy(self) -> "Watch":
        return Watch(self.games, self.mishaps.copy(), self.examples.copy(), self.signs.copy())

    def since(self, earlier: "Watch") -> list[Any]:
        """What has been counted since, as JSON. A sign that is still at 0 counts as news too."""
        signs = [
            [key, count - earlier.signs[key]] for key, count in self.signs.items() if count != earlier.signs.get(key)
        ]
        return [self.games - earlier.games, self.mishaps - earlier.mishaps, signs]

    def take_in(self, games: int, mishaps: dict[str, int], signs: list[Any]) -> None:
        self.games += games
        self.mishaps.update(mishaps)
        self.signs.update({tuple(key) if isinstance(key, list) else key: count for key, count in signs})


def unfinished_code(match: Match) -> int:
    """For a game that always ends, one that no ending has."""
    return (*match.game.endings, UNFINISHED).index(UNFINISHED)


def mishaps_in(chunk: Chunk, unfinished: int) -> dict[str, tuple[int, int]]:
    """How many games had each, and the first that did."""
    outcomes = np.asarray(chunk.outcomes)
    hit = {UNFINISHED: outcomes["ending"] == unfinished, CUT: outcomes["cut_short"]}
    return {name: (int(games.sum()), chunk.first + int(games.argmax())) for name, games in hit.items() if games.any()}
