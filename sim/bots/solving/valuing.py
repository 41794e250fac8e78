"""Best play, by value iteration. A choice that two make at once is a matrix game, as in Shapley (1953)."""

from sim.bots.solving.layout import BARRED, CHANCE, DONE, END, MAX_MIXED, MORE, Graph
from sim.compile.jit import routine, rule

_MOST_SWEEPS = 10_000
_SETTLED = 1e-14
_EQUAL = 1e-12
_SHIFT = 2.0  # It makes every payoff positive.


@rule
def _width(g: Graph, node: int) -> int:
    return g.edges_from[node + 1] - g.edges_from[node]


@rule
def _after(g: Graph, node: int, way: int) -> int:
    return g.edges[g.edges_from[node] + way] >> 1


@rule
def _is_at_once(g: Graph, node: int) -> bool:
    """Say whether the other side chooses next, and cannot tell which move was made here."""
    first = _after(g, node, 0)
    is_blind = g.chooser[first] >= 0 and g.sign[g.chooser[first]] != g.sign[g.chooser[node]]
    for way in range(1, _width(g, node)):
        other = _after(g, node, way)
        is_blind &= g.chooser[other] == g.chooser[first] and g.situation[other] == g.situation[first]
    return is_blind and max(_width(g, node), _width(g, first)) <= MAX_MIXED


@rule
def _pivot(g: Graph, rows: int, columns: int, row: int, column: int) -> None:
    pivot = g.tableau[row, column]
    for i in range(rows + 1):
        if i != row:
            factor = g.tableau[i, column] / pivot
            for j in range(columns + 1):
                g.tableau[i, j] -= factor * g.tableau[row, j]
            g.tableau[i, column] = -factor
    for j in range(columns + 1):
        g.tableau[row, j] /= pivot
    g.tableau[row, column] = 1 / pivot
    label = g.labels[0, row]
    g.labels[0, row] = g.labels[1, column]
    g.labels[1, column] = label


@rule
def _simplex(g: Graph, rows: int, columns: int) -> None:
    """Pivot by Bland's rule until the tableau is optimal. The labels of the columns' moves follow those of the rows."""
    while True:
        column = -1
        for j in range(columns):
            if g.tableau[rows, j] < -_EQUAL and (column < 0 or g.labels[1, j] < g.labels[1, column]):
                column = j
        if column < 0:
            return
        row = -1
        least = 0.0
        for i in range(rows):
            if g.tableau[i, column] > _EQUAL:
                ratio = g.tableau[i, columns] / g.tableau[i, column]
                if row < 0 or ratio < least - _EQUAL or (ratio <= least + _EQUAL and g.labels[0, i] < g.labels[0, row]):
                    row = i
                    least = ratio
        _pivot(g, rows, columns, row, column)


@routine
def _mix(g: Graph, node: int) -> float:
    """Give both sides' moves their chances in the equilibrium, and return its value to this node's chooser."""
    rows = _width(g, node)
    columns = _width(g, _after(g, node, 0))
    for j in range(columns + 1):
        for i in range(rows):
            worth = g.value[_after(g, _after(g, node, i), j)] * g.sign[g.chooser[node]] if j < columns else 1 - _SHIFT
            g.tableau[i, j] = worth + _SHIFT
        g.tableau[rows, j] = -1.0 if j < columns else 0.0
    for i in range(rows):
        g.labels[0, i] = i
    for j in range(columns):
        g.labels[1, j] = rows + j
    _simplex(g, rows, columns)
    total = g.tableau[rows, columns]
    for i in range(rows):
        reply = _after(g, node, i)
        g.is_mixed[reply] = 1
        g.weight[g.edges_from[node] + i] = 0
        for j in range(columns):
            g.weight[g.edges_from[reply] + j] = 0
        for k in range(rows):
            if g.labels[0, k] >= rows:
                g.weight[g.edges_from[reply] + g.labels[0, k] - rows] = max(g.tableau[k, columns] / total, 0.0)
    for j in range(columns):
        if g.labels[1, j] < rows:
            g.weight[g.edges_from[node] + g.labels[1, j]] = max(g.tableau[rows, j] / total, 0.0)
    return 1 / total - _SHIFT


@rule
def _choose(g: Graph, node: int) -> float:
    """Give the best move all the chance, and return its value to the chooser. Of equal moves, the first stands."""
    worth = -2.0
    best = 0
    for e in range(g.edges_from[node], g.edges_from[node + 1]):
        if g.weight[e] != BARRED:
            g.weight[e] = 0
            value = g.value[g.edges[e] >> 1] * g.sign[g.chooser[node]]
            if value > worth + _EQUAL:
                worth = value
                best = e
    g.weight[best] = 1
    return worth


@rule
def _revalue(g: Graph, node: int) -> float:
    """Return how much its value moved."""
    chooser = g.chooser[node]
    if chooser == END:
        return 0.0
    worth = 0.0
    if chooser == CHANCE or g.is_mixed[node]:
        for e in range(g.edges_from[node], g.edges_from[node + 1]):
            worth += g.weight[e] * g.value[g.edges[e] >> 1]
    else:
        own = _mix(g, node) if g.mixes and _is_at_once(g, node) else _choose(g, node)
        worth = own * g.sign[chooser] * g.discount
    moved = abs(worth - g.value[node])
    g.value[node] = worth
    return moved


@rule
def solve(g: Graph) -> int:
    """Sweep each group until it has settled. It is done when a whole pass changes nothing."""
    start = 0
    status = DONE
    while start < g.node_count:
        end = start + 1
        while end < g.node_count and g.group[g.order[end]] == g.group[g.order[start]]:
            end += 1
        for _ in range(_MOST_SWEEPS):
            moved = 0.0
            for at in range(start, end):
                moved = max(moved, _revalue(g, g.order[at]))
            if moved > 1e3 * _SETTLED:
                status = MORE
            if moved <= _SETTLED or end == start + 1:
                break
        start = end
    return status
