"""A JSON file as grids of text, with a row for each card."""

import json
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from sim.base.errors import Mistake, quoted, refusal
from sim.sheets.formats.csv_file import MAX_COLUMNS, MAX_ROWS, Sheet, column_key
from sim.sheets.formats.frames import text_of
from sim.sheets.formats.text import read_text

_FORM = 'Write a list with an object for each card, as in [{"name": "Imp", "cost": 1}].'


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep only the last of two values for one key."""
    if len(found := dict(pairs)) < len(pairs):
        twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise Mistake(f"has the key {quoted(twice)} twice in one object. Take one out.")
    return found


def _records(table: Any, known: Collection[str]) -> list[Any]:
    """Take the cards from a list, an object with a key for each card, or any of the forms that pandas writes."""
    if not isinstance(table, dict):
        return table if isinstance(table, list) else [table]
    if isinstance(table.get("data"), list):
        header = table.get("columns")
        is_split = isinstance(header, list) and all(isinstance(row, list) for row in table["data"])
        return (
            [dict(zip(map(str, header or ()), row, strict=False)) for row in table["data"]]
            if is_split
            else table["data"]
        )
    values = list(table.values())
    are_columns = all(isinstance(one, dict) for one in values) and any(column_key(key[:200]) in known for key in table)
    if are_columns and not any(column_key(key[:200]) in known for key in values[0]):
        rows = list(dict.fromkeys(row for one in values for row in one))[: MAX_ROWS + 1]
        records = [{key: table[key].get(row) for key in list(table)[: MAX_COLUMNS + 1]} for row in rows]
        if all(map(str.isdecimal, rows)):
            return records
        return _records(dict(zip(rows, records, strict=True)), ())
    if all(isinstance(one, list) for one in values):
        return [{"deck": key, "cards": one} for key, one in table.items()]
    if not all(isinstance(one, dict) for one in values):
        return values
    if list(table) == list(map(str, range(len(table)))):
        return values
    is_named = any(key.casefold() == "name" for one in values for key in one)
    return [{"id" if is_named else "name": key} | one for key, one in table.items()]


def _sheet(table: Any, path: Path, shown: str, known: Collection[str]) -> Sheet:
    records = _records(table, known)
    if len(records) > MAX_ROWS:
        raise refusal(shown, f"has more rows than the limit of {MAX_ROWS}. Take some out.")
    if not all(isinstance(record, dict) for record in records):
        raise refusal(shown, f"is not a table. {_FORM}")
    header = list(dict.fromkeys(key for record in records for key in record))
    if len(header) > MAX_COLUMNS:
        raise refusal(shown, f"has more than {MAX_COLUMNS} columns. Take some out.")
    rows = [header, *([record.get(key) for key in header] for record in records)]
    return Sheet(shown, [list(map(text_of, row)) for row in rows], path)


def read_json(path: Path, shown: str, wanted: Collection[str], known: Collection[str]) -> dict[str, Sheet]:
    """The tables that are `wanted` among the file's keys; or else the whole file as one table, under its name.

    The `known` headers show which way round a table lies.
    """
    text = read_text(path, shown)
    try:
        document = json.loads(text, object_pairs_hook=_object, parse_int=str)
        keys = [key for key in document if column_key(key[:200]) in wanted] if isinstance(document, dict) else []
        if keys:
            return {column_key(key): _sheet(document[key], path, f"{shown}, table {key}", known) for key in keys}
        return {column_key(path.stem): _sheet(document, path, shown, known)}
    except Mistake as mistake:
        raise refusal(shown, mistake) from None
    except json.JSONDecodeError as error:
        raise refusal(f"{shown}, line {error.lineno}", f"is not valid JSON: {error.msg}. {_FORM}") from None
    except RecursionError:
        raise refusal(shown, f"is nested too deep. {_FORM}") from None
