"""From a game's name and a user's options to a match that is ready to play."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike

from sim.base.arguments import PathArg
from sim.base.errors import Problems
from sim.base.files import user_path
from sim.bundled_games import NAMES
from sim.contract.game import Game, Match
from sim.frontend.languages.players import NO_SCRIPT, StrategyCatalog, read_players
from sim.loading.matches import seated, varied
from sim.loading.registry import find_game
from sim.loading.saved_run import MANIFEST, SavedRun
from sim.sheets.loading import Content, load_content


def is_saved_run(game: PathArg) -> bool:
    return str(game).casefold() not in NAMES and os.path.isfile(user_path(game) / MANIFEST)  # noqa: PTH113


def prepare(
    name: PathArg,
    cards: PathArg | None = None,
    changes: Mapping[str, object] | None = None,
    players: Sequence[PathArg] | None = None,
    people: bool = False,
) -> Match:
    """Build the match that these options name. With `people`, a player may be `human`."""
    problems = Problems()
    if is_saved_run(name):
        match = SavedRun(name).match
        if cards is None and not changes and not players:
            return match
        specs = _specs(players)
        game = match.game
        chosen = read_players(_catalog(game, match.content, people), specs, problems) if specs else None
        content = None if cards is None else load_content(game.name, game.schema, cards, {}, problems)
        problems.raise_any()
        return varied(match, changes, players=chosen, content=content, what_if=False)
    match = build_match(find_game(name), cards, changes, players, problems, people)
    problems.raise_any()
    return match


def _catalog(game: Game, content: Content, people: bool) -> StrategyCatalog:
    """The default bot stands in for a person, so that one who plays as it does meets the very games of a run.

    A designer's bot might fail in a position that only a person comes to, so there nothing stands in.
    """
    catalog = game.catalog()
    if not people:
        return catalog
    return replace(catalog, stand_in=NO_SCRIPT if game.source else catalog.nameable[game.default_players(content)[0]])


def with_people(match: Match, specs: Sequence[str]) -> Match:
    """The same cards and settings for these players, of whom some may be `human`. No card is read again."""
    players = read_players(_catalog(match.game, match.content, True), specs, problems := Problems())
    problems.raise_any()
    return varied(match, players=players, what_if=False)


def build_match(
    game: Game,
    cards: PathArg | None,
    changes: Mapping[str, object] | None,
    players: Sequence[PathArg] | None,
    problems: Problems,
    people: bool = False,
) -> Match:
    content = load_content(game.name, game.schema, cards, changes or {}, problems, game.home)
    specs = _specs(players)
    catalog = _catalog(game, content, people)
    return seated(game, content, read_players(catalog, specs, problems) if specs else None, problems)


def _specs(players: Sequence[PathArg] | None) -> Sequence[PathArg] | None:
    return [players] if isinstance(players, str | PathLike) else players
