"""A designer's game drawn as a table: a panel for each player, and a row of cards for each zone."""

from collections import Counter
from typing import Any

from sim.compile.layout import Seen
from sim.contract.presenting import Board, Piece, Row, Seat, printed_piece
from sim.frontend.checking.reads_and_writes import fields_read
from sim.frontend.declarations.base_fields import NOBODY
from sim.frontend.words import FIRST_ZONE, NO_CARD, is_card
from sim.kit.cards.compound import parts_of
from sim.kit.cards.finding import index_of
from sim.kit.cards.piles import bottom_of
from sim.kit.presenter import OwnPresenter
from sim.kit.rules.zone_actions import cards_in, top

_OUT = "out"  # A field for each player or a fact of this name says who has left the game.


class TablePresenter(OwnPresenter):
    def board(self, s: Any, seat: int) -> Board:
        game = self._game
        if "shows" in game.parts:
            return super().board(s, seat)
        facts = self._fields(s, seat)
        facts = {"round": facts.pop("round_number")} | facts
        seats = [Seat(p, {}, [], self._rows_of(s, p)) for p in range(s.players)]
        for name, held in game.state.items():
            if held.seen is Seen.BY_OWNER:
                seats[seat].numbers[name] = facts.pop(name)
            elif held.seen is Seen.BY_ALL and held.each_player:
                for panel, value in zip(seats, facts.pop(name), strict=True):
                    is_named = isinstance(value, dict)
                    panel.numbers.update(list(value.items())[1:] if is_named else [(name, value)])
        for panel in seats:
            if panel.numbers.pop(_OUT, False) or self._is_out(s, panel.player):
                panel.notes.append(_OUT)
        settings = {name: facts.pop(name) for name in game.settings}
        # A measure that no rule reads is for the report, and means nothing at the table.
        in_play = fields_read(self._source.files)
        facts = {name: value for name, value in facts.items() if name in in_play or name not in game.measures}
        return Board(facts, seats, self._rows_of(s, NOBODY), settings=settings)

    def _is_out(self, s: Any, p: int) -> bool:
        fact = self._game.facts.get(_OUT)
        return bool(fact and fact.__code__.co_argcount == 2 and fact(s, p))

    def _rows_of(self, s: Any, owner: int) -> list[Row]:
        rows = []
        for z, pile in enumerate(self._piles):
            if pile.owner == owner and not pile.is_ours:
                known = self._shown_in(s, z)
                keys = [self._key(s, card) for card in known]
                counts = Counter(keys)
                pieces = [
                    self._piece(s, card, counts[key]) for key, card in dict(zip(keys, known, strict=True)).items()
                ]
                is_hand = pile.zone.seen is Seen.BY_OWNER
                unseen = int(s._size[z]) - len(known)
                rows.append(Row(pile.name.replace("_", " "), pieces, unseen, is_hand, pile.is_shuffled))
        return rows

    def _shown_in(self, s: Any, z: int) -> list[int]:
        if not s._viewer:  # All lie face up. `cards_in` would draw the order of a shuffled pile, which has none yet.
            bottom = bottom_of(s, z)
            return s._card_at[s._pile[bottom : bottom + s._size[z]]].tolist()
        if self._piles[z].is_shuffled:
            return [card for card in [top(s, FIRST_ZONE + z)] if card != NO_CARD]
        return list(cards_in(s, FIRST_ZONE + z))

    def _key(self, s: Any, card: int) -> str:
        return f"{s._zone[index_of(s, card)]} {self._card(s, card)}"

    def _piece(self, s: Any, card: int, count: int) -> Piece:
        piece = printed_piece(self._content, self._content.rows[s._row[index_of(s, card)]])
        return piece._replace(note=self._changes(s, card), copies=count, key=self._key(s, card))

    def cards_in_move(self, s: Any, seat: int, question: int, move: int) -> list[str]:
        """A card that he cannot see has no key, which would give away its name."""
        cards = [part for part in parts_of(s, move) if self._piles and is_card(part)]
        places = [index_of(s, card) for card in cards]
        return [
            self._key(s, card)
            for card, i in zip(cards, places, strict=True)
            if i < s._card_total and (s._seen[i] >> seat) & 1
        ]
