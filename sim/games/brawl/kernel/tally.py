"""Counting what the tables are made from."""

from sim.engine.jit import rule
from sim.games.brawl.kernel.codes import CURVE_MANA, CURVE_ROUNDS, MAX_DRAWS, NOBODY
from sim.games.brawl.kernel.state import BrawlOutcome, State


@rule
def count_attack(s: State, p: int) -> None:
    """Henchmen with a flat bonus are noted as helpers."""
    s.attacks_with[s.attacker, s.kind] += 1
    for i in range(s.henchman_count[p]):
        henchman = s.henchmen[p, i]
        s.attacks_with[henchman, s.kind] += 1
        s.helpers[s.helper_count], s.help_given[s.helper_count] = henchman, s.flat_bonus[henchman, s.kind]
        s.helper_count += s.flat_bonus[henchman, s.kind] > 0


@rule
def credit_damage(s: State, value: int, taken: int, prize: int) -> None:
    """The helpers get what the blow would not have taken without them; the leader gets the rest, and the prize."""
    alone, left = value, taken
    for i in range(s.helper_count):
        alone -= s.help_given[i]
        share = left - min(left, max(alone, 0))
        s.damage[s.helpers[i]] += share
        s.mana_brought[s.helpers[i]] += share
        left -= share
    s.damage[s.attacker] += left
    s.mana_brought[s.attacker] += left + prize


@rule
def mark_mana(s: State) -> None:
    if s.round_number <= CURVE_ROUNDS:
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
def count_game(s: State, outcome: BrawlOutcome) -> None:
    outcome.winner, outcome.ending, outcome.rounds, outcome.cut_short = s.winner, s.ending, s.round_number, s.chain_cut
    mark_mana(s)
    for p in range(s.players):
        won = int(p == s.winner)
        s.order_wins[s.first_place[p]] += won
        _count_deal(s, p)
        for i in range(MAX_DRAWS + 1):
            outcome.opening[p, i] = s.opening[p, i]
        for r in range(min(s.round_number, CURVE_ROUNDS)):
            s.mana_sum[r, won] += s.mana_trail[r, p]
            s.mana_seen[r, won, min(s.mana_trail[r, p], CURVE_MANA - 1)] += 1
