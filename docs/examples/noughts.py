"""Noughts and crosses: the first to get three in a row wins. Player 1 has the crosses."""

from sim.kit import array, decide, say, tie, win

MARKS = ("X", "O")
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
ROWS, COLUMNS = ("top", "middle", "bottom"), ("left", "centre", "right")


class State:
    board = array(3, 3)


def start(s):
    s.board[:] = "."


def turn(s, p):
    cells = s.board.ravel()
    free = [cell for cell in range(9) if cells[cell] == "."]
    cell = decide(s, p, free)
    cells[cell] = MARKS[p]
    say(f"marks the {move_label(s, p, cell)}")
    for a, b, c in LINES:
        if cells[a] == cells[b] == cells[c] == MARKS[p]:
            win(s, p)
    if len(free) == 1:
        tie(s)


def move_label(s, p, cell):
    return f"{ROWS[cell // 3]} {COLUMNS[cell % 3]}"
