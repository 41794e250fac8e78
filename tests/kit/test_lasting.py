"""Cards in play: lasting effects, answers to other cards' events, and tokens."""

import pytest

import sim
from tests.helpers import assert_rate, complaint
from tests.kit.table import game, run, said

ZONES = """
    hand = player_zone(seen_by="owner", cards="cards")
    board = player_zone(in_play=True)
    grave = player_zone()
    life = array(2)
    mark = on_card()
    total = measure("A sum over all that was read")
"""
COLUMNS = "attack = column(0, 9); effect_text = text(header='text')"
EFFECTS = """
    @effect("others have +{a}/+{c}")
    def inspire(s, p, card, a, c):
        for one in s.board[p]:
            if one is not card:
                s.attack[one] += a
                s.cost[one] += c
    @effect("your {kind:word} cards cost {n} less")
    def cheapen(s, p, kind, n):
        for one in cards_in(s, s.hand[p], kind):
            s.cost[one] -= n
    @effect("gain {n}")
    def gain(s, p, n):
        s.life[p] += n
    @effect("mark all")
    def mark_all(s, p):
        for one in s.board[p]:
            s.mark[one] += 1
    @effect("summon {kind:word}")
    def summon(s, p, kind):
        enters(s, p, make(s, kind, s.board[p]))
    @effect("note it")
    def note(s, p, card, other):
        say(">", card, "of", p, "sees", other)
    @effect("reset")
    def reset(s, p):
        s.life[p] = 1
    def spend(row, n):
        row[0] -= n
    @effect("heal all")
    def heal_all(s, p):
        s.life[:] = 5
    @trigger("on entry", others="when another enters")
    def enters(s, p, card):
        pass
    @trigger("on death", others="when another dies", yours="when yours dies", rivals="when an enemy dies")
    def dies(s, p, card):
        put(s, card, s.grave[p])
    def cast(s, p, name):
        card = find(s, s.hand[p], name)
        play(s, p, card, s.board[p] if s.type[card] == "beast" else s.grave[p])
        return card
"""


def duel(rules, **texts):
    rows = {"rat": "", "owl": "", "king": "", "spell": ""} | texts
    lines = [f'{name.title()},2,{"magic" if name == "spell" else "beast"},3,1,"{text}"' for name, text in rows.items()]
    return game(EFFECTS + rules, ZONES, "\n".join(["name,qty,type,cost,attack,text", *lines]), COLUMNS)


def test_an_aura_reaches_later_cards_ends_with_its_card_and_is_told_once():
    rules = """
    def start(s):
        rat, king, owl = cast(s, 0, "rat"), cast(s, 0, "king"), cast(s, 0, "owl")
        theirs = cast(s, 1, "rat")
        s.attack[rat] += 5
        say(">", s.attack[rat], s.cost[rat], s.attack[owl], s.attack[king], s.attack[theirs], s.attack["rat"])
        put(s, owl, s.hand[0])
        put(s, king, s.grave[0])
        say(">", s.attack[rat], s.cost[rat], s.attack[owl])
        put(s, rat, s.hand[0])
        say(">", s.attack[rat])
    """
    path = duel(rules, king="While this is in play, others have +2/-1")
    assert said(path) == ["8 2 3 1 1 1", "6 3 1", "1"]
    assert sum("others have" in line for line in sim.replay(path).lines) == 1


def test_an_aura_follows_its_condition_and_the_cards_in_a_hand():
    rules = """
    def start(s):
        cast(s, 0, "king")
        spell = find(s, s.hand[0], "spell")
        say(">", s.cost[spell])
        s.life[0] = 3
        say(">", s.cost[spell], s.cost[find(s, s.hand[1], "spell")])
        put(s, spell, s.hand[1])
        say(">", s.cost[spell])
        put(s, spell, s.hand[0])
        s.life[:] = 1
        say(">", s.cost[spell])
    """
    assert said(duel(rules, king="while in play: if life > 0: your magic cards cost life less")) == [
        "3",
        "0 3",
        "3",
        "2",
    ]


def test_a_number_that_is_set_afresh_keeps_its_aura_and_one_that_is_added_to_gets_it_once():
    rules = """
    def start(s):
        cast(s, 0, "king")
        s.life[0] = 10
        say(">", s.life[0])
        more = s.life[0] + 1
        s.life[0] = max(more, 0)
        s.life[0], s.life[1] = s.life[0] * 1, 4
        say(">", s.life[0])
        put_all(s, s.board[0], s.grave[0])
        say(">", s.life[0])
    """
    assert said(duel(rules, king="while in play: gain 2")) == ["12", "13", "11"]


