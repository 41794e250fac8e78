"""Whether `power`, `tune` and `compare` find what is there, and only that. Each part may be named alone."""

import os
import statistics
import sys
import tempfile

import sim
from benchmarks.harness import EXAMPLES, HERE, RELEASED, identical_deck
from sim.analysis.rating.flags import general
from sim.base.notices import told_to

NEVER = "on round end: if round > 150: gain 1 mana"
# For each game, a card that is made far too good, and one that is made useless.
PLANTED = {
    "guilds": {"herald": {"text": "draw 5, +2 actions, +2 coins"}, "library": {"text": "", "cost": 8}},
    "harbour": {"net-mender": {"attack": 7, "health": 7}, "gull": {"attack": 0, "text": "", "cost": 8}},
}


def _has_flag(result: sim.Analysis, card: str, verdicts: str, when: str = "") -> bool:
    flags = result.tables["flags"]
    flags = flags[flags.strategy == result.rated_under]
    rows = flags[(flags.id == card) & flags.verdict.isin(verdicts.split()) & flags.when.str.contains(when)]
    told = [f"{row.verdict}, {100 * row.effect:+.1f} {row.when}" for row in rows.itertuples()]
    print(f"  {card}: {told[0] if told else 'NOT FOUND'}", flush=True)
    return bool(told)


def released() -> bool:
    """What the first release called fair, or judged by one fight."""
    print("On the released cards:")
    dud = {"cold-iron.abilities": NEVER}
    brawl = sim.power("brawl", cards=RELEASED / "brawl", strategies=[])
    blank = sim.power("brawl", 30_000, cards=RELEASED / "brawl", set=dud, card=["cold-iron"], strategies=[])
    fight = {"cards": RELEASED / "uprising", "players": ["tactician"] * 2}
    uprising = sim.power("uprising", 100_000, card=["slicer"], strategies=[], **fight)
    found = [
        _has_flag(brawl, "perun-thunderbolt", "strong", "under expert"),
        _has_flag(brawl, "pandoras-box", "strong", "under expert"),
        _has_flag(brawl, "zmey-gorynych", "strong", "replacement"),
        _has_flag(brawl, "scheherazade", "weak", "replacement"),
        _has_flag(blank, "cold-iron", "dead"),
        _has_flag(uprising, "slicer", "weak", "checkpoint"),
        _has_flag(uprising, "slicer", "strong", "factory"),
    ]
    return all(found)


def planted() -> bool:
    met = []
    for game, cards in PLANTED.items():
        print(f"Planted in {game}:")
        changes = {f"{card}.{field}": value for card, cells in cards.items() for field, value in cells.items()}
        result = sim.power(EXAMPLES / f"{game}.py", 60_000, set=changes, card=list(cards), strategies=[])
        strong, useless = cards
        met += [_has_flag(result, strong, "strong"), _has_flag(result, useless, "weak dead")]
    return all(met)


def false_flags(seeds: int = 60) -> bool:
    """With no tolerance, so that any flag counts. There are enough games for all three trainings to play."""
    decks = identical_deck("henchmen", 16, 16), identical_deck("influences", 16, 0, 16)
    results = (sim.power("brawl", 30_000, cards=decks[seed % 2], tolerance=0, seed=seed) for seed in range(seeds))
    flagged = sum(len(general(result.tables["flags"])) > 0 for result in results)
    print(f"power on identical cards, under expert and two scripts: a flag in {flagged} of {seeds} seeds", flush=True)
    return flagged <= 0.05 * seeds


def null_edits(seeds: int = 100) -> bool:
    """One of some identical cards takes another's place, which changes most deals and none of the odds."""
    change = {"henchmen-0.copies": 2, "henchmen-9.copies": 0, "adventurers-0.abilities": NEVER}
    options = {"cards": identical_deck("clones", 16, 10, 6), "change": change}
    results = (sim.compare("brawl", 6000, seed=seed, **options) for seed in range(seeds))
    moved = sum(one.tables["changes"].moved.any() or bool(one.disagreeing) for one in results)
    print(f"compare on an edit that changes no odds: moved, or disputed, in {moved} of {seeds} seeds", flush=True)
    return moved <= 0.05 * seeds


def coverage(seeds: int = 400) -> bool:
    """Of an edited card's own win rate, from games in which it is dealt to order. The truth is from ordinary games."""
    options = {"cards": identical_deck("clones", 16, 10, 6), "players": ["hit-hardest"] * 4}
    card = "adventurers-0"
    change = {f"{card}.vigor": 13}
    before, after = (
        sim.run("brawl", "2M", set=edits, seed=2**40, **options).tables["cards"].win_rate[0] for edits in ({}, change)
    )
    tables = (sim.compare("brawl", 1000, change=change, strategies=[], seed=n, **options).tables for n in range(seeds))
    rows = (one["changes"].set_index("metric").loc[f"{card}.win_rate"] for one in tables)
    rate = statistics.mean(int(row.low <= after - before <= row.high) for row in rows)
    print(f"compare: {rate:.1%} of {seeds} intervals cover the change in an edited card's own win rate", flush=True)
    return 0.93 <= rate <= 0.98


if __name__ == "__main__":
    parts = {part.__name__: part for part in (released, planted, false_flags, null_edits, coverage)}
    # Each seed's notice that a bot adapts would bury the figures.
    with tempfile.TemporaryDirectory() as folder, told_to(lambda text: None):
        os.chdir(folder)
        missed = [name for name in sys.argv[1:] or parts if not parts[name]()]
        os.chdir(HERE)
    print(f"MISSED: {', '.join(missed)}" if missed else "All met.")
    raise SystemExit(bool(missed))
