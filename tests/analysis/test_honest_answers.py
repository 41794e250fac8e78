"""Every analysis tells what `run` would, and concludes nothing from what was not tested."""

import shlex
import shutil
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import sim
from sim.analysis.rating.deals import Deals
from sim.analysis.rating.power import ALPHA
from sim.analysis.rating.ways import with_verdicts
from sim.base.notices import isolated, printable
from sim.base.statistics import logistic, logistic_fit
from sim.loading.prepare import prepare
from sim.rendering.charts import render
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from tests.helpers import EVEN, RELEASED, SIGMAS, write_deck

pytestmark = pytest.mark.slow

FIGHT = ["tactician", "checkpoint:tactician"]

TESTS = Path(__file__).parents[1]
CASES = TESTS / "cases"
HEROES = {f"hero-{i}": EVEN | {"name": f"Hero {i}"} for i in range(6)}
NEVER = "on round end: if round > 150: gain 1 mana"
STALLED = {"cards": CASES / "never-ends", "set": {"max_rounds": 2}}
COMMANDS = {
    "power": {"strategies": []},
    "compare": {"change": {"mana_to_win": 19}},
    "sweep": {"vary": {"mana_to_win": [18, 19]}},
    "rulings": {},
    "tournament": {"players": ["hit-hardest", "influence-asap"]},
    "exploit": {},
    "tune": {},
}


def gate(targets, **options):
    Path("balance.toml").write_text(f"[brawl]\n{targets}\n")
    return sim.gate("brawl", targets="balance.toml", **options)


def said(result, words):
    return [warning for warning in result.warnings if words in warning]


@pytest.mark.parametrize("command", COMMANDS)
def test_games_that_never_end_give_a_warning_and_no_verdict(command):
    result = getattr(sim, command)("brawl", 40, **STALLED, **COMMANDS[command])
    assert result.finding.startswith("No verdict:") and said(result, "reached the limit on rounds")
    assert not result.facts.get("met") and not result.facts.get("nearest")


def test_power_says_that_no_game_finished_and_which_to_replay():
    result = sim.power("brawl", 300, strategies=[], **STALLED)
    assert result.finding == "No verdict: no game finished." and set(result.tables["power"].verdict) == {"untested"}
    (warning,) = said(result, "300 of the 300 games")
    assert shlex.split(warning.partition("To see one: ")[2])[:5] == ["brawlsim", "replay", "brawl", "--game", "0"]


def test_some_unfinished_games_are_counted_as_in_a_run():
    stuck = sim.run("brawl", 500, set={"max_rounds": 15}).endings["unfinished"]
    result = sim.sweep("brawl", 500, vary={"max_rounds": [15]}, threads=2)
    assert 0 < stuck < 250 and said(result, f"{stuck} of the 500 games") and "No verdict" not in result.finding


def test_unfinished_games_do_not_make_a_card_look_fair():
    """1.5 points in all games is 2.5 in the 60% that finished."""
    effects = pd.DataFrame({"effect": 0.015, "low": 0.014, "high": 0.016, "finished": [1, 0.6, 0.4], "idle": False})
    assert with_verdicts(
        effects.assign(id="card", way="", win_rate=0.5, scale="", least=0, most=0), 0.02
    ).verdict.tolist() == [
        "fair",
        "unclear",
        "untested",
    ]


@pytest.mark.parametrize("command", COMMANDS)
def test_endless_chains_and_idle_abilities_are_warned_of(command):
    echo = {"name": "Echo", "copies": 3, "abilities": "when gang hurt: heal everyone 9, hurt everyone 1"}
    cards = write_deck(HEROES, {"sleeper": NEVER, "echo": echo})
    result = getattr(sim, command)("brawl", 60, cards=cards, **COMMANDS[command])
    assert said(result, "setting each other off") and said(result, "never fired")[0].endswith(": sleeper.")


def test_the_gate_passes_nothing_on_games_that_never_end():
    verdict = gate("card_power = 3\nturn_order = 3\ndominance = 62", games=5000, **STALLED)
    assert {check["status"] for check in verdict.checks} == {"unclear"} and said(verdict, "limit on rounds")
    assert "gets no verdict, since most of the games did not finish" in verdict.checks[0]["sentence"]
    failing = gate("unfinished = 1\nrounds = [0, 1]", games=5000, **STALLED)
    assert [check["status"] for check in failing.checks] == ["failed"] * 2