@pytest.mark.parametrize("line", ["s.life[:] = 2", "s.life.fill(2)", "row = s.life; row[0] = 2", "s.life[:2] = (2, 2)"])
def test_setting_a_whole_row_keeps_its_aura_too(line):
    rules = f"""
    def start(s):
        king = cast(s, 0, "king")
        cast(s, 1, "king")
        {line}
        say(">", s.life[0])
        put(s, king, s.grave[0])
        s.life[1:] = 4
        s.life[:1] += 1
        say(">", s.life[0], s.life[1])
    """
    assert said(duel(rules, king="while in play: gain 3")) == ["5", "3 7"]


@pytest.mark.parametrize("line", ["s.life[0] -= {}", "pay(s.life[:1], ({},))", "s.life[:1] -= {}", "spend(s.life, {})"])
@pytest.mark.parametrize(("spent", "left"), [(1, 10), (5, 10), (7, 8)])
def test_what_is_gained_for_a_turn_is_spent_first(line, spent, left):
    rules = f"""
    def turn(s, p):
        if p == 0:
            cast(s, 0, "spell")
            {line.format(spent)}
        else:
            say(">", s.life[0])
            tie(s)
    """
    assert said(duel(rules, spell="gain 10, gain 2 this turn, gain 3 this turn")) == [str(left)]


def test_effects_end_with_the_turn_or_when_the_players_next_begins():
    rules = """
    def turn(s, p):
        if s.round_number == 1 and p == 0:
            cast(s, 0, "spell")
        say(">", s.life[0])
        if s.round_number == 2:
            tie(s)
    """
    text = "gain 1, gain 10 until end of turn; until your next turn: gain 100, gain 1000 this turn"
    assert said(duel(rules, spell=text)) == ["1111", "101", "1"]


def test_a_card_that_moves_on_owes_nothing_to_an_effect_that_then_ends():
    rules = """
    def turn(s, p):
        if p == 0:
            rat = cast(s, 0, "rat")
            cast(s, 0, "spell")
            say(">", s.mark[rat], s.attack[rat])
            put(s, rat, s.hand[0])
        else:
            say(">", *[(s.mark[one], s.attack[one]) for one in cards_in(s, s.hand[0], "rat")])
            tie(s)
    """
    assert said(duel(rules, spell="this turn: mark all, others have +2/+0")) == ["1 3", "(0, 1) (0, 1)"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("while in play: summon rat", "an aura can only change numbers, but the effect `summon` calls"),
        ("while in play: on 1 in 2: gain 1", "an aura holds all the time"),
        ("while in play: gain d6", "an aura holds all the time"),
        ("heal all until end of turn", "changes 'life' in a way that cannot last"),
        ("reset this turn", "sets 'life' afresh"),
        ("summon rat until end of turn", "the effect `summon` makes none"),
        ("on death: note it", "there is no other card here"),
        ("when another dies: gain other_atack", "Did you mean 'other_attack'?"),
    ],
)
def test_text_that_could_not_do_what_it_says_is_refused(text, fault):
    assert fault in complaint(run, duel("", king=text))


def test_cards_answer_round_the_table_from_the_player_whose_turn_it_is():
    rules = """
    def turn(s, p):
        if p == 1:
            for q, name in ((0, "king"), (0, "owl"), (1, "owl"), (1, "king")):
                cast(s, q, name)
            dies(s, 0, cast(s, 0, "rat"))
            say(">", s.life[0], s.life[1])
            tie(s)
    """
    owl = (
        "when yours dies: gain 1; when an enemy dies: if other is rat: gain 10 * other_cost; when another dies: note it"
    )
    lines = said(duel(rules, king="when another dies: note it", owl=owl, rat="when another dies: gain 500"))
    assert lines == ["Owl of 1 sees Rat", "King of 1 sees Rat", "King of 0 sees Rat", "Owl of 0 sees Rat", "1 30"]


