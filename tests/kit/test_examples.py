"""The examples, against published figures, OpenSpiel, and plain Python that shares no code with them."""

import json
import random
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

import sim
from tests.helpers import EXAMPLES, LARGE, ROOT, SIGMAS, all_but, assert_rate, complaint, python, write_strategy

pytestmark = pytest.mark.slow


def example(name):
    return str(ROOT / "docs" / "examples" / f"{name}.py")


def exact(name, *players, **options):
    return sim.exact(example(name), players=list(players) or None, **options)


@pytest.mark.long
def test_pig_has_the_odds_that_neller_and_presser_found():
    assert exact("pig").players.win_rate[0] == pytest.approx(0.5347, abs=5e-5)
    assert exact("pig", "optimal", "optimal").players.win_rate[0] == pytest.approx(0.5306, abs=5e-5)


def test_a_run_of_optimal_has_its_exact_odds_and_a_limit_on_rounds_counts():
    options = {"players": ["optimal", "hold-at-20@limit=5"], "set": {"goal": 25, "max_rounds": 3}}
    odds, result = sim.exact(example("pig"), **options), sim.run(example("pig"), 40_000, **options)
    assert_rate(result.players.wins[0], 40_000, odds.players.win_rate[0])
    assert_rate(result.endings["unfinished"], 40_000, odds.endings["unfinished"])
    assert "takes no account of max_rounds" in odds.warnings[1] and result.replay(3).rounds <= 3


def test_noughts_and_kuhn():
    odds = exact("noughts")
    assert [*odds.players.win_rate, odds.endings["draw"]] == pytest.approx([737 / 1260, 121 / 420, 8 / 63], abs=1e-12)
    assert exact("noughts", "optimal", "optimal").endings["draw"] == pytest.approx(1)
    assert sim.run(example("noughts"), 3000, players=["random", "optimal"]).players.wins[0] == 0
    assert exact("kuhn").players.win_rate[0] == pytest.approx(9 / 16, abs=1e-12)


def test_where_there_is_no_exact_answer_it_says_why():
    assert "too many positions" in complaint(exact, "four_in_a_row", "random", "random")
    assert "the field 'card' is hidden" in complaint(exact, "kuhn", "optimal", "random")
    assert "while some card is hidden" in complaint(exact, "bids", "optimal", "random", set=FEW_BIDS)
    assert "more than two sides" in complaint(exact, "bids", "optimal", "random", "random")


FEW_BIDS = {f"0{n}.copies": 0 for n in range(3, 8)}


def test_exact_odds_with_zones_and_shared_wins():
    """With two cards, each player's order is a coin. One who differs from both others takes one prize of the two."""
    odds = exact("bids", *["random"] * 3, set=FEW_BIDS)
    assert odds.endings["draw"] == pytest.approx(1 / 4) and list(odds.players.win_rate) == pytest.approx([1 / 4] * 3)


@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("fete", ["gardener"] * 4),
        ("barrow", ["beasts:trader", "rush:trader"]),
        ("barrow", ["wall:trader", "beasts:trader"]),
    ],
)
@pytest.mark.long
def test_the_draft_and_the_duel_have_the_odds_of_their_forms_without_the_newer_parts(name, players):
    games = 40_000
    paths = example(name), ROOT / "tests" / "stored" / "1-e41d5ce" / f"{name}.py"
    new, old = (sim.run(path, games, players=players, seed=seed).players.win_rate[0] for seed, path in enumerate(paths))
    assert abs(new - old) <= SIGMAS * (2 * old * (1 - old) / games) ** 0.5


def test_a_label_reads_a_number_that_an_aura_may_change():
    position = sim.play(example("barrow"), players=["rush:human", "trader"])
    while not (attacks := [move for move in position.moves if move.startswith("attack the enemy hero")]):
        position = position.apply(0)
    attack, health = re.fullmatch(r"attack the enemy hero with .+ \((\d+)/(\d+)\)(?: #\d+)?", attacks[0]).groups()
    assert f"player 2 loses {attack} life" in "".join(position.apply(attacks[0]).story[len(position.story) :])
    assert int(health) > 0


@pytest.fixture
def spiel():
    return pytest.importorskip("pyspiel", reason="OpenSpiel is installed only where it has a wheel")


def winners_in(state):
    return [p for p, value in enumerate(state.returns()) if value > 0]


