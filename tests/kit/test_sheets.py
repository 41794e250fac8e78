"""Columns, tables, deck lists and card text of a designer's own game."""

import shutil
from pathlib import Path

import pytest

import sim
from sim import kit
from tests.helpers import CASES, assert_rate, complaint
from tests.kit.table import game, run, said

WORDS = """from sim.kit import *
class Cards:
    type = word("creature", "spell")
    cost = column(0, 9, words="X", header="costCoins")
    atk = column(0, 9, blank=0)
    defence = column(0, 9, blank=-1, header="def")
    keywords = words()
    damage = dice()
    unique = checkbox()
    least_players = column(1, 9, suffix="+", header="Players")
    ability = text(header="Effect")
class State:
    deck = shared_zone(cards="cards")
    x = number()
    blow = measure("Blow")
@effect("draw {n}", "deal {n} to a creature")
def anything(s, p, n):
    say(">", n)
@trigger("on entry")
def enters(s, p, card):
    pass
def turn(s, p):
    s.x, s.blow = 7, roll(s, s.damage["bell-ringer"]) + roll(s, s.damage["squall"])
    s.blow += 10 * roll(s, s.damage["harbour-master"])
    for card in kinds_in(s, s.deck):
        say(">", card, s.copies[card], s.type[card], s.cost[card], s.atk[card], s.defence[card],
            "swift" in s.keywords[card], s.unique[card], s.least_players[card])
        play(s, p, card)
        enters(s, p, card)
    say(">", count(s, s.deck, "guard"), count(s, s.deck, "unique"))
    tie(s)
"""


@pytest.fixture
def words():
    Path("words.py").write_text(WORDS)
    shutil.copytree(CASES / "words", "cards/words")
    return "words.py"


def test_a_designers_columns_load_as_they_stand(words):
    assert said(words) == [
        *("Bell Ringer 2 creature 3 2 4 True 0 2", "1", "Harbour Master 1 creature 5 5 5 False 1 3"),
        *("Lamplighter 3 creature 1 1 2 False 0 2", "Low Tide 2 spell 1 0 -1 False 0 2", "2"),
        *("Squall 2 spell X 0 -1 False 0 2", "7", "3 1"),
    ]
    result = run(words, 300)
    # d6+1 and ten times 2d6: the mean is 4.5 + 70, and the variance 35/12 * 201.
    assert abs(result.tables["feel"].value[0] - 74.5) < 4 * (35 / 12 * 201 / 300) ** 0.5 and result.warnings == []


def test_they_are_saved_with_a_run_and_checkboxes_may_run_on(words):
    with Path("cards/words/cards.csv").open("a") as file:
        file.write(",,,,,,,,FALSE,,\n" * 5)
    run(words, 2, out="run", set={"squall.cost": 4})
    shutil.rmtree("cards")
    assert said("run")[-3] == "Squall 2 spell 4 0 -1 False 0 2"


@pytest.mark.parametrize(
    ("change", "hint"),
    [
        ({"squall.type": "spel"}, "Did you mean 'spell'?"),
        ({"squall.atk": "Y"}, 'give the column words=("Y",)'),
        ({"squall.atk": "3+"}, 'suffix="+"'),
        ({"squall.damage": "2d"}, "is no roll"),
        ({"squall.unique": "maybe"}, "neither ticked nor unticked"),
        ({"squall.keywords": "squall"}, None),
        ({"low-tide.keywords": "squall"}, "also a word of the card at"),
        ({"squall.ability": "drew 2"}, "in 'drew 2', 'drew' is not understood. Did you mean 'draw'?"),
        ({"squall.ability": "on enter: draw 2"}, "'on enter' is not a trigger. Did you mean 'on entry'?"),
        ({"squall.ability": "draw y"}, "'y' is not a number of this game"),
        ({"squall.ability": "draw 1.5"}, "Write a whole number"),
        ({"squall.ability": "if gard in deck: draw 1"}, "Did you mean 'guard'?"),
        ({"squall.ability": "draw 1 if x > 2"}, "a condition goes first"),
        ({"squall.ability": "on 3 in 2: draw 1"}, "is no chance"),
    ],
)
def test_a_faulty_cell_is_named(words, change, hint):
    if hint is None:
        assert run(words, set=change).games == 1
    else:
        assert hint in complaint(run, words, set=change)


def test_words_that_have_run_together_are_parted(words):
    assert said(words, set={"squall.keywords": "Guard Swift"})[-3].endswith("True 0 2")


