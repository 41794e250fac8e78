"""`NAME@KEY=VALUE,KEY=VALUE`: a strategy with other numbers."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sim.base.errors import Mistake, hint, quoted
from sim.sheets.cell_types import whole_number
from sim.sheets.formats.toml_file import TomlFile

PARAMETERS = "parameters"  # A strategy's table of the numbers that its lines or its code may name.
MAX_PARAMETER = 1_000_000
_SWITCHES = {"true": 1, "false": 0}


def split_parameters(strategy: str) -> tuple[str, str]:
    """The strategy, and what follows its `@`. A path may have that sign too."""
    found = re.fullmatch(r"(.+)@([^@/\\]*)(?<!\.toml)(?<!\.py)", strategy, re.IGNORECASE)
    return (found[1].strip(), found[2]) if found else (strategy, "")


def parameters_in(text: str) -> dict[str, int]:
    values: dict[str, int] = {}
    if text:
        for part in text.split(","):
            key, equals, value = (piece.strip().casefold() for piece in part.partition("="))
            if not (equals and key.isidentifier()):
                raise Mistake(f"{quoted(part)} sets no parameter. Write them as in NAME@first=1,second=2.")
            if key in values:
                raise Mistake(f"{quoted(key)} is given twice. Take one out.")
            values[key] = _SWITCHES[value] if value in _SWITCHES else whole_number(value, -MAX_PARAMETER, MAX_PARAMETER)
    return values


def spelled(strategy: str, values: Mapping[str, int]) -> str:
    return strategy + "@" + ",".join(f"{key}={value}" for key, value in values.items()) if values else strategy


def with_parameters(file: TomlFile, given: Mapping[str, int], left_to_game: bool) -> TomlFile:
    """A key that the file has not declared becomes a part of it, such as `rollouts`, which its game then checks.

    So does every key of a bot that is `left_to_game`, but among its parameters.
    """
    declared = file.values.get(PARAMETERS, {})
    if not given or not isinstance(declared, dict):
        return file
    own = {key: value for key, value in given.items() if left_to_game or key in declared}
    parts = {key: value for key, value in given.items() if key not in own}
    for key in parts:
        if not file.text or (declared and key not in file.values):
            fix = hint(key, declared) if declared else "It has none."
            raise Mistake(f"this strategy has no parameter {quoted(key)}. {fix}")
    return replace(file, values=file.values | parts | ({PARAMETERS: declared | own} if own else {}))


def numbers_of(file: TomlFile) -> dict[str, Any]:
    """The parameters of a file of lines. Raises `Mistake`."""
    declared = file.values.get(PARAMETERS, {})
    if not isinstance(declared, dict) or not all(
        key.isidentifier() and isinstance(value, int) for key, value in declared.items()
    ):
        raise Mistake("must give each a whole number, as in parameters = { limit = 20 }.")
    return {key.casefold(): int(value) for key, value in declared.items()}


def filled_in(line: str, numbers: Mapping[str, int]) -> str:
    return re.sub(r"[^\W\d]\w*(?:-[^\W\d]\w*)*", lambda word: str(numbers.get(word[0].casefold(), word[0])), line)
