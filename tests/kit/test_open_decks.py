"""A zone that someone sees begins shuffled if the rules go by its order."""

import pytest

from sim.loading.prepare import prepare
from tests.helpers import CASES, SIGMAS, assert_rate
from tests.kit.table import game, run

ZONES = """
    deck = shared_zone(cards="cards")
    pile = shared_zone(seen_by="nobody")
    hand = player_zone()
"""


def test_war_is_even():
    first, second = run(str(CASES / "mistakes/war.py"), 2000).players.wins
    assert abs(first - second) <= SIGMAS * 2000**0.5


@pytest.mark.parametrize(
    ("lines", "chance"),
    [
        ("card = draw(s, s.deck, s.hand[0])", 2 / 6),
        ("card = top(s, s.deck)", 2 / 6),
        ("card = peek(s, 0, s.deck, 1)[0]", 2 / 6),
        ("card = first_of(s, s.deck)", 2 / 6),
        ("put_all(s, s.deck, s.pile); card = draw(s, s.pile, s.hand[0])", 2 / 6),
        ("card = find(s, s.deck, 'beast')", 2 / 5),
        ("card = cards_in(s, s.deck)[0]", 2 / 6),
        ("cards = cards_in(s, s.deck); card = cards[-1]", 2 / 6),
        ("for card in cards_in(s, s.deck): break", 2 / 6),
    ],
)
def test_each_way_to_take_from_the_top_meets_every_card(lines, chance):
    rules = (
        f"def first_of(s, zone):\n    return top(s, zone)\ndef turn(s, p):\n    {lines}\n    win(s, int(card == 'owl'))"
    )
    assert_rate(run(game(rules, ZONES), 400).players.wins[1], 400, chance)


@pytest.mark.parametrize(
    "start", ["if s.players > 2: shuffle(s, s.deck)\n    DRAW", "DRAW\n    shuffle(s, s.deck)"], ids=["maybe", "late"]
)
def test_a_shuffle_that_may_not_come_first_does_not_count(start):
    lines = start.replace("DRAW", "draw(s, s.deck, s.hand[0])")
    rules = f"def start(s):\n    {lines}\ndef turn(s, p):\n    win(s, count(s, s.hand[0], 'owl'))"
    assert_rate(run(game(rules, ZONES), 400).players.wins[1], 400, 2 / 6)


@pytest.mark.parametrize(
    "rules",
    [
        "def turn(s, p):\n    put(s, decide(s, p, kinds_in(s, s.deck)), s.hand[p])\n    draw(s, s.pile, s.hand[p])",
        "def turn(s, p):\n    put(s, find(s, s.deck, 'gem'), s.hand[p])",
        "def start(s):\n    shuffle(s, s.deck)\ndef turn(s, p):\n    draw(s, s.deck, s.hand[p])",
    ],
)
def test_a_market_is_not_shuffled_nor_a_deck_twice(rules):
    """That would cost time, and would multiply the positions of a solver."""
    assert prepare(game(rules, ZONES)).pack()[0]._shuffled_kinds == 0
