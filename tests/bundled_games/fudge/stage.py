"""A conflict on the real kernel, with scripted dice."""

from itertools import product

from sim.bots.solving.steps import TABLE
from sim.compile.layout import blank
from sim.loading.prepare import prepare
from tests.bundled_games.scripted import load_script, specs, write_fighters

ATTACK, DEFEND, RESCUE = (f'action = ["{action}"]' for action in ("attack", "defend", "rescue"))
_TOTALS = [sum(faces) for faces in product((-1, 0, 1), repeat=4)]


def write_sides(sides):
    """Unless they say otherwise, sides are Fair, and act in the order given."""
    rows = {key: {"initiative": i, **columns} for i, (key, columns) in enumerate(sides.items())}
    return write_fighters(rows, "sides", level=0, standing=0)


class Stage:
    def __init__(self, teams=("a", "b"), bots=("balanced",), set=None, opening=(), **sides):
        ids = [who for team in teams for who in team.split("+")]
        cards = write_sides({who: sides.get(who, {}) for who in ids})
        self.match = prepare("fudge", cards, set, specs(teams, [*bots, *["balanced"] * (len(teams) - len(bots))]))
        self.states, self._outcomes = self.match.pack(), blank(self.match.machine.outcome)
        self.s, self._count = self.states[0], len(ids)
        self.s.stepping = self.s.scripted = True
        self.step(*opening)

    def step(self, *faces):
        """Exactly these must be rolled."""
        load_script(self.s, TABLE, [*faces, 1])
        self.match.machine.compiled()(self.states, self._outcomes, 0)
        assert self.s.script_read[TABLE] == len(faces)
        return self

    def play(self, *totals, will=()):
        """An action for each total of the dice. Will rolls follow the last."""
        for i, total in enumerate(totals, 1):
            self.step(*map(rolled, (total, *will * (i == len(totals)))))
        return self

    def __getattr__(self, field):
        return self.s[field][: self._count].tolist()

    @property
    def result(self):
        return (self.match.game.endings[self.s.ending], self.s.winner, self.s.rounds) if self.s.over else None


def rolled(total):
    return _TOTALS.index(total) + 1
