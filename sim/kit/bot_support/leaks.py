"""Looking for leaks: what a player is shown, but that gives away what is hidden. A search or a network would use them.

A field or a list of legal moves leaks a card if it changes when that card trades places with another that the player
has not seen either, though his story stays the same. It leaks a hidden number if it always goes by that number.
"""

import copy
import json
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sim.base.errors import Problems, quoted
from sim.base.files import cache_folder, forget_oldest, read_checked, write_checked
from sim.base.hashing import digest
from sim.bots.strong_bots import SeatsStrongBots
from sim.compile.jit import jit_is_off, with_jit
from sim.compile.layout import Seen, copy_of
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import CardState
from sim.frontend.languages.players import NO_SCRIPT
from sim.running.code_hash import code_hash
from sim.stepping.positions import Playthrough, Position
from sim.stepping.stepper import Asked

_SEED = 0
_GAMES = 60
_TWINS = 5
_LONGEST = 40
_STORIES = 12
_MOST_CELLS = 500
_FEWEST_SAMPLES = 10
_FIX = 'If it is a secret, declare it with seen_by="owner" or "nobody". If all are meant to know, tell them with `say`.'

_MOVES_FIX = "Offer the same moves whatever is hidden, and let a move fail. If he is meant to know, `reveal` it first."
_KEPT = 200
_Cells = tuple[tuple[str, Any], ...]


class Sample(NamedTuple):
    """A decision, with the cells of State that everyone sees, that only its player sees, and that he does not."""

    position: Position
    public: _Cells
    own: _Cells
    hidden: _Cells


class Twins(NamedTuple):
    """One decision, in two games that differ only in two cards which its player has not seen."""

    real: Position
    other: Position


def _asked(position: Position) -> Asked:
    assert isinstance(position._halt, Asked)
    return position._halt


def _record(position: Position) -> Any:
    position._visible(0)
    return position._game.stepper.s


class Audit:
    def __init__(self, match: SeatsStrongBots, game: Declared) -> None:
        seats = [replace(player, file=NO_SCRIPT.read(None), is_human=True) for player in match.players]
        self._match = match.game.match(match.game, match.content, seats, Problems())
        self._packed = cache(lambda _is_plain: self._match.seeded(_SEED))  # A story's record has wider numbers.
        self._game = game
        self._rng = random.Random(_SEED)

    def positions(self, number: int) -> list[Position]:
        """The first decisions of a game, with moves at random."""
        found = [Playthrough(self._match, _SEED, number).first_position()]
        while not found[-1].over and len(found) < _LONGEST:
            found.append(found[-1].apply(self._rng.randrange(len(_asked(found[-1]).moves))))
        return [position for position in found if not position.over]

    def _places(self, s: CardState, p: int) -> tuple[int, int] | None:
        """Two places of the deck as it is before the game."""
        first_zone = s._first_zone[: s._card_total]
        zone = s._zone[: s._card_total]
        is_unseen = ((s._seen[: s._card_total] >> p) & 1 == 0) & (s._viewers[first_zone] == 0)
        if not (unseen := np.flatnonzero(is_unseen).tolist()):
            return None
        held = np.flatnonzero(is_unseen & ((s._viewers[zone] != 0) | (zone != first_zone))).tolist()
        a = self._rng.choice(held if held and self._rng.random() < 0.7 else unseen)
        b = self._rng.choice(np.flatnonzero(is_unseen & (first_zone == first_zone[a])).tolist())
        start = int(s._first_zone[a]) * int(s._pile_room)
        pile = s._first_pile[start : start + s._first_size[s._first_zone[a]]].tolist()
        return (start + pile.index(a), start + pile.index(b)) if s._row[a] != s._row[b] else None

    def twin_of(self, real: Position) -> Position | None:
        s = _record(real)
        p = real.player
        answers = []
        position = real
        assert p is not None
        if not (places := self._places(s, p)):
            return None
        a, b = (int(s._card_at[s._first_pile[place]]) for place in places)
        while position._last:
            position, number = position._last
            answers.append(_asked(position).moves[number])
        match = copy.copy(self._match)
        match.seeded = lambda seed: _swapped(copy_of(self._packed(jit_is_off())), places)  # type: ignore[method-assign]
        other = Playthrough(match, _SEED, real._game.game).first_position()
        for answer in ({a: b, b: a}.get(answer, answer) for answer in reversed(answers)):
            if other.over or answer not in _asked(other).moves:
                return None
            other = other.apply(_asked(other).moves.index(answer))
        if other.over or (other.player, _asked(other).question) != (p, _asked(real).question):
            return None
        return other

    def twins(self, positions: list[Position], tries: int) -> Iterator[Twins]:
        if positions and self._game.has_cards:
            for real in self._rng.choices(positions, k=tries):
                if other := self.twin_of(real):
                    yield Twins(real, other)


def _swapped(states: np.ndarray, places: tuple[int, int]) -> Any:
    cards = states["_first_pile"][0, list(places[::-1])]
    states["_first_pile"][0, list(places)] = cards
    return states


