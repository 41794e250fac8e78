"""What does this edit change?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from sim.analysis.comparing.comparison import EDITED, Comparison
from sim.analysis.comparing.variants import ranked
from sim.analysis.shared.found import Found
from sim.contract.sections import Column, Effects, Section
from sim.loading.matches import command_for
from sim.running.sampler import Sampler

_COLUMNS = (
    Column("label", "Metric"),
    Column("before", "Before", "metric"),
    Column("after", "After", "metric"),
    Column("difference", "Change", "change"),
    Column("low", "95% interval", "changes"),
)
_SECTIONS = (
    Section(
        "cards",
        "The cards that changed",
        "What having each one does to the chance of winning, after the edit. A removed card is rated as it was.",
        "cards",
        (
            Column("name", "Card"),
            Column("change", "Is"),
            Column("strategy", "Under"),
            Column("effect", "Effect", "points"),
            Column("low", "95% interval", "margins"),
            Column("verdict", "Verdict"),
        ),
    ),
    Section(
        "edited",
        "Their win rates",
        "How often the players who were dealt an edited card won, before and after.",
        "edited",
        (Column("strategy", "Under"), *_COLUMNS, Column("moved", "Moved")),
    ),
    Section(
        "moved",
        "What moved",
        "Changes that chance does not explain, allowing for how many were looked at. A change of a rate is in points.",
        "changes",
        _COLUMNS,
        only=("moved", "True"),
        brief=20,
        top=True,
    ),
    Section(
        "changes",
        "Changes in rates",
        "The rates of the whole game and of the edited cards, and any others that moved.",
        "changes",
        _COLUMNS,
        Effects(("label",), "difference", "Change in points, with its paired 95% interval"),
        only=("charted", "True"),
        brief=0,
    ),
    Section(
        "by_strategy",
        "What moved under other strategies",
        "Every seat plays that strategy. `expert` first adapts to the cards before the edit, and to those after it.",
        "by_strategy",
        (Column("strategy", "Under"), *_COLUMNS),
        only=("moved", "True"),
        brief=10,
        top=True,
    ),
)


def _tables(one: Comparison) -> dict[str, pd.DataFrame]:
    changes = one.changes.drop(columns="bar")
    (cards, flags) = one.rated()
    checked = [rows.drop(columns="bar").assign(strategy=name) for name, rows in one.checked.items()]
    every = pd.concat([changes.assign(strategy=one.main.under), *checked], ignore_index=True)
    edited = every[every.metric.isin(one.main.suspects)].dropna(subset="difference").reset_index(drop=True)
    by_strategy = every.iloc[len(changes) :].reset_index(drop=True)
    return {"changes": changes, "cards": cards, "flags": flags, "edited": edited, "by_strategy": by_strategy}


def _facts(one: Comparison, sampler: Sampler) -> dict[str, Any]:
    """A game that a retrained `expert` played cannot be told again by any command."""
    pairings = one.main.pairings
    first = pairings[0].first_changed if one.main.sides[0][0] is one.before else None
    replays = [
        command_for(match, "replay", "--game", first, "--seed", sampler.seed) for match in (one.before, one.after)
    ]
    return {
        "games": one.main.games,
        "dealt_games": one.main.dealt_games,
        "against": one.after.content.source,
        "edits": one.edits,
        "winners_changed": sum(pairing.winners_changed for pairing in pairings),
        "changed_game": first,
        "replays": replays if first is not None and replays[0] != replays[1] else [],
        "disagreeing": [name for name, _ in one.disagreements()],
        "precise": one.precise,
    }


def _of_one(one: Comparison, sampler: Sampler) -> Found:
    facts = _facts(one, sampler)
    notes = list(one.notes())
    if facts["replays"]:
        notes.append(f"The winner changed in {facts['winners_changed'] / facts['games']:.1%} of games. To see one:")
        notes += [f"  {command}" for command in facts["replays"]]
    return Found(one.finding(), notes, _tables(one), _SECTIONS, facts, one.doubts())


def compare(variants: Sequence[Comparison], sampler: Sampler, games: int, precision: float | None) -> Found:
    """Measure each variant against the cards as they are.

    With several variants, the facts are those of the first in rank, and each table has them all.
    """
    edited = {card: EDITED for one in variants for card, change in one.cards.items() if change == EDITED}
    for one in variants:
        one.cards = one.cards if one.edits else edited  # Today's values may be among the variants, and are ranked too.
        one.play(sampler, games, precision, 0.05 / len(variants))
    if not variants[0].label:
        return _of_one(variants[0], sampler)
    order, finding, table, section = ranked(variants)
    own = [{name: rows.assign(variant=one.label) for name, rows in _tables(one).items()} for one in order]
    tables = {
        name: pd.concat([one[name] for one in own if len(one[name])] or [own[0][name]], ignore_index=True)
        for name in own[0]
    }
    notes = [f"With “{one.label}”: {one.finding()}" for one in order]
    facts = _facts(order[0], sampler) | {"variant": order[0].label, "precise": all(one.precise for one in order)}
    doubts = list(dict.fromkeys(doubt for one in order for doubt in one.doubts()))
    cards = replace(_SECTIONS[0], columns=(Column("variant", "Variant"), *_SECTIONS[0].columns), brief=0)
    return Found(finding, notes, {"variants": table, **tables}, (section, cards), facts, doubts)
