"""These tests pin release 0.1.0: their expected values are what it gave. Later releases may only add to them."""

import json

import pytest

import sim
from tests.helpers import python
from tests.stored import released

pytestmark = pytest.mark.slow

GAMES, INTERFACE = (json.loads((released.RELEASE / f"{name}.json").read_bytes()) for name in ("games", "interface"))


@pytest.fixture(autouse=True)
def unpacked():
    released.unpack()


@pytest.mark.parametrize("game", sorted({json.loads(table)[0] for table in GAMES}))
def test_the_machine_code_that_users_get_plays_the_released_games(game):
    """In a process of its own, since every other test compiles with bounds checks."""
    done = python("-m", "tests.stored.released", "games", game, NUMBA_BOUNDSCHECK="0")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {table: ends for table, ends in GAMES.items() if json.loads(table)[0] == game}


def test_every_flag_is_still_taken():
    flags = released.flags()
    for command, old in INTERFACE["flags"].items():
        for flag, was in old.items():
            assert flags[command][flag]["switch"] == was["switch"], (command, flag)
            assert flags[command][flag]["repeatable"] >= was["repeatable"], (command, flag)


@pytest.mark.parametrize("name", INTERFACE["signatures"])
def test_every_call_still_fits(name):
    old, new = INTERFACE["signatures"][name], released.signatures()[name]
    placed = [parameter for parameter in old if parameter[1] != "KEYWORD_ONLY"]
    assert new[: len(placed)] == placed and all(parameter in new for parameter in old)
    assert all(default is not None for *_, default in (parameter for parameter in new if parameter not in old))


@pytest.mark.parametrize("name", INTERFACE["answers"])
def test_every_json_key_and_attribute_is_still_there(name):
    old, new = INTERFACE["answers"][name], released.shape_of(name)
    assert {part: sorted(set(old[part]) - set(new[part])) for part in old} == {"keys": [], "attributes": []}


@pytest.mark.parametrize("game", ["pig.py", "skirmish.py"])
def test_a_program_for_the_released_kit_checks_without_a_warning(game):
    assert sim.check(game).warnings == []
