"""The ways in which `power` finds a card out of line, and the fixes that `tune` offers for one."""

from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import t

import sim
from sim.analysis.rating.ways import COLUMNS, averaged
from sim.analysis.tuning.rounds import Rounds
from sim.base.statistics import Z95
from tests.helpers import EVEN, RELEASED, complaint, write_deck

pytestmark = pytest.mark.slow

SCRIPTED = {"players": ["influence-asap"] * 4}
HEROES = {f"hero-{i}": EVEN for i in range(12)}
THUGS = {f"thug-{i}": {"name": "Thug"} for i in range(8)}
CROWD = {"thug": {"copies": 60}}
NEVER = "on round end: if round > 150: gain 1 mana"
TRICKS = {"trick": "on turn start: gain 6 mana", "dud": NEVER, "sham": "on attack: attack +0"}


def flags_of(result, card):
    return result.tables["flags"].query("id == @card")


def test_a_replacement_leader_is_rated_too():
    cards = ["zmey-gorynych", "scheherazade"]
    result = sim.power("brawl", 120_000, cards=RELEASED / "brawl", card=cards, strategies=[], **SCRIPTED)
    assert set(result.tables["power"].id) == set(cards)
    assert not set(result.tables["power"].verdict) & {"strong", "weak"} and result.tables["power"].flagged.all()
    for card, verdict, effect in zip(cards, ("strong", "weak"), (0.048, -0.036), strict=True):
        (flag,) = flags_of(result, card).itertuples()
        assert (flag.verdict, flag.when) == (verdict, "as a replacement leader, under influence-asap")
        assert flag.low - 0.005 < effect < flag.high + 0.005  # As was measured on the release.
    assert result.finding.startswith("The card Zmey Gorynych is too strong") and "replacement" in result.finding


def test_with_no_players_the_expert_rates_and_the_scripts_stand_beside_it():
    change = {"perun-thunderbolt.abilities": "on rival claim: hurt rival 9"}
    result = sim.power("brawl", 12_000, set=change, card=["Perun's Thunderbolt"])
    assert result.rated_under == "expert" and result.tables["by_strategy"].strategy[0] == "influence-asap"
    flag = flags_of(result, "perun-thunderbolt").iloc[0]
    assert flag.verdict == "strong" and flag.when.endswith("under expert")
    assert {"id", "verdict", "when", "effect", "low", "high"} <= result.to_dict()["tables"]["flags"][0].keys()


def test_a_build_is_rated_against_every_encounter():
    options = {"cards": RELEASED / "uprising", "players": ["tactician"] * 2, "strategies": []}
    result = sim.power("uprising", 120_000, card=["slicer"], **options)
    verdicts = flags_of(result, "slicer").set_index("when").verdict
    assert verdicts["against checkpoint, under tactician"] == "weak"
    assert verdicts["against factory, under tactician"] == "strong"
    assert any(note.startswith("It depends on the match-up for Slicer") for note in result.notes)


def test_a_card_that_is_no_better_than_a_blank_is_dead():
    result = sim.power("brawl", 20_000, cards=write_deck(HEROES, CROWD, TRICKS), strategies=[], **SCRIPTED)
    flags = result.tables["flags"]
    assert set(flags.id[flags.verdict == "dead"]) == {"dud", "sham"}
    assert result.tables["power"].set_index("id").verdict["sham"] in ("dead", "weak")


def test_the_gate_goes_by_the_flags_only_if_it_is_told_to():
    write_deck(HEROES, CROWD, {"sham": TRICKS["sham"]}, "cards/brawl")
    players = 'players = ["influence-asap", "influence-asap", "influence-asap", "influence-asap"]'

    def gate(lines):
        Path("balance.toml").write_text(f'[brawl]\nbudget = "200k"\n{players}\n{lines}')
        return sim.gate(targets="balance.toml")

    assert gate("card_power = 5").status == "passed"
    assert [one["check"] for one in gate("flags = 5").checks if one["status"] == "failed"] == ["flags.sham.blank"]
    assert gate('flags = 5\n[brawl.exceptions]\nflags.sham = "A joke."').status == "passed"


