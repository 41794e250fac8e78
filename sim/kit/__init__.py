"""All that a game of your own is written with. `docs/own-game.md` is the tutorial, and `docs/kit.md` the reference."""

from sim.compile.jit import no_jit
from sim.kit.actions import card_name, choose, decide, discard, draw, pick, roll, say, tie, win
from sim.kit.declaring import array, bot, column, measure, number, setting
from sim.kit.state import NO_CARD

__all__ = [
    "NO_CARD",
    "array",
    "bot",
    "card_name",
    "choose",
    "column",
    "decide",
    "discard",
    "draw",
    "measure",
    "no_jit",
    "number",
    "pick",
    "roll",
    "say",
    "setting",
    "tie",
    "win",
]
