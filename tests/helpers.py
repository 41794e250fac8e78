import csv
import os
import signal
import subprocess
import sys
import time
from functools import partial
from math import sqrt
from pathlib import Path

import pytest

import sim
from sim.frontend.python.callbacks import linked

ROOT = Path(__file__).parents[1]
PIG = str(ROOT / "docs" / "examples" / "pig.py")
SKIRMISH = str(ROOT / "tests" / "cases" / "plain_skirmish.py")
EXAMPLES = sorted(str(path) for path in (ROOT / "docs" / "examples").glob("*.py"))
LARGE = ("arena", "hearts", "kiln", "siege")  # Examples that take long to compile, or to play in plain Python.
CASES = ROOT / "tests" / "cases"  # Small inputs in the shapes that designers have.
RELEASED = ROOT / "tests" / "stored" / "1" / "cards"
LOOPING_PIG = str(CASES / "looping_pig.py")
# A right figure strays this many standard errors about once in 16,000 tries.
SIGMAS = 4
ADVENTURER = {
    "wisdom": 5, "vigor": 10, "skill": 10, "prize": 3,
    "punch_weak": 1, "punch_strong": 2, "chair_weak": 3, "chair_strong": 4, "force_weak": 5, "force_strong": 6,
}  # fmt: skip
EVEN = {"name": "Hero"} | {
    f"{kind}_{power}": value for kind in ("punch", "chair", "force") for power, value in (("weak", 2), ("strong", 4))
}


def few_of(cases, *usual):
    """Parameters of a test that compiles for each. Those that are not `usual`, by their files' stems, are `long`."""
    marks = {False: [pytest.mark.long], True: []}
    return [pytest.param(case, id=Path(case).stem, marks=marks[Path(case).stem in usual]) for case in cases]


def all_but(cases, *costly):
    return few_of(cases, *({Path(case).stem for case in cases} - set(costly)))


def write_deck(adventurers, henchmen=None, influences=None, folder="deck"):
    """Each table is {id: columns}. Plain text stands for the card's abilities."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    tables = (("adventurers", adventurers, ADVENTURER), ("henchmen", henchmen, {"vigor": 3}))
    for name, cards, defaults in (*tables, ("influences", influences, {})):
        rows = [{"id": key, "name": key.upper(), **defaults, **columns_of(card)} for key, card in (cards or {}).items()]
        header = list(dict.fromkeys(["id", "name", *defaults, "abilities", *(key for row in rows for key in row)]))
        with Path(folder, f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, header)
            writer.writeheader()
            writer.writerows(rows)
    return folder


def columns_of(card):
    return {"abilities": card} if isinstance(card, str) else dict(card)


def write_strategy(text, name="bot"):
    Path(f"{name}.toml").write_text(text, encoding="utf-8")
    return f"{name}.toml"


def untimed(result):
    return {key: value for key, value in result.to_dict().items() if key != "timing"}


def assert_rate(count, trials, expected):
    assert abs(count / trials - expected) <= SIGMAS * sqrt(expected * (1 - expected) / trials)


def complaint(function, *args, **options):
    with pytest.raises(sim.BadInput) as caught:
        function(*args, **options)
    return str(caught.value)


def python(*arguments, **environment):
    """A fresh interpreter in the test's folder."""
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"} | environment
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", env=env, check=False)


needs_signals = pytest.mark.skipif(os.name != "posix", reason="Windows cannot send these signals.")


def started(*arguments, **options):
    """A fresh interpreter that goes on running. A job that a shell put in the background would ignore Ctrl-C."""
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"} | options.pop("env", {})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL) if os.name == "posix" else None
    return subprocess.Popen([sys.executable, *arguments], env=env, encoding="utf-8", preexec_fn=heed, **pipes)


def held_open(monkeypatch, name, times=None):
    """As on Windows, where a file that is open can be neither moved nor replaced. Returns the refusals so far."""
    real, refused = os.replace, []

    def replace(source, target):
        is_held = any(Path(path).resolve() == Path(name).resolve() and Path(path).exists() for path in (source, target))
        if is_held and len(refused) != times:
            refused.append(target)
            raise PermissionError(13, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr("sim.base.files._PAUSES", (0, 0, 0))
    return refused


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("it never happened")


def steps(match, states, game, outcomes):
    """Play one game on `states` with its log on, yielding the record after each turn."""
    kernel, states = match.machine.compiled(), linked(match.machine.state, states)
    states["stepping"] = True
    while True:
        kernel(states, outcomes, game)
        yield states[0]
        if not states[0].under_way:
            return
