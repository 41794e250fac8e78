"""What comes before and after a turn, in a deck with effects that last or with skipped turns."""

from sim.bundled_games.brawl.kernel.blows import end_if_one_stands, heal
from sim.bundled_games.brawl.kernel.codes import (
    AMOUNT,
    BEARER,
    DEED,
    FRESH,
    OPEN,
    OWNER,
    SOURCE,
    TURNS_LEFT,
    WASTED_TURNS,
    Effect,
    Note,
)
from sim.bundled_games.brawl.kernel.effects import affect_gang, hurt
from sim.bundled_games.brawl.kernel.events import look_from
from sim.bundled_games.brawl.kernel.gangs import muster
from sim.bundled_games.brawl.kernel.lasting import effect_of, gang_under, goes_on, is_bonus, is_personal, sweep
from sim.bundled_games.brawl.kernel.responses import settle
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.log import note


@routine
def clear_upkeep(s: State) -> None:
    s.lasting_count = 0
    s.turn_lost = False
    for p in range(s.players):
        s.skips[p] = 0


@rule
def _culprit(s: State) -> int:
    """The current card while it is a henchman of the gang that it acted for, and otherwise that gang's leader."""
    for i in range(s.henchman_count[s.me]):
        if s.henchmen[s.me, i] == s.my_card:
            return s.my_card
    return s.leader[s.me]


@rule
def _act(s: State, i: int) -> None:
    effect = effect_of(s, i)
    bearer = s.lasting[i, BEARER]
    amount = s.lasting[i, AMOUNT]
    s.lasting[i, TURNS_LEFT] -= 1
    note(s, Note.ACTS, s.lasting[i, SOURCE], s.lasting[i, DEED], amount, s.lasting[i, TURNS_LEFT])
    look_from(s, s.lasting[i, OWNER], s.lasting[i, SOURCE], 0)
    if not is_personal(effect):
        affect_gang(s, effect, bearer, amount)
    elif effect == Effect.HEAL:
        heal(s, bearer, amount)
    else:
        hurt(s, _culprit(s), bearer, amount, effect == Effect.HURT_FOR_MANA)
        end_if_one_stands(s)


@routine
def open_turn(s: State, p: int) -> bool:
    """Lasting effects act, oldest first. Returns whether the gang then has its turn."""
    led = s.stands[p] != 0
    s.turn_lost = not led or s.skips[p] > 0
    for i in range(s.lasting_count):
        if s.ending == OPEN and gang_under(s, i) == p and goes_on(s, i) and not is_bonus(effect_of(s, i)):
            _act(s, i)
    settle(s)
    sweep(s)
    skipped = s.skips[p] > 0
    if skipped:
        s.skips[p] -= 1
    if not led:
        return s.ending == OPEN  # The turn that finds a leader is lost anyway, and counts as the skipped one.
    if s.ending == OPEN and s.stands[p]:
        if not skipped:
            return True
        note(s, Note.SKIPPED, p, 0, 0, 0)
    s.feel[WASTED_TURNS] += 1
    return False


@routine
def close_turn(s: State, p: int) -> None:
    """A bonus has had one of its turns, unless it came too late for this one."""
    s.turn_lost = False
    worn = False
    for i in range(s.lasting_count):
        if is_bonus(effect_of(s, i)) and s.lasting[i, BEARER] == p:
            s.lasting[i, TURNS_LEFT] -= 1 - s.lasting[i, FRESH]
            s.lasting[i, FRESH] = 0
            if s.lasting[i, TURNS_LEFT] == 0 and s.ending == OPEN:
                worn = True
                note(s, Note.WEARS_OFF, s.lasting[i, SOURCE], s.lasting[i, DEED], s.lasting[i, AMOUNT], 0)
    sweep(s)
    if worn:
        muster(s, p)
