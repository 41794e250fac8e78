"""Games that ask with `decide`."""

from pathlib import Path

import pytest

import sim
from tests.helpers import LOOPING_PIG, PIG, ROOT, assert_rate, complaint

pytestmark = pytest.mark.slow

TAKE_AWAY, NOUGHTS, KUHN = (str(ROOT / "docs/examples" / f"{name}.py") for name in ("take_away", "noughts", "kuhn"))
BIDS = """from sim.kit import *
PASS = "pass"
class Cards:
    worth = column(0, 9)
class State:
    bids = array(2, seen_by="owner")
    plot = number(seen_by="nobody")
    board = array(2, 2)
    asked = measure("Questions")
def start(s):
    s.plot = 7
    s.board[0, 0] = decide(s, 1, ["north", "south"], "side")
def turn(s, p):
    s.asked += 1
    s.bids[p] = decide(s, p, [PASS, 1, 2], "bid")
    say("bids", s.bids[p], to=p)
    say("is out" if s.bids[p] == "pass" else "is in")
    if p == 1:
        win(s, 0 if s.bids[0] == PASS else 1)
"""


def write(text, name="game.py"):
    Path(name).write_text(text, encoding="utf-8")
    Path("cards/game").mkdir(parents=True, exist_ok=True)
    Path("cards/game/cards.csv").write_text("id,name,worth\na,Ace,1\nb,Bee,2\n")
    return name


def with_bot(body, parameters="s, p"):
    """The take-away game, whose bot begins at line 23."""
    text = Path(TAKE_AWAY).read_text().replace("import decide", "import bot, pick, roll, decide")
    return write(f"{text}\n\n@bot\ndef greedy_one({parameters}):\n    {body}\n")


def test_a_short_game_with_no_bot_gets_check_run_replay_and_play():
    assert len(Path(TAKE_AWAY).read_text().splitlines()) <= 20 and sim.check(TAKE_AWAY).strategies == ["random"]
    chance = [0.0]  # Of whoever is to move, by the stones that are left.
    for left in range(1, 21):
        options = [1 - chance[left - n] for n in (1, 3, 4) if n <= left]
        chance.append(sum(options) / len(options))
    assert_rate(sim.run(TAKE_AWAY, 200_000).players.wins[0], 200_000, chance[20])
    assert sim.replay(TAKE_AWAY).lines[-2].endswith("and leaves 0")
    position = sim.play(TAKE_AWAY, players=["human", "human"])
    for label in "44434":
        position = position.apply(label)
    assert (position.player, position.question, position.moves) == (1, "turn", ["1"])
    assert position.view() == {"round_number": 3, "left": 1} and position.apply(0).winners == [1]


def test_the_known_odds_of_random_play():
    noughts = sim.run(NOUGHTS, 200_000)
    for count, chance in zip(
        [*noughts.players.wins, noughts.endings["draw"]], (737 / 1260, 121 / 420, 8 / 63), strict=True
    ):
        assert_rate(count, 200_000, chance)
    assert_rate(sim.run(KUHN, 200_000).players.wins[0], 200_000, 9 / 16)


def test_pig_plays_the_same_games_with_a_loop_as_with_again():
    new, old = (sim.run(game, 2000, players=["random", "hold-at-20"]) for game in (PIG, LOOPING_PIG))
    assert new.records().collect().equals(old.records().collect())


def test_words_questions_and_secrets():
    position = sim.play(write(BIDS), players=["human", "human"])
    assert (position.player, position.question, position.moves) == (1, "side", ["north", "south"])
    position = position.apply("south")
    assert (position.player, position.question, position.moves) == (0, "bid", ["pass", "1", "2"])
    position = position.apply("pass")
    mine, his = position.view(0), position.view()
    assert (mine["bids"], his["bids"], mine["board"]) == ("pass", 0, [["south", 0], [0, 0]]) and "plot" not in mine
    assert "    is out" in position.story and "    bids pass" not in position.story
    assert "    bids pass" in sim.replay("game.py", players=["human"] * 2, moves="2,1,1").lines


