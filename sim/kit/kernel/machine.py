"""A designer's functions as a kernel, by the same loop as the bundled games."""

from functools import cache
from inspect import isfunction
from typing import Any

from sim.bots.search.workspace import SET_OUT
from sim.compile.bits import call_back, rarely
from sim.compile.jit import rule
from sim.compile.unrolling import each, unrolled
from sim.contract.machine import Machine
from sim.core.dice import restart
from sim.core.loop import kernel_of
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.base_fields import DECK, MAX_EXTRA_TURNS, NOBODY, KitState
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.python.source import Source
from sim.frontend.python_files import install, modules_of
from sim.frontend.words import number_of
from sim.kit.cards import compound
from sim.kit.cards.counting import begin_counts, count_cards
from sim.kit.cards.moving import set_out, shuffle_open_decks
from sim.kit.cards.piles import tidy
from sim.kit.cards.trials import AT_END, AT_START, call_trial, is_on_trial
from sim.kit.kernel.bookkeeping import charting, clearing, measuring
from sim.kit.kernel.deciding import deciding, deciding_by_lists
from sim.kit.kernel.layouts import outcome_of, state_of
from sim.kit.rules import actions
from sim.kit.rules.actions import give_up, next_turn
from sim.kit.rules.firing import AURA, THIS_TURN, UNTIL_NEXT_TURN, play, playing
from sim.kit.rules.hearing import forget, hear, is_listening
from sim.kit.rules.in_play import after_moves, clear_play, movers_for
from sim.kit.rules.lasting import lasting_of
from sim.kit.rules.operations import operations_for
from sim.kit.rules.zone_actions import deal_characters


class OwnMachine(Machine):
    def __reduce__(self) -> tuple[Any, ...]:
        return machine_of, (self.source,)


def _expiring(game: Declared) -> list[Any]:
    """Return `expire(s, ends)`, which ends those lasting effects and renews the auras, if the game can have any."""
    if not game.has_play:
        return []
    undo, present, _ = lasting_of(game)

    @rule
    def expire(s: Any, ends: int) -> None:
        if rarely(s._change_count | s._heeded):
            undo(s, ends)
            s._stale = -1
            present(s)

    return [expire]


def _bracketing(game: Declared, hears: bool) -> tuple[Any, Any]:
    """Return what comes before the designer's code, at a game's start and at each step, and what comes after it."""
    has_cards = game.has_cards
    has_play = game.has_play
    roles = game.roles
    undoing = [lasting_of(game).undo] if has_play else []

    @rule
    def before(s: Any) -> None:
        """Whatever stopped the last turn, this one begins afresh."""
        s._lists_length = 0
        if has_cards:
            s._viewer = s._nesting = s._chain = 0
        if has_play:
            s._lasting = 0

    @rule
    def after(s: Any) -> None:
        for role in each(roles):
            s[role] = 0
        for undo in each(undoing):  # So a snapshot has no auras, whichever cards a search then deals.
            if rarely(s._heeded):
                undo(s, AURA)
                s._stale = -1
        if hears:  # noqa: SIM102
            if rarely(s._has_heard):
                forget(s)
        if has_cards:  # noqa: SIM102
            if rarely(s._exploring):
                tidy(s)

    return unrolled(before), unrolled(after)


def _starting(game: Declared, before: Any, after: Any) -> Any:
    has_cards = game.has_cards
    clear = clearing(game)
    own = [game.hooks["start"]] if "start" in game.hooks else []
    seated = [(kind, zone.characters[1]) for kind, zone in enumerate(game.zones.values()) if zone.characters]
    watches_moves = game.watches_moves
    first_round = game.first_round
    watching = [after_moves(game)] if game.watches_moves else []
    expiring = _expiring(game)

    @rule
    def start(s: Any) -> None:
        s.over = s._again = s._is_round_over = s._cut_short = s._ignored_a_win = False
        s.seat = s.turn_number = s.winner = s.ending = s._winners = s._next = s._passes = s._extra_turns = 0
        s.round_number = first_round
        s._mover = NOBODY
        clear(s)
        if watches_moves:
            clear_play(s)
        for i in range(s._notes_length):
            s._notes[i] = 0
        next_turn(s)
        next_turn(s)
        restart(s, DECK, 0)
        before(s)
        after(s)  # A game that was stopped has not come to its own.
        if has_cards:
            set_out(s)
            begin_counts(s)
            if is_on_trial(s):
                call_trial(s, AT_START, 0)
            for i in range(s._may_be_spent):
                s._spent[i] = 0
        if rarely(s._is_rollout):  # For a decision that comes while the game is set up.
            call_back(s, s._decider_at[0], SET_OUT)
        if has_cards:
            shuffle_open_decks(s)
        for kind, count in each(seated):
            deal_characters(s, kind, count)
        for moved in each(watching):
            moved(s)
        for own_start in each(own):
            own_start(s)
        for expire in each(expiring):
            expire(s, THIS_TURN)
        if has_cards:
            s._dealing = 0
        after(s)
        s.seat = s._next
        s._again = False

    return unrolled(start)


