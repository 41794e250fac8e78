"""Which column of a sheet is which field."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sim.base.errors import Place, Problems, closest, hint, quoted
from sim.content.csv_file import HEADER_WITHIN, MAX_COLUMNS, Sheet, column_key
from sim.content.table_spec import TableSpec
from sim.content.toml_file import TomlFile

SECTION, TYPE = "headers", "type"
# Other names for a field, the likeliest first. One serves only where the field is not there under its own.
_ALIASES = {
    "name": ("card_name", "title", "card", "название_карты", "карта"),
    "copies": ("qty", "qty.", "quantity", "количество", "кол_во", "кол_во.", "колво", "кол."),
}
_MAY_BE_COPIES = re.compile(
    r"(.*[\W_])?(cards?|deck|print|num)?(qn?ty|q[_']ty|qtd|quant\w*|count|cnt|copy|copies|dup(e|lic)\w*|amount|amt"
    r"|repeat\w*|times|occurrences?|instances|freq(uency)?|multiplicity|how_many|pcs|(in|per)_(the_)?deck|anzahl|cantidad"
    r"|к(ол)?_?во|количество|шт|штук[аи]?|тираж|дубл\w*|экз\w*|в_колоде)([\W_].*)?"
    r"|(num(ber)?|no|nb|#|число)\.?(_.*)?|(num|n_?)?cards|кол|[xn×]"
)
_LIKE_A_COUNT = re.compile(r"[x×х]? ?\d+([.,]0+)? ?[x×х]?")
_MAY_BE_A_SERIAL = re.compile(r"(num(ber)?|no|nb|#|число|[xn])\.?")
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

    def check_found(self, tables: Sequence[tuple[TableSpec, list[str]]], problems: Problems) -> None:
        """Each table comes with its columns' keys. A header must be in a table for which it was given, and once."""
        for table, names in self.given.items():
            for name, header in (pair for pair in names.items() if pair[1]):
                found = [
                    keys for spec, keys in tables if table in ("", spec.name) and (name in spec.columns or name == TYPE)
                ]
                place, key = self.file.place(name, under=SECTION), column_key(header)
                if not (most := max((keys.count(key) for keys in found), default=0)):
                    meant = closest(header, (key for keys in found for key in keys))
                    which = f"the table {table} has no" if table else "no table with this field has a"
                    near = f" Did you mean '{meant}'?" if meant else ""
                    problems.add(place, f"{which} column {quoted(header)}.{near}")
                elif most > 1:
                    problems.add(place, f"two columns are headed {quoted(header)}. Rename or remove one.")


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
        numbers = [value for value in values if _LIKE_A_COUNT.fullmatch(value)]  # A few may be `2?` or a dash.
        if copies is not None:
            if name in _ALIASES["copies"] and [one or "1" for one in values] != [one or "1" for one in copies]:
                doubts.append(
                    f"{place.at(name)}: is not read, since another column gives the copies. Keep one of them."
                )
        elif _MAY_BE_COPIES.fullmatch(name) and 2 * len(numbers) >= sum(map(bool, values)):
            is_serial = _MAY_BE_A_SERIAL.fullmatch(name) and sorted(set(numbers), key=_number) == numbers
            if set(numbers) - {"1"} and not is_serial:
                doubt = "may be the number of copies, but is not read, so each card is in the deck once."
                doubts.append(f"{place.at(name)}: {doubt} {_settle('copies', name)}")
    return doubts


def _number(text: str) -> tuple[int, str]:
    return len(text), text
