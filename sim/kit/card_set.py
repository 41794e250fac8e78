"""A game's tables as its cards: their words, the deck lists, and where every copy lies when a game begins."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.base.errors import Place, Problems, hint, quoted
from sim.compile.bits import BLOCK
from sim.compile.layout import Seen
from sim.frontend.declarations.base_fields import MAX_CARDS, NOBODY
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import (
    ALL_CARDS,
    BOX,
    MAX_WORDS,
    NO_CARDS,
    ROW_BITS,
    SET_BITS,
    SET_SIZE,
    SPARE,
    UNCOUNTED,
    UNDEALT,
    WORD_TABLE,
    CardState,
    Zone,
)
from sim.frontend.inference.changes import changeable_fields
from sim.frontend.words import FIRST_ZONE, number_of, number_of_card
from sim.kit.kernel.layouts import printed_name
from sim.sheets.loading import Content
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.tables import Row

DECKS = "decks"
_BOX = Zone(False, Seen.BY_ALL)


class Pile(NamedTuple):
    """One zone at this table, with the rows of the cards that begin in it."""

    name: str
    zone: Zone
    owner: int
    rows: Counter[int]

    @property
    def is_shuffled(self) -> bool:
        return self.zone.seen is Seen.BY_NOBODY

    @property
    def is_ours(self) -> bool:
        """Whether it is the box, or another zone that the designer has not declared."""
        return self.name in (BOX, SPARE, UNDEALT)

    @property
    def title(self) -> str:
        return ("the " if self.owner == NOBODY else f"player {self.owner + 1}'s ") + self.name.replace("_", " ").strip()


@dataclass(frozen=True, eq=False)
class CardSet:
    """A game's tables as its cards. It needs every row to be valid."""

    game: Declared
    content: Content

    @cached_property
    def cards(self) -> dict[int, Row]:
        """Return the cards' rows by their places among the content's rows, in the order of their ids."""
        rows = ((i, row) for i, row in enumerate(self.content.rows) if row.spec.name != DECKS)
        return dict(sorted(rows, key=lambda item: item[1].card.id.casefold()))

    @cached_property
    def ids(self) -> dict[str, int]:
        return {row.card.id.casefold(): i for i, row in self.cards.items()}

    def _words_of(self, row: Row) -> Iterator[str]:
        yield from (row.card.id.casefold(), row.spec.name, row.spec.kind)
        for name, column in self.game.tables[row.spec.name].items():
            value = getattr(row.card, name)
            if column.kind == "words":
                yield from value
            elif value and column.kind in ("word", "checkbox"):
                yield name if column.kind == "checkbox" else value

    @cached_property
    def having(self) -> dict[str, list[int]]:
        """Every word by which cards can be picked out, with the rows that have it."""
        found: dict[str, list[int]] = {name: [] for name in self.game.tables}
        for name, column in self.game.columns.items():
            words = (name,) if column.kind == "checkbox" else column.words if column.kind != "column" else ()
            found |= {word: [] for word in words}
        for i, row in self.cards.items():
            for word in dict.fromkeys(self._words_of(row)):
                found.setdefault(word, []).append(i)
        return dict(sorted(found.items()))

    @cached_property
    def set_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.having, NO_CARDS + 1)}

    def card_of(self, entry: Row) -> int | None:
        """A deck list gives a card by its id or by its name."""
        wanted = entry.card.name.casefold()
        # Failing that, punctuation does not count, since one editor curls an apostrophe and another does not.
        named = self._by_name.get(wanted) or self._by_letters.get(_unpunctuated(wanted), [])
        return self.ids.get(wanted, named[0] if len(named) == 1 else None)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for i, row in self.cards.items():
            found.setdefault(row.card.name.casefold(), []).append(i)
        return found

    @cached_property
    def _by_letters(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for name, rows in self._by_name.items():
            found.setdefault(_unpunctuated(name), []).extend(rows)
        return found

    @cached_property
    def decks(self) -> dict[str, Counter[int]]:
        found: dict[str, Counter[int]] = {}
        for entry in self.content.rows_of(DECKS):
            deck = found.setdefault(id_for(entry.card.deck), Counter())
            if (i := self.card_of(entry)) is not None and self.cards[i].card.copies:
                deck[i] += entry.card.copies
        return dict(sorted(found.items()))

    @cached_property
    def characters(self) -> dict[str, int]:
        """Return the rows of the cards that a player can be, by their ids."""
        rows = self._wanted(self.game.zones[UNDEALT]) if self.game.seat_zone else Counter[int]()
        return {self.cards[i].card.id.casefold(): i for i in +rows}

    def character_named(self, name: str) -> int | None:
        rows = [self.ids.get(name.casefold()), *self._by_letters.get(_unpunctuated(name.casefold()), ())]
        return next((i for i in rows if i in self.characters.values()), None)

    def deck_of_character(self, row: int) -> str:
        card = self.cards[row].card
        return next((name for name in (card.id.casefold(), id_for(card.name)) if name in self.decks), "")

    def _wanted(self, zone: Zone) -> Counter[int]:
        rows = Counter[int]()
        for word, count in zone.cards:
            for i in self.having.get(word, ()):
                rows[i] = self.cards[i].card.copies if count is None else count * (self.cards[i].card.copies > 0)
        return rows

    def piles(self, seats: Sequence[tuple[str, Sequence[int]]], tokens: Collection[int]) -> list[Pile]:
        """Shared zones divide up the table's `copies`, and the box has the rest. Players get further cards.

        `seats` has each player's deck and characters, and `tokens` the rows of the cards that can be made.
        """
        left = Counter({i: row.card.copies for i, row in self.cards.items()})
        named = Counter(i for _, characters in seats for i in characters)
        piles = []
        for name, zone in self.game.zones.items():
            if not zone.each_player:
                taken = self._wanted(zone) & left
                left -= taken
                piles.append(Pile(name, zone, NOBODY, taken - named if name == UNDEALT else taken))
            for p, (deck, characters) in enumerate(seats if zone.each_player else ()):
                own = self.decks[deck] if zone.deck_list else Counter(characters if zone.characters else ())
                piles.append(Pile(name, zone, p, self._wanted(zone) + own))
        if tokens:
            room = MAX_CARDS - left.total() - sum(pile.rows.total() for pile in piles)
            piles[-1].rows.update(
                dict.fromkeys(tokens, max(min(self.content.settings.max_tokens, room // len(tokens)), 1))
            )
        return [*piles, Pile(BOX, _BOX, NOBODY, +left)]

    def check(self, problems: Problems) -> list[str]:
        """Returns doubts."""
        doubts = []
        if len(self.having) >= MAX_WORDS - 2 or len(self.content.rows) > MAX_CARDS:
            limits = f"{MAX_CARDS:,} rows, counting the deck lists, and {MAX_WORDS - 3:,} different ids and words"
            problems.add(Place(self.content.source), f"is too large. The limits are {limits}. Take some out.")
            return []
        for word, i in self.ids.items():
            if other := next((self.cards[j] for j in self.having[word] if j != i), None):
                fault = f"{quoted(word)} is also a word of the card at {other.place}, so it could mean either"
                problems.add(self.cards[i].at("id"), f"{fault}. Give this card another id.")
        for entry in self.content.rows_of(DECKS):
            if (listed := self.card_of(entry)) is None:
                name = entry.card.name
                is_shared = name.casefold() in self._by_name
                fix = (
                    "Several have that name, so give its id." if is_shared else hint(name, [*self._by_name, *self.ids])
                )
                problems.add(entry.at("name"), f"{quoted(name)} is not the name of exactly one card. {fix}")
            elif entry.card.copies and not self.cards[listed].card.copies:
                doubts.append(f"{entry.place}: {quoted(entry.card.name)} has 0 copies, so it is left out of this deck.")
        if self.game.has_deck_lists and not self.decks:
            problems.add(
                Place(self.content.tables[DECKS].shown), "has no deck. Write a row for each card of each deck."
            )
        return doubts

    def pack(
        self, s: CardState, piles: Sequence[Pile], players: int, in_order: Collection[str], spares: Sequence[int]
    ) -> None:
        """The rules go by the order of the zones that are `in_order`. `spares` has rows for copies that lie nowhere."""
        kinds = [*self.game.zones, BOX]
        mixed = {pile.name for pile in piles if len(+pile.rows) > 1 and not pile.is_shuffled}
        s._shuffled_kinds = sum(1 << kinds.index(name) for name in mixed if name in in_order)
        heaps = [*(pile.rows for pile in piles), Counter(spares)]
        lying = [(i, z) for i in self.cards for z, heap in enumerate(heaps) for _ in range(heap[i])]
        rows = np.array([*(i for i, _ in lying), *self.cards], int)
        s._card_total = len(lying)
        s._numbered = len(rows)
        s._everyone = (1 << players) - 1
        s._pile_room = len(lying) + BLOCK
        s._has_copies = len(lying) > len({i for i, _ in lying})
        s._set_size = (len(lying) >> SET_BITS) + 1
        s._copies_differ = bool(self.game.changed & {*self.game.columns})
        s._on_card_count = len(self.game.on_cards)
        s._with_numbers = len(rows) if s._on_card_count else 0
        self._pack_cards(s, rows)
        self._pack_words(s, rows[: len(lying)])
        self._pack_zones(s, piles, np.array([z for _, z in lying], int))
        if self.game.watches_moves:
            self._pack_play(s, piles)

    def _pack_play(self, s: Any, piles: Sequence[Pile]) -> None:
        in_play = [z for z, pile in enumerate(piles) if pile.zone.in_play]
        s._play_zone_count = len(in_play)
        s._play_zones[: len(in_play)] = in_play
        s._may_be_altered = s._numbered if in_play else 0
        s._first_on_cards = len(changeable_fields(self.game)) - len(self.game.on_cards)
        s._spare = next((z for z, pile in enumerate(piles) if pile.name == SPARE), NOBODY)
        are_tokens = s._first_zone[: s._card_total] == s._spare
        s._tokens = _as_set(are_tokens)
        s._counted_at[np.flatnonzero(are_tokens)] = UNCOUNTED << ROW_BITS

    def _pack_cards(self, s: Any, rows: Any) -> None:
        cards = [self.cards[i].card for i in rows]
        s._row[: len(rows)] = rows
        s._counted_at[: len(rows)] = rows << ROW_BITS
        s.copies[: len(rows)] = [card.copies for card in cards]
        s.id[: len(rows)] = [number_of(card.id.casefold()) for card in cards]
        s._card_at[: len(rows)] = [number_of_card(card.id.casefold(), index) for index, card in enumerate(cards)]
        s._id_set[: len(rows)] = [self.set_numbers[card.id.casefold()] for card in cards]
        lying = rows[: s._card_total]
        places = np.arange(s._card_total)
        s._first_copies = -_as_set((np.diff(lying, prepend=-1) != 0) | (places % (1 << SET_BITS) == 0))
        s._last_copies = _as_set((np.diff(lying, append=-1) != 0) | (~places % (1 << SET_BITS) == 0))
        for name, column in self.game.columns.items():
            values = [
                self.game.tables[self.cards[i].spec.name].get(name, column).packed(getattr(card, name, column.empty))
                for i, card in zip(rows, cards, strict=True)
            ]
            s[printed_name(self.game, name)][: len(rows)] = values or 0

    def _pack_words(self, s: CardState, rows: np.ndarray) -> None:
        printed = {i: len(rows) + place for place, i in enumerate(self.cards)}
        s._printed[:] = NOBODY
        s._word_cards[ALL_CARDS] = _as_set(np.ones(len(rows), bool))
        for word, number in self.set_numbers.items():
            at = number_of(word) & (WORD_TABLE - 1)
            while s._word_key[at]:
                at = (at + 1) & (WORD_TABLE - 1)
            s._word_key[at] = number_of(word)
            s._word_set[at] = number
            s._word_cards[number] = _as_set(np.isin(rows, self.having[word]))
            s._printed[number] = printed.get(self.ids.get(word, -1), NOBODY)

    def _pack_zones(self, s: Any, piles: Sequence[Pile], zones: Any) -> None:
        total = len(zones)
        everyone = int(s._everyone)
        kinds = [*self.game.zones, BOX]
        numbers = {(pile.name, pile.owner): z for z, pile in enumerate(piles)}
        s._zone_total = len(piles)
        s._pile_length = len(piles) * s._pile_room
        s._first_zone[:total] = np.minimum(zones, len(piles) - 1)
        s._first_seen[:total] = everyone
        ranks = {i: rank for rank, i in enumerate(self.cards)}
        for z, (name, zone, owner, _) in enumerate(piles):
            own = 0 if owner == NOBODY else 1 << owner
            viewers = {Seen.BY_ALL: everyone, Seen.BY_OWNER: own}.get(zone.seen, 0)
            # The rules say what begins where, but for what the players have named.
            knowers = viewers | own if zone.deck_list or zone.characters else everyone
            if name == UNDEALT and self.game.zones[self.game.seat_zone].seen is not Seen.BY_ALL:
                knowers = 0
            s._viewers[z] = viewers
            s._owner[z] = owner
            s._kind[z] = kinds.index(name)
            s._first_of_kind[kinds.index(name)] = z - max(owner, 0)
            s._refill[z] = numbers.get((zone.refill, owner), numbers.get((zone.refill, NOBODY), NOBODY))
            # Copies lie with the first on top, since that is the one that `find` takes.
            inside = sorted(np.flatnonzero(zones == z).tolist(), key=lambda i: (ranks[s._row[i]], -i))
            s._first_size[z] = len(inside)
            places = z * s._pile_room + np.arange(len(inside))
            s._first_pile[places] = inside
            s._first_members[z] = _as_set(zones == z)
            s._first_seen[inside] = knowers
            s._first_watchers[z] = knowers & ~viewers if inside else 0
            if owner == NOBODY:
                s[name] = FIRST_ZONE + z
            else:
                s[name][owner] = FIRST_ZONE + z


def _unpunctuated(name: str) -> str:
    return " ".join(re.sub("[-–—,.:'’‘\"“”*_]", " ", name).split())


def _as_set(members: np.ndarray) -> Any:
    padded = np.zeros(SET_SIZE << SET_BITS, bool)
    padded[: len(members)] = members
    return np.packbits(padded, bitorder="little").view("<i8")
