"""Costs in several resources, and arrays whose places have names."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.analysis.tuning.knobs import cells_after, knobs_of
from sim.base.errors import Mistake
from sim.kit import can_pay, pay, resources
from sim.loading.prepare import prepare
from tests.helpers import CASES, complaint, write_strategy
from tests.kit.table import game, run, said

GOODS = resources("wood", "stone", "gold", A="amber").resources
MANA = resources("white", "green", U="blue", generic=True).resources


@pytest.mark.parametrize(
    ("column", "cell", "amounts"),
    [
        *((GOODS, cell, [2, 1, 0, 0]) for cell in ("Wood, Wood, Stone", "2 wood + 1 stone", "WWS", "2W 1S", "2W1S")),
        *(
            (GOODS, cell, [2, 1, 0, 0])
            for cell in ("2x Wood; stone", "wood x2, stone x1", "2 woods and 1 stone", "W2 S1")
        ),
        (GOODS, "W: 2, A: 1", [2, 0, 0, 1]),
        (GOODS, "2G", [0, 0, 2, 0]),
        *((GOODS, cell, [0] * 4) for cell in ("", "-", "N/A", "0", "Free")),
        (MANA, "2G", [0, 1, 0, 2]),
        (MANA, "{1}{W}", [1, 0, 0, 1]),
        (MANA, "10UUW", [1, 0, 2, 10]),
        (MANA, "2 green, 3", [0, 2, 0, 3]),
        (MANA, "G: 2", [0, 2, 0, 0]),
        (MANA, "$2", [0, 0, 0, 2]),
    ],
)
def test_a_cost_is_read_as_it_is_meant(column, cell, amounts):
    assert column.amounts(cell) == amounts


@pytest.mark.parametrize(
    ("column", "cell", "fault"),
    [
        (GOODS, "2 wod", "Did you mean 'wood'?"),
        (GOODS, "3", "does not say which resource"),
        (GOODS, "2GG", "generic=True"),
        (GOODS, "wood 2 stone", "does not show what its number counts"),
        (GOODS, "wood/stone", "'/' is no resource"),
        (GOODS, "-1 wood", "does not show"),
        (GOODS, "21 wood", "more than 20 wood"),
        (MANA, "2 G", "could count a resource, or be generic"),
        (MANA, "{X}{G}", "'x' is no resource"),
    ],
)
def test_a_cost_that_could_mean_something_else_is_refused(column, cell, fault):
    with pytest.raises(Mistake) as caught:
        column.amounts(cell)
    assert fault in str(caught.value)


@given(st.text("0129 ,:{}x+WGSwoodstone-", max_size=14), st.lists(st.integers(0, 20), min_size=4, max_size=4))
def test_any_cell_is_read_or_refused_and_can_be_written_anew(cell, amounts):
    for column in (GOODS, MANA):
        try:
            column.amounts(cell)
        except Mistake:
            cell = ""
        assert column.amounts(column.rewritten(cell, amounts)) == amounts


@pytest.mark.parametrize(
    ("cell", "new"),
    [("2G", "2GG"), ("{1}{G}", "{1}{G}{G}"), ("G: 1", "G: 2"), ("1 Green", "2 Green"), ("Green", "Green, Green")],
)
def test_tune_moves_a_cost_in_the_style_of_its_cell(cell, new):
    columns = "price = resources('white', 'green', generic=True)"
    match = prepare(game("", cards=f"name,type,cost,price\nElf,beast,1,{cell}\n", columns=columns))
    row = match.content.rows[0]
    knobs = knobs_of(row, match.game.design)
    assert cells_after(row, knobs, [knob.part == 1 for knob in knobs]) == {"price": new}


def ways_to_pay(purse, cost, less):
    """Try every handful out of three resources and jokers. `less` comes off the generic part, or else off any."""
    named, generic = cost[:3], max(cost[3] - less, 0) if cost[3:] else 0
    forgiven = 0 if cost[3:] else min(less, sum(named))
    for paid in product(*(range(count + 1) for count in purse)):
        lacking = sum(max(due - given, 0) for due, given in zip(named, paid, strict=False))
        if sum(paid) == sum(named) + generic - forgiven and lacking <= paid[3] + forgiven:
            yield paid


COUNTS = st.integers(0, 3)


@given(st.lists(COUNTS, min_size=4, max_size=4), st.lists(COUNTS, min_size=3, max_size=4), st.integers(-1, 2))
def test_he_can_pay_just_when_some_handful_does_and_spends_the_fewest_jokers(held, cost, less):
    ways = list(ways_to_pay(held, cost if less >= 0 or cost[3:] else [*cost, 0], less))
    purse, bank = np.array(held), np.zeros(4, int)
    assert can_pay(purse, cost, less, jokers=True) == bool(ways)
    if ways:
        pay(purse, cost, less, jokers=True, to=bank)
        assert tuple(bank) in ways and bank[3] == min(way[3] for way in ways) and list(purse + bank) == held


STALL = """
    deck = shared_zone(cards="cards")
    goods = array(2, ("wood", "stone"))
    bank = array(("wood", "stone"))
