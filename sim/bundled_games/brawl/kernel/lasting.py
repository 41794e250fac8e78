"""The list of effects that last some turns. `upkeep.py` carries them out.

One that is over stays listed until the next sweep, so that the cards which answer a poison's last wound still see it.
"""

from sim.bundled_games.brawl.kernel.codes import (
    AMOUNT,
    ANY_KIND,
    BEARER,
    COLUMNS,
    DEED,
    FRESH,
    MAX_LASTING,
    NOBODY,
    OWNER,
    SHAPES,
    SOURCE,
    TURNS_LEFT,
    Effect,
    Note,
)
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.log import note


@rule
def is_personal(effect: int) -> bool:
    """Wounds and healing are borne by a character, and all else by a gang."""
    return Effect.HURT <= effect <= Effect.HEAL


@rule
def is_bonus(effect: int) -> bool:
    return effect <= Effect.SKILL


@rule
def effect_of(s: State, i: int) -> int:
    return s.lasting_effect[s.lasting[i, DEED]]


@rule
def gang_under(s: State, i: int) -> int:
    """The gang in whose turns it acts."""
    return s.gang[s.lasting[i, BEARER]] if is_personal(effect_of(s, i)) else s.lasting[i, BEARER]


@rule
def goes_on(s: State, i: int) -> bool:
    return s.lasting[i, TURNS_LEFT] > 0 and not (is_personal(effect_of(s, i)) and s.health[s.lasting[i, BEARER]] == 0)


@routine
def find_lasting(s: State, f: int, bearer: int) -> int:
    """The place of the current card's effect `f` on this bearer, or NOBODY."""
    for i in range(s.lasting_count):
        if s.lasting[i, DEED] == f and s.lasting[i, SOURCE] == s.my_card and s.lasting[i, BEARER] == bearer:
            return i
    return NOBODY


@routine
def lay(s: State, f: int, bearer: int, amount: int) -> bool:
    """Begin the current card's effect `f`, or renew it. False if there is no room."""
    i = find_lasting(s, f, bearer)
    bonus = is_bonus(s.lasting_effect[f])
    if i == NOBODY:
        if s.lasting_count == MAX_LASTING:
            note(s, Note.NO_ROOM, 0, 0, 0, 0)
            return False
        i = s.lasting_count
        s.lasting_count += 1
    s.lasting[i, DEED] = f
    s.lasting[i, SOURCE] = s.my_card
    s.lasting[i, OWNER] = s.me
    s.lasting[i, BEARER] = bearer
    s.lasting[i, AMOUNT] = amount
    s.lasting[i, TURNS_LEFT] = s.effect_turns[f]
    too_late = s.turn_lost or (s.attacking and s.struck)
    s.lasting[i, FRESH] = bonus and too_late and s.order[s.turn] == bearer
    if bonus:
        s.gang_listens[bearer] |= ANY_KIND << SHAPES
    note(s, Note.LASTS, bearer, f, amount, s.effect_turns[f])
    return True


@routine
def has_bonus(s: State, p: int) -> bool:
    found = False
    for i in range(s.lasting_count):
        found |= is_bonus(effect_of(s, i)) and s.lasting[i, BEARER] == p
    return found


@routine
def poison_of(s: State, character: int) -> int:
    """What his lasting wounds take in a turn."""
    total = 0
    for i in range(s.lasting_count):
        if Effect.HURT <= effect_of(s, i) <= Effect.HURT_FOR_MANA and s.lasting[i, BEARER] == character:
            total += s.lasting[i, AMOUNT]
    return total


@routine
def wipe(s: State, character: int) -> None:
    """Clear a character's counters and effects. Places in the list are kept, since it may be being carried out."""
    s.counters[character] = 0
    for i in range(s.lasting_count):
        if is_personal(effect_of(s, i)) and s.lasting[i, BEARER] == character:
            s.lasting[i, AMOUNT] = s.lasting[i, TURNS_LEFT] = 0


@routine
def sweep(s: State) -> None:
    kept = 0
    for i in range(s.lasting_count):
        if goes_on(s, i):
            for column in range(COLUMNS):
                s.lasting[kept, column] = s.lasting[i, column]
            kept += 1
    s.lasting_count = kept
