"""How soon `brawlsim check` refuses oversized input, with its address space capped. Unix only."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.sheets.oversized import OVERSIZED, Oversized

MEMORY, SECONDS = 2 * 10**9, 5
BAD_INPUT = 2


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def refuse(case: Oversized) -> tuple[float, int | None, str]:
    """The seconds, the exit status and the message. The status is None if the command had to be stopped."""
    with tempfile.TemporaryDirectory() as scratch:
        deck = Path(scratch, "deck")
        players = [word for player in case.write(deck) or () for word in ("--player", player)]
        command = [sys.executable, "-m", "sim", "check", case.game, "--cards", str(deck), *players]
        started, env = time.perf_counter(), os.environ | {"COLUMNS": "1000"}
        try:
            done = subprocess.run(
                command, capture_output=True, text=True, env=env, preexec_fn=_cap, timeout=4 * SECONDS
            )
        except subprocess.TimeoutExpired:
            return time.perf_counter() - started, None, ""
        return time.perf_counter() - started, done.returncode, done.stderr


def main(words: list[str]) -> int:
    """With `words`, only the cases that have one of them in their name."""
    missed = 0
    for name, case in OVERSIZED.items():
        if not words or any(word in name for word in words):
            seconds, status, message = refuse(case)
            met = seconds <= SECONDS and status == BAD_INPUT and case.refusal in message
            missed += not met
            print(
                f"{name:32} {seconds:5.1f} s  exit {status}  {'met' if met else 'MISSED ' + message[-200:]}", flush=True
            )
    print(f"Target: refused by name within {SECONDS} s under a cap of {MEMORY / 10**9:g} GB. Missed: {missed}.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
