"""The game that the designer plays on the page, and the one between bots that he steps through."""

from dataclasses import dataclass, replace
from typing import Any

from sim.analysis.shared.naming import names_by_folded_id
from sim.base import arguments
from sim.base.errors import hint, quoted, refusal
from sim.contract.game import Match
from sim.frontend.languages.players import HUMAN, split_spec
from sim.loading.matches import command_for, hinter_for, playing, varied
from sim.loading.prepare import with_people
from sim.rendering.position import laid_out
from sim.stepping.positions import Playthrough, Position
from sim.stepping.recording import MOST_TURNS, Frame, frames_of


def bots_of(match: Match) -> list[str]:
    """All that a request may name: the strategies that the command line has seated, and those of the folder."""
    return list(dict.fromkeys([*(split_spec(one.spec)[1] for one in match.players), *match.game.catalog().nameable]))


def _specs(match: Match, seats: Any, people: int) -> list[str]:
    """Each seat keeps the cards that it has named."""
    known = bots_of(match) + [HUMAN] * people
    if not (isinstance(seats, list) and len(seats) == len(match.players)):
        raise refusal("The table", f"it has {len(match.players)} seats. Choose who plays in each.")
    for name in (name for name in seats if name not in known):
        raise refusal("The table", f"there is no strategy {quoted(name)} here. {hint(str(name), known)}")
    if seats.count(HUMAN) != people:
        raise refusal("The table", "take one seat yourself, and give each of the others to a bot.")
    return [f"{split_spec(one.spec)[0]}:{name}".lstrip(":") for one, name in zip(match.players, seats, strict=True)]


def _number(value: Any) -> int:
    return arguments.number("The game's number", value, 0, arguments.MAX_GAMES - 1)


def _players(match: Match) -> list[str]:
    names = names_by_folded_id(match)
    return [
        ("you" if one.is_human else one.strategy)
        + (f", as {names[who]}" if (who := one.who.casefold()) in names else "")
        for one in match.players
    ]


@dataclass(frozen=True)
class PlayedGame:
    """A game that a person plays on the page.

    It keeps the cards that it began with. `estimates` are a hint for this position.
    """

    position: Position
    seat: int
    estimates: list[float | None] | None = None

    @classmethod
    def begun(cls, match: Match, seed: int, seats: Any, number: Any) -> "PlayedGame":
        table = with_people(match, _specs(match, seats, 1))
        return cls(Playthrough(table, seed, _number(number)).first_position(), seats.index(HUMAN))

    def after(self, move: Any) -> "PlayedGame":
        return PlayedGame(self.position.apply(move), self.seat)

    def undone(self) -> "PlayedGame":
        if not self.position._last:
            raise refusal("Undo", "there is no move to take back.")
        return PlayedGame(self.position._last[0], self.seat)

    def with_hint(self) -> "PlayedGame":
        if self.position.over or self.estimates:
            return self
        return replace(self, estimates=self.position._estimates(hinter_for(self.position._game.match)))

    def context(self) -> dict[str, Any]:
        """Give the template only what this seat may know."""
        position = self.position
        earlier = self.position._last
        story = position._story_for(self.seat)
        (facts, listings) = laid_out(position.view(self.seat))
        return {
            "number": position._game.game,
            "seat": self.seat,
            "players": _players(position._game.match),
            "board": position._board(self.seat),
            "facts": facts,
            "listings": listings,
            "story": story,
            "read": len(earlier[0]._story_for(self.seat)) if earlier else 0,
            "over": position.over,
            "winners": position.winners,
            "question": position.question,
            "moves": position.moves,
            "estimates": self.estimates,
            "can_undo": earlier is not None,
        }


@dataclass(frozen=True)
class WatchedGame:
    game: Playthrough
    seat: int
    frames: list[Frame]
    turn: int = 0

    @classmethod
    def of(cls, match: Match, seed: int, number: Any, seat: int = 0) -> "WatchedGame":
        return cls(game := Playthrough(match, seed, _number(number)), seat, frames_of(game, seat))

    @classmethod
    def between(cls, match: Match, seed: int, seats: Any, number: Any) -> "WatchedGame":
        return cls.of(varied(match, players=playing(match, _specs(match, seats, 0)), what_if=False), seed, number)

    def at(self, turn: Any) -> "WatchedGame":
        return replace(self, turn=arguments.number("The turn", turn, 1, len(self.frames)) - 1)

    def context(self) -> dict[str, Any]:
        frame = self.frames[self.turn]
        game = self.game
        story = [line for one in self.frames[: self.turn + 1] for line in one.lines]
        (facts, listings) = laid_out(frame.view)
        return {
            "number": game.game,
            "seat": self.seat,
            "players": _players(game.match),
            "board": frame.board,
            "facts": facts,
            "listings": listings,
            "story": story,
            "read": len(story) - len(frame.lines),
            "turn": self.turn + 1,
            "turns": len(self.frames),
            "is_cut": len(self.frames) == MOST_TURNS,
            "command": command_for(game.match, "replay", "--game", game.game, "--seed", game.seed),
        }
