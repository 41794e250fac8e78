"""A designer's game for people: its story, from what the rules `say`, and its table, from the fields' declarations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from sim.compile.layout import Seen
from sim.content.players import Player
from sim.content.python_errors import explained
from sim.content.source import Source
from sim.content.words import as_words, in_words
from sim.contract.narration import HEADING, TURN, BaseNarrator, Line, Lines
from sim.contract.presenting import Presenter
from sim.kit.actions import Story, story
from sim.kit.reading import declared_in


@contextmanager
def _hearing(lines: dict[str, list[Line]], cards: Sequence[Any]) -> Iterator[None]:
    token = story.set(Story(lines, [card.name for card in cards]))
    try:
        yield
    finally:
        story.reset(token)


class OwnNarrator(BaseNarrator):
    in_python = True  # Only there can `say` put any text together.

    def __init__(self, players: Sequence[Player], cards: Sequence[Any], endings: Sequence[str]) -> None:
        self._players, self._cards, self._endings = players, tuple(cards), endings
        self._round, self._seat, self._said = 1, 0, dict[str, list[Line]]()

    def listening(self) -> Any:
        self._said = {}
        return _hearing(self._said, self._cards)

    def told(self, s: Any) -> Iterator[Line | tuple[int, str]]:
        player = self._players[self._seat]
        yield from self._told_in("start", "Setting up")
        if self._seat == 0:
            yield HEADING, f"Round {self._round}"
        yield TURN, f"{player.name} ({player.strategy})"
        yield from self._said.get("turn", ())
        yield from self._told_in("end_round", "The end of the round")
        self.s, self._round, self._seat = s, int(s.round_number), int(s.seat)

    def _told_in(self, hook: str, heading: str) -> list[Line]:
        """Whoever is told none of the lines is not told that there are any."""
        lines = self._said.get(hook, [])
        return [Line(TURN, heading, reduce(or_, (line.seen_by for line in lines))), *lines] if lines else []

    def closing(self) -> Lines:
        winner = self._players[self.s.winner].name if self.s.winner >= 0 else "nobody"
        return [(HEADING, f"The end ({self._endings[self.s.ending]}): {winner} wins")]


def _plain(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, float) and not np.isfinite(value):
        return None
    return [_plain(item) for item in value] if isinstance(value, list) else as_words(value)


class OwnPresenter(Presenter):
    def __init__(self, source: Source, cards: Sequence[Any]) -> None:
        self._source, self._game, self._cards = source, declared_in(source), cards

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        """Under the fields' own names. Of an array that its owners see, there is only this player's row."""
        game, view = self._game, {"round_number": s.round_number}
        view |= {name: getattr(s, name) for name in game.settings}
        for name, held in game.state.items():
            if held.seen is not Seen.BY_NOBODY:
                view[name] = _plain(getattr(s, name)[seat] if held.seen is Seen.BY_OWNER else getattr(s, name))
        if game.columns:
            view["cards_left"] = s.cards_left
        if game.dealt and game.hands_seen is not Seen.BY_NOBODY:
            owners = range(s.players) if game.hands_seen is Seen.BY_ALL else [seat]
            held_cards = ((p, card) for p in owners for card in s.hand[p].tolist() if 0 <= card < len(self._cards))
            view["hand"] = [self._card(s, p, card) for p, card in held_cards]
        return view

    def _card(self, s: Any, p: int, card: int) -> dict[str, Any]:
        whose = {"player": f"player {p + 1}"} if self._game.hands_seen is Seen.BY_ALL else {}
        numbers = {name: int(getattr(s, name)[card]) for name in self._game.columns}
        return {**whose, "name": self._cards[card].name, **numbers}

    def question(self, question: int) -> str:
        return in_words(question)

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        if not (labeller := self._game.labeller):
            return in_words(move)
        with _hearing({}, self._cards), explained([self._source]):
            label = labeller(*(s, seat, move, question)[: labeller.__code__.co_argcount])
        return in_words(move if label is None else label)
