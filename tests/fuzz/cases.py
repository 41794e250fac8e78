"""A case is made from its number alone. It ends in games that are sound, or in a clear refusal."""

import faulthandler
import re
import shutil
import sys
from pathlib import Path
from random import Random

import sim
from sim.bundled_games import NAMES
from sim.loading.prepare import prepare
from sim.loading.registry import find_game
from tests.fuzz import decks, invariants, lines, mangling, own_games, saving

PATIENCE = 300  # Seconds, enough to compile a kernel.
OWN = "own"  # Stands for the games that designers write.
_OWN_SHARE = 3
GAMES = (*NAMES, *[OWN] * _OWN_SHARE)
KINDS = ("csv", "cells", "xlsx", "ods", "rules", "strategy", "line", "ability", "valid", "valid")
_ABILITY_WORDS = [*lines.BRAWL_WORDS, *lines.WHOM, *" ".join(lines.EFFECTS).split(), "on attack:", "influence0"]


def named(number):
    """The game and the kind. Only the brawl has abilities, and the others get another line in their place."""
    game = GAMES[number % len(GAMES)]
    turn = number // len(GAMES)
    if game == OWN:
        return game, own_games.KINDS[(turn * _OWN_SHARE + number % _OWN_SHARE) % len(own_games.KINDS)].__name__
    kind = KINDS[turn % len(KINDS)]
    return game, "line" if kind == "ability" and game != "brawl" else kind


def files_of(rng, made, kind):
    if kind == "ability":
        row = rng.choice([row for table in made.tables.values() for row in table])
        row["abilities"] = mangling.sentence(rng, row["abilities"], _ABILITY_WORDS)
    if kind == "line":
        texts = next(iter(made.bots[0].values()))
        texts[0] = mangling.sentence(rng, texts[0], list(decks.WORDS[made.game]))
    grids = {spec.name: saving.grid_of(spec, made.tables[spec.name]) for spec in find_game(made.game).schema.tables}
    victim, way = rng.choice(list(grids)), rng.random()
    if kind == "cells" or (kind in ("xlsx", "ods") and way < 0.25):
        grids[victim] = mangling.grid(rng, grids[victim])
    files = {}
    for name, values in {"rules": made.rules, "bot0": made.bots[0], "bot1": made.bots[1]}.items():
        text = saving.toml_text(values)
        mangled = (kind, name) in (("rules", "rules"), ("strategy", "bot0"))
        files[f"{name}.toml"] = mangling.toml(rng, text) if mangled else text.encode()
    if kind in ("xlsx", "ods"):
        parts = (saving.xlsx_parts if kind == "xlsx" else saving.ods_parts)(grids)
        book = saving.zipped(mangling.xml(rng, parts) if 0.25 <= way < 0.8 else parts)
        return files | {f"{made.game}.{kind}": mangling.raw(rng, book) if way >= 0.8 else book}
    files |= {f"{name}.csv": saving.csv_text(grid).encode() for name, grid in grids.items()}
    if kind == "csv":
        text = saving.csv_text(grids[victim], rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"]))
        files[f"{victim}.csv"] = mangling.raw(rng, text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1251"])))
    return files


def assert_clear(error):
    """Each fault names a file or an option, is a whole sentence of a readable length, and is in our own words."""
    assert error.problems
    for problem in error.problems:
        assert problem.place.source.startswith(("deck", "--player")), problem
        assert problem.message.endswith((".", "?")) or "Its header:" in problem.message, problem
        assert len(str(problem)) < 2000, problem
        # A library's words may be an aside in a message about a file that nobody should edit.
        own_words = re.sub(r"(?<=was edited) \(.*\)", "", problem.message)
        assert not re.search("Value error|Input should|object at 0x|recursion|int_max_str", own_words), problem


def _bundled_case(number):
    rng = Random(number)
    game, kind = named(number)
    made = decks.material(rng, game)
    for name, content in files_of(rng, made, kind).items():
        Path("deck", name).write_bytes(content)
    players = [f"{team}{':' * bool(team)}deck/bot{p % 2}.toml" for p, team in enumerate(made.teams)]
    match = prepare(game, "deck", players=players)
    if any(getattr(side, "optimal", False) for side in getattr(match, "sides", ())):
        return "read"
    invariants.play(match, number)
    # Listing a small game's positions takes a hundred times as long as the rest of a case.
    if kind == "valid" and rng.random() < (0.01 if game in ("pillar", "qi") else 0.2):
        invariants.replay(match, number)
    if kind == "valid" and rng.random() < 0.01:
        invariants.assert_adds_up(sim.run(game, 5, cards="deck", players=players, seed=number, threads=1))
    return "played"


def _outcome(number):
    game, kind = named(number)
    shutil.rmtree("deck", ignore_errors=True)
    Path("deck").mkdir()
    try:
        return getattr(own_games, kind)(Random(number)) if game == OWN else _bundled_case(number)
    except sim.BadInput as error:
        assert kind != "valid", f"valid material was refused: {error}"
        assert_clear(error)
        return "refused"


def run_case(number):
    """In the folder `deck` here, where its files stay. A hang ends the process, since nothing can stop a kernel."""
    faulthandler.dump_traceback_later(PATIENCE, exit=True, file=sys.__stderr__)
    try:
        return _outcome(number)
    except Exception as error:
        error.add_note(f"To rerun this case alone: python -m tests.fuzz 1 --first {number}")
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()
