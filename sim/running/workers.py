"""A cluster's workers, and which of them have frozen.

The scheduler would wait five minutes for one that is silent, and for ever for one that has paused for memory.
"""

import time
from collections.abc import Mapping
from typing import Any

from sim.base.notices import notice

FROZEN_SECONDS = 20


class Workers:
    def __init__(self) -> None:
        self.threads = 0  # Of those that are awake.
        self.frozen: dict[str, str] = {}  # Names, by address.
        self.allowed: list[str] | None = None  # The addresses that may be given work, or None for all.
        self._heard: dict[str, tuple[float, float]] = {}

    def update(self, told: Mapping[str, Mapping[str, Any]], asked_at: float) -> None:
        """Note which workers have frozen.

        `told` is the scheduler's account. Its clock is not ours, so we time how long a heartbeat stays the last.
        """
        earlier = self._heard
        self._heard = {}
        for address, worker in told.items():
            is_same = address in earlier and earlier[address][0] == worker["last_seen"]
            self._heard[address] = earlier[address] if is_same else (worker["last_seen"], time.monotonic())
        frozen = {}
        for address, worker in told.items():
            if worker.get("status") == "paused":
                fault = "has paused, since it is short of memory. Its work goes to the others until it goes on."
            elif asked_at >= self._heard[address][1] + FROZEN_SECONDS:
                fault = f"has been silent for {FROZEN_SECONDS} s. Its work goes to the others until it answers."
            else:
                continue
            frozen[address] = str(worker["name"])
            if address not in self.frozen:
                notice(f"The worker '{worker['name']}' at {address} {fault}")
        self.frozen = frozen
        awake = sorted(told.keys() - self.frozen.keys())
        self.threads = sum(told[address]["nthreads"] for address in awake)
        self.allowed = awake if self.frozen else None
