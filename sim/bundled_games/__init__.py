"""The games. To register one, add its folder's name here; the folder's `game.py` defines `GAME`."""

NAMES = ("brawl", "pillar", "qi", "fudge", "uprising")
