"""A fight, or a chapter of them, that is ready to play."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any

from sim.base.errors import Problems, quoted
from sim.bots.learning.bot import Inputs
from sim.bots.strong_bots import SeatsStrongBots
from sim.bundled_games.uprising.checks import check_content
from sim.bundled_games.uprising.ideas import IDEAS, refitted
from sim.bundled_games.uprising.kernel.codes import CURVE_ROUNDS, MAX_PARTY
from sim.bundled_games.uprising.kernel.fights import play
from sim.bundled_games.uprising.kernel.inputs import NAMES, describe
from sim.bundled_games.uprising.kernel.state import State
from sim.bundled_games.uprising.narration import Narrator
from sim.bundled_games.uprising.packing import Packer, Wave, cast_of
from sim.bundled_games.uprising.presenter import UprisingPresenter
from sim.bundled_games.uprising.schema import MAGICS, Fighter
from sim.bundled_games.uprising.strategy import LISTS, pack_bots
from sim.compile.layout import Packing
from sim.contract.capabilities import (
    CountsUse,
    HasBuilds,
    HasIdeas,
    HasOpponents,
    Question,
    RaisesQuestions,
    Tables,
    WarnsOfPlay,
)
from sim.contract.design import Ideas, Trial
from sim.contract.game import Game
from sim.contract.machine import Machine
from sim.contract.teams import TeamMatch
from sim.contract.totals import Totals
from sim.frontend.languages.players import Player, split_spec
from sim.frontend.python.callbacks import Part
from sim.frontend.words import number_of
from sim.sheets.loading import Content

_USUAL_PARTY = 4
_TRAINING_PARTIES = 12
SPREADING = "several_targets"
_DECISIVE = 0.2


def _in_play(content: Content, table: str) -> dict[str, Any]:
    """Return the cards that have copies, by id. A faulty row has None, so that its name is still known."""
    return {row.text("id").casefold(): row.card for row in content.rows_of(table) if not row.card or row.card.copies}


def _taught(fighter: Fighter, spell: str, forgotten: Container[str]) -> Fighter:
    kept = (name for name in fighter.spells if name not in forgotten)
    return fighter.model_copy(update={"spells": (*kept, spell)})


class Uprising(TeamMatch, SeatsStrongBots, RaisesQuestions, WarnsOfPlay, CountsUse, HasIdeas, HasBuilds, HasOpponents):
    machine = Machine("uprising", play, State)
    sign_tallies = ("used",)
    lists = LISTS
    fighter_tables = ("builds", "monsters")
    largest_team = MAX_PARTY

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        self.encounters = _in_play(content, "encounters")
        self.chapters = _in_play(content, "chapters")
        super().__init__(game, content, players, problems)
        self.doubts += check_content(content, problems)

    @cached_property
    def packer(self) -> Packer:
        return Packer(self.content)

    @property
    def builds(self) -> list[Fighter]:
        return [row.card for row in self.roster.values() if row.spec.kind == "build"]

    def _heroes(self) -> list[str]:
        """List the ids from which a party is made: the builds, or with none the monsters."""
        return [who for who, row in self.roster.items() if row.spec.kind == "build"] or list(self.roster)

    def default_team(self, p: int) -> str:
        """The first four builds, against the first encounter or else against their like."""
        return next(iter(self.encounters)) if p and self.encounters else "+".join(self._heroes()[:_USUAL_PARTY])

    def nameable(self) -> list[str]:
        return [*self.roster, *self.encounters, *self.chapters]

    def _fights_of(self, player: Player) -> list[list[str]]:
        """List, for each fight, the fighters and encounters that he named."""
        named = super().members(player)
        if len(named) > 1 or named[0] not in self.chapters:
            return [named]
        chapter = self.chapters[named[0]]
        return [[who] for who in chapter.encounters if who in self.encounters] if chapter else []

    def _spelt_out(self, named: Sequence[str]) -> list[str]:
        def monsters(who: str) -> list[str]:
            return [one for one in getattr(self.encounters[who], "monsters", ()) if one in self.roster]

        return [one for who in named for one in (monsters(who) if who in self.encounters else [who])]

    def members(self, player: Player) -> list[str]:
        """List the fighters of his first fight."""
        return [who for named in self._fights_of(player)[:1] for who in self._spelt_out(named)]

    def wave_of(self, named: Sequence[str]) -> Wave:
        encounters = [self.encounters[who] for who in named if self.encounters.get(who)]
        name = encounters[0].name if len(named) == 1 and encounters else "+".join(named)
        return Wave(name, self.cards_of(self._spelt_out(named)), next((e.start for e in encounters if e.start), ""))

    @property
    def waves(self) -> list[Wave]:
        """An encounter keeps its start, whichever player it is."""
        start = self.wave_of(self._fights_of(self.players[0])[0]).start
        waves = map(self.wave_of, self._fights_of(self.players[1]))
        return [Wave(wave.name, wave.fighters, wave.start or start) for wave in waves]

    def moves_of(self, p: int) -> set[int]:
        """Return the numbers of the moves that a player's fighters have, in any of his fights."""
        fighters = cast_of((), self.waves) if p else self.sides[0].fighters
        return {move for fighter in fighters for move, _ in self.packer.known_by(fighter)}

    def check_seating(self, problems: Problems) -> None:
        earlier = len(problems)
        for p, player in enumerate(self.players):
            named = super().members(player)
            chapter = next((who for who in named if who in self.chapters), None)
            if chapter and (p != 1 or len(named) > 1):
                problems.add(player.place, f"{quoted(chapter)} is a chapter. Name it by itself, as the second player.")
        if len(problems) == earlier:
            super().check_seating(problems)
        if not problems:
            for player in self.players:
                if not all(self.wave_of(named).fighters for named in self._fights_of(player) or [[]]):
                    problems.add(player.place, "one of its fights has no fighter with any copies. Give one some.")

    def pack_scripts(self) -> Any:
        states = self.packer.pack_rules()
        s = Packing(states)
        self.packer.pack_cast(s, self.sides[0].fighters, self.waves)
        pack_bots(s, self.sides)
        return states

    def inputs(self) -> Inputs:
        names = [move.id + (f" ({move.form})" if "potion" in move.form else "") for move in self.packer.moves]
        return Inputs(NAMES, Part("uprising.inputs", describe), [number_of(name) for name in names])

    def training_lineups(self, rng: Random) -> list[list[str]]:
        """The usual party and others drawn by lot, against their like, each encounter and each chapter."""
        builds = sorted(self._heroes())
        usual = self.default_team(0)
        foes = [*sorted(self.encounters), *sorted(self.chapters)]
        drawn = ["+".join(rng.sample(builds, min(len(builds), _USUAL_PARTY))) for _ in range(2 * _TRAINING_PARTIES)]
        lineups = [[usual, usual]] * (_TRAINING_PARTIES // 3) + [[party, party] for party in drawn[:_TRAINING_PARTIES]]
        lineups += [[usual, foe] for foe in foes[:_TRAINING_PARTIES]]
        return lineups + [[party, foe] for party, foe in zip(drawn, foes * _TRAINING_PARTIES, strict=False)]

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        return {
            **dict.fromkeys(("used", "aimed", "landed", "health_moved"), (2, len(self.packer.moves))),
            **dict.fromkeys(("fights_fought", "fights_won"), (len(self.waves),)),
            **dict.fromkeys(("fights_seen", "curves"), (CURVE_ROUNDS + 1,)),
            "counts": (2,),
        }

    def signs(self, totals: Totals) -> dict[Any, int]:
        """How often each spell and skill that a side has was used, in any form."""
        signs = Counter[Any]()
        for p, used in enumerate(totals.tallies["used"]):
            had = self.moves_of(p)
            for m, move in enumerate(self.packer.moves):
                if move.form != "action" and (m in had or used[m]):
                    signs[move.id] += int(used[m])
        return signs

    def play_warnings(self, signs: Mapping[Any, int]) -> list[str]:
        idle = ", ".join(move for move, uses in signs.items() if not uses)
        return [f"These were never used, so these games say nothing about them: {idle}."] if idle else []

    def questions(self, tables: Tables) -> list[Question]:
        rows = tables[SPREADING].to_dict("records") if SPREADING in tables else []
        return [
            Question(
                row["gain"],
                "Taking several targets decides fights, by the author's own rule.",
                f"If {row['player']} alone could take only one target, he would win {row['before']:.1%} of the games "
                f"and not {row['after']:.1%}. U11 takes {self.content.settings.doubling_penalty} from the dice for "
                "twice the targets, which costs far less than it brings. The setting is `doubling_penalty`.",
            )
            for row in sorted(rows, key=lambda row: -row["gain"])[:1]
            if row["low"] > _DECISIVE
        ]

    def unused(self, totals: Totals) -> set[str]:
        moves = self.packer.moves
        had = {moves[move].id for move in self.moves_of(0)}
        return had - {move.id for move, uses in zip(moves, totals.tallies["used"][0], strict=True) if uses}

    def opponents(self) -> list[str]:
        if split_spec(self.players[1].spec)[0]:
            return []
        return [who for who in self.encounters if self.wave_of([who]).fighters]

    def trials(self) -> list[Trial]:
        """The foes stay as they are. A spell is the only one of its colour that player 1's casters know."""
        trials = self.trials_in_team(self.builds, "build")
        party, foes = self.lineup()
        spells = [row.card for row in self.content.rows_of("spells") if row.card.copies]
        for magic in MAGICS:
            if not any(getattr(one, magic) for one in party):
                continue
            alike = {spell.id.casefold(): spell for spell in spells if spell.magic == magic}
            for who, spell in alike.items():
                team = tuple(_taught(one, who, alike) for one in party)
                trials.append(Trial((spell,), magic.replace("_magic", " spell"), (((team, foes), 0),)))
        return trials

    def ideas(self) -> Ideas:
        return Ideas(IDEAS, scores=("foe",))

    def refit(self, rng: Random) -> dict[str, str]:
        build = self.sides[0].fighters[0]
        first_named = super().members(self.players[0])[0]
        if self.roster[build.id.casefold()].spec.kind != "build" or first_named in self.encounters:
            return {}
        spells = [row.card for row in self.content.rows_of("spells")]
        skills = {row.card.id.casefold(): row.card for row in self.content.rows_of("skills")}
        open_skills = [name for name, skill in skills.items() if skill.copies or name in dict(build.skills)]
        return refitted(build, spells, open_skills, self.content.settings, rng)

    def narrator(self) -> Narrator:
        return Narrator(self.sides[0].fighters, self.waves, self.packer.moves, [one.name for one in self.players])

    def presenter(self) -> UprisingPresenter:
        return UprisingPresenter(self.sides[0].fighters, self.waves, self.packer.moves)
