"""An unclear check must not ask for more games when endless games would leave it unclear."""

import pytest

from sim.gating.judging import Check, of_both
from sim.gating.readings import Reading
from sim.gating.summary import finding, sentence


def judged(value, unsettled):
    """In points, against a band of ±3. Chance adds a point to each side, and the strict interval is twice as wide."""

    def check(times):
        half = times * (unsettled + 1)
        figures = (figure / 100 for figure in (value, value - half, value + half, half / 3))
        reading = Reading("Achilles", "points", *figures, unsettled=times * unsettled / 100)
        return Check("brawl", "flags.achilles", "flags.achilles", reading, (-0.03, 0.03), 1000)

    return of_both(check(2), check(1))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("value", "unsettled", "status", "is_disputed"),
    [
        (1, 0.5, "passed", False),
        (2.5, 0, "unclear", False),
        (2, 0.7, "unclear", False),  # Endless games would pass it, with 2.7.
        (2, 1.2, "unclear", True),
        (4, 0.4, "unclear", False),  # Endless games would fail it, with 3.2.
        (4, 0.7, "unclear", True),
        (7, 0.7, "failed", False),
    ],
)
def test_the_gate_says_whether_more_games_would_help(sign, value, unsettled, status, is_disputed):
    check = judged(sign * value, unsettled)
    assert check.status == status
    assert ("The bots disagree about it" in sentence(check)) == is_disputed
    assert ("need more games" in finding([check], 0)) == (status == "unclear" and not is_disputed)
