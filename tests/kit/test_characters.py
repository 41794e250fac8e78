"""Characters: seating them, dealing them by lot, and rating them."""

from collections import Counter
from pathlib import Path

import pytest

import sim
from tests.helpers import SIGMAS, assert_rate, complaint
from tests.kit.table import game, run, said

HEROES = "name,type,cost\nOld Knight,hero,3\nImp,hero,1\nElf,hero,2\nRat,beast,0\n"
ZONE = '\n    hero = player_zone(characters="hero")\n'
TELLING = "def start(s):\n    say('>', *[list(s.hero[p]) for p in range(2)])\n"


def test_characters_are_named_alone_or_as_teams_and_the_others_are_dealt():
    path = game(TELLING, ZONE, HEROES)
    assert said(path, players=["Old Knight:random", "imp+elf+imp:random"]) == ["[Old Knight] [Elf, Imp, Imp]"]
    dealt = Counter(said(path, number, players=["random", "elf:random"])[0] for number in range(100))
    assert dealt.keys() == {"[Imp] [Elf]", "[Old Knight] [Elf]"}
    assert_rate(dealt["[Imp] [Elf]"], 100, 0.5)
    assert "no character 'elv'. Did you mean 'elf'?" in complaint(run, path, players=["elv:random", "random"])
    assert "no character 'rat'" in complaint(run, path, players=["rat:random", "random"])
    assert "has 0 characters to deal" in complaint(run, path, players=["imp+elf+old-knight:random", "random"])


def test_a_secret_role_is_told_and_shown_only_to_its_player():
    rules = "def turn(s, p):\n    decide(s, p, ['a', 'b'])\n    tie(s)\n"
    position = sim.play(game(rules, ZONE.replace("(c", '("owner", c'), HEROES), players=["human", "imp:random"])
    assert "player 1 is" in str(position.story) and "Imp" not in str((position.story, position.view()))


def test_a_deck_goes_with_the_character_of_its_name():
    path = game(TELLING + "    say('>', len(s.deck[0]))\n", ZONE + "    deck = player_zone(deck_list=True)\n", HEROES)
    Path("cards/game/decks.csv").write_text("Deck,Card,Qty\nImp,Rat,1\nElf,Rat,2\nSwarm,Rat,5\n")
    assert said(path) == ["[Elf] [Imp]", "2"]
    assert said(path, players=["imp:random"] * 2) == ["[Imp] [Imp]", "1"]
    assert said(path, players=["imp+swarm:random", "random"]) == ["[Imp] [Imp]", "5"]


@pytest.mark.slow
def test_power_and_a_tournament_find_what_each_is_worth():
    """Each wins in proportion to his cost. The Knight scores 3/4 and 3/5, the Elf 2/5 and 2/3, and the Imp the rest."""
    rules = """
    def turn(s, p):
        first = s.cost[s.hero[0][0]]
        win(s, int(roll(s, first + s.cost[s.hero[1][0]]) > first))
    """
    path = game(rules, ZONE, HEROES)
    scores = {"old-knight": (3 / 4 + 3 / 5) / 2, "elf": (2 / 5 + 2 / 3) / 2, "imp": (1 / 4 + 1 / 3) / 2}
    margin = SIGMAS * (0.25 / 20_000) ** 0.5
    power = sim.power(path, 30_000).tables["power"].set_index("id")
    assert (power.effect + scores["elf"]).to_dict() == pytest.approx(scores, abs=2 * margin)  # He is the median.
    ratings = sim.tournament(path, 60_000, among="fighters").tables["ratings"]
    assert dict(zip(ratings.name.str.split(":").str[0], ratings.score, strict=True)) == pytest.approx(
        scores, abs=margin
    )
