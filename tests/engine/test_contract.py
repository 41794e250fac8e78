"""What must hold for every registered game."""

import json

import numpy as np
import pytest

import sim
from sim.engine import runner
from sim.engine.matches import prepare
from sim.games import NAMES
from tests.helpers import assert_rate, untimed

pytestmark = pytest.mark.parametrize("game", NAMES)


def outcomes_of(match, seed, games):
    chunks = list(runner.chunks(match, seed, games, threads=1))
    fields = chunks[0].outcomes.dtype.names
    return [json.dumps([row[name].tolist() for name in fields]) for chunk in chunks for row in chunk.outcomes]


def test_threads_and_chunk_sizes_change_nothing(game):
    match = prepare(game)
    alone, *others = (
        runner.play(match, 5, range(1001), threads, size) for threads, size in ((1, 1001), (2, 37), (7, 3))
    )
    for other in others:
        np.testing.assert_equal(vars(other), vars(alone))
    assert untimed(sim.run(game, 1001, threads=1)) == untimed(sim.run(game, 1001, threads=7))


def test_seeds_1_and_2_have_no_game_in_common(game):
    match = prepare(game)
    assert not set(outcomes_of(match, 1, range(2000))) & set(outcomes_of(match, 2, range(2000)))


def test_a_game_alone_equals_that_game_in_a_batch(game):
    match = prepare(game)
    batch = outcomes_of(match, 0, range(520))
    for number in range(500, 520):
        assert outcomes_of(match, 0, range(number, number + 1)) == [batch[number]]


def test_a_replay_ends_as_its_game_did_in_the_run(game):
    result = sim.run(game, 30, seed=3)
    outcomes = np.concatenate([chunk.outcomes for chunk in runner.chunks(result._match, 3, range(30), 2)])
    for number, outcome in enumerate(outcomes):
        told = result.replay(number)
        winner = result.players.name[outcome["winner"]] if outcome["winner"] >= 0 else None
        assert (told.winner, told.ending, told.rounds) == (
            winner,
            list(result.endings)[outcome["ending"]],
            outcome["rounds"],
        )
    assert sim.replay(game, game=29, seed=3) == told


def test_equal_players_win_equally_often(game):
    wins = sim.run(game, 60_000).players.wins
    for count in wins:
        assert_rate(count, wins.sum(), 1 / len(wins))


def test_the_json_document_adds_up(game):
    document = json.loads(json.dumps(sim.run(game, 500, seed=7).to_dict(), allow_nan=False))
    assert (document["game"], document["games"], document["seed"]) == (game, 500, 7)
    assert set(document["timing"]) == {"play_seconds", "threads"}
    assert sum(document["endings"].values()) == 500
    assert document["mean_rounds"] == sum(row["rounds"] * row["count"] for row in document["tables"]["length"]) / 500
    for player in document["players"]:
        assert player["low"] < player["win_rate"] == player["wins"] / 500 < player["high"]


def test_every_chart_can_be_drawn_even_from_one_game(game):
    result = sim.run(game, 1)
    for section in result._sections:
        if section.chart:
            assert result.plot(section.name)._repr_png_().startswith(b"\x89PNG")


def test_the_bundled_rules_file_lists_every_setting_at_its_default(game):
    content = prepare(game).content
    assert content.settings == type(content.settings)()
    assert set(content.setting_places) == set(type(content.settings).model_fields)
