import json
import shlex

import pytest

import sim
from sim.analysis.reporting.example_games import example_games
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from tests.helpers import python

pytestmark = pytest.mark.slow


def examples(game, **options):
    return example_games(prepare(game, **options), Sampler(4, Threads(1)), 400, [])


def test_a_dealt_cards_game_is_won_with_its_text_and_not_without():
    options = {"players": ["influence-asap"] * 4}
    found = {card: one for card, one in examples("brawl", **options).items() if "rubbed out" in one.why}
    assert len(found) > 42
    influences = {row.card.id for row in prepare("brawl").content.rows_of("influences")}  # Their text cannot be empty.
    for card in [card for card in found if card not in influences][::8]:
        winners = [
            sim.replay("brawl", found[card].number, seed=4, set=changes, **options).winner
            for changes in ({}, {f"{card}.abilities": ""})
        ]
        assert winners[0] == f"player {found[card].seat + 1}" != winners[1] and found[card].lines


def test_a_fighters_command_tells_a_game_that_he_wins():
    example = examples("pillar")["blade"]
    told = json.loads(python("-m", "sim", *shlex.split(example.command)[1:], "--json").stdout)
    assert told["winner"] == "player 1" and "--player blade:" in example.command
    assert {line for _, line in example.lines} <= {line.strip() for line in told["lines"]}
