from collections import Counter
from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.bundled_games.uprising.kernel.codes import UNFINISHED, Count
from sim.compile.layout import blank
from sim.loading.prepare import prepare
from sim.running import runner
from tests.bundled_games.uprising.stage import mage, write_cards
from tests.helpers import ROOT, assert_rate, steps, write_strategy

pytestmark = pytest.mark.slow

PARTIES = ("vanguard+gunslinger+star-maiden+elementalist", "smuggler+slicer+beastmaster+void-witch+chimera")
BOTS = ("tactician", "protector", "saboteur")
BUNDLED = prepare("uprising", ROOT / "cards" / "uprising")


def chance(mine, his, holds, p=0.4):
    def exactly(n, k):
        return comb(n, k) * p**k * (1 - p) ** (n - k)

    return sum(exactly(mine, a) * exactly(his, b) for a in range(mine + 1) for b in range(his + 1) if holds(a, b))


@pytest.mark.parametrize(("mine", "his", "face"), [(1, 1, 7), (5, 3, 7), (4, 9, 7), (50, 45, 7), (6, 4, 3)])
@pytest.mark.parametrize(
    ("move", "holds"),
    [("melee", lambda a, b: a >= max(b, 1)), ("poison", lambda a, b: a > b), ("doom", lambda a, b: a >= b + 3)],
)
def test_hit_and_status_chances_are_binomial(mine, his, face, move, holds):
    write_cards(
        {"a": mage("poison doom", mine, melee=mine, initiative=9), "x": {"physical_defence": his, "magic_defence": his}}
    )
    players = [f"a:{write_strategy(f'action = [{move!r}]')}", "x:plain"]
    match = prepare("uprising", "deck", {"max_rounds": 1, "success_from": face}, players)
    moves = match.game.tables(match, runner.play(match.job(0), range(100_000), runner.Threads(2)))["moves"]
    landed = moves.landed[(moves.player == "player 1") & (moves.id == move)].item()
    assert_rate(landed, 100_000, chance(mine, his, holds, (11 - face) / 10))


@pytest.mark.long
def test_in_the_bundled_scenarios_everything_occurs_and_fights_end():
    used, counts, statuses = Counter(), 0, Counter()
    unowned = {"archdemon.spells": "shadow flare doom sunder confusion"}
    for party, foes, bot, other in product(PARTIES, [*BUNDLED.encounters, *BUNDLED.chapters, *PARTIES], BOTS, BOTS):
        match = prepare("uprising", None, unowned, [f"{party}:{bot}", f"{foes}:{other}"])
        totals = runner.play(match.job(0), range(1000), runner.Threads(2))
        assert totals.endings[UNFINISHED] < 10, (party, foes, bot, other)
        counts += totals.tallies["counts"].sum(axis=0)
        for move, uses, landed in zip(
            match.packer.moves, *(totals.tallies[k].sum(axis=0) for k in ("used", "landed")), strict=True
        ):
            used[move.name] += uses if move.form == "action" else landed
            statuses[move.form] += uses
    assert [name for name, uses in (used | statuses).items() if not uses] == [] and len(+used) == 6 + 30 + 5
    assert [what for what in Count if not counts[what]] == []


def test_the_bestiary_has_every_type():
    lists = ("strong_against", "weak_against", "no_effect", "works_on")
    named = {kind for row in BUNDLED.content.rows for name in lists for kind in getattr(row.card, name, ())}
    had = {kind for row in BUNDLED.content.rows_of("monsters") for kind in row.card.types}
    assert named - had == {"petrified", "water-unless-swimming"}


def test_the_studies_equal_runs_with_the_same_change():
    def wins(players=None, **changes):
        return (
            runner.play(prepare("uprising", None, changes, players).job(3), range(500), runner.Threads(2)).wins[0] / 500
        )

    tables = sim.run("uprising", 500, seed=3).tables
    cell = tables["builds"].query("build == 'slicer' and encounter == 'factory'").win_rate.item()
    assert cell == wins(["vanguard+gunslinger+star-maiden+slicer:veteran", "factory:veteran"])
    point = tables["stat_worth"].set_index(["id", "stat"]).loc["star-maiden", "white_magic"]
    assert (point.before, point.after) == (wins(), wins(**{"build_points": 28, "star-maiden.white_magic": 5}))
    assert tables["worth"].query("id == 'radiance'").before.item() == wins(**{"radiance.copies": 0})


_TEAM = st.lists(st.sampled_from(sorted(BUNDLED.roster)), min_size=1, max_size=8).map("+".join)


@settings(max_examples=40)
@given(_TEAM, _TEAM | st.just("wilds"), st.sampled_from(BOTS), st.sampled_from(BOTS), st.integers(0, 999))
def test_the_sets_of_fighters_match_their_states_after_every_turn(party, foes, first, second, seed):
    match = prepare("uprising", players=[f"{party}:{first}", f"{foes}:{second}"])
    for s in steps(match, match.seeded(seed), 0, blank(match.machine.outcome)):
        s.log_count, slots = 0, np.arange(s.slot_count)
        health, full = s.health[slots], s.full_health[slots]
        assert (health >= 0).all() and (health <= full).all() and not s.dead & s.standing
        assert ((s.dead >> slots & 1) == (health == 0)).all()
        assert ((s.fighting_for[1] >> slots & 1) == s.side[slots]).all()
        assert (
            (s.having[:, None] >> slots & 1) == (s.conditions[slots] >> np.arange(len(s.having))[:, None] & 1)
        ).all()
        assert (((s.hurt >> slots & 1) == (health < full)) | (health == 0)).all()