"""


def test_rules_pay_with_discounts_and_index_by_name():
    rules = """
    def turn(s, p):
        s.goods[p, "wood"] = 1
        s.goods[p][decide(s, p, ["stone"])] += 4
        hut = top(s, s.deck)
        say(">", can_pay(s.goods[p], s.price[hut]), can_pay(s.goods[p], s.price[hut], (1, 0)), s.price[hut]["stone"])
        pay(s.goods[p], s.price[hut], (1, 5), to=s.bank)
        say(">", s.goods[p], s.bank)
        tie(s)
    """
    cards = 'name,type,cost,price\nHut,home,0,"Wood, Wood, Stone"\n'
    path = game(rules, STALL, cards, "price = resources('wood', 'stone')")
    assert said(path) == ["False True 1", "[0 4] [1 0]"]
    view = sim.play(path, players=["human", "random"]).view()
    assert view["goods"][0] == {"player": 1, "wood": 1, "stone": 0} and view["bank"] == ["wood 0", "stone 0"]
    assert "no place of that name" in complaint(
        run, game(rules.replace('p, "wood"', 'p, "wod"'), STALL, cards, "price = resources('wood', 'stone')", "typo")
    )


def test_a_purse_in_another_order_is_refused():
    rules = "def turn(s, p):\n    pay(s.goods[p], s.price[top(s, s.deck)])\n"
    path = game(rules, STALL, "name,type,cost,price\nHut,home,0,1 wood\n", "price = resources('stone', 'wood')")
    assert "'goods' must have the places of 'price', in its order: stone, wood" in complaint(run, path)


def test_a_line_can_read_a_place_by_its_name():
    rules = """
    def turn(s, p):
        s.goods[1 - p, "stone"] = s.bank["stone"] = 2
        move = decide(s, p, ["a", "b"])
        say(">", move)
        tie(s)
    """
    bot = write_strategy('turn = ["if stone = 0 and rival_stone = 2 and bank_stone = 2: b", "a"]')
    assert said(game(rules, STALL), players=[bot] * 2) == ["b"]


def test_the_case_of_mixed_costs_is_read_once_they_are_declared(tmp_path):
    folder = CASES / "sheets" / "costs"
    assert "declare it with resources(...)" in complaint(run, folder / "g.py")
    text = (
        (folder / "g.py")
        .read_text()
        .replace("column(0, 9, blank=0)", "resources(W='white', A='amber', G='green', generic=True)")
    )
    (tmp_path / "g.py").write_text(text)
    costs = [row.card.cost for row in prepare("g.py", folder / "cards" / "g").content.rows]
    assert costs == ["2 generic", "", "2 white, 1 amber", "1 white, 1 generic", "1 green, 2 generic"]
