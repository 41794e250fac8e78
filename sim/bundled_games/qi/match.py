"""A bout or a day that is ready to play."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.base.errors import Problems
from sim.bots.learning.bot import Inputs
from sim.bots.solving.match import ChainMatch
from sim.bundled_games.qi.narration import Narrator
from sim.bundled_games.qi.policy import INPUTS
from sim.bundled_games.qi.presenter import BoutPresenter
from sim.bundled_games.qi.rules import play
from sim.bundled_games.qi.schema import HARMS, UNSEEN_PATHS, WOUNDS
from sim.bundled_games.qi.state import (
    DECLARE_LINES,
    ENGAGE_LINES,
    MAX_TEAM,
    MEETINGS,
    ORDER_LINES,
    POSITION,
    STOP_LINES,
    TARGET_LINES,
    Declare,
    Engage,
    Feature,
    Numbers,
    Order,
    State,
    Stop,
)
from sim.contract.capabilities import HasIdeas, HasTurnOrder
from sim.contract.design import Ideas, Lineup
from sim.contract.machine import Machine
from sim.contract.presenting import told_apart
from sim.contract.teams import Side
from sim.contract.totals import Totals
from sim.frontend.declarations.models import pack_settings
from sim.frontend.languages.strategy_grammar import word_list, words_of

_WORDS = words_of(Feature, Feature.ROUND, "other")
_LISTS = {
    "declare": word_list(DECLARE_LINES, Declare, _WORDS),
    "target": word_list(TARGET_LINES, None, _WORDS),
    "order": word_list(ORDER_LINES, Order, _WORDS),
    "stop": word_list(STOP_LINES, Stop, _WORDS),
    "engage": word_list(ENGAGE_LINES, Engage, _WORDS),
}


class Bout(ChainMatch, HasTurnOrder, HasIdeas):
    rules = Machine("qi", play, State)
    position = POSITION
    lists = _LISTS
    largest_team = MAX_TEAM

    @property
    def is_day(self) -> bool:
        return bool(self.content.settings.scenario == "day")

    @property
    def unsolvable(self) -> str:
        return "a day has too many positions" if self.is_day else super().unsolvable

    def can_initiate(self, side: Side) -> bool:
        """Q2, Q9, Q11, Q13."""
        settings = self.content.settings
        opening = [f for f in side.fighters if f.form != "beast" or settings.initiator_shield_percent == 100]
        return any(fighter.qi_spent < settings.full_qi for fighter in opening)

    def can_field(self, lineup: Lineup) -> bool:
        return self.is_day or self.can_initiate(Side(lineup[0], {}))

    def inputs(self) -> Inputs:
        return INPUTS

    def ideas(self) -> Ideas:
        """A line for each round, lead and declaration that a fighter can face, after some broader ones."""
        faced = ["other_attacks", "other_defends", "not other_attacks and not other_defends"]
        rounds = range(1, self.content.settings.rounds + 1)
        times = [f"round = {r} and lead = {lead}" for r in rounds for lead in range(1 - r, r)]
        broad = ["lead > 0", "lead < 0", "rounds_left = 0", "attackers > 1", "other_flees", "other_shielded", *faced]
        situations = [*broad, *times, *(f"{time} and {other}" for time in times for other in faced)]
        breaks = [f"round = {r} and lead = {lead}" for r in rounds[:-1] for lead in range(-r, r + 1)]
        lines = {
            "declare": ["area", *(f"if {when}: {deed}" for when in situations for deed in ("attack", "defend"))],
            "order": ["first", *(f"if {when}: {order}" for when in breaks for order in ("first", "second"))],
            "stop": ["if lead > 0: stop"],
            "target": ["-other_defence", "other_attackers", "other_attacks and not attacked_by_other", "other_against"],
            "engage": ["if qi < 2: avoid", "if wound > 1: avoid"],
        }
        return Ideas(lines, scores=("target",))

    def check_seating(self, problems: Problems) -> None:
        super().check_seating(problems)
        if (settings := self.content.settings).rounds < settings.light_from:
            self.doubts.append(
                "A bout has fewer `rounds` than `light_from`, so there are no light wounds and no feeding."
            )
        for row in self.content.rows:
            if row.card and row.card.kind == "hunter" and row.card.form != "human":
                problems.add(row.at("form"), "only an okami changes form. Leave it empty, or change the kind.")
        if self.sides[0].fighters and not self.is_day and not self.can_initiate(self.sides[0]):
            message = "the first player opens with an attack, which takes qi and a form that is not beast."
            problems.add(self.players[0].place, f"{message} Name this side second.")

    def fill(self, s: Any, sides: Sequence[Side]) -> None:
        settings = self.content.settings
        pack_settings(s, settings, vars(Numbers))
        s.is_day = self.is_day
        s.best_die = settings.two_dice == "best"
        s.hitter_first = settings.after_a_hit == "hitter_first"
        s.bout_rounds = settings.rounds
        s.feeding_harm = HARMS.index(settings.feeding_harm) + 1
        s.penalty = [0, *(getattr(settings, f"{level}_penalty") for level in WOUNDS[1:])]
        fighters = [(p, fighter) for p, side in enumerate(sides) for fighter in side.fighters]
        s.fighter_count = len(fighters)
        s.side_from = [0, len(sides[0].fighters), len(fighters)]
        for i, (p, fighter) in enumerate(fighters):
            s.side[i] = p
            s.attack[i] = fighter.attack
            s.defence[i] = fighter.defence
            s.target[i] = s.side_from[1 - p]
            s.dice[i] = getattr(settings, f"{fighter.rank}_dice")
            s.senior[i] = fighter.rank == "senior"
            s.okami[i] = fighter.kind == "okami"
            s.beast[i] = fighter.form == "beast"
            s.unseen |= (fighter.path in UNSEEN_PATHS) << i
            s.qi[i] = s.first_qi[i] = max(0, settings.full_qi - fighter.qi_spent)
            s.wound[i] = s.first_wound[i] = WOUNDS.index(fighter.wound)

    def rules_tallies(self) -> Mapping[str, tuple[int, ...]]:
        return {**dict.fromkeys(("scores", "damage", "qi_seen"), (2,)), "meetings": (MEETINGS,)}

    def wins_by_order(self, totals: Totals) -> list[int]:
        """The first initiates. That can be told from the fighters only if they are alike, as are their bots."""
        first, second = (
            [(f.rank, f.attack, f.defence, f.wound, f.qi_spent) for f in side.fighters] for side in self.sides
        )
        alike = first == second and self.sides[0].strategy == self.sides[1].strategy
        return [totals.wins[0], totals.wins[1]] if alike and not self.is_day else []

    @property
    def names(self) -> list[str]:
        return told_apart([fighter.name for side in self.sides for fighter in side.fighters])

    def narrator(self) -> Narrator:
        return Narrator(self.names, [player.name for player in self.players])

    def presenter(self) -> BoutPresenter:
        return BoutPresenter(self.names)
