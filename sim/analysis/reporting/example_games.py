"""For each card, a game in which it mattered."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sim.analysis.rating.trials import sources_at
from sim.analysis.shared.seating import as_rated, naming, seating, settled, solves
from sim.base.errors import BadInput
from sim.compile.layout import blank
from sim.contract.capabilities import DealsToOrder, FieldsTeams, RunsTrials
from sim.contract.design import Sources, Trial
from sim.contract.game import Match
from sim.contract.totals import has_won, winners_of
from sim.frontend.python.callbacks import linked
from sim.loading.matches import command_for, varied
from sim.running.sampler import Sampler
from sim.sheets.rows.tables import Row
from sim.stepping.positions import Playthrough

_MOST_GAMES = 3000
_FEW_GAMES = 200
_TRIES = 12
_STORIES = 12
_LINES = 6
MOST_CARDS = 120  # Each takes a moment, so in a larger deck only those that are furthest from fair get one.


class ExampleGame(NamedTuple):
    """A game in which a card mattered.

    `why` is a sentence, and `lines` are some of the story that are about the card, each with its heading.
    """

    match: Match
    seed: int
    number: int
    seat: int
    why: str
    lines: list[tuple[str, str]]

    @property
    def command(self) -> str:
        return command_for(self.match, "replay", "--game", self.number, "--seed", self.seed)


class _Lead(NamedTuple):
    match: Match
    number: int
    seat: int
    why: str
    without: Match | None = None  # The table at which the game goes otherwise, for lack of the card.


def _under_headings(story: list[str]) -> list[tuple[str, str]]:
    heading = ""
    lines = []
    for line in story:
        if line.startswith(" "):
            lines.append((heading, line))
        else:
            heading = line
    return lines


def _moment(story: list[str], without: list[str], row: Row) -> list[tuple[str, str]]:
    """Return the lines up to the first, not about the card itself, that would be another without it."""
    lines = _under_headings(story)
    others = [line for _, line in _under_headings(without) if row.card.name not in line]
    rest = [n for n, (_, line) in enumerate(lines) if row.card.name not in line]
    parting = next((n for n, other in zip(rest, others, strict=False) if lines[n][1] != other), len(lines) - 1)
    named = [n for n, (_, line) in enumerate(lines) if row.card.name in line]
    cause = [n for n in named if n < parting][-1:] or named[:1]
    shown = sorted({*cause, *range(max(parting - _LINES // 2, 0), min(parting + 2, len(lines)))})
    return [(lines[n][0], lines[n][1].strip()) for n in shown]


def _lines_about(story: list[str], row: Row) -> list[tuple[str, str]]:
    """Where the story quotes the card's text, those lines with what follows. Or else the first that name it."""
    lines = _under_headings(story)
    named = [n for n, (_, line) in enumerate(lines) if row.card.name in line]
    parts = [part.strip() for part in row.text(row.spec.text_column).split(";") if part.strip()]
    quoting = [n for n in named if any(part in lines[n][1] for part in parts)]
    depths = [len(line) - len(line.lstrip()) for _, line in lines] + [0]
    shown = sorted({*quoting, *(n + 1 for n in quoting if depths[n + 1] >= depths[n])}) or named
    return [(lines[n][0], lines[n][1].strip()) for n in shown[:_LINES]]


