"""The one measure of a card, in games where its worth can be worked out by hand."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sim
from sim.analysis.opponents.deck_building import swapped
from sim.analysis.opponents.feel import by_game, feel
from sim.analysis.rating.contrasts import beside_typical
from sim.analysis.rating.rating import Rating
from sim.analysis.reporting.card_findings import of_power
from sim.bots.learning.policy import VALUE_UNIT
from sim.loading.prepare import prepare
from sim.running.runner import Chunk, Threads
from sim.running.sampler import Sampler
from tests.helpers import PIG, SIGMAS, assert_rate, complaint

pytestmark = pytest.mark.slow

# However he comes by a card, each of its points adds one point to its holder's chance of winning.
GAME = """
from sim.kit import *

PLAYERS = (2, 3)


class Settings:
    way = choice("bought", "How cards are come by", ("bought", "drafted", "drawn", "listed", "given"))
    boost = setting(0)


class Cards:
    points = column(-20, 30)
    cost = column(0, 9, blank=0)


class State:
    stock = shared_zone(seen_by="nobody", cards="stock")
    market = shared_zone()
    library = player_zone(seen_by="nobody", deck_list=True)
    hand = player_zone(seen_by="owner")
    kept = player_zone()


def turn(s, p):
    if s.way == "bought":
        put_all(s, s.market, s.box)
        draw(s, s.stock, s.market, 3)
        put(s, decide(s, p, cards_in(s, s.market)), s.kept[p])
    elif s.way == "given":
        for receiver in range(2):
            put_all(s, s.market, s.box)
            draw(s, s.stock, s.market, 3)
            if receiver == p:
                put(s, decide(s, p, cards_in(s, s.market), "keep"), s.kept[p])
            else:
                put(s, decide(s, p, cards_in(s, s.market), "give"), s.kept[receiver])
    elif s.way == "drafted":
        if s.round_number == 1:
            draw(s, s.stock, s.hand[p], 6)
        put(s, decide(s, p, cards_in(s, s.hand[p])), s.kept[p])
    elif s.way == "drawn":
        decide(s, p, ["wait"])
        draw(s, s.stock, s.kept[p])
    else:
        draw(s, s.library[p], s.kept[p])


def end_round(s):
    pass_on(s, s.hand)
    if s.round_number == 2:
        lead = 0
        for p in range(2):
            lead += (1 - 2 * p) * sum(s.points[card] + s.boost * (card == "c") for card in cards_in(s, s.kept[p]))
        win(s, 0 if roll(s, 100) <= 50 + lead else 1)
"""
COIN = """
from sim.kit import *

PLAYERS = seats(2{teams})


class Cards:
    points = column(0, 9)


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")


def start(s):
    for p in range(2):
        draw(s, s.deck, s.hand[p])


def turn(s, p):
    if roll(s, 2) == 1:
        win(s, 0)
    else:
        {otherwise}
"""
OMENS = """
from sim.kit import *


@table
class Heroes:
    might = column(0, 9)


@table
class Omens:
    luck = column(0, 9)


class State:
    camp = shared_zone(seen_by="nobody", cards="heroes")
    sky = shared_zone(seen_by="nobody", cards="omens")
    hero = player_zone(seen_by="owner")
    omen = player_zone()


def start(s):
    for p in range(2):
        draw(s, s.camp, s.hero[p])


def turn(s, p):
    decide(s, p, ["wait"])
    draw(s, s.sky, s.omen[p])


def end_round(s):
    lead = 0
    for p in range(2):
        lead += (1 - 2 * p) * (s.might[top(s, s.hero[p])] + s.luck[top(s, s.omen[p])])
    win(s, 0 if roll(s, 100) <= 50 + lead else 1)
