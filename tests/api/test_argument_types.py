import inspect
import itertools
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import sim
from sim.api.argument_types import typed
from tests.helpers import complaint, untimed

COMMANDS = [function for name in sim.__all__ if inspect.isfunction(function := getattr(sim, name))]
NEVER_RIGHT = [object(), b"pillar", [object()], {1: 2}, {"a": object()}, np.zeros((2, 2)), print, dict]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.__name__)
def test_a_wrong_type_for_any_argument_is_bad_input(command):
    first, *others = inspect.signature(command).parameters
    needed = {"vary": {"laps": [1, 2]}} if "vary" in others else {}
    for wrong in [*NEVER_RIGHT, 5, ["pillar"], "a\0b"]:
        assert complaint(command, wrong, **needed).startswith(f"{first}: ")
    for name, wrong in itertools.product(others, NEVER_RIGHT):
        if name != "cluster":
            assert name in complaint(command, "pillar", **needed | {name: wrong}).partition(":")[0]
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"players": 2}, "players: a value of type int is not possible here. Give a list of names"),
        ({"players": ["closer", None]}, "players: None is not possible"),
        ({"players": {"a": "closer"}}, "players: a value of type dict"),
        ({"players": pd.DataFrame({"closer": [1], "evader": [2]})}, "players: a value of type DataFrame"),
        ({"set": "laps=4"}, "set: a value of type str is not possible here. Give a dict"),
        ({"set": {"laps": {"a": 1}}}, "set laps: a value of type dict"),
        ({"resume": "no"}, "Give True or False"),
        ({"games": True}, "games: a value of type bool"),
        ({"seed": None}, "seed: None is not possible"),
        ({"cards": {"fighters": "fighters.csv"}}, "a DataFrame for each table"),
        ({"cluster": np.zeros(2)}, "--cluster: "),
    ],
)
def test_what_is_said(options, said):
    assert said in complaint(sim.run, "pillar", **options)


def test_the_methods_of_a_result_are_checked_too():
    result = sim.run("pillar", 10)
    for method, wrong in itertools.product((result.plot, result.records, result.replay), NEVER_RIGHT):
        assert "is not possible here" in complaint(method, wrong)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [np.array, pd.Series, pd.Index, pl.Series, tuple, iter])
def test_arrays_and_series_serve_as_lists(kind):
    seats = ["closer", "evader"]
    assert untimed(sim.run("pillar", 50, players=kind(seats))) == untimed(sim.run("pillar", 50, players=seats))
    assert sim.check("pillar", players=kind(seats)).strategies == seats
    tags = sim.run("brawl", 1, set={"thor.tags": kind(["god", "loud"])})
    assert tags.content_hash == sim.run("brawl", 1, set={"thor.tags": "god loud"}).content_hash
    swept = untimed(sim.sweep("pillar", 50, vary={"laps": "1..2"}))
    for values in ([1, 2], [1.0, 2.0]):
        assert untimed(sim.sweep("pillar", 50, vary={"laps": kind(values)})) == swept


def test_numpys_numbers_serve_as_numbers():
    given = {"seed": np.uint64(2**63 - 1), "threads": np.array(1), "resume": np.False_, "set": pd.Series({"laps": 4})}
    result = sim.run(np.str_("pillar"), np.float32(50), **given)
    assert untimed(result) == untimed(sim.run("pillar", 50, seed=2**63 - 1, set={"laps": 4}))
    assert result.replay(np.int8(3)).number == 3


def test_frames_and_empty_cells_reach_the_command():
    command, frame = typed(lambda game, cards=None, set=None: (cards, set)), pd.DataFrame({"id": ["a"]})
    for cards in (frame, pl.DataFrame({"id": ["a"]}), {"fighters": frame}):
        assert command("pillar", cards)[0] is cards
    assert command("pillar", set={"a.tags": None, "b.tags": np.nan})[1] == {"a.tags": None, "b.tags": None}
    assert "about one game" in complaint(sim.report, "all", cards=frame)
    sim.init(".")
    assert "about one game" in complaint(sim.gate, cards=frame)
    sim.run("pillar", 5, out="saved")
    assert "is a saved run" in complaint(sim.replay, "saved", cards=frame)


def test_a_command_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(COMMANDS)) == COMMANDS
