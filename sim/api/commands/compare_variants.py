"""The edits that `compare` is asked about, from its options."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

from sim.analysis.shared.edits import edits_between, fields_of
from sim.base.errors import BadInput, refusal
from sim.contract.game import Match
from sim.loading.matches import varied
from sim.sheets.changes import target_of
from sim.sheets.rows.tables import Row

MAX_VARIANTS = 24
Edit = tuple[str, Any]


def _typed(edits: Sequence[Edit]) -> str:
    return ", ".join(f"{key}={value}" for key, value in edits)


def _edits_in(change: Any, match: Match) -> Iterator[Edit]:
    """A list is one value where a field takes one, as tags do. Otherwise each of its items is an edit."""
    for key, value in (
        pair for one in ([change] if isinstance(change, Mapping) else change or ()) for pair in one.items()
    ):
        try:
            if isinstance(value, list):
                varied(match, {key: value}, option="--change")
            yield key, value
        except BadInput:
            yield from ((key, one) for one in value or [value])


def _names(row: Row) -> set[str]:
    return set() if row.spec.id_from else {row.card.id.casefold(), row.card.name.casefold()}


def _card_by_card(before: Match, after: Match) -> Iterator[tuple[str, Match]]:
    """What differs, for one card or one setting at a time."""
    old, new = ({row.card.id.casefold(): row for row in match.content.rows} for match in (before, after))
    groups: dict[str, list[dict[str, Any]]] = {}
    for edit in edits_between(fields_of(before), fields_of(after)):
        if not edit["id"] or edit["id"] in old | new:
            groups.setdefault(edit["id"] or f".{edit['field']}", []).append(edit)
    for key, edits in groups.items():
        label = _typed([(f"{edit['id']}.{edit['field']}".lstrip("."), edit["after"]) for edit in edits])
        if key in new and key not in old:
            # A new line of a deck list may name a new card, and must bring it along.
            named = {str(value).casefold() for _, value in new[key].card} if new[key].spec.id_from else set()
            tables = dict(before.content.tables)
            for row in (
                row for other, row in new.items() if other == key or (other not in old and named & _names(row))
            ):
                tables[row.spec.name] = replace(table := tables[row.spec.name], rows=[*table.rows, row])
            yield f"{key} (new)", varied(before, content=replace(before.content, tables=tables))
        else:
            cells = {f"{key}.{e['field']}": new[key].text(e["field"]) for e in edits} if key in new else {}
            changes: Any = cells or ({f"{key}.copies": 0} if key in old else {edits[0]["field"]: edits[0]["after"]})
            yield (
                label if key in new or key not in old else f"{key} (removed)",
                varied(before, changes, option="--each"),
            )


def variants_of(before: Match, decks: Sequence[tuple[str, Match]], change: Any, each: bool) -> list[tuple[str, Match]]:
    """Each with its label, which is empty if only one was asked for. `decks` are the other sets of cards, by name."""
    by_key: dict[tuple[str, str], list[Edit]] = {}
    for key, value in _edits_in(change, decks[0][1] if decks else before):
        own = by_key.setdefault(target_of(key), [])
        if all(str(value).strip() != str(other).strip() for _, other in own):
            own += [(key, value)]
    sets: Any = [[edit] for own in by_key.values() for edit in own] if each else product(*by_key.values())

    def listed() -> Iterator[tuple[str, Match]]:
        if each:
            for _, deck in decks:
                yield from _card_by_card(before, deck)
        for edits in sets:
            own = [edit for edit in edits if each or len(by_key[target_of(edit[0])]) > 1]
            for name, deck in [("", before)] if each or not decks else decks:
                label = ", ".join(filter(None, [name if len(decks) > 1 else "", _typed(own)]))
                yield label, varied(deck, dict(edits), option="--change")

    variants = list(islice(listed(), MAX_VARIANTS + 1))
    if len(variants) > MAX_VARIANTS:
        raise refusal(
            "compare", f"that makes over {MAX_VARIANTS} variants. Give fewer, or use `sweep` for a range of numbers."
        )
    return variants or [("", before)]
