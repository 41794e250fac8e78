"""Whether the analyses keep their promises, over many seeds. Each part prints its figures, and may be named alone."""

import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path

import sim
from benchmarks.harness import HERE, PLAIN_DECK, identical_deck, judge, yardstick
from sim.loading.prepare import prepare

SEEDS = range(1200)
SCRIPTED = ["influence-asap"] * 4
MOVED = {"heracles.vigor": 13}
DUEL = {"players": ["winnetou:thrower", "winnetou:closer"], "set": {"shatterhand.copies": 0, "blade.copies": 0}}


def coverage() -> bool:
    exact = sim.exact("pillar", **DUEL).players.win_rate[0]
    change = {"laps": 2}
    gain = sim.exact("pillar", players=DUEL["players"], set=DUEL["set"] | change).players.win_rate[0] - exact

    def run(**size: object) -> float:
        rows = (sim.run("pillar", seed=seed, **DUEL, **size).players.iloc[0] for seed in SEEDS)
        return statistics.mean(int(row.low <= exact <= row.high) for row in rows)

    def compare(**size: object) -> float:
        tables = (
            sim.compare("pillar", change=change, strategies=[], seed=seed, **DUEL, **size).tables["changes"]
            for seed in SEEDS
        )
        rows = (table.set_index("metric").loc["player_1.win_rate"] for table in tables)
        return statistics.mean(int(row.low <= gain <= row.high) for row in rows)

    rates = {
        (f.__name__, *size): f(**dict([size])) for f in (run, compare) for size in (("games", 5000), ("precision", 1))
    }
    for name, rate in rates.items():
        print(f"{' '.join(map(str, name))}: {rate:.1%} of {len(SEEDS)} intervals cover the exact answer")
    return all(0.93 <= rate <= 0.98 for rate in rates.values())


def _false_findings(adventurers: int, henchmen: int, games: int, seeds: int) -> bool:
    """With no tolerance, so that any finding counts."""
    with tempfile.TemporaryDirectory() as deck:
        options = {"cards": identical_deck(deck, adventurers, henchmen), "players": SCRIPTED, "strategies": []}
        results = (sim.power("brawl", games, tolerance=0, seed=seed, **options) for seed in range(seeds))
        found = [len(result.tables["flags"]) + len(result.tables["combos"]) for result in results]
    size = f"{adventurers + henchmen} identical cards in {games:,} games"
    print(f"power on {size}: a finding in {sum(map(bool, found))} of {seeds} seeds", flush=True)
    return sum(map(bool, found)) <= 0.05 * seeds


def false_findings() -> bool:
    return _false_findings(50, 34, 10_000, 200)


def small_samples(seeds: int = 200) -> bool:
    """In a short run or a big deck, most pairs have only a few games."""
    sizes = ((6, 6, 30), (50, 34, 100), (50, 34, 300), (50, 34, 1000), (200, 200, 1000), (200, 200, 10_000))
    met = [_false_findings(*size, seeds) for size in sizes]
    return all(met)


def pairing() -> bool:
    """For every seventh adventurer."""
    met = True
    for deck in (PLAIN_DECK, None):
        base, ratios = sim.run("brawl", 50_000, cards=deck), {"mean_rounds": [], "player_1.win_rate": [], "his own": []}
        for card in (row.card for row in prepare("brawl", deck).content.rows_of("adventurers")[::7]):
            result = sim.compare(
                "brawl", 50_000, cards=deck, change={f"{card.id}.vigor": card.vigor + 1}, strategies=[]
            )
            changes, own = (
                result.tables["changes"].set_index("metric"),
                base.tables["cards"].set_index("id").loc[card.id],
            )
            alone = (
                base.mean_rounds_high - base.mean_rounds_low,
                base.players.high[0] - base.players.low[0],
                own.high - own.low,
            )
            for name, width in zip(ratios, alone, strict=True):
                row = changes.loc[f"{card.id}.win_rate" if name == "his own" else name]
                played = 1 + result.dealt_games / result.games * (name == "his own")
                ratios[name].append(played * (row.high - row.low) ** 2 / (2 * width**2))
        for name, found in ratios.items():
            spread = f"{statistics.median(found):.2f} ({min(found):.2f} to {max(found):.2f})"
            print(f"+1 vigor on the {'plain' if deck else 'bundled'} deck, {name}: {spread} of the games of two runs")
            met &= statistics.median(found) <= 0.25
    return met


