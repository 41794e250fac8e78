"""The designer's targets, from `balance.toml`. Points and percentages there become fractions here."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from sim.base.arguments import MAX_GAMES, PathArg, number
from sim.base.errors import BadInput, Mistake, Problems, hint, quoted, refusal
from sim.base.files import nearest_file
from sim.loading.registry import game_names, is_game_file
from sim.sheets.formats.toml_file import TomlFile, read_toml

Band = tuple[float, float]
DEFAULT_BUDGET = 2_000_000
DEFAULT_FALSE_ALARMS = 0.005
_TABLE = ("players", "cards", "set", "budget")
_AROUND_ZERO = ("flags", "card_power", "turn_order", "drift", "rounds_drift")
_SHARED = ("budget", "false_alarms")
_AT_MOST = ("unfinished", "dominance")
_KEYS = (*_TABLE, *_AROUND_ZERO, *_AT_MOST, "rounds", "metrics", "exceptions")


def name_of(game: PathArg) -> str:
    return Path(game).stem if is_game_file(game) else str(game).casefold()


@dataclass
class GameTargets:
    """The targets of one game. `bands` goes by a check's name, or by the part of it before the first dot."""

    address: str
    budget: int
    players: list[str] | None = None
    cards: str | None = None
    changes: dict[str, object] = field(default_factory=dict)
    bands: dict[str, Band] = field(default_factory=dict)
    exceptions: dict[str, str] = field(default_factory=dict)

    @property
    def game(self) -> str:
        return name_of(self.address)

    def band_of(self, check: str) -> Band | None:
        return self.bands.get(check) or self.bands.get(check.partition(".")[0])


@dataclass(frozen=True)
class Targets:
    file: TomlFile
    false_alarms: float
    games: dict[str, GameTargets]


def _flat(table: Any) -> dict[str, Any]:
    """TOML reads `a.b = 1` as a table within a table."""
    if not isinstance(table, dict):
        raise Mistake("must be a table of `name = value` lines.")
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= {f"{key}.{k}": v for k, v in _flat(value).items()} if isinstance(value, dict) else {key: value}
    return flat


def _in_order(band: Band) -> Band:
    if band[0] > band[1]:
        raise ValueError
    return band


def _number(most: float) -> Any:
    return Annotated[float, Field(strict=True, ge=0, le=most)]


_BAND = Annotated[tuple[_number(1e6), _number(1e6)], AfterValidator(_in_order)]  # type: ignore[valid-type,misc]
_REASON = Annotated[str, Field(pattern=r"\S")]
_NO_NUMBER = "{} is not possible. Write a number from 0 to %d, with no quotes."
_NO_BAND = "{} is not a band. Write the least and the most, as in [10, 14]."
_WRONG_KIND = 'is not of the right kind. Write as in cards = "my-deck" and players = ["random", "random"].'
# Each key's type, and what to say of a value that does not fit it.
_KINDS: dict[str, tuple[Any, str]] = {
    "players": (list[str], _WRONG_KIND),
    "cards": (str, _WRONG_KIND),
    **dict.fromkeys((*_AROUND_ZERO, *_AT_MOST), (_number(100), _NO_NUMBER % 100)),
    "false_alarms": (_number(50), _NO_NUMBER % 50),
    "rounds": (_BAND, _NO_BAND),
    "metrics": (_BAND, _NO_BAND),
    "exceptions": (_REASON, 'each needs its reason, as in card_power.my-card = "The author\'s own card."'),
}


def _checked(key: str, value: Any) -> Any:
    kind, complaint = _KINDS[key]
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError:
        raise Mistake(complaint.format(quoted(value))) from None


def _read_key(targets: GameTargets, key: str, value: Any) -> None:
    if key not in _KEYS:
        raise Mistake(f"there is no target {quoted(key)}. {hint(key, _KEYS)}")
    if key in (*_AROUND_ZERO, *_AT_MOST):
        most = _checked(key, value) / 100
        targets.bands[key] = -1 if key in _AT_MOST else -most, most
    elif key == "rounds":
        targets.bands[key] = _checked(key, value)
    elif key == "metrics":
        targets.bands |= {f"metrics.{name.casefold()}": _checked(key, band) for name, band in _flat(value).items()}
    elif key == "exceptions":
        targets.exceptions = {name.casefold(): _checked(key, reason) for name, reason in _flat(value).items()}
    elif key == "set":
        targets.changes = _flat(value)
    elif key == "budget":
        targets.budget = number("budget", value, 1, MAX_GAMES)
    else:
        setattr(targets, key, _checked(key, value))


def read_targets(path: Path) -> Targets:
    if not path.exists():
        fix = "`brawlsim init .` writes one to start from, or name yours with --targets."
        raise refusal(path, f"is missing.{nearest_file(path)} {fix}")
    file = read_toml(path, str(path))
    problems = Problems()
    names = game_names()
    shared = GameTargets("", DEFAULT_BUDGET)
    false_alarms = DEFAULT_FALSE_ALARMS
    games = dict[str, GameTargets]()
    for name, table in sorted(file.values.items(), key=lambda item: isinstance(item[1], dict)):
        is_game = name in names or is_game_file(name)
        if (not is_game and name not in _SHARED) or is_game != isinstance(table, dict):
            message = (
                f'targets go under a game\'s name, such as [{names[0]}], or its file in quotes, such as ["pig.py"].'
            )
            problems.add(file.place(name), f"{message} {hint(name, (*names, *_SHARED))}")
            continue
        if is_game and name_of(name) in games:
            problems.add(file.place(name), f"another game here is named {quoted(name_of(name))}. Rename one file.")
        targets = games.setdefault(name_of(name), GameTargets(name, shared.budget)) if is_game else shared
        for key, value in table.items() if is_game else [(name, table)]:
            try:
                if key == "false_alarms" and targets is shared:
                    false_alarms = max(_checked(key, value) / 100, 1e-9)
                else:
                    _read_key(targets, key, value)
            except (Mistake, BadInput) as error:
                problems.add(
                    file.place(key, under=name), error.problems[0].message if isinstance(error, BadInput) else error
                )
    for name in (name for name, targets in games.items() if not targets.bands and not problems):
        problems.add(file.place(name), "has no target. Write one, such as drift = 2, or take the game out.")
    problems.raise_any()
    if not games:
        raise refusal(path, f"has no targets. Write some under a game's name, such as [{names[0]}] and flags = 3.")
    return Targets(file, false_alarms, games)
