"""A designer's game for people: its story, from what the rules `say`, and its table, from the fields' declarations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from sim.compile.layout import Seen
from sim.contract.narration import HEADING, TURN, BaseNarrator, Line, Lines, counted
from sim.contract.presenting import Presenter
from sim.contract.totals import seats_in
from sim.frontend.checking.typed_game import typed
from sim.frontend.declarations.base_fields import NOBODY
from sim.frontend.declarations.basics import NEVER
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.kinds import naming_of
from sim.frontend.inference.slots import Field
from sim.frontend.languages.players import Player
from sim.frontend.python.error_hints import explained
from sim.frontend.python.source import Source
from sim.frontend.words import FIRST_FIGHTER, FIRST_ZONE, NO_CARD, Named, as_words, is_card, name_of, names_shown
from sim.kit.card_set import Pile
from sim.kit.cards.compound import parts_of, spelt
from sim.kit.cards.finding import index_of
from sim.kit.rules.operations import named
from sim.kit.rules.saying import Names, Story, story
from sim.kit.rules.zone_actions import cards_in, top
from sim.sheets.loading import Content
from sim.sheets.rows.tables import Row


@contextmanager
def _hearing(lines: dict[str, list[Line]], names: Names) -> Iterator[None]:
    token = story.set(Story(lines, names))
    shown = names_shown.set(names.shown)
    try:
        yield
    finally:
        story.reset(token)
        names_shown.reset(shown)


class OwnNarrator(BaseNarrator):
    in_python = True  # Only there can `say` put any text together.

    def __init__(self, players: Sequence[Player], names: Names, endings: Sequence[str], game: Declared) -> None:
        self._game = game
        self._players = players
        self._names = names
        self._endings = endings
        self._round = 1
        self._opens_round = True
        self._goes_on = False
        self._said = dict[str, list[Line]]()

    def listening(self) -> Any:
        self._said = {}
        return _hearing(self._said, self._names)

    def told(self, s: Any) -> Iterator[Line | tuple[int, str]]:
        if self._game.has_steps:  # Its rules give their own headings.
            self.s = s
            said = (line for lines in self._said.values() for line in lines)
            yield from (line._replace(depth=min(line.depth, TURN)) for line in said)
            return
        player = self._players[max(s._mover, 0)]
        has_turns = bool(self._game.phases) or "turn" in self._game.hooks
        yield from self._told_in("start", "Setting up")
        if (s._mover != NOBODY or s.over) and not self._goes_on:
            yield from [(HEADING, f"Round {self._round}")] if self._opens_round else []
            if has_turns:
                yield TURN, f"{player.name} ({f'{player.who}:' if player.who else ''}{player.strategy})"
        yield from self._said.get("turn", ())
        yield from self._told_in("end_round", "The end of the round" if has_turns else "All the players")
        self._opens_round = s.round_number != self._round
        self._goes_on = bool(s._again)
        self.s = s
        self._round = int(s.round_number)

    def _told_in(self, hook: str, heading: str) -> list[Line]:
        """Whoever is told none of the lines is not told that there are any."""
        lines = self._said.get(hook, [])
        hearers = (-1 if line.otherwise else line.seen_by for line in lines)
        return [Line(TURN, heading, reduce(or_, hearers)), *lines] if lines else []

    def closing(self) -> Lines:
        s = self.s
        winners = []
        for p in seats_in(int(s._winners)):
            team = range(s.first_fighter[p], s.first_fighter[p + 1]) if self._game.roster else ()
            names = ", ".join(self._names.shown[FIRST_FIGHTER + i] for i in team)
            winners.append(self._players[p].name + (f" ({names})" if names else ""))
        winners = winners or ["nobody"]
        verb = "win" if winners[1:] else "wins"
        return [(HEADING, f"The end ({self._endings[self.s.ending]}): {' and '.join(winners)} {verb}")]


def _by_name(values: list[Any], names: Sequence[str], heading: str) -> list[Any]:
    """Show an array whose places have names: one row as words, and several as a table."""
    if not isinstance(values[0], list):
        return [f"{name} {value}" for name, value in zip(names, values, strict=True)]
    if isinstance(values[0][0], list):
        return values
    return [{heading: number} | dict(zip(names, row, strict=True)) for number, row in enumerate(values, 1)]


def _as_data(value: Any) -> Any:
    """Turn what a designer's function gives into plain data."""
    if isinstance(value, dict):
        return {str(key): _as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_as_data(item) for item in value]
    return value.name if isinstance(value, Named) else value.item() if isinstance(value, np.generic) else value


