"""A brawl that is ready to play: the game's side of the contract."""

import copy
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from sim.base.errors import Place, Problems, hint, quoted
from sim.bots.learning.bot import Inputs
from sim.bots.search.bot import Determiniser
from sim.bots.strong_bots import SeatsStrongBots
from sim.bundled_games.brawl.deck import read_deck
from sim.bundled_games.brawl.deck_warnings import check_statuses, check_stray_abilities, check_tags
from sim.bundled_games.brawl.ideas import IDEAS
from sim.bundled_games.brawl.kernel.codes import CURVE_ROUNDS, MAX_GANGS, NOBODY
from sim.bundled_games.brawl.kernel.determinisation import determinisation_part
from sim.bundled_games.brawl.kernel.inputs import NAMES, describe
from sim.bundled_games.brawl.kernel.rounds import play
from sim.bundled_games.brawl.kernel.state import BrawlOutcome, State
from sim.bundled_games.brawl.language import parse
from sim.bundled_games.brawl.narration import Narrator
from sim.bundled_games.brawl.packing import pack, rub_out
from sim.bundled_games.brawl.presenter import BrawlPresenter
from sim.bundled_games.brawl.strategy import strategy_lists
from sim.compile.jit import jit_is_off
from sim.compile.layout import Packing, copy_of
from sim.contract.capabilities import (
    CardsSetOrder,
    CountsUse,
    DealsCards,
    DealsToOrder,
    HasIdeas,
    HasSecondRole,
    WarnsOfPlay,
    never_fired,
)
from sim.contract.design import Ideas, Role
from sim.contract.game import Game
from sim.contract.machine import Job, Machine
from sim.contract.totals import Totals
from sim.core.decisions import pack_random
from sim.frontend.languages.players import Player
from sim.frontend.languages.strategies import read_strategy
from sim.frontend.python.callbacks import Part
from sim.frontend.words import number_of
from sim.sheets.loading import Content

_ROUNDS_AHEAD = 2


def _idle(signs: Mapping[Any, int]) -> list[str]:
    return list(dict.fromkeys(card for (card, _), fired in signs.items() if not fired))


@lru_cache(4)
def _packed(match: "Brawl", _is_plain: bool) -> np.ndarray:
    """Rating a deck plays a copy of the match for each card, and packing each would take the square of the cards."""
    return match._pack_afresh()


