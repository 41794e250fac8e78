"""Four in a row: drop a disc into a column. The first to line up four wins. Player 1 has the crosses."""

from sim.kit import array, bot, decide, pick, say, tie, win

ROWS, COLUMNS = 6, 7
MARKS = ("X", "O")


class State:
    board = array(ROWS, COLUMNS)


def start(s):
    s.board[:] = "."


def lowest_free(s, column):
    row = ROWS - 1
    while s.board[row, column] != ".":
        row -= 1
    return row


def makes_four(s, column, mark):
    row = lowest_free(s, column)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        length = 1
        for way in (1, -1):
            y, x = row + way * down, column + way * right
            while 0 <= y < ROWS and 0 <= x < COLUMNS and s.board[y, x] == mark:
                length, y, x = length + 1, y + way * down, x + way * right
        if length >= 4:
            return True
    return False


def turn(s, p):
    column = decide(s, p, [column for column in range(COLUMNS) if s.board[0, column] == "."])
    say(f"drops a disc into column {column + 1}")
    if makes_four(s, column, MARKS[p]):
        win(s, p)
    s.board[lowest_free(s, column), column] = MARKS[p]
    if all(mark != "." for mark in s.board[0]):
        tie(s)


def move_label(s, p, column):
    return f"column {column + 1}"


@bot
def win_or_block(s, p, moves):
    """Makes four if it can, or else stops the other's four, or else drops anywhere."""
    for mark in (MARKS[p], MARKS[1 - p]):
        for column in moves:
            if makes_four(s, column, mark):
                return column
    return moves[pick(s, len(moves))]
