"""The numbers that commands take, from the command line or from Python."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from itertools import islice
from typing import Any

from sim.base.errors import hint, quoted, refusal

PathArg = str | os.PathLike[str]
Count = int | float | str
RECORDS = ("games", "rounds")
MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
MAX_THREADS = 256
MAX_CELLS = 400
DEFAULT_TOLERANCE = 2  # In points.
TOO_FEW = "The games ran out before the precision was reached. Raise -n, or leave it out."


def number(option: str, value: object, low: int, high: int) -> int:
    """Takes `1000000`, `1,000,000`, `1e6`, `1M` and `250k`."""
    text = str(value).strip().casefold().replace("_", "")
    if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text):
        text = re.sub("[, ]", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        whole = text.removesuffix(".000")
        raise refusal(option, f"{quoted(value)} could mean {whole} or {whole}000. Write it without the point.")
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,6})?(?:e\+?[0-9]{1,2})?)([km]?)", text)
    amount = Decimal(match[1]) * {"": 1, "k": 10**3, "m": 10**6}[match[2]] if match else None
    if amount is None or not low <= amount <= high or amount != int(amount):
        raise refusal(option, f"{quoted(value)} is not possible. Write a whole number from {low} to {high:,}.")
    return int(amount)


def seed(value: object) -> int:
    return number("--seed", value, 0, MAX_SEED)


_threads = ContextVar("threads", default=0)


def threads(value: object) -> int:
    if value is not None:
        return number("--threads", value, 1, MAX_THREADS)
    if limit := _threads.get():
        return limit
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def limited_to(value: object) -> Iterator[None]:
    """Limit the threads of all the work within.

    Within this, work that is given no number of threads, such as adapting a bot, takes the command's.
    """
    token = _threads.set(threads(value))
    try:
        yield
    finally:
        _threads.reset(token)


def choice(option: str, value: object, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise refusal(option, f"{quoted(value)} is not a choice here. {hint(str(value), choices)}")
    return str(value)


def records(value: object) -> tuple[str, ...] | None:
    """Records of rounds come with those of games."""
    return None if value is None else RECORDS[: RECORDS.index(choice("--records", value, RECORDS)) + 1]


def _decimal(value: object) -> float:
    text = str(value).strip().lstrip("±").removesuffix("%").strip()
    plain = re.fullmatch(r"[0-9]{0,12}([.,][0-9]{1,20})?(e-?[0-9]{1,2})?", text) and text[:1] not in ("", "e")
    return float(text.replace(",", ".")) if plain else math.nan


def points(option: str, value: object, least: float) -> float:
    """Points of win rate, as a fraction."""
    if not least <= _decimal(value) <= 100:
        raise refusal(option, f"{quoted(value)} is not possible. Write points of win rate from {least:g} to 100.")
    return _decimal(value) / 100


def games(count: object, precision: object, default: int) -> tuple[int, float | None]:
    """The games to play; or, with a precision, the most to play."""
    wanted = None if precision is None else points("--precision", precision, 0.001)
    return (MAX_GAMES if wanted else default) if count is None else number("--games", count, 1, MAX_GAMES), wanted


def target(value: object, is_rate: bool) -> float:
    """A rate is a percentage if it has the sign or is above 1."""
    if not is_rate and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text := str(value).strip()):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise refusal("--target", f"{quoted(value)} could mean {readings}. Write it without the comma.")
    aim = _decimal(value)
    percent = str(value).strip().endswith("%")
    if math.isnan(aim) or (percent and not is_rate) or (is_rate and (aim > 100 or (aim == 1 and not percent))):
        example = "25% or 0.25" if is_rate else "12, with no percent sign"
        raise refusal(
            "--target",
            f"{quoted(value)} is not a value that this metric can take. Write one such as {example}; or max, or min.",
        )
    return aim / 100 if is_rate and (percent or aim > 1) else aim


def _values(key: str, given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        span = re.fullmatch(r"\s*([-+]?\d{1,9})\s*\.\.\s*([-+]?\d{1,9})\s*(?::\s*([1-9]\d{0,8})\s*)?", str(given))
        if not span and ".." in str(given):
            raise refusal(f"--vary {key}", f"{quoted(given)} is not a range. Write one such as 6..12 or 10..30:5.")
        given = [part.strip() for part in str(given).split(",") if part.strip()]
        if span:
            low, high = sorted((int(span[1]), int(span[2])))
            given = range(low, high + 1, int(span[3] or 1))
    values = [str(value) for value in islice(given, MAX_CELLS + 1)]
    whole = all(re.fullmatch(r"[-+]?\d{1,18}(\.0)?", value) for value in values)  # An array may have 6.0 for 6.
    return list(dict.fromkeys((int(value.removesuffix(".0")) for value in values) if whole else values))


def grid(vary: Mapping[str, object]) -> dict[str, list[Any]]:
    values = {str(key).strip(): _values(key, given) for key, given in vary.items()}
    if not 1 <= len(values) <= 2:
        raise refusal("--vary", f"a sweep varies one number or two, not {len(values)}. Give it once or twice.")
    if not 1 <= math.prod(map(len, values.values())) <= MAX_CELLS:
        raise refusal("--vary", f"a sweep has from 1 to {MAX_CELLS} values in all. Use a step, as in 0..1000:50.")
    return values
