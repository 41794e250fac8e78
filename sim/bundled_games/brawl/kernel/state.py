"""The brawl's record.

Cards are numbered through all decks, one number for each physical copy: adventurers, henchmen, influences.
Gangs are numbered as the players are.
"""

import numpy as np

from sim.bundled_games.brawl.kernel.codes import (
    COLUMNS,
    CURVE_MANA,
    CURVE_ROUNDS,
    KINDS,
    MAX_ABILITIES,
    MAX_ATTACK_DIE,
    MAX_CARDS,
    MAX_CHAIN,
    MAX_CHARACTERS,
    MAX_DECK,
    MAX_DRAWS,
    MAX_EFFECTS,
    MAX_GANGS,
    MAX_LABELS,
    MAX_LASTING,
    ROSTERS,
)
from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.core.expression_machine import Programs
from sim.core.lines import Lines
from sim.core.state import BaseState, Outcome
from sim.frontend.languages.card_text import MAX_CARD_ABILITIES


@fields(Lasts.MATCH, Seen.BY_ALL)
class Rules:
    """The fields of `Settings`, under the same names or as flags."""

    players = number()
    mana_to_win = number()
    max_rounds = number()
    opening_cards = number()
    replacement_cards = number()
    luck_cards = number()
    extra_tries = number()
    dice = number()
    luck_needs = number()
    beer_needs = number()
    dice_for_leader = number()
    attack_die = number()
    miss_up_to = number()
    critical_bonus = number()
    block_from = number()
    adventurer_blocks_on = number()
    henchman_blocks_on = number()
    claim_rounds = number()
    empty_gang_blocks = flag()
    shortfall_paid = flag()
    knockout_takes_damage = flag()
    claim_needs_mana = flag()
    # For so many dice showing these faces, how many there are of each symbol, a byte each.
    symbols = array(np.int64, 4, 216)
    # By the set of seats whose gangs have leaders, and one's own seat: the seat that is reached to the left and right.
    seat_reached = array(np.int8, 1 << MAX_GANGS, MAX_GANGS, 2)


