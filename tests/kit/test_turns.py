"""The order of turns, teams, measures, bots' parameters and lines, and a game in several files."""

import shutil
import textwrap
from pathlib import Path

import pytest

import sim
from sim import kit
from tests.helpers import assert_rate, complaint, write_strategy
from tests.kit.table import game, run, said


def write(text, name="game.py"):
    Path(name).write_text("from sim.kit import *\n" + textwrap.dedent(text), "utf-8")
    return name


def test_another_turn_and_any_next_player():
    path = write("""
        PLAYERS = 3
        class State:
            turns = number()
        def start(s):
            next_player(s, 2)
        def turn(s, p):
            say(">", s.round_number, p)
            s.turns += 1
            if s.turns == 2:
                again(s)
            if s.turns == 5:
                next_player(s, 0)
            if s.turns == 7:
                tie(s)
        def end_round(s):
            next_player(s, 1)
    """)
    assert said(path) == ["1 2", "1 0", "1 0", "1 1", "2 1", "2 0", "2 1"]


def test_a_player_who_never_lets_go_leaves_the_game_unfinished():
    assert run(write("def turn(s, p):\n    again(s)\n")).endings["unfinished"] == 1


def test_phases_name_their_questions_and_another_may_reply():
    path = write("""
        @phase
        def attack(s, p):
            if decide(s, p, ["hit", "wait"]) == "hit" and decide(s, 1 - p, ["block", "fall"], "reply") == "fall":
                win(s, p)
        @phase
        def rest(s, p):
            decide(s, p, [1, 2])
    """)
    with kit.no_jit():
        position = sim.play(path, players=["human"] * 2)
        reply = position.apply("hit")
        asked = [(one.player, one.question, one.view()["phase"]) for one in (position, reply, reply.apply("block"))]
        assert asked == [(0, "attack", "attack"), (1, "reply", "attack"), (0, "rest", "rest")]
        assert reply.apply("fall").winners == [0]


TEAMS = """
    PLAYERS = seats(4, 6, default=4, teams={})
    def turn(s, p):
        if roll(s, 4) == 1:
            win(s, {})
        else:
            lose(s)
"""


@pytest.mark.parametrize(("teams", "winners"), [(2, [0, 2]), (1, [0, 1, 2, 3]), (((0, 3, 4), (1, 2, 5)), [0, 3])])
def test_a_team_wins_together(teams, winners):
    result = run(write(TEAMS.format(teams, 0)), 400)
    wins = result.endings["win"]
    assert result.players.wins.tolist() == [wins * (p in winners) for p in range(4)] and result.warnings == []
    assert_rate(wins, 400, 1 / 4)
    assert result.endings["loss"] == 400 - wins
    rate = result.tables["strategies"].iloc[0]
    # A game is one trial, however many win it.
    error = len(winners) / 4 * (wins * (400 - wins) / 400**3) ** 0.5
    assert rate.win_rate == wins * len(winners) / 1600 and rate.high - rate.low == pytest.approx(3.92 * error, rel=0.05)
    with kit.no_jit():
        assert result.records().collect()["player_4_won"].sum() == result.players.wins[3]
    assert "has 4 or 6 players, not 5" in complaint(run, "game.py", set={"players": 5})


def test_a_shared_win_is_saved_told_and_level_in_a_tournament():
    path = write("""
        ENDINGS = ("early", "points")
        def turn(s, p):
            bids = decide(s, 0, [1, 2]), decide(s, 1, [1, 2])
            for q in range(2):
                if bids[q] == max(bids):
                    share_win(s, q, "points")
        @bot
        def high(s, p):
            return 2
    """)
    assert run(path, 5, out="run").players.wins.tolist() == [5, 5]
    assert run("run", 9, resume=True).endings["points"] == sim.load("run").players.wins[1] == 9
    with kit.no_jit():
        assert sim.play(path).apply("2").winners == [0, 1]
        assert sim.replay(path).lines[-1] == "The end (points): player 1 and player 2 win"
        assert_rate(sim.tournament(path, 400).tables["ratings"].score[0] * 400, 400, 0.75)


def test_measures_of_each_player_leave_out_what_did_not_happen():
    path = write("""
        PLAYERS = (2, 3)
        CURVE = ("gold", "life")
        class State:
            gold = array(3)
            life = array(3)
            found = measure("Found", each_player=True, optional=True)
        def turn(s, p):
            s.gold[p], s.life[p] = p, 7
            if p == 0 and s.game % 4 == 1:
                s.found[p] = 1000 * s.game + 1
            if p == 1:
                s.found[p] = 2
                tie(s)
    """)
    result = run(path, 12)
    means = dict(zip(result.tables["feel"].metric, result.tables["feel"].value, strict=True))
    assert means == {"found": (15_003 + 24) / 15, "player_1.found": 5001, "player_2.found": 2}
    spread = result.tables["spread"].iloc[0]
    assert spread[["happened", "least", "least_game", "p50", "most", "most_game"]].tolist() == [
        0.25,
        1001,
        1,
        5000,
        9001,
        9,
    ]
    assert [result.tables[name]["mean"].tolist() for name in ("curve", "curve_life")] == [[0, 1], [7, 7]]
    with kit.no_jit():
        assert result.records().collect()["player_1_found"].to_list()[:3] == [None, 1001, None]


AIM = """
    class State:
        secret = array(2, seen_by="owner")
    def turn(s, p):
        s.secret[p] = 4
        aim = decide(s, p, [*range(7), "give up"], "aim")
        say(">", aim)
        win(s, int(aim == "give up" or roll(s, 8) <= 2 * abs(aim - 4)))
    @bot
    def fixed(s, p, at=setting(1, "Where it aims", high=6), extra=0):
        return at + extra
"""