"""
POINTS = {"a": -3, "b": -1, "c": 0, "d": 0, "e": 0, "f": 2, "g": 12}
COPIES = {"a": 10, "b": 10, "c": 40, "d": 3, "e": 10, "f": 10, "g": 10}
RANDOM = {"players": ["random"] * 2, "strategies": []}


def game(has_lists=False, costs=None):
    """In a deck list of 14 cards, a copy is drawn one time in seven."""
    rules = GAME.replace('cards="stock"', "" if has_lists else 'cards="cards"')
    Path("lot.py").write_text(rules if has_lists else rules.replace(", deck_list=True", ""))
    Path("cards/lot").mkdir(parents=True, exist_ok=True)
    rows = [f"{card},{COPIES[card]},{points},{(costs or {}).get(card, 0)}" for card, points in POINTS.items()]
    Path("cards/lot/cards.csv").write_text("\n".join(["name,qty,points,cost", *rows, *["h,1,21,0"] * has_lists]))
    if has_lists:
        Path("cards/lot/decks.csv").write_text("deck,card,qty\n" + "".join(f"even,{card},2\n" for card in POINTS))
    return "lot.py"


def assert_near(table, expected):
    table = table.set_index("id").loc[list(expected)]
    errors = (table.high - table.low) / 3.92
    assert (errors < 0.008).all() and ((100 * table.effect - pd.Series(expected)).abs() < 100 * SIGMAS * errors).all()


@pytest.mark.parametrize("way", ["bought", "drawn"])
def test_a_copy_is_worth_its_points_beside_the_median_card_however_many_copies_there_are(way):
    result = sim.power(game(), 150_000, set={"way": way}, **RANDOM)
    assert_near(result.tables["power"], POINTS)
    assert result.finding.startswith("The card g is too strong")
    assert set(result.tables["power"].set_index("id").verdict[["c", "e"]]) == {"fair"}


@pytest.mark.long
def test_no_games_are_spent_on_a_table_of_cards_that_nobody_is_dealt_or_chooses():
    rules = Path(game())
    text = rules.read_text().replace("class State:", 'class State:\n    sky = shared_zone(cards="events")')
    text += "\n\n@table\nclass Events:\n    points = column(-20, 30)\n"
    rules.write_text(f"{text}\n\ndef start(s):\n    draw(s, s.stock, s.market, 3)\n")
    Path("cards/lot/events.csv").write_text("name,points\nStorm,1\nCalm,0\n")
    played = []
    rating = Rating([prepare(rules, players=RANDOM["players"])], Sampler(0, Threads(1), played.append), aside=True)
    played.clear()
    rating.extend(range(500))
    assert sum(played) == rating.games == 500


def test_in_a_draft_the_pick_counts_and_not_the_deal():
    """What he leaves at the first of his two picks is the rival's one time in five. That adds a tenth on average."""
    result = sim.power(game(), 150_000, set={"way": "drafted"}, **RANDOM)
    assert_near(result.tables["power"], {card: 1.1 * points for card, points in POINTS.items()})
    assert "when it is taken" in result.finding


def test_a_card_of_a_deck_list_counts_for_each_copy_and_one_in_no_list_is_tried():
    result = sim.power(game(has_lists=True), 150_000, set={"way": "listed"}, **RANDOM)
    assert_near(result.tables["power"], {card: points / 7 for card, points in (POINTS | {"h": 21}).items()})


def test_its_intervals_cover_the_truth_about_nineteen_times_in_twenty():
    tables = [sim.power(game(), 6000, seed=seed, **RANDOM).tables["power"] for seed in range(30)]
    rows = pd.concat(tables).query("id in ('a', 'f', 'g')")
    truth = rows.id.map(POINTS) / 100
    assert ((rows.low <= truth) & (truth <= rows.high)).mean() > 0.95 - SIGMAS * (0.05 * 0.95 / len(rows)) ** 0.5


def test_the_threads_do_not_change_it():
    one, two = (sim.power(game(), 3000, threads=threads, **RANDOM).tables["power"] for threads in (1, 2))
    pd.testing.assert_frame_equal(one, two)


def test_a_card_that_is_off_the_curve_gets_the_cost_that_it_should_have():
    """The others are worth 3 points for each point of cost, so 12 points are worth 5, where 0 points are worth 1."""
    points = {"a.points": -3, "b.points": -3, "d.points": 3, "e.points": 6, "f.points": 9, "g.points": 12}
    costs = {"a": 0, "b": 0, "c": 1, "d": 2, "e": 3, "f": 4, "g": 1}
    table = sim.power(game(costs=costs), 200_000, set=points, **RANDOM).tables["power"].set_index("id")
    assert list(table.index[table.flagged]) == ["g"] and table.fair_cost["g"] == 5


def test_a_report_asks_whether_a_card_that_is_needed_is_meant_to_be():
    result = sim.power(game(), 20_000, set={"g.points": 30}, **RANDOM)
    assert "STAPLES" not in next(of_power(result, "")).evidence
    result.tables["flags"]["way"] = "needed"
    assert "list it in `STAPLES`" in next(of_power(result, "")).evidence


