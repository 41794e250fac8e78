"""What a designer's file declares, checked."""

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from sim.base.errors import Problems, closest, quoted, refusal
from sim.compile.layout import Seen
from sim.content.python_files import HOOKS, calls_decide, module_of
from sim.content.source import Source
from sim.content.table_spec import Card
from sim.content.words import LABELLER, as_words
from sim.contract.machine import Outcome
from sim.core.state import MAX_PLAYERS
from sim.kit.actions import choose
from sim.kit.bot_checks import meddling
from sim.kit.declaring import SEEN_BY, Column, Held, Setting
from sim.kit.state import MAX_DEALT, KitState

_PARAMETERS = dict(zip(HOOKS, ("s", "s, p", "s"), strict=True))
_CLASSES = {
    "State": (Held, "number(), array(2) or measure('...')"),
    "Settings": (Setting, "setting(100, 'what it means')"),
    "Cards": (Column, "column(0, 9)"),
}
_KNOWN = (*HOOKS, *_CLASSES, "PLAYERS", "ENDINGS", "DEALT", "CURVE")
_KEPT_BY_US = ("over", "winner", "ending", "players", "round_number", "seat", "max_rounds", "card_count", "cards_left")
_TAKEN = {*dir(KitState), *dir(Outcome), *dir(np.record), *dir(Card), *Card.model_fields, "hand", "opening"}


@dataclass(frozen=True)
class Declared:
    module: ModuleType
    players: range
    state: dict[str, Held]
    settings: dict[str, Setting]
    columns: dict[str, Column]
    endings: tuple[str, ...]
    dealt: int
    curve: str
    hooks: dict[str, Callable[..., Any]]
    bots: dict[str, Callable[..., Any]]
    decides: bool  # It asks with `decide`, rather than with `choose` or not at all.
    hands_seen: Seen
    labeller: Callable[..., Any] | None

    @property
    def measures(self) -> dict[str, str]:
        return {name: held.label for name, held in self.state.items() if held.label}


