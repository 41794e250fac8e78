"""Small rules that are written by chance mean in the kit what they mean in a plain model of lists and objects."""

import random
import re
from contextlib import nullcontext
from pathlib import Path

import pytest

import sim
from sim import kit
from tests.kit.plain_model import played

ROWS = [
    ("rat", 70, "beast", 1, ("swift",)),  # More copies than one word of a set holds.
    ("owl", 3, "beast", 3, ("swift", "guard")),
    ("gem", 2, "loot", "X", ()),
    ("key", 1, "loot", 5, ("guard",)),
]
ROUNDS = 4
# Each capital letter is filled in by chance. `card` is the card in question, where there is one.
GRAMMAR = {
    "Z": ["s.pile", "s.market", "s.hand[p]", "s.hand[p - 1]", "s.board[p]", "s.board[-1]", "(s.board[p] or s.pile)"],
    "I": ['"rat"', '"owl"', '"gem"', '"key"'],
    "W": ['"beast"', '"loot"', '"swift"', '"guard"'],
    "C": ["top(s, Z)", "find(s, Z, W)", "draw(s, Z, Z)", "(find(s, Z, W) or top(s, Z))"],
    "L": [
        *("cards_in(s, Z)", "cards_in(s, Z, W)", "cards_in(s, Z, I)", "[card for card in Z if T]", "[*Z, *Z]"),
        *(
            "(L + L)",
            "[card for card in L if T]",
            "(L if B else L)",
            "[card for q in range(s.players) for card in s.hand[q]]",
        ),
    ],
    "T": [
        *(
            "card == I",
            "card != I",
            "card in (I, I)",
            "card not in [I, I]",
            "s.kind[card] == 'loot'",
            "W in s.tags[card]",
        ),
        *("s.cost[card] > N", "s.cost[card] == 'X'", "s.tags[card]", "card in Z", "zone_of(s, card) == s.pile"),
        *(
            "any(s.cost[other] > s.cost[card] for other in Z)",
            "all(other is not card for other in L)",
            "card == s.held",
        ),
    ],
    "V": ["s.cost[card]", "s.damage[card]", "len(s.tags[card])", "count(s, Z, card)", "2 * s.cost[card] - 1"],
    "N": [
        *(
            "2",
            "p",
            "len(Z)",
            "len(L)",
            "count(s, Z, W)",
            "owned(s, p, I)",
            "L.count(I)",
            "s.cost[I]",
            "s.score[p - 1]",
        ),
        *("sum(V for card in L)", "sum([V for card in Z if T])", "max([0] + [V for card in L])", "len(s.score)"),
        *("sum(s.score)", "min([(9, 0)] + [(V, 1) for card in Z])[0]", "size(s, Z)"),
    ],
    "B": [
        *(
            "Z",
            "not Z",
            "L",
            "C",
            "C is None",
            "C == NO_CARD",
            "I in Z",
            "W not in Z",
            "I in L",
            "(B and B)",
            "(B or B)",
        ),
        *(
            "N < N",
            "all(T for card in L)",
            "any([T for card in Z])",
            "(C, C) == (I, I)",
            "L == [I]",
            "s.held",
            "C == I",
        ),
    ],
    "S": [
        *("see(s, N)", "see(s, 1 if B else 2)", "draw(s, Z, Z, 3)", "put_all(s, Z, Z)", "s.score[p - 1] += N % 5"),
        *("s.held = C", "s.cost['rat'] = 2", "if B:\n    S\nelse:\n    S"),
        "for card in L:\n    if T:\n        put(s, card, Z, see(s, 1) % 2 == 0)\n    see(s, V)",
        "card = C\nif card:\n    s.damage[card] += 1\n    s.cost[card] += s.kind[card] == 'loot'\n    see(s, V)",
        "some# = L\nS\nfor card in some#:\n    see(s, V + len(some#))\nif some#:\n    see(s, s.cost[some#[-1]])",
        "mine# = L\nif I in mine#:\n    mine#.reverse()\n    see(s, s.cost[mine#.pop()] + len(mine#))",
        "match C:\n    case 'rat' | 'gem':\n        S\n    case None:\n        pass\n    case card if T:\n        S",
        "n# = [V for card in L]\nsee(s, sum(n#) + len(sorted(n#)))\nfor k, n in enumerate(n#):\n    see(s, k * n)",
        "match L:\n    case ['rat', *more, card] | [card, 'owl', *more]:\n        see(s, V + len(more))",
        "if s.pile:\n    see(s, s.cost[max(s.pile, key=lambda card: V)] + s.damage[s.pile[0]])",
    ],
}
HEAD = """from sim.kit import *
PLAYERS = (2, 3)
class Cards:
    kind = word()
    cost = column(0, 9, words="X")
    tags = words()
class State:
    pile = shared_zone()
    market = shared_zone()
    hand = player_zone()
    board = player_zone()
    damage = on_card()
    score = array(3)
    held = number()
    luck = number()
    first_luck = measure("Luck")
    digest = measure("All that was seen")
def start(s):
    s.luck = s.first_luck = roll(s, 100_000)
    deal(s)
def turn(s, p):
    s.score[p] += 0  # So it is an array by player, whatever the rest is.
    act(s, p)
"""
HELPERS = """
def see(s, number):
    s.digest = (31 * s.digest + number + 7) % 999_983
    s.luck = (75 * s.luck + 74) % 65_537
    return s.luck
def size(s, zone):
    return len(zone) if zone else -1
def deal(s):
    for kind in ("owl", "rat", "gem", "rat", "owl", "key", "gem", "owl", "rat") + ("rat",) * 3:
        zones = (s.pile, s.market, s.hand[0], s.hand[1], s.board[0], s.board[-1])
        put(s, find(s, s.box, kind), zones[see(s, 0) % 6])
"""


def filled(text, rng, depth=0):
    def part(found):
        choices = GRAMMAR[found[0]]
        is_deep = depth > 1 and found[0] in "LBSTN"
        chosen = rng.choice([one for one in choices if not (is_deep and re.search(r"\b[LBSN]\b", one))])
        margin = re.match(" *", text[: found.start()].rpartition("\n")[2])[0]
        return filled(chosen.replace("#", str(rng.randrange(10**6))), rng, depth + 1).replace("\n", "\n" + margin)

    return re.sub(rf"(?<!')\b[{''.join(GRAMMAR)}]\b", part, text)


def check(seed, lines, games):
    rules = HELPERS + filled("def act(s, p):\n" + "    if see(s, 0) % 3:\n        S\n" * lines, random.Random(seed))
    Path("game.py").write_text(HEAD + rules)
    Path("cards/game").mkdir(parents=True)
    cells = "".join(f"{id_},{copies},{kind},{cost},{';'.join(tags)}\n" for id_, copies, kind, cost, tags in ROWS)
    Path("cards/game/cards.csv").write_text(f"id,copies,kind,cost,tags\n{cells}")
    for players in (2, 3):
        records = sim.run("game.py", games, set={"players": players, "max_rounds": ROUNDS}).records().collect()
        expected = [played(rules, ROWS, players, luck, ROUNDS).digest for luck in records["first_luck"]]
        assert list(records["digest"]) == expected, rules
    return expected


@pytest.mark.parametrize(("seed", "is_compiled"), [(seed, seed < 2) for seed in range(14)])
def test_random_rules_mean_what_they_do_in_a_plain_model(seed, is_compiled):
    with nullcontext() if is_compiled else kit.no_jit():
        assert len(set(check(seed, *((14, 100) if is_compiled else (25, 3))))) > 1
