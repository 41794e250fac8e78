"""The first cases of `python -m tests.fuzz.rules`."""

import pytest

from tests.fuzz.rules import run_case
from tests.helpers import EXAMPLES


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_each_slip_is_played_or_clearly_refused():
    # Slips that broke everything, or nothing, would test little.
    assert {run_case(number) for number in range(3 * len(EXAMPLES))} == {"played", "refused"}
