"""Bots in Python for the bundled games. Each must play just as the strategy file that says the same."""

from pathlib import Path

import pytest

import sim
from sim import kit
from tests.helpers import complaint, write_strategy

pytestmark = pytest.mark.slow


def write_bot(text):
    Path("mine.py").write_text(text, encoding="utf-8")
    return "mine.py"


def games_of(game, bot, other, games=400):
    return sim.run(game, games, players=[bot, other]).records().collect()


@pytest.mark.parametrize(
    ("game", "other", "lines", "python"),
    [
        (
            "brawl",
            "hoarder",
            'turn = ["if health < 5: drink 2", "if health >= 5: luck"]\nattack = ["mean_damage - target\'s health"]',
            """
def _thirsty(health):
    return health < 5
def turn(health):
    return "drink 2" if _thirsty(health) else "luck"
def attack(mean_damage, left="target's health"):
    return mean_damage - left
""",
        ),
        (
            "qi",
            "reader",
            'declare = ["if lead > 0: defend", "if lead <= 0: on 1 in 3: attack"]\norder = ["first"]',
            'order = ["first"]\nDEFENDS = (0, 0, 0, 0, 1, 1, 1)\n'
            'def declare(lead: int):\n    return "defend" if DEFENDS[lead + 3] else "on 1 in 3: attack"',
        ),
        (
            "pillar",
            "wary",
            'dance = ["if lap = 2: throw"]',
            'def dance(lap):\n    if lap == 2:\n        return "throw"',
        ),
        (
            "fudge",
            "balanced",
            'action = ["if margin > 1: attack"]',
            'def action(margin):\n    if margin > 1: return "attack"',
        ),
        (
            "uprising",
            "tactician",
            'action = ["attack"]\nfoe = ["-target_health"]',
            'def action():\n    return "attack"\ndef foe(target_health):\n    return -target_health',
        ),
    ],
    ids=lambda value: value if value.isalpha() else "",
)
def test_it_plays_as_the_same_lines_do(game, other, lines, python, capsys):
    expected = games_of(game, write_strategy(lines), other)
    capsys.readouterr()
    assert games_of(game, write_bot(python), other).equals(expected)
    assert f"Compiling {game}" not in capsys.readouterr().err
    assert not games_of(game, other, other).equals(expected)


def test_a_memory_is_a_players_own_and_lasts_one_game():
    bot = write_bot(
        "def dance(lap, memory):\n    memory[0] = max(memory[0], lap)\n    if memory[0] > lap: return 'throw'"
    )
    assert sim.run("pillar", 300, players=[bot] * 2).endings["dance_throw"] == 0
    write_bot("def dance(memory):\n    memory[0] += 1\n    if memory[0] == 1:\n        return 'throw'")
    first_lap = write_strategy('dance = ["if lap = 1: throw"]')
    result = sim.run("pillar", 20_000, players=[bot] * 2)
    odds = sim.exact("pillar", players=[first_lap] * 2).endings["dance_throw"]
    assert abs(result.endings["dance_throw"] / 20_000 - odds) < 4 * (odds * (1 - odds) / 20_000) ** 0.5
    assert "a bot has a memory" in complaint(sim.exact, "pillar", players=[bot] * 2)
    with kit.no_jit():
        plain = sim.run("pillar", 30, players=[bot] * 2)
    assert plain.players.equals(sim.run("pillar", 30, players=[bot] * 2).players)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("def dance(lap):\n    return 'throw' if lap > 1 else 0", "line 1: in 'def dance(lap):', it returned a number"),
        ("def danse(lap):\n    return 'throw'", "line 1: a strategy has no part 'danse'. Did you mean 'dance'?"),
        ("def dance(lapp):\n    return 'throw'", "line 1: in 'lapp', 'lapp' is not a word of this list."),
        ("def dance(lap):\n    return 'thro'", "line 2: in 'thro', 'thro' does not belong in this list."),
        (
            "def dance(lap):\n    return 1",
            "line 1: in 'dance', the function must return one of up to 64 lines, written out",
        ),
        (
            "def dance(lap):\n    return 'throw' if lop else 'hold'",
            "line 2: in 'return 'throw' if lop else 'hold'', nothing is named 'lop'",
        ),
        (
            "def dance(lap):\n    return 'throw' if 1 / (lap - 1) else 'hold'",
            "line 2: in 'return 'throw' if 1 / (lap - 1) else 'hold'', it divides by 0",
        ),
    ],
)
def test_its_mistakes(text, said):
    assert complaint(sim.check, "pillar", players=[write_bot(text), "wary"]).startswith(f"mine.py, {said}")