def test_a_token_is_as_printed_vanishes_from_play_and_is_never_counted():
    rules = """
    def start(s):
        for _ in range(100):
            cast(s, 0, "spell")
            token = top(s, s.board[0])
            s.total += s.attack[token]
            s.attack[token] += 3
            put(s, token, s.hand[0])
            put(s, token, s.board[0])
            play(s, 0, token, s.board[0])
            s.attack[token] += 3
            put_all(s, s.grave[0], s.hand[0])
        kept = make(s, "rat", s.hand[1])
        say(">", s.total, len(s.board[0]), count(s, s.hand[0], "rat"), count(s, s.hand[1], "rat"))
        play(s, 1, kept, s.box)
        say(">", count(s, s.box, "rat"))
    """
    path = duel(rules, spell="summon rat")
    assert said(path) == ["100 0 2 3", "2"]
    assert run(path).tables["observed"].id.tolist() == ["spell"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [("on entry: summon rat", "setting each other off"), ("on entry: summon rat, summon rat", "more of the token Rat")],
)
def test_a_cycle_of_triggers_stops_and_is_reported(text, warning):
    path = duel("\n    def start(s):\n        enters(s, 0, cast(s, 0, 'rat'))\n", rat=text)
    assert any(warning in one for one in run(path).warnings)


def model(actions):
    """Work each attack out from nothing, as the rules of the next test have it."""
    hand, board, total = {"rat": 2, "owl": 2, "king": 2, "spell": 2}, [], 0
    for action, name in actions:
        there = [card for card in board if card["name"] == name]
        if action == "cast" and hand[name] and name == "spell":
            for card in board:
                card["now"] += 10
        elif action == "cast" and hand[name]:
            hand[name] -= 1
            board.append({"name": name, "own": 1, "now": 0})
        elif action == "bounce" and there:
            hand[name] += 1
            board = [card for card in board if card is not there[0]]
        elif action == "train" and there:
            there[0]["own"] += 100
        elif action == "rest":
            for card in board:
                card["now"] = 0
        for card in board:
            others = [one["name"] for one in board if one is not card]
            total += card["own"] + card["now"] + 2 * others.count("king") + len(board) * others.count("owl")
    return total


@pytest.mark.slow
def test_compiled_lasting_effects_agree_with_a_plain_model():
    rules = """
    NAMES = ("rat", "owl", "king", "spell")
    def turn(s, p):
        while p == 0:
            action, name = ("cast", "cast", "cast", "bounce", "train", "rest")[roll(s, 6) - 1], NAMES[roll(s, 4) - 1]
            say(">", action, name)
            there = cards_in(s, s.board[0], name)
            if action == "rest":
                return
            if action == "cast" and name in s.hand[0]:
                cast(s, 0, name)
                put_all(s, s.grave[0], s.hand[0])
            elif action == "bounce" and there:
                put(s, there[0], s.hand[0])
            elif action == "train" and there:
                s.attack[there[0]] += 100
            s.total += sum(s.attack[one] for one in s.board[0])
        s.total += sum(s.attack[one] for one in s.board[0])
        if s.round_number == 6:
            tie(s)
    """
    texts = {"king": "while in play: others have +2/+0", "owl": "while in play: others have +board/+0"}
    path = duel(rules, spell="others have +10/+0 until end of turn", **texts)
    totals = [model([line.split() for line in said(path, number)]) for number in range(25)]
    assert sim.run(path, 25).tables["feel"].value[0] == pytest.approx(sum(totals) / 25) and len(set(totals)) > 20


@pytest.mark.slow
@pytest.mark.parametrize("zone", ["shared_zone()", pytest.param("shared_zone(in_play=True)", marks=pytest.mark.long)])
def test_a_change_to_a_hidden_card_does_not_mark_it_for_a_search(zone):
    """Only the card in the hand costs over 4, so a search that kept that change would know which of the three it is."""
    rules = """
    def turn(s, p):
        if p == 0:
            s.cost[draw(s, s.deck, s.hand[0])] += 5
        else:
            guess = decide(s, 1, ["rat", "owl", "gem"])
            win(s, int(s.hand[0][0] == guess and s.cost[s.hand[0][0]] > 4))
    """
    zones = f"\n    deck = shared_zone('nobody', cards='cards')\n    hand = player_zone('owner')\n    other = {zone}\n"
    path = game(rules, zones, "name,type,cost\nRat,a,1\nOwl,a,1\nGem,a,1\n")
    assert_rate(sim.run(path, 300, players=["random", "search@rollouts=60"]).players.wins[1], 300, 1 / 3)
