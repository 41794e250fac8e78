"""Counting what the tables are made from."""

from sim.bundled_games.brawl.kernel.codes import (
    BROKEN_CLAIMS,
    CURVE_MANA,
    CURVE_ROUNDS,
    EARLY_ROUND,
    KINDS,
    MAX_DRAWS,
    NOBODY,
    TURNS,
    WASTED_TURNS,
)
from sim.bundled_games.brawl.kernel.state import BrawlOutcome, State
from sim.compile.jit import rule
from sim.core.log import mark


@rule
def count_attack(s: State, p: int) -> None:
    s.attacks_with[s.attacker, s.kind] += 1
    s.gang_attacks[p, s.kind] += 1


@rule
def count_service(s: State, p: int, henchman: int, sign: int) -> None:
    """Call with -1 when he joins, and 1 when he leaves or the game ends."""
    for kind in range(KINDS):
        s.attacks_with[henchman, kind] += sign * s.gang_attacks[p, kind]


@rule
def _credit(s: State, card: int, value: int, taken: int) -> int:
    """The card gets what a blow of only `value` would not have taken. Returns the rest."""
    rest = min(taken, max(value, 0))
    s.damage[card] += taken - rest
    s.mana_brought[card] += taken - rest
    return rest


@rule
def credit_damage(s: State, p: int, value: int, taken: int, prize: int) -> None:
    """Each card that raised the attack gets what the blow would not have taken without it; the leader, the rest."""
    for i in range(s.helper_count):
        value -= s.help_given[i]
        taken = _credit(s, s.helpers[i], value, taken)
    if s.gang_bonus[p, s.kind] > s.flat_bonus[s.attacker, s.kind]:
        for i in range(s.henchman_count[p]):
            value -= max(0, s.flat_bonus[s.henchmen[p, i], s.kind])
            taken = _credit(s, s.henchmen[p, i], value, taken)
    s.damage[s.attacker] += taken
    s.mana_brought[s.attacker] += taken + prize


@rule
def mark_mana(s: State) -> None:
    if s.marks_at:
        for p in range(s.players):
            mark(s, s.round_number, p, 0, s.mana[p])
    if s.round_number <= CURVE_ROUNDS:
        s.champion_trail[s.round_number - 1] = s.champions
        for p in range(s.players):
            s.mana_trail[s.round_number - 1, p] = s.mana[p]


@rule
def _count_deal(s: State, p: int) -> None:
    """A gang that drew two copies of a card counts once."""
    for i in range(s.opening_cards + 1):
        row = s.opening[p, i]
        first = row != NOBODY
        for j in range(1, i):
            first &= s.opening[p, j] != row
        if first:
            s.dealt[row] += 1
            s.dealt_wins[row] += p == s.winner


@rule
def _sole(champions: int) -> int:
    return champions * (champions & (champions - 1) == 0)


@rule
def _describe_feel(s: State, outcome: BrawlOutcome) -> None:
    rounds = min(s.round_number, CURVE_ROUNDS)
    leading = 0
    changes = 0
    for r in range(rounds):
        sole = _sole(s.champion_trail[r])
        changes += (sole != 0) & (leading != 0) & (sole != leading)
        if sole:
            leading = sole
    early = _sole(s.champion_trail[EARLY_ROUND - 1]) * (s.round_number > EARLY_ROUND)
    halfway = min((s.round_number - 1) // 2, CURVE_ROUNDS - 1)
    winner = max(s.winner, 0)
    last = s.winner != NOBODY
    for p in range(s.players):
        last &= (p == winner) | (s.mana_trail[halfway, p] > s.mana_trail[halfway, winner])
    outcome.lead_changes = changes
    outcome.comeback = last
    outcome.had_early_champion = early != 0
    outcome.early_champion_won = (s.winner != NOBODY) & (early == 1 << winner)
    outcome.turns = s.feel[TURNS]
    outcome.wasted_turns = s.feel[WASTED_TURNS]
    outcome.claims = s.claims_made
    outcome.broken_claims = s.feel[BROKEN_CLAIMS]


@rule
def count_game(s: State, outcome: BrawlOutcome) -> None:
    outcome.winner = s.winner
    outcome.ending = s.ending
    outcome.rounds = s.round_number
    outcome.cut_short = s.chain_cut
    mark_mana(s)
    _describe_feel(s, outcome)
    for i in range(s.leaders_left, (s.adventurer_count - s.players) * s._counts_replacements):
        s._replacements[s.row[s.leader_deck[i]], int(s.gang[s.leader_deck[i]] == s.winner)] += 1
    for p in range(s.players):
        won = int(p == s.winner)
        s.order_wins[s.first_place[p]] += won
        _count_deal(s, p)
        for i in range(s.henchman_count[p]):
            count_service(s, p, s.henchmen[p, i], 1)
        for i in range(MAX_DRAWS + 1):
            outcome.opening[p, i] = s.opening[p, i]
        for r in range(min(s.round_number, CURVE_ROUNDS)):
            s.mana_sum[r, won] += s.mana_trail[r, p]
            s.mana_seen[r, won, min(s.mana_trail[r, p], CURVE_MANA - 1)] += 1
