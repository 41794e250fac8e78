"""`[WHO:]STRATEGY`, and the strategy files that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sim.content.problems import BadInput, Place, Problems, closest, hint, quoted, refusal
from sim.content.text import TomlFile, read_toml
from sim.files import bundled, user_path

_NO_FILE = TomlFile("", "", {})


@dataclass(frozen=True)
class Player:
    """`spec` is the option as it was given. `who` is empty if it named no card."""

    name: str
    spec: str
    who: str
    strategy: str
    file: TomlFile

    @property
    def place(self) -> Place:
        return Place(f"--player {self.spec}")


def strategy_files(game: str) -> dict[str, tuple[Path, str]]:
    """Each strategy's path, and how to show it. One in `strategies/GAME` here replaces a bundled one of its name."""
    found = {}
    for folder, prefix in ((bundled("strategies", game), "bundled "), (Path("strategies", game), "")):
        for path in sorted(folder.glob("[!.]*.toml")):
            found[path.stem] = path, f"{prefix}strategies/{game}/{path.name}"
    return dict(sorted(found.items()))


def read_players(game: str, specs: Sequence[object], problems: Problems) -> list[Player]:
    known = strategy_files(game)
    paths: dict[str, Path] = {}
    players = []
    for number, spec in enumerate(map(str, specs), 1):
        who, strategy = _split(spec)
        try:
            path, shown = _find(strategy, known, spec)
            file = read_toml(path, shown)
            # Two files of one name must not be pooled in the table of strategies.
            if paths.setdefault(path.stem, path.resolve()) == path.resolve():
                strategy = path.stem
            elif strategy == path.stem:
                strategy = shown
        except BadInput as error:
            problems.extend(error.problems)
            file = _NO_FILE
        players.append(Player(f"player {number}", spec, who, strategy, file))
    return players


def _split(spec: str) -> tuple[str, str]:
    who, colon, strategy = spec.partition(":")
    is_path = not colon or Path(spec).drive or "/" in who or "\\" in who
    return ("", spec.strip()) if is_path else (who.strip(), strategy.strip())


def _find(strategy: str, known: dict[str, tuple[Path, str]], spec: str) -> tuple[Path, str]:
    for name, found in known.items():
        if name.casefold() == strategy.casefold():
            return found
    path = user_path(strategy)
    if path.suffix == ".toml" or len(path.parts) > 1:
        return path, strategy
    as_card = f" If it is a card, write {spec}:STRATEGY." * (spec == strategy and not closest(strategy, known))
    raise refusal(f"--player {spec}", f"there is no strategy {quoted(strategy)}. {hint(strategy, known)}{as_card}")
