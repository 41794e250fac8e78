"""The game that the designer plays on the page, and the one that he steps through."""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import quote

from sim.analysis.shared.naming import names_by_folded_id
from sim.base import arguments
from sim.base.errors import refusal
from sim.contract.game import Match
from sim.contract.presenting import Board
from sim.frontend.languages.players import HUMAN, SEARCH
from sim.loading.matches import command_for, hinter_for, searcher_for
from sim.rendering.position import ending_of
from sim.stepping.positions import Playthrough, Position
from sim.stepping.recording import MOST_TURNS, Frame, frames_of
from sim.web.seating import TABLE, Setup

_MOST_REVIEWED = 60
_REVIEWER = f"{SEARCH}@rollouts=1000"
_COSTLY = 0.05  # A smaller loss may be only the search's chance.
_MOST_MARKED = 3


def _players(match: Match) -> list[str]:
    names = names_by_folded_id(match)
    return [
        ("you" if one.is_human else one.strategy) + (f", as {names.get(one.who.casefold(), one.who)}" * bool(one.who))
        for one in match.players
    ]


def _replay_command(game: Playthrough, moves: list[int]) -> str:
    made = ["--moves", ",".join(str(move + 1) for move in moves)] if moves else []
    return command_for(game.match, "replay", "--game", game.game, "--seed", game.seed, *made)


class Judged(NamedTuple):
    """One of a person's moves, counted from 1, with his estimated chance after it and after the best one."""

    number: int
    made: str
    chance: float
    best: str
    best_chance: float

    @property
    def loss(self) -> float:
        return self.best_chance - self.chance


@dataclass(frozen=True)
class PlayedGame:
    """A game that a person plays on the page.

    It keeps the cards that it began with. `estimates` are a hint for this position, and `review` is of a finished game.
    """

    setup: Setup
    position: Position
    estimates: list[float | None] | None = None
    review: list[Judged] | None = None

    @classmethod
    def begun(cls, match: Match, seed: int, setup: Setup) -> "PlayedGame":
        if setup.seats.count(HUMAN) != 1:
            raise refusal(TABLE, "take one seat yourself, and give each of the others to a bot.")
        return cls(setup, Playthrough(setup.table_of(match), seed, setup.number).first_position())

    @property
    def seat(self) -> int:
        return self.setup.seats.index(HUMAN)

    def after(self, move: Any) -> "PlayedGame":
        return PlayedGame(self.setup, self.position.apply(move))

    def undone(self) -> "PlayedGame":
        if not self.position._last:
            raise refusal("Undo", "there is no move to take back.")
        return PlayedGame(self.setup, self.position._last[0])

    def with_hint(self) -> "PlayedGame":
        if self.position.over or self.estimates:
            return self
        return replace(self, estimates=self.position._estimates(hinter_for(self.position._game.match)))

    def reviewed(self) -> "PlayedGame":
        """Of a long game, only moves that are spread evenly through it are judged."""
        if not self.position.over or self.review is not None:
            return self
        choices = [(n, *made) for n, made in enumerate(self.position._history(), 1) if len(made[0].moves) > 1]
        searcher = searcher_for(self.position._game.match, _REVIEWER)
        review = []
        for number, position, move in choices[:: len(choices) // _MOST_REVIEWED + 1]:
            estimates = dict(zip(position.moves, position._estimates(searcher), strict=True))
            known = {label: chance for label, chance in estimates.items() if chance is not None}
            if (made := position.moves[move]) in known:
                best = max(known, key=known.__getitem__)
                review.append(Judged(number, made, known[made], best, known[best]))
        return replace(self, review=review)

    def _board(self) -> Board:
        """Once the game is over, all cards are shown, and each player's numbers as he sees them himself."""
        board = self.position._board(self.seat)
        if not self.position.over:
            return board
        own = [one for seat in board.seats for one in self.position._board(seat.player).seats if one[0] == seat.player]
        return board._replace(seats=own)

    def context(self) -> dict[str, Any]:
        """Give the template only what this seat may know."""
        position = self.position
        earlier = position._last
        moves = [move for _, move in position._history()]
        costly = sorted((one for one in self.review or () if one.loss >= _COSTLY), key=lambda one: -one.loss)
        return {
            "setup": self.setup,
            "seat": self.seat,
            "players": _players(position._game.match),
            "board": self._board(),
            "story": (story := position._story_for(self.seat)),
            "ending": ending_of(story),
            "read": len(earlier[0]._story_for(self.seat)) if earlier else 0,
            "over": position.over,
            "winners": position.winners,
            "question": position.question,
            "moves": position.moves,
            "cards_in_moves": position._cards_in_moves(),
            "estimates": self.estimates,
            "can_undo": earlier is not None,
            "review": self.review,
            "costliest": costly[:_MOST_MARKED],
            "link": "#replay=" + quote(json.dumps(self.setup.to_dict() | {"moves": moves}, separators=(",", ":"))),
            "command": _replay_command(position._game, moves),
        }


@dataclass(frozen=True)
class WatchedGame:
    setup: Setup
    end: Position
    seat: int
    frames: list[Frame]
    turn: int = 0

    @classmethod
    def of(cls, match: Match, seed: int, setup: Setup, seat: int = 0, moves: Any = ()) -> "WatchedGame":
        """`moves` are those of any person at the table, by their places in his lists."""
        end = Playthrough(match, seed, setup.number).first_position()
        for move in moves if isinstance(moves, list) else ():
            end = end.apply(move)
        if not end.over:
            raise refusal(TABLE, "give each seat to a bot. A game that you played replays only with the same cards.")
        return cls(setup, end, seat, frames_of(end, seat))

    def at(self, turn: Any) -> "WatchedGame":
        return replace(self, turn=arguments.number("The turn", turn, 1, len(self.frames)) - 1)

    def context(self) -> dict[str, Any]:
        frame = self.frames[self.turn]
        story = [line for one in self.frames[: self.turn + 1] for line in one.lines]
        return {
            "setup": self.setup,
            "seat": self.seat,
            "players": _players(self.end._game.match),
            "board": frame.board,
            "story": story,
            "read": len(story) - len(frame.lines),
            "turn": self.turn + 1,
            "turns": len(self.frames),
            "is_cut": len(self.frames) == MOST_TURNS,
            "command": _replay_command(self.end._game, [move for _, move in self.end._history()]),
        }
