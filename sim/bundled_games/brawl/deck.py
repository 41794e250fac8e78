"""The three tables as one deck, with the names that cards call each other by checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.base.errors import Place, Problems, hint, quoted
from sim.bundled_games.brawl.abilities import Ability, read_abilities
from sim.bundled_games.brawl.kernel.codes import KINDS, MAX_ABILITIES, MAX_DECK, MAX_EFFECTS, MAX_LABELS
from sim.bundled_games.brawl.vocabulary import Labels
from sim.frontend.languages.card_text import MAX_CARD_ABILITIES, MAX_WORDS, ability_texts
from sim.frontend.languages.grammar import words_and_signs
from sim.sheets.cell_types import words
from sim.sheets.loading import Content
from sim.sheets.rows.tables import Row


@dataclass(frozen=True)
class Deck:
    """The brawl's cards with their parsed abilities.

    `labels` numbers every tag and id. It is None if a table is unreadable, when no name can be called unknown.
    """

    rows: list[Row]
    abilities: list[list[Ability]]
    labels: Labels | None

    @cached_property
    def copies(self) -> list[int]:
        """The row of each physical card, in the kernel's numbering."""
        return [i for i, row in enumerate(self.rows) for _ in range(row.card.copies)]

    @cached_property
    def all_abilities(self) -> list[tuple[int, Ability]]:
        """Each ability with its row, in the kernel's numbering."""
        return [(i, ability) for i, abilities in enumerate(self.abilities) for ability in abilities]

    def count(self, kind: str) -> int:
        return sum(row.card.copies for row in self.rows if row.card and row.spec.kind == kind)

    def by_row(self, counts: np.ndarray) -> np.ndarray:
        """Sum the kernel's counts over the copies of each card."""
        summed = np.zeros((len(self.rows), *counts.shape[1:]), np.int64)
        np.add.at(summed, self.copies[: len(counts)], counts)
        return summed

    def ability_rows(self, tallies: Mapping[str, Any]) -> list[tuple[Any, ...]]:
        """List each ability's row, id, name and text, and how often its card entered play and it fired."""
        attacks = self.by_row(tallies["attacks_with"])
        entered = self.by_row(tallies["entered"])
        rows = []
        for fired, (row, ability) in zip(tallies["fired"], self.all_abilities, strict=True):
            if ability.is_flat:  # It has no step of its own in the kernel, and fires with each attack of its kind.
                fired = sum(attacks[row, kind] for kind in range(KINDS) if (ability.trigger.details >> kind) & 1)
            card = self.rows[row].card
            rows.append((row, card.id, card.name, ability.text, entered[row], fired))
        return rows


def names_in(row: Row, *columns: str) -> list[str]:
    return [word.casefold() for column in columns for word in words(row.text(column))]


def _fits(content: Content, what: str, size: int, limit: int, problems: Problems) -> bool:
    if size > limit:
        problems.add(Place(content.source), f"has {size} {what} in all. The limit is {limit}. Take some out.")
    return size <= limit


def read_deck(content: Content, problems: Problems) -> Deck:
    rows = content.rows
    labels = Labels(
        [name for row in rows if row.spec.kind != "influence" for name in names_in(row, "id", "tags")],
        [name for row in rows if row.spec.kind == "influence" for name in names_in(row, "id", "tags")],
    )
    readable = content.whole and not any("id" in table.absent for table in content.tables.values())
    readable &= _fits(content, "tags and ids", len(labels), MAX_LABELS, problems)
    known = labels if readable else None
    # Parsing is slow, so sizes are checked before it. A card with too many abilities is refused by itself.
    texts = [text for row in rows for text in ability_texts(row, "abilities")[:MAX_CARD_ABILITIES]]
    small = _fits(content, "abilities", len(texts), MAX_ABILITIES, problems)
    small &= _fits(content, "words and signs of abilities", words_and_signs(texts), MAX_WORDS, problems)
    deck = Deck(rows, [read_abilities(row, known, problems) if small else [] for row in rows], known)
    if readable:
        _check_names(rows, problems)
    for table in content.tables.values():
        if (count := deck.count(table.spec.kind)) > MAX_DECK:
            message = f"has {count} cards with their copies. The limit is {MAX_DECK}. Take some out."
            problems.add(Place(table.shown), message)
    _fits(content, "effects", sum(len(ability.deeds) for _, ability in deck.all_abilities), MAX_EFFECTS, problems)
    return deck


def _check_names(rows: list[Row], problems: Problems) -> None:
    characters = [row for row in rows if row.spec.kind != "influence"]
    ids = dict.fromkeys(name for row in characters for name in names_in(row, "id"))
    labels = dict.fromkeys(name for row in characters for name in names_in(row, "tags")) | ids
    for row in characters:
        for column, known, what in (("friends", ids, "id"), ("refuses", labels, "tag or id")):
            for name in dict.fromkeys(names_in(row, column)):
                if name not in known:
                    problems.add(row.at(column), f"no character has the {what} {quoted(name)}. {hint(name, known)}")