def test_a_bots_parameters_are_set_saved_and_swept():
    path = write(AIM)
    assert said(path) == ["1"] and said(path, players=["fixed@at=2, extra=3", "fixed"]) == ["5"]
    assert run(path, 2, players=["fixed@at=6", "fixed"], out="run").tables["strategies"].strategy.tolist() == [
        "fixed@at=6",
        "fixed",
    ]
    assert said("run") == ["6"]
    with kit.no_jit():
        found = sim.sweep(path, 60, vary={"fixed@at": "2..6"})
    assert found.nearest == {"fixed@at": 4} and found.finding.startswith("fixed@at=4 gives the highest: 100.00%")


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        ("fixed@att=2", "no parameter 'att'. Did you mean 'at'?"),
        ("fixed@at=7", "7 is out of range"),
        ("fixed@at", "sets no parameter"),
        ("fixed@at=1,at=2", "given twice"),
        ("random@at=1", "It has none"),
    ],
)
def test_a_faulty_parameter_is_named(spec, hint):
    assert hint in complaint(run, write(AIM), players=[spec, "fixed"])


def test_a_bundled_games_strategies_take_parameters_too():
    bot = write_strategy('parameters = { late = 9 }\ndance = ["if lap >= late: throw"]')
    plain = write_strategy('dance = ["if lap >= 2: throw"]', "plain")
    odds = [sim.exact("pillar", players=[spec, "wary"]).players.win_rate[0] for spec in (f"{bot}@late=2", plain, bot)]
    assert odds[0] == odds[1] != odds[2]
    assert "from 0 to 1000" in complaint(sim.check, "brawl", players=["lookahead@rollouts=5000", "random"])


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["9", "3"], "3"),
        (["if round > 1: 3", "give-up"], "give up"),
        (["if move < 7: any with lowest max(move - secret, secret - move)"], "4"),
        (["if move <= top: any with highest move"], "5"),
    ],
)
def test_a_strategy_of_lines(lines, move):
    assert said(write(AIM), players=[write_strategy(f"parameters = {{top = 5}}\naim = {lines}"), "fixed"]) == [move]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ('aym = ["3"]', "no part 'aym'. Did you mean 'aim'?"),
        ('aim = ["give-op"]', "Did you mean 'give-up'?"),
        ('aim = ["if rival_secret > 1: 3"]', "cannot see 'rival_secret'"),
    ],
)
def test_a_faulty_line_is_named(text, hint):
    assert hint in complaint(run, write(AIM), players=[write_strategy(text), "fixed"])


@pytest.mark.parametrize(
    ("line", "card"),
    [
        ("owl", "Owl"),
        ("beast with lowest cost", "Rat"),
        ("any card with highest cost", "Gem"),
        ("if card in deck = 2: any", "Owl"),
        ("if owned gem: rat", "pass"),
    ],
)
def test_lines_pick_cards(line, card):
    path = game(
        'def turn(s, p):\n    move = decide(s, p, [*kinds_in(s, s.deck), "pass"])\n    say(">", move)\n    tie(s)\n'
    )
    assert said(path, players=[write_strategy(f'turn = ["{line}", "pass"]'), "random"]) == [card]


def test_a_game_may_import_its_own_files_which_are_saved_with_it():
    write("class State:\n    pot = number()\n", "fields.py")
    write('def bet(s, p):\n    s.pot = decide(s, p, ["all"])\n    say(">", s.pot)\n    return 1\n', "betting.py")
    path = write("from fields import State\nimport betting\ndef turn(s, p):\n    win(s, betting.bet(s, p))\n")
    assert run(path, 2, out="run").players.wins[1] == 2
    Path("betting.py").write_text(Path("betting.py").read_text().replace("return 1", "return 1 // 0"))
    assert complaint(run, path).startswith("betting.py, line 5: ")
    assert "before an edit of your own game" in complaint(
        run,
        write("from fields import State\ndef turn(s, p):\n    win(s, decide(s, p, [1]))\n"),
        3,
        out="run",
        resume=True,
    )
    shutil.move("run", "elsewhere/run")
    assert said("elsewhere/run") == ["all"]
    write("import game\n", "fields.py")
    assert "imports this file too" in complaint(run, path)


def test_messages_name_the_real_fault():
    assert "'knock-out' can have only small letters, digits and _. Write 'knock_out'" in complaint(
        run, write('ENDINGS = ("knock-out",)\ndef turn(s, p): pass')
    )
    assert run(write("class State:\n    hand = array(2)\ndef turn(s, p):\n    win(s, s.hand[0])")).players.wins[0] == 1


@pytest.mark.slow
def test_a_co_operative_game_with_a_clock_has_a_shared_curve_and_exact_odds():
    path = write("""
        PLAYERS = seats(2, teams=1)
        CURVE = "clock"
        class Settings:
            max_rounds = setting(3)
        class State:
            clock = number()
        def turn(s, p):
            if roll(s, 4) == 1:
                win(s, p)
        def end_round(s):
            s.clock += 1
            if s.clock == s.max_rounds:
                lose(s)
    """)
    assert list(sim.exact(path).players.win_rate) == pytest.approx([1 - 0.75**6] * 2)
    assert set(sim.run(path, 50).tables["curve"].group) == {"all"}
    assert sim.sweep(path, 50, vary={"max_rounds": [1, 2]}).metric == "player_1.win_rate"