def test_it_says_at_which_values_of_a_setting_a_verdict_changes():
    result = sim.power(game(), 60_000, vary={"boost": "0,9"}, set={"way": "drawn"}, **RANDOM)
    rows = result.to_dict()["tables"]["by_setting"]
    assert [(row["value"], row["verdict"]) for row in rows if row["id"] == "c"] == [(0, "fair"), (9, "strong")]
    assert "By boost, the card c is fair at 0; too strong at 9." in result.notes
    assert "varies one setting" in complaint(sim.power, "lot.py", vary={"boost": "0,1", "players": "2,3"})


@pytest.mark.trains
def test_a_bot_takes_the_good_cards_and_misses_only_those(monkeypatch):
    monkeypatch.setattr("sim.bots.learning.adapting._games_for", lambda header: (60_000, 0))
    table = sim.power(game(), 25_000, strategies=[]).tables["power"].set_index("id")
    assert table.taken["g"] > 0.95 and table.taken["a"] < table.taken["f"] < table.taken["g"]
    assert table.needed.idxmax() == "g"


@pytest.mark.long
@pytest.mark.trains
def test_new_starts_show_up_a_weak_expert_and_give_way_to_a_strong_one(monkeypatch):
    """A bot that picks blindly takes g from about a third of its offers, and one that has learned from nearly all."""
    monkeypatch.setattr("sim.analysis.shared.seating._NEARLY", 0.99)  # This game is mostly luck.
    sim.train(game(), 10)
    monkeypatch.setattr("sim.bots.learning.adapting._games_for", lambda header: (60_000, 0))
    assert any("A new bot beats `expert`" in warning for warning in sim.power("lot.py", 30_000, strategies=[]).warnings)

    sim.train("lot.py", 60_000, force=True)
    monkeypatch.setattr("sim.bots.learning.adapting._games_for", lambda header: (1, 0))
    result = sim.power("lot.py", 30_000, strategies=[])
    assert result.tables["power"].set_index("id").taken["g"] > 0.95 and not result.warnings


@pytest.mark.long
@pytest.mark.trains
def test_a_short_adapting_costs_a_bot_that_mixes_its_moves_no_strength():
    """The edit means nothing in this game, so it should stay level with the bot that it was."""
    path = sim.train(game(), 60_000).path
    wins = sim.run("lot.py", 40_000, players=["expert", path], set={"max_rounds": 999}).players.wins[0]
    assert_rate(wins, 40_000, 0.5)


@pytest.mark.parametrize("teams", ["", ", teams=1"], ids=["rivals", "partners"])
def test_players_who_hold_the_same_card_are_one_game(teams):
    """A coin decides. Only games in which the two hold different cards tell, so the gap's variance is 1 / (2 games)."""
    Path("coin.py").write_text(COIN.format(teams=teams, otherwise="lose(s)" if teams else "win(s, 1)"))
    Path("cards/coin").mkdir(parents=True)
    Path("cards/coin/cards.csv").write_text("name,qty,points\ncommon,101,0\nother,100,0\n")
    row = sim.power("coin.py", 20_000, strategies=[]).tables["power"].set_index("id").loc["other"]
    assert (row.high - row.low) / 3.92 == pytest.approx((0.5 / 20_000) ** 0.5, rel=0.1)


def test_exploit_builds_the_best_deck_and_writes_it_beside_the_others():
    """With two copies at most, the best 14 cards are those of the list with h in place of a."""
    options = {"set": {"way": "listed"}, "players": ["random"]}
    result = sim.exploit(game(has_lists=True), 2_000_000, among="decks", out="built", **options)
    deck = result.tables["deck"].set_index("id").copies
    assert (deck.sum(), deck.max(), deck["h"], deck["g"]) == (14, 2, 2, 2) and result.wanted[0] == "h"
    assert result.tables["rivals"].score[0] == pytest.approx(0.5 + 48 / 700, abs=0.015) and not result.warnings
    assert prepare("lot.py", "built").deck_cards("challenger") == deck[deck > 0].to_dict()
    assert "named challenger already" in complaint(sim.exploit, "lot.py", among="decks", cards="built")
    assert "do not bring deck lists" in complaint(sim.exploit, "pillar", among="decks")


def test_a_swap_needs_a_clear_gain_and_room():
    effects = pd.DataFrame({"id": list("wxyz"), "effect": [-0.05, 0, 0.001, 0.05], "error": 0.005})
    deck = Counter(w=8, x=8)
    assert swapped(deck, effects, 8) == Counter(w=7, x=8, z=1)
    assert swapped(deck + Counter(z=8), effects, 8) == Counter(w=7, x=8, y=1, z=8)


