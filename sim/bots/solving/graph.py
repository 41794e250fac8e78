"""Listing a game's positions, and working out its exact odds and its best play from the list."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from sim.bots.solving.steps import COIN, COUNT, EXPLORE, NOBODY, RETRACE, TABLE
from sim.compile.bits import mix
from sim.compile.layout import blank
from sim.contract.machine import Machine
from sim.core.decisions import RANDOM
from sim.frontend.python.callbacks import linked

MAX_POSITIONS = 60_000
# A position less likely than this is not followed up, and counts as the game's last ending. All of them together
# weigh less than the rounding of a float.
NEGLIGIBLE = 1e-24
TOO_MANY = f"these settings and strategies give the game more than {MAX_POSITIONS:,} positions"
_EQUAL = 1e-12
_OUTCOME = (("ending", 0), ("winner", 0), ("rounds", 0))

Key = bytes
Edges = list[tuple[Key, float]]


class TooManyPositions(Exception):
    pass


@dataclass(frozen=True)
class Node:
    """For each choice of `chooser`, where it may lead. With NOBODY to choose there is only choice 0."""

    chooser: int
    choices: dict[int, Edges]


@dataclass(frozen=True)
class Decision:
    """Each choice's value to the chooser: his chance to win less his chance to lose, under best play."""

    chooser: int
    values: dict[int, float]

    @property
    def best(self) -> int:
        return min(choice for choice, value in self.values.items() if value >= max(self.values.values()) - _EQUAL)

    @property
    def margin(self) -> float:
        """What the next best choice would cost."""
        best, second = sorted(self.values.values(), reverse=True)[:2]
        return best - second if best - second > _EQUAL else 0.0


