"""Checking that a game's declarations fit each other, and that its code keeps to them."""

import ast
from collections.abc import Iterator
from inspect import isfunction

from sim.base.errors import Problems, hint, quoted
from sim.compile.layout import Seen
from sim.frontend.checking.bot_checks import faults_of_bot
from sim.frontend.checking.reads_and_writes import fields_read
from sim.frontend.declarations.base_fields import MAX_ROUNDS
from sim.frontend.declarations.columns import USUAL_COLUMNS
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.fighters import OF_ALL, OF_EACH
from sim.frontend.declarations.zones import MAX_ON_CARD, MAX_ZONES
from sim.frontend.languages.card_text import openers_of
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import kit_names, tree_of
from sim.sheets.formats.csv_file import column_key

_KEPT_BY_US = ("over", "winner", "ending", "players", "round_number", "seat", "max_rounds")
_BY_NAME = {"decide", "again", "next_player", "share_win", "lose", "phase", "fact", "choice", "decide_all"}
_BY_NAME |= {"aim", "shows"}
_OF_ZONES = {"cards_in", "count", "find", "kinds_in", "owned", "owner_of", "peek", "play", "put", "put_all", "reveal"}
_OF_ZONES |= {"draw", "shuffle", "top", "unseen", "zone_of", "effect", "trigger", "make", "pass_on"}
_MOST_KINDS = 100
_Fault = tuple[str, str]  # The name of a declaration, and what is wrong with it.


def _of_numbers(game: Declared) -> Iterator[_Fault]:
    players = game.most_players
    for name in (name for name, one in game.state.items() if one.each_player and one.shape[:1] < (players,)):
        yield name, f"this array needs a row for each of {players} players. Enlarge it."
    limit = game.settings["max_rounds"].default if "max_rounds" in game.settings else 1
    if not (isinstance(limit, int) and 1 <= limit <= MAX_ROUNDS):
        yield "max_rounds", "its default must be from 1 to 100,000."
    if game.phases and "turn" in game.hooks:
        yield (
            "turn",
            "a game with phases has no `turn`, since they are its turn. Mark this as a @phase, by another name.",
        )


def _of_steps(source: Source, game: Declared) -> Iterator[_Fault]:
    if game.has_steps and (game.phases or game.hooks.keys() - {"start"} or game.called & {"again", "next_player"}):
        yield (
            game.parts["step"].__name__,
            "a game of steps has no `turn`, phase, `end_round`, `again` or `next_player`.",
        )
    if "next_round" in game.called and not game.has_steps:
        yield "turn", "`next_round` is for a game with a @step. Here a round ends when everyone has had a turn."
    for name in sorted(game.tallies.keys() & fields_read(source.files)):
        yield name, "a tally adds up over many games, so the rules cannot read it. Only add to it, with +=."


def _of_fighters(game: Declared) -> Iterator[_Fault]:
    own = [name for name, held in game.state.items() if held.per_fighter or held.role is not None]
    for name in own if not game.roster else ():
        yield name, "this is for a game of fighters. Mark their table with @fighters()."
    for name, one in (game.roster.columns if game.roster else game.columns).items():
        if one.kind in (("text", "resources") if game.roster else ("numbers", "name")):
            yield name, f"this kind of column is only for {'cards' if game.roster else 'fighters'}."
    if bool(game.roster) != bool(game.strategies) and (game.strategies or "decide" in game.called):
        yield "State", "a game of fighters declares its `strategies(...)`, and only such a game does."
    if game.charts_fighters and game.curves[1:]:
        yield "CURVE", "a number of each fighter is charted alone. Name just that one."
    if "aim" in game.called and not game.strategies:
        yield "State", "`aim` is for a game of fighters that declares its `strategies(...)`."
    for name, fact in game.facts.items():
        if fact.__code__.co_argcount not in ((1, 2) if game.roster else (2, 3)):
            yield name, f"a fact is a function of {'(s) or (s, i)' if game.roster else '(s, p) or (s, p, card)'}."
    if game.strategies:
        fields = [name for name, held in game.state.items() if held.per_fighter == len(held.shape)]
        known = [*(name for name in fields if game.state[name].seen is Seen.BY_ALL), *game.settings, "round"]
        for word in (word for word in game.strategies.words if word not in known):
            yield "State", f"the strategies' word {quoted(word)} is no number that all can see. {hint(word, known)}"
        for role in (one for one in game.strategies.lists.values() if isinstance(one, str)):
            if role not in game.roles[1:]:
                yield "State", f"a list of scores names {quoted(role)}. Declare that as a fighter(), after the first."


def _of_cards(game: Declared) -> Iterator[_Fault]:
    columns = [(name, one) for table in game.tables.values() for name, one in table.items()]
    for name, value in columns:
        if (key := column_key(value.header)) != name and key in dict(columns):
            yield name, f"its header is the name of the column {quoted(key)}. Give that one another name."
    for name in game.on_cards[MAX_ON_CARD:]:
        yield name, f"a card can carry {MAX_ON_CARD} numbers. Take some out."
    for title, table in game.tables.items():
        for name in [name for name, one in table.items() if one.kind == "text"][1:]:
            yield name, "a table has one column of text. Put all of a card's abilities there, with ';' between them."
        if title == "decks":
            yield "Decks", "the table `decks` is that of the deck lists, and needs no class. Take it out, or rename it."


