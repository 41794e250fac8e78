"""Bots that search or learn know what a person in their seat would: the rolls that were said, and the text in hand."""

from pathlib import Path

import pytest

import sim
from sim import kit
from tests.helpers import CASES, assert_rate, complaint
from tests.kit.table import game

REROLL = str(CASES / "mistakes/reroll.py")
COIN = """from sim.kit import *
class State:
    secret = array(2, seen_by="owner")
def turn(s, p):
    coin = roll(s, 2)
    {}
    guess = decide(s, 1, [1, 2])
    say(f"it was {{coin}}")
    win(s, int(guess == coin))
"""


def coin(line):
    Path("coin.py").write_text(COIN.format(line))
    return "coin.py"


@pytest.mark.slow
@pytest.mark.trains
@pytest.mark.parametrize(
    ("line", "chance"),
    [
        ('say(f"tosses a {coin}")', 1),
        pytest.param('say("tosses " + ("heads" if coin == 1 else "tails"), to=1)', 1, marks=pytest.mark.long),
        ("say(coin, to=0)", 1 / 2),
        pytest.param("s.secret[0] = coin", 1 / 2, marks=pytest.mark.long),
    ],
)
def test_a_roll_is_known_to_those_who_are_told_of_it(line, chance):
    for bot in ("search", "expert"):
        wins = sim.run(coin(line), 400, players=["random", bot]).players.wins[1]
        assert wins == 400 if chance == 1 else assert_rate(wins, 400, chance) is None


@pytest.mark.parametrize(
    "line",
    [
        'say("tosses %d" % coin, to=None)',
        'say("*" * coin)',
        'say("tosses {}".format(coin))',
        'coins = [coin]; say(", ".join(str(one) for one in coins))',
        'say(f"again a {coin}" if s.round_number > 1 else f"a {coin}")',
        'if coin == 1:\n        say("heads")',
        "def toss(): return roll(s, 2)\n    s.secret[0] = toss(); coin = toss(); say(coin)",
    ],
)
def test_a_roll_may_be_said_in_many_ways(line):
    with kit.no_jit():
        assert sim.run(coin(line), 8, players=["random", "search@rollouts=20"]).players.wins[1] == 8


@pytest.mark.parametrize("bot", ["search", "expert"])
@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("pass", "line 5: 'roll(s, 2)' is still to be used when a player decides at line 7"),
        ("s.secret[0] = coin; say(coin)", "line 6: 'roll(s, 2)' goes into the hidden field 'secret'"),
    ],
)
def test_where_that_cannot_be_told_only_such_bots_are_refused(line, advice, bot):
    assert advice in complaint(sim.run, coin(line), players=["random", bot])
    assert sim.replay("coin.py").lines


@pytest.mark.slow
@pytest.mark.trains
@pytest.mark.long
def test_the_lucky_charm_is_too_strong_wherever_the_die_is_kept():
    for is_in_state in (False, True):
        table = sim.power(REROLL, set={"also_in_state": is_in_state}).tables["power"].set_index("id")
        assert table.verdict["lucky-charm"] == "strong"


@pytest.mark.slow
@pytest.mark.trains
@pytest.mark.parametrize("bot", ["search", "expert"])
@pytest.mark.long
def test_a_bot_knows_the_amounts_of_the_text_that_asks_it(bot):
    """The amount is rolled, so nothing but the text itself has it."""
    rules = """
    @effect("name {n}")
    def name(s, p, n):
        win(s, p if decide(s, p, [1, 2, 3]) == n else 1 - p)
    def turn(s, p):
        play(s, p, draw(s, s.deck, s.board[p]))
    """
    path = game(rules, cards="name,qty,type,cost,text\nRat,3,beast,1,name d3\n", columns="text = text()")
    assert sim.run(path, 300, players=[bot, "random"]).players.wins[0] == 300
