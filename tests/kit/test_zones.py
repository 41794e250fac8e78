"""Zones, and who knows which card."""

import random
from collections import Counter

import pytest

import sim
from sim import kit
from tests.helpers import assert_rate, complaint
from tests.kit.table import CARDS, game, run, said

OPEN = """
    deck = shared_zone(cards="cards")
    pile = shared_zone()
    hand = player_zone(seen_by="owner", cards={"rat": 2})
    damage = on_card()
"""


def test_counting_listing_and_finding():
    rules = """
    def start(s):
        say(">", count(s, s.deck), count(s, s.deck, "beast"), count(s, s.deck, "owl"),
            owned(s, 1, "rat"), count(s, s.box))
        say(">", *cards_in(s, s.deck), "|", *kinds_in(s, s.deck, "beast"), "|", find(s, s.deck, "loot"), top(s, s.deck))
        gem = find(s, s.deck, "gem")
        say(">", gem == "gem", gem != "gem", gem in ("owl", "gem"), s.cost[gem],
            s.cost["owl"], s.copies["rat"], s.type[gem])
        say(">", find(s, s.pile, "gem") == NO_CARD, zone_of(s, gem) == s.deck, owner_of(s, top(s, s.hand[1])))
    """
    assert said(game(rules, OPEN)) == [
        "6 5 2 2 0",
        "Gem Owl Owl Rat Rat Rat | Owl Rat | Gem Rat",
        "True False True 5 2 3 loot",
        "True True 1",
    ]


def test_moving_keeps_the_order_and_wipes_what_is_on_a_card():
    rules = """
    def start(s):
        gem, rat = find(s, s.deck, "gem"), top(s, s.hand[0])
        s.damage[gem], s.damage[rat] = 4, 2
        put(s, rat, s.hand[1])
        put(s, find(s, s.deck, "owl"), s.pile)
        put(s, gem, s.pile, bottom=True)
        put(s, find(s, s.deck, "rat"), s.deck)
        put(s, find(s, s.deck, "owl"), s.deck, bottom=True)
        draw(s, s.deck, s.pile, 2)
        say(">", *cards_in(s, s.pile), s.damage[gem], s.damage[rat])
        put_all(s, s.pile, s.deck)
        say(">", *cards_in(s, s.deck), draw(s, s.pile, s.deck) == NO_CARD)
    """
    assert said(game(rules, OPEN)) == ["Gem Owl Rat Rat 0 2", "Owl Rat Gem Owl Rat Rat True"]


@pytest.mark.slow
def test_a_compiled_game_takes_a_card_from_any_place_of_a_long_pile():
    rules = """
        wrong = measure("Cards out of place")
    def turn(s, p):
        model = list(s.deck)
        while model:
            put(s, model.pop(roll(s, len(model)) - 1), s.pile)
            s.wrong += sum(card is not other for card, other in zip(s.deck, model)) + len(s.deck) - len(model)
        tie(s)
    """
    result = sim.run(game(rules, OPEN.rstrip(), CARDS.replace("Rat,3", "Rat,62")), 300)
    assert result.tables["spread"].most.tolist() == [0]


def test_a_shuffled_deck_is_even_at_every_place_and_keeps_what_is_put_on_it():
    rules = """
        first = measure("The gem is first")
        last = measure("The gem is last")
    def start(s):
        owl, rat = find(s, s.deck, "owl"), find(s, s.deck, "rat")
        put(s, owl, s.deck)
        put(s, rat, s.deck, bottom=True)
        order = [draw(s, s.deck, s.hand[0]) for _ in range(6)]
        assert order[0] == owl and order[5] == rat
        s.first, s.last = order[1] == "gem", order[4] == "gem"
    """
    for share in run(game(rules), 600).tables["feel"].value:
        assert_rate(share * 600, 600, 1 / 4)


