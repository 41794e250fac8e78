"""A slip in a designer's rules is named for what it is, whether the game is compiled or not."""

from contextlib import nullcontext

import pytest

import sim
from sim import kit
from tests.helpers import complaint
from tests.kit.table import ZONES, game, run, said

LINE = 12  # Of the first statement of the first function.


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("draw(s.deck, s.hand[0], 2)", "is not given the game first. Call it as draw(s, source, zone, count=...)."),
        ("win(s, s, 0)", "is given the game as its `p`"),
        ("put(s, top(s, s.deck), to=s.pile)", "has the wrong arguments. Call it as put(s, card, zone, bottom=...)."),
        ("if s.over: gain(s)", "has the wrong arguments. Call it as gain(s, n)."),
        ("tie", "'tie' is a function, and is not called"),
        ("if s.players and gain: tie(s)", "'gain' is a function, and is not called"),
        ("s.cost['gem'] == 0", "thrown away"),
        ("s.cost['gem'] + 1", "thrown away"),
        ("say(top(s, s.deck).cost)", "has no '.cost'"),
        ("x = s.hand[0][0]", "no such place in this list or zone"),
    ],
)
def test_it_is_refused_with_its_line(line, hint):
    message = complaint(said, game(f"def start(s):\n    {line}\ndef gain(s, n): pass\n"))
    assert message.startswith(f"game.py, line {LINE}: ") and hint in message


@pytest.mark.parametrize("way", [pytest.param(nullcontext, marks=pytest.mark.slow), kit.no_jit])
@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("x = s[p]", "the game takes no [index]"),
        ("x = p.score", "has no '.score'"),
        ("x = s.score.most()", "has no '.most'"),
        ("x = s.score(p)", "takes no round brackets"),
        ("for q in s.players: pass", "write range(...)"),
        ("x = len(p)", "and no list"),
        ("a, b = p", "not as many values"),
        ("a, b = p, p, p", "not as many values"),
    ],
)
def test_the_compiler_and_plain_python_give_the_same_hint(line, hint, way, tmp_path):
    (tmp_path / "game.py").write_text(
        f"from sim.kit import *\nclass State:\n    score = array(2)\ndef turn(s, p):\n    {line}\n    tie(s)\n"
    )
    with way():
        message = complaint(sim.run, "game.py", 1)
    assert message.startswith("game.py, line 5: ") and hint in message


def test_a_call_may_spread_its_arguments_or_be_of_a_variable_with_a_name_of_the_kit():
    rules = """
    def start(s):
        def tie():
            return 4
        draw(s, *(s.deck, s.pile), count=tie())
        picks = decide_all(s, [7])
        say(">", len(s.pile), picks)
    """
    assert said(game(rules + "def turn(s, p): win(s, p)\n")) == ["4 [7, 7]"]


def test_faults_of_declarations_have_their_lines():
    zones = ZONES.replace('cards="cards"', 'cards="crads"')
    assert complaint(run, game("", zones)).startswith("game.py, line 7: the zone 'deck' begins with 'crads'")
    rules = '@effect("win", "win")\ndef end(s, p): win(s, p)\n'
    assert complaint(run, game(rules, columns="ability = text()")).startswith("game.py, line 12: the phrase 'win' is")
