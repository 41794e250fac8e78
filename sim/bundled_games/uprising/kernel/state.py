"""The uprising's record. A fighter is a slot; a set of fighters is a bit mask."""

import numpy as np

from sim.bundled_games.uprising.kernel.codes import (
    CONDITIONS,
    CURVE_ROUNDS,
    MAX_CAST,
    MAX_DICE,
    MAX_ELEMENTS,
    MAX_FIGHTS,
    MAX_KNOWN,
    MAX_MOVES,
    MAX_SKILLS,
    MAX_WEIGHED,
    SKILLS,
    SLOTS,
    Count,
)
from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.core.lines import MAX_LINES, MAX_LISTS, Deciding

DRAW_BITS = 53
GUIDE_BITS = 7


@fields(Lasts.MATCH, Seen.BY_ALL)
class Numbers:
    """The settings that go into the record as they are."""

    success_from = number()
    base_damage = number()
    base_health = number()
    health_per_vitality = number()
    base_turns = number()
    status_margin = number()
    doom_margin = number()
    doom_turns = number()
    base_healing = number()
    healing_per_success = number()
    base_revival = number()
    poison_damage = number()
    petrify_defence = number()
    stat_step = number()
    great_margin = number()
    weapon_penalty = number()
    engaged_penalty = number()
    behind_bonus = number()
    doubling_penalty = number()
    break_points = number()
    break_wounds = number()
    wounds_per_limit = number()
    break_actions = number()
    courage_percent = number()
    story_tests = number()
    max_rounds = number()


@fields(Lasts.MATCH, Seen.BY_ALL)
class Odds:
    # For each number of dice: the draws from which there are more than k successes, and where a search may begin.
    at_most = array(np.int64, MAX_DICE + 1, MAX_DICE + 1)
    guide = array(np.uint8, MAX_DICE + 1, 1 << GUIDE_BITS)
    # For bots, by the attacker's dice and the defender's: the mean damage when halved, normal and doubled;
    # and the chances of a hit, of a skill or a lowered stat, of a status and of doom.
    damage_table = array(np.float32, MAX_WEIGHED + 1, MAX_WEIGHED + 1, 3)
    chance_table = array(np.float32, MAX_WEIGHED + 1, MAX_WEIGHED + 1, 4)


@fields(Lasts.MATCH, Seen.BY_ALL)
class Moves:
    """Each plain action, each spell as cast and as either potion, and each use of a skill."""

    move_effect = array(np.int8, MAX_MOVES)
    move_subject = array(np.int8, MAX_MOVES)  # A condition, a column of `affinity`, or the defence that is raised.
    move_stat = array(np.int8, MAX_MOVES)
    move_opposed = array(np.int8, MAX_MOVES)
    move_potion = array(np.int8, MAX_MOVES)  # Its dice, or 0 for what is no potion.
    move_deeds = array(np.int64, MAX_MOVES)


@fields(Lasts.MATCH, Seen.BY_ALL)
class Cast:
    """Player 1's party, and then the foes of each fight."""

    fight_count = number()
    takes_one_target = number()  # The set of players who may not use U11. Only a study has any.
    cast_from = array(np.int64, MAX_FIGHTS + 2)
    fight_start = array(np.int8, MAX_FIGHTS)
    cast_stats = array(np.int16, MAX_CAST, SKILLS)
    cast_virtues = array(np.int8, MAX_CAST, 3)
    cast_known_count = array(np.int8, MAX_CAST)
    cast_known = array(np.int16, MAX_CAST, MAX_KNOWN)
    cast_bonus = array(np.int16, MAX_CAST, MAX_KNOWN)  # The dice of a spell's further copies, or a skill's points.
    affinity = array(np.int8, MAX_CAST, 2, MAX_ELEMENTS + MAX_SKILLS)  # As he is, and petrified.


def _each_slot(*shape: int) -> np.ndarray:
    return array(np.int16 if shape else np.int64, SLOTS, *shape)


@fields(Lasts.GAME, Seen.BY_ALL)
class Fight:
    ending = number()
    winner = number()
    rounds = number()
    fight = number()
    round_number = number()
    turn = number()
    slot_count = number()
    order = _each_slot()
    order_key = array(np.int64, SLOTS, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)

    own = array(np.int64, 2)
    fighting_for = array(np.int64, 2)  # With those who were won over.
    standing = number()
    dead = number()
    hurt = number()
    distant = number()
    shaken = number()  # Those whose courage has been tested.
    having = array(np.int64, CONDITIONS)

    role = _each_slot()  # His place in the cast.
    side = _each_slot()
    stats = _each_slot(SKILLS)
    health = _each_slot()
    full_health = _each_slot()
    wounds = _each_slot()
    limit_points = _each_slot()
    calls = _each_slot()
    turns = _each_slot()
    conditions = _each_slot()
    lasts_until = _each_slot(CONDITIONS)  # The end of that one of his own turns.
    doomed_by = _each_slot()
    engaged_with = _each_slot()
    weapons_lost = _each_slot()
    known_count = _each_slot()
    known = _each_slot(MAX_KNOWN)  # His potions come last, one place each.
    bonus = _each_slot(MAX_KNOWN)
    potions = _each_slot()
    deeds = _each_slot()
    stance_stat = _each_slot()
    stance_dice = _each_slot()
    stance_defence = _each_slot(2)
    ward = _each_slot()
    guards = array(np.int64, SLOTS, 2)


@fields(Lasts.TURN, Seen.BY_ALL)
class Plan:
    """The action in mind: for each possible target the best of the fighter's moves, and what it is worth."""

    # Its condition asks about no target and no move.
    line_plain = array(np.int8, 2, MAX_LISTS, MAX_LINES, lasts=Lasts.MATCH, seen=Seen.BY_NOBODY)
    breaking = flag()
    best = _each_slot()
    worth = array(np.float64, SLOTS)
    weighed = number()  # The deed that those are for, with its possible targets.
    useful = number()
    fitting = number()  # Those of whom the last line's condition held.
    option = number()
    targets = number()


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class Tally:
    counts = array(np.int64, 2, len(Count))
    used = array(np.int64, 2, MAX_MOVES)
    aimed = array(np.int64, 2, MAX_MOVES)
    landed = array(np.int64, 2, MAX_MOVES)
    health_moved = array(np.int64, 2, MAX_MOVES)
    fights_fought = array(np.int64, MAX_FIGHTS)
    fights_won = array(np.int64, MAX_FIGHTS)
    fights_seen = array(np.int64, CURVE_ROUNDS + 1)
    # By round and player: health, full health, limit points, wounds towards a break, and fighters.
    curves = array(np.int64, CURVE_ROUNDS + 1, 2, 5)


class State(Deciding, Numbers, Odds, Moves, Cast, Fight, Plan, Tally):
    pass
