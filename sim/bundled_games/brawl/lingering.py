"""Counters, lasting effects and skipped turns in words, for the story and for a player's view."""

from typing import Any

from sim.bundled_games.brawl.kernel.codes import AMOUNT, ANY_KIND, BEARER, DEED, TURNS_LEFT, Effect
from sim.bundled_games.brawl.kernel.lasting import effect_of, goes_on, is_bonus, is_personal
from sim.bundled_games.brawl.schema import KIND_NAMES
from sim.contract.narration import counted

_DOES = {
    Effect.HURT: "poison {}", Effect.HURT_FOR_MANA: "poison {}", Effect.HEAL: "heals {}", Effect.SKILL: "skill {:+}",
    Effect.GAIN: "gains {} mana", Effect.LOSE: "loses {} mana", Effect.STEAL_MANA: "is robbed of {} mana",
    Effect.DRAW: "draws {}", Effect.DISCARD: "discards {}",
}  # fmt: skip


def each_turn(s: Any, f: int, amount: int) -> str:
    """What the lasting effect `f` does in one turn."""
    if s.lasting_effect[f] != Effect.BONUS:
        return _DOES[Effect(s.lasting_effect[f])].format(amount)
    kinds = int(s.effect_detail[f])
    return f"{'attack' if kinds == ANY_KIND else KIND_NAMES[kinds.bit_length() - 1]} {amount:+}"


def with_turns(s: Any, f: int, amount: int, turns: int) -> str:
    """Word a lasting effect, to follow the name of its bearer."""
    effect = s.lasting_effect[f]
    does = each_turn(s, f, amount)
    if is_bonus(effect) or effect in (Effect.HURT, Effect.HURT_FOR_MANA):
        return f"has {does} for {counted(turns, 'turn')}"
    return f"{does} a turn for {counted(turns, 'turn')}"


def _borne(s: Any, bearer: int, personal: bool) -> list[str]:
    return [
        with_turns(s, row[DEED], row[AMOUNT], row[TURNS_LEFT])
        for i, row in enumerate(s.lasting[: s.lasting_count].tolist())
        if row[BEARER] == bearer and is_personal(effect_of(s, i)) == personal and goes_on(s, i)
    ]


def in_brackets(s: Any, character: int) -> str:
    """What is on him, to follow his health."""
    marks = [counted(s.counters[character], "counter")] if s.counters[character] else []
    marks += [text.removeprefix("has ") for text in _borne(s, character, True)]
    return f" ({', '.join(marks)})" if marks else ""


def borne_by_gang(s: Any, p: int) -> list[str]:
    return ([f"must skip {counted(s.skips[p], 'turn')}"] if s.skips[p] else []) + _borne(s, p, False)
