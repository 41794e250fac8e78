"""A bot's choices, made by the lines of its strategy file."""

from sim.bots.scripts import ANY_ACTION, AS_LIST, AS_SET, NO_LINE, line_finder, plain_conditions, ranker
from sim.bundled_games.brawl.kernel.blows import total_value
from sim.bundled_games.brawl.kernel.codes import (
    ATTACK_LINES,
    COIN,
    DEFENCE_LINES,
    FORCE_DEFENCE,
    INFLUENCE_LINES,
    KINDS,
    LUCK_DEFENCE,
    MAX_DICE,
    NOBODY,
    PAYER_LINES,
    SHAPES,
    SHAPES_BY_TARGET,
    TURN_LINES,
    Action,
    Question,
)
from sim.bundled_games.brawl.kernel.events import describe, look_from
from sim.bundled_games.brawl.kernel.fast_paths import UNSURE, hardest_attack
from sim.bundled_games.brawl.kernel.features import evaluate, whole
from sim.bundled_games.brawl.kernel.gangs import is_leader
from sim.bundled_games.brawl.kernel.shaping import apply_standing, begin_attack, shape_attack
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.targets import kind_of, list_attacks, target_of
from sim.compile.jit import routine, rule
from sim.core.decisions import decide, decide_unless_forced
from sim.core.dice import below, happens, pick_bit
from sim.core.expression_machine import NO_PROGRAM

_LOWEST = -(2**62)
_first_line = line_finder(plain_conditions(evaluate), happens, COIN)


@rule
def _consider(s: State, p: int, target: int) -> None:
    describe(s, 0, s.leader[p], target)
    look_from(s, p, s.leader[p], 0)


@rule
def _attack_score(s: State, p: int, lines: int, line: int, option: int) -> float:
    shape_attack(s, p, kind_of(option), target_of(option), False)
    _consider(s, p, s.target)
    return evaluate(s, s.line_amount[p, lines, line])


@rule
def _payer_score(s: State, p: int, lines: int, line: int, q: int) -> float:
    _consider(s, p, s.leader[q])
    return evaluate(s, s.line_amount[p, lines, line])


_best_attacks = ranker(_attack_score, AS_LIST)
_best_payers = ranker(_payer_score, AS_SET)


@rule
def _best_by_weights(s: State, p: int) -> int:
    """The best options, as a set of places. Unless an ability looks at the target, a kind has one value for all."""
    by_target = s.gang_listens[p] >> SHAPES_BY_TARGET
    # Options are listed kind by kind, and the value matters only between kinds.
    if kind_of(s.options[0]) != kind_of(s.options[s.option_count - 1]):
        for kind in range(KINDS):
            begin_attack(s, p, kind, s.leader[p])  # No ability that looks at the target is applied here.
            shaped_kinds = (s.gang_listens[p] >> SHAPES) & ~by_target
            if (shaped_kinds >> kind) & (s.rolled[kind] > 0):
                apply_standing(s, p, False)
            s.kind_score[kind] = s.weights[p, 0] * total_value(s)
    best = _LOWEST
    places = 0
    for i in range(s.option_count):
        kind = kind_of(s.options[i])
        target = target_of(s.options[i])
        score = s.kind_score[kind]
        if (by_target >> kind) & 1:
            shape_attack(s, p, kind, target, False)
            score = s.weights[p, 0] * total_value(s)
        score += s.weights[p, 1] * is_leader(s, target) + s.weights[p, 2] * s.health[target]
        places = (places * (score <= best)) | int(score >= best) << i
        best = max(best, score)
    return places


@routine
def _keep_best_attacks(s: State, p: int) -> None:
    s.option_count = _best_attacks(s, p, ATTACK_LINES, s.option_count, 1)


@routine
def _choose_among_all(s: State, p: int) -> int:
    list_attacks(s, p)
    if s.option_count == 0:
        return NOBODY
    if s.scores_folded[p] and s.option_count < 64:
        place = pick_bit(s, COIN, _best_by_weights(s, p))
    else:
        _keep_best_attacks(s, p)
        place = below(s, COIN, s.option_count)
    s.attacking = False
    return s.options[place]


