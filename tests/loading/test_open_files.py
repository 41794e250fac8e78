"""On Windows, a program that reads a file keeps it from being replaced."""

import pytest

import sim
from sim.loading import run_writer
from tests.helpers import held_open, untimed


@pytest.fixture(autouse=True)
def saving_often(monkeypatch):
    monkeypatch.setattr(run_writer, "_LATEST", -1)


def assert_same(result, whole):
    assert untimed(result) == untimed(whole) and result.records().collect().equals(whole.records().collect())


@pytest.mark.parametrize("times", [1, 9])
def test_a_reader_of_the_tallies_who_lets_go_costs_nothing(monkeypatch, capsys, times):
    refused = held_open(monkeypatch, "run/tallies.json", times)
    sim.run("fudge", 300, out="run", records="games")
    assert len(refused) == times and "another program" not in capsys.readouterr().err
    assert_same(sim.load("run"), sim.run("fudge", 300))


@pytest.mark.parametrize("name", ["tallies.json", "result.json"])
def test_one_who_never_does_is_told_of_and_the_run_ends(monkeypatch, capsys, name):
    whole = sim.run("fudge", 300)
    sim.run("fudge", 50, out="run", records="games")
    with monkeypatch.context() as patch:
        held_open(patch, f"run/{name}")
        assert_same(sim.run("run", 300, resume=True), whole)
    assert capsys.readouterr().err.count(f"{name} is open in another program") == 1
    assert sim.load("run").games == (50 if name == "tallies.json" else 300)
    sim.run("run", 300, resume=True)
    assert_same(sim.load("run"), whole)
