"""The search for one card's fix, where the true effects are a formula and the trials are as rough as a report's."""

import numpy as np
import pandas as pd

from sim.analysis.tuning.card_model import CardModel
from sim.analysis.tuning.card_search import CardSearch
from sim.loading.prepare import prepare

ERRORS = [0.018, 0.024]
POINTS_A_STEP = {
    "punch_weak": 2.8,
    "punch_strong": 1.5,
    "chair_weak": 0.7,
    "chair_strong": 1.2,
    "vigor": 1.6,
    "skill": -1,
}


def test_luck_in_the_trials_seldom_hides_a_fix():
    match = prepare("brawl", changes={"heracles.vigor": 15})
    row = next(row for row in match.content.rows if row.card.id == "heracles")

    def truth(cells):
        steps = {field: cells[field] - getattr(row.card, field) for field in cells.keys() & POINTS_A_STEP.keys()}
        return (10 + sum(POINTS_A_STEP[field] * step for field, step in steps.items())) / 100

    def is_found(seed):
        rng = np.random.default_rng(seed)

        def measure(cells):
            effects = rng.normal([truth(cells), 0.7 * truth(cells)], ERRORS)
            ways = {"way": ["", "replacement"], "effect": effects, "error": ERRORS}
            return pd.DataFrame(ways).assign(scale="", least=0.0, most=0.0)

        fixes = CardSearch(row, match.game.design, 0.02, measure).fixes(must_mend=True)
        return any(abs(truth(cells)) < 0.015 for fix in fixes for cells in fix)

    assert sum(map(is_found, range(12))) >= 10


def test_a_step_that_would_overshoot_by_far_is_not_offered_to_fall_back_on():
    match = prepare("brawl", changes={"heracles.vigor": 15})
    row = next(row for row in match.content.rows if row.card.id == "heracles")

    def measure(cells):
        effect = 0.2 * (cells.get("vigor", 15) - 13)
        return pd.DataFrame([{"way": "", "effect": effect, "error": 0.001, "scale": "", "least": 0.0, "most": 0.0}])

    assert CardSearch(row, match.game.design, 0.02, measure).fixes(must_mend=True)[0] == [{"vigor": 13}]


def test_exact_trials_are_kept_and_tell_of_a_number_that_only_changed_with_another():
    tried = [(0, 0), (2, 0), (2, 2)]
    effects = np.array([[0.1], [0.14], [0.08]])
    model = CardModel(tried, effects, np.zeros((3, 1)), 0.03)
    assert np.allclose(model.fitted, effects)
    assert np.allclose(model.expected([(1, 0), (0, 2)]), [[0.12], [0.04]], atol=0.005)
