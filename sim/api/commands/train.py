"""The command `train`."""

import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sim.api.questions import answer
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal, unwritable
from sim.base.files import user_path, write_atomically
from sim.base.shell import command_line

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.contract.game import Match
    from sim.running.sampler import Sampler

_SET_ASIDE = "weaker.toml"  # Beside the `expert` whose place it did not take.


def _path_for(match: "Match", out: PathArg | None) -> Path:
    """Choose the file for the trained bot, and refuse one that cannot be written.

    It is refused now, rather than after the training.
    """
    from sim.frontend.languages.players import EXPERT, expert_path
    from sim.sheets.editing.as_played import check_new

    if out is not None:
        path = user_path(out)
        if path.is_dir() or not path.suffix:
            path /= f"{EXPERT}.toml"
        check_new(path := path if path.suffix == ".toml" else path.with_name(f"{path.name}.toml"))
        return path
    if own := match.game.catalog().strategies.get(EXPERT):
        raise refusal(own.shown, f"has a strategy named `{EXPERT}` already. Rename it, or give --out for a file.")
    path = expert_path(match.game.name)
    try:
        tempfile.TemporaryFile(dir=next(parent for parent in path.absolute().parents if parent.exists())).close()
    except OSError as error:
        raise unwritable(path, error) from None
    return path


def train(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    out: PathArg | None = None,
    force: bool = False,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
) -> Analysis:
    """Train a bot from nothing, in `games` games against itself, and measure it against the other strategies.

    It is written to `out`, a new .toml file or a folder. With no `out` it becomes the game's `expert` in this folder,
    unless the present one is stronger and there is no `force`. The result's `path` is its file.
    """
    from sim.analysis.opponents import train as analysis
    from sim.bots.strong_bots import SeatsStrongBots
    from sim.compile.jit import with_jit
    from sim.frontend.languages.players import EXPERT
    from sim.loading.matches import varied
    from sim.loading.prepare import prepare

    count = None if games is None else arguments.games(games, None, 0)[0]
    match = prepare(game, cards, set, None)
    if match.chosen:  # A saved run's.
        match.chosen = None
        match = varied(match, what_if=False)
    name = match.game.address or match.game.name
    assert isinstance(match, SeatsStrongBots)
    if not match.game.has_choices:
        raise refusal(name, "its players choose nothing, so there is nothing to learn. Ask them with `decide`.")
    path = _path_for(match, out)

    def analyse(sampler: "Sampler") -> "Found":
        rival = analysis.present_expert(match) if out is None and not force else None
        found, file = analysis.train(match, sampler, count)
        weaker = rival and analysis.weaker_than(match, file, rival, sampler)
        written = path.with_name(_SET_ASIDE) if weaker else path
        try:
            write_atomically(written, file.text.encode())
        except OSError as error:
            raise unwritable(written, error) from None
        is_expert = out is None and not weaker
        others = [word for player in match.players[1:] for word in ("--player", player.spec)]
        command = command_line(["brawlsim", "run", name, "--player", EXPERT if is_expert else str(written), *others])
        told = f"It is in {written}{f', and plays as `{EXPERT}` in this folder' if is_expert else ''}. To try it:"
        if weaker:
            row = weaker.row()
            kept = (
                f"`{EXPERT}` stays as it was, since the new bot scores only {weaker.score:.1%} ({row['low']:.1%} to "
                f"{row['high']:.1%}) against it, where {weaker.fair:.1%} is even. To replace it anyway, give --force."
            )
            found = replace(found, finding=kept, notes=[found.finding, *found.notes])
        facts = found.facts | {"path": str(written), "is_expert": is_expert}
        return replace(found, notes=[*found.notes, told, f"  {command}"], facts=facts, sifted=True)

    with with_jit():
        return answer("train", match, seed, threads, None, analyse, shows_progress=False)
