"""A fight on the real kernel, a turn at a time, with scripted dice. `+` is a 7 and `-` a 6."""

import shutil
from pathlib import Path

from sim.base.errors import Problems
from sim.bundled_games.uprising.kernel.codes import FATE, TABLE, VIRTUE, Count
from sim.bundled_games.uprising.narration import CONDITION_NAMES
from sim.bundled_games.uprising.strategy import LISTS, pack_bots
from sim.compile.layout import blank
from sim.contract.teams import Side
from sim.frontend.languages.strategies import read_strategy
from sim.frontend.languages.strategy_grammar import parse
from sim.loading.prepare import prepare
from sim.sheets.formats.toml_file import TomlFile
from tests.bundled_games.scripted import load_script, write_fighters
from tests.helpers import ROOT

# Health 24, and one die for everything.
PLAIN = {"melee": 1, "physical_defence": 1, "magic_defence": 1, "vitality": 5, "initiative": 1}


def write_cards(fighters, encounters="", chapters=""):
    """The fighters are monsters, whom the 27 points do not bind. Spells, skills and elements are the bundled ones."""
    shutil.copytree(ROOT / "cards" / "uprising", "deck", dirs_exist_ok=True)
    Path("deck/rules.toml").write_text("status_margin = 1\n")  # The tests have the rulebook's numbers.
    Path("deck/encounters.csv").write_text(f"id,name,monsters,start\n{encounters}")
    Path("deck/chapters.csv").write_text(f"id,name,encounters\n{chapters}")
    return write_fighters(fighters, "monsters", **PLAIN)


def mage(spells, magic=1, **more):
    return {"white_magic": magic, "black_magic": magic, "spells": spells, **more}


class Stage:
    def __init__(self, teams="a x", set=None, encounters="", chapters="", **fighters):
        self.ids = teams.replace("+", " ").split()
        ids = [who for who in dict.fromkeys([*self.ids, *fighters]) if len(who) == 1]
        cards = write_cards({who: fighters.get(who, {}) for who in ids}, encounters, chapters)
        self.match = prepare("uprising", cards, set, [f"{team}:plain" for team in teams.split()])
        self.ids = [fighter.id for side in self.match.sides for fighter in side.fighters]
        self.states, self._outcomes = self.match.pack(), blank(self.match.machine.outcome)
        self.s = self.states[0]
        self.s.stepping = self.s.scripted = True
        self.step()

    def step(self, dice="", virtue="", fate=()):
        """Exactly these must be rolled. Spaces are for the reader."""
        scripts = {
            stream: [6 + (c == "+") for c in text if c != " "] for stream, text in ((TABLE, dice), (VIRTUE, virtue))
        }
        for stream, script in (*scripts.items(), (FATE, fate)):
            load_script(self.s, stream, [*script, *[1] * 99])
        self.match.machine.compiled()(self.states, self._outcomes, 0)
        assert self.s.script_read[[TABLE, VIRTUE, FATE]].tolist() == [*map(len, scripts.values()), len(fate)]
        return self

    def turn(self, who, action="attack", dice="", on="", virtue="", fate=(), **lists):
        """His turn, out of order, with these lines. He prefers the fighters named in `on`."""
        self.s.stats[: len(self.ids), 7] = [other in on for other in self.ids]  # Vitality has done its work.
        values = {"action": action, "foe": "target_vitality", "ally": "target_vitality", **lists}
        problems = Problems()
        strategy = read_strategy(TomlFile("", "", values), LISTS, parse, problems)
        problems.raise_any()
        pack_bots(self.s, [Side((), strategy)] * 2)
        self.s.turn, self.s.order[0] = 0, self.ids.index(who)
        return self.step(dice, virtue, fate)

    def idle(self, who, turns=1, **options):
        for _ in range(turns):
            self.turn(who, "defend_magic", **options)
        return self

    def of(self, who, field):
        return self.s[field][self.ids.index(who)].tolist()

    def health(self, who):
        return self.of(who, "health")

    def conditions(self, who):
        return {name for bit, name in enumerate(CONDITION_NAMES) if self.of(who, "conditions") >> bit & 1}

    def count(self, what, p=0):
        return self.s.counts[p, Count[what.upper()]]

    @property
    def result(self):
        return None if self.s.under_way else (self.match.game.endings[self.s.ending], self.s.winner)
