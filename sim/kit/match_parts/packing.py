"""Packing a match into its kernel's record, and saying which of the record's tallies it uses."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from sim.compile.layout import Packing, blank
from sim.contract.design import Sources
from sim.contract.machine import Machine
from sim.core.decisions import pack_random
from sim.core.state import MAX_HISTORY
from sim.frontend.checking.typed_game import typed
from sim.frontend.checking.unshuffled_zones import zones_in_order
from sim.frontend.checking.word_checks import own_words
from sim.frontend.declarations.base_fields import CURVE_ROUNDS, MAX_NOTES, NO_BOT
from sim.frontend.declarations.basics import extras_of
from sim.frontend.declarations.models import pack_settings
from sim.frontend.declarations.zones import EVENTS
from sim.frontend.languages.expressions import Assembler
from sim.frontend.languages.players import Player
from sim.frontend.python.callbacks import Callback, slot_for
from sim.frontend.words import number_of
from sim.kit.bot_support.optimal import Solver, is_optimal
from sim.kit.card_text.abilities import TextReader, pack_abilities
from sim.kit.card_text.strategy_lines import LineBot, pack_lists
from sim.kit.cards.compound import pack_words
from sim.kit.cards.trials import USES
from sim.kit.kernel.callbacks import OwnBot
from sim.kit.kernel.layouts import printed_name
from sim.kit.kernel.machine import machine_of
from sim.kit.match_parts.reading import ReadsContent, has_lines, own_file
from sim.kit.sourcing import pack_trials, spares_for

_BY_EVENT = ("_times", "_games_with", "_wins_with", "_first_rounds")


class PacksRecord(ReadsContent):
    # `TriesCards` sets these in its copies.
    _denied: tuple[Sources, int, int] | None = None
    _trials: Sources | None = None

    @property
    def machine(self) -> Machine:
        return machine_of(self._source)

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
        if file := own_file(player):
            OwnBot(file).function()  # It raises the bot's faults.
            return OwnBot(file)
        if is_optimal(player):
            return optimal or Solver(self).best_play()
        return LineBot(self._source) if has_lines(player) and not self.declared.strategies else None

    def pack_scripts(self, optimal: Callback | None = None) -> Any:
        """Pack the record, with each player as he is scripted.

        `optimal` is for the solver, which plays that part itself.
        """
        states = blank(self.machine.state)
        bots = list(self.declared.bots)
        s = Packing(states)
        assembler = Assembler(s)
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
            if callback:
                s.bot_of[p] = len(bots) + slot_for(s, callback)
            else:
                s.bot_of[p] = bots.index(found[0]) if found else NO_BOT
            extras = extras_of(found[1]) if found else ()
            if "moves" in extras or (callback and not found):
                s._lists_moves |= 1 << p
            if "memory" in extras:
                s._notes_length = len(self.players) * MAX_NOTES
            if found:
                parameters = self._parameters_of(player)
                s._parameters[p, : len(parameters)] = parameters
            self._pack_lines(s, p, assembler)
        return states

    def _pack_lines(self, s: Any, p: int, assembler: Assembler) -> None:
        if p in self._lists:
            pack_lists(s, p, self._lists[p], self.cards, assembler)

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
