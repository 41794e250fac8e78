"""The examples that have zones, beside the same rules and bots written with plain arrays, on one thread."""

import sim
from benchmarks.harness import HERE, report_ratios

TURNS, LEAST = 15, 2 / 3
# Each with its games, and the options of the example and of its plain twin.
TABLES = {
    "masquerade, 2 players": ("masquerade", 200_000, {}, {}),
    "masquerade, 4 players": ("masquerade", 100_000, {"set": {"players": 4}}, {"set": {"players": 4}}),
    "guilds": ("guilds", 20_000, {"players": ["money@libraries=1"] * 2}, {"set": {"libraries": 1}}),
}


def main() -> int:
    failed = 0
    for name, (game, games, *options) in TABLES.items():
        paths, turns = (HERE.parent / "docs" / "examples" / f"{game}.py", HERE / "plain_arrays" / f"{game}.py"), []
        for seed in range(TURNS):
            results = [
                sim.run(path, games, seed=seed, threads=1, **own) for path, own in zip(paths, options, strict=True)
            ]
            turns.append(
                {
                    key: games / one.timing["play_seconds"]
                    for key, one in zip((name, "plain arrays"), results, strict=True)
                }
            )
        failed |= report_ratios(turns, [(name, "plain arrays", LEAST)])
        rates = [result.players.win_rate[0] for result in results]
        gap = (rates[0] - rates[1]) / (2 * rates[0] * (1 - rates[0]) / games) ** 0.5
        print(f"{'':30} player 1 wins {rates[0]:.2%} and {rates[1]:.2%}, {gap:+.1f} errors apart")
        failed |= abs(gap) > 4
    return failed


if __name__ == "__main__":
    raise SystemExit(bool(main()))
