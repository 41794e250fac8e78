"""Limits, and the numbers that stand for things in the record."""

from enum import IntEnum

MAX_PARTY = 16
MAX_FIGHTS = 8
SLOTS = 2 * MAX_PARTY
MAX_CAST = MAX_PARTY * (1 + MAX_FIGHTS)
MAX_SPELLS = 200
MAX_ELEMENTS = 32
MAX_SKILLS = 32
MAX_STAT = 50
# What one fighter may have, and room for them all with his plain moves and some loot.
OWN_SPELLS = 24
OWN_POTIONS = 12
OWN_SKILLS = 6
MAX_KNOWN = 62
MAX_DICE = 200  # More than the limits on stats and settings allow in a roll.
MAX_WEIGHED = 40  # Bots weigh larger rolls as if they were this size.
CURVE_ROUNDS = 100

NOBODY = -1
OPEN, WIPEOUT, ROUT, DRAW, UNFINISHED = range(-1, 4)
TABLE, COIN, FATE, VIRTUE, ORDER = range(5)
ACTION_LINES, FOE_LINES, ALLY_LINES, STANCE_LINES, GUARD_LINES, LIMIT_LINES = range(6)
NEAR, ENGAGED, DISTANT = range(3)
COURAGE, COMPASSION, CONVICTION = range(3)

# The first six can be raised and lowered, and for that black magic goes with white. A skill is SKILLS + its row.
SKILLS = 9
MELEE, RANGED, PHYSICAL_DEFENCE, MAGIC_DEFENCE, INITIATIVE, WHITE_MAGIC, BLACK_MAGIC, VITALITY, LIMIT = range(SKILLS)
CHANGEABLE = 6

# What lasts some turns. The statuses come first, in the order in which they are cleansed.
DOOM, PETRIFY, SLEEP, CONFUSION, SILENCE, BLIND, POISON, DISABLED, CALM, BEHIND, RAISED = range(11)
LOWERED = RAISED + CHANGEABLE
CONDITIONS = LOWERED + CHANGEABLE
STATUSES = (1 << DISABLED) - 1

# Twice the factor on an element's damage. A skill has only the first and NORMAL.
NO_EFFECT = 0
HALVED = 1
NORMAL = 2
DOUBLED = 4


class Effect(IntEnum):
    """What a move does.

    Those up to LOWER are attacks, which can be guarded. Up to CLEANSE they may take several targets.
    """

    MELEE = 0
    RANGED = 1
    ELEMENT = 2
    STATUS = 3
    LOWER = 4
    HEAL = 5
    REVIVE = 6
    RAISE = 7
    CLEANSE = 8
    STEAL = 9
    HACK = 10
    TAME = 11
    VANISH = 12
    FLEE = 13
    DEFEND = 14
    CLOSE = 15
    WITHDRAW = 16


class Deed(IntEnum):
    """What a line of a strategy can end in. Each stands for some of a fighter's moves."""

    ATTACK = 0
    MELEE = 1
    RANGED = 2
    ELEMENT = 3
    THROW = 4
    STATUS = 5
    DOOM = 6
    PETRIFY = 7
    SLEEP = 8
    CONFUSION = 9
    SILENCE = 10
    BLIND = 11
    POISON = 12
    LOWER = 13
    LOWER_MELEE = 14
    LOWER_RANGED = 15
    LOWER_PHYSICAL_DEFENCE = 16
    LOWER_MAGIC_DEFENCE = 17
    LOWER_INITIATIVE = 18
    LOWER_MAGIC = 19
    RAISE = 20
    RAISE_MELEE = 21
    RAISE_RANGED = 22
    RAISE_PHYSICAL_DEFENCE = 23
    RAISE_MAGIC_DEFENCE = 24
    RAISE_INITIATIVE = 25
    RAISE_MAGIC = 26
    HEAL = 27
    REVIVE = 28
    CLEANSE = 29
    STEAL = 30
    HACK = 31
    TAME = 32
    VANISH = 33
    FLEE = 34
    DEFEND_PHYSICAL = 35
    DEFEND_MAGIC = 36
    CLOSE = 37
    WITHDRAW = 38


