"""The legal moves of a fighter's turn, for a player who is asked or who picks at random.

Each function takes what his script would do, and puts in its place what he decides.
"""

from sim.bundled_games.uprising.kernel.codes import BLIND, NO_MORE, NOBODY, SEVERAL, Effect, Question, Stance
from sim.bundled_games.uprising.kernel.fighters import allies_beside, has
from sim.bundled_games.uprising.kernel.moves import (
    effect_of,
    first_option,
    largest_stance,
    may_defend_fully,
    within_reach,
)
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.bits import count_bits, lowest_bit
from sim.compile.jit import routine, rule
from sim.core.decisions import OFFERED, decide, decide_unless_forced, offer


@rule
def _ask_count(s: State, i: int, reached: int, wanted: int) -> int:
    """U7: the blind say only how many they aim at. Returns a set of that size."""
    counts = (2 << count_bits(reached)) - 2
    return (1 << decide_unless_forced(s, s.side[i], Question.BLIND_TARGETS, counts, count_bits(wanted))) - 1


@routine
def _ask_target(s: State, i: int, question: int, legal: int, scripted: int) -> int:
    """The side that the move is meant for is listed first."""
    if not legal & (legal - 1):
        return lowest_bit(legal)
    helps = Effect.HEAL <= effect_of(s, i, s.option) <= Effect.CLEANSE
    meant = legal & (s.fighting_for[s.side[i] if helps else 1 - s.side[i]] | 1 << SEVERAL)
    others = legal & ~meant
    while meant:
        offer(s, lowest_bit(meant))
        meant &= meant - 1
    return decide(s, s.side[i], question, others, scripted)


@rule
def _ask_several(s: State, i: int, reached: int, wanted: int) -> int:
    """U11: two or more, one by one."""
    s.targets = 0
    while reached & ~s.targets:
        legal = (reached & ~s.targets) | int(count_bits(s.targets) > 1) << NO_MORE
        scripted = lowest_bit((wanted & ~s.targets) | 1 << NO_MORE)
        target = _ask_target(s, i, Question.NEXT_TARGET, legal, scripted)
        if target == NO_MORE:
            break
        s.targets |= 1 << target
    return s.targets


@rule
def _ask_targets(s: State, i: int, wanted: int) -> int:
    reached = within_reach(s, i, s.option)
    potion = s.move_potion[s.known[i, s.option]]
    spreads = effect_of(s, i, s.option) <= Effect.CLEANSE and not potion and count_bits(reached) > 1
    if has(s, i, BLIND):
        return _ask_count(s, i, reached, wanted) if spreads else 1
    scripted = SEVERAL if count_bits(wanted) > 1 else lowest_bit(wanted | 1 << SEVERAL)
    target = _ask_target(s, i, Question.TARGET, reached | int(spreads) << SEVERAL, scripted)
    return _ask_several(s, i, reached, wanted) if target == SEVERAL else 1 << target


@routine
def ask_action(s: State, i: int) -> None:
    """U8: any move that can reach someone. In a limit break he cannot defend fully, so there he may do nothing."""
    scripted = s.known[i, s.option] if s.targets else NOBODY
    wanted = s.targets
    for option in range(s.known_count[i]):
        if within_reach(s, i, option) and first_option(s, i, s.known[i, option]) == option:
            offer(s, s.known[i, option])
    if not may_defend_fully(s, i):
        offer(s, NOBODY)
    move = decide(s, s.side[i], Question.ACTION, OFFERED, scripted)
    s.targets = 0
    if move == NOBODY:
        return
    if move != scripted:
        s.option = first_option(s, i, move)
    s.targets = _ask_targets(s, i, wanted)
    if move != scripted or s.targets != wanted:
        # The script's stance lines are read next, and they look at the move in mind.
        s.other = s.other if move == scripted and has(s, i, BLIND) else lowest_bit(s.targets)
        s.best[s.other] = s.option


@routine
def ask_stance(s: State, i: int, stance: int, size: int) -> tuple[int, int]:
    """U10."""
    legal = 1 << Stance.NONE.value
    for kind in range(Stance.OFFENSIVE.value, Stance.MAGIC.value + 1):
        legal |= int(largest_stance(s, i, kind) > 0) << kind
    stance = decide_unless_forced(s, s.side[i], Question.STANCE, legal, stance if size else Stance.NONE.value)
    if stance == Stance.NONE:
        return stance, 0
    if largest_stance(s, i, stance) == 1:
        return stance, 1
    for n in range(1, largest_stance(s, i, stance) + 1):
        offer(s, n)
    return stance, decide(s, s.side[i], Question.STANCE_SIZE, OFFERED, size)


@routine
def ask_ward(s: State, i: int, ward: int, rear: int) -> tuple[int, int]:
    """U9. A move is twice the ward's slot, and 1 more for his rear."""
    wards = allies_beside(s, i)
    if not wards:
        return NOBODY, 0
    offer(s, NOBODY)
    while wards:
        offer(s, 2 * lowest_bit(wards))
        offer(s, 2 * lowest_bit(wards) + 1)
        wards &= wards - 1
    move = decide(s, s.side[i], Question.GUARD, OFFERED, NOBODY if ward == NOBODY else 2 * ward + rear)
    return move >> 1, move & 1
