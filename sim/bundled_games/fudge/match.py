"""A conflict that is ready to play."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from sim.base.errors import Place, Problems, hint, quoted
from sim.bots.learning.bot import Inputs
from sim.bots.solving.cycles import CyclicGraph
from sim.bots.solving.graph import Explorer
from sim.bots.solving.steps import NOBODY
from sim.bots.strong_bots import SeatsStrongBots
from sim.bundled_games.fudge.narration import Narrator
from sim.bundled_games.fudge.policy import INPUTS
from sim.bundled_games.fudge.presenter import ConflictPresenter
from sim.bundled_games.fudge.rules import play
from sim.bundled_games.fudge.schema import Party, numbers_bonus, scenario_teams
from sim.bundled_games.fudge.state import (
    ACTION_LINES,
    ALLY_LINES,
    CURVE_ROUNDS,
    MAX_SIDES,
    SPEND_LINES,
    TARGET_LINES,
    UNFINISHED,
    Action,
    Feature,
    Numbers,
    Spend,
    State,
)
from sim.compile.layout import Packing, blank
from sim.contract.capabilities import HasIdeas, Tables, Warns
from sim.contract.design import Ideas
from sim.contract.machine import Machine
from sim.contract.presenting import told_apart
from sim.contract.teams import TeamMatch, pack_strategies
from sim.frontend.declarations.models import pack_settings
from sim.frontend.languages.strategy_grammar import word_list, words_of

_UNBOUNDED = 2**30
MOST_POSITIONS = 400_000
_WORDS = words_of(Feature, Feature.ROUND, "target", "ally")
_LISTS = {
    "action": word_list(ACTION_LINES, Action, _WORDS),
    "spend": word_list(SPEND_LINES, Spend, _WORDS),
    "target": word_list(TARGET_LINES, None, words_of(Feature, Feature.ROUND, "target")),
    "ally": word_list(ALLY_LINES, None, words_of(Feature, Feature.ROUND, "ally")),
}


class Conflict(TeamMatch, SeatsStrongBots, Warns, HasIdeas):
    machine = Machine("fudge", play, State)
    lists = _LISTS
    fighter_tables = ("sides",)
    fighter_word = "side"
    largest_team = MAX_SIDES - 1
    most_players = MAX_SIDES

    @property
    def parties(self) -> list[tuple[int, Party]]:
        """Every side of the conflict, with its player."""
        return [(p, party) for p, side in enumerate(self.sides) for party in side.fighters]

    @property
    def names(self) -> list[str]:
        return told_apart([party.name for _, party in self.parties])

    def default_team(self, p: int) -> str:
        teams = scenario_teams(self.content)
        return teams[p] if p < len(teams) else super().default_team(p)

    def check_seating(self, problems: Problems) -> None:
        known = [row.text("id").casefold() for row in self.content.rows_of("sides")]
        earlier = len(problems)
        if self.content.whole:
            for row in self.content.rows:
                column = "target" if row.spec.kind == "side" else "teams"
                named = "+".join([row.card.target] if column == "target" else row.card.teams) if row.card else ""
                if named:
                    for who in named.casefold().split("+"):
                        if who not in known:
                            problems.add(row.at(column), f"there is no side {quoted(who)}. {hint(who, known)}")
                        elif who == row.card.id.casefold():
                            problems.add(row.at(column), "a side cannot aim at itself. Name an enemy.")
        self._check_scenario(problems)
        if len(problems) == earlier:
            super().check_seating(problems)
        if len(self.parties) > MAX_SIDES:
            problems.add(Place("--player"), f"a conflict has at most {MAX_SIDES} sides. Name fewer.")

    def _check_scenario(self, problems: Problems) -> None:
        scenario = self.content.settings.scenario
        teams = scenario_teams(self.content)
        known = [row.text("id").casefold() for row in self.content.rows_of("scenarios")]
        sides = [row.text("id").casefold() for row in self.content.rows_of("sides")]
        if scenario and scenario.casefold() not in known:
            message = f"there is no scenario {quoted(scenario)}. {hint(scenario, known)}"
            problems.add(self.content.setting_places["scenario"], message)
        elif teams and len(self.players) != len(teams) and not all(player.who for player in self.chosen or ()):
            problems.add(Place("--player"), f"the scenario has {len(teams)} teams. Give one for each.")
        elif out := [who for who in "+".join(teams).casefold().split("+") if who in sides and who not in self.roster]:
            message = f"it needs the side {quoted(out[0])}, which is not in play. Give that side a copy."
            problems.add(self.content.setting_places["scenario"], message)

    def _first_aim(self, p: int, party: Party) -> int:
        enemies = {i: other.id.casefold() for i, (q, other) in enumerate(self.parties) if q != p}
        only = next(iter(enemies)) if len(enemies) == 1 else NOBODY
        return next((i for i, who in enemies.items() if who == party.target.casefold()), only)

    def pack_scripts(self) -> Any:
        states = blank(State)
        settings = self.content.settings
        parties = self.parties
        s = Packing(states)
        pack_settings(s, settings, vars(Numbers))
        s.either = settings.spend == "either"
        s.least_result = -_UNBOUNDED * (settings.negative_results == "apply")
        s.last_clock = settings.max_rounds
        totals = np.array([sum(faces) for faces in product((-1, 0, 1), repeat=settings.dice)])
        s.roll_count = len(totals)
        s.roll_total[: len(totals)] = totals
        s.total_chance[: 2 * settings.dice + 1] = np.bincount(totals + settings.dice) / len(totals)
        directions = list(dict.fromkeys(party.direction.casefold() for _, party in parties))
        s.side_count = len(parties)
        s.has_flanks = len(parties) > 2 and len(directions) > 1
        for i, (p, party) in enumerate(parties):
            s.team[i] = p
            s.teammates[i] = sum(1 << j for j, (q, _) in enumerate(parties) if q == p)
            numbers = numbers_bonus(party.count, settings)
            s.first_level[i] = party.level + party.level_circumstances + numbers
            s.first_standing[i] = party.standing + party.standing_circumstances + numbers
            s.first_cover[i] = party.cover
            s.first_aim[i] = self._first_aim(p, party)
            s.worst_wound[i] = _UNBOUNDED
            s.initiative[i] = party.initiative
            s.will[i] = party.will
            s.direction[i] = directions.index(party.direction.casefold())
            s.rating_count[i] = len(party.ratings)
            s.ratings[i, : len(party.ratings)] = party.ratings
        pack_strategies(s, self.sides)
        return states

    def chances(self, states: np.ndarray, most_positions: int = MOST_POSITIONS) -> dict[tuple[int, int, int], float]:
        """Exact, for a record of two sides."""
        graph = CyclicGraph(self.explorer(states), most_positions)
        return graph.chances(self.content.settings.max_rounds, UNFINISHED)

    def explorer(self, states: np.ndarray) -> Explorer:
        """A position leaves out what can change no roll and no choice."""
        s = Packing(states)
        settings = self.content.settings
        scripts = (side.strategy for p, side in enumerate(self.sides) if not s.solved[p])
        lines = [line for script in scripts for lines in script.values() for line in lines]
        steps = [step for line in lines if line.condition for step in line.condition.reads]
        read = {step.feature for step in steps}
        rounds = [
            int(step.test[1]) + 1 if step.test else s.max_rounds for step in steps if step.feature == Feature.ROUND
        ]
        s.max_rounds, s.last_clock = _UNBOUNDED, min(max([0, *rounds]), s.max_rounds)
        # A wound counts only in a will roll, and none is worse there than one that is sure to fail it.
        s.worst_wound = np.maximum(s.will + settings.dice - settings.will_needs + 1, 0) * settings.will_rolls
        seen = {"result": Feature.RESULT, "aim": Feature.AIMS_AT_ME}
        each = ["order", "standing", "cap", "cover", "improved", "wound", *(k for k in seen if seen[k] in read)]
        shared = ["begun", "fighting", "waiting", "acted", "clock"]
        position = [*((name, 0) for name in shared), *product(each, range(2))]
        return Explorer(self.machine, states, position, UNFINISHED)

    def inputs(self) -> Inputs:
        return INPUTS

    def ideas(self) -> Ideas:
        margins = [f"{whose}margin {test} {n}" for whose in ("", "target_") for test in ("<=", ">=") for n in (0, 2, 4)]
        last = [f"enemies_to_act = 0 and {margin}" for margin in margins]
        times = [*margins, *last, "level < target_level", "level < 0", "standing >= cap", "not improved"]
        lines = {
            "action": [f"if {when}: {deed}" for when in times for deed in ("attack", "defend", "ordinary")],
            "spend": [f"if {when}: {whom}" for when in margins for whom in ("self", "enemy")],
            "target": ["-target_margin", "target_level", "2 * target_aims_at_me", "9 * (target_margin > 0)"],
            "ally": ["-ally_margin", "ally_level"],
        }
        lines["action"] += [f"if ally_margin <= {n} and margin > 1: rescue" for n in (0, 2)]
        return Ideas(lines, scores=("target", "ally"))

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        sides = len(self.parties)
        return {
            **dict.fromkeys(("actions", "wounds", "wound_sum", "dropped", "unfit"), (sides,)),
            **dict.fromkeys(("standing_sum", "standing_seen"), (CURVE_ROUNDS + 1, sides)),
        }

    def warnings(self, tables: Tables) -> list[str]:
        s = self.pack_scripts()[0]
        unfit = tables["sides"].unfit if "sides" in tables else s.first_standing <= s.terrible
        unfit = [name for name, cannot in zip(self.names, unfit, strict=False) if cannot]
        return [f"These start at Terrible or worse, and cannot fight (F5): {', '.join(unfit)}."] if unfit else []

    def narrator(self) -> Narrator:
        return Narrator(self.names, [player.name for player in self.players])

    def presenter(self) -> ConflictPresenter:
        return ConflictPresenter(self.names)
