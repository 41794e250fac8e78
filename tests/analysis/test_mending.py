"""The search for one card's fix, on figures that come from a formula and not from games."""

import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import sim
from sim.analysis.rating.ways import ways_of, with_fair_ends
from sim.analysis.reporting import remedies
from sim.analysis.reporting.finding import Finding
from sim.analysis.shared.seating import as_rated, learns, solves
from sim.analysis.tuning import rounds
from sim.analysis.tuning.knobs import cells_after, knobs_of
from sim.analysis.tuning.mending import fixes_for, is_mended
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.running.journal import Journal
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from tests.helpers import write_deck

TOLERANCE = 0.02


def row_of(match, card):
    return next(row for row in match.content.rows if row.card.id == card)


def henchman(text):
    return prepare("brawl", write_deck({"hero": {"copies": 8}}, {"card": text}))


def texts_after(match, card, *edits):
    """The text after each of these steps of its clauses. The game must accept it."""
    row = row_of(match, card)
    knobs = [knob for knob in knobs_of(row, match.game.design) if knob.clause]
    texts = [cells_after(row, knobs, steps)[row.spec.text_column] for steps in edits]
    for text in texts:
        varied(match, {f"{card}.{row.spec.text_column}": text}).verify()
    return texts


def test_text_with_no_number_can_be_given_a_chance_once_or_a_condition():
    match = henchman("when attacked: if dangerous: block")
    assert texts_after(match, "card", [-3, 0, 0], [0, -1, 0], [0, 0, 3]) == [
        "when attacked: if dangerous: on 1 in 2: block",
        "when attacked: if dangerous: once: block",
        "when attacked: if dangerous: if round >= 4: block",
    ]


def test_abilities_on_lines_of_their_own_each_get_the_clause():
    match = henchman("when attacked: block\non attack: reroll")
    assert texts_after(match, "card", [0, -1, 0]) == ["when attacked: once: block; on attack: once: reroll"]


def test_a_designers_game_takes_the_condition_too():
    sim.init(".", from_="barrow")
    assert texts_after(prepare(Path("barrow.py")), "banish", [0, 0, 5]) == ["if round >= 6: destroy an enemy minion"]


def measured(effect, margin, **figures):
    row = {"id": "card", "name": "Card", "way": "", "scale": "", "win_rate": 0.25, "finished": 1, "idle": False}
    bounds = {"effect": effect, "low": effect - margin, "high": effect + margin, "error": margin / 2}
    return ways_of([row | bounds | figures])


class Formula:
    """In place of `Rounds`. An interval is ±0.8 points in 20,000 games."""

    def __init__(self, effect_of):
        self.effect_of = effect_of
        self.confirmations = []

    def next_sampler(self):
        return None

    def ways(self, deck, games, sampler, only=(), trainings=0, known=None) -> pd.DataFrame:
        text = row_of(deck, "card").card.abilities
        if trainings:
            self.confirmations.append((text, games))
        return measured(self.effect_of(text, bool(trainings)), 0.008 * (20_000 / games) ** 0.5)


def best_fix(text, formula, before=None):
    match = henchman(text)
    return next(fixes_for(match, row_of(match, "card"), formula, 100_000, TOLERANCE, must_mend=False, before=before))


def test_luck_that_all_the_trials_share_does_not_hide_a_fix():
    """`heal 6` is worth 9 points, and each step 3. In the trials' games it happens to seem fair."""

    def effect_of(text, is_fresh):
        return 0.03 * (int(text.split()[-1]) - 3) - (0 if is_fresh else 0.09)

    before = pd.concat([measured(-0.05, 0.004, id="other"), measured(0.09, 0.004)])
    fix = best_fix("when hurt: heal 6", Formula(effect_of), before=before)
    assert fix.cells == {"abilities": "when hurt: heal 3"} and fix.is_confirmed


def test_a_report_starts_its_search_from_the_power_that_it_found(monkeypatch):
    """The same card and the same luck."""
    formula = Formula(lambda text, is_fresh: 0.03 * (int(text.split()[-1]) - 3) - (0 if is_fresh else 0.09))
    monkeypatch.setattr(remedies, "Rounds", lambda *_: formula)
    ways = with_fair_ends(measured(0.09, 0.004), TOLERANCE)[["id", "way", "effect", "fair_low", "fair_high"]]
    rated = SimpleNamespace(_match=henchman("when hurt: heal 6"), tables={"ways": ways}, tolerance=TOLERANCE)
    finding = Finding("problem", 0.09, "It is too strong.", "", "", "card")
    (advised,) = remedies.with_fixes([finding], rated, Sampler(0, Threads(1)), 100_000)
    assert advised.fix["set"] == {"card.abilities": "when hurt: heal 3"}


def advice_for_fighters(monkeypatch, effect_of, changes=()):
    """Of a report that has found two of Fudge's fighters too strong. `effect_of` is given a card and all the cards."""

    class Fighters(Formula):
        def adapt_to(self, deck):
            pass

        def ways(self, deck, games, sampler, only=(), trainings=0, known=None):
            cards = {row.card.id: row.card for row in deck.content.rows}
            return pd.concat([measured(effect_of(cards[one], cards), 0.004, id=one) for one in only], ignore_index=True)

    monkeypatch.setattr(remedies, "Rounds", lambda *_: Fighters(None))
    match = varied(prepare("fudge"), dict(changes))
    names = ["duellist", "knight"]
    ways = with_fair_ends(Fighters(None).ways(match, 0, None, names), TOLERANCE)
    tables = {"ways": ways[["id", "way", "effect", "fair_low", "fair_high"]]}
    rated = SimpleNamespace(_match=match, tables=tables, tolerance=TOLERANCE)
    findings = [Finding("problem", 0.2, "It is too strong.", "", "", name) for name in names]
    return [one.advice for one in remedies.with_fixes(findings, rated, Sampler(0, Threads(1)), 100_000)]