EFFECTS = """
        gold = array(2)
        mood = number()
        marks = on_card()
    @effect("gain {n} coin(s)", "+{n} gold")
    def gain(s, p, n):
        s.gold[p] += n
    @effect("mark it")
    def mark(s, p, card):
        s.marks[card] += 1
    @effect("play a {what:word}")
    def play_one(s, p, what):
        play(s, p, decide(s, p, kinds_in(s, s.deck, what), "which"))
    @trigger("at dawn")
    def dawn(s, p, card):
        s.gold[p] += 100
    @fact
    def riches(s, p):
        return s.gold.sum()
    def turn(s, p):
        s.gold[1], s.mood = 30, "calm"
        gem = find(s, s.deck, "gem")
        play(s, p, gem)
        play(s, p, gem)
        dawn(s, p, gem)
        say(">", s.gold[0])
        win(s, s.gold[0] % 2)
"""


def with_text(**texts):
    return {
        "path": game(EFFECTS, columns="text = text()"),
        "set": {f"{card}.text": text for card, text in texts.items()},
    }


@pytest.mark.parametrize(
    ("text", "gold"),
    [
        ("", 0),
        ("Gain 1 coin, gain 2 coins; +3 gold.", 12),
        ("once: +5 gold", 5),
        ("at dawn: gain gold coins", 100),
        ("if gold = 0: +1 gold; at dawn if gold > 100: +2 gold", 3),
        ("+cost gold, +rival_gold / 4 gold", 24),
        ("mark it, +marks gold", 3),
        ("+(beast in deck + deck + hand + players + round) gold", 28),
        ("if mood is calm and card is loot and card is not beast: +riches gold", 90),
        ("+2d1 gold", 4),
        ("play a owl, +gold gold", 42),
    ],
)
def test_what_text_does(text, gold):
    assert said(**with_text(gem=text, owl="+7 gold")) == [str(100 + gold)]


def test_a_chance_comes_up_as_often_as_it_says():
    assert_rate(run(games=400, **with_text(gem="at dawn: on 1 in 4: +1 gold")).players.wins[1], 400, 1 / 4)


def test_cards_that_play_each_other_are_stopped_and_an_idle_one_is_named():
    warnings = run(**with_text(gem="play a owl", owl="play a gem", rat="+1 gold")).warnings
    assert "kept setting each other off" in warnings[0] and warnings[1].endswith("about it: rat.")


def test_an_effect_may_ask_a_person():
    options = with_text(gem="once: play a beast", owl="+1 gold")
    with kit.no_jit():
        position = sim.play(options.pop("path"), **options)
        assert (position.question, position.moves) == ("which", ["Owl", "Rat"])
        assert [position.apply(move).winners for move in position.moves] == [[1], [0]]


DUEL = """from sim.kit import *
class Cards:
    power = column(0, 9)
@table
class Heroes:
    power = column(0, 99)
    title = word()
class State:
    deck = player_zone(seen_by="nobody", deck_list=True)
    tavern = shared_zone(cards="heroes")
def turn(s, p):
    totals = [sum(s.power[card] for card in cards_in(s, s.deck[q])) for q in range(2)]
    say(">", *totals, *cards_in(s, s.tavern), s.power["ajax"], s.title["rat"])
    win(s, int(totals[1] > totals[0]))
"""


@pytest.fixture
def duel():
    Path("duel.py").write_text(DUEL)
    Path("cards/duel").mkdir(parents=True)
    Path("cards/duel/cards.csv").write_text("name,power\nRat,1\nBig Ogre,5\n")
    Path("cards/duel/heroes.csv").write_text("name,power,title\nAjax,40,king\n")
    Path("cards/duel/decks.csv").write_text(
        "Deck,Card,Qty\nSwarm,Rat,4\nBig Men,big ogre,2\nBig Men,rat,1\nBig Men,rat,1\n"
    )
    return "duel.py"


def test_several_tables_and_deck_lists(duel):
    assert said(duel) == ["12 4 Ajax 40 0"]
    assert said(duel, players=["swarm:random", "Big Men:random"], set={"swarm-rat.copies": 9})[0].startswith("9 12")
    with kit.no_jit():
        ratings = sim.tournament(duel, 8, among="decks", players="random").tables["ratings"]
    assert dict(zip(ratings.name, ratings.score, strict=True)) == {"big-men": 1, "swarm": 0}


def test_faults_of_deck_lists(duel):
    assert "there is no deck 'swarn'. Did you mean 'swarm'?" in complaint(run, duel, players=["swarn:random", "random"])
    assert "'Rta' is not the name of exactly one card. Did you mean 'rat'?" in complaint(
        run, duel, set={"swarm-rat.name": "Rta"}
    )
    assert "The limit is 1,000" in complaint(run, duel, set={"swarm-rat.copies": 999})
    assert "has 0 copies, so it is left out" in run(duel, set={"rat.copies": 0}).warnings[0]
