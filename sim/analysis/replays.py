"""One game told as a story."""

from dataclasses import replace

from sim.analysis.results import Replay, RunData
from sim.contract.game import Match


def tell(match: Match, seed: int, index: int) -> Replay:
    from sim.compile.layout import blank

    outcomes = blank(match.machine.outcome)
    told = match.narrate(match.steps(match.seeded(seed), index, outcomes))
    lines = ["  " * depth + text for depth, text in told]
    outcome = outcomes[0]
    winner = match.players[outcome.winner].name if outcome.winner >= 0 else None
    ending = match.game.endings[outcome.ending]
    return Replay(match.game.name, index, seed, match.content.source, winner, ending, int(outcome.rounds), lines)


def replay_of(run: RunData, index: int) -> Replay:
    caveats = run._saved.check_replayable() if run._saved else []
    told = tell(run._match, run.seed, index)
    return replace(told, cards=run.cards, lines=caveats + told.lines)
