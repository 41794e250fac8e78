"""A game that is played one decision at a time.

Between decisions, a game is the snapshot at the start of its turn and the answers given since. To go on, the kernel
restores the snapshot and plays the turn again with one more answer.
"""

import threading
import time
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, reduce
from numbers import Integral
from typing import Any

from sim.base.errors import hint, quoted, refusal
from sim.bots.search.bot import estimates_in
from sim.compile.jit import no_jit
from sim.contract.game import Match
from sim.contract.presenting import Board, Visible, told_apart
from sim.contract.totals import seats_in
from sim.core.state import MAX_ANSWERS
from sim.frontend.languages.players import Player
from sim.stepping.stepper import NEVER, Asked, Ended, Stepper, is_quicker_in_python
from sim.stepping.stories import Teller, Turn, as_known_to

_SECONDS_IN_PYTHON = 3.0
_spent_in_python = defaultdict[object, float](float)  # By kernel.


class Playthrough:
    """What the positions of one game share. They take turns with its one record.

    Rules that are not yet compiled are played in plain Python, until so much of that is wanted that compiling pays.
    """

    def __init__(self, match: Match, seed: int, game: int) -> None:
        self.match = match
        self.seed = seed
        self.game = game
        self._is_in_python = is_quicker_in_python(match)
        with no_jit() if self._is_in_python else nullcontext():
            self.stepper = self._first_stepper = Stepper(match, seed, game)
        self.presenter = match.presenter()
        self.lock = threading.RLock()
        self.hinters: dict[tuple[int, str], Stepper] = {}
        self.shown: object = None  # What the record now stands at: the `_halt` of a position.

    def __reduce__(self) -> tuple[Any, ...]:
        return Playthrough, (self.match, self.seed, self.game)

    @cached_property
    def teller(self) -> Teller:
        return Teller(self.match, self.seed, self.game, self.stepper)

    def first_position(self) -> "Position":
        return self.play_on(Turn(0, self.stepper.start), (), NEVER, None)

    def run_on(self, stepper: Stepper, snapshot: bytes, answers: tuple[int, ...], strayed: int) -> Asked | Ended:
        """A compiled stepper may be given a turn that began in plain Python."""
        if len(snapshot) != len(stepper.start):
            self.shown = None
            snapshot = stepper.converted(snapshot, self._first_stepper)
        return stepper.run(snapshot, answers, strayed)

    def _run(self, snapshot: bytes, answers: tuple[int, ...], strayed: int) -> Asked | Ended:
        kernel = self.stepper.machine.kernel
        if self._is_in_python and _spent_in_python[kernel] > _SECONDS_IN_PYTHON:
            self.stepper = Stepper(self.match, self.seed, self.game)
            self._is_in_python = False
        started = time.perf_counter()
        halt = self.run_on(self.stepper, snapshot, answers, strayed)
        if self._is_in_python:
            _spent_in_python[kernel] += time.perf_counter() - started
        return halt

    def play_on(
        self, turn: Turn, answers: tuple[int, ...], strayed: int, last: "tuple[Position, int] | None"
    ) -> "Position":
        with self.lock:
            while True:
                if len(answers) > MAX_ANSWERS:
                    raise refusal("apply", f"a turn can have {MAX_ANSWERS:,} decisions, and this one has had them.")
                self.shown = None
                self.shown = halt = self._run(turn.snapshot, answers, strayed)
                if (number := self.stepper.turns_played) != turn.number:
                    turn = Turn(number, self.stepper.snapshot(), turn, answers)
                    answers = ()
                if isinstance(halt, Ended) or self.match.players[halt.player].is_human:
                    return Position(self, turn, answers, strayed, halt, last)
                answers = (*answers, halt.suggested)


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """A game that has stopped at a person's decision, or is over. It never changes: `apply` gives the next one."""

    _game: Playthrough
    _turn: Turn
    _answers: tuple[int, ...]
    _strayed: int
    _halt: Asked | Ended
    _last: "tuple[Position, int] | None"  # The position before, and the number of the move that was made there.

    @property
    def over(self) -> bool:
        return isinstance(self._halt, Ended)

    @property
    def player(self) -> int | None:
        """The seat that is asked, from 0; or None once the game is over."""
        return self._halt.player if isinstance(self._halt, Asked) else None

    @property
    def question(self) -> str | None:
        return self._game.presenter.question(self._halt.question) if isinstance(self._halt, Asked) else None

    @property
    def moves(self) -> list[str]:
        """The legal moves, as distinct labels."""
        return list(self._labels)

    @property
    def winners(self) -> list[int]:
        """The seats that have won. There are none before the end, or if nobody wins."""
        return seats_in(self._halt.winners) if isinstance(self._halt, Ended) else []

    @property
    def story(self) -> list[str]:
        """The lines of the narration so far, as far as this player may know it.

        Once the game is over, that is the person who moved last. With only bots at the table, nothing is hidden.
        """
        return self._story_for(self._viewer)

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """All that this player may see, or the one at `seat`, as plain data."""
        seats = len(self._game.match.players)
        if seat is None:
            seat = self._viewer or 0
        elif not _is_number(seat) or not 0 <= seat < seats:
            raise refusal("view", f"there is no seat {quoted(seat)}. Give a number from 0 to {seats - 1}.")
        with self._game.lock:
            return self._game.presenter.view(self._visible(int(seat)), int(seat))

    def apply(self, move: int | str) -> "Position":
        """Make a move, by its label or its place in `moves` from 0, and play on to a person's next decision."""
        if not isinstance(self._halt, Asked):
            raise refusal("apply", "the game is over, so there is no move to make.")
        answer = self._halt.moves[number := self._number_of(move, len(self._halt.moves))]
        strayed = self._strayed if answer == self._halt.suggested else min(self._strayed, self._turn.number)
        return self._game.play_on(self._turn, (*self._answers, answer), strayed, (self, number))

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        game = self._game
        facts = {name: getattr(self, name) for name in ("over", "player", "question", "moves", "winners", "story")}
        return {"game": game.match.game.name, "number": game.game, "seed": game.seed, **facts, "view": self.view()}

    def __reduce__(self) -> tuple[Any, ...]:
        """A snapshot holds addresses of this process, so a pickle has the moves that led here."""
        return _after, (self._game, [move for _, move in self._history()])

    def _history(self) -> "list[tuple[Position, int]]":
        """Return each earlier position, with the place of the move that was made there."""
        made = []
        position = self
        while position._last:
            made.append(position._last)
            position = position._last[0]
        return made[::-1]

    def __repr__(self) -> str:
        if self.player is None:
            return f"<Position: the game is over, and the winners are {self.winners}>"
        return f"<Position: seat {self.player} is asked {self.question!r}, with the moves {self.moves}>"

    def _number_of(self, move: object, count: int) -> int:
        if isinstance(move, str):
            if move not in self._labels:
                raise refusal("apply", f"{quoted(move)} is not a legal move. {hint(move, self._labels)}")
            return self._labels.index(move)
        if not _is_number(move) or not 0 <= int(move) < count:  # type: ignore[call-overload]
            raise refusal("apply", f"there is no move {quoted(move)}. Give a label, or a number from 0 to {count - 1}.")
        return int(move)  # type: ignore[call-overload]

    @property
    def _viewer(self) -> int | None:
        if self.over and self._last:
            return self._last[0].player
        people = [p for p, player in enumerate(self._game.match.players) if player.is_human]
        return next(iter(people), None) if self.over else self.player

    @cached_property
    def _labels(self) -> list[str]:
        if not isinstance(halt := self._halt, Asked):
            return []
        with self._game.lock:
            s = self._visible(halt.player)
            labels = [self._game.presenter.label(s, halt.player, halt.question, move) for move in halt.moves]
        while len(set(labels)) < len(labels):
            labels = told_apart(labels)
        return labels

    def _visible(self, seat: int, shows_cards: bool = False) -> Visible:
        game = self._game
        if game.shown is not self._halt:
            game.shown = None
            game.run_on(game.stepper, self._turn.snapshot, self._answers, self._strayed)
            game.shown = self._halt
        return Visible(game.stepper.s, game.stepper.machine.state, seat, shows_cards)

    def _board(self, seat: int) -> Board:
        with self._game.lock:
            return self._game.presenter.board(self._visible(seat, self.over), seat)

    def _cards_in_moves(self) -> list[list[str]]:
        if not isinstance(halt := self._halt, Asked):
            return []
        with self._game.lock:
            s = self._visible(halt.player)
            return [self._game.presenter.cards_in_move(s, halt.player, halt.question, move) for move in halt.moves]

    def _estimates(self, searcher: Player) -> list[float | None]:
        """What each move scores in a search by this player, or None where it cannot be tried."""
        game = self._game
        halt = self._halt
        assert isinstance(halt, Asked)
        with game.lock:
            if (key := (halt.player, searcher.spec)) not in game.hinters:
                game.hinters[key] = Stepper(game.match, game.seed, game.game, (halt.player, searcher))
            stepper = game.hinters[key]
            game.run_on(stepper, self._turn.snapshot, self._answers, self._strayed)
            moves = stepper.s._moves[: stepper.s._move_count].tolist()
            assert stepper.workspace
            estimates = estimates_in(stepper.workspace, len(moves))
        return [estimates[moves.index(move)] for move in halt.moves]

    def _story_for(self, seat: int | None) -> list[str]:
        with self._game.lock:
            self._game.shown = None
            return as_known_to(seat, self._game.teller.story(self._turn, self._answers, self._strayed, self._halt))


def _after(game: Playthrough, moves: list[int]) -> Position:
    return reduce(Position.apply, moves, game.first_position())


def _is_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
