"""The numbers that stand for things in the kernel, and the sizes of its tables."""

from enum import IntEnum

MAX_GANGS = 8
MAX_DECK = 1000
MAX_CHARACTERS = 2 * MAX_DECK
MAX_CARDS = 3 * MAX_DECK
MAX_ABILITIES = 8192
MAX_EFFECTS = 16384
MAX_LABELS = 4096
MAX_DICE = 12
MAX_ATTACK_DIE = 100
MAX_DRAWS = 6
MAX_AMOUNT = 999
MAX_CHAIN = 200
MAX_LASTING = 200
CURVE_ROUNDS = 200
CURVE_MANA = 256
EARLY_ROUND = 3

NOBODY = -1
OPEN = -1

# What a d6 can show. The first three are the kinds of attack.
PUNCH, CHAIR, FORCE, BEER, LUCK = range(5)
KINDS = 3
SKILL = KINDS  # A fourth column of flat bonuses.
ANY_KIND = 0b111

# Random streams.
DEAL, SEATS, TABLE, CHANCE, COIN, TIES = range(6)

CLAIM, LAST_STANDING, DRAW, UNFINISHED = range(4)
NO_DEFENCE, FORCE_DEFENCE, LUCK_DEFENCE = range(3)

# Counts that go into a game's outcome.
TURNS, WASTED_TURNS, BROKEN_CLAIMS = range(3)

# Bits of `relation`: how an adventurer stands to another character.
FRIEND = 1
AT_ODDS = 2


class Event(IntEnum):
    """Something that a subject does, perhaps to an object."""

    TURN = 0
    ATTACK = 1
    DEFENCE = 2
    HIT = 3
    AFTER_ATTACK = 4
    HURT = 5
    KNOCKOUT = 6
    JOIN = 7
    BEER = 8
    LUCK = 9
    CLAIM = 10
    ROUND_END = 11
    INFLUENCE = 12
    STANDING = 13  # No event: the ability shapes attacks for as long as its card is in play.


# A card's part in an event, as a bit: its gang is the subject, it is the object, the object is in its gang,
# or the subject is another gang. Event e owns bits 4e to 4e + 3 of a `listens` mask.
OWN = 1
ITSELF = 2
MATE = 4
RIVAL = 8
# Six more bits: a standing ability needs working out for a kind of attack; and for each target.
SHAPES = 52
SHAPES_BY_TARGET = 55

# Attacks are the commonest event, so they are sifted further. A `wakes` mask has 16 bits for each of the four
# parts: one for each kind of attack and each of these classes, the last three of which are blows at a leader.
MISS, ON_HENCHMAN, HARMLESS, DANGEROUS, LETHAL = range(5)
BLOWS = 5

# Rosters: one for each event, the same again for influences, then one for each gang's standing abilities.
IN_HAND = 13
STANDING_ROSTERS = 2 * IN_HAND
ROSTERS = STANDING_ROSTERS + MAX_GANGS

# Which objects a trigger cares for.
LEADERS = 1
HENCHMEN = 2
# With those, whom a player may choose: in his own gang, and in the others.
ALLIES = 4
ENEMIES = 8

# The columns of `lasting`: the effect's number, its card, the gang that the card acted for, the character or gang that
# bears it, and so on. A bonus is fresh if it came too late for its gang's present turn.
COLUMNS = 7
DEED, SOURCE, OWNER, BEARER, AMOUNT, TURNS_LEFT, FRESH = range(COLUMNS)


class Who(IntEnum):
    SELF = 0
    LEADER = 1
    ATTACKER = 2
    TARGET = 3
    RIVAL = 4
    LEFT = 5
    RIGHT = 6
    CHAMPION = 7
    WEAKEST = 8
    RIVALS = 9
    NEIGHBOURS = 10
    EVERYONE = 11
    CHOSEN = 12


class Effect(IntEnum):
    BONUS = 0
    SET_VALUES = 1
    SKILL = 2
    UNBLOCKABLE = 3
    REROLL = 4
    BLOCK = 5
    CANCEL = 6
    SPILL = 7
    HURT = 8
    HURT_FOR_MANA = 9
    HEAL = 10
    DESERT = 11
    GAIN = 12
    LOSE = 13
    STEAL_MANA = 14
    DRAW = 15
    DISCARD = 16
    STEAL_INFLUENCE = 17
    STEAL_HENCHMAN = 18
    SWAP_SEATS = 19
    GAIN_COUNTERS = 20
    LOSE_COUNTERS = 21
    SKIP = 22
    LASTING = 23  # Another effect, for some turns.