def test_every_card_is_in_one_place_whatever_is_done():
    rng, zones = random.Random(0), ["s.deck", "s.pile", "s.hand[0]", "s.hand[1]", "s.board[0]", "s.box"]
    deeds = [
        "draw(s, {}, {}, roll(s, 4))",
        "put_all(s, {}, {})",
        "shuffle(s, {})",
        "peek(s, p, {}, 2)",
        "reveal(s, {})",
    ]
    deeds += ["if count(s, {0}): put(s, cards_in(s, {0})[0], {1}, roll(s, 2) == 1)"]
    lines = [f"{rng.choice(deeds).format(rng.choice(zones), rng.choice(zones))}\n    audit(s)" for _ in range(60)]
    audit = f"""
def audit(s):
    found = [card for zone in ({", ".join(zones)}) for card in kinds_in(s, zone) for _ in range(count(s, zone, card))]
    assert sorted([s.cost[card] for card in found]) == [1, 1, 1, 2, 2, 5]
    if roll(s, 5) == 1:
        listed = [(card, zone) for zone in ({", ".join(zones)}) for card in cards_in(s, zone)]
        assert len(set([card for card, _ in listed])) == len(listed) == 6
        assert all(zone_of(s, card) == zone for card, zone in listed)
"""
    rules = audit + "def turn(s, p):\n    " + "\n    ".join(lines) + "\n    if p: tie(s)\n"
    assert run(game(rules), 8).endings["draw"] == 8


def knowledge(deeds, cards="name,qty,type,cost\nRat,2,beast,1\nOwl,1,beast,2\nGem,1,loot,5\n"):
    """What player 2 knows of each zone after these lines, in which `a`, `b` and `c` are a Rat, the Owl and the Gem."""
    lines = ["a, b, c = find(s, s.deck, 'rat'), find(s, s.deck, 'owl'), find(s, s.deck, 'gem')", *deeds]
    path = game("def turn(s, p):\n    " + "\n    ".join(lines) + "\n    decide(s, 1, [0, 1])\n", cards=cards)
    with kit.no_jit():
        zones = sim.play(path, players=["human"] * 2).view()["zones"]
    return {zone["zone"].removeprefix("player 1's ").removeprefix("the "): zone["cards"] for zone in zones}


@pytest.mark.parametrize(
    ("deeds", "zone", "known"),
    [
        ([], "deck", ["Gem", "Owl", "Rat ×2"]),
        (["draw(s, s.deck, s.hand[0])"], "deck", []),
        (["put(s, b, s.hand[0])"], "hand", []),
        (["put(s, b, s.pile)", "put(s, b, s.hand[0])"], "hand", ["Owl"]),
        (["put(s, b, s.hand[0])", "peek(s, 1, s.hand[0])", "put(s, c, s.hand[0])"], "hand", ["Owl", "1 other card"]),
        (["put(s, b, s.hand[0])", "reveal(s, b, to=0)"], "hand", []),
        # He saw the Owl, and then one of two cards left unseen.
        (["put(s, b, s.hand[0])", "reveal(s, b)", "put(s, c, s.hand[0])", "put(s, c, s.deck)"], "hand", []),
        (["put(s, b, s.hand[0])", "reveal(s, b)", "put(s, c, s.hand[0])", "put(s, c, s.pile)"], "hand", ["Owl"]),
        # He saw a Rat, and cannot tell whether the Rat that is played is the same.
        (
            [
                "put(s, a, s.hand[0])",
                "reveal(s, a)",
                "d = find(s, s.deck, 'rat')",
                "put(s, d, s.hand[0])",
                "put(s, d, s.pile)",
            ],
            "hand",
            [],
        ),
        (["draw(s, s.deck, s.box, 4)", "put(s, b, s.deck)", "put(s, c, s.deck)"], "deck", ["Gem", "Owl", "on top Gem"]),
        (
            ["draw(s, s.deck, s.box, 4)", "put(s, b, s.deck)", "put(s, c, s.deck)", "shuffle(s, s.deck)"],
            "deck",
            ["Gem", "Owl"],
        ),
        (["put(s, c, s.pile)", "put(s, c, s.deck)", "draw(s, s.deck, s.hand[0])"], "hand", ["Gem"]),
        (["peek(s, 0, s.deck, 2)"], "deck", ["Gem", "Owl", "Rat ×2"]),
    ],
)
def test_what_a_player_knows(deeds, zone, known):
    assert knowledge(deeds)[zone] == known


