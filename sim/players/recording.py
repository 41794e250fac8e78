"""A game between bots, turn by turn, for someone to step through."""

from typing import Any, NamedTuple

from sim.contract.narration import Line
from sim.contract.presenting import Board, Visible
from sim.players.positions import Playthrough
from sim.players.stepping import NEVER, Ended
from sim.players.stories import as_known_to

MOST_TURNS = 2000


class Frame(NamedTuple):
    """The table after a turn, and the lines that the turn adds to the story."""

    view: dict[str, Any]
    board: Board | None
    lines: list[str]


def frames_of(game: Playthrough, seat: int) -> list[Frame]:
    """The table is as that seat sees it, and the story hides nothing. A very long game is cut short."""
    end = game.first_position()
    answers, turn = {end._turn.number: end._answers}, end._turn  # Those of a search, which is not made again.
    while turn.earlier:
        answers[turn.earlier.number], turn = turn.answers, turn.earlier
    stepper, narrator, frames = game.teller.stepper, game.match.narrator(), list[Frame]()
    snapshot, lines, halt = stepper.start, list(narrator.opening()), None
    while not isinstance(halt, Ended) and len(frames) < MOST_TURNS:
        with narrator.listening():
            halt = next(stepper.turns(snapshot, answers.get(len(frames), ()), NEVER))
        lines += [*narrator.told(stepper.s), *(narrator.closing() if halt else ())]
        s = Visible(stepper.s, stepper.machine.state, seat)
        story = as_known_to(None, [Line(*line) for line in lines])
        frames.append(Frame(game.presenter.view(s, seat), game.presenter.board(s, seat), story))
        snapshot, lines = stepper.snapshot(), []
    return frames
