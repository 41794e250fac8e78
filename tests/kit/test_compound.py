"""Moves of several parts, choices that are made at once, and passing hands."""

from pathlib import Path

import pytest

import sim
from tests.helpers import assert_rate, complaint, write_strategy
from tests.kit.table import game, run, said

HANDS = """
    hand = player_zone(seen_by="owner", cards="cards")
    board = player_zone(cards={"owl": 1})
    last = number()
    total = measure("A sum over the parts")
"""
MIXED = """
    ODD = ((1, "up"), (-500, 1000, "down"), ("up",))
    def turn(s, p):
        moves = [(card, foe) for card in kinds_in(s, s.hand[p]) for foe in s.board[1 - p]]
        move = s.last = decide(s, p, [*moves, *ODD, ("hide", s.board[p], NO_CARD, 3), "pass"])
        match move:
            case "pass":
                s.total = 1
            case ("hide", zone, nothing, n):
                s.total = n + len(zone) + 10 * (not nothing)
            case ("gem", _):
                s.total = 20
            case _ if move == (1, "up"):
                s.total = 30
            case _ if move in moves:
                card, foe = move
                s.total = 100 * s.cost[card] + sum(s.cost[other] for _, other in moves)
            case _:
                s.total = len(move) + 1000 * ("down" in move) + (move[-1] == "up")
        say(">", move, s.total)
        tie(s)
"""
SUMS = {
    "Gem, Owl": 20,
    "Owl, Owl": 206,
    "Rat, Owl": 106,
    "1, up": 30,
    "-500, 1000, down": 1003,
    "up": 2,
    "hide, player 1's board, no card, 3": 14,
    "pass": 1,
}


@pytest.mark.slow
def test_tuples_of_any_length_are_offered_shown_and_taken_apart():
    path = game(MIXED, HANDS)
    position = sim.play(path, players=["human", "random"])
    assert [move.replace(" in player 2's board", "") for move in position.moves] == list(SUMS)
    lines = [said(path, number)[0] for number in range(60)]
    assert set(lines) == {f"{move} {total}" for move, total in SUMS.items()}
    mean = sum(int(line.split()[-1]) for line in lines) / 60
    assert sim.run(path, 60).tables["feel"].value[0] == pytest.approx(mean)


PAIRS = """
    def turn(s, p):
        card, n = decide(s, p, [(card, n) for card in s.hand[p] for n in range(2)])
        say(">", card, n)
        tie(s)
"""


def test_a_bot_answers_with_a_tuple_that_may_have_ids_and_a_line_fits_by_any_part():
    path = game(PAIRS + "    @bot\n    def owlish(s, p):\n        return ('owl', 1)\n", HANDS)
    assert said(path) == ["Owl 1"]
    lines = write_strategy('turn = ["if cost > 9: 0", "1 with highest cost"]')
    assert said(path, players=[lines] * 2) == ["Gem 1"]
    assert sim.play(path, players=["human", "random"]).moves == [
        f"{name}, {n}" for name in ("Gem", "Owl", "Rat") for n in range(2)
    ]


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("decide(s, p, [(1, 2, 3, 4, 5)])", "a move can have 4 parts"),
        ("decide(s, p, [(1, 1001)])", "from -500 to 1,000"),
        ("a, b = decide(s, p, [(1, 2, 3)])", "this move has no such part"),
        ("s.total += decide(s, p, [(1, 2)])", "a move of several parts, and no number"),
        ("s.total = decide(s, p, [('go', 1)]) == 'go'", "is always a move of several parts"),
        ("decide(s, p, [('go', (1, 2))])", "Write the move flat"),
        ("s.last = decide(s, p, [(1, 2)]) + 1", "a move of several parts, and no number"),
    ],
)
def test_a_misused_tuple_is_told_with_its_line(line, fault):
    said = complaint(run, game(f"\ndef turn(s, p):\n    {line}\n    tie(s)\n", HANDS))
    assert fault in said and "line" in said


def test_a_label_can_take_a_move_apart():
    label = "    def move_label(s, p, move):\n        card, n = move\n        return f'{n} of {card} ({move})'\n"
    assert sim.play(game(PAIRS + label, HANDS), players=["human", "random"]).moves[1] == "1 of Gem (Gem, 1)"


def test_an_illegal_tuple_is_shown_by_its_parts():
    path = game(PAIRS + "    @bot\n    def wrong(s, p):\n        return ('owl', 2)\n", HANDS)
    assert "answered (owl, 2), but" in complaint(run, path)


@pytest.mark.parametrize("moves", ["s.hand", "lambda q: cards_in(s, s.hand[q])", "options"])
def test_all_choose_from_their_own_moves(moves):
    rules = f"""
    def options(s, p):
        return cards_in(s, s.hand[p])
    def end_round(s):
        say(">", [owner_of(s, card) for card in decide_all(s, {moves}, question="pick")])
        tie(s)
    """
    path = game(rules, HANDS)
    assert said(path) == ["[0, 1]"] and sim.play(path, players=["human", "random"]).question == "pick"


def test_one_list_for_all_is_made_once():
    rules = "def end_round(s):\n    a, b = decide_all(s, [roll(s, 1000)])\n    say('>', a == b)\n    tie(s)\n"
    assert said(game(rules, HANDS)) == ["True"]


@pytest.mark.slow
def test_nobody_learns_a_choice_that_is_made_at_once_with_his_own():
    Path("pennies.py").write_text(
        "from sim.kit import *\ndef end_round(s):\n"
        "    first, second = decide_all(s, ['heads', 'tails'])\n    win(s, int(first == second))\n"
    )
    assert_rate(sim.run("pennies.py", 1000, players=["random", "search@rollouts=100"]).players.wins[1], 1000, 0.5)
    position = sim.play("pennies.py", players=["human", "human"])
    assert len({(repr(after.view()), repr(after.story)) for after in map(position.apply, range(2))}) == 1
    assert_rate(sim.run("pennies.py", 1000, players=["optimal", "search@rollouts=100"]).players.wins[1], 1000, 0.5)


@pytest.mark.parametrize(("by", "hands"), [(1, "[] [Gem] [Rat, Owl]"), (-1, "[Rat, Owl] [] [Gem]")])
def test_hands_pass_round_and_are_known_to_who_held_them(by, hands):
    rules = f"""
    PLAYERS = 3
    def start(s):
        shuffle(s, s.deck)
        for p, name in ((0, "gem"), (1, "rat"), (1, "owl")):
            put(s, find(s, s.deck, name), s.hand[p])
        pass_on(s, s.hand, by={by})
        say(">", *[list(s.hand[p]) for p in range(3)])
        say(">", *[unseen(s, p, "gem") for p in range(3)])
    """
    assert said(game(rules)) == [hands, "0 0 1" if by == 1 else "0 1 0"]


@pytest.mark.parametrize("zones", ["[s.hand[0], s.board[0]]", "[s.hand[1], s.hand[0]]", "[s.deck, s.pile]"])
def test_only_one_zone_of_all_the_players_can_be_passed_on(zones):
    assert "one zone of all the players" in complaint(run, game(f"def start(s):\n    pass_on(s, {zones})"))
