"""What must hold in any game, on the bundled deck and on decks made at random."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.base.errors import Mistake
from sim.bundled_games.brawl.abilities import read_ability
from sim.bundled_games.brawl.kernel.codes import SHAPES, SHAPES_BY_TARGET
from sim.bundled_games.brawl.vocabulary import MANY, ONE, TRIGGERS, Labels
from sim.compile.layout import blank
from sim.frontend.languages.players import strategy_files
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.running import runner
from sim.running.sampler import Sampler
from sim.stepping.positions import Playthrough
from tests.bundled_games.brawl.stage import Stage
from tests.fuzz.invariants import assert_sound_brawl
from tests.helpers import steps, write_deck, write_strategy

pytestmark = pytest.mark.slow

BOTS = sorted(strategy_files("brawl"))
WHOM = [*ONE, *MANY, "henchmen", "target's henchmen", "rivals' henchmen", "chosen rival", "chosen character"]
CONDITIONS = [
    "lethal",
    "not dangerous",
    "miss",
    "not miss and chair",
    "wounded",
    "with red",
    "target is red",
    "beer > 1",
    "counters > 0",
    "target is poisoned",
]
EFFECTS = [
    "attack +2", "chair -1", "punch = 1 to 4", "skill -3", "unblockable", "reroll", "block", "cancel", "spill the bank",
    "hurt {} 1", "hurt {} 3 for mana", "heal {} 2", "{} desert", "{} gain 3 mana", "{} lose 2 mana", "{} draw 2",
    "hurt target 9, draw 2", "target deserts, hurt {} 9",
    "{} discard 1", "steal 2 mana from {}", "steal influence from {}", "steal henchman from {}", "swap seats with {}",
    "{} gains 1 counter", "{} skips a turn", "poison {} 2 for 2 turns", "{} draws 1 for 2 turns",
    "chair +3 for 2 turns", "{}'s attack -2 for 1 turn",
]  # fmt: skip


def random_ability(rng, kind):
    while True:
        clauses = [rng.choice(list(TRIGGERS)), f"if {rng.choice(CONDITIONS)}", "on 1 in 2", "once"]
        kept = [clause for clause, chance in zip(clauses, (0.8, 0.5, 0.2, 0.1), strict=True) if rng.random() < chance]
        effects = [rng.choice(EFFECTS).format(rng.choice(WHOM)) for _ in range(rng.randint(1, 2))]
        text = ": ".join([*kept, ", ".join(effects)])
        try:
            read_ability(text, kind, Labels(["red"]))
        except Mistake:
            continue
        return text


def random_match(rng):
    players = rng.randint(2, 8)

    def cards(kind, count, **more):
        def text():
            return "; ".join(random_ability(rng, kind) for _ in range(rng.randint(1, 3)))

        return {
            f"{kind}{i}": {"abilities": text(), **{k: rng.choice(v) for k, v in more.items()}} for i in range(count)
        }

    traits = {"tags": ["red", ""], "refuses": ["red", "", ""], "vigor": [1, 4, 9]}
    leaders = cards("adventurer", players + rng.choice([0, 1, 9]), **traits, friends=["", "adventurer1"])
    leaders["adventurer0"]["tags"] = "red"
    deck = write_deck(
        leaders, cards("henchman", rng.choice([0, 1, 3, 12]), **traits), cards("influence", rng.choice([0, 1, 9]))
    )
    rules = {"max_rounds": 12, "empty_gang": rng.choice(["skip", "blocks"]), "luck_needs": rng.choice([1, 3])}
    return prepare("brawl", deck, rules, [rng.choice(BOTS) for _ in range(players)])


def assert_sound_throughout(match, games):
    states = match.seeded(0)
    for game in range(games):
        states["knocked_out"] = 0
        for s in steps(match, states, game, blank(match.machine.outcome)):
            assert_sound_brawl(s, s.knocked_out[: s.adventurer_count])
            s.log_count = 0


def test_every_bundled_card_is_in_exactly_one_place_after_every_turn():
    assert_sound_throughout(prepare("brawl", players=BOTS), 15)


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_so_is_every_card_of_a_random_deck_and_its_games_replay(rng):
    match = random_match(rng)
    assert_sound_throughout(match, 2)
    assert Playthrough(match, 0, 0).first_position().story


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_the_masks_that_spare_work_change_no_game(rng):
    match = random_match(rng)
    packed = match.pack()
    match.pack = packed.copy
    spared = runner.play(match.job(0), range(100), runner.Threads(1))
    s = packed[0]
    s.heeds = s.heeds_blows = s.faces_of_friends = s.deck_listens = -1
    s.hits_hardest = s.greedy = 0
    s.wakes = s.wakes | (s.wakes != 0) * (2**15 - 1)
    s.listens = s.listens | (s.listens >> SHAPES & 7) << SHAPES_BY_TARGET
    # Events that nobody answers count towards a chain's limit, so endless chains may stop elsewhere.
    if not spared.cut_short:
        np.testing.assert_equal(vars(runner.play(match.job(0), range(100), runner.Threads(1))), vars(spared))


@pytest.mark.parametrize("bot", ["influence-asap", "random", "expert"])
def test_a_card_rubbed_out_of_the_record_plays_as_one_that_was_packed_without_text(bot):
    match, sampler = prepare("brawl", players=[bot] * 4), Sampler(0, runner.Threads(1))
    for row in match.content.rows_of("influences")[::3]:
        card, plain = row.card.id, varied(match)
        kept = [[] if one is row else own for one, own in zip(match.deck.rows, match.deck.abilities, strict=True)]
        plain.deck = replace(plain.deck, abilities=kept)
        tables = match.dealing(card).blanked(card), plain.dealing(card), match.dealing(card)
        blanked, textless, real = (sampler.outcomes(one, range(300)) for one in tables)
        assert (blanked == textless).all() and (blanked != real).any(), card


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_decides_the_same_whatever_is_in_other_hands_and_in_the_deck(bot):
    """The others never play influences, so only this bot could show a difference. Neither deck is drawn from."""
    silent = 'turn = ["attack"]\ninfluences = ["hold"]'
    plain = {f"a{i}": {"wisdom": i, "vigor": 60} for i in range(6)}
    held = {"own": "on attack: attack +1", "ward": "when attacked: block", "bolt": "on turn start: hurt rivals 9"}
    deck = write_deck(plain, influences={key: {"abilities": text, "copies": 3} for key, text in held.items()})
    match = prepare("brawl", deck, {"opening_cards": 1, "luck_cards": 0}, [bot, *[write_strategy(silent)] * 2])

    def story(hidden, seed):
        t = Stage(match, ["a0", "own", "a1", hidden, "a2", hidden], seed=seed)
        if hidden == "bolt":
            t.s.leader_deck[:3] = t.s.leader_deck[2::-1].copy()
        t.s.scripted, t.s.log_count = False, 0
        for _ in range(20):
            next(t.steps)
        return t.s.log[: t.s.log_count].tolist()

    assert all(story("ward", seed) == story("bolt", seed) for seed in range(3))


def test_bots_that_cannot_score_stop_are_counted_and_replay():
    result = sim.run("brawl", 20, cards=write_deck({"a": {"copies": 4, "abilities": "attack -9"}}))
    assert (result.endings["unfinished"], result.mean_rounds, result.players.wins.sum()) == (20, 200, 0)
    assert "replay game 0" in result.warnings[0]
    assert "recorded as unfinished" in result.replay(0).lines[-1]


@pytest.mark.parametrize(
    "cards",
    [
        {"adventurers": {"a": {"copies": 4, "abilities": "when hurt: heal 9, hurt attacker 1"}}},
        {"adventurers": {"a": {"copies": 4}}, "henchmen": {"x": "on joining: desert"}},
        {"adventurers": {"a": {"copies": 4, "abilities": "when henchman joins: draw 1"}},
         "henchmen": {"x": {"copies": 900}}},
    ],
    ids=["wounds", "desertion", "draws"],
)  # fmt: skip
def test_cards_that_set_each_other_off_stop_are_counted_and_replay(cards):
    result = sim.run("brawl", 20, cards=write_deck(**cards), set={"max_rounds": 3})
    (warning,) = (warning for warning in result.warnings if "setting each other off" in warning)
    assert "The chain is stopped" in repr(result.replay(warning.removesuffix(".").split()[-1]))
