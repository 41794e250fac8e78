"""Listing a game's positions, by playing each turn from each of them in every way that it can go."""

from sim.bots.solving.layout import (
    CHANCE,
    DICE_WORDS,
    DONE,
    END,
    MAX_BYTES,
    MAX_EDGES,
    MAX_NODES,
    MAX_POSITIONS,
    MORE,
    RAISED,
    TOO_DEEP,
    TOO_LARGE,
    Graph,
)
from sim.compile.bits import call_kernel, load_fraction, load_word, mix, store_word, wrapping_add, wrapping_multiply
from sim.compile.jit import routine, rule
from sim.core.dice import MAX_BRANCHES, word_at

TURN_WORK = 30  # What a turn costs, beside the numbers of its position.
_TURNS_AT_ONCE = 200_000  # Between these, Ctrl-C is heard.
_FIRST_SLOTS = 1 << 10
_FACTOR = 0x2545F4914F6CDD1D
OVER, ROUND_CHANGE = range(2)  # A position's first numbers.


@rule
def _load(address: int, width: int) -> int:
    return (load_word(address) << (64 - 8 * width)) >> (64 - 8 * width)


@rule
def _store(address: int, width: int, value: int) -> None:
    kept = 0 if width == 8 else -1 << (8 * width)
    store_word(address, (load_word(address) & kept) | (value & ~kept))


@rule
def _new_node(g: Graph, chooser: int, width: int, owner: int) -> int:
    node = g.node_count
    g.chooser[node] = chooser
    g.owner[node] = owner
    g.edges_from[node] = g.edge_count
    g.node_count += 1
    g.edge_count += width
    g.edges_from[node + 1] = g.edge_count
    return node


@routine
def _double_slots(g: Graph) -> None:
    """The hash table grows with the graph, so that a small game touches little memory."""
    g.slot_mask = max(2 * g.slot_mask + 1, _FIRST_SLOTS - 1)
    for slot in range(g.slot_mask + 1):
        g.slots[slot] = 0
    for position in range(1, g.position_count):
        slot = g.hashes[position] & g.slot_mask
        while g.slots[slot]:
            slot = (slot + 1) & g.slot_mask
        g.slots[slot] = position


@rule
def _has_key(g: Graph, position: int, start: int, end: int) -> bool:
    known = g.key_from[position]
    same = g.key_from[position + 1] - known == end - start
    if same:
        for at in range(end - start):
            same &= g.keys[known + at] == g.keys[start + at]
    return same


@routine
def _position(g: Graph) -> int:
    """Return the position at which the record stands. If it is new, it is added."""
    start = g.key_from[g.position_count]
    end = start
    hashed = 0
    for k in range(g.number_count):
        value = _load(g.number_at[k], g.number_width[k])
        hashed = wrapping_multiply(wrapping_add(hashed, value), _FACTOR)
        while not -64 <= value < 64:
            g.keys[end] = (value & 127) | -128
            value >>= 7
            end += 1
        g.keys[end] = value & 127
        end += 1
    hashed = mix(hashed) & 0x7FFFFFFF
    slot = hashed & g.slot_mask
    while g.slots[slot]:
        if g.hashes[g.slots[slot]] == hashed and _has_key(g, g.slots[slot], start, end):
            return g.slots[slot]
        slot = (slot + 1) & g.slot_mask
    position = g.position_count
    g.slots[slot] = position
    g.hashes[position] = hashed
    g.position_node[position] = _new_node(g, END, 1, position)
    g.position_count += 1
    g.key_from[position + 1] = end
    if 2 * g.position_count > g.slot_mask:
        _double_slots(g)
    return position


@routine
def _unpack(g: Graph, position: int) -> None:
    """Put a position's numbers in `origin`."""
    at = g.key_from[position]
    for k in range(g.number_count):
        value = 0
        shift = 0
        if position:
            while g.keys[at] < 0:
                value |= (g.keys[at] & 127) << shift
                shift += 7
                at += 1
            value |= ((g.keys[at] << 57) >> 57) << shift
        g.origin[k] = value
        at += 1


@routine
def _stand_at_origin(g: Graph, has_begun: bool) -> None:
    store_word(g.round_at, 1 if has_begun else g.first_round)
    store_word(g.depth_at, 0)
    store_word(g.extra_turns_at, 0)
    _store(g.under_way_at, 1, int(has_begun))
    if has_begun:
        for k in range(g.number_count):
            _store(g.number_at[k], g.number_width[k], g.origin[k])


@rule
def _forget_gains(g: Graph) -> None:
    g.origin[ROUND_CHANGE] = 0
    for k in range(g.first_gain, g.number_count):
        g.origin[k] = 0


@rule
def _arrive(g: Graph, began_in: int) -> int:
    """Return the edge to where the turn that has just been played has led."""
    goes_on = _load(g.under_way_at, 1) != 0
    change = load_word(g.round_at) - began_in
    store_word(g.round_at, min(began_in + change, g.last_round))
    g.round_change = change if not goes_on or g.first_gain < g.number_count else 0
    return 2 * g.position_node[_position(g)] + (goes_on and change > 0)


