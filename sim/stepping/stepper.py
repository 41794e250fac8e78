"""One game on a record of its own, which can be run from the start of any of its turns."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.bots.strong_bots import SeatsStrongBots
from sim.compile.jit import jit_is_off
from sim.compile.layout import Lasts, blank, fields_of, views_of
from sim.contract.capabilities import table_for
from sim.contract.game import Match
from sim.contract.totals import winners_of
from sim.core.decisions import Stopped
from sim.core.snapshots import pack_spans, snapshot_places
from sim.frontend.languages.players import Player
from sim.frontend.python.callbacks import linked

NEVER = 2**62


class Asked(NamedTuple):
    """A decision at which a game has stopped. `suggested` is the move of the player's script."""

    player: int
    question: int
    moves: tuple[int, ...]
    suggested: int


class Ended(NamedTuple):
    winner: int
    ending: int
    rounds: int
    winners: int  # As a set.
    measures: str  # Those of a designer's game, to compare with its plain-Python run.


def is_quicker_in_python(match: Match) -> bool:
    """A few games of rules that were just edited are not worth compiling, unless a bot searches, learns or solves."""
    thinks = any(one.searches or one.has_network or "optimal" in one.file.values for one in match.players)
    return bool(match.game.source) and not (thinks or jit_is_off() or match.machine.is_compiled())


class Stepper:
    """Plays one game on a record of its own.

    `start` is the snapshot from which the game begins. After a `run`, `s` stands where that ended.

    It stops for a search too, with the move that it found as the suggestion. So no search is ever repeated. A `hinter`
    is a person's seat with a search for it, which leaves its estimates in `workspace`.
    """

    def __init__(self, match: Match, seed: int, game: int, hinter: tuple[int, Player] | None = None) -> None:
        self._game = game
        table = table_for(match, game + 1)
        self._guide = table.guide(seed, game) if table else None
        self.machine = match.machine
        states: Any = match.seeded(seed)
        if hinter and isinstance(match, SeatsStrongBots):
            match.seat_search(states[0], *hinter, is_hinting=True)
        self._kernel = self.machine.compiled()
        self._states = linked(self.machine.state, states)
        self.workspace = states.workspaces[-1] if hinter else None
        self._outcomes = blank(self.machine.outcome)
        self.s = states[0]
        s = self.s
        s._asked = sum(1 << p for p, player in enumerate(match.players) if player.is_human or player.searches)
        s._steered = s._steered | s._asked
        s.game = game
        if not s._span_count:
            pack_spans(s, self.machine.state)
        self._bytes = np.asarray(states).view(np.uint8)
        self._places = snapshot_places(s)
        self._buffer = self._bytes[self._places]
        s._snapshot_at = self._buffer.ctypes.data
        self.start = self.snapshot()
        self._fields = views_of(states)

    def snapshot(self) -> bytes:
        """Return the snapshot of the start of the turn that the last run ended in, or before."""
        return self._buffer.tobytes()

    def converted(self, snapshot: bytes, maker: "Stepper") -> bytes:
        """Convert a snapshot made in plain Python, whose numbers are wider. It changes where both records stand."""
        maker._bytes[maker._places] = np.frombuffer(snapshot, np.uint8)
        for name, field in fields_of(self.machine.state).items():
            if field.lasts is Lasts.GAME:
                self._fields[name][:] = maker._fields[name]
        return bytes(self._bytes[self._places])

    @property
    def turns_played(self) -> int:
        return int(self._fields["_turns_played"][0])

    def run(self, snapshot: bytes, answers: Sequence[int], strayed: int) -> Asked | Ended:
        """Play on to the next decision of a person, or to the end.

        `answers` were given in the snapshot's turn. `strayed` is the first turn in which one was not the script's.
        """
        self._load(snapshot, answers)
        while (halt := self._play(self._guide is not None, strayed)) is None:
            pass
        return halt

    def turns(self, snapshot: bytes, answers: Sequence[int], strayed: int) -> Iterator[Asked | Ended | None]:
        """Play as `run` does, but a turn for each item that is taken, with its log. A whole turn gives None."""
        self._load(snapshot, answers)
        while True:
            yield self._play(True, strayed)

    def _load(self, snapshot: bytes, answers: Sequence[int]) -> None:
        fields = self._fields
        self._buffer[:] = np.frombuffer(snapshot, np.uint8)
        fields["_answers"][0, : len(answers)] = answers
        fields["_answer_count"][0] = len(answers)
        fields["_answers_read"][0] = 0
        fields["_move_count"][0] = 0

    def _play(self, one_turn: bool, strayed: int) -> Asked | Ended | None:
        fields = self._fields
        if self._guide:
            self._bytes[self._places] = self._buffer
            self._guide.prepare(self.s, self.turns_played, self.turns_played <= strayed)
            self._buffer[:] = self._bytes[self._places]
        fields["stepping"][0] = one_turn
        fields["log_count"][0] = 0
        try:
            self._kernel(self._states, self._outcomes, self._game)
        except Stopped:
            moves = tuple(dict.fromkeys(fields["_moves"][0, : fields["_move_count"][0]].tolist()))
            return Asked(int(fields["_player"][0]), int(fields["_question"][0]), moves, int(fields["_suggested"][0]))
        if fields["under_way"][0]:
            return None
        end: Any = np.asarray(self._outcomes)[0]
        numbers = [end[name].tolist() for name in end.dtype.names] if self.machine.source else []
        return Ended(
            int(end["winner"]),
            int(end["ending"]),
            int(end["rounds"]),
            int(winners_of(self._outcomes)[0]),
            repr(numbers),
        )
