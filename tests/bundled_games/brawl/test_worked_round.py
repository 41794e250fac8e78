"""The author's own round, on the bundled cards."""

import pytest

from sim.loading.prepare import prepare
from tests.bundled_games.brawl.stage import Stage
from tests.helpers import write_strategy

LEADERS = ("billy-bones", "darth-vader", "wolfhound", "veselchak-u")


def up_to_wolfhound(billys_influence="desperate-dodge", **rules):
    wolfhound = write_strategy('turn = ["drink 4"]\nattack = ["force and target is leader"]')
    match = prepare("brawl", None, rules, ["hit-hardest", "hit-hardest", wolfhound, "hit-hardest"])
    deal = [
        *("billy-bones", "bruiser", billys_influence),
        *("darth-vader", "orc-marauder", "visiting-nobleman"),
        *("wolfhound", "open-sesame", "golden-fish"),
        *("veselchak-u", "evil-sorcerer", "goblin-spy"),
    ]
    t = Stage(match, deal)
    assert t.henchmen == [["bruiser"], ["orc-marauder"], ["visiting-nobleman"], ["evil-sorcerer", "goblin-spy"]]
    assert t.order == [0, 3, 1, 2]

    t.turn([1, 2, 3, 4, 5, 6], 11, 4, chance=[3])
    assert (t.attacked, t.discards, t.mana) == ("chair orc-marauder", ["orc-marauder"], [5, 0, 0, 0])
    assert t.henchmen[0] == ["bruiser"]

    t.turn([2, 2, 6, 6], 1, 6, 2, 2, 2, 2, 1, deal=["pandoras-box"])
    assert (t.attacked, t.hands[3], t.health("billy-bones")) == ("chair billy-bones", ["pandoras-box"], 8)

    t.turn([5, 5, 5, 1], 2, 1)
    assert (t.attacked, t.health("billy-bones"), t.mana) == ("force billy-bones", 1, [5, 7, 0, 0])
    return t


@pytest.mark.parametrize("d20", range(2, 20))
def test_with_the_dodge(d20):
    t = up_to_wolfhound().turn([1, 1, 1], 1, 1, 6, 5, 5, 2, d20)
    assert t.health(*LEADERS) == [1, 12, 7, 10]
    assert t.mana == [5, 3, 0, 0]
    assert t.banked == (2, 1)
    assert t.discards == ["orc-marauder", "desperate-dodge"]


@pytest.mark.parametrize(("knockout_takes", "kept"), [("prize", 2), ("prize_and_damage", 1)])
def test_without_the_dodge(knockout_takes, kept):
    t = up_to_wolfhound("water-of-life", knockout_takes=knockout_takes).turn([1, 1, 1], 1, 1, 6, 5, 5, 2, 10)
    assert t.leaders == [None, *LEADERS[1:]]
    assert t.mana == [kept, 3, 1 + 3, 0]
