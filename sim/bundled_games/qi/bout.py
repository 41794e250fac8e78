"""A bout from its opening to its score, a step at a time. A step that may end it returns the ending, or GOES_ON."""

from sim.bots.solving.steps import NOBODY, TABLE
from sim.bundled_games.qi.fighters import can_attack, declarer, has_declared, in_bout
from sim.bundled_games.qi.meetings import hit, roll_round
from sim.bundled_games.qi.policy import ask, name_opponent, speak_for
from sim.bundled_games.qi.state import (
    ABSENT,
    AGREEMENT,
    CONCEDED,
    CONCESSION,
    DECISION,
    DECLARE_LINES,
    DECLARING,
    FIGHTING,
    FLIGHT,
    IN_BOUT,
    NO_BOUT,
    OPENING,
    ORDER_LINES,
    ORDERING,
    ROLLING,
    STOP_LINES,
    STOPPING,
    SURPRISE,
    TARGET_LINES,
    Declare,
    Note,
    Order,
    State,
    Stop,
)
from sim.compile.bits import count_bits, lowest_bit
from sim.compile.jit import rule
from sim.core.decisions import decide_unless_forced, is_steered
from sim.core.dice import happens, roll
from sim.core.log import mark, note

GOES_ON = -1
_EITHER = 0b11


@rule
def clear_bout(s: State) -> None:
    s.stage = OPENING
    s.area_barred = 0
    s.round_number = s.phase = s.declared = s.first = s.holder = 0
    for i in range(s.fighter_count):
        s.action[i] = s.shield[i] = s.score[i] = s.against[i] = s.hits[i] = s.out[i] = s.spent[i] = s.hit_by[i] = 0


@rule
def present(s: State, side: int) -> int:
    """How many of a side began the bout."""
    count = 0
    for i in range(s.side_from[side], s.side_from[side + 1]):
        count += s.out[i] != ABSENT
    return count


@rule
def _is_one_against_one(s: State) -> bool:
    return present(s, 0) + present(s, 1) == 2


@rule
def _begin_declaring(s: State) -> None:
    s.phase = DECLARING
    s.rounds += 1
    note(s, Note.ROUND, s.round_number, 0, 0, 0)


@rule
def _raise_shields(s: State, side: int, percent: int) -> None:
    if happens(s, TABLE, percent, 100):
        for i in range(s.side_from[side], s.side_from[side + 1]):
            if s.out[i] == IN_BOUT and s.qi[i] > 0:
                s.shield[i] = 1
                note(s, Note.SHIELD, i, 0, 0, 0)


@rule
def _open(s: State) -> int:
    """Q9, Q10. A raised shield answers any surprise."""
    s.stage = FIGHTING
    s.round_number = 1
    s.first = s.initiator
    s.holder = s.initiator
    _raise_shields(s, s.initiator, s.initiator_shield_percent)
    _raise_shields(s, 1 - s.initiator, s.target_shield_percent)
    i = lowest_bit(in_bout(s, s.initiator))
    t = lowest_bit(in_bout(s, 1 - s.initiator))
    unready = _is_one_against_one(s) and not (s.sparring or s.shield[i] or s.shield[t])
    if unready and happens(s, TABLE, s.surprise_percent, 100):
        answered = happens(s, TABLE, s.answer_unseen_percent if (s.unseen >> i) & 1 else s.answer_percent, 100)
        note(s, Note.SURPRISE, i, t, answered, 0)
        if not answered:
            hit(s, i, t)
            s.score[i] = s.against[t] = s.spent[i] = 1
            return SURPRISE
    _begin_declaring(s)
    return GOES_ON


@rule
def _agree_to_stop(s: State) -> int:
    """Q14."""
    for side in range(2):
        speak_for(s, side)
        if ask(s, side, STOP_LINES, _EITHER, 0, Stop.CONTINUE) == Stop.CONTINUE:
            _begin_declaring(s)
            return GOES_ON
    return AGREEMENT


@rule
def _legal(s: State, i: int) -> int:
    """Q2, Q9, Q11, Q13, Q18, as a set."""
    if s.shield[i]:
        return 1 << Declare.DEFEND.value
    attacks = int(can_attack(s, i)) << Declare.ATTACK.value
    if attacks and s.senior[i] and not (s.area_barred >> i) & 1 and count_bits(in_bout(s, 1 - s.side[i])) > 1:
        attacks |= 1 << Declare.AREA.value
    if attacks and s.round_number == 1 and s.side[i] == s.initiator:
        return attacks
    return attacks | int(s.qi[i] > 0) << Declare.DEFEND.value | 1 << Declare.FLEE.value | 1 << Declare.CONCEDE.value


@rule
def _concede(s: State, i: int) -> int:
    """Q13: it counts as a hit in every round. When a whole side has conceded, the other has every round."""
    side = s.side[i]
    opponents = in_bout(s, 1 - s.side[i])
    conceded = 0
    s.out[i] = CONCEDED
    s.score[i] = 0
    s.against[i] = s.bout_rounds
    s.hits[i] = s.bout_rounds
    s.hit_by[i] |= opponents
    if in_bout(s, side):
        return GOES_ON
    for j in range(s.side_from[side], s.side_from[side + 1]):
        conceded += s.out[j] == CONCEDED
    for j in range(s.fighter_count):
        if (opponents >> j) & 1 and conceded == present(s, side):
            s.score[j] = s.bout_rounds
            s.against[j] = 0
    return CONCESSION