@fields(Lasts.MATCH, Seen.BY_ALL)
class Cards:
    adventurer_count = number()
    character_count = number()
    card_count = number()
    ability_count = number()
    roster_room = number()  # One more than the abilities of all the copies.
    row = array(np.int16, MAX_CARDS)  # Copies share a row.
    vigor = array(np.int16, MAX_CHARACTERS)
    wisdom = array(np.int16, MAX_CHARACTERS)
    prize = array(np.int16, MAX_CHARACTERS)
    skill = array(np.int16, MAX_DECK)
    rank = array(np.int16, MAX_DECK)
    weak = array(np.int16, MAX_DECK, KINDS)
    strong = array(np.int16, MAX_DECK, KINDS)
    flat_bonus = array(np.int32, MAX_CARDS, KINDS + 1)
    relation = array(np.int8, MAX_DECK, MAX_CHARACTERS)
    faces_of_friends = array(np.int64, MAX_DECK)  # See `face_bit`.
    labelled = array(np.int64, MAX_LABELS, MAX_CARDS // 64 + 1)  # For each tag or id, a set of cards.
    deck_listens = number()  # All cards' `listens` together.
    listens = array(np.int64, MAX_CARDS)
    wakes = array(np.int64, MAX_CARDS)
    abilities_from = array(np.int16, MAX_CARDS)
    abilities_to = array(np.int16, MAX_CARDS)
    # The decks before they are dealt.
    first_leader = array(np.int16, MAX_GANGS)
    fresh_leader_count = number()
    fresh_leaders = array(np.int16, MAX_DECK)
    _ordered = number()  # One more than a card that the gangs take turns to be dealt, game by game; or 0.


@fields(Lasts.MATCH, Seen.BY_ALL)
class Abilities:
    trigger = array(np.int64, MAX_ABILITIES)
    trigger_details = array(np.int8, MAX_ABILITIES)  # A set of kinds of attack, or of defence.
    trigger_objects = array(np.int8, MAX_ABILITIES)
    roster_of = array(np.int8, MAX_ABILITIES)
    condition = array(np.int32, MAX_ABILITIES)
    chance = array(np.int16, MAX_ABILITIES, 2)
    waits = array(np.int8, MAX_ABILITIES)  # It is asked again if its condition fails, since the blow may yet change.
    once = array(np.int32, MAX_ABILITIES)  # Its bit in `spent`, or 0.
    does = array(np.int32, MAX_ABILITIES)  # A set of effects.
    effects_from = array(np.int16, MAX_ABILITIES + 1)
    effect = array(np.int8, MAX_EFFECTS)
    effect_who = array(np.int8, MAX_EFFECTS)
    effect_on_henchmen = array(np.int8, MAX_EFFECTS)
    effect_detail = array(np.int8, MAX_EFFECTS)  # A set of kinds of attack, or one defence.
    effect_amounts = array(np.int32, MAX_EFFECTS, 2)
    effect_turns = array(np.int16, MAX_EFFECTS)
    lasting_effect = array(np.int8, MAX_EFFECTS)  # What an effect that is LASTING does in each of its turns.
    chooses_among = array(np.int8, MAX_ABILITIES)  # 0 for an ability with no chosen target.
    lingers = flag()  # Some card has counters, an effect that lasts, or a skipped turn.
    lasting_room = number()


@fields(Lasts.MATCH, Seen.BY_NOBODY)
class Bots(Lines):
    looks_at_attack = array(np.int8, MAX_GANGS)
    heeds = array(np.int64, MAX_GANGS)  # The trigger bits at which the bot could play an influence.
    heeds_blows = array(np.int64, MAX_GANGS)
    looks_for_escape = array(np.int8, MAX_GANGS)
    # Simple scores fold into one sum, with a weight each for the attack's value, a leader, and his health.
    scores_folded = array(np.int8, MAX_GANGS)
    weights = array(np.int64, MAX_GANGS, 3)
    greedy = array(np.int8, MAX_GANGS)
    hits_hardest = array(np.int8, MAX_GANGS)
    worked_out = array(np.int8, MAX_DECK)  # 0 until his `bare_worth` is, and then -1 if he has a value below 0.
    bare_worth = array(np.int32, MAX_DECK, MAX_ATTACK_DIE + 2, KINDS)


@fields(Lasts.GAME, Seen.BY_ALL)
class InPlay:
    """What a player could point at."""

    ending = number()
    winner = number()
    round_number = number()
    turn = number()
    standing = number()
    claims_made = number()
    champions = number()  # A set of gangs.
    manned = number()  # The gangs that have henchmen.
    led_seats = number()
    reordered = flag()  # A leader has come since the turns were put in order.
    most_mana = number()
    rolled = array(np.int64, KINDS)
    beer = number()
    luck = number()
    ring = array(np.int8, MAX_GANGS)
    order = array(np.int8, MAX_GANGS)

    seat = array(np.int8, MAX_GANGS)
    place = array(np.int8, MAX_GANGS)  # In the order of turns.
    leader = array(np.int16, MAX_GANGS)  # The fallen one, in a leaderless gang.
    stands = array(np.int8, MAX_GANGS)
    precedence = array(np.int64, MAX_GANGS, seen=Seen.BY_NOBODY)
    mana = array(np.int64, MAX_GANGS)
    claim = array(np.int64, MAX_GANGS)  # Its place among the game's claims, or 0.
    claim_due = array(np.int64, MAX_GANGS)
    henchman_count = array(np.int16, MAX_GANGS)
    henchmen = array(np.int16, MAX_GANGS, MAX_DECK, used="players card_count")
    hand_count = array(np.int16, MAX_GANGS)
    hand = array(np.int16, MAX_GANGS, MAX_DECK, seen=Seen.BY_OWNER, used="players card_count")

    # The gang that the card is in, or was last in.
    gang = array(np.int8, MAX_CARDS, seen=Seen.BY_NOBODY, used="card_count")
    health = array(np.int16, MAX_CHARACTERS, used="card_count")
    # A card answers only events with a later serial than this.
    arrived = array(np.int64, MAX_CARDS, seen=Seen.BY_NOBODY, used="card_count")
    spent = array(np.int32, MAX_CHARACTERS, used="card_count")
    counters = array(np.int16, MAX_CHARACTERS, used="character_count")

    skips = array(np.int16, MAX_GANGS)  # The turns that a gang has yet to skip.
    turn_lost = flag()  # This one is skipped, or spent on a new leader. Kept only if the deck `lingers`.
    lasting_count = number()
    lasting = array(np.int16, MAX_LASTING, COLUMNS, used="lasting_room")

    leaders_left = number()
    cards_left = number()
    discard_count = number()
    discards_settled = number()  # Those that no pending event can be about.
    leader_deck = array(np.int16, MAX_DECK, seen=Seen.BY_NOBODY, used="card_count")
    brawl_deck = array(np.int16, 2 * MAX_DECK, seen=Seen.BY_NOBODY, used="card_count")
    discards = array(np.int16, 2 * MAX_DECK, used="card_count")


@fields(Lasts.GAME, Seen.BY_NOBODY)
class Sums:
    """Sums over a gang's cards, its hand included, kept up to date so that a turn pays only for what can fire."""

    gang_bonus = array(np.int32, MAX_GANGS, KINDS + 1)
    faces_in_gang = array(np.int64, MAX_GANGS)
    gang_listens = array(np.int64, MAX_GANGS)
    gang_wakes = array(np.int64, MAX_GANGS)
    anyone_listens = number()
    anyone_wakes = number()
    roster_count = array(np.int32, ROSTERS)
    rosters = array(np.int32, MAX_CHARACTERS * MAX_CARD_ABILITIES + 1, ROSTERS, used="roster_room")


@fields(Lasts.GAME, Seen.BY_ALL)
class Attack:
    """The attack that is being weighed or made."""

    began_rich = flag()
    can_attack = flag()
    attacking = flag()
    struck = flag()  # The blow has landed or failed, and only the cards that answer it are left.
    attacker = number()
    target = number()
    kind = number()
    attack_weak = number()
    attack_strong = number()
    attack_skill = number()
    attack_bonus = number()
    unblockable = flag()
    d20 = number()
    defence = number()
    # The cards that have raised this attack, who share the credit for its damage.
    helper_count = number()
    helpers = array(np.int16, MAX_CARDS, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)
    help_given = array(np.int64, MAX_CARDS, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)

    faces_in_reach = number()
    option_count = number()
    kind_score = array(np.int64, KINDS, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Events:
    """The queue of events that cards have yet to answer. Slot 0 stands for the attack or choice being weighed."""

    event_count = number(lasts=Lasts.GAME)
    chain_cut = flag(lasts=Lasts.GAME)
    event = array(np.int8, MAX_CHAIN + 1)
    event_subject = array(np.int16, MAX_CHAIN + 1)
    event_subject_gang = array(np.int8, MAX_CHAIN + 1)
    event_object = array(np.int16, MAX_CHAIN + 1)
    event_object_gang = array(np.int8, MAX_CHAIN + 1)
    event_detail = array(np.int8, MAX_CHAIN + 1)
    event_amount = array(np.int64, MAX_CHAIN + 1)
    # For an influence that was played: which, for which ability, in answer to which event, and whether in vain.
    event_card = array(np.int16, MAX_CHAIN + 1)
    event_ability = array(np.int16, MAX_CHAIN + 1)
    event_cause = array(np.int16, MAX_CHAIN + 1)
    event_cancelled = array(np.int8, MAX_CHAIN + 1)
    event_serial = array(np.int64, MAX_CHAIN + 1)
    serial = number(lasts=Lasts.GAME)
    # The serial of the event at which a bot's coin said no to this card.
    declined = array(np.int64, MAX_CARDS, lasts=Lasts.GAME, used="card_count")

    # Whose eyes an ability or a strategy is read with.
    me = number()
    my_card = number()
    my_event = number()
    my_ability = number()
    escapes = flag()
    chosen = number()  # The target of the ability under way, or NOBODY.

    listeners = array(np.int64, MAX_CHARACTERS * MAX_CARD_ABILITIES + 1)
    waiting_count = number(lasts=Lasts.GAME)
    waiting_event = number()
    waiting = array(np.int64, MAX_CHARACTERS * MAX_CARD_ABILITIES, used="waiting_count")
    victims = array(np.int16, MAX_CHARACTERS)
    aside = array(np.int16, MAX_DECK)
    homeless = array(np.int16, MAX_DRAWS + 1)


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class Tally:
    """Counts over many games. Those by card are kept at the card's own number, but `dealt` at its row."""

    dealt = array(np.int64, MAX_CARDS, lasts=Lasts.TALLY)
    dealt_wins = array(np.int64, MAX_CARDS, lasts=Lasts.TALLY)
    _counts_replacements = flag(Lasts.MATCH)
    _replacements = array(np.int64, MAX_DECK, 2, lasts=Lasts.TALLY)  # By row, and by whether the gang went on to win.
    entered = array(np.int64, MAX_CARDS, used="card_count")
    played = array(np.int64, MAX_CARDS, used="card_count")
    knocked_out = array(np.int64, MAX_CARDS, used="card_count")
    damage = array(np.int64, MAX_CARDS, used="card_count")
    mana_brought = array(np.int64, MAX_CARDS, used="card_count")
    attacks_with = array(np.int64, MAX_CHARACTERS, KINDS, used="card_count")
    fired = array(np.int64, MAX_ABILITIES, used="ability_count")
    order_wins = array(np.int64, MAX_GANGS, lasts=Lasts.TALLY)
    # By round, and by whether the gang went on to win. The last bin holds all mana beyond it.
    mana_sum = array(np.int64, CURVE_ROUNDS, 2, lasts=Lasts.TALLY)
    mana_seen = array(np.int64, CURVE_ROUNDS, 2, CURVE_MANA, lasts=Lasts.TALLY)

    # A henchman's `attacks_with` is his gang's count here when he leaves it, less its count when he joined.
    gang_attacks = array(np.int64, MAX_GANGS, KINDS, lasts=Lasts.GAME)

    # This game's part in the above, held until the winner is known.
    opening = array(np.int16, MAX_GANGS, MAX_DRAWS + 1, lasts=Lasts.GAME)
    first_place = array(np.int8, MAX_GANGS, lasts=Lasts.GAME)
    mana_trail = array(np.int64, CURVE_ROUNDS, MAX_GANGS, lasts=Lasts.TALLY)
    champion_trail = array(np.int64, CURVE_ROUNDS, lasts=Lasts.TALLY)
    feel = array(np.int64, 3, lasts=Lasts.GAME)


@fields(Lasts.TURN, Seen.BY_NOBODY)
class RolloutFields:
    """The fields in which `search` deals again and guesses who is ahead."""

    gang_worth = array(np.float64, MAX_GANGS)
    unseen = array(np.int8, MAX_CARDS)
    hidden_count = array(np.int64, MAX_GANGS)
    # For dealing again: unseen cards by where they lie, the same as a set and as a list, and which each stands for.
    places = array(np.int16, MAX_CARDS + 1)
    pooled = array(np.int8, MAX_CARDS)
    pool = array(np.int16, MAX_CARDS + 1)
    becomes = array(np.int16, MAX_CARDS)


class State(BaseState, Programs, Rules, Cards, Abilities, Bots, InPlay, Sums, Attack, Events, Tally, RolloutFields):
    pass


class BrawlOutcome(Outcome):
    opening = array(np.int16, MAX_GANGS, MAX_DRAWS + 1)  # The rows that each gang drew in B2, padded with -1.
    turns = array(np.int32)
    wasted_turns = array(np.int32)
    claims = array(np.int32)
    broken_claims = array(np.int32)
    lead_changes = array(np.int16)
    had_early_champion = array(np.int8)
    early_champion_won = array(np.int8)
    comeback = array(np.int8)
