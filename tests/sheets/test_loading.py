"""Where cards, settings and strategies come from."""

from pathlib import Path

import pytest

import sim
from tests.helpers import complaint, untimed, write_deck, write_strategy


def test_cards_come_from_the_option_else_from_here_else_bundled():
    assert sim.check("brawl").cards == "bundled"
    write_deck({"a": {"copies": 4}}, folder="cards/brawl")
    assert (sim.check("brawl").cards, sim.check("brawl").tables["adventurers"]) == ("cards/brawl", 4)
    assert sim.check("brawl", cards=Path(write_deck({"a": {"copies": 5}}))).tables["adventurers"] == 5


def test_a_missing_table_is_an_error_and_is_not_filled_in_from_the_bundle():
    Path(write_deck({"a": {"copies": 4}}), "influences.csv").unlink()
    assert complaint(sim.check, "brawl", cards="deck").startswith("deck/influences.csv: is missing")


def test_a_table_in_two_files_is_refused():
    Path(write_deck({"a": {"copies": 4}}), "henchmen.xlsx").touch()
    assert "has both henchmen.csv and henchmen.xlsx" in complaint(sim.check, "brawl", cards="deck")


def test_a_wrong_folder_gets_a_hint():
    sim.init("mine")
    assert "Did you mean 'mine/cards/brawl'?" in complaint(sim.check, "brawl", cards="mine/cards/brwal")
    assert "Did you mean the folder 'mine/cards/brawl'?" in complaint(sim.check, "brawl", cards="mine")


def test_set_beats_the_rules_file_which_beats_the_defaults():
    Path(write_deck({"a": {"copies": 4}}), "rules.toml").write_bytes(
        b"\xef\xbb\xbfmana_to_win = 9\r\nmax_rounds = 7\r\n"
    )
    settings = sim.run("brawl", 1, cards="deck", set={"max_rounds": "5"}).settings
    assert (settings["mana_to_win"], settings["max_rounds"], settings["dice"]) == (9, 5, 6)


def test_faults_in_the_rules_file_name_their_lines():
    Path(write_deck({"a": {"copies": 4}}), "rules.toml").write_text('# Mine\nmana_to_wim = 9\nempty_gang = "block"\n')
    assert complaint(sim.check, "brawl", cards="deck").splitlines() == [
        "deck/rules.toml, line 2, mana_to_wim: there is no setting 'mana_to_wim'. Did you mean 'mana_to_win'?",
        "deck/rules.toml, line 3, empty_gang: 'block' is not a choice here. Did you mean 'blocks'?",
    ]


def test_setting_a_cards_field_is_the_same_as_editing_the_file():
    edited = sim.run("brawl", 200, cards=write_deck({"a": {"vigor": 20, "tags": "x y"}, "b": {"copies": 3}}))
    changed = sim.run(
        "brawl", 200, cards=write_deck({"a": {}, "b": {"copies": 3}}), set={"A.vigor": 20, "a.tags": ["x", "y"]}
    )
    assert untimed(changed) | {"changes": {}} == untimed(edited)
    assert sim.run("brawl", 1, cards="deck").content_hash != edited.content_hash


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"set": {"mana_to_wim": 1}},
            "--set mana_to_wim: there is no setting 'mana_to_wim'. Did you mean 'mana_to_win'?",
        ),
        ({"set": {"billy-bone.vigor": 9}}, "there is no card 'billy-bone'. Did you mean 'billy-bones'?"),
        ({"set": {"billy-bones.vigour": 9}}, "Did you mean 'vigor'?"),
        ({"set": {"billy-bones.vigor": -1}}, "--set billy-bones.vigor: -1 is out of range"),
        ({"set": {"claim_needs_mana": "maybe"}}, "Write true or false"),
        ({"set": {"max_rounds": True}}, "is not a whole number"),
        ({"set": {"faces": "beer luck"}}, "Name all six"),
        ({"set": {"miss_up_to": 20}}, "every roll would miss"),
        ({"set": {"players": 3}, "players": ["random"] * 2}, "there are 2 --player options"),
        ({"players": ["hit-hardst", "random"]}, "--player hit-hardst: there is no strategy 'hit-hardst'. Did you mean"),
        ({"players": ["billy:random", "random"]}, "there is no adventurer 'billy'. Did you mean 'billy-bones'?"),
        ({"players": ["billy-bones:random"] * 2}, "no copy is left"),
        ({"players": ["nowhere.toml", "random"]}, "nowhere.toml: cannot be read"),
        ({"players": ["random"]}, "a brawl has 2 to 8 players, not 1"),
        ({"players": ["random"] * 9}, "a brawl has 2 to 8 players, not 9"),
        ({"players": ["billy-bones", "random"]}, "write billy-bones:STRATEGY"),
        ({"players": ["~nobody-at-all/bot.toml", "random"]}, "cannot be read"),
        ({"cards": "~nobody-at-all"}, "there is no such folder"),
        ({"cards": "x" * 300}, "there is no such folder"),
        ({"games": 0}, "--games: '0' is not possible"),
        ({"games": "1.5"}, "--games: '1.5' is not possible"),
        ({"games": "100.000"}, "--games: '100.000' could mean 100 or 100000"),
        ({"games": "1e99"}, "--games: '1e99' is not possible"),
        ({"seed": -1}, "--seed: '-1' is not possible"),
        ({"threads": 0}, "--threads: '0' is not possible"),
    ],
)
def test_bad_options(options, message):
    assert message in complaint(sim.run, "brawl", **options)


def test_an_unknown_game():
    assert complaint(sim.run, "brwal") == "GAME: there is no game 'brwal'. Did you mean 'brawl'?"


def test_too_few_adventurers():
    assert "has 3 cards for 4 players" in complaint(sim.run, "brawl", cards=write_deck({"a": {"copies": 3}}))


@pytest.mark.parametrize("games", [1500, 1500.0, "1500", "1,500", "1_500", "1.5e3", "1.5k", "0.0015M"])
def test_ways_to_write_a_number_of_games(games):
    assert sim.run("brawl", games).games == 1500


def test_a_named_leader_always_leads_that_player_and_nobody_else():
    result = sim.run("brawl", 300, players=["random", "Billy-Bones:random"])
    billy = result.tables["cards"].set_index("id").loc["billy-bones"]
    assert (billy.dealt, billy.entered, billy.dealt_wins) == (300, 300, result.players.wins[1])


def test_a_strategy_here_replaces_the_bundled_one_and_check_reads_them_all():
    Path("strategies/brawl").mkdir(parents=True)
    write_strategy('turn = ["lcuk"]', "strategies/brawl/random")
    assert complaint(sim.check, "brawl").startswith("strategies/brawl/random.toml, line 1, turn:")


def test_two_strategies_of_one_name_are_counted_apart():
    result = sim.run("brawl", 10, players=["random", write_strategy('turn = ["luck"]', "random"), "random"])
    assert result.tables["strategies"][["strategy", "seats"]].values.tolist() == [["random", 2], ["random.toml", 1]]
