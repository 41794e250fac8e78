"""Which column of a sheet is which field."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sim.base.errors import Place, Problems, closest, hint, quoted
from sim.content.csv_file import HEADER_WITHIN, MAX_COLUMNS, Sheet, column_key
from sim.content.table_spec import TableSpec
from sim.content.text import TomlFile

SECTION, TYPE = "headers", "type"
# Other names for a field, the likeliest first. One serves only where the field is not there under its own.
_ALIASES = {
    "name": ("card_name", "title", "card", "название_карты", "карта"),
    "copies": ("qty", "qty.", "quantity", "количество", "кол_во", "кол_во.", "колво", "кол."),
}
_MAY_BE_COPIES = re.compile(
    r"(.*[_(])?(qty|quant\w*|count|copy|copies|dup(e|lic)\w*|amount|repeat\w*|times|occurrences?|instances"
    r"|кол_?во|количество|шт|штук[аи]?|тираж|дубл\w*|экз\w*)([_.)].*)?|(num(ber)?|no|#|число)(\.|_.*)?|[xn×]"
)
_MAY_BE_A_SERIAL = re.compile(r"(num(ber)?|no|#|число|[xn])\.?")
TYPE_HEADERS = (TYPE, "card_type", "kind", "table", "category", "тип", "тип_карты", "вид")


@dataclass(frozen=True)
class Headers:
    """What `[headers]` in `rules.toml` says: each field's header, or "" for none, under a table's name or under "".

    With `exact`, no other name for a field is tried. That is how saved runs were read when they were played.
    """

    given: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    file: TomlFile = field(default_factory=lambda: TomlFile("rules.toml", "", {}))
    exact: bool = False

    def of(self, spec: TableSpec) -> dict[str, str]:
        general = {name: header for name, header in self.given.get("", {}).items() if name in spec.columns}
        return general | dict(self.given.get(spec.name, {}))

    @property
    def type_header(self) -> str | None:
        return self.given.get("", {}).get(TYPE)

    def known(self, specs: Sequence[TableSpec]) -> set[str]:
        """Every header that may stand for a field of these tables."""
        keys = {key for spec in specs for key in (*spec.spellings, *map(column_key, self.of(spec).values()))}
        return keys | {alias for aliases in _ALIASES.values() for alias in aliases if not self.exact}

    def check_found(self, sheets: Sequence[Sheet], problems: Problems) -> None:
        keys = {
            column_key(cell[:200])
            for sheet in sheets
            for row in sheet.rows[:HEADER_WITHIN]
            for cell in row[:MAX_COLUMNS]
        }
        for name, header in (pair for names in self.given.values() for pair in names.items()):
            if header and column_key(header) not in keys:
                near = f" Did you mean '{meant}'?" if (meant := closest(header, keys)) else ""
                problems.add(self.file.place(name, under=SECTION), f"no table has a column {quoted(header)}.{near}")


def read_headers(file: TomlFile, specs: Sequence[TableSpec], problems: Problems) -> Headers:
    section, tables = file.values.get(SECTION), {spec.name: spec for spec in specs}
    if not isinstance(section, dict):
        return Headers(file=file)
    entries = [("", key, value) for key, value in section.items() if not (key in tables and isinstance(value, dict))]
    entries += [
        (key, *pair) for key, value in section.items() if ("", key, value) not in entries for pair in value.items()
    ]
    given: dict[str, dict[str, str]] = {}
    for table, key, header in entries:
        known = list(tables[table].columns) if table else [*(name for spec in specs for name in spec.columns), TYPE]
        place, name = file.place(key, under=SECTION), column_key(key)
        if name not in known:
            problems.add(place, f'there is no field {quoted(key)}. {hint(key, known)} Write it as field = "Header".')
        elif not isinstance(header, str):
            problems.add(place, f'write the header in quotes, as in {name} = "Header", or "" if no column is that.')
        else:
            given.setdefault(table, {})[name] = header
    return Headers(given, file)


def find_header(sheet: Sheet, specs: Sequence[TableSpec], headers: Headers) -> int | None:
    """The early row that names the most columns, and at least two. Their own names count before any others."""
    own, known = {key for spec in specs for key in spec.spellings}, headers.known(specs)
    early = [
        [column_key(cell) for cell in row[:MAX_COLUMNS] if 0 < len(cell) < 80] for row in sheet.rows[:HEADER_WITHIN]
    ]
    for names in (own, known):
        scores = [sum(key in names for key in row) for row in early]
        if max(scores, default=0) >= 2:
            return scores.index(max(scores))
    return None


def fields_in(spec: TableSpec, keys: list[str], headers: Headers) -> list[str]:
    """For each column its field, or else its own key."""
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
    for name, aliases in () if headers.exact else _ALIASES.items():
        alias = next((alias for alias in aliases if alias in columns and alias not in spec.columns), None)
        if alias and name not in columns and name not in chosen:
            columns[columns.index(alias)] = name
    return columns


def _is_a_slip(name: str, meant: str) -> bool:
    """Rather than another word that looks alike, as `format` does to `form`."""
    return name[:1] == meant[:1] and abs(len(name) - len(meant)) <= 2 and not name[:-2].startswith(meant)


def check_header(
    spec: TableSpec, header: list[str], settled: Collection[str], place: Place, problems: Problems, warnings: list[str]
) -> set[str]:
    """Returns the fields that are absent. Nothing is said of fields or columns that are `settled`."""
    for name, count in Counter(header).items():
        if count > 1 and name in spec.columns:
            problems.add(place.at(name), "is in the header twice. Rename or remove one.")
    absent, explained = set(spec.columns) - set(header), set()
    wanted = sorted(key for key, column in spec.spellings.items() if column in absent and column not in settled)
    for name in (name for name in header if name and name not in (*spec.columns, *settled)):
        bare = re.sub(r"_?\(.*", "", name)
        if name.startswith("name_") or not (meant := closest(bare, wanted, 0.75)):
            continue
        column = spec.spellings[meant]
        if _is_a_slip(bare, meant) or (column in spec.required and column != "id"):
            fix = f'If not, name it otherwise, or write {column} = "" under [{SECTION}] in rules.toml.'
            problems.add(place.at(name), f"is not a known column. Did you mean '{meant}'? {fix}")
            explained.add(column)
        elif not re.fullmatch(rf"[^\W_]{{2,}}{re.escape(meant)}", bare):  # As `unlocked` is no `locked`.
            warnings.append(f"{place.at(name)}: is not read, though it looks like '{meant}'. {_settle(column, name)}")
    for name in spec.required:
        if name in absent - explained - {"id"}:
            fix = f'Add it, or say which column it is under [{SECTION}] in rules.toml, as in {name} = "Header".'
            problems.add(place.at(name), f"is missing from the header. {fix}")
    return absent


def _settle(column: str, header: str) -> str:
    line = f'write {column} = "{header}" under [{SECTION}] in rules.toml'
    return f'If it is that, rename it to {column}, or {line}. If not, write {column} = "" there.'


def doubts_about_copies(header: list[str], rows: list[list[str]], free: Collection[str], place: Place) -> list[str]:
    """For each of the `free` columns that might hold the number of copies, and would change the deck if it did."""

    def cells(column: str) -> list[str]:
        return [row[i] if (i := header.index(column)) < len(row) else "" for row in rows]

    doubts, copies = [], cells("copies") if "copies" in header else None
    for name in free:
        values = cells(name)
        numbers = [value for value in values if value]
        if copies is not None:
            if name in _ALIASES["copies"] and [one or "1" for one in values] != [one or "1" for one in copies]:
                doubts.append(
                    f"{place.at(name)}: is not read, since another column gives the copies. Keep one of them."
                )
        elif _MAY_BE_COPIES.fullmatch(name) and all(re.fullmatch(r"x?\d+([.,]0+)?x?", one) for one in numbers):
            is_serial = _MAY_BE_A_SERIAL.fullmatch(name) and sorted(set(numbers), key=_number) == numbers
            if set(numbers) - {"1"} and not is_serial:
                doubt = "may be the number of copies, but is not read, so each card is in the deck once."
                doubts.append(f"{place.at(name)}: {doubt} {_settle('copies', name)}")
    return doubts


def _number(text: str) -> tuple[int, str]:
    return len(text), text
