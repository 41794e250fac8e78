"""From a game's name and a user's options to a match that is ready to play."""

import hashlib
import json
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike

from sim.base.arguments import PathArg
from sim.base.errors import Problems
from sim.base.files import user_path
from sim.bundled_games import NAMES
from sim.content.loading import Content, changed, load_content
from sim.content.players import Player, read_players
from sim.contract.game import Game, Match
from sim.loading.registry import find_game


def is_saved_run(game: PathArg) -> bool:
    return str(game).casefold() not in NAMES and os.path.isfile(user_path(game) / "manifest.json")  # noqa: PTH113


def _specs(players: Sequence[PathArg] | None) -> Sequence[PathArg] | None:
    return [players] if isinstance(players, str | PathLike) else players


def build_match(
    game: Game,
    cards: PathArg | None,
    changes: Mapping[str, object] | None,
    players: Sequence[PathArg] | None,
    problems: Problems,
) -> Match:
    content, specs = load_content(game.name, game.schema, cards, changes or {}, problems, game.home), _specs(players)
    return seated(game, content, read_players(game.catalog(), specs, problems) if specs else None, problems)


def seated(game: Game, content: Content, players: Sequence[Player] | None, problems: Problems) -> Match:
    seats = players or read_players(game.catalog(), game.default_players(content), problems)
    match = game.match(game, content, seats, problems)
    match.chosen = players
    match.check_seating(problems)
    return match


def varied(
    match: Match,
    changes: Mapping[str, object] | None = None,
    *,
    option: str = "--set",
    players: Sequence[Player] | None = None,
    content: Content | None = None,
    what_if: bool = True,
) -> Match:
    """The match with further changes, or other players or content. Raises `BadInput`."""
    problems = Problems()
    content = replace(changed(content or match.content, changes or {}, option, problems), what_if=what_if)
    problems.raise_any()
    other = seated(match.game, content, players or match.chosen, problems)
    problems.raise_any()
    return other


def playing(match: Match, specs: Sequence[str]) -> list[Player]:
    """A player for each seat. One that names no card keeps the seat's own."""
    problems = Problems()
    players = read_players(match.game.catalog(), specs, problems)
    problems.raise_any()
    seats = [*match.players, *players[len(match.players) :]]
    return [
        replace(new, who=old.who, spec=f"{old.who}:{new.spec}") if old.who and not new.who else new
        for new, old in zip(players, seats, strict=False)
    ]


def command_for(match: Match, command: str, *words: object) -> str:
    """The command line that comes to this match."""
    line = ["brawlsim", command, match.game.address or match.game.name, *map(str, words)]
    if match.content.path is not None:
        line += ["--cards", match.content.path]
    line += [word for key, value in match.content.changes.items() for word in ("--set", f"{key}={value}")]
    return shlex.join(line + [word for player in match.chosen or () for word in ("--player", player.spec)])


def prepare(
    name: PathArg,
    cards: PathArg | None = None,
    changes: Mapping[str, object] | None = None,
    players: Sequence[PathArg] | None = None,
) -> Match:
    problems = Problems()
    if is_saved_run(name):
        from sim.loading.saved_run import SavedRun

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


def content_hash(match: Match) -> str:
    """Of the cards, settings and strategies as they were understood, whatever files they came in."""
    cards = [row.card.model_dump() for row in match.content.rows]
    players = [(player.who, player.file.values | {"about": ""}) for player in match.players]
    rules = [match.game.source.digest] if match.game.source else []
    described = json.dumps([cards, match.settings(), players, *rules], sort_keys=True, default=str)
    return hashlib.sha256(described.encode()).hexdigest()[:12]