def test_a_bot_may_take_the_question_the_moves_and_a_memory_of_its_own():
    bot = """
from sim.kit import bot
@bot
def careful(s, p, memory, question, moves):
    memory[0] += 1
    if question == "side":
        return moves[-1]
    return "pass" if memory[0] == 1 + p else 2
"""
    write(BIDS + bot), write(bot, "apart.py")
    for players in (["careful"] * 2, ["apart.py"] * 2):
        assert sim.run("game.py", 50, players=players, threads=1).players.wins.tolist() == [50, 0]
        assert sim.replay("game.py", 9, players=players).lines.count("    bids pass") == 2


@pytest.mark.parametrize("command", [sim.check, sim.run, sim.replay])
def test_an_illegal_answer_names_the_bot_and_its_line(command):
    said = complaint(command, with_bot("if s.left > 9:\n        return 1\n    return 2"))
    assert said.startswith("game.py, line 26: the bot 'greedy-one' answered 2")
    assert "the legal moves at game.py, line 15 were: 1, 3, 4." in said


def test_so_it_does_in_the_middle_of_a_persons_game_and_from_a_file_of_its_own():
    write("from sim.kit import bot\n@bot\ndef late(s, p):\n    return 1 if s.left != 11 else 'all'\n", "late.py")
    position = sim.play(TAKE_AWAY, players=["human", "late.py"]).apply("4")
    assert complaint(position.apply, "4").startswith("late.py, line 4: the bot 'late' answered all")
    assert position.view()["left"] == 15 and position.apply("1").view()["left"] == 13


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("s.left -= 1; return 1", "changes the game"),
        ("return min(roll(s, 6), 1)", "rolls the game's dice"),
        ("win(s, p); return 1", "changes the game"),
        ("game = s; game.left = 1; return 1", "changes the game"),
        ("return helper(p, s)\ndef helper(p, t): t.left = 1; return 1", "changes the game"),
    ],
)
def test_a_bot_that_meddles_is_refused(body, fault):
    said = complaint(sim.run, with_bot(body))
    assert said.startswith(f"game.py, line {24 + body.count('def')}: ") and f"the bot 'greedy-one' {fault}" in said


def test_a_change_that_the_syntax_hides_is_found_by_check_and_a_copy_is_no_change():
    bot = "def row(s): return s.board[1]\n@bot\ndef sly(s, p, moves):\n    row(s)[0] += 1\n    return moves[0]\n"
    assert "the bot 'sly' changed board" in complaint(sim.check, write(BIDS + bot))
    honest = bot.replace("row(s)[0] += 1", "b = s.board; b = b.copy(); b[0, 0] = pick(s, 2)")
    assert sim.check(write(BIDS + honest), players=["sly", "random"]).strategies == ["sly", "random"]


def test_a_game_may_use_names_that_the_engine_uses_too():
    names = ["moves", "question", "answers", "asked", "player", "weight", "depth", "path", "notes", "taken"]
    fields = "".join(f"    {name} = number()\n" for name in names)
    rules = "def decide(s):\n    return 1\ndef turn(s, p):\n    win(s, decide(s))\n"
    assert sim.run(write(f"from sim.kit import *\nclass State:\n{fields}{rules}"), 5).players.wins[1] == 5


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("if n <= s.left]", "if n < s.left]", "there is no legal move here"),
        ("[n for n in (1, 3, 4) if n <= s.left]", "[1.5, 2.5]", "a move must be a whole number, a word"),
        ("[n for n in (1, 3, 4) if n <= s.left]", "range(1, 5000)", "more than 4,096 moves"),
        ("decide(s, p,", "decide(s, 2,", "only a player can decide"),
    ],
)
def test_a_fault_in_a_decision_gets_its_line(old, new, hint):
    said = complaint(sim.check, write(Path(TAKE_AWAY).read_text().replace(old, new)))
    assert said.startswith("game.py, line 15: ") and hint in said


