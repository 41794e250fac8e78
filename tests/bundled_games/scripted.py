"""A game with explorable rules, played on its rules kernel with scripted dice."""

import csv
from pathlib import Path

from sim.bots.solving.steps import COIN, TABLE
from sim.compile.layout import blank
from tests.helpers import write_strategy

YES, NO = 1, 100  # For a percentage.
_SPARE = [1] * 60


def write_fighters(fighters, table="fighters", **defaults):
    rows = [{"id": key, "name": key.upper(), **defaults, **columns} for key, columns in fighters.items()]
    Path("deck").mkdir(exist_ok=True)
    with Path(f"deck/{table}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return "deck"


def load_script(s, stream, script):
    s.script[stream, : len(script)], s.script_length[stream], s.script_read[stream] = script, len(script), 0


def specs(teams, bots):
    """A bot is a strategy's name or text."""
    files = [write_strategy(bot, f"bot{p}") if "=" in bot else bot for p, bot in enumerate(bots)]
    return [f"{team}:{file}" for team, file in zip(teams, files, strict=True)]


class Scripted:
    def __init__(self, match):
        self.match, self.states = match, match.pack_rules(match.sides)
        self.s, self._outcomes = self.states[0], blank(match.rules.outcome)
        self.s.stepping = self.s.scripted = True

    def play(self, dice, until=lambda s: False, coin=()):
        """Step until the game ends or `until` holds. Exactly these dice must be rolled."""
        s = self.s
        for stream, script in ((TABLE, [*dice, *_SPARE]), (COIN, coin)):
            load_script(s, stream, script)
        while True:
            s.log_count = 0
            self.match.rules.compiled()(self.states, self._outcomes, 0)
            if s.over or until(s):
                break
        assert s.script_read[TABLE] == len(dice)
        return self

    @property
    def result(self):
        return (self.match.game.endings[self.s.ending], self.s.winner) if self.s.over else None
