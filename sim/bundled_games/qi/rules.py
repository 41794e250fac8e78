"""The kernel: one bout, or a day of them."""

from sim.bots.solving.steps import NOBODY, explorable_kernel, finish
from sim.bundled_games.qi.bout import GOES_ON, bout_winner, clear_bout, step_bout
from sim.bundled_games.qi.day import aftermath, dawn, wait
from sim.bundled_games.qi.fighters import damage_level, is_harmed_bodily
from sim.bundled_games.qi.state import ABSENT, DAY, DRAW, NO_BOUT, WAITING, Note, State
from sim.compile.jit import routine, rule
from sim.core.log import note


@routine
def _count_bout(s: State) -> None:
    for i in range(s.fighter_count):
        if s.out[i] != ABSENT:
            s.scores[s.side[i], s.score[i], s.against[i]] += 1
            s.damage[s.side[i], damage_level(s, i), int(is_harmed_bodily(s, i))] += 1


@rule
def _end_bout(s: State, ending: int) -> None:
    winner = bout_winner(s)
    note(s, Note.BOUT_ENDS, ending, winner, 0, 0)
    for i in range(s.fighter_count):
        if s.out[i] != ABSENT and not s.sparring:
            note(s, Note.DAMAGE, i, damage_level(s, i), is_harmed_bodily(s, i), s.hits[i])
    if s.is_day:
        if not s.sparring and ending != NO_BOUT:
            _count_bout(s)
        aftermath(s, ending, winner)
        return
    # What no table needs is forgotten, so that ends which differ in nothing else are one.
    s.phase = s.declared = s.first = s.holder = 0
    for i in range(s.fighter_count):
        s.action[i] = s.shield[i] = 0
    finish(s, ending if winner != NOBODY or ending == NO_BOUT else DRAW, winner)


@routine
def _step(s: State) -> None:
    if s.stage != WAITING:
        ending = step_bout(s)
        if ending != GOES_ON:
            _end_bout(s, ending)
    elif not wait(s):
        lead = s.bouts_won[0] - s.bouts_won[1]
        finish(s, DAY if lead else DRAW, int(lead < 0) if lead else NOBODY)


@rule
def _clear(s: State) -> None:
    clear_bout(s)
    for i in range(s.fighter_count):
        s.qi[i] = s.first_qi[i]
        s.wound[i] = s.first_wound[i]
    if s.is_day:
        dawn(s)


@rule
def _count(s: State) -> None:
    if not s.is_day:
        _count_bout(s)


play = explorable_kernel(_clear, _step, _count)
