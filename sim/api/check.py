"""The commands about a designer's material: `games`, `init` and `check`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.api.results import Catalogue, Checked, Workspace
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


def games(game: PathArg | None = None) -> Catalogue:
    """What can be simulated, with the cards, strategies and settings that a run here would find."""
    from sim.loading.registry import game_names

    return Catalogue([_describe(name) for name in ([game] if game else game_names())])


def _describe(name: PathArg) -> dict[str, Any]:
    from sim.content.loading import load_content
    from sim.loading.matches import is_saved_run, prepare
    from sim.loading.registry import find_game

    if is_saved_run(name):
        game, content = (match := prepare(name)).game, match.content
    else:
        game, problems = find_game(name), Problems()
        content = load_content(game.name, game.schema, None, {}, problems, game.home)
        problems.raise_any()
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "cards": content.source,
        "tables": {key: [row.card.id for row in table.rows] for key, table in content.tables.items()},
        "russian_columns": {
            spec.name: {word.replace("_", " "): name for word, name in spec.spellings.items() if word != name}
            for spec in game.schema.tables
        },
        "default_players": list(game.default_players(content)),
        "strategies": [{"name": key, "about": entry.about()} for key, entry in game.catalog().strategies.items()],
        "settings": [
            {"name": key, "value": getattr(content.settings, key), "about": setting.description}
            for key, setting in game.schema.settings.model_fields.items()
        ],
    }


def _material(in_workbooks: bool) -> Iterator[tuple[str, bytes, list[str]]]:
    """Each file's path and bytes, and the patterns of files beside it that it must not come to rival."""
    from sim.content.loading import load_content
    from sim.content.writing import workbook_bytes
    from sim.loading.registry import find_game

    for source in sorted(path for part in ("cards", "strategies") for path in bundled(part).glob("*/[!.]*")):
        is_table, game = source.suffix == ".csv", source.parent.name
        if not (is_table and in_workbooks):
            rivals = [f"{source.stem}.*", f"{game}.xls[xm]", f"{game}.ods"] * is_table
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


def check(
    game: PathArg,
    /,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
) -> Checked:
    """Read the cards, the settings and the strategies, and raise `BadInput` with every fault found.

    Without `players`, every strategy that a run here could name is checked. Python is compiled and tried, and
    a game of your own must pass the tests that every game does.
    """
    from sim.content.players import read_players
    from sim.loading.conformance import conformance
    from sim.loading.matches import build_match, is_saved_run, prepare
    from sim.loading.registry import find_game

    problems = Problems()
    match = (
        prepare(game, cards, set, players)
        if is_saved_run(game)
        else build_match(find_game(game), cards, set, players, problems)
    )
    rules, checked = match.game, match.players
    if not players:
        checked = tuple(read_players(rules.catalog(), list(rules.catalog().strategies), problems))
        rules.match(rules, match.content, checked, problems)
    problems.raise_any()
    match.verify()
    doubts = match.doubts + conformance(match, () if players else checked)
    counts = {name: sum(row.card.copies for row in table.rows) for name, table in match.content.tables.items()}
    strategies = list(dict.fromkeys(player.strategy for player in checked))
    return Checked(rules.name, match.content.source, counts, strategies, doubts)
