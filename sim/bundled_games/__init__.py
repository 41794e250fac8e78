"""The games. To register one, add its folder's name here; the folder's `game.py` defines `GAME`."""

NAMES = ("brawl", "pillar", "qi", "fudge", "uprising")
OF_THE_KIT = ("pillar", "qi", "fudge")  # The rules of each are a designer's file, which `init --from` copies.
