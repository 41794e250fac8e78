"""A designer's file as a `Game` and its `Match`: the contract that the bundled games also keep."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from pydantic import Field, create_model

from sim.base.errors import Place, Problems
from sim.compile.layout import blank
from sim.content.callbacks import slot_for
from sim.content.fields import Model, Switch, whole
from sim.content.loading import Content, Schema
from sim.content.players import CatalogEntry, Player
from sim.content.python_bots import PythonFile
from sim.content.source import Source
from sim.content.table_spec import Card, TableSpec
from sim.content.text import TomlFile
from sim.contract.capabilities import (
    ChecksPython,
    DealsCards,
    HasTurnOrder,
    Tables,
    WarnsOfPlay,
)
from sim.contract.design import Design, Measure, Stat
from sim.contract.game import Game, Match, Solution, no_exact_answer
from sim.contract.machine import Machine
from sim.contract.sections import WIN_RATE, Bands, Column, Intervals, Section
from sim.contract.totals import Totals
from sim.core.decisions import pack_random
from sim.kit.asking import OwnBot
from sim.kit.bot_checks import meddling
from sim.kit.declaring import extras_of
from sim.kit.machine import machine_of
from sim.kit.reading import Declared, declared_in
from sim.kit.showing import OwnNarrator, OwnPresenter
from sim.kit.state import CURVE_ROUNDS, MAX_CARDS, NO_BOT

if TYPE_CHECKING:
    pass

_NO_BOT = "plain"
_MAX_ROUNDS = 1000


class OwnMatch(Match, ChecksPython, HasTurnOrder, DealsCards, WarnsOfPlay):
    sign_tallies = ("_ignored_wins",)

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        super().__init__(game, content, players, problems)
        assert game.source
        self._source, self.declared = game.source, declared_in(game.source)
        self._deck = [i for i, row in enumerate(content.rows) for _ in range(row.card.copies if row.card else 1)]
        for player in players:
            if player.is_human and not self.declared.decides:
                fix = "Ask with `decide`, which takes the legal moves."
                problems.add(player.place, f"a person cannot play this game, since it never says what is legal. {fix}")
            elif player.who:
                problems.add(player.place, "this game's players choose no card. Give only the strategy.")
            elif player.file.shown and not isinstance(player.file, PythonFile) and player.file.text:
                problems.add(player.place, "this game's bots are Python. Name one of its own, or a .py file.")

    @property
    def machine(self) -> Machine:
        return machine_of(self._source)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"players": len(self.players)}

    def check_seating(self, problems: Problems) -> None:
        allowed, count = self.declared.players, len(self.players)
        if count not in allowed:
            counts = f"{allowed[0]}" + (f" to {allowed[-1]}" if len(allowed) > 1 else "")
            problems.add(Place("--player"), f"this game has {counts} players, not {count}. Give one for each.")
        elif count != self.content.settings.players and "players" in self.content.changes:
            problems.add(Place("--set players"), f"there are {count} --player options. Leave out one or the other.")
        least = max(count * self.declared.dealt, 1)
        for table in self.content.tables.values():
            if not least <= len(self._deck) <= MAX_CARDS:
                problems.add(Place(table.shown), f"has {len(self._deck)} cards. Make that {least} to {MAX_CARDS:,}.")

    def pack(self) -> Any:
        states, declared, settings = blank(self.machine.state), self.declared, self.content.settings
        s, cards = states[0], [row.card for row in self.content.rows]
        s.players, s.max_rounds, s.own_endings = len(self.players), settings.max_rounds, len(declared.endings)
        for name in declared.settings.keys() - {"max_rounds"}:
            s[f"printed_{name}"] = getattr(settings, name)
        for name in declared.columns:
            s[f"printed_{name}"][: len(cards)] = [getattr(card, name) for card in cards]
        s.card_count, s.fresh_count, s.fresh_cards[: len(self._deck)] = len(cards), len(self._deck), self._deck
        pack_random(s, [player.is_random for player in self.players])
        for p, (player, found) in enumerate(zip(self.players, self.bots(), strict=True)):
            if found is None:
                s.bot_of[p] = NO_BOT
                continue
            if isinstance(player.file, PythonFile):
                OwnBot(player.file.source).function()
                s.bot_of[p] = len(declared.bots) + slot_for(s, OwnBot(player.file.source))
            else:
                s.bot_of[p] = list(declared.bots).index(found[0])
            s._lists_moves |= ("moves" in extras_of(found[1])) << p
            s._remembers |= "memory" in extras_of(found[1])
        return states

    def python(self) -> list[Callable[..., Any]]:
        machine_of(self._source)  # It gives the file its own `decide`.
        files = (player.file for player in self.players)
        return [
            *self.declared.hooks.values(),
            *self.declared.bots.values(),
            *(OwnBot(file.source).function() for file in files if isinstance(file, PythonFile)),
        ]

    def opening_places(self) -> range:
        return range(1, 1 + self.declared.dealt)

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        rows, rounds = len(self.content.rows), min(self.content.settings.max_rounds, CURVE_ROUNDS)
        shapes = {"dealt_count": (rows,), "dealt_wins": (rows,), "curve_games": (rounds,), "curve_sum": (rounds,)}
        return shapes | {"_ignored_wins": (1,)}

    def signs(self, totals: Totals) -> dict[Any, int]:
        """A run that an earlier release saved has no such tally."""
        return {"ignored wins": int(np.sum(totals.tallies.get("_ignored_wins", 0)))}

    def play_warnings(self, signs: Mapping[Any, int]) -> list[str]:
        if not signs.get("ignored wins"):
            return []
        return [
            "A second `win`, for another player, was ignored: a game has one winner, and only its first `win` counts. "
            "Players cannot share a win. For teams, call `win` for one seat of the team and read that seat's rate as "
            "the team's, or make each team one player. For a level result, call `tie`. "
            "If the first is meant to win, `return` after it."
        ]

    def wins_by_order(self, totals: Totals) -> list[int]:
        alike = all(player.file.values == self.players[0].file.values for player in self.players)
        return [totals.wins[p] for p in range(len(self.players))] if alike and len(self.players) > 1 else []

    def narrator(self) -> OwnNarrator:
        return OwnNarrator(self.players, [row.card for row in self.content.rows], self.game.endings)

    def presenter(self) -> OwnPresenter:
        return OwnPresenter(self._source, [row.card for row in self.content.rows])

    def bots(self) -> list[tuple[str, Callable[..., Any]] | None]:
        """Each player's, with its name. Nothing is scripted for a person, or for one who picks at random."""
        found: list[tuple[str, Callable[..., Any]] | None] = []
        for file in (player.file for player in self.players):
            if isinstance(file, PythonFile):
                found.append(OwnBot(file.source).bot)
            else:
                name = file.values.get("bot", "")
                found.append((name, self.declared.bots[name]) if name in self.declared.bots else None)
        return found

    def doubts_about_python(self) -> list[str]:
        """Games that ask with `choose` were free to let their bots meddle, so that is not refused there."""
        bots = () if self.declared.decides else dict(filter(None, self.bots())).items()
        return [str(problem) for name, bot in bots for problem in meddling(name, bot, self.declared.state)]


