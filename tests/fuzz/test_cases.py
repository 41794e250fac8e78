"""The first cases of `python -m tests.fuzz`."""

import pytest

from sim.bundled_games import NAMES
from tests.fuzz.cases import named, run_case

pytestmark = pytest.mark.slow

SHARE = 1000


@pytest.mark.parametrize("game", NAMES)
def test_each_case_is_played_soundly_or_clearly_refused(game):
    ended = {(named(number)[1], run_case(number)) for number in range(SHARE) if named(number)[0] == game}
    # Mangling that broke everything, or nothing, would test little.
    assert {kind for kind, outcome in ended if outcome == "refused"} == {kind for kind, _ in ended} - {"valid"}
    assert len({kind for kind, outcome in ended if outcome == "played"}) >= 5
