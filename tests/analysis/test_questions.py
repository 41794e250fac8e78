import json
import shlex
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.analysis.metrics import Pairing
from sim.analysis.opponents.equilibrium import equilibrium
from sim.bundled_games import NAMES
from sim.kit.bot_support.optimal import Solver
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.rendering.cells import sections_of
from sim.running.progress import Goal
from sim.running.runner import Threads
from sim.running.sampler import Sampler, play_until
from tests.bundled_games.scripted import write_fighters
from tests.helpers import ROOT, SIGMAS, assert_rate, complaint, python, untimed

pytestmark = pytest.mark.slow

EDITS = {
    "brawl": ("billy-bones.vigor", 9),
    "pillar": ("winnetou.modifier", 3),
    "qi": ("junior-hunter.attack", 1),
    "fudge": ("knight.level", 1),
    "uprising": ("vanguard.melee", 8),
}
MAIN_TABLES = {"compare": "changes", "tournament": "ratings", "tune": "power"}


def changes_of(result):
    return result.tables["changes"].set_index("metric")


@pytest.mark.parametrize("game", NAMES)
@pytest.mark.parametrize("command", ["power", "compare", "sweep", "rulings", "tournament", "exploit", "tune"])
def test_every_question_of_every_game_even_on_a_handful_of_games(game, command, monkeypatch):
    key, value = EDITS[game]
    options = {
        "compare": {"change": {key: value}},
        "sweep": {"vary": {key: [value, value + 1]}},
        "power": {"strategies": []},
    }
    if game == "qi":
        options[command] = options.get(command, {}) | {
            "set": dict.fromkeys(("warden.copies", "hothead.copies", "veteran.copies"), 0)
        }
    if (command, game) == ("tune", "fudge"):  # Among so many fighters it would try some fifty edits, one at a time.
        monkeypatch.setattr("sim.analysis.tuning.deck_search._NUDGES", 2)
    if command == "tune" and game in ("qi", "fudge"):  # Solving each bout that it tries would take a minute.
        options[command] = options.get(command, {}) | {"players": ["reader" if game == "qi" else "balanced"] * 2}
    result = getattr(sim, command)(game, 3, **options.get(command, {}))
    document = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert repr(result).startswith(document["finding"]) and document["finding"].endswith(".")
    assert result._repr_html_().count("<table") == len([one for one in sections_of(result) if one.brief != 0])
    assert len(document["tables"][MAIN_TABLES.get(command, command)]) > 0
    charts = [section.name for section in sections_of(result) if section.chart]
    assert charts and all(result.plot(name)._repr_png_().startswith(b"\x89PNG") for name in charts)


@pytest.mark.parametrize("game", NAMES)
def test_a_deck_against_itself_differs_by_exactly_0(game):
    changes = changes_of(sim.compare(game, 2000, against=ROOT / "cards" / game))
    assert (changes[["difference", "low", "high"]].dropna() == 0).all(axis=None) and not changes.moved.any()


def test_an_edit_that_changes_no_game_is_played_and_differs_by_0():
    changes = changes_of(sim.compare("brawl", 2000, change={"max_rounds": 199}))
    assert (changes.difference == 0).all() and (changes.high > 0).all()


def test_compare_gives_the_figures_of_two_runs_and_a_game_whose_winner_changed():
    change = {"billy-bones.vigor": 14, "parrot.copies": 3}
    result = sim.compare("brawl", 20_000, change=change, seed=2, strategies=[])
    changes = changes_of(result)
    for column, run in (
        ("before", sim.run("brawl", 20_000, seed=2)),
        ("after", sim.run("brawl", 20_000, set=change, seed=2)),
    ):
        cards, feel = run.tables["cards"].set_index("id"), run.tables["feel"].set_index("metric")
        figures = [run.mean_rounds, *cards.win_rate[["thor", "parrot"]], feel.value["broken_claims"]]
        names = ["mean_rounds", "thor.win_rate", "parrot.win_rate", "broken_claims"]
        assert changes[column][names].tolist() == pytest.approx(figures)
        # His own rate is from games of its own, in each of which he is dealt.
        billy = cards.loc["billy-bones"]
        assert abs(changes[column]["billy-bones.win_rate"] - billy.win_rate) < billy.high - billy.low
    winners = [
        json.loads(python("-m", "sim", *shlex.split(line)[1:], "--json").stdout)["winner"] for line in result.replays
    ]
    assert winners[0] != winners[1]
    assert untimed(result) == untimed(sim.compare("brawl", 20_000, change=change, seed=2, strategies=[], threads=1))


@pytest.mark.long
def test_pairing_needs_under_a_quarter_of_the_games():
    cards = ROOT / "benchmarks" / "yardstick" / "plain-deck"
    changes = changes_of(sim.compare("brawl", 60_000, cards=cards, change={"hero-01.vigor": 11}))
    own, row = sim.run("brawl", 60_000, cards=cards).tables["cards"].iloc[0], changes.loc["hero-01.win_rate"]
    assert (row.high - row.low) ** 2 < 2 * (own.high - own.low) ** 2 / 4


