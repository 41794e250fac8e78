"""Seating players at a match, and making other matches from it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sim.base.errors import BadInput, Mistake, Problems, quoted, refusal
from sim.base.files import bundled
from sim.base.hashing import digest
from sim.base.shell import command_line
from sim.bots.strong_bots import SeatsStrongBots
from sim.contract.game import Game, Match
from sim.frontend.languages.parameters import PARAMETERS, split_parameters
from sim.frontend.languages.players import (
    EXPERT,
    RANDOM,
    SEARCH,
    SEARCHING,
    UNTRAINED,
    Player,
    StrategyCatalog,
    read_players,
)
from sim.loading.pickling import allow_pickling
from sim.sheets.changes import target_of
from sim.sheets.formats.toml_file import WEIGHTS, TomlFile
from sim.sheets.loading import Content, changed, for_players


def _guide_of(game: Game) -> TomlFile | None:
    """Return the `expert` that the designer has trained, if any. A saved run has only the one that it kept."""
    entry = game.catalog().nameable[EXPERT]
    is_his = EXPERT in game.kept if game.kept is not None else not entry.path.is_relative_to(bundled("strategies"))
    file = entry.read(game.source) if is_his else None
    return file if file and WEIGHTS in file.values else None


def _with_script(game: Game, content: Content, player: Player) -> Player:
    """A search starts from the game's default bot, unless that picks at random or it is told to do without."""
    is_guided = player.file.values[PARAMETERS]["script"] and not player.is_settled
    player = replace(player, guide=_guide_of(game) if is_guided else None)
    name = game.default_strategy(content)
    follows = player.file.values[PARAMETERS]["script"] and name != "random"
    entry = game.catalog().nameable.get(name) if follows else None
    script = (entry or RANDOM).read(game.source)
    if WEIGHTS in script.values:
        return replace(player, script=RANDOM.read(None))
    return replace(player, script=replace(player, file=script).scripted.file)


def searcher_for(match: Match, spec: str, is_guided: bool = True) -> Player:
    """Our `search` with these parameters, even if the designer has a strategy of that name."""
    (player,) = read_players(StrategyCatalog({SEARCH: SEARCHING}), [spec], Problems())
    return _with_script(match.game, match.content, replace(player, is_settled=not is_guided))


def hinter_for(match: Match) -> Player:
    return searcher_for(match, f"{SEARCH}@rollouts=4000")


def _as_optimal(game: Game, content: Content, players: Sequence[Player]) -> Sequence[Player] | None:
    """Return the players with `optimal` for each `expert`, if it can play here and nobody has trained one."""
    catalog = game.catalog()
    entry = catalog.nameable.get(EXPERT, UNTRAINED)
    optimal = catalog.nameable.get("optimal")
    if not optimal or not (entry is UNTRAINED or entry.path.is_relative_to(bundled("strategies"))):
        return None
    with suppress(BadInput):
        if (file := optimal.read(game.source)).values.get("optimal") is True:
            seats = [replace(one, file=file, file_name=optimal.path.name) if one.adapts else one for one in players]
            (match := game.match(game, content, seats, problems := Problems())).check_seating(problems)
            problems.raise_any()
            match.verify()
            return seats
    return None


def _resolved(game: Game, content: Content, players: Sequence[Player], problems: Problems) -> Sequence[Player]:
    """What `search` and `expert` stand for depends on the content, and on who else is at the table."""
    if problems:
        return players
    seats = [_with_script(game, content, one) if one.is_plain_search else one for one in players]
    for p, one in enumerate(seats):
        if (
            one.asked.casefold() == EXPERT
            and one.file.values.get("optimal")
            and EXPERT not in game.catalog().strategies
        ):
            entry = game.catalog().nameable[EXPERT]
            seats[p] = replace(one, file=entry.read(game.source), file_name=entry.path.name)
    return (any(one.adapts for one in seats) and _as_optimal(game, content, seats)) or seats


def seated(game: Game, content: Content, players: Sequence[Player] | None, problems: Problems) -> Match:
    seats = players or read_players(game.catalog(), game.default_players(content), problems)
    content = for_players(content, len(seats), problems)
    match = game.match(game, content, _resolved(game, content, seats, problems), problems)
    match.chosen = players
    match.check_seating(problems)
    if isinstance(match, SeatsStrongBots):
        match.check_strong_bots(problems)
    allow_pickling(match)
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
    changes = dict(changes or {})
    for key in [key for key in changes if "@" in key]:
        players = _with_parameter(match, players or match.players, key, changes.pop(key), option)
    content = replace(changed(content or match.content, changes, option, problems), what_if=what_if)
    problems.raise_any()
    other = seated(match.game, content, players or match.chosen, problems)
    problems.raise_any()
    return other


def seat_with(players: Sequence[Player], key: str, option: str) -> int:
    """The first that plays the strategy of a key such as `money@limit`."""
    names = [split_parameters(player.strategy)[0] for player in players]
    wanted = key.rpartition("@")[0].strip()
    if wanted.casefold() not in map(str.casefold, names):
        raise refusal(f"{option} {key}", f"nobody here plays {quoted(wanted)}. Seat it with --player.")
    return [name.casefold() for name in names].index(wanted.casefold())


def _with_parameter(match: Match, players: Sequence[Player], key: str, value: object, option: str) -> list[Player]:
    seats = list(players)
    p = seat_with(players, key, option)
    try:
        seats[p] = seats[p].given(f"{key.rpartition('@')[2]}={value}", bool(match.game.source))
    except Mistake as mistake:
        raise refusal(f"{option} {key}", str(mistake)) from None
    return seats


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
    in_force = {target_of(key): f"{key}={value}" for key, value in match.content.changes.items()}
    line += [word for change in in_force.values() for word in ("--set", change)]
    return command_line(line + [word for player in match.chosen or () for word in ("--player", player.spec)])


def content_hash(match: Match) -> str:
    """Return a hash of the cards, settings and strategies as they were understood, whatever files they came in."""
    cards = [row.card.model_dump() for row in match.content.rows]
    players = [(player.who, player.as_data()) for player in match.as_played()]
    rules = [match.game.source.digest] if match.game.source else []
    described = json.dumps([cards, match.settings(), players, *rules], sort_keys=True, default=str)
    return digest(described, 12)
