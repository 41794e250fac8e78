"""For `compare --since`: the cards and settings as they were at a git commit, or at the gate's baseline."""

import json
import os
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit

from sim.analysis.shared.edits import fields_of
from sim.api.commands.gate import BASELINE, DEFAULT_TARGETS
from sim.base.errors import BadInput, Problems, quoted, refusal, unwritable
from sim.base.files import bundled, cache_folder, forget_oldest, write_atomically
from sim.base.hashing import digest
from sim.contract.game import Game, Match
from sim.gating.baseline import read_baseline
from sim.sheets.editing.as_played import csv_bytes
from sim.sheets.formats.csv_file import TEXT_TABLES
from sim.sheets.formats.toml_file import read_toml
from sim.sheets.loading import Content, load_content
from sim.sheets.locating import ALL_CARDS, DECK_FILES, RULES, locate
from sim.sheets.rows.headers import SECTION

_OPTION = "--since"
_ACCEPTED = "baseline"
_KEPT = 20  # Earlier versions of cards, in the cache.
_LFS_POINTER = b"version https://git-lfs"
_TODAYS_RULES = "{} has changed since {} too, but both sides play by today's rules."


def _git(folder: Path, *words: str) -> bytes | None:
    """What git prints; or None if it only says no. If it fails, its own words are passed on."""
    try:
        done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True, check=False)
    except OSError:
        raise refusal(_OPTION, "needs git, which is not installed. Or compare with a copy, by --against.") from None
    if done.returncode > 1:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise refusal(
            _OPTION, f"git failed in {folder}. Mend that, or compare with a copy, by --against. It said: {said}"
        )
    return None if done.returncode else done.stdout


def _kept(files: dict[str, bytes]) -> Path:
    """Write these files in the cache, where the commands that replay a game can find them."""
    folder = cache_folder() / "earlier" / digest(repr(sorted(files.items())), 16)
    try:
        for name, content in files.items():
            write_atomically(folder / name, content)
    except OSError as error:
        raise unwritable(folder, error, "Set BRAWLSIM_CACHE to a writable folder.") from None
    with suppress(OSError):
        forget_oldest(folder.parent, "*", _KEPT)
    return folder


def _is_read(name: PurePosixPath, game: Game, only: str) -> bool:
    """Whether loading may read this file of a folder of cards. `only` names the one file that has the tables."""
    tables = [spec.name for spec in game.schema.tables]
    suffix = name.suffix.casefold()
    if len(name.parts) > 1:
        return len(name.parts) == 2 and name.parts[0].casefold() in tables and suffix in DECK_FILES
    if name.name.casefold() == RULES or only:
        return name.name.casefold() in (RULES, only.casefold())
    is_named = name.stem.casefold() in (*tables, ALL_CARDS, game.name.casefold())
    return suffix in TEXT_TABLES or (is_named and suffix in DECK_FILES)


def _file_at(folder: Path, commit: str, name: str) -> bytes:
    """Read a file of a commit as a checkout would write it. Under LFS or git-crypt that is not what git stores."""
    prefix = os.fsdecode(_git(folder, "rev-parse", "--show-prefix") or b"").rstrip("\n")
    content = _git(folder, "cat-file", "--filters", f"{commit}:{prefix}{name}") or b""
    if content.startswith(_LFS_POINTER):
        raise refusal(_OPTION, f"{name} is under Git LFS, which is not set up here. Run `git lfs install`.")
    return content


