import html
import re

import pytest

import sim
from sim.bundled_games import NAMES
from sim.loading.prepare import prepare
from sim.stepping.positions import Playthrough
from sim.stepping.recording import frames_of
from sim.web.pages import Pages
from sim.web.workbench import Workbench
from tests.helpers import LOOPING_PIG, PIG, ROOT, complaint

pytestmark = pytest.mark.slow

MASQUERADE = str(ROOT / "docs/examples/masquerade.py")


def pages_of(game):
    """Nothing is measured, since its threads are not started."""
    return Pages(Workbench(game, 1, {"players": None, "cards": None, "set": None, "seed": 0}, 1))


@pytest.mark.parametrize(
    ("game", "players"),
    [
        *((name, None) for name in (*NAMES, LOOPING_PIG, MASQUERADE)),
        ("qi", ["optimal", "search@rollouts=20"]),
        (PIG, ["search@rollouts=5", "random"]),
    ],
)
def test_a_game_turn_by_turn_is_its_replay(game, players):
    frames = frames_of(Playthrough(prepare(game, players=players), 2, 5).first_position(), 0)
    assert [line for frame in frames for line in frame.lines] == sim.replay(game, 5, seed=2, players=players).lines
    assert len(frames) > 1 and frames[0].board != frames[-1].board


@pytest.mark.parametrize("game", [*NAMES, MASQUERADE])
def test_any_game_can_be_played_to_its_end_as_in_python(game):
    pages, position = pages_of(game), sim.play(game, 3)
    bots = [player.strategy for player in position._game.match.players]
    pages.actions["begin"]({"seats": bots, "number": 3})
    while not position.over:
        page = html.unescape(pages.part("play"))
        assert all(f">{move}</button>" in page for move in position.moves)
        pages.actions["move"]({"step": pages.versions()["play"], "move": 0})
        position = position.apply(0)
    assert ("You win." in pages.part("play")) == (0 in position.winners)
    assert "has moved on" in complaint(pages.actions["undo"], {"step": pages.versions()["play"] - 1})


def test_a_card_in_a_rivals_hand_never_reaches_the_browser():
    pages, hidden = pages_of("brawl"), 0
    for number in range(12):
        pages.actions["begin"]({"seats": ["hoarder", "human", "hoarder", "hoarder"], "number": number})
        for _ in range(8):
            position, page = pages._played.position, html.unescape(pages.part("play"))
            held = [
                card for seat in (0, 2, 3) for card in position.view(seat)["your_cards"] if card["kind"] == "influence"
            ]
            # One that he has seen before, as when it was stolen from him, is in his story.
            secret = [card for card in held if not any(card["name"] in line for line in position.story)]
            if position.over:
                break
            assert not any(card["name"] in page or card["text"] in page for card in secret)
            assert len(re.findall('class="back"', page)) == len(held) + (position.view()["cards_in_deck"] > 0)
            hidden += len(secret)
            pages.actions["move"]({"step": pages.versions()["play"], "move": 0})
    assert hidden > 100
