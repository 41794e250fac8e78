"""The bundled cards."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import sim
from sim.bundled_games.brawl.kernel.codes import AT_ODDS
from sim.loading.prepare import prepare
from sim.running import runner
from tests.helpers import SIGMAS

pytestmark = pytest.mark.slow

NAMED = {"name", "name_ru"}
# From the rulebook's tables. A field with None is the author's in meaning, in our wording.
AUTHORS = {
    "billy-bones": {"name_ru": "Билли Бонс", "wisdom": 4, "vigor": 8, "skill": 12, "prize": 3, "chair_weak": 1,
                    "chair_strong": 5, "tags": ("pirate",), "abilities": None},
    "darth-vader": {"name_ru": "Дарт Вейдер", "wisdom": 8, "vigor": 12, "skill": 9, "prize": 6, "punch_weak": 3,
                    "punch_strong": 4, "force_weak": 7, "force_strong": 6, "tags": ("evil",)},
    "wolfhound": {"name_ru": "Волкодав", "wisdom": 12, "vigor": 11, "force_weak": 1, "force_strong": 4,
                  "abilities": "force unblockable"},
    "veselchak-u": {"name_ru": "Весельчак У", "wisdom": 4, "vigor": 10, "tags": ("evil", "pirate"),
                    "friends": ("darth-vader",)},
    "bruiser": {"name_ru": "Громила", "abilities": "chair +2; after chair: on 2 in 6: desert"},
    "orc-marauder": {"name_ru": "Орк-мародёр", "vigor": 3, "abilities": "punch +2"},
    "visiting-nobleman": {"name_ru": "Захожий Дворянин", "refuses": ("evil", "pirate")},
    "evil-sorcerer": {"name_ru": "Злой Чародей"},
    "goblin-spy": {"name_ru": "Шпион Гоблинов"},
    "desperate-dodge": {"name_ru": "Отчаянная попытка уклониться", "abilities": None},
}  # fmt: skip


@pytest.fixture
def cards():
    return {row.card.id: row.card for row in prepare("brawl").content.rows}


def test_the_decks_have_the_rulebooks_sizes():
    assert sim.check("brawl").tables == {"adventurers": 50, "henchmen": 20, "influences": 14}


def test_the_authors_values_and_no_others_are_locked(cards):
    assert {key: set(card.locked) for key, card in cards.items() if card.locked} == {
        key: NAMED | set(fields) for key, fields in AUTHORS.items()
    }
    for key, fields in AUTHORS.items():
        assert all(getattr(cards[key], field) == value for field, value in fields.items() if value is not None)


def test_every_card_has_its_own_names_and_its_own_text(cards):
    for field in ("name", "name_ru", "abilities"):
        assert len({getattr(card, field) for card in cards.values()} - {""}) == 84


def test_every_henchman_can_serve_most_leaders():
    s = prepare("brawl").pack()[0]
    assert ((s.relation[:50, 50:70] & AT_ODDS) == 0).sum(axis=0).min() > 25


def test_every_ability_fires():
    result = sim.run("brawl", 10_000)
    assert result.tables["abilities"].query("fired == 0").ability.tolist() == []
    assert result.warnings == []


@pytest.mark.long
def test_each_card_of_ours_wins_a_quarter_to_within_3_points_in_skilled_hands():
    cards = sim.run("brawl", 250_000, players=["expert"] * 4).tables["cards"]
    ours = cards[cards.locked == ""]
    assert len(ours) == 74 and ours.high.min() > 0.22 and ours.low.max() < 0.28


@pytest.mark.long
@pytest.mark.parametrize("bot", ["influence-asap", "hit-hardest"])
def test_evil_sorcerer_with_goblin_spy_is_the_strongest_pair(bot):
    match = prepare("brawl", players=[bot] * 4)
    outcomes = np.concatenate(
        [chunk.outcomes for chunk in runner.chunks(match.job(0), range(250_000), runner.Threads(2))]
    )
    dealt = np.sort(outcomes["opening"][:, :4, :3].reshape(-1, 3))
    won = (outcomes["winner"][:, None] == np.arange(4)).ravel()
    pairs = pd.concat(
        pd.DataFrame({"a": dealt[:, i], "b": dealt[:, j], "won": won}) for i, j in combinations(range(3), 2)
    )
    rates = pairs.groupby(["a", "b"]).won.agg(["mean", "sem"]).sort_values("mean", ascending=False)
    assert [match.deck.rows[row].card.id for row in rates.index[0]] == ["evil-sorcerer", "goblin-spy"]
    best, second = rates.iloc[0], rates.iloc[1]
    assert best["mean"] - second["mean"] > SIGMAS * np.hypot(best["sem"], second["sem"])