@rule
def quick_attack(s: State, p: int) -> int:
    """The option that the bot chooses among the legal attacks, or NOBODY if there is none."""
    option = hardest_attack(s, p) if s.hits_hardest[p] and not s.stepping else UNSURE
    if option == UNSURE:
        option = _choose_among_all(s, p)
    s.can_attack = option != NOBODY
    return option


@routine
def choose_attack(s: State, p: int) -> int:
    """One copy of it for all the rarer callers."""
    return quick_attack(s, p)


@rule
def _anything(s: State, p: int, lucky: bool, thirsty: bool) -> int:
    """Evenly among Luck, Beer and each attack."""
    list_attacks(s, p)
    drawn = below(s, COIN, int(lucky) + int(thirsty) + s.option_count)
    if lucky and drawn == 0:
        return Action.LUCK.value
    return Action.DRINK.value if thirsty and drawn == int(lucky) else Action.ATTACK.value


@rule
def _eye_attack(s: State, p: int) -> int:
    """Let the turn's lines see the attack that the bot would make."""
    option = choose_attack(s, p)
    if option != NOBODY:
        shape_attack(s, p, kind_of(option), target_of(option), False)
    _consider(s, p, s.target if option != NOBODY else NOBODY)
    return option


@routine
def choose_action(s: State, p: int, lucky: bool, thirsty: bool) -> tuple[int, int]:
    """B8: the action, and with it the mugs to drink, or the attack if one has been settled on (else NOBODY)."""
    option = NOBODY
    eyed = s.looks_at_attack[p]
    if eyed:
        option = _eye_attack(s, p)
    else:
        _consider(s, p, NOBODY)
    legal = ~(int(not lucky) << Action.LUCK.value | int(not thirsty) << Action.DRINK.value)
    i = NO_LINE
    while True:
        i = _first_line(s, p, TURN_LINES, legal, i + 1)
        if i == NO_LINE:
            break
        action = s.line_action[p, TURN_LINES, i]
        if action == Action.ANYTHING:
            action = _anything(s, p, lucky, thirsty)
            return action, MAX_DICE if action == Action.DRINK else NOBODY
        if action == Action.LUCK:
            return action, NOBODY
        if action == Action.DRINK:
            amount = s.line_amount[p, TURN_LINES, i]
            return action, MAX_DICE if amount == NO_PROGRAM else whole(s, amount)
        if not eyed:
            option = choose_attack(s, p)
            eyed = True
        if option != NOBODY:
            return Action.ATTACK.value, option
    # No line fits, and passing is forbidden, but that a sole Champion may leave the Beer.
    option = option if eyed else choose_attack(s, p)
    if option == NOBODY and lucky:
        return Action.LUCK.value, NOBODY
    if option == NOBODY and s.champions != 1 << p:
        return Action.DRINK.value, MAX_DICE
    return Action.ATTACK.value, option


@rule
def choose_payer(s: State, p: int, crowned: int) -> int:
    """B10: which of the other Champions pays for the Beer."""
    payer = pick_bit(s, COIN, _best_payers(s, p, PAYER_LINES, crowned, 0))
    return decide_unless_forced(s, p, Question.PAYER, crowned, payer)


@routine
def _first_action(s: State, lines: int, otherwise: int) -> int:
    line = _first_line(s, s.me, lines, ANY_ACTION, 0)
    return otherwise if line == NO_LINE else s.line_action[s.me, lines, line]


@rule
def wants_to_play(s: State) -> bool:
    return _first_action(s, INFLUENCE_LINES, Action.HOLD) == Action.PLAY


@rule
def choose_defence(s: State) -> int:
    card = s.my_card
    s.my_card = s.leader[s.me]
    action = _first_action(s, DEFENCE_LINES, Action.FORCE_DEFENCE)
    s.my_card = card
    scripted = FORCE_DEFENCE if action == Action.FORCE_DEFENCE else LUCK_DEFENCE
    return decide(s, s.me, Question.DEFENCE, 1 << FORCE_DEFENCE | 1 << LUCK_DEFENCE, scripted)
