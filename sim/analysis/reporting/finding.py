"""One thing that a report has to say."""

from dataclasses import dataclass
from typing import Any

EACH_KIND = 3  # The most combos, and the most rulings, that become findings.


@dataclass(frozen=True)
class Finding:
    """A `problem` is shown by the figures, a `question` is for the author to settle, and a `note` is good to know.

    `evidence` is in plain words, and `detail` has the same in the terms of the tables.
    """

    level: str
    size: float
    sentence: str
    evidence: str
    command: str
    card: str | None = None  # The id, if it is about one card.
    detail: str = ""
    fix: dict[str, Any] | None = None
    advice: str = ""  # What to do; or for a card, why there is no fix.
    is_too_strong: bool = False  # Of its card, which is otherwise too weak or dead.
    is_in_wins: bool = True  # Its size is a share of the wins, and so can be set beside a card's.

    @property
    def urgency(self) -> tuple[bool, bool, float]:
        return self.level != "note", self.is_in_wins, self.size

    def to_dict(self) -> dict[str, Any]:
        keys = ("level", "sentence", "evidence", "command", "advice", "detail", *(("card", "fix") if self.card else ()))
        return {key: getattr(self, key) for key in keys}


def in_points(row: Any) -> str:
    return f"{100 * row['effect']:+.1f} points ({100 * row['low']:+.1f} to {100 * row['high']:+.1f})"
