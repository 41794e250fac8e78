"""Whether `expert` finds plans, beats the bots of e41d5ce, and answers for edits that it has not trained on.

Name some of the parts to run only those. Times are in Y, for the whole command on this machine's cores.
"""

import os
import shutil
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

import sim
from benchmarks.harness import HERE, missed, report, y_seconds
from sim.analysis.shared.strength import strength_of
from sim.base import arguments
from sim.frontend.languages.players import expert_path
from sim.loading.matches import playing, searcher_for
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler

SEED = 20_270_102
TESTS = HERE.parent / "tests"
SETTINGS = {"fete.py": {"players": 4}}
# The second plan needs two cards that do nothing alone.
PAIR_RULE = """    pairs = min(owned(s, p, "lock"), owned(s, p, "key"))
    if card in ("lock", "key") and pairs == owned(s, p, card) == 4:
"""
PAIR_LINES = """"if round > 7: if owned lock < 4: lock", "if round > 7: if owned key < 4: key","""
EDITS = {
    "barrow.py": ({"gilded-tyrant.cost": 4}, {"marsh-rat.attack": 4, "hill-giant.health": 3}),
    "harbour.py": ({"privateer.attack": 5}, {"net-mender.health": 5}),
    "guilds.py": ({"library.cost": 6}, {"library.cost": 2}),
}


def sampler() -> Sampler:
    return Sampler(SEED, Threads(arguments.threads(None)))


def score(game: str, bot: str, rival: str, games: int) -> float:
    """Where there are deck lists, each meets itself."""
    match = prepare(game, changes=SETTINGS.get(game))
    decks = match.deck_lists() if match.game.source else {}
    tables = [prepare(game, players=[f"{deck}:random"] * 2) for deck in decks] or [match]
    scores = []
    for table in tables:
        player = searcher_for(table, bot) if bot.startswith("search") else playing(table, [bot])[0]
        scores.append(strength_of(table, player, playing(table, [rival])[0], sampler(), games // len(tables)).score)
    return float(np.mean(scores))


@cache
def _compile(game: str) -> None:
    sim.train(game, 50, out=tempfile.mkdtemp(dir="."), set=SETTINGS.get(game, {}))


@cache
def trained(game: str, seed: int = 1, **changes: object) -> tuple[str, float]:
    """Return the bot's file, and the time that the command took."""
    options = {"set": SETTINGS.get(game, {}) | changes, "seed": seed}
    _compile(game)
    started = time.perf_counter()
    result = sim.train(game, out=Path(tempfile.mkdtemp(dir=".")) / "trained.toml", **options)
    return result.path, (time.perf_counter() - started) / y_seconds()


def _write_pair() -> None:
    rules = Path("relics.py").read_text().splitlines(keepends=True)
    Path("pair.py").write_text("".join(PAIR_RULE if 'card == "relic"' in line else line for line in rules))
    cards = shutil.copytree("cards/relics", "cards/pair") / Path("cards.csv")
    cards.write_text(cards.read_text().replace("Relic,10,Relic,3,,", "Lock,10,Relic,3,,\nKey,10,Relic,3,,"))
    lines = Path("collector.toml").read_text().replace('"if round > 7: if owned relic < 8: relic",', PAIR_LINES)
    Path("locksmith.toml").write_text(lines.replace("owned relic >= 8", "owned lock + owned key >= 8"))


def plans() -> None:
    """Each rival is a script that knows the plan."""
    _write_pair()
    for game, rival in (("relics.py", "collector.toml"), ("pair.py", "locksmith.toml"), ("shrine.py", "pilgrim")):
        scores = [score(game, trained(game, seed)[0], rival, 4000) for seed in range(1, 11)]
        print(f"  {game}: " + ", ".join(f"{one:.0%}" for one in scores))
        report(f"{game}: against {rival}, the least of ten seeds", min(scores), 0.5)


def mixing() -> None:
    wins = sim.run("feint.py", 100_000, players=[trained("feint.py")[0]] * 2, seed=SEED).players.win_rate[0]
    report("feint.py: how far from even", abs(wins - 0.5), 0.03, is_most=True)


def released() -> None:
    for game, target in (("barrow.py", 0.55), ("harbour.py", 0.55), ("fete.py", 0.27), ("brawl", 0.27)):
        found = score(game, trained(game)[0], f"released/{Path(game).stem}/trained/expert.toml", 30_000)
        report(f"{game}: against the bot of e41d5ce", found, target)
    for game, target in (("guilds.py", 3), ("barrow.py", 5), ("fete.py", 5)):
        report(f"{game}: training", trained(game)[1], target, "{:.1f} Y", True)


def _answer(game: str, bot: str, changes: dict[str, int]) -> float:
    """Return what the first deck list wins; or without lists, what a player loses if he may not buy a Library."""
    match = prepare(game, changes=changes)
    if decks := match.decks_by_seat():
        players = [f"{deck}:{bot}" for deck in decks]
        return sim.run(game, 60_000, players=players, set=changes, seed=SEED).players.win_rate[0]
    table = sim.power(game, 200_000, card=["library"], players=[bot] * 2, strategies=[], set=changes, seed=SEED)
    return table.tables["power"].needed[0]


def edits() -> None:
    """A bot that was trained once must find what one does that is trained on the edited cards.

    The limit is a point, or a fifth of the effect.
    """
    gaps = []
    for game, changes in ((game, one) for game, own in EDITS.items() for one in own):
        before = _answer(game, trained(game)[0], {})
        once, anew = (_answer(game, bot, changes) - before for bot, _ in (trained(game), trained(game, **changes)))
        print(f"  {changes}: {100 * once:+.1f} points with no more training, and {100 * anew:+.1f} trained anew")
        gaps.append(abs(once - anew) / max(0.01, abs(anew) / 5))
    report("The worst of six edits, beside its limit", max(gaps), 1, "{:.1f} x", True)


def search() -> None:
    expert_path("barrow").parent.mkdir(parents=True)
    shutil.copy(trained("barrow.py")[0], expert_path("barrow"))
    score("barrow.py", "search@rollouts=8", "expert", 12)
    started = time.perf_counter()
    found = score("barrow.py", "search", "expert", 300)
    report("barrow.py: search's games a second", 300 / (time.perf_counter() - started), 10, "{:.1f}")
    report("barrow.py: search against expert, ±5.6", found, 0.55)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (plans, mixing, released, edits, search)}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copytree(TESTS / "stored" / "1-e41d5ce", ".", dirs_exist_ok=True)
        shutil.copytree(TESTS / "cases" / "games", ".", dirs_exist_ok=True)
        Path("strategies").rename("released")
        shutil.copytree("released/guilds", "strategies/guilds", ignore=shutil.ignore_patterns("trained"))
        print(f"Y is {y_seconds():.1f} s")
        for name in sys.argv[1:] or parts:
            parts[name]()
        os.chdir(HERE)
    raise SystemExit(bool(missed))