def _turning(game: Declared) -> Any:
    has_cards = game.has_cards
    repeats = "again" in game.called
    reorders = "next_player" in game.called
    whole = [game.hooks["turn"]] if "turn" in game.hooks else []
    phases = [(number_of(name), phase) for name, phase in game.phases.items()]
    has_phases = bool(phases)
    has_play = game.has_play
    expiring = _expiring(game)

    @rule
    def take_turn(s: Any) -> bool:
        """Whether it passes on. Another turn of the same player goes on with the same dice."""
        if not (repeats and s._again):
            next_turn(s)
            if has_cards:
                restart(s, DECK, s.turn_number)
        p = s._mover = s.seat
        s._again = False
        if reorders:
            s._next = p + 1 if p + 1 < s.players else 0
        for expire in each(expiring):
            expire(s, UNTIL_NEXT_TURN + p)
        for turn in each(whole):
            turn(s, p)
        for name, phase in each(phases):
            if not s.over:
                s.phase = name
                if has_play:
                    s._stale = -1
                phase(s, p)
        if has_phases:
            s.phase *= s.over
        for expire in each(expiring):
            expire(s, THIS_TURN)
        if repeats:
            s._extra_turns = s._extra_turns + 1 if s._again else 0
            if rarely(s._extra_turns > MAX_EXTRA_TURNS):
                give_up(s)
        return not (repeats and s._again)

    return unrolled(take_turn)


def _stepping(game: Declared, before: Any, after: Any, chart: Any) -> Any:
    own_step = game.parts["step"]
    has_cards = game.has_cards
    expiring = _expiring(game)

    @rule
    def step(s: KitState) -> bool:
        before(s)
        if not s.over:
            next_turn(s)
            if has_cards:
                restart(s, DECK, s.turn_number)
            s._mover = 0
            if not s._is_round_over:  # Or else `start` has ended round 0.
                own_step(s)
            for expire in each(expiring):
                expire(s, THIS_TURN)
            s._extra_turns = 0 if s._is_round_over else s._extra_turns + 1
            if rarely(s._extra_turns > MAX_EXTRA_TURNS) or (s._is_round_over and s.round_number >= s.max_rounds):
                give_up(s)
            if s._is_round_over and not s.over:
                chart(s)
                s.round_number += 1
            s._is_round_over = False
        after(s)
        return not s.over

    return step


def _kernel(game: Declared, hears: bool) -> Any:
    before, after = _bracketing(game, hears)
    take_turn = _turning(game)
    chart = charting(game)
    measure = measuring(game)
    has_cards = game.has_cards
    reorders = "next_player" in game.called
    own = [game.hooks["end_round"]] if "end_round" in game.hooks else []
    at_end = [game.parts["at_end"]] if "at_end" in game.parts else []
    expiring = _expiring(game)

    @rule
    def step(s: KitState) -> bool:
        """A player's turn. A round ends when the turn has passed as often as there are players."""
        before(s)
        if not s.over and take_turn(s):
            s._passes += 1
            s.seat = s._next if reorders else s._passes
            if s._passes == s.players and not s.over:
                for end_round in each(own):
                    end_round(s)
                    for expire in each(expiring):
                        expire(s, THIS_TURN)
                if s.round_number >= s.max_rounds:
                    give_up(s)
                if not s.over:
                    chart(s)
                    s.seat = s._next if reorders else 0
                    s.round_number += 1
                    s._passes = 0
                    s._again = False
        after(s)
        return not s.over

    @rule
    def count(s: Any, outcome: Any) -> None:
        for expire in each(expiring):
            expire(s, THIS_TURN)
        outcome.winner = s.winner
        outcome.ending = s.ending
        outcome.rounds = s.round_number
        outcome.cut_short = s._cut_short
        s._ignored_wins[0] += s._ignored_a_win
        chart(s)
        for add_up in each(at_end):
            if not s._exploring:
                add_up(s)
        if has_cards:
            count_cards(s, outcome)
            if is_on_trial(s):
                call_trial(s, AT_END, 0)
        measure(s, outcome)

    own_step = _stepping(game, before, after, chart) if game.has_steps else step
    return kernel_of(_starting(game, before, after), unrolled(own_step), unrolled(count))


@cache
def make_ready(source: Source) -> None:
    """Put the typed functions of a game, or of a bot's own file, in place of those that its files define."""
    checked = typed(source)
    game = checked.game
    helpers = operations_for(checked.namings) | compound.HELPERS | {"__hear__": hear, "__is_listening__": is_listening}
    helpers |= lasting_of(game).helpers if game.has_play else {}
    decide, aim = deciding_by_lists(game) if game.strategies else (deciding(game), None)
    own: dict[Any, Any] = {actions.decide: decide, actions.decide_all: decide, actions.aim: aim}
    own[play] = playing(game.effects, after_moves(game) if game.watches_moves else None, game.has_play)
    own |= movers_for(game) if game.watches_moves else {}
    for file, module in zip(source.files, modules_of(source).values(), strict=True):
        names = vars(module)
        names.update(
            helpers | {name: own[value] for name, value in names.items() if isfunction(value) and value in own}
        )
        install(file, module, checked.trees[file])


@cache
def machine_of(source: Source) -> Machine:
    make_ready(source)
    game = declared_in(source)
    heard = len(typed(source).rolls.heard)
    state = state_of(game, heard, bool(typed(source).flow.compound_moves))
    return OwnMachine(source.name, _kernel(game, heard > 0), state, outcome_of(game), "plain", source)
