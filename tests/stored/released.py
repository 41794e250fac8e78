"""What a release plays and offers, described through its public interface alone.

The files in `0.1.0/` were written by running this module on that release. They pin it, and are never regenerated.
"""

import hashlib
import inspect
import json
import shutil
import sys
from pathlib import Path

from typer.main import get_command

import sim
import sim.kit
from sim.cli.main import app

HERE = Path(__file__).parent
RELEASE = HERE / "0.1.0"
_GAMES = 200
_ODD_TABLES = [
    ("brawl", ["bots/brawl-coins.toml"] * 8, {"opening_cards": 4}),
    ("brawl", ["bots/brawl-coins.toml", "billy-bones:lookahead"], {"dice": 8, "empty_gang": "blocks"}),
    ("brawl", ["bots/patient.py", "hit-hardest"], {}),
    ("pillar", ["shatterhand:optimal", "blade:closer"], {"places": 6, "lost_tomahawk": "disarms"}),
    ("qi", ["bots/qi-coins.toml"] * 2, {"surprise_percent": 30, "target_shield_percent": 30}),
    ("qi", ["pack-mother+veteran:bots/qi-coins.toml", "hothead+warden+trickster:bots/qi-coins.toml"], {}),
    ("qi", ["half-wolf+grey-beast:bots/qi-coins.toml", "spent-scout+warden:survivor"], {"scenario": "day"}),
    ("fudge", ["bots/fudge-coins.toml", "rescuer"], {"scenario": "ambush", "will_rolls": True}),
    ("fudge", ["opportunist", "bots/fudge-coins.toml"], {"scenario": "encircled", "spend": "either"}),
    ("uprising", ["smuggler+slicer+star-maiden+void-witch:bots/uprising-coins.toml", "breakout:saboteur"], {}),
    ("uprising", ["beastmaster+chimera+elementalist+vanguard:saboteur", "wilds:bots/uprising-coins.toml"], {}),
    ("pig.py", ["hold-at-20", "random"], {}),
    ("pig.py", ["bots/bold.py", "hold-at-20"], {"goal": 60}),
    ("skirmish.py", ["any-card"] * 2, {}),
]


def unpack():
    """Puts the release's decks, strategies and programs in the working folder."""
    for folder in (HERE / "1", RELEASE):
        shutil.copytree(folder, ".", dirs_exist_ok=True)


def tables():
    """Each bundled bot against its like and against the default, and then tables that reach the rarer rules."""
    for folder in sorted((HERE / "1" / "strategies").iterdir()):
        default = sim.games(folder.name).games[0]["default_players"]
        for bot in sorted(path.stem for path in folder.iterdir()):
            yield folder.name, [bot] * len(default), {}
            if bot != default[0]:
                yield folder.name, [bot, *default[1:]], {}
    yield from _ODD_TABLES


def played(game, players, changes):
    result = sim.run(game, _GAMES, players=players, set=changes, seed=12)
    ends = result.records().collect()["winner", "ending", "rounds"].rows()
    return {
        "wins": result.players.wins.tolist(),
        "games": hashlib.sha256(json.dumps(ends).encode()).hexdigest()[:16],
        "content_hash": result.content_hash,
    }


def games(only=None):
    return {json.dumps(table): played(*table) for table in tables() if only in (None, table[0])}


def flags():
    commands = get_command(app).commands
    return {
        name: {
            flag: {"repeatable": bool(option.multiple), "switch": bool(getattr(option, "is_flag", False))}
            for option in command.params
            for flag in option.opts
            if flag.startswith("-")
        }
        for name, command in commands.items()
    }


def _parameters(function):
    return [
        [name, one.kind.name, None if one.default is one.empty else repr(one.default)]
        for name, one in inspect.signature(function).parameters.items()
    ]


def signatures():
    public = {
        f"{module.__name__}.{name}": getattr(module, name) for module in (sim, sim.kit) for name in module.__all__
    }
    public |= {f"Result.{name}": getattr(sim.Result, name) for name in ("plot", "records", "replay", "to_dict")}
    return {name: _parameters(value) if inspect.isfunction(value) else [] for name, value in public.items()}


def _keys(value, path=""):
    """The path of every key. The rows of a table share theirs."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")


ANSWERS = {
    "games": sim.games,
    "init": lambda: sim.init("new"),
    "check": lambda: sim.check("pillar"),
    **{f"run {game}": lambda game=game: sim.run(game, 50) for game in ("brawl", "pillar", "qi", "fudge", "uprising")},
    **{f"run {game}": lambda game=game: sim.run(game, 50) for game in ("pig.py", "skirmish.py")},
    **{f"exact {game}": lambda game=game: sim.exact(game) for game in ("pillar", "qi", "fudge")},
    "load": lambda: sim.load("runs/brawl"),
    "replay": lambda: sim.replay("brawl", 3),
    "power brawl": lambda: sim.power("brawl", 500),
    "power qi": lambda: sim.power("qi", 500, strategies=["none"]),
    "compare": lambda: sim.compare("brawl", 200, change={"billy-bones.vigor": 11}),
    "sweep": lambda: sim.sweep("pillar", 200, vary={"laps": "1..2"}),
    "rulings": lambda: sim.rulings("pillar", 200),
    "tournament": lambda: sim.tournament("pillar", 200),
    "exploit": lambda: sim.exploit("fudge", 2000, out="found.toml"),
    "tune": lambda: sim.tune("skirmish.py", 5000, out="tuned"),
    "report": lambda: sim.report("pillar", 200),
    "gate": sim.gate,
}


def shape_of(name):
    """The keys of an answer's JSON, and the attributes of the Python object."""
    answer = ANSWERS[name]()
    return {
        "keys": sorted(set(_keys(answer.to_dict()))),
        "attributes": [attribute for attribute in dir(answer) if not attribute.startswith("_")],
    }


if __name__ == "__main__":
    unpack()
    if sys.argv[1] == "games":
        found = games(*sys.argv[2:])
    else:
        found = {"flags": flags(), "signatures": signatures(), "answers": {name: shape_of(name) for name in ANSWERS}}
    print(json.dumps(found, indent=1))
