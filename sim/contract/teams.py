"""The part of a match that all games share in which each player brings named fighters: `a+b:STRATEGY`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from random import Random
from typing import Any, ClassVar, Self

from sim.base.errors import Place, Problems, hint, quoted
from sim.contract.capabilities import FieldsTeams
from sim.contract.design import Lineup, Trial
from sim.contract.game import Game, Match
from sim.contract.narration import counted
from sim.core.decisions import pack_random
from sim.core.state import MAX_PLAYERS
from sim.frontend.languages.expressions import Assembler
from sim.frontend.languages.players import Player
from sim.frontend.languages.strategies import ListSpec, Strategy, pack_lines, read_strategy
from sim.frontend.languages.strategy_grammar import parse
from sim.sheets.loading import Content

_FIELD = 12
_PAIRED = 16
_TRAINING_TABLES = 32
_TRAINING_TEAM = 3


def counts_in_words(counts: Sequence[int]) -> str:
    has_gaps = counts[-1] - counts[0] >= len(counts)
    return " or ".join(map(str, counts)) if has_gaps else " to ".join(map(str, sorted({counts[0], counts[-1]})))


@dataclass(frozen=True)
class Side:
    """A player's fighters and how he plays them."""

    fighters: tuple[Any, ...]
    strategy: Strategy
    random: bool = False


class TeamMatch(Match, FieldsTeams):
    lists: ClassVar[Mapping[str, ListSpec]]
    fighter_tables: tuple[str, ...]
    largest_team: int
    fighter_word = "fighter"

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        self.content = content
        rows = [row for name in self.fighter_tables for row in content.rows_of(name)]
        self.roster = {row.text("id").casefold(): row for row in rows if not row.card or row.card.copies}
        named = [replace(player, who=player.who or self.default_team(p)) for p, player in enumerate(players)]
        super().__init__(game, content, named, problems)
        if repeated := [row.card.id for row in rows if row.card and row.card.copies > 1]:
            self.doubts.append(f"`copies` above 1 adds nobody here ({', '.join(repeated)}). Name one twice, as in a+a.")
        self.sides = tuple(self.read_side(player.scripted, problems) for player in self.players)

    @property
    def fighters(self) -> list[Any]:
        return [row.card for row in self.roster.values()]

    def default_team(self, p: int) -> str:
        """Return the team of a player who names no fighter: the row of his own number."""
        ids = [row.text("id") for row in self.roster.values()]
        return ids[p % len(ids)] if ids else ""

    def members(self, player: Player) -> list[str]:
        return [who.strip() for who in player.who.casefold().split("+")]

    def cards_of(self, ids: Sequence[str]) -> tuple[Any, ...]:
        """Return the cards with these ids. Those that are unknown or faulty are reported elsewhere."""
        return tuple(self.roster[who].card for who in ids if who in self.roster and self.roster[who].card)

    def read_side(self, player: Player, problems: Problems) -> Side:
        strategy = read_strategy(player.file, self.lists, parse, problems)
        return Side(self.cards_of(self.members(player)), strategy, random=player.is_random)

    def check_seating(self, problems: Problems) -> None:
        word = self.fighter_word
        count = len(self.players)
        if count not in self.player_counts:
            allowed = counts_in_words(self.player_counts)
            problems.add(Place("--player"), f"this game has {allowed} players, not {count}. Give one for each.")
        if not self.content.whole:
            return
        if not self.roster:
            problems.add(Place(self.content.source), f"has no {word}s. Add one.")
            return
        for player in self.players:
            for who in self.members(player):
                if who not in self.roster:
                    problems.add(player.place, f"there is no {word} {quoted(who)}. {hint(who, self.nameable())}")
            if len(self.members(player)) > self.largest_team:
                problems.add(player.place, f"a player has at most {counted(self.largest_team, word)}. Name fewer.")

    def nameable(self) -> list[str]:
        """What `--player` may name."""
        return list(self.roster)

    def training_lineups(self, rng: Random) -> list[list[str]]:
        """The usual table, and small teams that are drawn by lot."""
        ids = sorted(self.roster)
        seats = range(len(self.players))
        sizes = range(1, min(self.largest_team, _TRAINING_TEAM, max(MAX_PLAYERS // len(seats), 1)) + 1)
        drawn = [["+".join(rng.choices(ids, k=rng.choice(sizes))) for _ in seats] for _ in range(_TRAINING_TABLES)]
        return [["" for _ in seats]] * (_TRAINING_TABLES // 4) + drawn

    def lineup(self) -> Lineup:
        return tuple(side.fighters for side in self.sides)

    def can_field(self, lineup: Lineup) -> bool:
        return True

    def fielding(self, lineup: Lineup) -> Self:
        sides = tuple(replace(side, fighters=team) for side, team in zip(self.sides, lineup, strict=True))
        return self.replaced(sides=sides)

    def trials(self) -> list[Trial]:
        """One against one, each fighter meets up to twelve of the table from both seats."""
        fighters = self.fighters
        kind = next(iter(self.roster.values())).spec.kind
        if [len(team) for team in self.lineup()] != [1, 1]:
            return self.trials_in_team(fighters, kind)
        field = fighters[:: -(-len(fighters) // _FIELD)]
        trials = []
        for card in fighters:
            plays = [(((card,), (foe,))[:: 1 - 2 * p], p) for foe in field for p in range(2)]
            trials.append(Trial((card,), kind, tuple(play for play in plays if self.can_field(play[0]))))
        return trials

    def trials_in_team(self, cards: Sequence[Any], kind: str) -> list[Trial]:
        """Each card takes each place of player 1's team. If there are few, each pair takes the first two."""
        team, *others = self.lineup()

        def trial(chosen: tuple[Any, ...], places: range) -> Trial:
            lineups = [((*team[:i], *chosen, *team[i + len(chosen) :]), *others) for i in places]
            return Trial(chosen, kind, tuple((lineup, 0) for lineup in lineups if self.can_field(lineup)))

        pairs = combinations_with_replacement(cards, 2) if len(team) > 1 and len(cards) <= _PAIRED else ()
        return [*(trial((card,), range(len(team))) for card in cards), *(trial(pair, range(1)) for pair in pairs)]


def pack_strategies(s: Any, sides: Sequence[Side]) -> None:
    assembler = Assembler(s)
    for p, side in enumerate(sides):
        pack_lines(s, p, side.strategy, assembler)
    pack_random(s, [side.random for side in sides])
