"""The two numbers of a lookahead bot, and the parts of the record that its rollouts must put back."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.base.errors import Mistake, Problems, refusal
from sim.bundled_games.brawl.kernel.codes import ROSTERS
from sim.bundled_games.brawl.kernel.state import InPlay
from sim.content.fields import whole_number
from sim.content.text import TomlFile

# Each with its default and its limit.
KEYS = {"rollouts": (0, 1000), "horizon": (2, 100)}
_CARRIED = ("game_key", "serial", "chain_cut", "event_count", "began_rich", "attacking", "gang_attacks", "feel")
_BY_CARD = ("entered", "played", "knocked_out", "damage", "mana_brought", "attacks_with", "declined")


def read_foresight(file: TomlFile, problems: Problems) -> tuple[int, ...]:
    numbers = []
    for key, (default, most) in KEYS.items():
        try:
            numbers.append(whole_number(file.values.get(key, default), 0, most))
        except Mistake as mistake:
            problems.add(file.place(key), mistake)
            numbers.append(default)
    return tuple(numbers)


def _spans(states: Any, extents: Mapping[str, int]) -> Iterator[tuple[int, int]]:
    s, fields = states[0], states.dtype.fields
    for name in (*(name for name in vars(InPlay) if name in fields), *_CARRIED, "memory", *_BY_CARD, "fired"):
        kind, offset = fields[name][:2]
        rows = kind.shape[0] if kind.shape else 1
        width = kind.itemsize // rows
        if name in ("henchmen", "hand"):
            used = min(width, s.card_count * kind.base.itemsize)
            yield from ((offset + p * width, used) for p in range(s.players))
        else:
            # The long arrays have a row for each card, unless `extents` says otherwise.
            yield offset, width * min(rows, extents.get(name, s.card_count if rows > ROSTERS else rows))


def pack_spans(states: Any, abilities: int) -> None:
    s = states[0]
    in_play = int((s.abilities_to - s.abilities_from).sum())
    spans = list(_spans(states, {"fired": abilities, "rosters": in_play + 1}))
    room, s.saved_at = states.dtype.fields["saved"][0].itemsize, states.dtype.fields["saved"][1]
    if sum(length for _, length in spans) > room:
        raise refusal("--player", "this deck has too many abilities for a bot with rollouts. Pick another strategy.")
    s.span_count, s.spans[: len(spans)] = len(spans), spans