class Feature(IntEnum):
    # Of a character or his gang.
    HEALTH = 0
    VIGOR = 1
    WOUNDS = 2
    WISDOM = 3
    PRIZE = 4
    COUNTERS = 5
    POISON = 6
    MANA = 7
    HAND = 8
    HENCHMEN = 9
    LEAD = 10
    SKIPPING = 11
    POISONED = 12
    IS = 13
    WITH = 14
    COUNT = 15
    IS_LEADER = 16
    IS_HENCHMAN = 17
    IS_CHAMPION = 18
    IS_SOLE_CHAMPION = 19
    IS_CLAIMING = 20
    IS_WOUNDED = 21
    IS_FRIEND = 22
    IS_RIVAL = 23
    # Of the table.
    BEER = 24
    LUCK = 25
    ROUND = 26
    STANDING = 27
    MANA_TO_WIN = 28
    AMOUNT = 29
    CAN_CLAIM = 30
    # Of the attack under way.
    KIND = 31
    DICE = 32
    ROLL = 33
    DAMAGE = 34
    MISS = 35
    WEAK = 36
    STRONG = 37
    LETHAL = 38
    DANGEROUS = 39
    BLOCKED = 40
    UNBLOCKABLE = 41
    # For bots.
    MEAN_VALUE = 42
    MEAN_DAMAGE = 43
    KNOCKOUT_CHANCE = 44
    CAN_ATTACK = 45
    ESCAPES = 46
    CARD_IS = 47
    CARD_DOES = 48
    HOLDING = 49
    ANSWERED_DAMAGE = 50


class Action(IntEnum):
    """What a line of a strategy says to do."""

    ATTACK = 0
    LUCK = 1
    DRINK = 2
    ANYTHING = 3
    HOLD = 4
    PLAY = 5
    FORCE_DEFENCE = 6
    LUCK_DEFENCE = 7


# The lists of a strategy.
TURN_LINES, ATTACK_LINES, PAYER_LINES, INFLUENCE_LINES, DEFENCE_LINES, CHOSEN_LINES = range(6)


class Question(IntEnum):
    TURN = 0
    ATTACK = 1  # After Luck or Beer.
    MUGS = 2
    PAYER = 3
    INFLUENCE = 4  # A move is the ability to play, or HOLD.
    DEFENCE = 5
    TARGET = 6  # A move is the character who is chosen.


# The moves of a turn, beside its attacks.
PASS = -1
TAKE_LUCK = -2
TAKE_BEER = -3
HOLD = -1


class Note(IntEnum):
    """A line of the log from which a replay is told."""

    LEADER = 0
    HENCHMAN = 1
    INFLUENCE = 2
    REFUSED = 3
    HOMELESS = 4
    RESHUFFLE = 5
    NO_CARD = 6
    NO_LEADER = 7
    SEAT = 8
    TURN = 9
    DICE = 10
    BANK = 11
    LUCK = 12
    DRINK = 13
    NO_ATTACK = 14
    ATTACK = 15
    D20 = 16
    CALLED_OFF = 17
    VALUE = 18
    BLOCK_ROLL = 19
    BLOCKED = 20
    WOUND = 21
    KNOCKOUT = 22
    HEAL = 23
    MANA = 24
    CLAIM = 25
    CLAIM_VOID = 26
    ABILITY = 27
    CHANCE = 28
    PLAY = 29
    CANCELLED = 30
    DISCARD = 31
    STEAL_INFLUENCE = 32
    LEAVES = 33
    SWAP = 34
    SPILL = 35
    CHAIN_CUT = 36
    ROUND_END = 37
    STANDINGS = 38
    COUNTERS = 39
    LASTS = 40
    ACTS = 41
    WEARS_OFF = 42
    NO_ROOM = 43
    MUST_SKIP = 44
    SKIPPED = 45
    CHOICE = 46