def _tables(match: OwnMatch, totals: Totals) -> Tables:
    import pandas as pd

    from sim.base.statistics import with_rate

    tables, tallies = {}, totals.tallies
    if match.declared.curve:
        games = tallies["curve_games"][tallies["curve_games"] > 0]
        running = pd.DataFrame({"round": np.arange(1, len(games) + 1), "games": games})
        means = tallies["curve_sum"][: len(games)] / games[:, None]
        parts = [running.assign(group=player.name, mean=means[:, p]) for p, player in enumerate(match.players)]
        tables["curve"] = pd.concat(parts, ignore_index=True)
    if match.declared.dealt:
        named = pd.DataFrame(
            [(row.card.id, "card", row.card.name) for row in match.content.rows], columns=["id", "kind", "name"]
        )
        counted = named.assign(dealt=tallies["dealt_count"], dealt_wins=tallies["dealt_wins"])
        tables["cards"] = with_rate(counted, "dealt_wins", "dealt")
    return tables


def _solve(match: OwnMatch) -> Solution:
    raise no_exact_answer(match.game.address, "the positions of a game of your own are not listed")


def _schema(game: Declared) -> Schema:
    settings: dict[str, Any] = {
        "players": (
            Annotated[int, whole(game.players[0], game.players[-1])],
            Field(game.players[0], description="Players, when no --player is given"),
        ),
    }
    for name, one in game.settings.items():
        kind = Switch if isinstance(one.default, bool) else Annotated[int, whole(one.low, one.high)]
        settings[name] = kind, Field(one.default, description=one.about)
    limit = game.settings["max_rounds"].default if "max_rounds" in game.settings else _MAX_ROUNDS
    settings["max_rounds"] = (
        Annotated[int, whole(1, 100_000)],
        Field(limit, description="Rounds before a game is unfinished"),
    )
    columns: dict[str, Any] = {name: (Annotated[int, whole(c.low, c.high)], ...) for name, c in game.columns.items()}
    tables = (TableSpec("cards", "card", create_model("OwnCard", __base__=Card, **columns)),) if columns else ()
    return Schema(tables, create_model("OwnSettings", __base__=Model, **settings))


