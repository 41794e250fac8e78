"""What one more point of each stat is worth.

All the stats move at once: every other card gets a point more and the rest a point less, and then the reverse on the
same deals. Each stat has its own pattern of signs, so that a regression tells them apart.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.lineups import half_points
from sim.base.errors import BadInput, refusal
from sim.base.statistics import Z95, paired
from sim.contract.capabilities import FieldsTeams, teams_of
from sim.contract.design import Stat
from sim.contract.game import Match
from sim.contract.totals import has_won
from sim.loading.matches import varied
from sim.running.sampler import Sampler, blocks
from sim.sheets.cell_types import kind_of
from sim.sheets.rows.tables import Row

Worth = tuple[float, float, float]  # With its 95% interval.
_Field = tuple[str, str]  # A table and its column.
_AT_ONCE = 16


def _can_edit(match: Match, row: Row, field: _Field) -> bool:
    """A cell that is blank, or holds a word, has no point to add to."""
    if row.spec.name != field[0] or not row.card.copies:
        return False
    is_locked = match.game.design.heeds_locks and field[1] in row.card.locked
    return not is_locked and isinstance(getattr(row.card, field[1]), int)


def _arms(match: Match, fields: Sequence[_Field], signs: np.ndarray) -> tuple[list[Match], Any]:
    """Two matches, in which each number is moved by its sign and against it; and how far apart they are, by row."""
    arms, apart = ({}, {}), np.zeros((len(signs) + 1, len(fields)), np.int64)  # type: ignore[var-annotated]
    for i, j in zip(*np.nonzero(signs), strict=True):
        row = match.content.rows[i]
        name = fields[j][1]
        value = getattr(row.card, name)
        kind = kind_of(row.spec.model, name)
        ends = value + (value < kind.high), value - (value > max(kind.low, 0))
        for arm, end in zip(arms, ends[:: signs[i, j]], strict=True):
            arm[f"{row.card.id}.{name}"] = str(end)
        apart[i, j] = signs[i, j] * (ends[0] - ends[1])
    return [varied(match, arm) for arm in arms], apart


def _slopes(match: Match, sampler: Sampler, fields: Sequence[_Field], games: int) -> tuple[Any, Any]:
    """With their covariance. All the fields move at once, by signs that a Hadamard matrix keeps apart."""
    from scipy.linalg import hadamard

    signs = np.zeros((len(match.content.rows), len(fields)), np.int64)
    players = len(match.players)
    for j, field in enumerate(fields):
        rows = [i for i, row in enumerate(match.content.rows) if _can_edit(match, row, field)]
        signs[np.random.default_rng(j).permutation(rows).astype(int), j] = 1 - 2 * (np.arange(len(rows)) % 2)
    designs = hadamard(1 << (len(fields) - 1).bit_length())[:, : len(fields)]
    each = -(-games // len(designs)) * bool(signs.any())
    normal = np.zeros((len(fields),) * 2)
    pull = np.zeros(len(fields))
    moments = np.zeros((len(fields),) * 2)
    for number, design in enumerate(designs if each else ()):
        matches, apart = _arms(match, fields, signs * design)
        for block in blocks(range(number * each, (number + 1) * each)):
            first, second = (sampler.outcomes(one, block) for one in matches)
            held: Any = sum(apart[rows] for rows in np.moveaxis(first["opening"][:, :players], 2, 0))
            if len(set(teams_of(match))) == 1:
                ahead = held.sum(axis=1, keepdims=True).astype(float)
            else:
                ahead = (players * held - held.sum(axis=1, keepdims=True)) / (players - 1)
            won = has_won(first, ahead.shape[1]).astype(float) - has_won(second, ahead.shape[1])
            flat = ahead.reshape(-1, len(fields))
            by_game = (ahead * won[:, :, None]).sum(axis=1)
            normal = normal + flat.T @ flat
            pull = pull + by_game.sum(axis=0)
            moments = moments + by_game.T @ by_game
    inverse = np.linalg.pinv(normal)
    is_known = normal.diagonal() > 0
    return np.where(is_known, inverse @ pull, np.nan), inverse @ moments @ inverse


def _when_dealt(match: Match, sampler: Sampler, stats: Sequence[Stat], games: int) -> list[Worth]:
    fields = list(dict.fromkeys((stat.table, name) for stat in stats for name in stat.columns))
    slopes = np.zeros(len(fields))
    covariance = np.zeros((len(fields),) * 2)
    for part in (slice(start, start + _AT_ONCE) for start in range(0, len(fields), _AT_ONCE)):
        slopes[part], covariance[part, part] = _slopes(match, sampler, fields[part], games)
    worths = []
    for own in ([fields.index((stat.table, name)) for name in stat.columns] for stat in stats):
        gain = slopes[own].sum()
        margin = Z95 * max(covariance[np.ix_(own, own)].sum(), 0) ** 0.5
        worths.append((gain, gain - margin, gain + margin))
    return worths


def _when_fielded(match: Match, sampler: Sampler, stat: Stat, games: int) -> Worth:
    """Half the way from a point less to a point more, for all of player 1's fighters, and shared among them."""
    assert isinstance(match, FieldsTeams)
    team, *others = match.lineup()
    least = 0 if stat.table in match.game.design.budgeted else -np.inf

    def shifted(step: int) -> Any:
        updates = [{name: max(getattr(card, name) + step, least) for name in stat.columns} for card in team]
        return tuple(card.model_copy(update=update) for card, update in zip(team, updates, strict=True))

    down = shifted(-1)
    up = shifted(1)
    points = sum(getattr(a, stat.columns[0]) - getattr(b, stat.columns[0]) for a, b in zip(up, down, strict=True))
    matches = [match.fielding((one, *others)) for one in (down, up)]
    total = 0
    squares = 0
    for block in blocks(range(games)):
        worse, better = (half_points(sampler.outcomes(one, block)["winner"], 0) for one in matches)
        total = total + int((better - worse).sum())
        squares = squares + int(((better - worse) ** 2).sum())
    worth, low, high = (value / (2 * points) for value in paired(total, squares, games))
    return worth, low, high


