"""Which column of a sheet is which field."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sim.base.errors import Place, Problems, closest, hint, quoted
from sim.sheets.formats.csv_file import HEADER_WITHIN, MAX_COLUMNS, Sheet, column_key
from sim.sheets.formats.toml_file import TomlFile
from sim.sheets.rows.quantities import COUNT, QUANTITY, is_a_series, settled_in
from sim.sheets.rows.table_spec import LABELS, TableSpec

SECTION = "headers"
TYPE = "type"
# Other names for a field, the likeliest first. One serves only where the field is not there under its own.
_ALIASES = {"name": ("card_name", "title", "card", "название_карты", "карта"), "copies": (*QUANTITY, *COUNT)}
_NO_VALUE = "qzx"  # A field that takes this takes any word.
TYPE_HEADERS = (TYPE, "card_type", "kind", "table", "category", "тип", "тип_карты", "вид")


@dataclass(frozen=True)
class Headers:
    """What `[headers]` in `rules.toml` says: each field's header, or "" for none, under a table's name or under "".

    A saved run's tables are `as_played`: they were understood when they were written, so nothing is guessed or doubted.
    """

    given: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    file: TomlFile = field(default_factory=lambda: TomlFile("rules.toml", "", {}))
    as_played: bool = False

    def of(self, spec: TableSpec) -> dict[str, str]:
        general = {name: header for name, header in self.given.get("", {}).items() if name in spec.columns}
        if spec.id_from:  # That the cards have no such column says nothing of the deck lists.
            general = {name: header for name, header in general.items() if header}
        return general | dict(self.given.get(spec.name, {}))

    @property
    def type_header(self) -> str | None:
        return self.given.get("", {}).get(TYPE)

    def known(self, specs: Sequence[TableSpec]) -> set[str]:
        """Every header that may stand for a field of these tables."""
        keys = {key for spec in specs for key in (*spec.spellings, *map(column_key, self.of(spec).values()))}
        return keys | {alias for spec in specs for aliases in self.aliases(spec).values() for alias in aliases}

    def aliases(self, spec: TableSpec) -> dict[str, tuple[str, ...]]:
        names = () if self.as_played else (*_ALIASES, *spec.aliases)
        return {name: (*_ALIASES.get(name, ()), *spec.aliases.get(name, ())) for name in names}

    def check_found(self, tables: Sequence[tuple[TableSpec, Sequence[str]]], problems: Problems) -> None:
        """Each table comes with its columns' keys. A header must be in a table for which it was given, and once."""
        for table, names in self.given.items():
            for name, header in (pair for pair in names.items() if pair[1]):
                found = [
                    keys for spec, keys in tables if table in ("", spec.name) and (name in spec.columns or name == TYPE)
                ]
                place = self.file.place(name, under=SECTION)
                key = column_key(header)
                if not (most := max((keys.count(key) for keys in found), default=0)):
                    meant = closest(header, (key for keys in found for key in keys))
                    which = f"the table {table} has no" if table else "no table with this field has a"
                    near = f" Did you mean '{meant}'?" if meant else ""
                    problems.add(place, f"{which} column {quoted(header)}.{near}")
                elif most > 1:
                    problems.add(place, f"two columns are headed {quoted(header)}. Rename or remove one.")


def read_headers(file: TomlFile, specs: Sequence[TableSpec], problems: Problems) -> Headers:
    section = file.values.get(SECTION)
    tables = {spec.name: spec for spec in specs}
    if not isinstance(section, dict):
        return Headers(file=file)
    entries = [("", key, value) for key, value in section.items() if not (key in tables and isinstance(value, dict))]
    entries += [
        (key, *pair) for key, value in section.items() if ("", key, value) not in entries for pair in value.items()
    ]
    given: dict[str, dict[str, str]] = {}
    for table, key, header in entries:
        known = list(tables[table].columns) if table else [*(name for spec in specs for name in spec.columns), TYPE]
        place = file.place(key, under=SECTION)
        name = column_key(key)
        if name not in known:
            problems.add(place, f'there is no field {quoted(key)}. {hint(key, known)} Write it as field = "Header".')
        elif not isinstance(header, str):
            problems.add(place, f'write the header in quotes, as in {name} = "Header", or "" if no column is that.')
        elif name in given.get(table, {}):
            problems.add(place, f"the field {name} is given twice. Take one out.")
        else:
            given.setdefault(table, {})[name] = header
    headers = Headers(given, file)
    for spec in specs:
        fields: dict[str, str] = {}
        for name, header in headers.of(spec).items():
            if header and (first := fields.setdefault(column_key(header), name)) != name:
                message = f"{quoted(header)} is also the header of {first}, and a column is one field. Take one out."
                problems.add(file.place(name, under=SECTION), message)
    return headers


def find_header(sheet: Sheet, specs: Sequence[TableSpec], headers: Headers) -> int | None:
    """The early row that names the most columns. Their own names count before any others.

    It must name two, unless the table is one of a designer's own, which may have no names and only one column.
    """
    own = {key for spec in specs for key in spec.spellings}
    known = headers.known(specs)
    early = [
        [column_key(cell) for cell in row[:MAX_COLUMNS] if 0 < len(cell) < 80] for row in sheet.rows[:HEADER_WITHIN]
    ]
    tries = [(own, 2), (known, 2)]
    if all(spec.is_declared for spec in specs):
        tries.append((known, 1))
    for names, least in tries:
        scores = [sum(key in names for key in row) for row in early]
        if max(scores, default=0) >= least:
            return scores.index(max(scores))
    return None


