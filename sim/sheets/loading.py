"""Finding a game's cards and settings, applying `--set`, and validating both."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sim.base.errors import BadInput, Place, Problems, hint, quoted
from sim.sheets.cell_types import Model, complaints
from sim.sheets.decks.deck_names import check_deck_names
from sim.sheets.formats.csv_file import column_key
from sim.sheets.formats.frames import is_frame, text_of
from sim.sheets.formats.text import tidy
from sim.sheets.formats.toml_file import TomlFile, read_toml
from sim.sheets.gathering import Gatherer
from sim.sheets.locating import locate, rules_file
from sim.sheets.rows.headers import SECTION, read_headers
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.joined_words import part_joined_words
from sim.sheets.rows.table_spec import TableSpec
from sim.sheets.rows.tables import CardTable, Row, TableReader, way_out

SAVED_RUN_MARK = ".brawlsim-run"  # A file in each saved run's folder.
_SAVED_FRAMES = "FOLDER_WITH_THESE_TABLES"  # What a printed command has for cards that came from Python.


@dataclass(frozen=True)
class Schema:
    tables: tuple[TableSpec, ...]
    settings: type[Model]


@dataclass(frozen=True)
class Content:
    """A game's cards and settings, checked.

    `source` says where the cards came from, and `path` is None for the bundled ones.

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
    rules_path: Path | None = None
    warnings: tuple[str, ...] = ()  # Of what the designer gave, but is not read.
    as_played: bool = False  # They are a saved run's.

    @cached_property
    def rows(self) -> list[Row]:
        return [row for table in self.tables.values() for row in table.rows]

    def rows_of(self, table: str) -> list[Row]:
        return self.tables[table].rows if table in self.tables else []


def load_content(
    game: str,
    schema: Schema,
    cards: Any,
    changes: Mapping[str, object],
    problems: Problems,
    home: Path | None = None,
    as_played: bool = False,
) -> Content:
    """Read and check a game's cards and settings.

    `cards` is a path, a DataFrame, DataFrames by table, or None. What frames do not give is where None finds it.
    """
    has_frames = is_frame(cards) or isinstance(cards, Mapping)
    warnings = list[str]()
    location = locate(game, [spec.name for spec in schema.tables], None if has_frames else cards, home)
    as_played = as_played or (location.path.parent / SAVED_RUN_MARK).is_file()
    rules = rules_file(location, schema.settings.model_fields, warnings)
    is_file = location.path.is_file()
    file = _read_rules(rules, str(rules) if is_file else f"{location.shown}/{rules.name}", problems)
    headers = replace(read_headers(file, schema.tables, problems), as_played=as_played)
    gatherer = Gatherer(game, schema.tables, TableReader(headers, problems, warnings))
    if has_frames:
        gatherer.from_frames(cards)
    if gatherer.lacking:
        gatherer.from_files(location)
    gatherer.finish()
    tables = gatherer.tables
    whole = len(tables) == len(schema.tables)
    if whole and not has_frames:
        headers.check_found([(table.spec, table.keys) for table in tables.values()], problems)
    rows = [row for table in tables.values() for row in table.rows]
    texts = {str(key).strip(): _as_text(value) for key, value in changes.items()}
    if whole:
        _change_cards(rows, texts, "--set", problems)
    part_joined_words(rows, problems, only_edited=as_played)
    for table in tables.values():
        for row in table.rows:
            row.validate(problems, table.absent)
        if table.spec.id_from and not as_played:
            check_deck_names(table.rows, problems, is_long=bool(table.header))
    _check_ids(rows, problems)
    given = [(key, value, file.place(key)) for key, value in file.values.items() if not _is_headers(key, value)]
    if as_played:
        named = {column_key(key) for key in file.values}
        given += [(key, one, Place(file.shown)) for key, one in schema.settings.if_unstored.items() if key not in named]
    settings, places = _settings_from(schema.settings, [*given, *_rules_among(texts, "--set")], problems)
    source = location.source if location.path.exists() else "none"
    path = None if source in ("bundled", "none") else location.shown
    if is_file and rules.exists():
        source += f" with {rules}"
    if has_frames:
        source = "DataFrames" if source == "none" else f"DataFrames, and otherwise {source}"
        path = _SAVED_FRAMES
    return Content(
        source, path, tables, settings, places, texts, whole, file.text,
        rules_path=rules if rules.exists() else None, warnings=tuple(dict.fromkeys(warnings)), as_played=as_played,
    )  # fmt: skip


def _is_headers(key: str, value: object) -> bool:
    return key == SECTION and isinstance(value, dict)


def changed(content: Content, changes: Mapping[str, object], option: str, problems: Problems) -> Content:
    """A copy with these changes too, as `option` gave them. No file is read again."""
    texts = {str(key).strip(): _as_text(value) for key, value in changes.items()}
    tables = {
        name: replace(table, rows=[replace(row, cells=dict(row.cells), set_by=dict(row.set_by)) for row in table.rows])
        for name, table in content.tables.items()
    }
    rows = [row for table in tables.values() for row in table.rows]
    _change_cards(rows, texts, option, problems)
    if any("." in key for key in texts):
        part_joined_words(rows, problems, only_edited=True)
    for row, old in zip(rows, content.rows, strict=True):
        if row.cells != old.cells or not row.card:
            row.validate(problems, set())
    _check_ids(rows, problems)
    given = [(name, getattr(content.settings, name), place) for name, place in content.setting_places.items()]
    settings, places = _settings_from(type(content.settings), [*given, *_rules_among(texts, option)], problems)
    return replace(content, tables=tables, settings=settings, setting_places=places, changes=content.changes | texts)


