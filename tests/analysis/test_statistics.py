import numpy as np
import pytest
from scipy import stats

import sim
from sim.base.statistics import exact_interval, histogram_quantile, mean_interval, ratio_interval, wilson
from tests.helpers import assert_rate, write_deck

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (3, 7), (250_113, 10**6), (5 * 10**11, 10**12)])
def test_wilson_agrees_with_scipy(wins, games):
    expected = stats._binomtest._binom_wilson_conf_int(wins, games, 0.95, "two-sided", False)
    assert wilson(wins, games) == pytest.approx(expected, abs=1e-12)


def test_the_interval_of_a_mean():
    values = [1] * 30 + [4] * 50 + [9] * 20
    expected = stats.t.interval(0.95, 99, np.mean(values), stats.sem(values))
    assert mean_interval({1: 30, 4: 50, 9: 20}) == pytest.approx((4.1, *expected))


@pytest.mark.parametrize("percent", [10, 25, 50, 75, 90])
def test_quantiles_agree_with_numpy(percent):
    values = np.random.default_rng(0).poisson(6, (30, 20))
    counts = np.array([np.bincount(row, minlength=40) for row in values])
    assert (histogram_quantile(counts, percent) == np.percentile(values, percent, axis=1, method="inverted_cdf")).all()


@pytest.mark.long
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


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (3, 7), (1, 5000), (2400, 10_000)])
@pytest.mark.parametrize("alpha", [0.05, 1e-5])
def test_the_exact_interval_agrees_with_scipy(wins, games, alpha):
    expected = stats.binomtest(wins, games).proportion_ci(1 - alpha, "exact")
    assert tuple(map(float, exact_interval(wins / games, games, alpha))) == pytest.approx(expected, rel=1e-6)


def ratio_of(x, y, is_rate):
    columns = np.array([x, y])
    return ratio_interval(x.sum(), y.sum(), columns @ columns.T, is_rate)


def test_a_ratio_over_single_trials_is_wilsons_interval_or_that_of_a_mean():
    ones, won = np.ones(40, int), np.arange(40) < 13
    expected = stats.binomtest(13, 40).proportion_ci(0.95, "wilson")
    assert ratio_of(ones, won, True) == pytest.approx((13 / 40, *expected))
    assert ratio_of(ones, ones, True) == pytest.approx((1, *stats.binomtest(40, 40).proportion_ci(0.95, "wilson")))
    values = np.arange(40) ** 2
    margin = stats.norm.ppf(0.975) * values.std() / 40**0.5
    assert ratio_of(ones, values, False) == pytest.approx(values.mean() + np.array([0, -margin, margin]))
    assert np.isnan(ratio_of(0 * ones, 0 * ones, True)).all()


@pytest.mark.parametrize("is_rate", [True, False])
def test_a_ratio_of_trials_that_hang_together_covers_its_truth_95_times_in_100(is_rate):
    """Each game has up to 9 trials, with a chance of its own whose mean is 1/4."""
    rng, covered = np.random.default_rng(0), 0
    for _ in range(2000):
        trials = rng.integers(0, 10, 400)
        _, low, high = ratio_of(trials, rng.binomial(trials, rng.beta(1, 3, 400)), is_rate)
        covered += low < 0.25 < high
    assert_rate(covered, 2000, 0.95)