def _sample(game: Declared, position: Position) -> Sample:
    s = _record(position)
    p = _asked(position).player
    fields = {name: held.seen for name, held in game.state.items()}
    public: list[tuple[str, Any]] = []
    own: list[tuple[str, Any]] = []
    hidden: list[tuple[str, Any]] = []
    for name, seen in fields.items():
        parts = [(public if seen is Seen.BY_ALL else hidden, s[name])]
        if seen is Seen.BY_OWNER:
            parts = [(own, s[name][p]), (hidden, np.delete(s[name], p, axis=0))]
        for cells, values in parts:
            cells.extend((name, value) for value in np.ravel(values)[:_MOST_CELLS].tolist())
    return Sample(position, tuple(public), tuple(own), tuple(hidden))


def _copies(samples: list[Sample]) -> Iterator[tuple[str, str]]:
    """Each field that is seen, with a hidden one that varies and that it always equals."""
    hidden = zip(*(sample.hidden for sample in samples), strict=True)
    secrets = {tuple(value for _, value in cell): cell[0][0] for cell in hidden}
    for cell in zip(*(sample.public for sample in samples), strict=True):
        values = tuple(value for _, value in cell)
        if values in secrets and len(values) - max(Counter(values).values()) >= _FEWEST_SAMPLES:
            yield cell[0][0], secrets[values]


def _secrets_in_moves(samples: list[Sample]) -> Iterator[tuple[Position, str]]:
    """Each decision whose moves go by a hidden number, among decisions that look the same to their player."""
    alike: dict[object, list[Sample]] = {}
    for sample in samples:
        position = sample.position
        key = (position._turn.number, position._answers, _asked(position).question, sample.public, sample.own)
        alike.setdefault(key, []).append(sample)
    for group in alike.values():
        by_moves = {_asked(sample.position).moves: sample.position for sample in group}
        if len(by_moves) == 1:
            continue
        for cell in zip(*(sample.hidden for sample in group), strict=True):
            pairs = {(secret, _asked(sample.position).moves) for secret, sample in zip(cell, group, strict=True)}
            if len(pairs) == len(set(cell)) <= len(group) - _FEWEST_SAMPLES:
                first, second = list(by_moves.values())[:2]
                if first.story == second.story:
                    yield first, cell[0][0]
                break


def _audited(match: SeatsStrongBots, game: Declared) -> list[str]:
    public = [name for name, held in game.state.items() if held.seen is Seen.BY_ALL]
    audit = Audit(match, game)
    fields: dict[str, str] = {}  # What each gives away.
    questions: dict[str, str] = {}  # What the moves give away there.
    stories = Counter[str]()
    samples: dict[int | None, list[Sample]] = {}
    for number in range(_GAMES):
        positions = audit.positions(number)
        if len(public) < len(game.state):
            for position in positions:
                samples.setdefault(position.player, []).append(_sample(game, position))
        for real, other in audit.twins(positions, _TWINS):
            s = _record(real)
            twin = _record(other)
            differing = [name for name in public if s[name].tobytes() != twin[name].tobytes()]
            found = fields
            if not differing and _asked(real).moves != _asked(other).moves:
                found = questions
                differing = [str(real.question)]
            differing = [name for name in differing if name not in found and stories[name] < _STORIES]
            stories.update(differing)
            if differing and real.story == other.story:
                what = f"a card that player {_asked(real).player + 1} has not seen, as in game {number}"
                found.update(dict.fromkeys(differing, what))
    for own in samples.values():
        for name, secret in _copies(own):
            fields.setdefault(name, f"what is hidden in {quoted(secret)}")
        for position, secret in _secrets_in_moves(own):
            questions.setdefault(str(position.question), f"what is hidden in {quoted(secret)}")
    used = "`expert` and `search` use that."
    return [
        f"The field {quoted(name)} is a leak: everyone sees it, and it gives away {what}. {used} {_FIX}"
        for name, what in fields.items()
    ] + [
        f"The list of legal moves at {quoted(name)} is a leak: it gives away {what}. {used} {_MOVES_FIX}"
        for name, what in questions.items()
    ]


def leaks_in(match: SeatsStrongBots, game: Declared) -> list[str]:
    """A warning for each field and each list of moves that leaks. The cache only saves time."""
    seen = {held.seen for held in game.state.values()} | {zone.seen for zone in game.zones.values()}
    hides = bool(seen - {Seen.BY_ALL})
    if not (match.game.source and match.game.has_choices and hides):
        return []
    # Most saves edit only a card's numbers, which seldom make a leak. Its copies may bring new text into the game.
    rows = match.content.rows
    cards = [[cell for name, cell in row.card if name == "copies" or type(cell) is not int] for row in rows]
    about = (code_hash(), match.game.source.digest, cards, match.settings(), [one.who for one in match.players])
    path = cache_folder() / f"{digest(repr(about), 24)}.leaks"
    if kept := read_checked(path):
        return list(json.loads(kept))
    with with_jit():
        leaks = _audited(match, game)
    with suppress(OSError):
        write_checked(path, json.dumps(leaks).encode())
        forget_oldest(path.parent, "*.leaks", _KEPT)
    return leaks
