"""The search over stats, on made-up effects that are linear, so that the right edits can be worked out by hand."""

import pandas as pd
import pytest

from benchmarks.harness import PLAIN_DECK
from sim.analysis.tuning.deck_search import Search
from sim.analysis.tuning.fits import Fit
from sim.loading.prepare import prepare

TOLERANCE, ERROR = 0.02, 0.0005


def tuned(effects_after, usual_gain=0.01):
    """The chosen steps of vigor and skill. `effects_after` gives the points when dealt, and as a replacement."""
    match = prepare("brawl", PLAIN_DECK)
    row, *others = match.content.rows_of("adventurers")
    design = match.game.design
    stats = [stat for stat in design.stats if stat.table == "adventurers" and stat.columns in (("vigor",), ("skill",))]
    worth = usual_gain * pd.DataFrame({"gain": 1, "low": 0.9, "high": 1.1}, index=[stat.name for stat in stats])
    fit = Fit(row, stats, worth, design, TOLERANCE)
    fixed = [Fit(other, [], worth, design, TOLERANCE) for other in others]

    def measure(deck):
        card = deck.content.rows_of("adventurers")[0].card
        points = effects_after(card.vigor - row.card.vigor, card.skill - row.card.skill)
        rows = [(card.id, way, effect / 100) for way, effect in zip(("", "replacement"), points, strict=True)]
        rows += [(other.card.id, way, 0.0) for other in others for way in ("", "replacement")]
        ways = pd.DataFrame(rows, columns=["id", "way", "effect"])
        return ways.assign(name=ways.id, kind=row.spec.kind, scale="", error=ERROR, least=0, most=0, idle=False)

    Search(match, [fit, *fixed], TOLERANCE, measure).run(measure(match))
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


def test_a_stat_that_does_little_for_most_cards_is_used_on_the_one_that_it_moves():
    """One step leaves it at 2.3, and two at 1.7."""
    assert tuned(lambda vigor, skill: (2.9 + 0.6 * vigor, 0), usual_gain=0.0005) == (-2, 0)


def test_a_role_that_no_edit_can_mend_does_not_leave_the_other_unmended():
    assert tuned(lambda vigor, skill: (-2.6 + vigor, -3.5)) == (1, 0)
