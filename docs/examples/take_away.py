"""Take-away: take 1, 3 or 4 stones from the heap. Whoever takes the last one wins."""

from sim.kit import decide, number, say, win


class State:
    left = number()


def start(s):
    s.left = 20


def turn(s, p):
    taken = decide(s, p, [n for n in (1, 3, 4) if n <= s.left])
    s.left -= taken
    say(f"takes {taken}, and leaves {s.left}")
    if s.left == 0:
        win(s, p)
