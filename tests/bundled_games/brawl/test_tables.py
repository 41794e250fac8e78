from collections import Counter
from itertools import pairwise

import pytest

import sim
from sim.compile.layout import blank
from tests.helpers import SIGMAS, assert_rate, steps, write_deck

PEACEFUL = "attack -99"
NO_BEER = {"faces": "chair chair punch punch force force"}


def test_a_constant_resource_gives_a_flat_curve_while_games_end():
    card = f"{PEACEFUL}; on joining: gain 7 mana; on turn start: on 1 in 8: hurt self 99"
    result = sim.run(
        "brawl", 3000, cards=write_deck({"a": {"copies": 2, "abilities": card}}), set={"players": 2, **NO_BEER}
    )
    curve = result.tables["mana_curve"]
    assert set(curve.group) == {"all", "winners", "losers"}
    assert (curve[["mean", "p10", "p25", "p50", "p75", "p90"]] == 7).all(axis=None)
    running = curve.query("group == 'all'").set_index("round").games
    assert running[1] == 3000
    assert_rate(running[4], 3000, (7 / 8) ** 6)
    # A round ends the game with chance 15/64, so the mean is 64/15 and the variance (49/64) / (15/64)**2.
    assert result.mean_rounds == pytest.approx(64 / 15, abs=SIGMAS * (49 / 64 / (15 / 64) ** 2 / 3000) ** 0.5)


@pytest.fixture
def foregone():
    """The sage goes second, gains 2 mana a turn, and ends it on his third."""
    sage = f"{PEACEFUL}; on turn start: gain 2 mana; on turn start: if round = 3: hurt left 99"
    deck = write_deck(
        {"sage": {"wisdom": 9, "abilities": sage}, "fool": PEACEFUL},
        {"twin": {"copies": 4, "vigor": 1, "abilities": "on beer: heal 1"}, "absent": {"copies": 0}},
    )
    return sim.run("brawl", 100, cards=deck, set=NO_BEER, players=["fool:random", "sage:hit-hardest"])


def test_winners_and_losers_have_their_own_curves(foregone):
    curve = foregone.tables["mana_curve"].pivot(index="round", columns="group", values="mean")
    assert curve.to_dict("list") == {"all": [1, 2, 8], "losers": [0, 0, 0], "winners": [2, 4, 6 + 10]}


def test_wins_by_player_strategy_and_turn_order(foregone):
    assert foregone.players.wins.tolist() == foregone.tables["turn_order"].wins.tolist() == [0, 100]
    assert foregone.tables["strategies"][["strategy", "win_rate"]].values.tolist() == [
        ["random", 0],
        ["hit-hardest", 1],
    ]


def test_cards_count_gangs_and_not_copies(foregone):
    cards = foregone.tables["cards"].set_index("id")
    assert cards[["dealt", "dealt_wins", "entered", "knocked_out", "damage", "mana"]].T.to_dict("list") == {
        "sage": [100, 100, 100, 0, 1000, 1600],
        "fool": [100, 0, 100, 100, 0, 0],
        "twin": [200, 100, 400, 0, 0, 0],
        "absent": [0, 0, 0, 0, 0, 0],
    }
    assert foregone.to_dict()["tables"]["cards"][-1]["win_rate"] is None


def test_an_ability_that_never_fires_is_flagged(foregone):
    assert foregone.warnings == [
        "These cards have an ability that never fired, so the run says nothing about it: twin."
    ]


def test_a_flat_bonus_fires_with_each_attack_of_its_kind_while_its_card_serves():
    deck = write_deck({"a": {"copies": 4}}, {"x": "chair +1; if round > 0: chair +0", "y": "after attack: desert"})
    tables = sim.run("brawl", 300, cards=deck).tables
    flat, worked_out = tables["abilities"].query("id == 'x'").fired
    assert flat == worked_out > 0


def test_the_feel_of_the_game_and_the_games_to_replay():
    """Counted again from each game's steps and its story."""
    games = 150
    result, counts, lengths = sim.run("brawl", games), Counter(), []
    match = result._match
    for game in range(games):
        manas, champions = {}, {}
        for s in steps(match, match.seeded(0), game, blank(match.machine.outcome)):
            s.log_count = 0
            if s.turn == 0 or not s.under_way:
                ended = s.round_number - bool(s.under_way)
                led = {p: s.mana[p] for p in range(4) if s.stands[p] and s.mana[p]}
                manas[ended], champions[ended] = s.mana[:4].tolist(), [p for p in led if led[p] == max(led.values())]
        lengths.append(s.round_number)
        sole = [top[0] for number, top in champions.items() if number and len(top) == 1]
        counts["lead_changes"] += sum(a != b for a, b in pairwise(sole))
        if s.round_number > 3 and len(champions[3]) == 1:
            counts.update(early=1, early_won=champions[3] == [s.winner])
        halfway = manas[(s.round_number + 1) // 2]
        counts["comebacks"] += s.winner >= 0 and sorted(halfway)[1] > halfway[s.winner]
        story = repr(result.replay(game))
        counts.update(claims=s.claims_made, broken=story.count("is void"))
    feel = result.tables["feel"].set_index("metric").value
    assert feel[["lead_changes", "comebacks", "early_champion_wins", "broken_claims"]].tolist() == pytest.approx(
        [
            counts["lead_changes"] / games,
            counts["comebacks"] / games,
            counts["early_won"] / counts["early"],
            counts["broken"] / counts["claims"],
        ]
    )
    wanted = [min(lengths), sorted(lengths)[games // 2 - 1], max(lengths)]
    assert result.tables["landmarks"].game.tolist() == [lengths.index(length) for length in wanted]


def test_a_turn_with_nothing_to_do_is_wasted():
    cards = write_deck({"a": {}, "b": {}})
    for faces, wasted in (("force " * 6, 1), ("luck " * 6, 0)):
        result = sim.run("brawl", 5, cards=cards, set={"faces": faces, "players": 2, "max_rounds": 3})
        assert result.tables["feel"].set_index("metric").value["wasted_turns"] == wasted
