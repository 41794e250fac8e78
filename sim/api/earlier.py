"""For `compare --since`: the cards and settings as they were at a git commit, or at the gate's baseline."""

import hashlib
import json
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.analysis.edits import fields_of
from sim.api.gate import BASELINE, DEFAULT_TARGETS
from sim.base.errors import Problems, quoted, refusal, unwritable
from sim.base.files import bundled, cache_folder, write_atomically
from sim.content.loading import Content, load_content
from sim.content.locating import RULES, locate
from sim.content.writing import csv_bytes
from sim.contract.game import Match
from sim.gating.baseline import read_baseline

_OPTION, _ACCEPTED = "--since", "baseline"
_TODAYS_RULES = "{} has changed since {} too, but both sides play by today's rules."


def _git(folder: Path, *words: str) -> bytes | None:
    try:
        done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True, check=False)
    except OSError:
        raise refusal(_OPTION, "needs git, which is not installed. Or compare with a copy, by --against.") from None
    return None if done.returncode else done.stdout


def _kept(files: dict[str, bytes]) -> Path:
    """In the cache, where the commands that replay a game can find them."""
    folder = cache_folder() / "earlier" / hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]
    try:
        for name, content in files.items():
            write_atomically(folder / name, content)
    except OSError as error:
        raise unwritable(folder, error, "Set BRAWLSIM_CACHE to a writable folder.") from None
    return folder


def _at_commit(match: Match, cards: Any, ref: str, warnings: list[str]) -> Path:
    game = match.game
    path = locate(game.name, [spec.name for spec in game.schema.tables], cards, game.home, []).path
    if match.content.path is None and game.schema.tables and path.is_relative_to(bundled()):
        raise refusal(_OPTION, "these are the bundled cards. Copy them with `brawlsim init`, and commit those.")
    folder = next(place for place in (path.absolute(), *path.absolute().parents) if place.is_dir())
    if not (found := _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")):
        fix = f"Give one such as HEAD or main, or `{_ACCEPTED}`."
        raise refusal(f"{_OPTION} {ref}", f"git knows no commit {quoted(ref)} where {path} lies. {fix}")
    commit, is_file = found.decode().strip(), path.is_file()
    names = (_git(folder, "ls-tree", "-z", "--name-only", commit, "./") or b"").decode().split("\0")
    names = [name for name in names if name and (not is_file or name == path.name or name.casefold() == RULES)]
    files = {name: _git(folder, "cat-file", "blob", f"{commit}:./{name}") for name in names if path.exists()}
    if game.schema.tables and not (path.name in files if is_file else files):
        raise refusal(f"{_OPTION} {ref}", f"{path} is not in that commit. Commit it, or name a later one.")
    for file in (Path(source.path).absolute() for source in (game.source.files if game.source else ())):
        if _git(file.parent, "diff", "--quiet", commit, "--", file.name) is None:
            warnings.append(_TODAYS_RULES.format(file.name, ref))
    kept = _kept({RULES: b""} | {name: content for name, content in files.items() if content is not None})
    return kept / path.name if is_file else kept


def _cell(value: Any) -> Any:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else value


def _at_baseline(match: Match, warnings: list[str]) -> Path:
    """It holds each card's values, but not its table. A card that is gone goes to the table that has those fields."""
    path = Path(DEFAULT_TARGETS).with_name(BASELINE)
    if not (stored := read_baseline(path).get(match.game.name)):
        raise refusal(
            f"{_OPTION} {_ACCEPTED}", f"{path} has none for {match.game.name}. `brawlsim gate --accept` makes one."
        )
    now, rows, files = fields_of(match), {row.card.id.casefold(): row for row in match.content.rows}, {}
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
    settings = {name: value for name, value in stored["fields"].get("", {}).items() if name in now[""]}
    if "players" in settings and match.chosen:
        settings["players"] = match.content.settings.players
    files[RULES] = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items()).encode()
    return _kept(files)


def content_since(match: Match, cards: Any, ref: str, warnings: list[str]) -> Content:
    """`match` has today's cards, without `--set`."""
    if not isinstance(cards, str | None):
        raise refusal(_OPTION, "compares files, and not DataFrames. Give the earlier cards as `cards`, with `against`.")
    path = _at_baseline(match, warnings) if ref.casefold() == _ACCEPTED else _at_commit(match, cards, ref, warnings)
    content = load_content(match.game.name, match.game.schema, path, {}, problems := Problems())
    problems.raise_any()
    return replace(content, source=f"{match.content.source} at {ref}")
