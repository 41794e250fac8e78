"""Helping the rules to play, turn by turn, the game that a run's lanes walked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.bots.solving.graph import Decision, Explorer, Key
from sim.bots.solving.steps import NOBODY


@dataclass(frozen=True)
class ChainGuide:
    """`streams` has, for each turn of that game, dice that fit it.

    They were drawn until they did, and the turn was drawn by its odds, so they are as fair as any. Once a person leaves
    that game, the streams just run on. The solver's choices are looked up in `policy` wherever the game goes.
    """

    streams: Sequence[Any]
    explorer: Explorer
    policy: Mapping[Key, Decision] | None

    def prepare(self, s: Any, turn: int, on_course: bool) -> None:
        s.under_way = True  # A packed record stands at the start already, and starting would draw other dice.
        if on_course and turn < len(self.streams):
            s.streams = self.streams[turn]
        if self.policy is not None and self.explorer.node(key := self.explorer.key_of(s)).chooser != NOBODY:
            s.choice = self.policy[key].best
