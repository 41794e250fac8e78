"""Reading what a designer's files declare, and checking each declaration."""

import ast
import inspect
import re
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType
from typing import Any

import numpy as np

from sim.base.errors import Problems, closest, quoted, refusal
from sim.compile.layout import Seen
from sim.core.expression_machine import Programs
from sim.core.lines import Lines
from sim.core.state import MAX_PLAYERS, Outcome
from sim.frontend.checking.game_checks import check_game
from sim.frontend.checking.reads_and_writes import fields_changed
from sim.frontend.declarations.base_fields import MAX_CURVES, MAX_ENDINGS, KitState
from sim.frontend.declarations.basics import Held, Seats, Setting, seats
from sim.frontend.declarations.columns import Column
from sim.frontend.declarations.declared_game import Declared, Function
from sim.frontend.declarations.fighters import OF_ALL, OF_EACH, Roster, Strategies
from sim.frontend.declarations.zones import BOX, SPARE, UNDEALT, OnCard, Zone
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import HOOKS, LABELLER, kit_names, tree_of
from sim.frontend.python_files import modules_of
from sim.frontend.words import as_words
from sim.sheets.rows.table_spec import Card

_PARAMETERS = dict(zip(HOOKS, ("s", "s, p", "s"), strict=True))
_CLASSES: dict[str, tuple[Any, str]] = {
    "State": (Held | Zone | OnCard, "number(), array(2) or measure('...')"),
    "Settings": (Setting, "setting(100, 'what it means')"),
    "Cards": (Column, "column(0, 9)"),
}
_KNOWN = (*HOOKS, *_CLASSES, "PLAYERS", "ENDINGS", "CURVE")
_TAKEN = {*dir(KitState), *dir(Outcome), *dir(np.record), *dir(Card), *Card.model_fields, *dir(Programs), *dir(Lines)}


def _marked(modules: tuple[ModuleType, ...], mark: str) -> Iterator[tuple[str, Any]]:
    """Yield the marked functions that are defined in these files, in their order."""
    found = {}
    for module in modules:
        for name, value in vars(module).items():
            is_own = inspect.isfunction(value) and value.__code__.co_filename == module.__file__
            if is_own and mark in vars(value):
                found[name] = value
    return iter(found.items())


def bots_in(*modules: ModuleType) -> dict[str, Function]:
    """Return these files' bots under their names on the command line."""
    return {name.strip("_").replace("_", "-"): value for name, value in _marked(modules, "is_bot")}


