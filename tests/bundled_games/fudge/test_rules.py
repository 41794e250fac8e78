import pytest

import sim
from tests.bundled_games.fudge.stage import ATTACK, DEFEND, RESCUE, Stage, rolled, write_sides
from tests.bundled_games.scripted import Die, write_fighters
from tests.helpers import assert_rate, complaint

HIGH = {"standing": 10}


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Terrible Жахливий Ужасный жахливе УЖАСНО -3", -3),
        ("poor кепський плохая −2", -2),
        ("Mediocre bad Поганий посередня Посредственный", -1),
        ("Fair нормальний Средний середнє 0", 0),
        ("good Добрий добре хороший хорошо +1", 1),
        ("GREAT чудовий відмінно отличный 2.0", 2),
        ("Superb Супер превосходный", 3),
    ],
)
def test_the_ladder_in_three_languages(words, step):
    for word in words.split():
        assert Stage(a={"level": word}).level[0] == step


def test_a_word_that_is_not_on_the_ladder():
    cards = write_sides({"a": {"level": "Graet"}, "b": {"standing": "1.5"}})
    assert complaint(sim.check, "fudge", cards=cards).splitlines() == [
        "deck/sides.csv, row 2, column level: 'Graet' is not on the ladder. Did you mean 'great'?",
        "deck/sides.csv, row 3, column standing: '1.5' is not a whole number. Write one from -20 to 20.",
    ]


def test_the_dice_are_4df():
    """A side at Fair falls to Terrible in a round if the other's roll is 3 above its own: 927 ways of 81 * 81."""
    odds = sim.exact("fudge", cards=write_sides({"a": {}, "b": {}}), set={"max_rounds": 1})
    assert odds.players.win_rate[0] == pytest.approx((504 + 266 + 112 + 36 + 8 + 1) / 81**2)


@pytest.mark.parametrize(("terrible", "result"), [(-3, None), (-2, ("last_standing", 0, 1))])
def test_the_switch_terrible(terrible, result):
    assert Stage(set={"terrible": terrible}).play(2, 0).result == result


def test_f1_from_2_to_12_sides_in_teams():
    assert len(sim.run("fudge", 10, players=["knight:balanced"] * 12).players) == 12
    assert "2 to 12 players, not 1" in complaint(sim.run, "fudge", players=["balanced"])
    assert "at most 12 sides" in complaint(sim.run, "fudge", players=["knight+knight:balanced"] * 7)
    stage = Stage(["a+b", "c"], a={"standing": -2}, c=HIGH).play(1, 1, 0)
    assert stage.standing == [-2, 0, 8]


def test_f2_circumstances_change_level_and_standing():
    stage = Stage(a={"level": 2, "standing": 1, "level_circumstances": -1, "standing_circumstances": 2})
    assert (stage.level, stage.standing, stage.cap) == ([1, 0], [3, 0], [3, 0])


@pytest.mark.parametrize(
    ("count", "bonus"), [(1, 0), (10, 0), (14, 0), (15, 1), (22, 1), (23, 2), (34, 3), (7, 0), (6, -1), (4, -2)]
)
def test_f3_each_whole_factor_of_one_and_a_half(count, bonus):
    stage = Stage(a={"count": count})
    assert (stage.level[0], stage.standing[0]) == (bonus, bonus)


def test_f3_the_scale_and_the_factor_are_settings():
    assert Stage(a={"count": 100}, set={"scale": 150}).level[0] == -1
    assert Stage(a={"count": 80}, set={"numbers_percent": 200}).level[0] == 3


def flanked(**more):
    sides = {"b": {"direction": "north"}, "c": {"direction": "East"}, "d": {"direction": "east"}}
    return Stage(["a", "b+c+d"], **{"a": HIGH, **sides, **more})


def test_f4_each_direction_past_the_first_costs_level_and_standing():
    stage = flanked()
    assert (stage.fronts[0], stage.level[0], stage.standing[0], stage.cap[0]) == (2, -1, 9, 9)
    assert flanked(set={"front_penalty": 3}).level[0] == -3


def test_f4_at_first_only_starting_targets_count():
    sides = {"c": {"direction": "n", "target": "a"}, "d": {"direction": "s", "target": "b"}, "e": {"direction": "w"}}
    assert Stage(["a+b", "c+d+e"], **sides).fronts[:2] == [1, 1]
    assert Stage(["a+b", "c+d+e"], **sides | {"d": {"direction": "s", "target": "a"}}).fronts[:2] == [2, 1]


