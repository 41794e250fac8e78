"""The strategy `search`: that it plays every game, finds good moves, and goes by nothing that is hidden."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest

import sim
from benchmarks.honesty import audited
from sim import kit
from sim.bundled_games import NAMES
from sim.cli.terminal_game import TerminalGame
from sim.loading.matches import searcher_for
from sim.loading.prepare import prepare
from sim.running import runner
from tests.helpers import EXAMPLES, PIG, ROOT, SIGMAS, assert_rate, complaint, few_of, untimed

pytestmark = pytest.mark.slow

EXAMPLE = str(ROOT / "docs" / "examples" / "{}.py")
# In each variant one guesses something that the rules have read already, so only luck can win more than one in six.
GUESSING = """from sim.kit import *
class Settings:
    secret = choice("die", "", ("die", "die among many", "choice", "field", "hand", "deck", "shown"))
class Cards:
    face = column(1, 6)
class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    burnt = shared_zone(seen_by="nobody")
    dice = array(8)
    kept = number(seen_by="nobody")
    shown = number()
def start(s):
    for p in range(2):
        draw(s, s.deck, s.hand[p])
    s.kept = roll(s, 6)
def turn(s, p):
    if p == 0:
        return
    face = s.kept
    if s.secret == "die among many":
        for i in range(8):
            s.dice[i] = roll(s, 6)
    if s.secret == "die" or s.secret == "die among many":
        face = roll(s, 6)
        say(face, to=0)
    elif s.secret == "choice":
        face = decide(s, 0, range(1, 7))
    elif s.secret == "hand":
        face = s.face[top(s, s.hand[0])]
    elif s.secret == "deck":
        face = s.face[draw(s, s.deck, s.burnt)]
    elif s.secret == "shown":
        face = s.shown = roll(s, 6)
    win(s, int(face == decide(s, 1, range(1, 7))))
@bot
def tosses(s, p):
    return 1 + pick(s, 6)
"""
LEAKY = """from sim.kit import *
class Settings:
    leak = choice("none", "", ("none", "card", "told", "number"))
class Cards:
    rank = column(1, 9)
class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    pile = shared_zone()
    best = array(2)
    plot = array(2, seen_by="owner")
    noted = number()
    played = number()
def start(s):
    for p in range(2):
        s.plot[p] = roll(s, 4)
        draw(s, s.deck, s.hand[p], 2)
        if s.leak == "card" or s.leak == "told":
            s.best[p] = s.rank[top(s, s.hand[p])] // 4
        if s.leak == "told":
            say(p, "admits to", s.best[p])
    s.noted = s.plot[1] * (s.leak == "number")
    decide(s, 1, cards_in(s, s.hand[1]), "opening")
def turn(s, p):
    card = decide(s, p, cards_in(s, s.hand[p]))
    put(s, card, s.pile)
    s.played += s.rank[card] * (1 - 2 * p)
    if count(s, s.pile) == 4:
        win(s, int(s.played < 0))
@estimate(rounds=1)
def chance(s, p):
    return 0.25 + p / 2