class Brawl(SeatsStrongBots, WarnsOfPlay, CardsSetOrder, CountsUse, DealsCards, DealsToOrder, HasIdeas, HasSecondRole):
    player_counts = range(2, MAX_GANGS + 1)
    machine = Machine("brawl", play, State, BrawlOutcome)
    sign_tallies = ("attacks_with", "entered", "fired")
    role = Role("replacement", "as a replacement leader", "adventurers")
    _ordered = NOBODY
    _blank_row = NOBODY
    _counts_replacements = False
    _original: "Brawl | None" = None  # Of a copy. A match that held itself would outlast its use, with its whole deck.

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        super().__init__(game, content, players, problems)
        self.deck = read_deck(content, problems)
        if not content.as_played:
            check_tags(self.deck, problems)
            check_statuses(self.deck, problems)
            self.doubts += check_stray_abilities(content, problems)
        files = [player.scripted.file for player in players]
        self.strategies = [read_strategy(one, strategy_lists(self.deck.labels), parse, problems) for one in files]
        settings = content.settings
        if settings.miss_up_to >= settings.attack_die:
            message = f"every roll would miss. Keep it below {settings.attack_die}."
            problems.add(content.setting_places["miss_up_to"], message)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"players": len(self.players)}

    def check_seating(self, problems: Problems) -> None:
        count = len(self.players)
        settings = self.content.settings
        if count not in self.player_counts:
            problems.add(Place("--player"), f"a brawl has 2 to {MAX_GANGS} players, not {count}. Give one for each.")
        elif count != settings.players and "players" in self.content.changes:
            problems.add(Place("--set players"), f"there are {count} --player options. Leave out one or the other.")
        if self.deck.labels is None:
            return
        table = self.content.tables["adventurers"]
        copies = {row.text("id").casefold(): row.card.copies if row.card else count for row in table.rows}
        if sum(copies.values()) < count:
            problems.add(Place(table.shown), f"has {sum(copies.values())} cards for {count} players. Add some.")
        for player in self.players:
            who = player.who.casefold()
            if who and who not in copies:
                problems.add(player.place, f"there is no adventurer {quoted(player.who)}. {hint(who, copies)}")
            elif who and not copies[who]:
                problems.add(player.place, f"no copy is left in the deck. Add some with --set {who}.copies={count}.")
            elif who:
                copies[who] -= 1

    def pack_scripts(self) -> Any:
        states = copy_of(_packed(self._original or self, jit_is_off()))
        s = Packing(states)
        s._ordered = self._ordered + 1
        s._counts_replacements = self._counts_replacements
        rub_out(s, self._blank_row)
        return states

    def _pack_afresh(self) -> np.ndarray:
        ids = [self.deck.rows[row].card.id.casefold() for row in self.deck.copies]
        leaders = []
        for player in self.players:
            leaders.append(ids.index(player.who.casefold()) if player.who else NOBODY)
            if player.who:
                ids[leaders[-1]] = ""
        states = pack(self.deck, self.content.settings, self.strategies, leaders)
        s = Packing(states)
        pack_random(s, [player.scripted.is_random for player in self.players])
        for p, player in enumerate(self.players):
            if player.is_human or player.is_random or player.searches or player.has_network:
                s.heeds[p] = s.heeds_blows[p] = -1  # He may play any influence, whatever his script would.
        return states

    def determiniser(self) -> Determiniser:
        """Each round has a step for each gang, and one for its end."""
        return Determiniser(
            Part("brawl.search", determinisation_part), rounds_ahead=_ROUNDS_AHEAD, round_length=len(self.players) + 1
        )

    def inputs(self) -> Inputs:
        ids = [number_of(self.deck.rows[row].card.id.casefold()) for row in self.deck.copies]
        return Inputs(NAMES, Part("brawl.inputs", describe), ids, meets_all_numbers=True)

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        cards = len(self.deck.copies)
        rows = len(self.deck.rows)
        rounds = min(self.content.settings.max_rounds, CURVE_ROUNDS)
        return {
            **dict.fromkeys(("entered", "played", "knocked_out", "damage", "mana_brought"), (cards,)),
            **dict.fromkeys(("dealt", "dealt_wins"), (rows,)),
            **dict.fromkeys(("mana_sum", "mana_seen"), (rounds,)),
            "attacks_with": (cards - self.deck.count("influence"),),
            "fired": (len(self.deck.all_abilities),),
            "order_wins": (len(self.players),),
            **({"_replacements": (len(self.content.rows_of("adventurers")), 2)} if self._counts_replacements else {}),
        }

    def signs(self, totals: Totals) -> dict[Any, int]:
        """How often each ability fired, by its card's id and its text, for the cards that entered play."""
        signs = Counter[Any]()
        for _, card, _, text, entered, fired in self.deck.ability_rows(totals.tallies):
            if entered:
                signs[card, text] += int(fired)
        return signs

    def play_warnings(self, signs: Mapping[Any, int]) -> list[str]:
        return never_fired(_idle(signs))

    def wins_by_order(self, totals: Totals) -> list[int]:
        return list(totals.tallies["order_wins"].tolist())

    def drawn_order(self, seed: int) -> Job:
        job = self.job(seed)
        job.states["rank"] = 0  # B4: leaders of one rank go in an order drawn once a game.
        return job

    def unused(self, totals: Totals) -> set[str]:
        return set(_idle(self.signs(totals)))

    def never_used(self, totals: Totals) -> set[str]:
        """An adventurer attacks, whatever becomes of his abilities."""
        used = {card for (card, _), fired in self.signs(totals).items() if fired}
        return self.unused(totals) - used - {row.card.id for row in self.content.rows_of("adventurers")}

    def opening_places(self) -> range:
        return range(self.content.settings.opening_cards + 1)

    def _row_of(self, card: str) -> int:
        return [row.card.id.casefold() for row in self.deck.rows].index(card.casefold())

    def _copy(self) -> Self:
        other = copy.copy(self)
        other._original = self._original or self
        return other

    def dealing(self, card: str) -> Self | None:
        i = self._row_of(card)
        row = self.deck.rows[i]
        if row.spec.kind == "adventurer":
            can_be_dealt = not any(player.who for player in self.players)
        else:
            can_be_dealt = self.content.settings.opening_cards > 0
        if not (row.card.copies and can_be_dealt):
            return None
        other = self._copy()
        other._ordered = self.deck.copies.index(i)
        return other

    def blanked(self, card: str) -> Self | None:
        return self.without_text(card) if self.deck.rows[self._row_of(card)].spec.kind == "influence" else None

    def without_text(self, card: str) -> Self:
        other = self._copy()
        other._blank_row = self._row_of(card)
        return other

    def counting_role(self) -> Self:
        other = self._copy()
        other._counts_replacements = True
        return other

    def role_counts(self, totals: Totals) -> np.ndarray:
        return totals.tallies["_replacements"]

    def ideas(self) -> Ideas:
        return Ideas(IDEAS, scores=("attack", "payer"))

    def narrator(self) -> Narrator:
        return Narrator(self.deck, self.players, self.content.settings)

    def presenter(self) -> BrawlPresenter:
        return BrawlPresenter(self.deck)
