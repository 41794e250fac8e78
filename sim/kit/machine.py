"""A designer's functions as a kernel, by the same loop as the bundled games."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from sim.compile.bits import rarely
from sim.compile.jit import rule
from sim.compile.layout import Lasts, Seen, array
from sim.content.source import Source
from sim.contract.machine import Machine, Outcome
from sim.core.dice import restart
from sim.core.log import mark
from sim.core.loop import kernel_of
from sim.kit import actions
from sim.kit.actions import draw, next_turn
from sim.kit.asking import asking, written
from sim.kit.declaring import MAX_VALUE
from sim.kit.reading import Declared, declared_in
from sim.kit.state import CURVE_ROUNDS, DECK, MAX_CARDS, MAX_NOTES, NO_CARD, NOBODY, KitState

_TOO_LARGE = f"a measure must stay within ±{MAX_VALUE:,}"


class OwnMachine(Machine):
    def __reduce__(self) -> tuple[Any, ...]:
        return machine_of, (self.source,)


def _written(lines: list[str]) -> Any:
    return written("\n    ".join(lines))


def _layouts(game: Declared) -> tuple[Any, Any]:
    """What `--set` and the table give is kept as `printed_…`, so that the rules may change it within a game."""
    state = {name: array(np.dtype(held.kind), *held.shape, seen=held.seen) for name, held in game.state.items()}
    given = {name: array(np.int64, seen=Seen.BY_ALL) for name in game.settings if name != "max_rounds"}
    given |= {name: array(np.int64, MAX_CARDS, seen=Seen.BY_ALL, used="card_count") for name in game.columns}
    state |= given | {f"printed_{name}": replace(field, lasts=Lasts.MATCH) for name, field in given.items()}
    outcome = {name: array(np.int64) for name in game.measures}
    if game.dealt:
        state["hand"] = array(np.int64, game.players[-1], game.dealt, seen=game.hands_seen)
        outcome["opening"] = array(np.int16, game.players[-1], 1 + game.dealt)
    return type("State", (KitState,), state), type("Outcome", (Outcome,), outcome)


def _clearing(game: Declared) -> Any:
    lines = ["def clear(s):", "s.over, s.seat, s.round_number = False, 0, 1"]
    for name, held in game.state.items():
        places = [f"i{axis}" for axis in range(len(held.shape))]
        lines += [f"{' ' * axis}for i{axis} in range({size}):" for axis, size in enumerate(held.shape)]
        lines.append(f"{' ' * len(places)}s.{name}{f'[{chr(44).join(places)}]' if places else ''} = 0")
    lines += [f"s.{name} = s.printed_{name}" for name in game.settings if name != "max_rounds"]
    lines += [f"for i in range(s.card_count): s.{name}[i] = s.printed_{name}[i]" for name in game.columns]
    return rule(_written(lines))


@rule
def _nothing(s: KitState, outcome: Any = None) -> None:
    pass


@rule
def _forget(s: KitState) -> None:
    for p in range(s.players):
        for i in range(MAX_NOTES):
            s._notes[p, i] = 0


def _dealing(dealt: int) -> tuple[Any, Any]:
    @rule
    def deal(s: Any) -> None:
        for p in range(s.players):
            for i in range(dealt):
                s.hand[p, i] = s.first_hands[p, i] = draw(s)

    @rule
    def count_deal(s: Any, outcome: Any) -> None:
        for p in range(s.players):
            outcome.opening[p, 0] = NO_CARD
            for i in range(dealt):
                outcome.opening[p, 1 + i] = card = s.first_hands[p, i]
                first = 1
                for j in range(i):
                    first &= s.first_hands[p, j] != card
                s.dealt_count[card] += first
                s.dealt_wins[card] += first * (p == s.winner)

    return (deal, count_deal) if dealt else (_nothing, _nothing)


def _marking(curve: str, players: Any) -> Any:
    value_of = rule(_written(["def value_of(s, p):", f"return s.{curve or 'bot_of'}[p]"]))

    @rule
    def mark_round(s: KitState) -> None:
        for p in range(players(s) if rarely(s.marks_at) else 0):
            mark(s, s.round_number, p, 0, value_of(s, p))
        if s.round_number <= CURVE_ROUNDS:
            s.curve_games[s.round_number - 1] += 1
            for p in range(players(s)):
                s.curve_sum[s.round_number - 1, p] += value_of(s, p)

    return mark_round if curve else _nothing


def _kernel(game: Declared) -> Any:
    players = rule(
        _written(["def players(s):", f"return {game.players[0] if len(game.players) == 1 else 's.players'}"])
    )
    clear, (deal, count_deal), mark_round = _clearing(game), _dealing(game.dealt), _marking(game.curve, players)
    has_cards = bool(game.columns)
    own_start, turn, end_round = (game.hooks.get(name, _nothing) for name in ("start", "turn", "end_round"))
    lines = [
        f"if abs(s.{name}) > {MAX_VALUE}: raise ValueError({f'{_TOO_LARGE}, and {name} has not'!r})"
        for name in game.measures
    ]
    lines += [f"outcome.{name} = s.{name}" for name in game.measures]
    count_measures = rule(_written(["def count_measures(s, outcome):", "pass", *lines]))

    @rule
    def start(s: KitState) -> None:
        clear(s)
        if rarely(s._remembers):
            _forget(s)
        s.cards_left, s.discard_count = s.fresh_count, 0
        for i in range(s.fresh_count):
            s.draw_pile[i] = s.fresh_cards[i]
        s.turn_number = 0
        next_turn(s)
        next_turn(s)
        restart(s, DECK, 0)
        deal(s)
        own_start(s)

    @rule
    def step(s: KitState) -> bool:
        """A player's turn, and after the last player's the end of the round."""
        if not s.over:
            next_turn(s)
            if has_cards:
                restart(s, DECK, s.turn_number)
            turn(s, s.seat)
            s.seat += 1
        if s.seat == players(s) and not s.over:
            end_round(s)
            if s.round_number >= s.max_rounds and not s.over:
                s.over, s.winner, s.ending = True, NOBODY, s.own_endings + 1
            if not s.over:
                mark_round(s)
                s.seat, s.round_number = 0, s.round_number + 1
        return not s.over

    @rule
    def count(s: KitState, outcome: Any) -> None:
        outcome.winner, outcome.ending, outcome.rounds = s.winner, s.ending, s.round_number
        mark_round(s)
        count_deal(s, outcome)
        count_measures(s, outcome)

    return kernel_of(start, step, count)


@cache
def machine_of(source: Source) -> Machine:
    game = declared_in(source)
    ours, stub = asking(game, source), actions.decide if game.decides else actions.choose
    vars(game.module).update({name: ours for name, value in vars(game.module).items() if value is stub})
    state, outcome = _layouts(game)
    return OwnMachine(source.name, _kernel(game), state, outcome, "plain", source)