class _Finder:
    """Dealt and chosen cards are shown under the bots that rated them."""

    def __init__(self, match: Match, sampler: Sampler, games: int) -> None:
        self._match = match
        self._sampler = sampler
        self._games = range(min(games, _MOST_GAMES))
        self._shown = as_rated(match) if match.game.design.dealt or match.game.design.chosen else match
        self._story = cache(lambda table, n: Playthrough(table, sampler.seed, n).first_position()._story_for(None))

    @cached_property
    def _bots(self) -> Match:
        return settled(self._shown)[0]

    @cached_property
    def _outcomes(self) -> np.ndarray:
        return self._sampler.outcomes(self._bots, self._games)

    @cached_property
    def _sources(self) -> Sources:
        return sources_at(self._bots, self._sampler)

    @cached_property
    def _trials(self) -> list[Trial]:
        assert isinstance(self._match, FieldsTeams)
        return list(self._match.trials())

    def _without_text(self, row: Row) -> Match | None:
        if not row.text(column := row.spec.text_column):
            return None
        if isinstance(self._bots, DealsToOrder):
            return self._bots.without_text(row.card.id)
        with suppress(BadInput):
            return varied(self._bots, {f"{row.card.id}.{column}": ""})
        return None

    def _lost_at(self, other: Match, wins: list[list[int]]) -> Iterator[tuple[int, int]]:
        """Yield those of these (game, seat) that the seat does not win at the other table."""
        states = linked(other.machine.state, other.seeded(self._sampler.seed))
        outcome = blank(other.machine.outcome)
        for number, seat in wins:
            other.machine.compiled()(states, outcome, number)
            if not (winners_of(outcome)[0] >> seat) & 1:
                yield number, seat

    def _dealt(self, place: int, row: Row) -> Iterator[_Lead]:
        if not self._match.game.design.dealt:
            return
        players = len(self._match.players)
        held = (self._outcomes["opening"][:, :players] == place).any(axis=2)
        wins = np.argwhere(held & has_won(self._outcomes, players))[:_TRIES].tolist()
        if wins and (other := self._without_text(row)):
            for number, seat in self._lost_at(other, wins):
                why = f"Player {seat + 1} is dealt it, and wins. With its text rubbed out, he does not win this game."
                yield _Lead(self._shown, number, seat, why, other)
        for number, seat in wins:
            yield _Lead(self._shown, number, seat, f"Player {seat + 1} is dealt it, and wins.")

    def _chosen(self, place: int) -> Iterator[_Lead]:
        if self._match.game.design.chosen and place in self._sources.chosen:
            assert isinstance(self._bots, RunsTrials)
            if solves(self._bots):  # It is solved with every card.
                return
            wins = np.argwhere(has_won(self._outcomes, 1))[:_FEW_GAMES].tolist()
            for number, seat in self._lost_at(other := self._bots.denying(self._sources, place, 0), wins):
                yield _Lead(self._shown, number, seat, "Player 1 wins. If he must go without it, he does not.", other)

    def _fielded(self, row: Row) -> Iterator[_Lead]:
        match = self._match
        if not isinstance(match, FieldsTeams):
            return
        lineups = (lineup for one in self._trials if one.cards == (row.card,) for lineup, _ in one.plays)
        if any(row.card in team for lineup in lineups for team in lineup):
            seats = [p for p, team in enumerate(match.lineup()) if row.card in team]
            seat = min(seats, default=0)
            who = "+".join(card.id for card in (*match.lineup()[0][:-1], row.card))
            with suppress(BadInput):
                table = match if seats else seating(match, [naming(match.players[0], who), *match.players[1:]])
                won = (winners_of(self._sampler.outcomes(table, self._games[:_FEW_GAMES])) >> seat) & 1
                for number in np.flatnonzero(won).tolist():
                    yield _Lead(table, number, seat, f"Player {seat + 1} fields it, and wins.")

    def _appearing(self, row: Row) -> Iterator[_Lead]:
        for number in self._games[:_STORIES]:
            if _lines_about(self._story(self._match, number), row):
                yield _Lead(self._match, number, 0, "It has a part in this game.")

    def example(self, place: int, row: Row) -> ExampleGame | None:
        for leads in (self._chosen(place), self._dealt(place, row), self._fielded(row), self._appearing(row)):
            for match, number, seat, why, without in islice(leads, 1):
                story = self._story(match, number)
                lines = _moment(story, self._story(without, number), row) if without else _lines_about(story, row)
                why += " This is where the two games part." if without and lines else ""
                return ExampleGame(match, self._sampler.seed, number, seat, why, lines)
        return None


def example_games(match: Match, sampler: Sampler, games: int, first: list[str]) -> dict[str, ExampleGame]:
    """Find a game for each card, by id, from no more than so many games.

    The cards in `first` come before the others.
    """
    finder = _Finder(match, sampler, games)
    order = {card: n for n, card in enumerate(first)}
    rows = [(place, row) for place, row in enumerate(match.content.rows) if row.card.copies and not row.spec.id_from]
    rows.sort(key=lambda pair: order.get(pair[1].card.id, len(order)))
    return {row.card.id: found for place, row in rows[:MOST_CARDS] if (found := finder.example(place, row))}
