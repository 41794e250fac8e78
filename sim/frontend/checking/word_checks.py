"""The words in a game's code. A misspelt one would just never match, so each that is tested for must be known."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sim.base.errors import Place, Problem, hint, quoted
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.columns import USUAL_COLUMNS
from sim.frontend.declarations.zones import UNDEALT
from sim.frontend.inference.kinds import library_name
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import argument, rule_nodes
from sim.frontend.python_files import module_of, modules_of
from sim.frontend.words import as_words

_PICKERS = ("count", "owned", "unseen", "cards_in", "kinds_in", "find")


@dataclass
class Words:
    """Each with the first place that has it."""

    made: dict[str, Place] = field(default_factory=dict)  # The rules offer it, or store it.
    tested: dict[str, Place] = field(default_factory=dict)
    of_cards: dict[str, Place] = field(default_factory=dict)  # It must be an id, or a word that cards have.
    questions: dict[str, Place] = field(default_factory=dict)
    any_question: bool = False  # Some question is not written out.


def _within(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    if isinstance(value, tuple | list):
        for item in value:
            yield from _within(item)


def _words_at(node: ast.AST, names: Mapping[str, Any]) -> list[str]:
    """List the words that this very node stands for: a word in quotes, or a constant of the file."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        value = as_words(names.get(node.id))
        return list(_within(value.tolist() if hasattr(value, "tolist") else value))
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value else []


def _items(node: ast.expr | None) -> list[ast.expr]:
    return list(node.elts) if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node] if node else []


def _scan(file: Source, function: ast.FunctionDef, names: Mapping[str, Any], columns: set[str], found: Words) -> None:
    is_bot = getattr(names.get(function.name), "is_bot", False)
    nodes = [node for line in function.body for node in rule_nodes(line)]
    roles: dict[ast.AST, dict[str, Place]] = {}
    for node in nodes:
        match node:
            case ast.Call() if library_name(node) in _PICKERS:
                roles |= dict.fromkeys(_items(argument(node, 2, "what")), found.of_cards)
            case ast.Call() if library_name(node) == "make":
                roles |= dict.fromkeys(_items(argument(node, 1, "what")), found.of_cards)
            case ast.Call() if library_name(node) == "decide":
                question = argument(node, 3, "question")
                found.any_question |= bool(question and not _words_at(question, names))
                roles |= dict.fromkeys(_items(question), found.questions)
            case ast.Subscript(ast.Attribute(_, name), index) if name in columns:
                roles[index] = found.of_cards
            case ast.Compare(left, _, others):
                roles |= {item: found.tested for side in (left, *others) for item in _items(side)}
            case ast.Call(ast.Attribute(_, "count" | "index" | "remove"), [item]):
                roles[item] = found.tested
            case ast.Assign([ast.Subscript()], value):
                roles[value] = found.made
    for node in nodes:
        for word in _words_at(node, names):
            roles.get(node, found.tested if is_bot else found.made).setdefault(word, file.place(node.lineno))  # type: ignore[attr-defined]


@cache
def words_in(source: Source) -> Words:
    """Gather the words of a game; or of a bot's own file, alone."""
    game = declared_in(source.game or source)
    found = Words()
    columns = {*game.columns, *USUAL_COLUMNS} if game.has_cards else set()
    for file, module in zip(source.files, modules_of(source).values(), strict=True):
        for function in (
            node for node in rule_nodes(typed(source).flow.trees[file]) if isinstance(node, ast.FunctionDef)
        ):
            _scan(file, function, vars(module), columns, found)
    if not source.game:
        for word in staples_of(source):
            found.of_cards.setdefault(word, source.place_of("STAPLES"))
    return found


def staples_of(source: Source) -> list[str]:
    """The ids and words of the cards that the game is meant to be built on."""
    given = as_words(getattr(module_of(source), "STAPLES", ())) if declared_in(source).has_cards else ()
    return list(_within(list(given) if isinstance(given, set) else given))


def questions_of(source: Source) -> list[str]:
    return list(dict.fromkeys([*declared_in(source).phases, *words_in(source).questions, "turn"]))


def own_words(source: Source) -> list[str]:
    """All that the game knows, apart from its cards."""
    game = declared_in(source)
    declared = [*(one.words for one in game.columns.values()), *(one.choices for one in game.settings.values())]
    declared += game.named_places.values()
    return [
        *words_in(source).made,
        *questions_of(source),
        *game.endings,
        *(word for words in declared for word in words),
    ]


def unknown_words(source: Source, bots: Sequence[Source], of_cards: Sequence[str]) -> Iterator[Problem]:
    """Yield a fault for each word that can never match. `of_cards` are all that cards have."""
    game = declared_in(source)
    files = [words_in(file) for file in (source, *bots)]
    known = dict.fromkeys([*of_cards, *own_words(source), *(word for found in files for word in found.made)])
    unlisted = "If no card is to have it for now, list it among its column's choices."
    for found in files:
        for word, place in found.of_cards.items():
            if word not in of_cards:
                yield Problem(
                    place, f"no card has the id or the word {quoted(word)}. {hint(word, of_cards)} {unlisted}"
                )
        for word, place in found.tested.items():
            if word not in known:
                yield Problem(place, f"no card, move or field is ever {quoted(word)}. {hint(word, known)}")
    for name, zone in game.zones.items():
        for word in (word for word, _ in zone.cards if word not in of_cards):
            shown = game.seat_zone if name == UNDEALT else name
            fault = f"the zone {quoted(shown)} begins with {quoted(word)}, but no card has that id or word."
            yield Problem(source.place_of(shown), f"{fault} {hint(word, of_cards)}")