def test_a_bot_finds_only_the_cards_that_its_player_knows_of():
    rules = """
    def turn(s, p):
        put(s, find(s, s.deck, "gem"), s.hand[1])
        put(s, find(s, s.deck, "owl"), s.hand[0])
        say(">", decide(s, 0, [1]) and 0, count(s, s.hand[1], "gem"))
        tie(s)
    @bot
    def nosy(s, p, moves):
        assert count(s, s.hand[1]) == 1 and count(s, s.hand[1], "gem") == owned(s, 1, "gem") == 0
        assert len(cards_in(s, s.hand[1])) == len(kinds_in(s, s.deck)) == 0
        assert top(s, s.hand[1]) == top(s, s.deck) == find(s, s.hand[1], "loot") == NO_CARD
        assert top(s, s.hand[0]) == "owl" and unseen(s, p) == 5 and unseen(s, p, "owl") == 1
        return moves[0]
    """
    assert said(game(rules)) == ["0 1"]


@pytest.mark.parametrize(
    ("read", "is_refused"),
    [
        ("s.plan[p]", False),
        ("mine(s, p)", False),
        ("s.plan[1 - p]", True),
        ("mine(s, 1 - p)", True),
        ("s.plot", True),
        ("s.plan.sum()", True),
        ("s.cups[0]", True),
        ("s._pile[0]", True),
        ('s["plot"]', True),
    ],
)
def test_a_bot_that_reads_a_secret_is_refused(read, is_refused):
    rules = f"""
        plan = array(2, seen_by="owner")
        plot = number(seen_by="nobody")
    def mine(s, q):
        return s.plan[q]
    def turn(s, p):
        win(s, decide(s, p, [0, 1]))
    @bot
    def sly(s, p):
        return {read}
    """
    if is_refused:
        assert "the bot 'sly' reads" in complaint(run, game(rules))
    else:
        assert run(game(rules)).players.wins[0] == 1


def test_copies_in_a_hand_are_one_move_and_a_story_keeps_its_secrets():
    rules = """
    def start(s):
        draw(s, s.deck, s.hand[0], 6)
    def turn(s, p):
        play(s, p, decide(s, p, [*cards_in(s, s.hand[0]), "pass"]), s.board[p])
        decide(s, 1, [0, 1])
    """
    with kit.no_jit():
        position = sim.play(game(rules), players=["human", "human"])
        assert sorted(position.moves) == ["Gem", "Owl", "Rat", "pass"]
        story = "\n".join(position.apply("Owl").story)
    assert "player 1 draws 6 cards from the deck" in story and "plays Owl" in story and "Gem" not in story


def test_the_order_of_the_rows_changes_no_game():
    rules = """
    def turn(s, p):
        draw(s, s.deck, s.hand[p], 3)
        card = decide(s, p, kinds_in(s, s.hand[p]))
        say(">", card)
        win(s, s.cost[card] % 2)
    """
    header, *rows = CARDS.splitlines()
    first, second = (
        [said(game(rules, cards="\n".join([header, *order])), n) for n in range(12)] for order in (rows, rows[::-1])
    )
    assert first == second and len(Counter(map(str, first))) == 3


