"""A designer's functions as a kernel, by the same loop as the bundled games."""

from functools import cache
from typing import Any

from sim.bots.search.workspace import SET_OUT
from sim.compile.bits import call_back, rarely
from sim.compile.jit import rule
from sim.contract.machine import Machine
from sim.contract.totals import OF, PER
from sim.core.dice import restart
from sim.core.log import mark
from sim.core.loop import kernel_of
from sim.frontend.checking.game_file import declared_in
from sim.frontend.declarations.base_fields import CURVE_ROUNDS, DECK, MAX_EXTRA_TURNS, NOBODY, KitState
from sim.frontend.declarations.basics import MAX_VALUE, NEVER
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import CardState
from sim.frontend.python.source import Source
from sim.frontend.words import number_of
from sim.kit.cards.counting import begin_counts, count_cards
from sim.kit.cards.indexing import CARD_HELPERS
from sim.kit.cards.moving import set_out, shuffle_open_decks
from sim.kit.codegen import written_rule
from sim.kit.kernel.deciding import asking_helpers
from sim.kit.kernel.layouts import measures_of, outcome_of, state_of
from sim.kit.rules import actions
from sim.kit.rules.actions import next_turn


class OwnMachine(Machine):
    def __reduce__(self) -> tuple[Any, ...]:
        return machine_of, (self.source,)


def _for_each(name: str, shape: list[Any], value: str) -> list[str]:
    places = f"[{', '.join(f'i{axis}' for axis in range(len(shape)))}]" if shape else ""
    loops = [f"{' ' * axis}for i{axis} in range({size}):" for axis, size in enumerate(shape)]
    return [*loops, f"{' ' * len(shape)}s.{name}{places} = {value.replace('[]', places)}"]


def _clearing(game: Declared, state: Any) -> Any:
    lines = ["def clear(s):", "s.phase = 0" if game.phases else "pass"]
    for name, held in game.state.items():
        lines += _for_each(name, [*held.shape], str(NEVER if held.optional else 0))
    for name in sorted(game.changed):
        field = getattr(state, name)
        lines += _for_each(name, [*(f"s.{used}" for used in field.used), *field.shape[1:]], f"s.printed_{name}[]")
    return written_rule(lines)


@rule
def _nothing(s: KitState, outcome: Any = None) -> None:
    pass


@rule
def _let_search_deal(s: KitState) -> None:
    """For a decision that comes while the game is set up."""
    if rarely(s._is_rollout):
        call_back(s, s._decider_at[0], SET_OUT)


@rule
def _set_out_zones(s: Any) -> None:
    set_out(s)
    begin_counts(s)
    for i in range(s._may_be_spent):
        s._spent[i] = 0
    _begin_with_zones(s)
    _let_search_deal(s)
    shuffle_open_decks(s)


@rule
def _begin_with_zones(s: Any) -> None:
    """Whatever stopped the last turn, this one begins afresh."""
    s._viewer = s._lists_length = s._nesting = s._chain = 0


@rule
def _end_dealing(s: CardState) -> None:
    s._dealing = 0


def _marking(game: Declared, players: Any) -> Any:
    if not game.curves:
        return _nothing
    first, *others = (f"s.{name}[p]" if game.state[name].shape else f"s.{name}" for name in game.curves)
    value_of = written_rule(["def value_of(s, p):", f"return {first}"])
    later = [f"s._later_curves[{k}, s.round_number - 1, p] += {value}" for k, value in enumerate(others)]
    add_later = written_rule(["def add_later(s, p):", "pass", *later])

    @rule
    def mark_round(s: KitState) -> None:
        if rarely(s.marks_at):
            for p in range(players(s)):
                mark(s, s.round_number, p, 0, value_of(s, p))
        if s.round_number <= CURVE_ROUNDS:
            s.curve_games[s.round_number - 1] += 1
            for p in range(players(s)):
                s.curve_sum[s.round_number - 1, p] += value_of(s, p)
                add_later(s, p)

    return mark_round


def _measuring(game: Declared) -> Any:
    """A solver keeps no measures, so there they hold anything."""
    lines = ["def count_own(s, outcome):", "if s._exploring: return"]
    for measure, field in measures_of(game):
        name = measure.name.rpartition(".")[2]
        key = measure.spread or measure.name
        if not field:
            lines.append(f"outcome.{OF}{key} = outcome.{PER}{key} = 0")
            continue
        fault = f"a measure must stay within ±{MAX_VALUE:,}, and {name} has not"
        if game.state[name].optional:
            fault += ". It begins as NEVER, so set it before you add to it"
        lines += [
            f"happened = {field} != {NEVER} and {measure.seat} < s.players",
            f"value = {field} if happened else 0",
            f"if abs(value) > {MAX_VALUE}: raise ValueError({fault!r})",
            f"outcome.{measure.of} = outcome.{OF}{key} = value",
            f"outcome.{PER}{key} = happened",
        ]
        if measure.seat >= 0:
            lines += [f"outcome.{OF}{name} += value", f"outcome.{PER}{name} += happened"]
    lines[1:1] = ["outcome._winners = s._winners"] if game.shares_wins else []
    return written_rule(lines)


