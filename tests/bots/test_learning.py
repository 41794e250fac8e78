"""`train`, the files that it writes, and `expert`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim import kit
from sim.analysis.opponents.train import _verdict
from sim.analysis.shared.strength import Strength
from sim.bots.learning.adapting import trained_on
from sim.bots.learning.bot import LoadedNetwork
from sim.bots.learning.strategy_file import Header, Scaled, Weights, as_file, header_of, weights_of
from sim.bots.learning.training import Training
from sim.frontend.languages.players import expert_path
from sim.loading.prepare import prepare
from sim.sheets.formats.toml_file import read_toml
from sim.stepping.positions import Playthrough
from tests.helpers import CASES, EXAMPLES, PIG, ROOT, complaint, few_of, untimed, write_deck

pytestmark = [pytest.mark.slow, pytest.mark.trains]

TAKE_AWAY, FOUR = (str(ROOT / "docs" / "examples" / f"{name}.py") for name in ("take_away", "four_in_a_row"))
SHIPPED = ["brawl", "qi", "fudge", "uprising"]
# Both pick one card of the market. What it is worth shows only in its text, so the bot must go by its id.
MARKET = """from sim.kit import *
PLAYERS = seats(2, 3, teams=TEAMS)
class Cards:
    ability = text()
class State:
    market = shared_zone(cards="cards")
    hand = player_zone()
    points = array(3)
def turn(s, p):
    play(s, p, decide(s, p, kinds_in(s, s.market), "buy"), s.hand[p])
def end_round(s):
    for p in range(s.players):
        s.points[p] = 8 * (s.points[p] + roll(s, 6)) + roll(s, 7)
    if s.points.max() < 50:
        lose(s)
    win(s, s.points.argmax())
@effect("score {n}")
def score(s, p, n):
    s.points[p] += n