def test_what_happened_to_each_card_is_counted():
    zones = """
    deck = player_zone(seen_by="nobody", cards={"owl": 2})
    shop = shared_zone(cards="cards")
    hand = player_zone(seen_by="owner")
    """
    rules = """
def turn(s, p):
    play(s, p, draw(s, s.deck[p], s.hand[p]))
    if s.round_number == 2:
        put(s, decide(s, p, kinds_in(s, s.shop, "beast")), s.hand[p])
        win(s, p)
@bot
def ratter(s, p):
    return "rat"
"""
    table = run(game(rules, zones.rstrip(" ")), 3).tables["observed"].set_index(["id", "event"])
    figures = table[["per_game", "share", "first_round", "win_rate"]].T.to_dict("list")
    assert figures == {
        ("owl", "offered"): [1, 0.5, 2, 1],
        ("rat", "offered"): [1, 0.5, 2, 1],
        ("owl", "drawn"): [3, 1, 1, 0.5],
        ("rat", "bought"): [1, 0.5, 2, 1],
        ("owl", "played"): [3, 1, 1, 0.5],
    }


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ('count(s, s.deck, "raat")', "no card has the id or the word 'raat'. Did you mean 'rat'?"),
        ('s.cost["Gem"]', "Did you mean 'gem'?"),
        ('top(s, s.deck) == "oul"', "no card, move or field is ever 'oul'. Did you mean 'owl'?"),
        ("s.cost[top(s, s.pile)]", "Test for NO_CARD first"),
        ("s.cost[2]", "this is no card"),
        ("s.cost.sum()", "each card has its own 'cost'"),
        ("draw(s, s.deck, s.hand)", "Say whose, as in s.hand[p]"),
        ("put(s, s.pile, top(s, s.deck))", "this is no card"),
        ("put(s, top(s, s.deck), 3)", "this is no zone"),
        ('put(s, "gem", s.pile)', "Get one with find"),
        ("count(s, s.hand[2])", "no such player"),
        ("draw(s)", "say from where to where"),
        ("s.deck = 3", "Move cards with `put`"),
    ],
)
def test_a_mistake_gets_its_line(line, hint):
    message = complaint(run, game(f"def start(s):\n    {line}\n"))
    assert message.startswith("game.py, line 12: ") and hint in message


def test_a_card_cannot_be_offered_to_one_who_has_not_seen_it():
    rules = "def turn(s, p):\n    draw(s, s.deck, s.hand[1], 2)\n    decide(s, 0, cards_in(s, s.hand[1]))\n"
    assert "line 13: " in (message := complaint(run, game(rules))) and "For a blind pick" in message


@pytest.mark.slow
def test_compiled_code_takes_lists_as_python_does_and_exact_tells_copies_apart():
    """The second draw is the marked Rat one time in three. Only it has spent its text, and so gains nothing."""
    rules = """
        gold = number()
        held = measure("Held")
    @effect("gain {n}")
    def gain(s, p, n):
        s.gold += n
    @fact
    def poor(s, p):
        return s.gold < 9
    def turn(s, p):
        play(s, p, draw(s, s.deck, s.board[p]), s.deck)
        shuffle(s, s.deck)
        play(s, p, draw(s, s.deck, s.board[p]))
        guess = decide(s, p, [1, 3])
        both = cards_in(s, s.deck) + cards_in(s, s.board[p])
        both.append(both[0])
        s.held = len(both) + max(s.cost[card] for card in both) + (1 if cards_in(s, s.pile) else 0)
        win(s, int(s.gold == guess))
    """
    path = game(rules, cards="name,qty,type,cost,text\nRat,3,beast,1,if poor: once: gain 1\n", columns="text = text()")
    assert sim.run(path, 10).tables["feel"].value[0] == 5
    assert sim.exact(path).players.win_rate[1] == pytest.approx(1 / 6)
    assert sim.exact(path, players=["optimal"] * 2).players.win_rate[0] == pytest.approx(1)
    assert sim.run(path, 200, players=["optimal"] * 2).players.wins[0] == 200
