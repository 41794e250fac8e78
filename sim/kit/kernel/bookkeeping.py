"""The parts of a kernel that go through a game's own fields: clearing them, charting them and measuring them."""

import math
from typing import Any, NamedTuple

from sim.compile.bits import rarely
from sim.compile.jit import rule
from sim.compile.unrolling import each, unrolled
from sim.contract.totals import OF, PER
from sim.core.log import mark
from sim.frontend.declarations.base_fields import CURVE_ROUNDS
from sim.frontend.declarations.basics import MAX_VALUE, NEVER
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.fighters import ABSENT
from sim.kit.kernel.layouts import measures_of, printed_name


def clearing(game: Declared) -> Any:
    """Return `clear(s)`, which gives each field the value that a game begins with."""
    state = {name: held for name, held in game.state.items() if not held.given}
    firsts = {name: NEVER if held.optional else 0 for name, held in state.items()}
    numbers = [(name, firsts[name]) for name, held in state.items() if not held.shape]
    numbers += [("phase", 0)] if game.phases else []
    arrays = [(name, firsts[name], math.prod(held.shape)) for name, held in state.items() if held.shape]
    changed = [(name, printed_name(game, name)) for name in sorted(game.changed)]
    settings = [pair for pair in changed if pair[0] in game.settings]
    given = [(*pair, math.prod(game.state[pair[0]].shape)) for pair in changed if pair[0] in game.state]
    widths = {name: column.width or 1 for name, column in game.columns.items()}
    columns = [(name, printed, widths[name]) for name, printed in changed if name in widths]

    @rule
    def clear(s: Any) -> None:
        for name, first in each(numbers):
            s[name] = first
        for name, first, size in each(arrays):
            for place in range(size):
                s[name].flat[place] = first
        for name, printed in each(settings):
            s[name] = s[printed]
        for name, printed, size in each(given):
            for place in range(size):
                s[name].flat[place] = s[printed].flat[place]
        for name, printed, width in each(columns):
            for place in range(s._numbered * width):
                s[name].flat[place] = s[printed].flat[place]

    return unrolled(clear)


def _charting_fighters(game: Declared) -> Any:
    name = game.curves[0]
    has_absent = ABSENT in game.state

    @rule
    def chart(s: Any) -> None:
        for i in range(s.fighters):
            if s.round_number and not (has_absent and s.absent[i]):
                mark(s, s.round_number, s.side[i], i - s.first_fighter[s.side[i]], s[name][i])
                if s.round_number <= CURVE_ROUNDS:
                    s.curve_sum[s.round_number - 1, i] += s[name][i]
                    s._curve_fighters[s.round_number - 1, i] += 1

    return unrolled(chart)


def charting(game: Declared) -> Any:
    """Return `chart(s)`, which adds the round that has ended to the curves."""
    if game.charts_fighters:
        return _charting_fighters(game)
    has_steps = game.has_steps
    curves = [(name, bool(game.state[name].shape)) for name in game.curves]
    first = curves[:1]
    later = [(place, *curve) for place, curve in enumerate(curves[1:])]

    @rule
    def chart(s: Any) -> None:
        if has_steps and not s.round_number:
            return
        for name, is_by_player in each(first):
            if rarely(s.marks_at):
                for p in range(s.players):
                    mark(s, s.round_number, p, 0, s[name][p] if is_by_player else s[name])
            if s.round_number > CURVE_ROUNDS:
                return
            s.curve_games[s.round_number - 1] += 1
            for p in range(s.players):
                s.curve_sum[s.round_number - 1, p] += s[name][p] if is_by_player else s[name]
        for place, name, is_by_player in each(later):
            for p in range(s.players):
                s._later_curves[place, s.round_number - 1, p] += s[name][p] if is_by_player else s[name]

    return unrolled(chart)


class _Measured(NamedTuple):
    """One number of a measure, with the fields of the outcome that it goes to."""

    field: str
    is_by_player: bool
    seat: int
    fault: str
    shown: str
    total: str
    happened: str
    total_of_all: str
    happened_of_all: str


def measuring(game: Declared) -> Any:
    """Return `measure(s, outcome)`."""
    shares_wins = game.shares_wins
    means = [(OF + name, PER + name) for name, held in game.measures.items() if held.each_player]
    measured = []
    for one in (one for one in measures_of(game) if one.spread):
        name = one.name.rpartition(".")[2]
        fault = f"a measure must stay within ±{MAX_VALUE:,}, and {name} has not"
        fault += ". It begins as NEVER, so set it before you add to it" if game.state[name].optional else ""
        places = (one.of, OF + one.spread, PER + one.spread, OF + name, PER + name)
        measured.append(_Measured(name, one.seat >= 0, one.seat, fault, *places))

    @rule
    def measure(s: Any, outcome: Any) -> None:
        if shares_wins:
            outcome._winners = s._winners
        if s._exploring:  # A solver keeps no measures, so there they hold anything.
            return
        for total, count in each(means):
            outcome[total] = outcome[count] = 0
        for one in each(measured):
            value = s[one.field][one.seat] if one.is_by_player else s[one.field]
            has_happened = value != NEVER and one.seat < s.players
            value *= has_happened
            if abs(value) > MAX_VALUE:
                raise ValueError(one.fault)
            outcome[one.shown] = outcome[one.total] = value
            outcome[one.happened] = has_happened
            if one.is_by_player:
                outcome[one.total_of_all] += value
                outcome[one.happened_of_all] += has_happened

    return unrolled(measure)