class Explorer:
    """Drives a packed rules kernel from position to position.

    `fields` are the (name, index) of all that changes in a game. For `chain` and `best_play` they must grow with
    every step, read as one number with the first the most significant: that lets each position be visited once.
    """

    def __init__(
        self, machine: Machine, states: np.ndarray, fields: Sequence[tuple[str, int]], last_ending: int
    ) -> None:
        self._kernel = machine.compiled()
        self._states = linked(machine.state, states)
        self._outcomes = blank(machine.outcome)
        self._last_ending = last_ending
        self.s = states[0]
        self._widths = {
            (name, index): states.dtype[name].base.itemsize for name, index in (("over", 0), *fields, *_OUTCOME)
        }
        ends = accumulate(self._widths.values())
        self._spans = {key: slice(end - self._widths[key], end) for key, end in zip(self._widths, ends, strict=True)}
        offsets = self.offsets_in(states.dtype)
        self.start = bytes(len(offsets))
        self._over = self._spans["over", 0].stop - 1
        self.s.key_length = len(offsets)
        self.s.key_offsets[: len(offsets)] = offsets
        names = ("task", "origin", "chooser", "edge_count", "edge_key", "edge_choice", "edge_weight")
        self._fields = {name: np.asarray(states)[name] for name in names}

    def offsets_in(self, record: np.dtype[np.void]) -> list[int]:
        """Where the bytes of a key lie in a record of these rules. One for plain Python has wider numbers."""
        offsets: list[int] = []
        for (name, index), width in self._widths.items():
            assert record.fields
            kind, start = record.fields[name][:2]
            start += index * kind.base.itemsize
            offsets += reversed(range(start, start + width))
        return offsets

    def read(self, key: Key, name: str, index: int = 0) -> int:
        return int.from_bytes(key[self._spans[name, index]], "big", signed=True)

    def without(self, key: Key, name: str) -> Key:
        span = self._spans[name, 0]
        return key[: span.start] + self.start[span] + key[span.stop :]

    def is_over(self, key: Key) -> bool:
        return bool(key[self._over])

    def outcome(self, key: Key) -> tuple[int, int, int]:
        """(winner, ending, rounds) of a position that is not followed further."""
        if not self.is_over(key):
            return NOBODY, self._last_ending, self.read(key, "rounds")
        return self.read(key, "winner"), self.read(key, "ending"), self.read(key, "rounds")

    def _run(self, task: int, key: Key) -> None:
        self._fields["task"][0] = task
        self._fields["origin"][0, : len(key)] = np.frombuffer(key, np.int8)
        self._kernel(self._states, self._outcomes, 0)

    def node(self, key: Key) -> Node:
        self._run(EXPLORE, key)
        choices: dict[int, Edges] = defaultdict(list)
        fields = self._fields
        count = self._fields["edge_count"][0]
        width = len(key)
        keys = fields["edge_key"][0, :count, :width].astype(np.int8).tobytes()
        made, weights = (fields[name][0, :count].tolist() for name in ("edge_choice", "edge_weight"))
        for e in range(count):
            choices[made[e]].append((keys[e * width : (e + 1) * width], weights[e]))
        return Node(int(fields["chooser"][0]), choices)

    def _walk(self, start: Key, policy: Mapping[Key, Decision] | None) -> Iterator[tuple[Key, float, Node | None]]:
        """Each position in order, with its chance. With no policy every choice is followed, so that is a bound."""
        reach = {start: 1.0}
        waiting = [start]
        while waiting:
            key = heapq.heappop(waiting)
            node = None if self.is_over(key) or reach[key] < NEGLIGIBLE else self.node(key)
            if node and node.chooser != NOBODY and policy is not None:
                best = policy[key].best
                node = Node(node.chooser, {best: node.choices[best]})
            yield key, reach[key], node
            if node:
                for following, weight in (edge for edges in node.choices.values() for edge in edges):
                    if following <= key:
                        raise ValueError("a step led back to an earlier position")
                    if following not in reach:
                        heapq.heappush(waiting, following)
                    reach[following] = reach.get(following, 0) + reach[key] * weight
            if len(reach) > MAX_POSITIONS:
                raise TooManyPositions

    def chain(self, policy: Mapping[Key, Decision]) -> "Chain":
        walked = list(self._walk(self.start, policy))
        moves = {key: next(iter(node.choices.items())) for key, _, node in walked if node}
        return Chain(self, moves, {key: chance for key, chance, node in walked if not node})

    def best_play(self, start: Key) -> dict[Key, Decision]:
        """Backward induction. Both players must be `solved`."""
        values: dict[Key, float] = {}
        decisions = {}
        for key, _, node in reversed(list(self._walk(start, None))):
            if node is None:
                values[key] = (0, 1, -1)[self.outcome(key)[0] + 1]
                continue
            worth = {choice: sum(values[to] * weight for to, weight in edges) for choice, edges in node.choices.items()}
            if node.chooser != NOBODY:
                sign = 1 - 2 * node.chooser
                decisions[key] = Decision(node.chooser, {choice: sign * value for choice, value in worth.items()})
            values[key] = worth[decisions[key].best if key in decisions else 0]
        return decisions

    def best_chance(self, policy: Mapping[Key, Decision]) -> float:
        """Player 1's chance to win if he makes the most of that alone. Another who is `solved` follows `policy`."""
        values: dict[Key, float] = {}
        for key, _, node in reversed(list(self._walk(self.start, None))):
            if node is None:
                values[key] = self.outcome(key)[0] == 0
                continue
            choices = [node.choices[policy[key].best]] if node.chooser == 1 else node.choices.values()
            values[key] = max(sum(values[to] * weight for to, weight in edges) for edges in choices)
        return values[self.start]

    def tally(self, key: Key, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Any]:
        """What one game that ends here adds to the tallies."""
        if self.is_over(key):
            self._run(COUNT, key)
        found = {name: np.array(self._states[name][(0, *map(slice, shape))]) for name, shape in shapes.items()}
        for name in shapes:
            self._states[name] = 0
        return found

    def key_of(self, s: Any) -> Key:
        """The position at which another record of these rules stands."""
        return bytes(s.base.view(np.uint8, np.ndarray)[self.offsets_in(s.base.dtype)])

    def fitting_dice(self, path: Iterable[tuple[Key, int, Key]], dice: int) -> Iterator[Any]:
        """For each (position, choice, next position), streams with which the rules take that step."""
        s = self.s
        s.streams[TABLE] = dice
        s.streams[COIN] = ~dice
        s.streams[RANDOM] = mix(dice)
        self._run(COUNT, self.start)  # To stand at the start.
        for key, choice, following in path:
            s.goal[: len(key)] = np.frombuffer(following, np.int8)
            s.choice = choice
            self._run(RETRACE, key)
            yield s.fitting_streams.copy()


class BestPlay(dict[Key, Decision]):
    """Optimal choices from the start, and on demand where only another bot's play leads, as after it has fled."""

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer.best_play(explorer.start))
        self.explorer = explorer

    def __missing__(self, key: Key) -> Decision:
        self.update(found := self.explorer.best_play(key))
        return found[key]


@dataclass(frozen=True)
class Chain:
    """A game with every choice settled. `moves` has each position's choice and edges; `ends` the exact odds."""

    explorer: Explorer
    moves: dict[Key, tuple[int, Edges]]
    ends: dict[Key, float]

    def chances(self) -> dict[tuple[int, int, int], float]:
        found: dict[tuple[int, int, int], float] = defaultdict(float)
        for key, chance in self.ends.items():
            found[self.explorer.outcome(key)] += chance
        return found

    def win_rates(self) -> tuple[float, float]:
        chances = self.chances()
        first, second = (sum(chance for (winner, *_), chance in chances.items() if winner == p) for p in (0, 1))
        return first, second
