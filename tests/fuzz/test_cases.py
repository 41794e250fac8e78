"""The first cases of `python -m tests.fuzz`."""

import pytest

from sim.bundled_games import NAMES
from tests.fuzz.cases import OWN, named, run_case

pytestmark = pytest.mark.slow

SHARE = 1000


@pytest.mark.parametrize("game", NAMES)
def test_each_case_is_played_soundly_or_clearly_refused(game):
    ended = {(named(number)[1], run_case(number)) for number in range(SHARE) if named(number)[0] == game}
    # Mangling that broke everything, or nothing, would test little.
    assert {kind for kind, outcome in ended if outcome == "refused"} == {kind for kind, _ in ended} - {"valid"}
    assert len({kind for kind, outcome in ended if outcome == "played"}) >= 5


def outcomes_of(kind):
    return [run_case(number) for number in range(SHARE) if named(number) == (OWN, kind)]


@pytest.mark.parametrize("kind", ["deck_lists", "sheet"])
def test_a_designers_sound_files_are_read_as_they_were_meant(kind):
    outcomes = outcomes_of(kind)
    assert outcomes.count("read") > 0.8 * len(outcomes)  # Some that are drawn at random have two meanings.


def test_an_unknown_card_is_never_left_out_in_silence():
    assert "refused" in outcomes_of("unknown_card")


# The kinds that play games would each compile a kernel, so they are left to `make fuzz`.
@pytest.mark.parametrize("kind", ["mangled_lists", "mangled_sheet", "mangled_cost"])
def test_a_designers_mangled_files_are_read_or_clearly_refused(kind):
    assert set(outcomes_of(kind)) == {"read", "refused"}
