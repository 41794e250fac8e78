"""`exact` beside 200,000 games and the last release for every bundled matchup, and `optimal` against every bot."""

from collections.abc import Iterator
from itertools import product
from math import sqrt
from typing import Any

from benchmarks.agreement import bound
from sim.base.errors import BadInput
from sim.frontend.languages.players import strategy_files
from sim.kit.bot_support.optimal import Solver
from sim.loading.prepare import prepare
from sim.running import runner
from tests.stored import released_odds

GAMES = 200_000
SWITCHES = {
    "pillar": [
        *({"sixth_face": face} for face in ("pipe", "fist", "tomahawk", "knives")),
        {"lost_tomahawk": "disarms"},
        {"pipe_vs_iron_fist": "peace"},
        {"master_knives_vs_both": "both"},
    ],
    "qi": [
        {"two_dice": "best"},
        {"after_a_hit": "hitter_first"},
        {"surprise_percent": 30, "initiator_shield_percent": 20, "target_shield_percent": 30},
    ],
}


def match_of(game: str, fighters: tuple[str, ...], bots: tuple[str, ...], rules: dict[str, Any]) -> Any:
    return prepare(game, None, rules, [f"{fighter}:{bot}" for fighter, bot in zip(fighters, bots, strict=True)])


def pairs(game: str) -> Iterator[tuple[str, ...]]:
    """All that can be seated: some fighters cannot go first."""
    usual = tuple(player.strategy for player in prepare(game).players)
    for pair in product([row.card.id for row in prepare(game).content.rows], repeat=2):
        try:
            match_of(game, pair, usual, {})
        except BadInput:
            continue
        yield pair


def cases(game: str) -> Iterator[Any]:
    """Each pair of fighters under each switch and with each bot on both sides; each pair of bots on one pair."""
    bots, seated = list(strategy_files(game)), list(pairs(game))
    usual = tuple(player.strategy for player in prepare(game).players)
    for pair in seated:
        yield from (match_of(game, pair, (bot, bot), {}) for bot in bots)
        yield from (match_of(game, pair, usual, rules) for rules in SWITCHES[game])
    yield from (match_of(game, seated[1], both, {}) for both in product(bots, repeat=2))


def gaps(match: Any, seed: int) -> Iterator[float]:
    """Of each player's wins and each ending, in standard errors. Those expected under 25 times are only bounded."""
    totals = runner.play(match.job(seed), range(GAMES), runner.Threads(2))
    chances = Solver(match).solve().chances.items()
    figures = [(0, p, totals.wins[p]) for p in (0, 1)]
    figures += [(1, code, totals.endings[code]) for code in range(len(match.game.endings))]
    for part, value, count in figures:
        chance = min(1, sum(weight for outcome, weight in chances if outcome[part] == value))
        if GAMES * min(chance, 1 - chance) >= 25:
            yield (count - GAMES * chance) / sqrt(GAMES * chance * (1 - chance))
        elif abs(count - GAMES * chance) > (30 if 1e-12 < chance < 1 - 1e-12 else 0.5):
            yield float("inf")


def best_gain_over_optimal(game: str) -> float:
    def edge(pair: tuple[str, ...], rules: dict[str, Any], *bots: str) -> float:
        first, second = Solver(match_of(game, pair, bots, rules)).solve().wins
        return first - second

    gains = []
    for pair, rules in product(pairs(game), [{}, SWITCHES[game][-1]]):
        value = edge(pair, rules, "optimal", "optimal")
        for bot in strategy_files(game).keys() - {"optimal"}:
            gains += [edge(pair, rules, bot, "optimal") - value, value - edge(pair, rules, "optimal", bot)]
    return max(gains)


def main() -> int:
    apart = max(map(released_odds.gap_in, released_odds.CASES))
    print(f"{len(released_odds.CASES):,} cases are within {apart:.1e} of the odds that e41d5ce gave", flush=True)
    failed = apart > 1e-9
    for game in SWITCHES:
        found = [list(gaps(match, seed)) for seed, match in enumerate(cases(game))]
        every = [gap for case in found for gap in case]
        widest, limit, gain = max(map(abs, every)), bound(len(every), 0.05), best_gain_over_optimal(game)
        spread = sqrt(sum(gap * gap for gap in every) / len(every))
        print(f"{game}: {len(found)} cases, {len(every)} figures. RMS gap {spread:.2f}, widest {widest:.2f}", end="")
        print(f" (limit {limit:.2f}). The most that any bot gains over optimal: {gain:.1e}", flush=True)
        failed |= widest > limit or gain > 1e-12
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