def test_f4_f12_a_front_closes_when_its_side_drops_out():
    stage = flanked(b={"direction": "north", "standing": -2}).play(2, 0, 0, 0)
    assert stage.fighting == [1, 0, 1, 1]
    stage.play(0)
    assert (stage.fronts[0], stage.level[0], stage.standing[0], stage.cap[0]) == (1, 0, 10, 10)


def test_f4_f12_a_front_opens_in_the_round_after_an_enemy_turns_on_him():
    sides = {"b": HIGH, "c": {"direction": "n", "target": "a"}, "d": {"direction": "s", "target": "b"}}
    stage = Stage(["a+b", "c+d"], **sides).play(0, 0, 0)
    assert stage.fronts[0] == 1
    assert stage.play(0).standing[0] == 0
    assert (stage.play(1).fronts[0], stage.level[0], stage.standing[0]) == (2, -1, -1)


def test_f4_one_who_defends_aims_at_nobody():
    assert flanked(bots=["balanced", DEFEND]).play(1, 0, 0, 0, 0).fronts[0] == 1


def test_f5_a_side_that_starts_at_terrible_cannot_fight():
    assert Stage(a={"standing": -3}).result == ("last_standing", 1, 0)
    assert Stage(a={"standing": -3}, b={"standing": -5}).result == ("draw", -1, 0)
    assert flanked(a={"standing": -2}).result == ("last_standing", 1, 0)
    assert (
        "cannot fight (F5): A." in sim.run("fudge", 1, cards="deck", players=["a:balanced", "b+c:balanced"]).warnings[0]
    )


def test_f4_f5_a_side_that_cannot_fight_opens_no_front():
    stage = flanked(a={"standing": -2}, b={"direction": "north", "standing": -3})
    assert (stage.result, stage.fronts[0], stage.standing[0]) == (None, 1, -2)
    assert "cannot fight (F5): Knight" in sim.exact("fudge", set={"knight.standing": "terrible"}).warnings[0]


def test_f6_the_quickest_acts_last_and_knows_the_results():
    bot = 'action = ["if target_acted and target_result = 2: defend"]'
    stage = Stage(bots=[bot], a={"initiative": 5}).play(2)
    assert stage.standing == [-2, 2]
    assert stage.play(1).standing == [0, 0]


@pytest.mark.parametrize(("face", "order"), [(1, [1, 0]), (2, [0, 1])])
def test_f6_a_tie_is_drawn_once(face, order):
    assert Stage(a={"initiative": 1}, opening=[Die(face, 2)]).play(0, 0, 0, 0).order == order


def test_f6_every_order_of_a_tie_is_as_likely():
    level = {"a": {"initiative": 2}, "b": {"initiative": 2}}
    orders = [tuple(Stage("abc", opening=[Die(i, 2), Die(j, 3)], **level).order) for i in (1, 2) for j in (1, 2, 3)]
    assert len(set(orders)) == 6


def test_f7_the_result_is_level_rating_and_dice():
    assert Stage(a={"level": 2, "ratings": "0 -1 Great"}, b=HIGH).step(Die(3, 3), *rolled(-1)).standing == [3, 7]
    assert Stage(a={"ratings": "1"}).play(0).standing == [1, -1]


@pytest.mark.parametrize(("switch", "standing"), [("apply", [-2, 2]), ("ignore", [0, 0])])
def test_f8_the_switch_negative_results(switch, standing):
    assert Stage(set={"negative_results": switch}).play(-2).standing == standing


def test_f9_pure_actions_count_twice_on_one_side():
    assert Stage(bots=[ATTACK]).play(2).standing == [0, -4]
    assert Stage(bots=[DEFEND]).play(2).standing == [4, 0]
    assert Stage(bots=[ATTACK], set={"pure_factor": 3}).play(-1).standing == [0, 3]


def test_f9_f12_the_first_pure_attack_gives_up_cover_for_good():
    stage = Stage(bots=[ATTACK], a={"standing": 3, "cover": 2}).play(0, 0, 0, -4)
    assert (stage.standing[0], stage.cap[0]) == (1, 1)
    assert Stage(a={"standing": 3, "cover": 2}).play(1, 0).cap[0] == 3


