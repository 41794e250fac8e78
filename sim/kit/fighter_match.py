"""A game of the kit whose players name their fighters, and whose strategy files have the lists that it declares."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, product
from typing import Annotated, Any

from pydantic import PlainValidator

from sim.base.errors import Mistake, Place, Problems, hint, quoted
from sim.base.hashing import digest
from sim.bots.learning.bot import Inputs
from sim.contract.design import Ideas
from sim.contract.game import Game
from sim.contract.presenting import told_apart
from sim.contract.teams import Side, TeamMatch
from sim.contract.totals import Totals
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.declarations.base_fields import FOLLOWS_LISTS, NO_BOT
from sim.frontend.declarations.basics import Setting
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.models import kind_in, pack_columns, settings_model, table_spec
from sim.frontend.languages.expressions import Assembler, Expression, Step
from sim.frontend.languages.players import Player
from sim.frontend.languages.strategies import ListSpec, Strategy, pack_lines, read_strategy
from sim.frontend.languages.strategy_grammar import parse, word_list
from sim.frontend.words import FIRST_FIGHTER, number_of
from sim.kit.bot_support.word_inputs import word_inputs
from sim.kit.kernel.facts import check_asking_of_another, faults_of_fact, secret_in
from sim.kit.kernel.layouts import printed_name
from sim.kit.kernel.scripting import personal_words, prefixes_of, words_of
from sim.kit.match import OwnMatch
from sim.kit.rules.saying import Names
from sim.sheets.cell_types import kind_of
from sim.sheets.loading import Content, Schema
from sim.sheets.rows.table_spec import Card, TableSpec

SCENARIOS = "scenarios"
_TESTS = ("< 1", ">= 1", ">= 2", ">= 4")


def _teams(value: object) -> tuple[str, ...]:
    text = " ".join(str(value).split())
    teams = tuple(re.sub(r" ?\+ ?", "+", team) for team in re.split(r"(?i) vs\.? ", text))
    if len(teams) < 2 or any(" " in team for team in teams):
        raise Mistake(f"{quoted(value)} is not two or more teams. Write them as in 'squad + dragon vs garrison'.")
    return teams


class Scenario(Card):
    teams: Annotated[tuple[str, ...], PlainValidator(_teams)]


def schema_of(game: Declared, max_rounds: Setting) -> Schema:
    """The players are as many as are named, so that is no setting. A game of steps needs no limit on its rounds."""
    assert game.roster
    tables = [table_spec(game.roster.table, game.roster.columns)]
    settings = game.settings | (
        {"max_rounds": max_rounds} if "max_rounds" in game.settings or not game.has_steps else {}
    )
    if game.roster.has_scenarios:
        tables.append(TableSpec(SCENARIOS, "scenario", Scenario, optional=True, russian={"teams": "команды"}))
        about = f"A row of scenarios.csv, whose teams go to the players who name no {kind_in(game.roster.table)}"
        settings = {"scenario": Setting("", about, reader=kind_of(Card, "name"))} | settings
    return Schema(tuple(tables), settings_model(settings))


def _scenario_teams(content: Content) -> tuple[str, ...]:
    """Return those of the scenario that the settings name, if there is such a one."""
    cards = [row.card for row in content.rows_of(SCENARIOS) if row.card]
    return next((card.teams for card in cards if card.id.casefold() == content.settings.scenario.casefold()), ())


def default_players_of(game: Declared, content: Content) -> list[str]:
    strategy = game.strategies.default if game.strategies else "random"
    return [strategy] * (len(_scenario_teams(content)) or game.seats.default)


@cache
def lists_of(game: Declared) -> dict[str, ListSpec]:
    assert game.strategies
    words = {word: (place, 0) for place, word in enumerate(words_of(game))}
    for who, prefix in enumerate(prefixes_of(game), 1):
        words |= {f"{prefix}_{word}": (place, who) for place, word in enumerate(personal_words(game))}
    plain = word_list(0, (), words)

    def resolve(expression: Expression) -> Expression:
        resolved = plain.resolve(expression)
        for step in resolved.reads:
            if step.who:
                check_asking_of_another(game, words_of(game)[step.feature])
        return resolved

    return {
        name: replace(word_list(code, () if isinstance(moves, str) else moves, words), resolve=resolve)
        for code, (name, moves) in enumerate(game.strategies.lists.items())
    }


def _reads_in(strategies: Iterable[Any]) -> list[Step]:
    lines = (line for strategy in strategies for lines in strategy.values() for line in lines)
    return [step for line in lines for one in (line.condition, line.amount) if one for step in one.reads]


class FighterMatch(TeamMatch, OwnMatch):
    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        assert game.rules
        declared = declared_in(game.rules)
        assert declared.roster
        self._roster = declared.roster
        self.fighter_tables = (self._roster.table,)
        self.fighter_word = kind_in(self._roster.table)
        self.largest_team = self._roster.most
        self.remembers = False
        super().__init__(game, content, players, problems)

    def _read_lines(self, player: Player, problems: Problems) -> tuple[Strategy, set[str]]:
        game = self.declared
        if not game.strategies:
            problems.add(player.place, "this game has no choices, so it reads no strategy file. Use `random`.")
            return {}, set()
        lists = read_strategy(player.file, lists_of(game), parse, problems, others=["optimal"])
        self.remembers |= any(getattr(value, "remembers", False) for value in player.file.values.values())
        return lists, {words_of(game)[step.feature] for step in _reads_in([lists])}

    def read_side(self, player: Player, problems: Problems) -> Side:
        return Side(self.cards_of(self.members(player)), {})

    def settings(self) -> dict[str, Any]:
        return dict(self.content.settings.model_dump())

    def default_team(self, p: int) -> str:
        teams = _scenario_teams(self.content)
        return teams[p] if p < len(teams) else super().default_team(p)

    @property
    def seated(self) -> list[tuple[int, Any]]:
        """Every fighter in the order of their numbers, each with his player."""
        return [(p, fighter) for p, side in enumerate(self.sides) for fighter in side.fighters]

    @property
    def unsolvable(self) -> str:
        if self.remembers:
            return "a bot has a memory"
        return "it is not one against one" if len(self.seated) > 2 else ""

    @property
    def last_tested_round(self) -> int:
        if "round" not in self.read_by_lines or "round" in self.declared.facts:
            return 0
        feature = words_of(self.declared).index("round")
        tests = [step.test for step in _reads_in(self._lists.values()) if step.feature == feature]
        return max([1, *(int(test[1]) + 1 for test in tests if test)]) if all(tests) else 0

    def solving_key(self, states: Any) -> str:
        fighters = [(p, fighter.model_dump()) for p, fighter in self.seated]
        return digest(repr((self._source.digest, self.settings(), fighters, bool(states["_lists_all_moves"][0]))))

    def check_seating(self, problems: Problems) -> None:
        earlier = len(problems)
        if self._roster.has_scenarios:
            self._check_scenarios(problems)
        if len(problems) == earlier:
            super().check_seating(problems)
        if len(problems) == earlier and len(self.seated) > self._roster.total:
            problems.add(
                Place("--player"), f"a game has at most {self._roster.total} {self._roster.table}. Name fewer."
            )

    def _check_scenarios(self, problems: Problems) -> None:
        word = self.fighter_word
        known = [row.text("id").casefold() for row in self.content.rows_of(self._roster.table)]
        for row in (row for row in self.content.rows_of(SCENARIOS) if row.card and self.content.whole):
            for who in (who for who in "+".join(row.card.teams).casefold().split("+") if who not in known):
                problems.add(row.at("teams"), f"there is no {word} {quoted(who)}. {hint(who, known)}")
        scenario = self.content.settings.scenario
        teams = _scenario_teams(self.content)
        scenarios = [row.text("id").casefold() for row in self.content.rows_of(SCENARIOS)]
        if scenario and scenario.casefold() not in scenarios:
            message = f"there is no scenario {quoted(scenario)}. {hint(scenario, scenarios)}"
            problems.add(self.content.setting_places["scenario"], message)
        elif teams and len(self.players) != len(teams) and not all(player.who for player in self.chosen or ()):
            problems.add(Place("--player"), f"the scenario has {len(teams)} teams. Give one for each.")
        elif out := [who for who in "+".join(teams).casefold().split("+") if who in known and who not in self.roster]:
            message = f"it needs the {word} {quoted(out[0])}, which is not in play. Give that {word} a copy."
            problems.add(self.content.setting_places["scenario"], message)

    def _pack_rules(self, s: Any) -> None:
        super()._pack_rules(s)
        sides, fighters = zip(*self.seated, strict=True)
        count = s.fighters = len(fighters)
        s.first_fighter[: len(self.sides) + 1] = [*accumulate((len(side.fighters) for side in self.sides), initial=0)]
        s.side[:count] = sides
        s.id[:count] = [number_of(fighter.id.casefold()) for fighter in fighters]
        s.name[:count] = range(FIRST_FIGHTER, FIRST_FIGHTER + count)
        pack_columns(s, self._roster.columns, fighters, lambda name: printed_name(self.declared, name))
        for name in (name for name, column in self._roster.columns.items() if column.kind == "numbers"):
            s[f"{name}_count"][:count] = [len(getattr(fighter, name)) for fighter in fighters]

    def _pack_lines(self, s: Any, p: int, assembler: Assembler) -> None:
        """A strong bot has an empty strategy, by which it aims at anyone."""
        if s.bot_of[p] == NO_BOT:
            s.bot_of[p] = FOLLOWS_LISTS
            pack_lines(s, p, self._lists.get(p, {}), assembler)

    def inputs(self) -> Inputs:
        return word_inputs(self._source) if self.declared.strategies else super().inputs()

    def ideas(self) -> Ideas:
        game = self.declared
        assert game.strategies
        own = [word for word in words_of(game) if not faults_of_fact(game, word)]
        public = [word for word in personal_words(game) if word in own and not secret_in(game, word)]
        words = [*own, *(f"{prefixes_of(game)[0]}_{word}" for word in public)]
        lines = {}
        for name, moves in game.strategies.lists.items():
            if isinstance(moves, str):
                prefix = game.state[moves].role or moves
                lines[name] = [f"{sign}{prefix}_{word}" for word in public for sign in ("", "-")]
            else:
                lines[name] = [
                    *moves,
                    *(f"if {one} {test}: {move}" for one, test, move in product(words, _TESTS, moves)),
                ]
        return Ideas(lines, tuple(name for name, moves in game.strategies.lists.items() if isinstance(moves, str)))

    def wins_by_order(self, totals: Totals) -> list[int]:
        """Seats differ in their fighters, and the rules may choose who begins."""
        return []

    @property
    def fighter_names(self) -> list[str]:
        return told_apart([fighter.name for _, fighter in self.seated])

    @property
    def names(self) -> Names:
        return Names(shown=dict(enumerate(self.fighter_names, FIRST_FIGHTER)))
