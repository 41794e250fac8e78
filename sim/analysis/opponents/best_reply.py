"""Looking for the best counter to a trained bot, and training on until none that is found is clearly ahead."""

from dataclasses import replace

from sim.analysis.shared.strength import Strength, strength_of
from sim.base.notices import progress
from sim.base.statistics import Z95
from sim.bots.learning.adapting import header_for
from sim.bots.learning.strategy_file import as_file
from sim.bots.learning.training import Training
from sim.bots.learning.workers import ANY_SEAT
from sim.bots.strong_bots import SeatsStrongBots
from sim.frontend.languages.players import Player
from sim.running.sampler import Sampler

_CLEAR_LEAD = 0.05
_MOST_ROUNDS = 2
# Of the first training.
_COUNTER_SHARE = 0.12
_ANSWER_SHARE = 0.3


def as_player(match: SeatsStrongBots, training: Training, may_mix: bool = True) -> Player:
    header = header_for(match, training).model_copy(update={"mixes": training.setup.mixes and may_mix})
    file = as_file(header, training.weights, "the trained bot")
    return replace(match.players[0], spec="trained", strategy="trained", file=file)


def is_clearly_ahead(reply: Strength) -> bool:
    return reply.score - Z95 * reply.error > reply.fair + _CLEAR_LEAD


def _finished(training: Training, title: str) -> Training:
    with progress(title, 100, "%") as advance:
        shown = 0
        for _ in training.stages():
            advance((done := int(100 * training.progress)) - shown)
            shown = done
    return training


def hardened(
    match: SeatsStrongBots, training: Training, sampler: Sampler, games: int | None, measured: int
) -> tuple[Training, Strength | None, int]:
    """Return the last training, what its best counter scores, and the further games that the bot has learned from.

    The counter begins as the bot, and learns to beat it while that stands still. Where all play together there is none.
    `games` is what the first training was given, and `measured` how many new games judge the counter.
    """
    setup = match.training_setup()
    further = 0
    if len(set(setup.teams)) == 1:
        return training, None, further

    def going_on(learners: list[int], parent: Training, seed: int, share: float) -> Training:
        count = games and max(int(games * share), 1)
        return Training(replace(setup, learners=learners), parent.weights, seed, sampler.executor.size, count, share)

    for done in range(_MOST_ROUNDS + 1):
        seed = sampler.seed + 1 + 2 * done
        counter = going_on([ANY_SEAT] * len(setup.tables), training, seed, _COUNTER_SHARE)
        _finished(counter, "Looking for its best counter")
        # Against a bot that stands still, mixing gains nothing.
        reply = strength_of(match, as_player(match, counter, False), as_player(match, training), sampler, measured)
        if done == _MOST_ROUNDS or not is_clearly_ahead(reply):
            break
        answering = going_on([], counter, seed + 1, _ANSWER_SHARE)
        answering.meet(training.weights)
        training = _finished(answering, "Learning from that counter")
        further += counter.games + training.games
    return training, reply, further


def in_words(reply: Strength) -> str:
    row = reply.row()
    return (
        f"The best counter that was found scores {reply.score:.1%} ({row['low']:.1%} to {row['high']:.1%}) against it, "
        f"where {reply.fair:.1%} is even."
    )