def test_a_card_that_was_compared_with_no_other_has_no_figure_and_of_two_the_commoner_is_typical():
    worths, groups, copies = np.array([0.1, 0.3, 0.9]), np.array([0, 0, 1]), np.array([30, 2, 1])
    effects, errors = beside_typical(worths, np.eye(3) / 1e4, groups, copies)
    assert effects == pytest.approx([0, 0.2, 0]) and errors[2] == 1


def test_a_pick_that_hands_a_card_to_the_rival_is_no_taking():
    table = sim.power(game(), 150_000, set={"way": "given"}, **RANDOM).tables["power"]
    assert_near(table, POINTS)


def test_two_broken_cards_do_not_widen_their_own_limit():
    cards = sim.power(game(), 60_000, set={"f.points": 12, "a.points": 0}, **RANDOM).tables["power"]
    assert set(cards.id[cards.flagged]) == {"f", "g"}


def test_every_card_of_a_pool_is_tried_though_no_table_has_room_for_them_all():
    game(has_lists=True)
    with Path("cards/lot/cards.csv").open("a") as file:
        file.write("".join(f"\npool {n},4,0,0" for n in range(200)))
    cards = sim.power("lot.py", 20_000, set={"way": "listed"}, **RANDOM).tables["power"]
    assert len(cards) == 208 and (cards.high - cards.low).max() < 0.6


def test_the_lead_is_followed_through_a_game():
    """In game 7 the first player leads, the second takes over and is ahead at halfway, and the first wins."""
    judged = [(7, 0, 0.3), (7, 1, 0.45), (7, 0, 0.0), (7, 1, -0.05), (7, 0, 0.4), (9, 1, 0.2)]
    marks = np.array([(game, -1, p, 0, value * VALUE_UNIT) for game, p, value in judged], np.int64)
    games = by_game([0, 1], Chunk(0, 7, np.array([(0,), (0,), (1,)], [("winner", "i1")]), {}, marks))
    assert (games.decisions.tolist(), games.lead_changes.tolist()) == ([5, 0, 1], [2, 0, 0])
    assert games.halfway_leader_wins.fillna(-1).tolist() == [0, -1, 1]
    drawn = by_game([0, 1], Chunk(0, 7, np.array([(0,), (0,), (-1,)], [("winner", "i1")]), {}, marks))
    assert drawn.halfway_leader_wins.fillna(-1).tolist() == [0, -1, -1]


def test_a_game_that_optimal_plays_has_a_feel_too_if_the_report_is_large_enough_to_train_for(capsys):
    match, sampler = prepare(PIG, changes={"goal": 20}), Sampler(0, Threads(2))
    assert feel(match, sampler, 500) is None
    assert {"luck", "halfway_leader_wins", "lead_changes", "decisions"} <= feel(match, sampler, 4000).facts.keys()
    assert "short training" not in capsys.readouterr().err


def test_a_game_that_the_last_die_decides_is_all_luck():
    match = prepare(game(), changes={f"{card}.points": 0 for card in POINTS})
    found = feel(match, Sampler(0, Threads(2)), 500).facts
    assert found["luck"]["low"] > 0.99 and found["halfway_leader_wins"]["value"] == pytest.approx(0.5, abs=0.09)


def test_tune_mends_a_card_that_is_in_no_opening_hand():
    """So the deal says nothing of its stats. A point is worth one of win rate, and the median card has none."""
    result = sim.tune(game(), 60_000, set={"way": "drawn", "g.points": 7, "a.points": 0}, players=["random"] * 2)
    points = result.tables["edits"].query("field == 'points'").set_index("id").after
    assert abs(points["g"]) <= 2


def omens():
    """A hero is dealt, an omen is drawn in play, and each point of either is worth one of win rate."""
    Path("omens.py").write_text(OMENS)
    Path("cards/omens").mkdir(parents=True)
    Path("cards/omens/heroes.csv").write_text("name,qty,might\na,4,1\nb,4,1\nc,4,1")
    Path("cards/omens/omens.csv").write_text("name,qty,luck\nw,10,0\nx,10,0\ny,10,0\nz,10,8")
    return "omens.py"


def test_a_card_is_set_beside_its_own_pile_though_its_holder_draws_from_another_too():
    assert_near(sim.power(omens(), 100_000, **RANDOM).tables["power"], dict.fromkeys("abcwxy", 0) | {"z": 8})


def test_tune_mends_a_drawn_card_where_other_cards_are_dealt():
    result = sim.tune(omens(), 100_000, players=["random"] * 2)
    assert result.met and list(result.tables["edits"].id) == ["z"] and result.tables["edits"].after[0] <= 2
