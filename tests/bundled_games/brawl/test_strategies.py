from collections import Counter

import numpy as np
import pytest

import sim
from sim.loading.prepare import prepare
from sim.running import runner
from tests.bundled_games.brawl.stage import CHAIRS, FAILS, FORCES, MISS, PUNCHES, STRONG, WEAK, stage
from tests.helpers import SIGMAS, assert_rate, untimed, write_strategy

BOTH = [2, 2, 3, 3, 1, 6]
HARDEST = dict.fromkeys("abcd", "hit-hardest")


def test_hit_hardest_takes_luck_before_beer_before_an_attack():
    t = stage(bots=HARDEST, henchmen={"x": {}}).wound(a=1)
    assert (t.rewound().turn([1, 1, 1, 6, 6, 6], *FORCES).henchmen[0], t.health("a")) == (["x"], 1)
    assert t.rewound().turn([1, 1, 1, 1, 2, 2], *FORCES).health("a") == 5


def test_hit_hardest_drinks_as_a_joint_champion_but_not_as_the_sole_one():
    assert stage(bots=HARDEST, mana={"a": 5, "b": 5}).turn([1, 1, 1, 2, 2, 2], *PUNCHES, MISS).mana == [5, 2, 0, 0]
    assert stage(bots=HARDEST, mana={"a": 5}).turn([1, 1, 1, 2, 2, 2], MISS).attacked == "chair b"


@pytest.mark.parametrize(
    ("card", "choice"),
    [
        # With two dice and skill 10 there are 6 weak faces and 13 strong. The chair sums to 6 * 3 + 13 * 4 + 1 = 71.
        ({"punch_weak": 1, "punch_strong": 5}, "punch d"),  # 72
        ({"punch_weak": 5, "punch_strong": 3}, "chair b"),  # 70
        ({"punch_weak": -9, "punch_strong": 6}, "punch d"),  # 79, since a value below 0 is 0
        ({"abilities": "punch +3"}, "punch d"),
        ({"abilities": "if beer >= 1: punch +3"}, "punch d"),
        ({"abilities": "if beer >= 2: punch +3"}, "chair b"),
        ({"abilities": "if target is d: attack +3"}, "punch d"),
    ],
)
def test_hit_hardest_takes_the_highest_mean_value_whatever_the_targets_health(card, choice):
    assert stage(bots=HARDEST, a=card).wound(b=1, d=1).turn(BOTH, MISS).attacked == choice


def test_hit_hardest_breaks_ties_by_leader_then_less_health_then_evenly():
    t = stage(bots=HARDEST, a="punch +2", henchmen={"x": {}}, gangs={"b": "x"})
    assert t.rewound().wound(d=9).turn(BOTH, MISS).attacked == "punch d"
    assert t.rewound().wound(b=9).turn(BOTH, MISS).attacked == "chair b"
    assert {t.rewound().turn(BOTH, MISS, coin=[face]).attacked for face in (1, 2)} == {"punch d", "chair b"}


@pytest.mark.parametrize(
    ("influence", "health", "played"),
    [
        ("when attacked: if dangerous: block", 5, False),
        ("when attacked: if dangerous: block", 4, True),
        ("when attacked: attack -1", 4, True),
        ("when attacked: attack -1", 3, False),
        ("when attacked: heal 2", 3, True),
        ("when attacked: heal 2", 2, False),
        ("when attacked: hurt attacker 10", 1, True),
        ("when attacked: hurt attacker 9", 1, False),
        ("on rival attack: reroll", 1, True),
        ("when attacked: gain 9 mana", 1, False),
        ("on rival turn start: heal 9", 1, False),
    ],
)
def test_hit_hardest_plays_an_influence_only_to_escape_a_knockout(influence, health, played):
    t = stage(bots=HARDEST, influences={"i": influence}, gangs={"b": "i"}).wound(b=health)
    t.turn(CHAIRS, STRONG, exactly=False)
    assert t.tally("played", "i") == played


@pytest.mark.parametrize(
    ("threat", "health", "played"),
    [("on turn start: hurt right 3", 3, True), ("on turn start: hurt right 3", 4, False),
     ("on attack: attack +2", 6, True), ("on attack: attack +2", 7, False), ("on attack: attack +2", 4, False)],
)  # fmt: skip
def test_hit_hardest_cancels_an_influence_that_would_knock_it_out(threat, health, played):
    cards = {"threat": threat, "no": "on rival influence: cancel"}
    t = stage(bots={"b": "hit-hardest"}, influences=cards, gangs={"a": "threat", "b": "no"}).wound(b=health)
    assert t.turn(CHAIRS, STRONG, FAILS).tally("played", "no") == played


def test_influence_asap_plays_at_the_first_legal_chance():
    t = stage(influences={"i": "on any turn start: if round = 2: gain 1 mana"}, gangs={"d": "i"}).end_round()
    assert (t.mana[3], t.idle().mana[3]) == (0, 1)


def test_random_picks_evenly_among_luck_beer_and_each_attack():
    t = stage(bots={"a": "random"}, henchmen={"x": {}, "y": {}}, gangs={"b": "x"}, rules={"dice": 8}).wound(a=1)
    choices = Counter()
    for key in range(2000):
        t.rewound().s.game_key = key
        t.turn([1, 1, 1, 6, 6, 6, 2, 2], exactly=False)
        choices["luck" if t.henchmen[0] else f"drink {t.health('a') - 1}" if t.health("a") > 1 else t.attacked] += 1
    assert set(choices) == {"luck", "drink 3", "chair b", "chair x"}
    for count in choices.values():
        assert_rate(count, 2000, 1 / 4)


