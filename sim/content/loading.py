"""Finding a game's cards and settings, applying `--set`, and validating both."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.base.arguments import PathArg
from sim.base.errors import BadInput, Place, Problem, Problems, hint, quoted, refusal
from sim.base.files import bundled, user_path
from sim.content.csv_file import WORKBOOKS, Sheet, column_key, read_csv
from sim.content.fields import Model, complaints
from sim.content.tables import CardTable, Row, TableSpec, read_table
from sim.content.text import TomlFile, read_toml, tidy
from sim.content.workbooks import read_workbook


@dataclass(frozen=True)
class Schema:
    tables: tuple[TableSpec, ...]
    settings: type[Model]


@dataclass(frozen=True)
class Content:
    """`source` says where the cards came from, and `path` is None for the bundled ones.

    `whole` is false if a table could not be read at all. A `what_if` may break the budgets that bind a real card.
    """

    source: str
    path: str | None
    tables: dict[str, CardTable]
    settings: Any
    setting_places: dict[str, Place]
    changes: dict[str, str]
    whole: bool
    rules_text: str = ""
    what_if: bool = False

    @property
    def rows(self) -> list[Row]:
        return [row for table in self.tables.values() for row in table.rows]

    def rows_of(self, table: str) -> list[Row]:
        return self.tables[table].rows if table in self.tables else []


class _NoTable(BadInput):
    def __init__(self, source: str, message: str) -> None:
        super().__init__([Problem(Place(source), message)])


def load_content(
    game: str,
    schema: Schema,
    cards: PathArg | None,
    changes: Mapping[str, object],
    problems: Problems,
    home: Path | None = None,
) -> Content:
    """Without `cards`, they are those of `cards/GAME` here, else in the game's `home`, which None makes the bundled."""
    path, source = _workbook_within(game, schema, *_locate(game, cards, home))
    shown = f"bundled cards/{game}" if source == "bundled" else source
    tables = _read_tables(schema, path, shown, problems)
    rows = [row for table in tables.values() for row in table.rows]
    texts = {str(key).strip(): _as_text(value) for key, value in changes.items()}
    whole = len(tables) == len(schema.tables)
    for key, text in texts.items():
        if "." in key and whole:
            _change_card(rows, key, text, Place(f"--set {key}"), problems)
    for table in tables.values():
        for row in table.rows:
            row.validate(problems, table.absent)
    _check_ids(rows, problems)
    rules = path / "rules.toml" if not path.is_file() else path.with_name("rules.toml")
    rules_shown = f"{shown}/rules.toml" if not path.is_file() else str(rules)
    file = _read_rules(rules, rules_shown, problems)
    given = [(key, value, file.place(key)) for key, value in file.values.items()]
    settings, places = _settings_from(schema.settings, [*given, *_rules_among(texts, "--set")], problems)
    if path.is_file() and rules.exists():
        source += f" with {rules}"
    source = source if path.exists() else "none"
    return Content(
        source, None if source in ("bundled", "none") else shown, tables, settings, places, texts, whole, file.text
    )


def changed(content: Content, changes: Mapping[str, object], option: str, problems: Problems) -> Content:
    """A copy with these changes too, as `option` gave them. No file is read again."""
    texts = {str(key).strip(): _as_text(value) for key, value in changes.items()}
    tables = {
        name: replace(table, rows=[replace(row, cells=dict(row.cells), set_by=dict(row.set_by)) for row in table.rows])
        for name, table in content.tables.items()
    }
    rows = [row for table in tables.values() for row in table.rows]
    for key in (key for key in texts if "." in key):
        _change_card(rows, key, texts[key], Place(f"{option} {key}"), problems)
    for row, old in zip(rows, content.rows, strict=True):
        if row.cells != old.cells or not row.card:
            row.validate(problems, set())
    _check_ids(rows, problems)
    given = [(name, getattr(content.settings, name), place) for name, place in content.setting_places.items()]
    settings, places = _settings_from(type(content.settings), [*given, *_rules_among(texts, option)], problems)
    return replace(content, tables=tables, settings=settings, setting_places=places, changes=content.changes | texts)


def with_copy(content: Content, original: str, name: str) -> Content:
    """With a card's row repeated at the foot of its table, under this id and name. Pass it through `changed`."""
    row = next(row for row in content.rows if row.card.id == original)
    table = content.tables[row.spec.name]
    place = replace(row.place, row=max(len(table.sheet.rows), *(row.place.row or 0 for row in table.rows)) + 1)
    cells = {key: row.text(key) for key in row.cells if row.text(key) and key not in ("name_ru", "locked")}
    cells |= {"id": name, "name": name.capitalize()}
    longer = replace(table, rows=[*table.rows, Row(row.spec, place, cells, None, dict.fromkeys(cells, place))])
    return replace(content, tables=content.tables | {row.spec.name: longer})


def _locate(game: str, cards: PathArg | None, home: Path | None) -> tuple[Path, str]:
    if cards is None:
        here = Path("cards", game) if Path("cards", game).is_dir() else home and home / "cards" / game
        return (here, here.as_posix()) if here else (bundled("cards", game), "bundled")
    path = user_path(cards)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        beside = [str(other) for other in sorted(path.parent.glob("*"))] if os.path.isdir(path.parent) else []  # noqa: PTH112
        guess = hint(str(path), beside)
        raise refusal(path, f"there is no such folder or workbook. {guess if '?' in guess else 'Check the path.'}")
    if not path.is_dir() and path.suffix.casefold() not in WORKBOOKS:
        raise refusal(path, "is neither a folder nor an xlsx workbook. Give the folder that holds the tables.")
    return path, path.as_posix() if path.as_posix() != "bundled" else "./bundled"


