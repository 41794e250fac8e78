"""A fight as a person sees it. Nothing is hidden."""

from collections.abc import Sequence
from typing import Any

from sim.bundled_games.uprising.kernel.codes import (
    MAGIC_DEFENCE,
    NO_MORE,
    NOBODY,
    OPEN,
    PHYSICAL_DEFENCE,
    SEVERAL,
    Effect,
    Question,
)
from sim.bundled_games.uprising.kernel.fighters import is_engaged, opposing_dice
from sim.bundled_games.uprising.kernel.moves import dice_for
from sim.bundled_games.uprising.narration import CONDITION_NAMES
from sim.bundled_games.uprising.packing import Move, Wave
from sim.bundled_games.uprising.schema import Fighter
from sim.contract.narration import counted
from sim.contract.presenting import Presenter, told_apart

_LIMITS = ("keep the limit break", "call a limit break")
_STANCES = ("no stance", "offensive stance", "stance of physical defence", "stance of magic defence")


class UprisingPresenter(Presenter):
    def __init__(self, party: Sequence[Fighter], waves: Sequence[Wave], moves: Sequence[Move]) -> None:
        self._waves = waves
        self._moves = moves
        self._names = [told_apart([fighter.name for fighter in (*party, *wave.fighters)]) for wave in waves]

    def view(self, s: Any, seat: int) -> dict[str, Any]:
        acting = s.me if s.ending == OPEN else None
        return {
            "fight": self._waves[s.fight].name,
            "round": s.round_number,
            "acting": None if acting is None else self._names[s.fight][acting],
            "fighters": [self._fighter(s, i) for i in s.order[: s.slot_count].tolist()],
        }

    def _fighter(self, s: Any, i: int) -> dict[str, Any]:
        stands = (s.standing >> i) & 1
        facts = {
            "dead": (s.dead >> i) & 1,
            "fled": not stands and not (s.dead >> i) & 1,
            "engaged": stands and is_engaged(s, i),
            "distant": stands and (s.distant >> i) & 1,
            "guarded": stands and s.guards[i].any(),
            **{name: (s.conditions[i] >> bit) & 1 for bit, name in enumerate(CONDITION_NAMES)},
        }
        return {
            "player": f"player {s.side[i] + 1}",
            "name": self._names[s.fight][i],
            "health": f"{s.health[i]}/{s.full_health[i]}",
            "physical_defence": int(opposing_dice(s, i, PHYSICAL_DEFENCE)),
            "magic_defence": int(opposing_dice(s, i, MAGIC_DEFENCE)),
            "limit_points": int(s.limit_points[i]),
            "notes": [fact for fact, holds in facts.items() if holds],
        }

    def question(self, question: int) -> str:
        return Question(question).name.lower().replace("_", " ")

    def label(self, s: Any, seat: int, question: int, move: int) -> str:
        names = self._names[s.fight]
        match Question(question):
            case Question.LIMIT:
                return f"{_LIMITS[move]} ({s.calls[s.me]} left)"
            case Question.ACTION:
                return "do nothing" if move == NOBODY else self._action(s, s.me, move)
            case Question.TARGET if move == SEVERAL:
                return f"several targets (-{s.doubling_penalty} for each doubling)"
            case Question.NEXT_TARGET if move == NO_MORE:
                return "no more targets"
            case Question.TARGET | Question.NEXT_TARGET:
                return f"{names[move]} ({'yours' if s.side[move] == seat else 'foe'}, health {s.health[move]})"
            case Question.BLIND_TARGETS:
                return f"{counted(move, 'target')} at random"
            case Question.STANCE:
                return _STANCES[move]
            case Question.STANCE_SIZE:
                return f"by {counted(move, 'die', 'dice')}"
        return "guard nobody" if move == NOBODY else f"guard the {('front', 'rear')[move & 1]} of {names[move >> 1]}"

    def _action(self, s: Any, i: int, number: int) -> str:
        move = self._moves[number]
        known = s.known[i, : s.known_count[i]].tolist()
        if move.effect >= Effect.DEFEND:
            return move.name
        facts = [counted(int(dice_for(s, i, known.index(number), 0)), "die", "dice")]
        if move.form != "action":
            facts.insert(0, Effect(move.effect).name.lower())
        if "potion" in move.form:
            return f"A {move.form} of {move.name} ({', '.join(facts)}, {known.count(number)} left)"
        return f"{move.name} ({', '.join(facts)})"
