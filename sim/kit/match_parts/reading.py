"""Reading and checking a match's cards and players, and seating them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from sim.base.errors import Mistake, Place, Problem, Problems, hint, quoted
from sim.bots.strong_bots import SeatsStrongBots
from sim.contract.capabilities import (
    DealsCards,
    HasCharacters,
    HasDeckLists,
    HasTeams,
)
from sim.contract.game import Game
from sim.contract.teams import counts_in_words
from sim.frontend.checking.type_checks import Fault
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.checking.word_checks import unknown_words
from sim.frontend.declarations.base_fields import MAX_CARDS, MAX_ROUNDS
from sim.frontend.declarations.basics import parameters_of
from sim.frontend.languages.parameters import PARAMETERS
from sim.frontend.languages.players import Player, is_own_bot
from sim.frontend.languages.python_bots import PythonFile
from sim.frontend.python.source import Source
from sim.kit.bot_support.optimal import is_optimal
from sim.kit.card_set import CardSet, Pile
from sim.kit.card_text.abilities import Ability, read_abilities
from sim.kit.card_text.strategy_lines import Lists, read_lists
from sim.kit.card_text.tokens import tokens_of
from sim.kit.card_text.vocabulary import Vocabulary
from sim.kit.kernel.callbacks import OwnBot
from sim.kit.kernel.facts import faults_of_fact
from sim.kit.seating import Seat, lack_of_characters, seat_of
from sim.sheets.cell_types import whole_number
from sim.sheets.loading import Content


def own_file(player: Player) -> Source | None:
    """Return his file, if he is one with a `@bot`."""
    return player.file.source if isinstance(player.file, PythonFile) and player.file.source.game else None


def _is_optimal_alone(player: Player) -> bool:
    return is_optimal(player) and player.file.values.keys() <= {"about", "optimal"}


def has_lines(player: Player) -> bool:
    is_built_in = player.is_random or _is_optimal_alone(player) or is_own_bot(player.file)
    return bool(player.file.text or player.file.values) and not (is_built_in or own_file(player))


class ReadsContent(SeatsStrongBots, DealsCards, HasCharacters, HasDeckLists, HasTeams):
    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        super().__init__(game, content, players, problems)
        assert game.rules
        self._source = game.rules
        self.declared = declared_in(game.rules)
        self.shares_wins = self.declared.shares_wins
        self.player_counts = self.declared.seats.counts
        is_sound = content.whole and all(row.card for row in content.rows)
        self.cards = CardSet(self.declared, content) if self.declared.has_cards and is_sound else None
        self.abilities: list[Ability] = []
        self._lists: dict[int, Lists] = {}
        self.read_by_text = set[str]()
        self.read_by_lines = set[str]()
        if self.cards:
            self._read_cards(self.cards, problems)
        for p, player in enumerate(players):
            self._read_player(p, player.scripted, problems)
        problems.extend(fault.problem for fault in self._type_faults() if not fault.stops_the_game)
        self.doubts += map(str, self.faults_in_waiting())

    def _type_faults(self) -> list[Fault]:
        no_ids = self.cards.having.keys() - self.cards.ids.keys() if self.cards else set()
        faults = (fault for source in dict.fromkeys((self._source, *self.own_files)) for fault in typed(source).faults)
        return [fault for fault in faults if not fault.word or fault.word in no_ids]

    def inferred_sight(self) -> list[str]:
        arrays = ((name, held) for name, held in self.declared.state.items() if not held.each_player)
        by_seat = (self.declared.most_players,)
        shared = [name for name, held in arrays if held.shape[:1] == by_seat and not self.declared.roster]
        return [*typed(self._source).rolls.heard, *shared]

    def faults_in_waiting(self) -> list[Problem]:
        return [fault.problem for fault in self._type_faults() if fault.stops_the_game]

    @property
    def _scripted(self) -> list[Player]:
        return [player.scripted for player in self.players]

    @property
    def own_files(self) -> list[Source]:
        return [file for player in self._scripted if (file := own_file(player))]

    def _read_cards(self, cards: CardSet, problems: Problems) -> None:
        self.doubts += cards.check(problems)
        problems.extend(unknown_words(self._source, self.own_files, list(cards.having)))
        vocabulary = Vocabulary(self._source, cards)
        self.abilities = read_abilities(self._source, cards, vocabulary, problems)
        self.read_by_text = vocabulary.read

    def _read_player(self, p: int, player: Player, problems: Problems) -> None:
        game = self.declared
        if "optimal" in player.file.values and not _is_optimal_alone(player):
            fault = "can only be true, in a file with no lists. Take it out, or let it be the only line."
            problems.add(player.file.place("optimal"), fault)
        if player.who and not (game.has_deck_lists or game.seat_zone or game.roster):
            problems.add(player.place, "this game's players choose no card. Give only the strategy.")
        elif self.cards and (mistake := self._seating_mistake(player.who, p)):
            problems.add(player.place, mistake)
        elif has_lines(player) and (self.cards or not game.has_cards):
            self._lists[p], words = self._read_lines(player, problems)
            self.read_by_lines |= words
            for name in sorted(words):
                problems.extend(faults_of_fact(game, name))
        elif player.file.values.get(PARAMETERS) and not has_lines(player):
            try:
                self._parameters_of(player)
            except Mistake as mistake:
                problems.add(player.place, mistake)

    def _read_lines(self, player: Player, problems: Problems) -> tuple[Lists, set[str]]:
        """Return the lists of his strategy file, and the words that they read."""
        vocabulary = Vocabulary(self._source, self.cards)
        return read_lists(self._source, player.file, vocabulary, problems), vocabulary.read

    def _seating_mistake(self, who: str, p: int) -> Mistake | None:
        assert self.cards
        try:
            seat_of(self.cards, who, p)
        except Mistake as mistake:
            return mistake
        return None

    def _parameters_of(self, player: Player) -> list[int]:
        found = self._bot_of(player)
        declared = parameters_of(found[1]) if found else {}
        given = player.file.values.get(PARAMETERS, {})
        for name in given.keys() - declared.keys():
            raise Mistake(
                f"this bot has no parameter {quoted(name)}. {hint(name, declared) if declared else 'It has none.'}"
            )
        bounds = {
            name: (0, 1) if isinstance(one.default, bool) else (one.low, one.high) for name, one in declared.items()
        }
        return [whole_number(int(given.get(name, one.default)), *bounds[name]) for name, one in declared.items()]

    def _bot_of(self, player: Player) -> tuple[str, Callable[..., Any]] | None:
        """A player's Python, with its name."""
        if file := own_file(player):
            return OwnBot(file).bot
        name = "" if has_lines(player) else player.file.values.get("bot", "")
        return (name, self.declared.bots[name]) if name in self.declared.bots else None

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"players": len(self.players)}

    @property
    def max_rounds(self) -> int:
        return int(getattr(self.content.settings, "max_rounds", MAX_ROUNDS))

    def check_seating(self, problems: Problems) -> None:
        allowed = self.player_counts
        count = len(self.players)
        if count not in allowed:
            counts = counts_in_words(allowed)
            problems.add(Place("--player"), f"this game has {counts} players, not {count}. Give one for each.")
        elif count != self.content.settings.players and "players" in self.content.changes:
            problems.add(Place("--set players"), f"there are {count} --player options. Leave out one or the other.")
        elif self.cards and not problems and (total := sum(pile.rows.total() for pile in self.piles)) > MAX_CARDS:
            fault = f"makes {total:,} cards for these players, with each player's own. The limit is {MAX_CARDS:,}."
            problems.add(Place(self.content.source), f"{fault} Take some out.")
        elif self.cards and not problems:
            problems.extend(lack_of_characters(self.cards, self._seats, self.piles[0].rows.total()))

    @cached_property
    def piles(self) -> list[Pile]:
        return self.cards.piles(self._seats, self._tokens) if self.cards else []

    @cached_property
    def _seats(self) -> list[Seat]:
        return [seat_of(self.cards, player.who, p) for p, player in enumerate(self.players)] if self.cards else []

    @cached_property
    def _tokens(self) -> list[int]:
        """The rows of the cards that can be made."""
        return tokens_of(self._source, self.cards, self.abilities) if self.cards and self.declared.has_tokens else []

    def characters(self) -> list[str]:
        return list(self.cards.characters) if self.cards else []

    def only_tokens(self) -> set[str]:
        real = {i for pile in self.piles if not pile.is_ours for i in +pile.rows}
        real |= {i for deck in self.cards.decks.values() for i in +deck} if self.cards else set()
        return {self.content.rows[i].card.id for i in self._tokens if i not in real} - {*self.characters()}

    def teams(self) -> list[int]:
        return [self.declared.seats.team_of(p) for p in range(len(self.players))]

    def deck_lists(self) -> dict[str, int]:
        return {name: rows.total() for name, rows in self.cards.decks.items()} if self.cards else {}

    def deck_cards(self, deck: str) -> dict[str, int]:
        assert self.cards
        return {self.content.rows[i].card.id: copies for i, copies in (+self.cards.decks[deck]).items()}

    def decks_by_seat(self) -> list[str]:
        return [seat.deck for seat in self._seats if seat.deck]

    def fixed_characters(self) -> list[bool]:
        return [bool(seat.characters) for seat in self._seats]

    def piles_by_row(self) -> dict[int, str]:
        return {row: pile.name for pile in reversed(self.piles) for row in +pile.rows}

    def deck_size(self) -> int | None:
        return max((pile.rows.total() for pile in self.piles if pile.is_shuffled and not pile.is_ours), default=None)
