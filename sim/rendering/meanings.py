"""What the columns mean that many tables have."""

import re

from sim.contract.sections import Column

_BY_LABEL = {
    "95% interval": "The range in which the true figure very likely lies. More games narrow it.",
    "Corrected interval": "The range in which the true effect very likely lies, widened to hold for all rows at once.",
    "After": "The figure with the change.",
    "Against": "The opponent.",
    "Before": "The figure without the change.",
    "Card": "The card's name.",
    "Count": "How often it happened.",
    "Dealt": "How often a player was dealt it at the start.",
    "Effect": "What it does to the chance of winning, in points. From 25% to 27% is +2 points.",
    "Ending": "The way in which the game ended.",
    "Entrant": "The strategy or the fighter that is measured.",
    "Gain": "What it adds to the chance of winning, in points. From 25% to 27% is +2 points.",
    "Game": "The game's number, to give to replay.",
    "Games": "How many games.",
    "Games running": "The games that reached this round.",
    "Kind": "The kind of card.",
    "Mean": "The average.",
    "Median": "The middle value: half are lower, and half are higher.",
    "Name": "The name that it has in the cards.",
    "Player": "The player, by his seat.",
    "Round": "The round of the game.",
    "Rounds": "How many rounds the game lasted.",
    "Score": "The share of games that it wins. A game that nobody wins counts as an even share of a win.",
    "Share": "Its share of all.",
    "Side": "The side that is counted.",
    "Stat": "The number on the cards that is raised by one.",
    "Strategy": "The bot that plays.",
    "Value": "The figure that was measured.",
    "Verdict": "Strong or weak: clearly outside the fair band. Fair: clearly within it. Unclear: it takes more games "
    "to tell. Dead: hardly better than a blank, or seldom taken. Untested: the bots never used it. "
    "Staple: the game is meant to be built on it.",
    "What": "What is measured.",
    "Win rate": "The share of games that were won.",
    "Wins": "How many games were won.",
    "With": "The chance of winning with it.",
    "Without": "The chance of winning without it.",
}
_IN_POINTS = ("points", "margins")


def column_heading(column: Column) -> str:
    """Return its label in plain words, with its unit where the cells do not show one."""
    label = re.sub(r"^(95%|Corrected) interval", "Likely range", column.label)
    return f"{label} (games in 100)" if column.style in _IN_POINTS and label == column.label else label


def column_meaning(column: Column) -> str:
    return column.about or _BY_LABEL.get(column.label, "")
