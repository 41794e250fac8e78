"""Whether `power` ranks cards rightly in each example that has them. Name some examples to run only those.

Beside one of its cards go a twin with more copies, one that is strictly better, and one that is far too good.
In `hearts` and `masquerade` the rules need just the cards that there are, so only their intervals are checked.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import sim
from benchmarks.harness import HERE, missed, report
from sim.base.notices import told_to

# `bids` is left out, since all its players hold the same cards.
# The sheet, the card, and the cells of the better card and of the plant.
CLONES = {
    "arena": ("fighters", "Leech", {"Vigour": 18}, {"Vigour": 40}),
    "barrow": ("cards", "Marsh Rat", {"Health": 2}, {"Attack": 6, "Health": 6}),
    "fete": ("cards", "Wild Rose", {"Points": 2}, {"Points": 12}),
    "guilds": ("cards", "Observatory", {"Points": 1}, {"Points": 12}),
    "harbour": ("cards", "Deckhand", {"Health": 2}, {"Attack": 7, "Health": 7}),
    "kiln": ("cards", "Red Kiln 1a", {"Points": 1}, {"Points": 5}),
    "siege": ("cards", "Smoke", {"Text": "all raiders get -3/-0"}, {"Text": "all raiders get -0/-9"}),
    "skirmish": ("cards", "Peasant", {"Attack": 3}, {"Attack": 9, "Armour": 9}),
}
GAMES = (*CLONES, "hearts", "masquerade")
SETTINGS = {"siege": {"first_gate": 2}}  # Or else `expert` always wins.
SEEDS = 40
SHORT_RUN = 4000


def add_rows(path: Path, column: str, card: str, edits: dict[str, dict[str, object]]) -> None:
    table = pd.read_csv(path, dtype=object)
    own = table[table[column] == card]
    added = [own.assign(**{column: name}, **cells) for name, cells in edits.items()]
    if "Qty" in table:
        added[0]["Qty"] = 2 * added[0]["Qty"].astype(int)
    pd.concat([table, *added]).to_csv(path, index=False)


def ranks(game: str) -> None:
    sheet, card, better, plant = CLONES[game]
    folder = Path(game, "cards", game)
    add_rows(folder / f"{sheet}.csv", "Name", card, {"Twin": {}, "Better": better, "Plant": plant})
    if (folder / "decks.csv").exists():
        add_rows(folder / "decks.csv", "Card", card, {"Twin": {}, "Better": {}, "Plant": {}})
    cards = (
        sim.power(f"{game}/{game}.py", 30_000, set=SETTINGS.get(game), strategies=[]).tables["power"].set_index("name")
    )
    reach = (cards.high - cards.low) / 2

    def lead(name: str) -> float:
        return (cards.effect[name] - cards.effect[card]) / np.hypot(reach[name], reach[card]) * 1.96

    report(f"{game}: the better card's lead, in standard errors", lead("Better"), -3, "{:+.1f}")
    report(f"{game}: the twin's distance, in standard errors", abs(lead("Twin")), 3, "{:.1f}", is_most=True)
    report(f"{game}: the plant is first, and flagged", cards.index[0] == "Plant" and cards.flagged.iloc[0], 1, "{:.0f}")


def covered(game: str) -> list[bool]:
    """Under `random`, which is quick and needs no training. The truth is from a run that is a hundred times as long."""
    path = f"{game}/{game}.py"
    options = {"players": ["random"] * len(sim.run(path, 1).players), "strategies": []}
    truth = sim.power(path, 100 * SHORT_RUN, seed=2**40, **options).tables["power"].set_index("id").effect
    rows = pd.concat(sim.power(path, SHORT_RUN, seed=seed, **options).tables["power"] for seed in range(SEEDS))
    hits = list(rows.id.map(truth).between(rows.low, rows.high))
    print(f"{game}: {np.mean(hits):.1%} of {len(hits):,} intervals cover the truth", flush=True)
    return hits


if __name__ == "__main__":
    shares = []
    with tempfile.TemporaryDirectory() as root, told_to(lambda text: None):
        os.chdir(root)
        for name in sys.argv[1:] or GAMES:
            sim.init(name, from_=name)
            shares.append(np.mean(covered(name)))
            if name in CLONES:
                ranks(name)
        os.chdir(HERE)
    report("The least share of a game's intervals that cover the truth", min(shares), 0.93)
    report("The greatest", max(shares), 0.98, is_most=True)
    raise SystemExit(bool(missed))