def test_four_in_a_row_is_open_spiels(spiel):
    rng = random.Random(0)
    for number in range(150):
        ours, theirs = (
            sim.play(example("four_in_a_row"), number, players=["human"] * 2),
            spiel.load_game("connect_four").new_initial_state(),
        )
        while not theirs.is_terminal():
            assert (ours.player, ours.moves) == (
                theirs.current_player(),
                [f"column {a + 1}" for a in theirs.legal_actions()],
            )
            move = rng.randrange(len(ours.moves))
            theirs.apply_action(theirs.legal_actions()[move])
            ours = ours.apply(move)
        assert ours.over and ours.winners == winners_in(theirs)


def test_kuhn_is_open_spiels(spiel):
    rng = random.Random(0)
    for number in range(60):
        ours, theirs = (
            sim.play(example("kuhn"), number, players=["human"] * 2),
            spiel.load_game("kuhn_poker").new_initial_state(),
        )
        for p in range(2):
            theirs.apply_action(ours.view(p)["card"])
        while not theirs.is_terminal():
            assert (ours.player, len(ours.moves)) == (theirs.current_player(), len(theirs.legal_actions()))
            theirs.apply_action(move := rng.randrange(2))
            ours = ours.apply(move)
        assert ours.over and ours.winners == winners_in(theirs)


@pytest.mark.parametrize("players", [2, 3])
def test_sealed_bids_is_open_spiels_goofspiel(spiel, players):
    rng, names = random.Random(0), ["One", "Two", "Three", "Four", "Five", "Six", "Seven"]
    for number in range(40):
        ours = sim.play(example("bids"), number, players=["human"] * players)
        theirs = spiel.load_game("goofspiel", {"num_cards": 7, "players": players}).new_initial_state()
        while not theirs.is_terminal():
            (prize,) = next(zone["cards"] for zone in ours.view()["zones"] if zone["zone"] == "the display")
            theirs.apply_action(names.index(prize))
            bids = [rng.choice(theirs.legal_actions(p)) for p in range(players)]
            for p, bid in enumerate(bids):
                assert ours.moves == [names[card] for card in theirs.legal_actions(p)]
                assert all(zone["cards"] == [] for zone in ours.view()["zones"] if zone["zone"].endswith("'s bid"))
                ours = ours.apply(names[bid])
            theirs.apply_actions(bids)
        for _ in range(players):  # OpenSpiel makes the last bids itself.
            ours = ours.apply(0)
        assert ours.over and ours.winners == winners_in(theirs)


@pytest.mark.long
def test_hearts_has_the_odds_of_openspiels():
    """In 1,000,000 hands of OpenSpiel 2.0's `hearts` with no passing and random play, a player had 6.6425 points."""
    result = sim.run(example("hearts"), 100_000)
    assert_rate(result.players.wins[0], 100_000, 0.3138)
    # A hand has 26 points, or 78 where one player takes them all.
    assert_rate((4 * result.tables["feel"].value[0] - 26) / 52 * 100_000, 100_000, (6.6425 * 4 - 26) / 52)


def masquerade(rng, players):
    """One game of random moves, in which a guest is its rank. Gives the winners and the rounds."""
    deck = [1] * 5 + [2, 3, 4, 5] * 2 + [6, 7, 8]
    rng.shuffle(deck)
    aside, hands, veiled = deck.pop(), {p: deck.pop() for p in range(players)}, set()
    for turn in range(99):
        if (p := turn % players) not in hands:
            continue
        veiled.discard(p)
        held = [hands[p], deck.pop()]
        card = 7 if 7 in held and {5, 6} & set(held) else rng.choice(held)
        hands[p] = sum(held) - card
        targets = [q for q in hands if q not in veiled and (q != p or card == 5)]
        q = rng.choice(targets) if targets else None
        if card == 8:
            del hands[p]
        elif card == 4:
            veiled.add(p)
        elif q is None:
            pass
        elif (card == 1 and hands[q] == rng.randint(2, 8)) or (card == 5 and hands[q] == 8):
            del hands[q]
        elif card == 3 and hands[p] != hands[q]:
            del hands[min(p, q, key=hands.get)]
        elif card == 5:
            hands[q] = deck.pop() if deck else aside
        elif card == 6:
            hands[p], hands[q] = hands[q], hands[p]
        if len(hands) == 1 or not deck:
            return [q for q in hands if hands[q] == max(hands.values())], turn // players + 1
    raise AssertionError


