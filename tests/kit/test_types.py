"""Ordinary Python means what it reads, or is refused with its line and the right way to write it."""

from contextlib import nullcontext
from pathlib import Path

import pytest

import sim
from sim import kit
from sim.loading.prepare import prepare
from tests.helpers import CASES, assert_rate, complaint
from tests.kit.table import game, run, said

IDIOMS = str(CASES / "mistakes/idioms.py")
REFUSED = {6: (43, 's.kind[card] == "creature"'), 8: (48, "roll(s, s.hit[gold])"), 10: (55, "s.id[both[0]]")}
REFUSED |= {11: (57, "len(s.hand[p])")}


@pytest.mark.parametrize("way", [pytest.param(nullcontext, marks=pytest.mark.slow), kit.no_jit])
def test_each_idiom_is_right_or_is_refused(way):
    for line in range(1, 13):
        with way():
            if line in REFUSED:
                message = complaint(sim.run, IDIOMS, 5, set={"line": line})
                assert f"idioms.py, line {REFUSED[line][0]}: " in message and REFUSED[line][1] in message
            else:
                assert sim.run(IDIOMS, 5, set={"line": line}).players.wins.tolist() == [5, 0]


def test_check_refuses_them_all_and_a_run_that_comes_to_none_warns():
    faults = complaint(sim.check, IDIOMS).splitlines()
    assert [fault.split("line ")[1][:2] for fault in faults] == ["43", "48", "55", "57"]
    assert sorted(run(IDIOMS).warnings) == faults


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_array_for_each_player_is_as_long_as_there_are_players(players):
    """All lose a point, so a player wins if nobody rolls higher."""
    chance = sum((face / 6) ** (players - 1) for face in range(1, 7)) / 6
    for wins in sim.run(str(CASES / "mistakes/seats.py"), 50_000, set={"players": players}).players.wins:
        assert_rate(wins, 50_000, chance)


ARRAYS = """
    market = array(4)
    score = array(4)
    pairs = array(4, 2)
    best = array(4)
    declared = array(4, each_player=True)
    denied = array(4, each_player=False)
PLAYERS = range(2, 5)
def turn(s, p):
    for i in range(4):
        s.market[i] = i
    for i in range(s.players):
        s.pairs[i, 0] = 1
    s.score[(p + 1) % s.players] = s.denied[p] = 5
    decide(s, s.best.argmax(), [0, 1])
"""


def test_which_arrays_are_by_player_goes_by_how_the_rules_index_them():
    with kit.no_jit():
        view = sim.play(game(ARRAYS), players=["human"] * 2).view()
    lengths = {name: len(view[name]) for name in ("market", "score", "pairs", "best", "declared", "denied")}
    assert lengths == {"market": 4, "score": 2, "pairs": 2, "best": 2, "declared": 2, "denied": 4}
    assert "each_player=False" in complaint(run, game(ARRAYS.replace("s.market[i] = i", "s.score[i] = i")))


