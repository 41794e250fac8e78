"""One gang's turn."""

from sim.bundled_games.brawl.kernel.attack import attack
from sim.bundled_games.brawl.kernel.blows import heal, take_mana
from sim.bundled_games.brawl.kernel.codes import (
    BEER,
    KINDS,
    LUCK,
    MAX_DICE,
    NOBODY,
    OPEN,
    TABLE,
    WASTED_TURNS,
    Action,
    Event,
    Note,
    Question,
)
from sim.bundled_games.brawl.kernel.decks import draw_cards
from sim.bundled_games.brawl.kernel.events import announce, announce_on
from sim.bundled_games.brawl.kernel.fast_paths import greedy_action
from sim.bundled_games.brawl.kernel.policy import choose_action, choose_payer, quick_attack
from sim.bundled_games.brawl.kernel.questions import ask_action, ask_attack
from sim.bundled_games.brawl.kernel.responses import settle
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.targets import kind_of, target_of
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.core.decisions import decide_unless_forced, is_steered
from sim.core.dice import shake, take_unscripted, three_dice
from sim.core.log import note


@routine
def _roll_in_threes(s: State, free: int) -> int:
    shown = 0
    for group in range((s.dice + 2) // 3):
        if group == 2:
            shake(s, TABLE)
        used = min(max(free - 3 * group, 0), 3)
        faces = three_dice(s, TABLE, used)
        note(s, Note.DICE, faces, used, 0, 0)
        shown += s.symbols[used, faces]
    return shown


@rule
def _roll_free_dice(s: State) -> None:
    """B7: Beer and Luck go to the bank, and stay there until someone rolls all six."""
    free = s.dice - s.beer - s.luck
    shake(s, TABLE)  # The d20 and the block roll come from this word too.
    if rarely(s.stepping | (s.dice != 6)):
        shown = _roll_in_threes(s, free)
    else:
        shown = s.symbols[min(free, 3), take_unscripted(s, TABLE, 216)]
        shown += s.symbols[max(free - 3, 0), take_unscripted(s, TABLE, 216)]
    for kind in range(KINDS):
        s.rolled[kind] = (shown >> (8 * kind)) & 255
    s.beer += (shown >> (8 * BEER)) & 255
    s.luck += (shown >> (8 * LUCK)) & 255
    note(s, Note.BANK, s.beer, s.luck, 0, 0)


@rule
def _drink(s: State, p: int, mugs: int) -> None:
    """B10: another Champion pays what he can; a sole Champion pays in full himself; with none, it is free."""
    crowned = s.champions
    payer = NOBODY
    most = min(s.beer, s.mana[p]) if crowned == 1 << p else s.beer
    mugs = decide_unless_forced(s, p, Question.MUGS, (2 << most) - 2, min(max(mugs, 1), most))
    if crowned == 1 << p:
        payer = p
    elif crowned:
        payer = choose_payer(s, p, crowned & ~(1 << p))
    note(s, Note.DRINK, p, mugs, payer, 0)
    heal(s, s.leader[p], mugs)
    if payer != NOBODY:
        take_mana(s, payer, mugs)
    announce_on(s, Event.BEER, s.leader[p], s.leader[payer if payer != NOBODY else p], 0, mugs)


@rule
def _try_luck(s: State, p: int) -> None:
    """B9."""
    note(s, Note.LUCK, p, 0, 0, 0)
    draw_cards(s, p, s.luck_cards)
    announce(s, Event.LUCK, s.leader[p])


@rule
def _can_go_on(s: State, p: int) -> bool:
    return s.stands[p] and s.ending == OPEN


@rule
def take_turn(s: State, p: int) -> None:
    """B8, B11: Luck, Beer or an attack; after Luck or Beer, all six dice again and an attack."""
    s.began_rich = s.mana[p] >= s.mana_to_win
    announce(s, Event.TURN, s.leader[p])
    settle(s)
    if not _can_go_on(s, p):
        return
    _roll_free_dice(s)
    lucky = s.luck >= s.luck_needs
    thirsty = s.beer >= s.beer_needs
    action = NOBODY
    option = NOBODY
    if lucky | thirsty:
        if s.greedy[p] and not s.stepping:
            action = greedy_action(s, p, lucky)
            option = MAX_DICE
        if action == NOBODY:
            action, option = choose_action(s, p, lucky, thirsty)
        s.attacking = False
        if is_steered(s, p):
            action, option = ask_action(s, p, lucky, thirsty, action, option)
        if action != Action.ATTACK:
            if action == Action.LUCK:
                _try_luck(s, p)
            else:
                _drink(s, p, option)
            settle(s)
            s.beer = 0
            s.luck = 0
            option = NOBODY
            if not _can_go_on(s, p):
                return
            _roll_free_dice(s)
    if option == NOBODY:
        option = quick_attack(s, p)
    if is_steered(s, p) and option != NOBODY and not ((lucky | thirsty) and action == Action.ATTACK):
        option = ask_attack(s, p, Question.ATTACK.value if lucky | thirsty else Question.TURN.value, option)
    if option == NOBODY:
        s.feel[WASTED_TURNS] += not (lucky | thirsty) or action == Action.ATTACK
        note(s, Note.NO_ATTACK, p, 0, 0, 0)
    else:
        attack(s, p, kind_of(option), target_of(option))
