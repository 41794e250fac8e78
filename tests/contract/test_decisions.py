"""What must hold when any game is played one decision at a time."""

import json
import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import sim
from sim import kit
from sim.bundled_games import NAMES
from sim.compile.layout import Lasts, Seen, fields_of
from sim.contract.totals import has_won
from sim.kit.cards.piles import bottom_of, flip_member
from sim.loading.matches import searcher_for, varied
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from sim.stepping.positions import Playthrough
from tests.helpers import (
    EXAMPLES,
    LARGE,
    PIG,
    ROOT,
    SKIRMISH,
    all_but,
    assert_rate,
    complaint,
    write_deck,
    write_strategy,
)

pytestmark = pytest.mark.slow

COINS = str(ROOT / "tests" / "stored" / "0.1.0" / "bots" / "{}-coins.toml")
KUHN = str(ROOT / "docs" / "examples" / "kuhn.py")
WITH_HANDS = [game for game in EXAMPLES if 'player_zone(seen_by="owner"' in Path(game).read_text("utf-8")]
DEFAULTS = [(game, None, {}) for game in (*NAMES, *EXAMPLES)]
# Beyond each game's default, tables that come to the rarer questions.
TABLES = [
    *DEFAULTS,
    ("brawl", [COINS.format("brawl"), "hit-hardest", "random"], {"opening_cards": 5}),
    ("brawl", ["lookahead", "hoarder"], {"mana_to_win": 8}),
    ("pillar", ["optimal", "random"], {"places": 6}),
    ("qi", [COINS.format("qi"), "optimal"], {}),
    ("qi", [f"pack-mother+veteran:{COINS.format('qi')}", "hothead+warden:random"], {"scenario": "day"}),
    ("fudge", [COINS.format("fudge"), "rescuer"], {"scenario": "ambush", "spend": "either"}),
    ("fudge", ["random", COINS.format("fudge")], {"scenario": "encircled"}),
    ("uprising", [f"smuggler+slicer+star-maiden+void-witch:{COINS.format('uprising')}", "wilds:saboteur"], {}),
    ("uprising", ["saboteur", "random"], {}),
    (PIG, ["random", "hold-at-20"], {}),
    (SKIRMISH, None, {}),
    (str(ROOT / "docs" / "examples" / "guilds.py"), ["landlord", "random", "money"], {"castle.copies": 2}),
]
QUESTIONS = {
    "brawl": {"turn", "attack", "mugs", "payer", "influence", "defence"},
    "pillar": {"dance", "move"},
    "qi": {"declare", "target", "order", "stop", "engage"},
    "fudge": {"action", "spend", "target", "ally"},
    "uprising": {"limit", "action", "target", "next target", "blind targets", "stance", "stance size", "guard"},
}


def name_of(table):
    return f"{Path(table[0]).stem}-{TABLES.index(table)}"


def marked(tables):
    return [pytest.param(one, marks=[pytest.mark.long] * (Path(one[0]).stem in LARGE)) for one in tables]


def asking_everyone(table):
    """Each seat's bot stands in for a person."""
    match = prepare(table[0], None, table[2], table[1])
    return varied(match, players=[replace(player, is_human=True) for player in match.players], what_if=False)


def along(position, choose):
    yield position
    while not position.over:
        yield (position := position.apply(choose(position)))


def at_random(seed):
    rng = random.Random(seed)
    return lambda position: rng.randrange(len(position.moves))


def as_the_bot(position):
    return position._halt.moves.index(position._halt.suggested)


def seen(position):
    return position.player, position.question, position.moves, position.view(), position.story


@pytest.mark.parametrize("game", all_but([*EXAMPLES, SKIRMISH], *LARGE))
def test_a_game_that_begins_in_plain_python_gives_hints_and_goes_on_compiled(game, monkeypatch):
    people = asking_everyone((game, None, {}))
    searcher = searcher_for(people, "search@rollouts=24")

    def opening(in_python):
        monkeypatch.setattr("sim.stepping.positions.is_quicker_in_python", lambda match: in_python)
        return list(islice(along(Playthrough(people, 2, 0).first_position(), at_random(1)), 12))

    def hints(positions):
        return [(one._estimates(searcher), one.view()) for one in positions if not one.over]

    def onward(positions):
        return [[seen(one) for one in islice(along(start, at_random(2)), 15)] for start in positions[::4]]

    monkeypatch.setattr("sim.stepping.positions._SECONDS_IN_PYTHON", float("inf"))
    compiled, plain = opening(False), opening(True)
    assert hints(plain) == hints(compiled)
    monkeypatch.setattr("sim.stepping.positions._SECONDS_IN_PYTHON", -1)
    assert onward(plain) == onward(compiled)


