"""The command `init`."""

from collections.abc import Iterator

from sim.analysis.results import Workspace
from sim.base import arguments
from sim.base.arguments import PathArg
from sim.base.errors import Problems, refusal
from sim.base.files import bundled, user_path
from sim.bundled_games import NAMES

_NIGHTLY = {
    "reports/balance.toml": "reports/balance.toml",
    "reports/baseline.json": "reports/baseline.json",
    "templates/nightly.yml": ".github/workflows/nightly.yml",
    "templates/gitignore": "reports/.gitignore",
}


def _material(in_workbooks: bool) -> Iterator[tuple[str, bytes, list[str]]]:
    """Each file's path and bytes, and the patterns of files beside it that it must not come to rival."""
    from sim.content.loading import load_content
    from sim.content.writing import workbook_bytes
    from sim.loading.registry import find_game

    for source in sorted(path for part in ("cards", "strategies") for path in bundled(part).glob("*/[!.]*")):
        is_table, game = source.suffix == ".csv", source.parent.name
        if not (is_table and in_workbooks):
            rivals = [f"{source.stem}.*", f"{game}.xls[xm]", f"{game}.ods"] if is_table else []
            yield source.relative_to(bundled()).as_posix(), source.read_bytes(), rivals
    for game in NAMES if in_workbooks else ():
        tables = load_content(game, find_game(game).schema, bundled("cards", game), {}, Problems()).tables
        book = workbook_bytes({name: table.sheet.rows for name, table in tables.items()})
        yield f"cards/{game}/{game}.xlsx", book, [f"{name}.*" for name in (game, *tables)]
    for original, target in _NIGHTLY.items():
        yield target, bundled(original).read_bytes(), []


def init(folder: PathArg, *, format: str = "csv") -> Workspace:
    """Copy the bundled cards, strategies, targets and nightly job into `folder`. A file that is there is kept.

    With the `format` "xlsx", each game's tables are one workbook.
    """
    arguments.choice("--format", format, ("csv", "xlsx"))
    root = user_path(folder)
    written: list[str] = []
    kept: list[str] = []
    for relative, content, rivals in _material(format == "xlsx"):
        target = root / relative
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            if there := [path for pattern in (target.name, *rivals) for path in target.parent.glob(pattern)]:
                kept.append(there[0].relative_to(root).as_posix())
                continue
            with target.open("xb") as file:
                file.write(content)
        except OSError as error:
            raise refusal(error.filename or target, f"cannot be written: {error.strerror}. Choose another.") from None
        written.append(relative)
    return Workspace(str(root), written, list(dict.fromkeys(kept)))
