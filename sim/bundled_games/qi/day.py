"""Q21 to Q23: the time between bouts."""

from sim.bots.solving.steps import COIN, TABLE
from sim.bundled_games.qi.bout import clear_bout
from sim.bundled_games.qi.fighters import can_attack, damage_level, is_harmed_bodily
from sim.bundled_games.qi.policy import ask, speak_for
from sim.bundled_games.qi.state import (
    ABSENT,
    AVOIDED,
    ENGAGE_LINES,
    FLED,
    FOUGHT,
    IN_BOUT,
    LIGHT,
    NO_BOUT,
    NOBODY_ABOUT,
    OVER_LIMIT,
    SPARRED,
    STARED,
    SURPRISE,
    SURPRISED,
    UNCONSCIOUS,
    WAITING,
    Engage,
    Note,
    State,
)
from sim.compile.bits import count_bits
from sim.compile.jit import routine, rule
from sim.core.dice import happens, pick_bit, roll
from sim.core.log import note


@rule
def _leave_for_canteen(s: State, i: int) -> None:
    if s.okami[i] and s.qi[i] == 0:
        s.away_until[i] = max(s.away_until[i], s.minute + s.canteen_minutes)
        note(s, Note.CANTEEN, i, s.away_until[i], 0, 0)


@routine
def _recover(s: State) -> None:
    """Q23: hunters rest, okami come back fed, and wounds heal."""
    for i in range(s.fighter_count):
        if s.okami[i] and s.qi[i] == 0 and s.minute >= s.away_until[i]:
            s.qi[i] = s.full_qi
        while not s.okami[i] and s.qi[i] < s.full_qi and s.minute >= s.resting_since[i] + s.rest_minutes:
            s.qi[i] += 1
            s.resting_since[i] += s.rest_minutes
        while s.wound[i] and s.minute >= s.healing_since[i] + s.healing_minutes:
            s.wound[i] -= 1
            s.healing_since[i] += s.healing_minutes


@rule
def _mark_qi(s: State) -> None:
    for i in range(s.fighter_count):
        s.qi_seen[s.side[i], s.minute // 60, s.qi[i]] += 1


@rule
def dawn(s: State) -> None:
    s.stage = WAITING
    s.minute = s.bouts_won[0] = s.bouts_won[1] = 0
    for i in range(s.fighter_count):
        s.bouts[i] = s.away_until[i] = s.resting_since[i] = s.healing_since[i] = 0
        _leave_for_canteen(s, i)
    _mark_qi(s)


@rule
def _turn_up(s: State, side: int) -> int:
    """One of those who are about, evenly, and each of the others by chance."""
    about = 0
    for i in range(s.side_from[side], s.side_from[side + 1]):
        about |= int(s.minute >= s.away_until[i]) << i
    met = 1 << pick_bit(s, COIN, about) if about else 0
    for i in range(s.side_from[side], s.side_from[side + 1]):
        if ((about & ~met) >> i) & 1 and happens(s, COIN, s.company_percent, 100):
            met |= 1 << i
    return met


@rule
def _opponents(s: State, met: int, i: int) -> int:
    seconds = count_bits(met >> s.side_from[1])
    return count_bits(met) - seconds if s.side[i] else seconds


@rule
def _will_initiate(s: State, side: int) -> bool:
    able = False
    for i in range(s.side_from[side], s.side_from[side + 1]):
        able |= s.out[i] == IN_BOUT and can_attack(s, i)
    s.initiator = side
    speak_for(s, side)
    return able and ask(s, side, ENGAGE_LINES, 0b11, 0, Engage.FIGHT) == Engage.FIGHT


@rule
def _meet(s: State) -> int:
    """Q22: a bout counts once for each opponent, and nobody may pass his limit."""
    firsts = _turn_up(s, 0)
    seconds = _turn_up(s, 1)
    if not (firsts and seconds):
        return NOBODY_ABOUT
    met = firsts | seconds
    clear_bout(s)
    for i in range(s.fighter_count):
        s.out[i] = IN_BOUT if (met >> i) & 1 else ABSENT
    for i in range(s.fighter_count):
        if (met >> i) & 1 and s.bouts[i] + _opponents(s, met, i) > s.max_bouts:
            return OVER_LIMIT
    asked = roll(s, TABLE, 2) - 1
    if not (_will_initiate(s, asked) or _will_initiate(s, 1 - asked)):
        return AVOIDED
    s.sparring = happens(s, TABLE, s.sparring_percent, 100)
    return SPARRED if s.sparring else FOUGHT


@rule
def wait(s: State) -> bool:
    """Let minutes pass until a bout begins. False when the day is over instead."""
    while s.minute < 60 * s.day_hours:
        meeting = happens(s, TABLE, s.encounters, 60 * s.day_hours)
        s.minute += 1
        if meeting or s.minute % 60 == 0:
            _recover(s)
        if s.minute % 60 == 0:
            _mark_qi(s)
        if meeting:
            outcome = _meet(s)
            note(s, Note.MEETING, s.minute, outcome, s.initiator, 0)
            if outcome == FOUGHT or outcome == SPARRED:
                _note_conditions(s)
                return True
            s.meetings[outcome] += 1
            s.stage = WAITING
    return False


@rule
def _note_conditions(s: State) -> None:
    for i in range(s.fighter_count):
        if s.out[i] != ABSENT:
            note(s, Note.CONDITION, i, s.qi[i], s.wound[i], s.bouts[i])


@rule
def _take_wound(s: State, i: int, level: int) -> None:
    """Wounds do not add up: the worse one stays."""
    if level >= s.wound[i]:
        s.wound[i] = level
        s.healing_since[i] = s.minute


@rule
def _feed(s: State, i: int) -> None:
    """Q23: an okami, on a hunter whom he has beaten 3:0 with at least one hit."""
    if not s.okami[i] or s.out[i] != IN_BOUT or s.score[i] < s.light_from or s.against[i]:
        return
    for t in range(s.fighter_count):
        if not s.okami[t] and (s.hit_by[t] >> i) & 1 and damage_level(s, t) == LIGHT and s.out[t] != FLED:
            s.qi[i] = s.full_qi
            _take_wound(s, t, min(s.feeding_harm, LIGHT))
            if s.feeding_harm == UNCONSCIOUS:
                s.away_until[t] = max(s.away_until[t], s.minute + s.unconscious_minutes)
            note(s, Note.FEEDS, i, t, 0, 0)
            return


@rule
def aftermath(s: State, ending: int, winner: int) -> None:
    """Q21, Q22: what a bout leaves behind. Sparring costs qi and a bout, and nothing else."""
    met = 0
    for i in range(s.fighter_count):
        met |= int(s.out[i] != ABSENT) << i
    for i in range(s.fighter_count):
        if s.spent[i]:
            s.qi[i] = max(0, s.qi[i] - s.spent[i])
            s.resting_since[i] = s.minute
        if (met >> i) & 1 and ending != NO_BOUT and ending != SURPRISE:
            s.bouts[i] += _opponents(s, met, i)
            s.away_until[i] = s.minute + s.minutes_apart
        if is_harmed_bodily(s, i) and not s.sparring:
            _take_wound(s, i, damage_level(s, i))
    for i in range(s.fighter_count):
        if (met >> i) & 1:
            if not s.sparring:
                _feed(s, i)
            _leave_for_canteen(s, i)
    kind = SPARRED if s.sparring else FOUGHT
    s.meetings[SURPRISED if ending == SURPRISE else STARED if ending == NO_BOUT else kind] += 1
    if winner >= 0 and not s.sparring:
        s.bouts_won[winner] += 1
    s.stage = WAITING
