"""Finding the files of a game's material, and those that were probably meant to be among them."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from sim.base.arguments import PathArg
from sim.base.errors import closest, hint, refusal
from sim.base.files import bundled, user_path
from sim.sheets.formats.csv_file import TEXT_TABLES, WORKBOOKS

TABLE_FILES = (*TEXT_TABLES, ".json", *WORKBOOKS)
DECK_FILES = (*TABLE_FILES, ".txt")
_LIKE_A_TABLE = (*TABLE_FILES, ".xls", ".xlsb", ".numbers", ".fods", ".gsheet", ".txt", "")
_LIKE_RULES = (".toml", ".txt", ".tml", ".ini", ".rtf", "")
RULES = "rules.toml"
ALL_CARDS = "cards"


@dataclass(frozen=True)
class Location:
    """Where a game's cards are.

    `path` is a folder, or one file with all the tables. `folder` is where it was found, unless a file was named.
    """

    path: Path
    source: str
    folder: Path | None

    @property
    def shown(self) -> str:
        return f"bundled cards/{self.path.name}" if self.source == "bundled" else self.source


def listing(folder: Path) -> list[Path]:
    """A spreadsheet's lock files begin with ~ or a dot."""
    return sorted(folder.glob("[!.~]*")) if folder.is_dir() else []


def named(folder: Path, names: Collection[str]) -> list[Path]:
    """Find the files with these names in any case, since Windows and macOS take no notice of it."""
    return [path for path in listing(folder) if path.name.casefold() in names]


def is_near(text: str, name: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text.casefold())
    return name in words or bool(closest("_".join(words), [name], 0.8))


def near_files(folder: Path, names: Iterable[str], are_rules: bool = False) -> list[Path]:
    suffixes = _LIKE_RULES if are_rules else _LIKE_A_TABLE
    files = [path for path in listing(folder) if path.suffix.casefold() in suffixes and path.is_file()]
    return [path for path in files if any(is_near(path.stem, name) for name in names)]


def mending(path: Path, name: str) -> str:
    """How to make a file that is not read into one that is. `name` has no suffix."""
    if path.suffix.casefold() in TABLE_FILES:
        return f"rename it to {name}{path.suffix.casefold()}"
    if path.suffix.casefold() in (".txt", ""):
        return f"rename it to {name}.csv"
    return f"export it as {name}.xlsx or {name}.csv"


def locate(game: str, tables: Collection[str], cards: PathArg | None, home: Path | None) -> Location:
    """Find a game's cards.

    Without `cards`, they are those of `cards/GAME` here, else in the game's `home`, which None makes the bundled.
    """
    path, source = _default(game, tables, home) if cards is None else _given(cards)
    books = named(path, [game.casefold() + suffix for suffix in WORKBOOKS])
    if not books:
        return Location(path, source, None if path.is_file() else path)
    others = named(path, [name + suffix for name in tables for suffix in TABLE_FILES])
    if rivals := [one for one in books + others if one != books[0]]:
        raise refusal(source, f"has both {books[0].name} and {rivals[0].name}. Keep only the one that you edit.")
    return Location(books[0], f"{source}/{books[0].name}", path)


def _default(game: str, tables: Collection[str], home: Path | None) -> tuple[Path, str]:
    for root in (Path(), *([home] if home else [])):
        folders = [path for path in named(root / "cards", [game.casefold()]) if path.is_dir()]
        if folders:
            found = min(folders, key=lambda path: path.name != game)
            return found, found.as_posix()
    for path in near_files(Path("cards"), [game.casefold()] if tables else []):
        if path.suffix.casefold() not in (".txt", ""):
            fix = f"Move it into a folder cards/{game}, or name it with --cards."
            raise refusal(path.as_posix(), f"is not read, since a game's cards are looked for in a folder. {fix}")
    return (home / "cards" / game, (home / "cards" / game).as_posix()) if home else (bundled("cards", game), "bundled")


def _given(cards: PathArg) -> tuple[Path, str]:
    path = user_path(cards)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        beside = [str(other) for other in sorted(path.parent.glob("*"))] if os.path.isdir(path.parent) else []  # noqa: PTH112
        guess = hint(str(path), beside)
        raise refusal(path, f"there is no such folder or workbook. {guess if '?' in guess else 'Check the path.'}")
    if not path.is_dir() and path.suffix.casefold() not in TABLE_FILES:
        fix = "Give the folder that holds the tables, or export it as xlsx."
        raise refusal(path, f"is neither a folder nor an xlsx workbook. {fix}")
    return path, path.as_posix() if path.as_posix() != "bundled" else "./bundled"


def rules_file(location: Location, settings: Collection[str], warnings: list[str]) -> Path:
    """The settings that go with these cards. The file may not be there."""
    folder = location.folder or location.path.parent
    found = sorted(named(folder, [RULES]), key=lambda path: path.name != RULES)
    if len(found) > 1 and found[0].name != RULES:
        raise refusal(folder, f"has both {found[0].name} and {found[1].name}. Keep only the one that you edit.")
    for path in near_files(folder, ["rules", "settings"], are_rules=True):
        if found and path != found[0] and ".toml" in path.name.casefold():
            warnings.append(f"{path.as_posix()} is not read, and {found[0].name} is. Keep only the one that you edit.")
        # A designer may well keep his rulebook here as rules.txt.
        elif not found and (".toml" in path.name.casefold() or _has_a_setting(path, settings)):
            fix = f"To use it, rename it to {RULES}. To do without, take it out of this folder."
            raise refusal(path.as_posix(), f"is not read, since settings come only from {RULES}. {fix}")
    return found[0] if found else folder / RULES


def _has_a_setting(path: Path, settings: Collection[str]) -> bool:
    try:
        with path.open("rb") as file:
            text = file.read(100_000).decode("ascii", "ignore").replace("\0", "").casefold()
    except OSError:
        return False
    return "[headers" in text or any(name in settings for name in re.findall(r"(?m)^[ \t]*+(\w++)[ \t]*=", text))
