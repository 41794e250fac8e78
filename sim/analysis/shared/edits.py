"""What differs between two matches."""

import json
from typing import Any

from sim.base.hashing import digest
from sim.contract.game import Match


def fields_of(match: Match) -> dict[str, dict[str, Any]]:
    """All that can be edited, as plain values: the settings under "", each card under its id, and each player."""

    def plain(value: Any) -> Any:
        return " ".join(str(plain(item)) for item in value) if isinstance(value, tuple) else value

    fields = {"": match.settings()} | {row.card.id.casefold(): row.card.model_dump() for row in match.content.rows}
    if match.game.source:
        fields["the rules"] = {"code": match.game.source.digest[:6]}
    for player in match.players:
        lines = json.dumps(player.as_data(), sort_keys=True, default=str).encode()
        fields[player.name] = {
            "who": player.who,
            "strategy": f"{player.strategy} ({digest(lines, 6)})",
        }
    return {key: {name: plain(value) for name, value in values.items()} for key, values in fields.items()}


def edits_between(old: dict[str, dict[str, Any]], new: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """List the edits between two results of `fields_of`. A card that only one has differs in its `copies`."""
    edits = []
    for card in old | new:
        was, is_ = (side.get(card, {"copies": 0}) for side in (old, new))
        for name in (name for name in was if name in is_ and was[name] != is_[name]):
            edits.append({"id": card, "field": name, "before": was[name], "after": is_[name]})
    return edits


def edits_since(stored: dict[str, dict[str, Any]], match: Match) -> list[dict[str, Any]]:
    """List the edits between the fields that a baseline stored and those of this match."""
    settings = {**match.content.settings.if_unstored, **stored.get("", {})}
    return edits_between(stored | {"": settings}, fields_of(match))
