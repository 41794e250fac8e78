import pytest

import sim
from sim.analysis.rating.deals import Deals
from sim.analysis.rating.power import ALPHA
from sim.analysis.rating.stats import stat_table
from sim.analysis.shared.seating import under
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from tests.bundled_games.scripted import write_fighters
from tests.helpers import EVEN, SIGMAS, complaint, write_deck, write_strategy

pytestmark = pytest.mark.slow

SCRIPTED = ["influence-asap"] * 4
HEROES = {f"hero-{i}": EVEN for i in range(12)}
THUGS = {f"thug-{i}": {"name": "Thug"} for i in range(10)}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    heroes = HEROES | {
        "giant": EVEN | {"vigor": 14, "punch_strong": 6},
        "dwarf": EVEN | {"vigor": 7, "punch_strong": 2},
    }
    thugs = THUGS | {"squire": "if with hero-3: attack +5", "sleeper": "on round end: if round > 150: gain 1 mana"}
    cards = write_deck(heroes, thugs, {"bomb": "on turn start: gain 11 mana"}, tmp_path_factory.mktemp("planted"))
    return sim.power("brawl", 80_000, cards=cards, players=SCRIPTED, strategies=["hit-hardest"])


def test_it_finds_a_planted_strong_card_weak_card_and_combo(planted):
    power = planted.tables["power"].set_index("id")
    assert (power.verdict["giant"], power.verdict["dwarf"], power.index[-1]) == ("strong", "weak", "dwarf")
    assert planted.tables["combos"].iloc[0][["first", "second"]].tolist() == ["hero-3", "squire"]
    assert power.worth["giant"] == pytest.approx(power.effect["giant"] / planted.tables["stats"].gain[0])


def test_it_tells_the_card_from_the_bot_and_names_what_is_never_used(planted):
    power = planted.tables["power"].set_index("id")
    assert (power.holds["giant"], power.verdict["bomb"], power.holds["bomb"]) == ("yes", "strong", "no")
    assert power.index[power.unused].tolist() == ["sleeper"]


@pytest.mark.long
def test_identical_cards_give_a_finding_in_few_seeds():
    match, seeds = prepare("brawl", write_deck(HEROES, THUGS | {"crowd": {"name": "Thug", "copies": 20}})), 100
    found = 0
    for seed in range(seeds):
        gauge = Deals(match, Sampler(seed, Threads(2)))
        gauge.extend(range(2000))
        tables = gauge.ways(ALPHA / len(gauge.ways(ALPHA))), gauge.combos(ALPHA)
        found += any(((table.low > 0) | (table.high < 0)).any() for table in tables)
    assert found <= 0.05 * seeds + 2 * (0.05 * 0.95 * seeds) ** 0.5


@pytest.mark.long
def test_the_top_pair_of_the_bundled_deck():
    result = sim.power("brawl", 100_000, players=SCRIPTED, strategies=[])
    assert result.tables["combos"].iloc[0][["first", "second"]].tolist() == ["evil-sorcerer", "goblin-spy"]
    assert "The top pair is Evil Sorcerer with Goblin Spy" in repr(result)


def test_a_chosen_leader_and_a_better_bot_are_no_cards_power():
    cards = write_deck(HEROES, THUGS)
    result = sim.power(
        "brawl", 20_000, cards=cards, players=["hero-0:claim-stopper", "random"], tolerance=0, strategies=[]
    )
    assert "hero-0" not in set(result.tables["power"].id)
    assert set(result.tables["power"].verdict) == {"unclear"} and result.tables["combos"].empty


@pytest.mark.long
def test_a_stats_worth_is_what_giving_it_to_one_card_does():
    cards = write_deck(HEROES, THUGS)
    match = prepare("brawl", cards)
    table = stat_table(match, Sampler(0, Threads(2)), match.game.design.stats, 30_000).set_index("stat")
    worth, low, high = table.loc["vigor"]
    players = ["hero-0:influence-asap", *["influence-asap"] * 3]
    result = sim.compare(
        "brawl", 150_000, cards=cards, players=players, set={"hero-0.vigor": 9}, change={"hero-0.vigor": 11}
    )
    row = result.tables["changes"].set_index("metric").loc["player_1.win_rate"]
    assert low > 0
    assert abs(worth - row.difference / 2) < SIGMAS * ((high - low) ** 2 + (row.high - row.low) ** 2 / 4) ** 0.5 / 3.92


def test_a_fighters_power_is_his_exact_score_against_the_field_under_best_play():
    table = sim.exact("pillar", players=["optimal"] * 2).tables["matchups"]
    lead = (table.first_wins - table.second_wins).groupby(table["first"]).mean()
    lead -= lead.median()
    for row in sim.power("pillar").tables["power"].itertuples():
        assert row.low <= lead[row.id] / 2 <= row.high


def test_after_a_few_games_no_interval_passes_100_points():
    power = sim.power("pillar", 20, strategies=[], players=["winnetou:thrower", "blade:closer"]).tables["power"]
    assert (power.low.min(), power.high.max(), set(power.verdict)) == (-1, 1, {"unclear"})


def test_combos_in_a_team():
    """Two directions make a second front, which neither side makes alone."""
    sides = {
        "north": {"direction": "n"},
        "south": {"direction": "s"},
        "boss": {"level": 1, "standing": 3, "direction": "n"},
    }
    cards = write_fighters(sides, "sides", level=0, standing=0)
    combos = sim.power("fudge", 60_000, cards=cards, players=["north+north:balanced", "boss:balanced"]).tables["combos"]
    effects = combos.set_index(["first", "second"]).effect
    assert effects["north", "south"] > 0 > effects["south", "south"]


def test_precision_and_mistakes():
    power = sim.power("pillar", precision=0.5, strategies=[]).tables["power"]
    assert 0.004 < (power.high - power.effect).max() <= 0.005
    assert "--tolerance: '-1' is not possible" in complaint(sim.power, "pillar", tolerance=-1)
    assert "'nope' does not belong" in complaint(sim.power, "pillar", strategies=[write_strategy('dance = ["nope"]')])


@pytest.mark.slow
def test_a_precision_that_the_spread_between_trainings_rules_out_ends_with_a_warning(monkeypatch):
    """Three scripts stand for three trainings. They differ by some points about this card, and chance is soon less."""
    scripts = ["random", "hit-hardest", "influence-asap"]
    monkeypatch.setattr("sim.analysis.rating.power.settled", lambda match, _: [under(match, one) for one in scripts])
    result = sim.power("brawl", card=["desperate-dodge"], precision=1, strategies=[])
    row = result.tables["power"].iloc[0]
    assert row.high - row.effect > 0.01 and result.games < 200_000
    assert any("not ±1. Trainings of expert differ" in warning for warning in result.warnings)
    assert not any("ran out" in warning for warning in result.warnings)
