"""Looking for fields that everyone sees, but that give away what is hidden. A search or a network would use them.

A field leaks a card if it changes when that card trades places with another that the player has not seen either, though
his story stays the same. It leaks a hidden number if it is always equal to it.
"""

import copy
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sim.base.errors import Problems, quoted
from sim.compile.layout import Seen
from sim.content.players import NO_SCRIPT
from sim.kit.declared import Declared
from sim.players.positions import Playthrough, Position
from sim.players.strong_bots import SeatsStrongBots

_SEED = 0
_GAMES, _TWINS, _LONGEST, _STORIES = 60, 5, 40, 12
_MOST_CELLS, _FEWEST_SAMPLES = 500, 10
_FIX = 'If it is a secret, declare it with seen_by="owner" or "nobody". If all are meant to know, tell them with `say`.'


class Twins(NamedTuple):
    """One decision, in two games that differ only in two cards which its player has not seen."""

    real: Position
    other: Position


def _record(position: Position) -> Any:
    position._visible(0)
    return position._game.stepper.s


class Audit:
    def __init__(self, match: SeatsStrongBots, game: Declared) -> None:
        seats = [replace(player, file=NO_SCRIPT.read(None), is_human=True) for player in match.players]
        self._match, self._game = match.game.match(match.game, match.content, seats, Problems()), game
        self._rng = random.Random(_SEED)
        self._deck = "_first_pile" if game.by_id else "fresh_cards"

    def positions(self, number: int) -> list[Position]:
        """The first decisions of a game, with moves at random."""
        found = [Playthrough(self._match, _SEED, number).first_position()]
        while not found[-1].over and len(found) < _LONGEST:
            found.append(found[-1].apply(self._rng.randrange(len(found[-1]._halt.moves))))  # type: ignore[union-attr]
        return [position for position in found if not position.over]

    def _places(self, s: Any, p: int) -> tuple[int, int] | None:
        """Two places of the deck as it is before the game. Cards that go by their rows are tried blindly."""
        if not self._game.by_id:
            return (self._rng.randrange(s.fresh_count), self._rng.randrange(s.fresh_count)) if s.fresh_count else None
        unseen = np.flatnonzero(~s._seen[: s._card_total] >> p & 1).tolist()
        unseen = [i for i in unseen if s._viewers[s._first_zone[i]] == 0]
        if not unseen:
            return None
        held = [i for i in unseen if s._viewers[s._zone[i]] or s._zone[i] != s._first_zone[i]]
        a = self._rng.choice(held if held and self._rng.random() < 0.7 else unseen)
        b = self._rng.choice([i for i in unseen if s._first_zone[i] == s._first_zone[a]])
        start = int(s._first_zone[a]) * int(s._card_total)
        pile = s._first_pile[start : start + s._first_size[s._first_zone[a]]].tolist()
        return (start + pile.index(a), start + pile.index(b)) if s._row[a] != s._row[b] else None

    def _hidden_rows(self, s: Any, p: int) -> tuple[Any, ...]:
        """Of cards that go by their rows: his own, and those that are still hidden, in no order."""
        hands = s.hand[: s.players].tolist() if self._game.dealt and self._game.hands_seen is not Seen.BY_ALL else []
        own = hands.pop(p) if hands and self._game.hands_seen is Seen.BY_OWNER else None
        shown = s.hand.tolist() if self._game.dealt and self._game.hands_seen is Seen.BY_ALL else own
        return shown, Counter([*(card for hand in hands for card in hand), *s.draw_pile[: s.cards_left].tolist()])

    def twin_of(self, real: Position) -> Position | None:
        s, p, answers, position = _record(real), real.player, [], real
        assert p is not None
        if not (places := self._places(s, p)) or s[self._deck][places[0]] == s[self._deck][places[1]]:
            return None
        a, b = (int(s._card_at[s._first_pile[place]]) for place in places) if self._game.by_id else (None, None)
        while position._last:
            position, number = position._last
            answers.append(position._halt.moves[number])  # type: ignore[union-attr]
        match = copy.copy(self._match)
        match.seeded = lambda seed: _swapped(self._match.seeded(seed), self._deck, places)  # type: ignore[method-assign]
        other = Playthrough(match, _SEED, real._game.game).first_position()
        for answer in ({a: b, b: a}.get(answer, answer) for answer in reversed(answers)):
            if other.over or answer not in other._halt.moves:  # type: ignore[union-attr]
                return None
            other = other.apply(other._halt.moves.index(answer))  # type: ignore[union-attr]
        if other.over or other._halt[:3] != real._halt[:3]:
            return None
        is_alike = self._game.by_id or self._hidden_rows(_record(other), p) == self._hidden_rows(s, p)
        return other if is_alike else None

    def twins(self, positions: list[Position], tries: int) -> Iterator[Twins]:
        for real in self._rng.choices(positions, k=tries) if positions and self._game.tables else ():
            if other := self.twin_of(real):
                yield Twins(real, other)