@rule
def _add_way(g: Graph, shared: int, began_in: int) -> int:
    """Add the turn just played, whose first so many branches are nodes already. Returns that for the next way, or 0."""
    depth = load_word(g.depth_at)
    for level in range(shared, depth):
        node = _new_node(g, load_word(g.choosers_at + 8 * level) - 1, _load(g.widths_at + 2 * level, 2), g.listed)
        g.edges[g.trail[level]] = 2 * node
        g.trail[level + 1] = g.edges_from[node]
        if g.chooser[node] != CHANCE:
            g.situation[node] = load_word(g.situations_at + 8 * level)
    for level in range(depth):
        g.weight[g.trail[level + 1]] = load_fraction(g.chances_at + 8 * level)
        if load_word(g.choosers_at + 8 * level):
            g.move[g.trail[level + 1]] = load_word(g.moves_at + 8 * level)
            store_word(g.choosers_at + 8 * level, 0)
    g.edges[g.trail[depth]] = _arrive(g, began_in)
    for level in range(depth - 1, -1, -1):
        way = _load(g.path_at + 2 * level, 2) + 1
        if way < _load(g.widths_at + 2 * level, 2):
            _store(g.path_at + 2 * level, 2, way)
            g.trail[level + 1] += 1
            return level + 1
        _store(g.path_at + 2 * level, 2, 0)
    return 0


@rule
def _is_full(g: Graph) -> bool:
    has_no_room = g.node_count >= MAX_NODES - MAX_BRANCHES - 2 or g.edge_count > MAX_EDGES - (MAX_BRANCHES << 15)
    return has_no_room or g.position_count >= MAX_POSITIONS - 1 or g.key_from[g.position_count] >= MAX_BYTES


@rule
def _list_turn(g: Graph) -> int:
    """Add every way in which the turn can go from the next position."""
    node = g.position_node[g.listed]
    g.chooser[node] = CHANCE
    g.trail[0] = g.edges_from[node]
    g.weight[g.trail[0]] = 1
    if g.origin[ROUND_CHANGE]:
        _forget_gains(g)
        _stand_at_origin(g, True)
        g.edges[g.trail[0]] = 2 * g.position_node[_position(g)]
        return DONE
    shared = 0
    while not _is_full(g) and g.work <= g.most_work:
        _stand_at_origin(g, g.listed != 0)
        began_in = load_word(g.round_at)
        if call_kernel(g.kernel_at, g.record_at, g.outcome_at, 0):
            _stand_at_origin(g, g.listed != 0)
            return RAISED
        g.work += g.number_count + TURN_WORK + 4 * load_word(g.depth_at)
        shared = _add_way(g, shared, began_in)
        if shared == 0:
            return DONE
    return TOO_LARGE


@rule
def list_positions(g: Graph) -> int:
    """Go on listing. Unless that is `DONE` or has failed, it can go on again."""
    if g.position_count == 0:
        g.position_node[0] = _new_node(g, END, 1, 0)
        g.position_count = g.level_end = 1
        _double_slots(g)
    pause = g.work + _TURNS_AT_ONCE * (g.number_count + TURN_WORK)
    while g.listed < g.position_count:
        if g.listed == g.level_end:
            if g.level == g.most_levels:
                return TOO_DEEP
            g.level += 1
            g.level_end = g.position_count
        if g.work > pause:
            return MORE
        _unpack(g, g.listed)
        status = DONE if g.origin[OVER] else _list_turn(g)
        if status != DONE:
            return status
        g.listed += 1
    return DONE


@rule
def read_positions(g: Graph) -> int:
    """Write out the numbers of each position that is wanted."""
    for n in range(g.wanted_count):
        _unpack(g, load_word(g.wanted_at + 8 * n))
        for k in range(g.number_count):
            store_word(g.results_at + 8 * (n * g.number_count + k), g.origin[k])
    return DONE


@rule
def count_positions(g: Graph) -> int:
    """End a game in round 1 at each position that is wanted. It writes the outcome, and what some tallies gain.

    `result_room` is the size of an outcome.
    """
    for n in range(g.wanted_count):
        _unpack(g, load_word(g.wanted_at + 8 * n))
        g.origin[OVER] = 1
        _stand_at_origin(g, True)
        store_word(g.round_at, 1)
        for k in range(g.cell_count):
            store_word(load_word(g.cells_at + 8 * k), 0)
        if call_kernel(g.kernel_at, g.record_at, g.outcome_at + n * g.result_room, 0):
            return RAISED
        for k in range(g.cell_count):
            store_word(g.results_at + 8 * (n * g.cell_count + k), load_word(load_word(g.cells_at + 8 * k)))
    return DONE


@rule
def retrace_round(g: Graph) -> int:
    """Play a round from the first position that is wanted, with new dice each time, until it comes to the second.

    That gives each way there its right share. It leaves the dice's key in `game_key`, and the turns in `result_count`.
    """
    start = load_word(g.wanted_at)
    goal = g.position_node[load_word(g.wanted_at + 8)]
    _unpack(g, start)
    _forget_gains(g)
    for _ in range(_TURNS_AT_ONCE):
        g.game_key = mix(wrapping_add(g.game_key, _FACTOR))
        for k in range(DICE_WORDS):
            store_word(g.dice_at[k], word_at(g.game_key, k))
        store_word(g.turn_at, 0)
        _stand_at_origin(g, start != 0)
        began_in = load_word(g.round_at)
        g.result_count = 0
        while g.result_count == 0 or (_load(g.under_way_at, 1) and load_word(g.round_at) <= began_in):
            if call_kernel(g.kernel_at, g.record_at, g.outcome_at, g.game):
                return RAISED
            g.result_count += 1
        if _arrive(g, began_in) >> 1 == goal:
            return DONE
    return MORE