def test_f10_a_rescue_helps_an_ally_and_does_nothing_else():
    stage = Stage(["a+b", "c"], [RESCUE]).play(4)
    assert (stage.standing, stage.cap, stage.wound) == ([0, 4, 0], [0, 0, 0], [0, 0, 0])
    assert Stage(bots=[RESCUE]).play(1).standing == [1, -1]


@pytest.mark.parametrize(
    ("bot", "total", "wound"), [("balanced", 3, 1), ("balanced", 2, 0), (ATTACK, 2, 0), (ATTACK, 4, 1)]
)
def test_f11_a_superb_attack_lands_a_blow_whatever_the_standing(bot, total, wound):
    assert Stage(bots=[bot], b=HIGH).play(total, 0).wound == [0, wound]


def test_f11_a_superb_defence_raises_the_cap_once():
    stage = Stage(bots=[DEFEND])
    assert [stage.play(total, 0).standing[0] for total in (2, 3, 4)] == [0, 1, 1]


def test_f12_within_a_round_standing_has_no_bounds():
    stage = Stage(a={"level": 5}, b={"level": 5}).play(4)
    assert stage.standing == [9, -9]
    assert (stage.play(3).standing, stage.result) == ([0, -1], None)


def test_f13_the_switch_spend():
    stage = Stage(bots=["all-out"], set={"spend": "either"}).play(2)
    assert stage.standing == [0, -2]
    assert stage.play(3).standing == [0, 0]
    assert (stage.wound, stage.cap) == ([0, 0], [0, 0])
    assert stage.play(0, 1).standing == [-1, 0]


def test_f14_standing_falls_back_to_the_cap():
    assert Stage(a={"standing": 1}).play(2, 0).standing == [1, -2]


def test_f15_all_at_terrible_drop_out_together_hurt():
    stage = Stage(bots=["all-out", "all-out"]).play(2, 3)
    assert (stage.result, stage.wound) == (("draw", -1, 1), [1 + 3 + 1, 1 + 1])


def test_f16_the_switch_will_rolls():
    assert Stage(b={"will": 20}).play(3, 0).result == ("last_standing", 0, 1)
    stage = Stage(b={"will": 1}, set={"will_rolls": True}).play(3, 0, will=(1,))
    assert (stage.result, stage.standing[1], stage.wound[1]) == (None, -2, 2)
    assert (stage.play(1, 0, will=(2,)).result, stage.wound[1]) == (None, 3)
    assert stage.play(1, 0, will=(2,)).result == ("last_standing", 0, 3)


def test_f16_wounds_do_not_count_in_the_fight():
    assert Stage(b=HIGH).play(4, 1).standing == [0, 7]


def test_f17_the_last_team_standing_wins_and_max_rounds_ends_it():
    stage = Stage(["a", "b", "c"], b={"standing": -1}, c={"standing": 1}).play(2, 0, 0)
    assert (stage.result, stage.fighting) == (None, [1, 0, 1])
    assert stage.play(4, 0).result == ("last_standing", 0, 2)
    assert Stage(set={"max_rounds": 2}).play(0, 0, 0, 0).result == ("unfinished", -1, 2)


def test_ties_for_the_lowest_standing_are_picked_evenly():
    cards = write_sides({"a": {"level": 20, "standing": 20}, "b": {"initiative": 5}, "c": {"standing": 1}})
    sides = sim.run("fudge", 4000, cards=cards, players=["a:all-out", "b+c+b:balanced"], set={"max_rounds": 1}).tables[
        "sides"
    ]
    assert sides.dropped[1] + sides.dropped[3] >= 4000
    assert_rate(sides.dropped[1], sides.dropped[1] + sides.dropped[3], 0.5)


def test_faults_in_scenarios():
    write_sides({"a": {"target": "bb"}, "b": {}})
    write_fighters(
        {"one": {"teams": "a vs c"}, "two": {"teams": "a b"}, "three": {"teams": "a vs b vs b"}}, "scenarios"
    )
    assert complaint(sim.check, "fudge", cards="deck", set={"scenario": "ones"}).splitlines() == [
        "deck/scenarios.csv, row 2, column teams: there is no side 'c'. Choose from: a, b.",
        "deck/scenarios.csv, row 3, column teams: 'a b' is not two or more teams. "
        "Write them as in 'squad + dragon vs garrison'.",
        "deck/sides.csv, row 2, column target: there is no side 'bb'. Did you mean 'b'?",
        "--set scenario: there is no scenario 'ones'. Did you mean 'one'?",
    ]
