"""`[WHO:]STRATEGY`, and the strategy files that it names."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from sim.base.errors import BadInput, Mistake, Place, Problems, closest, hint, quoted, refusal
from sim.base.files import bundled, user_path
from sim.base.notices import notice
from sim.frontend.languages.parameters import PARAMETERS, parameters_in, spelled, split_parameters, with_parameters
from sim.frontend.languages.python_bots import PythonFile, read_bot
from sim.frontend.python.source import Source
from sim.frontend.python.trust import read_source
from sim.sheets.formats.text import read_text
from sim.sheets.formats.toml_file import WEIGHTS, TomlFile, read_toml

_NO_FILE = TomlFile("", "", {})
HUMAN = "human"
_ANY_MOVE = TomlFile("", "", {"about": "Picks any legal move, evenly."})
SEARCH = "search"
EXPERT = "expert"
_SEARCHING = TomlFile(
    "",
    "",
    {"about": "Tries its moves, by playing on in its head.", SEARCH: True, PARAMETERS: {"rollouts": 1000, "script": 1}},
)
_UNTRAINED = TomlFile("", "", {"about": "Plays as it learned in self-play, adapted to these cards.", EXPERT: True})
LOOKAHEAD = {"rollouts": 1000, "horizon": 100}  # The keys by which a strategy file searches, and their limits.
_TRAINED = "trained"
_SUFFIXES = (".toml", ".py")


@dataclass(frozen=True)
class Player:
    """A seat at the table, with its strategy.

    `spec` is the option as it was given. `who` is empty if it named no card.
    """

    name: str
    spec: str
    who: str
    strategy: str
    file: TomlFile
    file_name: str = ""
    is_human: bool = False  # The game stops at his decisions. `file` is then the script that stands in for him.
    script: TomlFile = field(default_factory=lambda: _NO_FILE)  # What a search starts from, and plays on with.
    guide: TomlFile | None = None  # The trained bot that a search goes by instead, if the designer has one.
    plan: int | None = None  # For a trained bot that is to follow one of the plans in its file.
    whim: int = 0  # With one, a trained bot marks its critic's values, and makes its close choices by this number.
    is_settled: bool = False  # An `expert` that does not adapt to an analysis's edits, or a search with no guide.

    @property
    def is_random(self) -> bool:
        return self.file == _ANY_MOVE

    @property
    def searches(self) -> bool:
        """Whether he is `search`, or has a strategy file with `rollouts`, which searches over its own lines."""
        return self.is_plain_search or bool(self.file.values.get("rollouts"))

    @property
    def is_plain_search(self) -> bool:
        """Whether he is `search` itself, which starts from another strategy."""
        return SEARCH in self.file.values and not self.file.text

    @property
    def has_network(self) -> bool:
        return WEIGHTS in self.file.values or self.file == _UNTRAINED

    @property
    def adapts(self) -> bool:
        """A trained bot that goes by any other name plays as it is."""
        return self.has_network and self.asked.casefold() == EXPERT and not self.is_settled

    @property
    def scripted(self) -> "Player":
        """Return the player as a game's rules know him.

        A search or a network has the last word, and that is no concern of theirs.
        """
        if self.is_plain_search or self.has_network:
            return replace(self, file=self.script)
        if not self.file.values.keys() & LOOKAHEAD:
            return self
        lines = {key: value for key, value in self.file.values.items() if key not in LOOKAHEAD}
        return replace(self, file=replace(self.file, values=lines))

    def as_data(self) -> dict[str, Any]:
        """All that makes up his strategy."""
        follows = {"follows": (self.guide or self.script).values} if self.is_plain_search else {}
        return self.file.values | {"about": ""} | follows

    @property
    def place(self) -> Place:
        return Place(f"--player {self.spec}")

    @property
    def asked(self) -> str:
        """The strategy as the option names it, without its parameters."""
        return split_parameters(split_spec(self.spec)[1])[0]

    def given(self, parameters: str, left_to_game: bool) -> "Player":
        """Return the player with these parameters too, which are written as after an `@`. Raises `Mistake`."""
        new = parameters_in(parameters)
        values = parameters_in(split_parameters(self.strategy)[1]) | new
        spec, strategy = (spelled(split_parameters(text)[0], values) for text in (self.spec, self.strategy))
        is_code = left_to_game and (is_own_bot(self.file) or isinstance(self.file, PythonFile))
        return replace(self, spec=spec, strategy=strategy, file=with_parameters(self.file, new, is_code))


def is_own_bot(file: TomlFile) -> bool:
    """Whether it stands for a function in a designer's game."""
    return "bot" in file.values and not file.text


