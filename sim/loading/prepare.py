"""From a game's name and a user's options to a match that is ready to play."""

import os
from collections.abc import Mapping, Sequence
from os import PathLike

from sim.base.arguments import PathArg
from sim.base.errors import Problems
from sim.base.files import user_path
from sim.bundled_games import NAMES
from sim.content.loading import load_content
from sim.content.players import read_players
from sim.contract.game import Game, Match
from sim.loading.matches import seated, varied
from sim.loading.registry import find_game
from sim.loading.saved_run import MANIFEST, SavedRun


def is_saved_run(game: PathArg) -> bool:
    return str(game).casefold() not in NAMES and os.path.isfile(user_path(game) / MANIFEST)  # noqa: PTH113


def prepare(
    name: PathArg,
    cards: PathArg | None = None,
    changes: Mapping[str, object] | None = None,
    players: Sequence[PathArg] | None = None,
) -> Match:
    problems = Problems()
    if is_saved_run(name):
        match = SavedRun(name).match
        if cards is None and not changes and not players:
            return match
        specs, game = _specs(players), match.game
        chosen = read_players(game.catalog(), specs, problems) if specs else None
        content = None if cards is None else load_content(game.name, game.schema, cards, {}, problems)
        problems.raise_any()
        return varied(match, changes, players=chosen, content=content, what_if=False)
    match = build_match(find_game(name), cards, changes, players, problems)
    problems.raise_any()
    return match


def build_match(
    game: Game,
    cards: PathArg | None,
    changes: Mapping[str, object] | None,
    players: Sequence[PathArg] | None,
    problems: Problems,
) -> Match:
    content, specs = load_content(game.name, game.schema, cards, changes or {}, problems, game.home), _specs(players)
    return seated(game, content, read_players(game.catalog(), specs, problems) if specs else None, problems)


def _specs(players: Sequence[PathArg] | None) -> Sequence[PathArg] | None:
    return [players] if isinstance(players, str | PathLike) else players
