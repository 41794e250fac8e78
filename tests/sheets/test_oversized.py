"""Each limit's refusal. `benchmarks.oversized` shows how soon it comes."""

import pytest

import sim
from tests.helpers import complaint
from tests.sheets.oversized import OVERSIZED

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", OVERSIZED)
def test_oversized_input_is_refused_by_name(name):
    case = OVERSIZED[name]
    message = complaint(sim.check, case.game, players=case.write("deck"), cards="deck")
    assert case.refusal in message
    assert len(message) < 100_000
