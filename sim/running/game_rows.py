"""Per-game and per-round records, as polars frames."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.base.errors import refusal
from sim.contract.capabilities import DealsCards, HasTeams
from sim.contract.game import Match
from sim.contract.totals import has_won
from sim.core.log import MARK
from sim.running.runner import Chunk

if TYPE_CHECKING:
    from polars import DataFrame


def check_kinds(match: Match, kinds: Sequence[str]) -> None:
    if "rounds" in kinds and not match.game.design.curve:
        raise refusal("--records", f"{match.game.name} keeps no count from round to round. Ask for games.")


def frame_of(match: Match, kind: str, chunks: Sequence[Chunk]) -> "DataFrame":
    import polars as pl

    return pl.DataFrame(_games(match, chunks) if kind == "games" else _rounds(match, chunks))


def _games(match: Match, chunks: Sequence[Chunk]) -> dict[str, Any]:
    import polars as pl

    outcomes = np.concatenate([np.asarray(chunk.outcomes) for chunk in chunks])
    names = [name for name in outcomes.dtype.names or () if outcomes[name].ndim == 1 and not name.startswith("_")]
    columns = {
        "game": chunks[0].first + np.arange(len(outcomes)),
        **{name: np.ascontiguousarray(outcomes[name]) for name in names},
        "winner": _players(match, outcomes["winner"]),
        "ending": _labelled(outcomes["ending"], match.game.endings),
    }
    if isinstance(match, HasTeams) and match.shares_wins:
        won = has_won(outcomes, len(match.players))
        columns |= {f"player_{p + 1}_won": won[:, p] for p in range(len(match.players))}
    for measure in match.game.design.measures_for(len(match.players)):
        if measure.spread and measure.per:
            missing = np.flatnonzero(outcomes[measure.per] == 0)
            columns[measure.name.replace(".", "_")] = pl.Series(outcomes[measure.of].copy()).scatter(missing, None)
    ids = [row.card.id for row in match.content.rows]
    places = match.opening_places() if isinstance(match, DealsCards) else range(0)
    for p, place in product(range(len(match.players)), places):
        columns[f"player_{p + 1}_card_{place}"] = _labelled(outcomes["opening"][:, p, place], ids)
    return columns


def _rounds(match: Match, chunks: Sequence[Chunk]) -> dict[str, Any]:
    game, number, player, fighter, value = (
        np.concatenate([chunk.marks[:, i] for chunk in chunks]) for i in range(len(MARK))
    )
    return {
        "game": game,
        "round": number.astype(np.int32),
        "player": _players(match, player),
        "fighter": fighter.astype(np.int8),
        match.game.design.curve: value,
    }


def _players(match: Match, codes: np.ndarray) -> Any:
    return _labelled(codes, [player.name for player in match.players])


def _labelled(codes: np.ndarray, labels: Sequence[str]) -> Any:
    import polars as pl

    return pl.Series([*labels, None], dtype=pl.Enum(labels)).gather(np.where(codes < 0, len(labels), codes))