@pytest.mark.parametrize("players", [2, 4])
def test_masquerade_agrees_with_plain_python(players):
    rng, games = random.Random(0), 40_000
    ends = [masquerade(rng, players) for _ in range(games)]
    result = sim.run(example("masquerade"), games, players=["random"] * players)
    wins, lengths = Counter(p for winners, _ in ends for p in winners), Counter(rounds for _, rounds in ends)
    ours = [*result.players.wins, *result.tables["length"]["count"]]
    for count, other in zip(ours, [*map(wins.get, range(players)), *map(lengths.get, sorted(lengths))], strict=True):
        assert abs(count - other) <= SIGMAS * (count + other) ** 0.5


@pytest.mark.parametrize(("libraries", "turn"), [(0, 17), (1, 15)])
def test_money_buys_its_fourth_castle_when_the_classic_game_has_it(libraries, turn):
    result = sim.run(example("guilds"), 3000, players=[f"money@libraries={libraries}"] * 2, set={"castle.copies": 16})
    assert result.tables["feel"].value[0] == pytest.approx(turn, abs=0.5)


@pytest.mark.long
def test_exploit_and_sweep_beat_plain_money():
    assert sim.sweep(example("guilds"), 3000, vary={"money@libraries": [0, 2, 9]}).nearest == {"money@libraries": 2}
    found = sim.exploit(example("guilds"), 150_000, out="found.toml")
    assert found.gain_low > 0.2
    assert_rate(
        sim.run(example("guilds"), 2000, players=["found.toml", "money"], seed=9).players.wins[0], 2000, found.win_rate
    )


def test_exploit_finds_when_to_hold_in_pig():
    start = write_strategy('turn = ["if pot >= 2: hold", "roll"]')
    found = sim.exploit(example("pig"), 300_000, players=[start, "hold-at-20"])
    assert found.win_rate > 0.45 and any("pot" in line for line in found.strategy["turn"])


def test_the_harbour_has_a_mana_curve_and_planted_cards_stand_out():
    curve = sim.run(example("harbour"), 5000).tables["curve"].query("group == 'player 2' and round <= 5")
    assert curve["mean"].is_monotonic_increasing and (curve["mean"] <= curve["round"]).all()
    planted = {"net-mender.attack": 7, "net-mender.health": 7, "gull.attack": 0, "gull.text": "", "gull.cost": 8}
    result = sim.power(example("harbour"), 30_000, set=planted, players=["on-curve"] * 2, strategies=[], tolerance=1)
    ends = result.tables["power"].iloc[[0, -1]]
    assert (list(ends.id), list(ends.verdict)) == (["net-mender", "gull"], ["strong", "weak"])
    assert result.tables["combos"].query("'lamplighter' in first or 'lamplighter' in second").empty
    assert any("aggro and control are level" in one for one in result.warnings)


@pytest.mark.parametrize("path", all_but(EXAMPLES, *LARGE))
def test_init_starts_a_project_from_an_example(path):
    name = Path(path).name
    assert name in sim.init("mine", from_=Path(path).stem, format="xlsx" if "harbour" in path else "csv").written
    assert sim.run(f"mine/{name}", 50).players.wins.tolist() == sim.run(path, 50).players.wins.tolist()
    shutil.copytree("mine", ".", dirs_exist_ok=True)
    targets = Path("reports/balance.toml")
    assert ("flags = 3" in targets.read_text()) == Path("cards").exists()
    targets.write_text(targets.read_text().replace("flags =", "# flags ="))
    assert sim.gate(games=5000).status == "passed"


def test_init_names_the_examples():
    assert "Did you mean 'harbour'?" in complaint(sim.init, "mine", from_="harbor")
    assert {path.split("/")[1] for path in sim.init("mine", from_="qi").written if path.startswith("cards")} == {"qi"}


def test_every_card_that_is_bought_is_rated():
    result = sim.power(example("guilds"), 500, strategies=[])
    verdicts = result.tables["power"].set_index("id").verdict
    assert len(verdicts) == 12 and set(verdicts.index[verdicts == "staple"]) == {"penny", "shilling", "crown", "castle"}


def test_a_misspelt_staple_is_refused_at_its_line():
    sim.init(".", from_="guilds")
    game = Path("guilds.py")
    game.write_text(game.read_text().replace('STAPLES = ("money", "castle")', 'STAPLES = ("crown", "shiling")'))
    assert "line 7: no card has the id or the word 'shiling'. Did you mean 'shilling'?" in complaint(sim.check, game)