def _turn_of(game: Declared) -> Any:
    if not game.phases:
        return game.hooks["turn"]
    lines = ["def turn(s, p):"]
    for k, name in enumerate(game.phases):
        lines += ["if s.over: return", f"s.phase = {number_of(name)}", f"phase{k}(s, p)"]
    return written_rule([*lines, "s.phase = 0"], **{f"phase{k}": phase for k, phase in enumerate(game.phases.values())})


def _kernel(game: Declared, state: Any) -> Any:
    players = written_rule(
        ["def players(s):", f"return {game.most_players if len(game.seats.counts) == 1 else 's.players'}"]
    )
    clear = _clearing(game, state)
    mark_round = _marking(game, players)
    count_own = _measuring(game)
    turn = _turn_of(game)
    deal, count_deal = (_set_out_zones, count_cards) if game.has_cards else (_let_search_deal, _nothing)
    begin_turn, end_dealing = (_begin_with_zones, _end_dealing) if game.has_cards else (_nothing, _nothing)
    own_start, end_round = (game.hooks.get(name, _nothing) for name in ("start", "end_round"))
    has_cards, repeats, reorders = game.has_cards, *(name in game.usage.called for name in ("again", "next_player"))

    @rule
    def start(s: CardState) -> None:
        s.over = False
        s.seat = 0
        s.round_number = 1
        s.turn_number = 0
        s._winners = s._next = s._passes = s._extra_turns = 0
        s._mover = NOBODY
        s._again = False
        s._cut_short = False
        s._ignored_a_win = False
        clear(s)
        for i in range(s._notes_length):
            s._notes[i] = 0
        next_turn(s)
        next_turn(s)
        restart(s, DECK, 0)
        deal(s)
        own_start(s)
        end_dealing(s)
        s.seat = s._next
        s._again = False

    @rule
    def take_turn(s: KitState) -> bool:
        """Whether it passes on. Another turn of the same player goes on with the same dice."""
        if not (repeats and s._again):
            next_turn(s)
            if has_cards:
                restart(s, DECK, s.turn_number)
        s._mover = s.seat
        s._again = False
        if reorders:
            s._next = (s.seat + 1) % players(s)
        begin_turn(s)
        turn(s, s.seat)
        if repeats:
            s._extra_turns = s._extra_turns + 1 if s._again else 0
            if rarely(s._extra_turns > MAX_EXTRA_TURNS):
                _give_up(s)
        return not (repeats and s._again)

    @rule
    def step(s: KitState) -> bool:
        """A player's turn. A round ends when the turn has passed as often as there are players."""
        if not s.over and take_turn(s):
            s._passes += 1
            s.seat = s._next if reorders else s._passes
            if s._passes == players(s) and not s.over:
                end_round(s)
                if s.round_number >= s.max_rounds:
                    _give_up(s)
                if not s.over:
                    mark_round(s)
                    s.seat = s._next if reorders else 0
                    s.round_number = s.round_number + 1
                    s._passes = 0
                    s._again = False
        return not s.over

    @rule
    def count(s: CardState, outcome: Any) -> None:
        outcome.winner = s.winner
        outcome.ending = s.ending
        outcome.rounds = s.round_number
        outcome.cut_short = s._cut_short
        s._ignored_wins[0] += s._ignored_a_win
        mark_round(s)
        count_deal(s, outcome)
        count_own(s, outcome)

    return kernel_of(start, step, count)


@rule
def _give_up(s: KitState) -> None:
    if not s.over:
        s.over = True
        s.winner = NOBODY
        s.ending = s.own_endings + 1


@cache
def machine_of(source: Source) -> Machine:
    """It also gives the game's files the functions that are made for that game."""
    game = declared_in(source)
    helpers = asking_helpers(game) | (CARD_HELPERS if game.has_cards else {})
    for names in map(vars, game.modules):
        names.update({name: helpers["__ask__"] for name, value in names.items() if value is actions.decide} | helpers)
    state = state_of(game)
    return OwnMachine(source.name, _kernel(game, state), state, outcome_of(game), "plain", source)
