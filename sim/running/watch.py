"""What went wrong in the games that one command played, over all the matches that it tried."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sim.contract.capabilities import MayLeak, seats_a_strong_bot
from sim.contract.game import Match
from sim.running.runner import Chunk

LEAST_FINISHED = 0.5  # With a smaller share of games finished, there is no verdict.
UNFINISHED = "unfinished"
CUT = "cut short"


class Example(NamedTuple):
    match: Match
    seed: int
    game: int


@dataclass
class Watch:
    """What went wrong in a command's games.

    `mishaps` counts games that were `UNFINISHED` or `CUT`, and `signs` adds up those of `WarnsOfPlay`.
    """

    games: int = 0
    mishaps: Counter[str] = field(default_factory=Counter)
    examples: dict[str, Example] = field(default_factory=dict)
    signs: Counter[Any] = field(default_factory=Counter)
    leaks: dict[str, list[str]] = field(default_factory=dict)  # By the settings under which they were looked for.

    @property
    def finished(self) -> int:
        return self.games - self.mishaps[UNFINISHED]

    def look_for_leaks(self, match: Match) -> None:
        """Audit the match once for each choice of settings, and not for every edit of a card that a search tries."""
        if isinstance(match, MayLeak) and seats_a_strong_bot(match):
            settings = repr(match.settings())
            if settings not in self.leaks:
                self.leaks[settings] = match.leaks()

    def copy(self) -> "Watch":
        return Watch(self.games, self.mishaps.copy(), self.examples.copy(), self.signs.copy(), self.leaks.copy())

    def since(self, earlier: "Watch") -> list[Any]:
        """What has been counted since, as JSON. A sign that is still at 0 counts as news too."""
        signs = [
            [key, count - earlier.signs[key]] for key, count in self.signs.items() if count != earlier.signs.get(key)
        ]
        leaks = {settings: found for settings, found in self.leaks.items() if settings not in earlier.leaks}
        return [self.games - earlier.games, self.mishaps - earlier.mishaps, signs, leaks]

    def take_in(self, games: int, mishaps: dict[str, int], signs: list[Any], leaks: dict[str, list[str]]) -> None:
        self.leaks.update(leaks)
        self.games += games
        self.mishaps.update(mishaps)
        self.signs.update({tuple(key) if isinstance(key, list) else key: count for key, count in signs})


def unfinished_code(match: Match) -> int:
    """Return the number of the ending `unfinished`. For a game that always ends, it is one that no ending has."""
    return (*match.game.endings, UNFINISHED).index(UNFINISHED)


def mishaps_in(chunk: Chunk, unfinished: int) -> dict[str, tuple[int, int]]:
    """How many games had each, and the first that did."""
    outcomes = np.asarray(chunk.outcomes)
    hit = {UNFINISHED: outcomes["ending"] == unfinished, CUT: outcomes["cut_short"]}
    return {name: (int(games.sum()), chunk.first + int(games.argmax())) for name, games in hit.items() if games.any()}
