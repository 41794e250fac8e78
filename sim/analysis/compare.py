"""What does this edit change?"""

import hashlib
import json
from typing import Any

import pandas as pd

from sim.analysis.found import Found, listed
from sim.analysis.metrics import Pairing, shown, size_of
from sim.contract.game import Match
from sim.contract.sections import Column, Effects, Section
from sim.loading.matches import command_for
from sim.running.progress import Goal
from sim.running.sampler import Sampler, play_until

_SLIGHT = 0.001  # A change can be real, and yet no news.
_COLUMNS = (
    Column("label", "Metric"),
    Column("before", "Before", "metric"),
    Column("after", "After", "metric"),
    Column("difference", "Change", "change"),
    Column("low", "95% interval", "changes"),
)
_SECTIONS = (
    Section(
        "moved",
        "What moved",
        "Changes that chance does not explain, allowing for how many were looked at. Those of rates are in points.",
        "changes",
        _COLUMNS,
        only=("moved", "True"),
        brief=20,
        top=True,
    ),
    Section(
        "changes",
        "Changes in rates",
        "The rates of the whole game and of the edited cards, and any others that moved.",
        "changes",
        _COLUMNS,
        Effects(("label",), "difference", "Change in points, with its paired 95% interval"),
        only=("charted", "True"),
        brief=0,
    ),
)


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
            "strategy": f"{player.strategy} ({hashlib.sha256(lines).hexdigest()[:6]})",
        }
    return {key: {name: plain(value) for name, value in values.items()} for key, values in fields.items()}


def edits_between(old: dict[str, dict[str, Any]], new: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Between two of those. A card that only one has differs in its `copies`."""
    edits = []
    for card in old | new:
        was, is_ = (side.get(card, {"copies": 0}) for side in (old, new))
        for name in (name for name in was if name in is_ and was[name] != is_[name]):
            edits.append({"id": card, "field": name, "before": was[name], "after": is_[name]})
    return edits


def edits_since(stored: dict[str, dict[str, Any]], match: Match) -> list[dict[str, Any]]:
    """A setting that is newer than the stored fields was then at its default."""
    model = type(match.content.settings)
    defaults = {name: model.model_fields[name].default for name in model.added_since_release}
    return edits_between(stored | {"": defaults | stored.get("", {})}, fields_of(match))


def _told(changes: pd.DataFrame, suspects: set[str], pairing: Pairing) -> tuple[str, list[str]]:
    def went(row: dict[Any, Any]) -> str:
        before, after = (shown(row[key], row["is_rate"]) for key in ("before", "after"))
        low, high = (f"{row[key] * (100 if row['is_rate'] else 1):+.2f}" for key in ("low", "high"))
        return f"{row['label']}: from {before} to {after} ({low} to {high}{' points' if row['is_rate'] else ''})"

    if pairing.identical:
        return "Nothing changes: at this table the two are the same game.", []
    edited = changes[changes.metric.isin(suspects)].dropna(subset="difference").head(3)
    moved = changes[changes.moved & (changes["size"] >= _SLIGHT)]
    notes = [
        f"{went(row)}, which {'is a real change' if row['moved'] else 'could be chance'}."
        for row in edited.to_dict("records")
    ]
    if moved.empty:
        slight = f", but for {changes.moved.sum()} by under {_SLIGHT:.1%}" if changes.moved.any() else ""
        return f"Nothing clearly moved in {pairing.games:,} paired games{slight}.", notes
    top, others = moved.to_dict("records")[0], int(changes.moved.sum()) - 1
    notes = [note for note in notes if not note.startswith(went(top))]
    return (
        f"The largest change is in {went(top)[0].lower()}{went(top)[1:]}{f'; {others} more moved' if others else ''}.",
        notes,
    )


def compare(before: Match, after: Match, sampler: Sampler, games: int, precision: float | None) -> Found:
    pairing, edits = Pairing(sampler, before, after), edits_between(fields_of(before), fields_of(after))
    suspects = {f"{edit['id']}.win_rate" for edit in edits}

    def widest() -> float:
        changes = pairing.changes(suspects=suspects).query("main and metric.str.endswith('.win_rate')")
        # A card that has not been dealt in so many games never will be.
        return float((changes.high - changes.low).fillna(2 * (pairing.games < 10_000)).max() / 2)

    precise = play_until(pairing.extend, widest, Goal(games, precision))
    changes = pairing.changes(suspects=suspects)
    changes = changes.assign(size=size_of(changes), charted=changes.is_rate & (changes.main | changes.moved))
    changes = changes.sort_values(["moved", "size"], ascending=False, kind="stable", ignore_index=True)
    finding, notes = _told(changes, suspects, pairing)
    if edits:
        described = (f"{edit['id']}.{edit['field']}".lstrip(".") for edit in edits)
        notes.insert(0, f"Edited: {listed(described)}.")
    replays = [
        command_for(m, "replay", "--game", pairing.first_changed, "--seed", sampler.seed) for m in (before, after)
    ]
    if pairing.first_changed is not None:
        notes.append(f"The winner changed in {pairing.winners_changed / pairing.games:.1%} of games. To see one:")
        notes += [f"  {command}" for command in replays]
    facts = {
        "games": pairing.games,
        "against": after.content.source,
        "edits": edits,
        "winners_changed": pairing.winners_changed,
        "changed_game": pairing.first_changed,
        "replays": replays * (pairing.first_changed is not None),
        "precise": precise,
    }
    return Found(
        finding, notes, {"changes": changes}, _SECTIONS, facts, [d for d in after.doubts if d not in before.doubts]
    )