def test_cards_that_are_dealt_and_then_played_are_rated_by_the_deal():
    result = sim.power(example("skirmish"), 5000, players=["random"] * 2, strategies=[])
    assert (
        result.finding.startswith("The card Dragon is too strong") and "when it is dealt at the start" in result.finding
    )


def test_a_replay_of_edited_rules_does_not_wait_for_the_compiler():
    sim.init(".", from_="guilds")
    told = python("-m", "sim", "replay", "guilds.py", "--game", "3", "--json", BRAWLSIM_CACHE="empty")
    assert "Compiling" not in told.stderr
    sim.run(example("guilds"), 1)
    assert json.loads(told.stdout)["lines"] == sim.replay(example("guilds"), 3).lines


def test_a_person_plays_edited_rules_without_waiting_for_the_compiler():
    sim.init(".", from_="guilds")
    shown = python("-m", "sim", "play", "guilds.py", "--moves", "1,1,1,1", "--json", BRAWLSIM_CACHE="empty")
    assert "Compiling" not in shown.stderr
    sim.run(example("guilds"), 1)
    assert json.loads(shown.stdout) == sim.play(example("guilds"), moves="1,1,1,1").to_dict()


def test_a_program_that_plays_many_moves_gets_the_compiled_rules_halfway_and_the_same_game(monkeypatch):
    def played(rules):
        position = sim.play(rules, seed=5)
        for _ in range(3):
            position = position.apply(0)
        monkeypatch.setattr("sim.stepping.positions._SECONDS_IN_PYTHON", 0)
        was_compiled = position._game.match.machine.is_compiled()
        while not position.over:
            position = position.apply(len(position.story) % len(position.moves))
        return was_compiled, position._game.match.machine.is_compiled(), position.story

    monkeypatch.setenv("BRAWLSIM_CACHE", "empty")
    sim.init(".", from_="pig")
    Path("pig.py").write_text(Path("pig.py").read_text() + "\n# As yet unknown to this process.\n")
    first, second = played("pig.py"), played("pig.py")
    assert (first[:2], second[:2], first[2]) == ((False, True), (True, True), second[2])


def test_check_tells_a_fault_of_edited_rules_without_waiting_for_the_compiler():
    sim.init(".", from_="guilds")
    rules = Path("guilds.py")
    rules.write_text(rules.read_text().replace("s.income[p] = s.coins", "s.income[p] = s.coins // (s.buys - 1)"))
    told = python("-m", "sim", "check", "guilds.py", BRAWLSIM_CACHE="empty")
    assert told.returncode == 2 and "s.coins // (s.buys - 1)" in told.stderr and "Compiling" not in told.stderr


def test_masquerades_counter_aims_at_itself_only_if_it_must():
    stories = (sim.replay(example("masquerade"), number).lines for number in range(60))
    aims = 0
    for lines in stories:
        for number, line in enumerate(lines):
            if found := re.fullmatch(r"\s*player (\d) plays Butler", line):
                is_veiled = "plays Veil" in "".join(lines[:number])
                fallen = next(one for one in lines[number:] if "goes from" in one)
                assert is_veiled or f"from player {found[1]}'s hand" not in fallen
                aims += not is_veiled
    assert aims > 5


def test_each_deck_list_has_its_mana_curve_beside_the_mana_that_it_leaves():
    curves = sim.power(example("barrow"), 500, players=["random"] * 2, strategies=[]).tables["mana"]
    ones = curves[curves.cost == 1].set_index("deck")
    assert (ones.cards["rush"], ones.cards["beasts"]) == (10, 6) and set(curves.groupby("deck").cards.sum()) == {30}
    assert 0 < ones.unspent["rush"] < ones.unspent["beasts"] < 1


@pytest.mark.parametrize(("gate", "rate", "advice"), [(1000, "100%", "harder"), (1, "0%", "easier")])
def test_no_card_is_fair_in_a_game_that_is_always_won_or_lost(gate, rate, advice):
    result = sim.power(example("siege"), 4000, set={"first_gate": gate}, players=["random"] * 2, strategies=[])
    assert f"No verdict: under random the players win {rate}" in result.finding and advice in result.notes[0]
    assert set(result.tables["power"].verdict) == {"untested"}
