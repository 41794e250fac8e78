import sys

import pytest
from typer.main import get_command

import sim
from sim.cli.main import app, main
from tests.helpers import complaint

SINGLE = [
    (name, option.opts)
    for name, command in get_command(app).commands.items()
    for option in command.params
    if option.opts[0].startswith("-") and not option.multiple and not option.is_flag
]


@pytest.fixture
def brawlsim(monkeypatch, capsys):
    def call(*words):
        monkeypatch.setattr(sys, "argv", ["brawlsim", *words])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return call


def test_no_option_with_one_value_may_be_given_twice(brawlsim):
    assert ("run", ["--games", "-n"]) in SINGLE and ("init", ["--format"]) in SINGLE
    for command, flags in SINGLE:
        said = f"{' or '.join(flags)}: is given more than once, but takes one value. Keep only one.\n"
        assert brawlsim(command, "pillar", f"{flags[0]}=1", flags[-1], "2") == (2, "", said)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("run pillar --set laps=4 --set laps=5", "--set laps: is given as '4' and as '5'"),
        ("run pillar --set max_moves=4 --set Max-Moves=5", "--set Max-Moves: is given as '4' and as '5'"),
        ("check brawl --set thor.punch_weak=1 --set Thor.punch-weak=2", "is given as '1' and as '2'"),
        ("sweep pillar --vary laps=1..2 --vary LAPS=3..4", "--vary: it names one number twice"),
    ],
)
def test_one_key_cannot_have_two_values(brawlsim, line, said):
    status, out, err = brawlsim(*line.split())
    assert (status, out) == (2, "") and said in err


def test_nor_can_it_in_python():
    assert "is given as '4' and as '5'" in complaint(sim.check, "pillar", set={"laps": 4, "Laps": 5})


def test_what_loses_nothing_may_be_repeated(brawlsim):
    line = "check pillar --json --json --set laps=4 --set laps=4 --player closer --player closer"
    assert brawlsim(*line.split())[0] == 0


def test_a_printed_command_has_each_key_once(brawlsim):
    after = sim.compare("pillar", 200, set={"laps": 4}, change={"Laps": 1}).replays[1]
    assert after.endswith("--set Laps=1") and brawlsim(*after.split()[1:])[0] == 0