def _swapped(states: Any, deck: str, places: tuple[int, int]) -> Any:
    states[deck][0, list(places)] = states[deck][0, list(places[::-1])]
    return states


def _cells(game: Declared, s: Any, p: int, is_seen: bool) -> Iterator[tuple[str, Any]]:
    fields = {name: held.seen for name, held in game.state.items()} | ({"hand": game.hands_seen} if game.dealt else {})
    for name, seen in fields.items():
        values = np.delete(s[name], p, axis=0) if seen is Seen.BY_OWNER else s[name]
        if (seen is Seen.BY_ALL) == is_seen:
            yield from ((name, value) for value in np.ravel(values)[:_MOST_CELLS].tolist())


def _copies(samples: list[tuple[list[tuple[str, Any]], ...]]) -> Iterator[tuple[str, str]]:
    """Each field that is seen, with a hidden one that varies and that it always equals."""
    seen, hidden = (list(zip(*(sample[k] for sample in samples), strict=True)) for k in range(2))
    secrets = {tuple(value for _, value in cell): cell[0][0] for cell in hidden}
    for cell in seen:
        values = tuple(value for _, value in cell)
        if values in secrets and len(values) - max(Counter(values).values()) >= _FEWEST_SAMPLES:
            yield cell[0][0], secrets[values]


def leaks_in(match: SeatsStrongBots, game: Declared) -> list[str]:
    """A warning for each field that leaks."""
    public = [name for name, held in game.state.items() if held.seen is Seen.BY_ALL]
    has_secrets = len(public) < len(game.state) or bool(game.tables)
    if not (game.decides and public and has_secrets):
        return []
    audit, leaks, stories = Audit(match, game), dict[str, str](), Counter[str]()
    samples: dict[int, list[Any]] = {}
    for number in range(_GAMES):
        for position in (positions := audit.positions(number)):
            s, p = _record(position), position.player or 0
            samples.setdefault(p, []).append(tuple(list(_cells(game, s, p, is_seen)) for is_seen in (True, False)))
        for real, other in audit.twins(positions, _TWINS):
            s, twin = _record(real), _record(other)
            differing = [name for name in public if s[name].tobytes() != twin[name].tobytes()]
            if differing := [name for name in differing if name not in leaks and stories[name] < _STORIES]:
                stories.update(differing)
                what = f"a card that player {(real.player or 0) + 1} has not seen, as in game {number}"
                leaks |= dict.fromkeys(differing if real.story == other.story else (), what)
    for name, secret in (pair for some in samples.values() for pair in _copies(some)):
        leaks.setdefault(name, f"what is hidden in {quoted(secret)}")
    return [
        f"The field {quoted(name)} is a leak: everyone sees it, and it gives away {what}. Bots will use that. {_FIX}"
        for name, what in leaks.items()
    ]
