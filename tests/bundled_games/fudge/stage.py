"""A conflict on the real kernel, with scripted dice."""

from sim.loading.prepare import prepare
from tests.bundled_games.scripted import Die, Scripted, specs, write_fighters

ATTACK, DEFEND, RESCUE = (f'action = ["{action}"]' for action in ("attack", "defend", "rescue"))


def write_sides(sides):
    """Unless they say otherwise, sides are Fair, and act in the order given."""
    rows = {key: {"initiative": i, **columns} for i, (key, columns) in enumerate(sides.items())}
    return write_fighters(rows, "sides", level=0, standing=0)


class Stage:
    def __init__(self, teams=("a", "b"), bots=("balanced",), set=None, opening=(), **sides):
        ids = [who for team in teams for who in team.split("+")]
        cards = write_sides({who: sides.get(who, {}) for who in ids})
        match = prepare("fudge", cards, set, specs(teams, [*bots, *["balanced"] * (len(teams) - len(bots))]))
        self._game = Scripted(match, opening)
        self.s = self._game.s
        self.step()  # It ends round 0, in which the sides are set out.

    def step(self, *dice):
        self._game.play(dice, lambda s: True)
        return self

    def play(self, *totals, will=()):
        """An action for each total of the dice. Will rolls follow the last."""
        for i, total in enumerate(totals, 1):
            self.step(*(die for one in (total, *will * (i == len(totals))) for die in rolled(one)))
        return self

    def __getattr__(self, field):
        return self._game.each(field)

    @property
    def result(self):
        return (*self._game.result, self.s.round_number) if self.s.over else None


def rolled(total):
    """Four Fudge dice, whose faces 1, 2 and 3 are minus, blank and plus."""
    return [Die(2 + (k < total) - (k < -total), 3) for k in range(4)]
