"""A designer's functions as a kernel, by the same loop as the bundled games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sim import kit
from sim.base.errors import refusal
from sim.compile.bits import call_back, rarely
from sim.compile.cache import compiled
from sim.compile.jit import SOURCE, rule
from sim.compile.layout import array, field_names
from sim.content.python_errors import explained
from sim.content.python_files import beside, module_of
from sim.content.source import Source
from sim.contract.machine import Machine, Outcome
from sim.core.dice import restart
from sim.core.log import mark
from sim.core.loop import kernel_of
from sim.kit.actions import CURVE_ROUNDS, DECK, MAX_CARDS, NO_CARD, NOBODY, KitState, draw, next_turn
from sim.kit.declaring import MAX_VALUE
from sim.kit.reading import Declared, bots_in, declared_in

_TOO_LARGE = f"a measure must stay within ±{MAX_VALUE:,}"


class OwnMachine(Machine):
    def __reduce__(self) -> tuple[Any, ...]:
        return machine_of, (self.source,)


def _written(lines: list[str], **names: Any) -> Any:
    """The one function that these lines define. numba cannot name a field by a variable, so such code is written."""
    names[SOURCE] = "\n    ".join(lines)
    exec(names[SOURCE], names)
    return next(reversed(names.values()))


def _layouts(game: Declared) -> tuple[Any, Any]:
    """What `--set` and the table give is kept as `printed_…`, so that the rules may change it within a game."""
    state = {name: array(np.dtype(held.kind), *held.shape) for name, held in game.state.items()}
    given = {name: array(np.int64) for name in game.settings if name != "max_rounds"}
    given |= {name: array(np.int64, MAX_CARDS) for name in game.columns}
    state |= given | {f"printed_{name}": field for name, field in given.items()}
    outcome = {name: array(np.int64) for name in game.measures}
    if game.dealt:
        state["hand"] = array(np.int64, game.players[-1], game.dealt)
        outcome["opening"] = array(np.int16, game.players[-1], 1 + game.dealt)
    return type("State", (KitState,), state), type("Outcome", (Outcome,), outcome)


def _clearing(game: Declared) -> Any:
    lines = ["def clear(s):", "s.over, s.seat, s.round_number = False, 0, 1"]
    for name, held in game.state.items():
        places = [f"i{axis}" for axis in range(len(held.shape))]
        lines += [f"{' ' * axis}for i{axis} in range({size}):" for axis, size in enumerate(held.shape)]
        lines.append(f"{' ' * len(places)}s.{name}{f'[{chr(44).join(places)}]' * bool(places)} = 0")
    lines += [f"s.{name} = s.printed_{name}" for name in game.settings if name != "max_rounds"]
    lines += [f"for i in range(s.card_count): s.{name}[i] = s.printed_{name}[i]" for name in game.columns]
    return rule(_written(lines))


def _asking(function: Callable[..., Any], parameters: str, given: str, result: str) -> Any:
    given = ", ".join(given.split(", ")[: function.__code__.co_argcount])
    return beside(function, f"def ask({parameters}): return {result}(0 | bot({given}))")


def _choosing(game: Declared) -> Any:
    """The file's own bots are compiled in. Any other is a callback."""
    bots = [_asking(function, "s, p, question", "s, p, question", "") for function in game.bots.values()]
    lines = [
        "def choose(s, p, question=0):",
        "if p < 0 or p >= s.players: raise ValueError('only a player can choose, counted from 0')",
        *(f"if s.bot_of[p] == {i}: return bot{i}(s, p, question)" for i in range(len(bots))),
        "if s.bot_of[p] < 0: raise ValueError('there is no bot to ask. Mark a function with @bot')",
        f"return int(call_back(s, s._callback_address[s.bot_of[p] - {len(bots)}], question << 8 | p))",
    ]
    return rule(_written(lines, call_back=call_back, **{f"bot{i}": one for i, one in enumerate(bots)}))


def _give_choose(names: dict[str, Any], choose: Any) -> None:
    for name, value in names.items():
        if value is kit.choose:
            names[name] = choose


@rule
def _nothing(s: KitState, outcome: Any = None) -> None:
    pass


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
    _give_choose(vars(game.module), _choosing(game))
    state, outcome = _layouts(game)
    return OwnMachine(source.name, _kernel(game), state, outcome, "plain", source)


@dataclass(frozen=True)
class OwnBot:
    """A callback: the one bot in a file of its own."""

    source: Source

    @property
    def identity(self) -> str:
        return f"{self.source.digest} for {self.source.game and self.source.game.digest}"

    def function(self) -> Callable[[Any, int], float]:
        return _callback(self.source)

    def address(self, state: type) -> int:
        with explained([self.source], field_names(state)):
            return compiled(self.source.name, _callback(self.source), (state,), "plain")


@cache
def _callback(source: Source) -> Any:
    if len(bots := bots_in(module_of(source))) != 1:
        raise refusal(source.path, f"has {len(bots)} functions marked @bot. A bot's own file has just one.")
    return _asking(next(iter(bots.values())), "s, at", "s, at & 255, at >> 8", "float")
