"""A network as a strategy file. It holds only data, and each row is named by its input and by ids, never by place."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, StrictInt, TypeAdapter, ValidationError

from sim.base.errors import BadInput, refusal
from sim.base.hashing import digest
from sim.bots.learning.network import COMMITMENTS, MAX_ROWS
from sim.bots.learning.optimiser import ROW_SIZE
from sim.sheets.cell_types import Model
from sim.sheets.formats.toml_file import WEIGHTS, TomlFile

FORMAT = 2
_AGAIN = "Put it back as it was, or make another with `brawlsim train`."
_Whole = Annotated[StrictInt, Field(gt=-(2**63), lt=2**63)]
Value = _Whole | str  # A number, or a word.
_LINE: Any = TypeAdapter(tuple[str, str, Value, Value, str])
_NUMBER = "number"
_NAME = "name"


class Scaled(NamedTuple):
    centre: int
    gain: int
    weights: Any


class FoundPlan(NamedTuple):
    """Each of its `moves` is a question, a move, and how often to make it. `score` is what it won when it was new."""

    moves: Annotated[tuple[tuple[Value, Value, _Whole], ...], Field(min_length=1, max_length=COMMITMENTS)]
    first_round: _Whole
    score: float


class Header(Model):
    format: Annotated[int, Field(ge=1, le=FORMAT)]
    about: str
    game: str
    trained_on: str  # A hash of the cards, the settings and the rules.
    games: Annotated[int, Field(ge=0)]
    adapting_games: Annotated[int, Field(ge=1, le=10**9)]
    decisions_a_game: Annotated[int, Field(ge=1, le=10**9)]
    beaten_by: list[str]
    mixes: bool = False  # Format 1 always played its best move.
    # Of one that was trained on varied cards: their numbers, and a hash of all else that it was trained on.
    numbers: list[int] = Field(default_factory=list)
    varied_on: str = ""
    plans: list[FoundPlan] = Field(default_factory=list)
    checksum: str = ""  # Of the weights. The first release wrote none.


@dataclass(frozen=True, eq=False)
class Weights:
    """The rows of the inputs that a game lists; and those that were met, by their input and their two values."""

    listed: Mapping[str, Scaled]
    met: Mapping[tuple[str, Value, Value], Any]


def _encoded(weights: np.ndarray) -> str:
    return base64.b64encode(weights.astype("<i2").tobytes()).decode()


def _checksum(table: str) -> str:
    return digest("".join(table.split()), 16)


def as_file(header: Header, weights: Weights, shown: str) -> TomlFile:
    rows = [[_NUMBER, name, row.centre, row.gain, _encoded(row.weights)] for name, row in weights.listed.items()]
    rows += [[_NAME, *key, _encoded(row)] for key, row in weights.met.items()]
    table = "".join(sorted(json.dumps(row, ensure_ascii=False).replace("'", r"\u0027") + "\n" for row in rows))
    values = header.model_dump() | {"checksum": _checksum(table)}
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return TomlFile(shown, f"{lines}{WEIGHTS} = '''\n{table}'''\n", values | {WEIGHTS: table})


def header_of(file: TomlFile) -> Header:
    """Raises `BadInput`, as `weights_of` does."""
    if isinstance(written := file.values.get("format"), int) and written > FORMAT:
        raise refusal(file.place("format"), f"is format {written}, and this Brawlsim reads up to {FORMAT}. Upgrade it.")
    try:
        return Header.model_validate({key: value for key, value in file.values.items() if key != WEIGHTS})
    except ValidationError as error:
        fault = error.errors()[0]
        where = file.place(str(fault["loc"][0]))
        raise refusal(where, f"this trained bot is damaged or was edited ({fault['msg']}). {_AGAIN}") from None


def weights_of(file: TomlFile) -> Weights:
    weights = _read(str(file.values[WEIGHTS]))
    if isinstance(weights, int):
        raise refusal(file.place(WEIGHTS), f"row {weights} of this trained bot is damaged or was edited. {_AGAIN}")
    if (checksum := file.values.get("checksum")) and checksum != _checksum(str(file.values[WEIGHTS])):
        raise cut_short(file)
    return weights


def cut_short(file: TomlFile) -> BadInput:
    return refusal(file.shown, f"this trained bot is cut short, or was edited. {_AGAIN}")


@lru_cache(8)
def _read(table: str) -> Weights | int:
    """Return the weights, or else the number of the first row that cannot be read."""
    listed = {}
    met = {}
    for number, line in enumerate(filter(str.strip, table.split("\n")), 1):
        try:
            kind, name, first, second, encoded = _LINE.validate_json(line)
            row = np.frombuffer(base64.b64decode(encoded, validate=True), "<i2").reshape(ROW_SIZE)
            if kind == _NUMBER:
                listed[name] = Scaled(int(first), min(abs(int(second)), 2**30), row)
            elif kind == _NAME:
                met[name, first, second] = row
        except ValueError:
            return number
        if kind not in (_NUMBER, _NAME) or number > MAX_ROWS:
            return number
    return Weights(listed, met) if listed or met else 1