def _workbook_within(game: str, schema: Schema, path: Path, source: str) -> tuple[Path, str]:
    """A folder may hold its tables as one workbook, named after the game."""
    files = {file.name.casefold(): file for file in sorted(path.glob("*"))} if path.is_dir() else {}
    books = [files[game + suffix] for suffix in WORKBOOKS if game + suffix in files]
    tables = [file for name, file in files.items() if Path(name).stem in {spec.name for spec in schema.tables}]
    if not books:
        return path, source
    if rivals := [file for file in books[1:] + tables if file.suffix.casefold() in (".csv", *WORKBOOKS)]:
        raise refusal(source, f"has both {books[0].name} and {rivals[0].name}. Keep only the one that you edit.")
    return books[0], f"{source}/{books[0].name}"


def _read_tables(schema: Schema, path: Path, shown: str, problems: Problems) -> dict[str, CardTable]:
    book = None if not path.is_file() else read_workbook(path, shown, [spec.name for spec in schema.tables])
    tables = {}
    for spec in schema.tables:
        try:
            sheet = _sheet_in_folder(spec, path, shown) if book is None else _sheet_in_book(spec, book, shown)
        except BadInput as error:
            if spec.optional and isinstance(error, _NoTable):
                tables[spec.name] = CardTable(spec, Sheet(shown, []), [], set())
            else:
                problems.extend(error.problems)
            continue
        if table := read_table(spec, sheet, problems):
            tables[spec.name] = table
    return tables


def _sheet_in_book(spec: TableSpec, book: dict[str, Sheet], shown: str) -> Sheet:
    if spec.name not in book:
        raise _NoTable(shown, f"has no sheet named '{spec.name}', only {', '.join(book)}. Add or rename one.")
    return book[spec.name]


def _sheet_in_folder(spec: TableSpec, folder: Path, shown: str) -> Sheet:
    names = {spec.name + suffix for suffix in (".csv", *WORKBOOKS)}
    found = sorted(path for path in folder.glob("*") if path.name.casefold() in names)
    if not found:
        deeper = next(iter(sorted([*folder.glob(f"*/{spec.name}.csv"), *folder.glob(f"*/*/{spec.name}.csv")])), None)
        fix = f"Did you mean the folder '{deeper.parent}'?" if deeper else f"Its header: {','.join(spec.required)}"
        raise _NoTable(f"{shown}/{spec.name}.csv", f"is missing, and the game needs this table. {fix}")
    if len(found) > 1:
        raise refusal(shown, f"has both {found[0].name} and {found[1].name}. Keep only the one that you edit.")
    shown = f"{shown}/{found[0].name}"
    if found[0].suffix.casefold() == ".csv":
        return read_csv(found[0], shown, spec.spellings)
    book = read_workbook(found[0], shown, [spec.name])
    return next(iter(book.values())) if len(book) == 1 else _sheet_in_book(spec, book, shown)


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else tidy(str(value))


def _change_card(rows: list[Row], key: str, text: str, place: Place, problems: Problems) -> None:
    card, _, field = key.rpartition(".")
    row = next((row for row in rows if row.text("id").casefold() == card.casefold()), None)
    if row is None:
        problems.add(place, f"there is no card {quoted(card)}. {hint(card, (row.text('id') for row in rows))}")
    elif (column := column_key(field)) not in (columns := row.spec.model.model_fields):
        problems.add(place, f"this {row.spec.kind} has no field {quoted(field)}. {hint(field, columns)}")
    else:
        row.cells[column], row.set_by[column] = text, place


def _check_ids(rows: list[Row], problems: Problems) -> None:
    seen: dict[str, Row] = {}
    for row in rows:
        first = seen.setdefault(row.text("id").casefold(), row)
        if first is not row and row.text("id"):
            problems.add(row.at("id"), f"{quoted(row.text('id'))} is also the id at {first.place}. Change one.")


def _read_rules(path: Path, shown: str, problems: Problems) -> TomlFile:
    try:
        return read_toml(path, shown) if path.exists() else TomlFile(shown, "", {})
    except BadInput as error:
        problems.extend(error.problems)
        return TomlFile(shown, "", {})


def _rules_among(changes: Mapping[str, str], option: str) -> list[tuple[str, object, Place]]:
    return [(key, text, Place(f"{option} {key}")) for key, text in changes.items() if "." not in key]


def _settings_from(
    model: type[Model], given: list[tuple[str, object, Place]], problems: Problems
) -> tuple[Any, dict[str, Place]]:
    """Faulty settings are reported and left at their defaults, so that the rest can still be checked."""
    known = model.model_fields
    values, places = {}, dict[str, Place]()
    for key, value, place in given:
        if (name := column_key(key)) in places and place.row and places[name].row:
            problems.add(place, f"this setting is also on line {places[name].row}. Take one out.")
        elif name in known:
            values[name], places[name] = value, place
        else:
            problems.add(place, f"there is no setting {quoted(key)}. {hint(key, known)}")
    try:
        return model.model_validate(values), places
    except ValidationError as error:
        for name, message in complaints(error):
            problems.add(places[name], message)
            del values[name]
        return model.model_validate(values), places