def announce_python(shown: str, reason: str) -> None:
    """Say that a file which the user did not name is about to run."""
    _say_once(Path(shown).absolute(), f"Running the Python in {shown}, since {reason}.")


@cache
def _say_once(about: Path, text: str) -> None:
    notice(text)


def _read_strategy(path: Path, shown: str) -> TomlFile:
    """A file that has lost its contents must not play as a strategy with no lines."""
    file = read_toml(path, shown)
    is_trained = path.parent.name == _TRAINED or "trained_on" in file.values
    if is_trained and WEIGHTS not in file.values:
        fix = "Put it back as it was, or make another with `brawlsim train`."
        raise refusal(shown, f"is no trained bot, or has been cut short: it has no weights. {fix}")
    if not file.values:
        raise refusal(shown, "is empty. Write a strategy in it, or if it was a trained bot, put that back.")
    return file


@dataclass(frozen=True)
class CatalogEntry:
    """A strategy that can be named. One that a designer's game has in its own file is there as `file`."""

    path: Path
    shown: str
    file: TomlFile | None = None
    in_folder: bool = False  # It was found among the strategies, so the user may not know that it is Python.

    def read(self, game: Source | None) -> TomlFile:
        if self.file is not None:
            return self.file
        if self.path.suffix.casefold() != ".py":
            return _read_strategy(self.path, self.shown)
        if self.in_folder:
            announce_python(self.shown, "it is in the folder of strategies")
        source = read_source(self.path, self.shown, game)
        return PythonFile(self.shown, source.text, {"code": source.digest}, source) if game else read_bot(source)

    def about(self) -> str:
        """Return the strategy's description, without running anything."""
        try:
            if self.file is None and self.path.suffix.casefold() == ".py":
                return ast.get_docstring(ast.parse(read_text(self.path, self.shown))) or ""
            return str(self.read(None).values.get("about", ""))
        except (BadInput, SyntaxError) as error:
            return str(error)


RANDOM = CatalogEntry(Path("random"), "random", _ANY_MOVE)
SEARCHING = CatalogEntry(Path(SEARCH), SEARCH, _SEARCHING)
UNTRAINED = CatalogEntry(Path(f"{EXPERT}.toml"), EXPERT, _UNTRAINED)
NO_SCRIPT = CatalogEntry(Path(HUMAN), HUMAN, _NO_FILE)


@dataclass(frozen=True)
class StrategyCatalog:
    """A `built_in` strategy can be named unless one of the others has its name. With a `stand_in`, so can `human`."""

    strategies: Mapping[str, CatalogEntry]
    game: Source | None = None
    built_in: Mapping[str, CatalogEntry] = field(default_factory=dict)
    stand_in: CatalogEntry | None = None

    @property
    def nameable(self) -> dict[str, CatalogEntry]:
        return {**self.strategies, **{name: one for name, one in self.built_in.items() if name not in self.strategies}}