@pytest.mark.parametrize("precision", [None, 0.015])
@pytest.mark.long
def test_intervals_cover_exact_answers(precision):
    before = prepare("fudge")
    after, seeds = varied(before, {"duellist.standing": 2}), 300
    old, new = (Solver(match).solve().wins[0] for match in (before, after))
    covered = np.zeros(2)
    for seed in range(seeds):
        pairing = Pairing(Sampler(seed, Threads(1)), before, after, only=["player_1.win_rate"])
        play_until(
            pairing.extend,
            lambda p=pairing: np.ptp(p.values().iloc[0, 1:]) / 2,
            Goal(10**6 if precision else 2000, precision),
        )
        value, change = pairing.values().iloc[0], pairing.changes().iloc[0]
        covered += [value.low <= old <= value.high, change.low <= new - old <= change.high]
    for count in covered:
        assert_rate(count, seeds, 0.95)


def test_run_to_a_precision():
    result = sim.run("fudge", precision=0.5)
    assert 0.0045 < (result.players.high - result.players.win_rate).max() <= 0.005
    assert untimed(result) == untimed(sim.run("fudge", result.games, threads=1))
    assert "before the precision was reached" in sim.run("fudge", 2000, precision=0.5).warnings[0]
    assert "--precision: '0' is not possible" in complaint(sim.run, "fudge", precision=0)


def test_a_sweep_finds_the_even_duel():
    result = sim.sweep("fudge", 20_000, vary={"knight.level": "-1..2", "knight.standing": range(4)})
    assert (result.nearest, len(result.tables["sweep"])) == ({"knight.level": 1, "knight.standing": 1}, 16)
    assert result.confirmed["seed"] != result.seed
    assert_rate(result.confirmed["value"] * 20_000, 20_000, 0.5)
    short = sim.sweep("fudge", 2000, vary={"max_rounds": "1,9,30"}, metric="mean_rounds", target=1)
    assert short.nearest == {"max_rounds": 9} and "did not finish at max_rounds=1," in short.notes[-1]
    assert "from 1.00" not in short.notes[0] and short.notes[1] == "The target lies outside this range."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"laps": "1...3"}}, "--vary laps: '1...3' is not a range"),
        ({"vary": {"laps": "1..999999999"}}, "from 1 to 400 values"),
        ({"vary": {"laps": "49..51"}}, "--vary laps: 51 is out of range"),
        ({"vary": {"lap": "1..2"}}, "--vary lap: there is no setting 'lap'. Did you mean 'laps'?"),
        ({"vary": {"laps": "1..2"}, "metric": "rounds"}, "Did you mean 'mean_rounds'?"),
        ({"vary": {"laps": "1..2"}, "target": 1}, "Write one such as 25% or 0.25"),
        ({"vary": {"laps": "1..2"}, "metric": "mean_rounds", "target": "3%"}, "with no percent sign"),
        ({"vary": {"laps": 1.5}}, "'1.5' is not a whole number"),
        ({"vary": {"laps": "1..2"}, "target": "half"}, "--target: 'half' is not a value"),
        ({"vary": {"laps": "1..2"}, "metric": "mean_rounds", "target": "1,500"}, "could mean 1500 or 1.500"),
    ],
)
def test_mistakes_in_a_sweep(options, message):
    assert message in complaint(sim.sweep, "pillar", **options)


def test_rulings_flips_every_switch_and_ranks_them_as_the_exact_odds_do():
    table = sim.rulings("pillar").tables["rulings"].set_index("flip")
    assert len(table) == 4 + 1 + 1 + 1 and table.impact.is_monotonic_decreasing
    assert table.impact["master_knives_vs_both=both"] == 0
    usual, flipped = (sim.exact("pillar", set=rules).endings for rules in ({}, {"sixth_face": "tomahawk"}))
    assert table.index[0] == "sixth_face=tomahawk"
    assert table.impact.iloc[0] == pytest.approx(max(abs(flipped[key] - usual[key]) for key in usual), abs=0.008)


def test_a_ruling_that_never_arises_changes_no_game_of_expert():
    """No card here has an ability, so nobody is ever asked again."""
    cards = ROOT / "benchmarks" / "yardstick" / "plain-deck"
    table = sim.rulings("brawl", 100, cards=cards, players=["expert"] * 4).tables["rulings"].set_index("setting")
    assert table.winners_changed["ask_again"] == 0 < table.winners_changed.max()


def test_a_tournament_finds_a_cycle_and_its_even_mix():
    """Each one's element is strong against the next."""
    from tests.bundled_games.uprising.stage import mage, write_cards

    kinds = {"a": ("flare", "robot"), "b": ("gale", "furry"), "c": ("bolt", "flying")}
    write_cards({who: mage(spell, 6, types=kind) for who, (spell, kind) in kinds.items()})
    result = sim.tournament("uprising", 12_000, cards="deck", players=["a:plain", "b:plain", "c:plain"])
    assert result.tables["cycles"].to_numpy().tolist() == [["a", "b", "c"]]
    assert result.tables["ratings"].mix.tolist() == pytest.approx([1 / 3] * 3, abs=0.02)


