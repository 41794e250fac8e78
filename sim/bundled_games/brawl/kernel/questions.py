"""The legal moves of a turn, for a player who is asked or who picks at random.

Each function takes what his script would do, and gives what he decides.
"""

from sim.bundled_games.brawl.kernel.codes import HOLD, MAX_DICE, NOBODY, PASS, TAKE_BEER, TAKE_LUCK, Action, Question
from sim.bundled_games.brawl.kernel.policy import choose_attack
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.targets import list_attacks
from sim.compile.jit import routine, rule
from sim.core.decisions import OFFERED, decide, offer


@rule
def _offer_attacks(s: State, p: int) -> None:
    list_attacks(s, p)
    for i in range(s.option_count):
        offer(s, s.options[i])


@routine
def ask_action(s: State, p: int, lucky: bool, thirsty: bool, action: int, option: int) -> tuple[int, int]:
    """B8, when Luck or Beer is legal. The last two arguments and the result are as `choose_action` gives them."""
    if action == Action.ATTACK:
        scripted = choose_attack(s, p) if option == NOBODY else option
    else:
        scripted = TAKE_LUCK if action == Action.LUCK else TAKE_BEER
    if lucky:
        offer(s, TAKE_LUCK)
    if thirsty:
        offer(s, TAKE_BEER)
    _offer_attacks(s, p)
    if not lucky and s.option_count == 0 and s.champions == 1 << p:
        offer(s, PASS)
    move = decide(s, p, Question.TURN, OFFERED, scripted)
    if move == TAKE_LUCK:
        return Action.LUCK.value, NOBODY
    if move == TAKE_BEER:
        return Action.DRINK.value, option if move == scripted else MAX_DICE
    return Action.ATTACK.value, move


@routine
def ask_attack(s: State, p: int, question: int, option: int) -> int:
    """B8, B11: when attacks are all that is legal."""
    _offer_attacks(s, p)
    return decide(s, p, question, OFFERED, option)


@routine
def ask_to_play(s: State, p: int, a: int, plays: bool) -> bool:
    """B20: whether to play an influence for its ability `a`."""
    offer(s, a)
    offer(s, HOLD)
    return decide(s, p, Question.INFLUENCE, OFFERED, a if plays else HOLD) == a