@pytest.mark.parametrize("table", marked(TABLES), ids=name_of)
def test_the_bots_answers_give_the_very_game_of_a_batch(table):
    game, players, changes = table
    people, count = asking_everyone(table), 3 if game == "uprising" else 12
    batch = Sampler(4, Threads(1)).outcomes(prepare(game, None, changes, players), range(count))
    for number, outcome in enumerate(batch):
        *before, end = along(Playthrough(people, 4, number).first_position(), as_the_bot)
        assert before and end._halt[:3] == (outcome["winner"], outcome["ending"], outcome["rounds"])
        assert end.winners == np.flatnonzero(has_won(batch, len(people.players))[number]).tolist()
        if number < 3:
            assert end._story_for(None) == sim.replay(game, number, players=players, set=changes, seed=4).lines


@pytest.mark.parametrize("table", marked(TABLES), ids=name_of)
def test_random_legal_moves_finish_and_each_position_can_be_shown(table):
    people = asking_everyone(table)
    for number in range(2):
        stories = {}
        for i, position in enumerate(along(Playthrough(people, 1, number).first_position(), at_random(number))):
            assert position.over or 0 < len(position.moves) == len(set(position.moves))
            if position.over or i % (1 + i // 20) == 0:
                document = json.loads(json.dumps(position.to_dict(), allow_nan=False))
                earlier = stories.get(position.player, [])
                assert document["view"] == position.view() and position.story[: len(earlier)] == earlier
                stories[position.player] = position.story
        assert (position.player, position.question, position.moves) == (None, None, [])


@pytest.mark.parametrize("game", QUESTIONS)
def test_every_choice_in_the_rules_is_asked(game):
    asked = set()
    for people in (asking_everyone(table) for table in TABLES if table[0] == game and "lookahead" not in str(table)):
        for number in range(6 if game == "uprising" else 40):
            asked |= {one.question for one in along(Playthrough(people, 0, number).first_position(), at_random(number))}
    assert asked - {None} == QUESTIONS[game]


@pytest.mark.parametrize("table", marked(DEFAULTS), ids=name_of)
def test_an_illegal_move_is_refused_and_no_move_changes_a_position(table):
    *_, position, end = along(sim.play(table[0], seed=2), at_random(0))
    before = seen(position)
    for move in (len(position.moves), -1, "no such move", None, 0.0, True, [0]):
        assert "apply: " in complaint(position.apply, move)
    assert "the game is over" in complaint(end.apply, 0) and "no seat" in complaint(position.view, 99)
    by_number = [seen(position.apply(number)) for number in range(len(position.moves))]
    assert [seen(position.apply(label)) for label in position.moves[::-1]] == by_number[::-1]
    position.moves.clear(), position.story.clear(), position.view().clear()
    assert seen(position) == before


@pytest.mark.parametrize("table", marked(TABLES), ids=name_of)
def test_a_position_does_not_depend_on_what_else_was_tried(table):
    """Else some field that a turn changes is declared not to last."""
    people, rng = asking_everyone(table), random.Random(0)
    straight = list(along(Playthrough(people, 3, 0).first_position(), at_random(5)))[:60]
    position = Playthrough(people, 3, 0).first_position()
    for later in straight[1:]:
        aside = position
        for _ in range(rng.randrange(8)):
            aside = aside if aside.over else aside.apply(rng.randrange(len(aside.moves)))
        position = position.apply(later._last[1])
        assert position._halt == later._halt and position.view() == later.view()
    assert position.story == later.story


@pytest.mark.parametrize("table", marked(DEFAULTS), ids=name_of)
def test_no_field_that_is_hidden_from_a_player_changes_his_view_or_his_moves(table):
    rng = np.random.default_rng(0)
    for position in list(along(Playthrough(asking_everyone(table), 0, 0).first_position(), at_random(1)))[:-1][:25]:
        twin, stepper = replace(position), position._game.stepper
        before = position.moves, position.view()
        for name, field in fields_of(stepper.machine.state).items():
            values = stepper._fields[name]
            if field.lasts is Lasts.GAME and field.seen in (Seen.BY_OWNER, Seen.BY_NOBODY):
                own = values[0, position.player].copy() if field.seen is Seen.BY_OWNER else None
                values[...] = rng.integers(0, 2, values.shape)
                if own is not None:
                    values[0, position.player] = own
        assert (twin.moves, twin.view()) == before
        position._game.shown = None


def test_other_cards_in_the_rivals_hands_and_the_deck_change_nothing_for_a_brawler():
    """The rivals play no influence. So those that he never holds may be any others."""
    heroes, holder = {f"hero-{i}": {} for i in range(12)}, write_strategy('turn = ["luck"]')
    charms = {f"charm-{i}": f"on turn start: heal {i + 1}" for i in range(10, 50)}

    def positions(influences, game):
        cards = write_deck(heroes, {"thug": {"copies": 6}}, influences)
        return list(along(sim.play("brawl", game, players=["human", holder, holder], cards=cards), at_random(0)))

    for game in range(3):
        real = positions(charms, game)
        held = {card["name"].lower() for position in real for card in position.view()["your_cards"]}
        others = dict(
            (key, text) if key in held else (f"{key}-x", "on hit: gain 9 mana") for key, text in charms.items()
        )
        twins = positions(others, game)
        assert [seen(position) for position in twins] == [seen(position) for position in real]
        assert twins[-1]._story_for(None) != real[-1]._story_for(None) and twins[-1].view(1) != real[-1].view(1)


@pytest.mark.parametrize("game", all_but(WITH_HANDS, *LARGE))
def test_cards_that_a_player_cannot_place_may_trade_places_and_nothing_changes_for_him(game):
    rng, traded = np.random.default_rng(0), 0
    for position in list(along(Playthrough(asking_everyone((game, None, {})), 0, 0).first_position(), at_random(1)))[
        :-1
    ][:40]:
        twin, before, s = replace(position), (position.moves, position.view()), position._game.stepper.s
        unknown = np.flatnonzero(~s._seen[: s._card_total] >> position.player & 1)
        becomes = np.arange(s._card_total)
        becomes[unknown] = rng.permutation(unknown)
        s._members[:], traded = 0, traded + (s._row[becomes] != s._row[: s._card_total]).sum()
        s._seen[becomes] = s._seen[: s._card_total].copy()
        for z in range(s._zone_total):
            base = bottom_of(s, z)
            for at in range(base, base + s._size[z]):
                i = s._pile[at] = becomes[s._pile[at]]
                s._zone[i] = z
                flip_member(s, z, i)
        assert (twin.moves, twin.view()) == before
        position._game.shown = None
    assert traded


def test_a_stolen_card_is_known_only_to_the_thief_and_his_victim():
    heroes = {"thief": {"wisdom": 1, "abilities": "on turn start: steal influence from rivals"}, "b": {}, "c": {}}
    cards = write_deck(heroes, None, {"secret": {"abilities": "on claim: heal 1", "copies": 6}})
    position = sim.play("brawl", players=["thief:human", "b:human", "c:human"], cards=cards)
    told = ["\n".join(position._story_for(seat)) for seat in range(3)]
    assert ["takes SECRET from player 2" in story for story in told] == [True, True, False]
    assert "takes a card from player 2" in told[2]


def test_deals_that_differ_only_in_the_other_hand_look_alike():
    match, looks, others = prepare(KUHN, players=["human", "random"], people=True), defaultdict(set), defaultdict(set)
    for number in range(120):
        position = Playthrough(match, 0, number).first_position()
        mine, his = map(str, position._game.stepper.s["card"])
        looks[mine].add(json.dumps(seen(position)))
        others[mine].add(his)
    assert {len(alike) for alike in looks.values()} == {1} and max(map(len, others.values())) > 1
    assert len(set.union(*looks.values())) == len(looks)


@pytest.mark.parametrize("game", [*NAMES, PIG], ids=lambda game: Path(game).stem)
def test_it_is_the_same_in_plain_python(game):
    def early():
        positions = along(sim.play(game, seed=6), at_random(0))
        return [seen(position) for position, _ in zip(positions, range(4), strict=False)]

    compiled = early()
    with kit.no_jit():
        assert early() == compiled


@pytest.mark.parametrize("game", ["pillar", "qi", "fudge"])
def test_random_play_has_its_exact_odds(game):
    players = ["random", sim.games(game).games[0]["default_players"][1]]
    odds, result = sim.exact(game, players=players), sim.run(game, 20_000, players=players)
    assert_rate(result.players.wins[0], 20_000, odds.players.win_rate[0])


def test_a_person_who_leaves_the_game_of_the_run_still_has_fair_dice():
    """The run's thrower throws at once. This duellist holds once, and then throws: a tomahawk is one face in six."""
    match, faces = prepare("pillar", players=["human", "wary"], people=True), Counter()
    for number in range(600):
        position = Playthrough(match, 0, number).first_position()
        if not position.over and (position := position.apply("hold")).question == "dance":
            faces["tomahawk" not in position.apply("throw").story[len(position.story)]] += 1
    assert faces.total() > 400
    assert_rate(faces[False], faces.total(), 1 / 6)


def test_who_sits_where():
    assert sim.play("brawl").player == 0 and sim.play("qi", players=["reader", "human"]).player == 1
    assert sim.play("brawl", 3, players=["random"] * 2).story == sim.replay("brawl", 3, players=["random"] * 2).lines
    assert "only in `play`" in complaint(sim.run, "qi", players=["human", "reader"])
    assert sim.tournament("pillar", 100).tables["ratings"].name.tolist().count("random") == 0
