"""The vector kernel beside a scalar numba kernel and plain Python. All three walk the same table to the same ends."""

import re
import statistics
from typing import Any

from benchmarks.harness import seconds
from sim.bots.solving import lanes
from sim.compile.backend.pipeline import compile_entry
from sim.compile.layout import blank
from sim.contract.machine import Machine
from sim.core.dice import key_of, word_at
from sim.loading.prepare import prepare

GAMES, PYTHON_GAMES, TURNS = 250_000, 5_000, 21
CASES = (("pillar", ["shatterhand:thrower", "blade:thrower"]), ("qi", ["reader", "reader"]))
_LOW = 2**32 - 1
_WORD, _STEP = 2**64 - 1, 0x9E3779B97F4A7C15


def scalar(states: Any, outcomes: Any, first: int) -> None:
    s = states[0]
    for i in range(len(outcomes)):
        key, at, step = key_of(s.seed, first + i), 0, 0
        while at < s.first_end:
            at, step = lanes.advance(s, at, word_at(key, step)), step + 1
        outcomes[i].end, outcomes[i].steps = at - s.first_end, step


def _mix(z: int) -> int:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _WORD
    return z ^ z >> 31


def plain_python(rows: list[int], cells: list[int], first_end: int, games: int) -> list[int]:
    found, seed = [], _mix(_STEP)
    for game in range(games):
        state, at = _mix(seed + _mix(game) & _WORD), 0
        while at < first_end:
            word, state = _mix(state), state + _STEP & _WORD
            cell = cells[(rows[at] >> 32) + ((word >> 32) * (rows[at] & _LOW) >> 32)]
            at = (cell >> 16 if word & 0x7FFFFFFF < cell >> 32 else cell) & 0xFFFF
        found.append(at - first_end)
    return found


def measure(game: str, players: list[str]) -> bool:
    match: Any = prepare(game, players=players)
    states, ours, theirs = match.table_for(1 << 26).job(0).states, *(blank(lanes.Walk, GAMES) for _ in "ab")
    vector, one_by_one = lanes.MACHINE.compiled(), Machine("scalar-walk", scalar, lanes.Lanes, lanes.Walk).compiled()
    s, rules = states[0], match.machine
    s.charted_count = 0  # The other two chart nothing.
    table = s.rows.tolist(), s.cells.tolist(), int(s.first_end), PYTHON_GAMES
    turns = [
        {
            "lanes": seconds(vector, states, ours, 0) / GAMES,
            "scalar numba": seconds(one_by_one, states, theirs, 0) / GAMES,
            "plain Python": seconds(plain_python, *table) / PYTHON_GAMES,
            "the rules kernel": seconds(rules.compiled(), match.seeded(0), blank(rules.outcome, GAMES), 0) / GAMES,
        }
        for _ in range(TURNS)
    ]
    if (ours != theirs).any() or plain_python(*table) != ours["end"][:PYTHON_GAMES].tolist():
        raise SystemExit("the three did not play the same games")
    print(f"{game}: {1e-6 / statistics.median(turn['lanes'] for turn in turns):.0f} million games a second, one thread")
    met = True
    for name, target in (("scalar numba", 2), ("plain Python", 100), ("the rules kernel", 0)):
        ratio = statistics.median(turn[name] / turn["lanes"] for turn in turns)
        met &= ratio >= target
        print(
            f"  {ratio:6.1f} x {name:18}", f"target {target}: {'met' if ratio >= target else 'MISSED'}" * bool(target)
        )
    return met


def vector_instructions() -> list[str]:
    """Those on wide x86 registers, or on Arm's vector registers."""
    compiled = compile_entry(lanes.play, (lanes.Lanes, lanes.Walk), "vector")
    return re.findall(r"^\s+(\w+)\s.*(?:%[yz]mm|\bv\d+\.2d)", compiled.library.get_asm_str(), re.MULTILINE)


def main() -> int:
    met = [measure(*case) for case in CASES]
    found = vector_instructions()
    print(f"{len(found)} vector instructions in the lanes' assembly: {', '.join(sorted(set(found)))}")
    return int(not (all(met) and found))


if __name__ == "__main__":
    raise SystemExit(main())
