"""A designer's game with its cards, settings and players."""

import copy
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, product
from random import Random
from typing import Any, Self

import numpy as np

from sim.base.errors import Mistake, Place, Problem, Problems, hint, quoted
from sim.base.hashing import digest
from sim.bots.learning.bot import Inputs
from sim.bots.learning.self_play import MAX_TABLES
from sim.bots.search.bot import Determiniser
from sim.bots.strong_bots import SeatsStrongBots
from sim.compile.layout import Packing, Seen, blank
from sim.contract.capabilities import (
    CountsUse,
    DealsCards,
    HasCharacters,
    HasDeckLists,
    HasIdeas,
    HasTeams,
    HasTurnOrder,
    MayLeak,
    PlaysFromTable,
    RunsTrials,
    Table,
    WarnsOfPlay,
    never_fired,
)
from sim.contract.design import Ideas, Sources, Takes
from sim.contract.game import Game
from sim.contract.machine import Job, Machine
from sim.contract.teams import counts_in_words
from sim.contract.totals import Totals
from sim.core.decisions import pack_random
from sim.core.state import MAX_HISTORY
from sim.frontend.checking.type_checks import Fault
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.checking.unshuffled_zones import zones_in_order
from sim.frontend.checking.word_checks import own_words, staples_of, unknown_words
from sim.frontend.declarations.base_fields import CURVE_ROUNDS, MAX_CARDS, MAX_NOTES, MAX_ROUNDS, NO_BOT
from sim.frontend.declarations.basics import extras_of, parameters_of
from sim.frontend.declarations.models import pack_settings
from sim.frontend.declarations.zones import EVENTS
from sim.frontend.languages.expressions import Assembler
from sim.frontend.languages.parameters import PARAMETERS
from sim.frontend.languages.players import Player, is_own_bot
from sim.frontend.languages.python_bots import PythonFile
from sim.frontend.python.callbacks import Callback, slot_for
from sim.frontend.python.source import Source
from sim.frontend.words import FIRST_ZONE, number_of
from sim.kit.board import TablePresenter
from sim.kit.bot_support.card_features import features_of
from sim.kit.bot_support.determinisation import determiniser_of
from sim.kit.bot_support.exploit_ideas import ideas_for
from sim.kit.bot_support.input_table import inputs_of
from sim.kit.bot_support.leaks import leaks_in
from sim.kit.bot_support.optimal import OPTIMAL, Solver, is_optimal
from sim.kit.bot_support.tabulating import Tabulating
from sim.kit.card_set import DECKS, CardSet, Pile
from sim.kit.card_text.abilities import Ability, TextReader, pack_abilities, read_abilities
from sim.kit.card_text.strategy_lines import LineBot, Lists, pack_lists, read_lists
from sim.kit.card_text.tokens import tokens_of
from sim.kit.card_text.vocabulary import Vocabulary
from sim.kit.cards.compound import pack_words
from sim.kit.cards.trials import USES
from sim.kit.kernel.callbacks import OwnBot
from sim.kit.kernel.facts import faults_of_fact
from sim.kit.kernel.layouts import printed_name
from sim.kit.kernel.machine import machine_of
from sim.kit.presenter import OwnNarrator
from sim.kit.rules.saying import Names
from sim.kit.seating import Seat, lack_of_characters, seat_of
from sim.kit.sourcing import for_survey, pack_trials, sources_in, spares_for, takes_in
from sim.sheets.cell_types import whole_number
from sim.sheets.loading import Content

_IGNORED_WINS = (
    "In {:,} of the {:,} games, a second `win`, for another player, was ignored, since only a game's first counts. "
    "To share a win, call `share_win` for each winner, or declare teams, as in PLAYERS = seats(4, teams=2). "
    "For a level result, call `tie`. If the first is meant to win, `return` after it."
)
_LACKING = "too few "
_TOO_FEW_TOKENS = (
    "{:,} games were left unfinished, since they needed more of the token {} at once than there is room for. "
    f"Unless its text goes round in a cycle, raise the setting max_tokens. A game can have {MAX_CARDS:,} cards in all."
)
_BY_EVENT = ("_times", "_games_with", "_wins_with", "_first_rounds")


def _own_file(player: Player) -> Source | None:
    """Return his file, if he is one with a `@bot`."""
    return player.file.source if isinstance(player.file, PythonFile) and player.file.source.game else None


def _is_optimal_alone(player: Player) -> bool:
    return is_optimal(player) and player.file.values.keys() <= {"about", "optimal"}


