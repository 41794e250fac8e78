"""Scripted qi bouts. Fighters are plain junior hunters unless a test says otherwise; `a` initiates."""

from sim.loading.prepare import prepare
from tests.bundled_games.scripted import Scripted, specs, write_fighters

ATTACK, DEFEND = "always-attack", "always-defend"
FLEE, CONCEDE, AREA = 'declare = ["flee"]', 'declare = ["concede"]', 'declare = ["area", "defend"]'
SENIOR = {"rank": "senior"}
# Two attacks: a's die comes first, whoever declared first.
A_HITS, B_HITS, TIE = [6, 1], [1, 6], [3, 3]


def match_of(bots=(ATTACK, ATTACK), teams=("a", "b"), rules=None, **fighters):
    named = {key: fighters.get(key, {}) for team in teams for key in team.split("+")}
    deck = write_fighters(named, kind="hunter", rank="junior", attack=0, defence=0)
    return prepare("qi", deck, rules, specs(teams, bots))


class Bout(Scripted):
    def round(self, dice, **options):
        """Up to the start of the next round, with its order settled."""
        number = max(self.s.round_number, 1)
        return self.play(dice, lambda s: s.round_number > number, **options)

    @property
    def scores(self):
        return " ".join(f"{a}:{b}" for a, b in zip(self.each("score"), self.each("against"), strict=True))

    def damage(self, side):
        """(level, whether it is bodily) of a side's only fighter."""
        ((level,), (bodily,)) = self.s.damage[side].nonzero()
        return ("unharmed", "minimal", "significant", "light")[level], bool(bodily)


def bout(*args, **options):
    return Bout(match_of(*args, **options))