"""


def written(name, text, column, faces):
    Path("cards", name).mkdir(parents=True)
    Path("cards", name, "cards.csv").write_text(
        f"name,{column},qty\n" + "".join(f"c{n},{n},{faces}\n" for n in range(1, 7))
    )
    Path(f"{name}.py").write_text(text)
    return f"{name}.py"


def estimates(position, spec):
    return position._estimates(searcher_for(position._game.match, spec))


@pytest.mark.parametrize("game", few_of([*NAMES, *EXAMPLES], *NAMES, "barrow", "bids", "masquerade", "pig"))
def test_a_game_is_the_same_alone_on_any_threads_and_in_its_replay(game):
    others = [player.spec for player in prepare(game).players[2:]]
    match = prepare(game, players=["search@rollouts=6", "search@rollouts=4,script=0", *others])
    together, apart = (
        np.concatenate(
            [chunk.outcomes for chunk in runner.chunks(match.job(3), range(5), runner.Threads(threads), size)]
        )
        for threads, size in ((1, 5), (3, 1))
    )
    assert (together == apart).all()
    end = sim.play(game, 4, players=[player.spec for player in match.players], seed=3)
    assert end._halt[:3] == tuple(together[4][name] for name in ("winner", "ending", "rounds")) and end.story


def test_it_is_the_same_in_plain_python():
    options = {"players": ["search@rollouts=5", "search@rollouts=5,script=0"], "set": {"goal": 12}}
    compiled = untimed(sim.run(PIG, 6, **options))
    with kit.no_jit():
        assert untimed(sim.run(PIG, 6, **options)) == compiled


def test_with_no_script_it_wins_a_won_game_and_holds_a_drawn_one():
    assert sim.run(EXAMPLE.format("take_away"), 50, players=["search", "optimal"]).players.wins[0] >= 48
    assert sim.run(EXAMPLE.format("noughts"), 100, players=["optimal", "search"]).endings["draw"] >= 96


@pytest.mark.parametrize(("game", "games"), [("fudge", 400), ("brawl", 400), (EXAMPLE.format("masquerade"), 3000)])
def test_it_beats_the_script_that_it_starts_from(game, games):
    players = ["search@rollouts=100", *(player.spec for player in prepare(game).players[1:])]
    assert sim.run(game, games, players=players).players.low[0] > sim.run(game, 20_000).players.high[0]


@pytest.mark.parametrize("script", [0, 1])
@pytest.mark.parametrize("secret", ["die", "die among many", "choice", "field", "hand", "deck", "shown"])
def test_it_cannot_guess_a_secret_that_the_rules_have_read_already(secret, script):
    game, players = written("guessing", GUESSING, "face", 100), ["tosses", f"search@rollouts=60,script={script}"]
    wins = sim.run(game, 120, players=players, set={"secret": secret}).players.wins[1]
    assert wins == 120 if secret == "shown" else abs(wins - 20) < SIGMAS * (120 * 5 / 36) ** 0.5


@pytest.mark.parametrize("secret", ["die", "die among many", "choice", "hand", "deck"])
def test_a_hint_gives_each_guess_its_true_chance(secret):
    position = sim.play(written("guessing", GUESSING, "face", 100), players=["tosses", "human"], set={"secret": secret})
    for chance in estimates(position, "search@rollouts=12000"):
        assert_rate(chance * 2000, 2000, 1 / 6)


def test_it_knows_that_the_rival_cannot_hold_its_own_card():
    """In Kuhn poker the last to check wins the showdown always with the King, half the time with the Queen."""
    for number in range(6):
        position = sim.play(EXAMPLE.format("kuhn"), number, players=["human", "human"]).apply("check")
        card, checking = position.view()["card"], estimates(position, "search@rollouts=4000")[0]
        assert checking == card / 2 if card != 1 else 0.2 < checking < 0.8


@pytest.mark.parametrize(
    "game",
    few_of(
        ["brawl", *map(EXAMPLE.format, ("masquerade", "guilds", "harbour", "bids", "skirmish"))],
        *("brawl", "masquerade", "bids"),
    ),
)
def test_a_world_that_looks_the_same_gives_the_same_estimates(game):
    leaks, searched = audited(game, 60)
    assert leaks == 0 and searched >= 50


@pytest.mark.parametrize(("leak", "field"), [("none", None), ("told", None), ("card", "best"), ("number", "noted")])
def test_check_names_a_field_that_leaks(leak, field):
    warnings = sim.check(written("leaky", LEAKY, "rank", 2), set={"leak": leak}).warnings
    assert [warning.split("'")[1] for warning in warnings if "is a leak" in warning] == ([field] if field else [])


def test_check_names_a_field_that_leaks_a_dealt_hand():
    text = GUESSING.replace("    s.kept = roll(s, 6)", "    s.shown = 10 + s.face[top(s, s.hand[0])] % 3")
    (warning,) = (one for one in sim.check(written("guessing", text, "face", 2)).warnings if "is a leak" in one)
    assert "'shown'" in warning and "player 2 has not seen" in warning


def test_a_games_own_estimate_is_taken_even_for_a_decision_during_the_deal():
    position = sim.play(written("leaky", LEAKY, "rank", 2), players=["human", "human"])
    assert position.question == "opening" and estimates(position, "search") == pytest.approx(
        [0.75] * len(position.moves)
    )


def test_the_terminal_gives_a_hint_and_makes_no_move(monkeypatch):
    position, screen = sim.play(EXAMPLE.format("noughts"), players=["human", "human"]), io.StringIO()
    for move in (0, 2, 0, 1):  # Each has two in a row, and the first move completes the crosses'.
        position = position.apply(move)
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\nquit\n"))
    assert TerminalGame(position, screen).play() is position
    assert f"1) 100%  {position.moves[0]}" in screen.getvalue()


def test_optimal_play_that_is_looked_up_has_its_exact_odds():
    players = ["optimal", "random"]
    match = prepare("qi", players=players)
    wins = runner.play(match.job(0), range(20_000), runner.Threads(1)).wins[0]
    assert_rate(wins, 20_000, sim.exact("qi", players=players).players.win_rate[0])
    assert sim.run("pillar", 20, players=["search@rollouts=10", "optimal"]).games == 20


def test_what_is_refused():
    def run(spec, game="fudge"):
        return complaint(sim.run, game, 1, players=[spec] * 2)

    assert "rollouts: 0 is out of range" in run("search@rollouts=0") and "script: 2" in run("search@script=2")
    assert "Did you mean 'rollouts'" in run("search@rolouts=5")
    assert "cannot be listed" in complaint(sim.exact, "qi", players=["search", "reader"])


def test_a_designers_own_search_keeps_its_name_and_a_saved_run_keeps_the_script():
    saved = sim.run("fudge", 50, players=["search@rollouts=20", "balanced"], out="saved")
    Path("strategies/fudge").mkdir(parents=True)
    for name in ("search", "balanced"):
        Path(f"strategies/fudge/{name}.toml").write_text('action = ["defend"]')
    assert sim.run("saved", 50).players.equals(saved.players)
    assert (
        sim.run("fudge", 50, players=["search"] * 2).endings == sim.run("fudge", 50, players=["balanced"] * 2).endings
    )
