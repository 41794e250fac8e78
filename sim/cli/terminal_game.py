"""`brawlsim play`: asking the people at the terminal for their moves."""

import sys
from typing import IO, Any

from sim.base.errors import closest, quoted
from sim.compile.layout import Seen, fields_of
from sim.loading.matches import command_for, hinter_for
from sim.rendering.position import show_hint, show_moves, show_story, show_view
from sim.rendering.screen import Screen
from sim.stepping.positions import Position

_HELP = (
    "Type a move's number or its first words. `hint` estimates each move, `undo` takes the last one back, `table` "
    "shows the table again, `story` tells the game so far, and `quit` stops."
)
_COMMANDS = {"u": "undo", "q": "quit", "exit": "quit", "s": "story", "t": "table", "?": "help", "h": "help"}
_COMMANDS |= {"hints": "hint"}
_SCROLL = 12  # After so many new lines of the story, the whole table is shown again.


class TerminalGame:
    def __init__(self, position: Position, file: IO[str]) -> None:
        self.position = position
        self._screen = Screen(file)
        self._game = position._game
        self._players = self._game.match.players
        self._people = [p for p, player in enumerate(self._players) if player.is_human]
        has_secrets = any(field.seen is Seen.BY_OWNER for field in fields_of(self._game.stepper.machine.state).values())
        self._hands_over = has_secrets and len(self._people) > 1
        self._looking: int | None = None  # Who has the terminal.
        self._read: dict[int | None, list[str]] = {}  # The story that each has been shown.
        self._table: dict[str, Any] = {}  # The view that is on the screen.

    def play(self) -> Position:
        """Play until the end of the game, `quit`, or the end of the input. Ctrl-C also says how to go on."""
        match = self._game.match
        self._screen.say(f"{match.game.title}: game {self._game.game} with seed {self._game.seed}", "bold")
        self._screen.paragraph(" ".join(f"{one.name.capitalize()} is {one.strategy}." for one in self._players))
        self._screen.paragraph(_HELP)
        try:
            while not self.position.over and self._take_turn():
                pass
        except EOFError:
            self._screen.say()
        finally:
            self._leave()
        return self.position

    def _take_turn(self) -> bool:
        seat = self.position.player
        moves = self.position.moves
        assert seat is not None
        stories = (tuple(self.position._story_for(person)) for person in self._people)
        self._hands_over = self._hands_over or len(set(stories)) > 1
        if self._hands_over and seat != self._looking:
            self._hand_over(seat)
        self._catch_up(seat if self._hands_over else None)
        if (view := self.position.view()) != self._table:
            show_view(self._screen, view, self._table)
            self._table = view
        show_moves(self._screen, f"{self._players[seat].name.capitalize()}: {self.position.question}", moves)
        if any(label.isdecimal() and int(label) != number for number, label in enumerate(moves, 1)):
            self._screen.say(f"Type the number before the bracket, or = and the move, as in ={moves[-1]}.")
        while True:
            typed = self._ask("> ")
            command = _COMMANDS.get(typed.casefold(), typed.casefold())
            if (number := _move_meant(typed, moves)) is not None:
                self._screen.say(f"You choose: {moves[number]}")
                self.position = self.position.apply(number)
                return True
            if command == "quit":
                return False
            if command == "undo" and self.position._last:
                self.position = self.position._last[0]
                self._table = {}
                self._screen.say("The last move is taken back.")
                return True
            if command in ("story", "table"):
                self._read = {} if command == "story" else self._read
                self._table = {}
                return True
            if command == "hint":
                show_hint(self._screen, moves, self.position._estimates(hinter_for(self._game.match)))
            else:
                self._screen.paragraph(_advice(typed, command, moves))

    def _ask(self, prompt: str) -> str:
        self._screen.print(prompt, end="")
        self._screen.file.flush()
        if not (line := sys.stdin.readline()):
            raise EOFError
        if not sys.stdin.isatty():
            self._screen.say(line.strip())
        return line.strip()

    def _hand_over(self, seat: int) -> None:
        """Each has secrets from the others. A program that pipes its moves in has none to keep."""
        if sys.stdin.isatty():
            if self._looking is not None:
                self._screen.wipe()
            self._ask(f"Give the terminal to {self._players[seat].name}, and press Enter. ")
        self._looking = seat
        self._table = {}

    def _catch_up(self, reader: int | None) -> None:
        story = self.position.story
        read = self._read.get(reader, [])
        same = next((i for i, (a, b) in enumerate(zip(story, read, strict=False)) if a != b), len(read))
        show_story(self._screen, story[same:])
        self._read[reader] = story
        if len(story) - same > _SCROLL:
            self._table = {}

    def _leave(self) -> None:
        game = self._game
        numbers = [str(move + 1) for _, move in self.position._history()]
        moves = ["--moves", ",".join(numbers)] if numbers or self._people else []
        options = ["--seed", game.seed, "--game", game.game, *moves]
        if not self.position.over:
            self._screen.say(f"\nTo go on from here:\n  {command_for(game.match, 'play', *options)}")
            return
        self._catch_up(self._looking)
        if len(self._people) == 1 and self.position.winners:
            self._screen.say("\nYou win." if self._people[0] in self.position.winners else "\nYou lose.", "bold")
        self._screen.say(f"\nTo replay this game with nothing hidden:\n  {command_for(game.match, 'replay', *options)}")
        self._screen.say(f"For another game, play with --game {game.game + 1}.")


def _move_meant(typed: str, moves: list[str]) -> int | None:
    """A number is always that of the menu. Words must begin just one label, and Enter takes an only move."""
    if typed.isdecimal():
        return int(typed) - 1 if len(typed) < 9 and 1 <= int(typed) <= len(moves) else None
    labels = [move.casefold() for move in moves]
    words = typed.casefold().removeprefix("=").strip()
    if words in labels:
        return labels.index(words)
    if words in (*_COMMANDS, *_COMMANDS.values()):
        return None
    begun = [i for i, label in enumerate(labels) if label.startswith(words)]
    return begun[0] if len(begun) == 1 else None


def _advice(typed: str, command: str, moves: list[str]) -> str:
    if command == "undo":
        return "There is no move to take back."
    if command in ("help", ""):
        return _HELP
    guess = f"Did you mean '{meant}'? " if not typed.isdecimal() and (meant := closest(typed, moves)) else ""
    numbers = f"a number from 1 to {len(moves)}" if len(moves) > 1 else "1"
    return f"{quoted(typed)} is not one of the moves. {guess}Type {numbers}, or `help`."
