"""In the duel a point of attack is worth more than 5 points, so only cards that are nearly equal are all fair."""

from pathlib import Path

import pytest

import sim
from tests.helpers import CASES

DUEL = str(CASES / "duel.py")


def tuned(rows):
    Path("cards.csv").write_text("\n".join(["name,attack,copies,locked", *rows]))
    return sim.tune(DUEL, 20_000, cards="cards.csv", tolerance=5)


@pytest.mark.parametrize("seed", range(3))
def test_the_others_go_up_to_a_locked_card(seed):
    result = sim.tune(DUEL, 20_000, cards=CASES / "locked", tolerance=5, seed=seed)
    edits = result.tables["edits"]
    assert result.met and dict(zip(edits.id, edits.after, strict=True)) == {"b": 9, "c": 9, "d": 9}
    assert not any("unlock" in note for note in result.notes)


def test_the_others_come_down_to_a_locked_card():
    result = tuned(["A,0,1,attack", "B,8,2,", "C,7,1,", "D,6,1,"])
    assert result.met and result.tables["edits"].after.max() <= 1 and len(result.tables["edits"]) == 3


def test_two_locked_cards_far_apart_cannot_both_be_met():
    result = tuned(["A,9,1,attack", "B,1,1,attack", "C,5,2,", "D,5,2,"])
    assert (result.met, result.steps) == (False, 0) and "unlock a field" in result.notes[1]