def bots_in(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """Those defined there, under their names on the command line."""
    own = (item for item in vars(module).items() if getattr(item[1], "__globals__", None) is vars(module))
    return {name.strip("_").replace("_", "-"): value for name, value in own if getattr(value, "is_bot", False)}


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.problems, self.module = source, Problems(), module_of(source)
        self.names, self._seen = vars(self.module), set[str]()

    def fault(self, name: str, message: str) -> None:
        found = re.search(rf"^[ \t]*(?:(?:def|class) {name}\b|{name}\s*[=:])", self.source.text, re.MULTILINE)
        self.problems.add(self.source.place(found and self.source.text.count("\n", 0, found.start()) + 1), message)

    def fields(self, title: str) -> dict[str, Any]:
        kind, example = _CLASSES[title]
        if not isinstance(declaration := self.names.get(title, object), type):
            self.fault(title, f"{title} must be a class, with a line for each field.")
            return {}
        parts = declaration.__mro__[-2::-1]
        bare = {name: None for part in parts for name in inspect.get_annotations(part)}
        fields = bare | {name: value for part in parts for name, value in vars(part).items() if name[:2] != "__"}
        for name, value in fields.items():
            if not isinstance(value, kind):
                self.fault(name, f"in {title}, write {name} = {example}.")
            elif name != name.casefold() or name.startswith(("_", "model_", "printed_")):
                self.fault(
                    name, f"{quoted(name)} cannot be a field's name. Begin it with another word, in small letters."
                )
            elif name in self._seen or (name in _TAKEN and (title, name) != ("Settings", "max_rounds")):
                self.fault(name, f"the name {quoted(name)} is taken, by Brawlsim or by another field. Choose another.")
            self._seen.add(name)
        return {name: value for name, value in fields.items() if isinstance(value, kind)}

    def players(self) -> range:
        given = self.names.get("PLAYERS", 2)
        counts = range(given, given + 1) if type(given) is int else given
        if isinstance(counts, range) and counts and counts.step == 1 and 1 <= counts[0] <= counts[-1] <= MAX_PLAYERS:
            return counts
        self.fault("PLAYERS", f"PLAYERS is a number from 1 to {MAX_PLAYERS}, or a range such as range(2, 5).")
        return range(2, 3)

    def endings(self) -> tuple[str, ...]:
        given = as_words(self.names.get("ENDINGS", ("win",)))
        words = isinstance(given, tuple | list) and all(re.fullmatch(r"[^\W\dA-Z]\w*", str(word)) for word in given)
        if not words or not 1 <= len(given) == len({*given} - {"draw", "unfinished"}) <= 100:
            self.fault("ENDINGS", 'ENDINGS has a word for each way to win, as in ("knockout", "points").')
            return ("win",)
        return tuple(given)

    def hooks(self) -> dict[str, Callable[..., Any]]:
        hooks = {name: self.names[name] for name in HOOKS if name in self.names}
        for name, hook in hooks.items():
            if not inspect.isfunction(hook) or hook.__code__.co_argcount != len(_PARAMETERS[name].split(",")):
                self.fault(name, f"it must begin `def {name}({_PARAMETERS[name]}):`.")
        return hooks

    def hands_seen(self) -> Seen:
        if (given := as_words(self.names.get("HANDS_SEEN_BY", "owner"))) not in tuple(SEEN_BY):
            self.fault("HANDS_SEEN_BY", 'HANDS_SEEN_BY is "owner", "everyone" or "nobody".')
            return Seen.BY_OWNER
        return SEEN_BY[given]

    def labeller(self) -> Callable[..., Any] | None:
        labeller = self.names.get(LABELLER)
        if labeller and not (inspect.isfunction(labeller) and labeller.__code__.co_argcount in (3, 4)):
            self.fault(LABELLER, f"it must begin `def {LABELLER}(s, p, move):`, or take `question` after those.")
        return labeller

    def check_asking(self, state: dict[str, Held]) -> None:
        """For a game that calls `decide`."""
        for name, bot in bots_in(self.module).items():
            self.problems.extend(meddling(name, bot, state))
        for node in ast.walk(ast.parse(self.source.text)):
            if isinstance(node, ast.Call) and self.names.get(getattr(node.func, "id", "")) is choose:
                fix = "Ask with `decide` here too, and give it the legal moves."
                self.problems.add(
                    self.source.place(node.lineno), f"a game cannot use both `decide` and `choose`. {fix}"
                )

    def check_attributes(self) -> None:
        for node in ast.walk(ast.parse(self.source.text)):
            if isinstance(node, ast.Attribute) and ast.unparse(node).endswith("kit.decide"):
                self.problems.add(self.source.place(node.lineno), "import it by its name: from sim.kit import decide.")
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr in _KEPT_BY_US:
                fix = "End a game with `win` or `tie`, and keep counts of your own in State."
                self.problems.add(self.source.place(node.lineno), f"'{node.attr}' is Brawlsim's to set. {fix}")

    def check_spelling(self, known: tuple[str, ...]) -> None:
        """A misspelt hook would just never be called."""
        tree = ast.parse(self.source.text)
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


@cache
def declared_in(source: Source) -> Declared:
    """Raises `BadInput` with every fault."""
    reader = _Reader(source)
    state, settings, columns = map(reader.fields, _CLASSES)
    players, dealt, curve = reader.players(), reader.names.get("DEALT", 0), as_words(reader.names.get("CURVE", ""))
    if type(dealt) is not int or not 0 <= dealt <= MAX_DEALT or (dealt and not columns):
        reader.fault("DEALT", f"DEALT is how many cards each player begins with, up to {MAX_DEALT}, and needs `Cards`.")
    held = state.get(str(curve))
    if curve and (
        not held or held.kind is not int or len(held.shape) != 1 or held.shape[0] < players[-1] or curve == "player"
    ):
        reader.fault("CURVE", f'CURVE names an array({players[-1]}) in State, a number for each player, as in "score".')
    for name in (name for name, one in state.items() if one.seen is Seen.BY_OWNER and one.shape[0] < players[-1]):
        reader.fault(name, f"an array that its owners see needs a row for each of {players[-1]} players. Enlarge it.")
    if "max_rounds" in settings and not 1 <= settings["max_rounds"].default <= 100_000:
        reader.fault("max_rounds", "its default must be from 1 to 100,000.")
    hooks, endings = reader.hooks(), reader.endings()
    decides, hands_seen, labeller = calls_decide(source), Seen.BY_OWNER, None
    if decides:
        hands_seen, labeller = reader.hands_seen(), reader.labeller()
        reader.check_asking(state)
    reader.check_spelling((*_KNOWN, "HANDS_SEEN_BY", LABELLER) if decides else _KNOWN)
    reader.check_attributes()
    reader.problems.raise_any()
    if "turn" not in hooks:
        raise refusal(source.path, "is no game, since it has no `def turn(s, p):`. A bot's file goes after --player.")
    bots = bots_in(reader.module)
    return Declared(
        reader.module,
        players,
        state,
        settings,
        columns,
        endings,
        dealt,
        curve,
        hooks,
        bots,
        decides,
        hands_seen,
        labeller,
    )
