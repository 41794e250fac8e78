"""What a kernel writes down on request: the log that a story is told from, and the per-round records."""

from sim.compile.bits import rarely, store_word
from sim.compile.jit import routine, rule
from sim.core.state import MAX_LOG, BaseState

MARK = ("game", "round", "player", "fighter", "value")


@routine
def _write(s: BaseState, what: int, a: int, b: int, c: int, d: int) -> None:
    if s.log_count < MAX_LOG:
        s.log[s.log_count, 0] = what
        s.log[s.log_count, 1] = a
        s.log[s.log_count, 2] = b
        s.log[s.log_count, 3] = c
        s.log[s.log_count, 4] = d
    s.log_count += 1


@rule
def note(s: BaseState, what: int, a: int, b: int, c: int, d: int) -> None:
    if rarely(s.stepping):
        _write(s, what, a, b, c, d)


@routine
def _write_mark(s: BaseState, round_number: int, p: int, fighter: int, value: int) -> None:
    if s.mark_count < s.marks_room:
        for i, word in enumerate((s.game, round_number, p, fighter, value)):
            store_word(s.marks_at + 8 * (len(MARK) * s.mark_count + i), word)
    s.mark_count += 1


@rule
def mark(s: BaseState, round_number: int, p: int, fighter: int, value: int) -> None:
    """A row of the per-round records: where a player, or one of his fighters, stands at the end of a round."""
    if rarely(s.marks_at):
        _write_mark(s, round_number, p, fighter, value)