def _sections(curve: str) -> tuple[Section, ...]:
    label = curve.replace("_", " ").capitalize()
    counts = Column("round", "Round", "count"), Column("group", "Player"), Column("games", "Games running", "count")
    return (
        Section(
            "curve",
            f"{label} by round",
            "Each player's at the end of each round, among the games that reached that round.",
            "curve",
            (*counts, Column("mean", "Mean", "number")),
            Bands("round", (), label, spread=False),
            brief=0,
            folded=True,
        ),
        Section(
            "cards",
            "Cards",
            "The win rate of the players who were dealt each card.",
            "cards",
            (Column("name", "Card"), Column("dealt", "Dealt", "count"), *WIN_RATE),
            Intervals("name"),
            best_first="win_rate",
            brief=12,
        ),
    )


@cache
def game_of(source: Source, name: str, address: str, home: Path) -> Game:
    game = declared_in(source)
    about = " ".join(inspect.cleandoc(game.module.__doc__ or "").split())
    title, colon, summary = about.partition(": ")
    title, summary = (title, summary[:1].upper() + summary[1:]) if colon and len(title) <= 60 else (name, about)
    ideas = {key: inspect.getdoc(bot) or "" for key, bot in game.bots.items()}
    if not ideas and not game.decides:
        ideas = {_NO_BOT: "Makes no choices."}
    files = {key: TomlFile(source.path, "", {"about": idea, "bot": key}) for key, idea in ideas.items()}
    bots = {key: CatalogEntry(Path(f"{key}.bot"), source.path, file) for key, file in files.items()}
    return Game(
        name=name,
        title=title,
        summary=summary,
        credit=f"The rules are those of {Path(source.path).name}.",
        schema=_schema(game),
        default_players=lambda content: [next(iter(bots), "random")] * content.settings.players,
        endings=(*game.endings, "draw", "unfinished"),
        match=OwnMatch,
        sections=_sections(game.curve),
        tables=_tables,
        solve=_solve,
        design=Design(
            stats=tuple(Stat(column, "cards") for column in game.columns),
            styles=tuple(game.bots),
            measures=tuple(Measure(key, label, key, is_rate=False) for key, label in game.measures.items()),
            dealt=game.dealt > 0,
            curve=game.curve,
        ),
        lists_moves=game.decides,
        source=source,
        home=home,
        bots=bots,
        address=address,
    )
