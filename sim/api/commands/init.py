"""The command `init`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from sim.analysis.runs.results import Workspace
from sim.base import arguments
from sim.base.arguments import PathArg
from sim.base.errors import Problems, hint, quoted, refusal, unwritable
from sim.base.files import bundled, user_path
from sim.bundled_games import NAMES

_TARGETS = {name: name for name in ("reports/balance.toml", "reports/baseline.json")}
_NIGHTLY = {"templates/nightly.yml": ".github/workflows/nightly.yml", "templates/gitignore": "reports/.gitignore"}
_OWN_TARGETS = """# What `brawlsim gate` holds the game to. Add more, such as turn_order = 5 or rounds = [8, 12].
["{}"]
unfinished = 1  # Percent of games, at most.
"""
_CARD_TARGET = "flags = 3  # Points from a typical card, in skilled hands; and no card is dead.\n"
# A file's path and bytes, and the patterns of files beside it that it must not come to rival.
_File = tuple[str, bytes, list[str]]


def _examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("docs", "examples").glob("*.py"))}


def _material(home: Path, games: Mapping[str, PathArg], in_workbooks: bool) -> Iterator[_File]:
    """Yield the cards and strategies that `init` copies. `games` gives what each is found by."""
    from sim.loading.registry import find_game
    from sim.sheets.editing.as_played import with_numbers, workbook_bytes
    from sim.sheets.loading import load_content

    for source in sorted(
        path for part in ("cards", "strategies") for game in games for path in (home / part / game).glob("[!.]*")
    ):
        is_table = source.suffix == ".csv"
        game = source.parent.name
        if source.is_file() and not (is_table and in_workbooks):
            rivals = [f"{source.stem}.*", f"{game}.xls[xm]", f"{game}.ods"] if is_table else []
            yield source.relative_to(home).as_posix(), source.read_bytes(), rivals
    for game in (game for game in games if in_workbooks and (home / "cards" / game).is_dir()):
        tables = load_content(game, find_game(games[game]).schema, home / "cards" / game, {}, Problems()).tables
        book = workbook_bytes({name: with_numbers(table.sheet.rows) for name, table in tables.items()})
        yield f"cards/{game}/{game}.xlsx", book, [f"{name}.*" for name in (game, *tables)]


def _files(example: str | None, in_workbooks: bool) -> list[_File]:
    from sim.loading.registry import find_game

    name = (example or "").strip().casefold().removesuffix(".py").replace("-", "_")
    examples = _examples()
    if example is None or name in NAMES:
        own = _TARGETS
        games = {game: game for game in NAMES if name in ("", game)}
        files = list(_material(bundled(), games, in_workbooks))
        rules = find_game(name).rules if name else None
        files += [(Path(file.path).name, file.text.encode(), []) for file in (rules.files if rules else ())]
    elif name in examples:
        own = {}
        path = examples[name]
        files = [(path.name, path.read_bytes(), []), *_material(path.parent, {name: path}, in_workbooks)]
        targets = _OWN_TARGETS.format(path.name) + (_CARD_TARGET if (path.parent / "cards" / name).is_dir() else "")
        files.append(("reports/balance.toml", targets.encode(), []))
    else:
        raise refusal("--from", f"there is no example {quoted(example)}. {hint(name, [*examples, *NAMES])}")
    return files + [(target, bundled(original).read_bytes(), []) for original, target in (own | _NIGHTLY).items()]


def init(folder: PathArg, *, format: str = "csv", from_: str | None = None) -> Workspace:
    """Copy the bundled cards, strategies, targets and nightly job into `folder`. A file that is there is kept.

    `from_` names one example or one bundled game to begin with.
    With the `format` "xlsx", each game's tables are one workbook.
    """
    arguments.choice("--format", format, ("csv", "xlsx"))
    root = user_path(folder)
    written: list[str] = []
    kept: list[str] = []
    for relative, content, rivals in _files(from_, format == "xlsx"):
        target = root / relative
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if there := [path for pattern in (target.name, *rivals) for path in target.parent.glob(pattern)]:
                kept.append(there[0].relative_to(root).as_posix())
                continue
            with target.open("xb") as file:
                file.write(content)
        except OSError as error:
            raise unwritable(error.filename or target, error, "Choose another.") from None
        written.append(relative)
    return Workspace(str(root), written, list(dict.fromkeys(kept)))
