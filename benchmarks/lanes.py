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
from sim.core.state import Outcome
from sim.loading.prepare import prepare

GAMES, PYTHON_GAMES, TURNS = 250_000, 5_000, 21
CASES = (("pillar", ["shatterhand:thrower", "blade:thrower"]), ("qi", ["reader", "reader"]))
_WORD, _STEP = 2**64 - 1, 0x9E3779B97F4A7C15


def scalar(states: Any, outcomes: Any, first: int) -> None:
    s = states[0]
    for i in range(len(outcomes)):
        key, at, step, word = key_of(s.seed, first + i), 0, 0, 0
        while at < s.first_end:
            word = word >> 32 if step & 1 else word_at(key, step >> 1)
            at, step = lanes.advance(s, at, word & 0x7FFFFFFF), step + 1
        lanes.count_end(s, at, outcomes[i])


def _mix(z: int) -> int:
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _WORD
    return z ^ z >> 31


def plain_python(cells: list[int], bits: int, first_end: int, winners: list[int], games: int) -> list[int]:
    found, seed = [], _mix(_STEP)
    for game in range(games):
        state, at = _mix(seed + _mix(game) & _WORD), 0
        while at < first_end:
            word, state = _mix(state), state + _STEP & _WORD
            for draw in (word & 0x7FFFFFFF, word >> 32 & 0x7FFFFFFF):
                cell = cells[at << bits | draw >> 31 - bits]
                at = (cell >> 16 if draw < cell >> 32 else cell) & 0xFFFF
        found.append(winners[at - first_end])
    return found


def measure(game: str, players: list[str]) -> bool:
    match = prepare(game, players=players)
    states, rules, ours, theirs = match.seeded(0), match.pack_rules(match.sides), *(blank(Outcome, GAMES) for _ in "ab")
    vector, one_by_one = match.machine.compiled(), Machine("scalar-walk", scalar, lanes.Lanes).compiled()
    s = states[0]
    table = s.cells.tolist(), int(s.column_bits), int(s.first_end), (s.end_outcome >> 40).tolist(), PYTHON_GAMES
    turns = [
        {
            "lanes": seconds(vector, states, ours, 0) / GAMES,
            "scalar numba": seconds(one_by_one, states, theirs, 0) / GAMES,
            "plain Python": seconds(plain_python, *table) / PYTHON_GAMES,
            "the rules kernel": seconds(match.rules.compiled(), rules, blank(Outcome, GAMES), 0) / GAMES,
        }
        for _ in range(TURNS)
    ]
    if (ours != theirs).any() or plain_python(*table) != ours.winner[:PYTHON_GAMES].tolist():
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
    compiled = compile_entry(lanes.play, (lanes.Lanes, Outcome), "vector")
    return re.findall(r"^\s+(\w+)\s.*(?:%[yz]mm|\bv\d+\.2d)", compiled.library.get_asm_str(), re.MULTILINE)


def main() -> int:
    met = [measure(*case) for case in CASES]
    found = vector_instructions()
    print(f"{len(found)} vector instructions in the lanes' assembly: {', '.join(sorted(set(found)))}")
    return int(not (all(met) and found))


if __name__ == "__main__":
    raise SystemExit(main())
