"""Running the C yardstick and Brawlsim on the same job."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
PLAIN_DECK = HERE / "yardstick" / "plain-deck"


@cache
def yardstick_program() -> Path:
    program = HERE.parent / "build" / "brawl"
    program.parent.mkdir(exist_ok=True)
    source = HERE / "yardstick" / "brawl.c"
    subprocess.run([os.environ.get("CC", "cc"), "-O3", "-march=native", "-o", program, source], check=True)
    return program


def yardstick(games: int, seed: int, players: Sequence[str], switches: Mapping[str, str]) -> dict[str, Any]:
    options = [f"{key}={value}" for key, value in switches.items()]
    command = [yardstick_program(), PLAIN_DECK, str(games), str(seed), ",".join(players), *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