def test_random_plays_an_influence_half_of_the_time_however_often_it_is_asked():
    cards = dict.fromkeys("ijk", "on any attack: gain 1 mana")
    t, played = stage(bots={"d": "random"}, influences=cards, gangs={"a": "j k", "d": "i"}), 0
    for key in range(1000):
        t.rewound().s.game_key = key
        played += t.turn(PUNCHES, MISS).mana[3]
    assert_rate(played, 1000, 1 / 2)


@pytest.mark.parametrize(
    ("feature", "value"),
    [
        # A chair with 2 dice at health 4: 6 faces of 3, 12 of 4 and one of 5. All but the last are blocked 1 in 3.
        ("mean_value", "71 / 20"),
        ("mean_damage", "((6 * 3 + 12 * 4) * 2 / 3 + 4) / 20"),
        ("knockout_chance", "(12 * 2 / 3 + 1) / 20"),
        ("can_attack + (holding i) + (holding j)", "2"),
    ],
)
def test_a_turns_lines_see_the_attack_that_would_be_made(feature, value):
    bot = f'turn = ["if max({feature} - {value}, {value} - ({feature})) < 0.000001: attack", "luck"]'
    t = stage(bots={"a": bot}, influences=dict.fromkeys("ij", "on beer: heal 1"), gangs={"a": "i", "b": "j"})
    assert t.wound(b=4).turn([6, 6, 6, 6, 2, 2], MISS).banked == (0, 4)


def test_influence_lines_see_what_the_card_does():
    cards = {"i": "on turn start: heal 1", "j": "on turn start: gain 1 mana", "k": "on turn start: heal 2"}
    bot = 'influences = ["if card is k: hold", "if card heals: play"]'
    assert stage(bots={"a": bot}, influences=cards, gangs={"a": "i j k"}).idle().hands[0] == ["j", "k"]


def test_champion_hunter_prefers_the_champion_to_a_harder_blow():
    t = stage(bots={"a": "champion-hunter"}, mana={"d": 5})
    assert t.turn(BOTH, MISS).attacked == "punch d"


def test_finisher_gives_up_luck_for_a_likely_knockout():
    t = stage(bots={"a": "finisher"}).wound(b=1)
    assert t.turn([6, 6, 6, 2, 2, 2], WEAK, FAILS).leaders[1] is None


def test_hoarder_holds_an_influence_until_the_end_is_near():
    card = {"influences": {"i": "on attack: attack +1"}, "gangs": {"a": "i"}, "bots": {"a": "hoarder"}}
    assert [stage(**card, mana={"c": mana}).idle().hands[0] for mana in (11, 12)] == [["i"], []]


def test_claim_stopper_turns_on_a_claimant():
    t = stage(bots={"b": "claim-stopper"}, mana={"a": 20}).turn(PUNCHES, WEAK)
    assert t.turn([6, 6, 2, 2, 3, 3], MISS).attacked == "punch a"


@pytest.mark.parametrize("bot", ["hit-hardest", "champion-hunter", "finisher", "hoarder", "claim-stopper"])
def test_bots_with_ideas_beat_random_ones(bot):
    games = 10_000
    rate = sim.run("brawl", games, players=[bot, "random", "random", "random"]).players.win_rate[0]
    assert rate > 0.25 + SIGMAS * (0.25 * 0.75 / games) ** 0.5


@pytest.mark.parametrize(
    "scores",
    [
        ["mean_value", "target is leader", "-target's health"],
        ["target's health", "-mean_value"],
        ["0.3 * mean_value - 0.1 * target's health + 2 * (target is leader)"],
    ],
)
def test_scores_folded_into_weights_choose_as_the_plain_scores_do(scores):
    def played(pattern):
        lines = ", ".join(f'"{pattern.format(score)}"' for score in scores)
        return untimed(sim.run("brawl", 2000, players=[write_strategy(f"attack = [{lines}]")] * 4))["tables"]

    assert played("{}") == played("max(-1000, ({}))")


@pytest.mark.parametrize(
    ("influence", "condition", "played"),
    [
        ("when hit: heal 3", "damage = 6", True),
        ("when attacked: heal 3", "damage = 4", True),
        ("on rival influence: cancel", "dangerous and target is b and damage = 4", True),
        ("on rival turn start: heal 3", "attacker is rival or damage > 0", False),
    ],
)
def test_influence_lines_see_what_is_being_answered(influence, condition, played):
    cards, bot = {"i": influence, "sword": "on attack: attack +2"}, f'influences = ["if {condition}: play"]'
    t = stage(bots={"b": bot}, influences=cards, gangs={"a": "sword", "b": "i"}).turn(CHAIRS, STRONG, FAILS)
    assert t.tally("played", "i") == played


@pytest.mark.parametrize(
    "rules", [{}, {"players": 7, "empty_gang": "blocks", "attack_die": 7, "miss_up_to": 2, "dice": 9}]
)
def test_the_shortcuts_are_taken_and_change_no_game(rules):
    negative = {"bruiser.abilities": "attack -3", "loki.punch_weak": -2, "viy.skill": 99, "thor.skill": 0}
    match = prepare("brawl", None, rules | negative)
    quick, slow = match.job(0), match.job(0)
    assert quick.states[0].greedy[0] == quick.states[0].hits_hardest[0] == 1
    slow.states["greedy"] = slow.states["hits_hardest"] = 0
    np.testing.assert_equal(*(vars(runner.play(job, range(5000), runner.Threads(1))) for job in (quick, slow)))