def test_a_label_cannot_read_what_its_player_may_not_see():
    position = sim.play(write(BIDS + "def move_label(s, p, move):\n    return f'{move} {s.plot}'\n"))
    assert "a player cannot see a field named 'plot'" in complaint(lambda: position.moves)


HANDS = """from sim.kit import *
ROCK = "rock"
MOVES = [ROCK, "paper"]
UNUSED = "spare"
SHOUTS = {ROCK: "Rock!"}
def beats(a, b):
    return a == "paper" and b == ROCK
TABLE = tuple(beats(a, ROCK) for a in MOVES)
class State:
    held = array(2)
def start(s):
    say("shuffles")
def turn(s, p):
    s.held[p] = move = decide(s, p, MOVES)
    say("plays " + move, f"{move[0]} {move}s {move!r}", SHOUTS.get(move), beats(move, "rock"), ROCK in s.held)
def end_round(s):
    say(len(MOVES[1]), TABLE[1])
    win(s, int(beats(s.held[1], s.held[0])))
def move_label(s, p, move):
    return "Call " + SHOUTS.get(move, move)
"""


def test_words_are_text_wherever_people_read_them_and_each_hook_tells_its_own_lines():
    position = sim.play(write(HANDS, "hands.py"), players=["human", "human"])
    assert position.moves == ["Call Rock!", "Call paper"]
    position = position.apply(0).apply(1)
    assert [line.strip() for line in position.story if line][-9:] == [
        *("Setting up", "shuffles", "Round 1", "player 1 (human)", "plays rock r rocks 'rock' Rock! False True"),
        *("player 2 (human)", "plays paper p papers 'paper' None True True", "The end of the round", "5 True"),
        "The end (win): player 2 wins",
    ][-9:]
    assert position.winners == [1]


@pytest.mark.parametrize("example", [PIG, TAKE_AWAY, NOUGHTS, KUHN])
def test_no_example_shows_a_word_as_its_number(example):
    assert not [line for game in range(5) for line in sim.replay(example, game=game).lines if "9000" in line]


@pytest.mark.parametrize("heading", ["from hands import ROCK, UNUSED", "from hands import *"])
def test_a_bots_own_file_knows_the_games_words(heading):
    body = 'return ROCK if UNUSED == "spare" and moves[0] == ROCK else "paper"'
    write(f"from sim.kit import bot\n{heading}\n@bot\ndef stone(s, p, moves):\n    {body}\n", "stone.py")
    result = sim.run(write(HANDS, "hands.py"), 2000, players=["stone.py", "random"])
    assert_rate(result.players.wins[1], 2000, 1 / 2)  # Against paper, player 2 could never win.


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("held = array(2)", 'held = array(1, 2, seen_by="owner")'), "a row for each of 2 players"),
        (("move = decide", "move = kit.decide"), "from sim.kit import decide"),
        (('return "Call "', "return str(roll(s, 6))"), "a label must not roll"),
        (("def start", "@bot\ndef sly(s, p):\n    a = s.held\n    a += 1\n    return ROCK\ndef start"), "changes the"),
    ],
)
def test_a_mistake_in_a_game_that_decides_is_named(edit, said):
    assert said in complaint(lambda: sim.play(write(HANDS.replace(*edit), "hands.py"), players=["human"] * 2).moves)


def test_a_bot_may_change_a_number_that_it_has_read_and_a_copy_that_an_index_makes():
    body = "a = s.held[p]\n    a += 1\n    b = s.held[moves]\n    b[0] = 3\n    return 0"
    text = f"from sim.kit import *\nclass State:\n    held = array(2)\n@bot\ndef fair(s, p, moves):\n    {body}\n"
    text += "def turn(s, p):\n    win(s, decide(s, p, [0, 1]))\n"
    assert sim.run(write(text, "fair.py"), 10).players.wins[0] == 10
