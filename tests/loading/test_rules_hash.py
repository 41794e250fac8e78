"""What `--resume` minds, and the reason that it gives."""

import ast
import shutil
from pathlib import Path

import pytest

import sim
from sim import kit
from sim.compile import meaning
from sim.loading.prepare import prepare
from sim.loading.rules_hash import rules_hash
from tests.helpers import LOOPING_PIG, PIG, ROOT, complaint, python

pytestmark = pytest.mark.slow

HASH = """
from sim.loading.prepare import prepare
from sim.loading.rules_hash import rules_hash

print(rules_hash(prepare("fudge")))
"""


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def parts_that_change(change):
    """In a copy of Brawlsim."""
    shutil.copytree(ROOT / "sim", "copy/sim", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in ("cards", "strategies"):
        shutil.copytree(ROOT / folder, Path("copy", folder))
    change()
    done = python("-c", HASH, PYTHONPATH=str(Path("copy").absolute()))
    assert done.returncode == 0, done.stderr
    ours = rules_hash(prepare("fudge"))._asdict()
    return [
        name
        for (name, part), theirs in zip(ours.items(), done.stdout.strip().split("-"), strict=True)
        if part != theirs
    ]


@pytest.mark.parametrize(
    ("path", "old", "new", "parts"),
    [
        ("sheets/formats/archives.py", "\ndef ", "\n# A comment.\ndef ", []),
        ("bundled_games/fudge/rules/fudge.py", '"""F12."""', '"""Rule F12."""  # A comment.', []),
        ("bundled_games/fudge/tables.py", "\ndef ", "\nUNUSED = 1\ndef ", []),
        ("bundled_games/qi/rules/qi_bout.py", "s.bout_round += 1", "s.bout_round += 2", []),
        ("bundled_games/fudge/rules/fudge.py", "s.cap[i] += change", "s.cap[i] -= change", ["python", "engine"]),
        ("core/dice.py", "0x5851F42D", "0x5851F42F", ["engine"]),
        ("kit/fighter_match.py", "s.side[:count] = sides", "s.side[:count] = sides[::-1]", ["engine"]),
    ],
)
def test_it_follows_only_the_code_that_decides_the_games(path, old, new, parts):
    assert parts_that_change(lambda: edit(f"copy/sim/{path}", old, new)) == parts


@pytest.mark.parametrize(("step", "parts"), [("1", []), ("2", ["engine"])])
def test_code_that_has_moved_still_counts(step, parts):
    def move():
        shutil.copy("copy/sim/core/loop.py", "copy/sim/moved.py")
        edit("copy/sim/moved.py", "s._turns_played += 1", f"s._turns_played += {step}")
        edit("copy/sim/kit/kernel/machine.py", "sim.core.loop", "sim.moved")

    assert parts_that_change(move) == parts


def test_a_part_that_a_later_python_adds_to_the_syntax_changes_nothing(monkeypatch):
    text = "class State:\n    x = array(1)"
    before = meaning.outline_of(text)
    fields = ast.iter_fields
    monkeypatch.setattr(
        ast, "iter_fields", lambda node: [("params_to_come", []), ("default_to_come", None), *fields(node)]
    )
    assert meaning.outline_of(text) == before != meaning.outline_of(text.replace("1", "2"))


@pytest.mark.parametrize("game", ["brawl", "fudge", "uprising", PIG])
def test_it_is_the_same_with_the_jit_off(game):
    with kit.no_jit():
        plain = rules_hash(prepare(game))
    assert plain == rules_hash(prepare(game))


def test_a_designers_remarks_do_not_stop_a_resume_and_his_rules_do():
    shutil.copy(LOOPING_PIG, "pig.py")
    Path("bold.py").write_text("from sim.kit import bot\n@bot\ndef bold(s, p):\n    return int(s.pot >= 30)\n")
    options = {"players": ["bold.py", "random"], "out": "run", "resume": True}
    sim.run("pig.py", 10, **options)
    edit("pig.py", "holds, and has", "stops at")
    edit("bold.py", "@bot", "# A comment.\n@bot")
    assert sim.run("pig.py", 20, **options).games == 20
    edit("bold.py", "30", "31")
    assert "before an edit of your own game or bot" in complaint(sim.run, "pig.py", 30, **options)


def test_the_labels_of_moves_are_no_rules():
    shutil.copy(ROOT / "docs/examples/noughts.py", ".")
    before = rules_hash(prepare("noughts.py"))
    edit("noughts.py", "{ROWS[cell // 3]} {COL", "the {ROWS[cell // 3]}, {COL")
    assert rules_hash(prepare("noughts.py")) == before
