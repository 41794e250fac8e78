"""The kinds of value in a cell or a setting, as pydantic types whose complaints say what to write."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationError

from sim.base.errors import Mistake, hint, quoted

ID_PATTERN = r"\w+(?:-+\w+)*"
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d{1,2}[-/. ][^\W\d]{3}\.?|[^\W\d]{3}[-/. ]\d{1,4}")
BECAME_DATE = "has become a date. Format the column as text or numbers, and type the value again"

DASHES = ("-", "–", "—")
NOT_APPLICABLE = "n/a"
TICKED = ("true", "yes", "y", "x", "1", "✓", "✔", "✅", "☑", "да", "истина", "wahr", "vrai", "verdadero")
UNTICKED = ("false", "no", "n", "0", *DASHES, "☐", "нет", "ложь", "falsch", "faux", "falso")
_CURRENCY = re.compile(r"^([-+]?)[$€£¥₽₴₹] ?| ?[$€£¥₽₴₹]$")
_LISTED = re.compile(r"""'([^']*)'|"([^"]*)"|(-?\d+)""")
_A_LIST = re.compile(rf"\[(?:(?:{_LISTED.pattern})[\s,]*+)*+\]|[({{](?:(?:'[^']*'|\"[^\"]*\")[\s,]*+)++[)}}]")


class Model(BaseModel):
    # For a setting that is younger than format 1: the value that a stored run, baseline or bot had if it lacks it.
    if_unstored: ClassVar[Mapping[str, object]] = {}
    model_config = ConfigDict(frozen=True, defer_build=True)


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or says that it is."""
    return not cell or cell in DASHES or cell.casefold() == NOT_APPLICABLE


def unlisted(cell: str) -> str:
    """A list as pandas writes one, such as `['Deed', 'Raid']`, with only semicolons between its items."""
    if not _A_LIST.fullmatch(cell):
        return cell
    return "; ".join("".join(parts) for parts in _LISTED.findall(cell))


def whole_number(value: object, low: int, high: int, suffix: str = "") -> int:
    """Takes `3`, `+3`, `$3`, `3.0`, `3,0` and `3E+00`, and a trailing `suffix` such as the plus of `12+`."""
    text = unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-").replace("–", "-").removesuffix(suffix)
    text = _CURRENCY.sub(r"\1", text)
    # Three decimals are refused, since 1.000 may mean a thousand.
    match = re.fullmatch(r"[-+]?[0-9]{1,18}([.,]00?|(\.[0-9]+)?[eE][-+]?[0-9]{1,2})?", text)
    if not match or (number := Decimal(text.replace(",", "."))) != int(number):
        if _DATE.fullmatch(text):
            raise Mistake(f"{quoted(value)} {BECAME_DATE}.")
        raise Mistake(f"{quoted(value)} is not a whole number. Write one from {low} to {high}.")
    if not low <= number <= high:
        raise Mistake(f"{int(number)} is out of range. Write a number from {low} to {high}.")
    return int(number)


def copies_in(value: object, most: int) -> int:
    """A whole number of copies, which may be written `4x` or `x4`."""
    return whole_number(re.sub(r"^[x×х] ?(?=\d)|(?<=\d) ?[x×х]$", "", str(value), flags=re.IGNORECASE), 0, most)


@dataclass(frozen=True)
class Whole(PlainValidator):
    """Keeps its bounds, for commands that search among a field's values."""

    low: int = 0
    high: int = 0


@dataclass(frozen=True)
class OneOf(PlainValidator):
    choices: tuple[str, ...] = ()


def whole(low: int, high: int, suffix: str = "") -> Whole:
    return Whole(lambda value: whole_number(value, low, high, suffix), low=low, high=high)


def _choice(value: object, choices: tuple[str, ...]) -> str:
    if (word := str(value).strip().casefold()) not in choices:
        raise Mistake(f"{quoted(value)} is not a choice here. {hint(word, choices)}")
    return word


def one_of(*choices: str) -> OneOf:
    return OneOf(lambda value: _choice(value, choices), choices=choices)


def choices_in(value: object, choices: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_choice(word, choices) for word in words(value))


def some_of(*choices: str) -> PlainValidator:
    return PlainValidator(lambda value: choices_in(value, choices))


def words(value: object) -> tuple[str, ...]:
    """A list in a cell, separated by spaces or commas."""
    items = (
        value if isinstance(value, list | tuple) else re.split(r"[\s,;|]+", unicodedata.normalize("NFKC", str(value)))
    )
    return tuple(str(item) for item in items if item != "")


def _identifier(value: object) -> str:
    if not re.fullmatch(ID_PATTERN, text := str(value)) or len(text) > 80:
        example = "-".join(re.findall(r"\w+", text.casefold()))[:40] or "my-card"
        raise Mistake(f"{quoted(text)} must be up to 80 letters, digits and inner hyphens, such as '{example}'.")
    return text


def _name(value: object) -> str:
    if len(text := " ".join(str(value).split())) > 200:
        raise Mistake(f"{quoted(text)} is longer than 200 characters. Shorten it.")
    return text


def _switch(value: object) -> bool:
    if (word := str(value).strip().casefold()) not in ("true", "false"):
        raise Mistake(f"{quoted(value)} is not a choice here. Write true or false.")
    return word == "true"


Id = Annotated[str, PlainValidator(_identifier)]
Ids = Annotated[
    tuple[str, ...], PlainValidator(lambda value: tuple(_identifier(word).casefold() for word in words(value)))
]
Name = Annotated[str, PlainValidator(_name)]
Switch = Annotated[bool, OneOf(_switch, choices=("false", "true"))]


def kind_of(model: type[Model], name: str) -> Any:
    """A field's validator, such as a `Whole` or a `OneOf`."""
    return next((part for part in model.model_fields[name].metadata if isinstance(part, PlainValidator)), None)


def complaints(error: ValidationError) -> Iterator[tuple[str, str]]:
    """Each faulty field, with what is wrong."""
    for fault in error.errors():
        context: Mapping[str, Any] = fault.get("ctx", {})
        message = "is empty. Fill it in." if fault["type"] == "missing" else str(context.get("error", fault["msg"]))
        yield str(fault["loc"][0]), message
