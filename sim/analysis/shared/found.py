"""The form in which an analysis hands back what it found."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sim.contract.sections import Section

if TYPE_CHECKING:
    from pandas import DataFrame

NO_VERDICT = "No verdict:"  # How the finding begins, if there is none to give.


@dataclass(frozen=True)
class Found:
    """What an analysis hands back.

    `finding` is one plain sentence, and `notes` follow it. `facts` become fields of the result.
    """

    finding: str
    notes: list[str]
    tables: dict[str, "DataFrame"]
    sections: tuple[Section, ...]
    facts: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    sifted: bool = False  # The finding leaves out whatever rests on unfinished games.


def listed(names: Any, most: int = 5) -> str:
    names = list(names)
    shown = names[:most] + ([f"{len(names) - most} more"] if len(names) > most else [])
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)
