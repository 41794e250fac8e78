"""What `run` would warn of, said of all the games behind an analysis."""

from contextlib import suppress

from sim.analysis.shared.found import NO_VERDICT
from sim.base.errors import BadInput
from sim.contract.capabilities import HasSecondRole, WarnsOfPlay
from sim.contract.game import Match
from sim.loading.matches import command_for, playing, varied
from sim.running.watch import CUT, UNFINISHED, Example, Watch

_SENTENCES = {
    UNFINISHED: "{} games played reached the limit on rounds and count as nobody's win.",
    CUT: "In {} games played, effects kept setting each other off and had to be stopped.",
}


def _how_to_see(example: Example | None) -> str:
    """Give the command that replays this game.

    Nothing for a lineup or a bot that an analysis made up, since no command comes to that.
    """
    if example is None:
        return ""
    match = example.match
    with suppress(BadInput):
        players = playing(match, [player.spec for player in match.chosen]) if match.chosen else None
        named = varied(match, players=players, what_if=False)
        alike = [named, named.counting_role()] if isinstance(named, HasSecondRole) else [named]
        if match.pack().tobytes() in (one.pack().tobytes() for one in alike):
            return f" To see one: {command_for(match, 'replay', '--game', example.game, '--seed', example.seed)}"
    return ""


def warnings_from(match: Match, watch: Watch) -> list[str]:
    warnings = [
        sentence.format(f"{watch.mishaps[name]:,} of the {watch.games:,}") + _how_to_see(watch.examples.get(name))
        for name, sentence in _SENTENCES.items()
        if watch.mishaps[name]
    ]
    # Under other settings the same leak may show in another game, and once is enough.
    leaks = {leak.partition(":")[0]: leak for found in reversed(watch.leaks.values()) for leak in found}
    return [*leaks.values(), *warnings] + (match.play_warnings(watch.signs) if isinstance(match, WarnsOfPlay) else [])


def no_verdict(finished: float) -> str:
    """Word the finding for a share of finished games that is too small."""
    return f"{NO_VERDICT} {f'only {finished:.1%} of the games' if finished else 'no game'} finished."