def strategy_files(game: str, home: Path | None = None) -> dict[str, CatalogEntry]:
    """Find a game's strategy files.

    Those of `strategies/GAME` here replace any of their names in the game's `home`, which None makes the bundled.
    """
    found: dict[str, CatalogEntry] = {}
    for root in (home or bundled(), Path()):
        for path in sorted(root.joinpath("strategies", game).glob("[!._]*")):
            shown = f"bundled strategies/{game}/{path.name}" if root == bundled() else path.as_posix()
            if path.suffix.casefold() in _SUFFIXES:
                found[path.stem] = CatalogEntry(path, shown, in_folder=True)
    return dict(sorted(found.items()))


def expert_path(game: str, root: Path = Path()) -> Path:
    """Return the place of a trained `expert`.

    It has a folder of its own, so that it is no entrant of a tournament unless it is named.
    """
    return root / "strategies" / game / _TRAINED / f"{EXPERT}.toml"


def expert_entry(game: str, home: Path | None, looks_here: bool) -> CatalogEntry:
    """The one that was trained here, or else the one in the game's `home`."""
    for root in ([Path()] if looks_here else []) + [home or bundled()]:
        if (path := expert_path(game, root)).is_file():
            return CatalogEntry(
                path, f"bundled {expert_path(game).as_posix()}" if root == bundled() else path.as_posix()
            )
    return UNTRAINED


def unread_strategies(game: str) -> list[str]:
    """Warnings of files to which an editor has added its own ending."""
    paths = sorted(Path("strategies", game).glob("[!._]*"))
    return [
        f"{path.as_posix()} is not read. If it is a strategy, rename it to {path.stem}."
        for path in paths
        if path.suffix.casefold() == ".txt" and Path(path.stem).suffix.casefold() in _SUFFIXES
    ]


def read_players(catalog: StrategyCatalog, specs: Sequence[object], problems: Problems) -> list[Player]:
    paths: dict[str, Path] = {}
    players = []
    for number, spec in enumerate(map(str, specs), 1):
        who, named = split_spec(spec)
        strategy, parameters = (named, "") if named in catalog.nameable else split_parameters(named)
        try:
            if catalog.stand_in and named.casefold() == HUMAN:
                players.append(
                    Player(f"player {number}", spec, who, HUMAN, catalog.stand_in.read(catalog.game), "", True)
                )
                continue
            found = _find(strategy, catalog.nameable, spec)
            file = found.read(catalog.game)
            path = found.path
            # Two files of one name must not be pooled in the table of strategies.
            if paths.setdefault(path.stem, path.resolve()) == path.resolve():
                strategy = path.stem
            elif strategy == path.stem:
                strategy = found.shown
        except BadInput as error:
            problems.extend(error.problems)
            file = _NO_FILE
            path = Path()
        player = Player(f"player {number}", spec, who, strategy, file, path.name)
        try:
            players.append(player.given(parameters, bool(catalog.game)) if parameters and path.name else player)
        except Mistake as mistake:
            problems.add(player.place, mistake)
            players.append(player)
    return players


def split_spec(spec: str) -> tuple[str, str]:
    who, colon, strategy = spec.partition(":")
    is_path = not colon or Path(spec).drive or "/" in who or "\\" in who
    return ("", spec.strip()) if is_path else (who.strip(), strategy.strip())


def _find(strategy: str, known: Mapping[str, CatalogEntry], spec: str) -> CatalogEntry:
    for name, found in sorted(known.items(), key=lambda item: item[0] != strategy):
        if name.casefold() == strategy.casefold():
            return found
    path = user_path(strategy)
    if path.suffix.casefold() in _SUFFIXES or len(path.parts) > 1:
        return CatalogEntry(path, strategy)
    if strategy.casefold() == HUMAN:
        raise refusal(
            f"--player {spec}", "a person takes a seat only in `play`, or in `replay` with --moves. Name a bot here."
        )
    as_card = f" If it is a card, write {spec}:STRATEGY." if spec == strategy and not closest(strategy, known) else ""
    raise refusal(f"--player {spec}", f"there is no strategy {quoted(strategy)}. {hint(strategy, known)}{as_card}")