def _is_one_column(first: Any, second: Any) -> bool:
    """Tables may share a column."""
    are_columns = isinstance(first, Column) and isinstance(second, Column)
    return are_columns and (first.kind, first.resources) == (second.kind, second.resources)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.problems = Problems()
        self.modules = tuple(modules_of(source).values())
        self.names = vars(self.modules[-1])
        self.called = frozenset(name for file in source.files for name in kit_names(tree_of(file)).values())
        self.called |= {"decide"} if "decide_all" in self.called else set()
        classes = {name: value for name, value in self.names.items() if isinstance(value, type)}
        self._of_fighters = next((name for name, value in classes.items() if hasattr(value, "__roster__")), "")
        classes.pop(self._of_fighters, None)
        declared = (getattr(value, name) for value in classes.values() for name in dir(value) if hasattr(value, name))
        self._has_cards = "table" in self.called or any(isinstance(one, Column | Zone | OnCard) for one in declared)
        self._fields: dict[str, Any] = {}
        self._taken = _TAKEN | ({BOX, "opening"} if self._has_cards else set())
        self._taken |= {"phase"} & self.called
        self._taken |= {*OF_EACH, *OF_ALL} if self._of_fighters else set()
        self._taken |= {"max_tokens"} if "make" in self.called else set()

    def fault(self, name: str, message: str) -> None:
        self.problems.add(self.source.place_of(name), message)

    def fields(self, title: str) -> dict[str, Any]:
        kind, example = _CLASSES.get(title, _CLASSES["Cards"])
        if not isinstance(declaration := self.names.get(title, object), type):
            self.fault(title, f"{title} must be a class, with a line for each field.")
            return {}
        parts = declaration.__mro__[-2::-1]
        bare = {name: None for part in parts for name in inspect.get_annotations(part)}
        fields = bare | {name: value for part in parts for name, value in vars(part).items() if name[:2] != "__"}
        for name, value in fields.items():
            if isinstance(value, kind):
                self._check_name(title, name, value)
            else:
                self.fault(name, f"in {title}, write {name} = {example}.")
        return {name: value for name, value in fields.items() if isinstance(value, kind)}

    def _check_name(self, title: str, name: str, value: Any) -> None:
        earlier = self._fields.get(name)
        self._fields[name] = value
        fix = f'Choose another name, and give it header="{name}".' if isinstance(value, Column) else "Choose another."
        if name != name.casefold() or name.startswith(("_", "model_", "printed_")):
            self.fault(name, f"{quoted(name)} cannot be a field's name. Begin it with another word, in small letters.")
        elif name in self._taken and not (title == "Settings" and name in ("max_rounds", "rounds")):
            self.fault(name, f"the name {quoted(name)} is taken by Brawlsim. {fix}")
        elif earlier and not _is_one_column(earlier, value):
            self.fault(name, f"the name {quoted(name)} is taken by another field. {fix}")

    def tables(self) -> dict[str, dict[str, Column]]:
        marked = [
            name
            for name, value in self.names.items()
            if isinstance(value, type) and vars(value).get("__is_table__") == name
        ]
        titles = dict.fromkeys([*(name for name in self.names if name == "Cards" != self._of_fighters), *marked])
        tables = {title.casefold(): self.fields(title) for title in titles}
        return (tables or {"cards": {}}) if self._has_cards else {}

    def roster(self, players: int) -> Roster | None:
        if not (title := self._of_fighters):
            return None
        if self._has_cards:
            self.fault(title, "a game has either fighters or cards. For cards that players name, see `characters=`.")
        given: Roster = self.names[title].__roster__
        total = min(given.total, given.most * players)
        return replace(given, total=total, table=title.casefold(), columns=self.fields(title))

    def seats(self) -> Seats:
        if isinstance(given := self.names.get("PLAYERS", 2), Seats):
            return given
        try:
            counts = (
                sorted(given)
                if isinstance(given, set)
                else given[:99]
                if isinstance(given, range | tuple | list)
                else [given]
            )
            return seats(*counts)
        except (ValueError, TypeError):
            self.fault(
                "PLAYERS", f"PLAYERS is a number from 1 to {MAX_PLAYERS}, or several, as in range(2, 5) or (4, 6)."
            )
            return seats(2)

    def endings(self) -> tuple[str, ...]:
        given = as_words(self.names.get("ENDINGS", ("win",)))
        fault = ""
        added = ("loss",) if "lose" in self.called else ()
        if not isinstance(given, tuple | list) or not 1 <= len(given) <= MAX_ENDINGS:
            fault = f'ENDINGS has a word for each of up to {MAX_ENDINGS} ways to win, as in ("knockout", "points").'
        elif odd := [str(word) for word in given if not re.fullmatch(r"[^\W\dA-Z]\w*", str(word))]:
            plain = "_".join(re.findall(r"\w+", odd[0].casefold()))
            fault = f"the ending {quoted(odd[0])} can have only small letters, digits and _. Write '{plain}'."
        elif twice := [word for word in given if [*given, *added, "draw", "unfinished"].count(word) > 1]:
            fault = f"the ending {quoted(twice[0])} is there twice, or is one that Brawlsim adds. Take it out."
        if fault:
            self.fault("ENDINGS", fault)
        return ("win",) if fault else (*given, *added)

    def hooks(self) -> dict[str, Function]:
        hooks = {name: self.names[name] for name in HOOKS if name in self.names}
        for name, hook in hooks.items():
            if not inspect.isfunction(hook) or hook.__code__.co_argcount != len(_PARAMETERS[name].split(",")):
                self.fault(name, f"it must begin `def {name}({_PARAMETERS[name]}):`.")
        return hooks

    def curves(self, state: dict[str, Held], players: int) -> tuple[str, ...]:
        given = as_words(self.names.get("CURVE", ""))
        curves = tuple(dict.fromkeys(map(str, given if isinstance(given, tuple | list) else filter(None, [given]))))
        fit = [
            name
            for name, one in state.items()
            if one.kind is int and len(one.shape) < 2 and (one.per_fighter or min(one.shape or [players]) >= players)
        ]
        if len(curves) > MAX_CURVES or any(
            name not in fit or name == "player" or state[name].optional for name in curves
        ):
            what = f"a number in State, or an array({players}) with one for each player"
            self.fault("CURVE", f'CURVE names {what}, as in "score"; or up to {MAX_CURVES}, as in ("life", "mana").')
        return curves

    def labeller(self) -> Function | None:
        labeller = self.names.get(LABELLER)
        if labeller and not (inspect.isfunction(labeller) and labeller.__code__.co_argcount in (3, 4)):
            self.fault(LABELLER, f"it must begin `def {LABELLER}(s, p, move):`, or take `question` after those.")
        return labeller

    def check_spelling(self, known: tuple[str, ...]) -> None:
        """A misspelt hook would just never be called."""
        tree = tree_of(self.source)
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        stored = (
            node.id
            for line in tree.body
            if isinstance(line, ast.Assign)
            for node in line.targets
            if isinstance(node, ast.Name)
        )
        defined = (
            line.name
            for line in tree.body
            if isinstance(line, ast.FunctionDef | ast.ClassDef) and not line.decorator_list
        )
        for name in (*stored, *defined):
            meant = closest(name, (one for one in known if one not in self.names), 0.75)
            if meant and name not in (*used, *known):
                self.fault(name, f"nothing uses {quoted(name)}. Did you mean '{meant}'? If not, name it otherwise.")


