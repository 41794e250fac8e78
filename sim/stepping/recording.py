"""A finished game, turn by turn, for someone to step through."""

from itertools import count
from typing import NamedTuple

from sim.contract.narration import Line
from sim.contract.presenting import Board, Visible
from sim.stepping.positions import Position
from sim.stepping.stories import as_known_to

MOST_TURNS = 2000


class Frame(NamedTuple):
    """The table after a turn, and the lines that the turn adds to the story."""

    board: Board
    lines: list[str]


def frames_of(end: Position, seat: int) -> list[Frame]:
    """The table is as that seat sees it, and the story hides nothing. A very long game is cut short."""
    game = end._game
    # Those of a person, and of a search, which is not made again.
    answers = {end._turn.number: end._answers}
    turn = end._turn
    while turn.earlier:
        answers[turn.earlier.number] = turn.answers
        turn = turn.earlier
    stepper = game.teller.stepper
    narrator = game.match.narrator()
    frames = list[Frame]()
    snapshot = stepper.start
    lines = list(narrator.opening())
    for number in count():
        with narrator.listening():
            halt = next(stepper.turns(snapshot, answers.get(number, ()), end._strayed))
        snapshot = stepper.snapshot()
        lines = [*lines, *narrator.told(stepper.s), *(narrator.closing() if halt else ())]
        if lines or halt:  # A step of which nothing is told is no turn to a reader.
            s = Visible(stepper.s, stepper.machine.state, seat)
            story = as_known_to(None, [Line(*one) for one in lines])
            frames.append(Frame(game.presenter.board(s, seat), story))
        if halt or len(frames) == MOST_TURNS:
            break
        lines = []
    return frames