def test_a_fighter_that_no_edit_makes_fair_is_given_the_nearest(monkeypatch):
    """A level is worth 20 points, so the choice is between 8 too many and 12 too few."""
    duellist, knight = advice_for_fighters(monkeypatch, lambda card, _: 0.28 + 0.2 * card.level)
    assert duellist.startswith("The nearest is to change level from 1 to -1. ") and "8 more games" in duellist
    assert knight.startswith("The nearest is to change level from 0 to -1. ")


def test_a_lock_that_stands_in_the_way_is_named_before_an_edit_that_only_comes_nearer(monkeypatch):
    def effect_of(card, _):
        return 0.2 * (card.level + 1) + 0.015 * (card.initiative if card.id == "knight" else 0)

    _, knight = advice_for_fighters(monkeypatch, effect_of, {"knight.locked": "level"})
    assert knight.startswith("The sheet locks its level. If you can unlock that, change level from 0 to -1. ")


def test_an_edit_that_a_later_one_undoes_is_not_advised(monkeypatch):
    """The duellist is too strong only until the knight is mended. The sheet gives his level as a word."""

    def effect_of(card, cards):
        return 0.2 * (card.level + (1 if card.id == "knight" else cards["knight"].level))

    duellist, knight = advice_for_fighters(monkeypatch, effect_of)
    assert knight.startswith("Change level from 0 to -1. ")
    assert duellist.startswith("Leave it as it is, and mend the other cards first. ") and "about as often" in duellist


def test_an_edit_that_a_rough_trial_puts_a_little_outside_is_still_tried_afresh():
    """Only `heal 1` is fair, and its trial of ±7 points has it at 5."""

    class Rough(Formula):
        def ways(self, deck, games, sampler, only=(), trainings=0, known=None):
            effect = 0.1 * (int(row_of(deck, "card").card.abilities.split()[-1]) - 1)
            return measured(effect, 0.005) if trainings else measured(effect + 0.05, 0.07)

    match = henchman("when hurt: heal 4")
    (fix,) = fixes_for(match, row_of(match, "card"), Rough(None), 100_000, TOLERANCE, must_mend=True)
    assert fix.cells == {"abilities": "when hurt: heal 1"} and fix.is_confirmed


def test_a_condition_is_found_where_nothing_else_helps():
    """It is worth 12 points, and 2 less for each round that it waits."""

    def effect_of(text, has_adapted):
        return 0.12 - sum(0.02 * (int(first) - 1) for first in re.findall(r"round >= (\d+)", text))

    fix = best_fix("when attacked: block", Formula(effect_of))
    assert fix.cells == {"abilities": "when attacked: if round >= 7: block"} and fix.is_confirmed


@pytest.mark.parametrize(("weaker", "kept", "most_games"), [(0.0, 2, 20_000), (-0.05, 3, 80_000)])
def test_an_edit_near_the_edge_gets_more_games_only_if_no_neighbour_is_confirmed(weaker, kept, most_games):
    """The search takes `heal 3` to be just right, but it is worth 1.5 points to a bot that has adapted."""

    def effect_of(text, has_adapted):
        amount = int(text.split()[-1])
        return {2: weaker, 3: 0.015, 4: 0.05}[amount] if has_adapted else 0.03 * (amount - 3)

    fix = best_fix("when hurt: heal 6", formula := Formula(effect_of))
    assert fix.cells == {"abilities": f"when hurt: heal {kept}"} and fix.is_confirmed
    assert max(games for _, games in formula.confirmations) == most_games


@pytest.mark.parametrize(
    ("figures", "expected"), [({}, True), ({"finished": 0.6}, False), ({"idle": True}, False), ({"win_rate": 1}, False)]
)
def test_games_that_cannot_show_a_cards_worth_confirm_no_fix(figures, expected):
    """1.5 points in all games is 2.5 in the 60% that finished."""
    assert is_mended(measured(0.015, 0.001, **figures), "card", TOLERANCE) == expected


DICE = """
from sim.kit import *


class Cards:
    dice = column(1, 200)


class State:
    market = shared_zone(cards="cards")
    kept = player_zone()
    score = array(2)


def turn(s, p):
    card = decide(s, p, cards_in(s, s.market))
    put(s, card, s.kept[p])
    for _ in range(s.dice[card]):
        s.score[p] += roll(s, 2)


def end_round(s):
    win(s, int(s.score[1] >= s.score[0]))
"""


@pytest.mark.long
def test_an_edit_that_lets_the_game_be_solved_is_confirmed_under_optimal(monkeypatch):
    """A turn of 200 rolls is too long to solve."""
    Path("dice.py").write_text(DICE)
    Path("cards/dice").mkdir(parents=True)
    Path("cards/dice/cards.csv").write_text("id,name,dice\nhuge,Huge,200\ntwo,Two,2\none,One,1\n")
    match = prepare(Path("dice.py"))
    assert learns(as_rated(match))
    tables = []
    rating = rounds.Rating
    monkeypatch.setattr(
        rounds, "Rating", lambda bots, *rest, **options: tables.extend(bots) or rating(bots, *rest, **options)
    )
    search = rounds.Rounds(match, Sampler(0, Threads(1)), Journal())
    search.ways(varied(match, {"huge.dice": 3}), 1000, search.next_sampler(), ["huge"], trainings=1)
    assert [solves(table) for table in tables] == [True]
