"""From a game's name and a user's options to a match that is ready to play."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib import import_module
from os import PathLike

from sim.content.loading import PathArg, load_content
from sim.content.players import read_players
from sim.content.problems import Problems, hint, quoted, refusal
from sim.engine.contract import Game, Match
from sim.games import NAMES


def find_game(name: str) -> Game:
    if (key := str(name).casefold()) not in NAMES:
        raise refusal("GAME", f"there is no game {quoted(name)}. {hint(key, NAMES)}")
    game: Game = import_module(f"sim.games.{key}.game").GAME
    return game


def build_match(
    game: Game,
    cards: PathArg | None,
    changes: Mapping[str, object] | None,
    players: Sequence[PathArg] | None,
    problems: Problems,
) -> Match:
    content = load_content(game.name, game.schema, cards, changes or {}, problems)
    specs = [players] if isinstance(players, str | PathLike) else players or game.default_players(content)
    match = game.match(game, content, read_players(game.name, specs, problems), problems)
    match.check_seating(problems)
    return match


def prepare(
    name: str,
    cards: PathArg | None = None,
    changes: Mapping[str, object] | None = None,
    players: Sequence[PathArg] | None = None,
) -> Match:
    problems = Problems()
    match = build_match(find_game(name), cards, changes, players, problems)
    problems.raise_any()
    return match


def content_hash(match: Match) -> str:
    """Of the cards, settings and strategies as they were understood, whatever files they came in."""
    cards = [row.card.model_dump() for row in match.content.rows]
    players = [(player.who, player.file.values | {"about": ""}) for player in match.players]
    described = json.dumps([cards, match.settings(), players], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:12]
