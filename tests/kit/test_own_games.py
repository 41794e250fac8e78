import shutil
from functools import cache
from pathlib import Path

import pytest

import sim
from sim import kit
from sim.frontend.declarations.models import table_spec
from sim.loading.prepare import prepare
from tests.helpers import LOOPING_PIG, PIG, SIGMAS, SKIRMISH, assert_rate, complaint, python, untimed

pytestmark = pytest.mark.slow

COINS = '''"""Coins: a test."""
from sim.kit import *
PLAYERS = range(2, 4)
ENDINGS = ("heads", "patience")

class Settings:
    patient = setting(False, "The last player wins by waiting")
    stake = setting(5)

class State:
    seen = array(2, 3)
    flips = measure("Flips")

def turn(s, p):
    s.flips += 1
    s.stake += 1
    s.seen[1][-1] += 1
    assert s.stake == 5 + s.flips and s.seen.sum() == s.seen[1, 2] == s.flips
    if roll(s, 2) == 1:
        win(s, p)

def end_round(s):
    if s.patient:
        win(s, s.players - 1, 1)
'''


def write(text, name="coins.py"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def first_players_chance_at_pig():
    """From the number of turns that one player needs, which the other cannot affect."""

    @cache
    def ends(score, pot):
        if pot >= 20 or score + pot >= 100:
            return {min(score + pot, 100): 1.0}
        chances = {score: 1 / 6}
        for die in range(2, 7):
            for end, chance in ends(score, pot + die).items():
                chances[end] = chances.get(end, 0) + chance / 6
        return chances

    scores, wins = {0: 1.0}, 0
    for _ in range(200):
        later = {}
        for score, chance in scores.items():
            for end, more in ends(score, 0).items():
                later[end] = later.get(end, 0) + chance * more
        wins += later.pop(100, 0) * sum(scores.values())
        scores = later
    return wins


def test_pig():
    assert round(first_players_chance_at_pig(), 4) == 0.5347
    assert_rate(sim.run(PIG, "2M").players.wins[0], 2_000_000, first_players_chance_at_pig())
    assert len(Path(PIG).read_text().splitlines()) < 80


def test_settings_endings_and_measures_and_each_game_begins_afresh():
    result = sim.run(write(COINS), 40_000, set={"players": 3})
    for wins, chance in zip(result.players.wins, (4 / 7, 2 / 7, 1 / 7), strict=True):
        assert_rate(wins, 40_000, chance)
    assert abs(result.tables["feel"].value[0] - 2) < SIGMAS * (2 / 40_000) ** 0.5
    assert_rate(sim.run("coins.py", 40_000, set={"patient": True}).endings["patience"], 40_000, 1 / 4)
    assert_rate(sim.run("coins.py", 40_000, set={"max_rounds": 2}).endings["unfinished"], 40_000, 1 / 16)
    assert sim.rulings("coins.py", 2000).tables["rulings"].flip.tolist() == ["patient=true"]
    assert "has 2 to 3 players, not 4" in complaint(sim.run, "coins.py", players=["plain"] * 4)
    assert "deals no cards" in complaint(sim.power, "coins.py")


def test_with_the_jit_off_the_games_are_the_same_and_a_debugger_can_stop():
    with kit.no_jit():
        plain = sim.run(SKIRMISH, 50)
    assert untimed(plain) == untimed(sim.run(SKIRMISH, 50))
    write(COINS.replace("s.flips += 1", "s.flips += 1; breakpoint()"))
    done = python("-m", "sim", "run", "coins.py", "-n", "1", "--no-jit", PYTHONBREAKPOINT="traceback.print_stack")
    assert (
        done.returncode == 0 and 'File "coins.py", line 15, in turn' in done.stderr and "thread.py" not in done.stderr
    )


def test_truths_add_up_alike_compiled_and_not():
    write(COINS.replace("roll(s, 2) == 1", "(roll(s, 2) == 1) + (s.flips > 0) + (s.stake > 0) == 3"))
    with kit.no_jit():
        plain = sim.run("coins.py", 40)
    assert untimed(plain) == untimed(sim.run("coins.py", 40)) and plain.endings["heads"] == 40


def test_truths_add_up_alike_as_the_argument_of_a_call():
    tally = "def tally(s, heads):\n    s.seen[0][0] = heads\n\n\n"
    counted = COINS.replace("def turn(s, p):\n", "def turn(s, p):\n    tally(s, (s.stake > 0) + (s.stake > -1))\n")
    counted = counted.replace("s.seen.sum() == ", "")
    write(counted.replace("def turn(", tally + "def turn(").replace("roll(s, 2) == 1", "s.seen[0][0] == 2"))
    with kit.no_jit():
        plain = sim.run("coins.py", 40)
    assert untimed(plain) == untimed(sim.run("coins.py", 40)) and plain.endings["heads"] == 40


def test_a_field_may_be_called_secrets():
    write(COINS.replace("flips", "secrets"))
    assert sim.run("coins.py", 40).games == 40


def test_a_declared_limit_of_rounds_keeps_its_description():
    game = write(COINS.replace("    stake =", '    max_rounds = setting(7, "Flips before we give up")\n    stake ='))
    field = type(prepare(game).content.settings).model_fields["max_rounds"]
    assert (field.default, field.description) == (7, "Flips before we give up")


@pytest.mark.parametrize(("table", "kind"), [("boss", "boss"), ("bosses", "boss"), ("allies", "ally"), ("orcs", "orc")])
def test_one_card_of_a_table_is_named_in_the_singular(table, kind):
    assert table_spec(table, {}).kind == kind


def test_a_replay_tells_what_was_said():
    told = sim.replay(PIG, game=3, set={"goal": 1})
    last = told.lines[-4:]
    assert told.lines[:2] == ["Round 1", "  player 1 (hold-at-20)"] and last[-1] == f"The end (win): {told.winner} wins"
    die = last[1].split()[2].rstrip(",")
    assert last[1:3] == [f"    rolls a {die}, which makes {die}", f"    holds, and has {die}"]


def test_it_gets_every_command():
    shutil.copy(PIG, "pig.py")
    assert sim.check("pig.py").warnings == [] and sim.games("pig.py").games[0]["title"] == "Pig"
    changes = sim.compare("pig.py", 3000, change={"goal": 50}).tables["changes"].set_index("metric")
    assert changes.moved["busts"] and changes.difference["mean_rounds"] < 0
    assert sim.sweep("pig.py", 3000, vary={"goal": "50,100"}, metric="mean_rounds", target=10).nearest == {"goal": 100}
    assert sim.tournament("pig.py", 2000).finding.startswith("hold-at-20 beats every other")
    page = sim.report("pig.py", 20_000).path.read_text("utf-8")
    assert "Score by round" in page and "Going first helps: it wins 5" in page
    Path("reports/balance.toml").write_text('["pig.py"]\nrounds = [9, 11]\nrounds_drift = 3\nbudget = 50000')
    assert [sim.gate(accept=True).status, sim.gate("pig.py").status] == ["accepted", "passed"]
    write(Path(PIG).read_text().replace("limit=20", "limit=9"), "pig.py")
    verdict = sim.gate()
    assert verdict.status == "failed" and [edit["id"] for edit in verdict.edits] == ["the rules"]


def test_power_and_tune_on_a_designers_own_cards():
    verdicts = sim.power(SKIRMISH, 100_000).tables["power"].set_index("id").verdict
    assert verdicts[verdicts != "fair"].to_dict() == {"dragon": "strong", "peasant": "weak"}
    assert sim.tune(SKIRMISH, 100_000, out="tuned").met
    # A point of attack is worth just what a point of armour is, so in a fair deck all the sums are equal.
    assert (
        len({row.card.attack + row.card.armour for row in sim.run(SKIRMISH, 1, cards="tuned")._match.content.rows}) == 1
    )
    assert "from 0 to 9" in complaint(sim.run, SKIRMISH, set={"dragon.attack": 10})


def test_a_registered_game(monkeypatch):
    write(COINS, "my_coins.py")
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text("[brawlsim.games]\nflip = my_coins\n")
    monkeypatch.syspath_prepend(Path.cwd())
    assert sim.games().games[-1]["name"] == sim.run("flip", 10, out="run").game == sim.load("run").game == "flip"


def test_a_bot_in_its_own_file_costs_no_new_kernel(capsys):
    sim.run(PIG, 1)
    capsys.readouterr()
    bot = "from sim.kit import bot\nfrom pig import HOLD, ROLL\n@bot\ndef twenty(s, p):\n"
    write(bot + "    return HOLD if s.pot > 19 or s.score[p] + s.pot >= s.goal else ROLL\n", "twenty.py")
    assert sim.run(PIG, 3000, players=["twenty.py", "hold-at-20"]).players.wins.equals(sim.run(PIG, 3000).players.wins)
    assert "Compiling pig" not in capsys.readouterr().err
    write(bot + "    return s.score[2]\n", "twenty.py")
    assert complaint(sim.run, PIG, players=["twenty.py"] * 2).startswith("twenty.py, line 5: in 'return s.score[2]'")


@pytest.mark.parametrize(
    ("old", "new", "line", "hint"),
    [
        ("def turn(s, p):", "def turn(s, p)", 21, "not valid Python"),
        ("def turn(s, p):", "def turn(s):", 21, "it must begin `def turn(s, p):`"),
        ("def turn(s, p):", "def turns(s, p):", 21, "Did you mean 'turn'?"),
        ("pot = number()", "pot = 0", 17, "in State, write pot = number()"),
        ("pot = number()", "size = number()", 17, "'size' is taken"),
        ("array(PLAYERS)", "array(0)", 16, "give its sizes"),
        ('CURVE = "score"', 'CURVE = "pots"', 6, "CURVE names a number in State, or an array(2)"),
        ("PLAYERS = 2", "import random", 5, "cannot be replayed"),
        ("PLAYERS = 2", "from numpy import *\nLUCK = random.rand()", 6, "cannot be replayed"),
        ("PLAYERS = 2", "import numpy\nmaths = numpy\nLUCK = maths.random.rand()", 7, "cannot be replayed"),
        ("s.pot += die", "s.pott += die", 29, "there is no field 'pott'. Did you mean 'pot'?"),
        ("s.pot = 0", "s.pots = 0", 22, "there is no field 'pots'. Did you mean 'pot'?"),
        ("s.pot += die", "s.pot += dye", 29, "nothing is named 'dye'. Did you mean 'die'?"),
        ("s.pot += die", "s.pot[p] += die", 29, "this is one number"),
        ("s.pot += die", "s.score = die", 29, "a field holds numbers"),
        ("s.pot += die", "s.pot += s.score[die / 2]", 29, "an index must be whole"),
        ("s.pot += die", "print(die)", 29, "only with --no-jit"),
        ("s.pot += die", "s.pot += f'{die}'", 29, "text cannot be used"),
        ("s.pot += die", "s.pot += TABLE[die]\nTABLE = [1] * 7\ndef f(s, p):\n    if p:", 29, "Make it a tuple"),
        ("roll(s, s.sides)", "roll(s.sides)", 24, "Call it as roll(s, sides)"),
        ("return HOLD if s.pot >= 20 or", "HOLD if s.pot >= 20 or", 38, "must return a number"),
        ("s.score[p] += s.pot", "s.score[p + 1] += s.pot", 31, "no place 2 in an array of 2"),
        ("s.pot += die", "s.pot += 6 // (die - 2)", 29, "divides by 0. Test for that first. That was in game 0"),
        ("s.pot += die", "s.pot += die / 2", 29, "a fraction would be lost"),
        ("s.score[p] += s.pot", "s.score[p] *= 1.5", 31, "a fraction would be lost"),
        ("else ROLL", "else 0.9", 38, "a bot must return a whole number"),
        ("s.pot += die", "if die > 2: gain = die\n        s.pot += gain", 30, "'gain' may have no value yet"),
        (
            "s.pot += die",
            "s.pot += f(die)\ndef f(n):\n    return n if n < 2 else f(n - 1)\ndef g(s, p):\n    if p:",
            30,
            "call itself",
        ),
        ("s.pot += die", "s.pot += next(n for n in range(die))", 29, "square brackets"),
        ("s.pot += die", "s.pot += int((1, 1.5)[die % 2])", 29, "one kind of thing"),
        ("s.pot += die", "s.pot += int(2 ** (2 - die))", 29, "negative"),
        ("else ROLL", "else die", 40, "nothing is named 'die'. Define"),
        ("win(s, p)", "s.over = True", 34, "Brawlsim's to set"),
        ("win(s, p)", "win(s, p + 2)", 34, "the winner must be a player"),
        ("s.pot += die", "while s.sides: pass", 29, "this loop went round"),
    ],
)
def test_a_mistake_gets_its_line_and_a_hint(old, new, line, hint):
    said = complaint(sim.check, write(Path(LOOPING_PIG).read_text().replace(old, new), "pig.py"))
    assert said.startswith(f"pig.py, line {line}: ") and hint in said and len(said) < 400


def test_check_runs_the_contracts_tests():
    pig = Path(LOOPING_PIG).read_text()
    assert "differently in plain Python" in complaint(sim.check, write(pig.replace("{die}", "{roll(s, 6)}"), "pig.py"))
    assert "ends differently when it is played alone" in complaint(
        sim.check, write(pig.replace("win(s, p)", "win(s, p); s.seed += 1"), "pig.py")
    )
    endless = write("def turn(s, p):\n    pass\n", "endless.py")
    assert sim.check(endless).warnings == ["With random, 1000 of 1000 games reach max_rounds with no `win` or `tie`."]


def test_a_command_that_compiles_several_parts_says_so_once(capsys, monkeypatch):
    monkeypatch.setenv("BRAWLSIM_CACHE", "empty")
    write(COINS.replace("roll(s, 2) == 1", "decide(s, p, [0, 1]) == roll(s, 3)"))
    write('about = "Says 1."\nturn = ["1"]\n', "one.toml")
    sim.run("coins.py", 10, players=["one.toml", "random"])
    assert len(list(Path("empty").glob("*.kernel"))) == 2
    assert capsys.readouterr().err.splitlines() == ["Compiling coins, once for each edit of its code."]
