"""What a match may add to the core of the contract. It inherits from each of these that it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from sim.contract.design import Ideas, Lineup, Role, Sources, Takes, Trial
from sim.contract.machine import Job, Machine
from sim.contract.totals import Totals

if TYPE_CHECKING:
    from pandas import DataFrame

Tables = dict[str, "DataFrame"]
DRAWN_ORDER = "turn_order_drawn"


class Sampling(Protocol):
    """Where a study gets its games."""

    @property
    def seed(self) -> int: ...

    def totals(self, job: Job, games: range) -> Iterator[Totals]: ...

    def outcomes_of(self, machine: Machine, states: np.ndarray, games: range) -> Any: ...


class Warns(ABC):
    @abstractmethod
    def warnings(self, tables: Tables) -> list[str]:
        """What a designer should know before trusting the game's own tables."""


class Question(NamedTuple):
    size: float  # What it does to a win rate.
    sentence: str
    evidence: str


class RaisesQuestions(ABC):
    @abstractmethod
    def questions(self, tables: Tables) -> list[Question]:
        """What a run's own tables show that only the game's author can settle."""


class WarnsOfPlay(ABC):
    """A match that warns of what did or did not happen in play, in itself or in all those that an analysis tried."""

    sign_tallies: ClassVar[tuple[str, ...]]  # Those that `signs` reads.

    @abstractmethod
    def signs(self, totals: Totals) -> dict[Any, int]:
        """Counts that can be added to those of a like match with other cards, settings or players."""

    @abstractmethod
    def play_warnings(self, signs: Mapping[Any, int]) -> list[str]: ...


class HasTurnOrder(ABC):
    @abstractmethod
    def wins_by_order(self, totals: Totals) -> list[int]:
        """The wins of whoever went first, second and so on, or none if that cannot be told at this table."""


class CardsSetOrder(HasTurnOrder):
    """A match whose cards set the order of turns.

    Its own games mix a place's worth with that of the cards which take it. A run's table `DRAWN_ORDER` does not.
    """

    @abstractmethod
    def drawn_order(self, seed: int) -> Job:
        """Return its games, with the order of turns drawn by lot."""


class CountsUse(ABC):
    @abstractmethod
    def unused(self, totals: Totals) -> set[str]:
        """The ids of cards that the bots had, but made no use of, wholly or in part."""

    def never_used(self, totals: Totals) -> set[str]:
        """Return the ids of the cards of which they used no part."""
        return self.unused(totals)


class DealsCards:
    def opening_places(self) -> range:
        """Return the places of the outcomes' `opening` that are always dealt."""
        return range(0)

    def deck_size(self) -> int | None:
        """Return the size of the deck that a player is dealt from, unless it just holds every copy that it deals."""
        return None

    def decks_by_seat(self) -> list[str]:
        """Name the seats' decks, if players are dealt from decks of their own that may differ."""
        return []

    def fixed_characters(self) -> list[bool]:
        """Say whether each seat's character is the same in every game, if it can be so without being named."""
        return []

    def piles_by_row(self) -> dict[int, str]:
        """Name the pile from which each card is dealt, if its power is to be beside the median card of that."""
        return {}

    def only_tokens(self) -> set[str]:
        """Return the ids of the cards that come into a game only by being made, and so are never rated."""
        return set()


class DealsToOrder(ABC):
    """A game that deals a card seldom can deal it every time, which measures it in far fewer games."""

    @abstractmethod
    def dealing(self, card: str) -> Self | None:
        """Return this match, with the card dealt in game N to seat N modulo the players; or None if it cannot be."""

    @abstractmethod
    def without_text(self, card: str) -> Self:
        """Return this match with the card's text rubbed out."""

    @abstractmethod
    def blanked(self, card: str) -> Self | None:
        """The same; or None if the card is more than its text."""


class HasSecondRole(ABC):
    role: ClassVar[Role]

    @abstractmethod
    def counting_role(self) -> Self:
        """Return this match, with the tallies that `role_counts` reads."""

    @abstractmethod
    def role_counts(self, totals: Totals) -> Any:
        """Count, for each row of the role's table, how often its player then lost and how often he won."""


class RunsTrials(ABC):
    """A match whose players may buy cards, pick them, draw them in play, or build them into decks."""

    @abstractmethod
    def survey(self, earlier: Totals | None) -> Sources:
        """Return the trials of some games that show how cards are come by, from the games of an `earlier` survey."""

    @abstractmethod
    def sources(self, survey: Sources, totals: Totals, dealt: Collection[int]) -> Sources:
        """Say what a survey's games show. `dealt` has the rows of their opening deals."""

    @abstractmethod
    def on_trial(self, sources: Sources) -> Self:
        """Return this match with these trials. Its jobs write them among their marks."""

    @abstractmethod
    def takes(self, totals: Totals, row: int) -> Takes: ...

    @abstractmethod
    def denying(self, sources: Sources, row: int, p: int) -> Self:
        """Return this match, where player `p` may not take a card."""