def for_players(content: Content, count: int, problems: Problems) -> Content:
    """Return the content with the copies that a table of so many players has."""
    tables = {}
    for name, table in content.tables.items():
        if not table.goes_by_players:
            continue
        rows = [replace(row, cells=dict(row.cells)) for row in table.rows]
        for row in rows:
            if count in row.by_players and row.card:
                row.cells["copies"] = str(row.by_players[count])
                row.validate(problems, set())
            elif row.by_players and row.card:
                fix = f"Add a column {count}P. {way_out(table.spec, table.header, table.keys)}"
                problems.add(Place(table.shown, table.top + 1), f"has no copies for {count} players. {fix}")
                break
        tables[name] = replace(table, rows=rows)
    return replace(content, tables=content.tables | tables) if tables else content


def with_copy(content: Content, original: str, name: str) -> Content:
    """Return the content with a card's row repeated at the foot of its table, under this id and name.

    Pass it through `changed`.
    """
    row = next(row for row in content.rows if row.card.id == original)
    table = content.tables[row.spec.name]
    place = replace(row.place, row=max(len(table.sheet.rows), *(row.place.row or 0 for row in table.rows)) + 1)
    cells = {key: row.text(key) for key in row.cells if row.text(key) and key not in ("name_ru", "locked")}
    cells |= {"id": name, "name": name.capitalize()}
    longer = replace(table, rows=[*table.rows, Row(row.spec, place, cells, None, dict.fromkeys(cells, place))])
    return replace(content, tables=content.tables | {row.spec.name: longer})


def with_deck(content: Content, name: str, copies: Mapping[str, int]) -> Content:
    """Return the content with one more deck list, of so many copies of the cards of these ids.

    Pass it through `changed`.
    """
    table = next(table for table in content.tables.values() if table.spec.id_from)
    last = max(len(table.sheet.rows), *(row.place.row or 0 for row in table.rows))
    names = Counter(row.card.name.casefold() for row in content.rows if not row.spec.id_from)
    cards = [row.card for row in content.rows if copies.get(row.card.id) and not row.spec.id_from]
    rows = []
    for number, card in enumerate(cards, last + 1):
        place = replace(table.rows[0].place, row=number)
        written = card.name if names[card.name.casefold()] == 1 else card.id
        cells = {"deck": name, "name": written, "copies": str(copies[card.id])}
        rows.append(
            Row(table.spec, place, cells | {"id": id_for(f"{name} {written}")}, None, dict.fromkeys(cells, place))
        )
    return replace(content, tables=content.tables | {table.spec.name: replace(table, rows=table.rows + rows)})


def _as_text(value: object) -> str:
    """A list is one of words. No card's text has a bar, so `compare` can tell a list of texts, which are variants."""
    if isinstance(value, list):
        return " | ".join(map(text_of, value))
    return tidy(value) if isinstance(value, str) else str(text_of(value))


def _by_id(rows: list[Row]) -> dict[str, Row]:
    """Of rows that share an id, it has the first."""
    return {row.text("id").casefold(): row for row in reversed(rows)}


def _change_cards(rows: list[Row], changes: Mapping[str, str], option: str, problems: Problems) -> None:
    by_id = _by_id(rows)
    for key in (key for key in changes if "." in key):
        card, _, field = key.rpartition(".")
        place = Place(f"{option} {key}")
        if (row := by_id.get(card.casefold())) is None:
            problems.add(place, f"there is no card {quoted(card)}. {hint(card, (row.text('id') for row in rows))}")
        elif (column := row.spec.spellings.get(column_key(field))) is None:
            problems.add(place, f"this {row.spec.kind} has no field {quoted(field)}. {hint(field, row.spec.columns)}")
        else:
            row.cells[column] = row.spec.plain(column, changes[key])
            row.set_by[column] = place
            if column == "copies":
                row.by_players = {}
            elif column == "id":
                by_id = _by_id(rows)


def _check_ids(rows: list[Row], problems: Problems) -> None:
    by_id = _by_id(rows)
    for row in rows:
        first = by_id[row.text("id").casefold()]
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
    values = {}
    places = dict[str, Place]()
    for key, value, place in given:
        if (name := column_key(key)) in places and place.row and places[name].row:
            problems.add(place, f"this setting is also on line {places[name].row}. Take one out.")
        elif name in known:
            values[name] = value
            places[name] = place
        else:
            problems.add(place, f"there is no setting {quoted(key)}. {hint(key, known)}")
    try:
        return model.model_validate(values), places
    except ValidationError as error:
        for name, message in complaints(error):
            problems.add(places[name], message)
            del values[name]
        return model.model_validate(values), places
