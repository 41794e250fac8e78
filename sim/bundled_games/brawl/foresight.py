"""The two numbers of a lookahead bot."""

from collections.abc import Sequence
from typing import Any

from sim.base.errors import Mistake, Problems, refusal
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.layout import Lasts
from sim.content.fields import whole_number
from sim.content.toml_file import TomlFile
from sim.core.snapshots import pack_spans, snapshot_size

# Each with its default and its limit.
KEYS = {"rollouts": (0, 1000), "horizon": (2, 100)}


def read_foresight(file: TomlFile, problems: Problems) -> tuple[int, ...]:
    numbers = []
    for key, (default, most) in KEYS.items():
        try:
            numbers.append(whole_number(file.values.get(key, default), 0, most))
        except Mistake as mistake:
            problems.add(file.place(key), mistake)
            numbers.append(default)
    return tuple(numbers)


def pack_foresight(s: Any, foresight: Sequence[tuple[int, ...]]) -> None:
    """Rollouts must leave no trace, so their snapshots hold the tallies too."""
    s.rollouts[: len(foresight)], s.horizon[: len(foresight)] = zip(*foresight, strict=True)
    if not s.rollouts.any():
        return
    pack_spans(s, State, (Lasts.GAME, Lasts.TALLY))
    s.looks_ahead, s._saved_at = True, s.dtype.fields["saved"][1]
    if snapshot_size(s) > s.saved.nbytes:
        raise refusal("--player", "this deck has too many abilities for a bot with rollouts. Pick another strategy.")
