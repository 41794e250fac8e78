"""pandas and polars DataFrames as sheets."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.base.errors import refusal
from sim.sheets.formats.csv_file import MAX_CELLS, Sheet, value_text


def is_frame(value: object) -> bool:
    return type(value).__name__ == "DataFrame" or (hasattr(value, "columns") and hasattr(value, "itertuples"))


def text_of(value: Any) -> str:
    """What a designer would type for a Python value. One that is missing is an empty cell."""
    if isinstance(value, Mapping):
        return ", ".join(f"{text_of(key)}: {text_of(item)}" for key, item in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", None) != 0:
        return "; ".join(map(text_of, sorted(value, key=str) if isinstance(value, set | frozenset) else value))
    if hasattr(value, "dtype"):
        value = value.item()
    if (
        value is None
        or str(type(value).__name__) in ("NAType", "NaTType")
        or (isinstance(value, float) and value != value)
    ):
        return ""
    return str(value).lower() if isinstance(value, bool) else value_text(value)


def sheet_of(frame: Any, shown: str) -> Sheet:
    """Turn a DataFrame into a grid.

    Its rows are numbered as they would be in a spreadsheet, with the header as row 1.
    """
    if not is_frame(frame):
        raise refusal(shown, f"is a {type(frame).__name__}, not a DataFrame.")
    if len(frame) * len(frame.columns) > MAX_CELLS:
        raise refusal(shown, f"has more than {MAX_CELLS:,} cells. Take some out.")
    if hasattr(frame, "itertuples"):
        indexed = [name for name in frame.index.names if name is not None and name not in frame.columns]
        if indexed:
            frame = frame.reset_index(indexed)
        rows = frame.itertuples(index=False, name=None)
    else:
        rows = frame.iter_rows()
    return Sheet(shown, [[text_of(cell) for cell in row] for row in (list(frame.columns), *rows)])
