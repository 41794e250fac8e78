"""One game told as a story, with nothing hidden."""

from dataclasses import replace

from sim.analysis.runs.results import Replay, RunData
from sim.stepping.positions import Playthrough, Position
from sim.stepping.stepper import Ended


def tell(end: Position) -> Replay:
    game = end._game
    halt = end._halt
    assert isinstance(halt, Ended)
    match = game.match
    lines = end._story_for(None)
    winner = match.players[halt.winner].name if halt.winner >= 0 else None
    ending = match.game.endings[halt.ending]
    return Replay(match.game.name, game.game, game.seed, match.content.source, winner, ending, halt.rounds, lines)


def replay_of(run: RunData, index: int) -> Replay:
    caveats = run._saved.check_replayable() if run._saved else []
    match = run._saved.match if run._saved else run._match
    told = tell(Playthrough(match, run.seed, index).first_position())
    return replace(told, cards=run.cards, lines=caveats + told.lines)