def fields_in(spec: TableSpec, keys: list[str], headers: Headers) -> list[str]:
    """Give for each column its field, or else its own key."""
    columns = [spec.spellings.get(key, key) for key in keys]
    # Beside `name`, a Russian word for it heads the Russian names.
    in_russian = "name" if "name" not in keys else "name_ru" if "name_ru" not in columns else None
    columns = [
        in_russian or key if column == "name" != key else column for key, column in zip(keys, columns, strict=True)
    ]
    given = {name: column_key(header) for name, header in headers.of(spec).items()}
    chosen = {name: key for name, key in given.items() if key in keys or not key}
    columns = [f"own {key}" if column in chosen else column for key, column in zip(keys, columns, strict=True)]
    for name, key in chosen.items():
        if key:
            columns[keys.index(key)] = name
    for name, aliases in headers.aliases(spec).items():
        alias = next((alias for alias in aliases if alias in columns and alias not in spec.columns), None)
        if alias and name not in columns and name not in chosen:
            columns[columns.index(alias)] = name
    return columns


def is_a_slip(name: str, meant: str) -> bool:
    """Say whether a name is a slip, rather than another word that looks alike, as `format` does to `form`."""
    return name[:1] == meant[:1] and abs(len(name) - len(meant)) <= 2 and not name[:-2].startswith(meant)


def _lookalikes(spec: TableSpec, free: Sequence[str], absent: Collection[str]) -> dict[str, str]:
    """Each of the `free` headers that looks like that of an `absent` field, with the field."""
    wanted = sorted(key for key, column in spec.spellings.items() if column in absent)
    found = {}
    for name in free:
        bare = re.sub(r"_?\(.*", "", name)
        if name.startswith("name_") or not (meant := closest(bare, wanted, 0.75)):
            continue
        column = spec.spellings[meant]
        has_prefix = re.fullmatch(rf"[^\W_]{{2,}}{re.escape(meant)}", bare)  # As `unlocked` is no `locked`.
        is_harmless = column in ("id", "name_ru")
        if is_a_slip(bare, meant) or (column in spec.required and column != "id") or not (has_prefix or is_harmless):
            found[name] = column
    return found


def _takes(spec: TableSpec, name: str, cells: Collection[str]) -> bool:
    adapter: TypeAdapter[Any] = TypeAdapter(spec.columns[name].rebuild_annotation())
    try:
        for cell in set(cells):
            adapter.validate_python(cell)
    except ValidationError:
        return False
    return True


def _stand_ins(
    spec: TableSpec, columns: Mapping[str, list[str]], free: Sequence[str], absent: Collection[str]
) -> dict[str, str]:
    """Find the columns that may stand for absent ones.

    As `_lookalikes`, but by their cells. A column that was renamed stays among the game's, unlike one's own.
    """
    header = list(columns)
    played = [x for x, name in enumerate(header) if name in spec.columns]
    optional = [name for name in spec.columns if name in absent and name not in (*LABELS, "copies", *spec.required)]
    found = {}
    if optional and played:
        for name in free:
            cells = [cell for cell in columns[name] if cell]
            is_among = played[0] < header.index(name) and (header.index(name) < played[-1] or len(optional) == 1)
            if cells and is_among and not (cells[0].isdecimal() and is_a_series(cells)):
                fitting = (one for one in optional if _takes(spec, one, cells) and not _takes(spec, one, [_NO_VALUE]))
                if column := next(fitting, None):
                    found[name] = column
    return found


def check_header(
    spec: TableSpec,
    header: list[str],
    columns: Mapping[str, list[str]],
    settled: Collection[str],
    place: Place,
    problems: Problems,
) -> set[str]:
    """Refuse a header that may leave a field unread. Returns the fields that are absent.

    `columns` has the cells under each header. Nothing is said of fields or columns that are `settled`.
    """
    for name, count in Counter(header).items():
        if count > 1 and name in spec.columns:
            problems.add(place.at(name), "is in the header twice. Rename or remove one.")
    absent = set(spec.columns) - set(header)
    unsettled = absent - set(settled)
    free = [name for name in header if name and name not in (*spec.columns, *settled)]
    meant = {} if spec.is_declared else _stand_ins(spec, columns, free, unsettled)
    meant |= _lookalikes(spec, free, unsettled)
    for name, column in meant.items():
        line = f'{column} = "{name}" {settled_in(spec.name)}'
        fix = f'If so, write {line}. If not, rename it, or write {column} = "" there.'
        problems.add(place.at(name), f"is not a known column. Did you mean '{column}'? {fix}")
    for name in spec.columns:
        if name in absent and name not in meant.values():
            _check_absent(spec, name, free, name in settled, place, problems)
    return absent


def _check_absent(
    spec: TableSpec, name: str, free: Sequence[str], is_settled: bool, place: Place, problems: Problems
) -> None:
    if name == "id" or (spec.is_declared and name in (*LABELS, "copies")):
        return
    is_required = name in spec.required
    if not (is_required or (spec.is_declared and not is_settled)):
        return
    example = free[0] if len(free) == 1 else "Header"
    fix = f'Add it, or say which column it is {settled_in(spec.name)}, as in {name} = "{example}".'
    if not is_required:
        fix += f' If no card has one, write {name} = "" there.'
    if len(free) > 1:
        fix += f" These columns are not read: {', '.join(map(quoted, free[:8]))}."
    problems.add(place.at(spec.headers.get(name, name)), f"is missing from the header. {fix}")
