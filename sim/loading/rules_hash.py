"""A hash of what decides a match's games, in three parts, so that a refusal can say which has changed."""

import json
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from sim.base.hashing import digest
from sim.compile.meaning import meaning_of, outline_of
from sim.contract.game import Match
from sim.frontend.languages.python_bots import Function, PythonFile
from sim.frontend.python.source import Source


class RulesHash(NamedTuple):
    content: str  # The cards, the settings and the strategy files.
    python: str  # The designer's game and bots, with whatever they read from elsewhere.
    engine: str  # Our kernel, and the record that we pack for it.

    def __str__(self) -> str:
        return "-".join(self)


def parsed(text: str) -> RulesHash | None:
    """Parse a stored hash. Returns None for one of another form, which no version matches."""
    parts = text.split("-")
    return RulesHash(*parts) if len(parts) == len(RulesHash._fields) else None


def rules_hash(match: Match) -> RulesHash:
    return RulesHash(*(_digest(part(match)) for part in (_content, _python, _engine)))


def _digest(described: Any) -> str:
    return digest(json.dumps(described, sort_keys=True, default=str), 12)


def _content(match: Match) -> Any:
    strategies = [
        {key: value for key, value in player.as_data().items() if key != "about"}
        for player in match.as_played()
        if not isinstance(player.file, PythonFile)
    ]
    seats = [(player.who, isinstance(player.file, PythonFile)) for player in match.players]
    return [row.card.model_dump() for row in match.content.rows], match.settings(), seats, strategies


def _is_ours(function: FunctionType) -> bool:
    return str(function.__module__).startswith("sim.")


def python_of(match: Match) -> list[Source]:
    bots = (player.file.source for player in match.players if isinstance(player.file, PythonFile))
    return [file for source in (match.game.source, *bots) if source for file in source.files]


def _python(match: Match) -> Any:
    files = [player.file for player in match.players if isinstance(player.file, PythonFile)]
    texts = [source.text for source in python_of(match)]
    values = [{key: one for key, one in file.values.items() if key not in ("about", "code")} for file in files]
    lines = [{key: one for key, one in file.items() if not isinstance(one, Function)} for file in values]
    return (
        [*map(outline_of, texts), *match.inferred_sight()],
        lines,
        meaning_of(match.python(), lambda one: not _is_ours(one)),
    )


def _engine(match: Match) -> Any:
    s = np.asarray(match.pack())[0]
    packed = {name: _numbers(s[name]) for name in s.dtype.names if not name.startswith("_") and s[name].any()}
    return meaning_of([match.machine.kernel]), packed


def _numbers(field: Any) -> str:
    """Whatever their width. Fractions are rounded, since their last digits may differ between processors."""
    places = np.flatnonzero(field)
    values = np.ravel(field)[places]
    values = np.nan_to_num(values).round(3).astype("<f8") if values.dtype.kind == "f" else values.astype("<i8")
    return digest(places.astype("<i8").tobytes() + values.tobytes())
