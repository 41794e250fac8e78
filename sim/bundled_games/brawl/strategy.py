"""The lists of a brawl strategy, and the words that make sense in each."""

from sim.bundled_games.brawl.kernel.codes import (
    ATTACK_LINES,
    CHOSEN_LINES,
    DEFENCE_LINES,
    INFLUENCE_LINES,
    PAYER_LINES,
    TURN_LINES,
    Action,
    Event,
)
from sim.bundled_games.brawl.language import parse
from sim.bundled_games.brawl.vocabulary import GIVEN_BY, Labels, resolve
from sim.frontend.languages.strategies import Line, ListSpec, read_line

_WEIGHING = {"bot", "prospect", *GIVEN_BY[Event.STANDING]}
_ANSWERING = {"bot", *GIVEN_BY[Event.ATTACK]}
_TURN = {"luck": Action.LUCK, "drink": Action.DRINK, "attack": Action.ATTACK, "anything": Action.ANYTHING}


def strategy_lists(labels: Labels | None) -> dict[str, ListSpec]:
    def spec(code: int, given: set[str], **actions: int) -> ListSpec:
        return ListSpec(code, actions, lambda expression: resolve(expression, given, labels), counted=["drink"])

    return {
        "turn": spec(TURN_LINES, {"turn", *_WEIGHING}, **_TURN),
        "attack": spec(ATTACK_LINES, _WEIGHING),
        "payer": spec(PAYER_LINES, {"bot", "target", "rival"}),
        "influences": spec(INFLUENCE_LINES, {"card", *_ANSWERING}, play=Action.PLAY, hold=Action.HOLD),
        "defence": spec(DEFENCE_LINES, _ANSWERING, force=Action.FORCE_DEFENCE, luck=Action.LUCK_DEFENCE),
        "chosen": spec(CHOSEN_LINES, {"bot", "card", "target", "rival"}),
    }


def greedy_lines() -> list[Line]:
    """What the kernel's `greedy_action` stands for."""
    return [
        read_line(text, strategy_lists(None)["turn"], parse) for text in ("luck", "if not sole champion: drink all")
    ]