def _at_commit(match: Match, cards: Any, ref: str, warnings: list[str]) -> Path:
    game = match.game
    path = locate(game.name, [spec.name for spec in game.schema.tables], cards, game.home).path
    if match.content.path is None and game.schema.tables and path.is_relative_to(bundled()):
        raise refusal(_OPTION, "these are the bundled cards. Copy them with `brawlsim init`, and commit those.")
    folder = next(place for place in (path.absolute(), *path.absolute().parents) if place.is_dir())
    if not (found := _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")):
        fix = f"Give one such as HEAD or main, or `{_ACCEPTED}`."
        raise refusal(f"{_OPTION} {ref}", f"git knows no commit {quoted(ref)} where {path} lies. {fix}")
    commit = found.decode().strip()
    only = path.name if path.is_file() else ""
    listing = _git(folder, "ls-tree", "-r", "-z", "--name-only", commit, "./") if path.exists() else None
    names = [name for name in os.fsdecode(listing or b"").split("\0") if _is_read(PurePosixPath(name), game, only)]
    if game.schema.tables and not (only in names if only else names):
        raise refusal(f"{_OPTION} {ref}", f"{path} is not in that commit. Commit it, or name a later one.")
    for file in (Path(source.path).absolute() for source in (game.source.files if game.source else ())):
        if not _is_unchanged(file, commit):
            warnings.append(_TODAYS_RULES.format(file.name, ref))
    return _kept({RULES: b""} | {name: _file_at(folder, commit, name) for name in names}) / only


def _is_unchanged(file: Path, commit: str) -> bool:
    """A game's file may lie outside the repository of its cards, and then nothing is known of it."""
    with suppress(BadInput):
        return _git(file.parent, "diff", "--quiet", commit, "--", file.name) is not None
    return False


def _cell(value: Any) -> Any:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else value


def _at_baseline(match: Match, warnings: list[str]) -> Path:
    """Write the baseline's cards as a folder.

    It holds each card's values, but not its table. A card that is gone goes to the table that has those fields.
    """
    path = Path(DEFAULT_TARGETS).with_name(BASELINE)
    if not (stored := read_baseline(path).get(match.game.name)):
        raise refusal(
            f"{_OPTION} {_ACCEPTED}", f"{path} has none for {match.game.name}. `brawlsim gate --accept` makes one."
        )
    now = fields_of(match)
    rows = {row.card.id.casefold(): row for row in match.content.rows}
    files = {}
    if stored["fields"].get("the rules") != now.get("the rules"):
        warnings.append(_TODAYS_RULES.format(match.game.address, "the baseline"))
    cards = {key: values for key, values in stored["fields"].items() if "id" in values}
    homes = {tuple(spec.columns): spec for spec in match.game.schema.tables}
    for spec in match.game.schema.tables:
        columns = [name for name in spec.columns if name != "id" or not spec.id_from]
        grid = [
            [
                rows[key].text(name)
                if key in rows and now[key][name] == values.get(name, now[key][name])
                else _cell(values.get(name))
                for name in columns
            ]
            for key, values in cards.items()
            if spec is (rows[key].spec if key in rows else homes.get(tuple(values)))
        ]
        files[f"{spec.name}.csv"] = csv_bytes([columns, *grid])
    settings = {**match.content.settings.if_unstored, **stored["fields"].get("", {})}
    settings = {name: value for name, value in settings.items() if name in now[""]}
    if "players" in settings and match.chosen:
        settings["players"] = match.content.settings.players
    files[RULES] = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()).encode()
    return _kept(files)


def _with_todays_headers(path: Path, today: Content) -> Path | None:
    """A header that was unclear then may have been settled since, in today's `rules.toml`."""
    folder = path if path.is_dir() else path.parent
    headers = tomlkit.parse(today.rules_text).get(SECTION)
    if not headers:
        return None
    files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    name = max((name for name in files if name.casefold() == RULES), key=lambda name: len(files[name]))
    rules = tomlkit.parse(read_toml(folder / name, name).text)
    rules[SECTION] = headers
    return _kept(files | {name: rules.as_string().encode()}) / path.relative_to(folder)


def content_since(match: Match, cards: Any, ref: str, warnings: list[str]) -> Content:
    """Load the cards and settings as they were at `ref`. `match` has today's cards, without `--set`."""
    if not isinstance(cards, str | None):
        raise refusal(_OPTION, "compares files, and not DataFrames. Give the earlier cards as `cards`, with `against`.")
    path = _at_baseline(match, warnings) if ref.casefold() == _ACCEPTED else _at_commit(match, cards, ref, warnings)
    content = load_content(match.game.name, match.game.schema, path, {}, problems := Problems())
    if problems and (settled := _with_todays_headers(path, match.content)):
        content = load_content(match.game.name, match.game.schema, settled, {}, problems := Problems())
    problems.raise_any()
    return replace(content, source=f"{match.content.source} at {ref}")
