"""`brawlsim play`, with a person's typing on standard input."""

import io
import json
import shlex
import sys
from pathlib import Path

import pytest

import sim
from sim.bundled_games import NAMES
from sim.cli.main import main
from tests.helpers import ROOT, complaint, write_deck

TAKE_AWAY = str(ROOT / "docs/examples/take_away.py")


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def brawlsim(monkeypatch, capsys):
    def run(*words, typed="", keyboard=io.StringIO):
        monkeypatch.setattr(sys, "argv", ["brawlsim", *words])
        monkeypatch.setattr(sys, "stdin", keyboard(typed))
        with pytest.raises(SystemExit) as stopped:
            main()
        assert stopped.value.code == 0
        return capsys.readouterr().out

    return run


def command_in(output):
    return shlex.split(next(line for line in output.splitlines() if line.startswith("  brawlsim ")))[1:]


@pytest.mark.parametrize("game", NAMES)
def test_a_whole_game_ends_with_a_command_that_replays_it(game, brawlsim):
    output = brawlsim("play", game, "--seed", "3", typed="1\n" * 2000)
    replay = json.loads(brawlsim(*command_in(output), "--json"))
    assert "To replay this game" in output and replay["lines"][-1] in output
    assert ("You win." in output) == (replay["winner"] == "player 1")


def test_a_typing_mistake_asks_again_undo_goes_back_and_quit_says_how_to_go_on(brawlsim):
    people = ("--player", "human") * 2
    output = brawlsim("play", TAKE_AWAY, *people, typed="undo\n9\nfive\n\n²\n3\n1\nundo\n2\nquit\n1\n")
    assert "no move to take back" in output and output.count("is not one of the moves") == 3
    assert command_in(output)[:1] == ["play"] and "3,2" in command_in(output)
    position = json.loads(brawlsim(*command_in(output), "--json"))
    assert (position["view"]["left"], position["player"], position["over"]) == (13, 0, False)


def test_a_move_may_be_typed_by_its_first_letters(brawlsim):
    assert "You choose: hold" in brawlsim("play", "pillar", typed="HO\n")


def test_people_with_secrets_hand_the_terminal_over(brawlsim):
    kuhn = str(ROOT / "docs/examples/kuhn.py")
    output = brawlsim("play", kuhn, *("--player", "human") * 2, typed="\nbet\n\nfold\n", keyboard=Keyboard)
    _, first, second = output.split("Give the terminal to player ")
    assert "player 1 is dealt" in first and "player 2 is dealt" not in first
    assert "player 2 is dealt" in second and "player 1 is dealt" not in second


def test_a_cards_name_cannot_steer_the_terminal(brawlsim):
    cards = write_deck({f"hero-{i}": {"name": "[red]Hero[/] :smile: \x9b2J"} for i in range(4)})
    output = brawlsim("play", "brawl", "--cards", cards, typed="1\n")
    assert "[red]Hero[/] :smile:" in output and "\x9b" not in output


def test_moves_that_do_not_fit():
    assert "--moves, move 2: '7' is not possible" in complaint(sim.play, TAKE_AWAY, moves="1,7")
    assert "the game is over before move" in complaint(sim.play, TAKE_AWAY, moves="1," * 30)
    assert "Give them to `brawlsim play`" in complaint(sim.replay, TAKE_AWAY, moves="1")


def test_a_line_said_to_one_person_makes_them_hand_the_terminal_over(brawlsim):
    rules = "    say('secret of', p, to=p)\n    if decide(s, p, [0, 5]) and p:\n        win(s, p)\n"
    Path("secret.py").write_text(f"from sim.kit import *\ndef turn(s, p):\n{rules}")
    output = brawlsim("play", "secret.py", *("--player", "human") * 2, typed="\n=0\n\n=5\n", keyboard=Keyboard)
    _, first, second = output.split("Give the terminal to player ")
    assert ("secret of 0" in first, "secret of 1" in first, "secret of 0" in second) == (True, False, False)
    assert "You choose: 0" in first and "You choose: 5" in second
