"""How strong `search` and the trained bots are, on seeds that none of them has met. It takes about half an hour.

The brawl is played on the released deck, for which the targets were set. Name some of the parts to run only those.
Times are in Y: what the C yardstick takes for a million plain brawls.
"""

import os
import shutil
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np

import sim
from benchmarks.harness import EXAMPLES, HERE, RELEASED, missed, report, y_seconds
from sim.analysis.opponents.tournament import entrants_of
from sim.analysis.shared.strength import strength_of
from sim.base import arguments
from sim.loading.matches import playing, varied
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler

SEED, SEARCH = 20_261_226, "search@rollouts=1000"
BOOTS = {"seven-league-boots.abilities": "on turn start: hurt champion 4"}
BLAST = str(HERE.parent / "tests" / "cases" / "blast.toml")


def path_of(game: str) -> str:
    return str(path) if (path := EXAMPLES / f"{game}.py").exists() else game


def score(game: str, bot: str, rival: str, games: int, target: float, team: str = "", **changes: object) -> None:
    seats = len(prepare(path_of(game), changes=changes).players)
    match = prepare(path_of(game), changes=changes, players=[f"{team}:{rival}".lstrip(":")] * seats)
    match = varied(match, players=match.players, what_if=False)
    (player,), sampler = playing(match, [bot]), Sampler(SEED, Threads(arguments.threads(None)))
    found = strength_of(match, player, match.players[0], sampler, games)
    report(f"{game}: {Path(bot).stem} against {Path(rival).stem}", found.score, target)


@cache
def trained(game: str, most_y: float, seed: int = 1, **changes: object) -> str:
    """The whole command is timed, but for compiling."""
    sim.train(path_of(game), 50, out=tempfile.mkdtemp(dir="."), set=changes)
    started = time.perf_counter()
    result = sim.train(path_of(game), out=Path(tempfile.mkdtemp(dir=".")) / "trained.toml", seed=seed, set=changes)
    report(
        f"{game}: training in {result.games:,} games",
        (time.perf_counter() - started) / y_seconds(),
        most_y,
        "{:.1f} Y",
        True,
    )
    return result.path


def effects(bot: str, changes: dict[str, str], games: int = 600_000):
    """Each card's win rate in the opening deal, less the fair share."""
    cards = sim.run("brawl", games, players=[bot] * 4, set=changes, seed=SEED).tables["cards"].set_index("id")
    return cards.win_rate - 0.25


def search() -> None:
    score("four_in_a_row", SEARCH, "win-or-block", 1000, 0.98)
    score("pig", SEARCH, "hold-at-20", 3000, 0.47)
    score("masquerade", SEARCH, "counter", 6000, 0.54)
    score("brawl", SEARCH, "hit-hardest", 1200, 0.36)
    score("noughts", SEARCH, "optimal", 2000, 0.48)
    score("take_away", SEARCH, "optimal", 2000, 0.48)


def brawl() -> None:
    first, second = trained("brawl", 12), trained("brawl", 12, seed=2)
    score("brawl", first, "influence-asap", 400_000, 0.40)
    score("brawl", first, "claim-stopper", 400_000, 0.33)
    agreement = np.corrcoef(effects(first, {}), effects(second, {}))[0, 1]
    report("brawl: the correlation of two trainings' cards", agreement, 0.95)
    seconds = [
        [
            sim.run("brawl", 20_000, players=[bot] * 4, threads=1).timing["play_seconds"]
            for bot in (first, "influence-asap")
        ]
        for _ in range(9)
    ]
    report("The cost of expert beside influence-asap", np.median([a / b for a, b in seconds]), 2, "{:.2f} x", True)


def adapting() -> None:
    (own := Path("strategies/brawl/trained")).mkdir(parents=True, exist_ok=True)
    shutil.copy(trained("brawl", 12), own / "expert.toml")
    match = prepare("brawl", changes=BOOTS, players=["expert"] * 4)
    with mock.patch.dict(os.environ, BRAWLSIM_CACHE=tempfile.mkdtemp(dir=".")):  # Or it might only be read from there.
        started = time.perf_counter()
        match.as_played()
    report("brawl: adapting to the rewritten boots", (time.perf_counter() - started) / y_seconds(), 1, "{:.2f} Y", True)
    bots = trained("brawl", 12), "expert", trained("brawl", 12, **BOOTS)
    before, adapted, full = (effects(bot, BOOTS)["seven-league-boots"] for bot in bots)
    print(
        f"  the boots are {100 * before:+.1f} unadapted, {100 * adapted:+.1f} adapted, {100 * full:+.1f} trained anew"
    )
    report("brawl: what adapting recovers of that", adapted / full, 0.8)


def uprising() -> None:
    party = prepare("uprising").players[0].who
    sim.exploit("uprising", "500k", players=[f"{party}:tactician", f"{party}:expert"], out="found.toml", seed=SEED)
    for rival in (BLAST, *entrants_of(prepare("uprising"), "strategies"), "found.toml"):
        score("uprising", "expert", rival, 10_000, 0.5, party)


def examples() -> None:
    score("pig", trained("pig", 20), "hold-at-20", 4_000_000, 0.533)
    score("pig", trained("pig", 20), "optimal", 1_000_000, 0.48)
    score("masquerade", trained("masquerade", 20), "counter", 400_000, 0.55)
    for rival, target in (("money", 0.95), ("landlord", 0.56)):
        score("guilds", trained("guilds", 20), rival, 40_000, target)
    score("harbour", trained("harbour", 20), "on-curve", 40_000, 0.5)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (search, brawl, adapting, uprising, examples)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copytree(RELEASED / "brawl", "cards/brawl")
        print(f"Y is {y_seconds():.1f} s")
        for name in sys.argv[1:] or parts:
            parts[name]()
        os.chdir(HERE)
    raise SystemExit(bool(missed))