def test_a_network_is_told_every_slot_of_a_market_in_its_own_order():
    inputs = prepare(game(ARRAYS)).inputs()
    cells = [place for name, place in inputs.table.cells if name in ("market", "score")]
    seen = cells[: len(cells) // 2], cells[len(cells) // 2 :]
    assert [sorted(cells[:2]) for cells in seen] == [[(0,), (1,)]] * 2 and seen[0][:2] == seen[1][1::-1]
    assert seen[0][2:] == seen[1][2:] == [(0,), (1,), (2,), (3,)]


NAMED = """
    is_day = number()
    wind = number()
    held = number()
from enum import IntEnum
class Wind(IntEnum):
    NORTH = 1
    SOUTH = 2
def turn(s, p):
    s.held = find(s, s.pile, "gem")
    s.is_day = decide(s, p, [True, False])
    s.wind = decide(s, p, [Wind.NORTH, Wind.SOUTH, "calm"])
    say(">", s.is_day, f"{s.wind}", Wind.NORTH, s.wind == Wind.SOUTH, s.held, s.pile, s.hand[p - 1])
    decide(s, p, [0, 1])
"""


def test_truths_and_the_members_of_an_enum_are_shown_by_name():
    with kit.no_jit():
        position = sim.play(game(NAMED), players=["human"] * 2)
        assert position.moves == ["True", "False"]
        position = position.apply("True")
        assert position.moves == ["NORTH", "SOUTH", "calm"]
        position = position.apply("SOUTH")
        assert position.moves == ["0", "1"]
        view = position.view()
        assert position.story[-1].strip() == "> True SOUTH NORTH True no card the pile player 2's hand"
    assert view["is_day"] is True and (view["wind"], view["held"]) == ("SOUTH", None)


@pytest.mark.parametrize(
    ("lines", "hint"),
    [
        ("x = top(s, s.deck) + 1", "is a card, and no number"),
        ("x = top(s, s.deck) >= 0", "as in `if card:`"),
        ("x = top(s, s.deck) == -1", "is a card, and no number"),
        ("x = s.pile == 0", "write len(s.pile)"),
        ("x = s.type['gem'] < 'loot'", "cannot join or order"),
        ("x = max(cards_in(s, s.deck))", "key=lambda card"),
        ("x = sum(card for card in s.deck)", "cannot be added up"),
        ("x = [top(s, s.deck), 2][s.players - 2] * 2", "a card is used as a number"),
        ("x = sum(['pass', 2])", "a word is used as a number"),
        ("x = top(s, s.deck) == 'beast'", "a card equals only its id"),
        ("x = top(s, s.deck) == top(s, s.pile)", "write s.id[top(s, s.deck)] == s.id[top(s, s.pile)]"),
        ("x = is_empty(s.pile)\ndef is_empty(zone): return not zone", "Give this function `s` too"),
        ("x = cards_in(s, s.deck).index('gem', 9)", "not in list."),
    ],
)
def test_a_line_that_cannot_mean_what_it_reads_is_refused(lines, hint):
    message = complaint(run, game(f"def start(s):\n    {lines}\n"))
    assert message.startswith(f"game.py, line {12 + lines.count('def')}: ") and hint in message
    assert "Error" not in message


def test_copies_are_told_apart_where_a_card_may_have_moved_or_the_rules_say_is():
    rules = """
    def start(s):
        rat = find(s, s.deck, "rat")
        put(s, rat, s.pile)
        other = find(s, s.deck, "rat")
        say(">", [rat == card for card in s.pile], rat is other, s.id[rat] == s.id[other], s.type[rat] == "")
        assert rat == top(s, s.pile) and rat is not other
    """
    assert said(game(rules)) == ["[True] False True False"]


@pytest.mark.slow
def test_generators_within_a_list_of_moves_and_long_loops_of_lists_compile():
    rules = """
        total = measure("Total")
    def turn(s, p):
        dearest = [card for card in s.deck if all(s.cost[card] >= s.cost[other] for other in s.deck)]
        reveal(s, s.deck)
        card = decide(s, p, [one for one in dearest if any(one == kind for kind in ("gem", "owl"))])
        for _ in range(50_000):
            s.total += len([one for one in s.deck if one != card])
        for pair in [(card, 1)]:
            match pair:
                case ("gem", n):
                    s.total += n
        tie(s)
    """
    assert sim.run(game(rules), 2).tables["feel"].value[0] == 5 * 50_000 + 1


PYTHON = """
    slots = array(3)
    gold = array(4)
    last = array(4)
PLAYERS = range(2, 5)
from enum import IntEnum
import numpy as np
class Pace(IntEnum):
    SLOW = 1
    FAST = 2
def held(*cards):
    return len([card for card in cards if card])
def with_a_closure(s):
    def double(card):
        return 2 * s.cost[card]
    return sum(double(card) for card in s.deck) if any(double(card) > 9 for card in s.deck) else 0
def turn(s, p):
    gem, nothing = find(s, s.deck, "gem"), top(s, s.pile)
    s.slots[0], s.slots[1] = gem, nothing
    assert (s.slots == "gem").sum() == 1 and (s.slots != "gem").sum() == 2 and np.count_nonzero(s.slots) == 1
    assert held(gem, nothing) == len(list(filter(None, [gem, nothing]))) == 1 and not s.slots[1:].any()
    assert with_a_closure(s) == 24 and sum(pace.value for pace in [Pace.SLOW, Pace.FAST]) == 3
    assert sum(s.cost[card] for card in sorted(s.deck, key=lambda card: -s.cost[card])[:2]) == 7
    cards = cards_in(s, s.deck)
    cards.sort(key=lambda card: s.cost[card], reverse=True)
    assert cards[0] == "gem" and cards[1:3] == cards_in(s, s.deck, "owl")
    s.gold[p] = 1
    s.gold[:] = s.gold * 2
    s.gold[s.gold > 0] = 5
    s.last[:] = s.gold
    n = 7
    match (5, 0):
        case (1, n):
            n = 0
        case (x, 0) | (0, x):
            n += x
    assert n == 12 and s.last.sum() == 5 and len(s.last) == 2
    reveal(s, s.deck)
    win(s, int(decide(s, p, moves=s.deck) is None))
"""


@pytest.mark.parametrize("way", [pytest.param(nullcontext, marks=pytest.mark.slow), kit.no_jit])
def test_arrays_closures_enums_and_patterns_keep_their_meaning(way):
    with way():
        assert sim.run(game(PYTHON), 2).players.wins[0] == 2


def test_a_bots_file_cannot_give_a_card_to_a_function_that_is_compiled_for_numbers():
    path = game("def has(n):\n    return 1 if n else 0\ndef turn(s, p):\n    win(s, decide(s, p, [0, has(p)]))\n")
    Path("mine.py").write_text("from game import *\n@bot\ndef mine(s, p):\n    return has(top(s, s.pile))\n")
    assert "Copy this function into that file" in complaint(run, path, players=["mine.py"] * 2)