def _of_zones(game: Declared) -> Iterator[_Fault]:
    for name, zone in game.zones.items():
        if zone.refill and (zone.refill == name or zone.refill not in game.zones):
            yield name, f"there is no other zone {quoted(zone.refill)} to refill it. {hint(zone.refill, game.zones)}"
        elif zone.refill and game.zones[zone.refill].each_player and not zone.each_player:
            yield name, "a shared zone can be refilled only from a shared zone."
    for name in [name for name, zone in game.zones.items() if zone.deck_list][1:]:
        yield name, "only one zone can begin with the deck list."
    for name in [name for name, zone in game.zones.items() if zone.characters][1:]:
        yield name, "only one zone can begin with the characters."
    total = 1 + sum(game.most_players if zone.each_player else 1 for zone in game.zones.values())
    if total > MAX_ZONES or len(game.zones) > _MOST_KINDS:
        yield (
            "State",
            f"has {total} zones, counting each player's. The limit is {MAX_ZONES}, under {_MOST_KINDS} names.",
        )


def _of_phrases(game: Declared) -> Iterator[_Fault]:
    reserved = {*openers_of([*game.triggers, *game.answers]), "if", "once"}
    texts = set[str]()
    for function in game.effects:
        for phrase in function.phrases:
            if phrase.text in texts:
                yield function.__name__, f"the phrase {quoted(phrase.text)} is declared twice. Take one out."
            texts.add(phrase.text)
            if isinstance(phrase.parts[0], tuple) and set(phrase.parts[0]) & reserved:
                yield (
                    function.__name__,
                    f"{quoted(phrase.text)} begins as a trigger or a clause does. Begin it otherwise.",
                )
    for name, function in (pair for module in game.modules for pair in vars(module).items()):
        if isfunction(function) and vars(function).get("answers") and not game.has_play:
            yield name, "only cards that are in play can answer this. Give their zone in_play=True."
        if getattr(function, "trigger", "") == "while in play" and game.has_play:
            yield name, "'while in play' is built in where a zone has in_play=True. Take this trigger out."
    has_text = any(one.kind == "text" for table in game.tables.values() for one in table.values())
    if game.effects and game.has_cards and not has_text:
        yield (
            game.effects[0].__name__,
            "no card has text for this effect to be in. Give Cards a line: effect_text = text().",
        )
    if has_text and not game.effects:
        yield "Cards", 'its text has no effects to be made of. Mark a function as in @effect("draw {n}").'


def _of_syntax(file: Source, game: Declared) -> Iterator[tuple[int, str]]:
    nodes = list(ast.walk(tree_of(file)))
    names = kit_names(tree_of(file))
    indexed = {
        node.value
        for node in nodes
        if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice | ast.Tuple)
    }
    of_cards = {*game.columns, *game.on_cards, *USUAL_COLUMNS} if game.has_cards else set()
    given = (*OF_EACH, *OF_ALL) if game.roster else ()
    for node in nodes:
        match node:
            case ast.Attribute(_, name, ast.Store()) | ast.Subscript(ast.Attribute(_, name), _, ast.Store()) if (
                name in given
            ):
                yield node.lineno, f"'{name}' is Brawlsim's to set. Keep counts of your own in State."
            case ast.Call(ast.Name(name), [_]) if names.get(name) == "draw" and not node.keywords:
                yield node.lineno, "say from where to where, as in draw(s, s.deck, s.hand[p])."
            case ast.Call(ast.Name(name)) if names.get(name) in _OF_ZONES and not game.has_cards:
                yield (
                    node.lineno,
                    f"`{name}` is for a game with zones. Declare one in State, as in deck = shared_zone().",
                )
            case ast.Attribute(ast.Name("kit") | ast.Attribute(_, "kit"), name) if name in (*_BY_NAME, *_OF_ZONES):
                yield node.lineno, f"import it by its name: from sim.kit import {name}."
            case ast.Attribute(_, name, ast.Store()) if name in (*_KEPT_BY_US, *game.zones):
                fix = "End a game with `win` or `tie`, and keep counts of your own in State."
                yield (
                    node.lineno,
                    f"'{name}' is Brawlsim's to set. {'Move cards with `put`.' if name in game.zones else fix}",
                )
            case ast.Subscript(ast.Attribute(_, name), _, ast.Store()) if name in (
                *game.zones,
                *(of_cards & {*USUAL_COLUMNS}),
            ):
                yield node.lineno, f"'{name}' is Brawlsim's to set. Move cards with `put` and `draw`."
            case ast.Attribute(ast.Name("s"), name) if name in of_cards and node not in indexed:
                yield node.lineno, f"each card has its own '{name}'. Say whose, as in s.{name}[card]."


def check_game(source: Source, game: Declared, problems: Problems) -> None:
    """Report all that does not fit in a game's declarations and code."""
    of_cards = (*_of_cards(game), *_of_zones(game), *_of_phrases(game))
    for name, message in (*_of_numbers(game), *_of_steps(source, game), *_of_fighters(game), *of_cards):
        problems.add(source.place_of(name), message)
    for file in source.files:
        for line, message in _of_syntax(file, game):
            problems.add(file.place(line), message)
    for name, bot in game.bots.items():
        problems.extend(faults_of_bot(name, bot, game))
