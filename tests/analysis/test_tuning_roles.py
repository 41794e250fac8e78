"""The search over stats, on made-up effects that are linear, so that the right edits can be worked out by hand."""

import pandas as pd
import pytest

from benchmarks.harness import PLAIN_DECK
from sim.analysis.tuning.deck_search import Search
from sim.analysis.tuning.fits import Fit
from sim.loading.prepare import prepare

TOLERANCE, ERROR = 0.02, 0.0005


def tuned(effects_after):
    """The chosen steps of vigor and skill. `effects_after` gives the points when dealt, and as a replacement."""
    match = prepare("brawl", PLAIN_DECK)
    row, *others = match.content.rows_of("adventurers")
    design = match.game.design
    stats = [stat for stat in design.stats if stat.table == "adventurers" and stat.columns in (("vigor",), ("skill",))]
    worth = pd.DataFrame({"gain": 0.01, "low": 0.009, "high": 0.011}, index=[stat.name for stat in stats])
    fit = Fit(row, stats, worth, design)

    def measure(deck):
        card = deck.content.rows_of("adventurers")[0].card
        points = effects_after(card.vigor - row.card.vigor, card.skill - row.card.skill)
        rows = [(card.id, way, effect / 100) for way, effect in zip(("", "replacement"), points, strict=True)]
        rows += [(other.card.id, "", 0.0) for other in others]
        ways = pd.DataFrame(rows, columns=["id", "way", "effect"])
        return ways.assign(name=ways.id, kind=row.spec.kind, scale="", error=ERROR)

    Search(match, [fit], TOLERANCE, measure).run(measure(match))
    steps = dict(zip(fit.fields, fit.steps, strict=True))
    return steps["vigor"], steps["skill"]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_card_whose_roles_pull_apart_gets_edits_that_suit_both(sign):
    """Vigor alone mends the replacement and spoils the deal, so skill has to go the other way."""

    def effects_after(vigor, skill):
        return sign * 1.6 + vigor + skill, sign * -3.4 + 2 * vigor + 0.2 * skill

    assert tuned(effects_after) == (sign, -sign)


def test_a_card_that_is_fair_in_both_roles_is_left_alone():
    assert tuned(lambda vigor, skill: (1.5 + vigor + skill, -1.5 + vigor + skill)) == (0, 0)
