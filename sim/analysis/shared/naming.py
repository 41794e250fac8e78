"""Telling apart the cards that share a name."""

from collections import Counter

import pandas as pd

from sim.contract.capabilities import Tables
from sim.contract.game import Match


def names_of(match: Match) -> dict[str, str]:
    """Return each card's name by its id. A name that two cards in play share is followed by the id."""
    cards = [row.card for row in match.content.rows]
    uses = Counter(row.card.name.casefold() for row in match.content.rows if row.card.copies and not row.spec.id_from)
    return {card.id: f"{card.name} ({card.id})" if uses[card.name.casefold()] > 1 else card.name for card in cards}


def names_by_folded_id(match: Match) -> dict[str, str]:
    """Return names as `names_of`, for ids that may have been typed in any case."""
    return {key.casefold(): name for key, name in names_of(match).items()}


def names_with_decks(match: Match) -> dict[str, str]:
    """Return names as `names_of`, but a line of a deck list also says which list it is in."""
    lines = (row for row in match.content.rows if row.spec.id_from)
    return names_of(match) | {row.card.id: f"{row.card.name} in {row.text(row.spec.id_from[0])}" for row in lines}


def with_ids(match: Match, tables: Tables) -> Tables:
    """A table names a card in `name` beside `id`, or in `X_name` beside `X`."""
    names = names_of(match)
    cards = (row.card for row in match.content.rows)
    shared = {(card.id.casefold(), card.name): names[card.id] for card in cards if names[card.id] != card.name}

    def renamed(table: pd.DataFrame) -> pd.DataFrame:
        if shared and len(table):
            for key in table.columns:
                if (column := "name" if key == "id" else f"{key}_name") in table:
                    pairs = zip(table[key], table[column], strict=True)
                    table = table.assign(**{column: [shared.get((who.casefold(), name), name) for who, name in pairs]})
        return table

    return {name: renamed(table) for name, table in tables.items()}