def test_a_tournaments_scores_and_ratings():
    cards = write_fighters({"a": {"level": 1, "standing": 1}, "b": {"level": 0, "standing": 2}}, "sides")
    result = sim.tournament("fudge", 100_000, among="fighters", players=["balanced"], cards=cards)
    score = result.tables["matrix"].query("first == 'a' and second == 'b'").score.item()
    assert_rate(score * 50_000, 50_000, 0.7941)
    assert np.ptp(result.tables["ratings"].rating) == pytest.approx(400 * np.log10(score / (1 - score)), abs=0.1)
    assert "2 to 24 different entrants, not 50" in complaint(sim.tournament, "brawl", among="fighters")
    assert "there is no fighter 'nobody'" in complaint(sim.tournament, "qi", players=["reader", "nobody:reader"])


def test_like_rivals_on_the_same_games_do_not_make_a_rating_look_surer():
    """Six twins are one rival, met six times on the same dice. Ratings average 0, so the star has 6/7 of its lead."""
    twins = {f"twin-{i}": {"level": 0, "standing": 2} for i in range(6)}
    cards = write_fighters({"star": {"level": 1, "standing": 1}} | twins, "sides")
    result = sim.tournament("fudge", 42_000, among="fighters", players=["balanced"], cards=cards)
    star, met = result.tables["ratings"].iloc[0], result.tables["matrix"].iloc[1]
    low, high = (6 / 7 * 400 * np.log10(score / (1 - score)) for score in (met.low, met.high))
    # The 95th percentile of 200 draws has a standard error of 7% of itself.
    assert star.rating_high - star.rating_low == pytest.approx(high - low, rel=SIGMAS * 0.07)


def test_a_tournament_invents_no_result():
    assert "no copy is left" in complaint(
        sim.tournament, "brawl", players=["billy-bones:random", "billy-bones:finisher"]
    )
    result = sim.tournament("qi", 600, players=[f"{who}:reader" for who in ("grey-beast", "spent-scout", "warden")])
    assert len(result.tables["matrix"]) == 9 - 2 and "cannot meet" in result.warnings[0]
    assert len(sim.tournament("brawl", 100, set={"players": 3}).tables["ratings"]) == 7


def test_what_is_never_dealt_does_not_hold_up_a_precision():
    assert sim.compare("brawl", set={"opening_cards": 0}, change={"golem.vigor": 5}, precision=5).games <= 16_000
    players = ["loki:random", "thor:random"]
    assert "none can be measured" in complaint(
        sim.power, "brawl", set={"opening_cards": 0}, players=players, precision=3
    )
    assert sim.sweep("brawl", 10, vary={"players": "2..3", "thor.vigor": [9]}).target is None


def test_the_equilibrium_of_a_lopsided_cycle():
    scores = 0.5 + np.array([[0, 1, -2], [-1, 0, 3], [2, -3, 0]]) / 10
    assert equilibrium(scores) == pytest.approx([3 / 6, 2 / 6, 1 / 6])


def test_a_twin_takes_half_of_its_originals_share():
    """Rock, a second rock, paper and scissors."""
    leads = np.array([[0, 0, -1, 1], [0, 0, -1, 1], [1, 1, 0, -1], [-1, -1, 1, 0]])
    assert equilibrium(0.5 + leads / 4) == pytest.approx([1 / 6, 1 / 6, 1 / 3, 1 / 3], abs=1e-4)
    assert equilibrium(np.full((3, 3), 0.5)) == pytest.approx([1 / 3] * 3, abs=1e-4)


def test_equal_entrants_share_the_mix_and_it_says_who_played():
    cards = write_fighters({name: {"level": 1, "standing": 1} for name in "abc"}, "sides")
    result = sim.tournament("fudge", 3000, among="fighters", players="balanced", cards=cards)
    # The mean of 200 independent pairs of resamples, each of which strays by less than a third.
    assert result.tables["ratings"].mix.tolist() == pytest.approx([1 / 3] * 3, abs=SIGMAS / 3 / 200**0.5)
    assert result.played_by == ["balanced"] and "played by balanced" in " ".join(result.notes)
    assert sim.tournament("pillar", 300, among="fighters").played_by == ["expert"]
    assert "NAME:STRATEGY" in complaint(sim.tournament, "pillar", among="fighters", players=["wary", "closer"])


def test_the_command_line():
    words = ["sweep", "fudge", "-n", "100", "--vary", "knight.level=0..1", "--target", "50%", "--json"]
    assert json.loads(python("-m", "sim", *words).stdout)["target"] == 0.5
    done = python("-m", "sim", "compare", "fudge")
    assert (done.returncode, done.stdout) == (2, "") and "--change KEY=VALUE, --against PATH or --since" in done.stderr
    assert list(Path().iterdir()) == []
