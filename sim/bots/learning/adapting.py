"""`expert` on other cards or settings than it was trained on: it trains on from there, for a fixed number of games."""

import json
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from sim.base import arguments
from sim.base.files import cache_folder, forget_oldest, read_checked, write_checked
from sim.base.hashing import digest
from sim.base.notices import notice, progress
from sim.base.shell import command_line
from sim.bots.learning.network import MOST_MOVED, MOST_STEP
from sim.bots.learning.sparring import stronger_scripts
from sim.bots.learning.strategy_file import FORMAT, Header, as_file, header_of, weights_of
from sim.bots.learning.training import Training
from sim.bots.learning.workers import TrainingSetup
from sim.compile.jit import with_jit
from sim.compile.meaning import outline_of
from sim.contract.game import Match
from sim.frontend.languages.players import EXPERT
from sim.running.code_hash import code_hash
from sim.sheets.cell_types import kind_of
from sim.sheets.formats.toml_file import WEIGHTS, TomlFile
from sim.sheets.rows.table_spec import LABELS

_NO_MATTER = set(LABELS) - {"id"}
# Of the usual training.
_ADAPTING_SHARE = 12
_UNASKED_SHARE = 3
_KEPT = 200
_HASTY = 1_600_000  # With no more decisions than this to adapt in, a bot needs its full pace.
_MOST_LEISURE = 4.0


@lru_cache(64)
def _outline(rules: str) -> str:
    return outline_of(rules, True)


def _hash_of(match: Match, cards: Iterable[Mapping[str, Any]]) -> str:
    rules = [_outline(file.text) for file in match.game.source.files] if match.game.source else []
    unused = match.content.settings.if_unstored.items()
    settings = {name: value for name, value in match.settings().items() if (name, value) not in unused}
    described = [sorted(json.dumps(card, default=str) for card in cards), settings, len(match.players)]
    return digest(json.dumps([*described, rules + match.inferred_sight()], sort_keys=True, default=str), 16)


def trained_on(match: Match) -> str:
    """A hash of the cards in any order, the settings, the number of players and a designer's rules."""
    return _hash_of(match, (row.card.model_dump(exclude=_NO_MATTER) for row in match.content.rows))


def _numbers_and_rest(match: Match) -> tuple[list[int], str]:
    """Return the cards' numbers that training moves, and a hash of all else."""
    numbers: list[int] = []
    rest = []
    for row in sorted(match.content.rows, key=lambda row: row.card.id):
        card = row.card.model_dump(exclude=_NO_MATTER)
        for name in (name for name in card if name != "copies"):
            resources = getattr(kind_of(row.spec.model, name), "resources", None)
            if resources or type(card[name]) is int:
                numbers += resources.amounts(card[name]) if resources else [card[name]]
                card[name] = "a number"
        rest.append(card)
    return numbers, _hash_of(match, rest)


def is_at_home(header: Header, match: Match) -> bool:
    """Whether a bot was trained on this match, or on games that were varied as far as to it."""
    if header.trained_on == trained_on(match):
        return True
    numbers, rest = _numbers_and_rest(match) if header.varied_on else ([], "none")
    moved = [(old, new) for old, new in zip(header.numbers, numbers, strict=False) if old != new]
    # Training never moves a 0, which may stand for a blank.
    is_near = len(moved) <= MOST_MOVED and all(old and abs(new - old) <= MOST_STEP for old, new in moved)
    return rest == header.varied_on and is_near


def header_for(match: Match, training: Training) -> Header:
    games = training.games * min(training.usual_work / max(training.work, 1), 1) / _ADAPTING_SHARE
    is_varied = training.setup.varies or training.setup.inputs.meets_all_numbers
    numbers, rest = _numbers_and_rest(match) if is_varied else ([], "")
    return Header(
        format=FORMAT,
        about=f"Plays as it learned in {training.games:,} games against itself.",
        game=match.game.name,
        trained_on=trained_on(match),
        games=training.games,
        adapting_games=max(int(float(f"{games:.2g}")), 1),
        decisions_a_game=round(training.decisions_a_game),
        beaten_by=[],
        mixes=training.setup.mixes,
        numbers=numbers,
        varied_on=rest,
        plans=training.plans(),
    )


@lru_cache(8)
def _parsed(text: str) -> TomlFile:
    return TomlFile(EXPERT, text, tomllib.loads(text))


def _games_for(header: Header | None) -> tuple[int | None, float]:
    """How long it trains: for so many games, or else for a share of the usual work."""
    return header.adapting_games if header else None, 1 / _UNASKED_SHARE


def _trained(
    match: Match, file: TomlFile, header: Header | None, setup: TrainingSetup, seed: int, length: int
) -> TomlFile:
    games, share = _games_for(header)
    games = games and games * length
    decisions = header.adapting_games * header.decisions_a_game if header and not setup.learners else 0
    leisure = min(max(decisions / _HASTY, 1.0), _MOST_LEISURE)
    # A bot that draws its moves by chance plays worse once it is softened, and a short training does not undo that.
    softening = min(decisions / _HASTY, 1.0) ** 2 if setup.mixes and not setup.learners else 1.0
    with progress(f"Training {EXPERT}", games) as advance:
        weights = weights_of(file) if header else None
        training = Training(setup, weights, seed, arguments.threads(None), games, share, leisure, softening)
        shown = 0
        for _ in training.stages():
            advance(training.games - shown)
            shown = training.games
    new = header_for(match, training)
    if header:
        new = header.model_copy(
            update=new.model_dump(include={"format", "trained_on", "decisions_a_game", "mixes", "numbers", "varied_on"})
        )
        return as_file(new, training.weights, EXPERT)
    beaten_by = stronger_scripts(match, as_file(new, training.weights, EXPERT))
    return as_file(new.model_copy(update={"beaten_by": beaten_by}), training.weights, EXPERT)


def trained_further(
    match: Match, file: TomlFile, setup: Callable[[], TrainingSetup], seed: int = 0, lesson: str = "", length: int = 1
) -> TomlFile:
    """Train on for `length` times the usual, or read the result from the cache. `lesson` names a special setup."""
    header = header_of(file) if WEIGHTS in file.values else None
    about = code_hash(), trained_on(match), _games_for(header), seed, lesson, length, file.text
    key = digest(repr(about), 24)
    if kept := read_checked(path := cache_folder() / f"{EXPERT}-{key}.trained"):
        return _parsed(kept.decode())
    with with_jit():
        new = _trained(match, file, header, setup(), seed, length)
    with suppress(OSError):
        write_checked(path, new.text.encode())
        forget_oldest(path.parent, "*.trained", _KEPT)
    return new


def adapted(match: Match, file: TomlFile, setup: Callable[[], TrainingSetup]) -> TomlFile:
    if WEIGHTS not in file.values:
        command = command_line(["brawlsim", "train", match.game.address or match.game.name])
        notice(f"`{EXPERT}` plays this game after only a short training. To make it stronger, run `{command}`.")
    elif is_at_home(header := header_of(file), match):
        return file
    else:
        notice(
            f"`{EXPERT}` was trained on other cards, settings or rules, so it first gets "
            f"{header.adapting_games:,} games of practice with yours."
        )
    return trained_further(match, file, setup)
