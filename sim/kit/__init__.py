"""All that a game of your own is written with. `docs/reference/kit.md` describes it."""

from sim.compile.jit import no_jit
from sim.frontend.declarations.basics import NEVER, array, bot, choice, estimate, measure, number, phase, seats, setting
from sim.frontend.declarations.columns import checkbox, column, dice, resources, table, text, word, words
from sim.frontend.declarations.zones import on_card, player_zone, shared_zone
from sim.frontend.words import NO_CARD
from sim.kit.rules.actions import again, decide, decide_all, lose, next_player, pick, roll, share_win, tie, win
from sim.kit.rules.firing import play
from sim.kit.rules.in_play import make
from sim.kit.rules.paying import can_pay, pay
from sim.kit.rules.phrases import effect, fact, trigger
from sim.kit.rules.saying import say
from sim.kit.rules.zone_actions import (
    cards_in,
    count,
    draw,
    find,
    kinds_in,
    owned,
    owner_of,
    pass_on,
    peek,
    put,
    put_all,
    reveal,
    shuffle,
    top,
    unseen,
    zone_of,
)

__all__ = [
    "NEVER",
    "NO_CARD",
    "again",
    "array",
    "bot",
    "can_pay",
    "cards_in",
    "checkbox",
    "choice",
    "column",
    "count",
    "decide",
    "decide_all",
    "dice",
    "draw",
    "effect",
    "estimate",
    "fact",
    "find",
    "kinds_in",
    "lose",
    "make",
    "measure",
    "next_player",
    "no_jit",
    "number",
    "on_card",
    "owned",
    "owner_of",
    "pass_on",
    "pay",
    "peek",
    "phase",
    "pick",
    "play",
    "player_zone",
    "put",
    "put_all",
    "resources",
    "reveal",
    "roll",
    "say",
    "seats",
    "setting",
    "share_win",
    "shared_zone",
    "shuffle",
    "table",
    "text",
    "tie",
    "top",
    "trigger",
    "unseen",
    "win",
    "word",
    "words",
    "zone_of",
]