def tuning() -> bool:
    folder, started = Path(tempfile.mkdtemp(), "tuned"), time.perf_counter()
    result = sim.tune("brawl", cards=PLAIN_DECK, players=["hit-hardest"] * 4, tolerance=2, out=folder)
    seconds, judged = time.perf_counter() - started, yardstick(3_000_000, 1, ["hit-hardest"] * 4, {}, folder)
    rates = [card["dealt_wins"] / card["dealt"] for card in judged["cards"] if card["id"].startswith("hero")]
    print(f"{result.finding}\nIt took {seconds:.0f} s. By the yardstick they win {min(rates):.2%} to {max(rates):.2%}")
    shutil.rmtree(folder.parent)
    # A count is no timing. Seeds differ by a few steps.
    verdict = judge("The steps of tune on the plain deck", result.steps, 120, is_most=True, slack=1.05)
    print(f"The target of 120 steps: {verdict}")
    return verdict != "MISSED" and seconds <= 600 and all(abs(rate - 0.25) <= 0.02 for rate in rates)


def skill() -> bool:
    field = ["hit-hardest"] * 3
    found = sim.exploit("brawl", players=["hit-hardest"])
    ahead = sim.run("brawl", 20_000, players=["lookahead", *field], seed=1).players.iloc[0]
    for name, row in (("exploit", found), ("lookahead", ahead)):
        print(f"{name} against three hit-hardest: {row.win_rate:.1%} ({row.low:.1%} to {row.high:.1%})")
    pairs = (
        ("junior-hunter", "junior-okami"),
        ("hothead", "warden"),
        ("warden", "senior-hunter"),
        ("senior-okami", "trickster"),
    )
    bots = ("reader", "always-attack", "always-defend", "protect-lead", "survivor", "gentle", "optimal")
    replies = [sim.exploit("qi", players=[f"{a}:always-attack", f"{b}:{bot}"]) for (a, b), bot in product(pairs, bots)]
    short = max(reply.best_reply - reply.win_rate for reply in replies)
    print(f"exploit in qi: at most {100 * short:.2f} points short of the exact best reply, in {len(replies)} bouts")
    return min(found.low, ahead.low) >= 0.3 and short <= 0.01


def gate() -> bool:
    """The bundled brawl's targets, on 100 seeds as it is, and on 100 with one adventurer 2 points past his band."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("balance.toml", "baseline.json"):
            shutil.copy(HERE.parent / "reports" / name, folder)
        options = {"targets": Path(folder, "balance.toml")}
        power = (
            sim.power("brawl", "2M", set=MOVED, players=SCRIPTED, strategies=[])
            .tables["power"]
            .set_index("id")
            .effect["heracles"]
        )
        usual: Counter[str] = Counter()
        for seed in range(100):
            usual[sim.gate("brawl", seed=seed, **options).status] += 1
            if usual.total() % 10 == 0:  # Each seed takes a minute or more.
                print(f"gate on unchanged content, after {usual.total()} seeds: {dict(usual)}", flush=True)
        # Only his band, at the share of false alarms that the brawl has among five games.
        options["targets"].write_text(f"false_alarms = 0.1\n[brawl]\ncard_power = {100 * power - 2}\n")
        moved = [sim.gate("brawl", seed=seed, set=MOVED, **options) for seed in range(100)]
    rows = (next(row for row in verdict.checks if row["check"] == "card_power.heracles") for verdict in moved)
    caught = sum(row["status"] == "failed" and "heracles.vigor" in row["sentence"] for row in rows)
    print(
        f"with Heracles at {100 * power:+.2f}, 2 points past his band, it fails and names him and his edit in {caught}"
    )
    return usual["failed"] <= 1 and usual["passed"] >= 95 and caught >= 95


def main() -> int:
    parts = [
        part
        for part in (coverage, false_findings, small_samples, pairing, tuning, skill, gate)
        if part.__name__ in (sys.argv[1:] or [part.__name__])
    ]
    missed = [part.__name__ for part in parts if not part()]
    print(f"MISSED: {', '.join(missed)}" if missed else "All met.")
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
