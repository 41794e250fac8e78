"""What the commands that answer a designer's questions about balance share."""

import time
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from sim.analysis.runs.results import described
from sim.api.executors import sampler_for
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.arguments import PathArg
from sim.base.notices import each_notice_once

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.contract.game import Match
    from sim.running.sampler import Sampler

DEFAULT_GAMES = {
    "power": 600_000,
    "compare": 200_000,
    "sweep": 100_000,
    "rulings": 100_000,
    "tournament": 500_000,
    "exploit": 4_000_000,
    "tune": 1_000_000,
}
# The bots of a designer's card game play more slowly, and each of its games tells of more cards.
OWN_GAMES = {"power": 120_000, "compare": 30_000, "tune": 100_000}


def default_games(command: str, match: "Match") -> int:
    is_own = match.game.source and match.game.has_choices and match.game.has_power
    return (OWN_GAMES if is_own else DEFAULT_GAMES)[command]


def answer(
    command: str,
    match: "Match",
    seed: int | str,
    threads: object,
    cluster: Any,
    analyse: Callable[["Sampler"], "Found"],
    shows_progress: bool = True,
) -> Analysis:
    from sim.analysis.shared.mishaps import no_verdict, warnings_from
    from sim.analysis.shared.naming import with_ids
    from sim.contract.capabilities import warnings_of
    from sim.running.watch import LEAST_FINISHED

    sampling = sampler_for(match, arguments.seed(seed), threads, cluster, shows_progress=shows_progress)
    with sampling as sampler, each_notice_once():
        started = time.perf_counter()
        found = analyse(sampler)
        seconds = time.perf_counter() - started
    watch = sampler.watch
    if watch.finished < LEAST_FINISHED * watch.games and not found.sifted:
        found = _withheld(found, no_verdict(watch.finished / watch.games))
    facts = dict(found.facts)
    return Analysis(
        **described(match),
        warnings=[
            *match.doubts,
            *warnings_from(match, watch),
            *warnings_of(match, {}),
            *found.warnings,
            *([arguments.TOO_FEW] if not facts.pop("precise", True) else []),
            *match.game.caveats,
        ],
        tables=with_ids(match, found.tables),
        _sections=found.sections,
        command=command,
        finding=found.finding,
        notes=found.notes,
        games=facts.pop("games"),
        seed=sampler.seed,
        timing={"play_seconds": seconds, "threads": sampler.executor.size},
        facts=facts,
    )


def _withheld(found: "Found", finding: str) -> "Found":
    """The figures stay, but nothing that was concluded from them."""
    notes = ["Raise max_rounds, or see why the games do not end. The figures count those games as nobody's win."]
    if path := found.facts.get("path"):
        notes.append(f"What is written in {path} rests on those games too.")
    nothing = {"met": False, "nearest": None, "dominant": None, "skill": None}
    facts = found.facts | {key: value for key, value in nothing.items() if key in found.facts}
    return replace(found, finding=finding, notes=notes, facts=facts)


def as_list(values: Any) -> list[PathArg]:
    return [values] if isinstance(values, str | PathLike) else list(values)


def strategies_in(option: Any) -> list[str] | None:
    """Read the names of `--strategy`. None leaves the choice to the command."""
    return None if option is None else [str(one) for one in as_list(option) if str(one).casefold() != "none"]
