"""Figures as a designer with no statistics would say them: in games out of 100."""

import math
import re

_WHOLE_FROM = 0.03  # A smaller gap needs a decimal to be seen.
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh")


def in_100(rate: float, gap: float = 1) -> str:
    """Return a rate out of 100, with digits enough to show a gap of this size."""
    return f"{100 * min(max(rate, 0), 1):.{int(abs(gap) < _WHOLE_FROM)}f}"


def games_in_100(rate: float, gap: float = 1) -> str:
    count = in_100(rate, gap)
    return f"{count} game{'' if count == '1' else 's'} in 100"


def instead_of(rate: float, usual: float) -> str:
    return f"{games_in_100(rate, rate - usual)} instead of {in_100(usual, rate - usual)}"


def more_or_fewer(effect: float) -> str:
    return f"{in_100(abs(effect), effect)} {'more' if effect >= 0 else 'fewer'} games in 100"


def how_sure(low: float, high: float, gap: float = 1) -> str:
    """The ends are rounded outwards, to the digits of the figure that they are about."""
    scale = 1000 if abs(gap) < _WHOLE_FROM else 100
    least = in_100(math.floor(scale * min(low, high)) / scale, gap)
    most = in_100(math.ceil(scale * max(low, high)) / scale, gap)
    return f"The true figure is very likely from {least} to {most}."


def going(place: int, players: int) -> str:
    """Name a place in the order of turns, from 0."""
    return f"Going {'last' if place == players - 1 and players > 2 else _ORDINALS[place]}"


def rule_and_text(description: str) -> tuple[str, str]:
    """Split a setting's description into the number of its rule, if it has one, and a sentence."""
    rule, text = match.groups() if (match := re.fullmatch(r"([A-Z]\d+): (.+)", description)) else ("", description)
    return rule, f"{text[0].upper()}{text[1:].rstrip('.')}." if text else ""


def setting_sentence(description: str) -> str:
    rule, text = rule_and_text(description)
    return f"{text} This is rule {rule}." if rule else text
