"""The numbers that commands take, from the command line or from Python."""

import re
from decimal import Decimal

from sim.content.problems import quoted, refusal

MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
MAX_THREADS = 256


def number(option: str, value: object, low: int, high: int) -> int:
    """Takes `1000000`, `1,000,000`, `1e6`, `1M` and `250k`."""
    text = str(value).strip().casefold().replace("_", "")
    if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text):
        text = re.sub("[, ]", "", text)
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,6})?(?:e\+?[0-9]{1,2})?)([km]?)", text)
    amount = Decimal(match[1]) * {"": 1, "k": 10**3, "m": 10**6}[match[2]] if match else None
    if amount is None or not low <= amount <= high or amount != int(amount):
        raise refusal(option, f"{quoted(value)} is not possible. Write a whole number from {low} to {high:,}.")
    return int(amount)
