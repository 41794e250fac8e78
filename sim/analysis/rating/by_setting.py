"""Are the cards fair at every value of a setting, such as the number of players?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from sim.analysis.rating.flags import FLAGGED, in_a_word
from sim.analysis.rating.power import ALPHA, power_table, some_of
from sim.analysis.rating.rating import Rating
from sim.analysis.rating.ways import with_verdicts
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.seating import as_rated, settled, trainings_for
from sim.base.errors import refusal
from sim.base.notices import doing
from sim.contract.game import Match
from sim.contract.sections import Column, Section
from sim.loading.matches import varied
from sim.running.sampler import Sampler

MOST_VALUES = 12
_MOST_TOLD = 6
_COLUMNS = ["id", "name", "setting", "value", "effect", "low", "high", "verdict"]


def tables_for(match: Match, vary: dict[str, list[Any]]) -> tuple[str, dict[Any, Match]]:
    """Return the setting, and the match at each of its values."""
    (setting, values), *more = vary.items()
    if more or len(values) > MOST_VALUES:
        raise refusal("--vary", f"`power` varies one setting, over up to {MOST_VALUES} values. Give fewer.")
    return setting, {value: varied(match, {setting: value}, option="--vary") for value in values}


def _changes(table: pd.DataFrame, setting: str) -> list[str]:
    """Tell the cards that are out of line at some values, and not at all of them."""
    told = []
    for _, rows in table.groupby("id", sort=False):
        if rows.verdict.isin(FLAGGED).any() and rows.verdict.nunique() > 1:
            groups = rows.groupby("verdict", sort=False).value
            parts = (
                f"{in_a_word(str(verdict))} at {listed(map(str, values), MOST_VALUES)}" for verdict, values in groups
            )
            told.append(f"By {setting}, the card {rows.name.iloc[0]} is {'; '.join(parts)}.")
    more = [f"The verdicts of {len(told) - _MOST_TOLD} more cards change too."] if told[_MOST_TOLD:] else []
    return told[:_MOST_TOLD] + more or [f"No card is out of line at only some of these values of {setting}."]


def with_settings(
    found: Found,
    setting: str,
    matches: dict[Any, Match],
    sampler: Sampler,
    tolerance: float,
    only: Sequence[str],
) -> Found:
    """Add the cards' power at each value to what `power` has found, with as many games for each."""
    games = found.facts["games"]
    tables = []
    for value, match in matches.items():
        doing(f"Rating the cards with {setting}={value}")
        rating = Rating(settled(as_rated(match), trainings_for(games)), sampler, only)
        rating.extend(range(games))
        ways = some_of(rating.together(ALPHA / len(matches)), match, (), "--card")
        tables.append(power_table(with_verdicts(ways, tolerance)).assign(setting=setting, value=value)[_COLUMNS])
    table = pd.concat(tables, ignore_index=True)
    shown = table.assign(cell=[f"{100 * row['effect']:+.1f} {row['verdict']}" for row in table.to_dict("records")])
    wide = shown.pivot(index=["id", "name"], columns="value", values="cell").reindex(columns=[*matches])
    wide = wide.rename(columns=lambda value: f"at_{value}").rename_axis(columns=None).fillna("").reset_index()
    wide = wide.iloc[(-wide.id.map(table.groupby("id").effect.mean())).argsort(kind="stable")]
    about = f"Its effect in points, and its verdict, with {setting} at this value."
    columns = (Column("name", "Card"), *(Column(f"at_{value}", f"{setting}={value}", about=about) for value in matches))
    section = Section("cards_by_setting", f"Card power by {setting}", about, "cards_by_setting", columns, brief=24)
    return replace(
        found,
        notes=[*_changes(table, setting), *found.notes],
        tables=found.tables | {"by_setting": table, "cards_by_setting": wide.reset_index(drop=True)},
        sections=(section, *found.sections),
    )