def test_the_spread_between_trainings_widens_an_interval():
    """Effects of 0, 3 and 6 points have a variance of 9, of which sampling explains 1. So their mean's is 9 / 3."""
    zeros = dict.fromkeys(("unsettled", "least", "most", "slope"), 0)
    rows = [
        dict.fromkeys(COLUMNS, "") | {"games": 1, "win_rate": 0, "finished": 1, "idle": False} | zeros | figures
        for effect in (0, 0.03, 0.06)
        for figures in [{"effect": effect, "low": effect - Z95 / 100, "high": effect + Z95 / 100, "error": 0.01}]
    ]
    (mean,) = averaged([pd.DataFrame([row]) for row in rows], Z95).itertuples()
    margin = t.ppf(0.975, 2 * (9 / 8) ** 2) * 3**0.5 / 100
    assert (mean.effect, mean.error, mean.high) == pytest.approx((0.03, 3**0.5 / 100, 0.03 + margin), rel=1e-4)
    assert mean.unsettled == pytest.approx(margin * (8 / 9) ** 0.5, rel=1e-4)


def test_an_unknown_card_is_refused_with_the_nearest():
    assert "Did you mean 'billy-bones'?" in complaint(sim.power, "brawl", card=["billy-bons"])
    assert "it has no copies" in complaint(sim.tune, "brawl", only=["thor"], set={"thor.copies": 0})


def test_tune_offers_different_fixes_for_one_card_and_touches_no_other():
    brute = EVEN | {"abilities": "punch +3", "vigor": 11}
    cards = write_deck(HEROES | {"brute": brute, "giant": EVEN | {"vigor": 20}}, THUGS)
    result = sim.tune("brawl", 60_000, cards=cards, only=["brute"], tolerance=3, out="tuned", **SCRIPTED)
    fixes = result.tables["fixes"]
    assert result.met and set(result.tables["edits"].id) == {"brute"} and 2 <= len(fixes) <= 3
    assert fixes.confirmed.all() and any("brute.abilities" in changes for changes in fixes["set"])
    for changes in fixes["set"]:
        own = sim.run("brawl", 30_000, cards=cards, set=changes, seed=77).tables["cards"].set_index("id").loc["brute"]
        assert own.low < 0.28 and own.high > 0.22


def tuned_by_a_formula(monkeypatch, margin, surprise):
    """`punch +N` is worth N/2 points; and in the last games, which rate every card, `surprise` more."""
    cards, real = write_deck(HEROES | {"brute": EVEN | {"abilities": "punch +9"}}, THUGS), Rounds.ways

    def ways(rounds, deck, games, sampler, only=(), trainings=0, known=None):
        rows = real(rounds, deck, games, sampler, only).query("id == 'brute' and way == ''")
        punch = int(deck.content.rows_of("adventurers")[-1].card.abilities.removeprefix("punch +"))
        ends = {"low": -1, "high": 1, "sure_low": -1, "sure_high": 1}
        effect = punch / 200 + surprise * bool(trainings and not only)
        return rows.assign(effect=effect, error=0.001, **{name: effect + sign * margin for name, sign in ends.items()})

    monkeypatch.setattr(Rounds, "ways", ways)
    return sim.tune("brawl", 500, cards=cards, only=["brute"], out="tuned", **SCRIPTED)


@pytest.mark.parametrize(("margin", "text"), [(0.005, "punch +2"), (0.015, "punch +1")])
def test_tune_goes_a_step_further_if_the_interval_of_a_fix_crosses_the_tolerance(monkeypatch, margin, text):
    result = tuned_by_a_formula(monkeypatch, margin, 0)
    assert result.met and list(result.tables["edits"].after) == [text] and result.tables["fixes"].confirmed.all()


def test_a_fix_that_the_last_games_put_outside_is_not_called_confirmed(monkeypatch):
    result = tuned_by_a_formula(monkeypatch, 0.005, 0.02)
    assert not result.met and list(result.tables["fixes"].confirmed) == [False]


def test_a_table_with_no_pairs_to_try_has_no_combos():
    result = sim.power("uprising", 500, players=["vanguard:veteran", "veteran"], strategies=[])
    assert result.tables["combos"].empty and result.pairs_tested == 0 and len(result.tables["power"]) == 9


def test_tune_does_not_vouch_for_a_card_that_was_never_used():
    cards = write_deck(HEROES, THUGS, {"sleeper": "on turn start: if round > 900: heal 9"})
    players = ["hit-hardest"] * 4  # Under a bot of one's own choice, no card is set beside a blank.
    result = sim.tune("brawl", 2000, cards=cards, only=["sleeper"], tolerance=20, players=players)
    assert "is estimated to be" in result.finding and "did not test" in result.notes[-1]


def test_tune_says_in_which_way_a_card_is_still_out():
    cards = write_deck(HEROES, CROWD, {"dud": "on rival influence: cancel"})
    result = sim.tune("brawl", 10_000, cards=cards, only=["dud"], **SCRIPTED)
    assert not result.met and result.finding.endswith("is not in line.") and "beside a blank card" in result.notes[0]
