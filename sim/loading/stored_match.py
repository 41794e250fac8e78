"""A saved run's cards, settings and players, read from its files without running its game."""

import ast
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NoReturn

from pydantic import BeforeValidator, create_model

from sim.base.errors import Place, Problems, refusal
from sim.bundled_games import NAMES
from sim.contract.game import Game, Match
from sim.contract.sections import WIN_RATE, Column, Intervals, Section
from sim.frontend.declarations.models import kind_in
from sim.frontend.languages.players import NO_SCRIPT, Player, split_spec
from sim.kit.card_set import DECKS
from sim.kit.game import title_and_summary
from sim.kit.tables import sections_for
from sim.loading.registry import find_game
from sim.sheets.cell_types import Model
from sim.sheets.formats.csv_file import read_csv
from sim.sheets.formats.text import read_text
from sim.sheets.formats.workbooks import read_workbook
from sim.sheets.loading import Content, Schema
from sim.sheets.rows.table_spec import Card, TableSpec
from sim.sheets.rows.tables import CardTable, Row

# Only stored runs of a designer's game have this table.
_DEALT = Section(
    "cards",
    "Cards",
    "The win rate of the players who were dealt each card.",
    "cards",
    (Column("name", "Card"), Column("dealt", "Dealt", "count"), *WIN_RATE),
    Intervals("name"),
    best_first="win_rate",
    brief=12,
)
_Cell = Annotated[Any, BeforeValidator(lambda cell: int(cell) if cell.removeprefix("-").isdecimal() else cell)]


class StoredMatch(Match):
    """A saved run's match, which can be shown but not played."""

    remake: Callable[[], Match]  # For pickling, since the models of its cards cannot be imported.

    def __reduce__(self) -> tuple[Any, ...]:
        return self.remake, ()

    def _unplayable(self, *given: Any, **named: Any) -> NoReturn:
        raise refusal(self.game.address, "is open without its game, so none of it can be played.")

    machine = property(_unplayable)
    check_seating = pack = tally_shapes = narrator = presenter = _unplayable


def _table(path: Path) -> CardTable:
    """A run's tables have their header in the first row, and a card in each of the others."""
    name = path.stem
    sheet = read_csv(path, str(path), ["id"]) if path.suffix == ".csv" else read_workbook(path, str(path), [name])[name]
    header = sheet.rows[0]
    own = [key for key in header if key.isidentifier() and not key.startswith(("_", "model_"))]
    fields: dict[str, Any] = {key: (_Cell, "") for key in own if key not in Card.model_fields and key not in dir(Card)}
    model = create_model("Card", __base__=Card, **fields)
    spec = TableSpec(name, kind_in(name), model, id_from=("deck", "name") if name == DECKS else ())
    rows = []
    for number, cells in enumerate(sheet.rows[1:], 2):
        rows.append(Row(spec, Place(sheet.shown, number), dict(zip(header, cells, strict=False))))
        rows[-1].validate(Problems(), set())
    return CardTable(spec, sheet, [row for row in rows if row.card], set())


def _constants(tree: ast.Module) -> dict[str, Any]:
    """Return the constants that a file spells out, and None for those that it would have to work out."""
    found: dict[str, Any] = {}
    for line in tree.body:
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
            found[line.targets[0].id] = None
            with suppress(ValueError, TypeError):
                found[line.targets[0].id] = ast.literal_eval(line.value)
    return found


def _own_game(name: str, path: Path, result: Mapping[str, Any] | None) -> Game:
    """All that showing its results takes, from the syntax of its file."""
    tree = ast.Module([], [])
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        tree = ast.parse(read_text(path, str(path)))
    constants = _constants(tree)
    curve = constants.get("CURVE") or "value"
    curves = [str(curve[0] if isinstance(curve, tuple | list) else curve)]
    if result:
        endings = tuple(result["endings"])
        curves += [table.removeprefix("curve_") for table in result["tables"] if table.startswith("curve_")]
    elif isinstance(own := constants.get("ENDINGS", ("win",)), tuple | list):
        can_lose = any(isinstance(node, ast.Name) and node.id == "lose" for node in ast.walk(tree))
        endings = (*map(str, own), *(["loss"] if can_lose else []), "draw", "unfinished")
    else:
        raise refusal(path, "works out its ENDINGS, so a run that was stopped cannot be shown without running it.")
    title, summary = title_and_summary(name, ast.get_docstring(tree) or "")
    return Game(
        name=name,
        title=title,
        summary=summary,
        credit=f"The rules are those of {path.name}.",
        schema=Schema((), Model),
        default_players=lambda content: [],
        endings=endings,
        match=StoredMatch,
        sections=(*sections_for(curves), _DEALT),
        tables=lambda match, totals: {},
    )


def stored_match(
    name: str, folder: Path, files: Sequence[str], game_file: str | None, specs: Sequence[str], result: Any
) -> StoredMatch:
    """Read a saved run's match from its files.

    `files` are the run's, `specs` its players, and `result` is its document if it has finished.
    """
    game = find_game(name) if name in NAMES and not game_file else _own_game(name, folder / str(game_file), result)
    paths = [folder / file for file in files if file.startswith("cards/")]
    tables = {path.stem: _table(path) for path in paths if path.suffix in (".csv", ".xlsx")}
    rules = next((tomllib.loads(read_text(path, str(path))) for path in paths if path.suffix == ".toml"), {})
    values = result["settings"] if result else {key: one for key, one in rules.items() if not isinstance(one, dict)}
    fields: dict[str, Any] = {key: (Any, value) for key, value in values.items()}
    settings = create_model("Settings", __base__=Model, **fields)
    content = Content(str(folder / "cards"), None, tables, settings(), {}, {}, whole=True, as_played=True)
    schema = Schema(tuple(table.spec for table in tables.values()), settings)
    players = [
        Player(f"player {number}", spec, *split_spec(spec), NO_SCRIPT.read(None))
        for number, spec in enumerate(specs, 1)
    ]
    return StoredMatch(
        replace(game, schema=schema, default_players=lambda content: specs), content, players, Problems()
    )
