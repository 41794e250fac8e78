import numpy as np
import pytest
from scipy import stats

import sim
from sim.base.statistics import histogram_quantile, mean_interval, wilson
from tests.helpers import assert_rate, write_deck


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (3, 7), (250_113, 10**6), (5 * 10**11, 10**12)])
def test_wilson_agrees_with_scipy(wins, games):
    expected = stats._binomtest._binom_wilson_conf_int(wins, games, 0.95, "two-sided", False)
    assert wilson(wins, games) == pytest.approx(expected, abs=1e-12)


def test_the_interval_of_a_mean():
    values = [1] * 30 + [4] * 50 + [9] * 20
    expected = stats.norm.interval(0.95, np.mean(values), stats.sem(values))
    assert mean_interval({1: 30, 4: 50, 9: 20}) == pytest.approx((4.1, *expected))


@pytest.mark.parametrize("percent", [10, 25, 50, 75, 90])
def test_quantiles_agree_with_numpy(percent):
    values = np.random.default_rng(0).poisson(6, (30, 20))
    counts = np.array([np.bincount(row, minlength=40) for row in values])
    assert (histogram_quantile(counts, percent) == np.percentile(values, percent, axis=1, method="inverted_cdf")).all()


def test_95_percent_intervals_cover_a_known_answer_that_often():
    """Equal cards: each of four players wins a quarter, and so does a seat of a strategy that has three."""
    deck = write_deck({"a": {"copies": 60}})
    covered = np.zeros(2, int)
    for seed in range(200):
        result = sim.run(
            "brawl", 250, cards=deck, seed=seed, players=["hit-hardest"] * 3 + ["influence-asap"], threads=1
        )
        covered += [table.low[0] <= 0.25 <= table.high[0] for table in (result.players, result.tables["strategies"])]
    for count in covered:
        assert_rate(count, 200, 0.95)
        assert count < 200