def _has_lines(player: Player) -> bool:
    is_built_in = player.is_random or _is_optimal_alone(player) or is_own_bot(player.file)
    return bool(player.file.text or player.file.values) and not (is_built_in or _own_file(player))


class OwnMatch(
    SeatsStrongBots,
    MayLeak,
    CountsUse,
    DealsCards,
    HasCharacters,
    HasDeckLists,
    HasIdeas,
    HasTeams,
    HasTurnOrder,
    PlaysFromTable,
    RunsTrials,
    WarnsOfPlay,
):
    _denied: tuple[Sources, int, int] | None = None
    _trials: Sources | None = None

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
        return [file for player in self._scripted if (file := _own_file(player))]

    @property
    def sign_tallies(self) -> tuple[str, ...]:  # type: ignore[override]
        of_cards = ["_fired", "_times", *["_tokens_lacking"] * self.declared.has_tokens]
        return "_ignored_wins", *(of_cards if self.cards else ())

    def _read_cards(self, cards: CardSet, problems: Problems) -> None:
        self.doubts += cards.check(problems)
        problems.extend(unknown_words(self._source, self.own_files, list(cards.having)))
        vocabulary = Vocabulary(self._source, cards)
        self.abilities = read_abilities(self._source, cards, vocabulary, problems)
        self.read_by_text = vocabulary.read

    def _read_player(self, p: int, player: Player, problems: Problems) -> None:
        game = self.declared
        if "optimal" in player.file.values and not _is_optimal_alone(player):
            fault = "can only be true, in a file with no lists. Take it out, or write just: optimal = true"
            problems.add(player.file.place("optimal"), fault)
        if player.who and not (game.has_deck_lists or game.seat_zone or game.roster):
            problems.add(player.place, "this game's players choose no card. Give only the strategy.")
        elif self.cards and (mistake := self._seating_mistake(player.who, p)):
            problems.add(player.place, mistake)
        elif _has_lines(player) and (self.cards or not game.has_cards):
            self._lists[p], words = self._read_lines(player, problems)
            self.read_by_lines |= words
            for name in sorted(words):
                problems.extend(faults_of_fact(game, name))
        elif player.file.values.get(PARAMETERS) and not _has_lines(player):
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
        if file := _own_file(player):
            return OwnBot(file).bot
        name = "" if _has_lines(player) else player.file.values.get("bot", "")
        return (name, self.declared.bots[name]) if name in self.declared.bots else None

    @property
    def machine(self) -> Machine:
        return machine_of(self._source)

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

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"players": len(self.players)}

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

    @property
    def max_rounds(self) -> int:
        return int(getattr(self.content.settings, "max_rounds", MAX_ROUNDS))

    def _pack_rules(self, s: Any) -> None:
        game = self.declared
        teams = self.teams()
        pack_settings(s, self.content.settings, game.settings, lambda name: printed_name(game, name))
        s.max_rounds = self.max_rounds
        s.players = len(teams)
        s.own_endings = len(game.endings)
        s._loss = len(game.endings) - 1
        s._team[: len(teams)] = [sum(1 << q for q, other in enumerate(teams) if other == team) for team in teams]
        s._ending_words[: len(game.endings)] = list(map(number_of, game.endings))
        if typed(self._source).flow.compound_moves:
            pack_words(s, [*own_words(self._source), *(self.cards.having if self.cards else ())])
        if self.cards:
            spares = [*chain(*spares_for(self.piles, self.decks_by_seat(), self._trials or Sources()))]
            self.cards.pack(s, self.piles, len(teams), zones_in_order(self._source, set(self.cards.ids)), spares)
            if self._denied:
                sources, row, p = self._denied
                s._denied[p] = number_of(self.content.rows[row].card.id.casefold())
                s._denied_own = bool(sources.drafts)

    def _callback_of(self, player: Player, optimal: Callback | None) -> Callback | None:
        if file := _own_file(player):
            OwnBot(file).function()  # It raises the bot's faults.
            return OwnBot(file)
        if is_optimal(player):
            return optimal or Solver(self).best_play()
        return LineBot(self._source) if _has_lines(player) and not self.declared.strategies else None

    def pack_scripts(self, optimal: Callback | None = None) -> Any:
        """Pack the record, with each player as he is scripted.

        `optimal` is for the solver, which plays that part itself.
        """
        states = blank(self.machine.state)
        bots = list(self.declared.bots)
        assembler = Assembler(s := Packing(states))
        self._pack_rules(s)
        if self.declared.effects:
            slot_for(s, TextReader(self._source))
            pack_abilities(s, self._source, self.abilities, assembler)
        if self.cards and self._trials:
            pack_trials(s, self.cards, self.piles, self.decks_by_seat(), self._trials)
        if self.cards and self.has_secrets() and any(one.searches or one.is_human for one in self.players):
            s._history_room = MAX_HISTORY
        pack_random(s, [player.is_random for player in self._scripted])
        for p, player in enumerate(self._scripted):
            found = self._bot_of(player)
            callback = self._callback_of(player, optimal)
            s.bot_of[p] = len(bots) + slot_for(s, callback) if callback else bots.index(found[0]) if found else NO_BOT
            s._lists_moves |= ("moves" in extras_of(found[1]) if found else bool(callback)) << p
            if found:
                s._parameters[p, : len(parameters_of(found[1]))] = self._parameters_of(player)
                s._notes_length |= len(self.players) * MAX_NOTES if "memory" in extras_of(found[1]) else 0
            self._pack_lines(s, p, assembler)
        return states

    def _pack_lines(self, s: Any, p: int, assembler: Assembler) -> None:
        if p in self._lists:
            pack_lists(s, p, self._lists[p], self.cards, assembler)

    def with_optimal(self, seats: Collection[int]) -> Self:
        """Return this match with `optimal` in these seats."""
        other = copy.copy(self)
        best = [replace(player, file=OPTIMAL.read(None), is_human=False) for player in self.players]
        other.players = tuple(best[p] if p in seats else player for p, player in enumerate(self.players))
        other._lists = {p: lists for p, lists in self._lists.items() if p not in seats}
        vars(other).pop("_as_played", None)
        return other

    @property
    def last_tested_round(self) -> int:
        """The round from which on the bots' lines take all rounds alike; or 0, if that is not known."""
        return 0

    @property
    def unsolvable(self) -> str:
        """Say why its positions cannot be listed, if that is known without trying."""
        return ""

    def solving_key(self, states: Any) -> str:
        """Return a hash of all that best play depends on. `states` is its record."""
        return digest(states.tobytes())

    @cached_property
    def _tabulating(self) -> Tabulating:
        return Tabulating(self)

    def table_for(self, games: int) -> Table | None:
        return self._tabulating.table_for(games)

    def python(self) -> list[Callable[..., Any]]:
        machine_of(self._source)  # It gives the file its own `decide`.
        game = self.declared
        parts = {name: function for name, function in game.parts.items() if name != "shows"}
        return [
            *(
                function
                for part in (game.hooks, game.phases, game.bots, game.facts, parts)
                for function in part.values()
            ),
            *game.effects,
            *filter(None, [game.estimate]),
            *(OwnBot(file).function() for file in self.own_files),
            *super().python(),
        ]

    def determiniser(self) -> Determiniser:
        return determiniser_of(self._source, len(self.players))

    def has_secrets(self) -> bool:
        game = self.declared
        is_hidden = any(held.seen is not Seen.BY_ALL for held in game.state.values())
        has_hands = any(zone.seen is Seen.BY_OWNER for zone in game.zones.values())
        return is_hidden or has_hands or bool({"decide_all", "peek", "reveal"} & game.called)

    def inputs(self) -> Inputs:
        ids = [row.card.id.casefold() if row.spec.name != DECKS else None for row in self.content.rows]
        features = features_of(self.cards, self.abilities) if self.cards else {}
        return inputs_of(self._source, len(self.players), ids, self.piles, features)

    def training_lineups(self, rng: Random) -> list[list[str]]:
        """Every way to seat the deck lists, or some of them drawn by lot."""
        count = len(self.players)
        # Characters that are dealt by lot never meet themselves, as they do when they are named.
        decks = list(self.deck_lists()) or ["", *self.characters()]
        if len(decks) ** count <= MAX_TABLES:
            return list(map(list, product(decks, repeat=count)))
        return [rng.choices(decks, k=count) for _ in range(MAX_TABLES)]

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

    def survey(self, earlier: Totals | None) -> Sources:
        assert self.cards
        return for_survey(self.cards, earlier)

    def sources(self, survey: Sources, totals: Totals, dealt: Collection[int]) -> Sources:
        assert self.cards
        unrated = {self.cards.ids[card.casefold()] for card in self.only_tokens()} | {*self.cards.characters.values()}
        staples = {i for word in staples_of(self._source) for i in self.cards.having.get(word, ())}
        return replace(sources_in(self.cards, self.piles, survey, totals, dealt, unrated), staples=staples)

    def on_trial(self, sources: Sources) -> Self:
        other = copy.copy(self)
        other._trials = sources
        return other

    def takes(self, totals: Totals, row: int) -> Takes:
        return takes_in(totals, row)

    def denying(self, sources: Sources, row: int, p: int) -> Self:
        other = copy.copy(self)
        other._denied = sources, row, p
        return other

    def job(self, seed: int) -> Job:
        return replace(super().job(seed), marked=bool(self._trials))

    def ideas(self) -> Ideas:
        return ideas_for(self, self.declared)

    def deck_size(self) -> int | None:
        return max((pile.rows.total() for pile in self.piles if pile.is_shuffled and not pile.is_ours), default=None)

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        rows = len(self.content.rows)
        rounds = min(self.max_rounds, CURVE_ROUNDS)
        shapes: dict[str, tuple[int, ...]] = {"curve_games": (rounds,), "curve_sum": (rounds,)}
        if self.declared.curves[1:]:
            shapes |= {"_later_curves": (len(self.declared.curves) - 1, rounds)}
        if self.cards:
            shapes |= dict.fromkeys(_BY_EVENT, (rows, len(EVENTS))) | {"_fired": (len(self.abilities),)}
            shapes |= {"_tokens_lacking": (rows,)} if self.declared.has_tokens else {}
        if self._trials:
            shapes |= {"_offers": (rows + 1, 4), "_own_picks": (len(self.declared.zones), 2), "_uses": (USES, 3)}
        if self.declared.charts_fighters:
            shapes |= {"_curve_fighters": (rounds,)}
        return shapes | {name: held.shape for name, held in self.declared.tallies.items()} | {"_ignored_wins": (1,)}

    def signs(self, totals: Totals) -> dict[Any, int]:
        signs: Counter[Any] = Counter(games=totals.games, ignored=int(totals.tallies["_ignored_wins"][0]))
        for row in self._tokens:
            signs[_LACKING + self.content.rows[row].card.name] = int(totals.tallies["_tokens_lacking"][row])
        for a, (row, written, _) in enumerate(self.abilities):
            if totals.tallies["_times"][row].any() or any(pile.rows[row] for pile in self.piles[:-1]):
                signs[self.content.rows[row].card.id, written] += int(totals.tallies["_fired"][a])
        return signs

    def play_warnings(self, signs: Mapping[Any, int]) -> list[str]:
        ignored = [_IGNORED_WINS.format(signs["ignored"], signs["games"])] if signs.get("ignored") else []
        lacking = ((key.removeprefix(_LACKING), n) for key, n in signs.items() if n and str(key).startswith(_LACKING))
        return (
            ignored + [_TOO_FEW_TOKENS.format(games, name) for name, games in lacking] + never_fired(self._idle(signs))
        )

    def _idle(self, signs: Mapping[Any, int]) -> list[str]:
        return list(dict.fromkeys(key[0] for key, fired in signs.items() if isinstance(key, tuple) and not fired))

    def unused(self, totals: Totals) -> set[str]:
        return set(self._idle(self.signs(totals))) | self.never_used(totals)

    def never_used(self, totals: Totals) -> set[str]:
        """Return the ids of the cards that could be played, and never were."""
        if not self.cards or "play" not in self.declared.called:
            return set()
        times = totals.tallies["_times"]
        used = {key[0] for key, fired in self.signs(totals).items() if fired and isinstance(key, tuple)}
        rows = np.flatnonzero((times[:, EVENTS.index("offered")] > 0) & (times[:, EVENTS.index("played")] == 0))
        return {self.content.rows[row].card.id for row in rows if times[row, EVENTS.index("bought")] == 0} - used

    def wins_by_order(self, totals: Totals) -> list[int]:
        """Count the wins of each team's first seat. Where the rules choose who begins, seats are not the order."""
        teams = self.teams()
        alike = len(set(self._seats)) <= 1 and all(
            player.file.values == self.players[0].file.values for player in self.players
        )
        if not alike or len(set(teams)) == 1 or "next_player" in self.declared.called:
            return []
        return [totals.wins[teams.index(team)] for team in dict.fromkeys(teams)]

    @cached_property
    def names(self) -> Names:
        cards = self.cards.cards.values() if self.cards else ()
        return Names(
            [row.card.name for row in self.content.rows],
            {number_of(row.card.id.casefold()): row.card.name for row in cards}
            | {FIRST_ZONE + z: pile.title for z, pile in enumerate(self.piles)},
            [ability.written for ability in self.abilities],
        )

    def narrator(self) -> OwnNarrator:
        return OwnNarrator(self.players, self.names, self.game.endings, self.declared)

    def presenter(self) -> TablePresenter:
        return TablePresenter(self._source, self.content, self.names, self.piles)

    def leaks(self) -> list[str]:
        return leaks_in(self, self.declared)
