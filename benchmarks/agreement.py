"""Brawlsim against the C yardstick on the plain deck, for each table size, strategy and switch.

With --record, the yardstick's results are also stored for the tests, which then need no C compiler.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from math import sqrt
from statistics import NormalDist
from typing import Any

import sim
from benchmarks.harness import HERE, PLAIN_DECK, yardstick, yardstick_program

RECORDED = HERE / "yardstick" / "results.jsonl"
_SWITCHES = (
    {"empty_gang": "blocks"},
    {"prize_shortfall": "paid"},
    {"knockout_takes": "prize_and_damage"},
    {"claim_needs_mana": "true"},
    {"mana_to_win": "30"},
)
CASES = [
    *(([bot] * players, {}) for bot in ("hit-hardest", "random") for players in range(2, 9)),
    *(([bot] * 4, switch) for bot in ("hit-hardest", "random") for switch in _SWITCHES),
    (["hit-hardest", "random", "random", "hit-hardest", "random"], {}),
]


def _gap(k1: int, n1: int, k2: int, n2: int) -> float:
    pooled = (k1 + k2) / (n1 + n2)
    return (k1 / n1 - k2 / n2) / sqrt(pooled * (1 - pooled) * (1 / n1 + 1 / n2)) if 0 < pooled < 1 else 0.0


def gaps(ours: sim.Result, theirs: dict[str, Any]) -> dict[str, float]:
    """Each figure's difference, in standard errors."""
    n, m = ours.games, theirs["games"]
    error = sqrt(theirs["rounds_variance"] * (1 / n + 1 / m))
    found = {"mean rounds": (ours.mean_rounds - theirs["mean_rounds"]) / error}
    found |= {name: _gap(count, n, theirs["endings"].get(name, 0), m) for name, count in ours.endings.items()}
    found |= {f"player {p + 1}": _gap(ours.players.wins[p], n, wins, m) for p, wins in enumerate(theirs["wins"])}
    cards = ours.tables["cards"].set_index("id")
    for card in theirs["cards"]:
        row = cards.loc[card["id"]]
        found[card["id"]] = _gap(row.dealt_wins, row.dealt, card["dealt_wins"], card["dealt"])
    return found


def bound(comparisons: int, false_alarms: float) -> float:
    """The gap that chance alone exceeds, in any of so many comparisons, at most this often (Bonferroni)."""
    return NormalDist().inv_cdf(1 - false_alarms / 2 / comparisons)


def is_confirmed(players: list[str], switches: dict[str, str], name: str, games: int) -> bool:
    """A gap past the limit is tried again on fresh seeds with four times the games, where a real one would double."""
    fresh = len(CASES)
    ours = sim.run("brawl", 4 * games, players=players, cards=PLAIN_DECK, set=switches, seed=fresh)
    gap = gaps(ours, yardstick(4 * games, fresh, players, switches))[name]
    print(f"{name} at {len(players)} players, again with {4 * games:,} games: {gap:+.2f}")
    return abs(gap) > bound(1, 0.01)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    yardstick_program()
    every: list[float] = []
    figures = []
    recorded = []
    with ThreadPoolExecutor(1) as pool:
        for seed, (players, switches) in enumerate(CASES):
            theirs = pool.submit(yardstick, options.games, seed, players, switches)
            ours = sim.run("brawl", options.games, players=players, cards=PLAIN_DECK, set=switches, seed=seed)
            found = gaps(ours, theirs.result())
            worst = max(found, key=lambda name: abs(found[name]))
            rounds = f"rounds {ours.mean_rounds:.3f} and {theirs.result()['mean_rounds']:.3f}"
            table = f"{len(players)} x {'/'.join(dict.fromkeys(players))} {switches or ''}"
            print(f"{table:56} {rounds}, widest gap {found[worst]:+.2f} ({worst})", flush=True)
            every += [gap for gap in found.values() if gap]
            figures += [(gap, players, switches, name) for name, gap in found.items()]
            results = {key: value for key, value in theirs.result().items() if key != "seconds"}
            recorded.append(json.dumps({"players": players, "switches": switches, "seed": seed, **results}) + "\n")
    if options.record:
        RECORDED.write_text("".join(recorded))
    widest, limit = max(map(abs, every)), bound(len(every), 0.05)
    spread = sqrt(sum(gap * gap for gap in every) / len(every))
    print(f"{len(every)} figures. RMS gap {spread:.2f} (1 by chance), widest {widest:.2f} (limit {limit:.2f}).")
    return int(any(is_confirmed(*case, options.games) for gap, *case in figures if abs(gap) > limit))


if __name__ == "__main__":
    raise SystemExit(main())
