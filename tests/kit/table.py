"""Small games with zones, played in plain Python, so that a test costs no compile."""

import re
import textwrap
from pathlib import Path

import sim
from sim import kit

CARDS = """name,qty,type,cost,text
Rat,3,beast,1,
Owl,2,beast,2,
Gem,1,loot,5,
"""
ZONES = """
    deck = shared_zone(seen_by="nobody", cards="cards", refill="pile")
    pile = shared_zone()
    hand = player_zone(seen_by="owner")
    board = player_zone()
"""


def game(rules, zones=ZONES, cards=CARDS, columns="", name="game"):
    """A game that is `rules` and little else. Without a `turn`, it ends in a tie."""
    head = f"from sim.kit import *\nclass Cards:\n    type = word()\n    cost = column(0, 9)\n    {columns}\n"
    head += f"class State:{zones}"
    text = textwrap.dedent(rules)
    Path(f"{name}.py").write_text(
        head + text + ("" if re.search("def turn|def end_round|@phase", text) else "\ndef turn(s, p): tie(s)\n"),
        "utf-8",
    )
    Path("cards", name).mkdir(parents=True, exist_ok=True)
    Path("cards", name, "cards.csv").write_text(cards, "utf-8")
    return f"{name}.py"


def said(path, number=0, **options):
    """What the rules said after a `>`."""
    with kit.no_jit():
        lines = sim.replay(path, number, **options).lines
    return [line.partition("> ")[2] for line in lines if line.strip().startswith("> ")]


def run(path, games=1, **options):
    with kit.no_jit():
        return sim.run(path, games, **options)
