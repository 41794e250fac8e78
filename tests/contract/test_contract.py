"""What must hold for every bundled game, and for the examples."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import sim
from sim import kit
from sim.bundled_games import NAMES
from sim.loading.prepare import prepare
from sim.rendering.cells import sections_of
from sim.running import runner
from tests.helpers import EXAMPLES, LARGE, ROOT, SKIRMISH, all_but, assert_rate, few_of, python, untimed

pytestmark = pytest.mark.slow

# For each game, a table at which the players are equal. Then the tables whose game 0 is kept as a transcript.
EQUALS = {
    "brawl": None,
    SKIRMISH: None,
    "pillar": ["blade:thrower"] * 2,
    "qi": ["always-attack"] * 2,
    "fudge": ["knight+duellist:opportunist"] * 4,
    "uprising": ["star-maiden+smuggler:tactician"] * 2,
}
TRANSCRIPTS = {
    "brawl": [{"players": ["hoarder", "billy-bones:random", "finisher"]}],
    "pillar": [{"players": ["shatterhand:closer", "blade:closer"]}, {"players": ["optimal", "wary"], "seed": 3}],
    "qi": [
        {"players": ["trickster:optimal", "veteran:survivor"]},
        {"players": ["pack-mother:pack", "hothead+warden+hothead:pack"]},
        {
            "players": ["half-wolf+grey-beast:reader", "spent-scout+warden:survivor"],
            "set": {"scenario": "day", "day_hours": 4},
        },
    ],
    "fudge": [
        {"players": ["rescuer", "opportunist"], "set": {"scenario": "ambush", "will_rolls": True}},
        {"players": ["home-side:dug-in", "away-side:all-out"]},
    ],
    "uprising": [{"players": ["smuggler+slicer+star-maiden+void-witch:saboteur", "checkpoint:protector"]}],
}


def name_of(game):
    return Path(game).stem


@pytest.fixture(params=all_but([*NAMES, *EXAMPLES, SKIRMISH], *LARGE))
def game(request):
    return request.param


def outcomes_of(match, seed, games):
    chunks = list(runner.chunks(match.job(seed), games, runner.Threads(1)))
    fields = chunks[0].outcomes.dtype.names
    return [json.dumps([row[name].tolist() for name in fields]) for chunk in chunks for row in chunk.outcomes]


def test_threads_and_chunk_sizes_change_nothing(game):
    match = prepare(game)
    alone, *others = (
        runner.play(match.job(5), range(1001), runner.Threads(threads), size)
        for threads, size in ((1, 1001), (2, 37), (7, 3))
    )
    for other in others:
        np.testing.assert_equal(vars(other), vars(alone))
    assert untimed(sim.run(game, 1001, threads=1)) == untimed(sim.run(game, 1001, threads=7))


def test_seeds_1_and_2_have_no_game_in_common(game):
    match = prepare(game)
    # A small game has few outcomes, so what must not recur is a stretch of them.
    runs = [outcomes_of(match, seed, range(2000)) for seed in (1, 2)]
    first, second = ({tuple(run[i : i + 60]) for i in range(len(run) - 60)} for run in runs)
    assert not first & second


def test_a_game_alone_equals_that_game_in_a_batch(game):
    match = prepare(game)
    batch = outcomes_of(match, 0, range(520))
    for number in range(500, 520):
        assert outcomes_of(match, 0, range(number, number + 1)) == [batch[number]]


def test_plain_python_plays_the_same_games_and_tells_them_alike(game):
    def played():
        match = prepare(game)
        totals = runner.play(match.job(2), range(4), runner.Threads(1))
        return outcomes_of(match, 2, range(4)), vars(totals), sim.replay(game, 1, seed=2)

    compiled = played()
    with kit.no_jit():
        np.testing.assert_equal(played(), compiled)


def test_a_replay_ends_as_its_game_did_in_the_run(game):
    result = sim.run(game, 30, seed=3)
    outcomes = np.concatenate(
        [chunk.outcomes for chunk in runner.chunks(result._match.job(3), range(30), runner.Threads(2))]
    )
    for number, outcome in enumerate(outcomes):
        told = result.replay(number)
        winner = result.players.name[outcome["winner"]] if outcome["winner"] >= 0 else None
        assert (told.winner, told.ending, told.rounds) == (
            winner,
            list(result.endings)[outcome["ending"]],
            outcome["rounds"],
        )
    assert sim.replay(game, game=29, seed=3) == told


@pytest.mark.parametrize("game", NAMES, ids=name_of)
def test_the_golden_transcript_is_unchanged(game):
    """After a change that is meant, run with UPDATE_GOLDEN=1 and read the difference."""
    path = ROOT / "tests" / "bundled_games" / game / "golden.txt"
    told = "".join(f"{sim.replay(game, **options)!r}\n\n" for options in TRANSCRIPTS[game])
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(told, encoding="utf-8")
    assert told == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("game", few_of([*NAMES, SKIRMISH], "brawl", "plain_skirmish"))
def test_the_machine_code_that_users_get_plays_the_same_games(game):
    """In a process of its own, since every other test compiles with bounds checks."""
    done = python("-m", "sim", "run", game, "-n", "2000", "--json", NUMBA_BOUNDSCHECK="0")
    document = json.loads(done.stdout)
    del document["timing"]
    assert document == untimed(sim.run(game, 2000))


def test_its_records_are_its_games(game):
    result = sim.run(game, 200, seed=5)
    records = result.records().collect()
    won = [
        records.get_column(f"{name.replace(' ', '_')}_won", default=records["winner"] == name)
        for name in result.players.name
    ]
    assert [column.sum() for column in won] == result.players.wins.tolist()
    told = result.replay(199)
    assert records["winner", "ending", "rounds"].row(199) == (told.winner, told.ending, told.rounds)


def test_it_checks(game):
    assert sim.check(game).warnings == []


@pytest.mark.parametrize("game", all_but(EQUALS, "fudge", "uprising"))
def test_equal_players_win_equally_often(game):
    wins = sim.run(game, 60_000, players=EQUALS[game]).players.wins
    for count in wins:
        assert_rate(count, wins.sum(), 1 / len(wins))


def test_the_json_document_adds_up(game):
    document = json.loads(json.dumps(sim.run(game, 500, seed=7).to_dict(), allow_nan=False))
    assert (document["game"], document["games"], document["seed"]) == (name_of(game), 500, 7)
    assert set(document["timing"]) == {"play_seconds", "threads"}
    assert sum(document["endings"].values()) == 500
    assert document["mean_rounds"] == sum(row["rounds"] * row["count"] for row in document["tables"]["length"]) / 500
    for player in document["players"]:
        assert player["low"] < player["win_rate"] == player["wins"] / 500 < player["high"]


def test_every_chart_can_be_drawn_even_from_one_game(game):
    result = sim.run(game, 1)
    for section in sections_of(result):
        if section.chart:
            assert result.plot(section.name)._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("game", NAMES, ids=name_of)
def test_the_bundled_rules_file_lists_every_setting_and_any_other_default(game):
    content = prepare(game).content
    lines = {line.split()[0]: line for line in content.rules_text.splitlines() if line}
    for name, default in type(content.settings)().model_dump().items():
        assert getattr(content.settings, name) == default or f"{json.dumps(default)} if left out" in lines[name]
    assert set(content.setting_places) == set(type(content.settings).model_fields)
