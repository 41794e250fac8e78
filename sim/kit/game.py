"""A designer's file as a `Game`: the contract that the bundled games also keep."""

import inspect
from collections import Counter
from functools import cache
from pathlib import Path

from pydantic import create_model

from sim.compile.layout import Seen
from sim.contract.design import Design, Stat
from sim.contract.game import Game
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.checking.word_checks import words_in
from sim.frontend.declarations.base_fields import MAX_CARDS, MAX_ROUNDS
from sim.frontend.declarations.basics import Setting
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.models import settings_model, table_spec
from sim.frontend.languages.players import CatalogEntry
from sim.frontend.python.source import Source
from sim.kit.bot_support.optimal import OPTIMAL, Solver
from sim.kit.card_set import DECKS
from sim.kit.fighter_match import FighterMatch, default_players_of, schema_of
from sim.kit.kernel.layouts import measures_of
from sim.kit.match import OwnMatch
from sim.kit.tables import make_tables, sections_for
from sim.sheets.cell_types import Name
from sim.sheets.decks import deck_lists
from sim.sheets.formats.toml_file import TomlFile
from sim.sheets.loading import Content, Schema
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.table_spec import Card, TableSpec

_MAX_ROUNDS = Setting(1000, "Rounds before a game is unfinished")
_MAX_TOKENS = Setting(40, "Room for the tokens of each kind that are in the game at once", 1, MAX_CARDS)


def _table(name: str, game: Declared, source: Source) -> TableSpec:
    columns = game.tables[name]
    words = words_in(source)
    named = [*words.of_cards, *words.tested, *(word for zone in game.zones.values() for word, _ in zone.cards)]
    named += [word for column in columns.values() for word in column.words]
    return table_spec(
        name,
        columns,
        is_declared=True,
        any_word=tuple(key for key, one in columns.items() if one.kind == "word" and not one.words),
        any_words=tuple(key for key, one in columns.items() if one.kind == "words" and not one.words),
        named_words=frozenset(word.casefold() for word in named),
    )


def _schema(game: Declared, source: Source) -> Schema:
    counts = game.seats.counts
    limit = game.settings.get("max_rounds", _MAX_ROUNDS)
    players = Setting(game.seats.default, "Players, when no --player is given", counts[0], counts[-1])
    rounds = Setting(limit.default, limit.about or _MAX_ROUNDS.about, 1, min(limit.high or MAX_ROUNDS, MAX_ROUNDS))
    if game.roster:
        return schema_of(game, rounds)
    tables = [_table(name, game, source) for name in game.tables]
    if game.has_deck_lists:
        entry = create_model("Entry", __base__=Card, deck=(Name, ...))
        tables.append(
            TableSpec(
                DECKS, "deck", entry, russian={"deck": "колода"}, id_from=("deck", "name"), aliases=deck_lists.ALIASES
            )
        )
    tokens = {"max_tokens": _MAX_TOKENS} if game.has_tokens else {}
    return Schema(tuple(tables), settings_model({"players": players, **game.settings, **tokens, "max_rounds": rounds}))


def _bots(game: Declared, source: Source) -> dict[str, CatalogEntry]:
    ideas = {key: inspect.getdoc(bot) or "" for key, bot in game.bots.items()}
    files = {key: TomlFile(source.path, "", {"about": idea, "bot": key}) for key, idea in ideas.items()}
    return {key: CatalogEntry(Path(f"{key}.bot"), source.path, file) for key, file in files.items()}


def _stats(game: Declared) -> tuple[Stat, ...]:
    """A column that several tables have is a stat of each."""
    declared = {game.roster.table: game.roster.columns} if game.roster else game.tables
    numbers = [(table, name) for table, own in declared.items() for name, one in own.items() if one.kind == "column"]
    tables = Counter(name for _, name in numbers)
    return tuple(Stat(name if tables[name] == 1 else f"{table} {name}", table, (name,)) for table, name in numbers)


def title_and_summary(name: str, docstring: str) -> tuple[str, str]:
    """Take a game's title and summary from a docstring such as `Pig: a race to 100`."""
    about = " ".join(docstring.split())
    title, colon, summary = about.partition(": ")
    return (title, summary[:1].upper() + summary[1:]) if colon and len(title) <= 60 else (name, about)


@cache
def game_of(source: Source, name: str, address: str, home: Path) -> Game:
    game = declared_in(source)
    title, summary = title_and_summary(name, game.modules[-1].__doc__ or "")
    bots = _bots(game, source)
    has_deck = any(zone.seen is Seen.BY_NOBODY for zone in game.zones.values())

    def default_players(content: Content) -> list[str]:
        if game.roster:
            return default_players_of(game, content)
        names = sorted({id_for(row.text("deck")) for row in content.rows_of(DECKS)})
        # A player who names nothing has his character dealt by lot.
        decks = [f"{deck}:" for deck in names if not game.seat_zone] or [""]
        return [decks[p % len(decks)] + next(iter(bots), "random") for p in range(content.settings.players)]

    return Game(
        name=name,
        title=title,
        summary=summary,
        credit=f"The rules are those of {Path(source.path).name}.",
        schema=_schema(game, source),
        default_players=default_players,
        endings=(*game.endings, "draw", "unfinished"),
        match=FighterMatch if game.roster else OwnMatch,
        sections=sections_for(game.curves),
        tables=make_tables,
        solve=lambda match: Solver(match).solve(),
        design=Design(
            stats=_stats(game),
            styles=tuple(game.bots),
            measures=tuple(measures_of(game)),
            dealt=("start" in game.hooks and has_deck) or bool(game.seat_zone),
            chosen=bool(game.zones),
            fielded=bool(game.roster),
            curve=next(iter(game.curves), ""),
            heeds_locks=True,
        ),
        has_choices="decide" in game.called,
        source=source,
        rules=source,
        home=home,
        bots=bots,
        built_in={"optimal": OPTIMAL},
        address=address,
    )