def _worths(match: Match, sampler: Sampler, stats: Sequence[Stat], games: int) -> list[Worth]:
    if match.game.design.dealt:
        return _when_dealt(match, sampler, stats, 4 * games)
    # The first is the unit, so it gets more games.
    return [_when_fielded(match, sampler, stat, games * (1 if i else 4)) for i, stat in enumerate(stats)]


def stat_table(
    match: Match, sampler: Sampler, stats: Sequence[Stat], games: int, warnings: list[str] | None = None
) -> pd.DataFrame:
    """With `warnings`, a stat whose edits the game refuses is left out."""
    columns = ["stat", "gain", "low", "high"]
    try:
        worths = _worths(match, sampler, stats, games)
        return pd.DataFrame([(stat.name, *one) for stat, one in zip(stats, worths, strict=True)], columns=columns)
    except BadInput as error:
        if len(stats) > 1:  # One at a time, to see which it is.
            tables = [stat_table(match, sampler, [stat], games, warnings) for stat in stats]
            return pd.DataFrame([row for table in tables for row in table.to_numpy().tolist()], columns=columns)
        (stat,) = stats
        ours = f"To see what a point of {stat.name} is worth, Brawlsim raised and lowered it by 1 on the cards."
        fix = f"If it must keep its values, write {stat.columns[0]} in a column `locked` of those cards."
        if warnings is None:
            raise refusal(stat.table, f"{ours} The game does not play that way. {fix} It said: {error}") from None
        warnings.append(f"{ours} The game does not play that way, so it is left out. {fix} It said: {error}")
        return pd.DataFrame(columns=columns)