class OwnPresenter(Presenter):
    def __init__(self, source: Source, content: Content, names: Names, piles: Sequence[Pile]) -> None:
        self._source = source
        self._typed = typed(source)
        self._game = self._typed.game
        self._content = content
        self._names = names
        self._piles = piles

    def _plain(self, value: Any, field: str) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, list):
            return [self._plain(item, field) for item in value]
        if value in (NEVER, NO_CARD) or (isinstance(value, float) and not np.isfinite(value)):
            return None
        if isinstance(value, Named):
            return value.name
        if type(value) is int and value >= FIRST_ZONE and not (name := self._name(value)).isdecimal():
            return name
        value = named(value, naming_of(self._typed.flow.slots.held[Field(field)]))
        return getattr(value, "name", value)

    def _name(self, number: int) -> str:
        with _hearing({}, self._names):
            return name_of(number)

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        """Return what this seat sees, under the fields' own names.

        Of an array that its owners see, there is only this player's row.
        """
        if shows := self._game.parts.get("shows"):
            with _hearing({}, self._names), explained([self._source]):
                return _as_data(dict(shows(s, seat)))
        return self._fields(s, seat) | (self._zones(s, seat) if self._piles else {})

    def _fields(self, s: Any, seat: int) -> dict[str, Any]:
        game = self._game
        view = {"round_number": s.round_number}
        if game.phases:
            view |= {"phase": as_words(s.phase) or None}
        view |= {name: self._plain(getattr(s, name), name) for name in game.settings}
        for name, held in game.state.items():
            if held.seen is not Seen.BY_NOBODY and name != "first_fighter":
                value = getattr(s, name)[seat] if held.seen is Seen.BY_OWNER else getattr(s, name)
                value = value[: s.fighters] if held.per_fighter else value
                is_by_player = held.seen is Seen.BY_ALL and held.each_player
                with _hearing({}, self._names):
                    plain = self._plain(spelt(s, value[: s.players] if is_by_player else value), name)
                view[name] = _by_name(plain, held.names, "player" if is_by_player else "row") if held.names else plain
        return view

    def _zones(self, s: Any, seat: int) -> dict[str, Any]:
        """Each zone with the cards that he knows to be there, and once the text of each card that he can look at."""
        zones = []
        in_sight = dict[int, None]()
        for z, pile in ((z, pile) for z, pile in enumerate(self._piles) if not pile.is_ours):
            known = cards_in(s, FIRST_ZONE + z)
            size = int(s._size[z])
            names = [
                f"{name} ×{n}" if n > 1 else name for name, n in Counter(self._card(s, card) for card in known).items()
            ]
            if 0 < len(known) < size:
                names += [counted(size - len(known), "other card", "other cards")]
            if pile.is_shuffled and (uppermost := top(s, FIRST_ZONE + z)) != NO_CARD:
                names.append(f"on top {self._card(s, uppermost)}")
            zones.append(
                {
                    "zone": "your " + pile.title.partition("'s ")[2] if pile.owner == seat else pile.title,
                    "size": size,
                    "cards": names,
                }
            )
            in_sight |= dict.fromkeys(int(s._row[index_of(s, card)]) for card in (() if pile.is_shuffled else known))
        texts = sorted((self._printed(self._content.rows[row]) for row in in_sight), key=lambda card: card["name"])
        return {"zones": [zone for zone in zones if zone["size"]], "cards": texts}

    def _card(self, s: Any, card: int) -> str:
        changes = self._changes(s, card)
        return self._names.rows[s._row[index_of(s, card)]] + (f" ({changes})" if changes else "")

    def _changes(self, s: Any, card: int) -> str:
        """Say what is on a card, and what has changed since it was printed."""
        i = index_of(s, card)
        game = self._game
        numbers = {name: s._on_cards[i, k] for k, name in enumerate(game.on_cards) if s._on_cards[i, k]}
        for name in sorted(game.changed & game.columns.keys()):
            column = game.columns[name]
            value = getattr(s, name)[i]
            if column.kind != "words" and np.any(value != getattr(s, f"printed_{name}")[i]):
                numbers[name] = (column.resources.text(value) or 0) if column.resources else value
        return ", ".join(self._change(name, self._plain(value, name)) for name, value in numbers.items())

    def _change(self, name: str, value: Any) -> str:
        words = name.replace("_", " ")
        if value is True:
            return words
        return f"{words} now {value}" if name in self._game.columns else f"{words} {value}"

    def _printed(self, row: Row) -> dict[str, Any]:
        names = dict.fromkeys(name for table in self._game.tables.values() for name in table)
        cells = {name: getattr(row.card, name, None) for name in names}
        return {"name": row.card.name} | {
            name: list(cell) if isinstance(cell, tuple) else cell for name, cell in cells.items()
        }

    def question(self, question: int) -> str:
        return name_of(question)

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        if labeller := self._game.labeller:
            with _hearing({}, self._names), explained([self._source]):
                label = labeller(*(s, seat, move, question)[: labeller.__code__.co_argcount])
            if label is not None:
                return self._name(label) if isinstance(label, int) else str(label)
        return ", ".join(self._part(s, seat, part) for part in parts_of(s, move))

    def _part(self, s: Any, seat: int, move: int) -> str:
        if not (self._piles and is_card(move)):
            naming = self._typed.namings[s._naming - 1] if s._naming else None
            return self._name(move) if move >= FIRST_ZONE else str(named(move, naming))
        pile = self._piles[s._zone[i]] if (i := index_of(s, move)) < s._card_total else None
        is_anothers = pile and pile.owner not in (seat, NOBODY) and (s._seen[i] >> seat) & 1
        return self._card(s, move) + (f" in {pile.title}" if pile and is_anothers else "")