def test_a_report_concludes_nothing_from_games_that_never_end():
    report = sim.report("brawl", 30, out="site", **STALLED).to_dict()
    first, *others = (finding["sentence"] for finding in report["findings"])
    assert first == "100.00% of games never finish." and all(one.startswith("No verdict:") for one in others)
    assert any(warning.startswith("In power: ") for warning in report["warnings"])


def test_identical_cards_make_no_combo_in_few_games():
    assert sim.power("brawl", 300, cards=CASES / "clones", seed=1, strategies=[]).tables["combos"].empty
    match = prepare("brawl", CASES / "clones")
    for games in (3, 30, 300):
        found = 0
        for seed in range(20):
            gauge = Deals(match, Sampler(seed, Threads(1)))
            gauge.extend(range(games))
            pairs = gauge.combos(ALPHA)
            assert (pairs.win_rate - pairs.effect).between(0, 1).all()
            found += ((pairs.low > 0) | (pairs.high < 0)).any()
        assert found <= 20 * ALPHA + 2 * (20 * ALPHA) ** 0.5


def test_cards_that_only_multiply_the_odds_are_no_combo():
    """Odds of 9, 1 and 1/3 give pairs 81:1, 9:1, 3:1, 1:1, 1:3 and 1:9. Added as points, the first would pass 100%."""
    members = np.array([[2, 0, 0], [1, 1, 0], [1, 0, 1], [0, 2, 0], [0, 1, 1], [0, 0, 2]])
    scores = np.array([81 / 82, 0.9, 0.75, 0.5, 0.25, 0.1])
    assert logistic(members @ logistic_fit(members, scores)[0]) == pytest.approx(scores)


def test_the_uprisings_ceiling_is_no_combo_and_its_uncast_spells_get_no_verdict():
    result = sim.power("uprising", 60_000, cards=RELEASED / "uprising", players=FIGHT, strategies=[])
    cards, combos = result.tables["power"].set_index("id"), result.tables["combos"]
    assert not (combos["first"] + combos.second == "void-witch" * 2).any() and len(combos) < result.pairs_tested / 4
    assert set(cards.verdict[["sleep", "hex", "slow"]]) == {"untested"} and cards.verdict["bolt"] == "strong"
    assert said(result, "never used")


def test_a_card_that_was_never_used_gets_no_verdict():
    giant = EVEN | {"name": "Giant", "vigor": 30, "abilities": NEVER}
    cards = write_deck(HEROES | {"giant": giant}, {"thug": {"name": "Thug", "copies": 9}}, {"dud": NEVER})
    verdicts = sim.power("brawl", 4000, cards=cards, strategies=[]).tables["power"].set_index("id").verdict
    assert (verdicts["dud"], verdicts["giant"]) == ("untested", "strong")
    checks = {check["check"]: check for check in gate("card_power = 90", games=2000, cards=cards).checks}
    assert Counter(check["status"] for check in checks.values()) == {"passed": 8, "unclear": 1}
    assert "no verdict" in checks["card_power.dud"]["sentence"]
    findings = sim.report("brawl", 500, cards=cards, out="site").to_dict()["findings"]
    assert any("1 of them, get no verdict" in finding["evidence"] for finding in findings)


def ranked(wisdom):
    """With `wisdom` 1 the stronger always go later, and with -1 earlier."""
    heroes = {f"hero-{i}": EVEN | {"wisdom": 5 + wisdom * i, "vigor": 4 + 8 * i} for i in range(4)}
    return write_deck(heroes, {"thug": {"name": "Thug", "copies": 9}})


def test_wisdom_plays_no_part_in_the_drawn_order():
    up, down = (sim.run("brawl", 3000, cards=ranked(wisdom)).tables for wisdom in (1, -1))
    assert up["turn_order"].win_rate[3] > 0.4 and down["turn_order"].win_rate[0] > 0.4
    assert up["turn_order_drawn"].equals(down["turn_order_drawn"])


def test_the_gate_and_the_findings_go_by_the_drawn_order():
    cards = ranked(1)
    assert gate("turn_order = 10", games=20_000, cards=cards).status == "passed"
    report = sim.report("brawl", 400, cards=cards, out="site").to_dict()
    assert not any("turn order" in finding["sentence"] for finding in report["findings"])


