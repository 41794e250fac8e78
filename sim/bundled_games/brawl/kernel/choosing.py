"""A target that the player chooses."""

from sim.bots.scripts import AS_LIST, ranker
from sim.bundled_games.brawl.kernel.codes import CHOSEN_LINES, COIN, NOBODY, Effect, Note, Question, Who
from sim.bundled_games.brawl.kernel.escapes import falls_after, is_doomed
from sim.bundled_games.brawl.kernel.events import describe, look_from
from sim.bundled_games.brawl.kernel.features import evaluate, whole
from sim.bundled_games.brawl.kernel.gangs import is_influence, is_leader
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.victims import list_candidates
from sim.compile.jit import routine, rule
from sim.core.decisions import OFFERED, decide, is_steered, offer
from sim.core.dice import below
from sim.core.log import note

_RICHEST = (1 << 30) - 1


@rule
def _saves_leader(s: State, candidate: int) -> bool:
    s.chosen = candidate
    leader = s.leader[s.me]
    return s.stands[s.me] != 0 and is_doomed(s, leader) and not falls_after(s, leader, s.my_ability)


@rule
def _score(s: State, p: int, lines: int, line: int, candidate: int) -> float:
    card = s.my_card
    e = s.my_event
    s.escapes = _saves_leader(s, candidate)
    describe(s, 0, s.leader[p], candidate)
    look_from(s, p, card if is_influence(s, card) else s.leader[p], 0)  # To a bot, `self` is its leader.
    score = evaluate(s, s.line_amount[p, lines, line])
    look_from(s, p, card, e)
    return score


_best_by_lines = ranker(_score, AS_LIST)


@rule
def _helps(effect: int, amount: int) -> bool:
    if effect == Effect.BONUS or effect == Effect.SKILL:
        return (amount > 0) == (effect == Effect.BONUS)
    return effect == Effect.HEAL or effect == Effect.GAIN or effect == Effect.DRAW or effect == Effect.GAIN_COUNTERS


@rule
def _matters_to(s: State, f: int, effect: int, candidate: int) -> bool:
    q = s.gang[candidate]
    if s.effect_on_henchmen[f] or effect == Effect.STEAL_HENCHMAN:
        return s.henchman_count[q] > 0
    if effect == Effect.DISCARD or effect == Effect.STEAL_INFLUENCE:
        return s.hand_count[q] > 0
    if effect == Effect.LOSE or effect == Effect.STEAL_MANA:
        return s.mana[q] > 0
    if effect == Effect.LOSE_COUNTERS:
        return s.counters[candidate] > 0
    if effect == Effect.SKIP:
        return s.skips[q] == 0
    if effect == Effect.HEAL:
        return s.health[candidate] < s.vigor[candidate]
    return effect != Effect.DESERT or not is_leader(s, candidate)


@routine
def _usual_worth(s: State, f: int, candidate: int) -> int:
    """How any bot ranks him for effect `f`: a row of reasons, each of which outweighs all the later ones.

    They are: an escape; help for its own gang or harm for another; that the effect matters to him; a knock-out, over
    all the turns of a poison; a leader; a claim; the most mana; and the least health.
    """
    effect = s.lasting_effect[f] if s.effect[f] == Effect.LASTING else s.effect[f]
    amount = whole(s, s.effect_amounts[f, 0])
    q = s.gang[candidate]
    leads = int(is_leader(s, candidate))
    helps = _helps(effect, amount)
    wounds = Effect.HURT <= effect <= Effect.HURT_FOR_MANA
    fitting = helps == (q == s.me)
    matters = _matters_to(s, f, effect, candidate)
    worth = int(_saves_leader(s, candidate)) << 2 | int(fitting) << 1 | int(matters == fitting)
    fells = wounds and not s.effect_on_henchmen[f] and amount * max(s.effect_turns[f], 1) >= s.health[candidate]
    stake = int(fells) << 2 | leads << 1 | int(s.claim[q] != 0)
    riches = min(s.mana[q], _RICHEST)
    frailty = 1023 - s.health[candidate]
    stake = stake << 40 | riches << 10 | frailty
    # One who must harm his own gang, or help another, does as little as he can.
    return (worth << 45) + (stake if fitting else -stake)


@rule
def _keep_usual(s: State, a: int, count: int) -> int:
    """The best of the options for the first effect that is aimed at the chosen one."""
    f = s.effects_from[a]
    while s.effect_who[f] != Who.CHOSEN:
        f += 1
    best = 0
    kept = 0
    for i in range(count):
        candidate = s.options[i]
        worth = _usual_worth(s, f, candidate)
        if kept == 0 or worth > best:
            best = worth
            kept = 0
        if worth == best:
            s.options[kept] = candidate
            kept += 1
    return kept


@routine
def choose_target(s: State, a: int) -> None:
    """Set `chosen` for the current card's ability `a`. The gang is not asked if there is only one to choose."""
    p = s.me
    count = list_candidates(s, a)
    chosen = s.options[0] if count else NOBODY
    if count > 1:
        s.my_ability = a
        if is_steered(s, p):
            for i in range(count):
                offer(s, s.options[i])
        tied = _keep_usual(s, a, _best_by_lines(s, p, CHOSEN_LINES, count, 1))
        chosen = decide(s, p, Question.TARGET, OFFERED, s.options[below(s, COIN, tied) if tied > 1 else 0])
    s.chosen = chosen
    note(s, Note.CHOICE, p, chosen, s.gang[max(chosen, 0)], 0)