def _zones_among(fields: dict[str, Any], makes_tokens: bool) -> dict[str, Zone]:
    """The characters come first, so that no other zone begins with them."""
    own = {name: zone for name, zone in fields.items() if isinstance(zone, Zone)}
    words = [zone.characters[0] for zone in own.values() if zone.characters]
    undealt = {UNDEALT: Zone(False, Seen.BY_NOBODY, ((words[0], None),))} if words else {}
    return undealt | own | ({SPARE: Zone(False, Seen.BY_ALL)} if makes_tokens and own else {})


def _of_fighters(roster: Roster, players: int) -> dict[str, Held]:
    """Return the fields that are filled before play."""

    def each(kind: str, *shape: int) -> Held:
        return Held(int, (roster.total, *shape), each_player=False, per_fighter=True, given=kind)

    fields = {name: each(one.kind, *filter(None, [one.width])) for name, one in roster.columns.items()}
    fields |= {f"{name}_count": each("column") for name, one in roster.columns.items() if one.kind == "numbers"}
    fields |= {"id": each("word"), "name": each("word"), "side": each("column")}
    return fields | {
        "fighters": Held(int, given="column"),
        "first_fighter": Held(int, (players + 1,), each_player=False, given="column"),
    }


def declarations_in(source: Source) -> Declared:
    """Read a game's declarations, as they are before its types are known. Raises `BadInput` with every fault."""
    reader = _Reader(source)
    fields = reader.fields("State")
    settings = reader.fields("Settings")
    tables = reader.tables()
    seating = reader.seats()
    players = seating.counts[-1]
    modules = reader.modules
    roster = reader.roster(players)
    held = {name: one for name, one in fields.items() if isinstance(one, Held)}
    state = {name: one for name, one in held.items() if not one.is_tally}
    state |= {name: replace(one, shape=(players,)) for name, one in state.items() if one.label and one.each_player}
    state |= {name: replace(one, shape=(roster.total,)) for name, one in state.items() if one.per_fighter and roster}
    state |= _of_fighters(roster, players) if roster else {}
    columns = {name for table in tables.values() for name, one in table.items() if one.kind != "text"}
    columns |= set(roster.columns if roster else ())
    changeable = {*columns, *settings} - {"max_rounds"}
    game = Declared(
        modules=modules,
        called=reader.called,
        seats=seating,
        state=state,
        settings=settings,
        tables=tables,
        zones=_zones_among(fields, "make" in reader.called),
        on_cards=tuple(name for name, one in fields.items() if isinstance(one, OnCard)),
        endings=reader.endings(),
        curves=reader.curves(state, players),
        hooks=reader.hooks(),
        phases=dict(_marked(modules, "is_phase")),
        bots=bots_in(*modules),
        effects=tuple(dict.fromkeys(function for _, function in _marked(modules, "phrases"))),
        triggers=tuple(dict.fromkeys(function.trigger for _, function in _marked(modules, "trigger"))),
        answers=tuple(dict.fromkeys(one for _, function in _marked(modules, "trigger") for one in function.answers)),
        facts=dict(_marked(modules, "is_fact")),
        changed=frozenset(changeable & fields_changed(source.files, columns)),
        labeller=reader.labeller(),
        estimate=next((function for _, function in _marked(modules, "rounds")), None),
        parts={function.part: function for _, function in _marked(modules, "part")},
        tallies={name: one for name, one in held.items() if one.is_tally},
        roster=roster,
        strategies=next((value for value in reader.names.values() if isinstance(value, Strategies)), None),
    )
    reader.check_spelling((*_KNOWN, LABELLER))
    check_game(source, game, reader.problems)
    reader.problems.raise_any()
    if not ({"turn", "end_round"} & game.hooks.keys() or game.phases or game.has_steps):
        raise refusal(source.path, "is no game, since it has no `def turn(s, p):`. A bot's file goes after --player.")
    return game
