"""Best play as a rule of thumb, from its table of lessons."""

import re
from collections.abc import Sequence

import pandas as pd

from sim.analysis.shared.found import listed

_EXCEPTIONS = 3


def _rule(lessons: pd.DataFrame) -> str:
    """Say what to do in one part of the game: the commonest choice, and the exceptions that gain most."""
    lessons = lessons[lessons.margin > 0] if lessons.margin.any() else lessons
    weights = lessons.get("often", pd.Series(1, lessons.index))
    usual = weights.groupby(lessons.choice).sum().idxmax()
    others = lessons[lessons.choice != usual]
    if others.empty:
        return f"always {usual}"
    kept = others.loc[(others.margin * weights[others.index]).nlargest(_EXCEPTIONS).index]
    such = "such as " * (len(kept) < len(others))
    told = (f"{choice} in some cases ({such}{'; '.join(rows.situation)})" for choice, rows in kept.groupby("choice"))
    return f"{usual}, but {listed(told)}"


def _plan(lessons: pd.DataFrame) -> str:
    """Spans such as "laps 1 to 3" and "laps 2 to 3" are one part of the game."""
    parts = lessons.when.map(lambda when: re.sub(r"^(\w+?)s? \d+ to \d+$", r"the \1s", when))
    rules = {str(part): _rule(rows) for part, rows in lessons.groupby(parts) if rows.margin.any() or len(rows) == 1}
    told = (f"{'when' if part.split()[0].endswith('ing') else 'in'} {part}, {rule}" for part, rule in rules.items())
    return "; then ".join(told)


def in_words(lessons: pd.DataFrame, names: Sequence[str]) -> str:
    """`names` are those of the players, in order. A lesson is for one of them, or for "either"."""
    owners = lessons.player.str.extract(r"(\d+)")[0]
    plans = {name: _plan(lessons[owners.isna() | (owners == str(p))]) for p, name in enumerate(names, 1)}
    return " ".join(f"For {name}: {plan}." for name, plan in plans.items() if plan)