@rule
def _declare(s: State) -> int:
    """Q1, Q15: one fighter, aloud. A bot with no line that applies defends if it can, else attacks, else concedes."""
    i = declarer(s, s.declared)
    if s.out[i] == IN_BOUT:
        name_opponent(s, i)
        legal = _legal(s, i)
        # `optimal` weighs fleeing only when it has no qi to fight with.
        s.action[i] = ask(s, s.side[i], DECLARE_LINES, legal, _EITHER if s.qi[i] else legal, lowest_bit(legal))
        if is_steered(s, s.side[i]) and s.action[i] == Declare.ATTACK:
            s.target[i] = decide_unless_forced(s, s.side[i], TARGET_LINES, in_bout(s, 1 - s.side[i]), s.target[i])
        note(s, Note.DECLARES, i, s.action[i], s.target[i], 0)
        if s.action[i] == Declare.CONCEDE and _concede(s, i) != GOES_ON:
            _mark_scores(s)
            return CONCESSION
    s.declared += 1
    if s.declared == s.fighter_count:
        s.phase = ROLLING
    return GOES_ON


@rule
def _mark_scores(s: State) -> None:
    if s.marks_at:
        for i in range(s.fighter_count):
            if s.out[i] != ABSENT:
                mark(s, s.rounds, s.side[i], i - s.side_from[s.side[i]], s.score[i])


@rule
def _next_round(s: State, first: int) -> None:
    s.round_number = s.round_number + 1
    s.phase = STOPPING
    s.first = first


@rule
def _settle_order(s: State, catcher: int) -> None:
    """Q6, Q12, Q15: who declares first in the next round, or who is to choose."""
    scored = (s.won | s.tied) & ~s.lost
    seconds = count_bits(scored >> s.side_from[1])
    firsts = count_bits(scored) - seconds
    if catcher != NOBODY:
        s.holder = catcher
        _next_round(s, catcher)
    elif not _is_one_against_one(s):
        _next_round(s, s.first if firsts == seconds else int(seconds < firsts))
    elif s.tied and s.hitter_first:
        _next_round(s, s.first)
    elif s.won and s.hitter_first and s.action[lowest_bit(s.won)] == Declare.ATTACK:
        s.holder = s.side[lowest_bit(s.won)]
        _next_round(s, s.holder)
    else:
        if s.won:
            s.holder = s.side[lowest_bit(s.won)]
        elif not s.tied:
            s.holder = roll(s, TABLE, 2) - 1  # The higher of two d6, with ties rerolled, is a fair coin.
            note(s, Note.TOSS, s.holder, 0, 0, 0)
        s.phase = ORDERING


@rule
def _comes_to_blows(s: State) -> bool:
    """A concession counts as hits, so it makes a bout too."""
    found = False
    for i in range(s.fighter_count):
        found |= has_declared(s, i, Declare.ATTACK) or has_declared(s, i, Declare.AREA) or s.out[i] == CONCEDED
    return found


@rule
def _fight_round(s: State) -> int:
    if s.round_number == 1 and not _comes_to_blows(s):
        s.rounds -= 1
        for i in range(s.fighter_count):
            s.spent[i] = s.shield[i]  # Q9
        return NO_BOUT
    catcher = roll_round(s)
    for i in range(s.fighter_count):
        if s.out[i] != ABSENT:
            note(s, Note.SCORES, i, s.score[i], s.against[i], s.out[i])
    _mark_scores(s)
    if not (in_bout(s, 0) and in_bout(s, 1)):
        return FLIGHT
    if s.round_number == s.bout_rounds:
        return DECISION
    if s.interruption_percent and happens(s, TABLE, s.interruption_percent, 100):  # Q14
        note(s, Note.INTERRUPTED, 0, 0, 0, 0)
        return DECISION
    _settle_order(s, catcher)
    s.declared = 0
    for i in range(s.fighter_count):
        s.action[i] = s.shield[i] = 0
    return GOES_ON


@rule
def _choose_order(s: State) -> None:
    speak_for(s, s.holder)
    choice = ask(s, s.holder, ORDER_LINES, _EITHER, _EITHER, Order.SECOND)
    note(s, Note.ORDER, s.holder, choice, 0, 0)
    _next_round(s, s.holder if choice == Order.FIRST else 1 - s.holder)


@rule
def step_bout(s: State) -> int:
    if s.stage == OPENING:
        return _open(s)
    if s.phase == STOPPING:
        return _agree_to_stop(s)
    if s.phase == DECLARING:
        return _declare(s)
    if s.phase == ROLLING:
        return _fight_round(s)
    _choose_order(s)
    return GOES_ON


@rule
def bout_winner(s: State) -> int:
    """Q7, Q12, Q20: the side with the higher mean of for less against, unless none of it stayed."""
    margin = 0
    for i in range(s.fighter_count):
        margin += (s.score[i] - s.against[i]) * present(s, 1 - s.side[i]) * (1 - 2 * s.side[i])
    ahead = int(margin < 0)
    return ahead if margin != 0 and in_bout(s, ahead) else NOBODY