"""
CARDS = {"Gem": 4, "Rock": 0, "Stick": 1}


def market(cards=CARDS, teams=0):
    Path("cards/market").mkdir(parents=True, exist_ok=True)
    Path("cards/market/cards.csv").write_text(
        "name,qty,ability\n" + "".join(f"{k},3,score {n}\n" for k, n in cards.items())
    )
    Path("market.py").write_text(MARKET.replace("TEAMS", str(teams)))
    return "market.py"


def bought(player, **options):
    lines = sim.replay("market.py", 0, players=[player, "random"], **options).lines
    return next(line for line in lines if "player 1 plays" in line).split()[-1]


@pytest.mark.long
def test_it_learns_which_card_to_buy_and_says_so():
    result = sim.train(market(), 200_000)
    assert Path(result.path) == expert_path("market") and bought("expert") == "Gem"
    strength, habits = result.tables["strength"].set_index("rival"), result.tables["habits"].set_index("id")
    assert strength.verdict["random"] == "wins" and "search" in strength.index and not result.more_training_helps
    assert (
        habits.share.to_dict() == {"gem": 1, "rock": 0, "stick": 0} and abs(habits.default_share - 1 / 3).max() < 0.02
    )
    assert "At 'buy' it hardly ever picks Rock and Stick." in result.notes
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["path"] == result.path


def test_a_seed_gives_the_same_bot_on_any_threads():
    def text(name, **options):
        return Path(sim.train("fudge", 3000, out=name, **options).path).read_text()

    assert text("one", threads=1) == text("three", threads=3) != text("other", seed=1)


@pytest.mark.parametrize("game", few_of(["pillar", *EXAMPLES], "pillar", "barrow", "kuhn"))
def test_any_game_can_be_learned_and_its_bot_plays_alike_in_plain_python(game):
    match = prepare(game)
    training = Training(match.training_setup(), None, 0, 2, 100)
    assert max(training.stages()) and training.games == 100
    header = Header(**header_of(read_toml(expert_path("brawl", ROOT), "")).model_dump() | {"game": match.game.name})
    Path("bot.toml").write_text(as_file(header, training.weights, "").text, encoding="utf-8")
    players = ["bot.toml"] * len(match.players)
    end, ended = sim.play(game, players=players), sim.run(game, 1, players=players).records().collect()
    assert end.story and end._halt.rounds == ended["rounds"][0]  # A designer's story is told in plain Python.


def test_a_bot_survives_sorting_and_new_cards(capsys):
    path = sim.train(market(), 200_000).path
    market(dict(reversed(CARDS.items())))
    assert bought("expert") == "Gem" and "trained on other" not in capsys.readouterr().err
    market({"Ash": 0, **CARDS})
    assert bought(path) == "Gem"
    assert "Only `expert` adapts" in sim.run("market.py", 10, players=[path] * 2).warnings[0]


def test_a_new_card_is_played_by_what_it_says():
    path = sim.train(market({"Gem": 4, "Coin": 3, "Bead": 2, "Stick": 1, "Rock": 0}), 200_000).path
    market({"Ash": 0, "Jewel": 5, "Straw": 1})
    assert bought(path) == "Jewel"


def test_expert_adapts_says_so_and_needs_no_cache(capsys):
    path, changes = sim.train(market(), 1_200_000).path, {"gem.ability": "score 0", "rock.ability": "score 5"}
    assert (bought(path, set=changes), bought("expert", set=changes)) == ("Gem", "Rock")
    assert "first gets 100,000 games of practice" in capsys.readouterr().err
    first = prepare("market.py", changes=changes, players=["expert"] * 2).as_played()[0].file.text
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.bots.learning.adapting.read_checked", lambda path: None)
        assert prepare("market.py", changes=changes, players=["expert"] * 2).as_played()[0].file.text == first
    assert sim.run("market.py", 1000, players=["expert", "random", "random"]).players.low[0] > 1 / 3


def test_a_saved_run_keeps_the_bot_that_played(capsys):
    sim.train(market(), 24_000)
    options = {"players": ["expert", "random"], "set": {"rock.ability": "score 5"}}
    whole = sim.run("market.py", 600, **options)
    sim.run("market.py", 300, out="saved", **options)
    sim.run("market.py", 400, out="saved", resume=True, **options)
    shutil.rmtree("strategies")
    capsys.readouterr()
    assert sim.run("saved", 600, resume=True).players.equals(whole.players) and sim.load("saved").replay(3).lines
    assert "expert" not in capsys.readouterr().err


def test_where_all_play_together_each_bot_has_the_table():
    (row,) = sim.train(market(teams=1), 100_000).tables["strength"].query("rival == 'random'").itertuples()
    assert row.verdict == "wins" and row.low > row.fair


def test_a_bot_that_loses_says_so_wherever_it_plays():
    result = sim.train(FOUR, 2000, out="bot.toml")
    assert result.finding.startswith("The trained bot loses to win-or-block and search")
    assert "'bot' lost to 'search'" in " ".join(sim.run(FOUR, 10, players=["bot.toml"] * 2).warnings)


@pytest.mark.parametrize("game", ["pillar", "qi", TAKE_AWAY], ids=lambda game: Path(game).stem)
def test_where_optimal_exists_it_is_the_expert(game):
    expert, optimal = (sim.exact(game, players=[name, "random"]).players for name in ("expert", "optimal"))
    assert expert.win_rate.equals(optimal.win_rate) and expert.strategy[0] == "expert"


def test_where_it_does_not_the_trained_one_is():
    teams = ["pack-mother+veteran", "hothead+warden"]
    usual, expert = (
        sim.run("qi", 30_000, players=[f"{teams[1]}:{name}", f"{teams[0]}:reader"]) for name in ("reader", "expert")
    )
    assert expert.players.low[0] > usual.players.high[0]


@pytest.mark.parametrize("game", SHIPPED)
def test_a_shipped_expert_is_of_todays_cards(game):
    """`make experts` renews them."""
    assert header_of(read_toml(expert_path(game, ROOT), "")).trained_on == trained_on(prepare(game))


@pytest.mark.parametrize(
    ("game", "least"), [("brawl", 0.38), ("fudge", 0.6), pytest.param("uprising", 0.7, marks=pytest.mark.long)]
)
def test_a_shipped_expert_beats_the_default_bot(game, least):
    usual = prepare(game).players
    rivals = [f"{usual[0].who}:{usual[0].spec}".lstrip(":")] * (len(usual) - 1)
    assert sim.run(game, 10_000, players=["expert", *rivals], seed=5).players.low[0] > least


@pytest.mark.parametrize("game", ["brawl", "uprising"])
def test_a_shipped_expert_plays_alike_in_plain_python(game):
    players = ["expert"] * len(prepare(game).players)
    compiled = sim.replay(game, 1, players=players).lines
    with kit.no_jit():
        assert sim.replay(game, 1, players=players).lines == compiled


def test_the_cards_in_the_other_hands_do_not_change_the_brawl_experts_moves():
    """Its rivals play no influence, so those that it never holds may be any others."""
    Path("holder.toml").write_text('turn = ["luck"]')
    heroes, players = (
        {f"hero-{i}": {} for i in range(12)},
        [str(expert_path("brawl", ROOT)), "holder.toml", "holder.toml"],
    )
    charms = {f"charm-{i}": f"on turn start: heal {i}" for i in range(10, 50)}

    def story(influences):
        match = prepare("brawl", write_deck(heroes, None, influences), players=players)
        end = Playthrough(match, 0, 0).first_position()
        return end._story_for(0), end._story_for(None)

    known, whole = story(charms)
    others = {key: text if key.upper() in str(known) else "on hit: gain 9 mana" for key, text in charms.items()}
    assert story(others)[0] == known != whole and others != charms


def test_search_and_expert_play_the_same_games_on_a_cluster():
    for game, players in (("fudge", ["expert", "search@rollouts=10"]), (market(), ["bot.toml", "search@rollouts=10"])):
        if game == "market.py":
            sim.train(game, 1000, out="bot.toml")
        here, there = (untimed(sim.run(game, 200, players=players, cluster=one, threads=1)) for one in (None, "local"))
        assert here == there


def test_nothing_of_the_designers_is_overwritten():
    Path("strategies/fudge").mkdir(parents=True)
    Path("strategies/fudge/expert.toml").write_text('action = ["defend"]')
    assert "has a strategy named `expert` already" in complaint(sim.train, "fudge", 10)
    assert "is there already" in complaint(sim.train, "fudge", 10, out="strategies/fudge/expert.toml")
    assert sim.exact("fudge", players=["expert", "balanced"]).players.strategy[0] == "expert"
    assert "decide" in complaint(sim.train, CASES / "duel.py", 10, cards=CASES / "locked")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("format = ", "format = 3", "and this Brawlsim reads up to 2"),
        ("adapting_games = ", "adapting_games = -", "adapting_games: this trained bot is damaged"),
        ('["number", ', '["number" ', "of this trained bot is damaged"),
        ('="]', '"]', "row 1 of this trained bot is damaged"),
        ("beaten_by", "beaten", "this trained bot is damaged"),
    ],
)
def test_a_damaged_file_is_refused_with_its_place(old, new, expected):
    Path("bot.toml").write_text(expert_path("fudge", ROOT).read_text("utf-8").replace(old, new), "utf-8")
    assert expected in complaint(sim.run, "fudge", 1, players=["bot.toml"] * 2)


def test_a_bot_for_another_game_is_refused():
    assert "trained for 'brawl'" in complaint(sim.run, PIG, 1, players=[expert_path("brawl", ROOT)] * 2)


def test_even_if_the_two_games_have_inputs_in_common():
    sim.train(market(), 200, out="bot.toml")
    Path("market.py").rename("fair.py")
    Path("cards/market").rename("cards/fair")
    assert sim.run("fair.py", 1, players=["bot.toml"] * 2).games == 1  # It is only renamed.
    said = complaint(sim.run, "fair.py", 1, players=["bot.toml"] * 2, set={"gem.ability": "score 1"})
    assert "was trained for 'market'" in said and 'game = "fair"' in said


@pytest.mark.parametrize("is_released", [False, True])
def test_an_empty_or_cut_bot_is_refused_wherever_it_is_cut(is_released):
    path = Path(sim.train(market(), 200, force=True).path)
    # The release wrote no checksum, and had no inputs for the text that is being carried out.
    newer = ("checksum", '"text', '"effect', '"all ', '"banned', "s effect", "s text") if is_released else ()
    lines = [line for line in path.read_text("utf-8").splitlines() if not any(part in line for part in newer)]
    path.write_text("\n".join(lines), "utf-8")
    assert sim.run("market.py", 1, players=["expert"] * 2).games == 1
    cuts = [lines[:kept] for kept in (0, 1, 3, 8, 12, -1)] + [lines[:-2] + lines[-1:], ['about = "Mine."']]
    for cut in cuts:
        path.write_text("\n".join(cut), "utf-8")
        assert "expert.toml" in complaint(sim.run, "market.py", 1, players=["expert"] * 2)
    Path("empty.toml").touch()
    assert "is empty" in complaint(sim.run, "market.py", 1, players=["empty.toml"] * 2)
    assert sim.train("market.py", 200).is_expert  # There is nothing to keep.


def test_a_weaker_bot_takes_the_experts_place_only_by_force():
    path = Path(sim.train(market(), 200_000).path)
    strong = path.read_bytes()
    result = sim.train("market.py", 1)
    assert path.read_bytes() == strong and not result.is_expert and "--force" in result.finding
    assert sim.run("market.py", 1, players=[result.path] * 2).games == 1
    assert sim.train("market.py", 1, force=True).is_expert and path.read_bytes() != strong
    assert sim.train("market.py", 200_000).is_expert


def test_nor_does_it_hide_the_bundled_one():
    assert not sim.train("fudge", 10).is_expert and not expert_path("fudge").exists()


@pytest.mark.parametrize(
    ("score", "error", "verdict"),
    [(0.375, 0.09, "unclear"), (0.5, 0.02, "unclear"), (0.503, 0.004, "is level"), (0.53, 0.01, "wins")],
)
def test_two_bots_are_level_only_if_that_is_shown(score, error, verdict):
    assert _verdict(Strength(32, score, 0.5, error), 1.96) == verdict


WORDS = st.text(st.characters(codec="utf-8", exclude_categories=("C", "Z")), min_size=1, max_size=6)
ROWS = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).integers(-(2**15), 2**15, 64))


@settings(max_examples=30)
@given(
    st.dictionaries(WORDS, ROWS, min_size=1, max_size=3),
    st.dictionaries(st.tuples(WORDS | st.integers(-9, 9), WORDS), ROWS, max_size=3),
)
def test_weights_come_back_from_their_file_whatever_their_names(listed, met):
    first = next(iter(listed))
    weights = Weights(
        {name: Scaled(-3, 7, row) for name, row in listed.items()}, {(first, *key): row for key, row in met.items()}
    )
    header = header_of(read_toml(expert_path("fudge", ROOT), ""))
    Path("bot.toml").write_text(as_file(header, weights, "").text, encoding="utf-8", newline="\r\n")
    network = LoadedNetwork(["", *listed], weights_of(read_toml(Path("bot.toml"), "")))
    assert as_file(header, network.saved(network.table), "").text == as_file(header, weights, "").text