class HasOpponents(ABC):
    @abstractmethod
    def opponents(self) -> list[str]:
        """What the second player could name, unless he has named something. A card is rated against them all."""


class HasTeams(ABC):
    shares_wins: bool

    @abstractmethod
    def teams(self) -> list[int]:
        """Each seat's, counted from 0. A team wins together."""


class HasDeckLists(ABC):
    @abstractmethod
    def deck_lists(self) -> dict[str, int]:
        """Return the deck lists that a player may name, as in `aggro:random`, with their sizes."""

    @abstractmethod
    def deck_cards(self, deck: str) -> dict[str, int]:
        """Return the copies of each card in a deck list, by id."""


class HasCharacters(ABC):
    @abstractmethod
    def characters(self) -> list[str]:
        """Return the ids of the cards that a player may name as his own, as in `knight:random`."""


class FieldsTeams(ABC):
    """A match whose cards are chosen rather than dealt."""

    @abstractmethod
    def lineup(self) -> Lineup: ...

    @abstractmethod
    def trials(self) -> list[Trial]:
        """The lineups in which each card shows its power. Cards of a kind must get like trials."""

    @abstractmethod
    def fielding(self, lineup: Lineup) -> Self:
        """Return this match with other fighters."""


class HasIdeas(ABC):
    @abstractmethod
    def ideas(self) -> Ideas:
        """The lines from which `exploit` builds a strategy."""


class HasBuilds(ABC):
    @abstractmethod
    def refit(self, rng: Random) -> dict[str, str]:
        """Cells that make player 1's first fighter into a like one, at random."""


class HasExactChances(ABC):
    @abstractmethod
    def win_chance(self) -> float | None:
        """Player 1's, if it can be worked out in a moment."""

    @abstractmethod
    def best_reply(self) -> float | None:
        """The most that he could make it, by any strategy."""


class MayLeak(ABC):
    @abstractmethod
    def leaks(self) -> list[str]:
        """Warnings of fields and lists of moves that give hidden things away."""


class Guide(Protocol):
    def prepare(self, s: Any, turn: int, on_course: bool) -> None:
        """Ready the record for a turn. A game is `on_course` until someone answers otherwise than his script."""


class Table(Protocol):
    """What a run walks in place of playing by the rules, from the game that is numbered `first` on."""

    @property
    def first(self) -> int: ...

    def job(self, seed: int) -> Job: ...

    def converter(self) -> Callable[[Any], Any]:
        """Return what turns a chunk of that job's into the one that the rules would have given."""

    def guide(self, seed: int, game: int) -> Guide:
        """Return what makes the rules play, turn by turn, the game that was walked."""


class PlaysFromTable(ABC):
    @abstractmethod
    def table_for(self, games: int) -> Table | None:
        """Return the table, if any of the first so many games is played from it."""


def warnings_of(match: object, tables: Tables) -> list[str]:
    return match.warnings(tables) if isinstance(match, Warns) else []


def seats_a_strong_bot(match: Any) -> bool:
    return any(player.searches or player.has_network for player in match.players)


def leaks_in_use(match: object) -> list[str]:
    """Warnings of the leaks that a bot at this table would play by."""
    return match.leaks() if isinstance(match, MayLeak) and seats_a_strong_bot(match) else []


def wins_by_order(match: object, totals: Totals) -> list[int]:
    return match.wins_by_order(totals) if isinstance(match, HasTurnOrder) else []


def unused_cards(match: object, totals: Totals) -> set[str]:
    return match.unused(totals) if isinstance(match, CountsUse) else set()


def never_used_cards(match: object, totals: Totals) -> set[str]:
    return match.never_used(totals) if isinstance(match, CountsUse) else set()


def all_meet_all(match: object) -> bool:
    """Whether a fighter is rated by meeting every other. Few of those games are his own, but they are quick."""
    return isinstance(match, FieldsTeams) and not isinstance(match, HasOpponents)


def table_for(match: object, games: int) -> Table | None:
    return match.table_for(games) if isinstance(match, PlaysFromTable) else None


def win_chance(match: object) -> float | None:
    return match.win_chance() if isinstance(match, HasExactChances) else None


def teams_of(match: Any) -> list[int]:
    return match.teams() if isinstance(match, HasTeams) else list(range(len(match.players)))


def never_fired(cards: Sequence[str]) -> list[str]:
    """The warning of these cards, by their ids."""
    listed = ", ".join(cards[:20]) + (f" and {len(cards) - 20} more" if len(cards) > 20 else "")
    return (
        [f"These cards have an ability that never fired, so the run says nothing about it: {listed}."] if cards else []
    )