PLAIN_MOVES = (Deed.MELEE, Deed.RANGED, Deed.DEFEND_PHYSICAL, Deed.DEFEND_MAGIC, Deed.CLOSE, Deed.WITHDRAW)
MAX_MOVES = len(PLAIN_MOVES) + 3 * MAX_SPELLS + 2 * MAX_SKILLS


class Stance(IntEnum):
    NONE = 0
    OFFENSIVE = 1
    PHYSICAL = 2
    MAGIC = 3


class Guard(IntEnum):
    FRONT = 0
    REAR = 1


class Limit(IntEnum):
    HOLD = 0
    CALL = 1


class Question(IntEnum):
    LIMIT = 0
    ACTION = 1
    TARGET = 2
    NEXT_TARGET = 3
    BLIND_TARGETS = 4
    STANCE = 5
    STANCE_SIZE = 6
    GUARD = 7


# Moves that stand beside the slots: to name several targets, and to name no more.
SEVERAL = NO_MORE = SLOTS


class Count(IntEnum):
    """What is tallied for each player, beside his moves."""

    ACTIONS = 0
    OFFENSIVE_STANCES = 1
    PHYSICAL_STANCES = 2
    MAGIC_STANCES = 3
    GUARDS_AT_THE_FRONT = 4
    GUARDS_AT_THE_REAR = 5
    BREAKS_BY_VIRTUE = 6
    BREAKS_BY_WOUNDS = 7
    BREAKS_CALLED = 8
    ATTACKS_TAKEN_FOR_AN_ALLY = 9
    ACTIONS_ON_SEVERAL_TARGETS = 10
    TURNS_LOST = 11
    DEATHS = 12
    DEATHS_BY_DOOM = 13
    FOES_WON_OVER = 14
    ITEMS_STOLEN = 15
    WEAPONS_STOLEN = 16


class Feature(IntEnum):
    """The stats and the conditions are in the order of their own numbers."""

    MELEE = 0
    RANGED = 1
    PHYSICAL_DEFENCE = 2
    MAGIC_DEFENCE = 3
    INITIATIVE = 4
    WHITE_MAGIC = 5
    BLACK_MAGIC = 6
    VITALITY = 7
    LIMIT = 8
    DOOMED = 9
    PETRIFIED = 10
    ASLEEP = 11
    CONFUSED = 12
    SILENCED = 13
    BLINDED = 14
    POISONED = 15
    DISABLED = 16
    CALM = 17
    BEHIND = 18
    HEALTH = 19
    HEALTH_SHARE = 20
    HELPLESS = 21
    STATUSES = 22
    ENGAGED = 23
    DISTANT = 24
    GUARDED = 25
    POTIONS = 26
    LIMIT_POINTS = 27
    CALLS = 28
    IS_SELF = 29
    ROUND = 30
    FIGHTS_LEFT = 31
    ALLIES = 32
    HURT_ALLIES = 33
    FALLEN_ALLIES = 34
    FOES = 35
    FOES_BEHIND = 36
    BREAKING = 37
    # These are about the move in mind.
    MEAN_DAMAGE = 38
    CHANCE = 39
    DICE = 40
    POTION = 41
    ATTACKING = 42


class Note(IntEnum):
    FIGHT = 0
    ROUND = 1
    TURN = 2
    LIMIT_BREAK = 3
    STANCE = 4
    MOVE = 5
    GUARDS = 6
    COVERS = 7
    DEFENCE = 8
    DAMAGE = 9
    HEALED = 10
    FALLS = 11
    GAINS = 12
    LOSES = 13
    VIRTUE = 14
    STOLEN = 15
    DISARMED = 16
    WON_OVER = 17
    LEAVES = 18
    CLOSES = 19
    FIGHT_WON = 20
    UNAFFECTED = 21
