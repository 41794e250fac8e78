"""A chapter of fights from its start to its end (U8, U13), and the kernel that plays many."""

from sim.bundled_games.uprising.kernel.codes import (
    COIN,
    CONDITIONS,
    CURVE_ROUNDS,
    DISTANT,
    DRAW,
    ENGAGED,
    FATE,
    INITIATIVE,
    LIMIT,
    MAX_FIGHTS,
    NOBODY,
    OPEN,
    ORDER,
    ROUT,
    SKILLS,
    SLOTS,
    TABLE,
    UNFINISHED,
    VIRTUE,
    VITALITY,
    WIPEOUT,
    Note,
)
from sim.bundled_games.uprising.kernel.fighters import stand_down, stat_of, try_virtue
from sim.bundled_games.uprising.kernel.moves import list_deeds
from sim.bundled_games.uprising.kernel.state import State
from sim.bundled_games.uprising.kernel.turn import holds_out, take_turn
from sim.compile.jit import routine, rule
from sim.core.dice import below, restart
from sim.core.log import mark, note
from sim.core.loop import kernel_of
from sim.core.state import Outcome

_TIE_BITS = 40


@rule
def _point(s: State, slot: int) -> int:
    return (s.round_number * MAX_FIGHTS + s.fight) * (SLOTS + 1) + slot


@rule
def _restart_dice(s: State, slot: int) -> None:
    """Each turn has dice of its own, so that an edit which changes one turn leaves later rolls alone."""
    for stream in (TABLE, COIN, FATE, VIRTUE):
        restart(s, stream, _point(s, slot))


@rule
def _enter(s: State, i: int, role: int) -> None:
    """What a fighter carries through a chapter."""
    s.role[i] = role
    s.known_count[i] = s.cast_known_count[role]
    for stat in range(SKILLS):
        s.stats[i, stat] = s.cast_stats[role, stat]
    for option in range(s.known_count[i]):
        s.known[i, option] = s.cast_known[role, option]
        s.bonus[i, option] = s.cast_bonus[role, option]
    s.limit_points[i] = 0
    s.calls[i] = s.stats[i, LIMIT]
    s.full_health[i] = s.base_health + s.health_per_vitality * s.stats[i, VITALITY]
    list_deeds(s, i)


@rule
def _mark_curves(s: State) -> None:
    """One who has left the fight, or his side, has no health in it."""
    if s.marks_at and s.round_number:
        for i in range(s.slot_count):
            p = (s.own[1] >> i) & 1
            mark(s, s.rounds, p, i - p * s.cast_from[1], s.health[i] * (((s.standing & s.fighting_for[p]) >> i) & 1))
    if s.round_number > CURVE_ROUNDS:
        return
    s.fights_seen[s.round_number] += 1
    for i in range(s.slot_count):
        p = (s.own[1] >> i) & 1
        s.curves[s.round_number, p, 0] += s.health[i] * (((s.standing & s.fighting_for[p]) >> i) & 1)
        s.curves[s.round_number, p, 1] += s.full_health[i]
        s.curves[s.round_number, p, 2] += s.limit_points[i]
        s.curves[s.round_number, p, 3] += s.wounds[i]
        s.curves[s.round_number, p, 4] += 1


@routine
def _begin_round(s: State) -> None:
    """U8: falling initiative, with ties drawn anew. The dead keep a place, in case they are revived before it."""
    _mark_curves(s)
    s.round_number = s.round_number + 1
    s.rounds = s.rounds + 1
    s.turn = 0
    note(s, Note.ROUND, s.round_number, 0, 0, 0)
    restart(s, ORDER, _point(s, SLOTS))
    for i in range(s.slot_count):
        s.order_key[i] = (stat_of(s, i, INITIATIVE) << _TIE_BITS | below(s, ORDER, 1 << _TIE_BITS)) * SLOTS + i
    for i in range(s.slot_count):
        place = 0
        for j in range(s.slot_count):
            place += s.order_key[j] > s.order_key[i]
        s.order[place] = i


@routine
def _begin_fight(s: State) -> None:
    heroes = s.cast_from[1]
    first_foe = s.cast_from[s.fight + 1]
    s.slot_count = heroes + s.cast_from[s.fight + 2] - first_foe
    s.standing = (1 << s.slot_count) - 1
    start = s.fight_start[s.fight]
    s.own[0] = s.fighting_for[0] = (1 << heroes) - 1
    s.own[1] = s.fighting_for[1] = s.standing ^ s.own[0]
    s.dead = s.hurt = s.shaken = s.round_number = 0
    s.distant = s.standing * (start == DISTANT)
    for condition in range(CONDITIONS):
        s.having[condition] = 0
    for i in range(s.slot_count):
        if i >= heroes or s.fight == 0:
            _enter(s, i, i if i < heroes else first_foe + i - heroes)
        s.side[i] = int(i >= heroes)
        s.health[i] = s.full_health[i]
        s.wounds[i] = s.turns[i] = s.conditions[i] = s.weapons_lost[i] = s.guards[i, 0] = s.guards[i, 1] = 0
        s.engaged_with[i] = s.own[1 - s.side[i]] * (start == ENGAGED)
        stand_down(s, i)
    s.fights_fought[s.fight] += 1
    note(s, Note.FIGHT, s.fight, 0, 0, 0)
    _begin_round(s)


@routine
def _end_fight(s: State) -> None:
    """U13. Between fights each virtue is tested (U12)."""
    _mark_curves(s)
    winner = int(holds_out(s, 1))
    if holds_out(s, 0) == holds_out(s, 1):
        s.ending = UNFINISHED if winner else DRAW
        return
    s.fights_won[s.fight] += winner == 0
    if winner or s.fight == s.fight_count - 1:
        s.winner = winner
        s.ending = ROUT if s.own[1 - winner] & ~s.dead else WIPEOUT
        return
    note(s, Note.FIGHT_WON, 0, 0, 0, 0)
    s.fight = s.fight + 1
    s.round_number = 0
    _restart_dice(s, SLOTS)
    for i in range(s.cast_from[1]):
        for test in range(3 * s.story_tests):
            try_virtue(s, i, test % 3)


@rule
def _step(s: State) -> bool:
    """The start of a fight, or a turn."""
    if s.round_number == 0:
        _begin_fight(s)
        return True
    i = s.order[s.turn]
    s.turn += 1
    if (s.standing >> i) & 1:
        _restart_dice(s, i)
        take_turn(s, i)
    if not (holds_out(s, 0) and holds_out(s, 1)) or (s.turn == s.slot_count and s.round_number == s.max_rounds):
        _end_fight(s)
    elif s.turn == s.slot_count:
        _begin_round(s)
    return s.ending == OPEN


@rule
def _start(s: State) -> None:
    s.ending = OPEN
    s.winner = NOBODY
    s.rounds = 0
    s.fight = 0
    s.round_number = 0


@rule
def _count(s: State, outcome: Outcome) -> None:
    outcome.winner = s.winner
    outcome.ending = s.ending
    outcome.rounds = s.rounds


play = kernel_of(_start, _step, _count)