def test_the_drawn_order_is_that_of_equal_leaders():
    """By B4, equal cards go in a drawn order, so a run of clones measures the same thing by another way."""
    clones = write_deck({"hero": EVEN | {"copies": 12}})
    distinct = sim.run("brawl", 8000, cards=write_deck({f"hero-{i}": EVEN | {"wisdom": i} for i in range(12)}), seed=1)
    played = sim.run("brawl", 8000, cards=clones).tables["turn_order"].win_rate
    gaps = (distinct.tables["turn_order_drawn"].win_rate - played).abs()
    assert gaps.max() < SIGMAS * (2 * 0.25 * 0.75 / 8000) ** 0.5


def test_cards_that_share_a_name_are_shown_with_their_ids():
    game, options = CASES / "duel.py", {"cards": CASES / "same-names"}
    power = sim.power(game, 4000, **options)
    assert power.notes[:2] == ["Too strong: Fencer (1).", "Too weak: Fencer (2)."]
    assert set(sim.run(game, 50, **options).tables["observed"].name) == {"Fencer (1)", "Fencer (2)", "Rider"}
    assert "Wins with Fencer (2)" in repr(sim.compare(game, 2000, change={"2.attack": 5}, **options))
    assert set(sim.tune(game, 4000, tolerance=5, **options).tables["edits"].name) >= {"Fencer (1)", "Fencer (2)"}
    Path("balance.toml").write_text('["duel.py"]\ncard_power = 3\n')
    shutil.copy(game, ".")
    assert "Power of Fencer (1) is" in repr(sim.gate(games=4000, targets="balance.toml", **options))


def test_fighters_that_share_a_name_too():
    twins = {"winnetou.name": "Twin", "blade.name": "twin"}
    assert {"Twin (winnetou)", "twin (blade)"} < set(sim.exact("pillar", set=twins).tables["matchups"].first_name)
    assert "Twin (winnetou)" in set(sim.power("pillar", 500, set=twins, strategies=[]).tables["power"].name)


def test_rulings_give_a_signed_share_of_the_old_value():
    result = sim.rulings("uprising", 1500)
    moved = result.tables["rulings"].query("impact > 0")
    shares = (moved.after - moved.before) / moved.before.where(~moved.is_rate, 1)
    assert moved.change.tolist() == pytest.approx(shares.tolist()) and moved.impact.equals(moved.change.abs())
    rounds = moved[~moved.is_rate].change
    assert rounds.min() < 0 < rounds.max() and f"{rounds.min():+.2%}" in repr(result)


def test_the_games_with_a_second_win_are_counted():
    Path("twice.py").write_text(
        "from sim.kit import *\nENDINGS = ('alone', 'twice')\ndef turn(s, p):\n"
        "    if roll(s, 3) > 1:\n        win(s, 0, 0)\n        return\n    win(s, 0, 1)\n    win(s, 1)\n    win(s, 1)"
    )
    result = sim.run("twice.py", 90)
    assert result.warnings[0].startswith(f"In {result.endings['twice']} of the 90 games, a second `win`")


def test_a_second_win_is_warned_of():
    (warning,) = sim.run(CASES / "teams.py", 50).warnings
    assert "second `win`" in warning and "`share_win`" in warning
    assert "second `win`" in sim.sweep(CASES / "teams.py", 50, vary={"max_rounds": [5]}).warnings[0]
    assert sim.run(CASES / "duel.py", 50, cards=CASES / "same-names").warnings == []


def test_a_name_steers_nothing():
    assert printable("a\u202eb\u2067\uffff\x1b\ud800\n") == "a\ufffdb" + "\ufffd" * 4 + "\n"
    assert printable("Ёж 👩\u200d🚀 שלום") == "Ёж 👩\u200d🚀 שלום"
    assert isolated("שלום עולם (+3.2), Ёж") == "שלום עולם\u200e (+3.2), Ёж"


def test_odd_names_affect_nothing_around_them():
    report = sim.report("brawl", 300, cards=CASES / "odd-names", out="site")
    texts = [Path("site", name).read_text("utf-8") for name in ("index.html", "findings.md")]
    for text in (*texts, repr(report.result), report.result._repr_html_()):
        assert not {"\u202e", "\uffff", "\x1b"} & set(text)
    assert "\ufffdevil olleh" in texts[0] and "<script>document.title" not in texts[0]
    assert ElementTree.fromstring(render(report.result.plot("adventurers"), "svg")).tag.endswith("svg")
