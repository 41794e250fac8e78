"""A strategy's words must not tell it what its player cannot see, and a strategy file must not be half read."""

from pathlib import Path

import pytest

import sim
from sim.bots.learning.strategy_file import weights_of
from sim.sheets.formats.toml_file import read_toml
from tests.helpers import assert_rate, complaint, write_strategy
from tests.kit.table import game, run

GUESSING = """from sim.kit import *
{head}
class Settings:
    holder = setting(0, "Who is told the coin", 0, 1)
class State:
    secret = array(2, seen_by="owner")
    coin = number(seen_by="nobody")
def looked_up(s, p):
    return s.secret[p]
@fact
def mine(s, p):
    return looked_up(s, p)
@fact
def tossed(s, p):
    return s.coin
def start(s):
    s.coin = roll(s, 2)
    s.secret[s.holder] = s.coin
def turn(s, p):
    guess = 1 if decide(s, 0, ["one", "two"]) == "one" else 2
    win(s, int(guess != s.coin))
"""
KNIGHTS = "@fighters()\nclass Knights:\n    attack = column(0, 9)\n"
LISTS = 'STRATEGIES = strategies("random", (), turn=("one", "two"))'


def written(text):
    Path("cards/guess").mkdir(parents=True)
    Path("cards/guess/knights.csv").write_text("name,attack\nKay,1\nBors,2\n")
    Path("guess.py").write_text(text)
    return "guess.py"


@pytest.mark.parametrize(("head", "whose"), [("", "rival_"), (KNIGHTS + LISTS, "other_")], ids=["players", "fighters"])
def test_a_fact_about_a_secret_can_be_asked_only_of_oneself(head, whose):
    path = written(GUESSING.format(head=head))
    own = write_strategy('turn = ["if mine = 1: one", "two"]')
    assert run(path, 12, players=[own, "random"]).players.wins[0] == 12
    peeking = write_strategy(f'turn = ["if {whose}mine = 1: one", "two"]')
    assert "'mine' reads 'secret', which only its owner sees" in complaint(sim.check, path, players=[peeking, "random"])


@pytest.mark.slow
@pytest.mark.parametrize(("holder", "told"), [(0, {"mine"}), (1, set())])
def test_a_network_is_told_only_the_facts_that_a_strategy_may_read(holder, told):
    """Only player 1 decides. An input gets rows for its values only if those have varied."""
    path = written(GUESSING.format(head=KNIGHTS + LISTS))
    bot = sim.train(path, 200, out="bot.toml", set={"holder": holder}).path
    varied = {name for name, _, _ in weights_of(read_toml(Path(bot), "")).met}
    assert varied - {"question", "answer to", "move"} == told


@pytest.mark.parametrize(("is_shown", "chance"), [(True, 1), (False, 1 / 2)])
def test_a_line_knows_the_other_card_only_if_its_player_has_seen_it(is_shown, chance):
    rules = f"""
    @trigger("on draw", rivals="when a rival draws")
    def drawn(s, p, card):
        if {is_shown}:
            reveal(s, card)
    @effect("guess")
    def guess(s, p):
        win(s, int(decide(s, 0, [1, 2]) != s.cost[top(s, s.hand[1])]))
    def turn(s, p):
        put(s, find(s, s.deck, "spy"), s.board[0])
        drawn(s, 1, draw(s, s.deck, s.hand[1]))
    """
    zones = """
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    board = player_zone(in_play=True)
    """
    cards = "name,qty,type,cost,text\nSpy,1,x,0,when a rival draws: guess\nRat,1,x,1,\nOwl,1,x,2,\n"
    bot = write_strategy('turn = ["if other_cost = 1: 1", "2"]')
    result = run(game(rules, zones, cards, "text = text()"), 40, players=[bot, "random"])
    assert_rate(result.players.wins[0], 40, chance)


@pytest.mark.parametrize("value", ["false", '"true"', "1"])
def test_a_file_is_optimal_only_if_it_says_true(value):
    bot = write_strategy(f"optimal = {value}")
    assert "optimal: can only be true" in complaint(sim.check, "qi", players=[bot, "reader"])


def test_fighters_who_never_choose_need_no_strategies():
    path = written(f"from sim.kit import *\n{KNIGHTS}class State:\n    n = number()\ndef turn(s, p):\n    win(s, 1)\n")
    assert "reads no strategy file" in complaint(sim.check, path, players=[write_strategy('turn = ["1"]'), "random"])
    assert sim.run(path, 5, players=["expert", "random"]).players.wins.tolist() == [0, 5]
